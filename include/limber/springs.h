/* Spring bones: tails, hair and skirts that swing on top of any animation, on the caller's own joint transforms.
 *
 * A pose is `root`, which places the skeleton in the world, and `animated`, each node's transform relative to its
 * parent before any swing. The root may be NULL, and its rotation and scale all zeros, for none. Every array of
 * transforms has one for each node of the skeleton. */
#ifndef LIMBER_SPRINGS_H
#define LIMBER_SPRINGS_H

#include <limber/spring_rig.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lmb_spring_skeleton {
    const uint32_t *parents;         /**< `LMB_NONE` for a node at the top. A parent may come after its child. */
    const lmb_transform *transforms; /**< The animated pose to start from. A scale of zeros means zero. */
    uint32_t node_count;
} lmb_spring_skeleton;

/** Writes a joint for `bone` and for each node beneath it to `joints`, which has room for one a node, and their number
 *  to `*count`. Each aims at the child that reaches furthest; a leaf carries on as its parent's bone came in.
 *  `settings` may be NULL. The context lends working memory. */
LMB_API bool lmb_spring_fill_chain(const lmb_context *context, const lmb_spring_skeleton *skeleton, uint32_t bone,
                                   const lmb_spring_settings *settings, lmb_spring_joint *joints, uint32_t *count,
                                   lmb_error *error);

/** The swing of one skeleton. Use each from one thread at a time. Only creating one allocates. */
typedef struct lmb_springs lmb_springs;

typedef struct lmb_springs_desc {
    const lmb_context *context;
    lmb_spring_skeleton skeleton;
    lmb_spring_rig rig;
    const lmb_transform *root; /**< Where it starts, at rest. */
    lmb_vec3 gravity;          /**< All zeros means (0, -9.81, 0). */
    bool disable_gravity;
    lmb_vec3 wind;      /**< The air's velocity. */
    float step_seconds; /**< The fixed step of `lmb_springs_update`, from 0.001 to 0.1. 0 means 1/60. */
} lmb_springs_desc;

/** Copies the skeleton and the rig. Fails if the parents form a cycle or an index is out of range. */
LMB_API lmb_springs *lmb_springs_create(const lmb_springs_desc *desc, lmb_error *error);
LMB_API void lmb_springs_destroy(lmb_springs *springs);

/** Advances by a frame of any length to this pose, in fixed steps inside, and writes the swinging pose for the frame's
 *  own time to `posed`, which may be `animated`. Of a longer frame, only the last quarter second is simulated. */
LMB_API bool lmb_springs_update(lmb_springs *springs, double seconds, const lmb_transform *root,
                                const lmb_transform *animated, lmb_transform *posed, lmb_error *error);

/** For a caller with a fixed step of its own, in place of `lmb_springs_update`: one step, of a microsecond to a second,
 *  that ends at this pose. */
LMB_API bool lmb_springs_step(lmb_springs *springs, float seconds, const lmb_transform *root,
                              const lmb_transform *animated, lmb_error *error);
/** Turns the joints of an animated pose by their swing `fraction` of the way through the last step, from 0 to 1. Only
 *  the swing is interpolated, so the pose may be sampled at the frame's own time. */
LMB_API void lmb_springs_apply(const lmb_springs *springs, float fraction, lmb_transform *transforms);

/** Carries the swing and its velocity from the last root that was given to this one, as if nothing had happened. */
LMB_API bool lmb_springs_teleport(lmb_springs *springs, const lmb_transform *root, lmb_error *error);
/** Starts again, at rest in this pose. */
LMB_API bool lmb_springs_reset(lmb_springs *springs, const lmb_transform *root, const lmb_transform *animated,
                               lmb_error *error);

/* These leave the motion as it is, so they can be called every frame. Indices are those of the rig's lists. */

/** Gravity in m/s² and the air's velocity, in the world. Zeros here mean zero. */
LMB_API bool lmb_springs_set_forces(lmb_springs *springs, lmb_vec3 gravity, lmb_vec3 wind, lmb_error *error);
/** Replaces all of that joint's settings; zeros take their defaults again. */
LMB_API bool lmb_springs_set_joint_settings(lmb_springs *springs, uint32_t joint, const lmb_spring_settings *settings,
                                            lmb_error *error);
/** The collider must stay on its node. */
LMB_API bool lmb_springs_set_collider(lmb_springs *springs, uint32_t index, const lmb_spring_collider *collider,
                                      lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
