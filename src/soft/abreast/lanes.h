/* How the kernels find a rank's particles. */
#ifndef LMB_SOFT_ABREAST_LANES_H
#define LMB_SOFT_ABREAST_LANES_H

#include "base/wide.h"
#include "soft/abreast/rank.h"

LMB_INLINE lmb_wide3 lmb_lanes_load(const float *rows) {
    return (lmb_wide3){lmb_w_load(rows), lmb_w_load(rows + LMB_LANES), lmb_w_load(rows + LMB_LANES + LMB_LANES)};
}

LMB_INLINE void lmb_lanes_store(float *rows, lmb_wide3 v) {
    lmb_w_store(rows, v.x);
    lmb_w_store(rows + LMB_LANES, v.y);
    lmb_w_store(rows + LMB_LANES + LMB_LANES, v.z);
}

/* Where a particle's rows start, from its number or from the byte offset that constraints name it by. */
LMB_INLINE size_t lmb_lanes_of(size_t particle) { return particle * 3 * LMB_LANES; }
LMB_INLINE float *lmb_lanes_at(float *array, size_t offset) {
    return (float *)((char *)array + offset * 3 * LMB_QUADS);
}

LMB_INLINE lmb_wide lmb_lanes_inverse_mass(const lmb_vec4 *positions, size_t offset) {
    return lmb_w_set(((const lmb_vec4 *)((const char *)positions + offset))->w);
}

#endif
