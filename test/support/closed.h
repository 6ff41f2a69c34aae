/* Judges a list of triangles as the skin of a solid. */
#ifndef TEST_SUPPORT_CLOSED_H
#define TEST_SUPPORT_CLOSED_H

#include <limber/math.h>

typedef struct closed_surface {
    double volume; /* Positive if it is wound outwards. */
    int pieces;
    int euler; /* Vertices - edges + faces: 2 for each piece, less 2 for each handle. */
} closed_surface;

/* Fails the test unless every vertex is used, and every edge is in exactly two triangles, once each way. */
closed_surface expect_closed(const lmb_vec3 *positions, uint32_t vertex_count, const uint32_t *triangles,
                             uint32_t triangle_count);

#endif
