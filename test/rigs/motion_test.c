/* How a rig moves, against theory. */
#include "support/random.h"
#include "support/watch.h"
#include "worm.h"

#include <stdlib.h>
#include <string.h>

static const lmb_bounds FIRST_END = {{-1, -1, -1}, {0.01f, 1, 1}};

typedef struct momenta {
    lmb_vec3 linear, angular; /* The second is about the centre of mass. */
    double energy;            /* Kinetic. */
} momenta;

static momenta momenta_of(const worm *w) {
    lmb_body_view view = lmb_body_data(w->world, w->body);
    momenta sum = {0};
    lmb_vec3 center = {0, 0, 0};
    for (uint32_t i = 0; i < view.particle_count; i++) {
        lmb_vec4 x = view.positions[i], v = view.velocities[i];
        lmb_vec3 momentum = lmb_v3(v.x / x.w, v.y / x.w, v.z / x.w);
        center = lmb_v3_add_scaled(center, lmb_v3(x.x, x.y, x.z), 1 / x.w / view.material.mass);
        sum.linear = lmb_v3_add(sum.linear, momentum);
        sum.angular = lmb_v3_add(sum.angular, lmb_v3_cross(lmb_v3(x.x, x.y, x.z), momentum));
        sum.energy += lmb_v3_dot(momentum, momentum) * x.w / 2;
    }
    sum.angular = lmb_v3_sub(sum.angular, lmb_v3_cross(center, sum.linear));
    return sum;
}

/* Gives the particles from `first` on that velocity, and stops the rest. */
static void kick(worm *w, uint32_t first, lmb_vec3 velocity) {
    lmb_vec3 velocities[64] = {{0}};
    for (uint32_t i = first; i < 64; i++) velocities[i] = velocity;
    expect_ok(lmb_body_set_particles(w->world, w->body, NULL, velocities, &error), &error);
}

static float gap_of_pair(const worm *w) { return worm_bone(w, 2).x - worm_bone(w, 1).x - 0.5f; }

/* Times the upward crossings of three swings, and compares the speeds at the first and last. */
static void expect_ringing(worm_desc desc, double frequency, double ratio) {
    desc.segments = 2, desc.unjointed = desc.weightless = true;
    desc.body.material = (lmb_soft_material){.frequency = (float)frequency, .damping_ratio = (float)ratio};
    worm w = worm_start(desc);
    kick(&w, 4, lmb_v3(2, 0, 0));
    double times[4], squares[4] = {0}, before = 0;
    for (int step = 0, swing = 0; swing < 4; step++) {
        expect(step < 600);
        worm_run(&w, STEP);
        double now = gap_of_pair(&w);
        if (before < 0 && now >= 0) times[swing++] = (step + before / (before - now)) * STEP;
        if (swing < 4) squares[swing] += now * now;
        before = now;
    }
    double period = 1 / (frequency * sqrt(1 - ratio * ratio)), decay = 2 * LMB_PI * frequency * ratio * period;
    expect_near((times[3] - times[0]) / 3, period, 0.02 * period);
    expect_near(log(squares[0] / squares[1]) / 2, decay, 0.02 * decay);
    worm_finish(&w);
}

TEST(two_bones_ring_at_the_frequency_and_decay_by_the_damping_ratio) {
    expect_ringing((worm_desc){0}, 1, 0.05);
    expect_ringing((worm_desc){0}, 2, 0.1);
    expect_ringing((worm_desc){.body = {.pin_boxes = &FIRST_END, .pin_box_count = 1}}, 1.5, 0.05);
}

TEST(a_wobble_that_keeps_time_with_the_steps_dies_too) {
    for (int tenths = 280; tenths <= 310; tenths += 2) {
        worm w = worm_start((worm_desc){
            .segments = 2, .unjointed = true, .weightless = true, .body.material.frequency = (float)tenths / 10});
        kick(&w, 4, lmb_v3(2, 0, 0));
        worm_run(&w, 3);
        expect_near(gap_of_pair(&w), 0, 1e-5);
        worm_finish(&w);
    }
}

