/* The dihedral angle's gradients are those of Bridson et al. 2003, "Simulation of Clothing with Folds and Wrinkles".
 * In place of the angle it takes its sine, unfolded so that it keeps rising to half a turn. */
#include "soft/bends.h"
#include "soft/elastic.h"

/* Hinges overlap heavily and turn as they are solved, so one may take only this share of its error at once. */
#define MOST_CORRECTION 0.4f

/* The shared edge runs from the first corner to the second. */
typedef struct hinge {
    lmb_wide3 edge, wings[2]; /* From the first corner. */
    lmb_wide inverse_masses[4];
} hinge;

LMB_INLINE lmb_wide past_rest(const lmb_hinges *group, size_t lane, lmb_wide handedness, lmb_wide sine,
                              lmb_wide cosine) {
    lmb_wide rest_sine = lmb_w_mul(lmb_w_load(group->sine + lane), handedness), zero = lmb_w_zero();
    lmb_wide rest_cosine = lmb_w_load(group->cosine + lane);
    lmb_wide bent = lmb_w_sub(lmb_w_mul(sine, rest_cosine), lmb_w_mul(cosine, rest_sine));
    lmb_mask folded = lmb_w_less(lmb_w_add_product(lmb_w_mul(cosine, rest_cosine), sine, rest_sine), zero);
    lmb_wide half_turn = lmb_w_select(lmb_w_less(bent, zero), lmb_w_set(-2), lmb_w_set(2));
    return lmb_w_select(folded, lmb_w_sub(half_turn, bent), bent);
}

/* |a × one wing's gradient + b × the other's|², from their squares and twice their dot product. */
LMB_INLINE lmb_wide blend_squared(lmb_wide a, lmb_wide b, const lmb_wide squares[2], lmb_wide twice_dot) {
    return lmb_w_add_product(lmb_w_mul(a, lmb_w_add_product(lmb_w_mul(a, squares[0]), b, twice_dot)), lmb_w_mul(b, b),
                             squares[1]);
}

/* Adds to the xyz of each lane's record. */
LMB_INLINE void add_to_each(lmb_vec4 *records, const uint32_t *offsets, lmb_wide3 more) {
    float *each[LMB_LANES];
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) each[i] = (float *)((char *)records + offsets[i]);
    lmb_wide rows[4] = {more.x, more.y, more.z, lmb_w_zero()};
    lmb_w_transpose(rows);
    LMB_UNROLL
    for (int row = 0; row < 4; row++)
        lmb_w_store_quads(each + row, 4, lmb_w_add(lmb_w_load_quads((const float *const *)each + row, 4), rows[row]));
}

/* Adds `gain` × inverse mass × the force at unit rigidity to `out`, eased off where `limit` × mobility is over 1. */
LMB_INLINE void straighten(const hinge *h, const lmb_hinges *group, size_t lane, lmb_wide handedness, lmb_wide gain,
                           lmb_wide limit, lmb_vec4 *out) {
    lmb_wide one = lmb_w_set(1), squared = lmb_w_max(lmb_w3_dot(h->edge, h->edge), lmb_w_set(LMB_TINY));
    lmb_wide per_squared = lmb_w_div(one, squared), per_length = lmb_w_sqrt(per_squared);
    lmb_wide least_height = lmb_w_max(lmb_w_mul(squared, lmb_w_set(1e-6f)), lmb_w_set(1e-16f));
    lmb_wide3 normals[2] = {lmb_w3_cross(h->edge, h->wings[0]), lmb_w3_cross(h->wings[1], h->edge)};
    lmb_wide squares[2], along[2]; /* Of each wing's gradient, and of the edge to its foot. */
    LMB_UNROLL
    for (int w = 0; w < 2; w++) {
        lmb_wide height = lmb_w_mul(lmb_w3_dot(normals[w], normals[w]), per_squared);
        squares[w] = lmb_w_div(one, lmb_w_max(height, least_height));
        along[w] = lmb_w_mul(lmb_w3_dot(h->wings[w], h->edge), per_squared);
    }
    lmb_wide per_both = lmb_w_sqrt(lmb_w_mul(squares[0], squares[1]));
    lmb_wide sine = lmb_w_mul(lmb_w_mul(lmb_w3_dot(normals[0], h->wings[1]), per_length), per_both);
    lmb_wide cosine = lmb_w_mul(lmb_w_mul(lmb_w3_dot(normals[0], normals[1]), per_squared), per_both);

    const lmb_wide *inverse = h->inverse_masses;
    lmb_wide twice_dot = lmb_w_mul(lmb_w_add(cosine, cosine), per_both), weight = lmb_w_load(group->weight + lane);
    lmb_wide mobility = lmb_w_add_product(lmb_w_mul(inverse[2], squares[0]), inverse[3], squares[1]);
    mobility = lmb_w_add_product(mobility, inverse[1], blend_squared(along[0], along[1], squares, twice_dot));
    mobility = lmb_w_add_product(mobility, inverse[0],
                                 blend_squared(lmb_w_sub(one, along[0]), lmb_w_sub(one, along[1]), squares, twice_dot));
    lmb_wide torque = lmb_w_div(lmb_w_mul(lmb_w_mul(gain, weight), past_rest(group, lane, handedness, sine, cosine)),
                                lmb_w_max(lmb_w_mul(lmb_w_mul(limit, weight), mobility), one));

    lmb_wide3 forces[4];
    torque = lmb_w_mul(torque, lmb_w_negate(per_length));
    LMB_UNROLL
    for (int w = 0; w < 2; w++) forces[2 + w] = lmb_w3_scale(normals[w], lmb_w_mul(torque, squares[w]));
    forces[1] = lmb_w3_sub_scaled(lmb_w3_scale(forces[2], lmb_w_negate(along[0])), forces[3], along[1]);
    forces[0] = lmb_w3_add(lmb_w3_add(forces[2], forces[3]), forces[1]);
    LMB_UNROLL
    for (int c = 0; c < 4; c++)
        add_to_each(out + lmb_particle_index(group->bases[c]), group->corners[c] + lane,
                    lmb_w3_scale(forces[c], c ? inverse[c] : lmb_w_negate(inverse[c])));
}

