#include "worn/depth.h"

/* Van Oosterom and Strackee's formula, for a triangle seen from the origin. */
static double solid_angle(lmb_vec3 a, lmb_vec3 b, lmb_vec3 c) {
    float la = lmb_v3_length(a), lb = lmb_v3_length(b), lc = lmb_v3_length(c);
    return 2 * atan2f(lmb_v3_dot(a, lmb_v3_cross(b, c)),
                      la * lb * lc + lmb_v3_dot(a, b) * lc + lmb_v3_dot(b, c) * la + lmb_v3_dot(c, a) * lb);
}

static double distance_to_segment(lmb_vec3 a, lmb_vec3 b) {
    lmb_vec3 way = lmb_v3_unit(lmb_v3_sub(b, a));
    return lmb_v3_length(lmb_v3_add_scaled(a, way, lmb_clamp(-lmb_v3_dot(a, way), 0, lmb_v3_length(lmb_v3_sub(b, a)))));
}

static double distance_to_triangle(lmb_vec3 a, lmb_vec3 b, lmb_vec3 c) {
    lmb_vec3 up = lmb_v3_unit(lmb_v3_cross(lmb_v3_sub(b, a), lmb_v3_sub(c, a)));
    if (lmb_v3_dot(up, lmb_v3_cross(a, b)) > 0 && lmb_v3_dot(up, lmb_v3_cross(b, c)) > 0 &&
        lmb_v3_dot(up, lmb_v3_cross(c, a)) > 0)
        return fabsf(lmb_v3_dot(up, a));
    return fmin(distance_to_segment(a, b), fmin(distance_to_segment(b, c), distance_to_segment(c, a)));
}

double depth_inside(lmb_vec3 point, const lmb_vec3 *positions, const uint32_t *triangles, uint32_t triangle_count) {
    double angle = 0, nearest = INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (const uint32_t *t = triangles; t < triangles + 3 * (size_t)triangle_count; t += 3) {
            lmb_vec3 a = lmb_v3_sub(positions[t[0]], point), b = lmb_v3_sub(positions[t[1]], point);
            lmb_vec3 c = lmb_v3_sub(positions[t[2]], point);
            if (pass == 0)
                angle += solid_angle(a, b, c);
            else
                nearest = fmin(nearest, distance_to_triangle(a, b, c));
        }
        if (fabs(angle) < 2 * LMB_PI) return 0;
    }
    return nearest;
}
