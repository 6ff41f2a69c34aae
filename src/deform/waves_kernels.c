/* Gerstner waves (Finch 2004, "Effective Water Simulation from Physical Models"). Normals and tangents follow the
 * displacement's own derivatives, so they are exact for any sum of waves and any rest shape. */
#include "deform/waves.h"
#include "deform/wide_streams.h"

static const float turn = (float)(2 * LMB_PI);

/* How far a point moves, and where the x and z axes point afterwards. */
typedef struct flow {
    lmb_wide3 shift, along_x, along_z;
} flow;

typedef struct phasor {
    lmb_wide sine, cosine;
} phasor;

LMB_INLINE lmb_wide series(lmb_wide square, const float terms[6]) {
    lmb_wide sum = lmb_w_set(terms[0]);
    LMB_UNROLL
    for (int i = 1; i < 6; i++) sum = lmb_w_sub(lmb_w_set(terms[i]), lmb_w_mul(square, sum));
    return sum;
}

/* From the half angle, whose range is short enough for Taylor's series. Good to 1e-6. */
LMB_INLINE phasor phasor_of(lmb_wide turns) {
    static const float sine_terms[6] = {1 / 39916800.0f, 1 / 362880.0f, 1 / 5040.0f, 1 / 120.0f, 1 / 6.0f, 1};
    static const float cosine_terms[6] = {1 / 3628800.0f, 1 / 40320.0f, 1 / 720.0f, 1 / 24.0f, 1 / 2.0f, 1};
    lmb_wide rounder = lmb_w_set(0x1.8p23f), whole = lmb_w_sub(lmb_w_add(turns, rounder), rounder);
    /* Only a count of turns too large to have a fraction is changed by the clamp. */
    lmb_wide part = lmb_w_min(lmb_w_max(lmb_w_sub(turns, whole), lmb_w_set(-0.5f)), lmb_w_set(0.5f));
    lmb_wide half = lmb_w_mul(part, lmb_w_set(turn / 2)), square = lmb_w_mul(half, half);
    lmb_wide sine = lmb_w_mul(half, series(square, sine_terms)), twice = lmb_w_add(sine, sine);
    return (phasor){lmb_w_mul(twice, series(square, cosine_terms)), lmb_w_sub(lmb_w_set(1), lmb_w_mul(twice, sine))};
}

LMB_INLINE void add_wave(flow *sum, const lmb_wave_pose *pose, uint32_t w, lmb_wide3 at) {
    float per_x = pose->waves[w].turns_per_x, per_z = pose->waves[w].turns_per_z;
    lmb_wide across = lmb_w_add_product(lmb_w_mul(at.x, lmb_w_set(per_x)), at.z, lmb_w_set(per_z));
    phasor now = phasor_of(lmb_w_add(across, lmb_w_set(pose->waves[w].turns)));
    lmb_wide3 size = lmb_w3_set(lmb_v3(pose->waves[w].sway_x, pose->waves[w].amplitude, pose->waves[w].sway_z));
    lmb_wide back = lmb_w_negate(now.sine);
    lmb_wide3 shift = {lmb_w_mul(size.x, now.cosine), lmb_w_mul(size.y, now.sine), lmb_w_mul(size.z, now.cosine)};
    lmb_wide3 rate = {lmb_w_mul(size.x, back), lmb_w_mul(size.y, now.cosine), lmb_w_mul(size.z, back)};
    sum->shift = lmb_w3_add(sum->shift, shift);
    sum->along_x = lmb_w3_add_scaled(sum->along_x, rate, lmb_w_set(turn * per_x));
    sum->along_z = lmb_w3_add_scaled(sum->along_z, rate, lmb_w_set(turn * per_z));
}

