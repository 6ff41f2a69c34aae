/* The order in which an island's bodies solve their encounters. A small island's go one by one. A crowd's are coloured,
 * so that threads can share those that write to no body in common. The order never depends on the threads. */
#ifndef LMB_SOFT_ISLAND_TURNS_H
#define LMB_SOFT_ISLAND_TURNS_H

#include "soft/island/islands.h"

enum { LMB_TURN_COLORS = 64 };

typedef struct lmb_turns {
    lmb_body **bodies;
    uint32_t first[LMB_TURN_COLORS + 1]; /* Per colour. The last takes what is left, one by one. */
} lmb_turns;

/* Whenever any of its bodies has looked round. */
void lmb_turns_plan(lmb_turns *turns, const lmb_world *world, const lmb_island *island);
void lmb_turns_take(const lmb_turns *turns, lmb_team *team);

#endif
