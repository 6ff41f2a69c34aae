#ifndef LMB_DEFORM_MORPHER_H
#define LMB_DEFORM_MORPHER_H

#include "base/cpu.h"
#include "deform/streams.h"

typedef struct lmb_morph_kernels {
    /* sums += weight × values. */
    void (*accumulate)(float *sums, const float *values, float weight, size_t count);
    /* Writes rest + differences for `count` vertices. Both are packed, and readable to
     * one float beyond; a difference has 3 floats, a rest value the channel's width. */
    void (*finish)(int channel, const float *rest, const float *differences, uint32_t count, lmb_stream out);
} lmb_morph_kernels;

LMB_DECLARE_PER_SIMD(lmb_morph_kernels, lmb_morph_kernels);

#endif
