/* Arrays into the one buffer, each stored once and as small as it goes. */
#include "io/gltf_write/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963, SPARSE_JSON_BYTES = 150 };

static const int component_types[] = {
    [LMB_F32] = 5126,     [LMB_U8] = 5121,       [LMB_U16] = 5123,     [LMB_U32] = 5125,
    [LMB_U8_NORM] = 5121, [LMB_I16_NORM] = 5122, [LMB_U16_NORM] = 5123};
static const char *const shapes[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

static uint64_t padded(uint64_t size) { return (size + 3) / 4 * 4; }

static lmb_glb_view *new_view(lmb_glb *glb) {
    lmb_glb_view *view = lmb_glb_allocate(glb, &glb->arena, 1, sizeof *view);
    if (!view) return NULL;
    view->json = lmb_glb_append(glb, "bufferViews", json_pack("{si}", "buffer", 0), &view->index);
    *(glb->last_view ? &glb->last_view->next : &glb->first_view) = view;
    return glb->last_view = view;
}

static lmb_glb_view *shared_view(lmb_glb *glb, lmb_glb_use use, uint32_t stride) {
    lmb_glb_view **view = &glb->shared_views[use == LMB_GLB_VERTICES ? use + stride / 4 - 1 : use];
    if (*view || !(*view = new_view(glb))) return *view;
    if (use == LMB_GLB_VERTICES) lmb_glb_set_index(glb, (*view)->json, "byteStride", stride);
    if (use >= LMB_GLB_INDICES)
        lmb_glb_set_index(glb, (*view)->json, "target",
                          use == LMB_GLB_VERTICES ? GL_ARRAY_BUFFER : GL_ELEMENT_ARRAY_BUFFER);
    return *view;
}

/* Returns the offset in the view. */
static uint64_t add_piece(lmb_glb *glb, lmb_glb_view *view, const void *bytes, size_t size) {
    lmb_glb_piece *piece = lmb_glb_allocate(glb, &glb->arena, 1, sizeof *piece);
    if (!piece || !view) return 0;
    *piece = (lmb_glb_piece){.bytes = bytes, .size = size};
    *(view->last ? &view->last->next : &view->first) = piece;
    view->last = piece;
    uint64_t offset = padded(view->size);
    view->size = offset + size;
    return offset;
}

uint32_t lmb_glb_add_view(lmb_glb *glb, const void *bytes, size_t size) {
    lmb_glb_view *view = new_view(glb);
    add_piece(glb, view, bytes, size);
    return view ? view->index : 0;
}

uint64_t lmb_glb_place_views(lmb_glb *glb) {
    uint64_t offset = 0;
    for (const lmb_glb_view *view = glb->first_view; view; view = view->next) {
        if (offset) lmb_glb_set_index(glb, view->json, "byteOffset", offset);
        lmb_glb_set_index(glb, view->json, "byteLength", view->size);
        offset += padded(view->size);
    }
    return offset;
}

static uint64_t hash_bytes(const uint8_t *bytes, size_t size) {
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < 8 ? size - at : 8);
        hash = (hash ^ hash >> 32 ^ word) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    }
    return hash;
}

/* Points `owner` at a copy of the bytes: an earlier one if there is one. */
static void store(lmb_glb *glb, json_t *owner, lmb_glb_use use, uint32_t stride, const void *bytes, size_t size) {
    lmb_glb_view *view = shared_view(glb, use, stride);
    if (!view || !lmb_glb_ok(glb)) return;
    char key[64];
    snprintf(key, sizeof key, "%u %zu %" PRIx64, view->index, size, hash_bytes(bytes, size));
    struct stored {
        const void *bytes;
        uint64_t offset;
    } stored = {0};
    const char *earlier = json_string_value(json_object_get(glb->known, key));
    if (earlier) memcpy(&stored, earlier, sizeof stored);
    if (!earlier || memcmp(stored.bytes, bytes, size) != 0) {
        stored.bytes = lmb_arena_copy(&glb->arena, bytes, size, 1, &glb->error);
        stored.offset = add_piece(glb, view, stored.bytes, size);
        lmb_glb_set(glb, glb->known, key, json_stringn_nocheck((const char *)&stored, sizeof stored));
    }
    lmb_glb_set_index(glb, owner, "bufferView", view->index);
    if (stored.offset) lmb_glb_set_index(glb, owner, "byteOffset", stored.offset);
}

static void store_floats(lmb_glb *glb, json_t *owner, lmb_glb_use use, const lmb_glb_array *array, const float *values,
                         uint32_t count) {
    uint32_t stride = array->components * lmb_scalar_size(array->type);
    if (use == LMB_GLB_VERTICES) stride = (uint32_t)padded(stride);
    void *bytes = array->type == LMB_F32 ? (void *)values : lmb_glb_allocate(glb, &glb->scratch, count, stride);
    lmb_array narrow = {bytes, stride, array->components, array->type};
    if (bytes && (bytes == values || lmb_array_write(&narrow, 0, count, array->components, values, &glb->error)))
        store(glb, owner, use, stride, bytes, (size_t)count * stride);
}

static bool is_zero(const float *value, uint32_t components) {
    for (uint32_t i = 0; i < components; i++)
        if (value[i] != 0) return false;
    return true;
}

static uint32_t given_count(const lmb_glb_array *array) { return array->places ? array->place_count : array->count; }

static lmb_scalar place_type(const lmb_glb_array *array) {
    return array->count <= 1 << 8 ? LMB_U8 : array->count <= 1 << 16 ? LMB_U16 : LMB_U32;
}

