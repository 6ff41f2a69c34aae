/* A mesh collider's triangles, and points that move among them. */
#ifndef LMB_SOFT_COLLIDER_TRIANGLES_H
#define LMB_SOFT_COLLIDER_TRIANGLES_H

#include "soft/collider/tree.h"

#include <limber/colliders.h>
#include <limber/support.h>

typedef struct lmb_facet {
    lmb_vec3 corners[3], normal;
    lmb_vec3 inwards[3]; /* In its plane, from the side that starts at each corner. */
    float slack;         /* What rounding may do to a place on it. */
} lmb_facet;

/* Scaled, in the collider's axes. Triangles with no area are left out. */
typedef struct lmb_facets {
    lmb_arena arena;
    lmb_mesh *mesh; /* For drawing. */
    lmb_facet *facets;
    uint32_t count;
    lmb_bvh tree;
} lmb_facets;

/* The desc's scale is filled in. */
lmb_facets *lmb_facets_create(const lmb_context *context, const lmb_collider_desc *desc, lmb_error *error);
void lmb_facets_destroy(lmb_facets *facets);

/* A mesh as one body sees it. Points are in the mesh's axes but relative to `origin`, so they are as fine anywhere on a
 * landscape. */
typedef struct lmb_facet_view {
    const lmb_facets *mesh;
    double origin[3];
    lmb_vec3 home;  /* The body's middle. A point that lies in a triangle's plane is on this side of it. */
    float thinnest; /* The least gap that a point keeps, so that rounding cannot put it on the other side. */
} lmb_facet_view;

enum { LMB_PATCH_FACETS = 9 };

/* The triangles round a point, which serve until it leaves the box. It only saves time. */
typedef struct lmb_facet_patch {
    lmb_bounds box;
    uint32_t count; /* Past `LMB_PATCH_FACETS`, they did not fit. */
    uint32_t facets[LMB_PATCH_FACETS];
} lmb_facet_patch;

typedef struct lmb_facet_hit {
    const lmb_facet *facet; /* NULL if the way is clear. */
    lmb_vec3 normal;        /* Towards the side that the point came from. */
    float from_height, to_height;
} lmb_facet_hit;

/* The first triangle that a point would cross, or end within `gap` of. Only faces stop it, never edges, so it cannot
 * snag where two meet. `patch` may be NULL. */
lmb_facet_hit lmb_facets_cast(const lmb_facet_view *view, lmb_facet_patch *patch, lmb_vec3 from, lmb_vec3 to,
                              float gap);
/* The way from the nearest triangle to the point. If none is within `reach`, the distance is infinite. */
lmb_vec3 lmb_facets_normal(const lmb_facet_view *view, lmb_vec3 point, float reach, float *distance);
/* False only if no triangle is within `reach`. */
bool lmb_facets_may_be_near(const lmb_facet_view *view, lmb_vec3 point, float reach);

/* The weights of the corners at the triangle's point that is nearest `point`. */
lmb_vec3 lmb_nearest_on_triangle(const lmb_vec3 corners[3], lmb_vec3 point);

static inline lmb_vec3 lmb_mix_corners(const lmb_vec3 corners[3], lmb_vec3 weights) {
    return lmb_v3_add_scaled(lmb_v3_add_scaled(lmb_v3_scale(corners[0], weights.x), corners[1], weights.y), corners[2],
                             weights.z);
}

#endif
