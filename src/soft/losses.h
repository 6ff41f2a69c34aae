/* Where a body's energy goes: into itself and into the air. Both act once a step. */
#ifndef LMB_SOFT_LOSSES_H
#define LMB_SOFT_LOSSES_H

#include "soft/body.h"

/* Before the step starts, while `grip` is still the last step's. */
void lmb_body_damp(lmb_body *body);
/* After it has started, since this adds to the accelerations. */
void lmb_body_feel_air(lmb_body *body, lmb_vec3 wind);

#endif
