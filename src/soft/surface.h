/* A caller's surface, decoded and checked, on its way to becoming a rest shape. */
#ifndef LMB_SOFT_SURFACE_H
#define LMB_SOFT_SURFACE_H

#include "soft/shape.h"

typedef struct lmb_soft_surface {
    const lmb_soft_surface_desc *desc;
    lmb_vec3 *positions;
    const uint32_t *triangles;
    uint32_t vertex_count, triangle_count;
    bool *used;        /* Per vertex: it is in a triangle. */
    lmb_bounds bounds; /* Of those. */
} lmb_soft_surface;

/* Gives the shape a particle for each distinct place, with room for one more, and its triangles, spacing, riders and
 * fans. */
bool lmb_weld_surface(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                      lmb_arena *scratch, lmb_error *error);

/* Each is a `build` of soft/rules.h. */
bool lmb_build_sheet(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                     lmb_arena *scratch, lmb_error *error);
bool lmb_build_cage(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                    lmb_arena *scratch, lmb_error *error);

#endif
