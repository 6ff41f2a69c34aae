/* Reading and editing a mesh. */
#include "mesh/mesh.h"

#include "base/check.h"
#include "mesh/array.h"

const char *lmb_attribute_name(lmb_attribute attribute) {
    static const char names[LMB_ATTRIBUTE_COUNT][16] = {
        "positions", "normals", "tangents", "bitangents", "colors", "bone_weights", "bone_indices", "uv0",
        "uv1",       "uv2",     "uv3",      "uv4",        "uv5",    "uv6",          "uv7"};
    return names[attribute];
}

const char *lmb_mesh_name(const lmb_mesh *mesh) { return mesh->name; }
lmb_topology lmb_mesh_topology(const lmb_mesh *mesh) { return mesh->topology; }
uint32_t lmb_mesh_vertex_count(const lmb_mesh *mesh) { return mesh->vertex_count; }
uint32_t lmb_mesh_index_count(const lmb_mesh *mesh) { return mesh->index_count; }
lmb_bounds lmb_mesh_bounds(const lmb_mesh *mesh) { return mesh->bounds; }
bool lmb_mesh_is_interleaved(const lmb_mesh *mesh) { return mesh->interleaved; }
lmb_array lmb_mesh_indices(const lmb_mesh *mesh) { return mesh->indices; }
const lmb_morph_set *lmb_mesh_morphs(const lmb_mesh *mesh) { return &mesh->morphs; }

static bool is_attribute(lmb_attribute attribute) { return (uint32_t)attribute < LMB_ATTRIBUTE_COUNT; }

lmb_array lmb_mesh_array(const lmb_mesh *mesh, lmb_attribute attribute) {
    return is_attribute(attribute) ? mesh->attributes[attribute].array : (lmb_array){0};
}

uint64_t lmb_mesh_revision(const lmb_mesh *mesh, lmb_attribute attribute) {
    return is_attribute(attribute) ? mesh->attributes[attribute].revision : 0;
}

static uint32_t corner_count(const lmb_mesh *mesh) {
    return mesh->index_count ? mesh->index_count : mesh->vertex_count;
}

uint32_t lmb_mesh_face_count(const lmb_mesh *mesh) {
    uint32_t corners = corner_count(mesh);
    switch (mesh->topology) {
    case LMB_TRIANGLES: return corners / 3;
    case LMB_TRIANGLE_STRIP:
    case LMB_TRIANGLE_FAN: return corners < 3 ? 0 : corners - 2;
    case LMB_LINES: return corners / 2;
    case LMB_LINE_STRIP: return corners - 1;
    case LMB_LINE_LOOP: return corners < 2 ? 0 : corners;
    default: return corners;
    }
}

static uint32_t face_corner(const lmb_mesh *mesh, uint32_t face, uint32_t corner) {
    switch (mesh->topology) {
    case LMB_TRIANGLES: return 3 * face + corner;
    case LMB_TRIANGLE_STRIP: return face + (face % 2 && corner ? 3 - corner : corner);
    case LMB_TRIANGLE_FAN: return corner ? face + corner : 0;
    case LMB_LINES: return 2 * face + corner;
    default: return (face + corner) % corner_count(mesh);
    }
}

uint32_t lmb_mesh_face_vertices(const lmb_mesh *mesh, uint32_t face, uint32_t vertices[3]) {
    if (face >= lmb_mesh_face_count(mesh) || lmb_array_is_released(&mesh->indices)) return 0;
    uint32_t count = mesh->topology == LMB_POINTS ? 1 : mesh->topology >= LMB_LINES ? 2 : 3;
    const void *indices = mesh->indices.data;
    for (uint32_t c = 0; c < count; c++) {
        uint32_t corner = face_corner(mesh, face, c);
        vertices[c] = !indices                        ? corner
                      : mesh->indices.type == LMB_U16 ? ((const uint16_t *)indices)[corner]
                                                      : ((const uint32_t *)indices)[corner];
    }
    return count;
}

lmb_vec3 lmb_mesh_position(const lmb_mesh *mesh, uint32_t vertex) {
    float p[3];
    lmb_array_read(&mesh->attributes[LMB_POSITION].array, vertex, 1, 3, p);
    return lmb_v3(p[0], p[1], p[2]);
}

/* In doubles, so that the products of a tiny or a huge triangle neither vanish nor overflow. */
static lmb_vec3 normal_of(const lmb_vec3 p[3]) {
    double ux = (double)p[1].x - p[0].x, uy = (double)p[1].y - p[0].y, uz = (double)p[1].z - p[0].z;
    double vx = (double)p[2].x - p[0].x, vy = (double)p[2].y - p[0].y, vz = (double)p[2].z - p[0].z;
    double x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx, length = sqrt(x * x + y * y + z * z);
    return length > 0 ? lmb_v3((float)(x / length), (float)(y / length), (float)(z / length)) : lmb_v3(0, 0, 0);
}

