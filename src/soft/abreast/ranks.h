/* Which of a world's bodies are stepped in ranks (soft/abreast/rank.h), and the room for that. */
#ifndef LMB_SOFT_ABREAST_RANKS_H
#define LMB_SOFT_ABREAST_RANKS_H

#include "soft/world.h"

/* Before a body is added. */
bool lmb_ranks_reserve(lmb_world *world, const lmb_body *body, lmb_error *error);
/* Steps the islands that it can put in ranks, and takes them off the list. */
void lmb_ranks_step(const lmb_world *world);

#endif
