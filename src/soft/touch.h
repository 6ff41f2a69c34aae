#ifndef LMB_SOFT_TOUCH_H
#define LMB_SOFT_TOUCH_H

#include "soft/body.h"

/* What a poke does, unless the rules say otherwise. */
void lmb_push_particles(lmb_body *body, lmb_touch at, lmb_vec3 velocity);

/* For a body that is held: once a step, after it has started, and once a substep. */
void lmb_hold_start(lmb_body *body);
void lmb_hold_solve(lmb_body *body, uint32_t substep);

#endif
