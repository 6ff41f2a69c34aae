#ifndef BENCHMARK_REPORT_H
#define BENCHMARK_REPORT_H

#include "run.h"

void bench_print_table(const bench_result *results, size_t count);
void bench_print_json(const bench_result *results, size_t count);

#endif
