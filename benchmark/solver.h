/* What the soft-body scenes ask of an engine, so that each scene and its measure are written once. */
#ifndef BENCHMARK_SOLVER_H
#define BENCHMARK_SOLVER_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of 1 kg each, joined by edges. */
typedef struct solver_cloth {
    const lmb_vec3 *positions;
    const uint32_t *edges;
    uint32_t particle_count, edge_count;
    uint32_t pins[2];
    float compliance, drag;
} solver_cloth;

/* Where bodies start: 3 m apart in rows of ten, with their centres at that height. */
typedef struct solver_places {
    uint32_t count;
    float height;
} solver_places;

static inline lmb_vec3 solver_place(solver_places places, uint32_t body) {
    uint32_t column = body % 10, row = body / 10;
    return lmb_v3(3 * (float)column, places.height, 3 * (float)row);
}

/* A lattice of particles, of 1 kg on average, numbered with x fastest and z slowest. */
typedef struct solver_cubes {
    solver_places places;
    uint32_t side;
    float spacing;
    float young_modulus; /* For an engine that has one. */
} solver_cubes;

/* Closed skins of particles, of 1 kg on average, with a spring along each side of a triangle and none against bending.
 */
typedef struct solver_balloons {
    solver_places places;
    const lmb_vec3 *positions;
    const uint32_t *triangles;
    uint32_t particle_count, triangle_count;
    float volume, pressure; /* At rest. */
    float compliance, drag;
} solver_balloons;

/* A world under gravity with a fixed number of substeps and nothing asleep. Bodies are numbered as they are added. */
typedef struct solver {
    void *(*create)(const lmb_context *context, uint32_t substeps, lmb_error *error);
    bool (*add_floor)(void *world, lmb_error *error);
    bool (*add_cloth)(void *world, const solver_cloth *cloth, lmb_error *error);
    bool (*add_cubes)(void *world, const solver_cubes *cubes, lmb_error *error);
    bool (*add_balloons)(void *world, const solver_balloons *balloons, lmb_error *error);
    bool (*step)(void *world, lmb_error *error);
    /* Up to a translation. */
    void (*read_particles)(void *world, uint32_t body, lmb_vec3 *positions);
    void (*destroy)(void *world);
} solver;

enum { SOLVER_MOST_BODIES = 1024 };

extern const solver limber_solver, jolt_solver;

/* The settings of a scene of bodies that stand apart. */
typedef struct field_scene {
    const solver *engine;
    uint32_t count;
} field_scene;

extern const bench_engine balloons_limber, balloons_jolt;

#ifdef __cplusplus
}
#endif
#endif
