#ifndef LMB_BASE_WIDE_NEON_H
#define LMB_BASE_WIDE_NEON_H

#include <arm_neon.h>

#define LMB_LANES 4
#define LMB_PER_SIMD(name) name##_neon

typedef float32x4_t lmb_wide;
typedef uint32x4_t lmb_mask;

LMB_INLINE lmb_wide lmb_w_set(float value) { return vdupq_n_f32(value); }
LMB_INLINE lmb_wide lmb_w_load(const float *from) { return vld1q_f32(from); }
LMB_INLINE void lmb_w_store(float *to, lmb_wide a) { vst1q_f32(to, a); }
LMB_INLINE lmb_wide lmb_w_add(lmb_wide a, lmb_wide b) { return vaddq_f32(a, b); }
LMB_INLINE lmb_wide lmb_w_sub(lmb_wide a, lmb_wide b) { return vsubq_f32(a, b); }
LMB_INLINE lmb_wide lmb_w_mul(lmb_wide a, lmb_wide b) { return vmulq_f32(a, b); }
LMB_INLINE lmb_wide lmb_w_div(lmb_wide a, lmb_wide b) { return vdivq_f32(a, b); }
LMB_INLINE lmb_wide lmb_w_sqrt(lmb_wide a) { return vsqrtq_f32(a); }
/* NEON's own min and max treat NaN and -0 differently from x86's. */
LMB_INLINE lmb_wide lmb_w_min(lmb_wide a, lmb_wide b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
LMB_INLINE lmb_wide lmb_w_max(lmb_wide a, lmb_wide b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
LMB_INLINE lmb_mask lmb_w_less(lmb_wide a, lmb_wide b) { return vcltq_f32(a, b); }
LMB_INLINE lmb_mask lmb_mask_and(lmb_mask a, lmb_mask b) { return vandq_u32(a, b); }
LMB_INLINE lmb_wide lmb_w_select(lmb_mask mask, lmb_wide yes, lmb_wide no) { return vbslq_f32(mask, yes, no); }
LMB_INLINE uint32_t lmb_mask_bits(lmb_mask mask) {
    static const uint32_t lane_bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(lane_bits)));
}

LMB_INLINE lmb_wide lmb_w_load_quads(const float *const *records, size_t step) {
    (void)step;
    return vld1q_f32(records[0]);
}
LMB_INLINE void lmb_w_store_quads(float *const *records, size_t step, lmb_wide a) {
    (void)step;
    vst1q_f32(records[0], a);
}
LMB_INLINE lmb_wide lmb_w_load_triples(const float *const *records, size_t step) {
    (void)step;
    return vcombine_f32(vld1_f32(records[0]), vld1_lane_f32(records[0] + 2, vdup_n_f32(0), 0));
}
LMB_INLINE void lmb_w_store_triples(float *const *records, size_t step, lmb_wide a) {
    (void)step;
    vst1_f32(records[0], vget_low_f32(a));
    vst1q_lane_f32(records[0] + 2, a, 2);
}
LMB_INLINE void lmb_w_store_pairs(float *const records[LMB_LANES], lmb_wide a, lmb_wide b) {
    lmb_wide low = vzip1q_f32(a, b), high = vzip2q_f32(a, b);
    vst1_f32(records[0], vget_low_f32(low));
    vst1_f32(records[1], vget_high_f32(low));
    vst1_f32(records[2], vget_low_f32(high));
    vst1_f32(records[3], vget_high_f32(high));
}

LMB_INLINE void lmb_w_spread(lmb_wide a, lmb_wide rows[3]) {
    rows[0] = vdupq_laneq_f32(a, 0);
    rows[1] = vdupq_laneq_f32(a, 1);
    rows[2] = vdupq_laneq_f32(a, 2);
}

LMB_INLINE void lmb_w_transpose(lmb_wide rows[4]) {
    lmb_wide low02 = vzip1q_f32(rows[0], rows[2]), high02 = vzip2q_f32(rows[0], rows[2]);
    lmb_wide low13 = vzip1q_f32(rows[1], rows[3]), high13 = vzip2q_f32(rows[1], rows[3]);
    rows[0] = vzip1q_f32(low02, low13);
    rows[1] = vzip2q_f32(low02, low13);
    rows[2] = vzip1q_f32(high02, high13);
    rows[3] = vzip2q_f32(high02, high13);
}

#endif
