/* The sides of a list of triangles, sorted so that those along one edge are adjacent. */
#ifndef LMB_SOFT_SIDES_H
#define LMB_SOFT_SIDES_H

#include <limber/support.h>

typedef struct lmb_side {
    uint32_t low, high; /* The edge's ends. */
    uint32_t apex;      /* The triangle's third corner. */
    uint32_t triangle;
    bool rising; /* The triangle runs from low to high. */
} lmb_side;

/* Three per triangle, in order of low, high, apex and triangle. */
lmb_side *lmb_sort_sides(const uint32_t *triangles, uint32_t triangle_count, lmb_arena *arena, lmb_error *error);

/* The first side after `first` that is along another edge. */
static inline size_t lmb_edge_end(const lmb_side *sides, size_t first, size_t count) {
    size_t end = first + 1;
    while (end < count && sides[end].low == sides[first].low && sides[end].high == sides[first].high) end++;
    return end;
}

#endif
