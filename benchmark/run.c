#include "run.h"

#include "meter.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifndef _WIN32
#include <unistd.h>
#endif

/* Turns are short, so that all engines meet the same noise, but not single steps, which would each find the cache
 * filled by another engine. */
enum { STEPS_PER_TURN = 10, PEER_SECONDS = 120 };

typedef struct runner {
    const bench_case *source;
    const bench_engine *engine;
    uint32_t threads;
    meter memory;
    lmb_context *context;
    void *state;
    double seconds[BENCH_STEPS], total_seconds;
    int steps, wanted_steps;
} runner;

#ifdef _WIN32
static void read_clock(struct timespec *time) { timespec_get(time, TIME_UTC); }
static void set_watchdog(unsigned seconds) { (void)seconds; }
#else
static void read_clock(struct timespec *time) { clock_gettime(CLOCK_MONOTONIC, time); }

static void give_up(int signal_number) {
    (void)signal_number;
    static const char message[] = "limber-bench: a peer is stuck in one step\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _Exit(1);
}

/* A solver that blows up may never come back from a step. 0 turns the watchdog off. */
static void set_watchdog(unsigned seconds) {
    signal(SIGALRM, give_up);
    alarm(seconds);
}
#endif

static bool is_peer(const runner *run) { return run->engine->simd != NULL; }

static bool is_done(const runner *run) {
    return run->steps == run->wanted_steps || (is_peer(run) && run->total_seconds > PEER_SECONDS);
}

static bool take_step(runner *run, lmb_error *error) {
    struct timespec start, end;
    read_clock(&start);
    if (!run->engine->step(run->state, error)) return false;
    read_clock(&end);
    double seconds = difftime(end.tv_sec, start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    if (run->source->seconds_in_node) seconds = run->source->seconds_in_node(run->state);
    int step = run->steps++;
    if (step < STEPS_PER_TURN) run->memory.allocations = 0;
    run->seconds[step] = seconds;
    run->total_seconds += seconds;
    return !run->engine->observe || run->engine->observe(run->state, step, error);
}

static bool take_turn(runner *run, lmb_error *error) {
    bool ok = true;
    set_watchdog(is_peer(run) ? 2 * PEER_SECONDS : 0);
    for (int i = 0; ok && i < STEPS_PER_TURN && !is_done(run); i++) ok = take_step(run, error);
    set_watchdog(0);
    return ok;
}

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static bench_result summarise(runner *run) {
    const bench_engine *engine = run->engine;
    qsort(run->seconds, run->steps, sizeof(double), compare_doubles);
    bench_result result = {
        .scene = run->source->scene,
        .engine = engine->name,
        .simd = is_peer(run) ? engine->simd : lmb_simd_name(lmb_context_simd(run->context)),
        .threads = run->threads,
        .ms = 1000 * (run->seconds[(run->steps - 1) / 2] + run->seconds[run->steps / 2]) / 2,
        .has_memory = !is_peer(run),
        .bytes = run->memory.bytes,
        .allocations = run->memory.allocations,
    };
    if (engine->error) result.error = run->steps == run->wanted_steps ? engine->error(run->state) : NAN;
    if (run->steps < run->wanted_steps)
        fprintf(stderr, "warning: %s, %s: stopped at the limit of %d s, after %d of %d steps\n", result.scene,
                engine->name, PEER_SECONDS, run->steps, run->wanted_steps);
    return result;
}

static size_t list_runs(const bench_case *cases, size_t count, const bench_plan *plan, runner *runs) {
    runner *next = runs;
    for (const bench_case *source = cases; source < cases + count; source++) {
        if (source->seconds_in_node && !plan->with_node) continue;
        bool threaded = source->engine->threaded;
        for (uint32_t i = 0; i < (threaded ? plan->thread_count_count : 1); i++)
            *next++ = (runner){.source = source,
                               .engine = source->engine,
                               .threads = threaded ? plan->thread_counts[i] : 1,
                               .wanted_steps = source->steps ? source->steps : BENCH_STEPS};
    }
    return (size_t)(next - runs);
}

static bool start(runner *run, lmb_simd simd, lmb_error *error) {
    lmb_context_desc desc = {.allocator = metered_allocator(&run->memory), .thread_count = run->threads, .simd = simd};
    run->context = lmb_context_create(&desc, error);
    if (run->context) run->state = run->engine->create(run->source->settings, run->context, error);
    return run->state != NULL;
}

/* Returns the run that failed, or NULL. */
static const runner *run_in_turns(runner *runs, size_t count, lmb_simd simd, lmb_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!start(&runs[i], simd, error)) return &runs[i];
    for (int step = 0; step < BENCH_STEPS; step += STEPS_PER_TURN)
        for (size_t i = 0; i < count; i++)
            if (!take_turn(&runs[i], error)) return &runs[i];
    return NULL;
}

bool bench_run_scene(const bench_case *cases, size_t case_count, const bench_plan *plan, bench_result *results,
                     size_t *result_count, lmb_error *error) {
    runner *runs = lmb_allocate(NULL, case_count * plan->thread_count_count, sizeof *runs, error);
    if (!runs) return false;
    size_t count = list_runs(cases, case_count, plan, runs);
    const runner *failed = run_in_turns(runs, count, plan->simd, error);
    if (failed) {
        lmb_error_prefix(error, "%s, %s", cases->scene, failed->engine->name);
    } else {
        results += *result_count;
        *result_count += count;
        for (size_t i = 0; i < count; i++) results[i] = summarise(&runs[i]);
        for (size_t i = 0; cases[case_count - 1].is_overhead && i + 1 < count; i++)
            results[i].ms -= results[count - 1].ms;
    }
    for (size_t i = 0; i < count; i++) {
        if (runs[i].state) runs[i].engine->destroy(runs[i].state);
        lmb_context_destroy(runs[i].context);
    }
    lmb_free(NULL, runs);
    return !failed;
}
