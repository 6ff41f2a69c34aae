#include "gltf_file.h"
#include "loading.h"

#include <string.h>

/* The triangle (0, 0, 0), (1, 0, 0), (0, 1, 0). */
#define TRIANGLE_DATA "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"

static const char *saved(gltf_file *file, const char *name) {
    const char *path = gltf_save(file, name);
    gltf_free(file);
    return path;
}

TEST(a_model_keeps_the_files_indices_and_names) {
    static const char *const names[] = {"Ünï code.glb", "Ünï code.gltf", "Ünï code.VRM"};
    for (int i = 0; i < 3; i++) {
        gltf_file file = gltf_sample();
        loaded in;
        load(&in, saved(&file, names[i]));
        assert_string_equal(in.data->name, "Ünï code");
        assert_int_equal(in.data->node_count, 3);
        assert_string_equal(in.data->nodes[1].name, "hip");
        assert_int_equal(in.data->nodes[2].parent, 1);
        expect_near_vec3(in.data->nodes[2].transform.position, lmb_v3(0, 1, 0), 0);
        assert_int_equal(in.data->skins[0].joints[1], 2);
        const lmb_morph_set *morphs = lmb_mesh_morphs(primitive_of(&in, 0));
        assert_string_equal(morphs->targets[1].name, "double");
        assert_int_equal(morphs->targets[0].sparse_count, 2);
        expect_near(in.data->metres_per_unit, 0, 0);
        unload(&in);
    }
}

TEST(a_vrm_is_in_metres_and_may_require_its_own_extension) {
    gltf_file file = gltf_triangle();
    gltf_set(&file, "extensions.VRMC_vrm", "{}");
    gltf_set(&file, "extensionsRequired", "['VRMC_vrm']");
    loaded in;
    load(&in, saved(&file, "avatar.vrm"));
    expect_near(in.data->metres_per_unit, 1, 0);
    unload(&in);
}

TEST(a_nodes_weights_override_its_meshs) {
    gltf_file file = gltf_sample();
    gltf_add(&file, "nodes", "{'mesh': 0, 'weights': [0.25, 1]}");
    loaded in;
    load(&in, saved(&file, "weights.glb"));
    assert_memory_equal(in.data->nodes[0].weights, ((float[]){0.5f, 0}), 2 * sizeof(float));
    assert_memory_equal(in.data->nodes[3].weights, ((float[]){0.25f, 1}), 2 * sizeof(float));
    unload(&in);
}

TEST(quantized_and_interleaved_values_keep_their_types) {
    const struct {
        int16_t position[4];
        int8_t normal[4];
    } vertices[3] = {{{-5, 0, 7}, {0, 0, 127}}, {{300, 1, 2}, {0, -128, 0}}, {{0, 32767, 0}, {127, 0, 0}}};
    gltf_file file = gltf_triangle();
    gltf_view(&file, vertices, sizeof vertices - 1); /* The last value need not have a whole stride after it. */
    gltf_set(&file, "bufferViews.1.byteStride", "12");
    gltf_add(&file, "accessors", "{'bufferView': 1, 'count': 3.0, 'type': 'VEC3', 'componentType': %d}", SHORT);
    gltf_add(&file, "accessors",
             "{'bufferView': 1, 'byteOffset': 8, 'count': 3, 'type': 'VEC3', 'componentType': %d, 'normalized': true}",
             BYTE);
    gltf_set(&file, "meshes.0.primitives.0.attributes", "{'POSITION': 1, 'NORMAL': 2}");
    loaded in;
    load(&in, saved(&file, "quantized.glb"));
    const lmb_mesh *mesh = primitive_of(&in, 0);
    assert_int_equal(lmb_mesh_array(mesh, LMB_POSITION).type, LMB_I16);
    assert_int_equal(lmb_mesh_array(mesh, LMB_NORMAL).type, LMB_I8_NORM);
    expect_near_vec3(value_at(mesh, LMB_POSITION, 1), lmb_v3(300, 1, 2), 0);
    expect_near_vec3(value_at(mesh, LMB_NORMAL, 1), lmb_v3(0, -1, 0), 0);
    unload(&in);
}

