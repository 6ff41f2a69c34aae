/* An allocator that keeps count. */
#ifndef BENCHMARK_METER_H
#define BENCHMARK_METER_H

#include <limber/base.h>

typedef struct meter {
    size_t bytes, allocations;
} meter;

lmb_allocator metered_allocator(meter *counts);

#endif
