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

/* A fan is the triangles round a particle that one authored normal covers. It is kept as a word that counts them, and
 * then each one's far side, or rim, as two particles. Those count from the vertex's own, so that like fans are kept
 * once, and share a word where all of the fan's fit. */
typedef struct lmb_fan {
    uint32_t center, rim_count;
    bool wide;
    const uint32_t *rims;
} lmb_fan;

enum { LMB_NARROW_RIM_BIAS = 0x8000 };

/* Of a vertex that has one. */
static inline lmb_fan lmb_fan_at(const lmb_rest_shape *shape, uint32_t vertex) {
    const uint32_t *words = shape->fans + shape->fan_of[vertex];
    return (lmb_fan){shape->view.embedding[vertex].particles[0], words[0] >> 1, words[0] & 1, words + 1};
}

typedef struct lmb_rim {
    uint32_t from, to;
} lmb_rim;

static inline lmb_rim lmb_fan_rim(const lmb_fan *fan, size_t rim) {
    uint32_t base = fan->center - LMB_NARROW_RIM_BIAS;
    if (fan->wide) return (lmb_rim){base + fan->rims[2 * rim], base + fan->rims[2 * rim + 1]};
    return (lmb_rim){base + (fan->rims[rim] & 0xFFFF), base + (fan->rims[rim] >> 16)};
}

/* Fills the shape's fans, and rewrites its normals and tangents in their frames. It needs its embedding. */
bool lmb_build_fans(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_arena *scratch, lmb_error *error);
/* The reverse, for directions and riders that were copied from the vertices `sources` of a shape with fans. */
bool lmb_leave_frames(lmb_rest_shape *shape, const lmb_rest_shape *from, const uint32_t *sources, lmb_arena *scratch,
                      lmb_error *error);
/* At right angles and of unit length, even if the vertex's fan has collapsed or it has none. */
lmb_frame lmb_fan_frame(const lmb_rest_shape *shape, uint32_t vertex, const lmb_vec4 *positions);

#endif
