#include "torn.h"

#include <stdlib.h>

lmb_error error;

soup upright_sheet(int divisions) {
    soup sheet = {0};
    soup_add_sheet(&sheet, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), divisions, divisions);
    return sheet;
}

lmb_blade stroke(float from_x, float from_y, float to_x, float to_y) {
    return (lmb_blade){{{from_x, from_y, -9}, {from_x, from_y, 9}, {to_x, to_y, 9}, {to_x, to_y, -9}}};
}

void cut(rig *r, lmb_blade blade) {
    expect_ok(lmb_body_cut(r->world, r->body, &blade, &error), &error);
    run_torn(r, 0);
}

void run_torn(rig *r, int steps) {
    for (int i = 0; i < steps; i++) expect_ok(lmb_world_step(r->world, STEP, &error), &error);
    free(r->local);
    free(r->tangents);
    r->count = lmb_body_tears(r->world, r->body).vertex_count;
    r->local = calloc(r->count, 3 * sizeof(lmb_vec3));
    r->tangents = calloc(r->count, sizeof(lmb_vec4));
    expect(r->local && r->tangents);
    r->at = r->local + r->count;
    r->normals = r->at + r->count;
    rig_run(r, 0);
}

static uint32_t root_of(uint32_t *parents, uint32_t i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
}

uint32_t count_pieces(const rig *r, uint32_t least_triangles) {
    const lmb_rest_shape_view *shape = lmb_rest_shape_data(lmb_body_data(r->world, r->body).shape);
    lmb_tears_view tears = lmb_body_tears(r->world, r->body);
    uint32_t count = shape->particles.particle_count, pieces = 0, *parents = calloc(count, 2 * sizeof *parents);
    expect(parents);
    uint32_t *sizes = parents + count;
    for (uint32_t i = 0; i < count; i++) parents[i] = i;
    for (size_t c = 0; c < 3 * (size_t)tears.triangle_count; c++) {
        uint32_t one = root_of(parents, shape->embedding[tears.triangles[c]].particles[0]);
        uint32_t other = root_of(parents, shape->embedding[tears.triangles[c - c % 3]].particles[0]);
        parents[one] = other;
    }
    for (size_t t = 0; t < tears.triangle_count; t++)
        pieces += ++sizes[root_of(parents, shape->embedding[tears.triangles[3 * t]].particles[0])] == least_triangles;
    free(parents);
    return pieces;
}

double free_mass(const rig *r) {
    lmb_body_view body = lmb_body_data(r->world, r->body);
    double mass = 0;
    for (uint32_t i = 0; i < body.particle_count; i++) mass += body.positions[i].w > 0 ? 1.0 / body.positions[i].w : 0;
    return mass;
}

void expect_faces_kept(const rig *r, const soup *whole) {
    lmb_tears_view tears = lmb_body_tears(r->world, r->body);
    expect(tears.triangle_count == whole->triangle_count);
    for (uint32_t v = 0; tears.sources && v < whole->vertex_count; v++) expect(tears.sources[v] == v);
    for (size_t c = 0; c < 3 * (size_t)tears.triangle_count; c++) {
        uint32_t v = tears.triangles[c];
        expect(v < tears.vertex_count && (tears.sources ? tears.sources[v] : v) == whole->triangles[c]);
    }
}

rig start_rack(const soup *sheet, const lmb_context *context, float tear_strain) {
    const lmb_bounds sides[] = {{{-0.5f, -1, -1}, {-0.5f, 1, 1}}, {{0.5f, -1, -1}, {0.5f, 1, 1}}};
    return rig_start(
        &(rig_desc){.world = {.context = context, .disable_gravity = true},
                    .surface = sheet,
                    .kind = LMB_SOFT_CLOTH,
                    .body = {.material.tear_strain = tear_strain, .pin_boxes = sides, .pin_box_count = 2}});
}

void pull_rack(rig *r, float distance) {
    lmb_body_view body = lmb_body_data(r->world, r->body);
    const lmb_vec3 *rest = lmb_rest_shape_data(body.shape)->particles.positions;
    lmb_vec3 *positions = calloc(body.particle_count, sizeof *positions);
    expect(positions);
    for (uint32_t i = 0; i < body.particle_count; i++) {
        lmb_vec4 p = body.positions[i];
        positions[i] = lmb_v3(p.x + (p.w == 0 && rest[i].x > 0 ? distance : 0), p.y, p.z);
    }
    expect_ok(lmb_body_set_particles(r->world, r->body, positions, NULL, &error), &error);
    free(positions);
    run_torn(r, 1);
}

void *save_world(const lmb_world *world, size_t *size) {
    lmb_world_save(world, NULL, 0, size, NULL);
    void *bytes = malloc(*size);
    expect(bytes);
    expect_ok(lmb_world_save(world, bytes, *size, size, &error), &error);
    return bytes;
}
