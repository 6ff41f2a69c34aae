/* Keeps a skinner of many spans from waiting for memory. A span is written in an order that no cache can foresee, so
 * while one is skinned, the next is asked for in order. */
#ifndef LMB_DEFORM_LOOK_AHEAD_H
#define LMB_DEFORM_LOOK_AHEAD_H

#include "base/prefetch.h"
#include "base/wide.h"
#include "deform/skinner.h"

#define LMB_PREFETCH(address) lmb_prefetch(address, 0)

/* How many bytes ahead records are asked for, and how many rows of each. The CPU finds any others by itself. */
enum { CACHE_LINE = 64, RECORD_LEAD = 4096, CACHED_LEAD = 1024 };
enum { SHARED_ROWS_FETCHED = 10, TANGENT_ROWS_FETCHED = 2, MIXED_ROWS_FETCHED = 16 };

/* One line is asked for this much further on, so that its page's address is translated before the rest are wanted. */
enum { PAGE_LEAD = 12288 };

/* Not if the next span is left to another thread, whose lines we would be taking. */
static inline bool has_span_ahead(const lmb_skin_batch *batch, const lmb_skin_batch *last) {
    return last->first - batch->first >= LMB_SKIN_SPAN + batch->vertex_count + LMB_GROUP;
}

LMB_INLINE void fetch_lines(const void *from, size_t offset, size_t bytes) {
    LMB_UNROLL
    for (size_t at = 0; at < bytes; at += CACHE_LINE) lmb_prefetch(from, offset + at);
    lmb_prefetch(from, offset + PAGE_LEAD);
}

LMB_INLINE void fetch_record(const lmb_skin_word *record, size_t rows) {
    fetch_lines(record, RECORD_LEAD, rows * sizeof(lmb_wide));
}

/* Even a mesh that fits the outer caches is read a little faster when asked for. */
LMB_INLINE void fetch_cached_record(const lmb_skin_word *record) {
    LMB_UNROLL
    for (size_t at = 0; at < SHARED_ROWS_FETCHED * sizeof(lmb_wide); at += CACHE_LINE)
        lmb_prefetch(record, CACHED_LEAD + at);
}

/* Every other vertex reaches all the lines of the usual strides. A loop that fitted the stride costs more than it
 * saves. */
LMB_INLINE void fetch_stream(lmb_stream stream, size_t first) {
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i += 2) lmb_prefetch(stream.data, (first + i) * stream.stride);
}

#endif
