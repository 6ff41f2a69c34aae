#include "soft/island/boxes.h"

/* Below this depth lists are halved as they stand, so that no scattering of boxes makes the tree deep. */
enum { DEEPEST_SPLIT_BY_PLACE = 40 };

typedef struct builder {
    lmb_box_node *nodes;
    uint32_t *order;
    const lmb_bounds *boxes;
    uint32_t leaf_size, node_count;
} builder;

static float along(lmb_vec3 v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

/* Moves the boxes in the lower half of the longest side to the front, and returns how many they are. */
static uint32_t split(const lmb_bounds *boxes, uint32_t *order, uint32_t count) {
    lmb_bounds centers = lmb_bounds_empty();
    for (uint32_t i = 0; i < count; i++) centers = lmb_bounds_with_point(centers, lmb_bounds_center(boxes[order[i]]));
    lmb_vec3 sides = lmb_v3_sub(centers.max, centers.min);
    int axis = sides.x >= sides.y && sides.x >= sides.z ? 0 : sides.y >= sides.z ? 1 : 2;
    float middle = along(lmb_bounds_center(centers), axis);
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = order[i];
        if (!(along(lmb_bounds_center(boxes[item]), axis) < middle)) continue;
        order[i] = order[low];
        order[low++] = item;
    }
    return low;
}

static void build(builder *b, uint32_t first, uint32_t count, int depth) {
    lmb_box_node *node = &b->nodes[b->node_count++];
    *node = (lmb_box_node){.first = first, .count = count <= b->leaf_size ? count : 0};
    if (!node->count) {
        uint32_t low = depth < DEEPEST_SPLIT_BY_PLACE ? split(b->boxes, b->order + first, count) : 0;
        if (low == 0 || low == count) low = count / 2;
        build(b, first, low, depth + 1);
        build(b, first + low, count - low, depth + 1);
    }
    node->after = b->node_count;
}

uint32_t lmb_box_tree_build(lmb_box_node *nodes, uint32_t *order, uint32_t count, const lmb_bounds *boxes,
                            uint32_t leaf_size) {
    builder b = {nodes, order, boxes, leaf_size, 0};
    if (count) build(&b, 0, count, 0);
    return b.node_count;
}

void lmb_box_tree_fit(const lmb_box_node *nodes, uint32_t node_count, lmb_bounds *bounds) {
    for (uint32_t n = node_count; n--;)
        if (!nodes[n].count) bounds[n] = lmb_bounds_union(bounds[n + 1], bounds[nodes[n + 1].after]);
}
