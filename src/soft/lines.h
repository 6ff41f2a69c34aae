/* Finds the grid in a mesh whose particles come in any order, as exporters leave them. It may be curved, have holes and
 * a ragged outline, and be in several pieces. */
#ifndef LMB_SOFT_LINES_H
#define LMB_SOFT_LINES_H

#include "soft/shape.h"

typedef struct lmb_lines {
    uint32_t *numbers; /* Per particle, line by line. No two are alike. NULL if there is no grid. */
    uint32_t count;    /* More than any of them. Holes make it more than the particles. */
} lmb_lines;

/* It is a guess: a wrong one only leaves more edges out of the runs. `numbers` is in `scratch`. */
bool lmb_find_lines(lmb_lines *lines, const lmb_particles_desc *particles, lmb_arena *scratch, lmb_error *error);

#endif
