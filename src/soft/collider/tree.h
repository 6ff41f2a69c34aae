/* A hierarchy of boxes, over a mesh's triangles or a world's colliders. */
#ifndef LMB_SOFT_COLLIDER_TREE_H
#define LMB_SOFT_COLLIDER_TREE_H

#include <limber/math.h>

/* Nodes are stored depth first, so a walk needs no stack. */
typedef struct lmb_bvh_node {
    lmb_bounds bounds;
    uint32_t item; /* `LMB_NONE` for a branch. */
    uint32_t end;  /* The first node that is not beneath it. */
} lmb_bvh_node;

typedef struct lmb_bvh {
    lmb_bvh_node *nodes; /* Room for two an item. */
    uint32_t count;
} lmb_bvh;

/* `leaves` give each item and its bounds, and are left in another order. */
void lmb_bvh_build(lmb_bvh *tree, lmb_bvh_node *leaves, uint32_t leaf_count);
/* After the bounds of its leaves have changed. */
void lmb_bvh_refit(lmb_bvh *tree);

static inline bool lmb_bvh_overlap(lmb_bounds a, lmb_bounds b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y && a.min.z <= b.max.z &&
           b.min.z <= a.max.z;
}

static inline lmb_bounds lmb_bvh_grow(lmb_bounds box, float by) {
    return (lmb_bounds){lmb_v3_sub(box.min, lmb_v3(by, by, by)), lmb_v3_add(box.max, lmb_v3(by, by, by))};
}

/* Grown by as much as the sums round off. */
lmb_bounds lmb_bvh_move(lmb_bounds box, const double by[3]);

/* The next item that meets the box, or `LMB_NONE`. Start `*cursor` at 0. */
static inline uint32_t lmb_bvh_next(const lmb_bvh *tree, lmb_bounds box, uint32_t *cursor) {
    while (*cursor < tree->count) {
        const lmb_bvh_node *node = &tree->nodes[*cursor];
        bool meets = lmb_bvh_overlap(node->bounds, box);
        *cursor = meets ? *cursor + 1 : node->end;
        if (meets && node->item != LMB_NONE) return node->item;
    }
    return LMB_NONE;
}

#endif
