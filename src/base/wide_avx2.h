#ifndef LMB_BASE_WIDE_AVX2_H
#define LMB_BASE_WIDE_AVX2_H

#include <immintrin.h>

#define LMB_LANES 8
#define LMB_PER_SIMD(name) name##_avx2
#define LMB_X86(name) _mm256_##name

typedef __m256 lmb_wide;
typedef __m256 lmb_mask;

LMB_INLINE void lmb_x86_split(lmb_wide a, __m128 *quads) {
    quads[0] = _mm256_castps256_ps128(a);
    quads[1] = _mm256_extractf128_ps(a, 1);
}
LMB_INLINE lmb_wide lmb_x86_join(const __m128 *quads) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(quads[0]), quads[1], 1);
}

#include "base/wide_x86.h"

LMB_INLINE lmb_mask lmb_w_less(lmb_wide a, lmb_wide b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
LMB_INLINE lmb_mask lmb_mask_and(lmb_mask a, lmb_mask b) { return _mm256_and_ps(a, b); }
LMB_INLINE uint32_t lmb_mask_bits(lmb_mask mask) { return (uint32_t)_mm256_movemask_ps(mask); }
LMB_INLINE lmb_wide lmb_w_select(lmb_mask mask, lmb_wide yes, lmb_wide no) { return _mm256_blendv_ps(no, yes, mask); }

#endif
