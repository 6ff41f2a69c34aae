#include "support/expect.h"
#include "support/random.h"

typedef struct point {
    lmb_vec3 position, normal;
    lmb_vec4 tangent;
} point;

static lmb_error error;

static lmb_wave_pose posed(const lmb_waves *waves, double seconds) {
    lmb_wave_pose pose;
    expect_ok(lmb_waves_pose(waves, seconds, &pose, &error), &error);
    return pose;
}

static lmb_vertex_streams streams_in(point *points) {
    return (lmb_vertex_streams){&points->position.x, &points->normal.x, &points->tangent.x,
                                sizeof(point),       sizeof(point),     sizeof(point)};
}

/* In place. */
static point moved(const lmb_wave_pose *pose, point still) {
    lmb_wave_job job = {.vertex_count = 1, .source = streams_in(&still), .out = streams_in(&still)};
    expect_ok(lmb_wave_pose_apply(pose, &job, &error), &error);
    return still;
}

static lmb_vec3 place(const lmb_wave_pose *pose, lmb_vec3 still) {
    return moved(pose, (point){.position = still}).position;
}

/* Steep enough that its sway has to be held back. */
static lmb_waves random_water(uint64_t *seed) {
    lmb_waves waves = {.wave_count = 1 + random_below(seed, LMB_MAX_WAVES), .sharpness = 1};
    for (uint32_t w = 0; w < waves.wave_count; w++) {
        lmb_vec3 v = random_vec3(seed, -1, 1);
        waves.waves[w] = (lmb_wave){0.15f * v.x, 3 + v.y, 4 * v.z, 0, random_between(seed, 0, 6)};
    }
    for (int r = 0; r < 3; r++) {
        lmb_vec3 v = random_vec3(seed, -1, 1);
        expect_ok(lmb_waves_add_ripple(&waves, &(lmb_ripple){v.y - 1, v.x, v.z, 0.1f, 1, 0}, &error), &error);
    }
    return waves;
}

TEST(the_simplest_water_is_a_grid_with_y_the_sine_of_x_plus_t) {
    enum { CELLS = 20, COUNT = (CELLS + 1) * (CELLS + 1) };
    lmb_mesh *grid =
        lmb_mesh_create_shape(&(lmb_shape_desc){.size = {30, 0, 9}, .columns = CELLS, .rows = CELLS}, &error);
    expect_ok(grid, &error);
    assert_int_equal(lmb_mesh_face_count(grid), 2 * CELLS * CELLS);
    static lmb_vec3 still[COUNT];
    static point out[COUNT];
    expect_ok(lmb_mesh_read(grid, LMB_POSITION, 0, COUNT, &still->x, &error), &error);
    lmb_waves waves = {.waves = {{.amplitude = 1, .wavelength = (float)(2 * LMB_PI), .speed = -1}}, .wave_count = 1};
    for (int frame = 0; frame < 10; frame++) {
        double t = 0.7 * frame;
        lmb_wave_pose pose = posed(&waves, t);
        lmb_wave_job job = {.vertex_count = COUNT, .source.positions = &still->x, .out = streams_in(out)};
        expect_ok(lmb_wave_pose_apply(&pose, &job, &error), &error);
        for (uint32_t v = 0; v < COUNT; v++) {
            float slope = (float)cos(still[v].x + t);
            lmb_vec4 tangent = out[v].tangent;
            expect_near_vec3(out[v].position, lmb_v3(still[v].x, (float)sin(still[v].x + t), still[v].z), 5e-6);
            expect_near_vec3(out[v].normal, lmb_v3_unit(lmb_v3(-slope, 1, 0)), 5e-6);
            expect_near_vec3(lmb_v3(tangent.x, tangent.y, tangent.z), lmb_v3_unit(lmb_v3(1, slope, 0)), 5e-6);
            expect(tangent.w == 1);
        }
    }
    lmb_mesh_unref(grid);
}

TEST(waves_add_up_and_each_runs_along_its_heading_as_deep_water_does) {
    lmb_waves waves = {.waves = {{0.5f, 10, (float)(LMB_PI / 2), 0, 0}, {0.2f, 3, 0, LMB_ZERO, 1}}, .wave_count = 2};
    double k = 2 * LMB_PI / 10, omega = sqrt(9.81 * k);
    lmb_wave_pose pose = posed(&waves, 1.3);
    expect_near(lmb_wave_pose_height(&pose, 2, 4, NULL), 0.5 * sin(4 * k - 1.3 * omega) + 0.2 * sin(4 * LMB_PI / 3 + 1),
                2e-6);
}

