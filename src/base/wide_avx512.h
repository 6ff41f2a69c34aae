/* Only the foundation instructions, which every AVX-512 CPU has. */
#ifndef LMB_BASE_WIDE_AVX512_H
#define LMB_BASE_WIDE_AVX512_H

#include <immintrin.h>

#define LMB_LANES 16
#define LMB_PER_SIMD(name) name##_avx512
#define LMB_X86(name) _mm512_##name

typedef __m512 lmb_wide;
typedef __mmask16 lmb_mask;

#include "base/wide_x86.h"

LMB_INLINE lmb_mask lmb_w_less(lmb_wide a, lmb_wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
LMB_INLINE lmb_mask lmb_mask_and(lmb_mask a, lmb_mask b) { return (lmb_mask)(a & b); }
LMB_INLINE uint32_t lmb_mask_bits(lmb_mask mask) { return mask; }
LMB_INLINE lmb_wide lmb_w_select(lmb_mask mask, lmb_wide yes, lmb_wide no) {
    return _mm512_mask_blend_ps(mask, no, yes);
}

LMB_INLINE lmb_wide lmb_w_load_quads(const float *const *records, size_t step) {
    lmb_wide a = _mm512_castps128_ps512(_mm_loadu_ps(records[0]));
    a = _mm512_insertf32x4(a, _mm_loadu_ps(records[step]), 1);
    a = _mm512_insertf32x4(a, _mm_loadu_ps(records[2 * step]), 2);
    return _mm512_insertf32x4(a, _mm_loadu_ps(records[3 * step]), 3);
}
LMB_INLINE void lmb_w_store_quads(float *const *records, size_t step, lmb_wide a) {
    _mm_storeu_ps(records[0], _mm512_castps512_ps128(a));
    _mm_storeu_ps(records[step], _mm512_extractf32x4_ps(a, 1));
    _mm_storeu_ps(records[2 * step], _mm512_extractf32x4_ps(a, 2));
    _mm_storeu_ps(records[3 * step], _mm512_extractf32x4_ps(a, 3));
}
LMB_INLINE void lmb_w_store_triples(float *const *records, size_t step, lmb_wide a) {
    lmb_w_store_triple(records[0], _mm512_castps512_ps128(a));
    lmb_w_store_triple(records[step], _mm512_extractf32x4_ps(a, 1));
    lmb_w_store_triple(records[2 * step], _mm512_extractf32x4_ps(a, 2));
    lmb_w_store_triple(records[3 * step], _mm512_extractf32x4_ps(a, 3));
}

#endif
