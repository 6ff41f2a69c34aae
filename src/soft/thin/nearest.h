/* The nearest points of a point and a triangle, and of two segments, for kernels. */
#ifndef LMB_SOFT_THIN_NEAREST_H
#define LMB_SOFT_THIN_NEAREST_H

#include "base/wide.h"

/* The squared sine of an angle below which two edges have no normal in common. */
#define LMB_LEAST_SINE_SQUARED 1e-5f

typedef struct lmb_nearest {
    lmb_wide3 apart; /* From the second feature to the first. */
    lmb_wide along[2];
    lmb_mask inside;  /* Neither point is on its feature's border. */
    lmb_wide3 normal; /* Common to both there; of any length, and either way. */
} lmb_nearest;

LMB_INLINE lmb_wide lmb_w_fraction(lmb_wide part, lmb_wide whole) {
    return lmb_w_min(lmb_w_max(lmb_w_div_or_zero(part, whole), lmb_w_zero()), lmb_w_set(1));
}

LMB_INLINE lmb_wide lmb_w_determinant(lmb_wide a, lmb_wide b, lmb_wide c, lmb_wide d) {
    return lmb_w_sub(lmb_w_mul(a, d), lmb_w_mul(b, c));
}

LMB_INLINE lmb_mask lmb_w_spans_plane(lmb_wide determinant, lmb_wide uu, lmb_wide vv) {
    return lmb_w_less(lmb_w_mul(lmb_w_mul(uu, vv), lmb_w_set(LMB_LEAST_SINE_SQUARED)), determinant);
}

/* The squared distance to a point `t` of the way along a side, less that to its start. */
LMB_INLINE lmb_wide lmb_w_gain_along(lmb_wide t, lmb_wide reach, lmb_wide length_squared) {
    return lmb_w_mul(t, lmb_w_sub(lmb_w_mul(t, length_squared), lmb_w_add(reach, reach)));
}

LMB_INLINE lmb_nearest lmb_nearest_on_face(const lmb_wide3 corners[4]) {
    lmb_wide3 p = lmb_w3_sub(corners[0], corners[1]);
    lmb_wide3 u = lmb_w3_sub(corners[2], corners[1]), v = lmb_w3_sub(corners[3], corners[1]);
    lmb_wide uu = lmb_w3_dot(u, u), uv = lmb_w3_dot(u, v), vv = lmb_w3_dot(v, v);
    lmb_wide pu = lmb_w3_dot(p, u), pv = lmb_w3_dot(p, v), zero = lmb_w_zero(), one = lmb_w_set(1);

    lmb_wide ww = lmb_w_add(lmb_w_sub(uu, uv), lmb_w_sub(vv, uv)), pw = lmb_w_add(lmb_w_sub(pv, pu), lmb_w_sub(uu, uv));
    lmb_wide on_u = lmb_w_fraction(pu, uu), on_v = lmb_w_fraction(pv, vv), on_w = lmb_w_fraction(pw, ww);
    lmb_wide by_u = lmb_w_gain_along(on_u, pu, uu), by_v = lmb_w_gain_along(on_v, pv, vv);
    lmb_wide by_w = lmb_w_add(lmb_w_gain_along(one, pu, uu), lmb_w_gain_along(on_w, pw, ww));
    lmb_mask v_wins = lmb_w_less(by_v, by_u), w_wins = lmb_w_less(by_w, lmb_w_min(by_u, by_v));
    lmb_wide border_s = lmb_w_select(w_wins, lmb_w_sub(one, on_w), lmb_w_select(v_wins, zero, on_u));
    lmb_wide border_t = lmb_w_select(w_wins, on_w, lmb_w_select(v_wins, on_v, zero));

    lmb_wide whole = lmb_w_determinant(uu, uv, uv, vv), scale = lmb_w_div_or_zero(one, whole);
    lmb_wide s = lmb_w_mul(lmb_w_determinant(pu, uv, pv, vv), scale);
    lmb_wide t = lmb_w_mul(lmb_w_determinant(uu, pu, uv, pv), scale);
    /* Faces overlap a little, so that nothing slips down the seam between two. */
    lmb_mask within = lmb_w_less(lmb_w_set(-1e-3f), lmb_w_min(lmb_w_min(s, t), lmb_w_sub(one, lmb_w_add(s, t))));
    lmb_nearest found = {.inside = lmb_mask_and(within, lmb_w_spans_plane(whole, uu, vv)),
                         .normal = lmb_w3_cross(u, v)};
    found.along[0] = lmb_w_select(found.inside, s, border_s);
    found.along[1] = lmb_w_select(found.inside, t, border_t);
    found.apart = lmb_w3_sub_scaled(lmb_w3_sub_scaled(p, u, found.along[0]), v, found.along[1]);
    return found;
}

LMB_INLINE lmb_nearest lmb_nearest_on_edges(const lmb_wide3 corners[4]) {
    lmb_wide3 p = lmb_w3_sub(corners[2], corners[0]);
    lmb_wide3 u = lmb_w3_sub(corners[1], corners[0]), v = lmb_w3_sub(corners[3], corners[2]);
    lmb_wide uu = lmb_w3_dot(u, u), uv = lmb_w3_dot(u, v), vv = lmb_w3_dot(v, v);
    lmb_wide pu = lmb_w3_dot(p, u), pv = lmb_w3_dot(p, v), whole = lmb_w_determinant(uu, uv, uv, vv);
    lmb_wide s = lmb_w_fraction(lmb_w_determinant(pu, uv, pv, vv), whole);
    lmb_wide t = lmb_w_fraction(lmb_w_sub(lmb_w_mul(s, uv), pv), vv);
    lmb_mask within =
        lmb_mask_and(lmb_w_less(lmb_w_zero(), lmb_w_min(s, t)), lmb_w_less(lmb_w_max(s, t), lmb_w_set(1)));
    s = lmb_w_fraction(lmb_w_add_product(pu, t, uv), uu);
    return (lmb_nearest){lmb_w3_sub(lmb_w3_sub_scaled(lmb_w3_scale(u, s), v, t), p),
                         {s, t},
                         lmb_mask_and(within, lmb_w_spans_plane(whole, uu, vv)),
                         lmb_w3_cross(u, v)};
}

#endif
