#include "support/expect.h"
#include "support/watch.h"

#include <stdlib.h>
#include <string.h>

static lmb_error error;

/* Node 0 has two skinned primitives and is the child of node 3; 1 is its unskinned child; 2 and 3 are joints. */
typedef struct sample {
    lmb_mesh *point;
    lmb_clip *clips[4];
    lmb_model_primitive primitives[2];
    lmb_model_mesh meshes[2];
    lmb_model_material material;
    uint32_t joints[2];
    lmb_model_skin skin;
    lmb_model_node nodes[4];
    lmb_model_desc desc;
} sample;

static sample parts;

static int start_sample(void **state) {
    (void)state;
    static const float zeros[3] = {0};
    lmb_mesh_desc point = {.vertex_count = 1, .topology = LMB_POINTS};
    point.attributes[LMB_POSITION].data = zeros;
    point.attributes[LMB_BONE_INDICES] = (lmb_array){.data = (uint8_t[]){0, 1, 200, 200}, .type = LMB_U8};
    point.attributes[LMB_BONE_WEIGHTS].data = (float[]){0.5f, 0.5f, 0, 0};
    point.morphs = (lmb_morph_set){
        .targets = (lmb_morph_target[2]){{.positions.data = zeros}, {.positions.data = zeros}}, .target_count = 2};
    parts = (sample){.point = lmb_mesh_create(&point, &error), .joints = {2, 3}};
    expect_ok(parts.point, &error);
    const char *names[] = {"Walk", NULL, "0", "Walk"};
    lmb_track track = {3, LMB_CHANNEL_POSITION, LMB_STEP, 1, zeros, zeros, 0, 0};
    for (int i = 0; i < 4; i++) {
        parts.clips[i] =
            lmb_clip_create(&(lmb_clip_desc){.name = names[i], .tracks = &track, .track_count = 1}, &error);
        parts.nodes[i] = lmb_model_node_default();
    }
    parts.primitives[0] = (lmb_model_primitive){parts.point, LMB_NONE};
    parts.primitives[1] = (lmb_model_primitive){parts.point, 0};
    parts.meshes[0] = (lmb_model_mesh){"Body", parts.primitives, 2};
    parts.meshes[1] = (lmb_model_mesh){NULL, parts.primitives, 1};
    parts.material = (lmb_model_material){"red", lmb_material_default()};
    parts.material.material.color = (lmb_vec4){1, 0, 0, 1};
    parts.skin = (lmb_model_skin){.joints = parts.joints, .joint_count = 2};
    static const float half = 0.5f;
    parts.nodes[0] = (lmb_model_node){NULL, 3, lmb_transform_identity(), 0, 0, &half, 1, false, LMB_MODEL_GROUP, 0};
    parts.nodes[1] = (lmb_model_node){"", 0, {.rotation.w = 1}, 1, LMB_NONE, NULL, 0, true, LMB_MODEL_GROUP, 0};
    parts.nodes[2].parent = 3;
    parts.nodes[3].name = "hips";
    parts.desc = (lmb_model_desc){.name = "sample",
                                  .nodes = parts.nodes,
                                  .meshes = parts.meshes,
                                  .materials = &parts.material,
                                  .skins = &parts.skin,
                                  .clips = (const lmb_clip *const *)parts.clips,
                                  .node_count = 4,
                                  .mesh_count = 2,
                                  .material_count = 1,
                                  .skin_count = 1,
                                  .clip_count = 4,
                                  .source_json = "{}"};
    return 0;
}

static int finish_sample(void **state) {
    (void)state;
    lmb_mesh_unref(parts.point);
    for (int i = 0; i < 4; i++) lmb_clip_unref(parts.clips[i]);
    return 0;
}

static lmb_model *new_model(const lmb_model_desc *desc) {
    lmb_model *model = lmb_model_create(desc, &error);
    expect_ok(model, &error);
    return model;
}

TEST(everything_unnamed_gets_a_name) {
    lmb_model *model = new_model(&parts.desc);
    const lmb_model_desc *data = lmb_model_data(model);
    const char *names[] = {"Body", "node_1", "node_2", "hips"};
    for (int i = 0; i < 4; i++) assert_string_equal(data->nodes[i].name, names[i]);
    assert_string_equal(lmb_clip_data(data->clips[1])->name, "animation_1");
    expect(lmb_clip_data(data->clips[1])->tracks[0].node == 3 && data->clips[0] == parts.clips[0]);
    expect(!*data->skins[0].name && !*data->meshes[1].name && strcmp(data->source_json, "{}") == 0);
    lmb_model_unref(model);
}

