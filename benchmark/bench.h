/* What the harness needs from a case: one scene run by one engine. To add one, define a `bench_engine` and list it in
 * cases.c. */
#ifndef BENCHMARK_BENCH_H
#define BENCHMARK_BENCH_H

#include <limber/limber.h>
#include <limber/support.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BENCH_STEPS = 300 };
#define BENCH_STEP_SECONDS (1.0f / 60)

typedef struct bench_engine {
    const char *name;
    const char *simd; /* What a peer was built for. NULL for limber, which runs as the context says. */
    bool threaded;    /* Whether it uses `lmb_context_thread_count` threads. */
    /* `scene` is the case's `settings`. NULL on failure. */
    void *(*create)(const void *scene, const lmb_context *context, lmb_error *error);
    /* The only call that is timed. */
    bool (*step)(void *state, lmb_error *error);
    /* Optional: called after each step, counted from 0, to gather what `error` needs. False ends the benchmark. */
    bool (*observe)(void *state, int step, lmb_error *error);
    /* Optional: the scene's quality measure as a fraction, after the last step. */
    double (*error)(void *state);
    void (*destroy)(void *state);
} bench_engine;

typedef struct bench_case {
    const char *scene;
    const bench_engine *engine;
    const void *settings;
    int steps;         /* Fewer than `BENCH_STEPS`, for a slow scene. 0 means that many. */
    bool is_overhead;  /* Its time is taken off that of the scene's other cases. It comes last. */
    bool only_by_name; /* On a scene's first case: a bare run skips it, since it is slow or needs a GL driver. */
    /* Optional, on a scene's first case: why it cannot run here, or NULL. A bare run then skips it, and says so. */
    const char *(*missing)(void);
    /* For a peer in Node, which runs only on request: the last step's time as measured there, without the pipe's. */
    double (*seconds_in_node)(void *state);
} bench_case;

/* A scene's cases are next to each other, limber's first. */
extern const bench_case bench_cases[];
extern const size_t bench_case_count;

#ifdef __cplusplus
}
#endif
#endif
