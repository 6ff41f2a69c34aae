#include "io/gltf/gltf.h"

#include <inttypes.h>
#include <string.h>

static const char *const shape_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", NULL};
static const uint32_t shape_components[] = {1, 2, 3, 4, 4, 9, 16};

static lmb_scalar read_scalar(const lmb_field *object, bool normalized) {
    uint64_t code = lmb_field_integer(object, "componentType", 5120, 5126, LMB_FIELD_REQUIRED);
    switch (code) {
    case 5120: return normalized ? LMB_I8_NORM : LMB_I8;
    case 5121: return normalized ? LMB_U8_NORM : LMB_U8;
    case 5122: return normalized ? LMB_I16_NORM : LMB_I16;
    case 5123: return normalized ? LMB_U16_NORM : LMB_U16;
    case 5125: return LMB_U32;
    case 5126: return LMB_F32;
    default: lmb_field_fail_at(object, "componentType", "is %" PRIu64 ", which glTF does not allow", code);
    }
    return LMB_F32;
}

uint32_t lmb_gltf_value_size(const lmb_gltf_accessor *accessor) {
    return accessor->base.components * lmb_scalar_size(accessor->base.type);
}

/* Finds `count` values of `size` bytes through the object's bufferView and byteOffset. `counted` is the object that
 * gave the count. Without `stride`, they are packed whatever the view says. */
static const uint8_t *locate(const lmb_gltf *gltf, const lmb_field *object, const lmb_field *counted, uint32_t count,
                             uint32_t size, uint32_t *stride) {
    uint32_t index = lmb_field_required_index(object, "bufferView", "bufferViews", gltf->view_count);
    uint64_t offset = lmb_field_integer(object, "byteOffset", 0, UINT32_MAX, 0);
    if (!lmb_loader_ok(gltf->loader) || !count) return NULL;
    const lmb_gltf_view *view = &gltf->views[index];
    uint32_t step = stride && view->stride ? view->stride : size;
    uint64_t end = offset + (uint64_t)(count - 1) * step + size;
    if (step < size)
        lmb_field_fail(object, "has values of %u bytes, but bufferViews[%u].byteStride is %u", size, index, step);
    else if (end > view->bytes.size)
        lmb_field_fail_at(counted, "count",
                          "is %u, which from byteOffset %" PRIu64 " reaches byte %" PRIu64
                          ", past the end of the %zu bytes of bufferViews[%u]",
                          count, offset, end, view->bytes.size, index);
    if (stride) *stride = step;
    return lmb_loader_ok(gltf->loader) ? view->bytes.data + offset : NULL;
}

static void read_sparse(const lmb_gltf *gltf, const lmb_field *sparse, lmb_gltf_accessor *out) {
    lmb_field indices = lmb_field_member(sparse, "indices"), values = lmb_field_member(sparse, "values");
    out->sparse_count = (uint32_t)lmb_field_integer(sparse, "count", 0, out->count, LMB_FIELD_REQUIRED);
    lmb_scalar type = read_scalar(&indices, false);
    if (type != LMB_U8 && type != LMB_U16 && type != LMB_U32)
        lmb_field_fail_at(&indices, "componentType", "is not an unsigned integer type");
    out->sparse_indices.type = type;
    out->sparse_indices.data = locate(gltf, &indices, sparse, out->sparse_count, lmb_scalar_size(type), NULL);
    out->sparse_values = locate(gltf, &values, sparse, out->sparse_count, lmb_gltf_value_size(out), NULL);
}

static void read_accessor(const lmb_gltf *gltf, const lmb_field *accessor, lmb_gltf_accessor *out) {
    out->index = accessor->index;
    out->count = (uint32_t)lmb_field_integer(accessor, "count", 0, UINT32_MAX, LMB_FIELD_REQUIRED);
    out->base.type = read_scalar(accessor, lmb_field_flag(accessor, "normalized"));
    out->base.components = shape_components[lmb_field_choice(accessor, "type", shape_names, -1)];
    out->base.stride = lmb_gltf_value_size(out);
    if (lmb_field_member(accessor, "bufferView").json)
        out->base.data = locate(gltf, accessor, accessor, out->count, out->base.stride, &out->base.stride);
    lmb_field sparse = lmb_field_member(accessor, "sparse");
    if (sparse.json) read_sparse(gltf, &sparse, out);
}

