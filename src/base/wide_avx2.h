#ifndef LMB_BASE_WIDE_AVX2_H
#define LMB_BASE_WIDE_AVX2_H

#include <immintrin.h>

#define LMB_LANES 8
#define LMB_PER_SIMD(name) name##_avx2
#define LMB_X86(name) _mm256_##name

typedef __m256 lmb_wide;
typedef __m256 lmb_mask;

#include "base/wide_x86.h"

LMB_INLINE lmb_mask lmb_w_less(lmb_wide a, lmb_wide b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
LMB_INLINE lmb_mask lmb_mask_and(lmb_mask a, lmb_mask b) { return _mm256_and_ps(a, b); }
LMB_INLINE uint32_t lmb_mask_bits(lmb_mask mask) { return (uint32_t)_mm256_movemask_ps(mask); }
LMB_INLINE lmb_wide lmb_w_select(lmb_mask mask, lmb_wide yes, lmb_wide no) { return _mm256_blendv_ps(no, yes, mask); }

LMB_INLINE lmb_wide lmb_w_load_quads(const float *const *records, size_t step) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(records[0])), _mm_loadu_ps(records[step]), 1);
}
LMB_INLINE void lmb_w_store_quads(float *const *records, size_t step, lmb_wide a) {
    _mm_storeu_ps(records[0], _mm256_castps256_ps128(a));
    _mm_storeu_ps(records[step], _mm256_extractf128_ps(a, 1));
}
LMB_INLINE void lmb_w_store_triples(float *const *records, size_t step, lmb_wide a) {
    lmb_w_store_triple(records[0], _mm256_castps256_ps128(a));
    lmb_w_store_triple(records[step], _mm256_extractf128_ps(a, 1));
}

#endif
