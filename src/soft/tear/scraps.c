/* Damping measures a body's wobble against its motion as a whole, and would take a falling scrap's flight for that. So
 * each scrap's mean velocity is set aside meanwhile, in `scratch` at its first particle. */
#include "soft/tear/tear.h"

uint32_t *lmb_find_scraps(const lmb_rest_shape *shape, lmb_arena *arena, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    uint32_t *sets = lmb_sets_new(arena, p->particle_count, error);
    for (size_t e = 0; sets && e < p->edge_count; e++) lmb_sets_join(sets, p->edges[2 * e], p->edges[2 * e + 1]);
    for (uint32_t i = 0; sets && i < p->particle_count; i++) sets[i] = lmb_sets_root(sets, i);
    return sets;
}

void lmb_scraps_add_flight(lmb_body *body, float share) {
    for (uint32_t i = 0; body->tear && body->tear->scraps && i < body->shape->view.particles.particle_count; i++) {
        lmb_vec4 sum = body->scratch[body->tear->scraps[i]];
        if (sum.w < INFINITY)
            body->velocities[i] =
                lmb_with_w(lmb_v3_add_scaled(lmb_xyz(body->velocities[i]), lmb_xyz(sum), share / sum.w), 0);
    }
}

void lmb_scraps_take_flight(lmb_body *body) {
    for (uint32_t i = 0; body->tear && body->tear->scraps && i < body->shape->view.particles.particle_count; i++) {
        lmb_vec4 *sum = &body->scratch[body->tear->scraps[i]];
        if (body->tear->scraps[i] == i) *sum = (lmb_vec4){0, 0, 0, 0};
        float share = body->shape->mass_share[i];
        /* One that is pinned is not in flight. */
        *sum = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*sum), lmb_xyz(body->velocities[i]), share),
                          body->positions[i].w > 0 ? sum->w + share : INFINITY);
    }
    lmb_scraps_add_flight(body, -1);
}
