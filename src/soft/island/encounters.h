/* Contacts between bodies: listing them and solving them. Each belongs to the body whose point or ridge it is. */
#ifndef LMB_SOFT_ISLAND_ENCOUNTERS_H
#define LMB_SOFT_ISLAND_ENCOUNTERS_H

#include "soft/island/member.h"

/* A place on a body, between up to three embedded points. */
typedef struct lmb_spot {
    lmb_body *body;
    const lmb_embedding *points[3];
    float weights[3];
} lmb_spot;

/* Adds one to the list of `own`'s body. `gap` is as the shifts now stand, and `feature` tells it from the others with
 * that body. NULL if it is not kept: neither side can move, or the list is full of closer ones. */
lmb_encounter *lmb_meet(const lmb_spot *own, const lmb_spot *other, lmb_vec3 normal, float gap, uint32_t feature);
/* Turns an encounter into one that eases the bodies apart along `normal`, however far that takes. */
void lmb_encounter_part(const lmb_body *body, lmb_encounter *encounter, lmb_vec3 normal);

/* These write to the body's neighbours too. */

void lmb_encounters_solve(lmb_body *body);
/* Reports what they did, remembers their friction and empties the list. */
void lmb_encounters_close(lmb_body *body);

#endif
