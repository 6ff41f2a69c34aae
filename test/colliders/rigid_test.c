#include "colliders/props.h"
#include "support/random.h"

static const lmb_world_desc WEIGHTLESS = {.disable_gravity = true};

static lmb_collider_desc ball(float radius, float mass, lmb_vec3 position, lmb_vec3 velocity) {
    return (lmb_collider_desc){
        .shape = LMB_COLLIDER_SPHERE, .radius = radius, .mass = mass, .position = position, .velocity = velocity};
}

static lmb_impulse momentum_of_both(const rig *r, lmb_collider_id id) {
    const lmb_collider_desc *sphere = lmb_collider_data(r->world, id);
    lmb_impulse sum = body_momentum(r->world, r->body);
    lmb_vec3 own = lmb_v3_scale(sphere->velocity, sphere->mass);
    sum.linear = lmb_v3_add(sum.linear, own);
    sum.angular = lmb_v3_add_scaled(lmb_v3_add(sum.angular, lmb_v3_cross(sphere->position, own)),
                                    sphere->angular_velocity, sphere->inertia.x);
    return sum;
}

TEST(the_default_inertia_is_that_of_the_uniform_solid) {
    rig r = prop_start(PROP_CLOTH, WEIGHTLESS, (lmb_body_desc){0});
    lmb_collider_desc desc = ball(2, 5, lmb_v3(0, 0, 0), lmb_v3(0, 0, 0));
    expect_near_vec3(lmb_collider_data(r.world, add_collider(&r, desc))->inertia, lmb_v3(8, 8, 8), 1e-5);
    /* A cylinder of 3 kg and caps of 2. */
    desc.shape = LMB_COLLIDER_CAPSULE, desc.radius = desc.half_height = 1;
    float across = 3 * (3 + 4) / 12.0f + 2 * (0.4f + 1 + 0.75f);
    expect_near_vec3(lmb_collider_data(r.world, add_collider(&r, desc))->inertia, lmb_v3(across, 2.3f, across), 1e-5);
    desc = box_collider(lmb_v3(0, 0, 0), lmb_v3(1, 2, 3));
    desc.mass = 3, desc.inertia.z = 1;
    expect_near_vec3(lmb_collider_data(r.world, add_collider(&r, desc))->inertia, lmb_v3(13, 10, 1), 1e-5);
    rig_finish(&r);
}

TEST(a_blow_from_a_light_or_heavy_ball_keeps_momentum_and_makes_no_energy) {
    const float ratios[] = {1e-3f, 1, 1e3f};
    for (prop kind = 0; kind < PROP_COUNT; kind++)
        for (int i = 0; i < 3; i++) {
            rig r = prop_start(kind, WEIGHTLESS, (lmb_body_desc){.material = {.mass = 2, .air_drag = LMB_ZERO}});
            float mass = 2 * ratios[i], scale = 4 * lmb_min(mass, 2);
            lmb_collider_id id = add_collider(&r, ball(0.2f, mass, lmb_v3(0.1f, 0.7f, 0), lmb_v3(0, -4, 0)));
            lmb_impulse before = momentum_of_both(&r, id);
            rig_run(&r, 0.5);
            lmb_impulse after = momentum_of_both(&r, id), given = lmb_collider_take_impulse(r.world, id);
            expect_that(given.linear.y > 0.2f * scale, "kind %d gave ball %d only %g", kind, i, given.linear.y);
            expect_near_vec3(given.linear, lmb_v3_scale(body_momentum(r.world, r.body).linear, -1), 0.005 * scale);
            expect_near_vec3(after.linear, before.linear, 0.005 * scale);
            /* A balloon's and a fluid's own motion does not keep it. */
            if (kind != PROP_BALLOON && kind != PROP_FLUID)
                expect_near_vec3(after.angular, before.angular, 0.02 * scale);
            const lmb_collider_desc *sphere = lmb_collider_data(r.world, id);
            expect_near_vec3(given.angular, lmb_v3_scale(sphere->angular_velocity, sphere->inertia.x), 1e-3 * scale);
            expect(lmb_v3_length(sphere->velocity) <= 4);
            expect_near_vec3(lmb_collider_take_impulse(r.world, id).linear, lmb_v3(0, 0, 0), 0);
            rig_finish(&r);
        }
}

