/* Node trees as three.js's object JSON, read back by its ObjectLoader. */
#include <limber/io.h>

#include "support/expect.h"
#include "support/files.h"
#include "support/folder.h"
#include "support/random.h"
#include "support/transcript.h"
#include "support/watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TREES = 200, TREE_SIZE = 10, DEEPEST = 1000 };

static lmb_error error;
static lmb_graph *graph;
static const lmb_node_id none = {0};
static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0.1f};

static void start_graph(void) {
    lmb_graph_destroy(graph);
    expect_ok(graph = lmb_graph_create(NULL, &error), &error);
}

static lmb_node_id add(lmb_node_desc desc) {
    lmb_node_id id;
    expect_ok(lmb_graph_add(graph, &desc, &id, &error), &error);
    return id;
}

static lmb_node_id add_quad(lmb_node_id parent, lmb_topology topology, const lmb_material *material) {
    lmb_mesh_desc desc = {.name = "quad", .vertex_count = 4, .topology = topology};
    desc.attributes[LMB_POSITION].data = corners;
    desc.attributes[LMB_COLOR] = (lmb_array){corners, .components = 3};
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    lmb_node_id id = add((lmb_node_desc){"panel", parent, .mesh = mesh, .material = material});
    lmb_mesh_unref(mesh);
    return id;
}

static void write_and_load(lmb_node_id root, unsigned run, int objects, int geometries, int materials) {
    char name[32];
    snprintf(name, sizeof name, "tree %u.json", run);
    const char *path = scratch_path(name);
    expect_ok(lmb_node_write_three_json(NULL, graph, root, path, &error), &error);
    transcript_start("object-loader", run);
    transcript_call("load", "\"%s\"", path);
    transcript_expect("counts", (double[]){objects, geometries, materials}, 3);
}

static void expect_next(const char *type, lmb_node_id node, bool hidden) {
    transcript_call("next", "\"%s\"", type);
    const char *name = lmb_node_name(graph, node);
    double bytes[64], children = 0;
    for (size_t i = 0; name[i]; i++) bytes[i] = (uint8_t)name[i];
    transcript_expect("name", bytes, strlen(name));
    for (lmb_node_id c = lmb_node_first_child(graph, node); c.generation; c = lmb_node_next_sibling(graph, c))
        children++;
    lmb_transform t = lmb_node_transform(graph, node);
    const double values[] = {t.position.x, t.position.y, t.position.z, t.rotation.x, t.rotation.y, t.rotation.z,
                             t.rotation.w, t.scale.x,    t.scale.y,    t.scale.z,    !hidden,      children};
    transcript_expect("node", values, 12);
}

static void expect_values(const char *attribute, const float *values, size_t count) {
    transcript_call("choose", "\"%s\"", attribute);
    transcript_expect_floats("values", values, count);
}

TEST(random_trees_keep_their_names_and_local_transforms_and_gyroscopes_are_plain) {
    static const char *const names[] = {"", "arm", "a \"b\" \\ c", "line\nbreak\t\x1b", "Zoë 骨 🦴", "%s</script>"};
    for (unsigned run = 0; run < TREES; run++) {
        uint64_t seed = run;
        bool whole_graph = run % 2, hidden[TREE_SIZE];
        lmb_node_id nodes[TREE_SIZE];
        start_graph();
        for (uint32_t i = 0; i < TREE_SIZE; i++) {
            lmb_node_desc desc = {names[random_below(&seed, 6)], .gyroscope = i % 3 == 1};
            desc.parent = i == 0 || (whole_graph && i == 4) ? none : nodes[random_below(&seed, i)];
            desc.position = random_vec3(&seed, -1000, 1000);
            desc.rotation = random_rotation(&seed);
            desc.scale = random_vec3(&seed, -3, 3);
            if (i == 5) desc.scale.y = 0;
            nodes[i] = add(desc);
            hidden[nodes[i].index] = random_below(&seed, 4) == 0;
            expect_ok(lmb_node_set_hidden(graph, nodes[i], hidden[nodes[i].index], &error), &error);
        }
        if (!whole_graph) add((lmb_node_desc){.name = "outside"});
        lmb_node_id root = whole_graph ? none : nodes[0];
        write_and_load(root, run, TREE_SIZE + whole_graph, 0, 0);
        if (whole_graph) expect_next("Group", none, false);
        for (lmb_node_id node = none; (node = lmb_node_walk(graph, root, node)).generation;)
            expect_next("Object3D", node, hidden[node.index]);
    }
    transcript_verdict();
}

static void expect_shared_box(void) {
    start_graph();
    lmb_mesh *box = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_BOX}, &error);
    lmb_material glass = lmb_material_default();
    glass.color = (lmb_vec4){1, 0.2159f, 0, 0.25f}; /* sRGB's 128 is 0.2159. */
    glass.emissive = lmb_v3(0, 4, 0);
    glass.metallic = 0.75f, glass.alpha_mode = LMB_ALPHA_BLEND, glass.double_sided = true;
    lmb_node_id root = add((lmb_node_desc){.mesh = box, .material = &glass});
    add((lmb_node_desc){.parent = root, .mesh = box, .material = &glass});
    add((lmb_node_desc){.parent = root, .mesh = box});
    write_and_load(root, 0, 3, 1, 2);
    expect_next("Mesh", root, false);
    transcript_call("material", "{\"type\":\"MeshStandardMaterial\",\"color\":\"ff8000\",\"opacity\":0.25,"
                                "\"transparent\":true,\"doubleSided\":true,\"metalness\":0.75,\"roughness\":0.5,"
                                "\"emissive\":\"00ff00\",\"emissiveIntensity\":4,\"flatShading\":false}");
    float values[24 * 3];
    expect_ok(lmb_mesh_read(box, LMB_NORMAL, 0, 24, values, &error), &error);
    expect_values("normal", values, 24 * 3);
    expect_ok(lmb_mesh_read(box, LMB_UV0, 0, 24, values, &error), &error);
    expect_values("uv", values, 24 * 2);
    lmb_mesh_unref(box);
}

