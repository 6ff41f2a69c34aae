/* Linear blend skinning: blends each lane's matrix, then moves its position, normal and tangent by that. */
#include "deform/skinner.h"
#include "deform/wide_streams.h"

enum { MATRIX_FLOATS = 16, MATRIX_WIDES = MATRIX_FLOATS / LMB_LANES };

typedef struct wide_matrix {
    lmb_wide3 columns[4];
} wide_matrix;

static bool are_finite(const lmb_mat4 *joints, uint32_t count) {
    /* A finite number times zero is zero; anything else gives NaN, which no sum or comparison gets past. */
    lmb_wide zero = lmb_w_zero(), sum = zero;
    for (uint32_t j = 0; j < count; j++)
        for (int i = 0; i < MATRIX_FLOATS; i += LMB_LANES)
            sum = lmb_w_add_product(sum, zero, lmb_w_load(joints[j].m + i));
    uint32_t upper_rows = 0x7777u >> (MATRIX_FLOATS - LMB_LANES);
    return (lmb_mask_bits(lmb_w_less(sum, lmb_w_set(1))) & upper_rows) == upper_rows;
}

LMB_INLINE const float *joint_at(const lmb_mat4 *joints, uint32_t offset) {
    return (const float *)((const char *)joints + offset);
}

LMB_INLINE lmb_wide3 spread_column(const float *matrix, size_t column) {
    return lmb_w3_set(lmb_v3(matrix[4 * column], matrix[4 * column + 1], matrix[4 * column + 2]));
}

LMB_INLINE wide_matrix blend_shared(const lmb_mat4 *joints, const lmb_skin_group *group, size_t lane) {
    wide_matrix blend;
    const float *weights = group->weights + lane, *joint = joint_at(joints, group->joints[0]);
    LMB_UNROLL
    for (int c = 0; c < 4; c++) blend.columns[c] = lmb_w3_scale(spread_column(joint, c), lmb_w_load(weights));
    for (size_t row = 1; row < group->influence_count; row++) {
        lmb_wide weight = lmb_w_load(weights + row * LMB_GROUP);
        joint = joint_at(joints, group->joints[row]);
        LMB_UNROLL
        for (int c = 0; c < 4; c++)
            blend.columns[c] = lmb_w3_add_scaled(blend.columns[c], spread_column(joint, c), weight);
    }
    return blend;
}

/* For one vertex of a mixed group. Here the lanes run along the matrix. */
LMB_INLINE void blend_vertex(const lmb_mat4 *joints, const uint32_t *offsets, const float *weights, size_t rows,
                             float *blend) {
    lmb_wide sums[MATRIX_WIDES];
    LMB_UNROLL
    for (size_t i = 0; i < MATRIX_WIDES; i++)
        sums[i] = lmb_w_mul(lmb_w_load(joint_at(joints, offsets[0]) + i * LMB_LANES), lmb_w_set(weights[0]));
    for (size_t row = 1; row < rows; row++) {
        const float *joint = joint_at(joints, offsets[row * LMB_GROUP]);
        lmb_wide weight = lmb_w_set(weights[row * LMB_GROUP]);
        LMB_UNROLL
        for (size_t i = 0; i < MATRIX_WIDES; i++)
            sums[i] = lmb_w_add_product(sums[i], lmb_w_load(joint + i * LMB_LANES), weight);
    }
    LMB_UNROLL
    for (size_t i = 0; i < MATRIX_WIDES; i++) lmb_w_store(blend + i * LMB_LANES, sums[i]);
}

LMB_INLINE void blend_vertices(const lmb_mat4 *joints, const lmb_skin_group *group, size_t rows, lmb_mat4 *blends) {
    const uint32_t *offsets = group->joints;
    const float *weights = group->weights;
    for (size_t v = 0; v < LMB_GROUP; v++) blend_vertex(joints, offsets + v, weights + v, rows, blends[v].m);
}

static void blend_mixed(const lmb_mat4 *joints, const lmb_skin_group *group, lmb_mat4 blends[LMB_GROUP]) {
    /* The usual count is spelt out so that its loop unrolls. */
    if (group->influence_count == 4)
        blend_vertices(joints, group, 4, blends);
    else
        blend_vertices(joints, group, group->influence_count, blends);
}

