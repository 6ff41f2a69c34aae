#ifndef LMB_BASE_PREFETCH_H
#define LMB_BASE_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__) && defined(_M_X64)
#include <xmmintrin.h>
#endif

/* Asks for the cache line that many bytes on. It never faults, so the line may lie past the end of the array. */
static inline void lmb_prefetch(const void *from, size_t bytes) {
    const char *line = (const char *)((uintptr_t)from + bytes); /* NOLINT(performance-no-int-to-ptr) */
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(line);
#elif defined(_M_X64)
    _mm_prefetch(line, _MM_HINT_T0);
#else
    (void)line;
#endif
}

#endif
