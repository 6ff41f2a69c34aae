/* A collider, ready for distance queries. A sphere and a capsule are boxes with no width and rounded corners. */
#ifndef LMB_SOFT_SOLID_H
#define LMB_SOFT_SOLID_H

#include <limber/colliders.h>

#include "base/roster.h"

/* Where `lmb_collider_move` has sent it. */
typedef struct lmb_solid_goal {
    lmb_vec3 position;
    lmb_quat rotation;
    lmb_vec3 velocity, spin; /* On the way there. */
    double due;              /* Seconds from the world's present. */
    bool is_set;
    bool follows; /* It came as the one before fell due. */
    bool arrived; /* The last step ended there. */
} lmb_solid_goal;

typedef struct lmb_solid {
    lmb_collider_desc desc;
    lmb_birth birth;
    bool is_plane;
    lmb_vec3 axes[3]; /* A plane's normal is the second. */
    lmb_vec3 half_extents;
    float rounding;
    struct lmb_facets *facets; /* For a mesh, whose `half_extents` are of a box round it and its position. */

    double place[3];               /* `desc.position` is this, rounded. */
    lmb_vec3 last_move, last_turn; /* In the last step, or the present one. A turn is its axis × its angle. */
    lmb_solid_goal goal;
    lmb_impulse received; /* Until the host takes it. */
    bool jumped;          /* It was added or changed since the last step. */

    /* For one step. */
    lmb_bounds bounds;             /* Round all its motion. */
    bool was_astir;                /* So those are due again. */
    uint32_t neighbours, touchers; /* The bodies that share its mass. */
    lmb_impulse kick, last_kick;   /* From all of them. */
} lmb_solid;

/* The speed at which something that starts inside a collider is eased out, in metres per second. */
#define LMB_ESCAPE_SPEED 1.0f

bool lmb_solid_init(lmb_solid *solid, const lmb_collider_desc *desc, lmb_error *error);
/* Completes a mesh collider, which does not own them. */
void lmb_solid_use_facets(lmb_solid *solid, struct lmb_facets *facets, lmb_vec3 scale);
/* The rotation is of unit length. */
void lmb_solid_put(lmb_solid *solid, const double place[3], lmb_quat rotation);
/* By an axis × an angle, in the world's axes. */
lmb_quat lmb_rotation_turned(lmb_quat rotation, lmb_vec3 turn);

/* Contacts follow a turn in straight steps, so bodies may not spin up anything but a ball without limit. */
lmb_vec3 lmb_solid_limit_spin(const lmb_solid *solid, lmb_vec3 spin);
bool lmb_solid_moves(const lmb_solid *solid);
/* In the world, over that much of its motion. Not for a plane. */
lmb_bounds lmb_solid_swept_bounds(const lmb_solid *solid, float seconds);
/* These take a box that is relative to `origin`. The fastest that any of it near there goes, and no more than how far
 * it is from there. */
float lmb_solid_speed(const lmb_solid *solid, const double origin[3], lmb_bounds box);
float lmb_solid_clearance(const lmb_solid *solid, const double origin[3], lmb_bounds box);

/* collider/goal.c: `lmb_collider_move`, and the velocities for one step of it. */
void lmb_solid_head_for(lmb_solid *solid, lmb_vec3 position, lmb_quat rotation, float seconds);
void lmb_solid_steer(lmb_solid *solid, float seconds);

/* Relative to `origin`. For a plane, the point of it that is nearest there. */
lmb_vec3 lmb_solid_center(const lmb_solid *solid, const double origin[3]);
lmb_vec3 lmb_rounded_box_normal(const lmb_solid *solid, lmb_vec3 point, float *distance);

/* The way out from a point relative to the centre, and its distance from the surface, negative inside. */
static inline lmb_vec3 lmb_solid_normal(const lmb_solid *solid, lmb_vec3 point, float *distance) {
    if (!solid->is_plane) return lmb_rounded_box_normal(solid, point, distance);
    *distance = lmb_v3_dot(point, solid->axes[1]);
    return solid->axes[1];
}

static inline lmb_impulse lmb_impulse_add(lmb_impulse a, lmb_impulse b) {
    return (lmb_impulse){lmb_v3_add(a.linear, b.linear), lmb_v3_add(a.angular, b.angular)};
}

/* Half its thickness. */
static inline float lmb_solid_thinnest(const lmb_solid *solid) {
    return solid->rounding + lmb_min(solid->half_extents.x, lmb_min(solid->half_extents.y, solid->half_extents.z));
}

/* From the world's axes to its own, and back. Not for a plane. */
static inline lmb_vec3 lmb_solid_inwards(const lmb_solid *solid, lmb_vec3 v) {
    return lmb_v3(lmb_v3_dot(v, solid->axes[0]), lmb_v3_dot(v, solid->axes[1]), lmb_v3_dot(v, solid->axes[2]));
}

static inline lmb_vec3 lmb_solid_outwards(const lmb_solid *solid, lmb_vec3 v) {
    return lmb_v3_add_scaled(lmb_v3_add_scaled(lmb_v3_scale(solid->axes[0], v.x), solid->axes[1], v.y), solid->axes[2],
                             v.z);
}

/* The turn that a moment gives it. */
static inline lmb_vec3 lmb_solid_turning(const lmb_solid *solid, lmb_vec3 inverse_inertia, lmb_vec3 moment) {
    lmb_vec3 own = lmb_solid_inwards(solid, moment);
    return lmb_solid_outwards(solid,
                              lmb_v3(own.x * inverse_inertia.x, own.y * inverse_inertia.y, own.z * inverse_inertia.z));
}

#endif
