/* Edges that need no indices.
 *
 * Deal the particles into 16 lanes, each taking a consecutive sixteenth of them, and call the nth of every lane a row.
 * In a mesh numbered line by line, such as any grid, most edges join particles whose numbers differ by one of a few
 * amounts. Such edges come 16 at a time between one row and another, which a kernel loads and stores whole. Where the
 * far ends spill into the next lane, it reads the far row one lane along. */
#ifndef LMB_SOFT_RUNS_H
#define LMB_SOFT_RUNS_H

#include "soft/shape.h"

/* Picks the edges that fill runs well enough, and fills the shape's `run_colors` and `run_rows`. Returns the edge in
 * each lane of each run, or `LMB_NONE`, and marks those edges in `taken`. */
uint32_t *lmb_find_runs(lmb_rest_shape *shape, bool *taken, lmb_arena *scratch, lmb_error *error);

#endif
