/* Jelly cubes dropped into one box, three layers deep, each at its own tilt. */
#ifndef BENCHMARK_PILE_H
#define BENCHMARK_PILE_H

#include "bench.h"

enum { PILE_LAYERS = 3, PILE_CELLS = 4, PILE_PARTICLES = 125, PILE_MOST_CUBES = 270 };
#define PILE_WIDTH 0.5f
/* Every size of pile has the same floor for each cube. The box's floor is at y = 0, and its walls at x = 0, z = 0,
 * x = columns × this and z = rows × this. */
#define PILE_PITCH (2.5f / 3)

typedef struct pile_scene {
    uint32_t columns, rows;
} pile_scene;

typedef struct pile_place {
    lmb_vec3 position;
    lmb_quat rotation;
} pile_place;

/* Its particles are centred on the origin, and come with their tetrahedra. */
lmb_rest_shape *pile_cube(const lmb_context *context, lmb_error *error);
/* Writes where each cube starts, and returns how many there are. */
uint32_t pile_places(pile_scene scene, pile_place places[PILE_MOST_CUBES]);
/* The deepest overlap ÷ a cube's width, between the outer faces of their tetrahedra. `positions` holds the particles of
 * one cube after another, numbered as `cube`'s are. */
double pile_error(const lmb_rest_shape *cube, const lmb_vec3 *positions, uint32_t count);

extern const bench_engine pile_limber;

#endif
