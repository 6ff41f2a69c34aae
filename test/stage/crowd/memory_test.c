/* What one more instance of a real model costs, and that what instances share never carries an edit between them. */
#include "support/expect.h"
#include "support/files.h"
#include "support/watch.h"

#include <limber/io.h>

enum { MOST_NODES = 64, FEW = 50, MANY = 100, KNIGHT_PARTS = 15, KNIGHT_JOINTS = 41 };

static lmb_error error;
static watch watched;
static lmb_model *model;
static lmb_stage *stage;
static lmb_graph *graph;

static void start(const char *file) {
    const char *path = shared_model(file);
    watch_start(&watched, NULL);
    model = lmb_model_load(path, &(lmb_load_desc){.context = watched.context, .skip_pixels = true}, &error);
    expect_ok(model, &error);
    expect(lmb_model_data(model)->node_count <= MOST_NODES);
    stage = lmb_stage_create(&(lmb_stage_desc){.context = watched.context}, &error);
    expect_ok(stage, &error);
    graph = lmb_stage_graph(stage);
}

static void finish(void) {
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    watch_finish(&watched);
}

/* Beyond its world matrix. */
static double bytes_a_joint(size_t bytes, int instances) {
    return (double)bytes / instances / lmb_model_data(model)->skins[0].joint_count - sizeof(lmb_mat4);
}

/* The most over a range of crowds in which every table grows, so that spare room counts in full. */
static double instance_bytes_a_joint(const char *file) {
    static lmb_node_id nodes[MANY][MOST_NODES];
    lmb_mixer *mixers[MANY];
    start(file);
    const lmb_model_desc *data = lmb_model_data(model);
    size_t empty = watched.live_bytes;
    double most = 0;
    for (int i = 0; i < MANY; i++) {
        expect_ok(lmb_model_instantiate(model, graph, (lmb_node_id){0}, NULL, nodes[i], &error), &error);
        lmb_mixer_desc desc = {
            .context = watched.context, .node_count = data->node_count, .graph = graph, .nodes = nodes[i]};
        mixers[i] = lmb_mixer_create(&desc, &error);
        expect_ok(mixers[i], &error);
        lmb_action_id action;
        expect_ok(lmb_mixer_add(mixers[i], &(lmb_action_desc){.clip = data->clips[0]}, &action, &error), &error);
        expect_ok(lmb_mixer_fade_to(mixers[i], action, 0, &error), &error);
        expect_ok(lmb_mixer_update(mixers[i], 0.1, &error), &error);
        if (i >= FEW) most = fmax(most, bytes_a_joint(watched.live_bytes - empty, i + 1));
    }
    for (int i = 0; i < MANY; i++) lmb_mixer_destroy(mixers[i]);
    finish();
    print_message("%s: %.1f bytes a joint as an instance\n", file, most);
    return most;
}

static lmb_actor_id add_actor(void) {
    lmb_actor_id id;
    expect_ok(lmb_stage_add(stage, &(lmb_actor_desc){.model = model}, &id, &error), &error);
    return id;
}

static size_t output_vertex_bytes(lmb_actor_id id) {
    size_t bytes = 0;
    for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, id, p);
        if (part->deformed)
            bytes +=
                part->count * ((part->normals ? 2 : 1) * sizeof(lmb_vec3) + (part->tangents ? sizeof(lmb_vec4) : 0));
    }
    return bytes;
}

/* The same for an actor, which also puts out vertices and a skinning matrix for each joint. The first pays for what
 * they all share. */
static double actor_bytes_a_joint(const char *file) {
    start(file);
    size_t vertices = output_vertex_bytes(add_actor()), first = watched.live_bytes;
    double most = 0;
    for (int i = 1; i < MANY; i++) {
        add_actor();
        if (i >= FEW) most = fmax(most, bytes_a_joint(watched.live_bytes - first - i * vertices, i) - sizeof(lmb_mat4));
    }
    finish();
    print_message("%s: %.1f bytes a joint as an actor\n", file, most);
    return most;
}

