#ifndef LMB_SOFT_PLAY_H
#define LMB_SOFT_PLAY_H

#include "base/archive.h"
#include "soft/body.h"

/* Of a value for each particle. */
lmb_vec3 lmb_mean_by_mass(const lmb_body *body, const lmb_vec4 *values);
/* Adds what its force and target velocity ask for to the `accelerations`, which hold gravity. */
void lmb_body_feel_drive(lmb_body *body, lmb_vec3 gravity);
void lmb_drive_archive(lmb_body *body, lmb_archive *archive);

/* teleport.c: before the body's place moves there, teleports it by the share of the way that it does not feel. */
void lmb_body_skip_unfelt(lmb_body *body, lmb_vec3 position, lmb_quat rotation);

#endif
