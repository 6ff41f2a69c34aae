#include "soft/worn/nearest.h"

#include "base/sort.h"

enum { LEAF_SIZE = 8 };

typedef struct builder {
    lmb_nearest_index *index;
    float *keys; /* Per triangle. */
    uint32_t *spare;
} builder;

static lmb_vec3 corner_of(const lmb_nearest_index *index, uint32_t triangle, int corner) {
    return index->positions[index->triangles[3 * (size_t)triangle + (size_t)corner]];
}

static bool has_lower_key(const void *keys, uint32_t a, uint32_t b) {
    return ((const float *)keys)[a] < ((const float *)keys)[b];
}

static void build_node(const builder *b, size_t node, uint32_t first, uint32_t count) {
    uint32_t *own = b->index->order + first;
    lmb_bounds box = lmb_bounds_empty();
    for (uint32_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++) box = lmb_bounds_with_point(box, corner_of(b->index, own[i], c));
    b->index->boxes[node] = box;
    if (count <= LEAF_SIZE) return;
    float longest = lmb_bounds_size(box);
    for (uint32_t i = 0; i < count; i++) {
        lmb_vec3 at = corner_of(b->index, own[i], 0);
        b->keys[own[i]] = box.max.x - box.min.x == longest ? at.x : box.max.y - box.min.y == longest ? at.y : at.z;
    }
    lmb_sort_stable(own, b->spare, count, has_lower_key, b->keys);
    build_node(b, 2 * node + 1, first, count / 2);
    build_node(b, 2 * node + 2, first + count / 2, count - count / 2);
}

bool lmb_nearest_index_build(lmb_nearest_index *index, lmb_arena *arena, lmb_error *error) {
    uint32_t count = index->triangle_count;
    size_t leaves = 1;
    while (leaves * LEAF_SIZE < count) leaves *= 2;
    builder b = {index, lmb_arena_allocate(arena, count, sizeof(float), error),
                 lmb_arena_allocate(arena, count, sizeof(uint32_t), error)};
    index->order = lmb_arena_allocate(arena, count, sizeof *index->order, error);
    index->boxes = lmb_arena_allocate(arena, 2 * leaves, sizeof *index->boxes, error);
    if (!b.keys || !b.spare || !index->order || !index->boxes) return false;
    for (uint32_t t = 0; t < count; t++) index->order[t] = t;
    build_node(&b, 0, 0, count);
    return true;
}

static void offer(lmb_nearest *best, lmb_nearest found) {
    found.distance = lmb_v3_length(found.gap);
    if (found.distance < best->distance) *best = found;
}

static void try_triangle(const lmb_nearest_index *index, uint32_t triangle, lmb_vec3 point, lmb_nearest *best) {
    lmb_vec3 arms[3];
    for (int c = 0; c < 3; c++) arms[c] = lmb_v3_sub(point, corner_of(index, triangle, c));
    lmb_vec3 face = lmb_face_vector(arms[0], arms[1], arms[2]), normal = lmb_v3_unit(face);
    float area = lmb_v3_length(face);
    lmb_nearest inside = {.triangle = triangle, .gap = lmb_v3_scale(normal, lmb_v3_dot(normal, arms[0]))};
    bool is_over = area > 0;
    for (int c = 0; c < 3; c++) {
        int next = (c + 1) % 3;
        float share = area > 0 ? lmb_v3_dot(normal, lmb_v3_cross(arms[c], arms[next])) / area : 0;
        inside.weights[(c + 2) % 3] = share;
        if (share > 0) continue;
        is_over = false;
        lmb_vec3 side = lmb_v3_sub(arms[c], arms[next]);
        float squared = lmb_v3_dot(side, side);
        float along = squared > 0 ? lmb_clamp(lmb_v3_dot(arms[c], side) / squared, 0, 1) : 0;
        lmb_nearest on_side = {.triangle = triangle, .gap = lmb_v3_add_scaled(arms[c], side, -along)};
        on_side.weights[c] = 1 - along;
        on_side.weights[next] = along;
        offer(best, on_side);
    }
    if (is_over) offer(best, inside);
}

static float box_distance(lmb_bounds box, lmb_vec3 point) {
    return lmb_v3_length(lmb_v3_sub(point, lmb_v3_min(lmb_v3_max(point, box.min), box.max)));
}

static void search(const lmb_nearest_index *index, size_t node, uint32_t first, uint32_t count, lmb_vec3 point,
                   lmb_nearest *best) {
    if (count <= LEAF_SIZE) {
        for (uint32_t i = first; i < first + count; i++) try_triangle(index, index->order[i], point, best);
        return;
    }
    const float gaps[2] = {box_distance(index->boxes[2 * node + 1], point),
                           box_distance(index->boxes[2 * node + 2], point)};
    for (uint32_t turn = 0; turn < 2; turn++) {
        uint32_t side = turn ^ (gaps[1] < gaps[0]);
        if (gaps[side] < best->distance)
            search(index, 2 * node + 1 + side, first + side * (count / 2), (count + side) / 2, point, best);
    }
}

lmb_nearest lmb_nearest_to(const lmb_nearest_index *index, lmb_vec3 point) {
    lmb_nearest best = {.triangle = LMB_NONE, .distance = INFINITY};
    search(index, 0, 0, index->triangle_count, point, &best);
    return best;
}

/* 1 if the ray leaves through the triangle, -1 if it enters, and 0 if it misses. */
static int crossing(const lmb_nearest_index *index, uint32_t triangle, lmb_vec3 point, lmb_vec3 way) {
    lmb_vec3 arms[3];
    for (int c = 0; c < 3; c++) arms[c] = lmb_v3_sub(corner_of(index, triangle, c), point);
    int side = lmb_v3_dot(arms[0], lmb_v3_cross(arms[1], arms[2])) > 0 ? 1 : -1;
    for (int c = 0; c < 3; c++)
        if (!((float)side * lmb_v3_dot(way, lmb_v3_cross(arms[c], arms[(c + 1) % 3])) > 0)) return 0;
    return side;
}

static int count_exits(const lmb_nearest_index *index, size_t node, uint32_t first, uint32_t count, lmb_vec3 point,
                       lmb_vec3 way) {
    lmb_vec3 center = lmb_bounds_center(index->boxes[node]);
    float aside = lmb_v3_length(lmb_v3_cross(lmb_v3_sub(center, point), way));
    if (!(aside <= lmb_v3_length(lmb_v3_sub(index->boxes[node].max, center)))) return 0;
    if (count > LEAF_SIZE)
        return count_exits(index, 2 * node + 1, first, count / 2, point, way) +
               count_exits(index, 2 * node + 2, first + count / 2, count - count / 2, point, way);
    int exits = 0;
    for (uint32_t i = first; i < first + count; i++) exits += crossing(index, index->order[i], point, way);
    return exits;
}

bool lmb_nearest_encloses(const lmb_nearest_index *index, lmb_vec3 point) {
    /* At right angles, and askew to the edges of anything modelled on a grid. */
    static const lmb_vec3 ways[3] = {{2, 3, 6}, {3, -6, 2}, {6, 2, -3}};
    for (int i = 0; i < 6; i++) {
        lmb_vec3 way = lmb_v3_scale(ways[i / 2], i % 2 ? 1.0f / 7 : -1.0f / 7);
        if (count_exits(index, 0, 0, index->triangle_count, point, way) <= 0) return false;
    }
    return true;
}
