#include "islands/heap.h"
#include "support/watch.h"

#include <stdlib.h>

static const lmb_world_desc WEIGHTLESS = {.disable_gravity = true};

TEST(a_pile_of_27_comes_to_rest_with_no_overlap_past_2_percent) {
    heap h = heap_start((lmb_world_desc){0});
    heap_add_pile(&h, 27);
    for (int second = 0; second < 20 && heap_sleepers(&h) < 27; second++) heap_run(&h, 1);
    assert_int_equal(heap_sleepers(&h), 27);
    expect_between(heap_overlap(&h), 0, 0.02 * WIDTH);
    /* Each cube of weight squashes one by 5%, and the lowest may bear three or four. */
    for (uint32_t b = 0; b < h.count; b++) expect_between(heap_center(&h, b).y, 0.4 * WIDTH, 4 * WIDTH);
    heap_finish(&h);
}

TEST(a_column_stands_with_its_faces_touching) {
    heap h = heap_start((lmb_world_desc){0});
    heap_add_floor(&h, 0);
    for (int i = 0; i < 3; i++)
        heap_add(&h, CUBE, (lmb_body_desc){.position.y = 0.26f + 0.52f * (float)i, .material.young_modulus = 1e6f});
    heap_run(&h, 3);
    /* Each cube is squashed by half its own weight and all of those above: 0.5% for each weight. */
    double strain = 1000 * 9.81 * WIDTH / 1e6;
    expect_near_vec3(heap_center(&h, 2), lmb_v3(0, (float)(WIDTH * (2.5 - 4.4 * strain)), 0), 0.01 * WIDTH);
    heap_finish(&h);
}

TEST(crossed_edges_do_not_sink_into_each_other) {
    heap h = heap_start(WEIGHTLESS);
    lmb_quat about_x = {0.3827f, 0, 0, 0.9239f}, about_z = {0, 0, 0.3827f, 0.9239f};
    heap_add(&h, CUBE, (lmb_body_desc){.rotation = about_x});
    heap_add(&h, CUBE,
             (lmb_body_desc){.position = {WIDTH / 8, 0.72f, WIDTH / 8}, .rotation = about_z, .velocity.y = -0.5f});
    for (int i = 0; i < 15; i++) {
        heap_run(&h, STEP);
        expect_between(heap_overlap(&h), 0, 0.01 * WIDTH);
    }
    expect(heap_velocity(&h, 0).y < -0.1f);
    heap_finish(&h);
}

TEST(every_pair_of_kinds_collides_and_keeps_its_momentum) {
    for (int i = 0; i < POKE * SORT_COUNT; i++) {
        sort thrown = (sort)(i / SORT_COUNT), struck = (sort)(i % SORT_COUNT);
        if (struck < thrown) continue;
        heap h = heap_start(WEIGHTLESS);
        lmb_soft_material material = {.mass = 10, .air_drag = LMB_ZERO, .drag = LMB_ZERO};
        heap_add(&h, thrown,
                 (lmb_body_desc){.position = {-0.6f, 0.01f, 0.02f}, .velocity.x = 1.5f, .material = material});
        heap_add(&h, struck, (lmb_body_desc){.material = material});
        heap_run(&h, 0.5);
        float apart = heap_center(&h, 1).x - heap_center(&h, 0).x;
        expect_that(apart > WIDTH / 2 && (struck == POKE || heap_velocity(&h, 1).x > 0.5f),
                    "sort %d got within %g m of sort %d", thrown, apart, struck);
        lmb_vec3 sum = lmb_v3_add(heap_velocity(&h, 0), heap_velocity(&h, 1));
        expect_that(struck == POKE || lmb_v3_length(lmb_v3_sub(sum, lmb_v3(1.5f, 0, 0))) < 0.015f,
                    "sorts %d and %d end with (%g, %g, %g)", thrown, struck, sum.x, sum.y, sum.z);
        heap_finish(&h);
    }
}

TEST(a_body_dents_a_poke_body) {
    heap h = heap_start((lmb_world_desc){0});
    heap_add(&h, POKE, (lmb_body_desc){0});
    heap_add(&h, CUBE, (lmb_body_desc){.position.y = 0.52f});
    float lowest = INFINITY;
    for (int step = 0; step < 24; step++) {
        heap_run(&h, STEP);
        lmb_body_view view = lmb_body_data(h.world, h.bodies[0]);
        lowest = lmb_min(lowest, view.origin.y + view.bounds.max.y);
    }
    expect_between(lowest, 0.05, 0.24);
    heap_finish(&h);
}

