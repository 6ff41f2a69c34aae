/* A host may have set a locale that writes one and a half as "1,5". */
#include "gltf_file.h"
#include "loading.h"
#include "support/child.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* Few machines have such a locale installed, so this compiles one. */
static bool use_decimal_comma(void) {
    const char *source = scratch_text("comma.txt", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\n"
                                                   "END LC_NUMERIC\n");
    const char *characters = scratch_text("characters.txt", "<code_set_name> ASCII\nCHARMAP\n"
                                                            "<U0000>..<U007F> \\x00\nEND CHARMAP\n");
    run_to_end(
        (const char *[]){"localedef", "--quiet", "-c", "-f", characters, "-i", source, scratch_path("comma"), NULL});
    setenv("LOCPATH", scratch_path("."), 1);
    bool found = setlocale(LC_NUMERIC, "comma") != NULL;
    unsetenv("LOCPATH");
    return found;
}

TEST(models_read_and_write_the_same_under_a_decimal_comma) {
    gltf_file file = gltf_triangle();
    gltf_set(&file, "nodes.0.translation", "[1.5, 0, 0]");
    gltf_add(&file, "buffers", "{'byteLength': 1, 'uri': 'data:;base64,AA=='}"); /* So that its JSON is rewritten. */
    const char *glb = gltf_save(&file, "model.glb");
    gltf_free(&file);
    scratch_text("model.mtl", "newmtl a\nd 0.25\n");
    const char *obj = scratch_text("model.obj", "mtllib model.mtl\nusemtl a\nv 1.5 0 0\np 1\n");
    if (!use_decimal_comma()) skip();

    loaded in;
    load(&in, glb);
    expect_near(in.data->nodes[0].transform.position.x, 1.5, 0);
    expect(strstr(in.data->source_json, "[1.5,0,0]"));
    unload(&in);
    load(&in, obj);
    expect_near(value_at(primitive_of(&in, 0), LMB_POSITION, 0).x, 1.5, 0);
    expect_near(in.data->materials[0].material.color.w, 0.25, 0);
    unload(&in);
    load(&in, glb);
    lmb_error error;
    expect_ok(lmb_model_save(in.model, scratch_path("saved.gltf"), NULL, NULL, &error), &error);
    unload(&in);
    char *saved = read_whole_file(scratch_path("saved.gltf"), NULL);
    expect(saved && strstr(saved, "[1.5,0,0]"));
    free(saved);
    assert_string_equal(localeconv()->decimal_point, ",");
}

TEST(scenes_save_the_same_under_a_decimal_comma) {
    if (!use_decimal_comma()) skip();
    lmb_error error;
    const char *path = scratch_path("scene.json");
    expect_ok(lmb_scene_file_save(&(lmb_scene_file){.stage.world.wind = {0.1f, 1.5f, 0}}, path, &error), &error);
    char *text = read_whole_file(path, NULL);
    expect(strstr(text, "[0.1, 1.5, 0]"));
    free(text);
}

TEST(node_trees_are_written_the_same_under_a_decimal_comma) {
    if (!use_decimal_comma()) skip();
    lmb_error error;
    lmb_node_id node;
    lmb_graph *graph = lmb_graph_create(NULL, &error);
    expect_ok(graph && lmb_graph_add(graph, &(lmb_node_desc){.position = {0.25f, 1.5f, -2}}, &node, &error), &error);
    expect_ok(lmb_node_write_three_json(NULL, graph, node, scratch_path("tree.json"), &error), &error);
    char *text = read_whole_file(scratch_path("tree.json"), NULL);
    expect(strstr(text, "[0.25,1.5,-2.0]"));
    free(text);
    lmb_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_read_and_write_the_same_under_a_decimal_comma),
        cmocka_unit_test(scenes_save_the_same_under_a_decimal_comma),
        cmocka_unit_test(node_trees_are_written_the_same_under_a_decimal_comma),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
