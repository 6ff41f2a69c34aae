#include "support/expect.h"
#include "support/watch.h"

#include <string.h>

static lmb_error error;

/* Most of its vertices are at one end, so their mean is not the centre of their box. */
static const float strip[5][3] = {{0, 0, 2}, {3, 0, 2}, {0, 3, 2}, {3, 3, 2}, {0, 12, 2}};

static lmb_mesh *create(lmb_mesh_desc desc) {
    if (!desc.vertex_count) {
        desc.vertex_count = 5;
        desc.attributes[LMB_POSITION].data = strip;
    }
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

static lmb_face face_of(lmb_mesh_desc desc, uint32_t index) {
    lmb_mesh *mesh = create(desc);
    lmb_face face;
    expect_ok(lmb_mesh_face(mesh, index, &face, &error), &error);
    expect_error(lmb_mesh_face(mesh, lmb_mesh_face_count(mesh), &face, &error), &error, LMB_ERROR_ARGUMENT, "no face");
    lmb_mesh_unref(mesh);
    return face;
}

static lmb_vec3 position_of(const lmb_mesh *mesh, uint32_t vertex) {
    float p[3];
    expect_ok(lmb_mesh_read(mesh, LMB_POSITION, vertex, 1, p, &error), &error);
    return lmb_v3(p[0], p[1], p[2]);
}

TEST(a_face_has_corners_a_centre_a_normal_and_a_plane) {
    lmb_face odd = face_of((lmb_mesh_desc){.topology = LMB_TRIANGLE_STRIP}, 1);
    expect(odd.corner_count == 3 && odd.vertices[0] == 1 && odd.vertices[1] == 3 && odd.vertices[2] == 2);
    expect_near_vec3(odd.corners[1], lmb_v3(3, 3, 2), 0);
    expect_near_vec3(odd.center, lmb_v3(2, 2, 2), 0);
    expect_near_vec3(odd.normal, lmb_v3(0, 0, 1), 0);
    expect(odd.plane.x == 0 && odd.plane.y == 0 && odd.plane.z == 1 && odd.plane.w == -2);
}

TEST(a_normal_is_unit_at_any_size_and_zero_without_area) {
    const float sizes[] = {1e-30f, 1, 1e30f, 0};
    for (int i = 0; i < 4; i++) {
        float s = sizes[i], corners[] = {s, 0, 0, 0, s, 0, 0, 0, s}, part = s > 0 ? sqrtf(1 / 3.0f) : 0;
        lmb_face face = face_of((lmb_mesh_desc){.vertex_count = 3, .attributes[LMB_POSITION].data = corners}, 0);
        expect_near_vec3(face.normal, lmb_v3(part, part, part), 1e-6);
        expect_near(face.plane.w, -part * s, 1e-6 * s);
    }
}

TEST(a_face_of_a_line_mesh_has_two_corners) {
    lmb_face line = face_of((lmb_mesh_desc){.topology = LMB_LINES}, 1);
    expect(line.corner_count == 2 && line.vertices[0] == 2 && line.vertices[1] == 3);
    expect_near_vec3(line.center, lmb_v3(1.5f, 3, 2), 0);
    expect_near_vec3(line.normal, lmb_v3(0, 0, 0), 0);
}

TEST(writing_an_array_rounds_and_leaves_its_neighbours_alone) {
    uint8_t bytes[12];
    memset(bytes, 7, sizeof bytes);
    lmb_array colors = {.data = bytes, .stride = 4, .components = 3, .type = LMB_U8_NORM};
    expect_ok(lmb_array_write(&colors, 1, 1, 4, (const float[]){0.2f, 9, -1, 1}, &error), &error);
    expect_ok(lmb_array_write(&colors, 2, 1, 1, (const float[]){1}, &error), &error);
    expect_error(lmb_array_write(&colors, 0, 1, 2, (const float[]){1, NAN}, &error), &error, LMB_ERROR_ARGUMENT,
                 "finite");
    expect_error(lmb_array_write(&(lmb_array){0}, 0, 1, 3, strip[0], &error), &error, LMB_ERROR_ARGUMENT, "no array");
    assert_memory_equal(bytes, ((const uint8_t[]){7, 7, 7, 7, 51, 255, 0, 7, 255, 7, 7, 7}), sizeof bytes);
}

TEST(a_mesh_catches_up_with_a_write_to_its_array) {
    lmb_mesh *mesh = create((lmb_mesh_desc){0});
    lmb_array positions = lmb_mesh_array(mesh, LMB_POSITION);
    expect_ok(lmb_array_write(&positions, 4, 1, 3, (const float[]){0, 1, 5}, &error), &error);
    lmb_mesh_mark_edited(mesh, LMB_POSITION);
    expect_near_vec3(lmb_mesh_bounds(mesh).max, lmb_v3(3, 3, 5), 0);
    assert_int_equal(lmb_mesh_revision(mesh, LMB_POSITION), 2);
    float values[6];
    expect_error(lmb_mesh_read(mesh, LMB_POSITION, 4, 2, values, &error), &error, LMB_ERROR_ARGUMENT, "run past");
    expect_error(lmb_mesh_read(mesh, LMB_NORMAL, 0, 1, values, &error), &error, LMB_ERROR_ARGUMENT, "no normals");
    lmb_mesh_unref(mesh);
}

TEST(moving_the_origin_moves_positions_and_bounds_and_raises_the_revision) {
    lmb_mesh *mesh = create((lmb_mesh_desc){.attributes[LMB_NORMAL].data = strip});
    expect_ok(lmb_mesh_move_origin(mesh, lmb_v3(1, 2, 3), &error), &error);
    expect_error(lmb_mesh_move_origin(mesh, lmb_v3(0, NAN, 0), &error), &error, LMB_ERROR_ARGUMENT, "origin");
    for (uint32_t v = 0; v < 5; v++)
        expect_near_vec3(position_of(mesh, v), lmb_v3(strip[v][0] - 1, strip[v][1] - 2, -1), 0);
    expect_near_vec3(lmb_mesh_bounds(mesh).min, lmb_v3(-1, -2, -1), 0);
    expect_near_vec3(lmb_mesh_bounds(mesh).max, lmb_v3(2, 10, -1), 0);
    expect(lmb_mesh_revision(mesh, LMB_POSITION) == 2 && lmb_mesh_revision(mesh, LMB_NORMAL) == 1);
    expect_ok(lmb_mesh_move_origin(mesh, lmb_v3(3e38f, 0, 0), &error), &error);
    expect_error(lmb_mesh_move_origin(mesh, lmb_v3(3e38f, 0, 0), &error), &error, LMB_ERROR_ARGUMENT, "overflow");
    lmb_mesh_unref(mesh);
}

TEST(the_centre_of_geometry_is_that_of_the_box) {
    lmb_mesh *mesh = create((lmb_mesh_desc){0});
    expect_ok(lmb_mesh_center_origin(mesh, &error), &error);
    expect_near_vec3(position_of(mesh, 0), lmb_v3(-1.5f, -6, 0), 0);
    lmb_mesh_unref(mesh);
}

TEST(morphed_shapes_move_with_the_origin) {
    const lmb_morph_target targets[] = {
        {.positions.data = strip},
        {.positions = {.data = (const uint8_t[]){2, 4, 6}, .type = LMB_U8},
         .sparse_indices = (const uint32_t[]){1},
         .sparse_count = 1,
         .absolute = true,
         .position_scale = {0.5f, 0.5f, 0.5f},
         .position_offset = {10, 0, 0}},
    };
    lmb_mesh *mesh = create((lmb_mesh_desc){.morphs = {.targets = targets, .target_count = 2}});
    expect_ok(lmb_mesh_move_origin(mesh, lmb_v3(1, 1, 1), &error), &error);
    lmb_morpher *morpher = lmb_morpher_create(&(lmb_morpher_desc){.mesh = mesh}, &error);
    expect_ok(morpher, &error);
    lmb_vec3 shape[5];
    const lmb_vertex_streams out = {.positions = (float *)shape};
    expect_ok(lmb_morpher_apply(morpher, (const float[]){1, 0}, 2, &out, &error), &error);
    expect_near_vec3(shape[1], lmb_v3(5, -1, 3), 0);
    expect_ok(lmb_morpher_apply(morpher, (const float[]){0, 1}, 2, &out, &error), &error);
    expect_near_vec3(shape[1], lmb_v3(10, 1, 2), 0);
    expect_near_vec3(shape[2], lmb_v3(-1, 2, 1), 0);
    lmb_morpher_destroy(morpher);
    lmb_mesh_unref(mesh);
}

static bool move_quantized(const lmb_context *context, void *separate, lmb_error *failure) {
    static const uint8_t bytes[] = {0, 0, 0, 255, 1, 2};
    lmb_mesh_desc desc = {.context = context, .vertex_count = 2, .separate = *(bool *)separate};
    desc.attributes[LMB_POSITION] = desc.attributes[LMB_NORMAL] = (lmb_array){.data = bytes, .type = LMB_U8};
    lmb_mesh *mesh = lmb_mesh_create(&desc, failure);
    if (!mesh) return false;
    expect(lmb_mesh_set_retained(mesh, LMB_CONTENT(LMB_NORMAL), NULL));
    bool moved = lmb_mesh_move_origin(mesh, lmb_v3(-0.5f, 3, 0), failure);
    expect_near_vec3(position_of(mesh, 1), moved ? lmb_v3(255.5f, -2, 2) : lmb_v3(255, 1, 2), 0);
    float normal[3];
    expect_ok(lmb_mesh_read(mesh, LMB_NORMAL, 1, 1, normal, &error), &error);
    expect(normal[0] == 255 && normal[2] == 2 && lmb_mesh_residence(mesh).retained & LMB_CONTENT(LMB_NORMAL));
    expect((lmb_mesh_revision(mesh, LMB_NORMAL) > 1) == (moved && !desc.separate));
    lmb_mesh_unref(mesh);
    return moved;
}

TEST(integer_positions_become_floats_or_stay_as_they_were) {
    expect_survives_each_refusal(move_quantized, &(bool){false});
    expect_survives_each_refusal(move_quantized, &(bool){true});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_has_corners_a_centre_a_normal_and_a_plane),
        cmocka_unit_test(a_normal_is_unit_at_any_size_and_zero_without_area),
        cmocka_unit_test(a_face_of_a_line_mesh_has_two_corners),
        cmocka_unit_test(writing_an_array_rounds_and_leaves_its_neighbours_alone),
        cmocka_unit_test(a_mesh_catches_up_with_a_write_to_its_array),
        cmocka_unit_test(moving_the_origin_moves_positions_and_bounds_and_raises_the_revision),
        cmocka_unit_test(the_centre_of_geometry_is_that_of_the_box),
        cmocka_unit_test(morphed_shapes_move_with_the_origin),
        cmocka_unit_test(integer_positions_become_floats_or_stay_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
