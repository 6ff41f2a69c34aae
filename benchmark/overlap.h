/* How far one closed surface reaches into another, by brute force. It shares nothing with the library's contacts. */
#ifndef BENCH_OVERLAP_H
#define BENCH_OVERLAP_H

#include <limber/math.h>

typedef struct closed_surface {
    const lmb_vec3 *positions;
    const uint32_t *triangles;
    uint32_t triangle_count;
} closed_surface;

/* Writes the faces that only one of the tetrahedra has, which are at most four each, and returns how many. */
uint32_t outer_faces(const uint32_t *tetrahedra, uint32_t count, uint32_t *triangles);
/* At `samples` points along each side of each triangle. `own` need not be closed. */
float deepest_reach(const closed_surface *own, const closed_surface *other, int samples);
/* The deepest that any reaches into another. */
float deepest_overlap(const closed_surface *surfaces, uint32_t count, int samples);

#endif
