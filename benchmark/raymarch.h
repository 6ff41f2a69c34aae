#ifndef BENCHMARK_RAYMARCH_H
#define BENCHMARK_RAYMARCH_H

#include "bench.h"

typedef struct raymarch_scene {
    uint32_t droplets;
    bool spray; /* Spread over the picture, and not packed into one blob. */
} raymarch_scene;

extern const bench_engine raymarch_few, raymarch_many, raymarch_none;

#endif
