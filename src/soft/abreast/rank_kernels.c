/* A rank's motion and constraints. Each mirrors the kernel that a body alone takes. */
#include "soft/abreast/lanes.h"
#include "soft/block.h"
#include "soft/pressure.h"

static size_t particle_count(const lmb_rank *rank) { return rank->bodies[0]->shape->view.particles.particle_count; }

static lmb_vec4 *array_of(const lmb_body *body, unsigned array) {
    return array == LMB_RANK_POSITIONS    ? body->positions
           : array == LMB_RANK_SHIFTS     ? body->shifts
           : array == LMB_RANK_PREDICTED  ? body->predicted
           : array == LMB_RANK_VELOCITIES ? body->velocities
                                          : body->accelerations;
}

static float *rows_of(const lmb_rank *rank, unsigned array) {
    return array == LMB_RANK_POSITIONS    ? rank->positions
           : array == LMB_RANK_SHIFTS     ? rank->shifts
           : array == LMB_RANK_PREDICTED  ? rank->predicted
           : array == LMB_RANK_VELOCITIES ? rank->velocities
                                          : rank->accelerations;
}

static void fetch(lmb_rank *rank, unsigned arrays) {
    for (unsigned array = 1; array <= arrays; array *= 2) {
        if (!(array & arrays)) continue;
        const lmb_vec4 *from[LMB_LANES];
        for (int lane = 0; lane < LMB_LANES; lane++) from[lane] = array_of(rank->bodies[lane], array);
        float *rows = rows_of(rank, array);
        size_t count = array == LMB_RANK_ACCELERATIONS && rank->accelerates_evenly ? 1 : particle_count(rank);
        for (size_t i = 0; i < count; i++) {
            const float *each[LMB_LANES];
            LMB_UNROLL
            for (int lane = 0; lane < LMB_LANES; lane++) each[lane] = &from[lane][i].x;
            lmb_lanes_store(rows + lmb_lanes_of(i), lmb_w4_load_each(each).xyz);
        }
    }
}

/* Idle lanes go to the first body's scratch. */
static void deliver(const lmb_rank *rank, unsigned arrays) {
    const lmb_body *first = rank->bodies[0];
    for (unsigned array = 1; array <= arrays; array *= 2) {
        if (!(array & arrays)) continue;
        lmb_vec4 *to[LMB_LANES];
        for (uint32_t lane = 0; lane < LMB_LANES; lane++)
            to[lane] = lane < rank->count ? array_of(rank->bodies[lane], array) : first->scratch;
        const float *rows = rows_of(rank, array);
        const lmb_vec4 *masses = array == LMB_RANK_VELOCITIES ? NULL : first->positions;
        for (size_t i = 0, count = particle_count(rank); i < count; i++) {
            float *each[LMB_LANES];
            LMB_UNROLL
            for (int lane = 0; lane < LMB_LANES; lane++) each[lane] = &to[lane][i].x;
            lmb_w4_store_each(each,
                              (lmb_wide4){lmb_lanes_load(rows + lmb_lanes_of(i)), lmb_w_set(masses ? masses[i].w : 0)});
        }
    }
}

