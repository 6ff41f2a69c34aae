/* The primitives that SSE2, AVX2 and AVX-512 spell alike but for the prefix that `LMB_X86` adds. */
#ifndef LMB_BASE_WIDE_X86_H
#define LMB_BASE_WIDE_X86_H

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

LMB_INLINE void lmb_w_store_triple(float *to, __m128 quad) {
    _mm_storel_epi64((__m128i *)(void *)to, _mm_castps_si128(quad));
    _mm_store_ss(to + 2, _mm_movehl_ps(quad, quad));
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
