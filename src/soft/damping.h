#ifndef LMB_SOFT_DAMPING_H
#define LMB_SOFT_DAMPING_H

#include "soft/body.h"

/* Once a step, before it starts, while `grip` is still the last step's. */
void lmb_body_damp(lmb_body *body);

#endif
