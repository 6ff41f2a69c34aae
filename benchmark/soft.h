/* The soft-body scenes. Each takes the `solver` to run as its settings. */
#ifndef BENCHMARK_SOFT_H
#define BENCHMARK_SOFT_H

#include "solver.h"

extern const bench_engine cloth_limber, cloth_jolt, jelly_limber, jelly_jolt;

#endif
