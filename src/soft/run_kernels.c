/* The edges of soft/runs.h, and the rows that they work on. */
#include "deform/look_ahead.h"
#include "soft/elastic.h"
#include "soft/sweep.h"

#include <string.h>

enum { BATCHES = LMB_GROUP / LMB_LANES, ROWS_AHEAD = 3, RUNS_AHEAD = 6 };

/* Of an edge's squared length, as a share of that at rest. Within it, `excess_of` is off by 2% at the very most. */
#define MOST_MILD_CHANGE 0.4f

static lmb_row *rows_of(const lmb_body *body) { return (lmb_row *)body->scratch; }

/* Asks for the item that is `ahead` of this one, which need not exist. */
LMB_INLINE void fetch(const void *item, size_t size, size_t ahead) {
    LMB_UNROLL
    for (size_t at = 0; at < size; at += CACHE_LINE) LMB_PREFETCH((const char *)item + ahead * size + at);
}

/* Holes go nowhere, or two threads might write the spare particle at once. */
LMB_INLINE void scatter_row(lmb_vec4 *particles, const uint32_t *offsets, uint32_t spare, lmb_wide4 v) {
    float *each[LMB_LANES], nowhere[4];
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++)
        each[i] = offsets[i] == spare ? nowhere : (float *)((char *)particles + offsets[i]);
    lmb_w4_store_each(each, v);
}

/* Over `lane` and `r`: half a row at a time, or whatever a wide float holds, so that few streams are read at once. */
#define EACH_PART_OF_ROWS                                                                                              \
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES)                                                         \
        for (size_t r = first; r < end; r++)

LMB_INLINE void deal(const lmb_body *body, const lmb_vec4 *particles, uint32_t first, uint32_t end) {
    const lmb_runs runs = *body->shape->runs;
    lmb_row *rows = rows_of(body);
    EACH_PART_OF_ROWS {
        lmb_wide4 v = lmb_w4_gather(particles, runs.particles[r] + lane);
        lmb_row *row = &rows[runs.places[r]];
        lmb_w3_store_rows(row->shift, lane, v.xyz);
        lmb_w_store(row->inverse_mass + lane, v.w);
    }
}

static void deal_positions(void *data, uint32_t first, uint32_t end) {
    deal(data, ((const lmb_body *)data)->positions, first, end);
}

static void deal_shifts(void *data, uint32_t first, uint32_t end) {
    deal(data, ((const lmb_body *)data)->shifts, first, end);
}

LMB_INLINE lmb_wide4 shift_of(const lmb_row *row, size_t lane) {
    return (lmb_wide4){lmb_w3_load_rows(row->shift, lane), lmb_w_load(row->inverse_mass + lane)};
}

static void collect_shifts(void *data, uint32_t first, uint32_t end) {
    const lmb_body body = *(const lmb_body *)data; /* A copy, which the stores below cannot alias. */
    const lmb_runs runs = *body.shape->runs;
    uint32_t spare = lmb_particle_offset(body.shape->view.particles.particle_count);
    EACH_PART_OF_ROWS
    scatter_row(body.shifts, runs.particles[r] + lane, spare, shift_of(&rows_of(&body)[runs.places[r]], lane));
}

static lmb_row_vectors *predicted_rows(const lmb_body *body) { return (lmb_row_vectors *)body->shifts; }
static lmb_row_vectors *velocity_rows(const lmb_body *body) { return (lmb_row_vectors *)body->predicted; }
static lmb_row_vectors *kick_rows(const lmb_body *body) { return (lmb_row_vectors *)body->velocities; }

static void deal_vectors(const lmb_body *body, const lmb_vec4 *particles, float scale, lmb_row_vectors *rows,
                         uint32_t first, uint32_t end) {
    const lmb_runs runs = *body->shape->runs;
    EACH_PART_OF_ROWS {
        lmb_wide3 v = lmb_w4_gather(particles, runs.particles[r] + lane).xyz;
        lmb_w3_store_rows(rows[runs.places[r]].xyz, lane, lmb_w3_scale(v, lmb_w_set(scale)));
    }
}

static void deal_predicted(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    deal_vectors(body, body->predicted, 1, predicted_rows(body), first, end);
}

static void deal_velocities(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    deal_vectors(body, body->velocities, 1, velocity_rows(body), first, end);
}

