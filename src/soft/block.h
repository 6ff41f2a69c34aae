/* A cage's elasticity, a lattice cell at a time.
 *
 * Sums and differences of a cell's eight corners give seven modes of deformation. Three are its mean deformation
 * gradient, which takes the same energy as a tetrahedron does. The other four bend and twist it, and get
 * the stiffness that beam theory gives a block of that size (after Flanagan and Belytschko 1981). That costs a quarter
 * of solving its five tetrahedra in turn, and unlike them it is not too stiff in bending when the cage is coarse.
 *
 * Modes are kept by component, so that each transform works within eight registers. */
#ifndef LMB_SOFT_BLOCK_H
#define LMB_SOFT_BLOCK_H

#include "soft/elastic.h"

/* Mode m is Σ ± corner c, with a minus for each axis that is in m and on whose low side c lies. */
LMB_INLINE void lmb_corners_to_modes(lmb_wide v[8]) {
    LMB_UNROLL
    for (int i = 0; i < 12; i++) {
        int axis = 1 << i / 4, low = i % 4 + (i % 4 & ~(axis - 1));
        lmb_wide difference = lmb_w_sub(v[low + axis], v[low]);
        v[low] = lmb_w_add(v[low + axis], v[low]);
        v[low + axis] = difference;
    }
}

/* The transpose of that. Nothing resists mode 0, which moves the whole cell. */
LMB_INLINE void lmb_modes_to_corners(lmb_wide v[8]) {
    v[0] = lmb_w_negate(v[1]);
    LMB_UNROLL
    for (int i = 1; i < 12; i++) {
        int axis = 1 << i / 4, low = i % 4 + (i % 4 & ~(axis - 1));
        lmb_wide sum = lmb_w_add(v[low], v[low + axis]);
        v[low] = lmb_w_sub(v[low], v[low + axis]);
        v[low + axis] = sum;
    }
}

LMB_INLINE lmb_wide3 lmb_mode(lmb_wide modes[3][8], int m) {
    return (lmb_wide3){modes[0][m], modes[1][m], modes[2][m]};
}
LMB_INLINE void lmb_set_mode(lmb_wide modes[3][8], int m, lmb_wide3 v) {
    modes[0][m] = v.x, modes[1][m] = v.y, modes[2][m] = v.z;
}

/* From `lmb_block_state`. */
typedef struct lmb_block_gains {
    lmb_wide_gains elastic;
    lmb_wide bend, mobility;
} lmb_block_gains;

/* Also fills `of_volume`. */
LMB_INLINE lmb_stress lmb_block_stress(const lmb_wide3 axes[3], lmb_wide3 of_volume[3], const lmb_block_scales *scales,
                                       const lmb_block_gains *gains) {
    lmb_wide faces = lmb_w_zero();
    LMB_UNROLL
    for (int a = 0; a < 3; a++) {
        of_volume[a] = lmb_w3_cross(axes[(a + 1) % 3], axes[(a + 2) % 3]);
        faces = a ? lmb_w_add(faces, lmb_w3_dot(of_volume[a], of_volume[a])) : lmb_w3_dot(of_volume[a], of_volume[a]);
    }
    return lmb_find_stress(lmb_w3_dot(axes[0], of_volume[0]), lmb_w_set(scales->inverse_determinant),
                           lmb_w_mul(faces, gains->mobility), &gains->elastic);
}

/* The impulse that resists one of the other four. */
LMB_INLINE lmb_wide3 lmb_resist_bend(lmb_wide3 bend, int m, const lmb_block_scales *scales,
                                     const lmb_block_gains *gains) {
    return lmb_w3_scale(bend, lmb_w_mul(gains->bend, lmb_w_set(scales->of_mode[m])));
}

/* Replaces the modes of a cell that has no dent with the impulses that resist them. */
LMB_INLINE void lmb_resist_block(lmb_wide modes[3][8], const lmb_block_scales *scales, const lmb_block_gains *gains) {
    lmb_wide3 axes[3] = {lmb_mode(modes, 1), lmb_mode(modes, 2), lmb_mode(modes, 4)}, of_volume[3];
    lmb_stress stress = lmb_block_stress(axes, of_volume, scales, gains);
    if (lmb_mask_bits(stress.crushed)) {
        lmb_wide3 of_stretch[3];
        LMB_UNROLL
        for (int a = 0; a < 3; a++) of_stretch[a] = lmb_w3_scale(axes[a], lmb_w_set(scales->of_mode[1 << a]));
        lmb_uncrush(&stress, axes, of_stretch);
    }
    LMB_UNROLL
    for (int a = 0; a < 3; a++) {
        lmb_wide tension = lmb_w_mul(stress.tension, lmb_w_set(scales->of_mode[1 << a]));
        lmb_set_mode(modes, 1 << a, lmb_w3_add_scaled(lmb_w3_scale(axes[a], tension), of_volume[a], stress.pressure));
    }
    LMB_UNROLL
    for (int m = 3; m < 8; m++)
        if (m != 4) lmb_set_mode(modes, m, lmb_resist_bend(lmb_mode(modes, m), m, scales, gains));
}

#endif