TEST(a_clip_is_found_by_name_before_index_and_a_failure_lists_the_candidates) {
    lmb_model *model = new_model(&parts.desc);
    uint32_t index;
    expect(lmb_model_find_clip(model, "animation_1", &index, &error) && index == 1);
    expect(lmb_model_find_clip(model, "0", &index, &error) && index == 2);
    expect(lmb_model_find_clip(model, "3", &index, &error) && index == 3);
    expect_error(lmb_model_find_clip(model, "Walk", &index, &error), &error, LMB_ERROR_NOT_FOUND,
                 "2 clips are named \"Walk\"; choose one of 0, 3");
    const char *unknown[] = {"walk", "4", "-1", "", "1x", "18446744073709551617"};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++)
        expect_error(lmb_model_find_clip(model, unknown[i], &index, &error), &error, LMB_ERROR_NOT_FOUND,
                     "\"Walk\", \"animation_1\", \"0\"");
    lmb_model_unref(model);
}

TEST(a_long_list_of_candidates_says_how_many_are_left_out) {
    const lmb_clip *clips[1000];
    for (int i = 0; i < 1000; i++) clips[i] = parts.clips[1];
    lmb_model_desc desc = parts.desc;
    desc.clips = clips;
    desc.clip_count = 1000;
    lmb_model *model = new_model(&desc);
    expect_error(lmb_model_find_clip(model, "Run", NULL, &error), &error, LMB_ERROR_NOT_FOUND, " more");
    lmb_model_unref(model);
}

TEST(an_instance_has_the_models_tree_and_outlives_the_model) {
    lmb_model *model = new_model(&parts.desc);
    lmb_graph *graph = lmb_graph_create(NULL, &error);
    lmb_node_id root, nodes[4];
    expect_ok(lmb_model_instantiate(model, graph, (lmb_node_id){0}, &root, nodes, &error), &error);
    lmb_model_unref(model);

    assert_string_equal(lmb_node_name(graph, root), "sample");
    expect(lmb_node_first_child(graph, root).index == nodes[3].index);
    expect(lmb_node_first_child(graph, nodes[3]).index == nodes[0].index);
    expect(lmb_node_next_sibling(graph, nodes[0]).index == nodes[2].index);
    lmb_node_id grey = lmb_node_first_child(graph, nodes[0]), red = lmb_node_next_sibling(graph, grey);
    expect(lmb_node_next_sibling(graph, red).index == nodes[1].index);
    expect(!lmb_node_mesh(graph, nodes[0]) && lmb_node_mesh(graph, red) == parts.point);
    expect(lmb_node_material(graph, grey)->color.y > 0 && lmb_node_material(graph, red)->color.y == 0);

    uint32_t count;
    const float *weights = lmb_node_weights(graph, red, &count);
    expect(count == 2 && weights[0] == 0.5f && weights[1] == 0);
    expect(lmb_node_skin(graph, red).joints[1].index == nodes[3].index);

    expect(!lmb_node_skin(graph, nodes[1]).joint_count && lmb_node_weights(graph, nodes[1], NULL)[0] == 0);
    expect(!lmb_node_is_visible(graph, nodes[1]) && lmb_node_transform(graph, nodes[1]).scale.x == 0);
    lmb_graph_destroy(graph);
}

/* Changes one field of the sample for one attempt. */
#define expect_refused_with(field, value, text)                                                                        \
    do {                                                                                                               \
        sample saved = parts;                                                                                          \
        parts.field = value;                                                                                           \
        expect_error(lmb_model_create(&parts.desc, &error), &error, LMB_ERROR_ARGUMENT, text);                         \
        parts = saved;                                                                                                 \
    } while (0)

TEST(a_bad_model_is_refused_with_the_place_and_the_cause) {
    expect_refused_with(nodes[3].parent, 4, "node 3 \"hips\": parent is 4");
    expect_refused_with(nodes[3].parent, 3, "node 3 \"hips\": it is its own ancestor");
    expect_refused_with(nodes[3].parent, 1, "cycle");
    expect_refused_with(nodes[2].mesh, 2, "node 2: mesh is 2");
    expect_refused_with(nodes[2].skin, 1, "node 2: skin is 1");
    expect_refused_with(nodes[2].transform.position.z, NAN, "node 2: position");
    expect_refused_with(nodes[2].weight_count, 1, "node 2: weights is NULL");
    expect_refused_with(primitives[1].material, 1, "mesh 0 \"Body\": primitive 1: material is 1");
    expect_refused_with(primitives[1].mesh, NULL, "primitive 1 has no mesh");
    expect_refused_with(joints[1], LMB_NONE, "skin 0: joint 1");
    expect_refused_with(skin.inverse_binds, ((lmb_mat4[2]){{{0}}, {{INFINITY}}}), "joint 1: the inverse bind matrix");
    expect_refused_with(skin.joint_count, 1, "node 0: its mesh uses joint 1, but skin 0 has 1");
    expect_refused_with(material.material.roughness, NAN, "material 0 \"red\": lmb_material.roughness");
    expect_refused_with(clips[2], NULL, "clip 2 is NULL");
    expect_refused_with(desc.image_count, 1, "images is NULL");
    expect_refused_with(desc.camera_count, 1, "cameras is NULL");
    lmb_model_desc lit = parts.desc;
    lit.lights = &(lmb_model_light){.target = 4};
    lit.light_count = 1;
    expect_error(lmb_model_create(&lit, &error), &error, LMB_ERROR_ARGUMENT, "light 0: target is 4");
    lmb_model_desc no_nodes = {.clips = parts.desc.clips, .clip_count = 1};
    expect_error(lmb_model_create(&no_nodes, &error), &error, LMB_ERROR_ARGUMENT,
                 "clip 0 \"Walk\": track 0: its node is 3");
}

