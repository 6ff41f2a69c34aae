/* Reading a VRM's springs. */
#include "loading.h"
#include "vrm_file.h"

#define OLD "extensions.VRM.secondaryAnimation."
#define NEW "extensions.VRMC_springBone."

static const lmb_spring_rig *load_rig(loaded *in, gltf_file *file) {
    const char *path = gltf_save(file, "figure.vrm");
    gltf_free(file);
    expect_survives_each_refusal(attempt_load, (void *)path);
    load(in, path);
    expect(in->data->metres_per_unit == 1);
    return &in->data->springs;
}

static const lmb_spring_joint *joint_on(const lmb_spring_rig *rig, uint32_t node) {
    uint32_t j = 0;
    while (rig->joints[j].node != node) expect(++j < rig->joint_count);
    return &rig->joints[j];
}

TEST(in_0x_all_descendants_swing_once_each_aimed_at_its_first_child) {
    gltf_file file = vrm_0x();
    gltf_set(&file, OLD "boneGroups.1.bones", "[7, 6, 4]");
    loaded in;
    const lmb_spring_rig *rig = load_rig(&in, &file);
    assert_int_equal(rig->joint_count, 7);
    expect_near_vec3(joint_on(rig, 2)->tail, lmb_v3(0, -0.08f, 0), 0);
    expect_near_vec3(joint_on(rig, 3)->tail, lmb_v3(0.056f, -0.042f, 0), 1e-7);
    expect(joint_on(rig, 4)->vrm.stiffness == 0.8f && joint_on(rig, 4)->vrm.center == LMB_NONE);
    expect(joint_on(rig, 8)->vrm.center == 1);
    expect_near_vec3(rig->colliders[0].position, lmb_v3(0.1f, -0.2f, -0.3f), 0);
    expect_near(rig->colliders[1].radius, 0.05, 1e-7);
    unload(&in);
}

TEST(in_0x_a_saved_copy_aims_at_the_same_child) {
    gltf_file file = vrm_0x();
    loaded in, copy;
    load_rig(&in, &file);
    lmb_error error;
    expect_ok(lmb_model_save(in.model, scratch_path("copy.vrm"), NULL, NULL, &error), &error);
    load(&copy, scratch_path("copy.vrm"));
    expect_near_vec3(joint_on(&copy.data->springs, 2)->tail, lmb_v3(0, -0.08f, 0), 0);
    unload(&copy);
    unload(&in);
}

TEST(in_1_0_a_joint_may_skip_nodes_and_takes_the_specifications_defaults) {
    gltf_file file = vrm_1();
    gltf_set(&file, NEW "springs", "[{'joints': [{'node': 6}, {'node': 8}]}, {'joints': [{'node': 2}]}, {}]");
    loaded in;
    const lmb_spring_rig *rig = load_rig(&in, &file);
    assert_int_equal(rig->joint_count, 1);
    const lmb_spring_joint *joint = joint_on(rig, 6);
    expect_near_vec3(joint->tail, lmb_v3(0, -0.25f, -0.25f), 1e-6);
    expect(joint->vrm.stiffness == 1 && joint->vrm.drag_force == 0.5f && joint->settings.radius == 0);
    expect(joint->picks_colliders && joint->pick_count == 0);
    expect(rig->colliders[1].shape == LMB_SPRING_CAPSULE && rig->colliders[1].inside);
    unload(&in);
}

TEST(a_fault_in_the_springs_is_named_by_its_place) {
    static const char *const faults[][3] = {
        {OLD "boneGroups.0.bones.0", "9", "boneGroups[0].bones[0] is 9; expected an index into nodes"},
        {OLD "boneGroups.1.center", "-2", "boneGroups[1].center is -2"},
        {OLD "boneGroups.1.colliderGroups.0", "2", "boneGroups[1].colliderGroups[0] is 2"},
        {OLD "boneGroups.1.gravityDir.y", "1e39", "boneGroups[1].gravityDir.y is 1e+39"},
        {OLD "boneGroups.0.stiffiness", "'NaN'", "boneGroups[0].stiffiness is \"NaN\""},
        {OLD "colliderGroups.1.node", "40", "colliderGroups[1].node is 40"},
        {OLD "colliderGroups.0.colliders.0.radius", "-1", "colliderGroups[0].colliders[0].radius is -1"},
        {OLD "boneGroups", "{}", "boneGroups is an object"},
        {NEW "springs.0.joints.2.node", "2", "springs[0].joints[2].node is 2, which is not beneath node 4"},
        {NEW "springs.0.joints.1.node", "2", "springs[0].joints[1].node is 2, which is not beneath node 2"},
        {NEW "springs.1.joints.0.node", "null", "springs[1].joints[0].node is"},
        {NEW "springs.1.joints.0.dragForce", "2", "springs[1].joints[0].dragForce is 2"},
        {NEW "springs.1.joints.0.gravityDir", "[0, 1]", "springs[1].joints[0].gravityDir has 2 numbers"},
        {NEW "colliderGroups.1.colliders.0", "2", "colliderGroups[1].colliders[0] is 2"},
        {NEW "colliders.0.node", "1.5", "colliders[0].node is 1.5"},
        {NEW "colliders.0.shape", "{'box': {}}", "colliders[0].shape has no sphere, capsule or plane"},
        {"nodes.8.children", "[0]", "cycle"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        gltf_file file = i < 8 ? vrm_0x() : vrm_1();
        gltf_set(&file, faults[i][0], "%s", faults[i][1]);
        expect_refused(gltf_save(&file, "bad.vrm"), LMB_ERROR_FORMAT, faults[i][2]);
        gltf_free(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_0x_all_descendants_swing_once_each_aimed_at_its_first_child),
        cmocka_unit_test(in_0x_a_saved_copy_aims_at_the_same_child),
        cmocka_unit_test(in_1_0_a_joint_may_skip_nodes_and_takes_the_specifications_defaults),
        cmocka_unit_test(a_fault_in_the_springs_is_named_by_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
