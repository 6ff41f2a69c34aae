#include "soft/solve.h"

#include "soft/bends.h"
#include "soft/kernels.h"

enum { RUN_GRAIN = 128, EDGE_GRAIN = 64, QUARTET_GRAIN = 16, BLOCK_GRAIN = 8 };

static void move_rows(const lmb_body *body, lmb_range_task *move, lmb_vec4 *particles, lmb_vec4 *rows, lmb_team *team) {
    uint32_t row_count = body->shape->group_count;
    lmb_team_for(team, row_count, LMB_PARTICLE_GRAIN, move, &(lmb_deal_job){particles, &rows->x, row_count});
}

void lmb_constraints_start(lmb_body *body, lmb_team *team) {
    const lmb_rest_shape *shape = body->shape;
    const lmb_edge_kernels *edges = LMB_PICK_SIMD(lmb_edge_kernels, body->simd);
    if (shape->run_colors.count) move_rows(body, edges->deal, body->positions, body->scratch, team);
    lmb_team_for(team, shape->run_colors.group_count, RUN_GRAIN, edges->runs.span, body);
    lmb_team_for(team, shape->edge_colors.group_count, EDGE_GRAIN, edges->indexed.span, body);
    lmb_team_for(team, shape->cell_colors.group_count, EDGE_GRAIN, LMB_PICK_SIMD(lmb_cell_kernels, body->simd)->span,
                 body);
    lmb_team_for(team, shape->block_colors.group_count, EDGE_GRAIN, LMB_PICK_SIMD(lmb_block_kernels, body->simd)->span,
                 body);
}

/* Always in the same order. Sweeping row by row, or back and forth, makes stiff cloth explode. */
static void solve_colors(lmb_body *body, const lmb_colors *colors, uint32_t grain,
                         const lmb_constraint_kernels *kernels, lmb_team *team) {
    for (uint32_t c = 0; c < colors->count; c++)
        lmb_team_for(team, colors->first_group[c + 1] - colors->first_group[c], grain, kernels->solve,
                     &(lmb_color_job){body, colors->first_group[c]});
}

static void solve_gas(lmb_body *body, lmb_team *team) {
    const lmb_gas_kernels *gas = LMB_PICK_SIMD(lmb_gas_kernels, body->simd);
    lmb_team_for(team, body->shape->group_count, LMB_PARTICLE_GRAIN, gas->locate, body);
    lmb_team_for(team, body->shape->group_count, QUARTET_GRAIN, gas->measure, body);
    gas->balance(body);
    lmb_team_for(team, body->shape->group_count, LMB_PARTICLE_GRAIN, gas->push, body);
}

void lmb_constraints_solve(lmb_body *body, lmb_team *team) {
    const lmb_rest_shape *shape = body->shape;
    const lmb_edge_kernels *edges = LMB_PICK_SIMD(lmb_edge_kernels, body->simd);
    if (body->material.pressure > 0) solve_gas(body, team);
    lmb_bends_solve(body, team);
    if (shape->run_colors.count) {
        move_rows(body, edges->deal, body->shifts, body->scratch, team);
        solve_colors(body, &shape->run_colors, RUN_GRAIN, &edges->runs, team);
        move_rows(body, edges->collect, body->shifts, body->scratch, team);
    }
    solve_colors(body, &shape->edge_colors, EDGE_GRAIN, &edges->indexed, team);
    solve_colors(body, &shape->cell_colors, QUARTET_GRAIN, LMB_PICK_SIMD(lmb_cell_kernels, body->simd), team);
    solve_colors(body, &shape->block_colors, BLOCK_GRAIN, LMB_PICK_SIMD(lmb_block_kernels, body->simd), team);
}

bool lmb_constraints_are_all_runs(const lmb_body *body) {
    const lmb_rest_shape *shape = body->shape;
    return shape->run_colors.count && !shape->edge_colors.count && !shape->cell_colors.count &&
           body->material.pressure == 0 && (!shape->bend_colors.count || body->material.bend_stiffness == 0);
}

/* Advancing treats its arrays as plain floats, so it works on rows too. Each array is dealt into one that has just been
 * freed, and the result is the same to the bit. */
void lmb_substep_in_rows(lmb_body *body, lmb_team *team) {
    const lmb_edge_kernels *edges = LMB_PICK_SIMD(lmb_edge_kernels, body->simd);
    lmb_body rows = *body;
    move_rows(body, edges->deal, body->shifts, rows.shifts = body->scratch, team);
    move_rows(body, edges->deal, body->velocities, rows.velocities = body->shifts, team);
    move_rows(body, edges->deal, body->accelerations, rows.accelerations = body->velocities, team);
    move_rows(body, edges->deal, body->predicted, rows.predicted = body->accelerations, team);
    for (uint32_t i = 0; i < body->substeps; i++) {
        lmb_team_for(team, body->shape->group_count, LMB_PARTICLE_GRAIN, body->motion->advance, &rows);
        solve_colors(body, &body->shape->run_colors, RUN_GRAIN, &edges->runs, team);
    }
    move_rows(body, edges->collect, body->predicted, rows.predicted, team);
    move_rows(body, edges->collect, body->velocities, rows.velocities, team);
    move_rows(body, edges->collect, body->shifts, rows.shifts, team);
}
