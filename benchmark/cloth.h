/* A level square of cloth, let go while pinned at two adjacent corners. Its error is the mean strain at the end. */
#ifndef BENCHMARK_CLOTH_H
#define BENCHMARK_CLOTH_H

#include "solver.h"

typedef struct cloth_scene {
    const solver *engine;
    uint32_t side, substeps;
    bool shuffled; /* Its particles and edges come in a random order, and 1% of its diagonals are left out. */
} cloth_scene;

enum { CLOTH_MEASURED_STEPS = 60 };

/* Its arrays are in `arena`. */
bool cloth_weave(const cloth_scene *scene, solver_cloth *cloth, lmb_arena *arena, lmb_error *error);
double cloth_mean_strain(const solver_cloth *cloth, const lmb_vec3 *now);

extern const bench_engine cloth_limber, cloth_jolt, cloth_bullet;

#endif
