/* A body's probes or particles against one collider each. */
#ifndef LMB_SOFT_COLLIDER_POINTS_H
#define LMB_SOFT_COLLIDER_POINTS_H

#include "soft/collider/meeting.h"

/* Against the near colliders that have no `rows`. `arriving` says that the body may have been put through a mesh. */
void lmb_points_start(lmb_body *body, float reach, bool arriving);
void lmb_points_solve(lmb_body *body);
void lmb_points_finish(lmb_body *body);

typedef struct lmb_probe_kernels {
    /* A bit for each of 16 probes from `first` on, which is clear only if it has no stray and is out of every near
     * collider's reach. None of those may be a mesh. */
    uint32_t (*within_reach)(const lmb_body *body, uint32_t first, float reach);
} lmb_probe_kernels;

LMB_DECLARE_PER_SIMD(lmb_probe_kernels, lmb_probe_kernels);

#endif
