/* What the kernels of flesh share. */
#ifndef LMB_SOFT_FLESH_WIDE_FLESH_H
#define LMB_SOFT_FLESH_WIDE_FLESH_H

#include "base/wide.h"
#include "soft/flesh/flesh.h"

LMB_INLINE size_t padded_count(const lmb_rest_shape *shape) { return (size_t)shape->group_count * LMB_GROUP; }

LMB_INLINE lmb_wide3 load(const lmb_vec4 *values) { return lmb_w4_load(values).xyz; }
LMB_INLINE void store(lmb_vec4 *values, lmb_wide3 v) { lmb_w4_store(values, (lmb_wide4){v, lmb_w_zero()}); }

LMB_INLINE lmb_wide3 combine(lmb_wide3 x, lmb_wide3 y, lmb_wide3 z, lmb_wide3 by) {
    return lmb_w3_add_scaled(lmb_w3_add_scaled(lmb_w3_scale(x, by.x), y, by.y), z, by.z);
}

#endif
