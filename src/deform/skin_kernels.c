/* Linear blend skinning: blends each lane's matrix, then moves its position, normal and tangent by that. */
#include "deform/look_ahead.h"
#include "deform/wide_skin.h"

enum { MATRIX_FLOATS = 16, MATRIX_WIDES = MATRIX_FLOATS / LMB_LANES, PACKED_STRIDE = 2 * sizeof(lmb_vec3) };

/* A rigid batch is a shared one with a single joint. A mixed one is read by rows if the joints are transposed. */
typedef enum batch_kind { RIGID, BLENDED, MIXED_BY_ROWS, MIXED_BY_COLUMNS } batch_kind;

/* The usual jobs have loops of their own. All but the last are positions and normals alone, from the bind pose; the
 * first two leave the normals at the length they come to, and the first has nothing else between its vertices. */
typedef enum job_kind { PACKED, SIDE_BY_SIDE, APART, ANY_JOB } job_kind;

/* A batch's records. */
typedef struct record_run {
    const lmb_skin_word *first, *end;
    const lmb_skin_word *pairs_end; /* Those before it hold only pairs. */
    size_t rows;
    size_t ahead; /* The first vertex to fetch, or 0. */
} record_run;

static bool are_finite(const lmb_mat4 *joints, uint32_t count) {
    /* A finite number times zero is zero; anything else gives NaN, which no sum or comparison gets past. */
    lmb_wide zero = lmb_w_zero(), sum = zero;
    for (uint32_t j = 0; j < count; j++)
        for (int i = 0; i < MATRIX_FLOATS; i += LMB_LANES)
            sum = lmb_w_add_product(sum, zero, lmb_w_load(joints[j].m + i));
    uint32_t upper_rows = 0x7777u >> (MATRIX_FLOATS - LMB_LANES);
    return (lmb_mask_bits(lmb_w_less(sum, lmb_w_set(1))) & upper_rows) == upper_rows;
}

static void transpose(const lmb_mat4 *joints, uint32_t count, lmb_mat4 *transposed) {
    for (uint32_t first = 0; first < count; first += LMB_QUADS) {
        const float *from[4 * LMB_QUADS];
        float *to[4 * LMB_QUADS];
        LMB_UNROLL
        for (size_t i = 0; i < LMB_LANES; i++) {
            size_t joint = first + i / 4 < count ? first + i / 4 : first;
            from[i] = joints[joint].m + i % 4 * 4;
            to[i] = transposed[joint].m + i % 4 * 4;
        }
        lmb_wide3 rows = lmb_w4_load_each(from).xyz;
        lmb_w_store_quads(to, 4, rows.x);
        lmb_w_store_quads(to + 1, 4, rows.y);
        lmb_w_store_quads(to + 2, 4, rows.z);
        lmb_w_store_quads(to + 3, 4, lmb_w_zero());
    }
}

/* A shared batch's terms are its first matrix, then each other's difference from it. */
#if LMB_LANES == 16 || defined(LMB_WIDE_SCALAR)
/* Here a product can spread its operand across the lanes at no cost. */
typedef lmb_mat4 skin_term;

LMB_INLINE void find_terms(const lmb_mat4 *joints, const uint32_t *offsets, size_t count, skin_term *terms) {
    LMB_UNROLL
    for (size_t i = 0; i < MATRIX_FLOATS; i += LMB_LANES) {
        lmb_wide first = lmb_w_load(joint_at(joints, offsets[0]) + i);
        lmb_w_store(terms->m + i, first);
        for (size_t j = 1; j < count; j++)
            lmb_w_store(terms[j].m + i, lmb_w_sub(lmb_w_load(joint_at(joints, offsets[j]) + i), first));
    }
}

LMB_INLINE lmb_wide3 column_of(const skin_term *term, size_t c) {
    return lmb_w3_set(lmb_v3(term->m[4 * c], term->m[4 * c + 1], term->m[4 * c + 2]));
}
#else
/* They are spread across the lanes once, so that the blend can take them straight from memory. */
typedef wide_matrix skin_term;

LMB_INLINE lmb_wide column_in_each_quad(const lmb_mat4 *joints, uint32_t offset, size_t column) {
    const float *entries = joint_at(joints, offset) + 4 * column;
    return lmb_w_load_quads(&entries, 0);
}

LMB_INLINE lmb_wide3 spread(lmb_wide column) {
    lmb_wide rows[3];
    lmb_w_spread(column, rows);
    return (lmb_wide3){rows[0], rows[1], rows[2]};
}

