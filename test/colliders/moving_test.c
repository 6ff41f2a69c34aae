#include "colliders/props.h"
#include "support/random.h"

static const lmb_world_desc WEIGHTLESS = {.disable_gravity = true};
static const lmb_quat UNTURNED = {0, 0, 0, 1};

static lmb_collider_desc platform(void) { return box_collider(lmb_v3(0, -0.5f, 0), lmb_v3(4, 0.5f, 4)); }

static void set_velocity(rig *r, lmb_collider_id id, lmb_vec3 velocity, lmb_vec3 spin) {
    lmb_error error;
    lmb_collider_desc desc = *lmb_collider_data(r->world, id);
    desc.velocity = velocity, desc.angular_velocity = spin;
    expect_ok(lmb_collider_set_settings(r->world, id, &desc, &error), &error);
}

TEST(a_collider_is_carried_by_its_velocities_and_drawn_between_steps) {
    rig r = prop_start(PROP_CLOTH, WEIGHTLESS, (lmb_body_desc){.position.y = 9});
    lmb_collider_desc desc = platform();
    desc.position.x = 20000;
    desc.velocity = lmb_v3(0.03f, 0, 6);
    desc.angular_velocity.y = (float)LMB_PI / 2;
    lmb_collider_id id = add_collider(&r, desc);
    rig_run(&r, 1);
    /* Each step's move along x is a quarter of what a float there can hold. */
    expect_near_vec3(lmb_collider_data(r.world, id)->position, lmb_v3(20000.03f, -0.5f, 6), 2e-3);
    expect_near_vec3(lmb_quat_rotate(lmb_collider_data(r.world, id)->rotation, lmb_v3(1, 0, 0)), lmb_v3(0, 0, -1),
                     1e-5);
    lmb_transform between = lmb_collider_place(r.world, id, 0.25f);
    expect_near(between.position.z, 6 - 0.75 * 0.1, 1e-5);
    expect_near(lmb_quat_rotate(between.rotation, lmb_v3(1, 0, 0)).x, sin(0.75 * LMB_PI / 120), 1e-5);
    rig_finish(&r);
}

TEST(a_platform_wakes_every_kind_and_carries_it_along) {
    soup deck = sheet_soup(8, 3);
    for (prop kind = 0; kind < PROP_COUNT; kind++)
        for (int meshed = 0; meshed < 2; meshed++) {
            rig r = prop_start(kind, (lmb_world_desc){0},
                               (lmb_body_desc){.position.y = prop_depth(kind) + 0.05f,
                                               .material = {.friction = 1, .air_drag = LMB_ZERO}});
            lmb_collider_id id = add_collider(&r, meshed ? mesh_collider(&deck) : platform());
            rig_run(&r, 2);
            float height = rig_mean(&r).y;
            for (int step = 1; step <= 120; step++) {
                set_velocity(&r, id, lmb_v3_scale(lmb_v3(1, 0.5f, 0), lmb_min((float)step / 60, 1)), lmb_v3(0, 0, 0));
                rig_run(&r, STEP);
            }
            /* A ball rolls back, at no more than two fifths of the speed. */
            expect_that(fabsf(rig_velocity(&r).x - 1) < (kind == PROP_BALLOON ? 0.65f : 0.05f), "kind %d goes at %g",
                        kind, rig_velocity(&r).x);
            expect_near(rig_mean(&r).y - height, 0.754, 0.02);
            rig_finish(&r);
        }
    soup_free(&deck);
}

TEST(a_turntable_turns_what_stands_on_it) {
    const prop kinds[] = {PROP_JELLY, PROP_CLOTH, PROP_RIG};
    for (int k = 0; k < 3; k++) {
        rig r = prop_start(kinds[k], (lmb_world_desc){0},
                           (lmb_body_desc){.position = {1, prop_depth(kinds[k]), 0}, .material.air_drag = LMB_ZERO});
        lmb_collider_id id = add_collider(&r, platform());
        rig_run(&r, 0.5);
        lmb_vec3 side = lmb_v3_sub(r.at[0], rig_mean(&r));
        set_velocity(&r, id, lmb_v3(0, 0, 0), lmb_v3(0, (float)LMB_PI / 8, 0));
        rig_run(&r, 4);
        expect_near(rig_mean(&r).x, 0, 0.04);
        expect_near(rig_mean(&r).z, -1, 0.04);
        expect_near_vec3(lmb_v3_sub(r.at[0], rig_mean(&r)), lmb_v3(side.z, side.y, -side.x), 0.02);
        rig_finish(&r);
    }
}

