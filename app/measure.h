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
/* Puts every clip of a stage that simulates nothing at that time. */
bool pose_clips(lmb_stage *stage, double time, lmb_error *error);
/* The bounds of such a stage over that time. It ends at time 0. */
lmb_bounds measure_clips(lmb_stage *stage, double seconds);

/* How a part is moved. */
typedef enum part_motion { ANIMATED, WORN, FALLING } part_motion;

part_motion motion_of_body(const lmb_body_view *body);
/* The freest that any of the stage's parts is, and whether all the visible ones fall. `all_fall` may be NULL. */
part_motion freest_motion(const lmb_stage *stage, bool *all_fall);

#endif
