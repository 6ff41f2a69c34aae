#include "gltf_file.h"

#include "loading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *parse(const char *format, va_list arguments) {
    char text[4096];
    expect(vsnprintf(text, sizeof text, format, arguments) < (int)sizeof text);
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    json_error_t failure;
    json_t *value = json_loads(text, JSON_DECODE_ANY, &failure);
    expect_that(value, "%s in %s", failure.text, text);
    return value;
}

gltf_file gltf_start(void) {
    gltf_file file = {.root = json_object()};
    gltf_set(&file, "asset.version", "'2.0'");
    return file;
}

void gltf_free(gltf_file *file) {
    json_decref(file->root);
    free(file->bytes);
}

int gltf_add(gltf_file *file, const char *list, const char *format, ...) {
    if (!json_object_get(file->root, list)) json_object_set_new(file->root, list, json_array());
    json_t *array = json_object_get(file->root, list);
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(array, parse(format, arguments));
    va_end(arguments);
    return (int)json_array_size(array) - 1;
}

static void set_beneath(json_t *parent, const char *path, json_t *value) {
    size_t length = strcspn(path, "."), index = strtoul(path, NULL, 10);
    json_t *child = json_is_array(parent) ? json_array_get(parent, index) : json_object_getn(parent, path, length);
    if (!path[length] || !child) {
        child = path[length] ? json_object() : value;
        if (!json_is_array(parent))
            expect(json_object_setn_new(parent, path, length, child) == 0);
        else if (index == json_array_size(parent))
            json_array_append_new(parent, child);
        else
            expect(json_array_set_new(parent, index, child) == 0);
    }
    if (path[length]) set_beneath(child, path + length + 1, value);
}

void gltf_set(gltf_file *file, const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_beneath(file->root, path, parse(format, arguments));
    va_end(arguments);
}

int gltf_view(gltf_file *file, const void *bytes, size_t size) {
    size_t offset = file->size;
    file->size += (size + 3) / 4 * 4;
    uint8_t *grown = realloc(file->bytes, file->size);
    expect(grown);
    file->bytes = grown;
    memset(grown + offset, 0, file->size - offset);
    memcpy(grown + offset, bytes, size);
    gltf_set(file, "buffers", "[{'byteLength': %zu}]", file->size);
    return gltf_add(file, "bufferViews", "{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu}", offset, size);
}

int gltf_accessor(gltf_file *file, const void *values, int count, const char *shape, int component_type) {
    size_t components = shape[0] == 'S' ? 1 : shape[0] == 'M' ? 16 : (size_t)(shape[3] - '0');
    size_t size = component_type < SHORT ? 1 : component_type < UNSIGNED_INT ? 2 : 4;
    int view = gltf_view(file, values, (size_t)count * components * size);
    return gltf_add(file, "accessors", "{'bufferView': %d, 'count': %d, 'type': '%s', 'componentType': %d}", view,
                    count, shape, component_type);
}

int gltf_sparse(gltf_file *file, int count, const uint16_t *indices, const void *vec3s, int sparse_count) {
    int index_view = gltf_view(file, indices, (size_t)sparse_count * sizeof *indices);
    int value_view = gltf_view(file, vec3s, (size_t)sparse_count * sizeof(lmb_vec3));
    return gltf_add(file, "accessors",
                    "{'count': %d, 'type': 'VEC3', 'componentType': %d, 'sparse': {'count': %d,"
                    " 'indices': {'bufferView': %d, 'componentType': %d}, 'values': {'bufferView': %d}}}",
                    count, FLOAT, sparse_count, index_view, UNSIGNED_SHORT, value_view);
}

void gltf_animate(gltf_file *file, int node, const char *path, const char *interpolation, int input, int output) {
    if (!json_object_get(file->root, "animations")) gltf_add(file, "animations", "{'samplers': [], 'channels': []}");
    json_t *animation = json_array_get(json_object_get(file->root, "animations"), 0);
    gltf_file part = {.root = animation};
    int sampler =
        gltf_add(&part, "samplers", "{'input': %d, 'output': %d, 'interpolation': '%s'}", input, output, interpolation);
    gltf_add(&part, "channels", "{'sampler': %d, 'target': {'node': %d, 'path': '%s'}}", sampler, node, path);
}

gltf_file gltf_triangle(void) {
    gltf_file file = gltf_start();
    gltf_accessor(&file, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, "VEC3", FLOAT);
    gltf_add(&file, "meshes", "{'primitives': [{'attributes': {'POSITION': 0}}]}");
    gltf_add(&file, "nodes", "{'mesh': 0}");
    return file;
}

