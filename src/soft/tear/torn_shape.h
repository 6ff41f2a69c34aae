/* The rest shape of a sheet with some seams cut. It depends on the cuts alone, not on the order they came in. */
#ifndef LMB_SOFT_TEAR_TORN_SHAPE_H
#define LMB_SOFT_TEAR_TORN_SHAPE_H

#include "soft/tear/chart.h"

typedef struct lmb_torn_shape {
    lmb_rest_shape *shape; /* Its arena holds the rest. */
    uint32_t *whole_particle, *whole_vertex;
} lmb_torn_shape;

/* If it would have `unless_count` particles, this succeeds and leaves `torn->shape` NULL. If the cuts part nothing it
 * is the whole shape, without the maps. */
bool lmb_torn_shape_build(lmb_torn_shape *torn, const lmb_chart *chart, const uint8_t *cuts, uint32_t unless_count,
                          lmb_error *error);

/* Its steps, once it has its particles and triangles. This one leaves the edges' weights in `details`. */
bool lmb_torn_shape_constrain(lmb_rest_shape *shape, const lmb_chart *chart, lmb_shape_details *details,
                              lmb_arena *scratch, lmb_error *error);
bool lmb_torn_shape_embed(lmb_torn_shape *torn, const lmb_chart *chart, lmb_arena *scratch, lmb_error *error);

#endif
