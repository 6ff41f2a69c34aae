/* Points against a mesh collider's triangles. */
#include "soft/collider/triangles.h"

/* As shares of the thinnest gap: how far past its sides a triangle still blocks, which seals the seams, and how near
 * its plane a point is on neither side. */
#define SEAM 0.5f
#define IN_PLANE 0.05f
/* A patch reaches this many of the point's present moves further, and this many of the thinnest gap. */
#define PATCH_MOVES 8.0f
#define PATCH_GAPS 4.0f

static lmb_vec3 from_corner(const lmb_facet_view *view, lmb_vec3 corner, lmb_vec3 point) {
    return lmb_v3((float)(view->origin[0] - corner.x + point.x), (float)(view->origin[1] - corner.y + point.y),
                  (float)(view->origin[2] - corner.z + point.z));
}

static float origin_height(const lmb_facet_view *view, const lmb_facet *facet) {
    lmb_vec3 corner = facet->corners[0], n = facet->normal;
    return (float)((view->origin[0] - corner.x) * n.x + (view->origin[1] - corner.y) * n.y +
                   (view->origin[2] - corner.z) * n.z);
}

static bool is_over(const lmb_facet_view *view, const lmb_facet *facet, lmb_vec3 point, float beyond) {
    for (int c = 0; c < 3; c++)
        if (lmb_v3_dot(from_corner(view, facet->corners[c], point), facet->inwards[c]) < -beyond - facet->slack)
            return false;
    return true;
}

typedef struct cast {
    const lmb_facet_view *view;
    lmb_vec3 from, to;
    float gap;
    lmb_facet_hit hit;
    float when; /* The share of the way at which it would reach that triangle itself. */
} cast;

static void try_facet(cast *c, uint32_t index) {
    const lmb_facet *facet = &c->view->mesh->facets[index];
    float base = origin_height(c->view, facet), from = base + lmb_v3_dot(c->from, facet->normal), deciding = from;
    if (fabsf(from) < IN_PLANE * c->view->thinnest)
        deciding = base + lmb_v3_dot(c->view->home, facet->normal) + IN_PLANE * c->view->thinnest;
    float side = deciding < 0 ? -1.0f : 1.0f, to = side * (base + lmb_v3_dot(c->to, facet->normal));
    if (to >= c->gap) return;
    from *= side;
    float when = from > to ? lmb_max(from, 0) / (from - to) : INFINITY;
    if (c->hit.facet && when >= c->when) return;
    lmb_vec3 at = to < 0 && when < 1 ? lmb_v3_add_scaled(c->from, lmb_v3_sub(c->to, c->from), when) : c->to;
    if (!is_over(c->view, facet, at, SEAM * c->view->thinnest)) return;
    c->hit = (lmb_facet_hit){facet, lmb_v3_scale(facet->normal, side), from, to};
    c->when = when;
}