LMB_INLINE hinge gather_hinge(const lmb_vec4 *points, const lmb_hinges *group, size_t lane) {
    lmb_wide4 c[4];
    LMB_UNROLL
    for (int i = 0; i < 4; i++)
        c[i] = lmb_w4_gather(points + lmb_particle_index(group->bases[i]), group->corners[i] + lane);
    return (hinge){lmb_w3_sub(c[1].xyz, c[0].xyz),
                   {lmb_w3_sub(c[2].xyz, c[0].xyz), lmb_w3_sub(c[3].xyz, c[0].xyz)},
                   {c[0].w, c[1].w, c[2].w, c[3].w}};
}

LMB_INLINE void run_hinges(const lmb_bend_job *job, uint32_t first, uint32_t end, bool held) {
    const lmb_body *body = job->body;
    float seconds = (float)job->substeps * body->substep_seconds;
    float stiffness = body->material.bend_stiffness, over_time = stiffness * seconds * seconds;
    lmb_wide gain = lmb_w_set(held ? stiffness : over_time), handedness = lmb_w_set(body->mirrored ? -1 : 1);
    lmb_wide limit = lmb_w_set(over_time / (held ? LMB_MOST_HELD_CORRECTION : MOST_CORRECTION));
    const lmb_vec4 *points = held ? body->scratch : body->positions;
    lmb_vec4 *out = held ? body->accelerations : body->shifts;
    for (uint32_t g = job->first_group + first; g < job->first_group + end; g++) {
        const lmb_hinges rows = lmb_hinges_of(body->shape, g), *group = &rows;
        for (size_t lane = 0, lanes = body->shape->bend_colors.lanes[g]; lane < lanes; lane += LMB_LANES) {
            hinge h = gather_hinge(points, group, lane);
            if (!held) {
                hinge moved = gather_hinge(out, group, lane);
                h.edge = lmb_w3_add(h.edge, moved.edge);
                LMB_UNROLL
                for (int w = 0; w < 2; w++) h.wings[w] = lmb_w3_add(h.wings[w], moved.wings[w]);
            }
            straighten(&h, group, lane, handedness, gain,
                       held ? lmb_w_mul(limit, lmb_w_load(group->crowd + lane)) : limit, out);
        }
    }
}

static void solve(void *data, uint32_t first, uint32_t end) { run_hinges(data, first, end, false); }
static void accelerate(void *data, uint32_t first, uint32_t end) { run_hinges(data, first, end, true); }

/* A force from where the particles were would lag, and feed every ripple. This takes the mean of where the substeps
 * will put them, which damps as little as solving in each of them does. */
static void foresee(void *data, uint32_t first, uint32_t end) {
    static const float without_w[LMB_GROUP] = {1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0};
    const lmb_bend_job *job = data;
    const lmb_body body = *job->body; /* A copy, which the stores below cannot alias. */
    lmb_wide ahead = lmb_w_set((float)(job->substeps + 1) / 2), substep = lmb_w_set(body.substep_seconds);
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_QUADS) {
        lmb_wide shift = lmb_w_load(&body.shifts[i].x), corrected = lmb_w_sub(shift, lmb_w_load(&body.predicted[i].x));
        shift =
            lmb_w_add_product(shift, lmb_w_add_product(corrected, lmb_w_load(&body.velocities[i].x), substep), ahead);
        lmb_w_store(&body.scratch[i].x,
                    lmb_w_add_product(lmb_w_load(&body.positions[i].x), shift, lmb_w_load(without_w)));
        lmb_w_store(&body.accelerations[i].x, lmb_w_load(&body.last_positions[i].x));
    }
}

const lmb_bend_kernels LMB_PER_SIMD(lmb_bend_kernels) = {solve, foresee, accelerate};
