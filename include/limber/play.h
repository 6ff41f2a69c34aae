/* Bodies as things to play with: pushing and steering them, and asking where they are. */
#ifndef LIMBER_PLAY_H
#define LIMBER_PLAY_H

#include <limber/soft.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A body taken as a whole, in the world, as the last step left it. */
typedef struct lmb_bulk_motion {
    float mass;
    lmb_vec3 center, velocity; /**< Of its mass. */
    bool grounded;             /**< A collider or another body bears it from below. */
} lmb_bulk_motion;

/** All zeros if the id is stale. */
LMB_API lmb_bulk_motion lmb_body_motion(const lmb_world *world, lmb_body_id id);

/** Adds that momentum at once, in N·s, evenly through the body. At a `point` in the world, which may be NULL, it spins
 *  the body as it would a rigid one; `lmb_body_poke` dents instead. Pins take their share away, and a poke body all. */
LMB_API bool lmb_body_add_impulse(lmb_world *world, lmb_body_id id, lmb_vec3 impulse, const lmb_vec3 *point,
                                  lmb_error *error);

/* These two act in every step until they are changed, so it does not matter how many steps a frame takes. */

/** In newtons, spread over the body as its weight is. */
LMB_API bool lmb_body_set_force(lmb_world *world, lmb_body_id id, lmb_vec3 force, lmb_error *error);

typedef struct lmb_target_velocity {
    lmb_vec3 velocity;
    float max_acceleration; /**< m/s². 0 means no limit. It must overcome friction to move a body at all. */
    bool free_vertical; /**< Motion along gravity, or along y without it, is left alone: the body falls and jumps. */
} lmb_target_velocity;

/** Drives the velocity of the body's centre towards the target, and leaves its wobble and spin. NULL stops that. */
LMB_API bool lmb_body_set_target_velocity(lmb_world *world, lmb_body_id id, const lmb_target_velocity *target,
                                          lmb_error *error);

/** How much a body feels of being carried about. `inertia`, from 0 to 1 and 1 at first, is the share that it feels of
 *  the moves of its place, by `lmb_body_move_pins` or with its joints; it is teleported the rest of the way. `travel`
 *  is a velocity in the world that it feels through the air, and that does not move it. */
LMB_API bool lmb_body_set_felt_motion(lmb_world *world, lmb_body_id id, float inertia, lmb_vec3 travel,
                                      lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
