#include "support/expect.h"
#include "support/random.h"
#include "support/shapes.h"

static lmb_error error;

static lmb_ray_hit cast(lmb_ray_target target, lmb_ray ray) {
    lmb_ray_hit hit;
    expect_ok(lmb_ray_cast(&target, &ray, &hit, &error), &error);
    return hit;
}

static lmb_ray_target target_of(const soup *shape) {
    return (lmb_ray_target){.mesh = soup_mesh(shape, NULL), .positions = (const float *)shape->positions};
}

static void finish(soup *shape, lmb_ray_target target) {
    lmb_mesh_unref(target.mesh);
    soup_free(shape);
}

static lmb_vec3 random_direction(uint64_t *seed) { return lmb_v3_unit(random_vec3(seed, -1, 1)); }

/* Where a unit ray enters a sphere on the origin; infinite if it does not. */
static double enter_sphere(lmb_ray ray, double radius) {
    double along = -lmb_v3_dot(ray.origin, ray.direction);
    double square = radius * radius - lmb_v3_dot(ray.origin, ray.origin) + along * along;
    return square < 0 ? INFINITY : along - sqrt(square);
}

TEST(rays_meet_a_sphere_where_its_equation_says) {
    soup ball = {0};
    soup_add_uv_sphere(&ball, lmb_v3(0, 0, 0), 1, 20);
    lmb_ray_target target = target_of(&ball);
    for (uint32_t v = 0; v < ball.vertex_count; v++) ball.positions[v] = lmb_v3_scale(ball.positions[v], 2);
    uint64_t seed = 1;
    int hits = 0;
    for (int i = 0; i < 400; i++) {
        lmb_ray ray = {.origin = lmb_v3_scale(random_direction(&seed), 6)};
        ray.direction = lmb_v3_unit(lmb_v3_sub(random_vec3(&seed, -2.2f, 2.2f), ray.origin));
        lmb_ray_hit hit = cast(target, ray);
        /* The facets lie between the sphere and one 1% smaller. */
        expect_between(hit.found ? hit.distance : INFINITY, enter_sphere(ray, 2.0001), enter_sphere(ray, 1.98));
        if (!hit.found) continue;
        hits++;
        expect_between(lmb_v3_dot(hit.normal, lmb_v3_unit(hit.point)), 0.99, 1.00001);
        uint32_t corners[3];
        lmb_mesh_face_vertices(target.mesh, hit.face, corners);
        assert_memory_equal(corners, hit.vertices, sizeof corners);
        lmb_vec3 sum = {0};
        for (int c = 0; c < 3; c++) sum = lmb_v3_add_scaled(sum, ball.positions[corners[c]], hit.weights[c]);
        expect_near_vec3(sum, hit.point, 1e-6);
    }
    expect_between(hits, 100, 350);
    finish(&ball, target);
}

TEST(rays_meet_a_box_under_any_transform_with_or_without_its_bounds) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(2, 2, 2), 3);
    lmb_ray_target target = target_of(&box);
    lmb_bounds bounds = lmb_positions_bounds(target.positions, 0, box.vertex_count);
    uint64_t seed = 2;
    for (int i = 0; i < 600; i++) {
        lmb_transform pose = {.position = random_vec3(&seed, -5, 5)};
        pose.rotation = random_rotation(&seed);
        pose.scale = lmb_v3_scale(random_vec3(&seed, 0.5f, 2), i % 2 ? -1 : 1);
        lmb_mat4 matrix = lmb_mat4_from_transform(&pose);
        lmb_vec3 face = {i % 3 == 0, i % 3 == 1, i % 3 == 2}, on = random_vec3(&seed, -0.99f, 0.99f);
        on = lmb_v3_add_scaled(on, face, 1 - lmb_v3_dot(on, face));
        lmb_vec3 point = lmb_mat4_point(&matrix, on);
        lmb_vec3 away = lmb_mat4_direction(&matrix, lmb_v3_add_scaled(random_vec3(&seed, -1, 1), face, 2));
        lmb_ray ray = {lmb_v3_add(point, away), lmb_v3_scale(away, -7), 0};
        target.transform = &matrix;
        target.bounds = i % 4 < 2 ? &bounds : NULL;
        lmb_ray_hit hit = cast(target, ray);
        expect_near(hit.distance, lmb_v3_length(away), 1e-5);
        expect_near_vec3(hit.point, point, 1e-5);
        expect_near_vec3(hit.normal, lmb_mat4_normal(&matrix, face), 1e-5);
        expect(cast(target, (lmb_ray){ray.origin, ray.direction, hit.distance * 1.001f}).found);
        expect(!cast(target, (lmb_ray){ray.origin, ray.direction, hit.distance * 0.999f}).found);
        expect(!cast(target, (lmb_ray){ray.origin, away, 0}).found);
    }
    finish(&box, target);
}

