/* What the format allows and the public samples lack. */
#include "pod_file.h"

#include <string.h>

static pod_file file;
static loaded in;

static void load_file(void) { load(&in, pod_save(&file, "test.pod")); }

static void start_mesh(uint32_t vertex_count, uint32_t triangle_count) {
    pod_start(&file, (pod_counts){.meshes = 1});
    pod_open_mesh(&file, vertex_count, triangle_count);
}

static void start_node(uint32_t frames) {
    pod_start(&file, (pod_counts){.nodes = 1, .frames = frames});
    pod_open_node(&file, "node", LMB_NONE, LMB_NONE);
}

static lmb_transform transform_at(double seconds) {
    lmb_transform transform = in.data->nodes[0].transform;
    expect(in.data->clip_count == 1);
    lmb_clip_sample(in.data->clips[0], seconds, &transform, 1);
    return transform;
}

TEST(every_data_type_decodes_and_is_kept_where_a_mesh_has_it) {
    const struct {
        uint32_t type, size;
        const void *value;
        lmb_scalar kept;
        lmb_vec3 expected;
    } cases[] = {
        {1, 12, (float[]){1.5f, -2, 3}, LMB_F32, {1.5f, -2, 3}},
        {2, 12, (int32_t[]){70000, -2, 3}, LMB_F32, {70000, -2, 3}},
        {3, 6, (uint16_t[]){65535, 2, 3}, LMB_U16, {65535, 2, 3}},
        {4, 4, (uint32_t[]){0xFF336699}, LMB_U8_NORM, {1, 0.2f, 0.4f}},
        {5, 4, (uint32_t[]){0x99FF3366}, LMB_U8_NORM, {1, 0.2f, 0.4f}},
        {6, 4, (uint32_t[]){0x99FF3366}, LMB_U8_NORM, {1, 0.2f, 0.4f}},
        {7, 4, (uint8_t[]){200, 2, 3, 4}, LMB_U8, {200, 2, 3}},
        {8, 4, (uint32_t[]){511 | 513 << 10 | 73 << 20}, LMB_F32, {1, -1, 1 / 7.0f}},
        {9, 12, (int32_t[]){98304, -16384, 0}, LMB_F32, {1.5f, -0.25f, 0}},
        {10, 3, (uint8_t[]){200, 2, 3}, LMB_U8, {200, 2, 3}},
        {11, 6, (int16_t[]){-300, 2, 3}, LMB_I16, {-300, 2, 3}},
        {12, 6, (int16_t[]){32767, -32767, 4681}, LMB_I16_NORM, {1, -1, 1 / 7.0f}},
        {13, 3, (int8_t[]){-100, 2, 3}, LMB_I8, {-100, 2, 3}},
        {14, 3, (int8_t[]){127, -127, 0}, LMB_I8_NORM, {1, -1, 0}},
        {15, 3, (uint8_t[]){255, 51, 0}, LMB_U8_NORM, {1, 0.2f, 0}},
        {16, 6, (uint16_t[]){65535, 13107, 0}, LMB_U16_NORM, {1, 0.2f, 0}},
        {17, 12, (uint32_t[]){1u << 31, 2, 3}, LMB_U32, {2147483648.0f, 2, 3}},
        {18, 4, (uint32_t[]){0x996633FF}, LMB_U8_NORM, {1, 0.2f, 0.4f}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        enum { STRIDE = 13 };
        uint8_t data[3][STRIDE] = {{0}};
        memcpy(data[2], cases[i].value, cases[i].size);
        bool packed = cases[i].size == 4;
        start_mesh(3, 1);
        pod_data(&file, 6011, cases[i].type, packed ? 1 : 3, STRIDE, data, 2 * STRIDE + cases[i].size);
        load_file();
        lmb_array colors = lmb_mesh_array(primitive_of(&in, 0), LMB_COLOR);
        float rgba[4];
        lmb_array_read(&colors, 2, 1, 4, rgba);
        expect(colors.type == cases[i].kept && !lmb_mesh_is_interleaved(primitive_of(&in, 0)));
        expect_near_vec3(lmb_v3(rgba[0], rgba[1], rgba[2]), cases[i].expected, 1e-6);
        if (packed && colors.type == LMB_U8_NORM) expect_near(rgba[3], 0.6, 1e-6);
        unload(&in);
    }
}

TEST(a_fixed_point_scene_unpacks_interleaved_positions_and_nothing_else) {
    pod_start(&file, (pod_counts){.meshes = 1, .nodes = 1, .mesh_nodes = 1, .fixed_point = true});
    pod_reals(&file, 2019, 0.25f);
    pod_open_node(&file, "packed", 0, LMB_NONE);
    pod_reals(&file, 5007, -1.5f, 2, 0.25f);
    pod_close(&file);
    pod_open(&file, 2012);
    pod_words(&file, 6000, 3);
    pod_words(&file, 6001, 1);
    pod_words(&file, 6999, 1, 2, 3); /* Unknown, so skipped. */
    pod_reals(&file, 6020, 0.5f, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 10, 20, -30, 1);
    pod_bytes(&file, 6014, (int16_t[3][6]){[2] = {0, 32767, 0, 4, -5, 6}}, 36);
    pod_data(&file, 6006, 11, 3, 12, (uint32_t[]){6}, 4);
    pod_data(&file, 6007, 12, 3, 12, (uint32_t[]){0}, 4);
    load_file();
    const lmb_mesh *mesh = primitive_of(&in, 0);
    expect(lmb_mesh_is_interleaved(mesh) && !lmb_mesh_index_count(mesh) && in.data->metres_per_unit == 0.25f);
    expect_near_vec3(value_at(mesh, LMB_POSITION, 2), lmb_v3(12, 10, -24), 0);
    expect_near_vec3(value_at(mesh, LMB_NORMAL, 2), lmb_v3(0, 1, 0), 0);
    expect_near_vec3(in.data->nodes[0].transform.position, lmb_v3(-1.5f, 2, 0.25f), 0);
    unload(&in);
}

TEST(v_is_flipped_in_every_uv_set) {
    start_mesh(3, 1);
    pod_data(&file, 6010, 1, 3, 12, (float[9]){0.5f, 0.25f, 7}, 36);
    pod_data(&file, 6010, 16, 2, 4, (uint16_t[6]){65535, 13107}, 12);
    pod_data(&file, 6010, 13, 2, 2, (int8_t[6]){2, -3}, 6);
    load_file();
    const lmb_mesh *mesh = primitive_of(&in, 0);
    expect_near_vec3(value_at(mesh, LMB_UV0, 0), lmb_v3(0.5f, 0.75f, 7), 0);
    expect_near_vec3(value_at(mesh, LMB_UV0 + 1, 0), lmb_v3(1, 0.8f, 0), 1e-6);
    expect_near_vec3(value_at(mesh, LMB_UV0 + 2, 0), lmb_v3(2, 4, 0), 0);
    expect(lmb_mesh_array(mesh, LMB_UV0 + 1).type == LMB_U16_NORM);
    unload(&in);
}

/* A triangle may start at any of its corners. */
static void expect_triangles(lmb_topology topology, const uint32_t (*expected)[3], uint32_t count) {
    load_file();
    const lmb_mesh *mesh = primitive_of(&in, 0);
    expect(lmb_mesh_topology(mesh) == topology && lmb_mesh_face_count(mesh) == count);
    for (uint32_t t = 0; t < count; t++) {
        uint32_t v[3];
        lmb_mesh_face_vertices(mesh, t, v);
        int first = v[0] == expected[t][0] ? 0 : v[1] == expected[t][0] ? 1 : 2;
        for (int c = 0; c < 3; c++) assert_int_equal(v[(first + c) % 3], expected[t][c]);
    }
    unload(&in);
}

TEST(strips_and_unindexed_meshes_keep_their_winding) {
    start_mesh(8, 4);
    pod_words(&file, 6004, 3, 1);
    pod_words(&file, 6005, 2);
    expect_triangles(LMB_TRIANGLES, (const uint32_t[][3]){{0, 1, 2}, {1, 3, 2}, {2, 3, 4}, {5, 6, 7}}, 4);
    start_mesh(4, 2);
    pod_data(&file, 6003, 17, 1, 4, (uint32_t[]){3, 2, 1, 0}, 16);
    pod_words(&file, 6004, 2);
    pod_words(&file, 6005, 1);
    expect_triangles(LMB_TRIANGLE_STRIP, (const uint32_t[][3]){{3, 2, 1}, {2, 0, 1}}, 2);
    start_mesh(9, 2);
    expect_triangles(LMB_TRIANGLES, (const uint32_t[][3]){{0, 1, 2}, {3, 4, 5}}, 2);
}

TEST(an_old_node_is_animated_by_whatever_keys_it_has_and_rotations_are_conjugated) {
    start_node(3);
    pod_reals(&file, 5004, 9, 9, 9);
    pod_reals(&file, 5005, 0, 0, -sqrtf(0.5f), sqrtf(0.5f));
    pod_reals(&file, 5006, 2, 3, 4);
    pod_reals(&file, 5007, 0, 0, 0, 1, 0, 0, 1, 2, 0);
    load_file();
    lmb_transform moved = transform_at(0.15);
    expect_near_vec3(moved.position, lmb_v3(1, 1, 0), 1e-6);
    expect_near_vec3(moved.scale, lmb_v3(2, 3, 4), 0);
    expect_near_vec3(lmb_quat_rotate(moved.rotation, lmb_v3(1, 0, 0)), lmb_v3(0, 1, 0), 1e-6);
    expect(lmb_clip_data(in.data->clips[0])->duration == 0.2);
    unload(&in);
}

TEST(matrix_keys_replace_the_other_channels_and_hold_until_the_next_frame) {
    start_node(3);
    pod_words(&file, 5012, 8);
    pod_reals(&file, 5007, 9, 9, 9);
    pod_words(&file, 5016, 0, 16, 0);
    pod_reals(&file, 5011, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1, 0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7,
              1);
    load_file();
    const struct {
        double seconds;
        lmb_vec3 point;
    } frames[] = {{0.099, {2, 3, 4}}, {0.1, {2, 8, 11}}, {0.199, {2, 8, 11}}, {0.2, {2, 3, 4}}};
    for (int i = 0; i < 4; i++) {
        lmb_transform transform = transform_at(frames[i].seconds);
        lmb_mat4 matrix = lmb_mat4_from_transform(&transform);
        expect_near_vec3(lmb_mat4_point(&matrix, lmb_v3(1, 1, 1)), frames[i].point, 1e-5);
    }
    unload(&in);
    start_node(0);
    pod_reals(&file, 5011, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    load_with_warning(&in, pod_save(&file, "sheared.pod"), "shear");
    unload(&in);
}

TEST(batches_make_one_skin_and_split_only_the_vertices_they_disagree_on) {
    pod_sample(&file);
    load_file();
    const lmb_mesh *mesh = primitive_of(&in, 0);
    expect(in.data->skin_count == 1 && in.data->skins[0].joint_count == 3 && in.data->nodes[0].section_count == 2);
    expect(lmb_mesh_vertex_count(mesh) == 5);
    assert_memory_equal(lmb_mesh_indices(mesh).data, ((uint16_t[]){0, 2, 1, 1, 4, 3}), 12);
    expect_near_vec3(value_at(mesh, LMB_UV0, 4), lmb_v3(0.5f, 1, 0), 0);
    lmb_actor_id actor;
    lmb_stage *stage = stage_at(in.model, 0.15, &actor);
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, 0);
    const lmb_vec3 expected[] = {{0, 0, 1}, {1, 1, 1}, {2, 1.5f, 1}, {3, 1, 1}, {2, 0, 1}};
    for (int v = 0; v < 5; v++)
        expect_near_vec3(lmb_mat4_point(&part->transform, part->positions[v]), expected[v], 1e-5);
    lmb_stage_destroy(stage);
    unload(&in);
}

TEST(nodes_keep_their_indices_and_skins_and_bones_gather_under_a_last_one) {
    pod_sample(&file);
    load(&in, pod_save(&file, "caf\xC3\xA9 1.POD"));
    const lmb_model_kind kinds[] = {LMB_MODEL_SKIN, LMB_MODEL_LIGHT, LMB_MODEL_CAMERA, LMB_MODEL_BONE,
                                    LMB_MODEL_BONE, LMB_MODEL_BONE,  LMB_MODEL_BONE,   LMB_MODEL_SOFT_BODY};
    const uint32_t parents[] = {7, LMB_NONE, LMB_NONE, 7, 3, 3, 3, LMB_NONE};
    expect(in.data->node_count == 8 && in.data->pod_node_count == 7);
    for (int n = 0; n < 8; n++) expect(in.data->nodes[n].kind == kinds[n] && in.data->nodes[n].parent == parents[n]);
    assert_string_equal(in.data->nodes[7].name, "caf\xC3\xA9 1.POD-SoftBody");
    unload(&in);
}

TEST(cameras_and_lights_are_kept_as_data) {
    pod_sample(&file);
    load_file();
    expect(in.data->camera_count == 1 && in.data->light_count == 1);
    const lmb_model_camera *camera = in.data->cameras;
    expect(camera->node == 2 && camera->target == 3 && camera->field_of_view == 0.75f);
    expect(camera->near_plane == 2 && camera->far_plane == 100);
    const lmb_model_light *light = in.data->lights;
    expect(light->node == 1 && light->target == LMB_NONE && light->kind == LMB_LIGHT_SPOT);
    expect(light->attenuation[0] == 1 && light->attenuation[1] == 0.125f && light->falloff_angle == 0.5f);
    expect_near_vec3(light->color, lmb_v3(1, 0.5f, 0.25f), 0);
    unload(&in);
}

TEST(nodes_that_share_a_mesh_keep_their_own_materials) {
    pod_start(&file, (pod_counts){.meshes = 1, .nodes = 3, .mesh_nodes = 3, .materials = 2});
    pod_open_mesh(&file, 3, 1);
    pod_close(&file);
    for (uint32_t n = 0; n < 3; n++) {
        pod_open_node(&file, "same", 0, LMB_NONE);
        pod_words(&file, 5002, n % 2);
        pod_close(&file);
    }
    for (int m = 0; m < 2; m++) {
        pod_open(&file, 2015);
        pod_reals(&file, 3002, m ? 0.5f : 1);
        pod_reals(&file, 3004, 0.25f, 0.5f, 2);
        pod_reals(&file, 3006, 30 / 128.0f);
        pod_close(&file);
    }
    load_file();
    for (uint32_t n = 0; n < 3; n++) {
        const lmb_model_primitive *drawn = in.data->meshes[in.data->nodes[n].mesh].primitives;
        expect(drawn->mesh == primitive_of(&in, 0) && drawn->material == n % 2);
    }
    const lmb_material *solid = &in.data->materials[0].material, *glass = &in.data->materials[1].material;
    expect(solid->alpha_mode == LMB_ALPHA_OPAQUE && solid->roughness == 0.5f && glass->alpha_mode == LMB_ALPHA_BLEND);
    assert_memory_equal(&glass->color, (&(lmb_vec4){0.25f, 0.5f, 1, 0.5f}), sizeof(lmb_vec4));
    expect(in.data->node_count == 3 && !in.data->clip_count);
    unload(&in);
}

static const char *with_texture(const char *name) {
    pod_start(&file, (pod_counts){.textures = 1, .materials = 1});
    pod_open(&file, 2014);
    pod_text(&file, 4000, name);
    pod_close(&file);
    pod_open(&file, 2015);
    pod_words(&file, 3001, 0);
    pod_words(&file, 3012, 0);
    return pod_save(&file, "textured.pod");
}

TEST(a_png_stands_in_for_a_missing_or_pvr_texture_and_without_one_it_is_a_warning) {
    scratch_picture("wood.png");
    scratch_text("wood.pvr", "PVR");
    scratch_text("stone.pvr", "PVR");
    const char *const found[] = {"wood.png", "WOOD.PVR", "C:\\art\\wood.tga", "wood"};
    for (int i = 0; i < 4; i++) {
        load(&in, with_texture(found[i]));
        const lmb_image *image = texture_of(&in, 0, LMB_TEXTURE_COLOR)->image;
        expect(image && lmb_image_data(image)->width == 2 && image == texture_of(&in, 0, LMB_TEXTURE_NORMAL)->image);
        unload(&in);
    }
    load_with_warning(&in, with_texture("stone.pvr"), "texture 0: \"stone.pvr\" is a PVR texture");
    unload(&in);
    load_with_warning(&in, with_texture("stone.jpg"), "texture 0: \"stone.jpg\" is missing");
    expect(!texture_of(&in, 0, LMB_TEXTURE_COLOR)->image);
    unload(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_data_type_decodes_and_is_kept_where_a_mesh_has_it),
        cmocka_unit_test(a_fixed_point_scene_unpacks_interleaved_positions_and_nothing_else),
        cmocka_unit_test(v_is_flipped_in_every_uv_set),
        cmocka_unit_test(strips_and_unindexed_meshes_keep_their_winding),
        cmocka_unit_test(an_old_node_is_animated_by_whatever_keys_it_has_and_rotations_are_conjugated),
        cmocka_unit_test(matrix_keys_replace_the_other_channels_and_hold_until_the_next_frame),
        cmocka_unit_test(batches_make_one_skin_and_split_only_the_vertices_they_disagree_on),
        cmocka_unit_test(nodes_keep_their_indices_and_skins_and_bones_gather_under_a_last_one),
        cmocka_unit_test(cameras_and_lights_are_kept_as_data),
        cmocka_unit_test(nodes_that_share_a_mesh_keep_their_own_materials),
        cmocka_unit_test(a_png_stands_in_for_a_missing_or_pvr_texture_and_without_one_it_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
