/* A caller's surface, decoded and checked, on its way to becoming a rest shape. */
#ifndef LMB_SOFT_SURFACE_H
#define LMB_SOFT_SURFACE_H

#include "soft/shape.h"
#include "soft/sides.h"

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

/* A sheet's edge is as stiff as the area beside it ÷ its length squared (Van Gelder 1998), which gives the sheet the
 * same stiffness at any resolution. This is one triangle's part of that. */
static inline float lmb_sheet_wing_share(const lmb_vec3 *positions, const lmb_side *side) {
    float length = lmb_v3_length(lmb_v3_sub(positions[side->high], positions[side->low]));
    return lmb_face_area(positions, (const uint32_t[]){side->low, side->high, side->apex}) / (length * length);
}

static inline float lmb_sheet_edge_weight(float wing_shares) { return lmb_clamp(wing_shares, 0.1f, 4); }

/* Each is a `build` of soft/rules.h. */
bool lmb_build_sheet(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                     lmb_arena *scratch, lmb_error *error);
bool lmb_build_cage(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                    lmb_arena *scratch, lmb_error *error);

#endif
