/* Polygons into triangles, by ear clipping. */
#ifndef LIMBER_IO_TRIANGULATE_H
#define LIMBER_IO_TRIANGULATE_H

#include "io/loader.h"

/* Memory for any number of polygons, one at a time. It lasts as long as the loader. */
typedef struct lmb_triangulator lmb_triangulator;

lmb_triangulator *lmb_triangulator_create(lmb_loader *loader, uint32_t most_corners);

/* Writes `count - 2` triangles that wind as the polygon does, as indices into `points`. They cover a simple polygon
 * exactly, and one whose holes are joined to its edge by slits. A convex one gives a fan from its first corner. */
void lmb_triangulate(lmb_triangulator *triangulator, const lmb_vec3 *points, uint32_t count, uint32_t *triangles);

/* Twice the polygon's area, along its normal. */
void lmb_polygon_area(const lmb_vec3 *points, uint32_t count, double area[3]);

#endif
