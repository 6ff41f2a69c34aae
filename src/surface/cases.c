/* On each face of a cell, the surface cuts off each run of inside corners. That depends on the face alone, so the two
 * cells that share it agree, even where its inside corners are opposite. The cuts join into loops, which are filled. */
#include "surface/cases.h"

#include "base/check.h"

#include <string.h>

enum { NO_EDGE = 0xFF };

typedef struct cuts {
    uint8_t next[LMB_EDGE_NAMES];  /* Round a loop. */
    uint8_t faces[LMB_EDGE_NAMES]; /* A bit for each of the two that the edge is on. */
} cuts;

static uint8_t edge_between(int a, int b) { return (uint8_t)((a & b) + 8 * ((a ^ b) >> 1)); }

static void cut_face(int inside, int face, cuts *found) {
    int axis = face / 2, base = face % 2 << axis, u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
    /* Counter-clockwise from outside the cell. */
    int ring[4] = {base, base + (face % 2 ? u : v), base + u + v, base + (face % 2 ? v : u)};
    for (int i = 0; i < 4; i++) {
        uint8_t entry = edge_between(ring[i], ring[(i + 1) % 4]);
        found->faces[entry] |= (uint8_t)(1 << face);
        if (inside >> ring[i] & 1 || !(inside >> ring[(i + 1) % 4] & 1)) continue;
        int last = i + 1;
        while (inside >> ring[(last + 1) % 4] & 1) last++;
        found->next[entry] = edge_between(ring[last % 4], ring[(last + 1) % 4]);
    }
}

/* A diagonal that lay in a face could be the next cell's too, and would then be in four triangles. */
static bool fan_keeps_off_faces(const cuts *found, const uint8_t *loop, int length, int apex) {
    for (int i = 2; i < length - 1; i++)
        if (found->faces[loop[apex]] & found->faces[loop[(apex + i) % length]]) return false;
    return true;
}

static void fill_loop(cuts *found, uint8_t edge, lmb_cell_case *result) {
    uint8_t loop[12];
    int length = 0, apex = 0;
    while (found->next[edge] != NO_EDGE) {
        loop[length++] = edge;
        edge = found->next[edge];
        found->next[loop[length - 1]] = NO_EDGE;
    }
    while (apex < length && !fan_keeps_off_faces(found, loop, length, apex)) apex++;
    for (int i = 1; i < length - 1; i++) {
        LMB_ASSERT(apex < length && result->triangle_count < LMB_MOST_CASE_TRIANGLES);
        uint8_t *corners = result->edges + 3 * (size_t)result->triangle_count++;
        for (int c = 0; c < 3; c++) corners[c] = loop[(c ? apex + i + c - 1 : apex) % length];
    }
}

void lmb_derive_cases(lmb_cell_case cases[LMB_CASE_COUNT]) {
    for (int inside = 0; inside < LMB_CASE_COUNT; inside++) {
        cuts found = {0};
        memset(found.next, NO_EDGE, sizeof found.next);
        for (int face = 0; face < 6; face++) cut_face(inside, face, &found);
        cases[inside] = (lmb_cell_case){0};
        for (int edge = 0; edge < LMB_EDGE_NAMES; edge++) fill_loop(&found, (uint8_t)edge, &cases[inside]);
    }
}
