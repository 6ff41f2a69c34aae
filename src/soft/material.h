/* From a material as the caller gave it to the numbers that the solver uses. */
#ifndef LMB_SOFT_MATERIAL_H
#define LMB_SOFT_MATERIAL_H

#include "soft/body.h"

/* For sizing defaults, whatever the world's gravity is. */
#define LMB_EARTH_GRAVITY 9.81f

bool lmb_soft_material_check(const lmb_soft_material *material, const lmb_rest_shape *shape, lmb_error *error);
/* Fills in the defaults. A zero in the result means zero. */
lmb_soft_material lmb_material_resolve(const lmb_soft_material *material, const lmb_rest_shape *shape);
/* The reverse: a resolved material as a caller would write it. */
lmb_soft_material lmb_material_describe(lmb_soft_material resolved);
bool lmb_material_same(lmb_soft_material a, lmb_soft_material b);
/* Whether its edges take their stiffness from `frequency`. */
bool lmb_is_on_springs(const lmb_body *body);
float lmb_wobble_frequency(const lmb_body *body);

/* Picks the body's substeps for a step of that length and sets its gains, warning if they cannot hold its stiffness. */
void lmb_body_tune(lmb_body *body, const lmb_world_desc *world, float step_seconds);
/* Sets a tuned body's gains for another number of substeps. */
void lmb_body_use_substeps(lmb_body *body, uint32_t substeps);

#endif
