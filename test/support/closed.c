#include "support/closed.h"

#include "support/expect.h"

#include <stdlib.h>

enum { MOST_NEIGHBORS = 32 };

typedef struct corner {
    uint32_t leads_to[MOST_NEIGHBORS], count, parent;
} corner;

static int edges_from(const corner *from, uint32_t to) {
    int count = 0;
    for (uint32_t i = 0; i < from->count; i++) count += from->leads_to[i] == to;
    return count;
}

static uint32_t root_of(corner *corners, uint32_t v) {
    while (corners[v].parent != v) v = corners[v].parent = corners[corners[v].parent].parent;
    return v;
}

closed_surface expect_closed(const lmb_vec3 *positions, uint32_t vertex_count, const uint32_t *triangles,
                             uint32_t triangle_count) {
    closed_surface result = {.euler = (int)vertex_count - (int)triangle_count / 2};
    corner *corners = calloc(vertex_count + 1, sizeof *corners);
    expect(corners);
    for (uint32_t v = 0; v < vertex_count; v++) corners[v].parent = v;
    for (size_t face = 0; face < triangle_count; face++) {
        const uint32_t *t = triangles + 3 * face;
        lmb_vec3 at[3];
        for (int c = 0; c < 3; c++) {
            uint32_t from = t[c], to = t[(c + 1) % 3];
            expect(from < vertex_count && to < vertex_count && from != to && corners[from].count < MOST_NEIGHBORS);
            corners[from].leads_to[corners[from].count++] = to;
            uint32_t root = root_of(corners, to);
            corners[root_of(corners, from)].parent = root;
            at[c] = lmb_v3_sub(positions[from], positions[0]);
        }
        result.volume += lmb_v3_dot(at[0], lmb_v3_cross(lmb_v3_sub(at[1], at[0]), lmb_v3_sub(at[2], at[0]))) / 6.0;
    }
    for (uint32_t v = 0; v < vertex_count; v++) {
        expect_that(corners[v].count >= 3, "vertex %u is in %u triangles", v, corners[v].count);
        for (uint32_t i = 0; i < corners[v].count; i++) {
            uint32_t to = corners[v].leads_to[i];
            expect_that(edges_from(&corners[v], to) == 1 && edges_from(&corners[to], v) == 1,
                        "the edge from %u to %u is not in exactly two triangles", v, to);
        }
        result.pieces += corners[v].parent == v;
    }
    free(corners);
    return result;
}
