/* Other kinds of body against sheets. */
#include "soft_thin/laundry.h"

#include <limber/colliders.h>

static void expect_above_net(const laundry *l, uint32_t item) {
    lmb_vec3 center = laundry_center(l, item);
    float net = laundry_height_at(l, 0, center);
    expect_that(center.y > net, "the centre is at %g %g %g, and the net at %g", center.x, center.y, center.z, net);
}

static void drop_ball(lmb_soft_kind kind, int quads, float radius, float speed, int steps) {
    laundry l = laundry_start((lmb_world_desc){0}, false);
    laundry_add_net(&l, 2, quads, (lmb_body_desc){.material.mass = 2});
    laundry_add(&l, ball(radius, 8), kind, (lmb_body_desc){.position = {0.1f, 0.6f, 0.05f}, .velocity.y = -speed});
    for (int done = 0; done < steps; done += 10) {
        laundry_run(&l, 10);
        expect_above_net(&l, 1);
    }
    float height = laundry_center(&l, 1).y - laundry_height_at(&l, 0, laundry_center(&l, 1));
    if (kind == LMB_SOFT_FLUID)
        expect_between(height, 0, radius); /* It lies in a puddle. */
    else if (speed == 0)
        expect_near(height, radius, radius / 2);
    laundry_finish(&l);
}

TEST(a_jelly_ball_dropped_on_a_net_is_still_on_it_after_ten_seconds) { drop_ball(LMB_SOFT_JELLY, 16, 0.2f, 0, 600); }
TEST(a_balloon_dropped_on_a_net_is_still_on_it_after_ten_seconds) { drop_ball(LMB_SOFT_BALLOON, 16, 0.2f, 0, 600); }
TEST(a_fluid_is_held_by_a_net) { drop_ball(LMB_SOFT_FLUID, 8, 0.15f, 0, 120); }

/* The ball is forty times as heavy as the net, and falls from half the net's width. */
TEST(a_heavy_ball_stops_bouncing_on_a_default_net) {
    laundry l = laundry_start((lmb_world_desc){0}, false);
    laundry_add_net(&l, 2, 12, (lmb_body_desc){0});
    laundry_add(&l, ball(0.2f, 8), LMB_SOFT_JELLY, (lmb_body_desc){.position.x = 0.03f, .position.y = 1});
    laundry_run(&l, 240);
    for (int done = 0; done < 90; done += 5) {
        laundry_run(&l, 5);
        expect_above_net(&l, 1);
        expect_between(laundry_center(&l, 1).y, -1, 0);
    }
    laundry_finish(&l);
}

TEST(a_ball_smaller_than_a_face_is_caught_at_speed) {
    drop_ball(LMB_SOFT_JELLY, 3, 0.05f, 15, 20);
    drop_ball(LMB_SOFT_BALLOON, 3, 0.05f, 15, 20);
}

TEST(a_ball_and_the_loose_sheet_that_it_hits_keep_their_momentum) {
    laundry l = laundry_start((lmb_world_desc){.disable_gravity = true}, false);
    lmb_soft_material material = {.mass = 1, .air_drag = LMB_ZERO};
    laundry_add(&l, level_square(1, 2), LMB_SOFT_CLOTH, (lmb_body_desc){.material = material});
    laundry_add(&l, ball(0.06f, 6), LMB_SOFT_JELLY,
                (lmb_body_desc){.position = {0.15f, 0.2f, 0.1f}, .velocity.y = -2, .material = material});
    laundry_run(&l, 20);
    double momentum[2] = {0, 0};
    for (int item = 0; item < 2; item++) {
        lmb_body_view view = lmb_body_data(l.world, l.items[item]);
        for (uint32_t i = 0; i < view.particle_count; i++) momentum[item] += view.velocities[i].y / view.positions[i].w;
    }
    expect(momentum[0] < -0.3);
    expect_near(momentum[0] + momentum[1], -2, 0.02);
    laundry_finish(&l);
}

TEST(a_sheet_of_the_callers_own_particles_holds_a_ball) {
    static const lmb_vec3 corners[] = {{-1, 0, -1}, {0, 0, 1}, {1, 0, -1}};
    static const uint32_t all[] = {0, 1, 2};
    laundry l = laundry_start((lmb_world_desc){0}, false);
    lmb_rest_shape *shape = lmb_rest_shape_from_particles(
        &(lmb_particles_desc){.positions = corners, .particle_count = 3, .triangles = all, .triangle_count = 1}, NULL);
    lmb_body_desc tray = {.shape = shape, .pinned_particles = all, .pinned_particle_count = 3};
    expect(lmb_world_add_body(l.world, &tray, &l.items[l.count++], NULL));
    lmb_rest_shape_unref(shape);
    laundry_add(&l, ball(0.1f, 6), LMB_SOFT_JELLY, (lmb_body_desc){.position.y = 0.2f});
    laundry_run(&l, 90);
    expect_near(laundry_center(&l, 1).y, 0.1, 0.02);
    lmb_contact_event event;
    expect(lmb_world_take_contact_event(l.world, &event) && event.kind == LMB_CONTACT_BEGAN);
    expect_near_vec3(event.point, lmb_v3(0, 0, 0), 0.03);
    expect_near(event.normal.y, event.body.index == l.items[1].index ? 1 : -1, 0.01);
    laundry_finish(&l);
}

TEST(a_coarse_sheet_comes_to_lie_on_a_body_that_stays_in_its_place) {
    laundry l = laundry_start((lmb_world_desc){0}, false);
    laundry_add(&l, level_square(1, 3), LMB_SOFT_CLOTH, (lmb_body_desc){.position.y = 0.2f});
    laundry_add(&l, ball(0.1f, 8), LMB_SOFT_POKE, (lmb_body_desc){0});
    laundry_run(&l, 40);
    /* It folds like a roof, whose ridge stands clear of the ball: by √2 radii at a right angle. */
    expect_between(laundry_height_at(&l, 0, lmb_v3(0, 0, 0.001f)), 0.1, 0.15);
    laundry_finish(&l);
}

/* Without its gas, it slumps onto its own underside. */
TEST(an_empty_balloon_does_not_fall_through_itself) {
    laundry l = laundry_start((lmb_world_desc){0}, true);
    laundry_add(&l, ball(0.5f, 10), LMB_SOFT_BALLOON,
                (lmb_body_desc){.position.y = 0.6f,
                                .rotation = {0.3f, 0.1f, 0.2f, 1},
                                .material = {.pressure = LMB_ZERO, .softness = 20, .bend_stiffness = LMB_ZERO},
                                .self_collision = true});
    assert_int_equal(laundry_run_watched(&l, 100), 0);
    expect(laundry_center(&l, 0).y < 0.3f);
    laundry_finish(&l);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jelly_ball_dropped_on_a_net_is_still_on_it_after_ten_seconds),
        cmocka_unit_test(a_balloon_dropped_on_a_net_is_still_on_it_after_ten_seconds),
        cmocka_unit_test(a_fluid_is_held_by_a_net),
        cmocka_unit_test(a_heavy_ball_stops_bouncing_on_a_default_net),
        cmocka_unit_test(a_ball_smaller_than_a_face_is_caught_at_speed),
        cmocka_unit_test(a_ball_and_the_loose_sheet_that_it_hits_keep_their_momentum),
        cmocka_unit_test(a_sheet_of_the_callers_own_particles_holds_a_ball),
        cmocka_unit_test(a_coarse_sheet_comes_to_lie_on_a_body_that_stays_in_its_place),
        cmocka_unit_test(an_empty_balloon_does_not_fall_through_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
