/* A rank's step. All that is done once a step, each body does for itself. */
#include "soft/abreast/rank.h"

#include "soft/bends.h"
#include "soft/contacts.h"
#include "soft/island/phases.h"
#include "soft/material.h"
#include "soft/thin/thin.h"

#include <string.h>

enum { MOTION = LMB_RANK_SHIFTS | LMB_RANK_PREDICTED | LMB_RANK_VELOCITIES };

bool lmb_rank_suits(const lmb_rest_shape *shape) {
    const lmb_soft_rules *rules = shape->rules;
    if (rules->step || rules->start || rules->substep || shape->radii) return false;
    return !shape->runs && !shape->cell_colors.count && (shape->block_colors.count || shape->edge_colors.count) &&
           shape->view.particles.particle_count < LMB_FEWEST_PARTICLES_TO_SHARE;
}

bool lmb_rank_admits(const lmb_body *body) {
    return lmb_rank_suits(body->shape) && !body->hold && !body->dents && !body->self_collision;
}

bool lmb_rank_matches(const lmb_body *first, const lmb_body *body) {
    return body->shape == first->shape && body->substeps == first->substeps && body->pin_count == first->pin_count &&
           lmb_material_same(body->material, first->material) && lmb_rank_admits(body) &&
           (!body->pin_count || !memcmp(body->pins, first->pins, body->pin_count * sizeof *body->pins));
}

/* Returns the rows that it takes. With no workspace, it only counts them. */
static size_t lay_out(lmb_rank *rank, const lmb_rest_shape *shape, float *workspace, size_t lanes) {
    size_t particles = 3 * (size_t)shape->view.particles.particle_count, gas = shape->gas.first_step ? particles : 0;
    size_t blocks = shape->view.particles.tetrahedron_count / LMB_TETRAHEDRA_PER_BLOCK, rows = 0;
    size_t pushed = shape->probe_count ? 0 : particles / 3;
    const struct {
        float **array;
        size_t rows;
    } parts[] = {{&rank->positions, particles},
                 {&rank->shifts, particles},
                 {&rank->predicted, particles},
                 {&rank->velocities, particles},
                 {&rank->places, gas},
                 {&rank->gradients, gas},
                 {&rank->moves, pushed * 3},
                 {&rank->pushed, pushed},
                 {&rank->spans, 3 * (size_t)shape->view.particles.edge_count},
                 {&rank->modes, LMB_RANK_MODE_ROWS * blocks},
                 {&rank->contacts, LMB_RANK_CONTACT_ROWS * (size_t)shape->probe_count},
                 {&rank->accelerations, particles}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; rows += parts[i++].rows)
        if (workspace) *parts[i].array = workspace + rows * lanes;
    return rows;
}

size_t lmb_rank_rows(const lmb_rest_shape *shape) { return lay_out(&(lmb_rank){0}, shape, NULL, 0); }

/* A short rank takes a narrower instruction set. */
static lmb_simd simd_for(lmb_simd simd, uint32_t count) {
    if (simd == LMB_SIMD_AVX512 && count <= 8) simd = LMB_SIMD_AVX2;
    return simd == LMB_SIMD_AVX2 && count <= 4 ? LMB_SIMD_SSE2 : simd;
}

static bool accelerates_evenly(const lmb_rank *rank) {
    size_t size = (rank->bodies[0]->shape->view.particles.particle_count - 1) * sizeof(lmb_vec4);
    for (uint32_t b = 0; b < rank->count; b++)
        if (memcmp((void *)rank->bodies[b]->accelerations, (void *)(rank->bodies[b]->accelerations + 1), size) != 0)
            return false;
    return true;
}

/* Probes need only the shifts. */
static void meet_colliders_apart(lmb_rank *rank, const lmb_rank_kernels *kernels) {
    kernels->deliver(rank, rank->bodies[0]->shape->probe_count ? LMB_RANK_SHIFTS : MOTION);
    for (uint32_t b = 0; b < rank->count; b++) lmb_contacts_solve(rank->bodies[b], NULL);
    kernels->fetch(rank, LMB_RANK_SHIFTS);
}

/* Fetches the accelerations, with any held hinges' among them. Returns the next substep that needs it. */
static uint32_t hold_bends(lmb_rank *rank, const lmb_rank_kernels *kernels, uint32_t substep) {
    uint32_t next = 0;
    if (substep) kernels->deliver(rank, MOTION);
    for (uint32_t b = 0; b < rank->count; b++) next = lmb_bends_hold(rank->bodies[b], substep, NULL);
    rank->accelerates_evenly = accelerates_evenly(rank);
    kernels->fetch(rank, LMB_RANK_ACCELERATIONS);
    return next;
}

static void solve_bends_apart(lmb_rank *rank, const lmb_rank_kernels *kernels) {
    kernels->deliver(rank, LMB_RANK_SHIFTS);
    for (uint32_t b = 0; b < rank->count; b++) lmb_bends_solve(rank->bodies[b], NULL);
    kernels->fetch(rank, LMB_RANK_SHIFTS);
}

static void take_substeps(lmb_rank *rank, const lmb_rank_kernels *kernels, const lmb_rank_plane_kernels *planes) {
    const lmb_body *first = rank->bodies[0];
    bool only_planes = planes->start(rank), stiff_bends = lmb_bends_are_stiff(first);
    for (uint32_t i = 0, next_hold = 0; i < first->substeps; i++) {
        if (i == next_hold) next_hold = hold_bends(rank, kernels, i);
        kernels->advance(rank, i);
        if (first->material.pressure > 0) kernels->solve_gas(rank);
        if (stiff_bends) solve_bends_apart(rank, kernels);
        kernels->solve_edges(rank);
        kernels->solve_blocks(rank);
        if (only_planes)
            planes->solve(rank);
        else
            meet_colliders_apart(rank, kernels);
    }
    if (only_planes) planes->finish(rank);
}

void lmb_rank_step(const lmb_world *world, lmb_rank rank, float *workspace) {
    lmb_body *first = rank.bodies[0];
    lmb_simd simd = simd_for(first->simd, rank.count);
    const lmb_rank_kernels *kernels = LMB_PICK_SIMD(lmb_rank_kernels, simd);
    for (uint32_t b = rank.count; b < LMB_GROUP; b++) rank.bodies[b] = first;
    lay_out(&rank, first->shape, workspace, kernels->lanes);

    lmb_vec3 turnings[LMB_GROUP] = {{0, 0, 0}};
    for (uint32_t b = 0; b < rank.count; b++) {
        turnings[b] = lmb_body_start_alone(world, rank.bodies[b]);
        lmb_thin_start(&rank.bodies[b], 1); /* It has nothing to meet, but counts the step. */
    }
    kernels->fetch(&rank, LMB_RANK_POSITIONS | LMB_RANK_VELOCITIES);
    kernels->span(&rank);
    take_substeps(&rank, kernels, LMB_PICK_SIMD(lmb_rank_plane_kernels, simd));
    kernels->deliver(&rank, MOTION);
    for (uint32_t b = 0; b < rank.count; b++) {
        lmb_body_finish_alone(world, rank.bodies[b], turnings[b], NULL);
        lmb_island_doze(world, &(lmb_island){.bodies = &rank.bodies[b], .count = 1});
    }
}
