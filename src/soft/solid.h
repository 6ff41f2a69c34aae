/* A collider, ready for distance queries. A sphere and a capsule are boxes with no width and rounded corners. */
#ifndef LMB_SOFT_SOLID_H
#define LMB_SOFT_SOLID_H

#include <limber/colliders.h>

#include "base/roster.h"

typedef struct lmb_solid {
    lmb_collider_desc desc;
    lmb_birth birth;
    bool is_plane;
    lmb_vec3 axes[3]; /* A plane's normal is the second. */
    lmb_vec3 half_extents;
    float rounding;
} lmb_solid;

/* The speed at which something that starts inside a collider is eased out, in metres per second. */
#define LMB_ESCAPE_SPEED 1.0f

bool lmb_solid_init(lmb_solid *solid, const lmb_collider_desc *desc, lmb_error *error);
/* Relative to `origin`. For a plane, the point of it that is nearest there. */
lmb_vec3 lmb_solid_center(const lmb_solid *solid, const double origin[3]);
lmb_vec3 lmb_rounded_box_normal(const lmb_solid *solid, lmb_vec3 point, float *distance);

/* The way out from a point relative to the centre, and its distance from the surface, negative inside. */
static inline lmb_vec3 lmb_solid_normal(const lmb_solid *solid, lmb_vec3 point, float *distance) {
    if (!solid->is_plane) return lmb_rounded_box_normal(solid, point, distance);
    *distance = lmb_v3_dot(point, solid->axes[1]);
    return solid->axes[1];
}

#endif
