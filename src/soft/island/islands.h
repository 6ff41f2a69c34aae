/* Islands: the bodies that could touch in one step, which take it together. */
#ifndef LMB_SOFT_ISLAND_ISLANDS_H
#define LMB_SOFT_ISLAND_ISLANDS_H

#include "soft/island/member.h"
#include "soft/world.h"

enum { LMB_FEWEST_PARTICLES_TO_SHARE = 3000 };

typedef struct lmb_island {
    lmb_body **bodies;   /* In the order of their slots. */
    lmb_body **by_place; /* The same, with neighbours close together. Only for work whose order cannot matter. */
    uint32_t count;
    uint32_t particle_count;
    uint32_t substeps;
} lmb_island;

/* What a world has held, which decides the room that its bodies keep for meeting each other. */
typedef struct lmb_company {
    bool hull, sheet;
    bool sheet_and_another;
} lmb_company;

/* Only the company outlasts a step. Each array has room for every slot. */
typedef struct lmb_islands {
    lmb_arena arena;
    uint32_t capacity;
    lmb_company company;
    lmb_island *list; /* Of those that are awake. */
    uint32_t count;
    uint32_t particle_count; /* In them. */
    lmb_body **bodies, **by_place;
    lmb_body **turns; /* The same, in the order that a crowd solves its encounters. */

    lmb_bounds *boxes, *node_bounds; /* In the world, rounded outwards. */
    lmb_box_node *nodes;
    uint32_t node_count;
    uint32_t *order, *sets, *island_of;
    uint32_t *queue, queue_count; /* The slots that are awake. */
    lmb_body **neighbors;
    size_t neighbor_count;
    bool overcrowded; /* Some bodies lack neighbours that have them. */
} lmb_islands;

/* For a world with that many slots. */
bool lmb_islands_reserve(lmb_world *world, uint32_t slot_count, lmb_error *error);
/* Gives a body, and those already in the world, the room to meet. `replaced` is the one that it takes over from, or
 * NULL. It comes after `lmb_islands_reserve`. */
bool lmb_islands_admit(lmb_world *world, lmb_body *body, const lmb_body *replaced, lmb_error *error);
void lmb_islands_destroy(lmb_world *world);
/* Wakes what is disturbed, finds each waking body's neighbours, and lists the islands with their bodies tuned. */
void lmb_islands_form(lmb_world *world, float seconds);

/* lockstep.c */

void lmb_island_step(const lmb_world *world, const lmb_island *island, lmb_team *team);

/* sleep.c */

/* After its step. */
void lmb_island_doze(const lmb_world *world, const lmb_island *island);
/* Wakes the body and all that fell asleep with it. The slots of those that were asleep are added to `queue`, if set. */
void lmb_wake_together(const lmb_world *world, lmb_body *body, uint32_t *queue, uint32_t *queue_count);

#endif
