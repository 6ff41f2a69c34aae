#include "soft/rig.h"
#include "support/watch.h"

TEST(a_poke_dents_where_it_lands_and_its_momentum_is_kept) {
    soup ball = sphere_soup(0.5f, 12);
    rig r = rig_start(
        &(rig_desc){.world.disable_gravity = true, .surface = &ball, .kind = LMB_SOFT_JELLY, .body.position.x = 100});
    lmb_error error;
    expect_ok(lmb_body_poke(r.world, r.body, lmb_v3(100, 0.5f, 0), 0.3f, lmb_v3(0, -4, 0), &error), &error);
    lmb_vec3 velocity = rig_velocity(&r);
    expect_between(velocity.y, -0.5, -0.01);
    /* Too soon to have sprung back. The particles that carry the top are up to a cell from the poke, and get less. */
    expect(lmb_world_step(r.world, 0.002f, NULL));
    rig_run(&r, 0);
    expect_between((0.5 - r.at[r.count - 1].y) / (4 * 0.002), 0.6, 1);
    expect_near(r.at[0].y, -0.5, 0.001);
    rig_run(&r, 2);
    expect_near_vec3(rig_velocity(&r), velocity, 1e-4);
    expect_between(rig_distortion(&r, &ball), 0, 0.002);
    rig_finish(&r);
    soup_free(&ball);
}

TEST(a_held_body_follows_the_hand_and_falls_when_let_go) {
    soup ball = sphere_soup(0.5f, 12);
    for (lmb_soft_kind kind = LMB_SOFT_JELLY; kind <= LMB_SOFT_BALLOON; kind++) {
        rig r = rig_start(&(rig_desc){.surface = &ball, .kind = kind, .floor = true, .body.position.y = 0.5f});
        lmb_error error;
        expect_ok(lmb_body_grab(r.world, r.body, lmb_v3(0, 1, 0), 0.3f, &error), &error);
        for (int step = 1; step <= 120; step++) {
            expect_ok(lmb_body_drag(r.world, r.body, lmb_v3(0.02f * (float)step, 1 + 0.02f * (float)step, 0), &error),
                      &error);
            rig_run(&r, STEP);
        }
        rig_run(&r, 1);
        expect_near_vec3(r.at[r.count - 1], lmb_v3(2.4f, 3.4f, 0), 0.12);
        expect(rig_bounds(&r).min.y > 1);
        lmb_body_let_go(r.world, r.body);
        rig_run(&r, 2.5);
        expect(rig_bounds(&r).min.y < 0.5f);
        rig_finish(&r);
    }
    soup_free(&ball);
}

TEST(a_hand_that_jumps_through_the_floor_breaks_nothing) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 4);
    rig r = rig_start(&(rig_desc){.surface = &cube, .kind = LMB_SOFT_JELLY, .floor = true, .body.position.y = 0.5f});
    expect(lmb_body_grab(r.world, r.body, lmb_v3(0, 1, 0), 0.4f, NULL) &&
           lmb_body_drag(r.world, r.body, lmb_v3(0, -1000, 0), NULL));
    rig_run(&r, 1);
    expect_between(rig_bounds(&r).min.y, -0.05, 0.05);
    lmb_body_let_go(r.world, r.body);
    rig_run(&r, 4);
    expect_between(rig_distortion(&r, &cube), 0, 0.06);
    rig_finish(&r);
    soup_free(&cube);
}

TEST(a_miss_is_an_error_and_a_hold_is_freed_with_its_body) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 1);
    watch watched;
    watch_start(&watched, NULL);
    rig r = rig_start(&(rig_desc){.world.context = watched.context, .surface = &cube, .kind = LMB_SOFT_JELLY});
    lmb_error e;
    expect_error(lmb_body_grab(r.world, r.body, lmb_v3(0, 5, 0), 0, &e), &e, LMB_ERROR_NOT_FOUND, "no free part");
    expect_error(lmb_body_drag(r.world, r.body, lmb_v3(0, 0, 0), &e), &e, LMB_ERROR_ARGUMENT, "not held");
    expect_error(lmb_body_poke(r.world, r.body, lmb_v3(0, 0, 0), -1, lmb_v3(0, 0, 0), &e), &e, LMB_ERROR_ARGUMENT,
                 "radius");
    for (int again = 0; again < 2; again++) expect_ok(lmb_body_grab(r.world, r.body, lmb_v3(0, 0.5f, 0), 0, &e), &e);
    rig_finish(&r);
    watch_finish(&watched);
    soup_free(&cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_poke_dents_where_it_lands_and_its_momentum_is_kept),
        cmocka_unit_test(a_held_body_follows_the_hand_and_falls_when_let_go),
        cmocka_unit_test(a_hand_that_jumps_through_the_floor_breaks_nothing),
        cmocka_unit_test(a_miss_is_an_error_and_a_hold_is_freed_with_its_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
