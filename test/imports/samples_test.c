/* Files from other tools, against poses from the same tools. */
#include "io/gltf_file.h"
#include "points.h"
#include "support/child.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The worst over a few times of every clip, and the rest pose. */
static double twins_apart(const char *packed_path, const char *plain_path) {
    loaded packed, plain;
    load(&packed, packed_path);
    load(&plain, plain_path);
    assert_int_equal(packed.data->clip_count, plain.data->clip_count);
    assert_non_null(strstr(packed.data->source_json, "_compression"));
    double worst = points_apart(points_posed(packed.model, NULL, 0), points_posed(plain.model, NULL, 0));
    for (uint32_t c = 0; c < plain.data->clip_count; c++) {
        const char *clip = lmb_clip_data(plain.data->clips[c])->name;
        for (int i = 1; i <= 3; i++)
            worst = fmax(worst, points_apart(points_posed(packed.model, clip, i / 6.0),
                                             points_posed(plain.model, clip, i / 6.0)));
    }
    unload(&packed);
    unload(&plain);
    print_message("%s: within %.2g of its size\n", strrchr(packed_path, '/') + 1, worst);
    return worst;
}

/* gltfpack keeps 12 bits of a rotation, and the errors add along a leg. */
TEST(the_meshopt_fox_moves_as_the_plain_one) {
#ifdef LIMBER_WITH_MESHOPT
    expect_between(twins_apart(shared_model("gltf/Fox-meshopt.glb"), shared_model("gltf/Fox.glb")), 0, 1e-3);
    loaded pirate;
    load(&pirate, shared_model("gltf/pirate-meshopt.glb"));
    assert_int_equal(lmb_mesh_vertex_count(primitive_of(&pirate, 0)), 2887);
    unload(&pirate);
#else
    skip();
#endif
}

static const char *draco_figure(void) { return shared_model("gltf/RiggedFigure-Draco/RiggedFigure.gltf"); }

TEST(the_draco_figure_moves_as_the_plain_one) {
    expect_between(twins_apart(draco_figure(), shared_model("gltf/RiggedFigure.glb")), 0, 1e-3);
}

TEST(a_draco_file_survives_each_refused_allocation) {
    expect_survives_each_refusal(attempt_load, (void *)draco_figure());
}

TEST(draco_data_is_counted_before_it_is_decoded_and_damage_is_named) {
    size_t size;
    char *json = read_whole_file(draco_figure(), NULL);
    char *data = read_whole_file(shared_model("gltf/RiggedFigure-Draco/RiggedFigure0.bin"), &size);
    expect(json && data);
    const char *path = scratch_text("figure.gltf", json);
    for (size_t at = 0; at + 5 <= size; at++)
        if (memcmp(data + at, "DRACO", 5) == 0) data[at] = 'X';
    scratch_bytes("RiggedFigure0.bin", data, size);
    expect_refused(path, LMB_ERROR_FORMAT, "meshes[0].primitives[0].extensions.KHR_draco_mesh_compression: ");
    gltf_file file = {.root = json_loads(json, 0, NULL)};
    gltf_set(&file, "accessors.80.count", "3000000000");
    expect(json_dump_file(file.root, path, 0) == 0);
    expect_refused(path, LMB_ERROR_LIMIT, "accessors[80].count is 3000000000");
    gltf_free(&file);
    free(json);
    free(data);
}

TEST(the_blender_sausage_matches_its_posed_references) {
    static const struct {
        const char *clip, *file;
        double frame;
    } poses[] = {
        {"Skeleton|Base", "base_0", 0}, {"Skeleton|Spin", "spin_15", 15}, {"Skeleton|Wiggle", "wiggle_20", 20}};
    loaded sausage;
    load(&sausage, shared_model("fbx/blender_279_sausage_7400_binary.fbx"));
    for (int i = 0; i < 3; i++) {
        char name[64];
        snprintf(name, sizeof name, "fbx/blender_279_sausage_%s.obj", poses[i].file);
        /* A take holds its last frame, 19, where a clip would loop. */
        double time = fmin(poses[i].frame, 18.9999) / 24;
        double apart =
            points_apart(points_posed(sausage.model, poses[i].clip, time), points_of_obj(shared_model(name), 1));
        print_message("%s: within %.2g of its size\n", name, apart);
        expect_between(apart, 0, 1e-4);
    }
    unload(&sausage);
}