bool lmb_mesh_face(const lmb_mesh *mesh, uint32_t index, lmb_face *face, lmb_error *error) {
    if (!lmb_check_list("face", face, 1, error) ||
        !lmb_mesh_check_readable(mesh, LMB_CONTENT(LMB_POSITION) | LMB_CONTENT_INDICES, error))
        return false;
    lmb_face found = {0};
    uint32_t count = found.corner_count = lmb_mesh_face_vertices(mesh, index, found.vertices);
    if (!count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "there is no face %u; the mesh has %u", index,
                        lmb_mesh_face_count(mesh));
    double x = 0, y = 0, z = 0;
    for (uint32_t c = 0; c < count; c++) {
        lmb_vec3 corner = found.corners[c] = lmb_mesh_position(mesh, found.vertices[c]);
        x += corner.x;
        y += corner.y;
        z += corner.z;
    }
    found.center = lmb_v3((float)(x / count), (float)(y / count), (float)(z / count));
    if (count == 3) found.normal = normal_of(found.corners);
    found.plane = (lmb_vec4){found.normal.x, found.normal.y, found.normal.z, -lmb_v3_dot(found.normal, found.center)};
    *face = found;
    return true;
}

static lmb_bounds bounds_of(const lmb_mesh *mesh, uint32_t first, uint32_t count) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t v = 0; v < count; v++) bounds = lmb_bounds_with_point(bounds, lmb_mesh_position(mesh, first + v));
    return bounds;
}

void lmb_mesh_measure_bounds(lmb_mesh *mesh) { mesh->bounds = bounds_of(mesh, 0, mesh->vertex_count); }

/* Whether a side that `before` helped to hold has lost that support in `after`. */
static bool side_retreats(lmb_vec3 side, lmb_vec3 before, lmb_vec3 after, float outward) {
    return (before.x == side.x && outward * after.x < outward * side.x) ||
           (before.y == side.y && outward * after.y < outward * side.y) ||
           (before.z == side.z && outward * after.z < outward * side.z);
}

/* Measures the whole mesh only if the box may shrink, so that editing vertices one by one stays cheap. */
static void write_positions(lmb_mesh *mesh, uint32_t first, uint32_t count, const float *values) {
    lmb_bounds before = bounds_of(mesh, first, count);
    lmb_array_encode(&mesh->attributes[LMB_POSITION].array, first, count, 3, values);
    lmb_bounds after = bounds_of(mesh, first, count);
    if (side_retreats(mesh->bounds.min, before.min, after.min, -1) ||
        side_retreats(mesh->bounds.max, before.max, after.max, 1))
        lmb_mesh_measure_bounds(mesh);
    else
        mesh->bounds = lmb_bounds_union(mesh->bounds, after);
}

static bool check_run(const lmb_mesh *mesh, lmb_attribute attribute, uint32_t first, uint32_t count,
                      const float *values, lmb_error *error) {
    if (is_attribute(attribute) && !lmb_mesh_check_readable(mesh, LMB_CONTENT(attribute), error)) return false;
    if (!lmb_mesh_array(mesh, attribute).data)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the mesh has no %s",
                        is_attribute(attribute) ? lmb_attribute_name(attribute) : "such attribute");
    if (first > mesh->vertex_count || count > mesh->vertex_count - first)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%u values from vertex %u on run past the mesh's %u vertices", count,
                        first, mesh->vertex_count);
    return lmb_check_list("values", values, count, error);
}

bool lmb_mesh_read(const lmb_mesh *mesh, lmb_attribute attribute, uint32_t first, uint32_t count, float *values,
                   lmb_error *error) {
    if (!check_run(mesh, attribute, first, count, values, error)) return false;
    const lmb_array *array = &mesh->attributes[attribute].array;
    lmb_array_read(array, first, count, array->components, values);
    return true;
}

bool lmb_mesh_write(lmb_mesh *mesh, lmb_attribute attribute, uint32_t first, uint32_t count, const float *values,
                    lmb_error *error) {
    lmb_array array = lmb_mesh_array(mesh, attribute);
    if (!check_run(mesh, attribute, first, count, values, error) ||
        !lmb_check_finite("values", values, (size_t)count * array.components, error))
        return false;
    if (attribute == LMB_POSITION)
        write_positions(mesh, first, count, values);
    else
        lmb_array_encode(&array, first, count, array.components, values);
    mesh->attributes[attribute].revision++;
    return true;
}

void lmb_mesh_mark_edited(lmb_mesh *mesh, lmb_attribute attribute) {
    if (!lmb_mesh_array(mesh, attribute).data) return;
    if (attribute == LMB_POSITION) lmb_mesh_measure_bounds(mesh);
    mesh->attributes[attribute].revision++;
}