static void deal_kicks(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    deal_vectors(body, body->accelerations, body->substep_seconds, kick_rows(body), first, end);
}

LMB_INLINE void collect_vectors(const lmb_body *body, const lmb_row_vectors *rows, bool with_masses,
                                lmb_vec4 *particles, uint32_t first, uint32_t end) {
    const lmb_runs runs = *body->shape->runs;
    const lmb_row *masses = rows_of(body);
    uint32_t spare = lmb_particle_offset(body->shape->view.particles.particle_count);
    EACH_PART_OF_ROWS {
        size_t place = runs.places[r];
        lmb_wide w = with_masses ? lmb_w_load(masses[place].inverse_mass + lane) : lmb_w_zero();
        scatter_row(particles, runs.particles[r] + lane, spare,
                    (lmb_wide4){lmb_w3_load_rows(rows[place].xyz, lane), w});
    }
}

static void collect_velocities(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    collect_vectors(body, velocity_rows(body), false, body->velocities, first, end);
}

static void collect_predicted(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    collect_vectors(body, predicted_rows(body), true, body->predicted, first, end);
}

/* As `advance` in motion_kernels.c, to the bit. */
static void advance_rows(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    lmb_wide substep = lmb_w_set(body->substep_seconds), per_substep = lmb_w_set(1 / body->substep_seconds);
    lmb_row *rows = rows_of(body);
    lmb_row_vectors *predicted = predicted_rows(body), *velocities = velocity_rows(body), *kicks = kick_rows(body);
    for (size_t r = first; r < end; r++) {
        fetch(&rows[r], sizeof *rows, ROWS_AHEAD);
        fetch(&predicted[r], sizeof *predicted, ROWS_AHEAD);
        fetch(&velocities[r], sizeof *velocities, ROWS_AHEAD);
        fetch(&kicks[r], sizeof *kicks, ROWS_AHEAD);
        LMB_UNROLL
        for (size_t i = 0; i < 3 * (size_t)LMB_GROUP; i += LMB_LANES) {
            lmb_wide shift = lmb_w_load(rows[r].shift + i), pushed = lmb_w_sub(shift, lmb_w_load(predicted[r].xyz + i));
            lmb_wide velocity = lmb_w_add_product(lmb_w_load(velocities[r].xyz + i), pushed, per_substep);
            velocity = lmb_w_add(velocity, lmb_w_load(kicks[r].xyz + i));
            shift = lmb_w_add_product(shift, velocity, substep);
            lmb_w_store(velocities[r].xyz + i, velocity);
            lmb_w_store(rows[r].shift + i, shift);
            lmb_w_store(predicted[r].xyz + i, shift);
        }
    }
}

static void span_runs(void *data, uint32_t first, uint32_t end) {
    const lmb_body body = *(const lmb_body *)data;
    const lmb_runs runs = *body.shape->runs;
    const float *rows = (const float *)body.scratch;
    for (uint32_t g = first; g < end; g++) {
        const float *a = rows + runs.ends[g][0], *b = rows + runs.ends[g][1];
        uint32_t strained = 0;
        LMB_UNROLL
        for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
            lmb_wide3 span = lmb_w3_sub(lmb_w3_load_rows(b, lane), lmb_w3_load_rows(a, lane));
            lmb_w3_store_rows(body.runs[g].span, lane, span);
            lmb_wide rest = lmb_w_load(lmb_run_squares(&runs, g) + lane);
            lmb_mask far = lmb_w_less(lmb_w_mul(rest, lmb_w_set(MOST_MILD_CHANGE)),
                                      lmb_w_abs(lmb_w_sub(lmb_w3_dot(span, span), rest)));
            strained |= lmb_mask_bits(
                lmb_mask_and(far, lmb_w_less(lmb_w_zero(), lmb_w_load(lmb_run_weights(&runs, g) + lane))));
        }
        body.strained_runs[g] = strained != 0;
    }
}

/* 1 - rest length ÷ length, from their squares, over `LMB_RUN_EXCESS_UNIT`. Unless the run began the step strained, it
 * is the Padé approximant, which needs no square root. That is right to the second order, and never the larger. */
