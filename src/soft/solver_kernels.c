/* The constraints: one pass of XPBD a substep (Macklin et al. 2019, "Small Steps in Physics Simulation"), so no
 * multiplier is stored. Pinned particles count as shared in the colouring too, because the scatter rewrites them. */
#include "base/wide.h"
#include "soft/kernels.h"

/* Keeps a collapsed edge or wing from dividing by zero. Its direction is zero, so it sits the pass out. */
#define TINY 1e-30f
/* Hinges overlap heavily and turn as they are solved, so one may take only this share of its error at once. */
#define MOST_BEND_CORRECTION 0.4f
/* The most that J can be while |F|² is under 1. */
#define CRUSHED_VOLUME 0.1925f
/* The gas's bulk modulus ÷ its pressure. A slack skin swells by no more than the inverse of this. */
#define GAS_STIFFNESS 10.0

LMB_INLINE void store_spans(const lmb_vec4 *positions, const uint32_t corners[][LMB_GROUP], int span_count,
                            size_t lanes, float *spans) {
    for (size_t lane = 0; lane < lanes; lane += LMB_LANES) {
        lmb_wide3 first = lmb_w4_gather(positions, corners[0] + lane).xyz;
        for (int i = 0; i < span_count; i++)
            lmb_w3_store_rows(spans + (size_t)i * 3 * LMB_GROUP, lane,
                              lmb_w3_sub(lmb_w4_gather(positions, corners[i + 1] + lane).xyz, first));
    }
}

static void span_edges(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_edge_group *groups = body->shape->edges;
    for (uint32_t g = first; g < end; g++)
        store_spans(body->positions, groups[g].ends, 1, body->shape->edge_colors.lanes[g], body->edges[g].span);
}

static void span_bends(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_bend_group *groups = body->shape->bends;
    for (uint32_t g = first; g < end; g++)
        store_spans(body->positions, groups[g].corners, 3, body->shape->bend_colors.lanes[g],
                    (float *)body->bends[g].spans);
}

static void span_cells(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_cell_group *groups = body->shape->cells;
    for (uint32_t g = first; g < end; g++)
        store_spans(body->positions, groups[g].corners, 3, body->shape->cell_colors.lanes[g],
                    (float *)body->cells[g].spans);
}

LMB_INLINE lmb_wide3 span_now(const float *span, size_t lane, lmb_wide4 from, lmb_wide4 to) {
    return lmb_w3_add(lmb_w3_load_rows(span, lane), lmb_w3_sub(to.xyz, from.xyz));
}

LMB_INLINE void push(lmb_vec4 *shifts, const uint32_t *offsets, lmb_wide4 particle, lmb_wide3 impulse) {
    lmb_w4_scatter(shifts, offsets, (lmb_wide4){lmb_w3_add_scaled(particle.xyz, impulse, particle.w), particle.w});
}

LMB_INLINE void pull(lmb_vec4 *shifts, const uint32_t *offsets, lmb_wide4 particle, lmb_wide3 impulse) {
    lmb_w4_scatter(shifts, offsets, (lmb_wide4){lmb_w3_sub_scaled(particle.xyz, impulse, particle.w), particle.w});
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
            lmb_wide3 span = span_now(state->span, lane, a, b);
            lmb_wide length = lmb_w_sqrt(lmb_w_max(lmb_w3_dot(span, span), lmb_w_set(TINY)));
            lmb_wide stretch = lmb_w_sub(length, lmb_w_load(group->length + lane));
            lmb_wide3 impulse =
                lmb_w3_scale(span, lmb_w_div(lmb_w_mul(stretch, lmb_w_load(state->gain + lane)), length));
            push(shifts, group->ends[0] + lane, a, impulse);
            pull(shifts, group->ends[1] + lane, b, impulse);
        }
    }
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
    for (int i = 0; i < 3; i++) q->spans[i] = span_now(spans[i], lane, q->corners[0], q->corners[i + 1]);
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
    push(shifts, corners[0] + lane, q->corners[0], sum_of_three(impulses));
    LMB_UNROLL
    for (int i = 0; i < 3; i++) pull(shifts, corners[i + 1] + lane, q->corners[i + 1], impulses[i]);
}

