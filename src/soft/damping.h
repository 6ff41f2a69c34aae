#ifndef LMB_SOFT_DAMPING_H
#define LMB_SOFT_DAMPING_H

#include "soft/kernels.h"

/* Once a step, before it starts, while `grip` is still the last step's. */
void lmb_body_damp(lmb_body *body);
/* What that does, from sums weighted by mass share, by grip and by 1 for each pin. It reads no particle. */
lmb_damping lmb_body_plan_damping(const lmb_body *body, const lmb_moments *own, const lmb_moments *touching,
                                  const lmb_moments *pins);
/* Between steps, for a body that another pushed with that impulse in the last. It acts if that is a pinned sheet. */
void lmb_body_damp_on(lmb_body *body, const lmb_body *support, lmb_vec3 normal, float impulse);

#endif
