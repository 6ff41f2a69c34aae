#ifndef LMB_BASE_WIDE_SSE2_H
#define LMB_BASE_WIDE_SSE2_H

#include <emmintrin.h>

#define LMB_LANES 4
#define LMB_PER_SIMD(name) name##_sse2
#define LMB_X86(name) _mm_##name

typedef __m128 lmb_wide;
typedef __m128 lmb_mask;

LMB_INLINE void lmb_x86_split(lmb_wide a, __m128 *quads) { quads[0] = a; }
LMB_INLINE lmb_wide lmb_x86_join(const __m128 *quads) { return quads[0]; }

#include "base/wide_x86.h"

LMB_INLINE lmb_mask lmb_w_less(lmb_wide a, lmb_wide b) { return _mm_cmplt_ps(a, b); }
LMB_INLINE lmb_mask lmb_mask_and(lmb_mask a, lmb_mask b) { return _mm_and_ps(a, b); }
LMB_INLINE uint32_t lmb_mask_bits(lmb_mask mask) { return (uint32_t)_mm_movemask_ps(mask); }
LMB_INLINE lmb_wide lmb_w_select(lmb_mask mask, lmb_wide yes, lmb_wide no) {
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

#endif
