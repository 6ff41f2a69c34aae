/* Making spring rigs, and what the solver does with bad ones and bad frames. */
#include "soft/spring_host.h"
#include "support/random.h"
#include "support/watch.h"

#include <string.h>

static const lmb_spring_settings defaults = {0};

/* A stem (1) that forks into a stub (2) and a long branch (3, 4), beside a node (5) that is no part of it. */
static host forked_host(void) {
    host h = host_new();
    host_add_node(&h, 0, lmb_v3(0, 1, 0));
    host_add_node(&h, 1, lmb_v3(0.15f, 0, 0));
    host_add_node(&h, 1, lmb_v3(0, 0, -0.1f));
    host_add_node(&h, 3, lmb_v3(0, 0, -0.2f));
    host_add_node(&h, 0, lmb_v3(0, 2, 0));
    h.animated[4].rotation = lmb_quat_from_axis_angle(lmb_v3(1, 1, 0), 1);
    h.animated[4].scale = lmb_v3(2, 2, 2);
    lmb_spring_skeleton skeleton = host_skeleton(&h);
    expect(lmb_spring_fill_chain(NULL, &skeleton, 1, NULL, h.joints, &h.desc.rig.joint_count, NULL));
    return h;
}

TEST(a_chain_from_a_bone_takes_every_branch_and_gives_leaves_a_tail) {
    host h = forked_host();
    host_start(&h);
    assert_int_equal(h.desc.rig.joint_count, 4);
    expect_near_vec3(host_tip(&h, 1), lmb_v3(0, 1, -0.1f), 1e-6);
    expect_near_vec3(host_tip(&h, 2), lmb_v3(0.3f, 1, 0), 1e-6);
    expect_near_vec3(host_tip(&h, 4), lmb_v3(0, 1, -0.5f), 1e-6);
    h.root.position.y = 0.03f;
    host_frame(&h, 1.0 / 60);
    expect(host_tip(&h, 2).y < 0.995 && host_tip(&h, 4).y < 0.98);
    expect(host_angle(&h, 0) == 0 && host_angle(&h, 5) == 0);
    host_finish(&h);
}

TEST(the_order_of_nodes_and_joints_does_not_matter_and_the_last_joint_on_a_node_counts) {
    host plain = forked_host(), reversed = plain;
    for (uint32_t n = 0; n < 6; n++) {
        reversed.parents[5 - n] = n ? 5 - plain.parents[n] : LMB_NONE;
        reversed.animated[5 - n] = plain.animated[n];
    }
    reversed.joints[0] = (lmb_spring_joint){.node = 1, .tail.x = 1, .settings.frequency = 9};
    for (uint32_t j = 0; j < 4; j++) {
        reversed.joints[4 - j] = plain.joints[j];
        reversed.joints[4 - j].node = 5 - plain.joints[j].node;
    }
    reversed.desc.rig.joint_count = 5;
    host_start(&plain), host_start(&reversed);
    for (int frame = 1; frame <= 30; frame++) {
        host_dance(&plain, frame * 0.02, 1), host_dance(&reversed, frame * 0.02, 1);
        host_frame(&plain, 0.02), host_frame(&reversed, 0.02);
    }
    for (int n = 0; n < 6; n++) assert_memory_equal(&plain.posed[n], &reversed.posed[5 - n], sizeof(lmb_transform));
    host_finish(&plain), host_finish(&reversed);
}

static void expect_refused(host h, const char *text) {
    lmb_error error;
    expect_error(lmb_springs_create(host_desc(&h), &error), &error, LMB_ERROR_ARGUMENT, text);
}

#define EXPECT_REFUSED(change, text)                                                                                   \
    do {                                                                                                               \
        host h = good;                                                                                                 \
        (change);                                                                                                      \
        expect_refused(h, text);                                                                                       \
    } while (0)

TEST(a_bad_rig_is_refused_by_name) {
    host good = host_new();
    host_add_skirt(&good);
    EXPECT_REFUSED(h.parents[1] = 3, "cycle");
    EXPECT_REFUSED(h.parents[2] = 99, "node 2: its parent is 99");
    EXPECT_REFUSED(h.animated[3].scale.y = NAN, "node 3: scale");
    EXPECT_REFUSED(h.root.position.x = INFINITY, "the root: position");
    EXPECT_REFUSED(h.joints[2].node = 34, "spring joint 2: node is 34");
    EXPECT_REFUSED(h.joints[1].settings.frequency = -1, "spring joint 1: frequency is -1");
    EXPECT_REFUSED((h.joints[1].picks_colliders = true, h.joints[1].pick_count = 1), "spring joint 1: it has 1 picks");
    EXPECT_REFUSED(h.colliders[0].radius = NAN, "spring collider 0: radius");
    EXPECT_REFUSED(h.links[4].nodes[1] = 0, "spring link 4: node 0 has no spring joint");
    EXPECT_REFUSED(h.desc.step_seconds = 2, "step_seconds is 2");
    EXPECT_REFUSED(h.desc.wind.z = NAN, "wind");
}

TEST(a_model_keeps_a_checked_copy_of_its_rig) {
    lmb_model_node node = lmb_model_node_default();
    lmb_spring_joint joint = {.tail.y = 1};
    lmb_model_desc desc = {.nodes = &node, .node_count = 1, .springs = {.joints = &joint, .joint_count = 1}};
    lmb_error error;
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    joint.node = 1;
    assert_int_equal(lmb_model_data(model)->springs.joints[0].node, 0);
    expect_error(lmb_model_create(&desc, &error), &error, LMB_ERROR_ARGUMENT, "spring joint 0: node is 1");
    lmb_model_unref(model);
}

