/* How deep a point is inside a mesh, by brute force and with none of the library's geometry. */
#ifndef TEST_WORN_DEPTH_H
#define TEST_WORN_DEPTH_H

#include <limber/math.h>

/* The distance to the surface if that winds round the point, as even one with holes does; otherwise 0. */
double depth_inside(lmb_vec3 point, const lmb_vec3 *positions, const uint32_t *triangles, uint32_t triangle_count);

#endif
