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

/* In bytes. A stream with a longer stride is mostly of other things. */
enum { CACHE_LINE = 64, RECORD_LEAD = 1536, LONGEST_FETCHED_STRIDE = 128 };

typedef struct stream_list {
    lmb_stream streams[2 * LMB_CHANNELS];
    size_t count;
} stream_list;

/* A stream that is interleaved with one already listed comes with it. */
static inline void list_stream(stream_list *list, lmb_stream stream) {
    if (!stream.data || stream.stride > LONGEST_FETCHED_STRIDE) return;
    for (size_t i = 0; i < list->count; i++)
        if ((uintptr_t)stream.data - (uintptr_t)list->streams[i].data + stream.stride < 2 * stream.stride) return;
    list->streams[list->count++] = stream;
}

static inline void list_streams(stream_list *list, const lmb_skin_pass *pass) {
    list->count = 0;
    for (int c = 0; c < LMB_CHANNELS; c++) {
        list_stream(list, pass->out[c]);
        list_stream(list, pass->source[c]);
    }
}

/* Not if the next span is left to another thread, whose lines we would be taking. */
static inline bool has_span_ahead(const lmb_skin_batch *batch, const lmb_skin_batch *last) {
    return last->first - batch->first >= LMB_SKIN_SPAN + batch->vertex_count + LMB_GROUP;
}

LMB_INLINE void prefetch(const char *from, size_t bytes) {
    for (const char *end = from + bytes; from < end; from += CACHE_LINE) LMB_PREFETCH(from);
}

/* For the group whose records are these, and which has `first` vertices before it. */
LMB_INLINE void look_ahead(const stream_list *list, const lmb_skin_word *records, size_t rows, size_t first) {
    prefetch((const char *)records + RECORD_LEAD, rows * LMB_GROUP * sizeof *records);
    for (const lmb_stream *stream = list->streams; stream < list->streams + list->count; stream++)
        prefetch(stream->data + (first + LMB_SKIN_SPAN) * stream->stride, LMB_GROUP * stream->stride);
}

#endif
