/* A recorded motion, put as a problem for the fit. */
#ifndef LMB_BAKE_BONES_PROBLEM_H
#define LMB_BAKE_BONES_PROBLEM_H

#include "bake/bones/fit.h"
#include "bake/draft.h"

/* A point stands for the vertices that are welded together, and a joint for a node, however many skins have it. */
typedef struct lmb_bones_problem {
    lmb_fit_problem fit;
    const lmb_draft *draft;
    const lmb_motion *motion;
    lmb_fit_point *points;
    uint32_t *shape_frame;          /* The frame whose morphed shape the points have. */
    uint32_t *point_of, *vertex_of; /* For each of the motion's vertices; for each point, its first. */
    uint32_t *joint_of, *node_of;   /* For each of the motion's joints, the fit's; for each of the fit's, its node. */
} lmb_bones_problem;

/* The problem points at itself, so it must not move. */
bool lmb_bones_problem_make(const lmb_draft *draft, const lmb_motion *motion, lmb_arena *arena,
                            lmb_bones_problem *problem, lmb_error *error);

#endif