TEST(nothing_tunnels_at_20_metres_a_second) {
    for (int i = 0; i < 8; i++) {
        heap h = heap_start(WEIGHTLESS);
        sort which = i % 2 ? HOLED_BALL : CUBE;
        heap_add(&h, which, (lmb_body_desc){.position = {-1 - 0.04f * (float)i, 0, 0}, .velocity.x = 20});
        heap_add(&h, which, (lmb_body_desc){0});
        heap_run(&h, 0.4);
        expect(heap_center(&h, 1).x > heap_center(&h, 0).x);
        expect_between(heap_velocity(&h, 1).x, 9.9, 20);
        heap_finish(&h);
    }
}

TEST(a_near_miss_is_a_miss) {
    heap h = heap_start(WEIGHTLESS);
    heap_add(&h, CUBE, (lmb_body_desc){.position = {-1, 1.1f * WIDTH, 0}, .velocity.x = 20});
    heap_add(&h, CUBE, (lmb_body_desc){0});
    heap_run(&h, 0.2);
    expect_near_vec3(heap_velocity(&h, 1), lmb_v3(0, 0, 0), 1e-3);
    heap_finish(&h);
}

TEST(bodies_that_start_inside_each_other_part_gently) {
    for (int i = 0; i < 8; i++) {
        heap h = heap_start(WEIGHTLESS);
        sort which = i < 4 ? CUBE : BALLOON;
        heap_add(&h, which, (lmb_body_desc){0});
        heap_add(&h, which, (lmb_body_desc){.position = lmb_v3_scale(lmb_v3(0.13f, 0.02f, 0.05f), (float)(i % 4))});
        for (int step = 0; step < 90; step++) {
            heap_run(&h, STEP);
            expect_between(lmb_v3_length(heap_velocity(&h, 1)), 0, 1);
        }
        expect_between(heap_overlap(&h), 0, 0.01 * WIDTH);
        heap_finish(&h);
    }
}

/* How far a cube slides in the fifth second, on a pinned one under gravity that leans by that slope. */
static float slide(float slope, float friction, double *speed_gain) {
    heap h = heap_start((lmb_world_desc){.gravity = {9.81f * slope, -9.81f, 0}, .disable_sleep = true});
    lmb_soft_material material = {.friction = friction, .young_modulus = 1e6f};
    lmb_bounds all = {{-1, -1, -1}, {1, 1, 1}};
    heap_add(&h, CUBE,
             (lmb_body_desc){.position.x = 0.1f, .material = material, .pin_boxes = &all, .pin_box_count = 1});
    heap_add(&h, CUBE, (lmb_body_desc){.position = {0.03f, WIDTH, 0.02f}, .material = material});
    heap_run(&h, 0.3);
    *speed_gain = heap_velocity(&h, 1).x / 0.3;
    heap_run(&h, 3.7);
    float before = heap_center(&h, 1).x;
    heap_run(&h, 1);
    float slid = heap_center(&h, 1).x - before;
    heap_finish(&h);
    return slid;
}

TEST(friction_holds_without_creeping_and_slides_by_coulombs_law) {
    double gain;
    expect_near(slide(0.3f, 0.6f, &gain), 0, 1e-6);
    slide(0.3f, 0.1f, &gain);
    expect_near(gain, 9.81 * (0.3 - 0.1), 0.2);
}

TEST(filters_let_bodies_pass) {
    const lmb_filter pairs[][2] = {
        {{.group = 5}, {.group = 5}}, {{.layers = 2}, {.ignores = 2}}, {{.group = 5}, {.group = 6}}};
    for (int i = 0; i < 3; i++) {
        heap h = heap_start(WEIGHTLESS);
        heap_add(&h, CUBE, (lmb_body_desc){.position.x = -0.6f, .velocity.x = 3, .filter = pairs[i][0]});
        heap_add(&h, CUBE, (lmb_body_desc){.filter = pairs[i][1]});
        heap_run(&h, 0.3);
        expect((heap_velocity(&h, 1).x > 1) == (i == 2));
        heap_finish(&h);
    }
}

