/* Damaged, hostile and oversized models. */
#include "gltf_file.h"
#include "loading.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *sample_with(const char *path, const char *json) {
    gltf_file file = gltf_sample();
    if (path) gltf_set(&file, path, "%s", json);
    const char *saved = gltf_save(&file, "bad.glb");
    gltf_free(&file);
    return saved;
}

static const char *sample_obj(void) {
    scratch_picture("skin.png");
    scratch_text("sample.mtl", "newmtl a\nKd 1 0 0\nd 0.5\nmap_Kd -s 2 2 -clamp on skin.png\nbump -bm 2 skin.png\n");
    return scratch_text("sample.obj", "mtllib sample.mtl\no one\nv 0 0 0 1 0 0\nv 2 0 0\nv 1 0.5 0\nv 2 2 1\nv 0 2 0\n"
                                      "vt 0 1\nvn 0 0 1\nusemtl a\ns 1\nf 1/1 2/1 3/1 \\\n4/1 5/1\ng two\n"
                                      "f -1//1 -2//1 -3//1\nl 1 2 3\np 4\n");
}

TEST(what_is_not_a_model_file_is_named_as_such) {
    expect_refused(scratch_path("absent.glb"), LMB_ERROR_FILE, "No such file");
    expect_refused(scratch_text("model.stl", "solid"), LMB_ERROR_UNSUPPORTED,
                   ".gltf, .glb, .vrm, .fbx, .dae, .md2, .obj or .pod");
    expect_refused(scratch_text("empty.glb", ""), LMB_ERROR_FORMAT, "empty");
    expect_refused(scratch_text("page.glb", "<html>"), LMB_ERROR_FORMAT, "not a GLB");
    expect_refused(scratch_text("comma.gltf", "{\n \"asset\": {},\n}"), LMB_ERROR_FORMAT, "line 3, column 1");
    expect_refused(scratch_text("list.gltf", "[]"), LMB_ERROR_FORMAT, "the JSON is an array; expected an object");
    expect_refused(scratch_bytes("wide.gltf", "\xFF\xFE{\0}\0", 6), LMB_ERROR_FORMAT, "UTF-16");
    scratch_text("folder.obj/file", "");
    expect_refused(scratch_path("folder.obj"), LMB_ERROR_FILE, "directory");
    expect(mkfifo(scratch_path("pipe.obj"), 0600) == 0);
    expect_refused(scratch_path("pipe.obj"), LMB_ERROR_FILE, "pipe");
    expect(!lmb_model_load(NULL, NULL, NULL) && !lmb_model_load(scratch_path("absent.glb"), NULL, NULL));
}