LMB_INLINE void find_terms(const lmb_mat4 *joints, const uint32_t *offsets, size_t count, skin_term *terms) {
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

LMB_INLINE lmb_wide3 column_of(const skin_term *term, size_t c) { return term->columns[c]; }
#endif

LMB_INLINE void start_blend(wide_matrix *blend, const skin_term *term) {
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) blend->columns[c] = column_of(term, c);
}

LMB_INLINE void add_term(wide_matrix *blend, const skin_term *term, lmb_wide weight) {
    LMB_UNROLL
    for (size_t c = 0; c < 4; c++) blend->columns[c] = lmb_w3_add_scaled(blend->columns[c], column_of(term, c), weight);
}

/* The first is taken out of the loop so that its sums read the first term from memory, with no loads of their own. */
LMB_INLINE void add_terms(wide_matrix *blend, const skin_term *terms, const lmb_skin_word *weights,
                          const lmb_skin_word *end) {
    add_term(blend, terms++, load_row(weights, 0));
    while ((weights += LMB_LANES) < end) add_term(blend, terms++, load_row(weights, 0));
}

/* For four vertices of a mixed batch, `LMB_QUADS` apart. Here the lanes run along each one's matrix, as far as it has
 * entries. */
LMB_INLINE void add_joints(lmb_wide sums[4][MATRIX_WIDES], const lmb_mat4 *joints, size_t floats,
                           const lmb_skin_word *influence, bool first) {
    LMB_UNROLL
    for (size_t v = 0; v < 4; v++) {
        const float *joint = joint_at(joints, influence[LMB_LANES + v * LMB_QUADS].joint);
        lmb_wide weight = lmb_w_set(influence[v * LMB_QUADS].number);
        LMB_UNROLL
        for (size_t i = 0; i * LMB_LANES < floats; i++) {
            lmb_wide part = lmb_w_mul(lmb_w_load(joint + i * LMB_LANES), weight);
            sums[v][i] = first ? part : lmb_w_add(sums[v][i], part);
        }
    }
}

/* Quad q of `sums[v]`, and of the others whose vertices are a multiple of four lanes on. */
LMB_INLINE lmb_wide join_quads(lmb_wide sums[4][MATRIX_WIDES], size_t v, size_t q) {
#if LMB_LANES == 16
    lmb_wide a = sums[v][0], b = sums[v + 1][0], c = sums[v + 2][0], d = sums[v + 3][0];
    lmb_wide low = q < 2 ? _mm512_shuffle_f32x4(a, b, 0x44) : _mm512_shuffle_f32x4(a, b, 0xEE);
    lmb_wide high = q < 2 ? _mm512_shuffle_f32x4(c, d, 0x44) : _mm512_shuffle_f32x4(c, d, 0xEE);
    return q % 2 ? _mm512_shuffle_f32x4(low, high, 0xDD) : _mm512_shuffle_f32x4(low, high, 0x88);
#elif LMB_LANES == 8
    lmb_wide low = sums[v][q / 2], high = sums[v + 2][q / 2];
    return q % 2 ? _mm256_permute2f128_ps(low, high, 0x31) : _mm256_permute2f128_ps(low, high, 0x20);
#else
    return sums[v][q];
#endif
}

LMB_INLINE void blend_vertices(const lmb_mat4 *joints, bool by_rows, const lmb_skin_word *influences,
                               const lmb_skin_word *end, wide_matrix *blend) {
    size_t quads = by_rows ? 3 : 4;
    lmb_wide joined[4][4];
    LMB_UNROLL
    for (size_t lane = 0; lane < LMB_QUADS; lane++) {
        lmb_wide sums[4][MATRIX_WIDES];
        add_joints(sums, joints, 4 * quads, influences + lane, true);
        for (const lmb_skin_word *row = row_at(influences, 2); row < end; row = row_at(row, 2))
            add_joints(sums, joints, 4 * quads, row + lane, false);
        LMB_UNROLL
        for (size_t v = 0; v < 4 / LMB_QUADS; v++) {
            LMB_UNROLL
            for (size_t q = 0; q < quads; q++) joined[q][lane + v * LMB_QUADS] = join_quads(sums, v, q);
        }
    }
    lmb_wide4 parts[4];
    LMB_UNROLL
    for (size_t q = 0; q < quads; q++) {
        lmb_w_transpose(joined[q]);
        parts[q] = (lmb_wide4){{joined[q][0], joined[q][1], joined[q][2]}, joined[q][3]};
    }
    if (by_rows)
        *blend = (wide_matrix){{{parts[0].xyz.x, parts[1].xyz.x, parts[2].xyz.x},
                                {parts[0].xyz.y, parts[1].xyz.y, parts[2].xyz.y},
                                {parts[0].xyz.z, parts[1].xyz.z, parts[2].xyz.z},
                                {parts[0].w, parts[1].w, parts[2].w}}};
    else
        *blend = (wide_matrix){{parts[0].xyz, parts[1].xyz, parts[2].xyz, parts[3].xyz}};
}