TEST(a_resting_body_weighs_on_what_bears_it_awake_or_asleep) {
    for (prop kind = 0; kind < PROP_COUNT; kind++)
        for (int dynamic = 0; dynamic < 2; dynamic++) {
            rig r = prop_start(kind, (lmb_world_desc){0},
                               (lmb_body_desc){.position = {1, prop_depth(kind) + 0.02f, 0}, .material.mass = 3});
            lmb_collider_desc scales = box_collider(lmb_v3(0, -0.5f, 0), lmb_v3(4, 0.5f, 4));
            scales.mass = dynamic ? 500 : 0;
            lmb_collider_id id = add_collider(&r, scales);
            for (int step = 0; step < 360; step++) {
                if (step == 300) lmb_collider_take_impulse(r.world, id);
                expect(lmb_collider_set_settings(r.world, id, &scales, NULL));
                rig_run(&r, STEP);
            }
            lmb_impulse second = lmb_collider_take_impulse(r.world, id);
            expect_near_vec3(second.linear, lmb_v3(0, -3 * (float)GRAVITY, 0), 0.6);
            /* A rig's balance is a moment from nowhere. */
            if (kind != PROP_RIG) expect_near(second.angular.z, -3 * GRAVITY * rig_mean(&r).x, 1);
            rig_finish(&r);
        }
}

/* A square metre of cloth, held along that many sides. */
static rig net(int divisions, lmb_world_desc world, uint32_t pin_box_count) {
    static const lmb_bounds SIDES[] = {{{-1, -1, -1}, {-0.49f, 1, 1}},
                                       {{0.49f, -1, -1}, {1, 1, 1}},
                                       {{-1, -1, -1}, {1, 1, -0.49f}},
                                       {{-1, -1, 0.49f}, {1, 1, 1}}};
    soup sheet = sheet_soup(1, divisions);
    rig r = rig_start(
        &(rig_desc){.world = world,
                    .surface = &sheet,
                    .kind = LMB_SOFT_CLOTH,
                    .body = {.pin_boxes = SIDES, .pin_box_count = pin_box_count, .material.air_drag = LMB_ZERO}});
    soup_free(&sheet);
    return r;
}

TEST(cloth_catches_a_ball_smaller_than_its_triangles_and_the_host_gets_the_opposite_impulse) {
    uint64_t seed = 9;
    for (int trial = 0; trial < 24; trial++) {
        float speed = trial % 4 == 3 ? 50 : 5, mass = trial % 3 == 0 ? 0.005f : 0.1f;
        lmb_vec3 aim = random_vec3(&seed, -0.2f, 0.2f);
        rig r = net(4, WEIGHTLESS, trial % 2 ? 0 : 4);
        lmb_collider_id id =
            add_collider(&r, ball(0.02f, mass, lmb_v3(aim.x, 0.5f + aim.y, aim.z), lmb_v3(0, -speed, 0)));
        rig_run(&r, trial % 2 ? 1.2f / speed : 0.5);
        lmb_vec3 given = lmb_collider_take_impulse(r.world, id).linear;
        const lmb_collider_desc *sphere = lmb_collider_data(r.world, id);
        expect_near(given.y, mass * (sphere->velocity.y + speed), 1e-4 * speed);
        if (trial % 2) {
            expect(given.y > 0.1f * mass * speed && sphere->position.y > rig_bounds(&r).min.y);
            expect_near_vec3(given, lmb_v3_scale(body_momentum(r.world, r.body).linear, -1), 1e-3 * mass * speed);
        } else {
            expect_that(sphere->velocity.y > -0.2f && sphere->position.y > -0.1f, "ball %d is at %g", trial,
                        sphere->position.y);
        }
        rig_finish(&r);
    }
}

