/* Edges that need no indices.
 *
 * Number the particles line by line, deal them into 16 lanes that each take a consecutive sixteenth, and call the nth
 * of every lane a row. In any grid, most edges then join particles whose numbers differ by one of a few amounts. Such
 * edges come 16 at a time between one row and another, which a kernel loads and stores whole. Where the far ends spill
 * into the next lane, it reads the far row one lane along.
 *
 * Runs are coloured, and the result is that of solving one colour after another. They are stored by tiles of
 * neighbouring rows, in an order that gives the same bits: each run is in the latest tile that its rows have reached.
 */
#ifndef LMB_SOFT_RUNS_H
#define LMB_SOFT_RUNS_H

#include "soft/shape.h"

enum { LMB_TILE_ROWS = 128 };

/* A body keeps these in its `scratch`. */
typedef struct lmb_row {
    float shift[3 * LMB_GROUP];
    float inverse_mass[LMB_GROUP]; /* A spilling run's last lane lies over the first of these, and adds zero to it. */
} lmb_row;

/* While whole substeps are taken in rows, the rest of the motion is kept as these, each in the array that was dealt
 * out before it: the predicted shifts in `shifts`, the velocities in `predicted`, and acceleration × substep in
 * `velocities`. */
typedef struct lmb_row_vectors {
    float xyz[3 * LMB_GROUP];
} lmb_row_vectors;

typedef struct lmb_runs {
    uint32_t row_count;
    uint32_t (*particles)[LMB_GROUP]; /* Per row, as byte offsets. A hole names the spare particle. */
    uint32_t *places;                 /* Per row: where it is kept, which is near the rows it is joined to. */

    uint32_t count;
    uint32_t (*ends)[2];         /* Per run: where its two ends start, in floats from the first place. */
    const float *values;         /* Rows of lanes. Runs share those that are alike. */
    uint32_t *squares, *weights; /* Per run: where its row starts in `values`. */

    uint32_t tile_count, color_count;
    uint32_t *first_run; /* Per colour of each tile, and one more. */
    uint32_t lag;        /* A tile's rows are done with this many tiles later. */
    uint32_t *rows;      /* Per place: the row that is kept there. */
} lmb_runs;

/* Of the rest lengths. Never 0. */
static inline const float *lmb_run_squares(const lmb_runs *runs, size_t run) {
    return runs->values + runs->squares[run];
}
/* Stiffness ÷ the material's. 0 in a lane with no edge. */
static inline const float *lmb_run_weights(const lmb_runs *runs, size_t run) {
    return runs->values + runs->weights[run];
}

/* The byte offset of the particle at one end of a lane that has an edge. */
static inline uint32_t lmb_run_particle(const lmb_runs *runs, size_t run, int end, size_t lane) {
    uint32_t start = runs->ends[run][end], row_floats = sizeof(lmb_row) / sizeof(float);
    return runs->particles[runs->rows[start / row_floats]][start % row_floats + lane];
}

/* Sets the shape's `runs`, if enough of its edges fall into any, and marks those in `taken`. `weights` may be NULL. */
bool lmb_find_runs(lmb_rest_shape *shape, const float *weights, bool *taken, lmb_arena *scratch, lmb_error *error);

#endif
