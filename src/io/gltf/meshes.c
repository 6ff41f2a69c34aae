#include "io/gltf/gltf.h"

#include "io/assimp/assimp.h"

#include <stdio.h>
#include <string.h>

enum { KEY_SIZE = 32, SET_SIZE = 4 };

/* By glTF's `mode`. */
static const lmb_topology topologies[] = {LMB_POINTS,    LMB_LINES,          LMB_LINE_LOOP,   LMB_LINE_STRIP,
                                          LMB_TRIANGLES, LMB_TRIANGLE_STRIP, LMB_TRIANGLE_FAN};

/* Has no data if it is absent or wrong. */
static lmb_array read_attribute(lmb_gltf *gltf, const lmb_field *attributes, const char *key, uint32_t least,
                                uint32_t most, uint32_t vertex_count) {
    const lmb_gltf_accessor *accessor = lmb_gltf_accessor_at(gltf, attributes, key, least, most);
    if (accessor && accessor->count == vertex_count) return lmb_gltf_values(gltf, accessor);
    if (accessor)
        lmb_field_fail_at(attributes, key, "needs %u values, as POSITION has, but accessors[%u].count is %u",
                          vertex_count, accessor->index, accessor->count);
    return (lmb_array){0};
}

static const char *numbered(char key[KEY_SIZE], const char *name, uint32_t set) {
    snprintf(key, KEY_SIZE, "%s_%u", name, set);
    return key;
}

static bool read_influence_set(lmb_gltf *gltf, const lmb_field *attributes, uint32_t set, uint32_t vertex_count,
                               lmb_array *joints, lmb_array *weights) {
    char joint_key[KEY_SIZE], weight_key[KEY_SIZE];
    *joints = read_attribute(gltf, attributes, numbered(joint_key, "JOINTS", set), SET_SIZE, SET_SIZE, vertex_count);
    *weights = read_attribute(gltf, attributes, numbered(weight_key, "WEIGHTS", set), SET_SIZE, SET_SIZE, vertex_count);
    if (!joints->data || !weights->data)
        return lmb_field_fail(attributes, "needs both %s and %s, or neither", joint_key, weight_key);
    if (joints->type != LMB_U8 && joints->type != LMB_U16)
        return lmb_field_fail_at(attributes, joint_key, "is not stored as unsigned bytes or shorts");
    return true;
}

static uint32_t count_influence_sets(const lmb_field *attributes) {
    char key[KEY_SIZE];
    uint32_t count = 0;
    while (lmb_field_member(attributes, numbered(key, "JOINTS", count)).json ||
           lmb_field_member(attributes, numbered(key, "WEIGHTS", count)).json)
        count++;
    return count;
}

/* Several sets become one array of each, in types that can hold any of them. */
static bool read_influences(lmb_gltf *gltf, const lmb_field *attributes, lmb_mesh_desc *desc) {
    lmb_array *joints = &desc->attributes[LMB_BONE_INDICES], *weights = &desc->attributes[LMB_BONE_WEIGHTS];
    uint32_t sets = count_influence_sets(attributes), count = desc->vertex_count, width = sets * SET_SIZE;
    /* Checking every set first ties the allocation below to what was counted against the limit. */
    for (uint32_t set = 0; set < sets; set++)
        if (!read_influence_set(gltf, attributes, set, count, joints, weights)) return false;
    if (sets < 2) return true;
    lmb_error *error = &gltf->loader->error;
    uint16_t *all_joints = lmb_arena_allocate(&gltf->scratch, count, width * sizeof *all_joints, error);
    float *all_weights = all_joints ? lmb_arena_allocate(&gltf->scratch, count, width * sizeof(float), error) : NULL;
    if (!all_weights) return false;
    for (uint32_t set = 0; set < sets; set++) {
        if (!read_influence_set(gltf, attributes, set, count, joints, weights)) return false;
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            size_t at = (size_t)vertex * width + (size_t)set * SET_SIZE;
            float indices[SET_SIZE];
            lmb_array_read(joints, vertex, 1, SET_SIZE, indices);
            for (int i = 0; i < SET_SIZE; i++) all_joints[at + i] = (uint16_t)indices[i];
            lmb_array_read(weights, vertex, 1, SET_SIZE, all_weights + at);
        }
    }
    *joints = (lmb_array){.data = all_joints, .components = width, .type = LMB_U16};
    *weights = (lmb_array){.data = all_weights, .components = width};
    return true;
}

static bool read_attributes(lmb_gltf *gltf, const lmb_field *attributes, lmb_mesh_desc *desc) {
    lmb_array *arrays = desc->attributes;
    uint32_t count = desc->vertex_count;
    arrays[LMB_POSITION] = read_attribute(gltf, attributes, "POSITION", 3, 3, count);
    arrays[LMB_NORMAL] = read_attribute(gltf, attributes, "NORMAL", 3, 3, count);
    /* The specification has tangents ignored where there are no normals. */
    if (arrays[LMB_NORMAL].data) arrays[LMB_TANGENT] = read_attribute(gltf, attributes, "TANGENT", 4, 4, count);
    arrays[LMB_COLOR] = read_attribute(gltf, attributes, "COLOR_0", 3, 4, count);
    char key[KEY_SIZE];
    for (uint32_t set = 0; set < LMB_UV_SETS; set++)
        arrays[LMB_UV0 + set] = read_attribute(gltf, attributes, numbered(key, "TEXCOORD", set), 2, 2, count);
    return lmb_loader_ok(gltf->loader) && read_influences(gltf, attributes, desc);
}

