#include "run.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifndef _WIN32
#include <unistd.h>
#endif

/* Turns are short, so that all engines meet the same noise, but not single steps, which would each find the cache
 * filled by another engine. */
enum { STEPS_PER_TURN = 10, PEER_SECONDS = 60 };

typedef struct runner {
    const bench_engine *engine;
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
    int step = run->steps++;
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

static bench_result summarise(runner *run, const char *scene, const lmb_context *context) {
    const bench_engine *engine = run->engine;
    qsort(run->seconds, run->steps, sizeof(double), compare_doubles);
    bench_result result = {
        .scene = scene,
        .engine = engine->name,
        .simd = is_peer(run) ? engine->simd : lmb_simd_name(lmb_context_simd(context)),
        .threads = engine->threaded ? lmb_context_thread_count(context) : 1,
        .steps = run->steps,
        .ms = 1000 * (run->seconds[(run->steps - 1) / 2] + run->seconds[run->steps / 2]) / 2,
    };
    if (engine->error) result.error = run->steps == run->wanted_steps ? engine->error(run->state) : NAN;
    return result;
}

/* Returns the case that failed, or NULL. */
static const bench_case *run_in_turns(const bench_case *cases, runner *runs, size_t count, const lmb_context *context,
                                      lmb_error *error) {
    for (size_t i = 0; i < count; i++) {
        runs[i].engine = cases[i].engine;
        runs[i].wanted_steps = cases[i].steps ? cases[i].steps : BENCH_STEPS;
        runs[i].state = cases[i].engine->create(cases[i].settings, context, error);
        if (!runs[i].state) return &cases[i];
    }
    for (int step = 0; step < BENCH_STEPS; step += STEPS_PER_TURN)
        for (size_t i = 0; i < count; i++)
            if (!take_turn(&runs[i], error)) return &cases[i];
    return NULL;
}

bool bench_run_scene(const bench_case *cases, size_t count, const lmb_context *context, bench_result *results,
                     lmb_error *error) {
    runner *runs = lmb_allocate(NULL, count, sizeof *runs, error);
    if (!runs) return false;
    const bench_case *failed = run_in_turns(cases, runs, count, context, error);
    if (failed) lmb_error_prefix(error, "%s, %s", failed->scene, failed->engine->name);
    for (size_t i = 0; i < count && runs[i].state; i++) {
        if (!failed) results[i] = summarise(&runs[i], cases[i].scene, context);
        if (!failed && runs[i].steps < runs[i].wanted_steps)
            fprintf(stderr, "warning: %s, %s: stopped at the limit of %d s, after %d of %d steps\n", cases[i].scene,
                    runs[i].engine->name, PEER_SECONDS, runs[i].steps, runs[i].wanted_steps);
        runs[i].engine->destroy(runs[i].state);
    }
    for (size_t i = 0; !failed && cases[count - 1].is_overhead && i + 1 < count; i++)
        results[i].ms -= results[count - 1].ms;
    lmb_free(NULL, runs);
    return !failed;
}