TEST(no_ray_escapes_through_an_edge_or_corner_of_a_closed_mesh) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(2, 2, 2), 4);
    lmb_ray_target target = target_of(&box);
    uint64_t seed = 3;
    for (int round = 0; round < 4; round++) {
        lmb_bounds bounds = lmb_positions_bounds(target.positions, 0, box.vertex_count);
        target.bounds = &bounds;
        for (uint32_t i = 0; i < 3 * box.triangle_count; i++) {
            lmb_vec3 a = box.positions[box.triangles[i]], b = box.positions[box.triangles[i / 3 * 3 + (i + 1) % 3]];
            lmb_vec3 goal = lmb_v3_add_scaled(a, lmb_v3_sub(b, a), (float)random_below(&seed, 4) / 4);
            lmb_vec3 origin = round % 2 ? random_vec3(&seed, -0.3f, 0.3f) : lmb_v3(0, 0, 0);
            lmb_ray ray = {origin, lmb_v3_sub(goal, origin), 0};
            lmb_ray_hit hit = cast(target, ray);
            expect(hit.found && lmb_v3_dot(hit.normal, ray.direction) > 0);
            expect_near_vec3(hit.point, goal, 1e-5);
        }
        lmb_quat turn = random_rotation(&seed);
        for (uint32_t v = 0; round && v < box.vertex_count; v++)
            box.positions[v] = lmb_quat_rotate(turn, box.positions[v]);
    }
    finish(&box, target);
}

TEST(strips_and_interleaved_positions_are_hit_and_lines_are_not) {
    const float vertices[4][5] = {{0, 0, 0, 9, 9}, {1, 0, 0, 9, 9}, {0, 1, 0, 9, 9}, {1, 1, 0, 9, 9}};
    lmb_bounds bounds = lmb_positions_bounds(vertices[0], sizeof *vertices, 4);
    expect_near_vec3(bounds.min, lmb_v3(0, 0, 0), 0);
    expect_near_vec3(bounds.max, lmb_v3(1, 1, 0), 0);
    for (int lines = 0; lines < 2; lines++) {
        lmb_mesh *mesh = lmb_mesh_create(&(lmb_mesh_desc){.vertex_count = 4,
                                                          .attributes = {{vertices, sizeof *vertices, 3, LMB_F32}},
                                                          .topology = lines ? LMB_LINE_STRIP : LMB_TRIANGLE_STRIP},
                                         &error);
        expect_ok(mesh, &error);
        lmb_ray_target target = {mesh, vertices[0], sizeof *vertices, .bounds = &bounds};
        lmb_ray_hit hit = cast(target, (lmb_ray){{0.75f, 1, 3}, {0, 0, -1}, INFINITY});
        expect(hit.found == !lines && hit.face == !lines);
        expect_near_vec3(hit.normal, lmb_v3(0, 0, !lines), 0);
        expect(!cast(target, (lmb_ray){{-1, 0.5f, 0}, {1, 0, 0}, 0}).found);
        lmb_mesh_unref(mesh);
    }
}

TEST(a_bad_ray_or_target_is_refused_by_its_field) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(2, 2, 2), 1);
    lmb_ray_target good = target_of(&box);
    const struct {
        lmb_ray_target target;
        lmb_ray ray;
        const char *text;
    } cases[] = {
        {good, {.origin.x = 1}, "direction is zero"},
        {good, {.direction.x = NAN}, "lmb_ray.direction"},
        {good, {.origin.y = INFINITY, .direction.x = 1}, "lmb_ray.origin"},
        {good, {.direction.x = 1, .max_distance = -1}, "max_distance"},
        {{.positions = good.positions}, {.direction.x = 1}, "mesh is NULL"},
        {{.mesh = good.mesh}, {.direction.x = 1}, "positions is NULL"},
        {{good.mesh, good.positions, .position_stride = 14}, {.direction.x = 1}, "stride"},
        {{good.mesh, good.positions, .transform = &(lmb_mat4){{NAN}}}, {.direction.x = 1}, "transform"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        lmb_ray_hit hit = {.found = true};
        expect_error(lmb_ray_cast(&cases[i].target, &cases[i].ray, &hit, &error), &error, LMB_ERROR_ARGUMENT,
                     cases[i].text);
        expect(!hit.found);
    }
    finish(&box, good);
}

TEST(plain_triangles_are_hit_without_a_mesh) {
    const float positions[] = {0, 0, 2, 1, 0, 2, 0, 1, 2, 1, 1, 2};
    const uint32_t triangles[] = {0, 1, 2, 2, 1, 3};
    lmb_ray_target square = {.positions = positions, .triangles = triangles, .triangle_count = 2, .vertex_count = 4};
    lmb_ray ray = {.origin = {0.75f, 0.75f, 0}, .direction.z = 1};
    lmb_ray_hit hit = cast(square, ray);
    expect(hit.found && hit.face == 1 && hit.distance == 2);
    square.vertex_count = 3;
    expect_error(lmb_ray_cast(&square, &ray, &hit, &error), &error, LMB_ERROR_ARGUMENT, "has vertex 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_a_sphere_where_its_equation_says),
        cmocka_unit_test(rays_meet_a_box_under_any_transform_with_or_without_its_bounds),
        cmocka_unit_test(no_ray_escapes_through_an_edge_or_corner_of_a_closed_mesh),
        cmocka_unit_test(strips_and_interleaved_positions_are_hit_and_lines_are_not),
        cmocka_unit_test(a_bad_ray_or_target_is_refused_by_its_field),
        cmocka_unit_test(plain_triangles_are_hit_without_a_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
