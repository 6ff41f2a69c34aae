/* The wide loops that narrow two hulls down to the few features that may meet. Masks have a bit for each of up to 16.
 */
#ifndef LMB_SOFT_ISLAND_KERNELS_H
#define LMB_SOFT_ISLAND_KERNELS_H

#include "soft/body.h"
#include "soft/island/pose.h"

#define LMB_LEAST_CROSSING_SINE 0.1f

/* Ridges of one hull. Those past `count` are still some ridge of it. */
typedef struct lmb_ridge_batch {
    uint32_t ridges[LMB_GROUP], count;
} lmb_ridge_batch;

/* One body's hull, if it has one, within reach of another's. */
typedef struct lmb_approach {
    const lmb_hull_pose *ours, *theirs;
    lmb_vec3 offset; /* Takes our points to theirs. */
    float reach;
} lmb_approach;

typedef struct lmb_hull_kernels {
    /* Which of 16 of our hull's points, or else of the body's particles, are within reach of both their boxes. It
     * writes the squared distance to the further. */
    uint32_t (*near_points)(const lmb_approach *two, const lmb_body *body, uint32_t first, float squared[LMB_GROUP]);
    /* Which of these ridges of ours are within reach of their turned box. */
    uint32_t (*near_ridges)(const lmb_approach *two, const lmb_ridge_batch *batch);
    /* For each of ours, which of theirs it passes over or under, by no more than `furthest`. */
    void (*cross)(const lmb_approach *two, const lmb_ridge_batch *ours, const lmb_ridge_batch *theirs, float furthest,
                  uint32_t crossed[LMB_GROUP]);
} lmb_hull_kernels;

LMB_DECLARE_PER_SIMD(lmb_hull_kernels, lmb_hull_kernels);

#endif
