/* Tight boxes round what is drawn. The stage's own bounds are looser, and count vertices that no face uses. */
#ifndef LIMBER_APP_MEASURE_H
#define LIMBER_APP_MEASURE_H

#include "input.h"

/* For `for (lmb_actor_id actor = {0}; next_actor(stage, &actor);)`. */
bool next_actor(const lmb_stage *stage, lmb_actor_id *actor);

/* In the world; empty if nothing is visible. */
lmb_bounds measure_actor(const lmb_stage *stage, lmb_actor_id actor);
lmb_bounds measure_stage(const lmb_stage *stage);
/* Adds the colliders that belong in a picture of that motion. */
lmb_bounds with_surroundings(const input *in, lmb_bounds motion);

/* The seconds of the longest clip that is playing. */
double longest_clip(const lmb_stage *stage);

#endif
