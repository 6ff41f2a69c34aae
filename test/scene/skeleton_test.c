#include "arm.h"

#include <stdlib.h>
#include <string.h>

static lmb_error error;
static const lmb_vec3 zero = {0, 0, 0}, one = {1, 1, 1}, elbow = {1, 0, 0};
static const float quarter = (float)(LMB_PI / 2);

TEST(moving_or_turning_a_bone_deforms_every_skin_on_it) {
    arm a = arm_create(NULL);
    expect(!lmb_node_mesh(a.graph, a.upper) && !lmb_node_material(a.graph, a.upper));
    expect_near_vec3(arm_hand(a.graph, a.skin), lmb_v3(2, 0, 0), 0);
    set_pose(a.graph, a.lower, elbow, quarter, one);
    expect_near_vec3(arm_hand(a.graph, a.skin), lmb_v3(1, 1, 0), 1e-6);
    set_pose(a.graph, a.upper, lmb_v3(0, 0, 5), quarter, one);
    expect_near_vec3(arm_hand(a.graph, a.skin), lmb_v3(-1, 1, 5), 1e-6);
    expect_near_vec3(arm_hand(a.graph, a.sleeve), lmb_v3(-1, 1, 5), 1e-6);
    lmb_graph_destroy(a.graph);
}

TEST(the_root_moves_turns_and_scales_the_model_once) {
    arm a = arm_create(NULL);
    set_pose(a.graph, a.root, lmb_v3(10, 0, 0), quarter, lmb_v3(3, 3, 3));
    expect_near_vec3(arm_hand(a.graph, a.skin), lmb_v3(10, 6, 0), 1e-5);
    lmb_graph_destroy(a.graph);
}

/* Doubles the size of every node that it is given, and lifts the first. */
static void apply_swelling(lmb_graph *graph, const lmb_node_id nodes[3]) {
    static const float time = 0, doubled[] = {2, 2, 2}, lifted[] = {0, 1, 0};
    lmb_track tracks[4] = {[3] = {.channel = LMB_CHANNEL_POSITION, .key_count = 1, .times = &time, .values = lifted}};
    for (uint32_t n = 0; n < 3; n++)
        tracks[n] =
            (lmb_track){.node = n, .channel = LMB_CHANNEL_SCALE, .key_count = 1, .times = &time, .values = doubled};
    lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){.tracks = tracks, .track_count = 4}, &error);
    expect_ok(clip, &error);
    lmb_clip_apply(clip, 0, graph, nodes, 3);
    lmb_clip_unref(clip);
}

TEST(a_rigid_skeleton_loses_its_scales_and_their_animation) {
    arm a = arm_create(NULL);
    const lmb_node_id bones[] = {a.upper, a.twist, a.lower};
    apply_swelling(a.graph, bones);
    expect_near_vec3(arm_hand(a.graph, a.skin), lmb_v3(12, 1, 0), 0);
    expect(!lmb_node_skin_is_rigid(a.graph, a.skin));

    expect_ok(lmb_node_ensure_rigid_skeleton(a.graph, a.root, &error), &error);
    for (int b = 0; b < 3; b++) expect_near_vec3(lmb_node_transform(a.graph, bones[b]).scale, one, 0);
    set_pose(a.graph, a.upper, zero, 0, one);
    apply_swelling(a.graph, bones);
    expect_near_vec3(arm_hand(a.graph, a.skin), lmb_v3(2, 1, 0), 0);
    expect(lmb_node_skin_is_rigid(a.graph, a.skin) && lmb_node_skin_is_rigid(a.graph, a.sleeve));

    lmb_node_id copy;
    expect_ok(lmb_graph_copy(a.graph, a.lower, a.root, &copy, &error), &error);
    apply_swelling(a.graph, (const lmb_node_id[]){copy, a.root, a.skin});
    expect_near_vec3(lmb_node_transform(a.graph, copy).scale, one, 0);
    expect_near_vec3(lmb_node_transform(a.graph, a.root).scale, lmb_v3(2, 2, 2), 0);
    lmb_graph_destroy(a.graph);
}

TEST(a_rigid_skeleton_can_be_scaled_from_above_evenly_or_not) {
    arm a = arm_create(NULL);
    lmb_node_id top;
    expect_ok(lmb_graph_add(a.graph, &(lmb_node_desc){0}, &top, &error), &error);
    expect_ok(lmb_node_set_parent(a.graph, a.root, top, &error), &error);
    set_pose(a.graph, a.root, zero, 0, lmb_v3(0.01f, 0.01f, 0.01f));
    set_pose(a.graph, a.lower, elbow, quarter, lmb_v3(1, 5, 1));
    expect_ok(lmb_node_ensure_rigid_skeleton(a.graph, top, &error), &error);
    const lmb_vec3 scales[] = {{100, 100, 100}, {200, 700, 50}, {-100, 300, 100}};
    for (int s = 0; s < 3; s++) {
        set_pose(a.graph, top, zero, 0, scales[s]);
        expect_near_vec3(arm_hand(a.graph, a.skin), lmb_v3(scales[s].x / 100, scales[s].y / 100, 0), 1e-5);
        expect(lmb_node_skin_is_rigid(a.graph, a.skin));
    }
    lmb_graph_destroy(a.graph);
}

