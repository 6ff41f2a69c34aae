#include "meter.h"

#include <stdlib.h>

static void *allocate(void *user, size_t size) {
    meter *counts = user;
    void *block = malloc(size);
    counts->allocations++;
    if (block) counts->bytes += size;
    return block;
}

static void release(void *user, void *block, size_t size) {
    ((meter *)user)->bytes -= size;
    free(block);
}

lmb_allocator metered_allocator(meter *counts) { return (lmb_allocator){allocate, release, counts}; }
