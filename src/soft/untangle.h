#ifndef LMB_SOFT_UNTANGLE_H
#define LMB_SOFT_UNTANGLE_H

#include "soft/body.h"

/* Once a step, before it starts. True if it moved the particles. */
bool lmb_body_untangle(lmb_body *body);

#endif
