/* The caller's own tetrahedra. */
#include "soft/plastic/yield.h"

static void span_cells(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_cell_group *groups = body->shape->cells;
    for (uint32_t g = first; g < end; g++)
        lmb_store_spans(body->positions, groups[g].corners, 3, body->shape->cell_colors.lanes[g],
                        (float *)body->cells[g].spans);
}

/* Four particles, and the spans from the first to the others. */
typedef struct quartet {
    lmb_wide4 corners[4];
    lmb_wide3 spans[3];
} quartet;

LMB_INLINE void gather_quartet(quartet *q, const lmb_vec4 *shifts, const uint32_t corners[4][LMB_GROUP],
                               const float spans[3][3 * LMB_GROUP], size_t lane) {
    LMB_UNROLL
    for (int c = 0; c < 4; c++) q->corners[c] = lmb_w4_gather(shifts, corners[c] + lane);
    LMB_UNROLL
    for (int i = 0; i < 3; i++) q->spans[i] = lmb_span_now(spans[i], lane, q->corners[0].xyz, q->corners[i + 1].xyz);
}

LMB_INLINE lmb_wide3 sum_of_three(const lmb_wide3 v[3]) { return lmb_w3_add(lmb_w3_add(v[0], v[1]), v[2]); }

/* Σ inverse mass × |gradient|², given the gradients at the last three corners. */
LMB_INLINE lmb_wide quartet_mobility(const quartet *q, const lmb_wide3 gradients[3]) {
    lmb_wide3 first = sum_of_three(gradients);
    lmb_wide sum = lmb_w_mul(q->corners[0].w, lmb_w3_dot(first, first));
    LMB_UNROLL
    for (int i = 0; i < 3; i++)
        sum = lmb_w_add_product(sum, q->corners[i + 1].w, lmb_w3_dot(gradients[i], gradients[i]));
    return sum;
}

/* Pulls the last three corners back by these impulses and pushes the first by their sum, which keeps the momentum. */
LMB_INLINE void scatter_quartet(const quartet *q, lmb_vec4 *shifts, const uint32_t corners[4][LMB_GROUP], size_t lane,
                                const lmb_wide3 impulses[3]) {
    lmb_push(shifts, corners[0] + lane, q->corners[0], sum_of_three(impulses));
    LMB_UNROLL
    for (int i = 0; i < 3; i++) lmb_pull(shifts, corners[i + 1] + lane, q->corners[i + 1], impulses[i]);
}

/* `dents` may be NULL. */
LMB_INLINE void solve_tetrahedra(lmb_vec4 *shifts, const lmb_cell_group *group, const lmb_cell_state *state,
                                 size_t lane, lmb_dents *dents, lmb_yield yield) {
    quartet q;
    gather_quartet(&q, shifts, group->corners, state->spans, lane);
    lmb_wide3 of_stretch[3], of_volume[3];
    lmb_wide per_rest = lmb_w_load(group->inverse_determinant + lane);
    const lmb_dents *dented = dents;
    LMB_UNROLL
    for (int i = 0; i < 3; i++) {
        of_volume[i] = lmb_w3_cross(q.spans[(i + 1) % 3], q.spans[(i + 2) % 3]);
        of_stretch[i] = lmb_apply_metric(dented ? dented->metric : group->metric, q.spans, i, lane);
    }
    if (dents && yield.flows)
        lmb_yield_in_shear(dents, lane, q.spans, of_stretch, per_rest, lmb_w_load(state->gains.shear + lane),
                           lmb_w_mul(lmb_w_load(group->volume + lane), lmb_w_set(yield.shear)));
    lmb_resist(q.spans, of_stretch, of_volume, per_rest, quartet_mobility(&q, of_volume), &state->gains, lane);
    scatter_quartet(&q, shifts, group->corners, lane, of_stretch);
}

LMB_INLINE void solve_cell_groups(const lmb_body *body, uint32_t first, uint32_t end, bool dented) {
    lmb_yield yield = lmb_yield_of(body);
    for (uint32_t g = first; g < end; g++)
        for (size_t lane = 0, lanes = body->shape->cell_colors.lanes[g]; lane < lanes; lane += LMB_LANES)
            solve_tetrahedra(body->shifts, &body->shape->cells[g], &body->cells[g], lane,
                             dented ? &body->dents[g] : NULL, yield);
}

/* Compiled twice, so that a body without dents pays nothing for them. */
static void solve_cells(void *data, uint32_t first, uint32_t end) {
    const lmb_color_job *job = data;
    if (job->body->dents)
        solve_cell_groups(job->body, job->first_group + first, job->first_group + end, true);
    else
        solve_cell_groups(job->body, job->first_group + first, job->first_group + end, false);
}

const lmb_constraint_kernels LMB_PER_SIMD(lmb_cell_kernels) = {span_cells, solve_cells};
