/* Each hull's ridges are sifted against the other's turned box, and those that are left meet 16 against 16. */
#include "soft/island/ridges.h"

static void cross_batches(const lmb_ridge_search *search, const lmb_ridge_batch *ours, lmb_ridge_batch *theirs) {
    uint32_t crossed[LMB_GROUP];
    search->kernels->cross(&search->two, ours, theirs, search->furthest, crossed);
    for (uint32_t i = 0; i < ours->count; i++)
        for (uint32_t bits = crossed[i]; bits; bits &= bits - 1)
            search->found(search->data, ours->ridges[i], theirs->ridges[lmb_lowest_bit(bits)]);
    theirs->count = 0;
}

/* Empties `tried`. */
static void sift_theirs(const lmb_ridge_search *search, const lmb_ridge_batch *ours, lmb_ridge_batch *tried,
                        lmb_ridge_batch *kept) {
    const lmb_approach *two = &search->two;
    lmb_approach back = {two->theirs, two->ours, lmb_v3_scale(two->offset, -1), two->reach};
    for (uint32_t near = search->kernels->near_ridges(&back, tried); near; near &= near - 1) {
        kept->ridges[kept->count++] = tried->ridges[lmb_lowest_bit(near)];
        if (kept->count == LMB_GROUP) cross_batches(search, ours, kept);
    }
    tried->count = 0;
}

/* Ridges are in the tree's order, so a batch of them is in one place. It empties `ours`. */
static void walk_their_tree(const lmb_ridge_search *search, lmb_ridge_batch *ours) {
    const lmb_approach *two = &search->two;
    lmb_bounds box = lmb_bounds_empty();
    for (uint32_t i = 0; i < ours->count; i++) {
        const uint32_t *ends = two->ours->hull->ridges[ours->ridges[i]].ends;
        box = lmb_bounds_union(box, lmb_box_round(two->ours->places[ends[0]], two->ours->places[ends[1]]));
    }
    box = lmb_box_placed(box, two->offset, two->reach);
    const lmb_hull *hull = two->theirs->hull;
    lmb_ridge_batch tried = {{0}, 0}, kept = tried;
    for (uint32_t n = 0; n < hull->node_count;) {
        const lmb_box_node *node = &hull->nodes[n];
        bool near = lmb_boxes_overlap(&box, &two->theirs->node_bounds[n]);
        n = near ? n + 1 : node->after;
        if (!near || !node->count) continue;
        for (uint32_t r = hull->first_ridge[node->first]; r < hull->first_ridge[node->first + node->count]; r++) {
            tried.ridges[tried.count++] = r;
            if (tried.count == LMB_GROUP) sift_theirs(search, ours, &tried, &kept);
        }
    }
    sift_theirs(search, ours, &tried, &kept);
    if (kept.count) cross_batches(search, ours, &kept);
    ours->count = 0;
}

void lmb_search_ridges(const lmb_ridge_search *search) {
    const lmb_hull_pose *own = search->two.ours;
    lmb_ridge_batch tried = {{0}, 0}, kept = tried;
    for (uint32_t i = 0; i < own->sharp_count;) {
        for (tried.count = 0; tried.count < LMB_GROUP && i < own->sharp_count; i++)
            tried.ridges[tried.count++] = own->sharp_ridges[i];
        for (uint32_t near = search->kernels->near_ridges(&search->two, &tried); near; near &= near - 1) {
            kept.ridges[kept.count++] = tried.ridges[lmb_lowest_bit(near)];
            if (kept.count == LMB_GROUP) walk_their_tree(search, &kept);
        }
    }
    if (kept.count) walk_their_tree(search, &kept);
}
