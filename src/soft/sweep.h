/* Passes over the runs of a body whose shape has some. They all overwrite its `scratch`. */
#ifndef LMB_SOFT_SWEEP_H
#define LMB_SOFT_SWEEP_H

#include "base/parallel.h"
#include "soft/body.h"
#include "soft/runs.h"

/* The kernel measures stretch in these, which saves it a multiplication, so a run's `shares` are scaled by it. */
#define LMB_RUN_EXCESS_UNIT (2.0f / 3)

enum { LMB_DEALING_PASSES = 4, LMB_COLLECTING_PASSES = 3 };

/* These take the body. */
typedef struct lmb_run_kernels {
    lmb_range_task *deal_positions, *deal_shifts, *collect_shifts; /* Over rows. */
    /* Likewise, one after another: each overwrites what the last has read. */
    lmb_range_task *deal_motion[LMB_DEALING_PASSES], *collect_motion[LMB_COLLECTING_PASSES];
    lmb_range_task *advance;      /* Over places. */
    lmb_range_task *span, *solve; /* Over runs. */
} lmb_run_kernels;

LMB_DECLARE_PER_SIMD(lmb_run_kernels, lmb_run_kernels);

/* Once a step. */
void lmb_runs_start(lmb_body *body, lmb_team *team);
/* Once a substep. */
void lmb_runs_solve(lmb_body *body, lmb_team *team);
/* The same as advancing and solving the runs `count` times, but without leaving the rows in between. */
void lmb_runs_substep(lmb_body *body, uint32_t count, lmb_team *team);

#endif
