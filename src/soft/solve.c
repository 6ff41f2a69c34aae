#include "soft/solve.h"

#include "soft/bends.h"
#include "soft/kernels.h"
#include "soft/sweep.h"

enum { EDGE_GRAIN = 64, QUARTET_GRAIN = 16, BLOCK_GRAIN = 8 };

void lmb_constraints_start(lmb_body *body, lmb_team *team) {
    const lmb_rest_shape *shape = body->shape;
    if (shape->runs) lmb_runs_start(body, team);
    lmb_team_for(team, shape->edge_colors.group_count, EDGE_GRAIN, LMB_PICK_SIMD(lmb_edge_kernels, body->simd)->span,
                 body);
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
    if (body->material.pressure > 0) solve_gas(body, team);
    lmb_bends_solve(body, team);
    if (shape->runs) lmb_runs_solve(body, team);
    solve_colors(body, &shape->edge_colors, EDGE_GRAIN, LMB_PICK_SIMD(lmb_edge_kernels, body->simd), team);
    solve_colors(body, &shape->cell_colors, QUARTET_GRAIN, LMB_PICK_SIMD(lmb_cell_kernels, body->simd), team);
    solve_colors(body, &shape->block_colors, BLOCK_GRAIN, LMB_PICK_SIMD(lmb_block_kernels, body->simd), team);
}

bool lmb_constraints_are_all_runs(const lmb_body *body) {
    const lmb_rest_shape *shape = body->shape;
    return shape->runs && !shape->edge_colors.count && !shape->cell_colors.count && body->material.pressure == 0 &&
           !lmb_bends_are_stiff(body);
}
