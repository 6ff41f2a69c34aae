/* Flesh, worn cloth, tears, steering, filters and moving or mesh colliders, through a scene file and back. */
#include "support/expect.h"
#include "support/files.h"

#include <limber/io.h>

#include <stdio.h>
#include <string.h>

/* Scenes here are written with ' for ". */
#define SCENE(fields) "{'version': 1, " fields "}"
#define SOFT(fields) SCENE("'objects': [{'model': 'step.obj', 'soft': {" fields "}}]")
#define COLLIDER(fields) SCENE("'colliders': [{" fields "}]")

static const char FULL_SCENE[] = SCENE(
    "'disable_sleep': true, 'colliders': ["
    " {'shape': 'sphere', 'radius': 1, 'mass': 2, 'inertia': [3, 4, 5], 'velocity': [1, 0, 0],"
    "  'angular_velocity': [0, 6, 0], 'layers': [0, 31], 'ignores': [2], 'group': 7},"
    " {'model': 'step.obj', 'scale': 2}, {'shape': 'mesh', 'model': 'step.obj', 'scale': [1, 2, 3]}], 'objects': ["
    " {'model': 'step.obj', 'inertia': 0, 'travel': [0, 0, 4], 'soft': ["
    "  {'kind': 'flesh', 'bones': {'head': 0, 'tail': 3}, 'other_bones': 0.5, 'ignores': [1, 3],"
    "   'paint': [{'color': 'green', 'inverted': true}, {'joint': 'hip', 'part': 'a'}, {'values': [0, 0.5]}]},"
    "  {'kind': 'cloth', 'parts': ['b'], 'self_collision': true, 'tear_strain': 0.25, 'max_distance': 0.5,"
    "   'backstop': 0, 'cuts': [{'time': 1.5, 'blade': [[0, 0, 0], [1, 0, 0], [0, 1, 0]]}]},"
    "  {'kind': 'jelly', 'parts': ['c'], 'yield_strain': 0.125, 'velocity': [1, 2, 3], 'force': [4, 5, 6],"
    "   'target_velocity': {'velocity': [0, 0, 0], 'max_acceleration': 9, 'free_vertical': true}}]}]");

static lmb_error error;

