#include "support/shapes.h"

#include "support/expect.h"

#include <stdlib.h>

/* Room for one more item, doubling whenever the count reaches a power of two. */
static void *with_room(void *items, uint32_t count, size_t size) {
    if (count & (count - 1)) return items;
    void *grown = realloc(items, (count ? 2 * (size_t)count : 1) * size);
    expect(grown);
    return grown;
}

uint32_t soup_add_vertex(soup *shape, lmb_vec3 position, lmb_vec3 normal, lmb_vec3 tangent, float u, float v) {
    uint32_t index = shape->vertex_count++;
    shape->positions = with_room(shape->positions, index, sizeof(lmb_vec3));
    shape->normals = with_room(shape->normals, index, sizeof(lmb_vec3));
    shape->tangents = with_room(shape->tangents, index, sizeof(lmb_vec4));
    shape->uvs = with_room(shape->uvs, index, 2 * sizeof(float));
    shape->positions[index] = position;
    shape->normals[index] = normal;
    shape->tangents[index] = (lmb_vec4){tangent.x, tangent.y, tangent.z, 1};
    shape->uvs[2 * index] = u;
    shape->uvs[2 * index + 1] = v;
    return index;
}

void soup_add_triangle(soup *shape, uint32_t a, uint32_t b, uint32_t c) {
    shape->triangles = with_room(shape->triangles, shape->triangle_count, 3 * sizeof(uint32_t));
    uint32_t *corners = shape->triangles + 3 * shape->triangle_count++;
    corners[0] = a, corners[1] = b, corners[2] = c;
}

static void add_quads(soup *shape, uint32_t first, int columns, int rows) {
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            uint32_t low = first + (uint32_t)(row * (columns + 1) + column), high = low + (uint32_t)columns + 1;
            soup_add_triangle(shape, low, low + 1, high + 1);
            soup_add_triangle(shape, low, high + 1, high);
        }
    }
}

void soup_add_sheet(soup *shape, lmb_vec3 center, lmb_vec3 across, lmb_vec3 up, int columns, int rows) {
    uint32_t first = shape->vertex_count;
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            float u = (float)column / (float)columns, v = (float)row / (float)rows;
            lmb_vec3 position = lmb_v3_add_scaled(lmb_v3_add_scaled(center, across, u - 0.5f), up, v - 0.5f);
            soup_add_vertex(shape, position, lmb_v3_unit(lmb_v3_cross(across, up)), lmb_v3_unit(across), u, 1 - v);
        }
    }
    add_quads(shape, first, columns, rows);
}

void soup_add_box(soup *shape, lmb_vec3 center, lmb_vec3 size, int divisions) {
    lmb_vec3 sides[3] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
    for (int axis = 0; axis < 3; axis++) {
        lmb_vec3 a = sides[(axis + 1) % 3], b = sides[(axis + 2) % 3];
        soup_add_sheet(shape, lmb_v3_add_scaled(center, sides[axis], 0.5f), a, b, divisions, divisions);
        soup_add_sheet(shape, lmb_v3_add_scaled(center, sides[axis], -0.5f), b, a, divisions, divisions);
    }
}

void soup_add_uv_sphere(soup *shape, lmb_vec3 center, float radius, int rings) {
    uint32_t first = shape->vertex_count;
    for (int ring = 0; ring <= rings; ring++) {
        for (int segment = 0; segment <= 2 * rings; segment++) {
            float u = (float)segment / (float)(2 * rings), v = (float)ring / (float)rings;
            lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), u * 2 * (float)LMB_PI);
            lmb_quat rise = lmb_quat_from_axis_angle(lmb_v3(-1, 0, 0), v * (float)LMB_PI);
            lmb_vec3 normal = lmb_quat_rotate(lmb_quat_mul(turn, rise), lmb_v3(0, -1, 0));
            soup_add_vertex(shape, lmb_v3_add_scaled(center, normal, radius), normal,
                            lmb_quat_rotate(turn, lmb_v3(1, 0, 0)), u, 1 - v);
        }
    }
    add_quads(shape, first, 2 * rings, rings);
}

lmb_mesh *soup_mesh(const soup *shape, const lmb_context *context) {
    lmb_mesh_desc desc = {.context = context,
                          .vertex_count = shape->vertex_count,
                          .attributes = {[LMB_POSITION].data = shape->positions,
                                         [LMB_NORMAL].data = shape->normals,
                                         [LMB_TANGENT].data = shape->tangents,
                                         [LMB_UV0].data = shape->uvs},
                          .indices.data = shape->triangles,
                          .index_count = 3 * shape->triangle_count};
    lmb_error error;
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

void soup_free(soup *shape) {
    free(shape->positions);
    free(shape->normals);
    free(shape->tangents);
    free(shape->uvs);
    free(shape->triangles);
    *shape = (soup){0};
}

double enclosed_volume(const soup *shape, const lmb_vec3 *positions) {
    double volume = 0;
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        lmb_vec3 corners[3];
        for (int c = 0; c < 3; c++) corners[c] = lmb_v3_sub(positions[shape->triangles[3 * t + c]], positions[0]);
        volume += lmb_v3_dot(corners[0], lmb_v3_cross(corners[1], corners[2])) / 6.0;
    }
    return volume;
}
