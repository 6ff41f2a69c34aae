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

/* What a surface encloses. Without `triangles`, each three positions are one. */
double metaballs_volume(const lmb_vec3 *positions, const uint32_t *triangles, uint32_t triangle_count);
/* How far that is from the volume within the field that surface.h defines, as a fraction of it. A peer whose field
 * falls off along another curve, between the same radius and reach, shows here how alike the two surfaces are. */
double metaballs_error(const metaballs_scene *scene, double volume);

#endif
