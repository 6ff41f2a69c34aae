#include "cast.h"

static const lmb_node_id none = {0};

/* A soft-body root, and under it a node of two primitives, as the first of a POD's nodes. */
static lmb_model *new_pair(void) {
    lmb_model *rig = new_rig(1);
    lmb_model_primitive limb = lmb_model_data(rig)->meshes[0].primitives[0], both[] = {limb, limb};
    lmb_model_node nodes[4];
    const char *const names[] = {"pair", "arm", "joint", "top"};
    for (uint32_t n = 0; n < 4; n++) {
        nodes[n] = lmb_model_node_default();
        nodes[n].name = names[n];
        if (n < 3) nodes[n].parent = 3;
        if (n < 2) nodes[n].mesh = n;
    }
    nodes[1].skin = 0;
    nodes[1].section_count = 3;
    nodes[3].kind = LMB_MODEL_SOFT_BODY;
    lmb_model *model =
        lmb_model_create(&(lmb_model_desc){.name = "toy",
                                           .nodes = nodes,
                                           .node_count = 4,
                                           .meshes = (lmb_model_mesh[]){{NULL, both, 2}, {NULL, both, 1}},
                                           .mesh_count = 2,
                                           .skins = &(lmb_model_skin){NULL, (uint32_t[]){2, 2}, NULL, 2},
                                           .skin_count = 1,
                                           .pod_node_count = 3},
                         &error);
    expect_ok(model, &error);
    lmb_model_unref(rig);
    return model;
}

static int count_owned(const lmb_stage *stage, lmb_actor_id actor) {
    int count = 0;
    for (lmb_node_id node = none; (node = lmb_node_walk(lmb_stage_graph(stage), none, node)).generation;) {
        lmb_actor_id owner = lmb_stage_actor_of(stage, node);
        count += owner.index == actor.index && owner.generation == actor.generation;
    }
    return count;
}

TEST(a_node_knows_the_actor_that_it_was_made_for) {
    enum { NODES = 7 };
    lmb_model *model = new_pair();
    lmb_stage *stage = new_stage(NULL);
    lmb_graph *graph = lmb_stage_graph(stage);
    lmb_actor_id whole = add_actor(stage, (lmb_actor_desc){.model = model}), nobody = {0};
    lmb_actor_id bare =
        add_actor(stage, (lmb_actor_desc){.model = model, .hide = (const char *[]){"pair"}, .hide_count = 1});
    expect_ok(lmb_graph_add(graph, &(lmb_node_desc){.parent = actor_node(stage, whole, "joint")}, NULL, &error),
              &error);
    expect_ok(lmb_graph_copy(graph, lmb_actor_root(stage, bare), lmb_actor_root(stage, whole), NULL, &error), &error);
    lmb_node_id stray = lmb_node_first_child(graph, actor_node(stage, bare, "pair"));
    expect_ok(lmb_node_set_parent(graph, stray, none, &error), &error);
    expect(count_owned(stage, whole) == NODES && count_owned(stage, bare) == NODES);
    assert_int_equal(count_owned(stage, nobody), NODES + 1);

    lmb_stage_remove(stage, bare);
    expect(!lmb_node_exists(graph, stray) && !lmb_stage_actor_of(stage, stray).generation);
    assert_int_equal(count_owned(stage, add_actor(stage, (lmb_actor_desc){.model = model})), NODES);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

TEST(nodes_from_a_model_and_their_copies_are_described_with_its_kinds_sections_and_pod_indices) {
    lmb_model *model = new_pair();
    lmb_graph *graph = lmb_graph_create(NULL, &error);
    lmb_node_id nodes[4];
    expect_ok(graph && lmb_model_instantiate(model, graph, none, NULL, nodes, &error), &error);
    expect_ok(lmb_graph_copy(graph, nodes[1], none, NULL, &error), &error);
    char text[512];
    expect_ok(lmb_node_describe(graph, none, 0, text, sizeof text, &error), &error);
    assert_string_equal(text, "resource \"toy\" #0\n"
                              "  soft-body \"top\" #1\n"
                              "    mesh \"pair\" #2, POD index 0\n"
                              "      mesh \"pair\" #3\n"
                              "      mesh \"pair\" #4\n"
                              "    skin \"arm\" #5, 3 sections, POD index 1\n"
                              "    bone \"joint\" #6, POD index 2\n"
                              "skin \"arm\" #7, 3 sections, POD index 1\n");
    expect_ok(lmb_node_describe(graph, nodes[1], 12, text, sizeof text, &error), &error);
    assert_string_equal(text, "skin \"arm\" #5, 1 section, POD index 1\n");
    lmb_graph_destroy(graph);
    lmb_model_unref(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_knows_the_actor_that_it_was_made_for),
        cmocka_unit_test(nodes_from_a_model_and_their_copies_are_described_with_its_kinds_sections_and_pod_indices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