TEST(a_collider_that_is_sent_somewhere_gets_there_on_time_and_stops) {
    lmb_error error;
    rig r = prop_start(PROP_CLOTH, WEIGHTLESS, (lmb_body_desc){.position.y = 9});
    lmb_collider_id id = add_collider(&r, platform());
    const lmb_collider_desc *now = lmb_collider_data(r.world, id);
    lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), 1);
    expect_ok(lmb_collider_move(r.world, id, lmb_v3(2.02f, -0.5f, 0), turn, 1.01f, &error), &error);
    rig_run(&r, 0.5);
    expect_near(now->position.x, 1, 1e-5);
    expect_near(now->angular_velocity.z, 1 / 1.01, 1e-3);
    for (int step = 0; step < 40; step++) {
        rig_run(&r, STEP);
        expect(now->position.x <= 2.02f);
    }
    expect(now->position.x == 2.02f && now->velocity.x == 0 && now->angular_velocity.z == 0);
    expect_near(now->rotation.z, turn.z, 1e-6);
    expect_ok(lmb_collider_move(r.world, id, lmb_v3(0, -7, 0), UNTURNED, 0, &error), &error);
    expect(now->position.y == -7 && lmb_collider_place(r.world, id, 0).position.y == -7);
    rig_finish(&r);
}

TEST(under_a_stage_a_followed_collider_moves_evenly_at_any_frame_rate) {
    lmb_error error;
    const double rates[] = {24, 45, 60, 144, 0};
    for (int i = 0; i < 5; i++) {
        lmb_stage *stage = lmb_stage_create(NULL, &error);
        expect_ok(stage, &error);
        rig holder = {.world = lmb_stage_world(stage)};
        lmb_collider_id id = add_collider(&holder, platform());
        uint64_t seed = 5;
        for (double time = 0; time < 1;) {
            float frame = rates[i] > 0 ? (float)(1 / rates[i]) : random_between(&seed, 0.002f, 0.04f);
            time += frame;
            expect_ok(lmb_collider_move(holder.world, id, lmb_v3(3 * (float)time, -0.5f, 0), UNTURNED, frame, &error),
                      &error);
            expect_ok(lmb_stage_update(stage, frame, &error), &error);
            if (time < 0.15) continue;
            expect_near(lmb_collider_data(holder.world, id)->velocity.x, 3, 0.01);
            expect_near(lmb_collider_place(holder.world, id, lmb_stage_fraction(stage)).position.x, 3 * time, 1e-3);
        }
        lmb_stage_destroy(stage);
    }
}

TEST(nothing_passes_a_thin_wall_or_one_triangle_at_fifty_metres_a_second) {
    soup one = {.positions = (lmb_vec3[]){{-30, 0, -20}, {30, 0, -20}, {0, 0, 40}},
                .triangles = (uint32_t[]){0, 1, 2},
                .vertex_count = 3,
                .triangle_count = 1};
    uint64_t seed = 1;
    for (int trial = 0; trial < 4 * PROP_COUNT; trial++) {
        bool wall_moves = trial & 2;
        lmb_vec3 velocity = lmb_v3(random_between(&seed, -10, 10), -50, 0);
        lmb_body_desc body = {.position.y = random_between(&seed, 1, 2), .material.air_drag = LMB_ZERO};
        body.rotation = random_rotation(&seed);
        if (!wall_moves) body.velocity = velocity;
        rig r = prop_start((prop)(trial / 4), WEIGHTLESS, body);
        lmb_collider_desc wall =
            trial & 1 ? mesh_collider(&one) : box_collider(lmb_v3(0, 0, 0), lmb_v3(20, 0.001f, 20));
        if (wall_moves) wall.velocity = lmb_v3_scale(velocity, -1);
        lmb_collider_id id = add_collider(&r, wall);
        for (int step = 0; step < 30; step++) rig_run(&r, STEP);
        float height = rig_bounds(&r).min.y - lmb_collider_data(r.world, id)->position.y;
        expect_that(height > -0.005f, "trial %d ends %g through", trial, -height);
        rig_finish(&r);
    }
}

TEST(a_body_passes_through_the_layers_that_it_or_the_collider_ignores) {
    const struct {
        lmb_filter body, floor;
        bool meets;
    } cases[] = {{{0}, {.layers = 2}, true},
                 {{.ignores = 2}, {.layers = 6}, false},
                 {{0}, {.ignores = 1}, false},
                 {{.group = 3}, {.group = 3}, false},
                 {{.group = 3}, {.group = 4}, true}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rig r = prop_start(i % 2 ? PROP_JELLY : PROP_CLOTH, (lmb_world_desc){0},
                           (lmb_body_desc){.position.y = 0.3f, .filter = cases[i].body});
        add_collider(&r, (lmb_collider_desc){.filter = cases[i].floor});
        rig_run(&r, 1);
        expect((rig_mean(&r).y > 0) == cases[i].meets);
        rig_finish(&r);
    }
}