TEST(a_small_ball_rod_or_die_stays_in_a_coarse_net) {
    const lmb_collider_desc things[] = {
        {.shape = LMB_COLLIDER_SPHERE, .radius = 0.03f, .mass = 0.5f},
        {.shape = LMB_COLLIDER_CAPSULE,
         .radius = 0.01f,
         .half_height = 0.06f,
         .mass = 0.1f,
         .rotation = {0, 0.1f, 0.6f, 0.7f}},
        {.shape = LMB_COLLIDER_BOX, .half_extents = {0.03f, 0.03f, 0.03f}, .mass = 0.1f}};
    for (int i = 0; i < 3; i++) {
        rig r = net(4, (lmb_world_desc){0}, 4);
        lmb_collider_desc desc = things[i];
        desc.position = lmb_v3(0.07f, 0.2f, 0.02f);
        lmb_collider_id id = add_collider(&r, desc);
        for (int step = 0; step < 240; step++) {
            pull_down(r.world, id);
            rig_run(&r, STEP);
        }
        expect_between(lmb_collider_data(r.world, id)->position.y, -0.15, 0.05);
        rig_finish(&r);
    }
}

TEST(a_pellet_cannot_slip_between_the_points_of_a_cage_or_balloon) {
    const prop kinds[] = {PROP_JELLY, PROP_BALLOON, PROP_RIG};
    uint64_t seed = 4;
    for (int trial = 0; trial < 12; trial++) {
        rig r = prop_start(kinds[trial % 3], WEIGHTLESS, (lmb_body_desc){.material.mass = 5});
        lmb_vec3 aim = random_vec3(&seed, -0.05f, 0.05f);
        /* Each bone is wrapped by itself, so there is a gap where two meet. */
        if (kinds[trial % 3] == PROP_RIG) aim.x -= 0.12f;
        lmb_collider_id id = add_collider(&r, ball(0.01f, 0.01f, lmb_v3(aim.x, 0.5f, aim.z), lmb_v3(0, -5, 0)));
        rig_run(&r, 0.25);
        expect_that(lmb_collider_data(r.world, id)->position.y > 0.2f, "pellet %d is inside", trial);
        rig_finish(&r);
    }
}

TEST(a_plank_rests_across_two_jellies_and_the_floor_bears_all_three) {
    const float masses[] = {0.05f, 20};
    for (int i = 0; i < 2; i++) {
        lmb_body_desc jelly = {.position = {-0.6f, 0.25f, 0}, .material = {.mass = 40, .young_modulus = 3e4f}};
        rig r = prop_start(PROP_JELLY, (lmb_world_desc){0}, jelly);
        jelly.position.x = 0.6f;
        add_twin(&r, jelly);
        lmb_collider_id floor = add_collider(&r, (lmb_collider_desc){0});
        lmb_collider_desc desc = box_collider(lmb_v3(0, 0.6f, 0), lmb_v3(1, 0.03f, 0.3f));
        desc.mass = masses[i];
        lmb_collider_id plank = add_collider(&r, desc);
        for (int step = 0; step < 300; step++) {
            if (step == 240) lmb_collider_take_impulse(r.world, floor);
            pull_down(r.world, plank);
            rig_run(&r, STEP);
        }
        expect_near(lmb_collider_take_impulse(r.world, floor).linear.y, -(80 + masses[i]) * GRAVITY,
                    0.02 * 80 * GRAVITY);
        expect_near_vec3(lmb_collider_data(r.world, plank)->position, lmb_v3(0, rig_bounds(&r).max.y + 0.03f, 0), 0.01);
        /* Gravity comes all at once, so it sinks in each step and rises again. */
        expect(lmb_v3_length(lmb_collider_data(r.world, plank)->velocity) < GRAVITY * STEP / 2);
        rig_finish(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_inertia_is_that_of_the_uniform_solid),
        cmocka_unit_test(a_blow_from_a_light_or_heavy_ball_keeps_momentum_and_makes_no_energy),
        cmocka_unit_test(a_resting_body_weighs_on_what_bears_it_awake_or_asleep),
        cmocka_unit_test(cloth_catches_a_ball_smaller_than_its_triangles_and_the_host_gets_the_opposite_impulse),
        cmocka_unit_test(a_small_ball_rod_or_die_stays_in_a_coarse_net),
        cmocka_unit_test(a_pellet_cannot_slip_between_the_points_of_a_cage_or_balloon),
        cmocka_unit_test(a_plank_rests_across_two_jellies_and_the_floor_bears_all_three),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
