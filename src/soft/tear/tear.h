/* A sheet's cuts, and the changes of shape that follow from them. */
#ifndef LMB_SOFT_TEAR_TEAR_H
#define LMB_SOFT_TEAR_TEAR_H

#include <limber/tearing.h>

#include "base/archive.h"
#include "soft/tear/torn_shape.h"
#include "soft/world.h"

/* A body with another shape, ready to take the place of the one that it was copied from. */
typedef struct lmb_reshaped {
    lmb_body body;
    lmb_arena arena;     /* What it took for that shape. */
    lmb_torn_shape torn; /* Its shape is NULL if there is no such body. */
    uint32_t *successor; /* Per particle of the body before. */
    uint32_t *scraps;
} lmb_reshaped;

typedef struct lmb_tear {
    lmb_arena arena;
    lmb_chart chart;
    uint8_t *cuts;   /* Per seam, 0 or 1. */
    uint8_t *wanted; /* The cuts that are being tried. */
    uint64_t revision;
    lmb_arena body_arena;
    const uint32_t *whole_particle, *whole_vertex; /* NULL until it has had another shape. */
    const uint32_t *scraps; /* Per particle: the first of those that edges join it to. NULL while it is whole. */
    lmb_reshaped next;
} lmb_tear;

/* Gives the body its `tear` if it has none, with `wanted` equal to `cuts`. Fails if it is not a sheet. */
bool lmb_tear_open(lmb_body *body, lmb_error *error);
void lmb_tear_free(lmb_body *body);

/* Makes all that the `wanted` cuts need, and changes nothing that shows. It is kept until it is committed, or
 * the tear is opened again. */
bool lmb_tear_prepare(lmb_world *world, lmb_body *body, lmb_error *error);
void lmb_tear_commit(lmb_world *world, lmb_body *body);

/* After a step, on the calling thread: tears what is stretched too far. If memory runs out, that waits. */
void lmb_world_tear(lmb_world *world);

/* The first part of a body's visit. Returns the body to visit the rest of: for the check, one with the saved shape. */
lmb_body *lmb_tears_archive(lmb_world *world, lmb_body *body, lmb_archive *archive);

/* Round the damping of any body: takes out each loose scrap's mean velocity, and puts that share of it back. */
void lmb_scraps_take_flight(lmb_body *body);
void lmb_scraps_add_flight(lmb_body *body, float share);
uint32_t *lmb_find_scraps(const lmb_rest_shape *shape, lmb_arena *arena, lmb_error *error);

bool lmb_blade_check(const lmb_blade *blade, lmb_error *error);
bool lmb_shape_can_tear(const lmb_rest_shape *shape);

#endif