TEST(a_wrong_value_is_named_by_its_json_path) {
    static const char *const cases[][3] = {
        {"asset", "{}", "asset.version is missing"},
        {"accessors.3.count", "5", "accessors[3].count is 5"},
        {"accessors.3.count", "-1", "accessors[3].count is -1"},
        {"accessors.3.count", "1.5", "accessors[3].count is 1.5"},
        {"accessors.3.count", "4294967300", "accessors[3].count is 4294967300"},
        {"accessors.3.count", "3", "attributes.WEIGHTS_0 needs 4 values"},
        {"accessors.0.byteOffset", "4294967295", "accessors[0].count"},
        {"accessors.0.componentType", "5124", "accessors[0].componentType"},
        {"accessors.0.type", "'VEC5'", "accessors[0].type is \"VEC5\"; expected one of SCALAR"},
        {"accessors.0.type", "'VEC2'", "needs 3 components"},
        {"accessors.1.componentType", "5122", "primitives[0].indices needs unsigned"},
        {"accessors.5.sparse.count", "3", "accessors[5].sparse.count is 3"},
        {"accessors.5.sparse.indices.bufferView", "0", "accessors[5].sparse.indices: index 1 is 0"},
        {"accessors.6.count", "1", "skins[0].inverseBindMatrices needs a matrix for each of 2"},
        {"accessors.7.count", "0", "samplers[0].input has no keys"},
        {"accessors.8.count", "1", "animations[0].samplers[0].output needs 1 for each of 2 keys"},
        {"bufferViews.0.byteStride", "4", "bufferViews[0].byteStride is 4"},
        {"bufferViews.2.byteLength", "9007199254740992", "bufferViews[2].byteLength"},
        {"buffers.0.byteLength", "100000", "buffers[0].byteLength is 100000"},
        {"buffers.1", "{'byteLength': 4}", "buffers[1] has no uri"},
        {"meshes.0.primitives.0.mode", "7", "meshes[0].primitives[0].mode is 7"},
        {"meshes.0.primitives.0.material", "1", "material is 1; expected an index into materials"},
        {"meshes.0.primitives.0.attributes.WEIGHTS_1", "null", "needs both JOINTS_1 and WEIGHTS_1"},
        {"meshes.0.primitives.0.attributes.JOINTS_0", "3", "JOINTS_0 is not stored as unsigned"},
        {"nodes.0.translation", "[1, 2]", "nodes[0].translation has 2 numbers"},
        {"nodes.0.scale", "[1, 1e39, 1]", "nodes[0].scale[1] is 1e+39"},
        {"nodes.0.children", "[2]", "nodes[1].children[0] is 2, which is already a child of nodes[0]"},
        {"nodes.2.children", "[1]", "cycle"},
        {"nodes.0", "7", "nodes[0] is 7; expected an object"},
        {"nodes.1.name", "[]", "nodes[1].name is an array; expected a string"},
        {"skins.0.joints", "[1]", "joint 1"},
        {"skins.0.joints.1", "3", "skins[0].joints[1] is 3"},
        {"scene", "1", "scene is 1"},
        {"animations.0.channels.0.sampler", "2", "animations[0].channels[0].sampler is 2"},
        {"animations.0.channels.0.target.path", "'colour'", "channels[0].target.path"},
        {"textures.0.source", "1", "textures[0].source is 1"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refused(sample_with(cases[i][0], cases[i][1]), LMB_ERROR_FORMAT, cases[i][2]);
    expect_refused(sample_with("asset.version", "'1.0'"), LMB_ERROR_UNSUPPORTED, "asset.version is \"1.0\"");
    expect_refused(sample_with("extensionsRequired", "['EXT_new']"), LMB_ERROR_UNSUPPORTED, "EXT_new");
}

static void expect_bad_data(size_t view, const void *bytes, size_t size, const char *message) {
    gltf_file file = gltf_sample();
    json_t *offset = json_object_get(json_array_get(json_object_get(file.root, "bufferViews"), view), "byteOffset");
    memcpy(file.bytes + json_integer_value(offset), bytes, size);
    expect_refused(gltf_save(&file, "data.glb"), LMB_ERROR_FORMAT, message);
    gltf_free(&file);
}

TEST(wrong_binary_data_is_named_by_what_uses_it) {
    expect_bad_data(0, &(float){NAN}, sizeof(float), "meshes[0].primitives[0]: ");
    expect_bad_data(1, &(uint16_t){4}, sizeof(uint16_t), "meshes[0].primitives[0]: index 0 is 4");
    expect_bad_data(8, &(float){2}, sizeof(float), "animations[0]: "); /* Times that fall. */
}

TEST(a_glb_cut_short_anywhere_is_refused) {
    size_t size;
    char *whole = read_whole_file(sample_with(NULL, NULL), &size);
    for (uint32_t length = 0; length < size; length += 3) {
        expect(!loads_or_explains(scratch_bytes("cut.glb", whole, length)));
        char header[4];
        memcpy(header, whole + 8, 4);
        memcpy(whole + 8, &length, 4); /* Even with a header that agrees. */
        expect(!loads_or_explains(scratch_bytes("cut.glb", whole, length)));
        memcpy(whole + 8, header, 4);
    }
    free(whole);
}

static void damage_bytes(const char *original, const char *name, const char *model, const char *alphabet) {
    size_t size;
    char *whole = read_whole_file(original, &size), *copy = malloc(size);
    expect(copy);
    uint64_t seed = size;
    int survivors = 0;
    for (int round = 0; round < 1000; round++) {
        memcpy(copy, whole, size);
        for (int change = 0; change <= round % 3; change++) {
            uint32_t at = random_below(&seed, (uint32_t)size), pick = random_below(&seed, 256);
            copy[at] = (char)(round % 2 ? (int)pick : alphabet[pick % strlen(alphabet)]);
        }
        const char *path = scratch_bytes(name, copy, round % 5 ? size : random_below(&seed, (uint32_t)size));
        survivors += loads_or_explains(model ? model : path);
    }
    expect(survivors > 20);
    free(whole);
    free(copy);
}

TEST(damaged_bytes_never_crash) {
    damage_bytes(sample_with(NULL, NULL), "damaged.glb", NULL, "0123456789\xFF\x7F");
    damage_bytes(sample_obj(), "damaged.obj", NULL, "0123456789-/\\ \n\r#fvlpogs.e");
    damage_bytes(scratch_path("sample.mtl"), "sample.mtl", sample_obj(), "0123456789-/\\ \n\r#\".e");
}

/* Puts each of the values in place of each value beneath `parent`. Returns how many files it tried. */
static int replace_each_value(gltf_file *file, json_t *parent, json_t *values) {
    int tried = 0;
    void *member = json_object_iter(parent);
    for (size_t i = 0; member || i < json_array_size(parent); i++, member = json_object_iter_next(parent, member)) {
        json_t *original = json_incref(member ? json_object_iter_value(member) : json_array_get(parent, i));
        for (size_t v = 0; v <= json_array_size(values); v++) {
            json_t *value = v < json_array_size(values) ? json_array_get(values, v) : original;
            expect((member ? json_object_iter_set(parent, member, value) : json_array_set(parent, i, value)) == 0);
            if (value != original) loads_or_explains(gltf_save(file, "changed.glb")), tried++;
        }
        json_decref(original);
        tried += replace_each_value(file, original, values);
    }
    return tried;
}

TEST(no_json_value_in_any_place_crashes) {
    gltf_file file = gltf_sample();
    json_t *values = json_loads("[null, -1, 0, 1, 5, 4294967295, 3e38, \"MAT4\", [], {}]", 0, NULL);
    expect(replace_each_value(&file, file.root, values) > 2000);
    json_decref(values);
    gltf_free(&file);
}

TEST(each_limit_is_named) {
    const char *glb = sample_with(NULL, NULL), *obj = sample_obj();
    expect_refused_under((lmb_limits){.file_bytes = 100}, glb, LMB_ERROR_LIMIT, "file_bytes");
    expect_refused_under((lmb_limits){.decoded_bytes = 100}, glb, LMB_ERROR_LIMIT, "decoded_bytes");
    expect_refused_under((lmb_limits){.decoded_bytes = 100}, obj, LMB_ERROR_LIMIT, "decoded_bytes");
    expect_refused_under((lmb_limits){.nodes = 2}, glb, LMB_ERROR_LIMIT, "3 nodes");
    expect_refused_under((lmb_limits){.node_depth = 1}, glb, LMB_ERROR_LIMIT, "node_depth");
    expect_refused_under((lmb_limits){.nodes = 2}, scratch_text("many.obj", "o a\no b\no c\n"), LMB_ERROR_LIMIT,
                         "nodes");
    loaded in;
    load_with(&in, glb, (lmb_load_desc){0}, (lmb_limits){.image_side = 1});
    expect(!in.data->images[0] && strstr(in.watched.warnings, "image_side"));
    unload(&in);
}

static void expect_refused_in_little_memory(gltf_file *file, const char *message) {
    size_t peak = expect_refused_under((lmb_limits){0}, gltf_save(file, "bomb.glb"), LMB_ERROR_LIMIT, message);
    expect_between(peak, 1, 4 << 20);
    gltf_free(file);
}

TEST(a_small_file_that_describes_gigabytes_is_refused_before_they_are_allocated) {
    enum { VALUES = 100000, USES = 2000 };
    gltf_file file = gltf_triangle();
    gltf_set(&file, "accessors.0", "{'count': 4000000000, 'type': 'VEC3', 'componentType': %d}", FLOAT);
    expect_refused_in_little_memory(&file, "accessors[0].count is 4000000000");

    void *zeros = calloc(VALUES, sizeof(lmb_vec3));
    file = gltf_triangle();
    gltf_accessor(&file, zeros, VALUES, "VEC3", FLOAT);
    for (int i = 0; i < USES; i++) gltf_add(&file, "meshes", "{'primitives': [{'attributes': {'POSITION': 1}}]}");
    expect_refused_in_little_memory(&file, "decoded_bytes");

    file = gltf_triangle();
    gltf_accessor(&file, zeros, VALUES, "VEC3", FLOAT);
    gltf_accessor(&file, zeros, VALUES, "SCALAR", FLOAT);
    for (int i = 0; i < USES; i++) gltf_animate(&file, 0, "scale", "LINEAR", 2, 1);
    expect_refused_in_little_memory(&file, "decoded_bytes");
    free(zeros);
}

TEST(running_out_of_memory_anywhere_is_an_error_that_leaks_nothing) {
    gltf_file file = gltf_sample();
    gltf_add(&file, "images", "{'uri': 'sample.png'}");
    expect_survives_each_refusal(attempt_load, (void *)gltf_save(&file, "memory.glb"));
    expect_survives_each_refusal(attempt_load, (void *)gltf_save(&file, "memory.gltf"));
    expect_survives_each_refusal(attempt_load, (void *)sample_obj());
    gltf_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_a_model_file_is_named_as_such),
        cmocka_unit_test(a_wrong_value_is_named_by_its_json_path),
        cmocka_unit_test(wrong_binary_data_is_named_by_what_uses_it),
        cmocka_unit_test(a_glb_cut_short_anywhere_is_refused),
        cmocka_unit_test(damaged_bytes_never_crash),
        cmocka_unit_test(no_json_value_in_any_place_crashes),
        cmocka_unit_test(each_limit_is_named),
        cmocka_unit_test(a_small_file_that_describes_gigabytes_is_refused_before_they_are_allocated),
        cmocka_unit_test(running_out_of_memory_anywhere_is_an_error_that_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
