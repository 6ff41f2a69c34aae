/* One body's part in a step. */
#ifndef LMB_SOFT_ISLAND_PHASES_H
#define LMB_SOFT_ISLAND_PHASES_H

#include "soft/island/islands.h"

/* A body that meets no other. */
void lmb_body_step_alone(const lmb_world *world, lmb_body *body, lmb_team *team);
/* What comes before its constraints start, and after its substeps. The one returns the `turning` that the other takes.
 */
lmb_vec3 lmb_body_start_alone(const lmb_world *world, lmb_body *body);
void lmb_body_finish_alone(const lmb_world *world, lmb_body *body, lmb_vec3 turning, lmb_team *team);

/* What an island does to each of its bodies in turn. */
typedef struct lmb_moment {
    const lmb_world *world;
    const lmb_island *island;
    uint32_t substep;
} lmb_moment;

typedef void lmb_phase(const lmb_moment *now, lmb_body *body, lmb_team *team);

/* The second and third are for each substep, with the contacts between bodies in between. */
lmb_phase lmb_body_start, lmb_body_advance, lmb_body_meet_colliders, lmb_body_finish;

#endif
