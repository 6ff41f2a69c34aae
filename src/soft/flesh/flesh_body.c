/* The rules of flesh. */
#include "base/archive.h"
#include "base/check.h"
#include "soft/flesh/flesh.h"

#include <float.h>
#include <string.h>

#define FURTHEST_IN_A_STEP 0.25f /* Of its size. */
/* Clips keep much the same tempo whatever a model's size, so this does not scale with it. */
#define DEFAULT_FREQUENCY 3.8f
#define DEFAULT_DAMPING_RATIO 0.16f
/* Low, so that feet which slide over a floor are not left behind on it. */
#define DEFAULT_FRICTION 0.1f
/* A jolt that is felt in full swings flesh through this share of its reach. */
#define HARDEST_SWING 0.6f
#define DEEPEST_OF_MEAN 2.0f
#define LEAST_SOFTNESS 1e-4f
/* Radians that the quickest ripple between neighbours may turn in a stretch. It would grow at 2. */
#define MOST_TURN_IN_A_STRETCH 1.0f

/* The first step may hold the first pose still, and then the second is the one that sets off. */
enum { CALM_STEPS = 2, CARRIED_ARRAYS = 5, ARRAYS = 9, PARTICLE_GRAIN = 32, RIDER_GRAIN = 256 };

static size_t padded_count(const lmb_body *body) { return (size_t)body->shape->group_count * LMB_GROUP; }

static lmb_mat4 place_of(const lmb_body *body) {
    double at[3] = {body->pin_position.x, body->pin_position.y, body->pin_position.z};
    return lmb_mat4_from_transform(&(lmb_transform){lmb_body_from_origin(body, at), body->pin_rotation, {1, 1, 1}});
}

static void rest_in_pose(lmb_body *body) {
    lmb_flesh_body *flesh = body->own;
    lmb_mat4 place = place_of(body);
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 target = lmb_mat4_point(&place, lmb_xyz(flesh->pose[i]));
        flesh->targets[i] = lmb_with_w(target, 0);
        body->last_positions[i] = body->positions[i] = lmb_with_w(target, body->positions[i].w);
        body->velocities[i] = flesh->paces[i] = flesh->offsets[i] = flesh->last_offsets[i] = (lmb_vec4){0, 0, 0, 0};
    }
    flesh->calm_steps = CALM_STEPS;
}

static bool create(lmb_body *body, const lmb_body_desc *desc, lmb_error *error) {
    (void)desc;
    size_t count = padded_count(body);
    lmb_flesh_body *flesh = body->own = lmb_arena_allocate(&body->arena, 1, sizeof *flesh, error);
    lmb_vec4 *values = lmb_arena_allocate(&body->arena, count, ARRAYS * sizeof *values, error);
    if (!flesh || !values) return false;
    flesh->gains = lmb_arena_allocate(&body->arena, body->shape->group_count, sizeof *flesh->gains, error);
    flesh->rows = lmb_arena_allocate(&body->arena, body->shape->group_count, sizeof *flesh->rows, error);
    flesh->kernels = LMB_PICK_SIMD(lmb_flesh_kernels, body->simd);
    lmb_vec4 **arrays[ARRAYS] = {&flesh->pose,      &flesh->targets,      &flesh->paces,
                                 &flesh->offsets,   &flesh->last_offsets, &flesh->field,
                                 &flesh->slopes[0], &flesh->slopes[1],    &flesh->slopes[2]};
    for (size_t a = 0; a < ARRAYS; a++) *arrays[a] = values + a * count;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
        flesh->pose[i] = lmb_with_w(body->shape->view.particles.positions[i], 0);
    flesh->pose_bounds = flesh->kernels->bound(body->shape, flesh->pose);
    rest_in_pose(body);
    const lmb_flesh_shape *shape = body->shape->own;
    body->birth.fingerprint = lmb_fingerprint(0, shape->softness, body->shape->view.particles.particle_count);
    return flesh->gains && flesh->rows;
}

/* A modulus of 0 leaves the stiffness to the frequency. */
static lmb_soft_material defaults(const lmb_rest_shape *shape) {
    (void)shape;
    return (lmb_soft_material){.young_modulus = LMB_ZERO,
                               .frequency = DEFAULT_FREQUENCY,
                               .damping_ratio = DEFAULT_DAMPING_RATIO,
                               .friction = DEFAULT_FRICTION};
}

/* Radians a second, of flesh at the mean depth d. Under an acceleration a, the top of such a layer lags by ρad² / 2μ.
 */
static float wobble_frequency(const lmb_body *body) {
    const lmb_soft_material *m = &body->material;
    const lmb_flesh_shape *shape = body->shape->own;
    if (m->young_modulus == 0) return (float)(2 * LMB_PI * m->frequency);
    return sqrtf(m->young_modulus / (1 + m->poisson_ratio) / m->density) / shape->mean_depth;
}

