/* Finding where a body meets the solids round it. */
#ifndef LMB_SOFT_ISLAND_LOOK_H
#define LMB_SOFT_ISLAND_LOOK_H

#include "soft/island/member.h"

/* In grains: how near two surfaces at rest must be to get a contact, in case something pushes them together. */
#define LMB_ENCOUNTER_SLACK 0.15f
/* Constraints can whip a particle along faster than it moved before. */
#define LMB_ENCOUNTER_HASTE 1.5f

/* Whether it may meet any neighbour in the rest of the step. They must all have followed their hulls. */
bool lmb_sees_any(const lmb_body *body, float gravity);
/* Fills the body's empty list of encounters, for the substeps from this one to its `next_look`, which it sets. It and
 * its neighbours must have followed their hulls, and fitted them if they see any. It writes to no other body. */
void lmb_look_round(lmb_body *body, uint32_t substep, float gravity);

#endif