bool lmb_gltf_read_accessors(lmb_gltf *gltf) {
    lmb_field list = lmb_field_member(&gltf->root, "accessors");
    gltf->accessor_count = lmb_field_length(&list);
    gltf->accessors = lmb_loader_allocate(gltf->loader, gltf->accessor_count, sizeof *gltf->accessors);
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field accessor = lmb_field_item(&list, i);
        read_accessor(gltf, &accessor, &gltf->accessors[i]);
    }
    return lmb_loader_ok(gltf->loader);
}

const lmb_gltf_accessor *lmb_gltf_required_accessor(const lmb_gltf *gltf, const lmb_field *object, const char *key,
                                                    uint32_t least, uint32_t most) {
    uint32_t index = lmb_field_required_index(object, key, "accessors", gltf->accessor_count);
    if (!lmb_loader_ok(gltf->loader)) return NULL;
    uint32_t components = gltf->accessors[index].base.components;
    if (components >= least && components <= most) return &gltf->accessors[index];
    lmb_field_fail_at(object, key, "needs %u components a value, but accessors[%u].type has %u",
                      components < least ? least : most, index, components);
    return NULL;
}

const lmb_gltf_accessor *lmb_gltf_accessor_at(const lmb_gltf *gltf, const lmb_field *object, const char *key,
                                              uint32_t least, uint32_t most) {
    return lmb_field_member(object, key).json ? lmb_gltf_required_accessor(gltf, object, key, least, most) : NULL;
}

const uint32_t *lmb_gltf_sparse_indices(lmb_gltf *gltf, const lmb_gltf_accessor *accessor) {
    lmb_error *error = &gltf->loader->error;
    uint32_t *indices = lmb_arena_allocate(&gltf->scratch, accessor->sparse_count, sizeof *indices, error);
    if (!indices) return NULL;
    const uint8_t *bytes = accessor->sparse_indices.data;
    uint32_t size = lmb_scalar_size(accessor->sparse_indices.type);
    for (uint32_t i = 0; i < accessor->sparse_count; i++) {
        for (uint32_t byte = 0; byte < size; byte++) indices[i] |= (uint32_t)*bytes++ << 8 * byte;
        if (indices[i] < accessor->count && (i == 0 || indices[i] > indices[i - 1])) continue;
        lmb_error_set(error, LMB_ERROR_FORMAT,
                      "accessors[%u].sparse.indices: index %u is %u; they must rise and stay below the count, %u",
                      accessor->index, i, indices[i], accessor->count);
        return NULL;
    }
    return indices;
}

lmb_array lmb_gltf_values(lmb_gltf *gltf, const lmb_gltf_accessor *accessor) {
    lmb_array base = accessor->base;
    if (base.data && !accessor->sparse_count) return base;
    size_t size = lmb_gltf_value_size(accessor);
    const uint32_t *indices = lmb_gltf_sparse_indices(gltf, accessor);
    uint8_t *values = indices ? lmb_arena_allocate(&gltf->scratch, accessor->count, size, &gltf->loader->error) : NULL;
    if (!values) return (lmb_array){0};
    for (size_t i = 0; base.data && i < accessor->count; i++)
        memcpy(values + i * size, (const uint8_t *)base.data + i * base.stride, size);
    for (size_t i = 0; i < accessor->sparse_count; i++)
        memcpy(values + indices[i] * size, accessor->sparse_values + i * size, size);
    return (lmb_array){values, (uint32_t)size, base.components, base.type};
}

const float *lmb_gltf_floats(lmb_gltf *gltf, const lmb_gltf_accessor *accessor) {
    lmb_array values = lmb_gltf_values(gltf, accessor);
    if (!values.data) return NULL;
    size_t size = values.components * sizeof(float);
    if (values.type == LMB_F32 && values.stride == size && (uintptr_t)values.data % sizeof(float) == 0)
        return values.data;
    float *floats = lmb_arena_allocate(&gltf->scratch, accessor->count, size, &gltf->loader->error);
    if (floats) lmb_array_read(&values, 0, accessor->count, values.components, floats);
    return floats;
}