TEST(at_full_sharpness_water_moves_in_circles_and_gathers_at_the_crests) {
    lmb_waves waves = {.waves = {{.amplitude = 0.5f, .wavelength = 8}}, .wave_count = 1, .sharpness = 1};
    for (int frame = 0; frame < 20; frame++) {
        lmb_wave_pose pose = posed(&waves, 0.1 * frame);
        expect_near(lmb_v3_length(place(&pose, lmb_v3(0, 0, 0))), 0.5, 2e-6);
    }
    lmb_wave_pose pose = posed(&waves, 0);
    expect_near(place(&pose, lmb_v3(2.01f, 0, 0)).x - place(&pose, lmb_v3(1.99f, 0, 0)).x, 0.02 * (1 - LMB_PI / 8),
                1e-5);
}

static lmb_vec3 stretched(const lmb_wave_pose *pose, lmb_vec3 at, lmb_vec3 way) {
    return lmb_v3_sub(place(pose, lmb_v3_add_scaled(at, way, 2e-3f)), place(pose, lmb_v3_add_scaled(at, way, -2e-3f)));
}

TEST(normals_and_tangents_of_any_rest_shape_are_those_of_the_moved_surface) {
    for (uint64_t seed = 0, trial = 0; trial < 300; trial++) {
        lmb_waves waves = random_water(&seed);
        lmb_wave_pose pose = posed(&waves, 0.5);
        lmb_quat turn = random_rotation(&seed);
        lmb_vec3 at = random_vec3(&seed, -2, 2), u = lmb_quat_rotate(turn, lmb_v3(1, 0, 0));
        lmb_vec3 v = lmb_quat_rotate(turn, lmb_v3(0, 1, 0));
        point now = moved(&pose, (point){at, lmb_v3_cross(u, v), {u.x, u.y, u.z, -1}});
        lmb_vec3 du = stretched(&pose, at, u), dv = stretched(&pose, at, v), shift = lmb_v3_sub(now.position, at);
        expect_near_vec3(now.normal, lmb_v3_unit(lmb_v3_cross(du, dv)), 2e-3);
        expect_near_vec3(lmb_v3(now.tangent.x, now.tangent.y, now.tangent.z), lmb_v3_unit(du), 2e-3);
        expect(now.tangent.w == -1);
        expect(fabsf(shift.y) <= pose.rise + 1e-6f && lmb_max(fabsf(shift.x), fabsf(shift.z)) <= pose.sway + 1e-6f);
    }
}

TEST(the_height_query_lands_on_the_surface_which_never_folds) {
    for (uint64_t seed = 1, trial = 0; trial < 1000; trial++) {
        lmb_waves waves =
            trial % 2 ? random_water(&seed) : (lmb_waves){{{1, 3, 1, 0, 0}}, .wave_count = 1, .sharpness = 1};
        lmb_wave_pose pose = posed(&waves, 0.5);
        lmb_vec3 at = random_vec3(&seed, -3, 3), normal;
        point now = moved(&pose, (point){{at.x, 0, at.z}, .normal.y = 1});
        expect_near(lmb_wave_pose_height(&pose, now.position.x, now.position.z, &normal), now.position.y, 1e-4);
        expect_near_vec3(normal, now.normal, 1e-3);
        expect(normal.y > 0);
    }
}

TEST(a_month_in_the_motion_is_as_exact_as_at_the_start) {
    lmb_waves waves = {.waves = {{.amplitude = 1, .wavelength = 4, .speed = 3}}, .wave_count = 1};
    for (int frame = 0; frame < 60; frame++) {
        lmb_wave_pose pose = posed(&waves, 30 * 86400.0 + frame / 60.0);
        expect_near(lmb_wave_pose_height(&pose, 0, 0, NULL), -sin(2 * LMB_PI * 0.75 * frame / 60), 2e-6);
    }
}

