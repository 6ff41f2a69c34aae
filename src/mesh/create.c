/* A mesh's life: checking a desc, laying out its storage, and freeing it. */
#include "base/check.h"
#include "mesh/array.h"
#include "mesh/envelope.h"
#include "mesh/mesh.h"
#include "mesh/morph_set.h"

/* Graphics interfaces want every offset and stride to be a multiple of 4. */
static uint32_t padded_size(const lmb_array *array) { return (lmb_array_value_size(array) + 3) / 4 * 4; }

static uint32_t vertex_size(const lmb_mesh_desc *desc) {
    uint32_t size = 0;
    for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++) size += padded_size(&desc->attributes[a]);
    return size;
}

static bool resolve_attributes(lmb_mesh_desc *desc, lmb_error *error) {
    for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++)
        if (!lmb_array_resolve(lmb_attribute_name(a), &desc->attributes[a], lmb_attribute_shape(a), error))
            return false;
    if (!desc->attributes[LMB_POSITION].data) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "a mesh needs positions");
    if (!desc->vertex_count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_mesh_desc.vertex_count is 0");
    uint32_t weights = desc->attributes[LMB_BONE_WEIGHTS].components;
    uint32_t indices = desc->attributes[LMB_BONE_INDICES].components;
    return weights == indices ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "a vertex has %u bone weights but %u bone indices", weights, indices);
}

static bool resolve_indices(lmb_mesh_desc *desc, lmb_error *error) {
    lmb_array *indices = &desc->indices;
    if ((uint32_t)desc->topology > LMB_POINTS)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_mesh_desc.topology is %d; expected an lmb_topology",
                        (int)desc->topology);
    if (!lmb_array_check_readable("indices", indices, error)) return false;
    if (!indices->data) return lmb_check_list("lmb_mesh_desc.indices", NULL, desc->index_count, error);
    if (!desc->index_count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "there are indices but index_count is 0");
    if (indices->type == LMB_F32) indices->type = LMB_U32;
    if (indices->type != LMB_U8 && indices->type != LMB_U16 && indices->type != LMB_U32)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "indices.type is %d; expected LMB_U8, LMB_U16 or LMB_U32",
                        (int)indices->type);
    return lmb_array_resolve("indices", indices, (lmb_array_shape){1, 1, 1}, error);
}

/* 65,535 restarts a strip in WebGL and is barred from glTF, so it is never stored in 16 bits. */
static lmb_scalar index_type(const lmb_mesh_desc *desc) { return desc->vertex_count <= UINT16_MAX ? LMB_U16 : LMB_U32; }

static bool check_content(const lmb_mesh_desc *desc, lmb_error *error) {
    uint64_t limit = lmb_context_limits(desc->context).decoded_bytes;
    uint64_t bytes = (uint64_t)desc->vertex_count * vertex_size(desc) +
                     (uint64_t)desc->index_count * lmb_scalar_size(index_type(desc));
    if (bytes > limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the mesh takes %.0f bytes; lmb_limits.decoded_bytes is %.0f",
                        (double)bytes, (double)limit);
    for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++)
        if (!lmb_array_check_finite(lmb_attribute_name(a), &desc->attributes[a], desc->vertex_count, error))
            return false;
    return true;
}

static bool copy_attributes(lmb_mesh *mesh, const lmb_mesh_desc *desc, lmb_error *error) {
    char *next = NULL;
    for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++) {
        const lmb_array *source = &desc->attributes[a];
        lmb_mesh_attribute *attribute = &mesh->attributes[a];
        attribute->revision = 1;
        if (!source->data) continue;
        uint32_t stride = desc->separate ? padded_size(source) : vertex_size(desc);
        if (desc->separate || !next) {
            next = attribute->block = lmb_allocate(desc->context, desc->vertex_count, stride, error);
            if (!next) return false;
        }
        lmb_array_copy(source, desc->vertex_count, next, stride);
        attribute->array = (lmb_array){next, stride, source->components, source->type};
        mesh->residence.present |= LMB_CONTENT(a);
        next += padded_size(source);
    }
    return true;
}

static bool copy_indices(lmb_mesh *mesh, const lmb_mesh_desc *desc, lmb_error *error) {
    if (!desc->index_count) return true;
    lmb_scalar type = index_type(desc);
    void *block = lmb_allocate(desc->context, desc->index_count, lmb_scalar_size(type), error);
    if (!block) return false;
    mesh->indices = (lmb_array){block, lmb_scalar_size(type), 1, type};
    mesh->residence.present |= LMB_CONTENT_INDICES;
    for (uint32_t i = 0; i < desc->index_count; i++) {
        uint32_t index = (uint32_t)lmb_array_number(&desc->indices, i, 0);
        if (index >= desc->vertex_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "index %u is %u, but there are only %u vertices", i, index,
                            desc->vertex_count);
        if (type == LMB_U16)
            ((uint16_t *)block)[i] = (uint16_t)index;
        else
            ((uint32_t *)block)[i] = index;
    }
    return true;
}

lmb_mesh *lmb_mesh_create(const lmb_mesh_desc *desc, lmb_error *error) {
    lmb_mesh_desc resolved = desc ? *desc : (lmb_mesh_desc){0};
    if (!resolve_attributes(&resolved, error) || !resolve_indices(&resolved, error) || !check_content(&resolved, error))
        return NULL;
    lmb_mesh *mesh = lmb_allocate(resolved.context, 1, sizeof *mesh, error);
    if (!mesh) return NULL;
    mesh->arena.context = mesh->morph_values.context = resolved.context;
    mesh->topology = resolved.topology;
    mesh->vertex_count = resolved.vertex_count;
    mesh->index_count = resolved.index_count;
    mesh->interleaved = !resolved.separate;
    mesh->name = resolved.name ? lmb_arena_string(&mesh->arena, resolved.name, error) : "";
    if (!mesh->name || !copy_attributes(mesh, &resolved, error) || !copy_indices(mesh, &resolved, error) ||
        !lmb_morph_set_copy(&mesh->arena, &mesh->morph_values, &resolved.morphs, resolved.vertex_count, &mesh->morphs,
                            error)) {
        lmb_mesh_unref(mesh);
        return NULL;
    }
    if (mesh->morphs.target_count) mesh->residence.present |= LMB_CONTENT_MORPHS;
    lmb_mesh_measure_bounds(mesh);
    return mesh;
}

lmb_mesh *lmb_mesh_ref(const lmb_mesh *mesh) {
    if (mesh) lmb_count_reference(&mesh->references);
    return (lmb_mesh *)mesh;
}

void lmb_mesh_unref(const lmb_mesh *mesh) {
    if (!mesh || !lmb_drop_reference(&mesh->references)) return;
    lmb_arena arena = mesh->arena;
    lmb_mesh_free_contents((lmb_mesh *)mesh, LMB_CONTENT_ALL);
    lmb_envelope_destroy(mesh->envelope);
    lmb_free(arena.context, (void *)mesh);
    lmb_arena_clear(&arena);
}
