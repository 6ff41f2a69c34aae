#include "io/gltf_file.h"
#include "io/loading.h"
#include "support/random.h"

#include <string.h>

#define PACKING "bufferViews.0.extensions.EXT_meshopt_compression"

/* Adds a view that stands for packed bytes, in a second buffer that has no data, and an accessor of it. */
static int add_packed(gltf_file *file, const void *bytes, size_t size, const char *how, int count, int stride,
                      const char *accessor) {
    int view = gltf_view(file, bytes, size);
    json_t *views = json_object_get(file->root, "bufferViews");
    int offset = (int)json_integer_value(json_object_get(json_array_get(views, (size_t)view), "byteOffset"));
    json_array_remove(views, (size_t)view);
    gltf_add(
        file, "bufferViews",
        "{'buffer': 1, 'byteLength': %d, 'byteStride': %d, 'extensions': {'EXT_meshopt_compression': {'buffer': 0, "
        "'byteOffset': %d, 'byteLength': %zu, 'count': %d, 'byteStride': %d, %s}}}",
        count * stride, stride, offset, size, count, stride, how);
    return gltf_add(file, "accessors", "{'bufferView': %d, 'count': %d, %s}", view, count, accessor);
}

static const char *save(gltf_file *file) {
    gltf_set(file, "buffers", "[{'byteLength': %zu}, {'byteLength': 100000}]", file->size);
    gltf_set(file, "extensionsRequired", "['EXT_meshopt_compression']");
    const char *path = gltf_save(file, "packed.glb");
    gltf_free(file);
    return path;
}

static gltf_file with_damaged_view(void) {
    gltf_file file = gltf_start();
    add_packed(&file, (uint8_t[64]){0}, 64, "'mode': 'ATTRIBUTES'", 4, 12, "'componentType': 5126, 'type': 'VEC3'");
    return file;
}

TEST(the_khr_variant_is_refused_by_name) {
    gltf_file file = gltf_triangle();
    gltf_set(&file, "extensionsRequired", "['KHR_meshopt_compression']");
    expect_refused(gltf_save(&file, "khr.glb"), LMB_ERROR_UNSUPPORTED,
                   "KHR_meshopt_compression; export the model with EXT_");
    gltf_free(&file);
}

TEST(a_required_look_that_cannot_be_drawn_is_not_an_error) {
    gltf_file file = gltf_triangle();
    gltf_set(&file, "extensionsRequired",
             "['KHR_texture_basisu', 'MSFT_texture_dds', 'EXT_texture_avif', 'KHR_materials_sheen']");
    loaded in;
    load_with_warning(&in, gltf_save(&file, "looks.glb"), "does not draw KHR_materials_sheen");
    unload(&in);
    gltf_free(&file);
}

TEST(uncompressed_data_beside_the_compressed_serves_in_any_build) {
    gltf_file file = gltf_triangle();
    gltf_set(&file, PACKING, "{'buffer': 0, 'byteLength': 4, 'count': 3, 'byteStride': 12, 'mode': 'ATTRIBUTES'}");
    gltf_set(&file, "meshes.0.primitives.0.extensions.KHR_draco_mesh_compression",
             "{'bufferView': 0, 'attributes': {'POSITION': 0}}");
    loaded in;
    load(&in, gltf_save(&file, "both.glb"));
    assert_int_equal(lmb_mesh_face_count(primitive_of(&in, 0)), 1);
    unload(&in);
    gltf_free(&file);
}

#ifdef LIMBER_WITH_MESHOPT
#include <meshoptimizer.h>

enum { COUNT = 30 };

static int add_vertices(gltf_file *file, const void *values, int stride, const char *how, const char *accessor) {
    uint8_t packed[4096];
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, values, COUNT, (size_t)stride);
    return add_packed(file, packed, size, how, COUNT, stride, accessor);
}

typedef struct contents {
    lmb_vec3 positions[COUNT], colors[COUNT];
    lmb_vec4 normals[COUNT];
    lmb_quat rotations[COUNT];
} contents;

static const char *save_every_packing(const contents *in) {
    gltf_file file = gltf_start();
    uint32_t words[COUNT * 3], indices[COUNT];
    float times[COUNT];
    uint8_t packed[4096];
    for (uint32_t i = 0; i < COUNT; i++) indices[i] = i * 7 % COUNT, times[i] = (float)i;
    const char *floats = "'componentType': 5126, 'type': 'VEC3'";
    add_vertices(&file, in->colors, 12, "'mode': 'ATTRIBUTES'", floats);
    meshopt_encodeFilterExp(words, COUNT, 12, 16, (const float *)in->positions);
    add_vertices(&file, words, 12, "'mode': 'ATTRIBUTES', 'filter': 'EXPONENTIAL'", floats);
    meshopt_encodeFilterOct(words, COUNT, 8, 12, (const float *)in->normals);
    add_vertices(&file, words, 8, "'mode': 'ATTRIBUTES', 'filter': 'OCTAHEDRAL'",
                 "'componentType': 5122, 'normalized': true, 'type': 'VEC3'");
    meshopt_encodeFilterQuat(words, COUNT, 8, 12, (const float *)in->rotations);
    int turns = add_vertices(&file, words, 8, "'mode': 'ATTRIBUTES', 'filter': 'QUATERNION'",
                             "'componentType': 5122, 'normalized': true, 'type': 'VEC4'");
    size_t size = meshopt_encodeIndexBuffer(packed, sizeof packed, indices, COUNT);
    add_packed(&file, packed, size, "'mode': 'TRIANGLES'", COUNT, 2, "'componentType': 5123, 'type': 'SCALAR'");
    size = meshopt_encodeIndexSequence(packed, sizeof packed, indices, COUNT);
    add_packed(&file, packed, size, "'mode': 'INDICES'", COUNT, 4, "'componentType': 5125, 'type': 'SCALAR'");
    gltf_add(&file, "meshes",
             "{'primitives': [{'attributes': {'COLOR_0': 0, 'POSITION': 1, 'NORMAL': 2}, 'indices': 4}, "
             "{'attributes': {'POSITION': 1}, 'indices': 5, 'mode': 0}]}");
    gltf_add(&file, "nodes", "{'mesh': 0}");
    gltf_animate(&file, 0, "rotation", "LINEAR", gltf_accessor(&file, times, COUNT, "SCALAR", FLOAT), turns);
    return save(&file);
}

