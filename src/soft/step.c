/* One step of the world, and how it is shared among threads. */
#include "base/check.h"
#include "soft/air.h"
#include "soft/contacts.h"
#include "soft/damping.h"
#include "soft/kernels.h"
#include "soft/material.h"
#include "soft/play.h"
#include "soft/rules.h"
#include "soft/solve.h"
#include "soft/tear/tear.h"
#include "soft/touch.h"
#include "soft/untangle.h"
#include "soft/world.h"

#define LONGEST_STEP 0.1f
/* Dividing a correction by a shorter one would turn its rounding into speed. */
#define SHORTEST_STEP 1e-6f

enum { FEWEST_PARTICLES_TO_SHARE = 3000 };

static void aim_pins(lmb_body *body) {
    for (uint32_t p = 0; p < body->pin_count; p++) {
        uint32_t i = body->pins[p];
        lmb_vec3 velocity = {0, 0, 0};
        if (body->pins_moving)
            velocity = lmb_v3_scale(lmb_v3_sub(lmb_body_place(body, i, body->pin_position, body->pin_rotation),
                                               lmb_xyz(body->positions[i])),
                                    1 / body->step_seconds);
        body->velocities[i] = lmb_with_w(velocity, 0);
        body->top_speed = lmb_max(body->top_speed, lmb_v3_length(velocity));
    }
    body->pins_moving = false;
}

static void start_step(const lmb_world *world, lmb_body *body, lmb_team *team) {
    const lmb_soft_rules *rules = body->shape->rules;
    lmb_body_recenter(body);
    if (lmb_body_untangle(body)) lmb_lift_out_of_planes(body, &world->solids);
    (rules->damp ? rules->damp : lmb_body_damp)(body);
    aim_pins(body);
    body->motion->start(body, world->settings.gravity);
    lmb_body_feel_air(body, world->settings.wind);
    if (body->hold) lmb_hold_start(body);
    if (rules->start) rules->start(world, body);
    lmb_body_feel_drive(body, world->settings.gravity);
    lmb_contacts_start(body, &world->solids, world->settings.gravity);
    lmb_constraints_start(body, team);
}

/* The last resort, for input so extreme that floats overflow: the body stops where it was. */
static void abandon_step(lmb_body *body) {
    for (size_t i = 0; i < (size_t)body->shape->group_count * LMB_GROUP; i++) {
        body->positions[i] = body->last_positions[i];
        body->velocities[i] = (lmb_vec4){0, 0, 0, 0};
    }
    for (uint32_t p = 0; p < body->shape->probe_count; p++) body->strays[p] = lmb_v3(0, 0, 0);
    body->near_count = 0;
    body->wobble_energy = 0;
    lmb_body_measure(body);
}

static void take_substeps(const lmb_world *world, lmb_body *body, lmb_team *team) {
    const lmb_soft_rules *rules = body->shape->rules;
    if (!rules->substep && !body->near_count && !body->hold && lmb_constraints_are_all_runs(body)) {
        lmb_substep_in_rows(body, team);
        return;
    }
    for (uint32_t i = 0; i < body->substeps; i++) {
        lmb_team_for(team, body->shape->group_count, LMB_PARTICLE_GRAIN, body->motion->advance, body);
        if (body->hold) lmb_hold_solve(body, i);
        lmb_constraints_solve(body, team);
        if (rules->substep) rules->substep(world, body, i, team);
        lmb_contacts_solve(body, &world->solids, team);
    }
}

static void step_body(const lmb_world *world, lmb_body *body, lmb_team *team) {
    const lmb_soft_rules *rules = body->shape->rules;
    if (rules->step) {
        rules->step(world, body, team);
        return;
    }
    start_step(world, body, team);
    take_substeps(world, body, team);
    lmb_contacts_finish(body);
    lmb_team_for(team, body->shape->group_count, LMB_PARTICLE_GRAIN, body->motion->finish, body);
    if (rules->finish) rules->finish(world, body);
    if (!lmb_body_measure(body)) abandon_step(body);
}

/* Whole bodies go to threads where there are enough of them. One that would hold the rest up is split instead. */
static bool is_shared(const lmb_world *world, const lmb_body *body) {
    uint64_t count = body->shape->view.particles.particle_count;
    return count >= FEWEST_PARTICLES_TO_SHARE &&
           count * lmb_context_thread_count(world->settings.context) > world->particle_count;
}

static void step_whole_bodies(void *data, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        lmb_body *body = lmb_world_body_at(data, i);
        if (body && !is_shared(data, body)) step_body(data, body, NULL);
    }
}

static void step_shared_bodies(lmb_team *team, void *data) {
    const lmb_world *world = data;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        lmb_body *body = lmb_world_body_at(world, i);
        if (body && is_shared(world, body)) step_body(world, body, team);
    }
}

bool lmb_world_step(lmb_world *world, float seconds, lmb_error *error) {
    if (!lmb_check_range("seconds", seconds, 0, LONGEST_STEP, error)) return false;
    if (seconds < SHORTEST_STEP) return true;
    lmb_colliders_begin_step(world, seconds);
    bool any_shared = false;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        lmb_body *body = lmb_world_body_at(world, i);
        if (!body) continue;
        if (body->step_seconds != seconds) lmb_body_tune(body, &world->settings, seconds);
        any_shared |= is_shared(world, body);
    }
    if (any_shared) lmb_team_run(world->settings.context, step_shared_bodies, world);
    lmb_parallel_for(world->settings.context, world->bodies.count, 1, step_whole_bodies, world);
    lmb_colliders_end_step(world, seconds);
    lmb_world_tear(world);
    return true;
}
