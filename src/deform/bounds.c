#include <limber/deform.h>

/* Four points are twelve floats, a loop that compilers turn into three vector minimums and maximums. */
static lmb_bounds packed_bounds(const lmb_vec3 *points, uint32_t count) {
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

lmb_bounds lmb_positions_bounds(const float *positions, uint32_t stride, uint32_t count) {
    if (!stride || stride == sizeof(lmb_vec3)) return packed_bounds((const lmb_vec3 *)positions, count);
    lmb_bounds bounds = lmb_bounds_empty();
    for (size_t v = 0; v < count; v++) {
        const float *p = positions + v * (stride / sizeof(float));
        bounds = lmb_bounds_with_point(bounds, lmb_v3(p[0], p[1], p[2]));
    }
    return bounds;
}
