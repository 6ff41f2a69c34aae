#include "soft/collider/tree.h"

#include <float.h>

/* Below this, leaves are halved by count, which bounds the depth however they lie. */
enum { DEEPEST_SPATIAL_SPLIT = 40 };

/* Moves those on the low side of the longest axis to the front, and returns how many they are. */
static uint32_t split(lmb_bvh_node *leaves, uint32_t count) {
    lmb_bounds centers = lmb_bounds_empty();
    for (uint32_t i = 0; i < count; i++) centers = lmb_bounds_with_point(centers, lmb_bounds_center(leaves[i].bounds));
    lmb_vec3 sides = lmb_v3_sub(centers.max, centers.min);
    float longest = lmb_bounds_size(centers);
    lmb_vec3 axis = sides.x == longest ? lmb_v3(1, 0, 0) : sides.z == longest ? lmb_v3(0, 0, 1) : lmb_v3(0, 1, 0);
    float middle = lmb_v3_dot(lmb_bounds_center(centers), axis);
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        lmb_bvh_node leaf = leaves[i];
        if (lmb_v3_dot(lmb_bounds_center(leaf.bounds), axis) >= middle) continue;
        leaves[i] = leaves[low];
        leaves[low++] = leaf;
    }
    return low;
}

static void add_nodes(lmb_bvh *tree, lmb_bvh_node *leaves, uint32_t count, int depth) {
    lmb_bvh_node *node = &tree->nodes[tree->count++];
    *node = leaves[0];
    if (count > 1) {
        uint32_t low = depth < DEEPEST_SPATIAL_SPLIT ? split(leaves, count) : 0;
        if (low == 0 || low == count) low = count / 2;
        node->item = LMB_NONE;
        add_nodes(tree, leaves, low, depth + 1);
        add_nodes(tree, leaves + low, count - low, depth + 1);
    }
    node->end = tree->count;
}

void lmb_bvh_build(lmb_bvh *tree, lmb_bvh_node *leaves, uint32_t leaf_count) {
    tree->count = 0;
    if (leaf_count) add_nodes(tree, leaves, leaf_count, 0);
    lmb_bvh_refit(tree);
}

void lmb_bvh_refit(lmb_bvh *tree) {
    for (uint32_t i = tree->count; i-- > 0;) {
        lmb_bvh_node *node = &tree->nodes[i];
        if (node->item == LMB_NONE) node->bounds = lmb_bounds_union(node[1].bounds, tree->nodes[node[1].end].bounds);
    }
}

lmb_bounds lmb_bvh_move(lmb_bounds box, const double by[3]) {
    lmb_vec3 move = lmb_v3((float)by[0], (float)by[1], (float)by[2]);
    return lmb_bvh_grow((lmb_bounds){lmb_v3_add(box.min, move), lmb_v3_add(box.max, move)},
                        2 * FLT_EPSILON * (fabsf(move.x) + fabsf(move.y) + fabsf(move.z)));
}
