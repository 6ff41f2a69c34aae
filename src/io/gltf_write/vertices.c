/* A primitive's attributes, put right where glTF is stricter than a mesh is. */
#include "io/gltf_write/writer.h"

#include <stdio.h>
#include <string.h>

enum { SET_SIZE = 4, KEY_SIZE = 32 };

static bool has(const lmb_mesh *mesh, lmb_attribute attribute) { return lmb_mesh_array(mesh, attribute).data != NULL; }

bool lmb_glb_has_bones(const lmb_mesh *mesh) { return has(mesh, LMB_BONE_WEIGHTS) && has(mesh, LMB_BONE_INDICES); }

/* In scratch memory; zeros if the mesh lacks it. */
float *lmb_glb_read(lmb_glb *glb, const lmb_mesh *mesh, lmb_attribute attribute, uint32_t components) {
    lmb_array array = lmb_mesh_array(mesh, attribute);
    float *values = lmb_glb_allocate(glb, &glb->scratch, lmb_mesh_vertex_count(mesh), components * sizeof *values);
    if (values && array.data) lmb_array_read(&array, 0, lmb_mesh_vertex_count(mesh), components, values);
    return values;
}

typedef struct vertex_writer {
    lmb_glb *glb;
    const lmb_mesh *mesh;
    size_t count;
    json_t *attributes;
} vertex_writer;

static void add(const vertex_writer *to, const char *key, const float *values, uint32_t components, lmb_scalar type) {
    lmb_glb_array array = {.use = LMB_GLB_VERTICES,
                           .values = values,
                           .count = (uint32_t)to->count,
                           .components = components,
                           .type = type,
                           .bounded = strcmp(key, "POSITION") == 0};
    lmb_glb_set_index(to->glb, to->attributes, key, lmb_glb_add_array(to->glb, &array));
}

/* Floats stay floats, which every loader reads. */
static lmb_scalar type_for(const vertex_writer *to, lmb_attribute attribute, const float *values, size_t components) {
    if (lmb_mesh_array(to->mesh, attribute).type == LMB_F32) return LMB_F32;
    return lmb_glb_narrowest(values, to->count * components, false);
}

static lmb_vec3 vector_at(const float *value) { return lmb_v3(value[0], value[1], value[2]); }

static void make_unit(float *value, lmb_vec3 fallback) {
    double length = sqrt((double)value[0] * value[0] + (double)value[1] * value[1] + (double)value[2] * value[2]);
    if (length == 0) memcpy(value, &fallback, sizeof fallback);
    for (int i = 0; length > 0 && fabs(length - 1) > 1e-5 && i < 3; i++) value[i] = (float)(value[i] / length);
}

static void write_tangents(const vertex_writer *to, const float *normals) {
    float *tangents = lmb_glb_read(to->glb, to->mesh, LMB_TANGENT, 4);
    const float *bitangents = has(to->mesh, LMB_BITANGENT) ? lmb_glb_read(to->glb, to->mesh, LMB_BITANGENT, 3) : NULL;
    for (size_t v = 0; tangents && v < to->count; v++) {
        float *tangent = tangents + 4 * v;
        lmb_vec3 normal = vector_at(normals + 3 * v), axis = fabsf(normal.x) < 0.5f ? lmb_v3(1, 0, 0) : lmb_v3(0, 1, 0);
        make_unit(tangent, lmb_v3_unit(lmb_v3_cross(normal, axis)));
        if (bitangents)
            tangent[3] = lmb_v3_dot(lmb_v3_cross(normal, vector_at(tangent)), vector_at(bitangents + 3 * v));
        tangent[3] = tangent[3] < 0 ? -1 : 1;
    }
    add(to, "TANGENT", tangents, 4, LMB_F32);
}

static void write_directions(const vertex_writer *to) {
    float *normals = lmb_glb_read(to->glb, to->mesh, LMB_NORMAL, 3);
    if (!normals) return;
    for (size_t v = 0; v < to->count; v++) make_unit(normals + 3 * v, lmb_v3(0, 1, 0));
    add(to, "NORMAL", normals, 3, LMB_F32);
    if (has(to->mesh, LMB_TANGENT)) write_tangents(to, normals);
}

static void write_colors(const vertex_writer *to) {
    uint32_t width = lmb_mesh_array(to->mesh, LMB_COLOR).components == 3 ? 3 : 4;
    float *colors = lmb_glb_read(to->glb, to->mesh, LMB_COLOR, width);
    for (size_t i = 0; colors && i < to->count * width; i++) colors[i] = lmb_clamp(colors[i], 0, 1);
    add(to, "COLOR_0", colors, width, type_for(to, LMB_COLOR, colors, width));
}