/* With gas, it finds where that leaves each particle, and the shifts wait for the gas's push. */
LMB_INLINE void advance_from(const lmb_rank *shared, bool unshifted) {
    const lmb_rank rank = *shared; /* A copy, which the stores below cannot alias. */
    float seconds = rank.bodies[0]->substep_seconds;
    lmb_wide substep = lmb_w_set(seconds), per_substep = lmb_w_set(1 / seconds);
    bool locates = rank.bodies[0]->material.pressure > 0;
    lmb_wide3 gain = lmb_w3_scale(lmb_lanes_load(rank.accelerations), substep);
    for (size_t i = 0, end = lmb_lanes_of(particle_count(shared)); i < end; i += lmb_lanes_of(1)) {
        if (!rank.accelerates_evenly) gain = lmb_w3_scale(lmb_lanes_load(rank.accelerations + i), substep);
        lmb_wide3 shift = unshifted ? lmb_w3_set(lmb_v3(0, 0, 0)) : lmb_lanes_load(rank.shifts + i);
        lmb_wide3 corrected = unshifted ? shift : lmb_w3_sub(shift, lmb_lanes_load(rank.predicted + i));
        lmb_wide3 velocity = lmb_w3_add_scaled(lmb_lanes_load(rank.velocities + i), corrected, per_substep);
        velocity = lmb_w3_add(velocity, gain);
        shift = lmb_w3_add_scaled(shift, velocity, substep);
        lmb_lanes_store(rank.velocities + i, velocity);
        lmb_lanes_store(rank.predicted + i, shift);
        if (locates)
            lmb_lanes_store(rank.places + i, lmb_w3_add(lmb_lanes_load(rank.positions + i), shift));
        else
            lmb_lanes_store(rank.shifts + i, shift);
    }
}

/* Until the first has run, the shifts are zero, and their rows hold nothing. */
static void advance(const lmb_rank *rank, uint32_t substep) {
    if (substep)
        advance_from(rank, false);
    else
        advance_from(rank, true);
}

LMB_INLINE lmb_wide3 walk_round(float *places, uint32_t (*step)[LMB_GROUP], uint32_t (*end)[LMB_GROUP], size_t slot) {
    lmb_wide3 corners[4];
    LMB_UNROLL
    for (int c = 0; c < 4; c++) corners[c] = lmb_lanes_load(lmb_lanes_at(places, step[c][slot]));
    lmb_walk walk = lmb_walk_from(corners);
    for (step += 4; step < end; step += 2)
        lmb_walk_on(&walk, lmb_lanes_load(lmb_lanes_at(places, step[0][slot])),
                    lmb_lanes_load(lmb_lanes_at(places, step[1][slot])));
    return walk.area;
}

/* Each body's `lmb_gas_push`. */
static lmb_wide measure_gas(const lmb_rank *rank) {
    const lmb_body *first = rank->bodies[0];
    const lmb_gas_shape gas = first->shape->gas;
    const lmb_vec4 *masses = first->positions;
    float *places = rank->places, *gradients = rank->gradients;
    float volumes[LMB_GROUP][LMB_LANES] = {{0}}, mobilities[LMB_GROUP][LMB_LANES] = {{0}}, pushes[LMB_LANES];
    for (size_t g = 0, i = 0, count = particle_count(rank); i < count; g++) {
        uint32_t(*walks)[LMB_GROUP] = gas.steps + gas.first_step[g],
        (*end)[LMB_GROUP] = gas.steps + gas.first_step[g + 1];
        for (size_t slot = 0; slot < LMB_GROUP && i < count; slot++, i++) {
            lmb_wide3 gradient = walk_round(places, walks, end, slot), place = lmb_lanes_load(places + lmb_lanes_of(i));
            lmb_lanes_store(gradients + lmb_lanes_of(i), gradient);
            lmb_w_store(volumes[slot], lmb_w_add(lmb_w_load(volumes[slot]), lmb_w3_dot(place, gradient)));
            lmb_w_store(mobilities[slot], lmb_w_add_product(lmb_w_load(mobilities[slot]), lmb_w_set(masses[i].w),
                                                            lmb_w3_dot(gradient, gradient)));
        }
    }
    for (int lane = 0; lane < LMB_LANES; lane++) {
        double volume = 0, mobility = 0;
        for (int slot = 0; slot < LMB_GROUP; slot++) volume += volumes[slot][lane], mobility += mobilities[slot][lane];
        pushes[lane] = lmb_gas_push(first, volume, mobility);
    }
    return lmb_w_load(pushes);
}

