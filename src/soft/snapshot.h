/* A world, and spring bones, in a snapshot. */
#ifndef LMB_SOFT_SNAPSHOT_H
#define LMB_SOFT_SNAPSHOT_H

#include <limber/springs.h>

#include "base/roster.h"

struct lmb_body;
struct lmb_world;

/* Of its shape and pins, and of whatever its kind has left in `birth.fingerprint`. Never 0. */
uint64_t lmb_body_fingerprint(const struct lmb_body *body);
/* 0 if the id is stale. With the roster of a check, it is an id in the snapshot; with NULL, in the world. */
uint64_t lmb_body_fingerprint_at(const struct lmb_world *world, const lmb_roster *bodies, uint32_t index,
                                 uint32_t generation);
/* Returns the roster of its bodies. */
lmb_roster lmb_world_archive(struct lmb_world *world, lmb_archive *archive);

uint64_t lmb_springs_fingerprint(const lmb_springs *springs);
void lmb_springs_archive(lmb_springs *springs, lmb_archive *archive);

#endif