gltf_file gltf_sample(void) {
    gltf_file file = gltf_start();
    lmb_mat4 binds[2] = {lmb_mat4_identity(), lmb_mat4_identity()};
    gltf_accessor(&file, (float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, 4, "VEC3", FLOAT);
    gltf_accessor(&file, (uint16_t[]){0, 1, 2, 0, 2, 3}, 6, "SCALAR", UNSIGNED_SHORT);
    gltf_accessor(&file, (uint8_t[16]){0, 1, 0, 0, 1}, 4, "VEC4", UNSIGNED_BYTE);
    gltf_accessor(&file, (float[16]){0.5f, 0.5f, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 4, "VEC4", FLOAT);
    gltf_accessor(&file, (float[]){0, 0, 1, 0, 1, 1, 0, 1}, 4, "VEC2", FLOAT);
    gltf_sparse(&file, 4, (uint16_t[]){1, 3}, (float[]){0, 0, 1, 0, 0, 2}, 2);
    gltf_accessor(&file, binds, 2, "MAT4", FLOAT);
    gltf_accessor(&file, (float[]){0, 1}, 2, "SCALAR", FLOAT);
    gltf_accessor(&file, (float[]){0, 0, 0, 1, 0, 0, 1, 0}, 2, "VEC4", FLOAT);
    gltf_add(
        &file, "meshes",
        "{'name': 'quad', 'weights': [0.5, 0], 'extras': {'targetNames': ['lift', 'double']}, 'primitives': ["
        "{'attributes': {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3, 'JOINTS_1': 2, 'WEIGHTS_1': 3,"
        " 'TEXCOORD_0': 4}, 'indices': 1, 'mode': 4, 'material': 0, 'targets': [{'POSITION': 5}, {'POSITION': 0}]}]}");
    gltf_set(&file, "nodes",
             "[{'mesh': 0, 'skin': 0}, {'name': 'hip', 'children': [2], 'scale': [1, 2, 1], 'rotation': [0, 0, 0, 1]},"
             " {'matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1]}]");
    gltf_add(&file, "skins", "{'joints': [1, 2], 'inverseBindMatrices': 6}");
    gltf_add(&file, "scenes", "{'nodes': [0, 1]}");
    gltf_set(&file, "scene", "0");
    gltf_animate(&file, 1, "rotation", "LINEAR", 7, 8);
    gltf_animate(&file, 0, "weights", "STEP", 7, gltf_accessor(&file, (float[]){0, 1, 1, 0}, 4, "SCALAR", FLOAT));
    size_t size;
    char *png = read_whole_file(scratch_picture("sample.png"), &size);
    gltf_add(&file, "images", "{'bufferView': %d, 'mimeType': 'image/png'}", gltf_view(&file, png, size));
    free(png);
    gltf_add(&file, "samplers", "{'wrapS': 33071}");
    gltf_add(&file, "textures", "{'source': 0, 'sampler': 0}");
    gltf_add(&file, "materials",
             "{'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'texCoord': 0,"
             " 'extensions': {'KHR_texture_transform': {'scale': [2, 2]}}}}}");
    return file;
}

static const char *save_with_buffer(const gltf_file *file, const char *name) {
    gltf_file copy = {.root = json_deep_copy(file->root)};
    json_t *buffer = json_array_get(json_object_get(copy.root, "buffers"), 0);
    if (buffer && !json_object_get(buffer, "uri")) gltf_set(&copy, "buffers.0.uri", "'data.bin'");
    if (buffer) scratch_bytes("data.bin", file->bytes, file->size);
    char *text = json_dumps(copy.root, JSON_INDENT(1));
    const char *path = scratch_text(name, text);
    free(text);
    gltf_free(&copy);
    return path;
}

const char *gltf_save(const gltf_file *file, const char *name) {
    if (strstr(name, ".gltf")) return save_with_buffer(file, name);
    size_t json_size = (json_dumpb(file->root, NULL, 0, JSON_COMPACT) + 3) / 4 * 4, size = 28 + json_size + file->size;
    char *glb = malloc(size);
    expect(glb);
    memset(glb, ' ', size);
    memcpy(glb, (uint32_t[]){0x46546C67, 2, (uint32_t)size, (uint32_t)json_size, 0x4E4F534A}, 20);
    json_dumpb(file->root, glb + 20, json_size, JSON_COMPACT);
    memcpy(glb + 20 + json_size, (uint32_t[]){(uint32_t)file->size, 0x004E4942}, 8);
    if (file->size) memcpy(glb + 28 + json_size, file->bytes, file->size);
    const char *path = scratch_bytes(name, glb, size);
    free(glb);
    return path;
}