TEST(mesh_nodes_keep_their_faces_and_materials_and_share_them) {
    expect_shared_box();
    start_graph();
    lmb_material cutout = lmb_material_default();
    cutout.unlit = cutout.wireframe = true, cutout.alpha_mode = LMB_ALPHA_MASK;
    lmb_node_id fan = add_quad(none, LMB_TRIANGLE_FAN, &cutout), loop = add_quad(fan, LMB_LINE_LOOP, NULL);
    lmb_node_id points = add_quad(loop, LMB_POINTS, NULL);
    write_and_load(fan, 1, 3, 3, 3);
    expect_next("Mesh", fan, false);
    transcript_call("material", "{\"type\":\"MeshBasicMaterial\",\"wireframe\":true,\"alphaTest\":0.5,"
                                "\"vertexColors\":true,\"doubleSided\":false}");
    expect_values("position", corners, 12);
    expect_values("color", corners, 12);
    expect_values("index", (float[]){0, 1, 2, 0, 2, 3}, 6);
    expect_next("LineSegments", loop, false);
    expect_values("index", (float[]){0, 1, 1, 2, 2, 3, 3, 0}, 8);
    expect_next("Points", points, false);
    transcript_verdict();
}

TEST(the_deepest_tree_loads_and_a_deeper_one_is_refused) {
    start_graph();
    lmb_node_id last = none;
    for (int depth = 0; depth < DEEPEST; depth++) last = add((lmb_node_desc){.parent = last});
    write_and_load(none, 0, DEEPEST + 1, 0, 0);
    transcript_verdict();
    last = add((lmb_node_desc){"too deep", .parent = last});
    for (int depth = 0; depth < 100000; depth++) last = add((lmb_node_desc){.parent = last});
    expect_error(lmb_node_write_three_json(NULL, graph, none, scratch_path("deep.json"), &error), &error,
                 LMB_ERROR_LIMIT, "deep.json: node \"too deep\" is nested past the limit of 1000");
}

static char *text_of_tree(const lmb_context *context, const char *name) {
    start_graph();
    add_quad(add((lmb_node_desc){.name = name}), LMB_TRIANGLE_STRIP, NULL);
    expect_ok(lmb_node_write_three_json(context, graph, none, scratch_path("tree.json"), &error), &error);
    return read_whole_file(scratch_path("tree.json"), NULL);
}

TEST(the_same_tree_gives_the_same_bytes_and_another_gets_other_uuids) {
    char *first = text_of_tree(NULL, "one"), *other = text_of_tree(NULL, "two"), *again = text_of_tree(NULL, "one");
    assert_string_equal(first, again);
    assert_memory_not_equal(strstr(first, "uuid"), strstr(other, "uuid"), 40);
    free(first), free(other), free(again);
}

TEST(a_name_that_is_not_utf8_is_mended_with_a_warning) {
    watch watched;
    watch_start(&watched, NULL);
    char *text = text_of_tree(watched.context, "caf\xE9");
    expect(strstr(text, "\"caf?\"") && watched.warning_count == 1 && strstr(watched.warnings, "not UTF-8"));
    free(text);
    watch_finish(&watched);
}

static bool write_graph(const lmb_context *context, void *path, lmb_error *failure) {
    return lmb_node_write_three_json(context, graph, none, path, failure);
}

TEST(a_failure_names_its_cause_and_leaves_the_old_file) {
    const char *path = scratch_text("kept/tree.json", "old");
    const lmb_contents released[] = {LMB_CONTENT(LMB_POSITION), LMB_CONTENT_INDICES};
    for (int i = 0; i < 2; i++) {
        start_graph();
        lmb_mesh *box = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_BOX}, &error);
        lmb_node_id crate = add((lmb_node_desc){"crate", .mesh = box});
        expect_survives_each_refusal(write_graph, (void *)scratch_path("tree.json"));
        expect_ok(lmb_mesh_release(box, released[i], &error), &error);
        lmb_mesh_unref(box);
        expect_error(write_graph(NULL, (void *)path, &error), &error, LMB_ERROR_RELEASED, "tree.json: node \"crate\"");
        lmb_graph_remove(graph, crate);
        expect_error(lmb_node_write_three_json(NULL, graph, crate, path, &error), &error, LMB_ERROR_ARGUMENT,
                     "removed");
    }
    expect_untouched(path, "old");
    expect_error(write_graph(NULL, (void *)scratch_path("nowhere/a.json"), &error), &error, LMB_ERROR_FILE, "a.json");
}

int main(void) {
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_trees_keep_their_names_and_local_transforms_and_gyroscopes_are_plain),
        cmocka_unit_test(mesh_nodes_keep_their_faces_and_materials_and_share_them),
        cmocka_unit_test(the_deepest_tree_loads_and_a_deeper_one_is_refused),
        cmocka_unit_test(the_same_tree_gives_the_same_bytes_and_another_gets_other_uuids),
        cmocka_unit_test(a_name_that_is_not_utf8_is_mended_with_a_warning),
        cmocka_unit_test(a_failure_names_its_cause_and_leaves_the_old_file),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lmb_graph_destroy(graph);
    return failures;
}
