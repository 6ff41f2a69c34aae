#include "stage/arrays.h"

#include <limber/support.h>

/* One block, which the positions own. */
bool lmb_vertex_arrays_allocate(const lmb_context *context, uint32_t count, bool normals, bool tangents,
                                lmb_vertex_arrays *arrays, lmb_error *error) {
    size_t padded = (size_t)count + (16 - count % 16) % 16; /* Each array then starts on a cache line. */
    size_t vertex_size = (normals ? 2 : 1) * sizeof(lmb_vec3) + (tangents ? sizeof(lmb_vec4) : 0);
    lmb_vec3 *block = lmb_allocate(context, padded > count ? padded : count, vertex_size, error);
    if (!block) return false;
    *arrays = (lmb_vertex_arrays){block, normals ? block + padded : NULL,
                                  tangents ? (lmb_vec4 *)(block + (normals ? 2 : 1) * padded) : NULL};
    return true;
}

void lmb_vertex_arrays_free(const lmb_context *context, lmb_vertex_arrays *arrays) {
    lmb_free(context, arrays->positions);
    *arrays = (lmb_vertex_arrays){0};
}
