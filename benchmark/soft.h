/* The jelly scene's engines. Their settings are a `field_scene`. */
#ifndef BENCHMARK_SOFT_H
#define BENCHMARK_SOFT_H

#include "solver.h"

extern const bench_engine jelly_limber, jelly_jolt;

#endif