TEST(sparse_values_replace_those_of_the_base_or_zeros) {
    for (int has_base = 0; has_base < 2; has_base++) {
        gltf_file file = gltf_triangle();
        gltf_set(&file, "meshes.0.primitives.0.attributes.POSITION", "%d",
                 gltf_sparse(&file, 3, (uint16_t[]){2}, (float[]){4, 5, 6}, 1));
        if (has_base) gltf_set(&file, "accessors.1.bufferView", "0");
        loaded in;
        load(&in, saved(&file, "sparse.glb"));
        expect_near_vec3(value_at(primitive_of(&in, 0), LMB_POSITION, 1), lmb_v3(has_base, 0, 0), 0);
        expect_near_vec3(value_at(primitive_of(&in, 0), LMB_POSITION, 2), lmb_v3(4, 5, 6), 0);
        unload(&in);
    }
}

TEST(a_target_may_move_nothing) {
    gltf_file file = gltf_triangle();
    gltf_add(&file, "accessors", "{'count': 3, 'type': 'VEC3', 'componentType': %d}", FLOAT);
    gltf_set(&file, "meshes.0.primitives.0.targets", "[{'POSITION': 1}, {}]");
    loaded in;
    load(&in, saved(&file, "still.glb"));
    assert_int_equal(lmb_mesh_morphs(primitive_of(&in, 0))->target_count, 2);
    unload(&in);
}

static void expect_hidden(const char *scenes, const char *scene, const char *hidden) {
    gltf_file file = gltf_triangle();
    gltf_set(&file, "nodes", "[{'mesh': 0}, {'children': [2]}, {'mesh': 0}]");
    gltf_set(&file, "scenes", "%s", scenes);
    gltf_set(&file, "scene", "%s", scene);
    loaded in;
    load(&in, saved(&file, "scenes.glb"));
    for (int i = 0; i < 3; i++) assert_int_equal(in.data->nodes[i].hidden, hidden[i] == 'x');
    unload(&in);
}

TEST(trees_outside_the_default_scene_are_hidden) {
    expect_hidden("[{'nodes': [0]}, {'nodes': [1]}]", "1", "x..");
    expect_hidden("[{'nodes': [0]}, {'nodes': [1]}]", "null", ".x.");
    expect_hidden("null", "null", "...");
}

TEST(a_material_has_the_specifications_defaults) {
    gltf_file file = gltf_triangle();
    gltf_add(&file, "materials", "{}");
    loaded in;
    load(&in, saved(&file, "plain.glb"));
    const lmb_material *m = &in.data->materials[0].material;
    const float actual[] = {m->color.x, m->color.w, m->metallic, m->roughness, m->normal_scale, m->occlusion_strength};
    for (int i = 0; i < 6; i++) expect_near(actual[i], 1, 0);
    expect_near(m->alpha_cutoff, 0.5, 0);
    expect(m->alpha_mode == LMB_ALPHA_OPAQUE && !m->double_sided && !m->unlit && m->emissive.x == 0);
    assert_int_equal(in.data->meshes[0].primitives[0].material, LMB_NONE);
    unload(&in);
}

TEST(a_material_keeps_its_factors_samplers_and_transforms) {
    gltf_file file = gltf_sample();
    gltf_set(&file, "samplers.0", "{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}");
    gltf_set(
        &file, "materials.0",
        "{'name': 'gold', 'alphaMode': 'BLEND', 'doubleSided': true, 'emissiveFactor': [1, 0.5, 0],"
        " 'pbrMetallicRoughness': {'baseColorFactor': [0.25, 0, 0, 0.5], 'metallicFactor': 0, 'roughnessFactor': 0.75,"
        "  'baseColorTexture': {'index': 0}, 'metallicRoughnessTexture': {'index': 0}},"
        " 'normalTexture': {'index': 0, 'scale': 2, 'texCoord': 1, 'extensions': {'KHR_texture_transform':"
        "  {'offset': [3, 4], 'rotation': 0.5, 'scale': [5, 6], 'texCoord': 2}}},"
        " 'occlusionTexture': {'index': 0, 'strength': 0.125, 'texCoord': 1}, 'emissiveTexture': {'index': 0},"
        " 'extensions': {'KHR_materials_unlit': {}, 'KHR_materials_emissive_strength': {'emissiveStrength': 4}}}");
    loaded in;
    load(&in, saved(&file, "gold.glb"));
    const lmb_material *m = &in.data->materials[0].material;
    assert_string_equal(in.data->materials[0].name, "gold");
    expect(m->color.x == 0.25f && m->color.w == 0.5f && m->metallic == 0 && m->roughness == 0.75f);
    expect(m->normal_scale == 2 && m->occlusion_strength == 0.125f);
    expect(m->alpha_mode == LMB_ALPHA_BLEND && m->double_sided && m->unlit);
    expect_near_vec3(m->emissive, lmb_v3(4, 2, 0), 0);
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++) expect(m->textures[role].image == in.data->images[0]);
    const lmb_texture *t = &m->textures[LMB_TEXTURE_NORMAL];
    expect(t->wrap_u == LMB_WRAP_CLAMP && t->wrap_v == LMB_WRAP_MIRROR && t->nearest && t->uv_set == 2);
    expect(t->uv_offset[1] == 4 && t->uv_rotation == 0.5f && t->uv_scale[0] == 5);
    assert_int_equal(m->textures[LMB_TEXTURE_OCCLUSION].uv_set, 1);
    unload(&in);
}

