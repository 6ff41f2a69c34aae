/* The soft-body scenes. Each takes the `solver` to run as its settings. */
#ifndef BENCHMARK_SOFT_H
#define BENCHMARK_SOFT_H

#include "solver.h"

/* Three layers of cubes, for up to 270. */
typedef struct pile_scene {
    uint32_t columns, rows;
} pile_scene;

extern const bench_engine pile_limber;
extern const bench_engine jelly_limber, jelly_jolt;

#endif
