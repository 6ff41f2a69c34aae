#include "soft/spin.h"

#include "soft/play.h"

lmb_vec3 lmb_spin_from(const lmb_body *body, lmb_vec3 center, lmb_vec3 momentum) {
    double spread[3][3] = {{0}}, trace = 0;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 arm = lmb_v3_sub(lmb_xyz(body->positions[i]), center);
        double r[3] = {arm.x, arm.y, arm.z};
        for (int e = 0; e < 9; e++) spread[e / 3][e % 3] += body->shape->mass_share[i] * r[e / 3] * r[e % 3];
    }
    for (int a = 0; a < 3; a++) trace += spread[a][a];
    if (!(trace > 0)) return lmb_v3(0, 0, 0);
    /* A little more on the diagonal, since particles in a row have no inertia about it. */
    lmb_mat4 inertia = lmb_mat4_identity(), inverse;
    for (int e = 0; e < 9; e++)
        inertia.m[4 * (e / 3) + e % 3] = (float)((e / 3 == e % 3 ? 1 + 1e-5 : 0) - spread[e / 3][e % 3] / trace);
    if (!lmb_mat4_inverse(&inertia, &inverse)) return lmb_v3(0, 0, 0);
    return lmb_v3_scale(lmb_mat4_direction(&inverse, momentum), (float)(1 / trace));
}

static lmb_vec3 turning_about(const lmb_body *body, lmb_vec3 center, float seconds) {
    double x = 0, y = 0, z = 0;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 velocity = lmb_v3_add_scaled(lmb_xyz(body->velocities[i]), lmb_xyz(body->accelerations[i]), seconds);
        lmb_vec3 own = lmb_v3_cross(lmb_v3_sub(lmb_xyz(body->positions[i]), center), velocity);
        double share = body->shape->mass_share[i];
        x += share * own.x, y += share * own.y, z += share * own.z;
    }
    return lmb_v3((float)x, (float)y, (float)z);
}

lmb_vec3 lmb_turning_after(const lmb_body *body, float seconds) {
    return turning_about(body, lmb_mean_by_mass(body, body->positions), seconds);
}

void lmb_body_set_turning(lmb_body *body, lmb_vec3 turning) {
    lmb_vec3 center = lmb_mean_by_mass(body, body->positions);
    lmb_vec3 spin = lmb_spin_from(body, center, lmb_v3_sub(turning, turning_about(body, center, 0)));
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 turn = lmb_v3_cross(spin, lmb_v3_sub(lmb_xyz(body->positions[i]), center));
        body->velocities[i] = lmb_with_w(lmb_v3_add(lmb_xyz(body->velocities[i]), turn), 0);
    }
}
