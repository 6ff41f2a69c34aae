#include "gl/solids.h"

#include "gl/camera.h"

static void place_vertex(lmb_gl_solids *solids, int row, int column) {
    int quadrant = column / (LMB_GL_ARC_STEPS + 1);
    bool upper = row >= LMB_GL_SOLID_ROWS / 2, hub = row == 0 || row == LMB_GL_SOLID_ROWS - 1;
    float step = 90.0f / LMB_GL_ARC_STEPS, elevation = (float)(row - 1 - upper) * step - 90;
    int vertex = row * LMB_GL_SOLID_COLUMNS + column;
    solids->normals[vertex] = lmb_gl_direction((float)(column - quadrant) * step, lmb_clamp(elevation, -90, 90));
    solids->octants[vertex] = lmb_v3(quadrant < 2 ? 1 : -1, upper ? 1 : -1, quadrant % 3 == 0 ? 1 : -1);
    if (hub) solids->octants[vertex].x = solids->octants[vertex].z = 0;
}

bool lmb_gl_solids_init(lmb_gl_solids *solids, const lmb_context *context, lmb_error *error) {
    uint32_t count = 0;
    for (int row = 0; row < LMB_GL_SOLID_ROWS; row++) {
        for (int column = 0; column < LMB_GL_SOLID_COLUMNS; column++) {
            place_vertex(solids, row, column);
            if (row == 0) continue;
            int left = row * LMB_GL_SOLID_COLUMNS + column;
            int right = row * LMB_GL_SOLID_COLUMNS + (column + 1) % LMB_GL_SOLID_COLUMNS;
            int corners[6] = {left, left - LMB_GL_SOLID_COLUMNS,  right - LMB_GL_SOLID_COLUMNS,
                              left, right - LMB_GL_SOLID_COLUMNS, right};
            for (int corner = 0; corner < 6; corner++) solids->indices[count++] = (uint16_t)corners[corner];
        }
    }
    solids->material = lmb_material_default();
    solids->material.color = (lmb_vec4){0.13f, 0.3f, 0.38f, 1};
    solids->mesh = lmb_mesh_create(
        &(lmb_mesh_desc){.context = context,
                         .name = "collider",
                         .vertex_count = LMB_GL_SOLID_VERTICES,
                         .attributes = {[LMB_POSITION].data = solids->normals, [LMB_NORMAL].data = solids->normals},
                         .indices = {.data = solids->indices, .type = LMB_U16},
                         .index_count = count},
        error);
    return solids->mesh != NULL;
}

lmb_vec3 lmb_gl_solid_core(const lmb_collider_desc *collider) {
    if (collider->shape == LMB_COLLIDER_BOX) return collider->half_extents;
    return lmb_v3(0, collider->shape == LMB_COLLIDER_CAPSULE ? collider->half_height : 0, 0);
}

static lmb_mat4 placement_of(const lmb_collider_desc *collider) {
    return lmb_mat4_from_transform(&(lmb_transform){collider->position, collider->rotation, collider->scale});
}

static lmb_vertices mesh_vertices(const lmb_gl_solids *solids, const lmb_collider_desc *collider) {
    lmb_mat4 placement = placement_of(collider);
    return (lmb_vertices){.mesh = collider->mesh,
                          .material = &solids->material,
                          .count = lmb_mesh_vertex_count(collider->mesh),
                          .transform = placement,
                          .bounds = lmb_mesh_bounds(collider->mesh),
                          .mirrored = lmb_mat4_mirrors(&placement),
                          .visible = true};
}

lmb_vertices lmb_gl_solid_vertices(lmb_gl_solids *solids, const lmb_collider_desc *collider, float inset) {
    if (collider->shape == LMB_COLLIDER_MESH) return mesh_vertices(solids, collider);
    lmb_vec3 core = lmb_gl_solid_core(collider);
    float thinnest = lmb_min(core.x, lmb_min(core.y, core.z));
    inset = lmb_min(inset, 0.02f * (thinnest + collider->radius));
    /* A sharp box gets a slight bevel, which catches the light. */
    float radius = lmb_max(collider->radius - inset, lmb_min(2 * inset, thinnest));
    float shrink = radius + inset - collider->radius;
    core = lmb_v3_sub(core, lmb_v3(shrink, shrink, shrink));
    for (int vertex = 0; vertex < LMB_GL_SOLID_VERTICES; vertex++) {
        lmb_vec3 octant = solids->octants[vertex];
        solids->positions[vertex] = lmb_v3_add_scaled(lmb_v3(octant.x * core.x, octant.y * core.y, octant.z * core.z),
                                                      solids->normals[vertex], radius);
    }
    return (lmb_vertices){.mesh = solids->mesh,
                          .material = &solids->material,
                          .count = LMB_GL_SOLID_VERTICES,
                          .positions = solids->positions,
                          .normals = solids->normals,
                          .transform = placement_of(collider),
                          .deformed = true,
                          .visible = true};
}

lmb_bounds lmb_gl_solid_bounds(const lmb_collider_desc *collider) {
    lmb_vec3 core = lmb_gl_solid_core(collider), radius = lmb_v3(collider->radius, collider->radius, collider->radius);
    lmb_mat4 placement = placement_of(collider);
    if (collider->shape == LMB_COLLIDER_MESH) return lmb_bounds_transform(lmb_mesh_bounds(collider->mesh), &placement);
    lmb_bounds turned = lmb_bounds_transform((lmb_bounds){lmb_v3_scale(core, -1), core}, &placement);
    return (lmb_bounds){lmb_v3_sub(turned.min, radius), lmb_v3_add(turned.max, radius)};
}
