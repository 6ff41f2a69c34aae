/* The two forms that store shapes themselves. */
#ifndef LMB_BAKE_SHAPES_H
#define LMB_BAKE_SHAPES_H

#include "bake/draft.h"

/* Gives each piece, after its own morph targets, the fewest principal shapes that keep every vertex within the
 * tolerance, and keys their weights. Warns of a piece that needs too many. */
bool lmb_bake_morphs(lmb_draft *draft, const lmb_motion *motion, lmb_error *error);
/* Adds top nodes, with keys that show one at a time. Frames with the same faces share a node, whose morph targets
 * pose it. At rest the first frame shows. */
bool lmb_bake_flipbook(lmb_draft *draft, const lmb_reel *reel, lmb_error *error);

#endif
