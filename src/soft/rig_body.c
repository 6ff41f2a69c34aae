/* A rig in the world: its pins, material and damping, and reading its bones back. */
#include "base/check.h"
#include "base/exact.h"
#include "soft/damping.h"
#include "soft/material.h"
#include "soft/rig_solve.h"
#include "soft/world.h"

/* By default a limb that hangs from its springs sags by this share of the body's size. */
#define DEFAULT_SAG 0.005f
#define DEFAULT_DAMPING_RATIO 0.03f
/* Radians of the fastest wobble in a substep: what is aimed for, and the most that is safe. It blows up at 2. */
#define USUAL_TURN 1.0
#define MOST_TURN 1.5
/* The share of a substep that a spring may look ahead, at that turn. */
#define MOST_LEAD 0.35f
/* Radians of a wobble in a step. At π it can be at a standstill whenever a step begins. */
#define MOST_SEEN_TURN 2.0f
/* For a body of 1 m. A contact gives by gravity × substep² × the weight that it carries ÷ its limb's own. */
#define CONTACT_SUBSTEPS_A_SECOND 960.0f
#define MOST_CONTACT_SUBSTEPS_A_SECOND 3600.0f

/* A limb is pinned whole or not at all. */
static bool pin_whole_limbs(lmb_body *body, lmb_error *error) {
    uint32_t *pins = lmb_arena_allocate(&body->arena, body->pin_count, LMB_BONE_PARTICLES * sizeof *pins, error);
    if (!pins) return false;
    uint32_t count = 0;
    for (uint32_t p = 0; p < body->pin_count; p++) {
        if (count && body->pins[p] <= pins[count - 1]) continue;
        for (uint32_t i = 0; i < LMB_BONE_PARTICLES; i++) {
            pins[count] = body->pins[p] - body->pins[p] % LMB_BONE_PARTICLES + i;
            body->velocities[pins[count++]] = (lmb_vec4){0, 0, 0, 0};
        }
    }
    body->pins = pins;
    body->pin_count = count;
    return true;
}

/* A pinned limb is infinitely heavy, so if there are any, they alone say where the whole is. */
static void weigh_particles(const lmb_body *body, lmb_rig_work *work) {
    const lmb_rest_shape *shape = body->shape;
    const lmb_rig_shape *rig = shape->own;
    uint32_t count = shape->view.particles.particle_count, heaviest = 0;
    double total = 0;
    for (uint32_t n = 0; n < (body->pin_count ? body->pin_count : count); n++) {
        uint32_t i = body->pin_count ? body->pins[n] : n;
        total += work->weights[i] = shape->mass_share[i] * rig->limbs[i / LMB_BONE_PARTICLES].firmness;
    }
    const lmb_vec3 *rest = shape->view.particles.positions;
    lmb_vec3 mean = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        work->weights[i] = (float)(work->weights[i] / total);
        mean = lmb_v3_add_scaled(mean, lmb_v3_sub(rest[i], rest[0]), work->weights[i]);
        if (work->weights[i] > work->weights[heaviest]) heaviest = i;
    }
    for (uint32_t i = 0; i < count; i++) work->arms[i] = lmb_v3_sub(lmb_v3_sub(rest[i], rest[0]), mean);
    work->main_limb = heaviest / LMB_BONE_PARTICLES;
}

static bool create(lmb_body *body, const lmb_body_desc *desc, lmb_error *error) {
    (void)desc;
    size_t count = body->shape->view.particles.particle_count;
    lmb_rig_work *work = body->own = lmb_arena_allocate(&body->arena, 1, sizeof *work, error);
    if (!work) return false;
    work->weights = lmb_arena_allocate(&body->arena, count, sizeof *work->weights, error);
    work->arms = lmb_arena_allocate(&body->arena, count, 3 * sizeof *work->arms, error);
    work->turns = lmb_arena_allocate(&body->arena, count / LMB_BONE_PARTICLES, sizeof *work->turns, error);
    body->state = lmb_arena_allocate(&body->arena, 1, body->state_size = sizeof(lmb_rig_footing), error);
    if (!body->state || !work->weights || !work->arms || !work->turns || !pin_whole_limbs(body, error)) return false;
    work->places = work->arms + count;
    work->gaps = work->places + count;
    weigh_particles(body, work);
    return true;
}

static lmb_soft_material defaults(const lmb_rest_shape *shape) {
    return (lmb_soft_material){.frequency =
                                   sqrtf(LMB_EARTH_GRAVITY / (DEFAULT_SAG * shape->size)) / (float)(2 * LMB_PI),
                               .damping_ratio = DEFAULT_DAMPING_RATIO};
}

static float wobble_frequency(const lmb_body *body) { return (float)(2 * LMB_PI * body->material.frequency); }

static double fastest_wobble(const lmb_body *body) {
    return (double)body->wobble_frequency * ((const lmb_rig_shape *)body->shape->own)->fastest;
}

static double substep_rate(const lmb_body *body) {
    double contacts = lmb_min(CONTACT_SUBSTEPS_A_SECOND / sqrtf(body->shape->size), MOST_CONTACT_SUBSTEPS_A_SECOND);
    double springs = fastest_wobble(body) / USUAL_TURN;
    return springs > contacts ? springs : contacts;
}

