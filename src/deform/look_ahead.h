/* Keeps a skinner of many spans from waiting for memory. A span is written in an order that no cache can foresee, so
 * while one is skinned, the next is asked for in order. */
#ifndef LMB_DEFORM_LOOK_AHEAD_H
#define LMB_DEFORM_LOOK_AHEAD_H

#include "base/wide.h"
#include "deform/skinner.h"

/* Asks for an address's cache line. It is only a hint. */
#ifdef __GNUC__
#define LMB_PREFETCH(address) __builtin_prefetch(address)
#elif defined(LMB_CPU_X86)
#include <xmmintrin.h>
#define LMB_PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define LMB_PREFETCH(address) (void)(address)
#endif

/* How many bytes ahead records are asked for, and how many rows of each. The CPU finds any others by itself. */
enum { CACHE_LINE = 64, RECORD_LEAD = 1536, SHARED_ROWS_FETCHED = 12, MIXED_ROWS_FETCHED = 16 };

/* Not if the next span is left to another thread, whose lines we would be taking. */
static inline bool has_span_ahead(const lmb_skin_batch *batch, const lmb_skin_batch *last) {
    return last->first - batch->first >= LMB_SKIN_SPAN + batch->vertex_count + LMB_GROUP;
}

LMB_INLINE void fetch_record(const lmb_skin_word *record, size_t rows) {
    LMB_UNROLL
    for (size_t at = 0; at < rows * sizeof(lmb_wide); at += CACHE_LINE)
        LMB_PREFETCH((const char *)record + RECORD_LEAD + at);
}

/* Every other vertex reaches all the lines of the usual strides. A loop that fitted the stride costs more than it
 * saves. */
LMB_INLINE void fetch_stream(lmb_stream stream, size_t first) {
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i += 2) LMB_PREFETCH(stream.data + (first + i) * stream.stride);
}

#endif
