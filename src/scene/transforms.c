/* Nodes' local transforms, and the world and joint matrices that follow from them. */
#include "base/check.h"
#include "base/parallel.h"
#include "scene/node.h"

#include <float.h>

enum { NODES_PER_TASK = 512 };

bool lmb_check_transform(const lmb_transform *transform, lmb_error *error) {
    return lmb_check_vec3("position", transform->position, FLT_MAX, error) &&
           lmb_check_quat("rotation", transform->rotation, error) &&
           lmb_check_vec3("scale", transform->scale, FLT_MAX, error);
}

lmb_transform lmb_node_transform(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node *found = lmb_node_get(graph, node);
    return found ? found->transform : lmb_transform_identity();
}

lmb_transform *lmb_node_edit_transform(lmb_graph *graph, lmb_node_id node) {
    lmb_node *found = lmb_node_get(graph, node);
    return found ? &found->transform : NULL;
}

bool lmb_node_set_transform(lmb_graph *graph, lmb_node_id node, const lmb_transform *transform, lmb_error *error) {
    lmb_node *found = lmb_node_require(graph, node, error);
    if (!found) return false;
    if (!transform) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "node \"%s\": the transform is NULL", found->name);
    if (!lmb_check_transform(transform, error)) {
        lmb_error_prefix(error, "node \"%s\"", found->name);
        return false;
    }
    found->transform = (lmb_transform){transform->position, lmb_quat_keep_unit(transform->rotation), transform->scale};
    return true;
}

static inline lmb_vec3 world_direction(const lmb_node *node, const float v[3]) {
    const lmb_vec3 *axes = node->world_axes;
    return lmb_v3_add_scaled(lmb_v3_add_scaled(lmb_v3_scale(axes[0], v[0]), axes[1], v[1]), axes[2], v[2]);
}

static inline void world_point(const lmb_node *node, const float v[3], double point[3]) {
    const lmb_vec3 *axes = node->world_axes;
    double x = v[0], y = v[1], z = v[2];
    point[0] = node->world_position[0] + (axes[0].x * x + axes[1].x * y + axes[2].x * z);
    point[1] = node->world_position[1] + (axes[0].y * x + axes[1].y * y + axes[2].y * z);
    point[2] = node->world_position[2] + (axes[0].z * x + axes[1].z * y + axes[2].z * z);
}

/* The node's world matrix × `local`, relative to `origin`. */
static lmb_mat4 world_times(const lmb_node *node, const lmb_mat4 *local, lmb_vec3 origin) {
    lmb_vec3 x = world_direction(node, local->m), y = world_direction(node, local->m + 4);
    lmb_vec3 z = world_direction(node, local->m + 8);
    double point[3];
    world_point(node, local->m + 12, point);
    lmb_vec3 p = {(float)(point[0] - origin.x), (float)(point[1] - origin.y), (float)(point[2] - origin.z)};
    return (lmb_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, p.x, p.y, p.z, 1}};
}

/* Stands for the parent of a root, and for a node that is gone. */
static const lmb_node WORLD = {.world_axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static void update_subtree(const lmb_graph *graph, uint32_t root) {
    for (uint32_t index = root; index != LMB_NONE; index = lmb_walk_on(graph, root, index)) {
        lmb_node *node = lmb_node_at(graph, index);
        const lmb_node *parent = node->parent == LMB_NONE ? &WORLD : lmb_node_at(graph, node->parent);
        lmb_mat4 local = lmb_mat4_from_transform(&node->transform);
        world_point(parent, local.m + 12, node->world_position);
        if (node->gyroscope)
            lmb_gyroscope_steady(node, parent);
        else
            for (size_t axis = 0; axis < 3; axis++)
                node->world_axes[axis] = world_direction(parent, local.m + 4 * axis);
    }
}

void lmb_graph_update_subtree(lmb_graph *graph, lmb_node_id root) {
    if (lmb_node_get(graph, root)) update_subtree(graph, root.index);
}

static void update_trees_rooted_in(void *data, uint32_t first, uint32_t end) {
    const lmb_graph *graph = data;
    for (uint32_t index = first; index < end; index++) {
        const lmb_node *node = lmb_slots_at(&graph->nodes, index);
        if (node && node->parent == LMB_NONE) update_subtree(graph, index);
    }
}

void lmb_graph_update(lmb_graph *graph) {
    lmb_parallel_for(graph->context, graph->nodes.count, NODES_PER_TASK, update_trees_rooted_in, graph);
}

lmb_mat4 lmb_node_world(const lmb_graph *graph, lmb_node_id node) {
    const lmb_node *found = lmb_node_get(graph, node);
    lmb_mat4 identity = lmb_mat4_identity();
    return found ? world_times(found, &identity, lmb_v3(0, 0, 0)) : identity;
}

/* The product of the local transforms from the root down to `index`. Its translation goes to `position` instead. */
static lmb_mat4 plain_world(const lmb_graph *graph, uint32_t index, double position[3]) {
    lmb_mat4 world = lmb_mat4_identity();
    position[0] = position[1] = position[2] = 0;
    for (; index != LMB_NONE; index = lmb_node_at(graph, index)->parent) {
        lmb_mat4 local = lmb_mat4_from_transform(&lmb_node_at(graph, index)->transform);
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
                        lmb_node_at(graph, index)->name, lmb_node_at(graph, parent)->name);
    for (int r = 0; r < 3; r++) world.m[12 + r] = (float)(to[r] - from[r]);
    lmb_mat4 local = lmb_mat4_mul(&inverse, &world);
    lmb_transform transform = lmb_transform_from_mat4(&local);
    return lmb_node_set_transform(graph, lmb_node_id_at(graph, index), &transform, error);
}

void lmb_skin_matrices(const lmb_graph *graph, const lmb_skin *skin, lmb_vec3 origin, lmb_mat4 *matrices) {
    lmb_mat4 identity = lmb_mat4_identity();
    /* What a removed joint moved goes with the first that is left, and so keeps its size and stays with the body. */
    uint32_t stand_in = 0;
    while (stand_in + 1 < skin->joint_count && !lmb_node_get(graph, skin->joints[stand_in])) stand_in++;
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        const lmb_node *joint = lmb_node_get(graph, skin->joints[j]);
        uint32_t from = joint ? j : stand_in;
        if (!joint) joint = lmb_node_get(graph, skin->joints[from]);
        matrices[j] =
            world_times(joint ? joint : &WORLD, skin->inverse_binds ? &skin->inverse_binds[from] : &identity, origin);
    }
}

void lmb_node_joint_matrices(const lmb_graph *graph, lmb_node_id node, lmb_mat4 *matrices) {
    lmb_skin skin = lmb_node_skin(graph, node);
    lmb_skin_matrices(graph, &skin, lmb_v3(0, 0, 0), matrices);
}
