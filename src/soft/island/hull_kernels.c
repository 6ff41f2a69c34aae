#include "base/wide.h"
#include "soft/island/kernels.h"

#include <float.h>

LMB_INLINE lmb_wide3 least(lmb_wide3 a, lmb_wide3 b) {
    return (lmb_wide3){lmb_w_min(a.x, b.x), lmb_w_min(a.y, b.y), lmb_w_min(a.z, b.z)};
}

LMB_INLINE lmb_wide3 most(lmb_wide3 a, lmb_wide3 b) {
    return (lmb_wide3){lmb_w_max(a.x, b.x), lmb_w_max(a.y, b.y), lmb_w_max(a.z, b.z)};
}

LMB_INLINE lmb_mask all_less(lmb_wide3 a, lmb_wide3 b) {
    return lmb_mask_and(lmb_mask_and(lmb_w_less(a.x, b.x), lmb_w_less(a.y, b.y)), lmb_w_less(a.z, b.z));
}

LMB_INLINE lmb_mask overlaps(const lmb_bounds *box, lmb_wide3 low, lmb_wide3 high) {
    return lmb_mask_and(all_less(low, lmb_w3_set(box->max)), all_less(lmb_w3_set(box->min), high));
}

LMB_INLINE lmb_wide3 along_axes(const lmb_turned_box *box, lmb_wide3 v) {
    return (lmb_wide3){lmb_w3_dot(v, lmb_w3_set(box->axes[0])), lmb_w3_dot(v, lmb_w3_set(box->axes[1])),
                       lmb_w3_dot(v, lmb_w3_set(box->axes[2]))};
}

LMB_INLINE lmb_wide distance_squared(const lmb_bounds *box, lmb_wide3 point) {
    lmb_wide3 out = lmb_w3_sub(point, least(most(point, lmb_w3_set(box->min)), lmb_w3_set(box->max)));
    return lmb_w3_dot(out, out);
}

/* These two read past a place, into the pose's other arrays. */

LMB_INLINE lmb_wide3 load_places(const lmb_vec3 *places) {
    const float *each[LMB_LANES];
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) each[i] = &places[i].x;
    return lmb_w4_load_each(each).xyz;
}

LMB_INLINE lmb_wide3 load_ends(const lmb_hull_pose *pose, const uint32_t *ridges, int end) {
    const float *each[LMB_LANES];
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) each[i] = &pose->places[pose->hull->ridges[ridges[i]].ends[end]].x;
    return lmb_w4_load_each(each).xyz;
}

static uint32_t near_points(const lmb_approach *two, const lmb_body *body, uint32_t first, float squared[LMB_GROUP]) {
    const lmb_turned_box *box = &two->theirs->box;
    uint32_t near = 0;
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        size_t i = first + lane;
        lmb_wide3 at = two->ours->hull
                           ? load_places(two->ours->places + i)
                           : lmb_w3_add(lmb_w4_load(body->positions + i).xyz, lmb_w4_load(body->shifts + i).xyz);
        at = lmb_w3_add(at, lmb_w3_set(two->offset));
        lmb_wide further = lmb_w_max(distance_squared(&box->spans, along_axes(box, at)),
                                     distance_squared(two->theirs->node_bounds, at));
        lmb_w_store(squared + lane, further);
        near |= lmb_mask_bits(lmb_w_less(further, lmb_w_set(two->reach * two->reach))) << lane;
    }
    return near;
}

static uint32_t near_ridges(const lmb_approach *two, const lmb_ridge_batch *batch) {
    const lmb_turned_box *box = &two->theirs->box;
    lmb_bounds spans = lmb_box_placed(box->spans, lmb_along_axes(box, lmb_v3_scale(two->offset, -1)), two->reach);
    uint32_t near = 0;
    for (size_t lane = 0; lane < batch->count; lane += LMB_LANES) {
        lmb_wide3 from = along_axes(box, load_ends(two->ours, batch->ridges + lane, 0));
        lmb_wide3 to = along_axes(box, load_ends(two->ours, batch->ridges + lane, 1));
        near |= lmb_mask_bits(overlaps(&spans, least(from, to), most(from, to))) << lane;
    }
    return near & ((1u << batch->count) - 1);
}

/* `way` is from the start of `b` to that of `a`. */
LMB_INLINE lmb_mask passes(lmb_wide3 a, lmb_wide3 b, lmb_wide3 way, float furthest) {
    lmb_wide3 across = lmb_w3_cross(a, b), turned = lmb_w3_cross(way, across);
    lmb_wide squared = lmb_w3_dot(across, across), height = lmb_w3_dot(way, across);
    lmb_wide s = lmb_w3_dot(b, turned), t = lmb_w3_dot(a, turned);
    lmb_wide least_squared = lmb_w_mul(lmb_w_mul(lmb_w3_dot(a, a), lmb_w3_dot(b, b)),
                                       lmb_w_set(LMB_LEAST_CROSSING_SINE * LMB_LEAST_CROSSING_SINE));
    lmb_wide room = lmb_w_min(lmb_w_min(s, t), lmb_w_sub(squared, lmb_w_max(s, t)));
    room = lmb_w_min(room, lmb_w_sub(lmb_w_mul(squared, lmb_w_set(furthest * furthest)), lmb_w_mul(height, height)));
    /* Ridges that cross at an end count, as they do all round two cubes in a column. */
    return lmb_mask_and(lmb_w_less(least_squared, squared), lmb_w_less(lmb_w_set(-FLT_MIN), room));
}

static void cross(const lmb_approach *two, const lmb_ridge_batch *ours, const lmb_ridge_batch *theirs, float furthest,
                  uint32_t crossed[LMB_GROUP]) {
    enum { PARTS = LMB_GROUP / LMB_LANES };
    lmb_wide3 from[PARTS], along[PARTS], low[PARTS], high[PARTS];
    size_t parts = (theirs->count + LMB_LANES - 1) / LMB_LANES;
    for (size_t p = 0; p < parts; p++) {
        from[p] = load_ends(two->theirs, theirs->ridges + p * LMB_LANES, 0);
        lmb_wide3 to = load_ends(two->theirs, theirs->ridges + p * LMB_LANES, 1);
        along[p] = lmb_w3_sub(to, from[p]), low[p] = least(from[p], to), high[p] = most(from[p], to);
    }
    for (uint32_t i = 0; i < ours->count; i++) {
        const uint32_t *ends = two->ours->hull->ridges[ours->ridges[i]].ends;
        lmb_vec3 start = two->ours->places[ends[0]], end = two->ours->places[ends[1]];
        lmb_bounds box = lmb_box_placed(lmb_box_round(start, end), two->offset, two->reach);
        lmb_wide3 a = lmb_w3_set(lmb_v3_sub(end, start)), at = lmb_w3_set(lmb_v3_add(start, two->offset));
        uint32_t bits = 0;
        for (size_t p = 0; p < parts; p++) {
            uint32_t near = lmb_mask_bits(overlaps(&box, low[p], high[p]));
            if (near)
                bits |= (near & lmb_mask_bits(passes(a, along[p], lmb_w3_sub(at, from[p]), furthest))) << p * LMB_LANES;
        }
        crossed[i] = bits & ((1u << theirs->count) - 1);
    }
}

const lmb_hull_kernels LMB_PER_SIMD(lmb_hull_kernels) = {near_points, near_ridges, cross};