/* Stretches are as long as they may be, and of about one length. */
static uint32_t choose_stretch(const lmb_body *body, float coupling) {
    const lmb_flesh_shape *shape = body->shape->own;
    float turn = sqrtf(2 * coupling * shape->most_pull);
    if (turn * (float)body->substeps <= MOST_TURN_IN_A_STRETCH) return body->substeps;
    uint32_t longest = (uint32_t)lmb_max(MOST_TURN_IN_A_STRETCH / turn, 1);
    uint32_t count = (body->substeps + longest - 1) / longest;
    return (body->substeps + count - 1) / count;
}

/* In one material, thin flesh would hardly move beside thick. Without a modulus it is made to strain alike. */
static void tune(lmb_body *body) {
    lmb_flesh_body *flesh = body->own;
    const lmb_flesh_shape *shape = body->shape->own;
    const lmb_soft_material *m = &body->material;
    float cells_a_substep = body->wobble_frequency * body->substep_seconds * shape->mean_depth / body->shape->spacing;
    flesh->coupling = lmb_min(cells_a_substep * cells_a_substep / 2, 1e6f);
    flesh->stretch = choose_stretch(body, flesh->coupling);
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        float softness = body->positions[i].w > 0 ? shape->softness[i] : 0;
        float thinness = shape->mean_depth / shape->depths[i];
        float stiffer = m->young_modulus ? thinness * thinness : lmb_max(thinness, 1 / DEEPEST_OF_MEAN);
        float rate = body->wobble_frequency * sqrtf(stiffer / lmb_max(softness, LEAST_SOFTNESS));
        float turn = lmb_min(rate * body->substep_seconds, 1e6f);
        float reach = shape->reaches[i] * lmb_min(sqrtf(softness * m->softness), LMB_MOST_REACH_SCALE);
        lmb_flesh_gains *gains = &flesh->gains[i / LMB_GROUP];
        gains->spring[i % LMB_GROUP] = turn * turn;
        /* A backward step damps by half the turn on its own. */
        gains->damper[i % LMB_GROUP] = lmb_max(2 * m->damping_ratio - turn, 0) * turn;
        gains->reach[i % LMB_GROUP] = reach;
        gains->per_reach_squared[i % LMB_GROUP] = 1 / lmb_max(reach * reach, FLT_MIN);
        gains->hardest[i % LMB_GROUP] = HARDEST_SWING * reach * turn / body->substep_seconds;
    }
}

/* Each substep damps, against the bones. */
static void damp(lmb_body *body) { (void)body; }

static void start(const lmb_world *world, lmb_body *body) {
    (void)world;
    lmb_flesh_body *flesh = body->own;
    lmb_mat4 place = place_of(body);
    memset(body->accelerations, 0, padded_count(body) * sizeof *body->accelerations);
    body->top_speed = lmb_max(body->top_speed, flesh->kernels->start(body, &place));
    flesh->calm_steps -= flesh->calm_steps > 0;
}

static lmb_flesh_substep plan_substep(lmb_body *body, uint32_t number) {
    uint32_t stretch = ((const lmb_flesh_body *)body->own)->stretch, left = body->substeps - number;
    return (lmb_flesh_substep){body, number, number % stretch ? 0 : stretch < left ? stretch : left};
}

static void substep(const lmb_world *world, lmb_body *body, uint32_t index, lmb_team *team) {
    (void)world;
    const lmb_flesh_body *flesh = body->own;
    lmb_flesh_substep job = plan_substep(body, index);
    if (job.stretch) lmb_team_for(team, body->shape->group_count, PARTICLE_GRAIN, flesh->kernels->foresee, &job);
    lmb_team_for(team, body->shape->group_count, PARTICLE_GRAIN, flesh->kernels->relax, &job);
}

static bool substeps_alone(lmb_body *body, lmb_team *team) {
    const lmb_flesh_body *flesh = body->own;
    if (!lmb_v3_is_zero(body->force) || body->has_target) return false;
    for (uint32_t number = 0; number < body->substeps; number += flesh->stretch) {
        lmb_flesh_substep job = plan_substep(body, number);
        lmb_team_for(team, body->shape->group_count, PARTICLE_GRAIN, flesh->kernels->foresee_alone, &job);
        lmb_team_for(team, body->shape->group_count, PARTICLE_GRAIN, flesh->kernels->relax_alone, &job);
    }
    return true;
}

/* However fast its bones go, it ends the step within reach of them. */
static lmb_bounds swept_bounds(const lmb_body *body) {
    lmb_mat4 place = place_of(body);
    return lmb_bounds_union(body->bounds,
                            lmb_bounds_transform(((const lmb_flesh_body *)body->own)->pose_bounds, &place));
}

