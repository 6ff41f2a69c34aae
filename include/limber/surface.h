/* Metaballs, meshed by marching cubes. */
#ifndef LIMBER_SURFACE_H
#define LIMBER_SURFACE_H

#include <limber/math.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Balls that melt into one another. One of radius r reaches to R = r + `blend`, and at a distance d below that it adds
 *  ((R² - d²) / (R² - r²))³ to a field. The surface is where the field is 1, so a lone ball is a sphere of its radius.
 *  Colours mix in proportion to what each ball adds. */
typedef struct lmb_metaballs_desc {
    const lmb_vec4 *balls;  /**< Each one's centre, and in w its radius. */
    const lmb_vec4 *colors; /**< Linear RGBA. NULL means white. */
    uint32_t count;
    float blend; /**< 0 means the mean radius. It is never less than a cell. */
    /** The side of the grid's cells. 0 means a tenth of the mean radius, or the least radius if that is less. The grid
     *  has a point at the origin and no bounds, but the balls must lie within 65,536 cells of the first. */
    float cell_size;
} lmb_metaballs_desc;

/** The caller's buffers. Normals and colours may be NULL. */
typedef struct lmb_surface_buffers {
    lmb_vec3 *positions, *normals;
    lmb_vec4 *colors;
    uint32_t *triangles; /**< Three vertices each, counter-clockwise from outside. */
    uint32_t vertex_capacity, triangle_capacity;
    uint32_t vertex_count, triangle_count; /**< Written: what the surface takes, whether it fitted or not. */
} lmb_surface_buffers;

/** Working memory, which grows to suit the largest surface it has met. Use each from one thread at a time. */
typedef struct lmb_mesher lmb_mesher;

LMB_API lmb_mesher *lmb_mesher_create(const lmb_context *context, lmb_error *error);
LMB_API void lmb_mesher_destroy(lmb_mesher *mesher);

/** Writes a closed surface: every edge is in exactly two triangles. If the buffers are too small, it fails with
 *  `LMB_ERROR_LIMIT` and writes only the two counts; after any other failure those are 0. Allocates only to grow. */
LMB_API bool lmb_mesher_build(lmb_mesher *mesher, const lmb_metaballs_desc *desc, lmb_surface_buffers *out,
                              lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
