/* limber-bench: times limber beside its peers. */
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

typedef struct options {
    bench_plan plan;
    bool json, help;
    char **scenes; /* None means all those with peers. */
    int scene_count;
} options;

static bool same(const char *a, const char *b) { return strcmp(a, b) == 0; }

/* How many cases from `first` on belong to its scene. */
static size_t scene_size(size_t first) {
    size_t end = first + 1;
    while (end < bench_case_count && same(bench_cases[end].scene, bench_cases[first].scene)) end++;
    return end - first;
}

static void print_usage(FILE *to) {
    fputs("usage: limber-bench [SCENE...] [--simd ISA] [--threads N[,N...]] [--node] [--json]\nscenes:", to);
    for (size_t i = 0; i < bench_case_count; i += scene_size(i)) fprintf(to, " %s", bench_cases[i].scene);
    fputs("\ninstruction sets:", to);
    for (lmb_simd simd = LMB_SIMD_BEST; lmb_simd_name(simd); simd++)
        if (lmb_simd_available(simd)) fprintf(to, " %s", lmb_simd_name(simd));
    fputc('\n', to);
}

static bool parse_simd(const char *text, lmb_simd *simd, lmb_error *error) {
    for (*simd = LMB_SIMD_BEST; lmb_simd_name(*simd); ++*simd)
        if (same(text, lmb_simd_name(*simd))) return true;
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "--simd is \"%s\"; expected an instruction set", text);
}

static bool parse_threads(const char *text, bench_plan *plan, lmb_error *error) {
    long long most = lmb_context_limits(NULL).threads;
    const char *next = text;
    for (plan->thread_count_count = 0; plan->thread_count_count < BENCH_MOST_THREAD_COUNTS;) {
        char *end;
        long long number = strtoll(next, &end, 10);
        if (number < 1 || number > most) break;
        plan->thread_counts[plan->thread_count_count++] = (uint32_t)number;
        if (!*end) return true;
        if (*end != ',') break;
        next = end + 1;
    }
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                    "--threads is \"%s\"; expected a number from 1 to %lld, or up to %d with commas between", text,
                    most, BENCH_MOST_THREAD_COUNTS);
}

static bool parse_scene(char *text, options *chosen, lmb_error *error) {
    chosen->scenes[chosen->scene_count++] = text;
    for (size_t i = 0; i < bench_case_count; i++)
        if (same(text, bench_cases[i].scene)) return true;
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "unknown %s \"%s\"", text[0] == '-' ? "option" : "scene", text);
}

/* The scenes' names are moved to the front of `words`. */
static bool parse(char **words, int count, options *chosen, lmb_error *error) {
    *chosen = (options){.plan = {.thread_counts = {1}, .thread_count_count = 1}, .scenes = words};
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        if (same(words[i], "--json"))
            chosen->json = true;
        else if (same(words[i], "--node"))
            chosen->plan.with_node = true;
        else if (same(words[i], "--help") || same(words[i], "-h"))
            chosen->help = true;
        else if (same(words[i], "--simd"))
            ok = parse_simd(++i < count ? words[i] : "", &chosen->plan.simd, error);
        else if (same(words[i], "--threads"))
            ok = parse_threads(++i < count ? words[i] : "", &chosen->plan, error);
        else
            ok = parse_scene(words[i], chosen, error);
    }
    return ok;
}

static bool is_chosen(const options *chosen, const bench_case *first) {
    for (int i = 0; i < chosen->scene_count; i++)
        if (same(chosen->scenes[i], first->scene)) return true;
    if (chosen->scene_count || first->only_by_name) return false;
    const char *missing = first->missing ? first->missing() : NULL;
    if (missing) fprintf(stderr, "warning: skipping %s: %s\n", first->scene, missing);
    return !missing;
}

static bool run_and_report(const options *chosen, lmb_error *error) {
    bench_result *results =
        lmb_allocate(NULL, bench_case_count * chosen->plan.thread_count_count, sizeof *results, error);
    size_t count = 0;
    bool ok = results != NULL;
    for (size_t i = 0; ok && i < bench_case_count; i += scene_size(i))
        if (is_chosen(chosen, &bench_cases[i]))
            ok = bench_run_scene(bench_cases + i, scene_size(i), &chosen->plan, results, &count, error);
    if (ok) (chosen->json ? bench_print_json : bench_print_table)(results, count);
    lmb_free(NULL, results);
    return ok && (fflush(stdout) == 0 || LMB_FAIL(error, LMB_ERROR_FILE, "cannot write the results"));
}

int main(int argc, char **argv) {
    options chosen;
    lmb_error error;
    if (!parse(argv + 1, argc - 1, &chosen, &error)) {
        fprintf(stderr, "limber-bench: %s\n", error.message);
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (chosen.help) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    bool ok = run_and_report(&chosen, &error);
    if (!ok) fprintf(stderr, "limber-bench: %s\n", error.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