/* Where bones hold flesh inside a collider, its reach and the contact throw it to and fro. That is no speed to keep:
 * it could not go so far from its bones in a step. */
static void calm_chatter(lmb_body *body) {
    const lmb_flesh_body *flesh = body->own;
    float most = FURTHEST_IN_A_STEP * body->shape->size / body->step_seconds;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 pace = lmb_xyz(flesh->paces[i]), own = lmb_v3_sub(lmb_xyz(body->velocities[i]), pace);
        if (lmb_v3_dot(own, own) > most * most)
            body->velocities[i] = lmb_with_w(lmb_v3_add_scaled(pace, own, most / lmb_v3_length(own)), 0);
    }
}

static void finish(const lmb_world *world, lmb_body *body) {
    (void)world;
    lmb_flesh_body *flesh = body->own;
    lmb_mat4 place = place_of(body);
    memcpy(flesh->last_offsets, flesh->offsets, padded_count(body) * sizeof *flesh->offsets);
    flesh->kernels->finish(body, &place);
    if (body->near_count) calm_chatter(body);
}

/* Its cells fold wherever the skeleton bends, and it cannot stay tangled. */
static uint32_t count_folded(const lmb_body *body, bool under_load) {
    (void)body, (void)under_load;
    return 0;
}

static void teleport(lmb_body *body, lmb_quat turn, bool reset) {
    lmb_flesh_body *flesh = body->own;
    if (reset) {
        rest_in_pose(body);
        flesh->posed = false;
        return;
    }
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        flesh->targets[i] = lmb_with_w(lmb_quat_rotate(turn, lmb_xyz(flesh->targets[i])), 0);
        flesh->paces[i] = lmb_with_w(lmb_quat_rotate(turn, lmb_xyz(flesh->paces[i])), 0);
    }
}

static void recenter(lmb_body *body, lmb_vec3 move) {
    const lmb_flesh_body *flesh = body->own;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
        flesh->targets[i] = lmb_with_w(lmb_v3_sub(lmb_xyz(flesh->targets[i]), move), 0);
}

static void set_joints(lmb_body *body, const lmb_mat4 *joints) {
    lmb_flesh_body *flesh = body->own;
    if (flesh->kernels->skin(body->shape, joints, flesh->pose)) lmb_body_wake(body);
    flesh->pose_bounds = flesh->kernels->bound(body->shape, flesh->pose);
    if (flesh->posed) return;
    flesh->posed = true;
    rest_in_pose(body);
    lmb_body_measure(body);
    lmb_body_recenter(body);
}

static void add_offsets(lmb_body *body, float blend, const lmb_vertex_streams *parts) {
    const lmb_flesh_body *flesh = body->own;
    const lmb_flesh_shape *shape = body->shape->own;
    const lmb_flesh_output_kernels *kernels = LMB_PICK_SIMD(lmb_flesh_output_kernels, body->simd);
    bool turns = false;
    for (uint32_t p = 0; p < body->shape->part_count; p++) turns |= parts[p].normals || parts[p].tangents;
    kernels->blend(body, blend, turns);
    for (uint32_t p = 0; p < body->shape->part_count; p++) {
        lmb_flesh_output out = {.flesh = flesh, .riders = shape->riders + shape->first_riders[p]};
        lmb_streams_resolve("parts", &parts[p], out.streams, NULL);
        lmb_parallel_for(body->arena.context, shape->first_riders[p + 1] - shape->first_riders[p], RIDER_GRAIN,
                         kernels->add_offsets, &out);
    }
}

static void archive(lmb_body *body, lmb_archive *archive) {
    lmb_flesh_body *flesh = body->own;
    lmb_archive_bool(archive, &flesh->posed);
    lmb_archive_u32(archive, &flesh->calm_steps, CALM_STEPS);
    for (size_t a = 0; a < CARRIED_ARRAYS; a++)
        lmb_archive_xyzs(archive, flesh->pose + a * padded_count(body), body->shape->view.particles.particle_count);
    if (lmb_archive_loads(archive)) flesh->pose_bounds = flesh->kernels->bound(body->shape, flesh->pose);
}

const lmb_soft_rules lmb_flesh_rules = {.build_on_skin = lmb_build_flesh,
                                        .create = create,
                                        .defaults = defaults,
                                        .wobble_frequency = wobble_frequency,
                                        .tune = tune,
                                        .damp = damp,
                                        .start = start,
                                        .substep = substep,
                                        .substeps_alone = substeps_alone,
                                        .swept_bounds = swept_bounds,
                                        .finish = finish,
                                        .count_folded = count_folded,
                                        .teleport = teleport,
                                        .recenter = recenter,
                                        .set_joints = set_joints,
                                        .add_offsets = add_offsets,
                                        .archive = archive};