LMB_INLINE lmb_wide excess_of(lmb_wide squared, lmb_wide rest, bool strained) {
    if (!strained) return lmb_w_div(lmb_w_sub(squared, rest), lmb_w_add_product(squared, rest, lmb_w_set(1.0f / 3)));
    /* A collapsed edge has no direction, and sits the pass out. */
    lmb_wide ratio = lmb_w_sqrt(lmb_w_div(rest, lmb_w_max(squared, lmb_w_mul(rest, lmb_w_set(1e-12f)))));
    return lmb_w_mul(lmb_w_sub(lmb_w_set(1), ratio), lmb_w_set(1 / LMB_RUN_EXCESS_UNIT));
}

typedef struct run_ends {
    float *a, *b;
} run_ends;

LMB_INLINE lmb_wide3 measure_run(run_ends at, const lmb_run_state *state, size_t lane) {
    return lmb_span_now(state->span, lane, lmb_w3_load_rows(at.a, lane), lmb_w3_load_rows(at.b, lane));
}

LMB_INLINE void correct_run(run_ends at, const lmb_run_state *state, size_t lane, lmb_wide3 span, lmb_wide excess) {
    lmb_wide to_a = lmb_w_mul(excess, lmb_w_load(state->shares[0] + lane));
    lmb_wide to_b = lmb_w_mul(excess, lmb_w_load(state->shares[1] + lane));
    lmb_w3_store_rows(at.a, lane, lmb_w3_add_scaled(lmb_w3_load_rows(at.a, lane), span, to_a));
    lmb_w3_store_rows(at.b, lane, lmb_w3_sub_scaled(lmb_w3_load_rows(at.b, lane), span, to_b));
}

/* Each run is measured while the one before is corrected, which hides the division's latency. */
LMB_INLINE void solve_alike(const lmb_body *body, size_t first, size_t end, bool strained) {
    float *rows = (float *)body->scratch;
    const uint32_t *ends = body->shape->runs->ends[first], *last = ends + 2 * (end - 1 - first);
    const uint32_t *squares = body->shape->runs->squares + first;
    const float *values = body->shape->runs->values, *rest = values + *squares;
    const lmb_run_state *state = body->runs + first;
    run_ends at = {rows + ends[0], rows + ends[1]};
    lmb_wide3 spans[BATCHES];
    lmb_wide excess[BATCHES];
    LMB_UNROLL
    for (size_t n = 0; n < BATCHES; n++) {
        spans[n] = measure_run(at, state, n * LMB_LANES);
        excess[n] = excess_of(lmb_w3_dot(spans[n], spans[n]), lmb_w_load(rest + n * LMB_LANES), strained);
    }
    for (; ends < last; ends += 2, state++) {
        run_ends next = {rows + ends[2], rows + ends[3]};
        rest = values + *++squares;
        fetch(state, sizeof *state, RUNS_AHEAD);
        fetch(rest, sizeof(float[LMB_GROUP]), RUNS_AHEAD);
        LMB_UNROLL
        for (size_t n = 0; n < BATCHES; n++) {
            lmb_wide3 span = measure_run(next, state + 1, n * LMB_LANES);
            lmb_wide squared = lmb_w3_dot(span, span);
            correct_run(at, state, n * LMB_LANES, spans[n], excess[n]);
            spans[n] = span;
            excess[n] = excess_of(squared, lmb_w_load(rest + n * LMB_LANES), strained);
        }
        at = next;
    }
    LMB_UNROLL
    for (size_t n = 0; n < BATCHES; n++) correct_run(at, state, n * LMB_LANES, spans[n], excess[n]);
}

/* Runs of one colour. */
static void solve_runs(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const bool *strained = body->strained_runs;
    for (size_t from = first, to; from < end; from = to) {
        const bool *change = memchr(strained + from, !strained[from], end - from);
        to = change ? (size_t)(change - strained) : end;
        if (strained[from])
            solve_alike(body, from, to, true);
        else
            solve_alike(body, from, to, false);
    }
}

const lmb_run_kernels LMB_PER_SIMD(lmb_run_kernels) = {
    .deal_positions = deal_positions,
    .deal_shifts = deal_shifts,
    .collect_shifts = collect_shifts,
    .deal_motion = {deal_shifts, deal_predicted, deal_velocities, deal_kicks},
    .collect_motion = {collect_velocities, collect_predicted, collect_shifts},
    .advance = advance_rows,
    .span = span_runs,
    .solve = solve_runs,
};