TEST(a_specular_material_gives_its_diffuse_colour) {
    gltf_file file = gltf_sample();
    gltf_set(&file, "materials.0",
             "{'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0.5, 1, 1, 1],"
             " 'glossinessFactor': 0.25, 'diffuseTexture': {'index': 0}}}}");
    loaded in;
    load(&in, saved(&file, "specular.glb"));
    const lmb_material *m = &in.data->materials[0].material;
    expect(m->color.x == 0.5f && m->metallic == 0 && m->roughness == 0.75f && m->textures[LMB_TEXTURE_COLOR].image);
    unload(&in);
}

TEST(embedded_data_is_decoded_and_left_out_of_the_source_json) {
    gltf_file file = gltf_triangle();
    memset(file.bytes, 0xFF, file.size);
    gltf_set(&file, "buffers.0.uri", "'data:application/octet-stream;base64," TRIANGLE_DATA "'");
    gltf_set(&file, "extras.author", "'Zoë'");
    loaded in;
    load(&in, saved(&file, "embedded.gltf"));
    expect_near_vec3(value_at(primitive_of(&in, 0), LMB_POSITION, 2), lmb_v3(0, 1, 0), 0);
    json_t *source = json_loads(in.data->source_json, 0, NULL);
    assert_string_equal(json_string_value(json_object_get(json_object_get(source, "extras"), "author")), "Zoë");
    expect(!strstr(in.data->source_json, "base64"));
    json_decref(source);
    unload(&in);
}

TEST(a_byte_order_mark_and_crlf_change_nothing) {
    loaded in;
    load(&in, scratch_text("bom.GLTF", "\xEF\xBB\xBF{\r\n\t\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{}]}\r\n"));
    assert_int_equal(in.data->node_count, 1);
    assert_int_equal(in.data->source_json[0], '{');
    unload(&in);
}

TEST(what_cannot_be_drawn_or_played_is_left_out_with_a_warning) {
    gltf_file file = gltf_triangle();
    gltf_set(&file, "meshes.0.primitives.1", "{'attributes': {}}");
    loaded in;
    load_with_warning(&in, saved(&file, "empty.glb"), "meshes[0].primitives[1] has no vertices");
    assert_int_equal(in.data->meshes[0].primitive_count, 1);
    unload(&in);

    file = gltf_sample();
    gltf_set(&file, "animations.0.channels.1.target.node", "1");
    gltf_set(&file, "animations.0.channels.2", "{'sampler': 0, 'target': {'path': 'pointer'}}");
    load_with_warning(&in, saved(&file, "channels.glb"), "animations[0].channels[1] animates the weights of nodes[1]");
    assert_int_equal(lmb_clip_data(in.data->clips[0])->track_count, 1);
    unload(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_keeps_the_files_indices_and_names),
        cmocka_unit_test(a_vrm_is_in_metres_and_may_require_its_own_extension),
        cmocka_unit_test(a_nodes_weights_override_its_meshs),
        cmocka_unit_test(quantized_and_interleaved_values_keep_their_types),
        cmocka_unit_test(sparse_values_replace_those_of_the_base_or_zeros),
        cmocka_unit_test(a_target_may_move_nothing),
        cmocka_unit_test(trees_outside_the_default_scene_are_hidden),
        cmocka_unit_test(a_material_has_the_specifications_defaults),
        cmocka_unit_test(a_material_keeps_its_factors_samplers_and_transforms),
        cmocka_unit_test(a_specular_material_gives_its_diffuse_colour),
        cmocka_unit_test(embedded_data_is_decoded_and_left_out_of_the_source_json),
        cmocka_unit_test(a_byte_order_mark_and_crlf_change_nothing),
        cmocka_unit_test(what_cannot_be_drawn_or_played_is_left_out_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
