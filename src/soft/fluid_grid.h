/* Finds the points near a place, in a hashed grid that has no bounds. */
#ifndef LMB_SOFT_FLUID_GRID_H
#define LMB_SOFT_FLUID_GRID_H

#include <limber/math.h>
#include <limber/support.h>

typedef struct lmb_point_grid {
    uint32_t *heads, *next; /* Per slot and per point: lists, latest first. */
    uint32_t slot_count, strides[2];
    float per_metre;
} lmb_point_grid;

/* A search stops at this many, so that points in a heap do not cost the square of their number. */
enum { LMB_MOST_NEAR_POINTS = 512 };

bool lmb_grid_create(lmb_point_grid *grid, uint32_t capacity, lmb_arena *arena, lmb_error *error);
/* Empties it, for searches out to `reach`. */
void lmb_grid_reset(lmb_point_grid *grid, float reach);
void lmb_grid_add(lmb_point_grid *grid, uint32_t index, lmb_vec3 point);
/* Empties it and adds these. */
void lmb_grid_fill(lmb_point_grid *grid, float reach, const lmb_vec3 *points, uint32_t count);
/* Lists the points within the reach, and some others. Returns how many. */
uint32_t lmb_grid_near(const lmb_point_grid *grid, lmb_vec3 place, uint32_t found[LMB_MOST_NEAR_POINTS]);
/* Of the points within the reach, but for `skipped`; `LMB_NONE` if there is none. */
uint32_t lmb_grid_nearest(const lmb_point_grid *grid, const lmb_vec3 *points, lmb_vec3 place, uint32_t skipped);

#endif