/* The dihedral angle's gradients are those of Bridson et al. 2003, "Simulation of Clothing with Folds and Wrinkles".
 * In place of the angle it takes its sine, unfolded so that it keeps rising to half a turn. */
LMB_INLINE void solve_hinges(lmb_vec4 *shifts, const lmb_bend_group *group, const lmb_bend_state *state, size_t lane,
                             lmb_wide rigidity) {
    quartet q;
    gather_quartet(&q, shifts, group->corners, state->spans, lane);
    lmb_wide one = lmb_w_set(1), tiny = lmb_w_set(TINY), zero = lmb_w_zero();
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
    lmb_wide rest_sine = lmb_w_load(group->sine + lane), rest_cosine = lmb_w_load(group->cosine + lane);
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
    for (uint32_t g = job->first_group + first; g < job->first_group + end; g++)
        for (size_t lane = 0, lanes = body->shape->bend_colors.lanes[g]; lane < lanes; lane += LMB_LANES)
            solve_hinges(body->shifts, &body->shape->bends[g], &body->bends[g], lane, rigidity);
}

/* Stable neo-Hookean elasticity (Smith et al. 2018): μ/2 (|F|² - 3) - μ (J - 1) + (λ + μ)/2 (J - 1)², with J = det F.
 * It is a polynomial in the corners, so it needs no rotation and pushes an inverted cell back out. Its stretch and
 * volume parts cancel at rest, which is why they are applied together and not as two constraints in turn. */
LMB_INLINE void solve_tetrahedra(lmb_vec4 *shifts, const lmb_cell_group *group, const lmb_cell_state *state,
                                 size_t lane) {
    quartet q;
    gather_quartet(&q, shifts, group->corners, state->spans, lane);
    lmb_wide3 of_stretch[3], of_volume[3]; /* The gradients of |F|² / 2, and of J × the rest determinant. */
    LMB_UNROLL
    for (int i = 0; i < 3; i++) {
        of_volume[i] = lmb_w3_cross(q.spans[(i + 1) % 3], q.spans[(i + 2) % 3]);
        of_stretch[i] = lmb_w3_scale(q.spans[0], lmb_w_load(group->metric[lmb_metric_row(i, 0)] + lane));
        LMB_UNROLL
        for (int j = 1; j < 3; j++)
            of_stretch[i] =
                lmb_w3_add_scaled(of_stretch[i], q.spans[j], lmb_w_load(group->metric[lmb_metric_row(i, j)] + lane));
    }
    lmb_wide one = lmb_w_set(1), per_rest = lmb_w_load(group->inverse_determinant + lane);
    lmb_wide shear = lmb_w_load(state->shear_gain + lane), bulk = lmb_w_load(state->volume_gain + lane);
    lmb_wide volume = lmb_w_mul(lmb_w3_dot(q.spans[0], of_volume[0]), per_rest);

    /* A stretched cell's volume changes faster, and the correction is scaled back so as never to overshoot. */
    lmb_wide mobility = lmb_w_mul(lmb_w_mul(quartet_mobility(&q, of_volume), per_rest), per_rest);
    lmb_wide safe =
        lmb_w_div(one, lmb_w_max(lmb_w_add_product(lmb_w_load(state->shear_load + lane), bulk, mobility), one));
    lmb_wide pressure = lmb_w_mul(lmb_w_mul(lmb_w_sub(lmb_w_mul(bulk, lmb_w_sub(volume, one)), shear), per_rest), safe);
    lmb_wide tension = lmb_w_mul(shear, lmb_w_max(safe, lmb_w_set(0.5f)));

    /* The energy has a pit where a cell is crushed to a point. Below |F|² = 1 the tension turns into a push. */
    lmb_mask crushed = lmb_mask_and(lmb_w_less(volume, lmb_w_set(CRUSHED_VOLUME)), lmb_w_less(lmb_w_zero(), shear));
    if (lmb_mask_bits(crushed)) {
        lmb_wide stretch =
            lmb_w_add(lmb_w_add(lmb_w3_dot(q.spans[0], of_stretch[0]), lmb_w3_dot(q.spans[1], of_stretch[1])),
                      lmb_w3_dot(q.spans[2], of_stretch[2]));
        lmb_wide eased = lmb_w_mul(tension, lmb_w_min(lmb_w_sub(lmb_w_add(stretch, stretch), one), one));
        tension = lmb_w_select(crushed, eased, tension);
    }
    LMB_UNROLL
    for (int i = 0; i < 3; i++)
        of_stretch[i] = lmb_w3_add_scaled(lmb_w3_scale(of_stretch[i], tension), of_volume[i], pressure);
    scatter_quartet(&q, shifts, group->corners, lane, of_stretch);
}