TEST(a_bad_frame_is_refused_and_changes_nothing) {
    host calm = forked_host(), pestered = calm;
    host_start(&calm), host_start(&pestered);
    lmb_error error;
    lmb_transform bad[HOST_NODES], far = {.position.x = 9};
    memcpy(bad, calm.animated, sizeof bad);
    bad[4].rotation.w = NAN;
    lmb_springs *springs = pestered.springs;
    expect_error(lmb_springs_update(springs, -1, &far, calm.animated, bad, &error), &error, LMB_ERROR_ARGUMENT,
                 "seconds");
    expect_error(lmb_springs_step(springs, NAN, &far, calm.animated, &error), &error, LMB_ERROR_ARGUMENT, "seconds");
    expect_error(lmb_springs_update(springs, 1, &far, bad, bad, &error), &error, LMB_ERROR_ARGUMENT,
                 "node 4: rotation");
    expect_error(lmb_springs_set_joint_settings(springs, 4, &defaults, &error), &error, LMB_ERROR_ARGUMENT,
                 "no joint 4");
    host_wait(&calm, 0.2), host_wait(&pestered, 0.2);
    assert_memory_equal(calm.posed, pestered.posed, calm.count * sizeof *calm.posed);
    host_finish(&calm), host_finish(&pestered);
}

TEST(wild_frames_poses_and_settings_leave_it_finite_and_it_recovers) {
    const double frames[] = {0, 1e-9, 0.001, 0.016, 0.3, 5, 1e12};
    const float scales[] = {0, 1e-20f, 1e-4f, -1, 1, 1e4f};
    uint64_t seed = 9;
    for (int trial = 0; trial < 4; trial++) {
        host h = host_new();
        h.desc.disable_gravity = true;
        host_add_skirt(&h);
        for (int j = 0; j < 32; j++) {
            h.joints[j].rule = (lmb_spring_rule)(trial % 2 && j % 3);
            h.joints[j].vrm = (lmb_vrm_spring){1, 0.5f, {0, 0, 0}, j % 2 ? LMB_NONE : 0};
        }
        host_start(&h);
        host wild = h;
        for (int frame = 0; frame < 60; frame++) {
            lmb_transform *node = &wild.animated[random_below(&seed, h.count)];
            node->rotation = random_rotation(&seed);
            node->scale.x = scales[random_below(&seed, 6)];
            if (frame % 2) node->scale.y = node->scale.z = node->scale.x;
            wild.root.position = random_vec3(&seed, -1000, 1000);
            lmb_spring_settings settings = {frame % 2 ? 1000 : LMB_ZERO, frame % 3 ? 100 : LMB_ZERO,
                                            .gravity_scale = 9};
            expect(lmb_springs_set_joint_settings(h.springs, random_below(&seed, 32), &settings, NULL));
            host_frame(&wild, frames[random_below(&seed, 7)]);
            for (uint32_t n = 0; n < h.count; n++) host_angle(&wild, n);
        }
        for (uint32_t j = 0; j < 32; j++) expect(lmb_springs_set_joint_settings(h.springs, j, &defaults, NULL));
        expect(lmb_springs_set_collider(h.springs, 0, &(lmb_spring_collider){.node = h.colliders[0].node}, NULL));
        host_wait(&h, 10);
        for (uint32_t n = 0; n < h.count; n++) expect_between(host_angle(&h, n), 0, DEGREES);
        host_finish(&h);
    }
}

static bool attempt_skirt(const lmb_context *context, void *data, lmb_error *error) {
    host h = *(host *)data;
    h.desc.context = context;
    lmb_spring_skeleton skeleton = host_skeleton(&h);
    uint32_t count;
    if (!lmb_spring_fill_chain(context, &skeleton, 1, NULL, h.joints, &count, error)) return false;
    lmb_springs *springs = lmb_springs_create(host_desc(&h), error);
    lmb_springs_destroy(springs);
    return springs != NULL;
}

TEST(only_creating_allocates_and_that_survives_each_refusal) {
    host h = host_new();
    host_add_skirt(&h);
    expect_survives_each_refusal(attempt_skirt, &h);
    watch watched;
    watch_start(&watched, NULL);
    h.desc.context = watched.context;
    host_start(&h);
    size_t allocations = watched.allocations;
    for (int frame = 0; frame < 10; frame++) host_frame(&h, 0.025);
    expect(lmb_springs_teleport(h.springs, NULL, NULL) && lmb_springs_reset(h.springs, NULL, h.animated, NULL));
    assert_int_equal(watched.allocations, allocations);
    host_finish(&h);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_from_a_bone_takes_every_branch_and_gives_leaves_a_tail),
        cmocka_unit_test(the_order_of_nodes_and_joints_does_not_matter_and_the_last_joint_on_a_node_counts),
        cmocka_unit_test(a_bad_rig_is_refused_by_name),
        cmocka_unit_test(a_model_keeps_a_checked_copy_of_its_rig),
        cmocka_unit_test(a_bad_frame_is_refused_and_changes_nothing),
        cmocka_unit_test(wild_frames_poses_and_settings_leave_it_finite_and_it_recovers),
        cmocka_unit_test(only_creating_allocates_and_that_survives_each_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
