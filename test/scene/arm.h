/* A skinned arm along x, for the tests of copies and skeletons:
 *
 *     Arm
 *       Upper (at the origin) > Twist (in no skin) > Lower (at x = 1)
 *       Skin, Sleeve (one mesh, on Upper and Lower)
 */
#ifndef TEST_SCENE_ARM_H
#define TEST_SCENE_ARM_H

#include "support/expect.h"

enum { ARM_VERTICES = 6 };

typedef struct arm {
    lmb_graph *graph;
    lmb_node_id root, upper, twist, lower, skin, sleeve;
} arm;

/* Its first triangle follows Upper. Its second follows Lower, and ends at the hand, (2, 0, 0). Free it by destroying
 * its graph. */
bool arm_try_create(const lmb_context *context, arm *made, lmb_error *error);
arm arm_create(const lmb_context *context);
/* Where the skin node has the hand, after an update. */
lmb_vec3 arm_hand(lmb_graph *graph, lmb_node_id skin);

void set_pose(lmb_graph *graph, lmb_node_id node, lmb_vec3 position, float turn_about_z, lmb_vec3 scale);

static inline bool same_node(lmb_node_id a, lmb_node_id b) {
    return a.index == b.index && a.generation == b.generation;
}

#endif
