/* Moving wide floats to and from the caller's streams. Lane i is vertex `vertices[i]`; lanes may repeat a vertex. */
#ifndef LMB_DEFORM_WIDE_STREAMS_H
#define LMB_DEFORM_WIDE_STREAMS_H

#include "base/wide.h"
#include "deform/streams.h"

LMB_INLINE void lmb_stream_locate(lmb_stream stream, const uint32_t *vertices, float *records[LMB_LANES]) {
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) records[i] = (float *)(stream.data + vertices[i] * stream.stride);
}

LMB_INLINE lmb_wide4 lmb_stream_load(lmb_stream stream, int channel, const uint32_t *vertices) {
    float *records[LMB_LANES];
    lmb_stream_locate(stream, vertices, records);
    if (channel == LMB_TANGENT) return lmb_w4_load_each((const float *const *)records);
    return (lmb_wide4){lmb_w3_load_each((const float *const *)records), lmb_w_zero()};
}

LMB_INLINE void lmb_stream_store(lmb_stream stream, int channel, const uint32_t *vertices, lmb_wide4 value) {
    float *records[LMB_LANES];
    lmb_stream_locate(stream, vertices, records);
    if (channel == LMB_TANGENT)
        lmb_w4_store_each(records, value);
    else
        lmb_w3_store_each(records, value.xyz);
}

#endif
