#include "soft/fans.h"

#include "soft/lists.h"

#define SAME_NORMAL_COSINE 0.9999f
/* A cone's tip has a normal for every face; past this many, looking for a match is not worth its cost. */
enum { MOST_NORMALS_COMPARED = 32 };

lmb_frame lmb_fan_frame(const lmb_rest_shape *shape, uint32_t fan, const lmb_vec4 *positions) {
    const lmb_fan *own = &shape->fans[fan];
    lmb_vec3 center = lmb_xyz(positions[own->center]), up = {0, 0, 0};
    for (uint32_t r = own->first_rim; r < own->first_rim + own->rim_count; r++)
        up = lmb_v3_add(
            up, lmb_face_vector(center, lmb_xyz(positions[shape->rims[r][0]]), lmb_xyz(positions[shape->rims[r][1]])));
    up = lmb_v3_unit(up);
    lmb_vec3 side =
        lmb_v3_unit(lmb_v3_cross(up, lmb_v3_sub(lmb_xyz(positions[shape->rims[own->first_rim][0]]), center)));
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
        lmb_frame frame = lmb_fan_frame(from, from->fan_of[sources[v]], rest);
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
        lmb_frame frame = lmb_fan_frame(shape, shape->fan_of[v], rest);
        if (shape->normals) shape->normals[v] = into_frame(&frame, shape->normals[v]);
        if (shape->tangents)
            shape->tangents[v] = lmb_with_w(into_frame(&frame, lmb_xyz(shape->tangents[v])), shape->tangents[v].w);
    }
    for (uint32_t r = 0; r < shape->rider_count; r++) {
        lmb_rider *rider = &shape->riders[r];
        if (shape->fan_of[rider->vertex] == LMB_NONE) continue;
        lmb_frame frame = lmb_fan_frame(shape, shape->fan_of[rider->vertex], rest);
        rider->offset = lmb_v3_scale(into_frame(&frame, rider->offset), lmb_v3_length(rider->offset));
    }
    return true;
}

/* A rider has no triangles, so it turns with a fan at its particle. `fan_at` is scratch, one per particle. */
static void lend_fans_to_riders(lmb_rest_shape *shape, uint32_t *fan_at) {
    for (uint32_t p = 0; p < shape->view.particles.particle_count; p++) fan_at[p] = LMB_NONE;
    for (uint32_t v = 0; v < shape->view.vertex_count; v++)
        if (shape->fans[v].rim_count) fan_at[shape->fans[v].center] = v;
    for (uint32_t r = 0; r < shape->rider_count; r++)
        shape->fan_of[shape->riders[r].vertex] = fan_at[shape->fans[shape->riders[r].vertex].center];
}

bool lmb_build_fans(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_arena *scratch, lmb_error *error) {
    if (!shape->normals && !shape->tangents && !shape->rider_count) return true;
    uint32_t count = surface->vertex_count;
    size_t corner_count = 3 * (size_t)surface->triangle_count;
    uint32_t *keys = lmb_arena_allocate(scratch, corner_count + count, sizeof *keys, error);
    shape->fan_of = lmb_arena_allocate(&shape->arena, count, sizeof *shape->fan_of, error);
    shape->fans = lmb_arena_allocate(&shape->arena, count, sizeof *shape->fans, error);
    shape->rims = lmb_arena_allocate(&shape->arena, corner_count, sizeof *shape->rims, error);
    if (!keys || !shape->fan_of || !shape->fans || !shape->rims) return false;

    lmb_buckets by_particle, by_fan;
    for (uint32_t v = 0; v < count; v++) keys[v] = shape->view.embedding[v].particles[0];
    if (!lmb_buckets_build(&by_particle, keys, count, shape->view.particles.particle_count, scratch, error))
        return false;
    match_vertices(shape, &by_particle, shape->fan_of);
    for (size_t i = 0; i < corner_count; i++) keys[i] = shape->fan_of[surface->triangles[i]];
    if (!lmb_buckets_build(&by_fan, keys, corner_count, count, scratch, error)) return false;

    for (uint32_t v = 0; v < count; v++) {
        uint32_t first = by_fan.first[v];
        shape->fans[v] = (lmb_fan){
            shape->view.embedding[v].particles[0], first,
            gather_rims(shape, surface, by_fan.items + first, by_fan.first[v + 1] - first, shape->rims + first)};
        if (!shape->fans[shape->fan_of[v]].rim_count) shape->fan_of[v] = LMB_NONE;
    }
    lend_fans_to_riders(shape, keys);
    return express_in_frames(shape, scratch, error);
}
