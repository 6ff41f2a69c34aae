#include "soft/fans.h"

#include "soft/lists.h"
#include "soft/word_pool.h"

#define SAME_NORMAL_COSINE 0.9999f
/* A cone's tip has a normal for every face; past this many, looking for a match is not worth its cost. */
enum { MOST_NORMALS_COMPARED = 32 };

lmb_frame lmb_fan_frame(const lmb_rest_shape *shape, uint32_t vertex, const lmb_vec4 *positions) {
    if (shape->fan_of[vertex] == LMB_NONE) return (lmb_frame){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    lmb_fan fan = lmb_fan_at(shape, vertex);
    lmb_vec3 center = lmb_xyz(positions[fan.center]), up = {0, 0, 0};
    for (size_t r = 0; r < fan.rim_count; r++) {
        lmb_rim rim = lmb_fan_rim(&fan, r);
        up = lmb_v3_add(up, lmb_face_vector(center, lmb_xyz(positions[rim.from]), lmb_xyz(positions[rim.to])));
    }
    up = lmb_v3_unit(up);
    lmb_vec3 side = lmb_v3_unit(lmb_v3_cross(up, lmb_v3_sub(lmb_xyz(positions[lmb_fan_rim(&fan, 0).from]), center)));
    if (!(lmb_v3_dot(side, side) > 0.5f)) return (lmb_frame){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return (lmb_frame){lmb_v3_cross(side, up), side, up};
}

/* Gives each vertex the first vertex with its place and normal. */
static void match_vertices(const lmb_rest_shape *shape, const lmb_buckets *by_particle, uint32_t *leader_of) {
    for (uint32_t p = 0; p < shape->view.particles.particle_count; p++) {
        uint32_t leaders[MOST_NORMALS_COMPARED], leader_count = 0;
        for (uint32_t i = by_particle->first[p]; i < by_particle->first[p + 1]; i++) {
            uint32_t v = by_particle->items[i], match = 0;
            while (match < leader_count && shape->normals &&
                   lmb_v3_dot(lmb_v3_unit(shape->normals[v]), lmb_v3_unit(shape->normals[leaders[match]])) <
                       SAME_NORMAL_COSINE)
                match++;
            leader_of[v] = match < leader_count ? leaders[match] : v;
            if (match == leader_count && leader_count < MOST_NORMALS_COMPARED) leaders[leader_count++] = v;
        }
    }
}

/* Lists a fan's far sides, all wound to face one way, with that of its largest triangle first. */
static uint32_t gather_rims(const lmb_rest_shape *shape, const lmb_soft_surface *surface, const uint32_t *corners,
                            uint32_t corner_count, uint32_t (*rims)[2]) {
    const lmb_vec3 *x = shape->view.particles.positions;
    uint32_t count = 0;
    float largest = 0;
    lmb_vec3 facing = {0, 0, 0};
    for (uint32_t i = 0; i < corner_count; i++) {
        uint32_t c[3], first = corners[i] - corners[i] % 3;
        for (uint32_t k = 0; k < 3; k++)
            c[k] = shape->view.embedding[surface->triangles[first + (corners[i] + k) % 3]].particles[0];
        lmb_vec3 face = lmb_face_vector(x[c[0]], x[c[1]], x[c[2]]);
        if (c[1] == c[2] || !(lmb_v3_length(face) > 0)) continue;
        bool reversed = lmb_v3_dot(face, facing) < 0;
        facing = lmb_v3_add_scaled(facing, face, reversed ? -1 : 1);
        uint32_t slot = lmb_v3_length(face) > largest ? 0 : count;
        largest = lmb_max(largest, lmb_v3_length(face));
        rims[count][0] = rims[slot][0];
        rims[count++][1] = rims[slot][1];
        rims[slot][0] = c[1 + reversed];
        rims[slot][1] = c[2 - reversed];
    }
    return count;
}

static lmb_vec3 into_frame(const lmb_frame *frame, lmb_vec3 v) {
    return lmb_v3_unit(lmb_v3(lmb_v3_dot(frame->x, v), lmb_v3_dot(frame->y, v), lmb_v3_dot(frame->z, v)));
}

static lmb_vec4 *rest_positions(const lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    const lmb_particles_desc *p = &shape->view.particles;
    lmb_vec4 *rest = lmb_arena_allocate(scratch, p->particle_count, sizeof *rest, error);
    for (uint32_t i = 0; rest && i < p->particle_count; i++) rest[i] = lmb_with_w(p->positions[i], 0);
    return rest;
}

bool lmb_leave_frames(lmb_rest_shape *shape, const lmb_rest_shape *from, const uint32_t *sources, lmb_arena *scratch,
                      lmb_error *error) {
    const lmb_vec4 *rest = rest_positions(from, scratch, error);
    if (!rest) return false;
    for (uint32_t v = 0, r = 0; v < shape->view.vertex_count; v++) {
        lmb_rider *rider = r < shape->rider_count && shape->riders[r].vertex == v ? &shape->riders[r++] : NULL;
        if (from->fan_of[sources[v]] == LMB_NONE) continue;
        lmb_frame frame = lmb_fan_frame(from, sources[v], rest);
        if (shape->normals) shape->normals[v] = lmb_frame_apply(&frame, shape->normals[v]);
        if (shape->tangents)
            shape->tangents[v] = lmb_with_w(lmb_frame_apply(&frame, lmb_xyz(shape->tangents[v])), shape->tangents[v].w);
        if (rider) rider->offset = lmb_frame_apply(&frame, rider->offset);
    }
    return true;
}

static bool express_in_frames(lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    const lmb_vec4 *rest = rest_positions(shape, scratch, error);
    if (!rest) return false;
    for (uint32_t v = 0; v < shape->view.vertex_count; v++) {
        if (shape->fan_of[v] == LMB_NONE) continue;
        lmb_frame frame = lmb_fan_frame(shape, v, rest);
        if (shape->normals) shape->normals[v] = into_frame(&frame, shape->normals[v]);
        if (shape->tangents)
            shape->tangents[v] = lmb_with_w(into_frame(&frame, lmb_xyz(shape->tangents[v])), shape->tangents[v].w);
    }
    for (uint32_t r = 0; r < shape->rider_count; r++) {
        lmb_rider *rider = &shape->riders[r];
        if (shape->fan_of[rider->vertex] == LMB_NONE) continue;
        lmb_frame frame = lmb_fan_frame(shape, rider->vertex, rest);
        rider->offset = lmb_v3_scale(into_frame(&frame, rider->offset), lmb_v3_length(rider->offset));
    }
    return true;
}

/* From rims that follow a spare word, which it overwrites. */
static uint32_t keep_fan(lmb_word_pool *pool, uint32_t center, uint32_t *words, uint32_t rim_count) {
    if (!rim_count) return LMB_NONE;
    uint32_t *rims = words + 1;
    bool wide = false;
    for (size_t i = 0; i < 2 * (size_t)rim_count; i++) {
        rims[i] += LMB_NARROW_RIM_BIAS - center;
        wide |= rims[i] > 0xFFFF;
    }
    for (size_t r = 0; r < rim_count && !wide; r++) rims[r] = rims[2 * r] | rims[2 * r + 1] << 16;
    words[0] = rim_count << 1 | wide;
    return lmb_word_pool_add(pool, words, 1 + (rim_count << wide));
}

bool lmb_build_fans(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_arena *scratch, lmb_error *error) {
    if (!shape->normals && !shape->tangents && !shape->rider_count) return true;
    const lmb_embedding *embedding = shape->view.embedding;
    uint32_t count = surface->vertex_count, particle_count = shape->view.particles.particle_count;
    size_t corner_count = 3 * (size_t)surface->triangle_count;
    uint32_t *keys = lmb_arena_allocate(scratch, 2 * corner_count + count, sizeof *keys, error);
    uint32_t *leader_of = lmb_arena_allocate(scratch, (size_t)count + particle_count, sizeof *leader_of, error);
    shape->fan_of = lmb_arena_allocate(&shape->arena, count, sizeof *shape->fan_of, error);
    lmb_word_pool pool;
    if (!keys || !leader_of || !shape->fan_of ||
        !lmb_word_pool_start(&pool, count, 2 * corner_count + count, scratch, error))
        return false;

    lmb_buckets by_particle, by_fan;
    for (uint32_t v = 0; v < count; v++) keys[v] = embedding[v].particles[0];
    if (!lmb_buckets_build(&by_particle, keys, count, particle_count, scratch, error)) return false;
    match_vertices(shape, &by_particle, leader_of);
    for (size_t i = 0; i < corner_count; i++) keys[i] = leader_of[surface->triangles[i]];
    if (!lmb_buckets_build(&by_fan, keys, corner_count, count, scratch, error)) return false;

    uint32_t *fan_at = leader_of + count; /* A rider has no triangles, so it turns with a fan at its particle. */
    for (uint32_t p = 0; p < particle_count; p++) fan_at[p] = LMB_NONE;
    for (uint32_t v = 0; v < count; v++) {
        uint32_t first = by_fan.first[v], center = embedding[v].particles[0];
        uint32_t rim_count =
            gather_rims(shape, surface, by_fan.items + first, by_fan.first[v + 1] - first, (uint32_t(*)[2])(keys + 1));
        shape->fan_of[v] = leader_of[v] == v ? keep_fan(&pool, center, keys, rim_count) : shape->fan_of[leader_of[v]];
        if (rim_count) fan_at[center] = shape->fan_of[v];
    }
    for (uint32_t r = 0; r < shape->rider_count; r++)
        shape->fan_of[shape->riders[r].vertex] = fan_at[embedding[shape->riders[r].vertex].particles[0]];
    shape->fans = lmb_arena_copy(&shape->arena, pool.words, pool.count, sizeof *pool.words, error);
    return shape->fans && express_in_frames(shape, scratch, error);
}