static bool read_indices(lmb_gltf *gltf, const lmb_field *primitive, const lmb_gltf_accessor *indices,
                         lmb_mesh_desc *desc) {
    lmb_scalar type = indices->base.type;
    if (type != LMB_U8 && type != LMB_U16 && type != LMB_U32)
        return lmb_field_fail_at(primitive, "indices", "needs unsigned integers, which accessors[%u] does not hold",
                                 indices->index);
    desc->indices = lmb_gltf_values(gltf, indices);
    desc->index_count = indices->count;
    return desc->indices.data != NULL;
}

/* A file may hold its data uncompressed too, and then that serves. Draco gives triangles even for a strip. */
static bool decompress(lmb_gltf *gltf, const lmb_field *primitive, const lmb_gltf_accessor *positions,
                       lmb_mesh_desc *desc) {
    lmb_field extensions = lmb_field_member(primitive, "extensions"), draco = lmb_field_member(&extensions, LMB_DRACO);
    json_t *accessor = json_array_get(json_object_get(gltf->root.json, "accessors"), positions->index);
    if (!draco.json || json_is_integer(json_object_get(accessor, "bufferView"))) return lmb_loader_ok(gltf->loader);
    desc->topology = LMB_TRIANGLES;
    return lmb_draco_decode(gltf, primitive, &draco);
}

/* Leaves `out` without a mesh if there is nothing to draw. */
static bool read_primitive(lmb_gltf *gltf, const lmb_field *mesh, const lmb_field *primitive,
                           lmb_model_primitive *out) {
    lmb_loader *loader = gltf->loader;
    lmb_field attributes = lmb_field_member(primitive, "attributes");
    const lmb_gltf_accessor *positions = lmb_gltf_accessor_at(gltf, &attributes, "POSITION", 3, 3);
    const lmb_gltf_accessor *indices = lmb_gltf_accessor_at(gltf, primitive, "indices", 1, 1);
    lmb_mesh_desc desc = {.context = loader->context, .name = lmb_field_string(mesh, "name")};
    desc.topology = topologies[lmb_field_integer(primitive, "mode", 0, 6, 4)];
    out->material = lmb_field_index(primitive, "material", "materials", loader->model.material_count);
    if (!lmb_loader_ok(loader) || !lmb_loader_spend(loader, strlen(desc.name), 1)) return false;
    if (!positions || !positions->count || (indices && !indices->count)) {
        lmb_field_fail(primitive, "has no vertices, and is left out");
        return lmb_loader_tolerate(loader);
    }
    desc.vertex_count = positions->count;
    if (!decompress(gltf, primitive, positions, &desc)) return false;
    if (!read_attributes(gltf, &attributes, &desc) || (indices && !read_indices(gltf, primitive, indices, &desc)) ||
        !lmb_gltf_read_morphs(gltf, mesh, primitive, desc.vertex_count, &desc.morphs))
        return false;
    out->mesh = lmb_loader_mesh(loader, &desc);
    if (!out->mesh) return lmb_field_blame(primitive);
    uint32_t *target_count = &gltf->target_counts[mesh->index];
    if (desc.morphs.target_count > *target_count) *target_count = desc.morphs.target_count;
    return true;
}

static void read_mesh(lmb_gltf *gltf, const lmb_field *mesh, lmb_model_mesh *out) {
    lmb_field list = lmb_field_member(mesh, "primitives");
    out->name = lmb_field_string(mesh, "name");
    lmb_model_primitive *primitives = lmb_loader_allocate(gltf->loader, lmb_field_length(&list), sizeof *primitives);
    out->primitives = primitives;
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field primitive = lmb_field_item(&list, i);
        lmb_model_primitive *next = &primitives[out->primitive_count];
        if (read_primitive(gltf, mesh, &primitive, next) && next->mesh) out->primitive_count++;
        lmb_arena_clear(&gltf->scratch);
    }
}

bool lmb_gltf_read_meshes(lmb_gltf *gltf) {
    lmb_model_desc *model = &gltf->loader->model;
    lmb_field list = lmb_field_member(&gltf->root, "meshes");
    model->mesh_count = lmb_field_length(&list);
    lmb_model_mesh *meshes = lmb_loader_allocate(gltf->loader, model->mesh_count, sizeof *meshes);
    gltf->target_counts = lmb_loader_allocate(gltf->loader, model->mesh_count, sizeof *gltf->target_counts);
    model->meshes = meshes;
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field mesh = lmb_field_item(&list, i);
        read_mesh(gltf, &mesh, &meshes[i]);
    }
    return lmb_loader_ok(gltf->loader);
}
