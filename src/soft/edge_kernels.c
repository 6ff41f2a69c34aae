/* Edges, gathered by index or in runs. Keep the true square root and divide: the fast estimates differ from one CPU to
 * the next. */
#include "soft/elastic.h"

LMB_INLINE lmb_wide excess_length(lmb_wide3 span, const float *rest) {
    lmb_wide length = lmb_w_sqrt(lmb_w_max(lmb_w3_dot(span, span), lmb_w_set(LMB_TINY)));
    return lmb_w_div(lmb_w_sub(length, lmb_w_load(rest)), length);
}

static void span_edges(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_edge_group *groups = body->shape->edges;
    for (uint32_t g = first; g < end; g++)
        lmb_store_spans(body->positions, groups[g].ends, 1, body->shape->edge_colors.lanes[g], body->edges[g].span);
}

static void solve_edges(void *data, uint32_t first, uint32_t end) {
    const lmb_color_job *job = data;
    const lmb_rest_shape *shape = job->body->shape;
    lmb_vec4 *shifts = job->body->shifts;
    for (uint32_t g = job->first_group + first; g < job->first_group + end; g++) {
        const lmb_edge_group *group = &shape->edges[g];
        const lmb_edge_state *state = &job->body->edges[g];
        for (size_t lane = 0, lanes = shape->edge_colors.lanes[g]; lane < lanes; lane += LMB_LANES) {
            lmb_wide4 a = lmb_w4_gather(shifts, group->ends[0] + lane),
                      b = lmb_w4_gather(shifts, group->ends[1] + lane);
            lmb_wide3 span = lmb_span_now(state->span, lane, a.xyz, b.xyz);
            lmb_wide3 impulse = lmb_w3_scale(
                span, lmb_w_mul(excess_length(span, group->length + lane), lmb_w_load(state->gain + lane)));
            lmb_push(shifts, group->ends[0] + lane, a, impulse);
            lmb_pull(shifts, group->ends[1] + lane, b, impulse);
        }
    }
}

static void deal_rows(void *data, uint32_t first, uint32_t end) {
    const lmb_deal_job job = *(const lmb_deal_job *)data;
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        for (size_t row = first; row < end; row++) {
            const float *each[LMB_LANES];
            LMB_UNROLL
            for (size_t i = 0; i < LMB_LANES; i++) each[i] = &job.particles[(lane + i) * job.row_count + row].x;
            lmb_wide4 v = lmb_w4_load_each(each);
            lmb_w3_store_rows(job.rows + row * 4 * LMB_GROUP, lane, v.xyz);
            lmb_w_store(job.rows + (row * 4 + 3) * LMB_GROUP + lane, v.w);
        }
    }
}

static void collect_rows(void *data, uint32_t first, uint32_t end) {
    const lmb_deal_job job = *(const lmb_deal_job *)data;
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        for (size_t row = first; row < end; row++) {
            float *each[LMB_LANES];
            LMB_UNROLL
            for (size_t i = 0; i < LMB_LANES; i++) each[i] = &job.particles[(lane + i) * job.row_count + row].x;
            const float *from = job.rows + row * 4 * LMB_GROUP;
            lmb_w4_store_each(each, (lmb_wide4){lmb_w3_load_rows(from, lane), lmb_w_load(from + 3 * LMB_GROUP + lane)});
        }
    }
}

/* The positions must have been dealt. */
static void span_runs(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    for (uint32_t g = first; g < end; g++) {
        const float *a = &body->scratch->x + body->shape->run_rows[g][0],
                    *b = &body->scratch->x + body->shape->run_rows[g][1];
        for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES)
            lmb_w3_store_rows(body->runs[g].span, lane,
                              lmb_w3_sub(lmb_w3_load_rows(b, lane), lmb_w3_load_rows(a, lane)));
    }
}

LMB_INLINE lmb_wide3 measure_run(const float *rows, const uint32_t ends[2], const lmb_run_state *state, size_t lane,
                                 lmb_wide *excess) {
    lmb_wide3 span =
        lmb_span_now(state->span, lane, lmb_w3_load_rows(rows + ends[0], lane), lmb_w3_load_rows(rows + ends[1], lane));
    *excess = excess_length(span, state->length + lane);
    return span;
}

/* A spilling run's last lane lies over the start of the row's next component. Its gains are zero, so that is kept. */
static void solve_runs(void *data, uint32_t first, uint32_t end) {
    enum { BATCHES = LMB_GROUP / LMB_LANES };
    const lmb_color_job *job = data;
    float *rows = &job->body->scratch->x;
    const lmb_run_state *states = job->body->runs + job->first_group;
    uint32_t(*ends)[2] = job->body->shape->run_rows + job->first_group;
    lmb_wide3 spans[BATCHES];
    lmb_wide excess[BATCHES];
    LMB_UNROLL
    for (size_t n = 0; n < BATCHES; n++)
        spans[n] = measure_run(rows, ends[first], &states[first], n * LMB_LANES, &excess[n]);
    /* Each run is measured while the one before is corrected, which hides the square root's latency. */
    for (size_t g = first; g < end; g++) {
        float *a = rows + ends[g][0], *b = rows + ends[g][1];
        size_t next = g + 1 < end ? g + 1 : g;
        LMB_UNROLL
        for (size_t n = 0; n < BATCHES; n++) {
            size_t lane = n * LMB_LANES;
            lmb_wide to_a = lmb_w_mul(excess[n], lmb_w_load(states[g].shares[0] + lane));
            lmb_wide to_b = lmb_w_mul(excess[n], lmb_w_load(states[g].shares[1] + lane));
            lmb_w3_store_rows(a, lane, lmb_w3_add_scaled(lmb_w3_load_rows(a, lane), spans[n], to_a));
            lmb_w3_store_rows(b, lane, lmb_w3_sub_scaled(lmb_w3_load_rows(b, lane), spans[n], to_b));
            spans[n] = measure_run(rows, ends[next], &states[next], lane, &excess[n]);
        }
    }
}

const lmb_edge_kernels LMB_PER_SIMD(lmb_edge_kernels) = {
    {span_edges, solve_edges}, {span_runs, solve_runs}, deal_rows, collect_rows};
