/* A sheet's hinges. They are mostly far softer than its edges, which set the substeps. So their forces are found once
 * in several substeps, and held among the accelerations in between. Stiff ones are solved in every substep. */
#ifndef LMB_SOFT_BENDS_H
#define LMB_SOFT_BENDS_H

#include "base/parallel.h"
#include "soft/body.h"

/* Sets each hinge's `crowd`, and from them the shape's `bend_rate`, `bends` and `bend_rows`. */
bool lmb_bends_adopt(lmb_rest_shape *shape, lmb_bend_group *groups, lmb_arena *scratch, lmb_error *error);

/* One group's rows. */
typedef struct lmb_hinges {
    const uint32_t *bases, *corners[4];
    const float *cosine, *sine, *weight, *crowd;
} lmb_hinges;

static inline lmb_hinges lmb_hinges_of(const lmb_rest_shape *shape, size_t group) {
    const lmb_packed_bends *at = &shape->bends[group];
    const uint32_t *offsets = shape->bend_rows;
    const float *values = shape->bend_rows;
    return (lmb_hinges){
        at->bases,
        {offsets + at->corners[0], offsets + at->corners[1], offsets + at->corners[2], offsets + at->corners[3]},
        values + at->cosine,
        values + at->sine,
        values + at->weight,
        values + at->crowd};
}

/* The substeps that forces are held for, in a tuned body that has bends. */
uint32_t lmb_bends_hold_length(const lmb_body *body);
/* Whether `lmb_bends_solve` has anything to do. */
bool lmb_bends_are_stiff(const lmb_body *body);
/* Among each substep's constraints. */
void lmb_bends_solve(lmb_body *body, lmb_team *team);
/* Before the particles advance in a substep. Returns the next substep in which it has work. It uses the scratch, and
 * keeps the accelerations without the hinges' in `last_positions`, which the step's finish then sets again. */
uint32_t lmb_bends_hold(lmb_body *body, uint32_t substep, lmb_team *team);

typedef struct lmb_bend_job {
    lmb_body *body;
    uint32_t first_group; /* Of the colour, that ranges of hinges count from. */
    uint32_t substeps;    /* That the forces are for. */
} lmb_bend_job;

/* Each takes an `lmb_bend_job`. */
typedef struct lmb_bend_kernels {
    lmb_range_task *solve;
    /* Over particles: takes the last forces away, and puts each in the scratch where it will be halfway through. */
    lmb_range_task *foresee;
    lmb_range_task *accelerate;
} lmb_bend_kernels;

LMB_DECLARE_PER_SIMD(lmb_bend_kernels, lmb_bend_kernels);

/* Held forces ring ever louder if, at any particle, the hinges' shares of a full correction sum to more than this. */
#define LMB_MOST_HELD_CORRECTION 2.0f

#endif
