#include "deform/morpher.h"
#include "deform/wide_streams.h"

static void accumulate(float *sums, const float *values, float weight, size_t count) {
    lmb_wide wide_weight = lmb_w_set(weight);
    size_t i = 0;
    for (; i + LMB_LANES <= count; i += LMB_LANES)
        lmb_w_store(sums + i, lmb_w_add_product(lmb_w_load(sums + i), wide_weight, lmb_w_load(values + i)));
    for (; i < count; i++) sums[i] += weight * values[i];
}

LMB_INLINE lmb_wide4 load_packed(const float *values, uint32_t width, const uint32_t *vertices) {
    const float *records[LMB_LANES];
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) records[i] = values + (size_t)vertices[i] * width;
    return lmb_w4_load_each(records);
}

/* What did not move keeps its bits: adding zero would lose a -0, and rescaling would change a normal. */
LMB_INLINE lmb_wide3 displace(lmb_wide3 rest, lmb_wide3 difference, bool is_direction) {
    lmb_wide reach = lmb_w_max(lmb_w_max(lmb_w_abs(difference.x), lmb_w_abs(difference.y)), lmb_w_abs(difference.z));
    lmb_wide3 moved = lmb_w3_add(rest, difference);
    return lmb_w3_select(lmb_w_less(lmb_w_zero(), reach), is_direction ? lmb_w3_unit(moved) : moved, rest);
}

LMB_INLINE void finish_lanes(int channel, const float *rest, const float *differences, const uint32_t *vertices,
                             lmb_stream out) {
    lmb_wide4 value = load_packed(rest, lmb_channel_width(channel), vertices);
    value.xyz = displace(value.xyz, load_packed(differences, 3, vertices).xyz, channel != LMB_POSITION);
    lmb_stream_store(out, channel, vertices, value);
}

static void finish(int channel, const float *rest, const float *differences, uint32_t count, lmb_stream out) {
    for (uint32_t first = 0; first < count; first += LMB_LANES) {
        uint32_t vertices[LMB_LANES];
        for (uint32_t i = 0; i < LMB_LANES; i++) vertices[i] = first + i < count ? first + i : count - 1;
        finish_lanes(channel, rest, differences, vertices, out);
    }
}

const lmb_morph_kernels LMB_PER_SIMD(lmb_morph_kernels) = {accumulate, finish};
