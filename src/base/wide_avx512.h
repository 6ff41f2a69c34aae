/* Only the foundation instructions, which every AVX-512 CPU has. */
#ifndef LMB_BASE_WIDE_AVX512_H
#define LMB_BASE_WIDE_AVX512_H

#include <immintrin.h>

#define LMB_LANES 16
#define LMB_PER_SIMD(name) name##_avx512
#define LMB_X86(name) _mm512_##name

typedef __m512 lmb_wide;
typedef __mmask16 lmb_mask;

LMB_INLINE void lmb_x86_split(lmb_wide a, __m128 *quads) {
    quads[0] = _mm512_castps512_ps128(a);
    quads[1] = _mm512_extractf32x4_ps(a, 1);
    quads[2] = _mm512_extractf32x4_ps(a, 2);
    quads[3] = _mm512_extractf32x4_ps(a, 3);
}
LMB_INLINE lmb_wide lmb_x86_join(const __m128 *quads) {
    lmb_wide low = _mm512_insertf32x4(_mm512_castps128_ps512(quads[0]), quads[1], 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(low, quads[2], 2), quads[3], 3);
}

#include "base/wide_x86.h"

LMB_INLINE lmb_mask lmb_w_less(lmb_wide a, lmb_wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
LMB_INLINE lmb_mask lmb_mask_and(lmb_mask a, lmb_mask b) { return (lmb_mask)(a & b); }
LMB_INLINE uint32_t lmb_mask_bits(lmb_mask mask) { return mask; }
LMB_INLINE lmb_wide lmb_w_select(lmb_mask mask, lmb_wide yes, lmb_wide no) {
    return _mm512_mask_blend_ps(mask, no, yes);
}

#endif
