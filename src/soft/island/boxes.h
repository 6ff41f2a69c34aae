/* A tree of boxes, for finding those that overlap another. */
#ifndef LMB_SOFT_ISLAND_BOXES_H
#define LMB_SOFT_ISLAND_BOXES_H

#include <limber/math.h>

/* Nodes are in depth-first order, so a search needs no stack: it goes on to the next node, or to `after`. */
typedef struct lmb_box_node {
    uint32_t after;
    uint32_t first, count; /* A leaf's items, as places in the order. `count` is 0 for a branch. */
} lmb_box_node;

/* Rearranges `order`, which lists the boxes to take, and fills fewer than 2 × `count` nodes. Returns how many. */
uint32_t lmb_box_tree_build(lmb_box_node *nodes, uint32_t *order, uint32_t count, const lmb_bounds *boxes,
                            uint32_t leaf_size);
/* Given the leaves' bounds, fills in the branches'. */
void lmb_box_tree_fit(const lmb_box_node *nodes, uint32_t node_count, lmb_bounds *bounds);

static inline bool lmb_boxes_overlap(const lmb_bounds *a, const lmb_bounds *b) {
    return (a->min.x <= b->max.x) & (b->min.x <= a->max.x) & (a->min.y <= b->max.y) & (b->min.y <= a->max.y) &
           (a->min.z <= b->max.z) & (b->min.z <= a->max.z);
}

static inline lmb_bounds lmb_box_round(lmb_vec3 a, lmb_vec3 b) {
    return (lmb_bounds){lmb_v3_min(a, b), lmb_v3_max(a, b)};
}

/* Moved, and grown on every side. */
static inline lmb_bounds lmb_box_placed(lmb_bounds box, lmb_vec3 move, float growth) {
    lmb_vec3 more = {growth, growth, growth};
    return (lmb_bounds){lmb_v3_sub(lmb_v3_add(box.min, move), more), lmb_v3_add(lmb_v3_add(box.max, move), more)};
}

static inline float lmb_box_distance_squared(const lmb_bounds *box, lmb_vec3 point) {
    lmb_vec3 out = lmb_v3_sub(point, lmb_v3_min(lmb_v3_max(point, box->min), box->max));
    return lmb_v3_dot(out, out);
}

/* For going through the lanes that a wide test has passed. `bits` is not zero. */
static inline uint32_t lmb_lowest_bit(uint32_t bits) {
    static const uint8_t by_de_bruijn[32] = {0,  1,  28, 2,  29, 14, 24, 3, 30, 22, 20, 15, 25, 17, 4,  8,
                                             31, 27, 13, 23, 21, 19, 16, 7, 26, 12, 18, 6,  11, 5,  10, 9};
    return by_de_bruijn[(bits & (0u - bits)) * 0x077CB531u >> 27];
}

#endif
