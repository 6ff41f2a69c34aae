/* The primitives that SSE2, AVX2 and AVX-512 spell alike but for the prefix that `LMB_X86` adds, and for how
 * they split into quads and join them. */
#ifndef LMB_BASE_WIDE_X86_H
#define LMB_BASE_WIDE_X86_H

#include <string.h>

LMB_INLINE lmb_wide lmb_w_set(float value) { return LMB_X86(set1_ps)(value); }
LMB_INLINE lmb_wide lmb_w_load(const float *from) { return LMB_X86(loadu_ps)(from); }
LMB_INLINE void lmb_w_store(float *to, lmb_wide a) { LMB_X86(storeu_ps)(to, a); }
LMB_INLINE lmb_wide lmb_w_add(lmb_wide a, lmb_wide b) { return LMB_X86(add_ps)(a, b); }
LMB_INLINE lmb_wide lmb_w_sub(lmb_wide a, lmb_wide b) { return LMB_X86(sub_ps)(a, b); }
LMB_INLINE lmb_wide lmb_w_mul(lmb_wide a, lmb_wide b) { return LMB_X86(mul_ps)(a, b); }
LMB_INLINE lmb_wide lmb_w_div(lmb_wide a, lmb_wide b) { return LMB_X86(div_ps)(a, b); }
LMB_INLINE lmb_wide lmb_w_sqrt(lmb_wide a) { return LMB_X86(sqrt_ps)(a); }
LMB_INLINE lmb_wide lmb_w_min(lmb_wide a, lmb_wide b) { return LMB_X86(min_ps)(a, b); }
LMB_INLINE lmb_wide lmb_w_max(lmb_wide a, lmb_wide b) { return LMB_X86(max_ps)(a, b); }

#define LMB_EACH_QUAD(statement)                                                                                       \
    LMB_UNROLL                                                                                                         \
    for (size_t q = 0; q < LMB_LANES / 4; q++) statement

LMB_INLINE lmb_wide lmb_w_load_quads(const float *const *records, size_t step) {
    __m128 quads[LMB_LANES / 4];
    LMB_EACH_QUAD(quads[q] = _mm_loadu_ps(records[q * step]));
    return lmb_x86_join(quads);
}
LMB_INLINE void lmb_w_store_quads(float *const *records, size_t step, lmb_wide a) {
    __m128 quads[LMB_LANES / 4];
    lmb_x86_split(a, quads);
    LMB_EACH_QUAD(_mm_storeu_ps(records[q * step], quads[q]));
}

/* Through `memcpy`, because some compilers' 8-byte loads and stores assume 8-byte alignment. */
LMB_INLINE __m128 lmb_x86_load_pair(const float *from) {
    double pair;
    memcpy(&pair, from, sizeof pair);
    return _mm_castpd_ps(_mm_set_sd(pair));
}
LMB_INLINE void lmb_x86_store_pair(float *to, __m128 quad, size_t half) {
    __m128d pairs = _mm_castps_pd(quad);
    double pair = _mm_cvtsd_f64(half ? _mm_unpackhi_pd(pairs, pairs) : pairs);
    memcpy(to, &pair, sizeof pair);
}

LMB_INLINE lmb_wide lmb_w_load_triples(const float *const *records, size_t step) {
    __m128 quads[LMB_LANES / 4];
    LMB_EACH_QUAD(quads[q] = _mm_movelh_ps(lmb_x86_load_pair(records[q * step]), _mm_load_ss(records[q * step] + 2)));
    return lmb_x86_join(quads);
}
LMB_INLINE void lmb_w_store_triples(float *const *records, size_t step, lmb_wide a) {
    __m128 quads[LMB_LANES / 4];
    lmb_x86_split(a, quads);
    LMB_EACH_QUAD(lmb_x86_store_pair(records[q * step], quads[q], 0));
    LMB_EACH_QUAD(_mm_store_ss(records[q * step] + 2, _mm_movehl_ps(quads[q], quads[q])));
}
LMB_INLINE void lmb_w_store_pairs(float *const records[LMB_LANES], lmb_wide a, lmb_wide b) {
    __m128 quads[2][LMB_LANES / 4];
    lmb_x86_split(LMB_X86(unpacklo_ps)(a, b), quads[0]);
    lmb_x86_split(LMB_X86(unpackhi_ps)(a, b), quads[1]);
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i++) lmb_x86_store_pair(records[i], quads[i / 2 % 2][i / 4], i % 2);
}

LMB_INLINE void lmb_w_spread(lmb_wide a, lmb_wide rows[3]) {
    rows[0] = LMB_X86(shuffle_ps)(a, a, 0x00);
    rows[1] = LMB_X86(shuffle_ps)(a, a, 0x55);
    rows[2] = LMB_X86(shuffle_ps)(a, a, 0xAA);
}

LMB_INLINE void lmb_w_transpose(lmb_wide rows[4]) {
    lmb_wide low01 = LMB_X86(unpacklo_ps)(rows[0], rows[1]), high01 = LMB_X86(unpackhi_ps)(rows[0], rows[1]);
    lmb_wide low23 = LMB_X86(unpacklo_ps)(rows[2], rows[3]), high23 = LMB_X86(unpackhi_ps)(rows[2], rows[3]);
    rows[0] = LMB_X86(shuffle_ps)(low01, low23, 0x44);
    rows[1] = LMB_X86(shuffle_ps)(low01, low23, 0xEE);
    rows[2] = LMB_X86(shuffle_ps)(high01, high23, 0x44);
    rows[3] = LMB_X86(shuffle_ps)(high01, high23, 0xEE);
}

#endif
