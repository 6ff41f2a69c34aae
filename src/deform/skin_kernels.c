/* Linear blend skinning: blends each lane's matrix, then moves its position, normal and tangent by that. */
#include "deform/wide_skin.h"

enum { MATRIX_FLOATS = 16, MATRIX_WIDES = MATRIX_FLOATS / LMB_LANES };

typedef union workspace {
    /* A shared batch's first matrix, then each other's difference from it. They are spread across the lanes once, so
     * that the blend can take them straight from memory. */
    wide_matrix terms[LMB_MOST_SHARED_JOINTS];
    /* A mixed batch's matrix for each vertex. */
    _Alignas(64) lmb_mat4 blends[LMB_GROUP];
} workspace;

/* A rigid batch is a shared one with a single joint. */
typedef enum batch_kind { MIXED, RIGID, BLENDED } batch_kind;

static bool are_finite(const lmb_mat4 *joints, uint32_t count) {
    /* A finite number times zero is zero; anything else gives NaN, which no sum or comparison gets past. */
    lmb_wide zero = lmb_w_zero(), sum = zero;
    for (uint32_t j = 0; j < count; j++)
        for (int i = 0; i < MATRIX_FLOATS; i += LMB_LANES)
            sum = lmb_w_add_product(sum, zero, lmb_w_load(joints[j].m + i));
    uint32_t upper_rows = 0x7777u >> (MATRIX_FLOATS - LMB_LANES);
    return (lmb_mask_bits(lmb_w_less(sum, lmb_w_set(1))) & upper_rows) == upper_rows;
}

LMB_INLINE lmb_wide column_in_each_quad(const lmb_mat4 *joints, uint32_t offset, size_t column) {
    const float *entries = joint_at(joints, offset) + 4 * column;
    return lmb_w_load_quads(&entries, 0);
}

LMB_INLINE lmb_wide3 spread(lmb_wide column) {
    lmb_wide rows[3];
    lmb_w_spread(column, rows);
    return (lmb_wide3){rows[0], rows[1], rows[2]};
}

static void spread_terms(const lmb_mat4 *joints, const uint32_t *offsets, size_t count, wide_matrix *terms) {
    lmb_wide first[4];
    uint32_t offset = offsets[0];
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) terms->columns[c] = spread(first[c] = column_in_each_quad(joints, offset, c));
    for (size_t j = 1; j < count; j++) {
        offset = offsets[j];
        LMB_UNROLL
        for (size_t c = 0; c < 4; c++)
            terms[j].columns[c] = spread(lmb_w_sub(column_in_each_quad(joints, offset, c), first[c]));
    }
}

LMB_INLINE void add_term(const wide_matrix *sum, const wide_matrix *term, const float *weights, wide_matrix *result) {
    lmb_wide weight = lmb_w_load(weights);
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) result->columns[c] = lmb_w3_add_scaled(sum->columns[c], term->columns[c], weight);
}

LMB_INLINE void blend_terms(const wide_matrix *terms, const float *weights, size_t weight_rows, wide_matrix *blend) {
    add_term(terms, terms + 1, weights, blend);
    for (size_t j = 1; j < weight_rows; j++) add_term(blend, terms + j + 1, weights + j * LMB_GROUP, blend);
}

/* For one vertex of a mixed batch. Here the lanes run along the matrix. */
LMB_INLINE void add_joint(lmb_wide sums[MATRIX_WIDES], const float *joint, float weight, bool first) {
    LMB_UNROLL
    for (size_t i = 0; i < MATRIX_WIDES; i++) {
        lmb_wide part = lmb_w_mul(lmb_w_load(joint + i * LMB_LANES), lmb_w_set(weight));
        sums[i] = first ? part : lmb_w_add(sums[i], part);
    }
}

LMB_INLINE void blend_vertices(const lmb_mat4 *joints, const lmb_skin_batch *batch, size_t unrolled_rows, size_t rows,
                               lmb_mat4 *blends) {
    const uint32_t *offsets = batch->joints;
    const float *weights = (const float *)(batch->rows + 1);
    for (size_t v = 0; v < LMB_GROUP; v++) {
        lmb_wide sums[MATRIX_WIDES];
        LMB_UNROLL
        for (size_t j = 0; j < unrolled_rows; j++)
            add_joint(sums, joint_at(joints, offsets[j * LMB_GROUP + v]), weights[j * LMB_GROUP + v], j == 0);
        for (size_t at = unrolled_rows * LMB_GROUP + v; at < rows * LMB_GROUP; at += LMB_GROUP)
            add_joint(sums, joint_at(joints, offsets[at]), weights[at], false);
        LMB_UNROLL
        for (size_t i = 0; i < MATRIX_WIDES; i++) lmb_w_store(blends[v].m + i * LMB_LANES, sums[i]);
    }
}

