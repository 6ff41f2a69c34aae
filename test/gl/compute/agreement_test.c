/* Holds the shaders to the CPU's results, within the tolerances of docs/gpu.md. */
#include "pair.h"

/* As shares of the body's size; for unit directions, ten times as much. */
#define ROUNDING 1e-4f
#define CONTACT 1e-3f
#define CAGE_CONTACT 3e-2f

static lmb_error error;
static const lmb_soft_surface_desc CAGE = {.kind = LMB_SOFT_JELLY, .cell_size = 0.25f}, POKE = {.kind = LMB_SOFT_POKE},
                                   PAIRS = {.kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_PAIRS},
                                   EDGES = {.kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_EDGES};
static const lmb_bounds FAR_SIDE = {{-1, -1, -1}, {1, 1, -0.499f}}, CAP = {{-1, 0.4f, -1}, {1, 1, 1}};
static const lmb_quat TILT = {0.2f, 0.1f, 0.3f, 0.9f};

/* Midway through the last step, and at its end. */
static void expect_agreement(const pair *both, float least_moved, float tolerance, int line) {
    for (int half = 1; half <= 2; half++) {
        gap found = pair_gap(both, (float)half / 2);
        expect_that(found.moved > least_moved && found.position < tolerance && found.direction < 10 * tolerance,
                    "line %d: having moved %g, it is %g from the CPU's, and its directions %g", line, found.moved,
                    found.position, found.direction);
    }
}
#define expect_agreement(both, least_moved, tolerance) expect_agreement(both, least_moved, tolerance, __LINE__)

static void poke(const pair *both, lmb_vec3 point, lmb_vec3 velocity) {
    EACH_WORLD(*both) expect_ok(lmb_body_poke(world, both->id, point, 0.4f, velocity, &error), &error);
}

static void move_pins(const pair *both, lmb_vec3 velocity, int steps) {
    for (int step = 1; step <= steps; step++) {
        lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.02f * (float)step);
        EACH_WORLD(*both)
        expect_ok(lmb_body_move_pins(world, both->id, lmb_v3_scale(velocity, (float)step / 60), turn, &error), &error);
        pair_step_on_gpu(both, 1);
    }
}

TEST(a_falling_body_follows_the_theory_far_from_where_it_began) {
    pair both;
    pair_start(&both, (lmb_world_desc){.substeps = 4}, (lmb_body_desc){cube_shape(1, PAIRS), .velocity = {30, 0, 0}});
    pair_step_on_gpu(&both, 60);
    expect_agreement(&both, 29, ROUNDING);
    /* Each substep moves at its final speed, which adds half a substep's worth. */
    expect_near_vec3(lmb_body_motion(both.worlds[GPU], both.id).center, lmb_v3(30, -9.81f / 2 * (1 + 1.0f / 240), 0),
                     1e-3);
    pair_finish(&both);
}

TEST(cloth_swings_from_its_pins_in_the_wind) {
    pair both;
    pair_start(&both, (lmb_world_desc){.wind = {2, 0, 1}},
               (lmb_body_desc){sheet_shape(11), .pin_boxes = &FAR_SIDE, .pin_box_count = 1});
    pair_step_on_gpu(&both, 15);
    expect_agreement(&both, 0.1f, ROUNDING);
    move_pins(&both, lmb_v3(1, 0, 0), 10);
    expect_agreement(&both, 0.4f, ROUNDING);
    pair_finish(&both);
}

TEST(stiff_cloth_sticks_out_by_its_bends) {
    pair both;
    lmb_body_desc body = {sheet_shape(8), .material.bend_stiffness = 0.1f,
                          .pin_boxes = &(lmb_bounds){{-1, -1, -1}, {1, 1, -0.3f}}, .pin_box_count = 1};
    pair_start(&both, (lmb_world_desc){0}, body);
    pair_step_on_gpu(&both, 20);
    expect_agreement(&both, 0.1f, ROUNDING);
    pair_finish(&both);
}

TEST(a_large_cloth_drapes_over_a_ball) {
    pair both;
    pair_start(&both, (lmb_world_desc){.substeps = 10}, (lmb_body_desc){sheet_shape(46), .velocity = {0, -1, 0}});
    pair_add_collider(&both, (lmb_collider_desc){LMB_COLLIDER_SPHERE, {0.02f, -0.33f, 0.01f}, .radius = 0.3f});
    pair_step_on_gpu(&both, 8);
    expect_agreement(&both, 0.1f, CONTACT);
    pair_finish(&both);
}

TEST(cloth_is_carried_by_a_box_that_moves_and_turns) {
    pair both;
    pair_start(&both, (lmb_world_desc){0}, (lmb_body_desc){.shape = sheet_shape(8)});
    pair_add_collider(&both, (lmb_collider_desc){LMB_COLLIDER_BOX,
                                                 {0, -0.21f, 0},
                                                 .half_extents = {2, 0.2f, 2},
                                                 .velocity = {0.5f, 0, 0},
                                                 .angular_velocity = {0, 1, 0}});
    pair_step_on_gpu(&both, 30);
    expect_agreement(&both, 0.3f, CONTACT);
    pair_finish(&both);
}

TEST(cage_jelly_wobbles_from_its_pins) {
    pair both;
    pair_start(&both, (lmb_world_desc){0}, (lmb_body_desc){ball_shape(8, CAGE), .pin_boxes = &CAP, .pin_box_count = 1});
    poke(&both, lmb_v3(0.3f, -0.4f, 0), lmb_v3(0, 1, 3));
    move_pins(&both, lmb_v3(0.5f, 0, 0), 20);
    expect_agreement(&both, 0.1f, ROUNDING);
    pair_finish(&both);
}