static bool holds(lmb_bounds outer, lmb_bounds inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

static void gather(const lmb_facet_view *view, lmb_facet_patch *patch, lmb_bounds box) {
    patch->box = box;
    patch->count = 0;
    box = lmb_bvh_move(box, view->origin);
    for (uint32_t cursor = 0, i; (i = lmb_bvh_next(&view->mesh->tree, box, &cursor)) != LMB_NONE;) {
        if (patch->count++ == LMB_PATCH_FACETS) return;
        patch->facets[patch->count - 1] = i;
    }
}

lmb_facet_hit lmb_facets_cast(const lmb_facet_view *view, lmb_facet_patch *patch, lmb_vec3 from, lmb_vec3 to,
                              float gap) {
    cast c = {.view = view, .from = from, .to = to, .gap = gap};
    lmb_bounds way = {lmb_v3_min(from, to), lmb_v3_max(from, to)}, box = lmb_bvh_grow(way, gap + view->thinnest);
    if (patch && !holds(patch->box, box))
        gather(view, patch, lmb_bvh_grow(box, PATCH_MOVES * lmb_bounds_size(way) + PATCH_GAPS * view->thinnest));
    if (patch && patch->count <= LMB_PATCH_FACETS) {
        for (uint32_t i = 0; i < patch->count; i++) try_facet(&c, patch->facets[i]);
        return c.hit;
    }
    box = lmb_bvh_move(box, view->origin);
    for (uint32_t cursor = 0, i; (i = lmb_bvh_next(&view->mesh->tree, box, &cursor)) != LMB_NONE;) try_facet(&c, i);
    return c.hit;
}

static lmb_bounds box_round(const lmb_facet_view *view, lmb_vec3 point, float reach) {
    return lmb_bvh_move(lmb_bvh_grow((lmb_bounds){point, point}, reach), view->origin);
}

bool lmb_facets_may_be_near(const lmb_facet_view *view, lmb_vec3 point, float reach) {
    lmb_bounds box = box_round(view, point, reach);
    for (uint32_t cursor = 0, i; (i = lmb_bvh_next(&view->mesh->tree, box, &cursor)) != LMB_NONE;) {
        const lmb_facet *facet = &view->mesh->facets[i];
        if (fabsf(origin_height(view, facet) + lmb_v3_dot(point, facet->normal)) < reach) return true;
    }
    return false;
}

lmb_vec3 lmb_facets_normal(const lmb_facet_view *view, lmb_vec3 point, float reach, float *distance) {
    lmb_bounds box = box_round(view, point, reach);
    lmb_vec3 normal = {0, 1, 0};
    *distance = INFINITY;
    for (uint32_t cursor = 0, i; (i = lmb_bvh_next(&view->mesh->tree, box, &cursor)) != LMB_NONE;) {
        const lmb_facet *facet = &view->mesh->facets[i];
        float height = origin_height(view, facet) + lmb_v3_dot(point, facet->normal);
        lmb_vec3 away = lmb_v3_scale(facet->normal, height), ways[3];
        if (!is_over(view, facet, point, 0)) {
            for (int c = 0; c < 3; c++) ways[c] = from_corner(view, facet->corners[c], point);
            away = lmb_mix_corners(ways, lmb_nearest_on_triangle(ways, lmb_v3(0, 0, 0)));
        }
        float length = lmb_v3_length(away);
        if (length >= lmb_min(*distance, reach)) continue;
        *distance = length;
        normal = length > 0 ? lmb_v3_scale(away, 1 / length) : facet->normal;
    }
    return normal;
}

lmb_vec3 lmb_nearest_on_triangle(const lmb_vec3 corners[3], lmb_vec3 point) {
    lmb_vec3 u = lmb_v3_sub(corners[1], corners[0]), v = lmb_v3_sub(corners[2], corners[0]);
    lmb_vec3 to = lmb_v3_sub(point, corners[0]), across = lmb_v3_cross(u, v);
    float area = lmb_v3_dot(across, across);
    float second = lmb_v3_dot(lmb_v3_cross(to, v), across), third = lmb_v3_dot(lmb_v3_cross(u, to), across);
    if (area > 0 && second >= 0 && third >= 0 && second + third <= area)
        return lmb_v3(1 - (second + third) / area, second / area, third / area);
    lmb_vec3 best = {1, 0, 0};
    float least = INFINITY;
    for (int c = 0; c < 3; c++) {
        lmb_vec3 side = lmb_v3_sub(corners[(c + 1) % 3], corners[c]), way = lmb_v3_sub(point, corners[c]);
        float squared = lmb_v3_dot(side, side), t = squared > 0 ? lmb_clamp(lmb_v3_dot(way, side) / squared, 0, 1) : 0;
        way = lmb_v3_add_scaled(way, side, -t);
        if (lmb_v3_dot(way, way) >= least) continue;
        least = lmb_v3_dot(way, way);
        best = c == 0 ? lmb_v3(1 - t, t, 0) : c == 1 ? lmb_v3(0, 1 - t, t) : lmb_v3(t, 0, 1 - t);
    }
    return best;
}
