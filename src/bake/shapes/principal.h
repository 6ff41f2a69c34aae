/* Principal components of a motion: curves in time that all vertices share, and how much of each every vertex has.
 * All the work is on one vertex's own path, so threads have no sums to merge. */
#ifndef LMB_BAKE_SHAPES_PRINCIPAL_H
#define LMB_BAKE_SHAPES_PRINCIPAL_H

#include "bake/draft.h"

/* Common players take 256 targets, which leaves room for a mesh's own. Three seconds at 60 a second always fit. */
enum { LMB_MOST_SHAPES = 192 };

/* A vector for each vertex and frame, as three rows a vertex, padded with zeros. */
typedef struct lmb_paths {
    float *rows;
    size_t stride;
    uint32_t vertex_count, frame_count;
} lmb_paths;

/* Rows like a path's, orthonormal, the most telling first. */
typedef struct lmb_curves {
    float *rows;
    uint32_t count;
} lmb_curves;

typedef struct lmb_shapes {
    lmb_vec3 *offsets; /* [shape][vertex], at a weight of 1. */
    uint32_t count;
    float worst_error;
} lmb_shapes;

bool lmb_paths_create(lmb_arena *arena, uint32_t vertex_count, uint32_t frame_count, lmb_paths *paths,
                      lmb_error *error);

static inline void lmb_paths_put(const lmb_paths *paths, size_t vertex, uint32_t frame, lmb_vec3 value) {
    float *x = paths->rows + 3 * vertex * paths->stride + frame;
    x[0] = value.x;
    x[paths->stride] = value.y;
    x[2 * paths->stride] = value.z;
}

/* More than enough curves to follow the paths within the tolerance, up to `LMB_MOST_SHAPES`. */
bool lmb_curves_find(const lmb_draft *draft, lmb_arena *arena, const lmb_paths *paths, float tolerance,
                     lmb_curves *curves, lmb_error *error);
/* The shapes for as few of the curves as meet the tolerance, or else for all. Each is zero wherever the earlier ones
 * are enough, so that it can be stored sparsely. The paths are spoilt. */
bool lmb_shapes_fit(lmb_arena *arena, const lmb_paths *paths, const lmb_curves *curves, float tolerance,
                    lmb_shapes *shapes, lmb_error *error);
/* [frame][shape], for the first `count` curves. Each shape's greatest is 1, and none is below -1. */
float *lmb_curves_weights(lmb_arena *arena, const lmb_paths *paths, const lmb_curves *curves, uint32_t count,
                          lmb_error *error);

#endif