TEST(every_mode_and_filter_gives_back_what_was_packed) {
    contents in;
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        lmb_vec3 normal = lmb_v3_unit(random_vec3(&seed, -1, 1));
        in.normals[i] = (lmb_vec4){normal.x, normal.y, normal.z, 0};
        in.positions[i] = random_vec3(&seed, -8, 8);
        in.colors[i] = random_vec3(&seed, 0, 1);
        in.rotations[i] = random_rotation(&seed);
    }
    const char *path = save_every_packing(&in);
    loaded out;
    load(&out, path);
    const lmb_mesh *mesh = primitive_of(&out, 0);
    for (uint32_t i = 0; i < COUNT; i++) {
        expect_near_vec3(value_at(mesh, LMB_COLOR, i), in.colors[i], 0);
        expect_near_vec3(value_at(mesh, LMB_POSITION, i), in.positions[i], 1e-3);
        expect_near_vec3(value_at(mesh, LMB_NORMAL, i), lmb_v3(in.normals[i].x, in.normals[i].y, in.normals[i].z),
                         2e-3);
        lmb_transform pose = lmb_transform_identity();
        lmb_clip_sample(out.data->clips[0], i, &pose, 1);
        expect_near_vec3(lmb_quat_rotate(pose.rotation, in.colors[i]), lmb_quat_rotate(in.rotations[i], in.colors[i]),
                         3e-3);
        uint32_t corners[3];
        lmb_mesh_face_vertices(primitive_of(&out, 1), i, corners);
        assert_int_equal(corners[0], i * 7 % COUNT);
        /* A triangle may start from another corner. */
        lmb_mesh_face_vertices(mesh, i / 3, corners);
        expect(corners[0] == i * 7 % COUNT || corners[1] == i * 7 % COUNT || corners[2] == i * 7 % COUNT);
    }
    unload(&out);
    expect_survives_each_refusal(attempt_load, (void *)path);
}

TEST(packing_that_the_decoder_cannot_take_is_refused_by_its_field) {
    static const char *const cases[][2] = {
        {"'mode': 'ATTRIBUTES', 'count': 4, 'byteStride': 12", "damaged"},
        {"'mode': 'ATTRIBUTES', 'count': 8, 'byteStride': 6", "byteStride is 6"},
        {"'mode': 'ATTRIBUTES', 'count': 5, 'byteStride': 12", "decodes to 60 bytes"},
        {"'mode': 'ATTRIBUTES', 'count': 4, 'byteStride': 12, 'filter': 'OCTAHEDRAL'", "filter OCTAHEDRAL"},
        {"'mode': 'ATTRIBUTES', 'count': 12, 'byteStride': 4, 'filter': 'QUATERNION'", "filter QUATERNION"},
        {"'mode': 'TRIANGLES', 'count': 4, 'byteStride': 12", "byteStride is 12"},
        {"'mode': 'TRIANGLES', 'count': 4, 'byteStride': 4", "not whole triangles"},
        {"'mode': 'INDICES', 'count': 12, 'byteStride': 4, 'filter': 'EXPONENTIAL'", "must be NONE"},
        {"'mode': 'INDICES', 'count': 12, 'byteStride': 4, 'byteOffset': 1", "past the end"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gltf_file file = with_damaged_view();
        gltf_set(&file, PACKING, "{'buffer': 0, 'byteLength': 64, %s}", cases[i][0]);
        expect_refused(save(&file), LMB_ERROR_FORMAT, cases[i][1]);
    }
}

TEST(a_huge_count_is_refused_before_anything_is_allocated_for_it) {
    for (int past_limit = 0; past_limit < 2; past_limit++) {
        long long count = past_limit ? 1000000000 : 100000000;
        gltf_file file = with_damaged_view();
        gltf_set(&file, PACKING ".count", "%lld", count);
        gltf_set(&file, "bufferViews.0.byteLength", "%lld", count * 12);
        size_t peak =
            expect_refused_under((lmb_limits){0}, save(&file), past_limit ? LMB_ERROR_LIMIT : LMB_ERROR_FORMAT,
                                 past_limit ? "decoded_bytes" : "more than 64 packed bytes");
        expect(peak < 1 << 20);
    }
}

#else

TEST(the_error_says_what_to_install) {
    gltf_file file = with_damaged_view();
    expect_refused(save(&file), LMB_ERROR_UNSUPPORTED, "install it (libmeshoptimizer-dev");
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_khr_variant_is_refused_by_name),
        cmocka_unit_test(a_required_look_that_cannot_be_drawn_is_not_an_error),
        cmocka_unit_test(uncompressed_data_beside_the_compressed_serves_in_any_build),
#ifdef LIMBER_WITH_MESHOPT
        cmocka_unit_test(every_mode_and_filter_gives_back_what_was_packed),
        cmocka_unit_test(packing_that_the_decoder_cannot_take_is_refused_by_its_field),
        cmocka_unit_test(a_huge_count_is_refused_before_anything_is_allocated_for_it),
#else
        cmocka_unit_test(the_error_says_what_to_install),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
