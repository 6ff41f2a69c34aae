/* The wide loops of a step. Ranges count groups of 16, so that threads can split them anywhere. */
#ifndef LMB_SOFT_KERNELS_H
#define LMB_SOFT_KERNELS_H

#include "base/parallel.h"
#include "soft/body.h"

/* The data of a task over constraints; its range counts from `first_group`. */
typedef struct lmb_color_job {
    lmb_body *body;
    uint32_t first_group;
} lmb_color_job;

typedef struct lmb_constraint_kernels {
    lmb_range_task *span;  /* Once a step. It takes the body. */
    lmb_range_task *solve; /* Once a substep, for each colour. */
} lmb_constraint_kernels;

/* These take the body, and run in this order. */
typedef struct lmb_gas_kernels {
    lmb_range_task *locate, *measure;
    void (*balance)(lmb_body *body);
    lmb_range_task *push;
} lmb_gas_kernels;

/* Sums over the particles of weight × these, with x their positions and v their velocities. */
typedef struct lmb_moments {
    double weight, position[3], velocity[3];
    double turning[3]; /* x × v */
    double spread[6];  /* xx, yy, zz, xy, xz, yz */
} lmb_moments;

/* The velocity at x is `velocity + spin × x`. */
typedef struct lmb_rigid_motion {
    lmb_vec3 velocity, spin;
} lmb_rigid_motion;

/* Velocities become (rigid + (v - rigid) × wobble_kept - brake) × all_kept. */
typedef struct lmb_damping {
    lmb_rigid_motion rigid, brake;
    float wobble_kept, all_kept;
} lmb_damping;

typedef struct lmb_collision_job {
    lmb_body *body;
    const struct lmb_near *near;
} lmb_collision_job;

typedef struct lmb_motion_kernels {
    /* These take the body. A step starts, advances before each substep's constraints, and finishes. */
    lmb_range_task *advance, *finish;
    void (*start)(lmb_body *body, lmb_vec3 gravity);
    lmb_range_task *collide;
    void (*sum_moments)(const lmb_body *body, const float *weights, lmb_moments *sums);
    void (*damp)(lmb_body *body, const lmb_damping *damping);
    bool (*measure)(lmb_body *body);
} lmb_motion_kernels;

LMB_DECLARE_PER_SIMD(lmb_constraint_kernels, lmb_edge_kernels);
LMB_DECLARE_PER_SIMD(lmb_constraint_kernels, lmb_cell_kernels);
LMB_DECLARE_PER_SIMD(lmb_constraint_kernels, lmb_block_kernels);
LMB_DECLARE_PER_SIMD(lmb_gas_kernels, lmb_gas_kernels);
LMB_DECLARE_PER_SIMD(lmb_motion_kernels, lmb_motion_kernels);

/* Sums go lane by lane into one group, and then across it here, so that their order is the same at any width. */
static inline double lmb_group_sum(const float lanes[LMB_GROUP]) {
    double sum = 0;
    for (int i = 0; i < LMB_GROUP; i++) sum += lanes[i];
    return sum;
}

#endif
