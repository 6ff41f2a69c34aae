/* Balls scattered in a unit cube, made into a field and then a mesh with normals and colours, anew at each step. */
#ifndef BENCHMARK_METABALLS_H
#define BENCHMARK_METABALLS_H

#include "bench.h"

/* The grid has a point at the origin and this many cells to the metre. */
enum { METABALLS_RESOLUTION = 64 };
/* A lone ball is a sphere of this radius, and its field ends at its reach. */
#define METABALLS_RADIUS 0.05f
#define METABALLS_REACH 0.1f

typedef struct metaballs_scene {
    uint32_t count; /* Each 64 fill a cube of their own, in a row along x. */
} metaballs_scene;

extern const bench_engine metaballs_limber;

/* Its centre, and in w its radius. */
lmb_vec4 metaballs_ball(uint32_t index);
lmb_vec4 metaballs_color(uint32_t index);

/* Fails unless a surface encloses the volume of the field that surface.h defines, within 5%. That leaves room for the
 * grid, and for a peer whose field falls off along another curve between the same radius and reach. Without
 * `triangles`, each three positions are one. */
bool metaballs_check(uint32_t ball_count, const lmb_vec3 *positions, const uint32_t *triangles, uint32_t triangle_count,
                     lmb_error *error);

#endif