/* A normal's root and division are slow, and what waits for them clogs the CPU. So it is stored a record late. */
typedef struct late_normal {
    lmb_wide3 value;
    lmb_wide scale;
    const uint32_t *vertices; /* NULL if there is none. */
    bool in_pairs;
} late_normal;

LMB_INLINE void store_late(const lmb_skin_pass *pass, const late_normal *late) {
    if (!late->vertices) return;
    lmb_stream_store_three(pass->out[LMB_NORMAL], late->vertices, late->in_pairs,
                           lmb_w3_scale(late->value, late->scale));
}

LMB_INLINE lmb_stream positions_of(const lmb_skin_pass *pass, job_kind job) {
    return job == PACKED ? (lmb_stream){pass->out[LMB_POSITION].data, PACKED_STRIDE} : pass->out[LMB_POSITION];
}

LMB_INLINE void move_record(const lmb_skin_pass *pass, job_kind job, const wide_matrix *matrix,
                            const lmb_skin_word *record, bool in_pairs, late_normal *late) {
    if (job == ANY_JOB) {
        LMB_UNROLL
        for (int c = 0; c < LMB_CHANNELS; c++) skin_channel(pass, c, matrix, record);
        return;
    }
    const uint32_t *vertices = (const uint32_t *)record;
    lmb_wide3 position = lmb_w3_add(turn(matrix, load_rows(record, 1)), matrix->columns[3]);
    lmb_wide3 normal = turn(matrix, load_rows(record, 4));
    if (job == PACKED && in_pairs) {
        lmb_stream_store_packed_pairs(pass->out[LMB_POSITION].data, vertices, position, normal);
        return;
    }
    if (job == PACKED || job == SIDE_BY_SIDE) {
        lmb_stream_store_six(positions_of(pass, job), vertices, position, normal);
        return;
    }
    store_late(pass, late);
    if (pass->unit_normals)
        *late = (late_normal){normal, lmb_w_div_or_zero(lmb_w_set(1), lmb_w3_length(normal)), vertices, in_pairs};
    else
        lmb_stream_store_three(pass->out[LMB_NORMAL], vertices, in_pairs, normal);
    lmb_stream_store_three(pass->out[LMB_POSITION], vertices, in_pairs, position);
}

LMB_INLINE bool is_shared(batch_kind kind) { return kind != MIXED_BY_ROWS && kind != MIXED_BY_COLUMNS; }

LMB_INLINE void look_ahead(const lmb_skin_pass *pass, batch_kind kind, job_kind job, const lmb_skin_word *record,
                           size_t vertex) {
    size_t shared_rows = SHARED_ROWS_FETCHED + (job == ANY_JOB ? TANGENT_ROWS_FETCHED : 0);
    fetch_record(record, is_shared(kind) ? shared_rows : MIXED_ROWS_FETCHED);
    if (job == PACKED)
        fetch_lines(pass->out[LMB_POSITION].data, vertex * PACKED_STRIDE, (size_t)LMB_LANES * PACKED_STRIDE);
    if (job == SIDE_BY_SIDE || job == APART) fetch_stream(pass->out[LMB_POSITION], vertex);
    if (job == APART) fetch_stream(pass->out[LMB_NORMAL], vertex);
    for (int c = 0; job == ANY_JOB && c < LMB_CHANNELS; c++) {
        if (pass->out[c].data) fetch_stream(pass->out[c], vertex);
        if (pass->source[c].data) fetch_stream(pass->source[c], vertex);
    }
}

