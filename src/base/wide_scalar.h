/* The wide-float primitives in plain C. This file defines what they mean; the others must match it bit for bit. */
#ifndef LMB_BASE_WIDE_SCALAR_H
#define LMB_BASE_WIDE_SCALAR_H

#include <string.h>

#define LMB_LANES 4
#define LMB_PER_SIMD(name) name##_scalar

typedef struct lmb_wide {
    float lane[4];
} lmb_wide;

typedef struct lmb_mask {
    bool lane[4];
} lmb_mask;

/* Written out: thousands of inlined loops are slow to compile, most of all under the sanitizers. */
#define LMB_LANE(index, expression)                                                                                    \
    {                                                                                                                  \
        enum { i = (index) };                                                                                          \
        result.lane[i] = (expression);                                                                                 \
    }
#define LMB_EACH_LANE(type, expression)                                                                                \
    type result;                                                                                                       \
    LMB_LANE(0, expression) LMB_LANE(1, expression) LMB_LANE(2, expression) LMB_LANE(3, expression) return result

static inline lmb_wide lmb_w_set(float value) { LMB_EACH_LANE(lmb_wide, value); }
static inline lmb_wide lmb_w_load(const float *from) { LMB_EACH_LANE(lmb_wide, from[i]); }
static inline void lmb_w_store(float *to, lmb_wide a) { memcpy(to, a.lane, sizeof a.lane); }
static inline lmb_wide lmb_w_add(lmb_wide a, lmb_wide b) { LMB_EACH_LANE(lmb_wide, a.lane[i] + b.lane[i]); }
static inline lmb_wide lmb_w_sub(lmb_wide a, lmb_wide b) { LMB_EACH_LANE(lmb_wide, a.lane[i] - b.lane[i]); }
static inline lmb_wide lmb_w_mul(lmb_wide a, lmb_wide b) { LMB_EACH_LANE(lmb_wide, a.lane[i] * b.lane[i]); }
static inline lmb_wide lmb_w_div(lmb_wide a, lmb_wide b) { LMB_EACH_LANE(lmb_wide, a.lane[i] / b.lane[i]); }
static inline lmb_wide lmb_w_sqrt(lmb_wide a) { LMB_EACH_LANE(lmb_wide, sqrtf(a.lane[i])); }
static inline lmb_wide lmb_w_min(lmb_wide a, lmb_wide b) { LMB_EACH_LANE(lmb_wide, lmb_min(a.lane[i], b.lane[i])); }
static inline lmb_wide lmb_w_max(lmb_wide a, lmb_wide b) { LMB_EACH_LANE(lmb_wide, lmb_max(a.lane[i], b.lane[i])); }
static inline lmb_mask lmb_w_less(lmb_wide a, lmb_wide b) { LMB_EACH_LANE(lmb_mask, a.lane[i] < b.lane[i]); }
static inline lmb_mask lmb_mask_and(lmb_mask a, lmb_mask b) { LMB_EACH_LANE(lmb_mask, a.lane[i] && b.lane[i]); }
static inline lmb_wide lmb_w_select(lmb_mask mask, lmb_wide yes, lmb_wide no) {
    LMB_EACH_LANE(lmb_wide, mask.lane[i] ? yes.lane[i] : no.lane[i]);
}
/* Bit i is lane i. */
static inline uint32_t lmb_mask_bits(lmb_mask mask) {
    return mask.lane[0] * 1u | mask.lane[1] * 2u | mask.lane[2] * 4u | mask.lane[3] * 8u;
}

/* Quad q is the four floats at `records[q * step]`. */
static inline lmb_wide lmb_w_load_quads(const float *const *records, size_t step) {
    (void)step;
    return lmb_w_load(records[0]);
}
static inline void lmb_w_store_quads(float *const *records, size_t step, lmb_wide a) {
    (void)step;
    lmb_w_store(records[0], a);
}
/* The same for records of three floats. A quad's last lane loads as 0 and is not stored. */
static inline lmb_wide lmb_w_load_triples(const float *const *records, size_t step) {
    (void)step;
    return (lmb_wide){{records[0][0], records[0][1], records[0][2], 0}};
}
static inline void lmb_w_store_triples(float *const *records, size_t step, lmb_wide a) {
    (void)step;
    memcpy(records[0], a.lane, 3 * sizeof(float));
}
/* Writes lane i of `a` and then of `b` to `records[i]`. */
static inline void lmb_w_store_pairs(float *const records[LMB_LANES], lmb_wide a, lmb_wide b) {
    for (int i = 0; i < 4; i++) {
        records[i][0] = a.lane[i];
        records[i][1] = b.lane[i];
    }
}

/* Within each quad, fills row i with lane i. */
static inline void lmb_w_spread(lmb_wide a, lmb_wide rows[3]) {
    for (int i = 0; i < 3; i++) rows[i] = lmb_w_set(a.lane[i]);
}

/* Within each quad, swaps lane j of row i with lane i of row j. */
static inline void lmb_w_transpose(lmb_wide rows[4]) {
    lmb_wide before[4] = {rows[0], rows[1], rows[2], rows[3]};
    for (int i = 0; i < 4; i++)
        rows[i] = (lmb_wide){{before[0].lane[i], before[1].lane[i], before[2].lane[i], before[3].lane[i]}};
}

#endif
