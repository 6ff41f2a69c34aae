#ifndef LMB_BASE_WIDE_WASM_H
#define LMB_BASE_WIDE_WASM_H

#include <wasm_simd128.h>

#define LMB_LANES 4
#define LMB_PER_SIMD(name) name##_wasm

typedef v128_t lmb_wide;
typedef v128_t lmb_mask;

LMB_INLINE lmb_wide lmb_w_set(float value) { return wasm_f32x4_splat(value); }
LMB_INLINE lmb_wide lmb_w_load(const float *from) { return wasm_v128_load(from); }
LMB_INLINE void lmb_w_store(float *to, lmb_wide a) { wasm_v128_store(to, a); }
LMB_INLINE lmb_wide lmb_w_add(lmb_wide a, lmb_wide b) { return wasm_f32x4_add(a, b); }
LMB_INLINE lmb_wide lmb_w_sub(lmb_wide a, lmb_wide b) { return wasm_f32x4_sub(a, b); }
LMB_INLINE lmb_wide lmb_w_mul(lmb_wide a, lmb_wide b) { return wasm_f32x4_mul(a, b); }
LMB_INLINE lmb_wide lmb_w_div(lmb_wide a, lmb_wide b) { return wasm_f32x4_div(a, b); }
LMB_INLINE lmb_wide lmb_w_sqrt(lmb_wide a) { return wasm_f32x4_sqrt(a); }
/* pmin and pmax give their first operand for NaN or a tie, where ours give the second. */
LMB_INLINE lmb_wide lmb_w_min(lmb_wide a, lmb_wide b) { return wasm_f32x4_pmin(b, a); }
LMB_INLINE lmb_wide lmb_w_max(lmb_wide a, lmb_wide b) { return wasm_f32x4_pmax(b, a); }
LMB_INLINE lmb_mask lmb_w_less(lmb_wide a, lmb_wide b) { return wasm_f32x4_lt(a, b); }
LMB_INLINE lmb_mask lmb_mask_and(lmb_mask a, lmb_mask b) { return wasm_v128_and(a, b); }
LMB_INLINE uint32_t lmb_mask_bits(lmb_mask mask) { return (uint32_t)wasm_i32x4_bitmask(mask); }
LMB_INLINE lmb_wide lmb_w_select(lmb_mask mask, lmb_wide yes, lmb_wide no) {
    return wasm_v128_bitselect(yes, no, mask);
}

LMB_INLINE lmb_wide lmb_w_load_quads(const float *const *records, size_t step) {
    (void)step;
    return wasm_v128_load(records[0]);
}
LMB_INLINE void lmb_w_store_quads(float *const *records, size_t step, lmb_wide a) {
    (void)step;
    wasm_v128_store(records[0], a);
}
LMB_INLINE lmb_wide lmb_w_load_triples(const float *const *records, size_t step) {
    (void)step;
    return wasm_v128_load32_lane(records[0] + 2, wasm_v128_load64_zero(records[0]), 2);
}
LMB_INLINE void lmb_w_store_triples(float *const *records, size_t step, lmb_wide a) {
    (void)step;
    wasm_v128_store64_lane(records[0], a, 0);
    wasm_v128_store32_lane(records[0] + 2, a, 2);
}
LMB_INLINE void lmb_w_store_pairs(float *const records[LMB_LANES], lmb_wide a, lmb_wide b) {
    lmb_wide low = wasm_i32x4_shuffle(a, b, 0, 4, 1, 5), high = wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
    wasm_v128_store64_lane(records[0], low, 0);
    wasm_v128_store64_lane(records[1], low, 1);
    wasm_v128_store64_lane(records[2], high, 0);
    wasm_v128_store64_lane(records[3], high, 1);
}

LMB_INLINE void lmb_w_spread(lmb_wide a, lmb_wide rows[3]) {
    rows[0] = wasm_i32x4_shuffle(a, a, 0, 0, 0, 0);
    rows[1] = wasm_i32x4_shuffle(a, a, 1, 1, 1, 1);
    rows[2] = wasm_i32x4_shuffle(a, a, 2, 2, 2, 2);
}

/* Interleavings only, which are one instruction each on both x86 and ARM. */
LMB_INLINE void lmb_w_transpose(lmb_wide rows[4]) {
    lmb_wide low01 = wasm_i32x4_shuffle(rows[0], rows[1], 0, 4, 1, 5);
    lmb_wide high01 = wasm_i32x4_shuffle(rows[0], rows[1], 2, 6, 3, 7);
    lmb_wide low23 = wasm_i32x4_shuffle(rows[2], rows[3], 0, 4, 1, 5);
    lmb_wide high23 = wasm_i32x4_shuffle(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = wasm_i64x2_shuffle(low01, low23, 0, 2);
    rows[1] = wasm_i64x2_shuffle(low01, low23, 1, 3);
    rows[2] = wasm_i64x2_shuffle(high01, high23, 0, 2);
    rows[3] = wasm_i64x2_shuffle(high01, high23, 1, 3);
}

#endif
