/* Bounds from a pose alone. A linear blend lies among the points that its joints would each give, so it is inside the
 * union of the joints' moved boxes. */
#include "deform/pose_bounds.h"

/* Covers the rounding of any skinner, a shader included, as a share of the terms that were summed. */
static const float margin = 1e-5f;

typedef struct morph_reach {
    lmb_bounds moves, shape;
} morph_reach;

static lmb_vec3 absolute(lmb_vec3 v) { return lmb_v3(fabsf(v.x), fabsf(v.y), fabsf(v.z)); }

static float magnitude(lmb_bounds box) {
    lmb_vec3 most = lmb_v3_max(absolute(box.min), absolute(box.max));
    return most.x + most.y + most.z;
}

static lmb_bounds padded(lmb_bounds box, float by) {
    return lmb_bounds_add_scaled(box, (lmb_bounds){{-1, -1, -1}, {1, 1, 1}}, by);
}

static lmb_bounds overlap(lmb_bounds a, lmb_bounds b) {
    return (lmb_bounds){lmb_v3_max(a.min, b.min), lmb_v3_min(a.max, b.max)};
}

/* A morphed vertex is both rest + Σ w × move and (1 - Σ w) × rest + Σ w × shape. The first bounds small changes well,
 * and the second a blend of whole shapes. */
static morph_reach morph(const lmb_envelope *envelope, const float *weights) {
    morph_reach reach = {0};
    float total = 0, terms = 0, rest = magnitude(envelope->rest);
    for (uint32_t t = 0; t < envelope->target_count; t++) {
        if (weights[t] == 0) continue;
        const lmb_target_box *target = &envelope->targets[t];
        reach.moves = lmb_bounds_add_scaled(reach.moves, target->moves, weights[t]);
        reach.shape = lmb_bounds_add_scaled(reach.shape, target->shape, weights[t]);
        total += weights[t];
        terms += fabsf(weights[t]) * (rest + magnitude(target->shape));
    }
    float rounding = terms == 0 ? 0 : margin * (rest + terms);
    reach.moves = padded(reach.moves, rounding);
    reach.shape = overlap(padded(lmb_bounds_add_scaled(reach.shape, envelope->rest, 1 - total), rounding),
                          lmb_bounds_add_scaled(envelope->rest, reach.moves, 1));
    return reach;
}

static lmb_bounds morphed(const morph_reach *reach, lmb_bounds rest) {
    return overlap(lmb_bounds_add_scaled(rest, reach->moves, 1), reach->shape);
}

/* Raises `*terms` to the size of the numbers that it summed, or to NaN. */
static lmb_bounds moved(lmb_bounds box, const lmb_mat4 *matrix, float *terms) {
    const float *m = matrix->m, low[3] = {box.min.x, box.min.y, box.min.z}, high[3] = {box.max.x, box.max.y, box.max.z};
    lmb_bounds sum = {{m[12], m[13], m[14]}, {m[12], m[13], m[14]}};
    float size = magnitude(sum);
    for (size_t c = 0; c < 3; c++) {
        lmb_vec3 column = lmb_v3(m[4 * c], m[4 * c + 1], m[4 * c + 2]);
        lmb_vec3 a = lmb_v3_scale(column, low[c]), b = lmb_v3_scale(column, high[c]);
        lmb_bounds term = {lmb_v3_min(a, b), lmb_v3_max(a, b)};
        sum = lmb_bounds_add_scaled(sum, term, 1);
        size += magnitude(term);
    }
    if (size > *terms || isnan(size)) *terms = size;
    return sum;
}

/* The furthest apart that the two matrices put any point of the box. */
static float widest_gap(lmb_bounds box, const lmb_mat4 *a, const lmb_mat4 *b) {
    lmb_mat4 difference;
    for (int i = 0; i < 16; i++) difference.m[i] = a->m[i] - b->m[i];
    float terms = 0;
    lmb_bounds gaps = moved(box, &difference, &terms);
    lmb_vec3 most = lmb_v3_max(absolute(gaps.min), absolute(gaps.max));
    return (float)sqrt((double)most.x * most.x + (double)most.y * most.y + (double)most.z * most.z);
}

static lmb_bounds with_bulges(const lmb_envelope *envelope, const morph_reach *reach, const lmb_mat4 *joints,
                              lmb_bounds linear) {
    lmb_bounds bounds = linear;
    for (size_t b = 0; b < envelope->blend_count; b++) {
        const lmb_blend_box *blend = &envelope->blends[b];
        lmb_bounds box = morphed(reach, blend->rest);
        float terms = 0, gap = widest_gap(box, &joints[blend->main], &joints[blend->other]);
        lmb_bounds blended = overlap(padded(moved(box, &joints[blend->main], &terms), blend->drift * gap), linear);
        bounds = lmb_bounds_union(bounds, padded(blended, blend->bulge * gap));
    }
    return bounds;
}

lmb_bounds lmb_pose_bounds(const lmb_envelope *envelope, const float *weights, const lmb_mat4 *joints,
                           bool dual_quaternions) {
    morph_reach reach = morph(envelope, weights);
    if (!joints) return reach.shape;
    lmb_bounds bounds = lmb_bounds_empty();
    float terms = 0;
    for (uint32_t j = 0; j < envelope->joint_box_count; j++) {
        const lmb_joint_box *box = &envelope->joints[j];
        bounds = lmb_bounds_union(bounds, moved(morphed(&reach, box->rest), &joints[box->joint], &terms));
    }
    return padded(dual_quaternions ? with_bulges(envelope, &reach, joints, bounds) : bounds, margin * terms);
}
