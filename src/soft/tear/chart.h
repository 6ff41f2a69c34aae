/* How a whole sheet's triangles hang together. Corner 3t + k is triangle t's kth, in every torn shape as well. */
#ifndef LMB_SOFT_TEAR_CHART_H
#define LMB_SOFT_TEAR_CHART_H

#include "soft/lists.h"
#include "soft/shape.h"
#include "soft/sides.h"

typedef struct lmb_chart {
    const lmb_context *context;
    const lmb_rest_shape *whole;
    /* A seam is an edge of the triangles, with the sides that lie along it. */
    const lmb_side *sides;
    uint32_t *first_side; /* Per seam, and one more. */
    uint32_t seam_count;
    uint32_t *seam_after; /* Per corner: the seam to the next corner. */
    lmb_buckets corners;  /* By particle. */
    uint32_t *glued;      /* Sets of corners that no cut parts: where triangles meet only at a point. */

    uint32_t *edge_seams;   /* Per edge of the shape, or `LMB_NONE`. */
    uint32_t (*wings)[2];   /* Per bend: its triangles, or `LMB_NONE`. */
    uint32_t *face_homes;   /* Per drawn face: the triangle that it goes with, or `LMB_NONE`. */
    uint32_t *vertex_homes; /* Per vertex: the triangle that it rides inside, or `LMB_NONE`. */
} lmb_chart;

bool lmb_chart_build(lmb_chart *chart, const lmb_rest_shape *whole, lmb_arena *arena, lmb_error *error);
/* Joins the corners at either end of each seam that is not cut. `cuts` has a byte for each, or is NULL. */
void lmb_chart_join_corners(const lmb_chart *chart, const uint8_t *cuts, uint32_t *sets);

/* The triangle's corner at that particle of the whole shape, or `LMB_NONE`. */
static inline uint32_t lmb_chart_corner(const lmb_chart *chart, uint32_t triangle, uint32_t particle) {
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        if (chart->whole->view.particles.triangles[corner] == particle) return corner;
    return LMB_NONE;
}

static inline uint32_t lmb_corner_after(uint32_t corner, uint32_t places) {
    return corner - corner % 3 + (corner + places) % 3;
}

static inline uint32_t lmb_seam_side_count(const lmb_chart *chart, uint32_t seam) {
    return chart->first_side[seam + 1] - chart->first_side[seam];
}

static inline int lmb_shared_corners(const uint32_t *triangles, size_t one, size_t other) {
    int count = 0;
    for (size_t i = 0; i < 9; i++) count += triangles[3 * one + i / 3] == triangles[3 * other + i % 3];
    return count;
}

#endif
