#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

#include <string.h>

enum { VERTICES = 6 };

static const float positions[VERTICES][3] = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {2, 0, -3}, {2, 1, 0}};

static lmb_mesh_desc bare_desc(void) {
    return (lmb_mesh_desc){.vertex_count = VERTICES, .attributes[LMB_POSITION] = {.data = positions}};
}

static lmb_mesh *create(lmb_mesh_desc desc) {
    lmb_error error;
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

static void expect_refused(lmb_mesh_desc desc, const char *text) {
    lmb_error error;
    expect_error(lmb_mesh_create(&desc, &error), &error, LMB_ERROR_ARGUMENT, text);
}

static void expect_reads(lmb_scalar type, const void *data, float first, float second, float third) {
    unsigned char unaligned[1 + 3 * sizeof(float)];
    memcpy(unaligned + 1, data, 3 * (size_t)lmb_scalar_size(type));
    float read[3];
    lmb_array_read(&(lmb_array){.data = unaligned + 1, .type = type}, 0, 1, 3, read);
    expect_near_vec3(lmb_v3(read[0], read[1], read[2]), lmb_v3(first, second, third), 0);
}

TEST(each_type_reads_as_gltf_defines_it) {
    expect_reads(LMB_F32, (float[]){-1.5f, 0, 7}, -1.5f, 0, 7);
    expect_reads(LMB_I8, (int8_t[]){-128, 0, 127}, -128, 0, 127);
    expect_reads(LMB_U8, (uint8_t[]){0, 1, 255}, 0, 1, 255);
    expect_reads(LMB_I16, (int16_t[]){-32768, 0, 32767}, -32768, 0, 32767);
    expect_reads(LMB_U16, (uint16_t[]){0, 1, 65535}, 0, 1, 65535);
    expect_reads(LMB_U32, (uint32_t[]){0, 70000, 1u << 31}, 0, 70000, 2147483648.0f);
    expect_reads(LMB_I8_NORM, (int8_t[]){-128, -127, 127}, -1, -1, 1);
    expect_reads(LMB_U8_NORM, (uint8_t[]){0, 51, 255}, 0, 0.2f, 1);
    expect_reads(LMB_I16_NORM, (int16_t[]){-32768, 0, 32767}, -1, 0, 1);
    expect_reads(LMB_U16_NORM, (uint16_t[]){0, 13107, 65535}, 0, 0.2f, 1);
}

TEST(missing_components_read_as_zero_and_a_missing_fourth_as_one) {
    float read[4];
    lmb_array_read(&(lmb_array){.data = positions, .stride = 12, .components = 2}, 4, 1, 4, read);
    assert_memory_equal(read, ((float[]){2, 0, 0, 1}), sizeof read);
}

/* Every attribute, in sizes that are not multiples of 4. */
static lmb_mesh_desc full_desc(const uint8_t *noise) {
    lmb_mesh_desc desc = bare_desc();
    for (int a = LMB_NORMAL; a < LMB_ATTRIBUTE_COUNT; a++) {
        bool is_bone = a == LMB_BONE_INDICES || a == LMB_BONE_WEIGHTS;
        desc.attributes[a] = (lmb_array){noise + a, 29, is_bone ? 7 : 3, LMB_I8 + a % LMB_U16_NORM};
    }
    return desc;
}

TEST(both_layouts_read_the_same_and_are_aligned) {
    uint8_t noise[256];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (uint8_t)random_bits(&seed);
    for (int separate = 0; separate < 2; separate++) {
        lmb_mesh_desc desc = full_desc(noise);
        desc.separate = separate;
        lmb_mesh *mesh = create(desc);
        lmb_array first = lmb_mesh_array(mesh, LMB_POSITION);
        expect(lmb_mesh_is_interleaved(mesh) == !separate);
        for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++) {
            lmb_array array = lmb_mesh_array(mesh, a);
            float given[VERTICES * 7] = {0}, stored[VERTICES * 7] = {0};
            lmb_array_read(&desc.attributes[a], 0, VERTICES, array.components, given);
            lmb_array_read(&array, 0, VERTICES, array.components, stored);
            assert_memory_equal(given, stored, sizeof given);
            expect(array.type == desc.attributes[a].type && array.stride % 4 == 0 && (uintptr_t)array.data % 4 == 0);
            expect(separate ||
                   (array.stride == first.stride && (uintptr_t)array.data - (uintptr_t)first.data < first.stride));
        }
        lmb_mesh_unref(mesh);
    }
}

