/* Small files that claim huge counts or deep nesting, under the default limits and a cap of 1 GiB on memory. */
#include "gltf_file.h"
#include "md2_file.h"
#include "pod_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { LITTLE_MEMORY = 32 << 20, LARGEST_FILE = 2 << 20 };

static bool open_and_show(const lmb_context *context, const char *path, lmb_error *error) {
    const lmb_load_desc desc = {.context = context};
    const char *extension = strrchr(path, '.');
    if (strstr(".png .jpg .bmp .tga .pcx", extension)) return lmb_image_load(path, &desc, error);
    lmb_scene_file *scene = strcmp(extension, ".json") == 0 ? lmb_scene_file_load(path, &desc, error) : NULL;
    lmb_actor_desc object = {.model = strcmp(extension, ".json") != 0 ? lmb_model_load(path, &desc, error) : NULL};
    lmb_scene_file alone = {.stage.context = context, .objects = &object, .object_count = 1, .path = path};
    lmb_stage *stage = scene || object.model ? lmb_stage_from_scene_file(scene ? scene : &alone, error) : NULL;
    bool shown = stage && lmb_stage_update(stage, 0.01, error);
    lmb_stage_destroy(stage);
    lmb_model_unref(object.model);
    lmb_scene_file_destroy(scene);
    return shown;
}

static void expect_refused_cheaply(const char *path, const char *cause) {
    size_t size;
    free(read_whole_file(path, &size));
    expect_between(size, 1, LARGEST_FILE);
    watch watched;
    watch_start(&watched, NULL);
    lmb_error error = {0};
    expect_that(!open_and_show(watched.context, path, &error), "%s was accepted", path);
    expect_that(error.code != LMB_ERROR_MEMORY && strstr(error.message, path) && strstr(error.message, cause),
                "\"%s\" is not about %s", error.message, cause);
    watch_finish(&watched);
    expect_that(watched.peak_bytes <= LITTLE_MEMORY, "%s took %zu bytes", path, watched.peak_bytes);
}

/* The text has ' for ". In the middle piece, each # becomes the number of the copy, from 1. */
static const char *repeated(const char *name, const char *start, const char *middle, int copies, const char *end) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    expect(file);
    for (int i = 0; i <= copies + 1; i++)
        for (const char *c = i == 0 ? start : i <= copies ? middle : end; *c; c++)
            expect((*c == '#' ? fprintf(file, "%d", i) : fputc(*c == '\'' ? '"' : *c, file)) >= 0);
    expect(fclose(file) == 0);
    return path;
}

#define GLTF "{'asset': {'version': '2.0'}, "
#define ZEROS(count) "'accessors': [{'count': " #count ", 'type': 'VEC3', 'componentType': 5126}], "
#define PRIMITIVE "{'attributes': {'POSITION': 0}}"
#define SCENE "{'version': 1, 'objects': ["

TEST(json_nested_a_million_deep_is_refused) {
    expect_refused_cheaply(repeated("arrays.gltf", GLTF "'extras': ", "[", 1000000, ""), "depth");
    expect_refused_cheaply(repeated("objects.gltf", GLTF "'extras': ", "{'a':", 200000, ""), "depth");
    expect_refused_cheaply(repeated("arrays.json", SCENE, "[", 1000000, ""), "depth");
}

TEST(a_long_chain_or_ring_of_nodes_is_refused) {
    const char *link = "{'children': [#]},";
    expect_refused_cheaply(repeated("chain.gltf", GLTF "'nodes': [", link, 50000, "{}]}"), "node_depth");
    expect_refused_cheaply(repeated("ring.gltf", GLTF "'nodes': [", link, 50000, "{'children': [0]}]}"), "cycle");
}

TEST(accessors_with_no_buffer_are_counted_each_time_that_they_are_used) {
    expect_refused_cheaply(
        repeated("one.gltf", GLTF ZEROS(4294967295) "'meshes': [{'primitives': [", "", 0, PRIMITIVE "]}]}"),
        "decoded_bytes");
    expect_refused_cheaply(
        repeated("many.gltf", GLTF ZEROS(1000000) "'meshes': [{'primitives': [", PRIMITIVE ",", 1000, PRIMITIVE "]}]}"),
        "decoded_bytes");
    expect_refused_cheaply(repeated("buffer.gltf", GLTF "'buffers': [{'byteLength': 4000000000, 'uri': ", "", 0,
                                    "'data:application/octet-stream;base64,AAAA'}]}"),
                           "byteLength");
}

static void expect_instances_refused(gltf_file file, const char *node, int count, const char *cause) {
    for (int i = 0; i < count; i++) gltf_add(&file, "nodes", "%s", node);
    expect_refused_cheaply(gltf_save(&file, "instances.glb"), cause);
    gltf_free(&file);
}

