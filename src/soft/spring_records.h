/* What is kept for each spring bone.
 *
 * The bones of a level lie side by side in packs, each as wide as the kernels' lanes. A record is floats alone, and a
 * pack holds a row of lanes for each. So a kernel sees these types with wide fields, and other code copies one bone's
 * record in and out. */
#ifndef LMB_SOFT_SPRING_RECORDS_H
#define LMB_SOFT_SPRING_RECORDS_H

#include <limber/math.h>

#ifdef LMB_SPRING_KERNELS
#include "base/wide.h"
typedef lmb_wide lmb_each;
typedef lmb_wide3 lmb_each3;
typedef lmb_wide4 lmb_each4;
#else
typedef float lmb_each;
typedef lmb_vec3 lmb_each3;
typedef lmb_quat lmb_each4;
#endif

/* Its place in its chain, and its settings with the defaults filled in. A flag is 0 or 1. */
typedef struct lmb_spring_bone {
    lmb_each3 tail;
    lmb_each radius, least_cosine;
    lmb_each party; /* The first lane of its pack that meets the same colliders. */
    lmb_each is_first, is_vrm, has_center;

    lmb_each3 vrm_gravity;
    lmb_each vrm_stiffness, vrm_drag;

    lmb_each reach;      /* The longest way through this bone from the chain's root to a tip, in its own lengths. */
    lmb_each stiffening; /* Its frequency over the tip's. */
    lmb_each tip_rate;   /* Radians a second. */
    lmb_each damping_ratio, air_drag, gravity_scale;
    lmb_each limits_droop;
} lmb_spring_bone;

/* What it carries from one step to the next. */
typedef struct lmb_swing {
    lmb_each3 direction;               /* Zero while the bone has no length. */
    lmb_each3 velocity;                /* Of the direction. Under VRM's rule, the tail's last stride instead. */
    lmb_each3 target;                  /* The animated direction. Under VRM's rule, the tail instead. */
    lmb_each3 anchor, anchor_velocity; /* Of the joint that its chain hangs from. */
    lmb_each4 offsets[2];              /* From the animated rotation, in the parent's space: before and after a step. */
} lmb_swing;

typedef struct lmb_each_frame {
    lmb_each3 x, y, z, origin;
} lmb_each_frame;

/* What lasts while its level is stepped. */
typedef struct lmb_spring_work {
    lmb_each3 head, rest; /* Where it starts and points on its swinging parent, before its own swing. */
    lmb_each length, radius;
    lmb_each_frame parent;
    lmb_each parent_scale;
    lmb_each3 local_rest; /* `rest` in the parent's space, times that scale, so that it is near unit length. */
    lmb_each4 rotation;   /* These two are the animated ones. */
    lmb_each3 scale;

    /* These are kept only if the springs `track_animation`. */
    lmb_each3 target, animated_tail; /* Where it points and ends with no swing above it either. */
    lmb_each3 anchor_shift;          /* In the world. */
    lmb_each3 unhindered;            /* Its direction before colliders, links and limits. */
    lmb_each3 target_velocity;
} lmb_spring_work;

#endif
