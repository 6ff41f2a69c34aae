#ifndef LMB_DEFORM_POSE_BOUNDS_H
#define LMB_DEFORM_POSE_BOUNDS_H

#include "mesh/envelope.h"

/* A box that holds every vertex of the envelope's mesh, morphed by one weight per target and then skinned. `joints` may
 * be NULL. It is not finite if the pose overflows. */
lmb_bounds lmb_pose_bounds(const lmb_envelope *envelope, const float *weights, const lmb_mat4 *joints,
                           bool dual_quaternions);

#endif
