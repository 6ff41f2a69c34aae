/* Edges, gathered by index. Keep the true square root and divide: the fast estimates differ from one CPU to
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

const lmb_constraint_kernels LMB_PER_SIMD(lmb_edge_kernels) = {span_edges, solve_edges};
