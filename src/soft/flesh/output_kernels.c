/* From the offsets of flesh's particles to its vertices. */
#include "deform/wide_streams.h"
#include "soft/flesh/wide_flesh.h"

/* A particle's ties lie along three axes that are nearly square, so each gives the derivative along itself. */
static void find_slopes(const lmb_rest_shape *rest, const lmb_flesh_body *flesh, size_t i) {
    const lmb_flesh_shape *shape = rest->own;
    size_t group = i / LMB_GROUP, lane = i % LMB_GROUP;
    lmb_wide3 place = load(flesh->pose + i), offset = load(flesh->field + i), x = lmb_w3_set(lmb_v3(0, 0, 0)), y = x,
              z = x;
    lmb_wide crushed = lmb_w_set(rest->spacing * rest->spacing / 2);
    for (uint32_t t = shape->first_tie[group]; t < shape->first_tie[group + 1]; t++) {
        const uint32_t *others = shape->ties[t].other + lane;
        lmb_wide3 span = lmb_w3_sub(lmb_w4_gather(flesh->pose, others).xyz, place);
        lmb_wide3 rise = lmb_w3_scale(
            lmb_w3_sub(lmb_w4_gather(flesh->field, others).xyz, offset),
            lmb_w_div(lmb_w_load(shape->ties[t].slope + lane), lmb_w_max(lmb_w3_dot(span, span), crushed)));
        x = lmb_w3_add_scaled(x, rise, span.x);
        y = lmb_w3_add_scaled(y, rise, span.y);
        z = lmb_w3_add_scaled(z, rise, span.z);
    }
    store(flesh->slopes[0] + i, x);
    store(flesh->slopes[1] + i, y);
    store(flesh->slopes[2] + i, z);
}

static void blend(lmb_body *body, float share, bool with_slopes) {
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)body->own;
    for (size_t i = 0; i < padded_count(body->shape); i += LMB_QUADS) {
        lmb_wide last = lmb_w_mul(lmb_w_load(&flesh.last_offsets[i].x), lmb_w_set(1 - share));
        lmb_w_store(&flesh.field[i].x, lmb_w_add_product(last, lmb_w_load(&flesh.offsets[i].x), lmb_w_set(share)));
    }
    for (size_t i = 0; i < padded_count(body->shape) && with_slopes; i += LMB_LANES)
        find_slopes(body->shape, &flesh, i);
}

/* Quad q is the value at the vertex in lane `first` + 4 q. Records are summed whole, which spares transposing each. */
LMB_INLINE lmb_wide blend_corners(const lmb_vec4 *values, const lmb_flesh_riders *riders, size_t first) {
    const float *records[LMB_QUADS];
    LMB_UNROLL
    for (size_t q = 0; q < LMB_QUADS; q++) records[q] = riders->weights[first + 4 * q];
    lmb_wide all = lmb_w_load_quads(records, 1), weights[4] = {all, all, all, all}, terms[4];
    lmb_w_transpose(weights);
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) {
        LMB_UNROLL
        for (size_t q = 0; q < LMB_QUADS; q++)
            records[q] = (const float *)((const char *)values + riders->corners[first + 4 * q][c]);
        terms[c] = lmb_w_mul(lmb_w_load_quads(records, 1), weights[c]);
    }
    return lmb_w_add(lmb_w_add(terms[0], terms[1]), lmb_w_add(terms[2], terms[3]));
}

LMB_INLINE void interpolate_slopes(const lmb_flesh_body *flesh, const lmb_flesh_riders *riders, size_t lane,
                                   lmb_wide3 slopes[3]) {
    const lmb_vec4 *values[3] = {flesh->slopes[0], flesh->slopes[1], flesh->slopes[2]};
    lmb_wide rows[3][4];
    LMB_UNROLL
    for (size_t i = 0; i < 12; i++) rows[i % 3][i / 3] = blend_corners(values[i % 3], riders, lane + i / 3);
    LMB_UNROLL
    for (size_t a = 0; a < 3; a++) {
        lmb_w_transpose(rows[a]);
        slopes[a] = (lmb_wide3){rows[a][0], rows[a][1], rows[a][2]};
    }
}

