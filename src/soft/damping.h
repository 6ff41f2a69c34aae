#ifndef LMB_SOFT_DAMPING_H
#define LMB_SOFT_DAMPING_H

#include "soft/body.h"

/* Once a step, before it starts, while `grip` is still the last step's. */
void lmb_body_damp(lmb_body *body);
/* Between steps, for a body that another pushed with that impulse in the last. It acts if that is a pinned sheet. */
void lmb_body_damp_on(lmb_body *body, const lmb_body *support, lmb_vec3 normal, float impulse);

#endif