TEST(a_crash_is_the_same_far_from_the_origin) {
    lmb_vec3 velocities[2];
    for (int far = 0; far < 2; far++) {
        heap h = heap_start(WEIGHTLESS);
        lmb_vec3 at = {65536.0f * (float)far, 0, -8192.0f * (float)far};
        heap_add(&h, CUBE, (lmb_body_desc){.position = lmb_v3_add(at, lmb_v3(-1, 0.125f, 0.25f)), .velocity.x = 4});
        heap_add(&h, HOLED_BALL, (lmb_body_desc){.position = at});
        heap_run(&h, 0.5);
        velocities[far] = heap_velocity(&h, 1);
        heap_finish(&h);
    }
    expect(velocities[0].x > 1);
    assert_memory_equal(&velocities[0], &velocities[1], sizeof *velocities);
}

/* The gap under the tip of a C's upper arm, which sags onto the lower one. */
static float gap_in_a_clamp(bool self_collision) {
    soup clamp = {0};
    for (int arm = 0; arm < 2; arm++)
        soup_add_box(&clamp, lmb_v3(0.1f, 0.05f + 0.3f * (float)arm, 0), lmb_v3(0.8f, 0.1f, 0.2f), 2);
    uint32_t upper_arm = clamp.vertex_count / 2, end = clamp.vertex_count;
    soup_add_box(&clamp, lmb_v3(-0.35f, 0.2f, 0), lmb_v3(0.1f, 0.4f, 0.2f), 2);
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(&(lmb_soft_surface_desc){.kind = LMB_SOFT_JELLY,
                                                                                 .vertex_count = clamp.vertex_count,
                                                                                 .positions.data = clamp.positions,
                                                                                 .triangles = clamp.triangles,
                                                                                 .triangle_count = clamp.triangle_count,
                                                                                 .cell_size = 0.1f},
                                                        NULL);
    heap h = heap_start((lmb_world_desc){0});
    heap_add(&h, CUBE,
             (lmb_body_desc){.shape = shape,
                             .material.young_modulus = 1e5f,
                             .self_collision = self_collision,
                             .pin_boxes = &(lmb_bounds){{-1, -1, -1}, {1, 0.101f, 1}},
                             .pin_box_count = 1});
    float gap = INFINITY;
    for (int step = 0; step < 40; step++) {
        heap_run(&h, STEP);
        lmb_vec3 *at = heap_vertices(&h, 0);
        for (uint32_t v = upper_arm; v < end; v++)
            if (at[v].x < 0.5f && fabsf(at[v].z) < 0.05f) gap = lmb_min(gap, at[v].y - 0.1f);
        free(at);
    }
    heap_finish(&h);
    lmb_rest_shape_unref(shape);
    soup_free(&clamp);
    return gap;
}

TEST(a_solid_meets_itself_only_if_asked) {
    expect(gap_in_a_clamp(false) < -0.05f);
    expect_near(gap_in_a_clamp(true), 0, 0.005);
}

TEST(a_crowd_in_one_place_stays_finite_and_allocates_nothing) {
    watch watched;
    watch_start(&watched, NULL);
    heap h = heap_start((lmb_world_desc){.context = watched.context, .disable_gravity = true});
    for (int i = 0; i < MOST_BODIES; i++) heap_add(&h, i % 16 ? SPRINGS : CUBE, (lmb_body_desc){0});
    size_t allocations = watched.allocations;
    heap_run(&h, 0.1);
    assert_int_equal(watched.allocations, allocations);
    for (uint32_t b = 0; b < h.count; b++) expect_between(lmb_v3_length(heap_center(&h, b)), 0, 2);
    heap_finish(&h);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pile_of_27_comes_to_rest_with_no_overlap_past_2_percent),
        cmocka_unit_test(a_column_stands_with_its_faces_touching),
        cmocka_unit_test(crossed_edges_do_not_sink_into_each_other),
        cmocka_unit_test(every_pair_of_kinds_collides_and_keeps_its_momentum),
        cmocka_unit_test(a_body_dents_a_poke_body),
        cmocka_unit_test(nothing_tunnels_at_20_metres_a_second),
        cmocka_unit_test(a_near_miss_is_a_miss),
        cmocka_unit_test(bodies_that_start_inside_each_other_part_gently),
        cmocka_unit_test(friction_holds_without_creeping_and_slides_by_coulombs_law),
        cmocka_unit_test(filters_let_bodies_pass),
        cmocka_unit_test(a_crash_is_the_same_far_from_the_origin),
        cmocka_unit_test(a_solid_meets_itself_only_if_asked),
        cmocka_unit_test(a_crowd_in_one_place_stays_finite_and_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
