/* A rig's substep: springs between all its limbs, springs at its joints, and then each limb is made rigid again.
 *
 * A spring joins every two particles i and j, and wants them as they were at rest, turned as the body has turned. With
 * a stiffness in proportion to wᵢ wⱼ, their energy Σ wᵢ wⱼ |(xᵢ - xⱼ) - R (rᵢ - rⱼ)|² is 2 Σ wᵢ |xᵢ - mean - R rᵢ|²,
 * which is shape matching (Müller et al. 2005). So all the pairs cost one pass over the particles, however many there
 * are.
 *
 * Every force is measured where the particles were as the substep began, as in SHAKE (Ryckaert et al. 1977). Taken
 * after they have moved, it would drain a spin and damp a wobble. */
#include "soft/rig_solve.h"

#include "soft/collider/meeting.h"
#include "soft/fans.h"

/* How much further out than they look its feet seem to reach, as a share of its size, on ground of firm friction. */
#define BALANCE_REACH 0.1f
#define FIRM_FRICTION 0.5f

enum { FITS_TO_START = 6, FITS_IN_SUBSTEP = 2 };

/* Particles that have a rigid shape to be fitted to. */
typedef struct cluster {
    uint32_t count;
    const float *weights;   /* They sum to 1. */
    const lmb_vec3 *arms;   /* At rest, from the weighted mean. */
    const lmb_vec3 *levers; /* The places about which the gaps must have no moment. */
    const lmb_vec3 *places;
} cluster;

static inline lmb_vec3 mean_of(const cluster *c, const lmb_vec3 *values) {
    lmb_vec3 mean = {0, 0, 0};
    for (uint32_t i = 0; i < c->count; i++) mean = lmb_v3_add_scaled(mean, values[i], c->weights[i]);
    return mean;
}

static inline void add_spread(lmb_vec3 rows[3], lmb_vec3 arm, float weight) {
    rows[0] = lmb_v3_add_scaled(rows[0], arm, weight * arm.x);
    rows[1] = lmb_v3_add_scaled(rows[1], arm, weight * arm.y);
    rows[2] = lmb_v3_add_scaled(rows[2], arm, weight * arm.z);
}

/* The turn that a moment gives to mass of that spread. Scaling by the trace keeps the determinant in range. */
static inline lmb_vec3 turn_by(const lmb_vec3 spread[3], lmb_vec3 moment) {
    float scale = 1 / (spread[0].x + spread[1].y + spread[2].z);
    lmb_vec3 x = lmb_v3_add_scaled(lmb_v3(1, 0, 0), spread[0], -scale);
    lmb_vec3 y = lmb_v3_add_scaled(lmb_v3(0, 1, 0), spread[1], -scale);
    lmb_vec3 z = lmb_v3_add_scaled(lmb_v3(0, 0, 1), spread[2], -scale), across = lmb_v3_cross(y, z);
    lmb_vec3 turn = lmb_v3(lmb_v3_dot(across, moment), lmb_v3_dot(lmb_v3_cross(z, x), moment),
                           lmb_v3_dot(lmb_v3_cross(x, y), moment));
    return lmb_v3_scale(turn, scale / lmb_max(lmb_v3_dot(x, across), 1e-6f));
}

static inline lmb_frame frame_of(lmb_quat q) {
    float x = 2 * q.x, y = 2 * q.y, z = 2 * q.z;
    return (lmb_frame){{1 - y * q.y - z * q.z, x * q.y + z * q.w, x * q.z - y * q.w},
                       {x * q.y - z * q.w, 1 - x * q.x - z * q.z, y * q.z + x * q.w},
                       {x * q.z + y * q.w, y * q.z - x * q.w, 1 - x * q.x - y * q.y}};
}

static inline lmb_quat turned_further(lmb_quat q, lmb_vec3 by) {
    lmb_vec3 half = lmb_v3_scale(by, 0.5f), own = {q.x, q.y, q.z};
    lmb_vec3 v = lmb_v3_add(lmb_v3_add_scaled(own, half, q.w), lmb_v3_cross(half, own));
    float w = q.w - lmb_v3_dot(half, own), scale = 1 / sqrtf(lmb_v3_dot(v, v) + w * w);
    return (lmb_quat){v.x * scale, v.y * scale, v.z * scale, w * scale};
}

/* Improves `turn` by Newton's method, and writes the way from each particle to its place in the fitted shape. The mean
 * of the two inertias bounds the true curvature, so it never overshoots, however far the cluster is out of shape. The
 * last turn and the mean are taken out of the small gaps themselves, or rounding would be a steady push. */