/* glTF allows no gap in the sets, and no texture without its set. */
static void write_uvs(const vertex_writer *to, uint32_t set_count) {
    for (uint32_t set = set_count; set < LMB_UV_SETS; set++)
        if (has(to->mesh, LMB_UV0 + set)) set_count = set + 1;
    for (uint32_t set = 0; set < set_count; set++) {
        char key[KEY_SIZE];
        snprintf(key, sizeof key, "TEXCOORD_%u", set);
        const float *uvs = lmb_glb_read(to->glb, to->mesh, LMB_UV0 + set, 2);
        add(to, key, uvs, 2, type_for(to, LMB_UV0 + set, uvs, 2));
        if (lmb_mesh_array(to->mesh, LMB_UV0 + set).components > 2)
            lmb_glb_warn(to->glb, "the third component of UVs is left out");
    }
}

/* Leaves each joint once, the heaviest first for players that read only four, with weights that sum to 1 and then
 * zeros. Returns how many have weight. */
static uint32_t tidy_influences(float *joints, float *weights, uint32_t width) {
    uint32_t count = 0;
    double sum = 0;
    for (uint32_t i = 0; i < width; i++) {
        float joint = joints[i], weight = weights[i];
        if (!(weight > 0)) continue;
        sum += weight;
        uint32_t at = 0;
        while (at < count && joints[at] != joint) at++;
        if (at < count) weight += weights[at];
        if (at == count) count++;
        for (; at > 0 && weights[at - 1] < weight; at--) joints[at] = joints[at - 1], weights[at] = weights[at - 1];
        joints[at] = joint, weights[at] = weight;
    }
    if (!count) sum = weights[count++] = 1; /* As the skinner has it, the vertex follows its first joint. */
    for (uint32_t i = 0; fabs(sum - 1) > 1e-7 && i < count; i++) weights[i] = (float)(weights[i] / sum);
    for (uint32_t i = count; i < width; i++) joints[i] = weights[i] = 0;
    return count;
}

static void write_influence_set(const vertex_writer *to, const char *name, uint32_t set, const float *all,
                                uint32_t width, lmb_scalar type) {
    float *values = lmb_glb_allocate(to->glb, &to->glb->scratch, to->count, SET_SIZE * sizeof *values);
    for (size_t v = 0; values && v < to->count; v++)
        for (size_t i = 0, from = set * SET_SIZE; i < SET_SIZE && from < width; i++, from++)
            values[v * SET_SIZE + i] = all[v * width + from];
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%s_%u", name, set);
    add(to, key, values, SET_SIZE, type);
}

static void write_influences(const vertex_writer *to) {
    uint32_t width = lmb_mesh_array(to->mesh, LMB_BONE_WEIGHTS).components, most = 0;
    float *joints = lmb_glb_read(to->glb, to->mesh, LMB_BONE_INDICES, width), highest = 0;
    float *weights = lmb_glb_read(to->glb, to->mesh, LMB_BONE_WEIGHTS, width);
    if (!joints || !weights) return;
    for (size_t v = 0; v < to->count; v++) {
        uint32_t count = tidy_influences(joints + v * width, weights + v * width, width);
        if (count > most) most = count;
    }
    for (size_t i = 0; i < to->count * width; i++) highest = lmb_max(highest, joints[i]);
    if (highest > UINT16_MAX)
        lmb_error_set(&to->glb->error, LMB_ERROR_LIMIT, "mesh \"%s\" uses joint %.0f; glTF allows up to 65535",
                      lmb_mesh_name(to->mesh), highest);
    lmb_scalar weight_type = type_for(to, LMB_BONE_WEIGHTS, weights, width);
    for (uint32_t set = 0; set * SET_SIZE < most; set++) {
        write_influence_set(to, "JOINTS", set, joints, width, highest > UINT8_MAX ? LMB_U16 : LMB_U8);
        write_influence_set(to, "WEIGHTS", set, weights, width, weight_type);
    }
}

void lmb_glb_write_vertices(lmb_glb *glb, const lmb_mesh *mesh, uint32_t uv_sets, bool with_bones, json_t *attributes) {
    vertex_writer to = {glb, mesh, lmb_mesh_vertex_count(mesh), attributes};
    add(&to, "POSITION", lmb_glb_read(glb, mesh, LMB_POSITION, 3), 3, LMB_F32);
    if (has(mesh, LMB_NORMAL)) write_directions(&to);
    if (has(mesh, LMB_COLOR)) write_colors(&to);
    write_uvs(&to, uv_sets);
    if (with_bones && lmb_glb_has_bones(mesh)) write_influences(&to);
    lmb_arena_clear(&glb->scratch);
}