static void solve_gas(const lmb_rank *rank) {
    lmb_wide push = measure_gas(rank);
    const lmb_vec4 *masses = rank->bodies[0]->positions;
    const float *gradients = rank->gradients, *predicted = rank->predicted;
    float *shifts = rank->shifts;
    for (size_t i = 0, at = 0, count = particle_count(rank); i < count; i++, at += lmb_lanes_of(1))
        lmb_lanes_store(shifts + at, lmb_w3_add_scaled(lmb_lanes_load(predicted + at), lmb_lanes_load(gradients + at),
                                                       lmb_w_mul(lmb_w_set(masses[i].w), push)));
}

static void span_edges(const lmb_rank *rank) {
    const lmb_rest_shape *shape = rank->bodies[0]->shape;
    float *positions = rank->positions, *span = rank->spans;
    for (uint32_t g = 0; g < shape->edge_colors.group_count; g++) {
        const lmb_edge_group *group = &shape->edges[g];
        for (size_t e = 0, count = shape->edge_colors.lanes[g]; e < count; e++, span += lmb_lanes_of(1))
            lmb_lanes_store(span, lmb_w3_sub(lmb_lanes_load(lmb_lanes_at(positions, group->ends[1][e])),
                                             lmb_lanes_load(lmb_lanes_at(positions, group->ends[0][e]))));
    }
}

/* A group of edges. */
typedef struct edges {
    const lmb_edge_group *group;
    const float *gains, *spans;
    const lmb_vec4 *masses;
    float *shifts;
} edges;

typedef struct strain {
    lmb_wide3 span;
    lmb_wide excess; /* As a share of that. */
} strain;

LMB_INLINE strain measure_edge(const edges *all, size_t e) {
    lmb_wide3 span = lmb_w3_add(lmb_lanes_load(all->spans + lmb_lanes_of(e)),
                                lmb_w3_sub(lmb_lanes_load(lmb_lanes_at(all->shifts, all->group->ends[1][e])),
                                           lmb_lanes_load(lmb_lanes_at(all->shifts, all->group->ends[0][e]))));
    lmb_wide length = lmb_w_sqrt(lmb_w_max(lmb_w3_dot(span, span), lmb_w_set(LMB_TINY)));
    return (strain){span, lmb_w_div(lmb_w_sub(length, lmb_w_set(all->group->length[e])), length)};
}

LMB_INLINE void correct_edge(const edges *all, size_t e, strain s) {
    size_t a = all->group->ends[0][e], b = all->group->ends[1][e];
    lmb_wide3 impulse = lmb_w3_scale(s.span, lmb_w_mul(s.excess, lmb_w_set(all->gains[e])));
    float *from = lmb_lanes_at(all->shifts, a), *to = lmb_lanes_at(all->shifts, b);
    lmb_lanes_store(from, lmb_w3_add_scaled(lmb_lanes_load(from), impulse, lmb_lanes_inverse_mass(all->masses, a)));
    lmb_lanes_store(to, lmb_w3_sub_scaled(lmb_lanes_load(to), impulse, lmb_lanes_inverse_mass(all->masses, b)));
}

/* They share no particle, so each is measured two ahead of its correction, which hides the square root's latency. */
LMB_INLINE void solve_full_group(const edges *all) {
    strain due = measure_edge(all, 0), next = measure_edge(all, 1);
    LMB_UNROLL
    for (size_t e = 0; e < LMB_GROUP; e++) {
        strain later = e + 2 < LMB_GROUP ? measure_edge(all, e + 2) : next;
        correct_edge(all, e, due);
        due = next, next = later;
    }
}

static void solve_edges(const lmb_rank *rank) {
    const lmb_body *first = rank->bodies[0];
    const lmb_colors *colors = &first->shape->edge_colors;
    edges all = {.spans = rank->spans, .masses = first->positions, .shifts = rank->shifts};
    for (uint32_t g = 0; g < colors->group_count; all.spans += lmb_lanes_of(colors->lanes[g++])) {
        all.group = &first->shape->edges[g];
        all.gains = first->edges[g].gain;
        if (colors->lanes[g] == LMB_GROUP)
            solve_full_group(&all);
        else
            for (size_t e = 0; e < colors->lanes[g]; e++) correct_edge(&all, e, measure_edge(&all, e));
    }
}