TEST(cage_jelly_lands_on_a_capsule_and_the_floor) {
    pair both;
    pair_start(&both, (lmb_world_desc){0}, (lmb_body_desc){cube_shape(3, CAGE), .position = {0, 0.9f, 0}});
    pair_add_collider(&both, (lmb_collider_desc){0});
    pair_add_collider(
        &both,
        (lmb_collider_desc){LMB_COLLIDER_CAPSULE, {0.4f, -0.2f, 0}, {1, 0, 0, 1}, .radius = 0.4f, .half_height = 1});
    pair_step_on_gpu(&both, 30);
    expect_agreement(&both, 0.3f, CAGE_CONTACT);
    pair_finish(&both);
}

TEST(a_large_cage_lands_on_the_floor) {
    pair both;
    lmb_soft_surface_desc fine = {.kind = LMB_SOFT_JELLY, .cell_size = 1.0f / 12};
    pair_start(&both, (lmb_world_desc){.substeps = 12},
               (lmb_body_desc){cube_shape(2, fine), .position = {0, 0.52f, 0}, .velocity = {0.5f, -1, 0}});
    pair_add_collider(&both, (lmb_collider_desc){0});
    pair_step_on_gpu(&both, 6);
    expect_agreement(&both, 0.4f, CONTACT);
    pair_finish(&both);
}

TEST(springs_between_all_pairs_wobble_and_bounce) {
    pair both;
    pair_start(&both, (lmb_world_desc){0},
               (lmb_body_desc){ball_shape(5, PAIRS), .position = {0, 0.9f, 0}, .rotation = TILT});
    pair_add_collider(&both, (lmb_collider_desc){0});
    poke(&both, lmb_v3(0.5f, 0.9f, 0), lmb_v3(-2, 0, 0));
    pair_step_on_gpu(&both, 12);
    expect_agreement(&both, 0.5f, ROUNDING);
    pair_step_on_gpu(&both, 18);
    expect_agreement(&both, 0.4f, CONTACT);
    pair_finish(&both);
}

/* In shorter substeps the CPU approximates a grid's edges, and the shaders do not. */
TEST(a_large_jelly_of_edges_lands_on_its_core) {
    pair both;
    pair_start(&both, (lmb_world_desc){.substeps = 6},
               (lmb_body_desc){ball_shape(34, EDGES), .position = {0, 0.51f, 0}, .velocity = {0, -5, 0}});
    pair_add_collider(&both, (lmb_collider_desc){0});
    pair_step_on_gpu(&both, 5);
    expect_agreement(&both, 0.3f, CONTACT);
    pair_finish(&both);
}

TEST(planar_jelly_keeps_to_its_plane) {
    soup square = {0};
    soup_add_sheet(&square, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), 2, 2);
    lmb_soft_surface_desc flat = PAIRS;
    flat.planar = true;
    pair both;
    pair_start(&both, (lmb_world_desc){.gravity = {0, -9, 4}},
               (lmb_body_desc){shape_of(&square, flat), .position = {0, 0.7f, 0}});
    pair_add_collider(&both, (lmb_collider_desc){0});
    pair_step_on_gpu(&both, 30);
    expect_agreement(&both, 0.4f, CONTACT);
    expect_near(lmb_body_motion(both.worlds[GPU], both.id).center.z, 0, 1e-6);
    pair_finish(&both);
}

TEST(a_poke_dents_swells_and_rings) {
    pair both;
    pair_start(&both, (lmb_world_desc){0},
               (lmb_body_desc){ball_shape(24, POKE), .pin_boxes = &CAP, .pin_box_count = 1});
    for (int again = 0; again < 2; again++) {
        poke(&both, lmb_v3(0.5f, 0, 0), lmb_v3(-3, 0, 1));
        pair_step_on_gpu(&both, 7);
        expect_agreement(&both, 0.05f, ROUNDING);
    }
    move_pins(&both, lmb_v3(6, 0, 0), 20);
    expect_agreement(&both, 2, ROUNDING);
    pair_finish(&both);
}

TEST(a_ball_strikes_a_poke_body) {
    pair both;
    pair_start(&both, (lmb_world_desc){0}, (lmb_body_desc){ball_shape(12, POKE), .rotation = {0, 0.001f, 0, 1}});
    pair_add_collider(
        &both, (lmb_collider_desc){LMB_COLLIDER_SPHERE, {0.8f, 0.1f, 0.07f}, .radius = 0.2f, .velocity = {-3, 0, 0}});
    pair_step_on_gpu(&both, 5);
    expect_agreement(&both, 0.05f, ROUNDING);
    pair_finish(&both);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_falling_body_follows_the_theory_far_from_where_it_began),
        cmocka_unit_test(cloth_swings_from_its_pins_in_the_wind),
        cmocka_unit_test(stiff_cloth_sticks_out_by_its_bends),
        cmocka_unit_test(a_large_cloth_drapes_over_a_ball),
        cmocka_unit_test(cloth_is_carried_by_a_box_that_moves_and_turns),
        cmocka_unit_test(cage_jelly_wobbles_from_its_pins),
        cmocka_unit_test(cage_jelly_lands_on_a_capsule_and_the_floor),
        cmocka_unit_test(a_large_cage_lands_on_the_floor),
        cmocka_unit_test(springs_between_all_pairs_wobble_and_bounce),
        cmocka_unit_test(a_large_jelly_of_edges_lands_on_its_core),
        cmocka_unit_test(planar_jelly_keeps_to_its_plane),
        cmocka_unit_test(a_poke_dents_swells_and_rings),
        cmocka_unit_test(a_ball_strikes_a_poke_body),
    };
    return cmocka_run_group_tests_name("OpenGL", tests, open_desktop_compute, close_compute) +
           cmocka_run_group_tests_name("OpenGL ES", tests, open_embedded_compute, close_compute);
}
