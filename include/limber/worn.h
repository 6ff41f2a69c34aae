/* The solids that keep worn cloth out of its wearer. The cloth itself is made and posed with limber/skinned.h. */
#ifndef LIMBER_WORN_H
#define LIMBER_WORN_H

#include <limber/skinned.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A solid that follows a joint: all that lies within `radius` of a core, which is a point for a sphere, a line for a
 *  capsule, or a box for something chunky. It is given in the body's own space, in the pose of `rest_joints`. */
typedef struct lmb_guard {
    uint32_t joint;
    lmb_vec3 position;
    lmb_quat rotation;
    lmb_vec3 half_extents; /**< Of the core. */
    float radius;
} lmb_guard;

/** The body's guards, which at first are fitted to its wearer. Valid until they are replaced, or the body tears or is
 *  removed. NULL, with a count of 0, unless it is worn cloth. */
LMB_API const lmb_guard *lmb_body_guards(const lmb_world *world, lmb_body_id id, uint32_t *count);
/** Replaces them with a copy of these. Where two pinch the cloth, the later wins. Allocates if the body has never had
 *  so many. */
LMB_API bool lmb_body_set_guards(lmb_world *world, lmb_body_id id, const lmb_guard *guards, uint32_t count,
                                 lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