LMB_INLINE void transpose_blends(const lmb_mat4 blends[LMB_LANES], wide_matrix *blend) {
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) {
        const float *records[LMB_LANES];
        LMB_UNROLL
        for (int i = 0; i < LMB_LANES; i++) records[i] = blends[i].m + 4 * c;
        blend->columns[c] = lmb_w4_load_each(records).xyz;
    }
}

LMB_INLINE void store_side_by_side(lmb_stream out, const uint32_t *vertices, lmb_wide3 position, lmb_wide3 normal) {
    float *records[LMB_LANES];
    lmb_stream_locate(out, vertices, records);
    lmb_w4_store_each(records, (lmb_wide4){position, normal.x});
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) records[i] += 4;
    lmb_w_store_pairs(records, normal.y, normal.z);
}

/* Stopping at the count also keeps a padding lane from skinning a vertex twice when the source is the output. */
LMB_INLINE void skin_batch(const lmb_skin_pass *pass, const lmb_skin_batch *batch, const workspace *work,
                           batch_kind kind, bool simple) {
    lmb_stream out = pass->out[LMB_POSITION];
    const uint32_t *vertices = (const uint32_t *)batch->rows;
    size_t weight_rows = batch->influence_count - (kind != MIXED);
    size_t other_rows = (weight_rows + pass->layout.rest_row_count) * LMB_GROUP;
    for (size_t done = 0, count = batch->vertex_count; done < count;) {
        const float *weights = (const float *)vertices + LMB_GROUP, *rest = weights + weight_rows * LMB_GROUP;
        wide_matrix blend;
        if (kind == MIXED) transpose_blends(work->blends + done, &blend);
        if (kind == BLENDED) blend_terms(work->terms, weights, weight_rows, &blend);
        const wide_matrix *matrix = kind == RIGID ? work->terms : &blend;
        if (simple) {
            lmb_wide3 position = lmb_w3_add(turn(matrix, lmb_w3_load_rows(rest, 0)), matrix->columns[3]);
            store_side_by_side(out, vertices, position, turn(matrix, lmb_w3_load_rows(rest + 3 * LMB_GROUP, 0)));
        } else {
            LMB_UNROLL
            for (int c = 0; c < LMB_CHANNELS; c++) skin_channel(pass, c, matrix, vertices, rest);
        }
        done += LMB_LANES;
        vertices += LMB_LANES + (done % LMB_GROUP ? 0 : other_rows);
    }
}

#define DEFINE_BATCH_KERNEL(name, kind)                                                                                \
    static void name(const lmb_skin_pass *pass, const lmb_skin_batch *batch, const workspace *work) {                  \
        if (pass->simple)                                                                                              \
            skin_batch(pass, batch, work, kind, true);                                                                 \
        else                                                                                                           \
            skin_batch(pass, batch, work, kind, false);                                                                \
    }

DEFINE_BATCH_KERNEL(skin_mixed, MIXED)
DEFINE_BATCH_KERNEL(skin_rigid, RIGID)
DEFINE_BATCH_KERNEL(skin_blended, BLENDED)

static void skin(void *data, uint32_t first, uint32_t end) {
    /* Through pointers: inlined here, a kernel would copy the terms out of the workspace for every batch. */
    static void (*const kernels[])(const lmb_skin_pass *, const lmb_skin_batch *, const workspace *) = {
        [MIXED] = skin_mixed, [RIGID] = skin_rigid, [BLENDED] = skin_blended};
    const lmb_skin_pass *pass = data;
    workspace work;
    for (const lmb_skin_batch *batch = pass->layout.batches + first; batch < pass->layout.batches + end; batch++) {
        size_t count = batch->influence_count;
        if (batch->shared)
            spread_terms(pass->joints, batch->joints, count, work.terms);
        else if (count == 4) /* The usual number, spelt out so that its loop unrolls. */
            blend_vertices(pass->joints, batch, 4, 4, work.blends);
        else
            blend_vertices(pass->joints, batch, 1, count, work.blends);
        kernels[!batch->shared ? MIXED : count == 1 ? RIGID : BLENDED](pass, batch, &work);
    }
}

#ifndef LMB_SKIN_KERNELS
#define LMB_SKIN_KERNELS LMB_PER_SIMD(lmb_skin_kernels)
#endif
const lmb_skin_kernels LMB_SKIN_KERNELS = {are_finite, skin};