static inline void fit(const cluster *c, int passes, lmb_quat *turn, lmb_vec3 *gaps) {
    lmb_vec3 center = mean_of(c, c->places), pivot = mean_of(c, c->levers), spread[3] = {{0, 0, 0}}, lacking = {0};
    for (int pass = 0; pass < passes; pass++) {
        lmb_frame frame = frame_of(*turn);
        lmb_vec3 moment = {0, 0, 0};
        for (uint32_t i = 0; i < c->count; i++) {
            lmb_vec3 goal = gaps[i] = lmb_frame_apply(&frame, c->arms[i]), lever = lmb_v3_sub(c->levers[i], pivot);
            lmb_vec3 strayed = lmb_v3_sub(lmb_v3_sub(c->places[i], center), goal);
            moment = lmb_v3_add_scaled(moment, lmb_v3_cross(lever, strayed), c->weights[i]);
            if (pass) continue;
            add_spread(spread, goal, c->weights[i] / 2);
            add_spread(spread, lever, c->weights[i] / 2);
        }
        lacking = turn_by(spread, moment);
        *turn = turned_further(*turn, lacking);
    }
    for (uint32_t i = 0; i < c->count; i++)
        gaps[i] = lmb_v3_add(lmb_v3_sub(gaps[i], lmb_v3_sub(c->places[i], center)), lmb_v3_cross(lacking, gaps[i]));
    lmb_vec3 drift = mean_of(c, gaps);
    for (uint32_t i = 0; i < c->count; i++) gaps[i] = lmb_v3_sub(gaps[i], drift);
}

static void fit_whole(const lmb_body *body, int passes) {
    lmb_rig_work *work = body->own;
    cluster whole = {body->shape->view.particles.particle_count, work->weights, work->arms, work->places, work->places};
    fit(&whole, passes, &work->whole_turn, work->gaps);
}

void lmb_rig_start(const lmb_world *world, lmb_body *body) {
    (void)world;
    const lmb_rig_shape *rig = body->shape->own;
    lmb_rig_work *work = body->own;
    for (size_t l = 0; l < rig->limb_count; l++) {
        const lmb_vec4 *particles = body->positions + LMB_BONE_PARTICLES * l;
        work->turns[l] = lmb_limb_locate(&rig->limbs[l], particles, particles, 1).turn;
    }
    for (uint32_t i = 0; i < LMB_BONE_PARTICLES * rig->limb_count; i++) work->places[i] = lmb_xyz(body->positions[i]);
    work->whole_turn = work->turns[work->main_limb];
    fit_whole(body, FITS_TO_START);
    /* Colliders are looked for round these bounds, and the probes stand outside the particles. */
    lmb_vec3 skin = {body->shape->spacing, body->shape->spacing, body->shape->spacing};
    body->bounds = (lmb_bounds){lmb_v3_sub(body->bounds.min, skin), lmb_v3_add(body->bounds.max, skin)};
}

static inline void nudge(lmb_vec4 *shift, lmb_vec3 way, float share) {
    if (shift->w > 0) *shift = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*shift), way, share), shift->w);
}

/* From the particle's first fellow, which keeps the sum's rounding to the size of a limb. */
static inline lmb_vec3 within_limb(const lmb_body *body, size_t particle, lmb_vec3 shift) {
    lmb_vec4 first = body->positions[particle - particle % LMB_BONE_PARTICLES];
    return lmb_v3_add(lmb_v3_sub(lmb_xyz(body->positions[particle]), lmb_xyz(first)), shift);
}

static inline lmb_vec3 shift_before(const lmb_body *body, size_t particle) {
    return lmb_v3_add_scaled(lmb_xyz(body->predicted[particle]), lmb_xyz(body->velocities[particle]),
                             -body->substep_seconds);
}

static void pull_tie(lmb_body *body, const lmb_tie *tie) {
    const lmb_rig_work *work = body->own;
    lmb_vec3 gap = {0, 0, 0}, near = work->places[tie->ends[0].particles[0]];
    for (int end = 0; end < 2; end++)
        for (int p = 0; p < LMB_BONE_PARTICLES; p++)
            gap = lmb_v3_add_scaled(gap, lmb_v3_sub(work->places[tie->ends[end].particles[p]], near),
                                    end ? tie->ends[end].weights[p] : -tie->ends[end].weights[p]);
    lmb_vec3 parting =
        lmb_v3_sub(lmb_embedded(&tie->ends[1], body->velocities), lmb_embedded(&tie->ends[0], body->velocities));
    gap = lmb_v3_add_scaled(gap, parting, work->joint_lead);
    float gain = work->gain * tie->weight * body->material.mass;
    for (int end = 0; end < 2; end++)
        for (int p = 0; p < LMB_BONE_PARTICLES; p++) {
            lmb_vec4 *shift = &body->shifts[tie->ends[end].particles[p]];
            nudge(shift, gap, (end ? -gain : gain) * tie->ends[end].weights[p] * shift->w);
        }
}

