#ifndef LMB_BASE_SORT_H
#define LMB_BASE_SORT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef bool lmb_precedes(const void *data, uint32_t a, uint32_t b);

/* A merge sort, so ties keep their order on every platform. `spare` has room for `count` items. */
static inline void lmb_sort_stable(uint32_t *items, uint32_t *spare, size_t count, lmb_precedes *precedes,
                                   const void *data) {
    for (size_t run = 1; run < count; run *= 2)
        for (size_t start = 0; start + run < count; start += 2 * run) {
            size_t left = 0, right = start + run, end = right + run < count ? right + run : count;
            if (!precedes(data, items[right], items[right - 1])) continue;
            memcpy(spare, items + start, run * sizeof *items);
            for (size_t to = start; left < run; to++)
                items[to] = right < end && precedes(data, items[right], spare[left]) ? items[right++] : spare[left++];
        }
}

#endif
