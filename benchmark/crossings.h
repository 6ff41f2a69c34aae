/* Counts the edges that pass through faces, by a method that shares nothing with the library's. Tests use it too. */
#ifndef BENCHMARK_CROSSINGS_H
#define BENCHMARK_CROSSINGS_H

#include <limber/limber.h>

typedef struct crossing_count {
    uint32_t crossing, edges;
} crossing_count;

/* It is exact once the positions are rounded to a millionth of their extent. There are no `edges` if memory runs out.
 */
crossing_count count_mesh_crossings(const lmb_vec3 *positions, const uint32_t *triangles, size_t triangle_count);
/* Among the triangles of all these bodies' particles. */
crossing_count count_crossings(const lmb_world *world, const lmb_body_id *bodies, uint32_t body_count);

#endif
