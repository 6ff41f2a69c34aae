/* Nodes' local transforms, and the world and joint matrices that follow from them. */
#include "base/check.h"
#include "scene/node.h"

#include <float.h>

bool lmb_check_transform(const lmb_transform *transform, lmb_error *error) {
    return lmb_check_vec3("position", transform->position, FLT_MAX, error) &&
           lmb_check_quat("rotation", transform->rotation, error) &&
           lmb_check_vec3("scale", transform->scale, FLT_MAX, error);
}

lmb_transform lmb_node_transform(const lmb_graph *graph, lmb_node_id node) {
    return lmb_node_get(graph, node) ? *lmb_transform_at(graph, node.index) : lmb_transform_identity();
}

lmb_transform *lmb_node_edit_transform(lmb_graph *graph, lmb_node_id node) {
    return lmb_node_get(graph, node) ? lmb_transform_at(graph, node.index) : NULL;
}

lmb_locals lmb_graph_locals(const lmb_graph *graph) {
    return (lmb_locals){graph->locals, graph->count, graph->has_fixed_scales};
}

bool lmb_node_set_transform(lmb_graph *graph, lmb_node_id node, const lmb_transform *transform, lmb_error *error) {
    lmb_node *found = lmb_node_require(graph, node, error);
    if (!found) return false;
    if (!transform)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node \"%s\": the transform is NULL", lmb_name_of(found));
    if (!lmb_check_transform(transform, error)) {
        lmb_error_prefix(error, "node \"%s\"", lmb_name_of(found));
        return false;
    }
    *lmb_transform_at(graph, node.index) =
        (lmb_transform){transform->position, lmb_quat_keep_unit(transform->rotation), transform->scale};
    return true;
}

lmb_mat4 lmb_node_world(const lmb_graph *graph, lmb_node_id node) {
    const lmb_world_matrix *world = lmb_node_get(graph, node) ? &graph->worlds[node.index] : &lmb_world_identity;
    const float *a = world->axes;
    const double *p = world->position;
    return (lmb_mat4){{a[0], a[1], a[2], 0, a[3], a[4], a[5], 0, a[6], a[7], a[8], 0, //
                       (float)p[0], (float)p[1], (float)p[2], 1}};
}

/* The product of the local transforms from the root down to `index`. Its translation goes to `position` instead. */
static lmb_mat4 plain_world(const lmb_graph *graph, uint32_t index, double position[3]) {
    lmb_mat4 world = lmb_mat4_identity();
    position[0] = position[1] = position[2] = 0;
    for (; index != LMB_NONE; index = lmb_parent_at(graph, index)) {
        lmb_mat4 local = lmb_mat4_from_transform(lmb_transform_at(graph, index));
        double x = position[0], y = position[1], z = position[2];
        for (int r = 0; r < 3; r++) {
            position[r] = local.m[12 + r] + (local.m[r] * x + local.m[4 + r] * y + local.m[8 + r] * z);
            local.m[12 + r] = 0;
        }
        world = lmb_mat4_mul(&local, &world);
    }
    return world;
}

bool lmb_node_rebase(lmb_graph *graph, uint32_t index, uint32_t parent, lmb_error *error) {
    double from[3], to[3];
    lmb_mat4 world = plain_world(graph, index, to), above = plain_world(graph, parent, from), inverse;
    if (!lmb_mat4_inverse(&above, &inverse))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                        "node \"%s\" cannot keep its place beneath \"%s\", which is scaled to nothing",
                        lmb_name_of(lmb_node_at(graph, index)), lmb_name_of(lmb_node_at(graph, parent)));
    for (int r = 0; r < 3; r++) world.m[12 + r] = (float)(to[r] - from[r]);
    lmb_mat4 local = lmb_mat4_mul(&inverse, &world);
    lmb_transform transform = lmb_transform_from_mat4(&local);
    return lmb_node_set_transform(graph, lmb_node_id_at(graph, index), &transform, error);
}

void lmb_skin_matrices(const lmb_graph *graph, const lmb_skin *skin, lmb_vec3 origin, lmb_mat4 *matrices) {
    lmb_mat4 identity = lmb_mat4_identity();
    const double from_origin[3] = {origin.x, origin.y, origin.z};
    /* What a removed joint moved goes with the first that is left, and so keeps its size and stays with the body. */
    uint32_t stand_in = 0;
    while (stand_in + 1 < skin->joint_count && !lmb_node_get(graph, skin->joints[stand_in])) stand_in++;
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        uint32_t from = lmb_node_get(graph, skin->joints[j]) ? j : stand_in;
        lmb_node_id joint = skin->joints[from];
        graph->kernels->times(lmb_node_get(graph, joint) ? &graph->worlds[joint.index] : &lmb_world_identity,
                              skin->inverse_binds ? &skin->inverse_binds[from] : &identity, from_origin, &matrices[j]);
    }
}

void lmb_node_joint_matrices(const lmb_graph *graph, lmb_node_id node, lmb_mat4 *matrices) {
    lmb_skin skin = lmb_node_skin(graph, node);
    lmb_skin_matrices(graph, &skin, lmb_v3(0, 0, 0), matrices);
}
