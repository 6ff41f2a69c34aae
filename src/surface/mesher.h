/* The grid is stored only where balls reach, in bricks of 8 × 8 × 8 points. A brick whose bounds on the field do not
 * rule the surface out gets a patch, and only patches are sampled and marched. A brick owns its points, and the edges
 * and cells that start at them. Within the mesher, lengths are in cells. */
#ifndef LMB_SURFACE_MESHER_H
#define LMB_SURFACE_MESHER_H

#include <limber/support.h>
#include <limber/surface.h>

#include "base/cpu.h"
#include "surface/cases.h"

/* Point x + 8 y + 64 z of a brick is bit x + 8 y of layer z. */
enum { LMB_BRICK_SIDE = 8, LMB_LAYER_POINTS = 64, LMB_BRICK_POINTS = 512 };

typedef struct lmb_grid_ball {
    float center[3];
    float reach_squared;
    float scale; /* Makes its field 1 at its radius. */
    lmb_vec4 color;
} lmb_grid_ball;

typedef struct lmb_brick {
    int32_t at[3];     /* In bricks. */
    float least, most; /* Of the field, over its points and all that are next to them. */
    uint32_t ball_count;
    uint32_t patch; /* `LMB_NONE` if it is wholly inside or outside. */
} lmb_brick;

typedef struct lmb_patch {
    int32_t at[3];
    uint32_t *balls, ball_count; /* Those that reach it, in ascending order. */
    /* Itself and the bricks after it, numbered as a cell's corners are. NULL for one that has no patch. */
    const struct lmb_patch *next[8];
    uint32_t first_vertex, vertex_count, first_triangle, triangle_count;
    uint64_t inside[LMB_BRICK_SIDE], cut_edges[LMB_BRICK_SIDE][3], cut_cells[LMB_BRICK_SIDE];
    uint8_t cases[LMB_BRICK_POINTS];         /* Of the cut cells, in order. */
    uint16_t vertex_on[LMB_BRICK_POINTS][3]; /* For each cut edge, from `first_vertex`. */
    float field[LMB_BRICK_POINTS];
} lmb_patch;

/* Up to 16 cut edges of a patch, and the vertices that are found on them. Vectors are rows of x, y and z. */
typedef struct lmb_edge_batch {
    float points[3 * LMB_GROUP]; /* Each edge's start, and then its vertex. */
    float ways[3 * LMB_GROUP];   /* To its end. */
    float fields[2][LMB_GROUP];  /* At either end. */
    float normals[3 * LMB_GROUP], colors[4][LMB_GROUP];
    uint32_t count;
} lmb_edge_batch;

typedef struct lmb_field_kernels {
    void (*fill)(const lmb_grid_ball *balls, lmb_patch *patch); /* Its `field` and `inside`. */
    void (*find_vertices)(const lmb_grid_ball *balls, const lmb_patch *patch, lmb_edge_batch *edges);
} lmb_field_kernels;

LMB_DECLARE_PER_SIMD(lmb_field_kernels, lmb_field_kernels);

typedef struct lmb_scratch {
    void *items;
    size_t bytes;
} lmb_scratch;

struct lmb_mesher {
    const lmb_context *context;
    const lmb_field_kernels *kernels;
    lmb_cell_case cases[LMB_CASE_COUNT];
    double cell_size, origin[3]; /* The origin is in cells from the caller's. */
    lmb_scratch balls, bricks, table, touches, lists, patches;
    uint32_t ball_count, brick_count, table_mask, touch_count, patch_count;
};

/* From a patch's first point to the ball's centre. */
static inline float lmb_ball_offset(const lmb_grid_ball *ball, const int32_t brick[3], int axis) {
    return ball->center[axis] - (float)(LMB_BRICK_SIDE * brick[axis]);
}

bool lmb_grid_check_size(const lmb_mesher *mesher, double count, size_t size, lmb_error *error);
/* Makes room, without keeping what was there. */
bool lmb_scratch_reserve(const lmb_mesher *mesher, lmb_scratch *scratch, double count, size_t size, lmb_error *error);

/* From the balls, finds the bricks and lists each patch's balls. */
bool lmb_find_patches(lmb_mesher *mesher, lmb_error *error);
/* NULL where no ball reaches. */
const lmb_brick *lmb_brick_at(const lmb_mesher *mesher, const int32_t at[3]);

/* Samples the patches, and counts each one's vertices and triangles. */
void lmb_survey_patches(lmb_mesher *mesher);
/* Each patch must have been given its `first_vertex` and `first_triangle`. */
void lmb_write_patches(const lmb_mesher *mesher, const lmb_surface_buffers *out);

#endif
