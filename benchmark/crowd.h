/* Running foxes with default flesh and spring tails, on the stage, from their clip to their vertices. */
#ifndef BENCHMARK_CROWD_H
#define BENCHMARK_CROWD_H

#include "bench.h"

typedef struct crowd_scene {
    uint32_t foxes;
} crowd_scene;

extern const bench_engine crowd_limber;

/* Why the scene cannot run here, or NULL if it can. */
const char *crowd_missing(void);

#endif
