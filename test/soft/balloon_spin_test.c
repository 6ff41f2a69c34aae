#include "rig.h"

/* Its angular momentum ÷ its inertia about y. */
static double spin_after(float start, double seconds) {
    soup ball = sphere_soup(0.3f, 8);
    rig r = rig_start(&(rig_desc){.world.disable_gravity = true,
                                  .surface = &ball,
                                  .kind = LMB_SOFT_BALLOON,
                                  .body = {.angular_velocity.y = start, .material.air_drag = LMB_ZERO}});
    rig_run(&r, seconds);
    lmb_body_view body = lmb_body_data(r.world, r.body);
    lmb_vec3 center = lmb_v3_sub(lmb_body_motion(r.world, r.body).center, body.origin), momentum = {0};
    float inertia = 0;
    for (uint32_t i = 0; i < body.particle_count; i++) {
        lmb_vec4 p = body.positions[i], v = body.velocities[i];
        lmb_vec3 arm = lmb_v3_sub(lmb_v3(p.x, p.y, p.z), center);
        momentum = lmb_v3_add_scaled(momentum, lmb_v3_cross(arm, lmb_v3(v.x, v.y, v.z)), 1 / p.w);
        inertia += (arm.x * arm.x + arm.z * arm.z) / p.w;
    }
    rig_finish(&r);
    soup_free(&ball);
    return lmb_v3_length(momentum) / inertia;
}

TEST(a_free_balloon_keeps_the_spin_that_it_has) {
    expect_near(spin_after(0, 4), 0, 0.01);
    expect_near(spin_after(2, 4), 2, 0.04); /* Its gas stretches it a little. */
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_free_balloon_keeps_the_spin_that_it_has)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
