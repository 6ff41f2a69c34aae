/* What a sheet's other owners see when it tears, or when a snapshot mends it. */
#ifndef LMB_SOFT_TEAR_RESHAPE_H
#define LMB_SOFT_TEAR_RESHAPE_H

#include "soft/body.h"

/* A hook gets this with a copy of the body that has the new shape, and its particles and pins carried over. The copy
 * may yet be thrown away, so the hook writes to nothing that `before` points at: it takes all that depends on the shape
 * anew from the copy's arena, as at creation. What it takes lasts until the next reshaping.
 *
 * Triangles keep their order, and the particles and vertices of `whole` their numbers. The new shape shares the `rules`
 * and `own` of `whole`. */
typedef struct lmb_reshape {
    const lmb_body *before;
    const lmb_rest_shape *whole;     /* That the body was made from. */
    const uint32_t *particle_before; /* Per particle: the one of `before` that it continues. */
    const uint32_t *whole_particle;  /* Per particle: the one of `whole` that it copies. */
    const uint32_t *whole_vertex;    /* Likewise per vertex. */
} lmb_reshape;

#endif
