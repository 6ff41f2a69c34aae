/* A body's probes or particles against one collider each. */
#ifndef LMB_SOFT_COLLIDER_POINTS_H
#define LMB_SOFT_COLLIDER_POINTS_H

#include "soft/collider/meeting.h"

/* Against the near colliders that have no `rows`. `arriving` says that the body may have been put through a mesh. */
void lmb_points_start(lmb_body *body, float reach, bool arriving);
void lmb_points_solve(lmb_body *body);
void lmb_points_finish(lmb_body *body);

#endif
