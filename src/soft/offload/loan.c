/* Who has a body's latest particles, and moving them between the body and the solver. */
#include "soft/material.h"
#include "soft/offload/offload.h"
#include "soft/poke.h"
#include "soft/world.h"

#include <string.h>

static lmb_offload_state state_of(const lmb_body *body) {
    bool swells = body->shape->view.kind == LMB_SOFT_POKE;
    return (lmb_offload_state){body->positions, body->last_positions, body->velocities, body->grip,
                               swells ? ((const lmb_poke_state *)body->state)->swell : 0};
}

static void close_handle(lmb_loan *loan) {
    if (loan->handle) loan->solver->close(loan->handle);
    loan->handle = NULL;
    loan->is_current = loan->is_ahead = loan->owes_summary = false;
}

/* A poke body's particles follow from its dent, and not the other way round. */
static void adopt_dent(lmb_body *body, float swell) {
    lmb_poke_state *state = body->state;
    lmb_poke_adopt_particles(body);
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
        lmb_rows_add(state->groups[i / LMB_GROUP].offset, i,
                     lmb_rows_get(((const lmb_poke *)body->own)->rest[i / LMB_GROUP].normal, i), -swell);
    state->swell = swell;
}

static bool read_particles(lmb_body *body, lmb_error *error) {
    lmb_offload_state state = state_of(body);
    if (!body->loan->solver->read(body->loan->handle, &state, error)) return false;
    body->loan->is_ahead = false;
    if (body->shape->view.kind == LMB_SOFT_POKE) adopt_dent(body, state.swell);
    return true;
}

static bool give_up(lmb_body *body, const lmb_error *error) {
    lmb_warn(body->arena.context, "%s%sit stays on the CPU from now on: %s", body->name, *body->name ? ": " : "",
             error->message);
    if (body->loan->is_ahead) read_particles(body, NULL);
    close_handle(body->loan);
    body->loan->is_refused = true;
    lmb_body_measure(body);
    return false;
}

/* The last resort, as on the CPU, for input so extreme that floats overflow: the body stops where it was. */
static void abandon_step(lmb_body *body) {
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        body->positions[i] = lmb_with_w(lmb_xyz(body->last_positions[i]), body->positions[i].w);
        body->velocities[i] = (lmb_vec4){0, 0, 0, 0};
        body->grip[i] = 0;
    }
    if (body->shape->view.kind == LMB_SOFT_POKE) adopt_dent(body, 0);
    body->wobble_energy = 0;
    body->loan->is_current = body->loan->owes_summary = false;
    body->loan->collider_count = 0;
    lmb_body_measure(body);
}

void lmb_body_fetch(lmb_body *body) {
    lmb_error error;
    if (!lmb_body_is_offloaded(body)) return;
    if (!read_particles(body, &error))
        give_up(body, &error);
    else if (!lmb_body_measure(body))
        abandon_step(body);
}

void lmb_world_fetch(const lmb_world *world) {
    for (uint32_t i = 0; i < world->bodies.count; i++)
        if (lmb_world_body_at(world, i)) lmb_body_fetch(lmb_world_body_at(world, i));
}

lmb_body *lmb_body_reclaim(lmb_body *body) {
    if (!body || !body->loan) return body;
    lmb_loan_summarize(body);
    lmb_body_fetch(body);
    body->loan->is_current = false;
    body->loan->still_seconds = 0;
    return body;
}

bool lmb_loan_create(lmb_body *body, const lmb_offload *solver, lmb_error *error) {
    if (!solver) return true;
    body->loan = lmb_allocate(body->arena.context, 1, sizeof *body->loan, error);
    if (body->loan) *body->loan = (lmb_loan){solver, .last_pins = {body->pin_position, body->pin_rotation}};
    return body->loan != NULL;
}

void lmb_loan_destroy(lmb_body *body) {
    if (body->loan) close_handle(body->loan);
    lmb_free(body->arena.context, body->loan);
}

static bool ask_for_summary(lmb_body *body) {
    lmb_loan *loan = body->loan;
    lmb_error error;
    loan->owes_summary = false;
    return loan->solver->summarize(loan->handle, &loan->summary, &error) || give_up(body, &error);
}

bool lmb_loan_summarize(lmb_body *body) {
    const lmb_offload_summary *summary = &body->loan->summary;
    if (!body->loan->owes_summary) return true;
    if (!ask_for_summary(body)) return false;
    const float *velocity = summary->by_mass.velocity;
    if (!isfinite(summary->top_speed + velocity[0] + velocity[1] + velocity[2])) {
        lmb_body_fetch(body);
        return false;
    }
    memcpy(body->loan->tallies, summary->tallies, sizeof summary->tallies);
    body->bounds = summary->bounds;
    body->top_speed = summary->top_speed;
    body->wobble_energy = summary->wobble_energy;
    return true;
}

static bool open_handle(lmb_body *body, lmb_error *error) {
    lmb_loan *loan = body->loan;
    lmb_arena arena = {.context = body->arena.context};
    lmb_offload_body described;
    close_handle(loan);
    if (lmb_body_describe(body, &described, &arena, error))
        loan->handle = loan->solver->open(loan->solver->user, &described, error);
    lmb_arena_clear(&arena);
    loan->material = body->material;
    loan->step_seconds = body->step_seconds;
    loan->substeps = body->substeps;
    return loan->handle != NULL;
}

bool lmb_loan_prepare(lmb_body *body) {
    lmb_loan *loan = body->loan;
    lmb_error error;
    if (!loan->handle || loan->step_seconds != body->step_seconds || loan->substeps != body->substeps ||
        !lmb_material_same(loan->material, body->material)) {
        lmb_body_fetch(body);
        if (loan->is_refused) return false;
        if (!open_handle(body, &error)) return give_up(body, &error);
    }
    if (loan->is_current) return true;
    lmb_offload_state state = state_of(body);
    if (!loan->solver->write(loan->handle, &state, &error)) return give_up(body, &error);
    loan->is_current = true;
    return ask_for_summary(body);
}

bool lmb_loan_step(lmb_body *body, const lmb_offload_step *step) {
    lmb_loan *loan = body->loan;
    lmb_error error;
    if (!loan->solver->step(loan->handle, step, &error)) return give_up(body, &error);
    loan->is_ahead = loan->owes_summary = true;
    return true;
}

void lmb_body_read_back(const lmb_world *world, lmb_body_id id) {
    lmb_body *body = lmb_world_find_body(world, id, NULL);
    if (body) lmb_body_fetch(body);
}

void *lmb_body_offload_handle(const lmb_world *world, lmb_body_id id) {
    const lmb_body *body = lmb_world_find_body(world, id, NULL);
    return body && body->loan && body->loan->is_current ? body->loan->handle : NULL;
}
