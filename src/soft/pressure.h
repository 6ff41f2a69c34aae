/* The sums behind pressure, which is one constraint on the volume of the whole body. */
#ifndef LMB_SOFT_PRESSURE_H
#define LMB_SOFT_PRESSURE_H

#include "base/wide.h"
#include "soft/body.h"

/* The gas's bulk modulus ÷ its pressure. A slack skin swells by no more than the inverse of this. */
#define LMB_GAS_STIFFNESS 10.0

/* A walk of `lmb_gas_shape` is cut into a fan of quadrilaterals. Twice the area of each is the cross product of its
 * diagonals. */
typedef struct lmb_walk {
    lmb_wide3 first, last, area;
} lmb_walk;

LMB_INLINE lmb_walk lmb_walk_from(const lmb_wide3 c[4]) {
    return (lmb_walk){c[0], c[3], lmb_w3_cross(lmb_w3_sub(c[2], c[0]), lmb_w3_sub(c[3], c[1]))};
}

LMB_INLINE void lmb_walk_on(lmb_walk *walk, lmb_wide3 next, lmb_wide3 after) {
    walk->area = lmb_w3_add(walk->area, lmb_w3_cross(lmb_w3_sub(next, walk->first), lmb_w3_sub(after, walk->last)));
    walk->last = after;
}

/* Pressure × substep² / 6, from the sums over the particles of place · area, and of inverse mass × area². */
static inline float lmb_gas_push(const lmb_body *body, double volumes, double mobilities) {
    /* Areas are six times the volume's gradients, and each triangle is in three walks. */
    double rest = body->shape->gas.volume, volume = volumes / 18, mobility = mobilities / 36;
    double gain = (double)body->material.pressure * body->substep_seconds * body->substep_seconds;
    return (float)(gain * (1 + LMB_GAS_STIFFNESS * (1 - volume / rest)) /
                   (1 + gain * LMB_GAS_STIFFNESS * mobility / rest) / 6);
}

#endif
