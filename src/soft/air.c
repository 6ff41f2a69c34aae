#include "soft/air.h"

#define AIR_DENSITY 1.2f
/* Drag along the surface ÷ drag across it. It is what streams a flag out. */
#define SKIN_FRICTION 0.04f
/* Radians by which normals are tilted. A perfectly flat sheet, edge on, would never flutter or buckle. */
#define ROUGHNESS 0.03f

/* Each particle's share of the surface, as its area along its normal. Faces may be wound either way. */
static void gather_sails(lmb_body *body) {
    const lmb_particles_desc *p = &body->shape->view.particles;
    for (uint32_t i = 0; i < p->particle_count; i++) body->scratch[i] = (lmb_vec4){0, 0, 0, 0};
    for (const uint32_t *c = p->triangles; c < p->triangles + 3 * (size_t)p->triangle_count; c += 3) {
        lmb_vec3 face = lmb_face_vector(lmb_xyz(body->positions[c[0]]), lmb_xyz(body->positions[c[1]]),
                                        lmb_xyz(body->positions[c[2]]));
        for (int i = 0; i < 3; i++) {
            lmb_vec3 sum = lmb_xyz(body->scratch[c[i]]);
            body->scratch[c[i]] =
                lmb_with_w(lmb_v3_add_scaled(sum, face, lmb_v3_dot(sum, face) < 0 ? -1.0f / 6 : 1.0f / 6), 0);
        }
    }
}

/* A fixed, scattered direction for each particle, each component within ±1. */
static lmb_vec3 scatter_of(uint32_t particle) {
    uint32_t bits = (particle + 1) * 0x9E3779B1u;
    bits = (bits ^ bits >> 15) * 0x85EBCA6Bu;
    return lmb_v3((float)(bits >> 8 & 255) / 127.5f - 1, (float)(bits >> 16 & 255) / 127.5f - 1,
                  (float)(bits >> 24) / 127.5f - 1);
}

/* The part of `v` that the air takes away in a step. */
static lmb_vec3 dragged(lmb_vec3 v, lmb_vec3 normal, float across, float along) {
    return lmb_v3_add_scaled(lmb_v3_scale(v, along), normal, (across - along) * lmb_v3_dot(v, normal));
}

/* Quadratic drag, taken implicitly so that light cloth cannot overshoot the wind. The wind's part is spread over the
 * step, or a sheet that hangs still in it would be kicked sixty times a second. */
void lmb_body_feel_air(lmb_body *body, lmb_vec3 wind) {
    if (body->material.air_drag == 0 || !body->shape->view.particles.triangle_count) return;
    wind = lmb_v3_sub(wind, body->travel);
    gather_sails(body);
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 velocity = lmb_xyz(body->velocities[i]), sail = lmb_xyz(body->scratch[i]);
        float area = lmb_v3_length(sail);
        lmb_vec3 normal = lmb_v3_unit(lmb_v3_add_scaled(sail, scatter_of(i), ROUGHNESS * area));
        float rate = AIR_DENSITY / 2 * body->material.air_drag * area * body->positions[i].w *
                     lmb_v3_length(lmb_v3_sub(wind, velocity)) * body->step_seconds;
        float across = rate / (1 + rate), along = SKIN_FRICTION * rate / (1 + SKIN_FRICTION * rate);
        body->velocities[i] = lmb_with_w(lmb_v3_sub(velocity, dragged(velocity, normal, across, along)), 0);
        lmb_vec3 gust = dragged(wind, normal, across, along);
        body->accelerations[i] =
            lmb_with_w(lmb_v3_add_scaled(lmb_xyz(body->accelerations[i]), gust, 1 / body->step_seconds), 0);
    }
}
