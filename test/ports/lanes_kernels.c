#include "lanes_kernels.h"

#include "base/wide.h"

static lmb_wide operate(lane_operation operation, lmb_wide a, lmb_wide b, lmb_wide c) {
    switch (operation) {
    case LANE_MIN: return lmb_w_min(a, b);
    case LANE_MAX: return lmb_w_max(a, b);
    case LANE_SELECT_LESS: return lmb_w_select(lmb_w_less(a, b), c, a);
    case LANE_SELECT_BETWEEN: return lmb_w_select(lmb_mask_and(lmb_w_less(a, b), lmb_w_less(b, c)), b, c);
    case LANE_ADD: return lmb_w_add(a, b);
    case LANE_SUB: return lmb_w_sub(a, b);
    case LANE_MUL: return lmb_w_mul(a, b);
    case LANE_DIV: return lmb_w_div(a, b);
    case LANE_SQRT: return lmb_w_sqrt(a);
    case LANE_NEGATE: return lmb_w_negate(a);
    case LANE_ABS: return lmb_w_abs(a);
    case LANE_ADD_PRODUCT: return lmb_w_add_product(a, b, c);
    default: return lmb_w_div_or_zero(a, b);
    }
}

static void apply(lane_operation operation, const float *a, const float *b, const float *c, float *out) {
    for (size_t i = 0; i < LMB_GROUP; i += LMB_LANES)
        lmb_w_store(out + i, operation == LANE_SET_FIRST
                                 ? lmb_w_set(a[0])
                                 : operate(operation, lmb_w_load(a + i), lmb_w_load(b + i), lmb_w_load(c + i)));
}

static uint32_t less_bits(const float *a, const float *b) {
    uint32_t bits = 0;
    for (size_t i = 0; i < LMB_GROUP; i += LMB_LANES)
        bits |= lmb_mask_bits(lmb_w_less(lmb_w_load(a + i), lmb_w_load(b + i))) << i;
    return bits;
}

static void gather(const lmb_vec4 *records, const uint32_t *offsets, float *rows) {
    for (size_t i = 0; i < LMB_GROUP; i += LMB_LANES) {
        lmb_wide4 v = offsets ? lmb_w4_gather(records, offsets + i) : lmb_w4_load(records + i);
        lmb_w3_store_rows(rows, i, v.xyz);
        lmb_w_store(rows + 3 * LMB_GROUP + i, v.w);
    }
}

static void scatter(lmb_vec4 *records, const uint32_t *offsets, const float *rows) {
    for (size_t i = 0; i < LMB_GROUP; i += LMB_LANES) {
        lmb_wide4 v = {lmb_w3_load_rows(rows, i), lmb_w_load(rows + 3 * LMB_GROUP + i)};
        if (offsets)
            lmb_w4_scatter(records, offsets + i, v);
        else
            lmb_w4_store(records + i, v);
    }
}

static void vector_formula(const float *a_rows, const float *b_rows, lmb_vec3 shift, float *out) {
    for (size_t i = 0; i < LMB_GROUP; i += LMB_LANES) {
        lmb_wide3 a = lmb_w3_load_rows(a_rows, i), b = lmb_w3_load_rows(b_rows, i);
        lmb_wide dot = lmb_w3_dot(a, b);
        lmb_wide3 opposed = lmb_w3_add_scaled(a, lmb_w3_unit(lmb_w3_cross(a, b)), lmb_w3_length(b));
        lmb_wide3 aligned = lmb_w3_sub_scaled(lmb_w3_sub(b, a), lmb_w3_set(shift), dot);
        lmb_w3_store_rows(out, i, lmb_w3_select(lmb_w_less(dot, lmb_w_zero()), opposed, aligned));
    }
}

static void copy_short(const float *from, float *triples, float *pairs) {
    for (size_t i = 0; i < LMB_GROUP; i += LMB_LANES) {
        const float *sources[LMB_LANES];
        float *to_triples[LMB_LANES], *to_pairs[LMB_LANES];
        for (size_t lane = 0; lane < LMB_LANES; lane++) {
            sources[lane] = from + 4 * (i + lane);
            to_triples[lane] = triples + 4 * (i + lane);
            to_pairs[lane] = pairs + 4 * (i + lane);
        }
        lmb_wide3 v = lmb_w3_load_each(sources);
        lmb_w3_store_each(to_triples, v);
        lmb_w_store_pairs(to_pairs, v.x, v.y);
    }
}

static void load_triples(const float *quads, float *out) {
    const float *each[] = {quads, quads + 4, quads + 8, quads + 12};
    for (size_t i = 0; i < LMB_GROUP; i += LMB_LANES) lmb_w_store(out + i, lmb_w_load_triples(each + i / 4, 1));
}

static void spread(const float *quads, float *rows) {
    for (size_t i = 0; i < LMB_GROUP; i += LMB_LANES) {
        lmb_wide each[3];
        lmb_w_spread(lmb_w_load(quads + i), each);
        lmb_w3_store_rows(rows, i, (lmb_wide3){each[0], each[1], each[2]});
    }
}

const lanes_kernels LMB_PER_SIMD(lanes) = {apply,          less_bits,  gather,       scatter,
                                           vector_formula, copy_short, load_triples, spread};
