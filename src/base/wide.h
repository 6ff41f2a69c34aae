/* Wide floats, for *_kernels.c files: `LMB_LANES` floats worked on at once, lane by lane.
 *
 * Every operation is exactly rounded and means the same on every instruction set. That is why there is no fused
 * multiply-add and no estimate, and why min and max are "a < b ? a : b" and "a > b ? a : b", even for NaN and -0.
 *
 * Lanes come in quads of four, the scalar build's too, so a wide float can also hold `LMB_QUADS` four-float records.
 * Loads and stores need no alignment. */
#ifndef LMB_BASE_WIDE_H
#define LMB_BASE_WIDE_H

#include <limber/math.h>

#include "base/cpu.h"

#ifdef _MSC_VER
#define LMB_INLINE static __forceinline
#define LMB_UNROLL
#elif defined(LMB_WIDE_SCALAR) || defined(LMB_SANITIZED)
/* Flattening whole kernels takes minutes to compile when every lane or every access is code of its own. */
#define LMB_INLINE static inline
#define LMB_UNROLL
#else
#define LMB_INLINE static inline __attribute__((always_inline))
#define LMB_UNROLL _Pragma("GCC unroll 16")
#endif

#if defined(LMB_WIDE_AVX512)
#include "base/wide_avx512.h"
#elif defined(LMB_WIDE_AVX2)
#include "base/wide_avx2.h"
#elif defined(LMB_WIDE_SSE2)
#include "base/wide_sse2.h"
#elif defined(LMB_WIDE_NEON)
#include "base/wide_neon.h"
#elif defined(LMB_WIDE_WASM)
#include "base/wide_wasm.h"
#else
#include "base/wide_scalar.h"
#endif

#define LMB_QUADS (LMB_LANES / 4)

typedef struct lmb_wide3 {
    lmb_wide x, y, z;
} lmb_wide3;

typedef struct lmb_wide4 {
    lmb_wide3 xyz;
    lmb_wide w;
} lmb_wide4;

LMB_INLINE lmb_wide lmb_w_zero(void) { return lmb_w_set(0); }
LMB_INLINE lmb_wide lmb_w_negate(lmb_wide a) { return lmb_w_sub(lmb_w_zero(), a); }
LMB_INLINE lmb_wide lmb_w_abs(lmb_wide a) { return lmb_w_max(a, lmb_w_negate(a)); }
/* a + b × c, rounded twice. */
LMB_INLINE lmb_wide lmb_w_add_product(lmb_wide a, lmb_wide b, lmb_wide c) { return lmb_w_add(a, lmb_w_mul(b, c)); }
/* a / b where b is positive, and 0 elsewhere. */
LMB_INLINE lmb_wide lmb_w_div_or_zero(lmb_wide a, lmb_wide b) {
    return lmb_w_select(lmb_w_less(lmb_w_zero(), b), lmb_w_div(a, b), lmb_w_zero());
}

LMB_INLINE lmb_wide3 lmb_w3_set(lmb_vec3 v) { return (lmb_wide3){lmb_w_set(v.x), lmb_w_set(v.y), lmb_w_set(v.z)}; }
LMB_INLINE lmb_wide3 lmb_w3_add(lmb_wide3 a, lmb_wide3 b) {
    return (lmb_wide3){lmb_w_add(a.x, b.x), lmb_w_add(a.y, b.y), lmb_w_add(a.z, b.z)};
}
LMB_INLINE lmb_wide3 lmb_w3_sub(lmb_wide3 a, lmb_wide3 b) {
    return (lmb_wide3){lmb_w_sub(a.x, b.x), lmb_w_sub(a.y, b.y), lmb_w_sub(a.z, b.z)};
}
LMB_INLINE lmb_wide3 lmb_w3_scale(lmb_wide3 a, lmb_wide s) {
    return (lmb_wide3){lmb_w_mul(a.x, s), lmb_w_mul(a.y, s), lmb_w_mul(a.z, s)};
}
LMB_INLINE lmb_wide3 lmb_w3_add_scaled(lmb_wide3 a, lmb_wide3 b, lmb_wide s) {
    return lmb_w3_add(a, lmb_w3_scale(b, s));
}
LMB_INLINE lmb_wide3 lmb_w3_sub_scaled(lmb_wide3 a, lmb_wide3 b, lmb_wide s) {
    return lmb_w3_sub(a, lmb_w3_scale(b, s));
}
LMB_INLINE lmb_wide lmb_w3_dot(lmb_wide3 a, lmb_wide3 b) {
    return lmb_w_add_product(lmb_w_add_product(lmb_w_mul(a.x, b.x), a.y, b.y), a.z, b.z);
}
LMB_INLINE lmb_wide3 lmb_w3_cross(lmb_wide3 a, lmb_wide3 b) {
    return (lmb_wide3){lmb_w_sub(lmb_w_mul(a.y, b.z), lmb_w_mul(a.z, b.y)),
                       lmb_w_sub(lmb_w_mul(a.z, b.x), lmb_w_mul(a.x, b.z)),
                       lmb_w_sub(lmb_w_mul(a.x, b.y), lmb_w_mul(a.y, b.x))};
}
LMB_INLINE lmb_wide lmb_w3_length(lmb_wide3 a) { return lmb_w_sqrt(lmb_w3_dot(a, a)); }
/* Zero where `a` has no direction. */
LMB_INLINE lmb_wide3 lmb_w3_unit(lmb_wide3 a) {
    return lmb_w3_scale(a, lmb_w_div_or_zero(lmb_w_set(1), lmb_w3_length(a)));
}
LMB_INLINE lmb_wide3 lmb_w3_select(lmb_mask mask, lmb_wide3 yes, lmb_wide3 no) {
    return (lmb_wide3){lmb_w_select(mask, yes.x, no.x), lmb_w_select(mask, yes.y, no.y),
                       lmb_w_select(mask, yes.z, no.z)};
}

