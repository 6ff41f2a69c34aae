/* A sheet that collides with itself, dropped over a sphere onto the floor. */
#ifndef BENCHMARK_DRAPE_H
#define BENCHMARK_DRAPE_H

#include "bench.h"

extern const bench_engine drape_limber;

#endif
