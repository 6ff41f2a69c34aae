/* Fitting morph targets to one node's motion. */
#ifndef LMB_BAKE_SHAPES_TARGETS_H
#define LMB_BAKE_SHAPES_TARGETS_H

#include "bake/draft.h"

typedef struct lmb_targets {
    /* The range of weights, which may be empty, and their values at each of the motion's frames. It has no times. */
    lmb_track track;
    float slack;       /* How far each weight may stray. */
    float worst_error; /* A bound, which allows for the slack. */
} lmb_targets;

/* Appends targets to the piece's meshes. The values are in `scratch`, with their loops closed. But a motion without
 * influences is just a list of poses, in the meshes' own space. */
bool lmb_targets_add(lmb_draft *draft, lmb_arena *scratch, const lmb_motion *motion, const lmb_piece *piece,
                     lmb_targets *targets, lmb_error *error);

#endif