/* One component of a block's modes. */
LMB_INLINE void load_modes(lmb_wide modes[8], float *const corners[8], size_t axis) {
    LMB_UNROLL
    for (int c = 0; c < 8; c++) modes[c] = lmb_w_load(corners[c] + axis * LMB_LANES);
    lmb_corners_to_modes(modes);
}

LMB_INLINE void find_corners(float *corners[8], float *array, const lmb_block_group *group, size_t slot) {
    LMB_UNROLL
    for (int c = 0; c < 8; c++) corners[c] = lmb_lanes_at(array, group->corners[c][slot]);
}

static void span_blocks(const lmb_rank *rank) {
    const lmb_rest_shape *shape = rank->bodies[0]->shape;
    float *row = rank->modes, *corners[8];
    for (uint32_t g = 0; g < shape->block_colors.group_count; g++) {
        for (size_t slot = 0; slot < shape->block_colors.lanes[g]; slot++) {
            find_corners(corners, rank->positions, &shape->blocks[g], slot);
            for (size_t axis = 0; axis < 3; axis++) {
                lmb_wide modes[8];
                load_modes(modes, corners, axis);
                LMB_UNROLL
                for (int m = 1; m < 8; m++, row += LMB_LANES) lmb_w_store(row, modes[m]);
            }
        }
    }
}

LMB_INLINE void solve_block(float *shifts, const lmb_body *first, uint32_t g, size_t slot, const float *rest) {
    const lmb_block_group *group = &first->shape->blocks[g];
    const lmb_block_state *state = &first->blocks[g];
    const lmb_vec4 *masses = first->positions;
    float *corners[8];
    find_corners(corners, shifts, group, slot);
    lmb_wide modes[3][8];
    LMB_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        load_modes(modes[axis], corners, axis);
        LMB_UNROLL
        for (int m = 1; m < 8; m++, rest += LMB_LANES) modes[axis][m] = lmb_w_add(lmb_w_load(rest), modes[axis][m]);
    }
    lmb_block_gains gains = {{lmb_w_set(state->gains.shear[slot]), lmb_w_set(state->gains.volume[slot]),
                              lmb_w_set(state->gains.shear_load[slot])},
                             lmb_w_set(state->bend_gain[slot]),
                             lmb_w_set(state->mobility[slot])};
    lmb_resist_block(modes, &first->shape->block_scales, &gains);
    LMB_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        lmb_modes_to_corners(modes[axis]);
        LMB_UNROLL
        for (int c = 0; c < 8; c++) {
            float *row = corners[c] + axis * LMB_LANES;
            lmb_wide inverse_mass = lmb_lanes_inverse_mass(masses, group->corners[c][slot]);
            lmb_w_store(row, lmb_w_sub(lmb_w_load(row), lmb_w_mul(modes[axis][c], inverse_mass)));
        }
    }
}

static void solve_blocks(const lmb_rank *rank) {
    const lmb_body *first = rank->bodies[0];
    const lmb_colors *colors = &first->shape->block_colors;
    const float *rest = rank->modes;
    for (uint32_t g = 0; g < colors->group_count; g++)
        for (size_t slot = 0; slot < colors->lanes[g]; slot++, rest += (size_t)LMB_RANK_MODE_ROWS * LMB_LANES)
            solve_block(rank->shifts, first, g, slot, rest);
}

static void span(const lmb_rank *rank) {
    span_edges(rank);
    span_blocks(rank);
}

const lmb_rank_kernels LMB_PER_SIMD(lmb_rank_kernels) = {LMB_LANES, fetch,     deliver,     span,
                                                         advance,   solve_gas, solve_edges, solve_blocks};