LMB_INLINE wide_matrix transpose_blends(const lmb_mat4 blends[LMB_LANES]) {
    wide_matrix blend;
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) {
        const float *columns[LMB_LANES];
        LMB_UNROLL
        for (int i = 0; i < LMB_LANES; i++) columns[i] = blends[i].m + 4 * c;
        blend.columns[c] = lmb_w4_load_each(columns).xyz;
    }
    return blend;
}

LMB_INLINE lmb_wide4 load_rest(const lmb_skin_pass *pass, int channel, size_t group, size_t lane) {
    const float *rows = pass->layout.rest[channel] + group * lmb_channel_width(channel) * LMB_GROUP;
    return (lmb_wide4){lmb_w3_load_rows(rows, lane),
                       channel == LMB_TANGENT ? lmb_w_load(rows + 3 * LMB_GROUP + lane) : lmb_w_zero()};
}

LMB_INLINE lmb_wide4 skin_channel(const lmb_skin_pass *pass, const wide_matrix *blend, int channel, size_t group,
                                  size_t lane) {
    lmb_wide4 in = pass->source[channel].data
                       ? lmb_stream_load(pass->source[channel], channel, pass->layout.groups[group].vertices + lane)
                       : load_rest(pass, channel, group, lane);
    lmb_wide3 out = lmb_w3_add_scaled(lmb_w3_scale(blend->columns[0], in.xyz.x), blend->columns[1], in.xyz.y);
    out = lmb_w3_add_scaled(out, blend->columns[2], in.xyz.z);
    if (channel == LMB_POSITION)
        out = lmb_w3_add(out, blend->columns[3]);
    else if (pass->unit_normals)
        out = lmb_w3_unit(out);
    return (lmb_wide4){out, in.w};
}

/* Each normal follows its position, so two overlapping stores cover both. */
LMB_INLINE void store_side_by_side(lmb_stream out, const uint32_t *vertices, lmb_wide3 position, lmb_wide3 normal) {
    float *records[LMB_LANES];
    lmb_stream_locate(out, vertices, records);
    lmb_w4_store_each(records, (lmb_wide4){position, normal.x});
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) records[i] += 2;
    lmb_w4_store_each(records, (lmb_wide4){{position.z, normal.x, normal.y}, normal.z});
}

LMB_INLINE void skin_lanes(const lmb_skin_pass *pass, bool side_by_side, wide_matrix blend, size_t group, size_t lane) {
    const uint32_t *vertices = pass->layout.groups[group].vertices + lane;
    if (side_by_side) {
        lmb_wide3 position = skin_channel(pass, &blend, LMB_POSITION, group, lane).xyz;
        lmb_wide3 normal = skin_channel(pass, &blend, LMB_NORMAL, group, lane).xyz;
        store_side_by_side(pass->out[LMB_POSITION], vertices, position, normal);
    }
    LMB_UNROLL
    for (int c = side_by_side ? LMB_TANGENT : 0; c < LMB_CHANNELS; c++)
        if (pass->out[c].data) lmb_stream_store(pass->out[c], c, vertices, skin_channel(pass, &blend, c, group, lane));
}

/* Stopping at `count` also keeps a padding lane from skinning a vertex twice when the source is the output. */
LMB_INLINE void skin_groups(const lmb_skin_pass *pass, bool side_by_side, size_t first, size_t end) {
    _Alignas(64) lmb_mat4 blends[LMB_GROUP];
    for (size_t g = first; g < end; g++) {
        const lmb_skin_group *group = &pass->layout.groups[g];
        if (!group->shared) blend_mixed(pass->joints, group, blends);
        for (size_t lane = 0; lane < group->count; lane += LMB_LANES)
            skin_lanes(pass, side_by_side,
                       group->shared ? blend_shared(pass->joints, group, lane) : transpose_blends(blends + lane), g,
                       lane);
    }
}

static void skin(void *data, uint32_t first, uint32_t end) {
    /* A copy, so that the compiler knows that no store changes it. */
    const lmb_skin_pass pass = *(const lmb_skin_pass *)data;
    lmb_stream positions = pass.out[LMB_POSITION], normals = pass.out[LMB_NORMAL];
    if (positions.data && normals.data == positions.data + sizeof(lmb_vec3) && normals.stride == positions.stride)
        skin_groups(&pass, true, first, end);
    else
        skin_groups(&pass, false, first, end);
}

const lmb_skin_kernels LMB_PER_SIMD(lmb_skin_kernels) = {are_finite, skin};