TEST(every_bone_is_sprung_to_every_other) {
    /* Of n equal bones, one is sent off. The others share its pull alike, near or far, and it swings by v / ω. */
    worm w = worm_start((worm_desc){.segments = 6,
                                    .unjointed = true,
                                    .weightless = true,
                                    .body.material = {.frequency = 1, .damping_ratio = LMB_ZERO}});
    kick(&w, 20, lmb_v3(1, 0, 0));
    worm_run(&w, 0.25);
    double drift = 0.25 / 6, swing = 1 / (2 * LMB_PI);
    for (uint32_t b = 1; b <= 6; b++)
        expect_near(worm_bone(&w, b).x - (b - 1) / 6.0, drift + swing * ((b == 6) - 1 / 6.0), 1e-3);
    worm_finish(&w);
}

TEST(a_bone_hangs_from_a_pinned_one_by_gravity_over_its_frequency_squared) {
    float softness[] = {0, 0, 0, 3, 0};
    lmb_body_desc body = {
        .material = {.frequency = 2, .damping_ratio = 0.7f}, .pin_boxes = &FIRST_END, .pin_box_count = 1};
    worm w = worm_start((worm_desc){.segments = 3, .unjointed = true, .rig.softness = softness, .body = body});
    worm_run(&w, 6);
    double sag = GRAVITY / (16 * LMB_PI * LMB_PI);
    expect_same_matrix(&w.bones[1], &w.skin.bones[1], 1e-5f);
    expect_near(worm_bone(&w, 2).y, -sag, 0.02 * sag);
    expect_near(worm_bone(&w, 3).y, -3 * sag, 0.06 * sag);
    worm_finish(&w);
}

TEST(it_yields_to_a_poke_and_recovers_its_shape) {
    uint64_t seed = 1;
    for (int round = 0; round < 6; round++) {
        worm w = worm_start((worm_desc){.segments = 3 + (uint32_t)round, .weightless = true, .body.material.drag = 1});
        const soup *rest = &w.skin.rest;
        lmb_vec3 point = rest->positions[random_below(&seed, rest->vertex_count)];
        worm_poke(&w, point, lmb_v3_scale(lmb_v3_unit(random_vec3(&seed, -1, 1)), 10));
        worm_run(&w, 2 * STEP);
        expect_between(edge_change(rest, w.vertices), 1e-3, 0.1);
        worm_run(&w, 6);
        expect_between(edge_change(rest, w.vertices), 0, 2e-4);
        for (uint32_t b = 1; b < w.skin.bone_count; b++) expect_same_matrix(&w.joints[b], &w.joints[0], 5e-3f);
        worm_finish(&w);
    }
}

TEST(it_recovers_from_being_scrambled) {
    uint64_t seed = 2;
    for (int round = 0; round < 5; round++) {
        worm w = worm_start((worm_desc){.segments = 8, .weightless = true, .body.material.drag = 1});
        lmb_vec3 places[32];
        for (int i = 0; i < 32; i++) places[i] = random_vec3(&seed, -(float)round, (float)round);
        expect_ok(lmb_body_set_particles(w.world, w.body, places, NULL, &error), &error);
        worm_run(&w, 10);
        expect_between(edge_change(&w.skin.rest, w.vertices), 0, 1e-3);
        worm_finish(&w);
    }
}

TEST(joints_hold_together_while_limbs_bend) {
    float parted[2];
    for (int unjointed = 0; unjointed < 2; unjointed++) {
        lmb_body_desc body = {
            .material = {.frequency = 2, .damping_ratio = 0.7f}, .pin_boxes = &FIRST_END, .pin_box_count = 1};
        worm w = worm_start((worm_desc){.segments = 2, .unjointed = unjointed, .body = body});
        worm_run(&w, 4);
        parted[unjointed] = lmb_v3_length(lmb_v3_sub(worm_bone(&w, 2), lmb_v3(0.5f, 0, 0)));
        expect_between(worm_bounds(&w).min.y, -0.3, -GIRTH / 2 - 0.05);
        worm_finish(&w);
    }
    expect_between(parted[0], 0, parted[1] / 10);
}

