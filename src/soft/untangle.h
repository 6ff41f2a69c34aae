#ifndef LMB_SOFT_UNTANGLE_H
#define LMB_SOFT_UNTANGLE_H

#include "soft/body.h"

/* Once a step, before it starts. True if it moved the particles. */
bool lmb_body_untangle(lmb_body *body);
/* Whether that would look at the particles. */
bool lmb_body_untangles_next(const lmb_body *body);
/* For when a hand lets go: what it has done gets a try of its own. */
void lmb_body_rearm_untangling(lmb_body *body);

#endif