/* Damping once a step misses a wobble that keeps time with the steps. So springs that fast are damped in substeps. */
static void set_leads(const lmb_body *body, lmb_rig_work *work) {
    float lead = lmb_min(body->material.damping_ratio / body->wobble_frequency, MOST_LEAD * body->substep_seconds);
    work->whole_lead = body->wobble_frequency * body->step_seconds > MOST_SEEN_TURN ? lead : 0;
    work->joint_lead = lead - work->whole_lead;
}

static void tune(lmb_body *body) {
    lmb_rig_work *work = body->own;
    double excess = fastest_wobble(body) * body->substep_seconds / MOST_TURN;
    double turn = body->wobble_frequency * body->substep_seconds / (excess > 1 ? excess : 1);
    work->gain = (float)(turn * turn);
    set_leads(body, work);
    if (excess > 1 && !work->warned)
        lmb_warn(body->arena.context,
                 "%s%s%u substeps cannot hold this frequency, so the rig is softer than asked; %.0f substeps would",
                 body->name, *body->name ? ": " : "", body->substeps, ceil(excess * body->substeps));
    work->warned = excess > 1;
}

static void damp(lmb_body *body) {
    lmb_body_damp(body);
    if (body->material.angular_drag == 0) return;
    float kept = (float)lmb_decay(body->material.angular_drag * body->step_seconds);
    for (uint32_t first = 0; first < body->shape->view.particles.particle_count; first += LMB_BONE_PARTICLES) {
        lmb_vec4 *own = body->velocities + first;
        lmb_vec3 mean = {0, 0, 0};
        for (int p = 0; p < LMB_BONE_PARTICLES; p++)
            mean = lmb_v3_add_scaled(mean, lmb_xyz(own[p]), 1.0f / LMB_BONE_PARTICLES);
        for (int p = 0; p < LMB_BONE_PARTICLES; p++)
            own[p] = lmb_with_w(lmb_v3_add_scaled(mean, lmb_v3_sub(lmb_xyz(own[p]), mean), kept), 0);
    }
}

/* A limb that was left out of shape would otherwise snap back within a substep, at great speed. */
static void particles_set(lmb_body *body) {
    const lmb_rig_shape *rig = body->shape->own;
    for (size_t l = 0; l < rig->limb_count; l++) {
        lmb_vec4 *own = body->positions + LMB_BONE_PARTICLES * l;
        lmb_limb_pose pose = lmb_limb_locate(&rig->limbs[l], own, own, 1);
        for (int p = 0; p < LMB_BONE_PARTICLES; p++)
            own[p] = lmb_with_w(lmb_v3_add(pose.center, lmb_quat_rotate(pose.turn, rig->limbs[l].arms[p])), own[p].w);
    }
}

static void teleport(lmb_body *body, lmb_quat turn, bool reset) {
    lmb_rig_footing *footing = body->state;
    *footing = reset ? (lmb_rig_footing){0} : (lmb_rig_footing){footing->hold, lmb_quat_rotate(turn, footing->lean)};
}

static void archive_footing(lmb_body *body, lmb_archive *archive) {
    lmb_rig_footing *footing = body->state;
    lmb_archive_floats(archive, &footing->hold, 1);
    lmb_archive_vec3(archive, &footing->lean);
}

const lmb_soft_rules lmb_rig_rules = {.create = create,
                                      .defaults = defaults,
                                      .wobble_frequency = wobble_frequency,
                                      .substep_rate = substep_rate,
                                      .tune = tune,
                                      .damp = damp,
                                      .start = lmb_rig_start,
                                      .substep = lmb_rig_substep,
                                      .finish = lmb_rig_finish,
                                      .particles_set = particles_set,
                                      .teleport = teleport,
                                      .archive = archive_footing};

static lmb_mat4 pose_bone(const lmb_body *body, uint32_t bone, float fraction) {
    const lmb_rig_shape *rig = body->shape->own;
    const lmb_limb *limb = &rig->limbs[rig->limb_of[bone]];
    size_t first = LMB_BONE_PARTICLES * (size_t)rig->limb_of[bone];
    lmb_limb_pose pose = lmb_limb_locate(limb, body->last_positions + first, body->positions + first, fraction);
    lmb_mat4 motion = lmb_mat4_from_transform(&(lmb_transform){pose.center, pose.turn, {1, 1, 1}});
    lmb_mat4 rest = rig->bones[bone];
    rest.m[12] -= limb->center.x, rest.m[13] -= limb->center.y, rest.m[14] -= limb->center.z;
    return lmb_mat4_mul(&motion, &rest);
}

bool lmb_body_bones(const lmb_world *world, lmb_body_id id, float fraction, lmb_mat4 *bones, uint32_t bone_count,
                    lmb_error *error) {
    const lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_range("fraction", fraction, 0, 1, error) ||
        !lmb_check_list("bones", bones, bone_count, error))
        return false;
    if (body->shape->view.kind != LMB_SOFT_RIG)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the body is not a rig, so it has no bones");
    const lmb_rig_shape *rig = body->shape->own;
    if (bone_count != rig->bone_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "bone_count is %u, but the rig has %u", bone_count, rig->bone_count);
    for (uint32_t b = 0; b < bone_count; b++) bones[b] = pose_bone(body, b, fraction);
    return true;
}
