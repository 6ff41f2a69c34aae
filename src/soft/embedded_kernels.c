/* A vertex blends whole records of its four particles, one vertex to a quad. Only the blends are transposed. */
#include "base/wide.h"
#include "soft/embedded.h"

/* Lanes past the end of the range repeat its last vertex. */
LMB_INLINE size_t vertex_in(size_t first, size_t lane, size_t end) {
    return first + lane < end ? first + lane : end - 1;
}

/* Each quad's four weights, each across the whole quad. */
LMB_INLINE void load_weights(lmb_wide weights[4], const lmb_embedding *const at[LMB_QUADS]) {
    const float *each[LMB_QUADS];
    LMB_UNROLL
    for (int q = 0; q < LMB_QUADS; q++) each[q] = at[q]->weights;
    weights[0] = weights[1] = weights[2] = weights[3] = lmb_w_load_quads(each, 1);
    lmb_w_transpose(weights);
}

/* Of the four floats at `values` + `stride` × each particle. */
LMB_INLINE lmb_wide blend(const float *values, size_t stride, const lmb_embedding *const at[LMB_QUADS],
                          const lmb_wide weights[4]) {
    lmb_wide sum = lmb_w_zero();
    LMB_UNROLL
    for (int c = 0; c < 4; c++) {
        const float *each[LMB_QUADS];
        LMB_UNROLL
        for (int q = 0; q < LMB_QUADS; q++) each[q] = values + stride * at[q]->particles[c];
        lmb_wide part = lmb_w_mul(lmb_w_load_quads(each, 1), weights[c]);
        sum = c ? lmb_w_add(sum, part) : part;
    }
    return sum;
}

LMB_INLINE float *record_in(float *stream, uint32_t stride, size_t vertex) {
    return (float *)((char *)stream + vertex * stride);
}

static void place(void *data, uint32_t first, uint32_t end) {
    const lmb_vertex_job job = *(const lmb_vertex_job *)data; /* A copy, which the stores below cannot alias. */
    const lmb_embedding *embedding = job.body->shape->view.embedding;
    for (size_t v = first; v < end; v += LMB_QUADS) {
        const lmb_embedding *at[LMB_QUADS];
        float *out[LMB_QUADS];
        LMB_UNROLL
        for (size_t q = 0; q < LMB_QUADS; q++) {
            at[q] = &embedding[vertex_in(v, q, end)];
            out[q] = record_in(job.streams.positions, job.streams.position_stride, vertex_in(v, q, end));
        }
        lmb_wide weights[4];
        load_weights(weights, at);
        lmb_w_store_triples(out, 1, blend(&job.positions->x, 4, at, weights));
    }
}

/* The deformation's columns at each lane's vertex. A column's fourth float is the next one's first, and is dropped. */
LMB_INLINE void blend_gradients(lmb_wide3 columns[3], const lmb_body *body, const size_t vertices[LMB_LANES]) {
    lmb_wide rows[3][4];
    LMB_UNROLL
    for (size_t row = 0; row < 4; row++) {
        const lmb_embedding *at[LMB_QUADS];
        LMB_UNROLL
        for (size_t q = 0; q < LMB_QUADS; q++) at[q] = &body->shape->view.embedding[vertices[4 * q + row]];
        lmb_wide weights[4];
        load_weights(weights, at);
        LMB_UNROLL
        for (int c = 0; c < 4; c++) weights[c] = lmb_w_max(weights[c], lmb_w_zero());
        LMB_UNROLL
        for (size_t a = 0; a < 3; a++) rows[a][row] = blend((const float *)body->gradients + 3 * a, 9, at, weights);
    }
    LMB_UNROLL
    for (int a = 0; a < 3; a++) {
        lmb_w_transpose(rows[a]);
        columns[a] = (lmb_wide3){rows[a][0], rows[a][1], rows[a][2]};
    }
}

/* Keeps the authored direction where the surface has collapsed and has none. */
LMB_INLINE lmb_wide3 turned(const lmb_wide3 frame[3], lmb_wide3 authored) {
    lmb_wide3 v = lmb_w3_add_scaled(lmb_w3_add_scaled(lmb_w3_scale(frame[0], authored.x), frame[1], authored.y),
                                    frame[2], authored.z);
    lmb_wide length = lmb_w3_length(v);
    lmb_mask usable = lmb_mask_and(lmb_w_less(lmb_w_zero(), length), lmb_w_less(length, lmb_w_set(INFINITY)));
    return lmb_w3_select(usable, lmb_w3_scale(v, lmb_w_div(lmb_w_set(1), length)), authored);
}

LMB_INLINE void turn_batch(const lmb_vertex_job *job, size_t first, size_t end) {
    const lmb_rest_shape *shape = job->body->shape;
    const float *in[LMB_LANES];
    float *out[LMB_LANES];
    size_t vertices[LMB_LANES];
    LMB_UNROLL
    for (size_t lane = 0; lane < LMB_LANES; lane++) vertices[lane] = vertex_in(first, lane, end);
    lmb_wide3 along[3];
    blend_gradients(along, job->body, vertices);
    if (job->streams.normals) {
        lmb_wide3 across[3] = {lmb_w3_cross(along[1], along[2]), lmb_w3_cross(along[2], along[0]),
                               lmb_w3_cross(along[0], along[1])};
        LMB_UNROLL
        for (size_t lane = 0; lane < LMB_LANES; lane++) {
            in[lane] = &shape->normals[vertices[lane]].x;
            out[lane] = record_in(job->streams.normals, job->streams.normal_stride, vertices[lane]);
        }
        lmb_w3_store_each(out, turned(across, lmb_w3_load_each(in)));
    }
    if (job->streams.tangents) {
        LMB_UNROLL
        for (size_t lane = 0; lane < LMB_LANES; lane++) {
            in[lane] = &shape->tangents[vertices[lane]].x;
            out[lane] = record_in(job->streams.tangents, job->streams.tangent_stride, vertices[lane]);
        }
        lmb_wide4 authored = lmb_w4_load_each(in);
        lmb_w4_store_each(out, (lmb_wide4){turned(along, authored.xyz), authored.w});
    }
}

static void turn(void *data, uint32_t first, uint32_t end) {
    const lmb_vertex_job job = *(const lmb_vertex_job *)data;
    for (size_t v = first; v < end; v += LMB_LANES) turn_batch(&job, v, end);
}

const lmb_embedded_kernels LMB_PER_SIMD(lmb_embedded_kernels) = {place, turn};
