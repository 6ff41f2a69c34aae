/* `cloth-64` at 1024 × 1024, in compute shaders. */
#ifndef BENCHMARK_GPU_CLOTH_H
#define BENCHMARK_GPU_CLOTH_H

#include "bench.h"

/* The first refuses a driver that runs on the CPU, and the second any other. Neither takes settings. */
extern const bench_engine cloth_on_gpu, cloth_on_software_driver;

#endif
