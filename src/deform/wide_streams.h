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

/* Each vertex's `first`, and its `second` straight after. */
LMB_INLINE void lmb_stream_store_six(lmb_stream stream, const uint32_t *vertices, lmb_wide3 first, lmb_wide3 second) {
#if LMB_LANES > 4
    /* A vertex at a time, since x86 has too few registers for all the lanes' addresses. */
    lmb_wide rows[6] = {first.x,
                        first.y,
                        first.z,
                        second.x,
                        LMB_X86(unpacklo_ps)(second.y, second.z),
                        LMB_X86(unpackhi_ps)(second.y, second.z)};
    lmb_w_transpose(rows);
    __m128 quads[6][LMB_QUADS];
    LMB_UNROLL
    for (size_t row = 0; row < 6; row++) lmb_x86_split(rows[row], quads[row]);
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i++) {
        float *record = (float *)(stream.data + vertices[i] * stream.stride);
        _mm_storeu_ps(record, quads[i % 4][i / 4]);
        lmb_x86_store_pair(record + 4, quads[4 + i / 2 % 2][i / 4], i % 2);
    }
#else
    float *records[LMB_LANES];
    lmb_stream_locate(stream, vertices, records);
    lmb_w4_store_each(records, (lmb_wide4){first, second.x});
    LMB_UNROLL
    for (int i = 0; i < LMB_LANES; i++) records[i] += 4;
    lmb_w_store_pairs(records, second.y, second.z);
#endif
}

#endif