/* Chains of `depth` nodes, each listed tip first. */
static lmb_model *new_chains(const lmb_context *context, uint32_t count, uint32_t depth) {
    lmb_model_node *nodes = malloc(count * sizeof *nodes);
    expect(nodes);
    for (uint32_t n = 0; n < count; n++) {
        nodes[n] = lmb_model_node_default();
        nodes[n].transform.position.x = 1;
        if ((n + 1) % depth && n + 1 < count) nodes[n].parent = n + 1;
    }
    lmb_model *model =
        lmb_model_create(&(lmb_model_desc){.context = context, .nodes = nodes, .node_count = count}, &error);
    free(nodes);
    return model;
}

TEST(a_model_may_be_as_deep_or_as_wide_as_the_limits) {
    const uint32_t shapes[][2] = {{100000, 4096}, {1000000, 1}};
    for (int i = 0; i < 2; i++) {
        lmb_model *model = new_chains(NULL, shapes[i][0], shapes[i][1]);
        expect_ok(model, &error);
        lmb_graph *graph = lmb_graph_create(NULL, &error);
        lmb_node_id root;
        expect_ok(lmb_model_instantiate(model, graph, (lmb_node_id){0}, &root, NULL, &error), &error);
        expect(lmb_node_world(graph, lmb_node_find(graph, root, "node_0")).m[12] == (float)shapes[i][1]);
        lmb_graph_remove(graph, root);
        lmb_graph_destroy(graph);
        lmb_model_unref(model);
    }
}

TEST(a_model_past_a_limit_is_refused_by_that_limits_name) {
    expect_error(new_chains(NULL, 4097, 4097), &error, LMB_ERROR_LIMIT, "(node_depth) is 4096");
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.limits = {.nodes = 4, .node_depth = 3}});
    expect_error(new_chains(watched.context, 5, 1), &error, LMB_ERROR_LIMIT, "(nodes) is 4");
    expect_error(new_chains(watched.context, 4, 4), &error, LMB_ERROR_LIMIT, "(node_depth) is 3");
    lmb_model_desc desc = parts.desc;
    desc.context = watched.context;
    parts.nodes[2].mesh = 0;
    expect_error(lmb_model_create(&desc, &error), &error, LMB_ERROR_LIMIT, "5 primitives");
    parts.nodes[2].mesh = LMB_NONE;
    watch_finish(&watched);
}

static bool make_and_instantiate(const lmb_context *context, void *unused, lmb_error *failure) {
    (void)unused;
    lmb_model_desc desc = parts.desc;
    desc.context = context;
    lmb_model *model = lmb_model_create(&desc, failure);
    lmb_graph *graph = model ? lmb_graph_create(context, failure) : NULL;
    bool made = graph && lmb_model_instantiate(model, graph, (lmb_node_id){0}, NULL, NULL, failure);
    expect(!graph || lmb_node_exists(graph, lmb_node_first_child(graph, (lmb_node_id){0})) == made);
    lmb_graph_destroy(graph);
    lmb_model_unref(model);
    return made;
}

TEST(any_allocation_may_be_refused_and_leaves_the_graph_as_it_was) {
    expect_survives_each_refusal(make_and_instantiate, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_unnamed_gets_a_name),
        cmocka_unit_test(a_clip_is_found_by_name_before_index_and_a_failure_lists_the_candidates),
        cmocka_unit_test(a_long_list_of_candidates_says_how_many_are_left_out),
        cmocka_unit_test(an_instance_has_the_models_tree_and_outlives_the_model),
        cmocka_unit_test(a_bad_model_is_refused_with_the_place_and_the_cause),
        cmocka_unit_test(a_model_may_be_as_deep_or_as_wide_as_the_limits),
        cmocka_unit_test(a_model_past_a_limit_is_refused_by_that_limits_name),
        cmocka_unit_test(any_allocation_may_be_refused_and_leaves_the_graph_as_it_was),
    };
    return cmocka_run_group_tests(tests, start_sample, finish_sample);
}