TEST(a_skin_is_not_rigid_while_a_bone_is_stretched_mirrored_or_flat) {
    arm a = arm_create(NULL);
    const lmb_vec3 scales[] = {{1, 1.001f, 1}, {-1, 1, 1}, {1, 1, 0}};
    for (int s = 0; s < 3; s++) {
        set_pose(a.graph, a.lower, elbow, 1, scales[s]);
        lmb_graph_update(a.graph);
        expect(!lmb_node_skin_is_rigid(a.graph, a.skin));
    }
    expect(!lmb_node_skin_is_rigid(a.graph, a.root));
    expect_error(lmb_node_ensure_rigid_skeleton(a.graph, a.upper, &error), &error, LMB_ERROR_ARGUMENT, "no skin");
    lmb_graph_remove(a.graph, a.lower);
    expect_ok(lmb_node_ensure_rigid_skeleton(a.graph, a.root, &error), &error);
    expect_error(lmb_node_ensure_rigid_skeleton(a.graph, a.lower, &error), &error, LMB_ERROR_ARGUMENT, "removed");
    lmb_graph_destroy(a.graph);
}

static void expect_text(const lmb_graph *graph, lmb_node_id root, uint32_t bone_budget, const char *expected) {
    char text[512];
    assert_int_equal(lmb_node_describe(graph, root, bone_budget, text, sizeof text, &error), strlen(expected) + 1);
    assert_string_equal(text, expected);
}

TEST(a_subtree_is_described_one_indented_line_a_node) {
    arm a = arm_create(NULL);
    expect_ok(lmb_node_set_hidden(a.graph, a.sleeve, true, &error), &error);
    lmb_node_desc prop = {.name = "a\n\"b\"\\\x1b[2J\xff é", .mesh = lmb_node_mesh(a.graph, a.skin)};
    expect_ok(lmb_graph_add(a.graph, &prop, NULL, &error), &error);
    expect_text(a.graph, (lmb_node_id){0}, 0,
                "node \"Arm\" #0\n"
                "  bone \"Upper\" #1\n"
                "    node \"Twist\" #2\n"
                "      bone \"Lower\" #3\n"
                "  skin \"Skin\" #4, 1 section\n"
                "  skin \"Sleeve\" #5, 1 section, hidden\n"
                "mesh \"a?\\\"b\\\"\\\\?[2J? é\" #6\n");
    expect_text(a.graph, a.twist, 0, "node \"Twist\" #2\n  bone \"Lower\" #3\n");
    expect_text(a.graph, a.skin, 1, "skin \"Skin\" #4, 2 sections\n");

    expect_ok(lmb_node_write(a.graph, a.skin, LMB_BONE_INDICES, 0, 1, (const float[]){1}, &error), &error);
    expect_error(lmb_node_describe(a.graph, a.root, 1, NULL, 0, &error), &error, LMB_ERROR_ARGUMENT, "node \"Skin\"");
    lmb_graph_remove(a.graph, a.root);
    expect_error(lmb_node_describe(a.graph, a.root, 0, NULL, 0, &error), &error, LMB_ERROR_ARGUMENT, "removed");
    lmb_node_id reused;
    expect_ok(lmb_graph_add(a.graph, &(lmb_node_desc){0}, &reused, &error), &error);
    expect_text(a.graph, reused, 0, "node \"\" #0.3\n");
    lmb_graph_destroy(a.graph);
}

TEST(a_short_buffer_gets_the_whole_lines_that_fit) {
    arm a = arm_create(NULL);
    const char whole[] = "node \"Twist\" #2\n  bone \"Lower\" #3\n";
    size_t first_line = strcspn(whole, "\n") + 1;
    assert_int_equal(lmb_node_describe(a.graph, a.twist, 0, NULL, 0, &error), sizeof whole);
    for (size_t size = 1; size <= sizeof whole; size++) {
        char *text = malloc(size);
        expect(text);
        assert_int_equal(lmb_node_describe(a.graph, a.twist, 0, text, size, &error), sizeof whole);
        assert_int_equal(strlen(text), size == sizeof whole ? size - 1 : size > first_line ? first_line : 0);
        expect(strncmp(text, whole, strlen(text)) == 0);
        free(text);
    }
    lmb_graph_destroy(a.graph);
}

TEST(a_deep_chain_is_copied_and_described_in_linear_space) {
    enum { DEPTH = 20000 };
    lmb_graph *graph = lmb_graph_create(NULL, &error);
    lmb_node_id none = {0}, tip = none, copy;
    for (int i = 0; i < DEPTH; i++)
        expect_ok(lmb_graph_add(graph, &(lmb_node_desc){.parent = tip}, &tip, &error), &error);
    expect_ok(lmb_graph_copy(graph, lmb_node_first_child(graph, none), none, &copy, &error), &error);
    size_t size = lmb_node_describe(graph, copy, 0, NULL, 0, &error);
    expect_between(size, DEPTH, 100 * DEPTH);
    char *text = malloc(size);
    expect(text && lmb_node_describe(graph, copy, 0, text, size, &error) == size);
    expect(strstr(text + size - 40, " [19999] node \"\" #"));
    free(text);
    lmb_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_or_turning_a_bone_deforms_every_skin_on_it),
        cmocka_unit_test(the_root_moves_turns_and_scales_the_model_once),
        cmocka_unit_test(a_rigid_skeleton_loses_its_scales_and_their_animation),
        cmocka_unit_test(a_rigid_skeleton_can_be_scaled_from_above_evenly_or_not),
        cmocka_unit_test(a_skin_is_not_rigid_while_a_bone_is_stretched_mirrored_or_flat),
        cmocka_unit_test(a_subtree_is_described_one_indented_line_a_node),
        cmocka_unit_test(a_short_buffer_gets_the_whole_lines_that_fit),
        cmocka_unit_test(a_deep_chain_is_copied_and_described_in_linear_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
