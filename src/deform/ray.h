/* A ray cast in steps, so that one ray can be tried against many targets. */
#ifndef LMB_DEFORM_RAY_H
#define LMB_DEFORM_RAY_H

#include <limber/deform.h>

typedef struct lmb_ray_search {
    double origin[3], direction[3]; /* The direction is unit. */
    int axis;                       /* The direction's largest component. */
    double reach;                   /* The ray's limit, and then the distance of the hit. */
    lmb_ray_hit hit;
} lmb_ray_search;

bool lmb_ray_search_start(lmb_ray_search *search, const lmb_ray *ray, lmb_error *error);
/* False if nothing in the transformed box could give a nearer hit. */
bool lmb_ray_search_may_reach(const lmb_ray_search *search, const lmb_mat4 *transform, const lmb_bounds *bounds);
/* Whether the target, which is not checked, gave a nearer hit. If `mirrored`, its front faces wind clockwise once
 * they are transformed. */
bool lmb_ray_search_try(lmb_ray_search *search, const lmb_ray_target *target, bool mirrored);
/* The same for a list of triangles, three indices each, in place of the target's mesh. */
bool lmb_ray_search_try_triangles(lmb_ray_search *search, const lmb_ray_target *target, const uint32_t *triangles,
                                  uint32_t count, bool mirrored);

#endif
