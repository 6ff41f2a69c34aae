/* How cells yield, for the kernels that solve them.
 *
 * It is von Mises plasticity in the form of Simo 1988, "A Framework for Finite Strain Elastoplasticity": the part of
 * b = F Fᵀ that is not a change of volume is scaled back to the limit. In terms of a cell's metric M and the Gram
 * matrix C of its axes, that is M → s M + (1 - s) C⁻¹ tr(M C) / 3, which needs no rotation and no eigenvalues. It is
 * done in every substep, since a stiff body's impact is over within a step. */
#ifndef LMB_SOFT_PLASTIC_YIELD_H
#define LMB_SOFT_PLASTIC_YIELD_H

#include "soft/elastic.h"
#include "soft/plastic/dents.h"

/* |F|² of the deepest dent, which is a cell squashed to about half or drawn out to twice its length. A flatter one
 * would be stiffer than its gains allow for. */
#define LMB_DEEPEST_DENT 4.5f
/* Three of these act at each corner of a block, and together stay short of turning it inside out. */
#define LMB_SHARPEST_BEND 0.2f
#define LMB_FASTEST_FLOW 0.1f
/* Below this share of its volume a cell has no shape worth keeping. */
#define LMB_LEAST_YIELDING_VOLUME 0.3f

/* What holds for a whole body. Limits are stresses × substep²: the solver sees more strain than there is, by the ratio
 * of a modulus to its gain. */
typedef struct lmb_yield {
    bool flows;
    float shear, bend;
} lmb_yield;

LMB_INLINE lmb_yield lmb_yield_of(const lmb_body *body) {
    float stress = body->material.young_modulus * body->substep_seconds * body->substep_seconds;
    stress *= body->material.yield_strain;
    /* A pulled bar has μ |dev b| = √(2/3) × its stress. A bent one gives way right through at √3 / 2 of that stress, as
     * a root mean square. */
    return (lmb_yield){lmb_body_yields(body), 0.8165f * stress, 0.866f * stress};
}

/* Gradient i of |F|² / 2. */
LMB_INLINE lmb_wide3 lmb_apply_metric(const float metric[6][LMB_GROUP], const lmb_wide3 axes[3], int i, size_t lane) {
    lmb_wide3 sum = lmb_w3_scale(axes[0], lmb_w_load(metric[lmb_metric_row(i, 0)] + lane));
    LMB_UNROLL
    for (int j = 1; j < 3; j++) sum = lmb_w3_add_scaled(sum, axes[j], lmb_w_load(metric[lmb_metric_row(i, j)] + lane));
    return sum;
}

/* The share of an elastic strain that is past the limit; both are given × the gain. */
LMB_INLINE lmb_wide lmb_share_past(lmb_wide load, lmb_wide limit) {
    return lmb_w_div(lmb_w_max(lmb_w_sub(load, limit), lmb_w_zero()), lmb_w_max(load, lmb_w_set(LMB_TINY)));
}

/* The rows of the axes' inverse. False in a lane whose cell is crushed or spare. */
LMB_INLINE lmb_mask lmb_invert_axes(const lmb_wide3 axes[3], lmb_wide per_rest, lmb_wide3 inverse[3]) {
    LMB_UNROLL
    for (int i = 0; i < 3; i++) inverse[i] = lmb_w3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    lmb_wide least = lmb_w_set(LMB_LEAST_YIELDING_VOLUME),
             volume = lmb_w_mul(lmb_w3_dot(axes[0], inverse[0]), per_rest);
    LMB_UNROLL
    for (int i = 0; i < 3; i++) inverse[i] = lmb_w3_scale(inverse[i], lmb_w_div(per_rest, lmb_w_max(volume, least)));
    return lmb_w_less(least, volume);
}

/* The factor that takes a metric back to the determinant `per_rest`², which it is near. */
LMB_INLINE lmb_wide lmb_volume_keeper(const lmb_wide m[6], lmb_wide per_rest) {
    lmb_wide unit = lmb_w_div_or_zero(lmb_w_set(1), lmb_w_abs(per_rest)), u[6];
    LMB_UNROLL
    for (int row = 0; row < 6; row++) u[row] = lmb_w_mul(m[row], unit);
    lmb_wide ratio = lmb_w_mul(m[0], lmb_w_sub(lmb_w_mul(u[1], u[2]), lmb_w_mul(u[5], u[5])));
    ratio = lmb_w_add_product(ratio, m[3], lmb_w_sub(lmb_w_mul(u[5], u[4]), lmb_w_mul(u[3], u[2])));
    ratio = lmb_w_add_product(ratio, m[4], lmb_w_sub(lmb_w_mul(u[3], u[5]), lmb_w_mul(u[1], u[4])));
    /* One step of Halley's method for the inverse cube root. */
    return lmb_w_div(lmb_w_add(ratio, lmb_w_set(2)), lmb_w_add(lmb_w_add(ratio, ratio), lmb_w_set(1)));
}