static gltf_file triangle_with_copies(const char *list, const char *item, int count) {
    gltf_file file = gltf_triangle();
    char path[64];
    gltf_set(&file, "skins", "[{}]");
    gltf_set(&file, list, "[]");
    for (int i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%s.%d", list, i);
        gltf_set(&file, path, "%s", item);
    }
    if (strncmp(list, "skins", 5) != 0) json_object_del(file.root, "skins");
    return file;
}

TEST(what_each_node_takes_of_a_shared_mesh_or_skin_is_added_up) {
    expect_instances_refused(triangle_with_copies("meshes.0.primitives", PRIMITIVE, 2000), "{'mesh': 0}", 2000,
                             "nodes");
    expect_instances_refused(triangle_with_copies("skins.0.joints", "0", 10000), "{'mesh': 0, 'skin': 0}", 10000,
                             "decoded_bytes");
    expect_instances_refused(triangle_with_copies("meshes.0.primitives.0.targets", "{}", 30000), "{'mesh': 0}", 30000,
                             "decoded_bytes");
    gltf_file file = triangle_with_copies("meshes.0.primitives.0.targets", "{'POSITION': 0}", 1);
    gltf_set(&file, "accessors.0", "{'count': 99999, 'type': 'VEC3', 'componentType': %d}", FLOAT);
    expect_instances_refused(file, "{'mesh': 0}", 5000, "decoded_bytes");
}

TEST(spring_chains_that_each_name_a_large_group_are_added_up) {
    gltf_file file = triangle_with_copies("extensions.VRM.secondaryAnimation.boneGroups", "{'bones': [0]}", 1);
    gltf_set(&file, "extensions.VRM.secondaryAnimation.colliderGroups", "[{'node': 0, 'colliders': []}]");
    gltf_set(&file, "extensions.VRM.secondaryAnimation.boneGroups.0.colliderGroups", "[]");
    for (int i = 0; i < 30000; i++) {
        char path[96];
        snprintf(path, sizeof path, "extensions.VRM.secondaryAnimation.colliderGroups.0.colliders.%d", i);
        gltf_set(&file, path, "{}");
        snprintf(path, sizeof path, "extensions.VRM.secondaryAnimation.boneGroups.0.colliderGroups.%d", i);
        gltf_set(&file, path, "0");
    }
    expect_instances_refused(file, "{}", 0, "decoded_bytes");
}

TEST(an_obj_that_names_a_far_vertex_is_refused) {
    expect_refused_cheaply(repeated("far.obj", "v 0 0 0\n", "f 1 1 4000000000\n", 1, ""), "4000000000");
    expect_refused_cheaply(repeated("back.obj", "v 0 0 0\n", "f 1/-2000000000 1 1\n", 1, ""), "2000000000");
}

TEST(an_md2_that_claims_billions_of_anything_is_refused) {
    for (md2_field count = MD2_SKIN_COUNT; count <= MD2_FRAME_COUNT; count += 4) {
        file_bytes file = md2_tetrahedron("a", "");
        put_number(&file, count, INT32_MAX, 4);
        expect_refused_cheaply(save_bytes(&file, "claims.md2"), "2147483647");
    }
}

TEST(a_pod_that_claims_billions_or_nests_blocks_deeply_is_refused) {
    static const uint32_t counts[] = {2004, 2005, 2006, 2009, 6000, 6001, 6002, 6018, 6019};
    pod_file file;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        pod_sample(&file);
        pod_patch(&file, counts[i], 0, 1000000000);
        expect_refused_cheaply(pod_save(&file, "claims.pod"), "000000000");
    }
    enum { DEPTH = 100000 };
    pod_start(&file, (pod_counts){.nodes = 1});
    FILE *stream = fopen(scratch_bytes("deep.pod", file.bytes, file.size), "ab");
    expect(stream);
    for (uint32_t i = 0; i <= 2 * DEPTH; i++) {
        const uint32_t header[] = {(i < 2 * DEPTH ? 2012 : 1001) | (uint32_t)(i >= DEPTH) << 31, 0};
        expect(fwrite(header, sizeof header, 1, stream) == 1);
    }
    expect(fclose(stream) == 0);
    expect_refused_cheaply(scratch_path("deep.pod"), "count of meshes");
}

static file_bytes picture_claiming(const char *name, uint32_t side) {
    uint8_t pixels[4 * 4];
    file_bytes file = pcx_random((pcx_layout){2, 2, 8, 3, 0}, 1, pixels);
    if (strstr(name, ".pcx")) {
        put_number(&file, 8, (side + 2) | (side + 6) << 16, 4);
        put_number(&file, 66, side, 2);
        return file;
    }
    char *bytes = read_whole_file(scratch_picture(name), &file.size);
    memcpy(file.data, bytes, file.size);
    free(bytes);
    size_t frame = 0;
    uint32_t swapped = side >> 8 | (side & 0xFF) << 8;
    while (strstr(name, ".jpg") && memcmp(file.data + frame, "\xFF\xC0", 2) != 0) frame++;
    for (size_t i = 0; i < 2; i++) {
        if (strstr(name, ".png")) put_number(&file, 18 + 4 * i, swapped, 2);
        if (strstr(name, ".jpg")) put_number(&file, frame + 5 + 2 * i, swapped, 2);
        if (strstr(name, ".bmp")) put_number(&file, 18 + 4 * i, side, 2);
        if (strstr(name, ".tga")) put_number(&file, 12 + 2 * i, side, 2);
    }
    return file;
}

