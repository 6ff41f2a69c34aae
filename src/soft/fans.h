/* How a sheet turns its normals. Each vertex keeps its authored normal and tangent in a frame that the triangles round
 * it carry along, so the shading at rest is exactly the artist's. Vertices that share a place and a normal share a
 * frame, which hides UV seams and keeps hard edges hard. */
#ifndef LMB_SOFT_FANS_H
#define LMB_SOFT_FANS_H

#include "soft/surface.h"

typedef struct lmb_frame {
    lmb_vec3 x, y, z;
} lmb_frame;

static inline lmb_vec3 lmb_frame_apply(const lmb_frame *frame, lmb_vec3 v) {
    return lmb_v3_add_scaled(lmb_v3_add_scaled(lmb_v3_scale(frame->x, v.x), frame->y, v.y), frame->z, v.z);
}

/* Fills the shape's fans, and rewrites its normals and tangents in their frames. It needs its embedding. */
bool lmb_build_fans(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_arena *scratch, lmb_error *error);
/* The reverse, for directions and riders that were copied from the vertices `sources` of a shape with fans. */
bool lmb_leave_frames(lmb_rest_shape *shape, const lmb_rest_shape *from, const uint32_t *sources, lmb_arena *scratch,
                      lmb_error *error);
/* At right angles and of unit length, even if the fan has collapsed. */
lmb_frame lmb_fan_frame(const lmb_rest_shape *shape, uint32_t fan, const lmb_vec4 *positions);

#endif
