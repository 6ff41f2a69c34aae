/* A wide particle's contact with a collider. */
#ifndef LMB_SOFT_COLLIDER_PUSH_H
#define LMB_SOFT_COLLIDER_PUSH_H

#include "base/wide.h"
#include "soft/solid.h"

/* The new shift of one that has come `moved` past the collider in this substep and is now `depth` deep, and the part
 * `*push` of the change that is along the normal. */
LMB_INLINE lmb_wide3 lmb_pushed_out(lmb_wide3 shift, lmb_wide3 moved, lmb_wide3 normal, lmb_wide depth,
                                    lmb_wide substep, lmb_wide friction, lmb_wide *push) {
    lmb_wide rise = lmb_w3_dot(moved, normal), escape = lmb_w_mul(lmb_w_set(LMB_ESCAPE_SPEED), substep);
    *push = lmb_w_min(depth, lmb_w_max(lmb_w_sub(escape, rise), lmb_w_zero()));
    lmb_wide3 slip = lmb_w3_sub_scaled(moved, normal, rise);
    lmb_wide held = lmb_w_min(lmb_w_div_or_zero(lmb_w_mul(*push, friction), lmb_w3_length(slip)), lmb_w_set(1));
    return lmb_w3_sub_scaled(lmb_w3_add_scaled(shift, normal, *push), slip, held);
}

#endif
