/* Rotations side by side, for *_kernels.c files. */
#ifndef LMB_ANIM_WIDE_ROTATION_H
#define LMB_ANIM_WIDE_ROTATION_H

#include "base/wide.h"

/* a × s + b × t */
LMB_INLINE lmb_wide4 lmb_w4_mix(lmb_wide4 a, lmb_wide s, lmb_wide4 b, lmb_wide t) {
    return (lmb_wide4){lmb_w3_add_scaled(lmb_w3_scale(a.xyz, s), b.xyz, t),
                       lmb_w_add_product(lmb_w_mul(a.w, s), b.w, t)};
}

LMB_INLINE lmb_wide lmb_w4_dot(lmb_wide4 a, lmb_wide4 b) {
    return lmb_w_add_product(lmb_w3_dot(a.xyz, b.xyz), a.w, b.w);
}

LMB_INLINE lmb_wide4 lmb_w4_select(lmb_mask mask, lmb_wide4 yes, lmb_wide4 no) {
    return (lmb_wide4){lmb_w3_select(mask, yes.xyz, no.xyz), lmb_w_select(mask, yes.w, no.w)};
}

LMB_INLINE lmb_wide4 lmb_w4_unit(lmb_wide4 q) {
    lmb_wide scale = lmb_w_div_or_zero(lmb_w_set(1), lmb_w_sqrt(lmb_w4_dot(q, q)));
    return (lmb_wide4){lmb_w3_scale(q.xyz, scale), lmb_w_mul(q.w, scale)};
}

/* `b`, then `a`. */
LMB_INLINE lmb_wide4 lmb_w4_turn(lmb_wide4 a, lmb_wide4 b) {
    return (lmb_wide4){lmb_w3_add_scaled(lmb_w3_add_scaled(lmb_w3_cross(a.xyz, b.xyz), b.xyz, a.w), a.xyz, b.w),
                       lmb_w_sub(lmb_w_mul(a.w, b.w), lmb_w3_dot(a.xyz, b.xyz))};
}

/* The polynomial with these five terms, the constant first. Two halves at once wait less than Horner's rule. */
LMB_INLINE lmb_wide lmb_w_quartic(lmb_wide x, const float terms[5]) {
    lmb_wide square = lmb_w_mul(x, x), high = lmb_w_add_product(lmb_w_set(terms[2]), lmb_w_set(terms[3]), x);
    return lmb_w_add_product(lmb_w_add_product(lmb_w_set(terms[0]), lmb_w_set(terms[1]), x), square,
                             lmb_w_add_product(high, lmb_w_set(terms[4]), square));
}

/* As `lmb_quat_slerp`, to a float's precision, for a fraction from 0 to 1.
 *
 * If the ends are 2φ apart, and u runs from -1 to 1, the result lies along (a + b) + (b - a) tan(uφ) / tan(φ). Measured
 * from the middle like this, φ is at most 45°, where short series give φ² and the sines and cosines. */
LMB_INLINE lmb_wide4 lmb_w4_slerp(lmb_wide4 a, lmb_wide4 b, lmb_wide fraction) {
    static const float square_over_versine[] = {2, 1.0f / 3, 4.0f / 45, 1.0f / 35, 16.0f / 1575};
    static const float cosine[] = {1, -1.0f / 2, 1.0f / 24, -1.0f / 720, 1.0f / 40320};
    static const float sine_over_angle[] = {1, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880};
    lmb_wide one = lmb_w_set(1), half = lmb_w_set(0.5f), dot = lmb_w4_dot(a, b);
    lmb_wide end_cosine = lmb_w_sqrt(lmb_w_add_product(half, half, lmb_w_min(lmb_w_abs(dot), one)));
    lmb_wide versine = lmb_w_sub(one, end_cosine), u = lmb_w_sub(lmb_w_add(fraction, fraction), one);
    lmb_wide end = lmb_w_mul(versine, lmb_w_quartic(versine, square_over_versine));
    lmb_wide here = lmb_w_mul(end, lmb_w_mul(u, u));
    lmb_wide sum = lmb_w_mul(lmb_w_quartic(here, cosine), lmb_w_quartic(end, sine_over_angle));
    lmb_wide difference = lmb_w_mul(lmb_w_quartic(here, sine_over_angle), lmb_w_mul(u, end_cosine));
    lmb_wide of_b = lmb_w_add(sum, difference);
    of_b = lmb_w_select(lmb_w_less(dot, lmb_w_zero()), lmb_w_negate(of_b), of_b);
    return lmb_w4_unit(lmb_w4_mix(a, lmb_w_sub(sum, difference), b, of_b));
}

#endif