/* The lanes from `lane` on of a group stored as x, y and z rows. */
LMB_INLINE lmb_wide3 lmb_w3_load_rows(const float *rows, size_t lane) {
    return (lmb_wide3){lmb_w_load(rows + lane), lmb_w_load(rows + LMB_GROUP + lane),
                       lmb_w_load(rows + LMB_GROUP + LMB_GROUP + lane)};
}
LMB_INLINE void lmb_w3_store_rows(float *rows, size_t lane, lmb_wide3 v) {
    lmb_w_store(rows + lane, v.x);
    lmb_w_store(rows + LMB_GROUP + lane, v.y);
    lmb_w_store(rows + LMB_GROUP + LMB_GROUP + lane, v.z);
}

/* Lane i is the four floats at `records[i]`. Loading and transposing is over twice as fast as a hardware gather. */
LMB_INLINE lmb_wide4 lmb_w4_load_each(const float *const records[LMB_LANES]) {
    lmb_wide rows[4];
    LMB_UNROLL
    for (int row = 0; row < 4; row++) rows[row] = lmb_w_load_quads(records + row, 4);
    lmb_w_transpose(rows);
    return (lmb_wide4){{rows[0], rows[1], rows[2]}, rows[3]};
}
LMB_INLINE void lmb_w4_store_each(float *const records[LMB_LANES], lmb_wide4 v) {
    lmb_wide rows[4] = {v.xyz.x, v.xyz.y, v.xyz.z, v.w};
    lmb_w_transpose(rows);
    LMB_UNROLL
    for (int row = 0; row < 4; row++) lmb_w_store_quads(records + row, 4, rows[row]);
}
/* These touch three floats of each record and no more. */
LMB_INLINE lmb_wide3 lmb_w3_load_each(const float *const records[LMB_LANES]) {
    lmb_wide rows[4];
    LMB_UNROLL
    for (int row = 0; row < 4; row++) rows[row] = lmb_w_load_triples(records + row, 4);
    lmb_w_transpose(rows);
    return (lmb_wide3){rows[0], rows[1], rows[2]};
}
LMB_INLINE void lmb_w3_store_each(float *const records[LMB_LANES], lmb_wide3 v) {
    lmb_wide rows[4] = {v.x, v.y, v.z, v.z};
    lmb_w_transpose(rows);
    LMB_UNROLL
    for (int row = 0; row < 4; row++) lmb_w_store_triples(records + row, 4, rows[row]);
}

/* Lane i is `records[i]`. */
LMB_INLINE lmb_wide4 lmb_w4_load(const lmb_vec4 *records) {
    const float *each[LMB_LANES];
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) each[i] = &records[i].x;
    return lmb_w4_load_each(each);
}
LMB_INLINE void lmb_w4_store(lmb_vec4 *records, lmb_wide4 v) {
    float *each[LMB_LANES];
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) each[i] = &records[i].x;
    lmb_w4_store_each(each, v);
}

/* Lane i is the record `offsets[i]` bytes into `records`. Bytes, because x86 cannot scale an index by 16. */
LMB_INLINE lmb_wide4 lmb_w4_gather(const lmb_vec4 *records, const uint32_t *offsets) {
    const float *each[LMB_LANES];
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) each[i] = (const float *)((const char *)records + offsets[i]);
    return lmb_w4_load_each(each);
}
LMB_INLINE void lmb_w4_scatter(lmb_vec4 *records, const uint32_t *offsets, lmb_wide4 v) {
    float *each[LMB_LANES];
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) each[i] = (float *)((char *)records + offsets[i]);
    lmb_w4_store_each(each, v);
}

#endif
