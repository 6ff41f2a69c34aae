/* Many instances of one model in one graph. */
#include "support/watch.h"
#include "troupe.h"

#include <string.h>

/* A graph of `MANY` is large enough to be written past the cache. */
enum { NODES = 83, FEW = 20, MANY = 400 };

typedef struct instance {
    lmb_node_id root, nodes[NODES];
    lmb_mixer *mixer;
} instance;

static instance crowd[MANY];
static lmb_model *model;
static lmb_graph *graph;

static void start(const lmb_context *context) {
    uint64_t seed = 7;
    model = random_skeleton(context, &seed, NODES);
    expect_ok(graph = lmb_graph_create(context, &error), &error);
}

static void add(const lmb_context *context, int number) {
    instance *one = &crowd[number];
    expect_ok(lmb_model_instantiate(model, graph, (lmb_node_id){0}, &one->root, one->nodes, &error), &error);
    one->mixer = lmb_mixer_create(&(lmb_mixer_desc){context, NODES, graph, .nodes = one->nodes}, &error);
    for (int c = 0; c <= number % 2; c++)
        play(one->mixer, (lmb_action_desc){.clip = lmb_model_data(model)->clips[c]}, 0.11 * number,
             number % 3 ? 1 : 0.3);
}

static void step(int count) {
    for (int i = 0; i < count; i++) expect_ok(lmb_mixer_update(crowd[i].mixer, 0.1, &error), &error);
    lmb_graph_update(graph);
}

static void finish(int count) {
    for (int i = 0; i < count; i++) lmb_mixer_destroy(crowd[i].mixer);
    lmb_graph_destroy(graph);
    lmb_model_unref(model);
}

/* Breaks up the runs of slots that the update sweeps. */
static void rearrange(const lmb_context *context) {
    lmb_graph_remove(graph, crowd[1].root);
    lmb_mixer_destroy(crowd[1].mixer);
    lmb_graph_remove(graph, crowd[2].nodes[70]);
    add(context, 1);
    lmb_node_desc held = {.parent = crowd[3].nodes[20], .position = {1, 2, 3}};
    expect_ok(lmb_graph_add(graph, &held, NULL, &error) &&
                  lmb_node_set_parent(graph, crowd[4].root, crowd[9].nodes[5], &error) &&
                  lmb_node_set_parent(graph, crowd[6].nodes[40], crowd[5].nodes[3], &error) &&
                  lmb_graph_copy(graph, crowd[7].nodes[0], crowd[7].nodes[9], NULL, &error),
              &error);
}

static void expect_worlds_follow_transforms(lmb_node_id root) {
    for (lmb_node_id node = {0}; (node = lmb_node_walk(graph, root, node)).generation;) {
        lmb_transform transform = lmb_node_transform(graph, node);
        lmb_mat4 above = lmb_node_world(graph, lmb_node_parent(graph, node)), actual = lmb_node_world(graph, node);
        lmb_mat4 local = lmb_mat4_from_transform(&transform), expected = lmb_mat4_mul(&above, &local);
        for (int i = 0; i < 16; i++) expect_near(actual.m[i], expected.m[i], 1e-5);
    }
}

/* Of the first `FEW`. */
static uint64_t hash_crowd(const lmb_context *context, int count) {
    start(context);
    for (int i = 0; i < count; i++) add(context, i);
    step(FEW);
    rearrange(context);
    step(FEW);
    step(count);
    for (int i = 0; i < count; i += i < FEW ? 1 : 37) expect_worlds_follow_transforms(crowd[i].root);
    uint64_t hash = 0;
    for (int i = 0; i < FEW; i++) {
        lmb_mat4 joints[NODES - 1];
        lmb_node_joint_matrices(graph, crowd[i].nodes[NODES - 1], joints);
        hash = hash_bytes(hash, joints, sizeof joints);
    }
    finish(count);
    return hash;
}

static uint64_t hash_few_and_many(const lmb_context *context) {
    uint64_t hash = hash_crowd(context, FEW);
    assert_int_equal(hash_crowd(context, MANY), hash);
    return hash;
}

TEST(a_pose_has_the_same_bits_on_any_instruction_set_and_threads_and_in_any_crowd) {
    expect_same_bits_everywhere(hash_few_and_many);
}

TEST(an_instance_takes_at_most_256_bytes_a_joint_beyond_its_matrices_and_a_frame_takes_none) {
    watch watched;
    watch_start(&watched, NULL);
    start(watched.context);
    size_t empty = watched.live_bytes;
    for (int i = 0; i < 100; i++) {
        add(watched.context, i);
        size_t each = (watched.live_bytes - empty) / (i + 1) + sizeof crowd->nodes;
        if (i >= 10) expect_between((double)each / (NODES - 1) - sizeof(lmb_mat4), 100, 256);
    }
    rearrange(watched.context);
    size_t allocations = watched.allocations;
    step(100);
    assert_int_equal(watched.allocations, allocations);
    finish(100);
    watch_finish(&watched);
}

TEST(instances_and_copies_share_the_names_and_inverse_binds_and_outlive_the_model) {
    start(NULL);
    add(NULL, 0);
    lmb_node_id copy;
    expect_ok(lmb_graph_copy(graph, crowd[0].root, (lmb_node_id){0}, &copy, &error), &error);
    const lmb_model_desc *data = lmb_model_data(model);
    lmb_node_id skin = lmb_node_find(graph, copy, data->nodes[NODES - 1].name);
    expect(lmb_node_name(graph, skin) == data->nodes[NODES - 1].name);
    expect(lmb_node_skin(graph, skin).inverse_binds == data->skins[0].inverse_binds);
    lmb_mat4 bind = data->skins[0].inverse_binds[5];
    lmb_model_unref(model);
    model = NULL;
    lmb_graph_remove(graph, crowd[0].root);
    assert_string_equal(lmb_node_name(graph, skin), "mixamorig:LeftHandIndex82");
    assert_memory_equal(&lmb_node_skin(graph, skin).inverse_binds[5], &bind, sizeof bind);
    finish(1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pose_has_the_same_bits_on_any_instruction_set_and_threads_and_in_any_crowd),
        cmocka_unit_test(an_instance_takes_at_most_256_bytes_a_joint_beyond_its_matrices_and_a_frame_takes_none),
        cmocka_unit_test(instances_and_copies_share_the_names_and_inverse_binds_and_outlive_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
