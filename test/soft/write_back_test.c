/* Settings that are read, changed in one field and written back leave the rest as it was. */
#include "soft/rig.h"

static lmb_error error;

TEST(gravity_that_is_turned_off_and_on_is_kept) {
    lmb_world *world = lmb_world_create(&(lmb_world_desc){.gravity.z = -1.62f}, &error);
    lmb_rest_shape *point =
        lmb_rest_shape_from_particles(&(lmb_particles_desc){.positions = &(lmb_vec3){0}, .particle_count = 1}, &error);
    lmb_body_id id;
    expect_ok(lmb_world_add_body(world, &(lmb_body_desc){.shape = point, .material.drag = LMB_ZERO}, &id, &error),
              &error);
    for (int on = 0; on < 2; on++) {
        lmb_world_desc settings = lmb_world_settings(world);
        settings.disable_gravity = !on;
        expect_ok(lmb_world_set_settings(world, &settings, &error), &error);
        expect_ok(lmb_world_step(world, 0.1f, &error), &error);
        expect_near(lmb_body_data(world, id).velocities[0].z, on ? -0.162 : 0, 1e-5);
    }
    lmb_world_destroy(world);
    lmb_rest_shape_unref(point);
}

TEST(a_collider_that_is_retuned_during_a_move_still_stops_at_its_end) {
    for (int retuned_after = 0; retuned_after <= 7; retuned_after++) {
        lmb_world *world = lmb_world_create(NULL, &error);
        lmb_collider_desc ball = {.shape = LMB_COLLIDER_SPHERE, .radius = 1};
        lmb_collider_id id;
        expect_ok(lmb_world_add_collider(world, &ball, &id, &error), &error);
        expect_ok(lmb_collider_move(world, id, lmb_v3(1, 0, 0), (lmb_quat){0}, 6 * STEP, &error), &error);
        for (int step = 0; step < 20; step++) {
            ball = *lmb_collider_data(world, id);
            ball.friction = 0.1f;
            if (step == retuned_after) expect_ok(lmb_collider_set_settings(world, id, &ball, &error), &error);
            expect_ok(lmb_world_step(world, STEP, &error), &error);
        }
        expect_near(lmb_collider_data(world, id)->position.x, 1, 1e-6);
        lmb_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gravity_that_is_turned_off_and_on_is_kept),
        cmocka_unit_test(a_collider_that_is_retuned_during_a_move_still_stops_at_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
