#include "overlap.h"

static bool has_face(const uint32_t tetrahedron[4], const uint32_t face[3]) {
    int shared = 0;
    for (int i = 0; i < 12; i++) shared += tetrahedron[i / 3] == face[i % 3];
    return shared == 3;
}

uint32_t outer_faces(const uint32_t *tetrahedra, uint32_t count, uint32_t *triangles) {
    uint32_t kept = 0;
    for (size_t f = 0; f < 4 * (size_t)count; f++) {
        uint32_t *face = triangles + 3 * (size_t)kept, owners = 0;
        for (size_t c = 0; c < 3; c++) face[c] = tetrahedra[f - f % 4 + (f + c) % 4];
        for (size_t t = 0; t < count; t++) owners += has_face(tetrahedra + 4 * t, face);
        kept += owners == 1;
    }
    return kept;
}

static lmb_vec3 corner(const closed_surface *surface, size_t triangle, int c) {
    return surface->positions[surface->triangles[3 * triangle + c % 3]];
}

static bool crosses_oddly(const closed_surface *surface, lmb_vec3 point, lmb_vec3 ray) {
    bool inside = false;
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        lmb_vec3 a = lmb_v3_sub(corner(surface, t, 0), point), b = lmb_v3_sub(corner(surface, t, 1), point);
        lmb_vec3 c = lmb_v3_sub(corner(surface, t, 2), point), across = lmb_v3_cross(a, b);
        bool side = lmb_v3_dot(across, c) > 0;
        inside ^= (lmb_v3_dot(across, ray) > 0) == side && (lmb_v3_dot(lmb_v3_cross(b, c), ray) > 0) == side &&
                  (lmb_v3_dot(lmb_v3_cross(c, a), ray) > 0) == side;
    }
    return inside;
}

/* Along rays that no mesh here is aligned with. Among a million points, one ray is bound to graze an edge and miscount.
 */
static bool is_inside(const closed_surface *surface, lmb_vec3 point) {
    return crosses_oddly(surface, point, lmb_v3(0.3713f, 0.8191f, 0.4373f)) &&
           crosses_oddly(surface, point, lmb_v3(-0.7507f, -0.2819f, 0.5974f));
}

static float distance_to_triangle(const closed_surface *surface, uint32_t t, lmb_vec3 point) {
    lmb_vec3 first = corner(surface, t, 0);
    lmb_vec3 normal = lmb_v3_cross(lmb_v3_sub(corner(surface, t, 1), first), lmb_v3_sub(corner(surface, t, 2), first));
    float nearest = INFINITY;
    bool over_it = true;
    for (int c = 0; c < 3; c++) {
        lmb_vec3 side = lmb_v3_sub(corner(surface, t, c + 1), corner(surface, t, c));
        lmb_vec3 way = lmb_v3_sub(point, corner(surface, t, c));
        float along = lmb_clamp(lmb_v3_dot(way, side) / lmb_max(lmb_v3_dot(side, side), 1e-20f), 0, 1);
        nearest = lmb_min(nearest, lmb_v3_length(lmb_v3_add_scaled(way, side, -along)));
        over_it &= lmb_v3_dot(lmb_v3_cross(side, way), normal) > 0;
    }
    return over_it ? fabsf(lmb_v3_dot(lmb_v3_sub(point, first), lmb_v3_unit(normal))) : nearest;
}

static float depth_inside(const closed_surface *surface, lmb_vec3 point) {
    if (!is_inside(surface, point)) return 0;
    float depth = INFINITY;
    for (uint32_t t = 0; t < surface->triangle_count; t++)
        depth = lmb_min(depth, distance_to_triangle(surface, t, point));
    return depth;
}

static lmb_bounds bounds_of(const closed_surface *surface) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i++)
        bounds = lmb_bounds_with_point(bounds, surface->positions[surface->triangles[i]]);
    return bounds;
}

static bool boxes_meet(lmb_bounds a, lmb_bounds b) {
    return !lmb_bounds_is_empty((lmb_bounds){lmb_v3_max(a.min, b.min), lmb_v3_min(a.max, b.max)});
}

static float reach_into(const closed_surface *own, const closed_surface *other, lmb_bounds box, int samples) {
    float deepest = 0;
    for (uint32_t t = 0; t < own->triangle_count; t++)
        for (int i = 0; i < 3 * samples; i++) {
            lmb_vec3 from = corner(own, t, i % 3), side = lmb_v3_sub(corner(own, t, i % 3 + 1), from);
            int along = i / 3;
            /* Spaced so that the triangle across the side, which runs the other way, falls between these. */
            lmb_vec3 point = lmb_v3_add_scaled(from, side, (float)along / ((float)samples - 0.5f));
            if (boxes_meet(box, (lmb_bounds){point, point})) deepest = lmb_max(deepest, depth_inside(other, point));
        }
    return deepest;
}

float deepest_reach(const closed_surface *own, const closed_surface *other, int samples) {
    return reach_into(own, other, bounds_of(other), samples);
}

float deepest_overlap(const closed_surface *surfaces, uint32_t count, int samples) {
    float deepest = 0;
    for (uint32_t b = 0; b < count; b++) {
        lmb_bounds box = bounds_of(&surfaces[b]);
        for (uint32_t a = 0; a < count; a++)
            if (a != b && boxes_meet(box, bounds_of(&surfaces[a])))
                deepest = lmb_max(deepest, reach_into(&surfaces[a], &surfaces[b], box, samples));
    }
    return deepest;
}
