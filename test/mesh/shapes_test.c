#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

#include <stdlib.h>

static lmb_error error;

static lmb_mesh *create(lmb_shape_desc desc) {
    lmb_mesh *mesh = lmb_mesh_create_shape(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

static lmb_vec4 value_at(const lmb_mesh *mesh, lmb_attribute attribute, uint32_t vertex) {
    float v[4] = {0};
    expect_ok(lmb_mesh_read(mesh, attribute, vertex, 1, v, &error), &error);
    return (lmb_vec4){v[0], v[1], v[2], v[3]};
}

static lmb_vec3 vector_at(const lmb_mesh *mesh, lmb_attribute attribute, uint32_t vertex) {
    lmb_vec4 v = value_at(mesh, attribute, vertex);
    return lmb_v3(v.x, v.y, v.z);
}

static lmb_face face_at(const lmb_mesh *mesh, uint32_t index) {
    lmb_face face;
    expect_ok(lmb_mesh_face(mesh, index, &face, &error), &error);
    return face;
}

static void expect_measures(lmb_shape_desc desc, double area, double volume, lmb_vec3 reach, double tolerance) {
    lmb_mesh *mesh = create(desc);
    double area_sum = 0, volume_sum = 0;
    for (uint32_t f = 0; f < lmb_mesh_face_count(mesh); f++) {
        lmb_face face = face_at(mesh, f);
        const lmb_vec3 *p = face.corners;
        area_sum += lmb_v3_length(lmb_v3_cross(lmb_v3_sub(p[1], p[0]), lmb_v3_sub(p[2], p[0]))) / 2;
        volume_sum += lmb_v3_dot(p[0], lmb_v3_cross(p[1], p[2])) / 6;
    }
    expect_near(area_sum, area, tolerance * area);
    expect_near(volume_sum, volume, tolerance * volume);
    expect_near_vec3(lmb_mesh_bounds(mesh).max, reach, 1e-6);
    expect_near_vec3(lmb_mesh_bounds(mesh).min, lmb_v3_scale(reach, -1), 1e-6);
    lmb_mesh_unref(mesh);
}

TEST(areas_volumes_and_bounds_are_those_of_theory) {
    const double pi = LMB_PI;
    expect_measures((lmb_shape_desc){.size = {2, 9, 3}, .columns = 5, .rows = 7}, 6, 0, lmb_v3(1, 0, 1.5f), 1e-6);
    expect_measures((lmb_shape_desc){.kind = LMB_SHAPE_BOX, .size = {2, 3, 4}, .columns = 3, .rows = 2}, 52, 24,
                    lmb_v3(1, 1.5f, 2), 1e-6);
    lmb_shape_desc round = {.kind = LMB_SHAPE_SPHERE, .radius = 2, .height = 3, .columns = 128, .rows = 96};
    expect_measures(round, 16 * pi, 32 * pi / 3, lmb_v3(2, 2, 2), 2e-3);
    round.kind = LMB_SHAPE_CAPSULE;
    expect_measures(round, 16 * pi + 12 * pi, 32 * pi / 3 + 12 * pi, lmb_v3(2, 3.5f, 2), 2e-3);
    round.kind = LMB_SHAPE_CYLINDER;
    expect_measures(round, 8 * pi + 12 * pi, 12 * pi, lmb_v3(2, 1.5f, 2), 2e-3);
    round.kind = LMB_SHAPE_TORUS;
    round.tube_radius = 0.5f;
    expect_measures(round, 4 * pi * pi, pi * pi, lmb_v3(2.5f, 0.5f, 2.5f), 2e-3);
}

TEST(the_defaults_are_a_unit_across) {
    expect_measures((lmb_shape_desc){0}, 1, 0, lmb_v3(0.5f, 0, 0.5f), 1e-6);
    expect_measures((lmb_shape_desc){.kind = LMB_SHAPE_BOX}, 6, 1, lmb_v3(0.5f, 0.5f, 0.5f), 1e-6);
    expect_measures((lmb_shape_desc){.kind = LMB_SHAPE_SPHERE}, LMB_PI, LMB_PI / 6, lmb_v3(0.5f, 0.5f, 0.5f), 0.02);
    lmb_mesh *box = create((lmb_shape_desc){.kind = LMB_SHAPE_BOX, .separate = true});
    expect(lmb_mesh_vertex_count(box) == 24 && lmb_mesh_face_count(box) == 12 && !lmb_mesh_is_interleaved(box));
    lmb_mesh_unref(box);
}

TEST(a_grid_is_numbered_line_by_line) {
    lmb_mesh *grid = create((lmb_shape_desc){.size = {4, 0, 6}, .columns = 4, .rows = 3});
    expect(lmb_mesh_vertex_count(grid) == 20 && lmb_mesh_face_count(grid) == 24);
    for (uint32_t r = 0; r <= 3; r++)
        for (uint32_t c = 0; c <= 4; c++) {
            expect_near_vec3(vector_at(grid, LMB_POSITION, 5 * r + c), lmb_v3(c - 2.0f, 0, 2.0f * r - 3), 1e-6);
            expect_near_vec3(vector_at(grid, LMB_UV0, 5 * r + c), lmb_v3(c / 4.0f, r / 3.0f, 0), 1e-6);
            expect_near_vec3(vector_at(grid, LMB_NORMAL, 5 * r + c), lmb_v3(0, 1, 0), 0);
        }
    lmb_mesh_unref(grid);
}

/* Closed and wound one way: each edge is walked once in each direction. Euler's number tells a ball from a torus. */
static void expect_closed(const lmb_mesh *mesh, int euler_number) {
    uint32_t count = lmb_mesh_vertex_count(mesh), faces = lmb_mesh_face_count(mesh), places;
    lmb_vec3 *positions = calloc(count, sizeof *positions);
    uint32_t *place_of = calloc(count, sizeof *place_of);
    uint8_t *walks = calloc(count, count);
    expect(positions && place_of && walks);
    for (uint32_t v = 0; v < count; v++) positions[v] = vector_at(mesh, LMB_POSITION, v);
    expect_ok(lmb_weld(NULL, positions, count, 0, place_of, &places, &error), &error);
    for (uint32_t f = 0; f < faces; f++) {
        lmb_face face = face_at(mesh, f);
        for (int c = 0; c < 3; c++) walks[place_of[face.vertices[c]] * count + place_of[face.vertices[(c + 1) % 3]]]++;
    }
    for (uint32_t a = 0; a < places; a++)
        for (uint32_t b = 0; b < places; b++)
            expect(walks[a * count + b] == walks[b * count + a] && walks[a * count + b] <= (a != b));
    assert_int_equal((int)places - (int)faces / 2, euler_number);
    free(positions);
    free(place_of);
    free(walks);
}

TEST(every_solid_is_closed_once_equal_positions_are_welded) {
    uint64_t seed = 3;
    for (int round = 0; round < 60; round++) {
        lmb_shape_desc desc = {.kind = LMB_SHAPE_BOX + round % 5, .size = random_vec3(&seed, 0.01f, 30)};
        desc.radius = random_between(&seed, 0.01f, 30);
        desc.height = random_between(&seed, 0.01f, 30);
        desc.columns = 3 + random_below(&seed, 9);
        desc.rows = 3 + random_below(&seed, 6);
        lmb_mesh *mesh = create(desc);
        expect_closed(mesh, desc.kind == LMB_SHAPE_TORUS ? 0 : 2);
        lmb_mesh_unref(mesh);
    }
}

/* As glTF defines them: the tangent follows u, and the bitangent points up the image, against v. */
static void expect_frames_fit(const lmb_mesh *mesh, const lmb_face *face) {
    lmb_vec3 uv = vector_at(mesh, LMB_UV0, face->vertices[0]);
    lmb_vec3 s = lmb_v3_sub(vector_at(mesh, LMB_UV0, face->vertices[1]), uv);
    lmb_vec3 t = lmb_v3_sub(vector_at(mesh, LMB_UV0, face->vertices[2]), uv);
    lmb_vec3 b = lmb_v3_sub(face->corners[1], face->corners[0]), c = lmb_v3_sub(face->corners[2], face->corners[0]);
    float area = s.x * t.y - s.y * t.x;
    lmb_vec3 right = lmb_v3_unit(lmb_v3_add_scaled(lmb_v3_scale(b, t.y / area), c, -s.y / area));
    lmb_vec3 up = lmb_v3_unit(lmb_v3_add_scaled(lmb_v3_scale(b, t.x / area), c, -s.x / area));
    for (int corner = 0; corner < 3; corner++) {
        uint32_t v = face->vertices[corner];
        lmb_vec3 normal = vector_at(mesh, LMB_NORMAL, v), tangent = vector_at(mesh, LMB_TANGENT, v);
        expect_near(lmb_v3_length(normal), 1, 1e-6);
        expect_near(lmb_v3_length(tangent), 1, 1e-6);
        expect_near(lmb_v3_dot(normal, tangent), 0, 1e-6);
        expect_between(lmb_v3_dot(normal, face->normal), 0.97, 1.001);
        expect_between(lmb_v3_dot(tangent, right), 0.97, 1.001);
        expect_between(lmb_v3_dot(lmb_v3_cross(normal, tangent), up) * value_at(mesh, LMB_TANGENT, v).w, 0.97, 1.001);
        expect_between(value_at(mesh, LMB_UV0, v).x, 0, 1);
        expect_between(value_at(mesh, LMB_UV0, v).y, 0, 1);
    }
}

TEST(normals_and_tangents_agree_with_the_faces_and_their_uvs) {
    for (lmb_shape_kind kind = LMB_SHAPE_GRID; kind <= LMB_SHAPE_TORUS; kind++) {
        lmb_mesh *mesh = create((lmb_shape_desc){.kind = kind, .size = {1, 2, 3}, .columns = 32, .rows = 24});
        for (uint32_t f = 0; f < lmb_mesh_face_count(mesh); f++) {
            lmb_face face = face_at(mesh, f);
            expect_frames_fit(mesh, &face);
        }
        lmb_mesh_unref(mesh);
    }
}

static void expect_refused(lmb_shape_desc desc, lmb_error_code code, const char *text) {
    expect_error(lmb_mesh_create_shape(&desc, &error), &error, code, text);
}

TEST(impossible_shapes_are_refused_by_name) {
    expect_refused((lmb_shape_desc){.kind = LMB_SHAPE_TORUS + 1}, LMB_ERROR_ARGUMENT, "kind is 6");
    expect_refused((lmb_shape_desc){.size.z = -1}, LMB_ERROR_ARGUMENT, "size.z is -1");
    expect_refused((lmb_shape_desc){.kind = LMB_SHAPE_SPHERE, .radius = NAN}, LMB_ERROR_ARGUMENT, "radius");
    expect_refused((lmb_shape_desc){.kind = LMB_SHAPE_CYLINDER, .columns = 2}, LMB_ERROR_ARGUMENT, "at least 3");
    expect_refused((lmb_shape_desc){.kind = LMB_SHAPE_SPHERE, .rows = 1}, LMB_ERROR_ARGUMENT, "rows is 1");
    expect_refused((lmb_shape_desc){.kind = LMB_SHAPE_TORUS, .tube_radius = 0.5f}, LMB_ERROR_ARGUMENT, "tube_radius");
    expect_refused((lmb_shape_desc){.columns = UINT32_MAX, .rows = UINT32_MAX}, LMB_ERROR_LIMIT, "decoded_bytes");
}

static bool make_capsule(const lmb_context *context, void *data, lmb_error *failure) {
    (void)data;
    lmb_mesh *mesh = lmb_mesh_create_shape(&(lmb_shape_desc){.context = context, .kind = LMB_SHAPE_CAPSULE}, failure);
    lmb_mesh_unref(mesh);
    return mesh != NULL;
}

TEST(any_allocation_may_be_refused) { expect_survives_each_refusal(make_capsule, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(areas_volumes_and_bounds_are_those_of_theory),
        cmocka_unit_test(the_defaults_are_a_unit_across),
        cmocka_unit_test(a_grid_is_numbered_line_by_line),
        cmocka_unit_test(every_solid_is_closed_once_equal_positions_are_welded),
        cmocka_unit_test(normals_and_tangents_agree_with_the_faces_and_their_uvs),
        cmocka_unit_test(impossible_shapes_are_refused_by_name),
        cmocka_unit_test(any_allocation_may_be_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