TEST(an_animated_instance_takes_at_most_256_bytes_a_joint_beyond_its_output) {
    expect_between(instance_bytes_a_joint("gltf/Fox.glb"), 100, 256);
    expect_between(instance_bytes_a_joint("gltf/Knight.glb"), 100, 256);
}

TEST(an_actor_takes_at_most_256_bytes_a_joint_and_700_for_each_part_after_the_first) {
    expect_between(actor_bytes_a_joint("gltf/Fox.glb"), 100, 256);
    expect_between(actor_bytes_a_joint("gltf/Knight.glb"), 100, 256 + 700.0 * (KNIGHT_PARTS - 1) / KNIGHT_JOINTS);
}

static lmb_node_id first_mesh_node(lmb_node_id root) {
    lmb_node_id node = root;
    while (!lmb_node_mesh(graph, node)) node = lmb_node_walk(graph, root, node);
    return node;
}

static void set_roughness(lmb_node_id node, float roughness) {
    lmb_material material = *lmb_node_material(graph, node);
    material.roughness = roughness;
    expect_ok(lmb_node_set_material(graph, node, &material, &error), &error);
}

TEST(a_material_set_on_one_node_shows_in_no_other_node_instance_or_copy) {
    start("gltf/Knight.glb");
    lmb_node_id edited, other, before, after, later;
    expect_ok(lmb_model_instantiate(model, graph, (lmb_node_id){0}, &edited, NULL, &error), &error);
    expect_ok(lmb_model_instantiate(model, graph, (lmb_node_id){0}, &other, NULL, &error), &error);
    expect_ok(lmb_graph_copy(graph, edited, (lmb_node_id){0}, &before, &error), &error);
    float usual = lmb_model_data(model)->materials[0].material.roughness;
    expect(usual != 0.125f && usual != 0.375f);
    set_roughness(first_mesh_node(edited), 0.125f);
    expect_ok(lmb_graph_copy(graph, edited, (lmb_node_id){0}, &after, &error), &error);
    set_roughness(first_mesh_node(edited), 0.375f);
    expect_ok(lmb_model_instantiate(model, graph, (lmb_node_id){0}, &later, NULL, &error), &error);
    expect(lmb_model_data(model)->materials[0].material.roughness == usual);
    lmb_model_unref(model);
    model = NULL;
    int meshes = 0;
    for (lmb_node_id node = {0}; (node = lmb_node_walk(graph, (lmb_node_id){0}, node)).generation;) {
        if (!lmb_node_mesh(graph, node)) continue;
        float wanted = node.index == first_mesh_node(edited).index  ? 0.375f
                       : node.index == first_mesh_node(after).index ? 0.125f
                                                                    : usual;
        expect(lmb_node_material(graph, node)->roughness == wanted);
        meshes++;
    }
    assert_int_equal(meshes, 5 * KNIGHT_PARTS);
    finish();
}

TEST(a_part_shows_its_own_nodes_material_at_once_and_keeps_it_when_the_node_goes) {
    start("gltf/Fox.glb");
    lmb_actor_id ids[] = {add_actor(), add_actor()};
    const lmb_vertices *edited = lmb_actor_vertices(stage, ids[0], 0), *other = lmb_actor_vertices(stage, ids[1], 0);
    float usual = other->material->roughness;
    expect(edited->material == other->material && usual != 0.125f);
    set_roughness(edited->node, 0.125f);
    expect(edited->material->roughness == 0.125f && other->material->roughness == usual);
    lmb_graph_remove(graph, edited->node);
    lmb_graph_remove(graph, other->node);
    add_actor();
    expect(edited->material->roughness == 0.125f && other->material->roughness == usual);
    finish();
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_animated_instance_takes_at_most_256_bytes_a_joint_beyond_its_output),
        cmocka_unit_test(an_actor_takes_at_most_256_bytes_a_joint_and_700_for_each_part_after_the_first),
        cmocka_unit_test(a_material_set_on_one_node_shows_in_no_other_node_instance_or_copy),
        cmocka_unit_test(a_part_shows_its_own_nodes_material_at_once_and_keeps_it_when_the_node_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
