/* A body against the world's colliders. */
#ifndef LMB_SOFT_CONTACTS_H
#define LMB_SOFT_CONTACTS_H

#include "base/parallel.h"
#include "base/slots.h"
#include "soft/body.h"

/* Finds what the body could reach in this step. */
void lmb_contacts_start(lmb_body *body);
/* Last in each substep, so that a step never ends inside anything. */
void lmb_contacts_solve(lmb_body *body, lmb_team *team);
void lmb_contacts_finish(lmb_body *body);
/* Moves a free cage as a whole, at no speed. A puddle that is eased back into shape would reach through the floor. */
void lmb_lift_out_of_planes(lmb_body *body, const lmb_slots *solids);

#endif