TEST(a_ripple_dips_spreads_as_a_ring_and_dies_away) {
    lmb_waves waves = {0};
    expect_ok(lmb_waves_add_ripple(&waves, &(lmb_ripple){100, 1, 2, 0.1f, 0.5f, 2}, &error), &error);
    lmb_wave_pose before = posed(&waves, 99), dip = posed(&waves, 100.07), ring = posed(&waves, 101.5);
    lmb_wave_pose after = posed(&waves, 103);
    expect(lmb_wave_pose_height(&dip, 1, 2, NULL) < -0.005f);
    float highest = 0;
    for (int step = 0; step < 400; step++) {
        float r = 0.02f * (float)step, height = lmb_wave_pose_height(&ring, 1 + r, 2, NULL);
        expect_near(lmb_wave_pose_height(&ring, 1 - 0.6f * r, 2 + 0.8f * r, NULL), height, 1e-6);
        expect(height == 0 || (r > 1.5f && r < 3.15f));
        expect(lmb_wave_pose_height(&before, r, 2, NULL) == 0 && lmb_wave_pose_height(&after, r, 2, NULL) == 0);
        highest = lmb_max(highest, height);
    }
    expect_between(highest, 0.02, 0.025);
}

TEST(a_new_ripple_takes_the_place_of_the_oldest) {
    lmb_waves waves = {0};
    for (int r = 0; r < LMB_MAX_RIPPLES + 2; r++)
        expect_ok(lmb_waves_add_ripple(&waves, &(lmb_ripple){.start = r, .wavelength = 1}, &error), &error);
    assert_int_equal(waves.ripple_count, LMB_MAX_RIPPLES);
    for (int r = 0; r < LMB_MAX_RIPPLES; r++) expect(waves.ripples[r].start >= 2);
}

TEST(the_default_sea_has_one_shape_at_every_size) {
    lmb_waves pond = lmb_waves_sea(2), ocean = lmb_waves_sea(200);
    lmb_wave_pose small = posed(&pond, 1), large = posed(&ocean, 10); /* Periods go as the root of the size. */
    expect_between(small.rise, 0.02, 0.2);
    expect_near(lmb_wave_pose_height(&large, 30, -70, NULL), 100 * lmb_wave_pose_height(&small, 0.3f, -0.7f, NULL),
                1e-3);
}

TEST(bad_water_is_refused_by_name) {
    lmb_wave_pose pose = {0};
    lmb_waves waves = lmb_waves_sea(1);
    expect_error(lmb_waves_pose(&waves, NAN, &pose, &error), &error, LMB_ERROR_ARGUMENT, "seconds");
    expect_error(lmb_waves_add_ripple(&waves, &(lmb_ripple){0}, &error), &error, LMB_ERROR_ARGUMENT,
                 "ripples[0].wavelength");
    assert_int_equal(waves.ripple_count, 0);
    waves.waves[3].heading = INFINITY;
    expect_error(lmb_waves_pose(&waves, 0, &pose, &error), &error, LMB_ERROR_ARGUMENT, "waves[3].heading");
    waves.sharpness = 2;
    expect_error(lmb_waves_pose(&waves, 0, &pose, &error), &error, LMB_ERROR_ARGUMENT, "sharpness");
    waves.wave_count = LMB_MAX_WAVES + 1;
    expect_error(lmb_waves_pose(&waves, 0, &pose, &error), &error, LMB_ERROR_ARGUMENT, "wave_count");
    expect_error(lmb_wave_pose_apply(&pose, &(lmb_wave_job){.vertex_count = 1}, &error), &error, LMB_ERROR_ARGUMENT,
                 "source.positions");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simplest_water_is_a_grid_with_y_the_sine_of_x_plus_t),
        cmocka_unit_test(waves_add_up_and_each_runs_along_its_heading_as_deep_water_does),
        cmocka_unit_test(at_full_sharpness_water_moves_in_circles_and_gathers_at_the_crests),
        cmocka_unit_test(normals_and_tangents_of_any_rest_shape_are_those_of_the_moved_surface),
        cmocka_unit_test(the_height_query_lands_on_the_surface_which_never_folds),
        cmocka_unit_test(a_month_in_the_motion_is_as_exact_as_at_the_start),
        cmocka_unit_test(a_ripple_dips_spreads_as_a_ring_and_dies_away),
        cmocka_unit_test(a_new_ripple_takes_the_place_of_the_oldest),
        cmocka_unit_test(the_default_sea_has_one_shape_at_every_size),
        cmocka_unit_test(bad_water_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
