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

/* Four points are twelve floats, a loop that compilers turn into three vector minimums and maximums. */
lmb_bounds lmb_bounds_of_points(const lmb_vec3 *points, uint32_t count) {
    float low[12], high[12];
    for (int i = 0; i < 12; i++) {
        low[i] = INFINITY;
        high[i] = -INFINITY;
    }
    uint32_t done = 0;
    for (; count - done >= 4; done += 4) {
        const float *values = (const float *)(points + done);
        for (int i = 0; i < 12; i++) {
            low[i] = lmb_min(values[i], low[i]);
            high[i] = lmb_max(values[i], high[i]);
        }
    }
    lmb_bounds bounds = lmb_bounds_empty();
    for (int i = 0; i < 12; i += 3)
        bounds = lmb_bounds_union(bounds,
                                  (lmb_bounds){{low[i], low[i + 1], low[i + 2]}, {high[i], high[i + 1], high[i + 2]}});
    for (; done < count; done++) bounds = lmb_bounds_with_point(bounds, points[done]);
    return bounds;
}
