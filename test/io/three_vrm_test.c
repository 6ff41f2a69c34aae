/* A VRM's springs against three-vrm's, which test/judges runs. */
#include "loading.h"
#include "support/child.h"
#include "vrm_file.h"

#include <glob.h>
#include <string.h>

enum { MOST_NODES = 128, MOST_MODELS = 16, STEPS = 120 };

static json_t *move_to_json(int node, const lmb_transform *t) {
    return json_pack("[i fff ffff]", node, t->position.x, t->position.y, t->position.z, t->rotation.x, t->rotation.y,
                     t->rotation.z, t->rotation.w);
}

static float wave(double hertz, double time) { return (float)sin(2 * LMB_PI * hertz * time); }

/* Carries and turns the whole model, and nods each node that a chain hangs from. */
static json_t *drive(const lmb_model_desc *data, double time, lmb_transform *root, lmb_transform *animated) {
    root->position = lmb_v3(0.3f * wave(1, time), 0.25f * wave(1.5, time), 0.4f * wave(0.9, time));
    root->rotation = lmb_quat_from_axis_angle(lmb_v3(0.4f, 1, 0.2f), 0.9f * wave(0.7, time));
    json_t *moves = json_pack("[o]", move_to_json(-1, root));
    bool swings[MOST_NODES] = {false};
    for (uint32_t j = 0; j < data->springs.joint_count; j++) swings[data->springs.joints[j].node] = true;
    for (uint32_t n = 0; n < data->node_count; n++) {
        uint32_t parent = data->nodes[n].parent;
        if (!swings[n] || parent == LMB_NONE || swings[parent]) continue;
        lmb_quat nod = lmb_quat_from_axis_angle(lmb_v3(1, 0, 0.5f), 0.4f * wave(1.2, time));
        animated[parent].rotation = lmb_quat_mul(data->nodes[parent].transform.rotation, nod);
        json_array_append_new(moves, move_to_json((int)parent, &animated[parent]));
    }
    return moves;
}

static json_t *record_steps(const lmb_model_desc *data) {
    uint32_t parents[MOST_NODES];
    lmb_transform root = lmb_transform_identity(), animated[MOST_NODES], posed[MOST_NODES];
    expect(data->node_count <= MOST_NODES && data->springs.joint_count > 0);
    for (uint32_t n = 0; n < data->node_count; n++)
        parents[n] = data->nodes[n].parent, animated[n] = data->nodes[n].transform;
    lmb_error error;
    lmb_springs *springs = lmb_springs_create(
        &(lmb_springs_desc){.skeleton = {parents, animated, data->node_count}, .rig = data->springs}, &error);
    expect_ok(springs, &error);
    json_t *steps = json_array();
    for (int step = 1; step <= STEPS; step++) {
        json_t *moves = drive(data, step / 60.0, &root, animated), *rotations = json_array();
        expect_ok(lmb_springs_update(springs, 1.0 / 60, &root, animated, posed, &error), &error);
        for (const lmb_transform *t = posed; t < posed + data->node_count; t++)
            json_array_append_new(rotations,
                                  json_pack("[ffff]", t->rotation.x, t->rotation.y, t->rotation.z, t->rotation.w));
        json_array_append_new(steps, json_pack("{so so}", "moves", moves, "rotations", rotations));
    }
    lmb_springs_destroy(springs);
    return steps;
}

static void expect_springs_agree(const char *const *paths, size_t count) {
    const char *arguments[MOST_MODELS + 3] = {"node", LIMBER_SOURCE_DIR "/test/judges/compare-springs.js"};
    expect(count <= MOST_MODELS);
    for (size_t i = 0; i < count; i++) {
        loaded in;
        load_with(&in, paths[i], (lmb_load_desc){0}, (lmb_limits){0});
        expect(in.data->metres_per_unit == 1);
        json_t *motion = json_pack("{ss so}", "model", paths[i], "steps", record_steps(in.data));
        char name[32];
        snprintf(name, sizeof name, "motion%zu.json", i);
        arguments[2 + i] = scratch_path(name);
        assert_int_equal(json_dump_file(motion, arguments[2 + i], JSON_COMPACT), 0);
        json_decref(motion);
        unload(&in);
    }
    assert_int_equal(run_to_end(arguments), 0);
}

TEST(every_sample_vrm_swings_as_in_three_vrm) {
    glob_t models;
    assert_int_equal(glob(shared_model("vrm/springbone-1.0/*.vrm"), 0, NULL, &models), 0);
    assert_int_equal(glob(shared_model("vrm/Godette_vrm_v4.vrm"), GLOB_APPEND, NULL, &models), 0);
    expect(models.gl_pathc >= 8);
    expect_springs_agree((const char *const *)models.gl_pathv, models.gl_pathc);
    globfree(&models);
}

TEST(centres_branches_scaled_nodes_and_inside_capsules_swing_as_in_three_vrm) {
    gltf_file old = vrm_0x(), new = vrm_1();
    const char *paths[] = {gltf_save(&old, "old.vrm"), gltf_save(&new, "new.vrm")};
    gltf_free(&old), gltf_free(&new);
    expect_springs_agree(paths, 2);
}

int main(void) {
    require_shared_models();
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_vrm_swings_as_in_three_vrm),
        cmocka_unit_test(centres_branches_scaled_nodes_and_inside_capsules_swing_as_in_three_vrm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
