/* Droplets that meet push one another apart. */
#include "soft/fluid_body.h"

/* Pairs are looked for once a step, out to this many times the distance at which they touch. */
#define SEARCH_MARGIN 1.25f
/* A contact's stiffness ÷ that of the springs to the centre. Droplets that fill a shape are firm only while they
 * splash. After that they must squeeze past one another, or they would never get back to their places. */
#define FIRM_CONTACT 2000.0f
#define YIELDING_CONTACT 1.0f
/* They also meet this much closer than their size, since loose spheres take more room than those in a shape do. */
#define FILLED_DISTANCE 0.65f
/* Lengths here are in the body's sizes, and times in radians of its springs' swing. */
#define FASTEST_PARTING 0.5f
#define FASTEST_PARTING_SPACINGS 8.0f
#define SPLASHING_GROWTH 0.02f /* Of half the springs' mean squared stretch. */
/* How fast neighbours in a splash even out their velocities, which makes it a sheet and not a spray. */
#define COHERENCE 0.13f
/* Closing speed is lost at this many times the rate at which the pair is closing its distance. Being quadratic, as in
 * Clavet et al. 2005, it takes up an impact and yet lets a slow droplet through. */
#define VISCOSITY 2.0f

static bool is_filled(const lmb_body *body) { return ((const lmb_fluid_shape *)body->shape->own)->filled; }

static float touching_distance(const lmb_body *body, uint32_t a, uint32_t b) {
    const lmb_rest_shape *shape = body->shape;
    const lmb_vec3 *rest = shape->view.particles.positions;
    float distance = shape->radii[a] + shape->radii[b] + 2 * body->material.collision_margin;
    if (!is_filled(body)) return distance;
    return lmb_min(FILLED_DISTANCE * distance, lmb_v3_length(lmb_v3_sub(rest[a], rest[b])));
}

static void pair_with_earlier(lmb_body *body, uint32_t b) {
    lmb_fluid *fluid = body->own;
    uint32_t found[LMB_MOST_NEAR_POINTS], count = lmb_grid_near(&fluid->grid, fluid->midway[b], found);
    /* Each leaves the later ones their share of the list. */
    size_t most = fluid->pair_capacity / body->shape->view.particles.particle_count * (b + 1);
    float own_reach = body->shape->radii[b] + 2 * body->material.collision_margin;
    for (uint32_t n = 0; n < count && fluid->pair_count < most; n++) {
        uint32_t a = found[n];
        lmb_vec3 gap = lmb_v3_sub(fluid->midway[b], fluid->midway[a]);
        float reach = SEARCH_MARGIN * (own_reach + body->shape->radii[a]);
        float mobility = body->positions[a].w + body->positions[b].w;
        if (lmb_v3_dot(gap, gap) >= reach * reach || mobility == 0) continue;
        fluid->pairs[fluid->pair_count++] =
            (lmb_droplet_pair){a, b, lmb_v3_sub(lmb_xyz(body->positions[b]), lmb_xyz(body->positions[a])),
                               touching_distance(body, a, b), body->positions[b].w / mobility};
    }
}

/* From 0, at rest or gathering, to 1. */
static float splash_of(const lmb_body *body) {
    const lmb_vec3 *stretches = ((const lmb_fluid *)body->own)->stretches;
    lmb_mean_droplet mean = lmb_fluid_mean(body);
    float growth = 0, splashing = SPLASHING_GROWTH * body->shape->size * body->shape->size * body->wobble_frequency;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
        growth += body->shape->mass_share[i] * lmb_v3_dot(lmb_v3_sub(stretches[i], mean.stretch),
                                                          lmb_v3_sub(lmb_xyz(body->velocities[i]), mean.velocity));
    return lmb_clamp(growth / splashing, 0, 1);
}

static void cohere(lmb_body *body, float splash) {
    const lmb_fluid *fluid = body->own;
    float rate = COHERENCE * body->wobble_frequency * body->shape->size / body->shape->spacing;
    float share = splash * lmb_min(rate * body->step_seconds, 0.5f);
    for (const lmb_droplet_pair *pair = fluid->pairs; pair < fluid->pairs + fluid->pair_count; pair++) {
        lmb_vec4 *a = &body->velocities[pair->a], *b = &body->velocities[pair->b];
        lmb_vec3 slip = lmb_v3_scale(lmb_v3_sub(lmb_xyz(*a), lmb_xyz(*b)), share);
        *a = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*a), slip, pair->share - 1), 0);
        *b = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*b), slip, pair->share), 0);
    }
}

void lmb_pair_droplets(lmb_body *body) {
    lmb_fluid *fluid = body->own;
    fluid->pair_count = 0;
    lmb_grid_reset(&fluid->grid, SEARCH_MARGIN * 2 * (body->shape->largest_radius + body->material.collision_margin));
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        fluid->midway[i] =
            lmb_v3_add_scaled(lmb_xyz(body->positions[i]), lmb_xyz(body->velocities[i]), body->step_seconds / 2);
        pair_with_earlier(body, i);
        lmb_grid_add(&fluid->grid, i, fluid->midway[i]);
    }
    float splash = is_filled(body) ? splash_of(body) : 1;
    fluid->contact_stiffness = YIELDING_CONTACT + FIRM_CONTACT * splash * splash;
    if (is_filled(body) && splash > 0) cohere(body, splash);
}

/* Droplets at one point need some way to part, and not all along one line. */
static lmb_vec3 any_direction(const lmb_droplet_pair *pair) {
    uint32_t bits = (pair->a * 0x9E3779B1u + pair->b) * 0x846CA68Bu;
    return lmb_v3_unit(
        lmb_v3((float)(bits >> 24) - 127.5f, (float)(bits >> 16 & 255) - 127.5f, (float)(bits >> 8 & 255) - 127.5f));
}

void lmb_part_droplets(lmb_body *body) {
    const lmb_fluid *fluid = body->own;
    float turn = body->wobble_frequency * body->substep_seconds;
    float stiffness = fluid->contact_stiffness * turn * turn, gain = stiffness / (1 + stiffness);
    /* Pairs are a step old. With springs faster than that, parting at their pace would pump the body up. */
    float parting = lmb_min(turn, 1 / (float)body->substeps) *
                    lmb_min(FASTEST_PARTING * body->shape->size, FASTEST_PARTING_SPACINGS * body->shape->spacing);
    for (const lmb_droplet_pair *pair = fluid->pairs; pair < fluid->pairs + fluid->pair_count; pair++) {
        lmb_vec3 span =
            lmb_v3_add(pair->span, lmb_v3_sub(lmb_xyz(body->shifts[pair->b]), lmb_xyz(body->shifts[pair->a])));
        float squared = lmb_v3_dot(span, span);
        if (squared >= pair->distance * pair->distance) continue;
        float length = sqrtf(squared);
        lmb_vec3 axis = length > 0 ? lmb_v3_scale(span, 1 / length) : any_direction(pair);
        float closing = lmb_v3_dot(lmb_v3_sub(lmb_droplet_move(body, pair->a), lmb_droplet_move(body, pair->b)), axis);
        /* Capped by how fast they part already, so that an overlap is eased out and not fired out. */
        float push = lmb_clamp(closing + parting, 0, gain * (pair->distance - length));
        if (closing > 0) push += closing * lmb_min(VISCOSITY * closing / pair->distance, 1);
        lmb_droplet_nudge(body, pair->a, axis, push * (pair->share - 1));
        lmb_droplet_nudge(body, pair->b, axis, push * pair->share);
    }
}
