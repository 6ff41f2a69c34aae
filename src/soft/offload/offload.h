/* Bodies whose steps are taken by the world's `lmb_offload`. */
#ifndef LMB_SOFT_OFFLOAD_OFFLOAD_H
#define LMB_SOFT_OFFLOAD_OFFLOAD_H

#include <limber/internal/offload.h>

#include "base/placement.h"
#include "soft/body.h"

/* What a body keeps in a world that has a solver. */
typedef struct lmb_loan {
    const lmb_offload *solver;
    void *handle;
    lmb_soft_material material; /* These three are what it was opened with. */
    float step_seconds;
    uint32_t substeps;

    bool is_current;   /* The solver has the latest particles. */
    bool is_ahead;     /* And the body has not. */
    bool owes_summary; /* `summary` is from before the solver's last work. */
    bool is_refused;   /* The solver has failed with it. */
    uint32_t warned;   /* A bit for each feature that has been named. */
    float still_seconds;
    lmb_placement last_pins;
    lmb_offload_summary summary;
    lmb_offload_tally tallies[LMB_OFFLOAD_MOST_COLLIDERS];          /* Of its last step. */
    uint32_t colliders[LMB_OFFLOAD_MOST_COLLIDERS], collider_count; /* The slots that they are for. */
} lmb_loan;

/* loan.c. A body without a loan is left as it is. */

static inline bool lmb_body_is_offloaded(const lmb_body *body) { return body->loan && body->loan->is_ahead; }
/* Before its particles are read. */
void lmb_body_fetch(lmb_body *body);
void lmb_world_fetch(const lmb_world *world);
/* Before they are changed. `body` may be NULL, and is returned. */
lmb_body *lmb_body_reclaim(lmb_body *body);
/* `solver` may be NULL. */
bool lmb_loan_create(lmb_body *body, const lmb_offload *solver, lmb_error *error);
void lmb_loan_destroy(lmb_body *body);
/* These need a loan, and warn if they fail. The first makes `summary` and the solver's particles current. */
bool lmb_loan_prepare(lmb_body *body);
bool lmb_loan_summarize(lmb_body *body);
bool lmb_loan_step(lmb_body *body, const lmb_offload_step *step);

/* step.c */

/* Before anything in a step looks at the bodies' bounds. */
void lmb_offload_catch_up(lmb_world *world);
/* Steps the islands that the solver can, and takes them off the list. */
void lmb_offload_islands(lmb_world *world);

/* describe.c: all of it is in the arena or the shape. The body is tuned. */
bool lmb_body_describe(const lmb_body *body, lmb_offload_body *out, lmb_arena *arena, lmb_error *error);

/* order.c, which alone knows how the CPU lays constraints out. Each writes a tuned body's constraints in an order that
 * gives the CPU's result when they are solved one after another, and returns their count. */
uint32_t lmb_list_edges(const lmb_body *body, lmb_offload_edge *edges);
uint32_t lmb_list_bends(const lmb_body *body, lmb_offload_bend *bends);
uint32_t lmb_list_blocks(const lmb_body *body, lmb_offload_block *blocks);

#endif
