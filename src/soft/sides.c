#include "soft/sides.h"

#include <stdlib.h>

static int compare_sides(const void *left, const void *right) {
    const lmb_side *a = left, *b = right;
    if (a->low != b->low) return a->low < b->low ? -1 : 1;
    if (a->high != b->high) return a->high < b->high ? -1 : 1;
    if (a->apex != b->apex) return a->apex < b->apex ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

lmb_side *lmb_sort_sides(const uint32_t *triangles, uint32_t triangle_count, lmb_arena *arena, lmb_error *error) {
    lmb_side *sides = lmb_arena_allocate(arena, triangle_count, 3 * sizeof *sides, error);
    if (!sides) return NULL;
    for (uint32_t t = 0; t < triangle_count; t++) {
        const uint32_t *corners = triangles + 3 * (size_t)t;
        for (size_t c = 0; c < 3; c++) {
            uint32_t from = corners[c], to = corners[(c + 1) % 3];
            sides[3 * (size_t)t + c] =
                (lmb_side){from < to ? from : to, from < to ? to : from, corners[(c + 2) % 3], t, from < to};
        }
    }
    qsort(sides, 3 * (size_t)triangle_count, sizeof *sides, compare_sides);
    return sides;
}
