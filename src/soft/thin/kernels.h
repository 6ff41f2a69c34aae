/* The wide loops of thin contact. */
#ifndef LMB_SOFT_THIN_KERNELS_H
#define LMB_SOFT_THIN_KERNELS_H

#include "soft/thin/state.h"

/* Some features of one kind, of one patch. */
typedef struct lmb_feature_range {
    const lmb_features *features;
    uint32_t first, count;
    const lmb_bounds *box;
} lmb_feature_range;

typedef struct lmb_measure_job {
    lmb_pair_group *groups;
    float progress; /* Through the window. */
} lmb_measure_job;

typedef struct lmb_thin_kernels {
    /* Sets `at` and `travel`, for points that are particles. `drift` is the island's, since the last time. */
    void (*locate)(lmb_thin *thin, lmb_vec3 drift);
    /* The furthest that a point is from its path, squared. */
    float (*stray)(const lmb_thin *thin, float progress, lmb_vec3 drift);
    /* Sets the features' boxes and the faces' normals. */
    void (*fit)(lmb_thin *thin, float growth);
    /* Lists the features whose boxes overlap, and returns how many pairs they are. */
    uint32_t (*match)(lmb_feature_range a, lmb_feature_range b, uint32_t (*pairs)[2]);
    /* Sets `normal` and `found_at`, and returns the lanes that may come within `gap` + `slack` along their paths. A
     * point that is right on a face takes the side that `lean`, 1 or -1, gives it. */
    uint32_t (*sift)(lmb_pair_group *group, float slack, float lean);
    /* For a body against itself: narrows the gaps of what is close at rest, and drops what touches there. */
    void (*narrow)(lmb_pair_group *group);
    /* The lanes whose edge, the first two corners, is through their face. */
    uint32_t (*pierce)(const lmb_vec4 *a, const lmb_vec4 *b, uint32_t corners[5][LMB_GROUP]);
    /* Takes an `lmb_measure_job`, and brings its groups up to date with `at`. */
    lmb_range_task *measure;
} lmb_thin_kernels;

LMB_DECLARE_PER_SIMD(lmb_thin_kernels, lmb_thin_kernels);

#endif
