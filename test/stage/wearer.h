#ifndef TEST_STAGE_WEARER_H
#define TEST_STAGE_WEARER_H

#include "cast.h"

/* "body" is a box 0.4 by 1.6 by 0.3 m on the origin, skinned from "hips" at its foot to "chest" at 1.4 m, with a morph
 * target that widens it. "hat" hangs from the chest, and "cape", 0.4 by 1 m, from "clasp" just behind it. The cape's
 * red runs from 0 at its top edge to 1 lower down.
 *
 * Clips: "bob" shakes the hips and turns the chest twice a second; "dash" carries the hips along x at 20 m/s for 10 s;
 * "bow" holds the chest bent and the hips a metre aside. */
lmb_model *new_wearer(void);
enum { WEARER_BODY, WEARER_HAT, WEARER_CAPE, WEARER_PARTS };

extern const lmb_soft_desc FLESH, CAPE;

lmb_vec3 rest_vertex(const lmb_vertices *part, uint32_t vertex);
/* The furthest that a vertex of the part is from the other actor's, among those whose own y is in that range. */
float largest_offset(const lmb_stage *stage, lmb_actor_id a, lmb_actor_id b, int part, float low, float high);

#endif
