/* Dual-quaternion skinning (Kavan et al. 2008, "Geometric Skinning with Approximate Dual Quaternion Blending").
 *
 * Scale and shear are blended first. Each joint's rigid motion is then the one with its rotation q that carries the
 * scaled vertex to where the joint's matrix M puts it. Taken about the vertex, that has the dual part (M v) q / 2, and
 * the two stages come to
 *
 *     v' = vector part of (Σ w (M v) q) / (Σ w q)
 *
 * Taking the rigid motion straight from M's translation would scale about the mesh's origin, and pull apart a scaled
 * joint that is far from it. The sum is linear in v, so it is blended as a matrix whose columns are quaternions. */
#include "deform/wide_skin.h"

typedef struct dual_term {
    lmb_wide4 rotation, columns[4];
} dual_term;

/* Lane i is the joint at `offsets[i * step]`. */
static void load_term(const lmb_dual_pass *pass, const uint32_t *offsets, size_t step, dual_term *term) {
    const float *matrices[LMB_LANES], *rotations[LMB_LANES];
    lmb_quat others[LMB_LANES];
    for (size_t i = 0; i < LMB_LANES; i++) {
        size_t joint = offsets[i * step] / sizeof(lmb_mat4);
        matrices[i] = pass->skin->joints[joint].m;
        rotations[i] = joint < pass->rotation_count ? &pass->rotations[joint].x : &others[i].x;
        if (joint < pass->rotation_count) continue;
        others[i] =
            i && matrices[i] == matrices[i - 1] ? others[i - 1] : lmb_joint_rotation(&pass->skin->joints[joint]);
    }
    lmb_wide4 q = term->rotation = lmb_w4_load_each(rotations);
    for (size_t c = 0; c < 4; c++) {
        lmb_wide3 column = lmb_w4_load_each(matrices).xyz;
        term->columns[c] = (lmb_wide4){lmb_w3_add_scaled(lmb_w3_cross(column, q.xyz), column, q.w),
                                       lmb_w_negate(lmb_w3_dot(column, q.xyz))};
        for (size_t i = 0; i < LMB_LANES; i++) matrices[i] += 4;
    }
}

LMB_INLINE lmb_wide4 scaled(lmb_wide4 a, lmb_wide s) { return (lmb_wide4){lmb_w3_scale(a.xyz, s), lmb_w_mul(a.w, s)}; }

LMB_INLINE lmb_wide4 add_scaled(lmb_wide4 a, lmb_wide4 b, lmb_wide s) {
    return (lmb_wide4){lmb_w3_add_scaled(a.xyz, b.xyz, s), lmb_w_add_product(a.w, b.w, s)};
}

LMB_INLINE lmb_wide dot(lmb_wide4 a, lmb_wide4 b) { return lmb_w_add_product(lmb_w3_dot(a.xyz, b.xyz), a.w, b.w); }

LMB_INLINE void start_sum(dual_term *sum, const dual_term *term, lmb_wide weight) {
    sum->rotation = scaled(term->rotation, weight);
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) sum->columns[c] = scaled(term->columns[c], weight);
}

/* q and -q are one rotation. Taking the one nearer the sum so far goes the short way round, can never cancel the sum,
 * and gives a joint of slight weight no say over the others. */
LMB_INLINE void add_to_sum(dual_term *sum, const dual_term *term, lmb_wide weight) {
    lmb_mask opposed = lmb_w_less(dot(sum->rotation, term->rotation), lmb_w_zero());
    weight = lmb_w_select(opposed, lmb_w_negate(weight), weight);
    sum->rotation = add_scaled(sum->rotation, term->rotation, weight);
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) sum->columns[c] = add_scaled(sum->columns[c], term->columns[c], weight);
}

static void move_vertices(const lmb_skin_pass *pass, const dual_term *sum, const lmb_skin_word *record) {
    lmb_wide4 q = scaled(sum->rotation, lmb_w_div(lmb_w_set(1), dot(sum->rotation, sum->rotation)));
    wide_matrix blend;
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) {
        lmb_wide4 column = sum->columns[c];
        lmb_wide3 turned = lmb_w3_add_scaled(lmb_w3_cross(q.xyz, column.xyz), column.xyz, q.w);
        blend.columns[c] = lmb_w3_sub_scaled(turned, q.xyz, column.w);
    }
    LMB_UNROLL
    for (int c = 0; c < LMB_CHANNELS; c++) skin_channel(pass, c, &blend, record);
}

static void skin_shared_dual(const lmb_dual_pass *pass, const lmb_skin_batch *batch) {
    dual_term terms[LMB_MOST_SHARED_JOINTS], sum;
    size_t count = batch->influence_count, rows = lmb_skin_record_rows(&pass->skin->layout, batch);
    load_term(pass, batch->joints, 0, terms);
    for (size_t j = 1; j < count; j++) load_term(pass, batch->joints + j, 0, terms + j);
    const lmb_skin_word *record = batch->records;
    for (size_t done = 0; done < batch->vertex_count; done += LMB_LANES, record = row_at(record, rows)) {
        const lmb_skin_word *weights = row_at(record, pass->skin->layout.influence_row);
        lmb_wide first_weight = lmb_w_set(1);
        for (size_t j = 1; j < count; j++) first_weight = lmb_w_sub(first_weight, load_row(weights, j - 1));
        start_sum(&sum, terms, lmb_w_max(first_weight, lmb_w_zero()));
        for (size_t j = 1; j < count; j++) add_to_sum(&sum, terms + j, load_row(weights, j - 1));
        move_vertices(pass->skin, &sum, record);
    }
}

static void skin_mixed_dual(const lmb_dual_pass *pass, const lmb_skin_batch *batch) {
    size_t first = pass->skin->layout.influence_row, rows = lmb_skin_record_rows(&pass->skin->layout, batch);
    const lmb_skin_word *record = batch->records;
    for (size_t done = 0; done < batch->vertex_count; done += LMB_LANES, record = row_at(record, rows)) {
        dual_term term, sum;
        load_term(pass, (const uint32_t *)row_at(record, first + 1), 1, &term);
        start_sum(&sum, &term, load_row(record, first));
        for (size_t row = first + 2; row < rows; row += 2) {
            load_term(pass, (const uint32_t *)row_at(record, row + 1), 1, &term);
            add_to_sum(&sum, &term, load_row(record, row));
        }
        move_vertices(pass->skin, &sum, record);
    }
}

static void skin_dual(void *data, uint32_t first, uint32_t end) {
    const lmb_dual_pass *pass = data;
    for (uint32_t b = first; b < end; b++) {
        const lmb_skin_batch *batch = &pass->skin->layout.batches[b];
        if (batch->influence_count == 1)
            pass->linear((void *)pass->skin, b, b + 1);
        else if (batch->shared)
            skin_shared_dual(pass, batch);
        else
            skin_mixed_dual(pass, batch);
    }
}

const lmb_dual_kernels LMB_PER_SIMD(lmb_dual_kernels) = {skin_dual};