/* `turned`, at the length of `given`. */
LMB_INLINE lmb_wide3 as_long_as(lmb_wide3 turned, lmb_wide3 given) {
    lmb_wide squared = lmb_w3_dot(turned, turned);
    return lmb_w3_select(lmb_w_less(lmb_w_zero(), squared),
                         lmb_w3_scale(turned, lmb_w_sqrt(lmb_w_div(lmb_w3_dot(given, given), squared))), given);
}

/* Tangents follow the deformation's gradient, and normals its cofactors, which keeps the two square. */
LMB_INLINE void turn_directions(const lmb_flesh_output *out, const lmb_flesh_riders *riders, size_t lane) {
    const uint32_t *vertices = riders->vertices + lane;
    lmb_wide3 slopes[3];
    interpolate_slopes(out->flesh, riders, lane, slopes);
    lmb_wide3 x = slopes[0], y = slopes[1], z = slopes[2];
    lmb_wide one = lmb_w_set(1);
    x.x = lmb_w_add(x.x, one), y.y = lmb_w_add(y.y, one), z.z = lmb_w_add(z.z, one);
    if (out->streams[LMB_NORMAL].data) {
        lmb_wide4 normal = lmb_stream_load(out->streams[LMB_NORMAL], LMB_NORMAL, vertices);
        normal.xyz =
            as_long_as(combine(lmb_w3_cross(y, z), lmb_w3_cross(z, x), lmb_w3_cross(x, y), normal.xyz), normal.xyz);
        lmb_stream_store(out->streams[LMB_NORMAL], LMB_NORMAL, vertices, normal);
    }
    if (out->streams[LMB_TANGENT].data) {
        lmb_wide4 tangent = lmb_stream_load(out->streams[LMB_TANGENT], LMB_TANGENT, vertices);
        tangent.xyz = as_long_as(combine(x, y, z, tangent.xyz), tangent.xyz);
        lmb_stream_store(out->streams[LMB_TANGENT], LMB_TANGENT, vertices, tangent);
    }
}

LMB_INLINE void move_positions(const lmb_flesh_output *out, const lmb_flesh_riders *riders, size_t lane) {
    float *records[LMB_LANES];
    lmb_wide rows[4];
    lmb_stream_locate(out->streams[LMB_POSITION], riders->vertices + lane, records);
    /* All are read before any is written, since lanes may repeat a vertex. */
    LMB_UNROLL
    for (size_t row = 0; row < 4; row++)
        rows[row] = lmb_w_add(lmb_w_load_triples((const float *const *)records + row, 4),
                              blend_corners(out->flesh->field, riders, lane + row));
    LMB_UNROLL
    for (size_t row = 0; row < 4; row++) lmb_w_store_triples(records + row, 4, rows[row]);
}

/* Lanes that only repeat the last vertex would move it twice. */
LMB_INLINE bool has_riders(const lmb_flesh_riders *riders, size_t lane) {
    return lane < LMB_GROUP && !(lane && riders->vertices[lane] == riders->vertices[lane - 1]);
}

static void add_offsets(void *data, uint32_t first, uint32_t end) {
    const lmb_flesh_output out = *(const lmb_flesh_output *)data;
    bool moves = out.streams[LMB_POSITION].data, turns = out.streams[LMB_NORMAL].data || out.streams[LMB_TANGENT].data;
    for (const lmb_flesh_riders *riders = out.riders + first; riders < out.riders + end; riders++) {
        for (size_t lane = 0; moves && has_riders(riders, lane); lane += LMB_LANES) move_positions(&out, riders, lane);
        for (size_t lane = 0; turns && has_riders(riders, lane); lane += LMB_LANES) turn_directions(&out, riders, lane);
    }
}

const lmb_flesh_output_kernels LMB_PER_SIMD(lmb_flesh_output_kernels) = {blend, add_offsets};
