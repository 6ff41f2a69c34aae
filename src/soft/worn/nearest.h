/* The nearest point on a list of triangles that stand still. */
#ifndef LMB_SOFT_WORN_NEAREST_H
#define LMB_SOFT_WORN_NEAREST_H

#include "soft/shape.h"

/* A binary tree kept as a heap: node n has children 2n + 1 and 2n + 2, which each take half of its triangles. */
typedef struct lmb_nearest_index {
    const lmb_vec3 *positions;
    const uint32_t *triangles;
    uint32_t triangle_count;
    uint32_t *order;
    lmb_bounds *boxes;
} lmb_nearest_index;

typedef struct lmb_nearest {
    uint32_t triangle; /* `LMB_NONE` if there are none, and then the distance is infinite. */
    float weights[3];
    lmb_vec3 gap; /* From there to the point that was asked about. */
    float distance;
} lmb_nearest;

/* The caller has set the first three fields. */
bool lmb_nearest_index_build(lmb_nearest_index *index, lmb_arena *arena, lmb_error *error);
lmb_nearest lmb_nearest_to(const lmb_nearest_index *index, lmb_vec3 point);
/* Whether the triangles enclose the point on all sides. They may be of parts that overlap. */
bool lmb_nearest_encloses(const lmb_nearest_index *index, lmb_vec3 point);

#endif
