#include "report.h"

#include <stdio.h>
#include <string.h>

/* limber's row with as many threads as a peer's, or else the scene's first. */
static const bench_result *to_compare_with(const bench_result *first, const bench_result *row) {
    for (const bench_result *ours = first; !row->has_memory && ours->has_memory; ours++)
        if (ours->threads == row->threads) return ours;
    return first;
}

void bench_print_table(const bench_result *results, size_t count) {
    printf("%-14s %-9s %-7s %7s %10s %9s %9s %6s  %s\n", "scene", "engine", "simd", "threads", "ms/step", "error", "kB",
           "allocs", "limber's speed");
    const bench_result *first = NULL;
    for (const bench_result *row = results; row < results + count; row++) {
        if (!first || strcmp(first->scene, row->scene) != 0) first = row;
        printf("%-14s %-9s %-7s %7u %10.4f %8.3f%%", row->scene, row->engine, row->simd, row->threads, row->ms,
               100 * row->error);
        if (row->has_memory)
            printf(" %9zu %6zu", row->bytes / 1000, row->allocations);
        else
            printf("%17s", "");
        if (row->has_memory && row->threads != first->threads)
            printf("  %.2fx its first row's", first->ms / row->ms);
        else if (row != first)
            printf("  %.2fx", row->ms / to_compare_with(first, row)->ms);
        putchar('\n');
    }
}

void bench_print_json(const bench_result *results, size_t count) {
    putchar('[');
    for (const bench_result *row = results; row < results + count; row++) {
        printf("%s\n  {\"scene\": \"%s\", \"engine\": \"%s\", \"simd\": \"%s\", \"threads\": %u, \"ms\": %.6g, ",
               row == results ? "" : ",", row->scene, row->engine, row->simd, row->threads, row->ms);
        if (isfinite(row->error))
            printf("\"error\": %.6g", row->error);
        else
            printf("\"error\": null");
        if (row->has_memory) printf(", \"bytes\": %zu, \"allocations\": %zu", row->bytes, row->allocations);
        putchar('}');
    }
    puts("\n]");
}