LMB_INLINE void skin_run(const lmb_skin_pass *given, record_run run, const skin_term *terms, batch_kind kind,
                         job_kind job) {
    /* As far as the compiler knows, any store might change the pass. A copy's fields stay in registers. */
    const lmb_skin_pass copy = *given, *pass = job == ANY_JOB ? given : &copy;
    late_normal late = {.vertices = NULL};
    for (const lmb_skin_word *record = run.first, *next; record < run.end; record = next) {
        const lmb_skin_word *influences = row_at(record, pass->layout.influence_row);
        next = row_at(record, run.rows);
        if (run.ahead) {
            look_ahead(pass, kind, job, record, run.ahead);
            run.ahead += LMB_LANES;
        } else if (is_shared(kind) && job != ANY_JOB) {
            fetch_cached_record(record);
        }
        wide_matrix blend;
        if (is_shared(kind)) start_blend(&blend, terms);
        if (kind == BLENDED) add_terms(&blend, terms + 1, influences, next);
        if (kind == MIXED_BY_ROWS) blend_vertices(pass->transposed, true, influences, next, &blend);
        if (kind == MIXED_BY_COLUMNS) blend_vertices(pass->joints, false, influences, next, &blend);
        move_record(pass, job, &blend, record, record < run.pairs_end, &late);
    }
    store_late(pass, &late);
}

LMB_INLINE record_run run_of(const lmb_skin_pass *pass, const lmb_skin_batch *batch, const lmb_skin_batch *last) {
    size_t rows = lmb_skin_record_rows(&pass->layout, batch);
    size_t paired_lanes = batch->paired + (batch->paired == batch->vertex_count ? LMB_LANES - 1u : 0);
    return (record_run){batch->records, batch->records + lmb_skin_batch_words(batch, rows, LMB_LANES),
                        row_at(batch->records, paired_lanes / LMB_LANES * rows), rows,
                        has_span_ahead(batch, last) ? (size_t)batch->first + LMB_SKIN_SPAN : 0};
}

static void skin_by_columns(const lmb_skin_pass *pass, const lmb_skin_batch *batch, const lmb_skin_batch *last) {
    skin_run(pass, run_of(pass, batch, last), NULL, MIXED_BY_COLUMNS, ANY_JOB);
}

LMB_INLINE void prepare_terms(const lmb_skin_pass *pass, const lmb_skin_batch *batch, skin_term *terms) {
    if (batch->shared) find_terms(pass->joints, batch->joints, batch->influence_count, terms);
}

LMB_INLINE void skin_batches(const lmb_skin_pass *pass, uint32_t first, uint32_t end, job_kind job) {
    const lmb_skin_batch *batches = pass->layout.batches, *last = batches + end - 1;
    /* Terms are found a batch early, or its first record would wait for them to be stored. */
    _Alignas(64) skin_term both[2][LMB_MOST_SHARED_JOINTS];
    prepare_terms(pass, batches + first, both[first % 2]);
    for (uint32_t b = first; b < end; b++) {
        const lmb_skin_batch *batch = batches + b;
        if (batch < last) prepare_terms(pass, batch + 1, both[(b + 1) % 2]);
        const skin_term *terms = both[b % 2];
        record_run run = run_of(pass, batch, last);
        if (!batch->shared && !pass->transposed)
            skin_by_columns(pass, batch, last);
        else if (!batch->shared)
            skin_run(pass, run, terms, MIXED_BY_ROWS, job);
        else if (batch->influence_count == 1)
            skin_run(pass, run, terms, RIGID, job);
        else
            skin_run(pass, run, terms, BLENDED, job);
    }
}

#define DEFINE_JOB(name, job)                                                                                          \
    static void name(void *pass, uint32_t first, uint32_t end) { skin_batches(pass, first, end, job); }

DEFINE_JOB(skin_packed, PACKED)
DEFINE_JOB(skin_side_by_side, SIDE_BY_SIDE)
DEFINE_JOB(skin_apart, APART)
DEFINE_JOB(skin_any, ANY_JOB)

static job_kind kind_of(const lmb_skin_pass *pass) {
    lmb_stream positions = pass->out[LMB_POSITION], normals = pass->out[LMB_NORMAL];
    if (!positions.data || !normals.data || pass->out[LMB_TANGENT].data || pass->source[LMB_POSITION].data)
        return ANY_JOB;
    bool adjoin = normals.data == positions.data + sizeof(lmb_vec3) && normals.stride == positions.stride;
    if (!adjoin || pass->unit_normals) return APART;
    return positions.stride == PACKED_STRIDE ? PACKED : SIDE_BY_SIDE;
}

static void skin(void *pass, uint32_t first, uint32_t end) {
    static lmb_range_task *const jobs[] = {
        [PACKED] = skin_packed, [SIDE_BY_SIDE] = skin_side_by_side, [APART] = skin_apart, [ANY_JOB] = skin_any};
    jobs[kind_of(pass)](pass, first, end);
}

const lmb_skin_kernels LMB_PER_SIMD(lmb_skin_kernels) = {LMB_LANES, are_finite, transpose, skin,
                                                         &LMB_PER_SIMD(lmb_dual_kernels)};