static void expect_faces(lmb_topology topology, uint32_t corners, uint32_t faces, const uint32_t *expected) {
    static const uint8_t reversed[VERTICES] = {5, 4, 3, 2, 1, 0};
    for (int indexed = 0; indexed < 2; indexed++) {
        lmb_mesh_desc desc = bare_desc();
        desc.topology = topology;
        desc.indices = (lmb_array){.data = indexed ? reversed : NULL, .type = LMB_U8};
        desc.index_count = indexed ? VERTICES : 0;
        lmb_mesh *mesh = create(desc);
        uint32_t vertices[3];
        assert_int_equal(lmb_mesh_face_count(mesh), faces);
        for (uint32_t i = 0; i < faces * corners; i++) {
            assert_int_equal(lmb_mesh_face_vertices(mesh, i / corners, vertices), corners);
            assert_int_equal(vertices[i % corners], indexed ? reversed[expected[i]] : expected[i]);
        }
        assert_int_equal(lmb_mesh_face_vertices(mesh, faces, vertices), 0);
        lmb_mesh_unref(mesh);
    }
}

TEST(each_topology_gives_its_faces) {
    static const uint32_t in_order[] = {0, 1, 2, 3, 4, 5}, chained[] = {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0};
    expect_faces(LMB_TRIANGLES, 3, 2, in_order);
    expect_faces(LMB_TRIANGLE_STRIP, 3, 4, (uint32_t[]){0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4});
    expect_faces(LMB_TRIANGLE_FAN, 3, 4, (uint32_t[]){0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5});
    expect_faces(LMB_LINES, 2, 3, in_order);
    expect_faces(LMB_LINE_STRIP, 2, 5, chained);
    expect_faces(LMB_LINE_LOOP, 2, 6, chained);
    expect_faces(LMB_POINTS, 1, 6, in_order);
}

TEST(the_strip_restart_index_is_never_stored_in_16_bits) {
    static const uint8_t points[3 << 16];
    lmb_mesh *mesh = create((lmb_mesh_desc){.vertex_count = 1 << 16,
                                            .attributes[LMB_POSITION] = {.data = points, .type = LMB_U8},
                                            .indices = {.data = (uint32_t[]){0, 1, 65535}},
                                            .index_count = 3});
    uint32_t vertices[3];
    expect(lmb_mesh_indices(mesh).type == LMB_U32 && lmb_mesh_face_vertices(mesh, 0, vertices) && vertices[2] == 65535);
    lmb_mesh_unref(mesh);
}

TEST(writing_rounds_to_the_type_and_raises_only_that_revision) {
    static const uint8_t black[VERTICES * 4];
    lmb_mesh_desc desc = bare_desc();
    desc.attributes[LMB_COLOR] = (lmb_array){.data = black, .type = LMB_U8_NORM};
    lmb_mesh *mesh = create(desc);
    lmb_error error;
    expect_ok(lmb_mesh_write(mesh, LMB_COLOR, 0, 1, (float[]){-1, 0.5f, 0.199f, 1e30f}, &error), &error);
    assert_memory_equal(lmb_mesh_array(mesh, LMB_COLOR).data, ((uint8_t[]){0, 128, 51, 255}), 4);
    expect_error(lmb_mesh_write(mesh, LMB_COLOR, 0, 1, (float[]){1, NAN, 0, 0}, &error), &error, LMB_ERROR_ARGUMENT,
                 "finite");
    expect_error(lmb_mesh_write(mesh, LMB_COLOR, 5, UINT32_MAX, *positions, &error), &error, LMB_ERROR_ARGUMENT,
                 "past");
    expect_error(lmb_mesh_write(mesh, LMB_NORMAL, 0, 1, *positions, &error), &error, LMB_ERROR_ARGUMENT, "no normals");
    expect(lmb_mesh_revision(mesh, LMB_COLOR) == 2 && lmb_mesh_revision(mesh, LMB_POSITION) == 1);
    lmb_mesh_unref(mesh);
}

TEST(bounds_follow_every_edit) {
    lmb_mesh *mesh = create(bare_desc());
    lmb_vec3 points[VERTICES];
    memcpy(points, positions, sizeof points);
    uint64_t seed = 2;
    for (int edit = 0; edit < 500; edit++) {
        lmb_bounds expected = lmb_bounds_empty();
        for (int v = 0; v < VERTICES; v++) expected = lmb_bounds_with_point(expected, points[v]);
        expect_near_vec3(lmb_mesh_bounds(mesh).min, expected.min, 0);
        expect_near_vec3(lmb_mesh_bounds(mesh).max, expected.max, 0);
        uint32_t v = random_below(&seed, VERTICES);
        points[v] = random_vec3(&seed, -4, 4);
        expect(lmb_mesh_write(mesh, LMB_POSITION, v, 1, &points[v].x, NULL));
    }
    lmb_mesh_unref(mesh);
}

