#ifndef BENCHMARK_RUN_H
#define BENCHMARK_RUN_H

#include "bench.h"

enum { BENCH_MOST_THREAD_COUNTS = 8 };

typedef struct bench_plan {
    lmb_simd simd;
    /* An engine that can use threads runs once with each. */
    uint32_t thread_counts[BENCH_MOST_THREAD_COUNTS], thread_count_count;
    bool with_node;
} bench_plan;

typedef struct bench_result {
    const char *scene, *engine, *simd;
    uint32_t threads;
    double ms;    /* The median step. */
    double error; /* NaN if the run was cut short. */
    /* For limber: what it holds at the end, and how often it allocated after its first turn. */
    bool has_memory;
    size_t bytes, allocations;
} bench_result;

/* Runs one scene's cases, taking turns, and adds their results to the `result_count` that are there. */
bool bench_run_scene(const bench_case *cases, size_t count, const bench_plan *plan, bench_result *results,
                     size_t *result_count, lmb_error *error);

#endif