TEST(a_picture_that_claims_more_pixels_than_the_limit_or_than_it_can_hold_is_refused) {
    static const char *const names[] = {"side.png", "side.jpg", "side.bmp", "side.tga", "side.pcx"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        file_bytes past = picture_claiming(names[i], 20000), within = picture_claiming(names[i], 16000);
        expect_refused_cheaply(save_bytes(&past, names[i]), strstr(names[i], ".pcx") ? "cut short" : "image_side");
        expect_refused_cheaply(save_bytes(&within, names[i]), "cut short");
    }
}

TEST(a_scene_whose_one_object_asks_too_much_is_refused) {
    static const char *const cases[][2] = {
        {"'box'}, 'soft': {'kind': 'jelly', 'cell_size': 1e-4", "cell_size"},
        {"'box'}, 'soft': {'kind': 'jelly', 'cell_size': 1e-30", "cell_size"},
        {"'box'}, 'soft': {'kind': 'fluid', 'cell_size': 1e-5", "cells of size"},
        {"'box'}, 'soft': {'kind': 'fluid', 'cell_size': 1e-4", "cell_size"},
        {"'box'}, 'soft': {'kind': 'fluid', 'droplet_count': 4000000000", "droplet_count"},
        {"'grid', 'columns': 200, 'rows': 200}, 'soft': {'kind': 'jelly', 'structure': 'pairs'", "pair"},
        {"'grid', 'columns': 100000, 'rows': 100000", "decoded_bytes"},
        {"'capsule', 'columns': 4000000000", "decoded_bytes"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refused_cheaply(repeated("one.json", SCENE "{'shape': {'kind': ", cases[i][0], 1, "}}]}"), cases[i][1]);
    expect_refused_cheaply(repeated("steps.json", SCENE, "", 0, "], 'substeps': 1e9}"), "substeps");
}

static void expect_copies_refused(const char *list, const char *item, int copies, const char *cause) {
    char start[256], middle[256];
    snprintf(start, sizeof start, "{'version': 1, '%s': [%s", list, item);
    snprintf(middle, sizeof middle, ",%s", item);
    expect_refused_cheaply(repeated("many.json", start, middle, copies, "]}"), cause);
}

TEST(a_scenes_objects_are_added_up) {
    repeated("nodes.gltf", GLTF "'nodes': [", "{},", 5000, "{}]}");
    repeated("mesh.gltf", GLTF ZEROS(99999) "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [", "", 0,
             "{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 0}]}]}]}");
    expect_copies_refused("objects", "{'shape': {'kind': 'grid', 'columns': 2000, 'rows': 2000}}", 100,
                          "decoded_bytes");
    expect_copies_refused("objects", "{'shape': {'kind': 'box', 'columns': 2000}}", 100, "decoded_bytes");
    expect_copies_refused("objects", "{'shape': {'kind': 'box'}, 'soft': {'kind': 'jelly'}}", 10000, "decoded_bytes");
    expect_copies_refused("objects", "{'shape': {'kind': 'box'}, 'soft': {'kind': 'jelly', 'cell_size': 0.01}}", 100,
                          "particles");
    expect_copies_refused("objects", "{'model': 'nodes.gltf'}", 5000, "nodes)");
    expect_copies_refused("objects", "{'model': 'mesh.gltf'}", 5000, "decoded_bytes");
    expect_copies_refused("colliders", "{'model': 'mesh.gltf'}", 5000, "decoded_bytes");
}

int main(void) {
#ifndef LMB_SANITIZED /* A sanitizer reserves terabytes of addresses. */
    if (setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}) != 0) return EXIT_FAILURE;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_nested_a_million_deep_is_refused),
        cmocka_unit_test(a_long_chain_or_ring_of_nodes_is_refused),
        cmocka_unit_test(accessors_with_no_buffer_are_counted_each_time_that_they_are_used),
        cmocka_unit_test(what_each_node_takes_of_a_shared_mesh_or_skin_is_added_up),
        cmocka_unit_test(spring_chains_that_each_name_a_large_group_are_added_up),
        cmocka_unit_test(an_obj_that_names_a_far_vertex_is_refused),
        cmocka_unit_test(an_md2_that_claims_billions_of_anything_is_refused),
        cmocka_unit_test(a_pod_that_claims_billions_or_nests_blocks_deeply_is_refused),
        cmocka_unit_test(a_picture_that_claims_more_pixels_than_the_limit_or_than_it_can_hold_is_refused),
        cmocka_unit_test(a_scene_whose_one_object_asks_too_much_is_refused),
        cmocka_unit_test(a_scenes_objects_are_added_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
