/* Seeds of the model and picture formats. */
#include "io/md2_file.h"
#include "io/pod_file.h"
#include "io/vrm_file.h"
#include "targets.h"

#include <stdlib.h>
#include <string.h>

#define TEXT(literal) ((input){(const uint8_t *)(literal), sizeof(literal) - 1})

static void save_and_free(gltf_file file, const char *name) {
    gltf_save(&file, name);
    gltf_free(&file);
}

static gltf_file skinned_column(void) {
    static const uint16_t faces[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    gltf_file file = gltf_start();
    gltf_accessor(&file, (float[]){0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0}, 4, "VEC3", FLOAT);
    gltf_accessor(&file, faces, 12, "SCALAR", UNSIGNED_SHORT);
    gltf_accessor(&file, (uint8_t[16]){[4] = 1, [12] = 2}, 4, "VEC4", UNSIGNED_BYTE);
    gltf_accessor(&file, (float[16]){1, [4] = 1, [8] = 1, [12] = 1}, 4, "VEC4", FLOAT);
    gltf_accessor(&file, (float[]){0, 1}, 2, "SCALAR", FLOAT);
    gltf_animate(&file, 2, "translation", "LINEAR", 4, gltf_accessor(&file, (float[6]){[3] = 1}, 2, "VEC3", FLOAT));
    gltf_add(&file, "meshes",
             "{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3, 'COLOR_0': 3},"
             " 'indices': 1}]}");
    gltf_set(
        &file, "nodes",
        "[{'name': 'body', 'mesh': 0, 'skin': 0}, {'name': 'cape', 'mesh': 0, 'skin': 0},"
        " {'name': 'hip', 'children': [3, 5]}, {'name': 'arm', 'translation': [0, 0.3, 0], 'children': [4]},"
        " {'name': 'hand', 'translation': [0, 0.3, 0]}, {'name': 'leg', 'translation': [0.3, 0, 0], 'children': [6]},"
        " {'name': 'foot', 'translation': [0.3, 0, 0]}]");
    gltf_add(&file, "skins", "{'joints': [2, 3, 4]}");
    return file;
}

void write_named_files(void) {
    static bool written;
    if (written) return;
    written = true;
    uint8_t pixels[4 * 4 * 4];
    file_bytes skin = pcx_random((pcx_layout){4, 4, 8, 1, 0}, 1, pixels), md2 = md2_tetrahedron("run1 run2 die1", "");
    save_bytes(&skin, "skin.pcx");
    save_bytes(&md2, "named.md2");
    scratch_picture("sample.png");
    scratch_bytes("named.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    save_and_free(skinned_column(), "column.glb");
    save_and_free(vrm_1(), "figure.vrm");
}

void take_file(seed_taker *take, const char *path) {
    size_t size;
    char *whole = read_whole_file(path, &size);
    expect(whole);
    take((input){(uint8_t *)whole, size});
    free(whole);
}

void take_gltf(seed_taker *take, gltf_file file) {
    size_t length = json_dumpb(file.root, NULL, 0, JSON_COMPACT);
    char *bytes = calloc(length + 1 + file.size, 1);
    expect(bytes);
    json_dumpb(file.root, bytes, length, JSON_COMPACT);
    if (file.size) memcpy(bytes + length + 1, file.bytes, file.size);
    take((input){(uint8_t *)bytes, length + 1 + file.size});
    free(bytes);
    gltf_free(&file);
}

static gltf_file gltf_with_every_material_key(void) {
    gltf_file file = gltf_triangle();
    gltf_set(&file, "meshes.0.primitives.0.material", "0");
    gltf_set(&file, "images", "[{'uri': 'sample.png', 'name': 'a'}, {'uri': 'sk%%69n.pcx'}]");
    gltf_add(&file, "samplers", "{'wrapS': 10497, 'wrapT': 33648, 'magFilter': 9728, 'minFilter': 9987}");
    gltf_set(&file, "textures", "[{'source': 0, 'sampler': 0}, {'extensions': {'EXT_texture_webp': {'source': 1}}}]");
    gltf_add(&file, "materials",
             "{'name': 'm', 'alphaMode': 'BLEND', 'alphaCutoff': 0.2, 'doubleSided': true, 'emissiveFactor': [1, 0, 0],"
             " 'normalTexture': {'index': 0, 'scale': 2}, 'occlusionTexture': {'index': 1, 'strength': 0.5},"
             " 'emissiveTexture': {'index': 0, 'extensions': {'KHR_texture_transform':"
             "  {'offset': [1, 0], 'rotation': 1, 'texCoord': 1}}},"
             " 'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 0.5], 'metallicFactor': 0, 'roughnessFactor': 1,"
             "  'metallicRoughnessTexture': {'index': 0}},"
             " 'extensions': {'KHR_materials_unlit': {}, 'KHR_materials_emissive_strength': {'emissiveStrength': 2}}}");
    gltf_add(&file, "cameras", "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.1, 'zfar': 9}}");
    gltf_add(&file, "cameras",
             "{'type': 'orthographic', 'orthographic': {'xmag': 1, 'ymag': 1, 'znear': 0, 'zfar': 9}}");
    gltf_set(&file, "extensions.KHR_lights_punctual.lights", "[{'type': 'spot', 'spot': {}, 'color': [1, 1, 0]}]");
    gltf_add(&file, "nodes", "{'camera': 0, 'extras': {'a': 1}, 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    gltf_set(&file, "extensionsUsed", "['KHR_lights_punctual', 'KHR_texture_transform']");
    return file;
}

static gltf_file gltf_with_packed_vertices(void) {
    gltf_file file = gltf_start();
    gltf_accessor(&file, (int16_t[24]){[4] = 900, [9] = 900, [14] = 900}, 6, "VEC4", SHORT);
    gltf_set(&file, "bufferViews.0.byteStride", "8");
    gltf_add(&file, "accessors",
             "{'bufferView': 0, 'byteOffset': 8, 'count': 4, 'type': 'VEC3', 'componentType': %d, 'normalized': true,"
             " 'min': [0, 0, 0], 'max': [900, 900, 900]}",
             SHORT);
    gltf_accessor(&file, (int8_t[16]){127, 0, 0, 127}, 4, "VEC4", BYTE);
    gltf_set(&file, "accessors.2.normalized", "true");
    gltf_accessor(&file, (uint32_t[]){0, 1, 2, 3}, 4, "SCALAR", UNSIGNED_INT);
    gltf_accessor(&file, (float[]){0, 1}, 2, "SCALAR", FLOAT);
    gltf_animate(&file, 0, "scale", "CUBICSPLINE", 4,
                 gltf_accessor(&file, (float[18]){1, 1, 1, 1, 1, 1}, 6, "VEC3", FLOAT));
    gltf_add(&file, "meshes",
             "{'primitives': [{'attributes': {'POSITION': 1, 'NORMAL': 1, 'TANGENT': 2, 'COLOR_0': 1}, 'mode': 5,"
             "  'targets': [{'POSITION': 1, 'NORMAL': 1, 'TANGENT': 1}]},"
             " {'attributes': {'POSITION': 1}, 'indices': 3, 'mode': 2, 'targets': [{'POSITION': 1}]}]}");
    gltf_add(&file, "nodes", "{'mesh': 0, 'weights': [1]}");
    gltf_set(&file, "extensionsRequired", "['KHR_mesh_quantization']");
    return file;
}

static gltf_file gltf_with_uris(void) {
    gltf_file file = gltf_triangle();
    file.size = 0;
    gltf_set(&file, "buffers",
             "[{'byteLength': 36, 'uri': 'named.bin'},"
             " {'byteLength': 4, 'uri': 'data:application/octet-stream;base64,AAECAA=='}]");
    gltf_add(&file, "bufferViews", "{'buffer': 1, 'byteLength': 3}");
    gltf_add(&file, "accessors", "{'bufferView': 1, 'count': 3, 'type': 'SCALAR', 'componentType': %d}", UNSIGNED_BYTE);
    gltf_set(&file, "meshes.0.primitives.0.indices", "1");
    return file;
}

void seed_gltf(seed_taker *take) {
    gltf_file (*const makers[])(void) = {
        gltf_sample,   skinned_column, vrm_0x, vrm_1, gltf_with_every_material_key, gltf_with_packed_vertices,
        gltf_with_uris};
    for (size_t i = 0; i < sizeof makers / sizeof *makers; i++) take_gltf(take, makers[i]());
    save_and_free(gltf_triangle(), "whole.glb");
    take_file(take, scratch_path("whole.glb"));
}

void seed_obj(seed_taker *take) {
    take(TEXT(
        "mtllib input.mtl\no one\nv 0 0 0 1 0 0\nv 2 0 0\nv 1 0.5 0\nv 2 2 1\nv 0 2 0\nvt 0 1\nvn 0 0 1\n"
        "usemtl a\ns 1\nf 1/1 2/1 3/1 \\\n4/1 5/1\ng two\nusemtl b c\nf -1//1 -2//1 -3//1\nl 1 2 3\np 4\n\0"
        "newmtl a\nKd 1 0 0\nKs 1 1 1\nKe 0 1 0\nNs 30\nd 0.5\nmap_Kd -s 2 2 -o 1 -clamp on sample.png\n"
        "bump -bm 2 skin.pcx\nnewmtl b c\nTr 0.1\nPr 0.3\nPm 1\nillum 2\nmap_d \"sample.png\"\nnorm x\\SKIN.pcx\n"));
    take(TEXT(
        "\xEF\xBB\xBF# a comb\r\nv 0 0 0\r\nv 5 0 0\r\nv 5 3 0\r\nv 4 1 0\r\nv 3 3 0\r\nv 2 1 0\r\nv\t0 3e0 0 1\r\n"
        "s off\r\ng caf\xE9\r\nf 1 2 3 4 5 6 7\r\ns 2\r\nf 1 2 3\r\nf 3 2 4 1\r\n"));
}

void seed_md2(seed_taker *take) {
    static const char *const names[][2] = {{"a", ""}, {"run1 run2 pain101 pain201", "skin.pcx players/x/sample.bmp"}};
    for (int i = 0; i < 2; i++) {
        file_bytes file = md2_tetrahedron(names[i][0], names[i][1]);
        take((input){file.data, file.size});
    }
}

void seed_pcx(seed_taker *take) {
    static const pcx_layout layouts[] = {{5, 3, 8, 1, 1}, {5, 3, 8, 3, 0}, {2, 2, 8, 4, 2},
                                         {9, 2, 1, 4, 0}, {7, 2, 4, 1, 0}, {9, 2, 1, 1, 0}};
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        uint8_t pixels[4 * 9 * 3];
        file_bytes file = pcx_random(layouts[i], i, pixels);
        take((input){file.data, file.size});
    }
}

static void take_pod(seed_taker *take, pod_file *file) {
    while (file->depth) pod_close(file);
    take((input){file->bytes, file->size});
}

static void write_pod_with_strips_and_matrices(pod_file *file, bool fixed_point) {
    pod_start(file, (pod_counts){.meshes = 1, .nodes = 2, .mesh_nodes = 1, .frames = 2, .fixed_point = fixed_point});
    pod_open(file, 2012);
    pod_words(file, 6000, 4), pod_words(file, 6001, 2), pod_words(file, 6005, 1), pod_words(file, 6004, 2);
    pod_reals(file, 6014, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 1, 1, 0, 1);
    pod_data(file, 6003, 17, 1, 4, (uint32_t[]){0, 1, 2, 3}, 16);
    pod_data(file, 6006, 1, 3, 16, &(uint32_t){0}, 4);
    pod_data(file, 6007, 1, 3, 16, &(uint32_t){4}, 4);
    pod_data(file, 6011, 4, 1, 16, &(uint32_t){12}, 4);
    pod_reals(file, 6020, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1);
    pod_close(file);
    pod_open_node(file, "strip", 0, 1);
    pod_words(file, 5012, 6);
    pod_reals(file, 5008, 0, 0, 0, 1, 0, 1, 0, 0);
    pod_reals(file, 5009, 1, 1, 1, 0, 0, 0, 1, 2, 2, 2, 0, 0, 0, 1);
    pod_close(file);
    pod_open_node(file, "mover", LMB_NONE, LMB_NONE);
    pod_words(file, 5012, 8);
    pod_words(file, 5016, 0, 0);
    pod_reals(file, 5010, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1);
}

void seed_pod(seed_taker *take) {
    pod_file file;
    pod_sample(&file);
    take_pod(take, &file);
    for (int fixed_point = 0; fixed_point < 2; fixed_point++) {
        write_pod_with_strips_and_matrices(&file, fixed_point);
        take_pod(take, &file);
    }
}
