/* What limber does not interpret is carried over, or named in a warning. */
#include "saved.h"

#include <stdlib.h>
#include <string.h>

/* With ' for ". The buffer is a triangle, and the image is a file that limber cannot read. */
static const char source_text[] =
    "{'asset': {'version': '2.0', 'copyright': 'Me'}, 'extras': {'stamp': 1234567890.125, 'extensions': {'no': 1}},"
    " 'extensionsUsed': ['KHR_materials_clearcoat', 'KHR_texture_basisu', 'EXT_mesh_gpu_instancing', 'ACME_tag'],"
    " 'scene': 1, 'scenes': [{'name': 'spare', 'nodes': [2]}, {'nodes': [0], 'extras': 7}],"
    " 'cameras': [{'type': 'orthographic', 'orthographic': {'xmag': 1, 'ymag': 1, 'znear': 0, 'zfar': 9}}],"
    " 'nodes': [{'mesh': 0, 'children': [1], 'extensions': {'ACME_tag': {'node': 2}}}, {'camera': 0, 'extras': [1]},"
    "  {'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}}],"
    " 'meshes': [{'extras': {'lod': 2},"
    "  'primitives': [{'attributes': {'POSITION': 0, '_HEAT': 0}, 'material': 0, 'extras': 'p'}]}],"
    " 'materials': [{'extras': 'm', 'normalTexture': {'index': 0}, 'extensions': {'KHR_materials_clearcoat':"
    "  {'clearcoatFactor': 0.5, 'clearcoatTexture': {'index': 0, 'texCoord': 1}}}}],"
    " 'textures': [{'sampler': 0, 'extensions': {'KHR_texture_basisu': {'source': 0}}}],"
    " 'samplers': [{'minFilter': 9985}], 'images': [{'name': 'coat', 'uri': 'data:image/ktx2;base64,q0tUWA=='}],"
    " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3', 'extras': 1}],"
    " 'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'buffers': [{'byteLength': 36,"
    "  'uri': 'data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]}";

static const char *write_source(void) {
    char text[sizeof source_text];
    for (size_t i = 0; i < sizeof text; i++) text[i] = (char)(source_text[i] == '\'' ? '"' : source_text[i]);
    return scratch_text("source.gltf", text);
}

TEST(what_a_source_adds_is_kept_or_named) {
    const char *path = write_source();
    lmb_model *model = load_model(path, NULL);
    watch watched;
    watch_start(&watched, NULL);
    const char *output = save_model(model, "carried.glb", &(lmb_save_desc){.context = watched.context});
    expect_valid_gltf(output);
    json_t *source = read_json(path), *saved = read_json(output);
    const char *const kept[] = {"asset.copyright",
                                "extras",
                                "scene",
                                "scenes",
                                "cameras",
                                "nodes.0.extensions",
                                "nodes.1.camera",
                                "nodes.1.extras",
                                "meshes.0.extras",
                                "meshes.0.primitives.0.extras",
                                "materials.0.extras",
                                "materials.0.extensions",
                                "samplers",
                                "images.0.name"};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        expect_that(json_equal(json_at(saved, kept[i]), json_at(source, kept[i])), "%s differs", kept[i]);
    const char *const named[] = {"_HEAT", "EXT_mesh_gpu_instancing", "KHR_texture_basisu", "image 0", "of accessors"};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        expect_that(strstr(watched.warnings, named[i]), "no word of %s", named[i]);
    assert_int_equal(watched.warning_count, 5);
    assert_int_equal(json_array_size(json_at(saved, "extensionsUsed")), 2);
    expect(!json_at(saved, "materials.0.normalTexture"));
    watch_finish(&watched);
    json_decref(saved), json_decref(source);
    lmb_model_unref(model);
}

TEST(a_model_that_lost_nodes_does_not_point_at_them) {
    lmb_model *source = load_model(write_source(), NULL);
    lmb_model_desc desc = *lmb_model_data(source);
    desc.node_count = 2;
    lmb_model *model = create_model(&desc);
    watch watched;
    watch_start(&watched, NULL);
    json_t *saved = read_json(save_model(model, "fewer.glb", &(lmb_save_desc){.context = watched.context}));
    expect(!json_at(saved, "nodes.0.extensions") && strstr(watched.warnings, "extensions"));
    watch_finish(&watched);
    json_decref(saved);
    lmb_model_unref(model), lmb_model_unref(source);
}

static lmb_vec3 facing(json_t *node) {
    float q[4];
    for (size_t i = 0; i < 4; i++) q[i] = (float)json_number_value(json_array_get(json_at(node, "rotation"), i));
    return lmb_quat_rotate((lmb_quat){q[0], q[1], q[2], q[3]}, lmb_v3(0, 0, -1));
}

TEST(cameras_and_lights_face_their_targets_or_else_down) {
    lmb_model_node nodes[] = {lmb_model_node_default(), lmb_model_node_default()};
    nodes[1].transform.position = lmb_v3(3, 0, 4);
    lmb_model_camera camera = {.target = 1, .field_of_view = 0.5f, .near_plane = 1, .far_plane = 9};
    lmb_model_light light = {.target = LMB_NONE, .kind = LMB_LIGHT_SPOT, .color = {4, 2, 0}, .falloff_angle = 3};
    lmb_model *model = create_model(&(lmb_model_desc){
        .nodes = nodes, .node_count = 2, .cameras = &camera, .camera_count = 1, .lights = &light, .light_count = 1});
    const char *path = save_model(model, "lit.gltf", NULL);
    expect_valid_gltf(path);
    json_t *saved = read_json(path);
    expect(json_at(saved, "nodes.2.camera") && json_at(saved, "nodes.3.extensions.KHR_lights_punctual"));
    expect_near_vec3(facing(json_at(saved, "nodes.2")), lmb_v3(0.6f, 0, 0.8f), 1e-6);
    expect_near_vec3(facing(json_at(saved, "nodes.3")), lmb_v3(0, -1, 0), 1e-6);
    expect_near(json_number_value(json_at(saved, "cameras.0.perspective.yfov")), 0.5, 0);
    expect_near(json_number_value(json_at(saved, "extensions.KHR_lights_punctual.lights.0.intensity")), 4, 0);
    json_decref(saved);
    lmb_model_unref(model);
}

int main(void) {
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_source_adds_is_kept_or_named),
        cmocka_unit_test(a_model_that_lost_nodes_does_not_point_at_them),
        cmocka_unit_test(cameras_and_lights_face_their_targets_or_else_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
