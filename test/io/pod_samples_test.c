/* Files from Cocos3D and the PowerVR SDK. The expected bounds agree with the SDK's own reader. */
#include "pod_file.h"

#include <string.h>

static loaded in;

static void load_sample(const char *name) {
    load_with(&in, shared_model(name), (lmb_load_desc){.skip_pixels = true}, (lmb_limits){0});
}

TEST(every_sample_loads_with_its_counts) {
    const struct {
        const char *name;
        uint32_t nodes, meshes, vertices, triangles;
        int missing_textures;
        double seconds;
    } samples[] = {
        {"pod/mallet/mallet.pod", 11, 3, 2293, 3499, 0, 100 / 30.0},
        {"pod/man/man.pod", 44, 3, 1672, 1830, 0, 16 / 25.0},
        {"pod/dragon/Dragon.pod", 61, 3, 6763, 7528, 0, 107 / 30.0},
        {"pod/hello-world.pod", 1, 1, 5020, 4992, 0, 0},
        {"pod/DieCube.pod", 3, 2, 5426, 10176, 0, 0},
        {"pod/BeachBall.pod", 5, 4, 698, 1104, 0, 0},
        {"pod/IntroducingPOD/IntroducingPOD_float.pod", 8, 4, 804, 1190, 0, 100 / 30.0},
        {"pod/chameleon/ChameleonScene.pod", 46, 6, 2286, 2132, 3, 16 / 25.0},
        {"pod/Cylinder.pod", 1, 1, 270, 90, 1, 0},
        {"pod/cameratrack.pod", 1, 0, 0, 0, 0, 10 / 30.0},
    };
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        load_sample(samples[i].name);
        uint32_t vertices = 0, triangles = 0;
        for (uint32_t m = 0; m < in.data->mesh_count; m++) {
            const lmb_mesh *mesh = in.data->meshes[m].primitives->mesh;
            expect(lmb_mesh_is_interleaved(mesh));
            vertices += lmb_mesh_vertex_count(mesh);
            triangles += lmb_mesh_face_count(mesh);
        }
        assert_int_equal(in.data->pod_node_count, samples[i].nodes);
        assert_int_equal(in.data->mesh_count, samples[i].meshes);
        assert_int_equal(vertices, samples[i].vertices);
        assert_int_equal(triangles, samples[i].triangles);
        assert_int_equal(in.watched.warning_count, samples[i].missing_textures);
        expect_near(in.data->clip_count ? lmb_clip_data(in.data->clips[0])->duration : 0, samples[i].seconds, 1e-12);
        unload(&in);
    }
}

static void expect_lists(uint32_t materials, uint32_t textures, uint32_t cameras, uint32_t lights) {
    expect(in.data->material_count == materials && in.data->image_count == textures);
    expect(in.data->camera_count == cameras && in.data->light_count == lights);
}

static void expect_skin(uint32_t node, const char *name, uint32_t vertices, uint32_t influences, uint32_t sections) {
    const lmb_model_node *skin = &in.data->nodes[node];
    const lmb_mesh *mesh = in.data->meshes[skin->mesh].primitives->mesh;
    assert_string_equal(skin->name, name);
    expect(skin->kind == LMB_MODEL_SKIN && skin->section_count == sections && lmb_mesh_vertex_count(mesh) == vertices);
    assert_int_equal(lmb_mesh_array(mesh, LMB_BONE_WEIGHTS).components, influences);
}

static void expect_chain(uint32_t parent, uint32_t first, uint32_t last) {
    for (uint32_t n = first; n <= last; parent = n++) assert_int_equal(in.data->nodes[n].parent, parent);
}

static void expect_bounds(int part_index, double seconds, lmb_vec3 min, lmb_vec3 max) {
    lmb_actor_id actor;
    lmb_stage *stage = stage_at(in.model, seconds, &actor);
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, part_index);
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t v = 0; v < part->count; v++)
        bounds = lmb_bounds_with_point(bounds, lmb_mat4_point(&part->transform, part->positions[v]));
    expect_near_vec3(bounds.min, min, 0.02);
    expect_near_vec3(bounds.max, max, 0.02);
    lmb_stage_destroy(stage);
}

TEST(the_mallet_swings_under_its_soft_body_root) {
    load_sample("pod/mallet/mallet.pod");
    expect_lists(1, 1, 1, 0);
    expect_skin(2, "Ellipse01", 2245, 2, 1);
    assert_string_equal(in.data->nodes[11].name, "mallet.pod-SoftBody");
    for (uint32_t n = 0; n < 5; n++) assert_int_equal(in.data->nodes[n].parent, n == 2 ? 11 : LMB_NONE);
    expect_chain(11, 5, 10);
    expect_bounds(2, 0, lmb_v3(-261.02f, -1399.13f, 0), lmb_v3(261.98f, 285.87f, 600));
    expect_bounds(2, 25 / 30.0, lmb_v3(-261.02f, -1404.76f, -994.65f), lmb_v3(261.98f, -389.11f, 412.88f));
    unload(&in);
}

TEST(the_man_runs_with_his_unevenly_scaled_legs) {
    load_sample("pod/man/man.pod");
    expect_lists(3, 3, 1, 1);
    expect_skin(0, "Body_LowPoly", 1124, 2, 2);
    expect_skin(1, "Legs_LowPoly", 340, 2, 1);
    expect_skin(2, "Belt", 208, 2, 1);
    expect_chain(44, 5, 13);
    expect_chain(10, 14, 17);
    expect_chain(10, 18, 21);
    expect_chain(6, 22, 26);
    expect_chain(6, 27, 31);
    expect_bounds(0, 0, lmb_v3(-61.45f, 128.16f, -34.52f), lmb_v3(52.49f, 268, 93.03f));
    expect_bounds(0, 10.5 / 25, lmb_v3(-53.85f, 126.41f, -30.89f), lmb_v3(56.10f, 261.14f, 83.76f));
    expect_bounds(1, 0, lmb_v3(-31.27f, 18.78f, -122.73f), lmb_v3(22.44f, 148.92f, 84.44f));
    expect_bounds(1, 10.5 / 25, lmb_v3(-40.12f, -0.38f, -115.14f), lmb_v3(24.86f, 144.19f, 60.31f));
    unload(&in);
}

TEST(the_dragon_flies_by_its_index_arrays) {
    load_sample("pod/dragon/Dragon.pod");
    expect_lists(2, 3, 0, 2);
    expect_skin(0, "Dragon", 4347, 4, 14);
    expect_bounds(0, 80.5 / 30, lmb_v3(-37.82f, -53.51f, -96.24f), lmb_v3(38.86f, 13.12f, 6.57f));
    unload(&in);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_loads_with_its_counts),
        cmocka_unit_test(the_mallet_swings_under_its_soft_body_root),
        cmocka_unit_test(the_man_runs_with_his_unevenly_scaled_legs),
        cmocka_unit_test(the_dragon_flies_by_its_index_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
