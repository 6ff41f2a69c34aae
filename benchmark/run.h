#ifndef BENCHMARK_RUN_H
#define BENCHMARK_RUN_H

#include "bench.h"

typedef struct bench_result {
    const char *scene, *engine, *simd;
    uint32_t threads;
    int steps;    /* Fewer than `BENCH_STEPS` if a peer ran out of time. */
    double ms;    /* The median step. */
    double error; /* NaN if the run was cut short. */
} bench_result;

/* Runs one scene's cases, taking turns, and writes a result for each. */
bool bench_run_scene(const bench_case *cases, size_t count, const lmb_context *context, bench_result *results,
                     lmb_error *error);

#endif
