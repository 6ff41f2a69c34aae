#include "soft/island/phases.h"

#include "soft/air.h"
#include "soft/bends.h"
#include "soft/contacts.h"
#include "soft/damping.h"
#include "soft/kernels.h"
#include "soft/material.h"
#include "soft/play.h"
#include "soft/rules.h"
#include "soft/solve.h"
#include "soft/spin.h"
#include "soft/sweep.h"
#include "soft/thin/thin.h"
#include "soft/touch.h"
#include "soft/untangle.h"
#include "soft/world.h"

/* The mass that a body which stays in its place meets a blow with, ÷ the cube of its size: a block of water's. */
#define DENTED_DENSITY 1000.0f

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

static void start_step(const lmb_world *world, lmb_body *body) {
    const lmb_soft_rules *rules = body->shape->rules;
    lmb_body_recenter(body);
    if (lmb_body_untangle(body)) lmb_lift_out_of_planes(body, &world->solids);
    (rules->damp ? rules->damp : lmb_body_damp)(body);
    aim_pins(body);
    body->member->touched = false;
    body->motion->start(body, lmb_acting_gravity(&world->settings));
    lmb_body_feel_air(body, world->settings.wind);
    if (body->hold) lmb_hold_start(body);
    if (rules->start) rules->start(world, body);
    lmb_body_feel_drive(body, lmb_acting_gravity(&world->settings));
    body->top_speed = lmb_max(body->top_speed, body->member->fastest_neighbor / 2);
    lmb_contacts_start(body);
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

static void advance(const lmb_world *world, lmb_body *body, uint32_t substep, lmb_team *team) {
    const lmb_soft_rules *rules = body->shape->rules;
    lmb_bends_hold(body, substep, team);
    lmb_team_for(team, body->shape->group_count, LMB_PARTICLE_GRAIN, body->motion->advance, body);
    if (body->hold) lmb_hold_solve(body, substep);
    lmb_constraints_solve(body, team);
    if (rules->substep) rules->substep(world, body, substep, team);
}

static void take_substeps(const lmb_world *world, lmb_body *body, lmb_team *team) {
    const lmb_soft_rules *rules = body->shape->rules;
    bool thin = lmb_thin_start(&body, 1);
    if (!thin && !body->near_count && !body->hold && rules->substeps_alone && rules->substeps_alone(body, team)) return;
    if (!thin && !rules->substep && !body->near_count && !body->hold && lmb_constraints_are_all_runs(body)) {
        for (uint32_t i = 0, next; i < body->substeps; i = next) {
            next = lmb_bends_hold(body, i, team);
            lmb_runs_substep(body, next - i, team);
        }
        return;
    }
    for (uint32_t i = 0; i < body->substeps; i++) {
        advance(world, body, i, team);
        if (thin) lmb_thin_solve(&body, 1, i, team);
        lmb_contacts_solve(body, team);
    }
    if (thin) lmb_thin_finish(&body, 1);
}

/* False if the step was abandoned. */
static bool finish_step(const lmb_world *world, lmb_body *body, lmb_team *team) {
    const lmb_soft_rules *rules = body->shape->rules;
    lmb_contacts_finish(body);
    lmb_team_for(team, body->shape->group_count, LMB_PARTICLE_GRAIN, body->motion->finish, body);
    if (rules->finish) rules->finish(world, body);
    if (lmb_body_measure(body)) return true;
    abandon_step(body);
    return false;
}

/* Taut edges that are solved in a fixed order twist a skin a little in each pass, always the same way. With nothing to
 * hold it, a balloon would spin faster and faster, so its angular momentum is put back. */
static bool is_free_balloon(const lmb_body *body) {
    return body->material.pressure > 0 && !body->near_count && !body->pin_count && !body->hold;
}

lmb_vec3 lmb_body_start_alone(const lmb_world *world, lmb_body *body) {
    lmb_strays_clear(body->member, 0);
    start_step(world, body);
    return is_free_balloon(body) ? lmb_turning_after(body, body->step_seconds) : lmb_v3(0, 0, 0);
}

void lmb_body_finish_alone(const lmb_world *world, lmb_body *body, lmb_vec3 turning, lmb_team *team) {
    if (finish_step(world, body, team) && is_free_balloon(body)) lmb_body_set_turning(body, turning);
}

void lmb_body_step_alone(const lmb_world *world, lmb_body *body, lmb_team *team) {
    if (body->shape->rules->step) {
        lmb_strays_clear(body->member, 0);
        body->shape->rules->step(world, body, team);
        return;
    }
    lmb_vec3 turning = lmb_body_start_alone(world, body);
    lmb_constraints_start(body, team);
    take_substeps(world, body, team);
    lmb_body_finish_alone(world, body, turning, team);
}

/* To the others, a kind that takes its own step cannot be moved and coasts at the speed that it has. It feels their
 * pushes afterwards, as one poke. */
static void coast(lmb_body *body, float seconds) {
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
        body->shifts[i] = lmb_with_w(lmb_v3_scale(lmb_xyz(body->velocities[i]), seconds), 0);
}

static void feel_blow(lmb_body *body) {
    const lmb_soft_rules *rules = body->shape->rules;
    lmb_member *member = body->member;
    float size = body->shape->size, mobility = body->material.impact / (DENTED_DENSITY * size * size * size);
    if (member->blow_size > 0 && mobility > 0 && rules->poke)
        rules->poke(body,
                    (lmb_touch){lmb_v3_scale(member->blow_moment, 1 / member->blow_size), rules->touch_radius * size},
                    lmb_v3_scale(member->blow, mobility));
    member->blow = member->blow_moment = lmb_v3(0, 0, 0);
    member->blow_size = 0;
}

void lmb_body_start(const lmb_moment *now, lmb_body *body, lmb_team *team) {
    body->member->next_look = 0;
    if (!body->shape->rules->step) {
        start_step(now->world, body);
        lmb_constraints_start(body, team);
        return;
    }
    body->substeps = now->island->substeps;
    body->substep_seconds = body->step_seconds / (float)body->substeps;
    coast(body, 0);
}

void lmb_body_advance(const lmb_moment *now, lmb_body *body, lmb_team *team) {
    if (body->shape->rules->step)
        coast(body, (float)(now->substep + 1) * body->substep_seconds);
    else
        advance(now->world, body, now->substep, team);
}

void lmb_body_meet_colliders(const lmb_moment *now, lmb_body *body, lmb_team *team) {
    (void)now;
    if (!body->shape->rules->step) lmb_contacts_solve(body, team);
}

void lmb_body_finish(const lmb_moment *now, lmb_body *body, lmb_team *team) {
    if (!body->shape->rules->step) {
        finish_step(now->world, body, team);
        return;
    }
    lmb_body_use_substeps(body, body->own_substeps);
    feel_blow(body);
    body->shape->rules->step(now->world, body, team);
}
