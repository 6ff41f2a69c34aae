#include "arm.h"
#include "support/expect.h"

static lmb_error error;
static const lmb_node_id none = {0};

static void expect_walk(const lmb_graph *graph, lmb_node_id root, const lmb_node_id *expected, size_t count) {
    lmb_node_id node = none;
    for (size_t i = 0; i <= count; i++) {
        node = lmb_node_walk(graph, root, node);
        assert_memory_equal(&node, i < count ? &expected[i] : &none, sizeof node);
    }
}

TEST(a_walk_visits_just_the_subtree_parents_first) {
    arm a = arm_create(NULL);
    lmb_node_id other;
    expect_ok(lmb_graph_add(a.graph, &(lmb_node_desc){0}, &other, &error), &error);
    const lmb_node_id all[] = {a.root, a.upper, a.twist, a.lower, a.skin, a.sleeve, other};
    expect_walk(a.graph, none, all, 7);
    expect_walk(a.graph, a.root, all, 6);
    expect_walk(a.graph, a.upper, all + 1, 3);
    expect_walk(a.graph, a.skin, all + 4, 1);
    assert_int_equal(lmb_node_walk(a.graph, a.upper, other).generation, 0);
    lmb_graph_remove(a.graph, a.upper);
    expect_walk(a.graph, a.upper, NULL, 0);
    assert_int_equal(lmb_node_walk(a.graph, a.root, a.upper).generation, 0);
    lmb_graph_destroy(a.graph);
}

static lmb_mesh *add_box(lmb_graph *graph, lmb_node_id parent) {
    lmb_mesh *box = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_BOX, .separate = true}, &error);
    expect_ok(box && lmb_graph_add(graph, &(lmb_node_desc){.parent = parent, .mesh = box}, NULL, &error), &error);
    lmb_mesh_unref(box);
    return box;
}

TEST(residence_is_set_for_every_mesh_in_a_subtree_or_for_none) {
    arm a = arm_create(NULL);
    lmb_mesh *first = add_box(a.graph, a.upper), *second = add_box(a.graph, a.upper), *outside = add_box(a.graph, none);
    lmb_contents normals = LMB_CONTENT(LMB_NORMAL), uvs = LMB_CONTENT(LMB_UV0);
    expect_ok(lmb_node_set_retained(a.graph, a.upper, normals, &error), &error);
    expect_ok(lmb_node_set_unbuffered(a.graph, none, uvs, &error), &error);
    expect(lmb_mesh_residence(first).retained == normals && lmb_mesh_residence(second).retained == normals);
    expect(!lmb_mesh_residence(outside).retained && lmb_mesh_residence(outside).unbuffered == uvs);

    expect_ok(lmb_mesh_release(second, LMB_CONTENT_ALL, &error), &error);
    expect_error(lmb_node_set_retained(a.graph, none, LMB_CONTENT_ALL, &error), &error, LMB_ERROR_RELEASED, "released");
    expect_error(lmb_node_set_unbuffered(a.graph, a.upper, LMB_CONTENT_INDICES, &error), &error, LMB_ERROR_RELEASED,
                 "indices");
    expect(lmb_mesh_residence(first).retained == normals && lmb_mesh_residence(first).unbuffered == uvs);
    lmb_graph_remove(a.graph, a.upper);
    expect_error(lmb_node_set_retained(a.graph, a.upper, 0, &error), &error, LMB_ERROR_ARGUMENT, "removed");
    lmb_graph_destroy(a.graph);
}

TEST(a_released_skin_is_still_described_as_one_but_cannot_be_split_or_read) {
    arm a = arm_create(NULL);
    expect_ok(lmb_mesh_release(lmb_node_mesh(a.graph, a.skin), LMB_CONTENT_ALL, &error), &error);
    char text[64];
    expect_ok(lmb_node_describe(a.graph, a.skin, 0, text, sizeof text, &error), &error);
    assert_string_equal(text, "skin \"Skin\" #4, 1 section\n");
    expect_error(lmb_node_describe(a.graph, a.skin, 1, NULL, 0, &error), &error, LMB_ERROR_RELEASED, "node \"Skin\"");
    expect_error(lmb_node_face(a.graph, a.skin, 0, &(lmb_face){0}, &error), &error, LMB_ERROR_RELEASED, "positions");
    lmb_graph_destroy(a.graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_visits_just_the_subtree_parents_first),
        cmocka_unit_test(residence_is_set_for_every_mesh_in_a_subtree_or_for_none),
        cmocka_unit_test(a_released_skin_is_still_described_as_one_but_cannot_be_split_or_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
