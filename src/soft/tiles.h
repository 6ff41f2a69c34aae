/* The order in which the rows and runs of soft/runs.h are kept. */
#ifndef LMB_SOFT_TILES_H
#define LMB_SOFT_TILES_H

#include "soft/runs.h"

/* Given the two rows of each run, fills `places`, `rows` and what describes the tiles, from `arena`. Returns, from
 * `scratch`, the runs in their new order. */
uint32_t *lmb_tile_runs(lmb_runs *runs, const uint32_t *ends, lmb_arena *arena, lmb_arena *scratch, lmb_error *error);

#endif
