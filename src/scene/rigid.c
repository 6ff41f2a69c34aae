/* Rigid skeletons: those whose bones turn and move but do not scale. */
#include <limber/support.h>

#include "scene/node.h"

/* Above the rounding of a long chain of bones, and below what shows. */
static const float tolerance = 1e-4f;

/* Marks for the joints of one skin and the nodes above them. */
enum { UNMARKED, BONE, ABOVE_BONES };

static uint32_t parent_of_joint(const lmb_graph *graph, lmb_node_id joint) {
    return lmb_node_get(graph, joint) ? lmb_parent_at(graph, joint.index) : LMB_NONE;
}

/* Gives the nodes from `start` up to the next marked one that one's mark, so no node is climbed past twice. */
static void mark_upwards(lmb_graph *graph, uint32_t start) {
    uint32_t end = start;
    while (end != LMB_NONE && !lmb_node_at(graph, end)->mark) end = lmb_parent_at(graph, end);
    uint8_t mark = end == LMB_NONE ? ABOVE_BONES : lmb_node_at(graph, end)->mark;
    for (uint32_t index = start; index != end; index = lmb_parent_at(graph, index))
        lmb_node_at(graph, index)->mark = mark;
}

/* Also clears the marks. */
static void fix_marked_bones(lmb_graph *graph, uint32_t index, uint32_t root) {
    while (index != LMB_NONE && lmb_node_at(graph, index)->mark) {
        lmb_node *node = lmb_node_at(graph, index);
        if (node->mark == BONE && index != root) {
            lmb_transform_at(graph, index)->scale = lmb_v3(1, 1, 1);
            node->fixed_scale = graph->has_fixed_scales = true;
        }
        node->mark = UNMARKED;
        index = lmb_parent_at(graph, index);
    }
}

/* The nodes above the joints keep their scale: it often carries the model's unit, and it scales all bones alike. */
static void make_rigid(lmb_graph *graph, const lmb_skin *skin, uint32_t root) {
    for (uint32_t j = 0; j < skin->joint_count; j++)
        if (lmb_node_get(graph, skin->joints[j])) lmb_node_at(graph, skin->joints[j].index)->mark = BONE;
    for (uint32_t j = 0; j < skin->joint_count; j++) mark_upwards(graph, parent_of_joint(graph, skin->joints[j]));
    for (uint32_t j = 0; j < skin->joint_count; j++)
        if (lmb_node_get(graph, skin->joints[j])) fix_marked_bones(graph, skin->joints[j].index, root);
}

bool lmb_node_ensure_rigid_skeleton(lmb_graph *graph, lmb_node_id root, lmb_error *error) {
    const lmb_node *top = lmb_node_require(graph, root, error);
    if (!top) return false;
    const lmb_node_id *done = NULL;
    for (uint32_t index = root.index; index != LMB_NONE; index = lmb_walk_on(graph, root.index, index)) {
        lmb_skin skin = lmb_node_skin(graph, lmb_node_id_at(graph, index));
        if (!skin.joint_count || skin.joints == done) continue;
        make_rigid(graph, &skin, root.index);
        done = skin.joints;
    }
    return done || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node \"%s\" has no skin on or beneath it", lmb_name_of(top));
}

bool lmb_node_has_fixed_scale(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node *found = lmb_node_get(graph, node);
    return found && found->fixed_scale;
}

static lmb_mat4 joint_matrix(const lmb_graph *graph, const lmb_skin *skin, uint32_t joint) {
    lmb_skin one = {skin->joints + joint, skin->inverse_binds ? skin->inverse_binds + joint : NULL, 1};
    lmb_mat4 matrix;
    lmb_skin_matrices(graph, &one, lmb_v3(0, 0, 0), &matrix);
    return matrix;
}

static bool only_turns(const lmb_mat4 *matrix) {
    const float *m = matrix->m;
    lmb_vec3 axes[3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    for (int a = 0; a < 3; a++)
        for (int b = 0; b <= a; b++)
            if (!(fabsf(lmb_v3_dot(axes[a], axes[b]) - (a == b)) <= tolerance)) return false;
    return !lmb_mat4_mirrors(matrix);
}

/* Whether the joints differ only by turns and moves, for a mesh that `bind` has been applied to already. */
static bool is_rigid_after(const lmb_graph *graph, const lmb_skin *skin, lmb_mat4 bind) {
    lmb_mat4 first = joint_matrix(graph, skin, 0), to_first, unbind;
    if (!lmb_mat4_inverse(&first, &to_first) || !lmb_mat4_inverse(&bind, &unbind)) return false;
    to_first = lmb_mat4_mul(&bind, &to_first);
    for (uint32_t j = 1; j < skin->joint_count; j++) {
        lmb_mat4 joint = joint_matrix(graph, skin, j), relative = lmb_mat4_mul(&to_first, &joint);
        relative = lmb_mat4_mul(&relative, &unbind);
        if (!only_turns(&relative)) return false;
    }
    return true;
}

/* A mesh that was bound under an uneven scale has that scale in every inverse bind matrix. */
bool lmb_node_skin_is_rigid(const lmb_graph *graph, lmb_node_id node) {
    lmb_skin skin = lmb_node_skin(graph, node);
    return skin.joint_count && (is_rigid_after(graph, &skin, lmb_mat4_identity()) ||
                                (skin.inverse_binds && is_rigid_after(graph, &skin, skin.inverse_binds[0])));
}
