/* The vertices that ride in a cage. */
#ifndef LMB_SOFT_EMBEDDED_H
#define LMB_SOFT_EMBEDDED_H

#include "base/parallel.h"
#include "soft/body.h"

typedef struct lmb_vertex_job {
    const lmb_body *body;
    const lmb_vec4 *positions; /* Of the particles. */
    lmb_vertex_streams streams;
} lmb_vertex_job;

/* Each takes an `lmb_vertex_job`, and a range of vertices. */
typedef struct lmb_embedded_kernels {
    lmb_range_task *place; /* For any kind of body. */
    lmb_range_task *turn;  /* Normals and tangents, from the body's `gradients`. */
} lmb_embedded_kernels;

LMB_DECLARE_PER_SIMD(lmb_embedded_kernels, lmb_embedded_kernels);

#endif
