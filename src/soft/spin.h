/* A body's angular momentum, for each kilogram and about its centre of mass. */
#ifndef LMB_SOFT_SPIN_H
#define LMB_SOFT_SPIN_H

#include "soft/body.h"

/* The spin of a rigid body with that momentum. */
lmb_vec3 lmb_spin_from(const lmb_body *body, lmb_vec3 center, lmb_vec3 momentum);
/* What it has after its `accelerations` have acted for that long. */
lmb_vec3 lmb_turning_after(const lmb_body *body, float seconds);
/* Spins it evenly until it has that much. */
void lmb_body_set_turning(lmb_body *body, lmb_vec3 turning);

#endif