/* A sine under the window (4 s (1 - s))², where s runs from 0 at the ring's front to 1 at its back. */
LMB_INLINE void add_ripple(flow *sum, const lmb_wave_pose *pose, uint32_t r, lmb_wide3 at) {
    lmb_wide one = lmb_w_set(1), scale = lmb_w_set(pose->ripples[r].turns_per_length);
    lmb_wide3 away = {lmb_w_mul(lmb_w_sub(at.x, lmb_w_set(pose->ripples[r].x)), scale), lmb_w_set(LMB_RIPPLE_ROUNDING),
                      lmb_w_mul(lmb_w_sub(at.z, lmb_w_set(pose->ripples[r].z)), scale)};
    lmb_wide distance = lmb_w3_length(away), behind = lmb_w_sub(lmb_w_set(pose->ripples[r].turns), distance);
    lmb_wide s = lmb_w_min(lmb_w_max(lmb_w_mul(behind, lmb_w_set(1 / LMB_RIPPLE_CRESTS)), lmb_w_zero()), one);
    lmb_wide arch = lmb_w_mul(lmb_w_mul(lmb_w_set(4), s), lmb_w_sub(one, s));
    lmb_wide arch_rate = lmb_w_mul(lmb_w_set(4 / LMB_RIPPLE_CRESTS), lmb_w_sub(one, lmb_w_add(s, s)));
    lmb_wide size = lmb_w_mul(lmb_w_set(pose->ripples[r].amplitude), arch);
    phasor now = phasor_of(behind);
    lmb_wide rate = lmb_w_add_product(lmb_w_mul(lmb_w_add(arch_rate, arch_rate), now.sine),
                                      lmb_w_mul(arch, lmb_w_set(turn)), now.cosine);
    lmb_wide slope = lmb_w_div(lmb_w_mul(lmb_w_mul(size, rate), scale), distance);
    sum->shift.y = lmb_w_sub(sum->shift.y, lmb_w_mul(lmb_w_mul(size, arch), now.sine));
    sum->along_x.y = lmb_w_add_product(sum->along_x.y, slope, away.x);
    sum->along_z.y = lmb_w_add_product(sum->along_z.y, slope, away.z);
}

LMB_INLINE lmb_wide3 combine(lmb_wide3 x, lmb_wide3 y, lmb_wide3 z, lmb_wide3 amounts) {
    return lmb_w3_add_scaled(lmb_w3_add_scaled(lmb_w3_scale(x, amounts.x), y, amounts.y), z, amounts.z);
}

LMB_INLINE lmb_wide4 source_or(const lmb_wave_work *work, int channel, const uint32_t *vertices, lmb_vec3 usual) {
    if (work->source[channel].data) return lmb_stream_load(work->source[channel], channel, vertices);
    return (lmb_wide4){lmb_w3_set(usual), lmb_w_set(1)};
}

LMB_INLINE void move_lanes(const lmb_wave_work *work, const uint32_t *vertices) {
    lmb_wide4 at = lmb_stream_load(work->source[LMB_POSITION], LMB_POSITION, vertices);
    lmb_wide3 up = lmb_w3_set(lmb_v3(0, 1, 0));
    flow sum = {lmb_w3_set(lmb_v3(0, 0, 0)), lmb_w3_set(lmb_v3(1, 0, 0)), lmb_w3_set(lmb_v3(0, 0, 1))};
    for (uint32_t w = 0; w < work->pose->wave_count; w++) add_wave(&sum, work->pose, w, at.xyz);
    for (uint32_t r = 0; r < work->pose->ripple_count; r++) add_ripple(&sum, work->pose, r, at.xyz);
    at.xyz = lmb_w3_add(at.xyz, sum.shift);
    if (work->out[LMB_POSITION].data) lmb_stream_store(work->out[LMB_POSITION], LMB_POSITION, vertices, at);
    if (work->out[LMB_NORMAL].data) {
        lmb_wide4 normal = source_or(work, LMB_NORMAL, vertices, lmb_v3(0, 1, 0));
        normal.xyz = lmb_w3_unit(combine(lmb_w3_cross(up, sum.along_z), lmb_w3_cross(sum.along_z, sum.along_x),
                                         lmb_w3_cross(sum.along_x, up), normal.xyz));
        lmb_stream_store(work->out[LMB_NORMAL], LMB_NORMAL, vertices, normal);
    }
    if (work->out[LMB_TANGENT].data) {
        lmb_wide4 tangent = source_or(work, LMB_TANGENT, vertices, lmb_v3(1, 0, 0));
        tangent.xyz = lmb_w3_unit(combine(sum.along_x, up, sum.along_z, tangent.xyz));
        lmb_stream_store(work->out[LMB_TANGENT], LMB_TANGENT, vertices, tangent);
    }
}

static void apply(void *work, uint32_t first, uint32_t end) {
    for (; first < end; first += LMB_LANES) {
        uint32_t vertices[LMB_LANES];
        for (uint32_t i = 0; i < LMB_LANES; i++) vertices[i] = first + i < end ? first + i : end - 1;
        move_lanes(work, vertices);
    }
}

const lmb_wave_kernels LMB_PER_SIMD(lmb_wave_kernels) = {apply};