TEST(momentum_is_conserved_in_flight) {
    for (int damped = 0; damped < 2; damped++) {
        lmb_body_desc body = {.velocity = {1, 2, 0},
                              .angular_velocity = {4, -2, 5},
                              .material = {.mass = 2, .damping_ratio = damped ? 0 : LMB_ZERO}};
        worm w = worm_start((worm_desc){.segments = 6, .body = body});
        worm_poke(&w, lmb_v3(1, 0.1f, 0), lmb_v3(0, -3, 2));
        momenta start = momenta_of(&w);
        worm_run(&w, 3);
        momenta end = momenta_of(&w);
        expect_near_vec3(end.linear, lmb_v3_add(start.linear, lmb_v3(0, (float)(-2 * GRAVITY * 3), 0)), 0.01);
        expect_near_vec3(end.angular, start.angular, 0.005 * lmb_v3_length(start.angular));
        worm_finish(&w);
    }
}

TEST(drag_and_angular_drag_slow_a_bone_at_their_rates) {
    lmb_body_desc body = {
        .velocity = {3, 0, 0}, .angular_velocity = {2, 0, 0}, .material = {.drag = 0.5f, .angular_drag = 1.5f}};
    worm w = worm_start((worm_desc){.segments = 1, .weightless = true, .body = body});
    momenta start = momenta_of(&w);
    worm_run(&w, 1);
    expect_near(momenta_of(&w).linear.x / start.linear.x, exp(-0.5), 1e-3);
    expect_near(momenta_of(&w).angular.x / start.angular.x, exp(-2.0), 1e-3);
    worm_finish(&w);
}

TEST(the_springs_prefer_no_orientation_or_place) {
    uint64_t seed = 3;
    lmb_vec3 point = {1, 0.1f, 0}, push = {-1, -4, 2};
    worm plain = worm_start((worm_desc){.segments = 5, .weightless = true});
    worm_poke(&plain, point, push);
    worm_run(&plain, 0.5);
    for (int round = 0; round < 6; round++) {
        lmb_quat turn = random_rotation(&seed);
        worm w = worm_start((worm_desc){.segments = 5, .weightless = true, .body.rotation = turn});
        worm_poke(&w, lmb_quat_rotate(turn, point), lmb_quat_rotate(turn, push));
        lmb_vec3 far = {8192 * (float)round, 0, -4096 * (float)round};
        expect_ok(lmb_body_teleport(w.world, w.body, far, turn, false, &error), &error);
        worm_run(&w, 0.5);
        for (uint32_t v = 0; v < w.skin.rest.vertex_count; v++)
            expect_near_vec3(lmb_v3_add(w.vertices[v], lmb_v3_sub(w.origin, far)),
                             lmb_quat_rotate(turn, lmb_v3_add(plain.vertices[v], plain.origin)), 3e-4);
        worm_finish(&w);
    }
    worm_finish(&plain);
}

TEST(it_lands_on_its_skin_and_rests_without_creep) {
    for (uint32_t segments = 1; segments < 10; segments += 4) {
        worm w = worm_start((worm_desc){.segments = segments, .floor = true, .body.position.y = 0.5f});
        for (int step = 0; step < 180; step++) {
            worm_run(&w, STEP);
            expect_between(worm_bounds(&w).min.y, -0.005, 0.4);
        }
        lmb_bounds settled = worm_bounds(&w);
        expect_near(settled.min.y, 0, 3e-4);
        expect_near(settled.max.y, GIRTH, 1e-3);
        worm_run(&w, 20);
        expect_near_vec3(worm_bounds(&w).min, settled.min, 1e-4);
        worm_finish(&w);
    }
}