static lmb_scene_file *try_load(const char *quoted) {
    scratch_text("step.obj", "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\no a\nf 1 4 3\no b\nf 1 3 2\no c\nl 1 2\n");
    scratch_text("wire.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
    char text[2048];
    snprintf(text, sizeof text, "%s", quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return lmb_scene_file_load(scratch_text("scene.json", text), NULL, &error);
}

static void expect_colliders(const lmb_collider_desc *c) {
    expect(c[0].mass == 2 && c[0].inertia.z == 5 && c[0].velocity.x == 1 && c[0].angular_velocity.y == 6);
    expect(c[0].filter.layers == 0x80000001 && c[0].filter.ignores == 4 && c[0].filter.group == 7);
    expect(c[1].shape == LMB_COLLIDER_MESH && c[1].scale.z == 2 && c[2].scale.z == 3);
    expect(c[1].triangle_count == 2 && c[1].triangles == c[2].triangles);
    for (const uint32_t *t = c[1].triangles; t < c[1].triangles + 6; t += 3) {
        lmb_vec3 a = c[1].vertices[t[0]];
        expect_near(lmb_v3_cross(lmb_v3_sub(c[1].vertices[t[1]], a), lmb_v3_sub(c[1].vertices[t[2]], a)).y, 1, 0);
    }
}

static void expect_full_scene(const lmb_scene_file *file) {
    expect_ok(file, &error);
    expect(file->stage.world.disable_sleep);
    expect_colliders(file->colliders);
    expect(file->objects->inertia == LMB_ZERO && file->objects->travel.z == 4);
    const lmb_soft_desc *flesh = &file->objects->soft, *cloth = file->objects->more_soft, *jelly = cloth + 1;
    expect(flesh->kind == LMB_SOFT_FLESH && flesh->other_bones == 0.5f && flesh->filter.ignores == 10);
    expect(flesh->bones[0].softness == LMB_ZERO && flesh->bones[1].softness == 3);
    const lmb_soft_paint *paint = flesh->paints;
    expect(flesh->paint_count == 3 && paint[0].source == LMB_PAINT_GREEN && paint[0].inverted);
    expect(paint[1].source == LMB_PAINT_JOINT && !strcmp(paint[1].joint, "hip") && !strcmp(paint[1].part, "a"));
    expect(paint[2].source == LMB_PAINT_VALUES && paint[2].value_count == 2 && paint[2].values[1] == 0.5f);
    expect(cloth->self_collision && cloth->material.tear_strain == 0.25f && cloth->max_distance == 0.5f);
    expect(cloth->backstop == LMB_ZERO && cloth->cut_count == 1 && cloth->cuts->time == 1.5);
    expect(cloth->cuts->blade.corners[1].x == 1 && cloth->cuts->blade.corners[3].y == 1);
    expect(jelly->material.yield_strain == 0.125f && jelly->velocity.y == 2 && jelly->force.z == 6);
    expect(jelly->target_velocity->max_acceleration == 9 && jelly->target_velocity->free_vertical);
}

TEST(every_key_reaches_its_field_and_outlasts_a_save_elsewhere) {
    lmb_scene_file *file = try_load(FULL_SCENE);
    expect_full_scene(file);
    const char *elsewhere = scratch_text("saved/scene.json", "");
    expect_ok(lmb_scene_file_save(file, elsewhere, &error), &error);
    lmb_scene_file *again = lmb_scene_file_load(elsewhere, NULL, &error);
    expect_full_scene(again);
    file->collider_paths = NULL;
    expect(!lmb_scene_file_save(file, elsewhere, &error) && strstr(error.message, "colliders[1].model has no path"));
    lmb_scene_file_destroy(again);
    lmb_scene_file_destroy(file);
}

TEST(naming_only_rigid_bones_leaves_the_others_soft) {
    const struct {
        const char *scene;
        float others;
    } cases[] = {{SOFT("'kind': 'flesh', 'bones': {'head': 0}"), 1},
                 {SOFT("'kind': 'flesh', 'bones': {'head': 0, 'tail': 1}"), 0},
                 {SOFT("'kind': 'flesh', 'bones': {'head': 0}, 'other_bones': 3"), 3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        lmb_scene_file *file = try_load(cases[i].scene);
        expect_ok(file, &error);
        expect_near(file->objects->soft.other_bones, cases[i].others, 0);
        lmb_scene_file_destroy(file);
    }
}

TEST(a_mistake_is_named_by_its_place) {
    static const char *const mistakes[][2] = {
        {COLLIDER("'mass': 1"), "colliders[0] has the unknown key \"mass\""},
        {COLLIDER("'shape': 'mesh'"), "colliders[0].model is missing"},
        {COLLIDER("'model': 'gone.obj'"), "colliders[0].model: "},
        {COLLIDER("'model': 'wire.obj'"), "wire.obj: it has no triangles"},
        {COLLIDER("'model': 'step.obj', 'scale': 0"), "colliders[0].scale is 0"},
        {COLLIDER("'layers': []"), "one or more layers"},
        {COLLIDER("'ignores': [1, 32]"), "colliders[0].ignores[1] is 32"},
        {COLLIDER("'group': 2147483648"), "colliders[0].group"},
        {SCENE("'objects': [{'model': 'step.obj', 'inertia': 2}]"), "objects[0].inertia is 2"},
        {SOFT("'kind': 'jelly', 'tear_strain': 1"), "only for cloth or a balloon"},
        {SOFT("'kind': 'cloth', 'yield_strain': 1"), "only for jelly in a cage"},
        {SOFT("'kind': 'cloth', 'cuts': [{'blade': [[0, 0, 0], [1, 0, 0]]}]"), "three or four corners"},
        {SOFT("'kind': 'cloth', 'paint': [{}]"), "paint[0] needs exactly one of"},
        {SOFT("'kind': 'cloth', 'paint': [{'color': 'red', 'joint': 'hip'}]"), "paint[0] needs exactly one of"},
        {SOFT("'kind': 'cloth', 'paint': [{'color': 'pink'}]"), "red, green, blue or alpha"},
        {SOFT("'kind': 'jelly', 'target_velocity': {}"), "target_velocity.velocity is missing"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        expect(!try_load(mistakes[i][0]));
        expect_that(strstr(error.message, mistakes[i][1]), "\"%s\" lacks \"%s\"", error.message, mistakes[i][1]);
    }
}

TEST(the_files_that_clips_come_from_are_named_again_in_a_save) {
#define PUP "'" LIMBER_SOURCE_DIR "/samples/scenes/pup.glb'"
    lmb_scene_file *file =
        try_load(SCENE("'objects': [{'model': " PUP "}, {'model': " PUP ", 'clips_from': [" PUP "]}]"));
    expect_ok(file && lmb_scene_file_save(file, scratch_path("again.json"), &error), &error);
    lmb_scene_file *again = lmb_scene_file_load(scratch_path("again.json"), NULL, &error);
    expect_ok(again, &error);
    for (uint32_t i = 0; i < 2; i++) assert_int_equal(lmb_model_data(again->objects[i].model)->clip_count, 1 + i);
    lmb_scene_file_destroy(again);
    lmb_scene_file_destroy(file);
}

TEST(equal_shapes_share_a_model) {
    lmb_scene_file *file = try_load(SCENE("'objects': [{'shape': {'kind': 'box', 'rows': 2}},"
                                          "{'shape': {'rows': 2, 'kind': 'box'}}, {'shape': {'kind': 'box'}}]"));
    expect_ok(file, &error);
    expect(file->objects[0].model == file->objects[1].model && file->objects[0].model != file->objects[2].model);
    lmb_scene_file_destroy(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_reaches_its_field_and_outlasts_a_save_elsewhere),
        cmocka_unit_test(naming_only_rigid_bones_leaves_the_others_soft),
        cmocka_unit_test(the_files_that_clips_come_from_are_named_again_in_a_save),
        cmocka_unit_test(equal_shapes_share_a_model),
        cmocka_unit_test(a_mistake_is_named_by_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
