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

#if LMB_LANES > 4
/* In each quad of `a` and `b`, the two floats of lane 2 × half and then those of the next lane. */
LMB_INLINE lmb_wide lmb_x86_zip(lmb_wide a, lmb_wide b, size_t half) {
    return half ? LMB_X86(unpackhi_ps)(a, b) : LMB_X86(unpacklo_ps)(a, b);
}
#endif

/* Three floats a vertex. Lanes are in pairs if each odd one holds the vertex after its neighbour's. Stores are what the
 * wider sets run short of, and a pair with no room between takes half as many. */
LMB_INLINE void lmb_stream_store_three(lmb_stream stream, const uint32_t *vertices, bool in_pairs, lmb_wide3 value) {
#if LMB_LANES > 4
    if (in_pairs && stream.stride == sizeof(lmb_vec3)) {
        __m128 fronts[2][LMB_QUADS], backs[2][LMB_QUADS];
        LMB_UNROLL
        for (size_t half = 0; half < 2; half++) {
            lmb_wide xy = lmb_x86_zip(value.x, value.y, half), zx = lmb_x86_zip(value.z, value.x, half);
            lmb_x86_split(LMB_X86(shuffle_ps)(xy, zx, 0xC4), fronts[half]);
            lmb_x86_split(lmb_x86_zip(value.y, value.z, half), backs[half]);
        }
        LMB_UNROLL
        for (size_t i = 0; i < LMB_LANES / 2; i++) {
            float *pair = (float *)(stream.data + vertices[2 * i] * sizeof(lmb_vec3));
            _mm_storeu_ps(pair, fronts[i % 2][i / 2]);
            lmb_x86_store_pair(pair + 4, backs[i % 2][i / 2], 1);
        }
        return;
    }
#endif
    (void)in_pairs;
    lmb_stream_store(stream, LMB_POSITION, vertices, (lmb_wide4){value, value.x});
}

/* As `lmb_stream_store_six`, for lanes in pairs and no room between vertices. */
LMB_INLINE void lmb_stream_store_packed_pairs(char *data, const uint32_t *vertices, lmb_wide3 first, lmb_wide3 second) {
    const size_t stride = 2 * sizeof(lmb_vec3);
#if LMB_LANES > 4
    LMB_UNROLL
    for (size_t half = 0; half < 2; half++) {
        lmb_wide front = lmb_x86_zip(first.x, first.y, half), middle = lmb_x86_zip(first.z, second.x, half);
        lmb_wide back = lmb_x86_zip(second.y, second.z, half);
        const uint32_t *pairs = vertices + 2 * half;
#if LMB_LANES == 16
        /* Two floats move as one double. */
        LMB_UNROLL
        for (int64_t q = 0; q < 4; q++) {
            int64_t from = q / 2 * 4, at = q % 2 * 4;
            __m512i zip =
                _mm512_setr_epi64(from, from + 8, from + 1, from + 9, from + 2, from + 10, from + 3, from + 11);
            __m512i pick = _mm512_setr_epi64(at, at + 1, 2 * q + 8, at + 2, at + 3, 2 * q + 9, 0, 0);
            __m512d fours = _mm512_permutex2var_pd(_mm512_castps_pd(front), zip, _mm512_castps_pd(middle));
            __m512d pair = _mm512_permutex2var_pd(fours, pick, _mm512_castps_pd(back));
            _mm512_mask_storeu_ps(data + pairs[4 * q] * stride, 0xFFF, _mm512_castpd_ps(pair));
        }
#else
        lmb_wide quads[3] = {_mm256_shuffle_ps(front, middle, 0x44), _mm256_blend_ps(back, front, 0xCC),
                             _mm256_shuffle_ps(middle, back, 0xEE)};
        float *low = (float *)(data + pairs[0] * stride), *high = (float *)(data + pairs[4] * stride);
        lmb_w_store(low, _mm256_insertf128_ps(quads[0], _mm256_castps256_ps128(quads[1]), 1));
        lmb_w_store(high, _mm256_permute2f128_ps(quads[0], quads[1], 0x31));
        lmb_w_store_quads((float *[]){low + 8, high + 8}, 1, quads[2]);
#endif
    }
#else
    lmb_stream_store_six((lmb_stream){data, stride}, vertices, first, second);
#endif
}

#endif