TEST(bad_vertices_and_faces_are_refused_by_name) {
    expect_refused((lmb_mesh_desc){.vertex_count = 3}, "needs positions");
    lmb_mesh_desc desc = bare_desc();
    desc.attributes[LMB_UV0 + 1].data = (float[2 * VERTICES]){[7] = INFINITY};
    expect_refused(desc, "uv1 holds inf in value 3");
    desc.attributes[LMB_UV0 + 1].stride = 4;
    expect_refused(desc, "uv1.stride is 4");
    desc.attributes[LMB_UV0 + 1].components = 5;
    expect_refused(desc, "uv1.components is 5");
    desc.attributes[LMB_UV0 + 1].type = (lmb_scalar)99;
    expect_refused(desc, "uv1.type is 99");
    desc = bare_desc();
    desc.attributes[LMB_BONE_WEIGHTS].data = positions;
    expect_refused(desc, "4 bone weights but 0 bone indices");
    desc = bare_desc();
    desc.indices.data = (uint32_t[]){0, 1, 65536};
    desc.index_count = 3;
    expect_refused(desc, "index 2 is 65536");
}

TEST(bad_morph_targets_are_refused_by_name) {
    lmb_morph_target targets[2] = {[1] = {.positions.data = positions, .sparse_count = 2}};
    lmb_mesh_desc desc = bare_desc();
    desc.morphs = (lmb_morph_set){.targets = targets, .target_count = 2};
    targets[1].sparse_indices = (uint32_t[]){3, 3};
    expect_refused(desc, "morph target 1: sparse_indices[1] is 3; expected ascending");
    targets[1].sparse_indices = (uint32_t[]){3, VERTICES};
    expect_refused(desc, "sparse_indices[1] is 6");
    targets[1] = (lmb_morph_target){.normals.data = (float[3 * VERTICES]){NAN}};
    expect_refused(desc, "morph target 1: normals holds");
    desc.morphs.vertex_map = (uint32_t[VERTICES]){[4] = 2};
    desc.morphs.mapped_count = 2;
    expect_refused(desc, "vertex_map[4] is 2");
}

TEST(a_mesh_past_the_limit_is_refused_before_it_is_read) {
    lmb_mesh_desc desc = bare_desc();
    desc.vertex_count = UINT32_MAX;
    lmb_error error;
    expect_error(lmb_mesh_create(&desc, &error), &error, LMB_ERROR_LIMIT, "decoded_bytes");
}

static bool create_and_share(const lmb_context *context, void *data, lmb_error *error) {
    (void)data;
    char name[200] = "shape";
    memset(name + 5, 's', sizeof name - 6);
    lmb_morph_target target = {
        .name = name, .positions.data = positions, .sparse_indices = (uint32_t[]){1}, .sparse_count = 1};
    lmb_mesh_desc desc = bare_desc();
    desc.context = context;
    desc.name = name;
    desc.separate = true;
    desc.attributes[LMB_NORMAL].data = positions;
    desc.indices.data = (uint32_t[]){0, 1, 2};
    desc.index_count = 3;
    desc.morphs = (lmb_morph_set){&target, 1, (uint32_t[VERTICES]){1}, 2};
    lmb_mesh *mesh = lmb_mesh_create(&desc, error);
    if (!mesh) return false;
    name[0] = '?';
    lmb_mesh_unref(lmb_mesh_ref(mesh));
    expect(lmb_mesh_name(mesh)[0] == 's' && lmb_mesh_morphs(mesh)->targets->name[0] == 's');
    lmb_mesh_unref(mesh);
    return true;
}

TEST(a_mesh_owns_its_copy_and_survives_each_refused_allocation) {
    expect_survives_each_refusal(create_and_share, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_reads_as_gltf_defines_it),
        cmocka_unit_test(missing_components_read_as_zero_and_a_missing_fourth_as_one),
        cmocka_unit_test(both_layouts_read_the_same_and_are_aligned),
        cmocka_unit_test(each_topology_gives_its_faces),
        cmocka_unit_test(the_strip_restart_index_is_never_stored_in_16_bits),
        cmocka_unit_test(writing_rounds_to_the_type_and_raises_only_that_revision),
        cmocka_unit_test(bounds_follow_every_edit),
        cmocka_unit_test(bad_vertices_and_faces_are_refused_by_name),
        cmocka_unit_test(bad_morph_targets_are_refused_by_name),
        cmocka_unit_test(a_mesh_past_the_limit_is_refused_before_it_is_read),
        cmocka_unit_test(a_mesh_owns_its_copy_and_survives_each_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