/* `limit` is `lmb_yield.shear` × the cells' volumes, and `of_stretch` is from the metric as it is. */
LMB_INLINE void lmb_yield_in_shear(lmb_dents *dents, size_t lane, const lmb_wide3 axes[3],
                                   const lmb_wide3 of_stretch[3], lmb_wide per_rest, lmb_wide gain, lmb_wide limit) {
    lmb_wide diagonal[3], mean = lmb_w_zero(), squares = mean;
    LMB_UNROLL
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        diagonal[i] = lmb_w3_dot(of_stretch[i], axes[i]);
        mean = lmb_w_add_product(mean, diagonal[i], lmb_w_set(1.0f / 3));
        squares = lmb_w_add_product(squares, lmb_w3_dot(of_stretch[i], axes[j]), lmb_w3_dot(of_stretch[j], axes[i]));
    }
    squares = lmb_w_add(squares, squares);
    LMB_UNROLL
    for (int i = 0; i < 3; i++)
        squares = lmb_w_add_product(squares, lmb_w_sub(diagonal[i], mean), lmb_w_sub(diagonal[i], mean));
    lmb_wide strain = lmb_w_sqrt(lmb_w_max(squares, lmb_w_set(LMB_TINY)));
    lmb_wide flow = lmb_w_min(lmb_share_past(lmb_w_mul(strain, gain), limit),
                              lmb_w_div(lmb_w_mul(mean, lmb_w_set(LMB_FASTEST_FLOW)), strain));
    lmb_mask yields = lmb_w_less(lmb_w_zero(), flow);
    if (!lmb_mask_bits(yields)) return;

    lmb_wide3 inverse[3];
    yields = lmb_mask_and(yields, lmb_invert_axes(axes, per_rest, inverse));
    lmb_wide metric[6], depth = lmb_w_zero();
    LMB_UNROLL
    for (int row = 0; row < 6; row++) {
        int i = row < 3 ? row : row / 5, j = row < 3 ? row : row - 2 - i;
        lmb_wide was = lmb_w_load(dents->metric[row] + lane),
                 relaxed = lmb_w_mul(mean, lmb_w3_dot(inverse[i], inverse[j]));
        metric[row] = lmb_w_add_product(was, flow, lmb_w_sub(relaxed, was));
        depth = lmb_w_add_product(depth, lmb_w_mul(metric[row], lmb_w_set(row < 3 ? 1.0f : 2.0f)),
                                  lmb_w_load(dents->undented[row] + lane));
    }
    lmb_wide keeper = lmb_volume_keeper(metric, per_rest);
    yields = lmb_mask_and(yields, lmb_w_less(lmb_w_mul(depth, keeper), lmb_w_set(LMB_DEEPEST_DENT)));
    LMB_UNROLL
    for (int row = 0; row < 6; row++)
        lmb_w_store(dents->metric[row] + lane,
                    lmb_w_select(yields, lmb_w_mul(metric[row], keeper), lmb_w_load(dents->metric[row] + lane)));
}

/* Keeps that share of `bend`, which is how far a block's mode is from rest. */
LMB_INLINE void lmb_yield_in_bending(float kept[3][LMB_GROUP], size_t lane, const lmb_wide3 axes[3], lmb_wide per_rest,
                                     lmb_wide3 bend, lmb_wide share) {
    lmb_mask yields = lmb_w_less(lmb_w_zero(), share);
    if (!lmb_mask_bits(yields)) return;
    lmb_wide3 inverse[3];
    yields = lmb_mask_and(yields, lmb_invert_axes(axes, per_rest, inverse));
    LMB_UNROLL
    for (int a = 0; a < 3; a++) {
        lmb_wide was = lmb_w_load(kept[a] + lane), now = lmb_w_add_product(was, share, lmb_w3_dot(inverse[a], bend));
        now = lmb_w_max(lmb_w_min(now, lmb_w_set(LMB_SHARPEST_BEND)), lmb_w_set(-LMB_SHARPEST_BEND));
        lmb_w_store(kept[a] + lane, lmb_w_select(yields, now, was));
    }
}

#endif
