#include "worn/outfit.h"

#include "worn/depth.h"

#include <stdlib.h>

static lmb_error failure;

outfit caped(int columns, int rows, float thickness) {
    outfit worn = {0};
    soup_add_box(&worn.wearer[0], lmb_v3(0, 1.15f, 0), lmb_v3(0.5f, 0.8f, 0.3f), 1);
    lmb_vec3 center = {0, (CAPE_TOP + CAPE_HEM) / 2, CAPE_Z - thickness / 2};
    if (thickness > 0)
        soup_add_box(&worn.cloth, center, lmb_v3(0.6f, 1, thickness), rows);
    else
        soup_add_sheet(&worn.cloth, center, lmb_v3(-0.6f, 0, 0), lmb_v3(0, 1, 0), columns, rows);
    return worn;
}

/* Open at both ends, round a vertical line. */
static void add_tube(soup *shape, lmb_vec3 top, float length, float top_radius, float low_radius, int around,
                     int down) {
    uint32_t first = shape->vertex_count;
    soup_add_sheet(shape, lmb_v3(0.5f, 0.5f, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), around, down);
    for (uint32_t v = first; v < shape->vertex_count; v++) {
        float angle = (float)(2 * LMB_PI) * shape->positions[v].x, drop = 1 - shape->positions[v].y;
        shape->normals[v] = lmb_v3(sinf(angle), 0, cosf(angle));
        shape->positions[v] = lmb_v3_add_scaled(lmb_v3(top.x, top.y - drop * length, top.z), shape->normals[v],
                                                top_radius + drop * (low_radius - top_radius));
    }
}

outfit skirted(void) {
    outfit worn = {0};
    soup_add_uv_sphere(&worn.wearer[0], lmb_v3(0, 1, 0), 0.2f, 8);
    for (int leg = 0; leg < 2; leg++)
        add_tube(&worn.wearer[1 + leg], lmb_v3(leg ? 0.1f : -0.1f, 0.9f, 0), 0.85f, 0.07f, 0.06f, 10, 2);
    add_tube(&worn.cloth, lmb_v3(0, 1.05f, 0), 0.6f, 0.205f, 0.4f, 32, 12);
    return worn;
}

static lmb_skinned_part part_of(const soup *shape, uint32_t joint) {
    return (lmb_skinned_part){.vertex_count = shape->vertex_count,
                              .positions = {.data = shape->positions},
                              .triangles = shape->triangles,
                              .triangle_count = shape->triangle_count,
                              .first_joint = joint};
}

bool try_on(outfit *worn, const lmb_context *context, lmb_error *error) {
    lmb_skinned_part cloth = part_of(&worn->cloth, 0), wearer[WEARER_PARTS];
    lmb_soft_skin_desc skin = worn->skin;
    cloth.softness.data = worn->paint;
    for (uint32_t j = 0; j < WEARER_PARTS; j++) {
        worn->joints[j] = lmb_mat4_identity();
        if (worn->wearer[j].vertex_count) wearer[skin.wearer_count++] = part_of(&worn->wearer[j], j);
    }
    skin.context = worn->settings.context = context;
    skin.kind = LMB_SOFT_CLOTH;
    skin.parts = &cloth, skin.part_count = 1;
    skin.wearer = wearer;
    skin.rest_joints = worn->joints, skin.joint_count = WEARER_PARTS;
    worn->drawn = calloc(2 * (size_t)worn->cloth.vertex_count, sizeof *worn->drawn);
    worn->normals = worn->drawn + worn->cloth.vertex_count;
    worn->body.shape = lmb_rest_shape_from_skin(&skin, error);
    worn->world = worn->body.shape ? lmb_world_create(&worn->settings, error) : NULL;
    return worn->world && lmb_world_add_body(worn->world, &worn->body, &worn->id, error) &&
           lmb_body_set_joints(worn->world, worn->id, worn->joints, WEARER_PARTS, error);
}

void put_on(outfit *worn, const lmb_context *context) {
    expect_ok(try_on(worn, context, &failure), &failure);
    draw(worn, 1);
}

void take_off(outfit *worn) {
    lmb_world_destroy(worn->world);
    lmb_rest_shape_unref(worn->body.shape);
    soup_free(&worn->cloth);
    for (int j = 0; j < WEARER_PARTS; j++) soup_free(&worn->wearer[j]);
    free(worn->drawn);
}

void draw(outfit *worn, float blend) {
    for (uint32_t v = 0; v < worn->cloth.vertex_count; v++) {
        worn->drawn[v] = lmb_mat4_point(&worn->joints[0], worn->cloth.positions[v]);
        worn->normals[v] = lmb_mat4_direction(&worn->joints[0], worn->cloth.normals[v]);
    }
    lmb_vertex_streams out = {.positions = &worn->drawn->x, .normals = &worn->normals->x};
    expect_ok(lmb_body_add_offsets(worn->world, worn->id, blend, &out, 1, &failure), &failure);
}

void run(outfit *worn, int steps) {
    expect_ok(lmb_body_set_joints(worn->world, worn->id, worn->joints, WEARER_PARTS, &failure), &failure);
    for (int i = 0; i < steps; i++) expect_ok(lmb_world_step(worn->world, STEP, &failure), &failure);
    draw(worn, 1);
}

void step(outfit *worn) { run(worn, 1); }

lmb_mat4 moved_by(lmb_vec3 move) { return lmb_mat4_from_transform(&(lmb_transform){move, {0, 0, 0, 1}, {1, 1, 1}}); }

lmb_mat4 turned_about(lmb_vec3 pivot, lmb_vec3 axis, float angle) {
    lmb_quat turn = lmb_quat_from_axis_angle(axis, angle);
    return lmb_mat4_from_transform(&(lmb_transform){lmb_v3_sub(pivot, lmb_quat_rotate(turn, pivot)), turn, {1, 1, 1}});
}

float strayed(const outfit *worn, uint32_t vertex) {
    return lmb_v3_length(
        lmb_v3_sub(worn->drawn[vertex], lmb_mat4_point(&worn->joints[0], worn->cloth.positions[vertex])));
}

lmb_vec3 hem(const outfit *worn) {
    float lowest = lmb_positions_bounds(&worn->cloth.positions->x, 0, worn->cloth.vertex_count).min.y, count = 0;
    lmb_vec3 sum = {0, 0, 0};
    for (uint32_t v = 0; v < worn->cloth.vertex_count; v++)
        if (worn->cloth.positions[v].y < lowest + 1e-4f) sum = lmb_v3_add(sum, worn->drawn[v]), count++;
    return lmb_v3_scale(sum, 1 / count);
}

double deepest(const outfit *worn) {
    double depth = 0;
    for (int j = 0; j < WEARER_PARTS; j++) {
        const soup *part = &worn->wearer[j];
        lmb_mat4 back;
        if (!part->vertex_count || !lmb_mat4_inverse(&worn->joints[j], &back)) continue;
        lmb_bounds box = lmb_positions_bounds(&part->positions->x, 0, part->vertex_count);
        for (uint32_t v = 0; v < worn->cloth.vertex_count; v++) {
            lmb_vec3 at = lmb_mat4_point(&back, worn->drawn[v]);
            expect(isfinite(lmb_v3_length(at)));
            if (strayed(worn, v) > 0 &&
                lmb_v3_length(lmb_v3_sub(lmb_v3_min(lmb_v3_max(at, box.min), box.max), at)) == 0)
                depth = fmax(depth, depth_inside(at, part->positions, part->triangles, part->triangle_count));
        }
    }
    return depth;
}
