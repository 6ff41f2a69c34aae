/* A fluid's rest shape, and the steps that make one from a surface. */
#ifndef LMB_SOFT_FLUID_SHAPE_H
#define LMB_SOFT_FLUID_SHAPE_H

#include <limber/fluid.h>

#include "soft/fluid_grid.h"
#include "soft/rules.h"

/* A shape's `own`. The droplets' sizes are its `radii`. */
typedef struct lmb_fluid_shape {
    const lmb_vec4 *colors;
    float blend;
    float margin; /* The default `collision_margin`. */
    bool gather;
    bool filled; /* From a surface. Its droplets may overlap at rest, and do not mind that. */
} lmb_fluid_shape;

/* Droplets on their way to filling a surface. */
typedef struct lmb_filling {
    lmb_vec3 *points;
    uint32_t count;
    float spacing; /* Between neighbours. */
    float radius, blend;
    lmb_point_grid grid;
} lmb_filling;

extern const lmb_soft_rules lmb_fluid_rules;

/* fluid_fill.c */
bool lmb_build_fluid(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                     lmb_arena *scratch, lmb_error *error);

/* fluid_fit.c: moves the outer droplets so that what is drawn lies on the surface. */
struct lmb_voxels;
bool lmb_fit_droplets(lmb_filling *filling, const lmb_soft_surface *surface, const struct lmb_voxels *voxels,
                      lmb_arena *scratch, lmb_error *error);

/* fluid_shape.c: gives the shape these droplets as its particles, and finishes it. */
bool lmb_shape_take_droplets(lmb_rest_shape *shape, const lmb_droplets_desc *desc, lmb_arena *scratch,
                             lmb_error *error);

/* Spreads points evenly over triangles of any size. Start it zeroed, add each triangle's share of the points to `owed`,
 * and take them all before the next. */
typedef struct lmb_scatter {
    double owed;
    uint32_t serial;
} lmb_scatter;

static inline bool lmb_scatter_next(lmb_scatter *scatter, float weights[3]) {
    if (!(scatter->owed >= 1)) return false;
    scatter->owed--;
    scatter->serial++;
    /* The R2 sequence (Roberts 2018), folded from the square onto the triangle. */
    float u = (float)(scatter->serial * 3242174889u >> 8) / (1 << 24);
    float v = (float)(scatter->serial * 2447445414u >> 8) / (1 << 24);
    weights[1] = u + v > 1 ? 1 - u : u;
    weights[2] = u + v > 1 ? 1 - v : v;
    weights[0] = 1 - weights[1] - weights[2];
    return true;
}

static inline lmb_vec3 lmb_weighted_point(const lmb_vec3 corners[3], const float weights[3]) {
    return lmb_v3_add_scaled(lmb_v3_add_scaled(lmb_v3_scale(corners[0], weights[0]), corners[1], weights[1]),
                             corners[2], weights[2]);
}

#endif
