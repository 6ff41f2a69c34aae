/* What the rest of the solver tells the list of touching pairs, and asks of it. */
#ifndef LMB_SOFT_COLLIDER_TOUCHES_H
#define LMB_SOFT_COLLIDER_TOUCHES_H

#include "soft/body.h"

/* Notes that `other` pushed `body` in this step, along the unit `normal`, with an impulse in N·s, at a point relative
 * to `body`'s origin. Notes of one pair add up, from either side. It writes only to `body`, so the thread that steps
 * that may call it. A pair that is asleep stays touching without being noted. */
void lmb_note_touch(lmb_body *body, const lmb_body *other, lmb_vec3 point, lmb_vec3 normal, float impulse);

/* Whether a collider or another body bears it from below. It holds while the body sleeps. */
bool lmb_body_is_supported(const lmb_body *body);

#endif