TEST(every_sample_fbx_loads_with_its_skin_and_takes) {
    static const struct {
        const char *name;
        uint32_t joints, clips;
    } files[] = {{"fbx/maya_game_sausage_7500_binary_combined.fbx", 3, 3},
                 {"fbx/maya_dq_weights_7500_binary.fbx", 6, 1}};
    for (int i = 0; i < 2; i++) {
        loaded in;
        load(&in, shared_model(files[i].name));
        assert_int_equal(in.data->skins[0].joint_count, files[i].joints);
        assert_int_equal(in.data->clip_count, files[i].clips);
        expect(points_apart(points_posed(in.model, "0", 0.4), points_posed(in.model, "0", 0)) > 0.02);
        unload(&in);
    }
}

/* three.js leaves a take where it was on the timeline, and this one starts at frame 1. */
TEST(the_maya_sausage_wiggles_as_in_three_js_from_the_start_of_its_take) {
    size_t size;
    char *bytes = read_whole_file(shared_model("fbx/maya_game_sausage_7500_binary_combined.fbx"), &size), name[512];
    const char *path = scratch_bytes("sausage.fbx", bytes, size), *judge = LIMBER_SOURCE_DIR "/test/judges/pose-fbx.js";
    assert_int_equal(run_to_end((const char *[]){"node", judge, "0.25,0.5,0.75", path, NULL}), 0);
    loaded in;
    load(&in, path);
    for (int i = 0; i < 3; i++) {
        snprintf(name, sizeof name, "%s.%d.obj", path, i);
        expect_between(points_apart(points_posed(in.model, "wiggle", (6 * i + 5) / 24.0), points_of_obj(name, 0.01f)),
                       0, 1e-5);
    }
    unload(&in);
    free(bytes);
}

TEST(assimps_own_samples_load_or_explain) {
    glob_t found;
    assert_int_equal(glob(assimp_model("FBX/[abcgh]*.[fF][bB][xX]"), 0, NULL, &found), 0);
    assert_int_equal(glob(assimp_model("Collada/[abcl]*.[dD][aA][eE]"), GLOB_APPEND, NULL, &found), 0);
    size_t refused = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) refused += !loads_or_explains(found.gl_pathv[i]);
    /* One is UTF-16. */
    expect(found.gl_pathc >= 20 && refused <= 1);
    globfree(&found);
}

TEST(the_collada_duck_is_the_gltf_duck) {
    loaded collada, gltf;
    load(&collada, assimp_model("Collada/duck.dae"));
    load(&gltf, shared_model("gltf/Duck.glb"));
    expect_between(points_apart(points_posed(collada.model, NULL, 0), points_posed(gltf.model, NULL, 0)), 0, 1e-5);
    assert_int_equal(lmb_mesh_face_count(primitive_of(&collada, 0)), lmb_mesh_face_count(primitive_of(&gltf, 0)));
    assert_non_null(texture_of(&collada, collada.data->meshes[0].primitives[0].material, LMB_TEXTURE_COLOR)->image);
    unload(&collada);
    unload(&gltf);
}

int main(void) {
    require_shared_models();
    require_node_judges();
    require_assimp_models();
    require_assimp_for(draco_figure());
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_meshopt_fox_moves_as_the_plain_one),
        cmocka_unit_test(the_draco_figure_moves_as_the_plain_one),
        cmocka_unit_test(a_draco_file_survives_each_refused_allocation),
        cmocka_unit_test(draco_data_is_counted_before_it_is_decoded_and_damage_is_named),
        cmocka_unit_test(the_blender_sausage_matches_its_posed_references),
        cmocka_unit_test(every_sample_fbx_loads_with_its_skin_and_takes),
        cmocka_unit_test(the_maya_sausage_wiggles_as_in_three_js_from_the_start_of_its_take),
        cmocka_unit_test(assimps_own_samples_load_or_explain),
        cmocka_unit_test(the_collada_duck_is_the_gltf_duck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