static void store_sparse(lmb_glb *glb, json_t *accessor, const lmb_glb_array *array, uint32_t count) {
    size_t width = array->components, place_size = lmb_scalar_size(place_type(array));
    float *values = lmb_glb_allocate(glb, &glb->scratch, count, width * sizeof *values);
    uint8_t *places = lmb_glb_allocate(glb, &glb->scratch, count, place_size);
    if (!values || !places) return;
    for (size_t i = 0, kept = 0; kept < count; i++) {
        if (is_zero(array->values + i * width, array->components)) continue;
        size_t place = array->places ? array->places[i] : i;
        for (size_t byte = 0; byte < place_size; byte++)
            places[kept * place_size + byte] = (uint8_t)(place >> 8 * byte);
        memcpy(values + kept++ * width, array->values + i * width, width * sizeof *values);
    }
    json_t *sparse = lmb_glb_object(glb, accessor, "sparse"), *indices = lmb_glb_object(glb, sparse, "indices");
    lmb_glb_set_index(glb, sparse, "count", count);
    lmb_glb_set_index(glb, indices, "componentType", (uint64_t)component_types[place_type(array)]);
    store(glb, indices, LMB_GLB_KEYS, 0, places, count * place_size);
    store_floats(glb, lmb_glb_object(glb, sparse, "values"), LMB_GLB_KEYS, array, values, count);
}

static void store_dense(lmb_glb *glb, json_t *accessor, const lmb_glb_array *array) {
    size_t width = array->components;
    float *spread = array->places ? lmb_glb_allocate(glb, &glb->scratch, array->count, width * sizeof *spread) : NULL;
    for (size_t i = 0; spread && i < array->place_count; i++)
        memcpy(spread + array->places[i] * width, array->values + i * width, width * sizeof *spread);
    store_floats(glb, accessor, array->use, array, spread ? spread : array->values, array->count);
}

static void store_smaller_form(lmb_glb *glb, json_t *accessor, const lmb_glb_array *array) {
    uint64_t used = 0, size = array->components * lmb_scalar_size(array->type);
    for (size_t i = 0; i < given_count(array); i++)
        used += !is_zero(array->values + i * array->components, array->components);
    if (used * (size + lmb_scalar_size(place_type(array))) + SPARSE_JSON_BYTES >= array->count * size)
        store_dense(glb, accessor, array);
    else if (used)
        store_sparse(glb, accessor, array, (uint32_t)used);
}

static void set_bounds(lmb_glb *glb, json_t *accessor, const lmb_glb_array *array) {
    float low[3] = {0}, high[3] = {0};
    size_t width = array->components, count = given_count(array);
    for (size_t c = 0; c < width && c < 3; c++) {
        if (count == array->count) low[c] = high[c] = array->values[c];
        for (size_t i = 0; i < count; i++) {
            low[c] = lmb_min(low[c], array->values[i * width + c]);
            high[c] = lmb_max(high[c], array->values[i * width + c]);
        }
    }
    lmb_glb_set_floats(glb, accessor, "min", low, NULL, array->components);
    lmb_glb_set_floats(glb, accessor, "max", high, NULL, array->components);
}

static json_t *new_accessor(lmb_scalar type, uint32_t count, uint32_t components) {
    return json_pack("{si sI ss so*}", "componentType", component_types[type], "count", (json_int_t)count, "type",
                     shapes[components], "normalized", type >= LMB_I8_NORM ? json_true() : NULL);
}

/* Equal bytes have one place, so equal arrays have equal JSON. The use keeps apart those with no bytes at all. */
static uint32_t add_accessor(lmb_glb *glb, json_t *accessor, lmb_glb_use use) {
    char key[512] = {(char)('0' + use)};
    json_dumpb(accessor, key + 1, sizeof key - 2, JSON_COMPACT);
    const json_t *earlier = json_object_get(glb->known, key);
    uint32_t index = (uint32_t)json_integer_value(earlier);
    if (earlier && key[1]) {
        json_decref(accessor);
        return index;
    }
    lmb_glb_append(glb, "accessors", accessor, &index);
    lmb_glb_set_index(glb, glb->known, key, index);
    return index;
}

uint32_t lmb_glb_add_array(lmb_glb *glb, const lmb_glb_array *array) {
    if (!lmb_glb_ok(glb)) return 0;
    json_t *accessor = new_accessor(array->type, array->count, array->components);
    (array->may_be_sparse ? store_smaller_form : store_dense)(glb, accessor, array);
    if (array->bounded) set_bounds(glb, accessor, array);
    return add_accessor(glb, accessor, array->use);
}

uint32_t lmb_glb_add_indices(lmb_glb *glb, lmb_array indices, uint32_t count) {
    json_t *accessor = new_accessor(indices.type, count, 1);
    store(glb, accessor, LMB_GLB_INDICES, 0, indices.data, (size_t)count * lmb_scalar_size(indices.type));
    return add_accessor(glb, accessor, LMB_GLB_INDICES);
}

static bool fits(const float *values, size_t count, double least, double steps) {
    for (size_t i = 0; i < count; i++) {
        double step = values[i] * steps;
        if (values[i] < least || values[i] > 1 || fabs(step - round(step)) > 1.2e-7 * fabs(step)) return false;
    }
    return true;
}

lmb_scalar lmb_glb_narrowest(const float *values, size_t count, bool may_be_signed) {
    if (!values) return LMB_F32;
    if (fits(values, count, 0, UINT8_MAX)) return LMB_U8_NORM;
    if (fits(values, count, 0, UINT16_MAX)) return LMB_U16_NORM;
    return may_be_signed && fits(values, count, -1, INT16_MAX) ? LMB_I16_NORM : LMB_F32;
}