static worm_desc on_end(float lean, float height) {
    lmb_quat rotation = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), (float)LMB_PI / 2 - lean);
    return (worm_desc){.segments = 5, .floor = true, .body = {.position.y = height, .rotation = rotation}};
}

TEST(a_landing_squashes_it_and_it_springs_back_up) {
    worm w = worm_start(on_end(0, 0.4f));
    float lowest = 1;
    for (int step = 0; step < 40; step++) {
        worm_run(&w, STEP);
        lowest = fminf(lowest, worm_bounds(&w).max.y);
    }
    expect_between(lowest, 0.8, 0.97);
    worm_run(&w, 5);
    expect_between(worm_bounds(&w).max.y, 0.98, 1.001);
    worm_finish(&w);
}

TEST(when_it_topples_its_skin_turns_with_it_unsheared) {
    worm w = worm_start(on_end(0.6f, 0.1f));
    for (int step = 0; step < 300; step++) {
        worm_run(&w, STEP);
        for (uint32_t b = 0; b < w.skin.bone_count; b++) expect_rigid(&w.joints[b], 1);
    }
    expect_near(worm_bounds(&w).max.y, GIRTH, 2e-3);
    expect_between(edge_change(&w.skin.rest, w.vertices), 0, 1e-3);
    worm_finish(&w);
}

/* A bar on end tips on a slope of 0.1 / 0.5. With its feet 0.1 further out, it takes twice that. */
TEST(on_firm_ground_it_balances_as_if_its_feet_were_wider) {
    const struct {
        float slope;
        bool stands;
    } cases[] = {{0.33f, true}, {0.45f, false}};
    for (size_t i = 0; i < 2; i++) {
        worm_desc desc = on_end(0, 0);
        desc.segments = 1, desc.body.material.friction = 1;
        worm w = worm_start(desc);
        worm_run(&w, 0.2);
        lmb_world_desc tilted = {.gravity = {(float)GRAVITY * cases[i].slope, -(float)GRAVITY, 0}};
        expect_ok(lmb_world_set_settings(w.world, &tilted, &error), &error);
        worm_run(&w, 6);
        expect_near(worm_bounds(&w).max.y, cases[i].stands ? 1 : GIRTH, 0.01);
        worm_finish(&w);
    }
}

TEST(it_slides_as_far_as_its_friction_says) {
    lmb_body_desc body = {.position.y = GIRTH / 2, .velocity.x = 3, .material.friction = 0.15f};
    worm w = worm_start((worm_desc){.segments = 4, .floor = true, .body = body});
    worm_run(&w, 2);
    double distance = 9 / (2 * sqrt(0.15 * 0.6) * GRAVITY);
    expect_near(worm_bounds(&w).min.x, distance, 0.04 * distance);
    worm_finish(&w);
}

TEST(it_can_be_picked_up_by_any_point_of_its_skin) {
    worm w =
        worm_start((worm_desc){.segments = 4, .floor = true, .body = {.position.y = GIRTH / 2, .material.drag = 3}});
    for (uint32_t v = 0; v < w.skin.rest.vertex_count; v++)
        expect_ok(lmb_body_grab(w.world, w.body, lmb_v3_add(w.origin, w.vertices[v]), 1e-3f, &error), &error);
    expect_ok(lmb_body_grab(w.world, w.body, lmb_v3(1, GIRTH, 0), 0, &error), &error);
    expect_ok(lmb_body_drag(w.world, w.body, lmb_v3(1, 3, 0), &error), &error);
    worm_run(&w, 3);
    expect_near_vec3(worm_bone(&w, 5), lmb_v3(1, 3, 0), 0.3);
    lmb_body_let_go(w.world, w.body);
    worm_run(&w, 8);
    expect_near(worm_bounds(&w).min.y, 0, 1e-3);
    /* It comes to rest on end, perhaps leaning, and its own weight squashes it. */
    expect_between(worm_bounds(&w).max.y, 0.95, sqrt(1 + 2.0 * GIRTH * GIRTH));
    expect_ok(lmb_world_set_settings(w.world, &(lmb_world_desc){.disable_gravity = true}, &error), &error);
    worm_run(&w, 3);
    expect_between(edge_change(&w.skin.rest, w.vertices), 0, 2e-4);
    worm_finish(&w);
}

