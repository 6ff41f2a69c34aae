#ifndef LMB_DEFORM_WAVES_H
#define LMB_DEFORM_WAVES_H

#include "base/cpu.h"
#include "deform/streams.h"

/* A ripple's distance from its centre, in wavelengths, is measured from this far above it, which rounds off the point
 * that a cone would have. src/gl/shaders/waves.glsl has the same two numbers. */
#define LMB_RIPPLE_ROUNDING 0.25f
#define LMB_RIPPLE_CRESTS 3.0f

typedef struct lmb_wave_work {
    const lmb_wave_pose *pose;
    lmb_stream source[LMB_CHANNELS], out[LMB_CHANNELS];
} lmb_wave_work;

typedef struct lmb_wave_kernels {
    /* A range task over an `lmb_wave_work`. */
    void (*apply)(void *work, uint32_t first, uint32_t end);
} lmb_wave_kernels;

LMB_DECLARE_PER_SIMD(lmb_wave_kernels, lmb_wave_kernels);

#endif
