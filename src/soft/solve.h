/* A body's constraints, in the order they are solved. */
#ifndef LMB_SOFT_SOLVE_H
#define LMB_SOFT_SOLVE_H

#include "base/parallel.h"
#include "soft/body.h"

/* The fewest groups of particles that are worth handing to another thread. */
enum { LMB_PARTICLE_GRAIN = 128 };

/* Once a step. */
void lmb_constraints_start(lmb_body *body, lmb_team *team);
/* Once a substep. */
void lmb_constraints_solve(lmb_body *body, lmb_team *team);

/* Such a body, with no collider near, can take all its substeps without leaving the rows of soft/runs.h. */
bool lmb_constraints_are_all_runs(const lmb_body *body);

#endif