/* Legs soft enough to squash cannot balance a body on narrow feet, so whatever bears it also resists its turning, up to
 * a moment in proportion to the load. Like friction, this only takes energy away and has no favourite direction. */
static void keep_balance(lmb_body *body) {
    const lmb_rig_work *work = body->own;
    lmb_rig_footing *footing = body->state;
    cluster all = {.count = body->shape->view.particles.particle_count, .weights = body->shape->mass_share};
    lmb_vec3 center = mean_of(&all, work->places), spread[3] = {{0, 0, 0}}, momentum = {0, 0, 0};
    for (uint32_t i = 0; i < all.count; i++) {
        lmb_vec3 arm = lmb_v3_sub(work->places[i], center);
        momentum = lmb_v3_add_scaled(momentum, lmb_v3_cross(arm, lmb_xyz(body->velocities[i])), all.weights[i]);
        add_spread(spread, arm, all.weights[i]);
    }
    /* The velocities are the last substep's move, and the next one's too. */
    footing->lean = lmb_v3_add_scaled(footing->lean, momentum, body->substep_seconds);
    lmb_vec3 moment = lmb_v3_add_scaled(footing->lean, momentum, body->substep_seconds);
    float needed = lmb_v3_length(moment);
    if (needed > footing->hold) {
        moment = lmb_v3_scale(moment, footing->hold / needed);
        footing->lean = lmb_v3_scale(footing->lean, footing->hold / needed);
    }
    lmb_vec3 turn = turn_by(spread, moment);
    for (uint32_t i = 0; i < all.count; i++)
        nudge(&body->shifts[i], lmb_v3_cross(turn, lmb_v3_sub(work->places[i], center)), -1);
}

void lmb_rig_finish(const lmb_world *world, lmb_body *body) {
    (void)world;
    float load = 0;
    /* One with a mass would not feel the moment. */
    for (const lmb_near *near = body->meeting->near; near < body->meeting->near + body->near_count; near++)
        if (near->inverse_mass == 0)
            load += near->tally.pressure * body->substep_seconds * lmb_min(near->friction / FIRM_FRICTION, 1);
    lmb_rig_footing *footing = body->state;
    footing->hold = BALANCE_REACH * body->shape->size * load / (body->material.mass * (float)body->substeps);
    if (body->pin_count || !(footing->hold > 0 && isfinite(footing->hold + lmb_v3_length(footing->lean))))
        *footing = (lmb_rig_footing){0};
}

static void make_rigid(lmb_body *body, const lmb_limb *limb, size_t first, lmb_quat *turn) {
    static const float EQUAL[LMB_BONE_PARTICLES] = {0.25f, 0.25f, 0.25f, 0.25f};
    lmb_vec3 before[LMB_BONE_PARTICLES], now[LMB_BONE_PARTICLES], gaps[LMB_BONE_PARTICLES];
    for (size_t p = 0; p < LMB_BONE_PARTICLES; p++) {
        before[p] = within_limb(body, first + p, shift_before(body, first + p));
        now[p] = within_limb(body, first + p, lmb_xyz(body->shifts[first + p]));
    }
    fit(&(cluster){LMB_BONE_PARTICLES, EQUAL, limb->arms, before, now}, FITS_IN_SUBSTEP, turn, gaps);
    for (size_t p = 0; p < LMB_BONE_PARTICLES; p++) nudge(&body->shifts[first + p], gaps[p], 1);
}

void lmb_rig_substep(const lmb_world *world, lmb_body *body, uint32_t substep, lmb_team *team) {
    (void)world, (void)substep, (void)team;
    const lmb_rig_shape *rig = body->shape->own;
    lmb_rig_work *work = body->own;
    uint32_t count = LMB_BONE_PARTICLES * rig->limb_count;
    for (uint32_t i = 0; i < count; i++)
        work->places[i] =
            lmb_v3_add(lmb_xyz(body->positions[i]),
                       lmb_v3_add_scaled(shift_before(body, i), lmb_xyz(body->velocities[i]), work->whole_lead));
    fit_whole(body, FITS_IN_SUBSTEP);
    for (uint32_t i = 0; i < count; i++)
        nudge(&body->shifts[i], work->gaps[i], work->gain * rig->limbs[i / LMB_BONE_PARTICLES].firmness);
    if (((const lmb_rig_footing *)body->state)->hold > 0) keep_balance(body);
    for (uint32_t t = 0; t < rig->tie_count; t++) pull_tie(body, &rig->ties[t]);
    for (size_t l = 0; l < rig->limb_count; l++)
        make_rigid(body, &rig->limbs[l], LMB_BONE_PARTICLES * l, &work->turns[l]);
}
