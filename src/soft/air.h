#ifndef LMB_SOFT_AIR_H
#define LMB_SOFT_AIR_H

#include "soft/body.h"

/* Once a step, after it has started, since this adds to the accelerations. */
void lmb_body_feel_air(lmb_body *body, lmb_vec3 wind);

#endif