static void solve_cells(void *data, uint32_t first, uint32_t end) {
    const lmb_color_job *job = data;
    const lmb_body *body = job->body;
    for (uint32_t g = job->first_group + first; g < job->first_group + end; g++)
        for (size_t lane = 0, lanes = body->shape->cell_colors.lanes[g]; lane < lanes; lane += LMB_LANES)
            solve_tetrahedra(body->shifts, &body->shape->cells[g], &body->cells[g], lane);
}

static void gas_locate(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_QUADS)
        lmb_w_store(&body->scratch[i].x, lmb_w_add(lmb_w_load(&body->positions[i].x), lmb_w_load(&body->shifts[i].x)));
}

static void gas_measure(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_gas_shape *gas = &body->shape->gas;
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        size_t g = i / LMB_GROUP, lane = i % LMB_GROUP;
        lmb_wide4 center = lmb_w4_load(body->scratch + i);
        lmb_wide3 gradient = lmb_w3_set(lmb_v3(0, 0, 0)), from = gradient;
        for (uint32_t step = gas->first_step[g]; step < gas->first_step[g + 1]; step++) {
            lmb_wide3 to = lmb_w3_sub(lmb_w4_gather(body->scratch, gas->steps[step] + lane).xyz, center.xyz);
            gradient = lmb_w3_add(gradient, lmb_w3_cross(from, to));
            from = to;
        }
        lmb_w3_store_rows(body->gas[g].gradient, lane, gradient);
        lmb_w_store(body->gas[g].volume + lane, lmb_w3_dot(center.xyz, gradient));
        lmb_w_store(body->gas[g].mobility + lane, lmb_w_mul(center.w, lmb_w3_dot(gradient, gradient)));
    }
}

static void gas_balance(lmb_body *body) {
    float volumes[LMB_GROUP], mobilities[LMB_GROUP];
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        lmb_wide volume = lmb_w_zero(), mobility = lmb_w_zero();
        for (uint32_t g = 0; g < body->shape->group_count; g++) {
            volume = lmb_w_add(volume, lmb_w_load(body->gas[g].volume + lane));
            mobility = lmb_w_add(mobility, lmb_w_load(body->gas[g].mobility + lane));
        }
        lmb_w_store(volumes + lane, volume);
        lmb_w_store(mobilities + lane, mobility);
    }
    /* Gradients are six times too long and each triangle is in three walks. Locating added the inverse mass twice. */
    double rest = body->shape->gas.volume, volume = lmb_group_sum(volumes) / 18,
           mobility = lmb_group_sum(mobilities) / 72;
    double gain = (double)body->material.pressure * body->substep_seconds * body->substep_seconds;
    body->gas_push =
        (float)(gain * (1 + GAS_STIFFNESS * (1 - volume / rest)) / (1 + gain * GAS_STIFFNESS * mobility / rest) / 6);
}

static void gas_push(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        lmb_wide4 shift = lmb_w4_load(body->shifts + i);
        lmb_wide3 gradient = lmb_w3_load_rows(body->gas[i / LMB_GROUP].gradient, i % LMB_GROUP);
        shift.xyz = lmb_w3_add_scaled(shift.xyz, gradient, lmb_w_mul(shift.w, lmb_w_set(body->gas_push)));
        lmb_w4_store(body->shifts + i, shift);
    }
}

const lmb_solver_kernels LMB_PER_SIMD(lmb_solver_kernels) = {span_edges,  span_bends,  span_cells, solve_edges,
                                                             solve_bends, solve_cells, gas_locate, gas_measure,
                                                             gas_balance, gas_push};