TEST(a_resting_body_falls_when_its_floor_is_removed_lowered_or_filtered_out) {
    lmb_error error;
    for (int way = 0; way < 3; way++) {
        rig r = prop_start(PROP_JELLY, (lmb_world_desc){0}, (lmb_body_desc){.position.y = 0.25f});
        lmb_collider_desc desc = platform();
        lmb_collider_id id = add_collider(&r, desc);
        rig_run(&r, 4);
        desc.position.y -= way == 1 ? 50 : 0;
        desc.filter.ignores = way == 2;
        expect_ok(lmb_collider_set_settings(r.world, id, &desc, &error), &error);
        if (way == 0) lmb_world_remove_collider(r.world, id);
        rig_run(&r, 0.5);
        expect_near(rig_velocity(&r).y, -GRAVITY / 2, 0.1);
        rig_finish(&r);
    }
}

TEST(a_moving_ball_or_mesh_dents_a_poke_body) {
    soup ball = sphere_soup(0.5f, 12), plate = sheet_soup(2, 1);
    for (int meshed = 0; meshed < 2; meshed++) {
        rig r = rig_start(&(rig_desc){.surface = &ball, .kind = LMB_SOFT_POKE});
        lmb_collider_desc desc =
            meshed ? mesh_collider(&plate) : (lmb_collider_desc){.shape = LMB_COLLIDER_SPHERE, .radius = 2};
        desc.position.y = 1.4f + desc.radius;
        desc.velocity.y = -0.5f;
        lmb_collider_id id = add_collider(&r, desc);
        rig_run(&r, 2);
        expect_between(rig_bounds(&r).max.y, 0.3, 0.43);
        expect(lmb_collider_take_impulse(r.world, id).linear.y > 0);
        rig_finish(&r);
    }
    soup_free(&ball);
    soup_free(&plate);
}

TEST(bad_motion_is_refused_and_changes_nothing) {
    lmb_error error;
    rig r = prop_start(PROP_CLOTH, WEIGHTLESS, (lmb_body_desc){0});
    lmb_collider_id id = add_collider(&r, (lmb_collider_desc){0}), stale = {7, 1};
    expect_error(lmb_collider_set_settings(r.world, id, &(lmb_collider_desc){.velocity.x = NAN}, &error), &error,
                 LMB_ERROR_ARGUMENT, "velocity");
    expect_error(lmb_collider_set_settings(r.world, id, &(lmb_collider_desc){.mass = 1}, &error), &error,
                 LMB_ERROR_ARGUMENT, "a plane");
    lmb_collider_desc box = platform();
    expect_error(lmb_collider_set_settings(r.world, id, &box, &error), &error, LMB_ERROR_ARGUMENT, "shape");
    expect_error(lmb_collider_set_settings(r.world, stale, &box, &error), &error, LMB_ERROR_ARGUMENT, "stale");
    expect_error(lmb_collider_move(r.world, id, box.position, UNTURNED, -1, &error), &error, LMB_ERROR_ARGUMENT,
                 "seconds");
    box.mass = -1;
    expect_error(lmb_world_add_collider(r.world, &box, NULL, &error), &error, LMB_ERROR_ARGUMENT, "mass");
    rig_run(&r, STEP);
    expect_near_vec3(lmb_collider_data(r.world, id)->position, lmb_v3(0, 0, 0), 0);
    expect_near_vec3(lmb_collider_take_impulse(r.world, stale).linear, lmb_v3(0, 0, 0), 0);
    rig_finish(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collider_is_carried_by_its_velocities_and_drawn_between_steps),
        cmocka_unit_test(a_platform_wakes_every_kind_and_carries_it_along),
        cmocka_unit_test(a_turntable_turns_what_stands_on_it),
        cmocka_unit_test(a_collider_that_is_sent_somewhere_gets_there_on_time_and_stops),
        cmocka_unit_test(under_a_stage_a_followed_collider_moves_evenly_at_any_frame_rate),
        cmocka_unit_test(nothing_passes_a_thin_wall_or_one_triangle_at_fifty_metres_a_second),
        cmocka_unit_test(a_body_passes_through_the_layers_that_it_or_the_collider_ignores),
        cmocka_unit_test(a_resting_body_falls_when_its_floor_is_removed_lowered_or_filtered_out),
        cmocka_unit_test(a_moving_ball_or_mesh_dents_a_poke_body),
        cmocka_unit_test(bad_motion_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
