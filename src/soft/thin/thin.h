/* Contact with what has no inside: any body's points against a sheet's faces, sheets' edges against each other, and a
 * surface against itself. No pair carries over from one step to the next. */
#ifndef LMB_SOFT_THIN_THIN_H
#define LMB_SOFT_THIN_THIN_H

#include "base/archive.h"
#include "base/parallel.h"
#include "soft/body.h"

/* Sets `thin`, from the body's arena. It needs only the shape and `self_collision`. */
bool lmb_thin_create(lmb_body *body, lmb_error *error);
bool lmb_thin_is_sheet(const lmb_body *body);
/* Takes the room to meet sheets from the same arena, unless it has it. One that collides with itself is born with it.
 */
bool lmb_thin_reserve(lmb_body *body, lmb_error *error);
void lmb_thin_archive(lmb_body *body, lmb_archive *archive);

/* These take an island, in a fixed order. */

/* Once each body's step has started. False if there is nothing to do in this step. */
bool lmb_thin_start(lmb_body *const *bodies, uint32_t count);
/* In each substep, after all constraints and before colliders. */
void lmb_thin_solve(lmb_body *const *bodies, uint32_t count, uint32_t substep, lmb_team *team);
/* After the last substep's colliders, which may have pushed one layer through another. */
void lmb_thin_finish(lmb_body *const *bodies, uint32_t count);

#endif
