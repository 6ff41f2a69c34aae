/* What a fluid body keeps beside its particles. */
#ifndef LMB_SOFT_FLUID_BODY_H
#define LMB_SOFT_FLUID_BODY_H

#include "soft/fluid_shape.h"

/* Two droplets that may meet in this step. */
typedef struct lmb_droplet_pair {
    uint32_t a, b;
    lmb_vec3 span;  /* From a to b, as the step began. */
    float distance; /* At which they touch. */
    float share;    /* Of a push, that b takes. */
} lmb_droplet_pair;

/* A body's `own`. None of it outlasts a step. */
typedef struct lmb_fluid {
    /* Per droplet: from its place to it as the step began, if the centre is at the origin or else where it is held. */
    lmb_vec3 *stretches;
    lmb_vec3 travel; /* Of a centre that is held, over the step. */
    lmb_vec3 lift;   /* What standing on something adds to each droplet's acceleration. */
    lmb_point_grid grid;
    lmb_droplet_pair *pairs;
    size_t pair_count, pair_capacity;
    float contact_stiffness; /* As a multiple of the springs'. */
    lmb_vec3 *midway;        /* Per droplet: where it will be, halfway through the step. */
    lmb_vec4 *balls;         /* For output. */
} lmb_fluid;

/* How far a droplet has moved in this substep, so far. */
static inline lmb_vec3 lmb_droplet_move(const lmb_body *body, uint32_t i) {
    return lmb_v3_add_scaled(lmb_v3_sub(lmb_xyz(body->shifts[i]), lmb_xyz(body->predicted[i])),
                             lmb_xyz(body->velocities[i]), body->substep_seconds);
}

static inline void lmb_droplet_nudge(lmb_body *body, uint32_t i, lmb_vec3 way, float scale) {
    body->shifts[i] = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(body->shifts[i]), way, scale), body->shifts[i].w);
}

typedef struct lmb_mean_droplet {
    lmb_vec3 stretch, velocity;
} lmb_mean_droplet;

/* fluid_body.c: by mass. */
lmb_mean_droplet lmb_fluid_mean(const lmb_body *body);

/* fluid_pairs.c: once a step, and once a substep. */
void lmb_pair_droplets(lmb_body *body);
void lmb_part_droplets(lmb_body *body);

/* fluid_footing.c: the `lift` for a free centre, once the colliders near the body are known. */
lmb_vec3 lmb_fluid_lift(const lmb_world *world, const lmb_body *body);

#endif
