#include "soft/rig.h"

#include <stdlib.h>

/* One bone for each side of x = 0. */
static lmb_rest_shape *two_bones_under(const soup *s, const lmb_context *context, lmb_error *error) {
    const lmb_mat4 bones[2] = {lmb_mat4_identity(), lmb_mat4_identity()};
    uint16_t(*indices)[4] = calloc(s->vertex_count, sizeof *indices);
    lmb_vec4 *weights = calloc(s->vertex_count, sizeof *weights);
    expect(indices && weights);
    for (uint32_t v = 0; v < s->vertex_count; v++) indices[v][0] = s->positions[v].x > 0, weights[v].x = 1;
    lmb_rest_shape *shape = lmb_rest_shape_from_rig(&(lmb_rig_desc){.context = context,
                                                                    .bones = bones,
                                                                    .parents = (uint32_t[]){LMB_NONE, 0},
                                                                    .bone_count = 2,
                                                                    .vertex_count = s->vertex_count,
                                                                    .positions.data = s->positions,
                                                                    .bone_indices = {.data = indices, .type = LMB_U16},
                                                                    .bone_weights.data = weights},
                                                    error);
    free(indices);
    free(weights);
    return shape;
}

lmb_rest_shape *make_shape(const rig_desc *desc, lmb_error *error) {
    const soup *s = desc->surface;
    lmb_particles_desc particles = desc->particles;
    particles.context = desc->world.context;
    if (!s) return lmb_rest_shape_from_particles(&particles, error);
    if (desc->kind == LMB_SOFT_RIG) return two_bones_under(s, desc->world.context, error);
    return lmb_rest_shape_from_surface(&(lmb_soft_surface_desc){.context = desc->world.context,
                                                                .kind = desc->kind,
                                                                .vertex_count = s->vertex_count,
                                                                .positions.data = s->positions,
                                                                .normals.data = s->normals,
                                                                .tangents.data = s->tangents,
                                                                .triangles = s->triangles,
                                                                .triangle_count = s->triangle_count,
                                                                .cell_size = desc->cell_size,
                                                                .structure = desc->structure,
                                                                .planar = desc->planar,
                                                                .droplet_count = desc->droplet_count},
                                       error);
}

static void read_vertices(rig *r) {
    lmb_error error;
    lmb_vertex_streams out = {.positions = &r->local->x, .normals = &r->normals->x, .tangents = &r->tangents->x};
    expect_ok(lmb_body_vertices(r->world, r->body, 0, &(lmb_vertex_streams){.positions = &r->at->x}, r->count, &error),
              &error);
    expect_ok(lmb_body_vertices(r->world, r->body, 1, &out, r->count, &error), &error);
    lmb_vec3 origin = lmb_body_data(r->world, r->body).origin;
    r->last_move = 0;
    for (uint32_t v = 0; v < r->count; v++) {
        expect(isfinite(lmb_v3_length(r->local[v])));
        r->last_move = lmb_max(r->last_move, lmb_v3_length(lmb_v3_sub(r->local[v], r->at[v])));
        r->at[v] = lmb_v3_add(r->local[v], origin);
    }
}

rig rig_start(const rig_desc *desc) {
    lmb_error error;
    rig r = {.world = lmb_world_create(&desc->world, &error)};
    expect_ok(r.world, &error);
    lmb_body_desc body = desc->body;
    body.shape = make_shape(desc, &error);
    expect_ok(body.shape, &error);
    expect_ok(lmb_world_add_body(r.world, &body, &r.body, &error), &error);
    r.count = lmb_rest_shape_data(body.shape)->vertex_count;
    lmb_rest_shape_unref(body.shape);
    if (desc->floor) rig_add_collider(&r, (lmb_collider_desc){0});
    r.local = calloc(r.count, 3 * sizeof(lmb_vec3));
    r.tangents = calloc(r.count, sizeof(lmb_vec4));
    expect(r.local && r.tangents);
    r.at = r.local + r.count;
    r.normals = r.at + r.count;
    read_vertices(&r);
    return r;
}

void rig_add_collider(rig *r, lmb_collider_desc collider) {
    lmb_error error;
    expect_ok(lmb_world_add_collider(r->world, &collider, NULL, &error), &error);
}

void rig_run(rig *r, double seconds) {
    lmb_error error;
    for (long steps = lround(seconds * 60); steps > 0; steps--)
        expect_ok(lmb_world_step(r->world, STEP, &error), &error);
    read_vertices(r);
}

void rig_finish(rig *r) {
    lmb_world_destroy(r->world);
    free(r->local);
    free(r->tangents);
}

lmb_bounds rig_bounds(const rig *r) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t v = 0; v < r->count; v++) bounds = lmb_bounds_with_point(bounds, r->at[v]);
    return bounds;
}

lmb_vec3 rig_mean(const rig *r) {
    lmb_vec3 sum = {0, 0, 0};
    for (uint32_t v = 0; v < r->count; v++) sum = lmb_v3_add(sum, r->local[v]);
    return lmb_v3_add_scaled(lmb_body_data(r->world, r->body).origin, sum, 1 / (float)r->count);
}

lmb_vec3 rig_velocity(const rig *r) {
    lmb_body_view body = lmb_body_data(r->world, r->body);
    lmb_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < body.particle_count; i++) {
        lmb_vec4 v = body.velocities[i];
        sum = lmb_v3_add_scaled(sum, lmb_v3(v.x, v.y, v.z), 1 / body.positions[i].w / body.material.mass);
    }
    return sum;
}

lmb_vec3 rig_mean_shift(const rig *r, const soup *rest, lmb_bounds box) {
    lmb_vec3 sum = {0, 0, 0};
    int count = 0;
    for (uint32_t v = 0; v < r->count; v++) {
        lmb_vec3 clamped = lmb_v3_min(lmb_v3_max(rest->positions[v], box.min), box.max);
        if (lmb_v3_length(lmb_v3_sub(clamped, rest->positions[v])) > 1e-6f) continue;
        sum = lmb_v3_add(sum, lmb_v3_sub(r->at[v], rest->positions[v]));
        count++;
    }
    expect(count > 0);
    return lmb_v3_scale(sum, 1 / (float)count);
}

float rig_distortion(const rig *r, const soup *rest) {
    float worst = 0;
    uint32_t corners = 3 * rest->triangle_count;
    for (uint32_t i = 0; i < corners; i++) {
        uint32_t a = rest->triangles[i], b = rest->triangles[(uint64_t)i * 7919 % corners];
        float now = lmb_v3_length(lmb_v3_sub(r->local[a], r->local[b]));
        worst = lmb_max(worst, fabsf(now - lmb_v3_length(lmb_v3_sub(rest->positions[a], rest->positions[b]))));
    }
    return worst;
}

soup box_soup(lmb_vec3 size, int divisions) {
    soup shape = {0};
    soup_add_box(&shape, lmb_v3(0, 0, 0), size, divisions);
    return shape;
}

soup sphere_soup(float radius, int rings) {
    soup shape = {0};
    soup_add_uv_sphere(&shape, lmb_v3(0, 0, 0), radius, rings);
    return shape;
}

soup sheet_soup(float size, int divisions) {
    soup shape = {0};
    soup_add_sheet(&shape, lmb_v3(0, 0, 0), lmb_v3(size, 0, 0), lmb_v3(0, 0, -size), divisions, divisions);
    return shape;
}
