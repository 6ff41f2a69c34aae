/* Constraints on four particles: hinges, and the caller's own tetrahedra. */
#include "soft/plastic/yield.h"

/* Hinges overlap heavily and turn as they are solved, so one may take only this share of its error at once. */
#define MOST_BEND_CORRECTION 0.4f

static void span_bends(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_bend_group *groups = body->shape->bends;
    for (uint32_t g = first; g < end; g++)
        lmb_store_spans(body->positions, groups[g].corners, 3, body->shape->bend_colors.lanes[g],
                        (float *)body->bends[g].spans);
}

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

/* The dihedral angle's gradients are those of Bridson et al. 2003, "Simulation of Clothing with Folds and Wrinkles".
 * In place of the angle it takes its sine, unfolded so that it keeps rising to half a turn. */
LMB_INLINE void solve_hinges(lmb_vec4 *shifts, const lmb_bend_group *group, const lmb_bend_state *state, size_t lane,
                             lmb_wide rigidity, lmb_wide handedness) {
    quartet q;
    gather_quartet(&q, shifts, group->corners, state->spans, lane);
    lmb_wide one = lmb_w_set(1), tiny = lmb_w_set(LMB_TINY), zero = lmb_w_zero();
    lmb_wide length = lmb_w_sqrt(lmb_w_max(lmb_w3_dot(q.spans[0], q.spans[0]), tiny)),
             per_length = lmb_w_div(one, length);
    lmb_wide3 axis = lmb_w3_scale(q.spans[0], per_length);
    lmb_wide3 near = lmb_w3_cross(axis, q.spans[1]), far = lmb_w3_cross(q.spans[2], axis);
    lmb_wide least_height = lmb_w_max(lmb_w_mul(lmb_w_mul(length, length), lmb_w_set(1e-6f)), lmb_w_set(1e-16f));
    lmb_wide per_near = lmb_w_div(one, lmb_w_max(lmb_w3_dot(near, near), least_height));
    lmb_wide per_far = lmb_w_div(one, lmb_w_max(lmb_w3_dot(far, far), least_height));
    lmb_wide per_both = lmb_w_sqrt(lmb_w_mul(per_near, per_far));

    lmb_wide sine = lmb_w_mul(lmb_w3_dot(near, q.spans[2]), per_both),
             cosine = lmb_w_mul(lmb_w3_dot(near, far), per_both);
    lmb_wide rest_sine = lmb_w_mul(lmb_w_load(group->sine + lane), handedness);
    lmb_wide rest_cosine = lmb_w_load(group->cosine + lane);
    lmb_wide bent = lmb_w_sub(lmb_w_mul(sine, rest_cosine), lmb_w_mul(cosine, rest_sine));
    lmb_mask folded = lmb_w_less(lmb_w_add_product(lmb_w_mul(cosine, rest_cosine), sine, rest_sine), zero);
    bent =
        lmb_w_select(folded, lmb_w_sub(lmb_w_select(lmb_w_less(bent, zero), lmb_w_set(-2), lmb_w_set(2)), bent), bent);

    lmb_wide3 gradients[3];
    gradients[1] = lmb_w3_scale(near, per_near);
    gradients[2] = lmb_w3_scale(far, per_far);
    lmb_wide3 back = lmb_w3_scale(axis, lmb_w_negate(per_length));
    gradients[0] = lmb_w3_add_scaled(lmb_w3_scale(gradients[1], lmb_w3_dot(q.spans[1], back)), gradients[2],
                                     lmb_w3_dot(q.spans[2], back));
    lmb_wide gain = lmb_w_mul(rigidity, lmb_w_load(group->weight + lane));
    lmb_wide excess = lmb_w_mul(lmb_w_mul(gain, quartet_mobility(&q, gradients)), lmb_w_set(1 / MOST_BEND_CORRECTION));
    lmb_wide torque = lmb_w_div(lmb_w_mul(gain, bent), lmb_w_max(excess, one));
    LMB_UNROLL
    for (int i = 0; i < 3; i++) gradients[i] = lmb_w3_scale(gradients[i], torque);
    scatter_quartet(&q, shifts, group->corners, lane, gradients);
}

static void solve_bends(void *data, uint32_t first, uint32_t end) {
    const lmb_color_job *job = data;
    const lmb_body *body = job->body;
    lmb_wide rigidity = lmb_w_set(body->material.bend_stiffness * body->substep_seconds * body->substep_seconds);
    lmb_wide handedness = lmb_w_set(body->mirrored ? -1 : 1);
    for (uint32_t g = job->first_group + first; g < job->first_group + end; g++)
        for (size_t lane = 0, lanes = body->shape->bend_colors.lanes[g]; lane < lanes; lane += LMB_LANES)
            solve_hinges(body->shifts, &body->shape->bends[g], &body->bends[g], lane, rigidity, handedness);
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

const lmb_constraint_kernels LMB_PER_SIMD(lmb_bend_kernels) = {span_bends, solve_bends};
const lmb_constraint_kernels LMB_PER_SIMD(lmb_cell_kernels) = {span_cells, solve_cells};
