/* One of an FBX's animation curves, and keys that follow it when they are joined by straight lines. */
#ifndef LIMBER_IO_ASSIMP_CURVE_H
#define LIMBER_IO_ASSIMP_CURVE_H

#include <stddef.h>
#include <stdint.h>

typedef struct lmb_fbx_key {
    double time; /* In the format's ticks. */
    double value;
    uint32_t flags;
    /* The bits of floats: the slope out of this key and that into the next, and then the weights of both. */
    uint32_t data[3];
} lmb_fbx_key;

/* Returns how many keys it takes, which is `count` if these will do. `times` and `values` may both be NULL. */
uint64_t lmb_fbx_trace_curve(const lmb_fbx_key *keys, size_t count, double *times, double *values);

#endif
