/* The sheet that is simulated in place of a mesh that is dense, thick or in pieces. */
#ifndef LMB_SOFT_WORN_PROXY_H
#define LMB_SOFT_WORN_PROXY_H

#include "soft/surface.h"

typedef struct lmb_proxy {
    bool is_needed; /* If not, the mesh is a thin sheet and coarse enough, and the rest is unset. */
    lmb_vec3 *positions;
    uint32_t *vertex_of; /* Per node: the vertex that it grew from. */
    uint32_t *triangles;
    uint32_t node_count, triangle_count;
} lmb_proxy;

/* `pinned` marks the vertices that are the first to become nodes. */
bool lmb_proxy_build(lmb_proxy *proxy, const lmb_soft_surface *source, const bool *pinned, lmb_arena *scratch,
                     lmb_error *error);

#endif