TEST(pins_hold_whole_bones_and_the_rest_follows_them) {
    lmb_body_desc body = {
        .material.damping_ratio = 0.5f, .pinned_particles = (uint32_t[]){5}, .pinned_particle_count = 1};
    worm w = worm_start((worm_desc){.segments = 4, .weightless = true, .body = body});
    lmb_transform place = lmb_transform_identity();
    for (int step = 1; step <= 30; step++) {
        place.position = lmb_v3(0, 0.02f * (float)step, 0);
        place.rotation = lmb_quat_from_axis_angle(lmb_v3(1, 1, 0), 0.1f * (float)step);
        expect_ok(lmb_body_move_pins(w.world, w.body, place.position, place.rotation, &error), &error);
        worm_run(&w, STEP);
        lmb_vec3 wanted = lmb_v3_add(place.position, lmb_quat_rotate(place.rotation, lmb_v3(0.25f, 0, 0)));
        expect_near_vec3(worm_bone(&w, 2), wanted, 1e-4);
    }
    worm_run(&w, 2);
    expect_near_vec3(worm_bone(&w, 5), lmb_v3_add(place.position, lmb_quat_rotate(place.rotation, lmb_v3(1, 0, 0))),
                     1e-3);
    worm_finish(&w);
}

TEST(with_too_few_substeps_it_is_softer_but_stable_and_says_so) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_body_desc body = {.name = "stiff", .material = {.frequency = 200, .damping_ratio = LMB_ZERO}};
    worm w = worm_start(
        (worm_desc){.context = watched.context, .segments = 6, .weightless = true, .substeps = 4, .body = body});
    worm_poke(&w, lmb_v3(1, 0, 0), lmb_v3(0, 2, 0));
    double energy = momenta_of(&w).energy;
    worm_run(&w, 10);
    expect_between(momenta_of(&w).energy, 0, 2.5 * energy);
    expect(watched.warning_count == 1 && strstr(watched.warnings, "stiff: 4 substeps cannot hold this frequency"));
    worm_finish(&w);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_bones_ring_at_the_frequency_and_decay_by_the_damping_ratio),
        cmocka_unit_test(a_wobble_that_keeps_time_with_the_steps_dies_too),
        cmocka_unit_test(every_bone_is_sprung_to_every_other),
        cmocka_unit_test(a_bone_hangs_from_a_pinned_one_by_gravity_over_its_frequency_squared),
        cmocka_unit_test(it_yields_to_a_poke_and_recovers_its_shape),
        cmocka_unit_test(it_recovers_from_being_scrambled),
        cmocka_unit_test(joints_hold_together_while_limbs_bend),
        cmocka_unit_test(momentum_is_conserved_in_flight),
        cmocka_unit_test(drag_and_angular_drag_slow_a_bone_at_their_rates),
        cmocka_unit_test(the_springs_prefer_no_orientation_or_place),
        cmocka_unit_test(it_lands_on_its_skin_and_rests_without_creep),
        cmocka_unit_test(a_landing_squashes_it_and_it_springs_back_up),
        cmocka_unit_test(when_it_topples_its_skin_turns_with_it_unsheared),
        cmocka_unit_test(on_firm_ground_it_balances_as_if_its_feet_were_wider),
        cmocka_unit_test(it_slides_as_far_as_its_friction_says),
        cmocka_unit_test(it_can_be_picked_up_by_any_point_of_its_skin),
        cmocka_unit_test(pins_hold_whole_bones_and_the_rest_follows_them),
        cmocka_unit_test(with_too_few_substeps_it_is_softer_but_stable_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
