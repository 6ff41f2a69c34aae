#include "report.h"

#include <stdio.h>
#include <string.h>

void bench_print_table(const bench_result *results, size_t count) {
    printf("%-14s %-8s %-7s %7s %10s %9s  %s\n", "scene", "engine", "simd", "threads", "ms/step", "error",
           "limber's speed");
    const bench_result *ours = NULL;
    for (const bench_result *row = results; row < results + count; row++) {
        if (!ours || strcmp(ours->scene, row->scene) != 0) ours = row;
        printf("%-14s %-8s %-7s %7u %10.4f %8.3f%%", row->scene, row->engine, row->simd, row->threads, row->ms,
               100 * row->error);
        if (row != ours) printf("  %.2fx", row->ms / ours->ms);
        putchar('\n');
    }
}

void bench_print_json(const bench_result *results, size_t count) {
    putchar('[');
    for (const bench_result *row = results; row < results + count; row++) {
        printf("%s\n  {\"scene\": \"%s\", \"engine\": \"%s\", \"simd\": \"%s\", \"threads\": %u, \"ms\": %.6g, ",
               row == results ? "" : ",", row->scene, row->engine, row->simd, row->threads, row->ms);
        if (isfinite(row->error))
            printf("\"error\": %.6g}", row->error);
        else
            printf("\"error\": null}");
    }
    puts("\n]");
}
