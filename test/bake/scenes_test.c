/* What a bake makes of whole scenes, and of each kind of body. */
#include "baking.h"
#include "support/random.h"
#include "support/watch.h"

#include <stdlib.h>
#include <string.h>

static lmb_error error;
static const lmb_collider_desc FLOOR = {0};

/* The report must be what playing shows, give or take the last step, at which a stage wraps round. */
static lmb_bake_result *bake_and_compare(const lmb_bake_desc *desc, float most) {
    lmb_bake_result *result = bake(desc);
    float gap = worst_gap(desc, NULL, result->model, NULL, (int)(desc->seconds * 60));
    expect_between(gap, 0, result->worst_error + 1e-5 * result->size);
    expect_between(result->worst_error, result->mean_error, most * result->size);
    return result;
}

TEST(a_scene_becomes_one_model_with_a_root_for_each_object) {
    lmb_model *box = box_model(NULL, 2), *tailed = tailed_model(NULL, 1, 4, 1), *sheet = sheet_model(NULL, 6);
    lmb_waves waves = {.waves = {{.amplitude = 0.05f, .wavelength = 0.8f}}, .wave_count = 1};
    lmb_actor_desc actors[] = {{box, "left", .position = {-1, 0.4f, 0}, .soft.kind = LMB_SOFT_JELLY},
                               {box, "still", .position = {0, 0.25f, 3}},
                               {box, "right", .position = {1, 0.8f, 0}, .scale = 1.5f, .soft.kind = LMB_SOFT_BALLOON},
                               tailed_actor(tailed),
                               {sheet, "pond", .position.z = -3, .waves = &waves}};
    actors[3].clip = "walk";
    lmb_bake_desc desc = {.colliders = &FLOOR, .collider_count = 1, .actors = actors, .actor_count = 5, .seconds = 0.6};
    for (desc.form = LMB_BAKE_BONES; desc.form <= LMB_BAKE_MORPHS; desc.form++) {
        lmb_bake_result *result = bake_and_compare(&desc, 0.02f);
        const lmb_model_desc *model = lmb_model_data(result->model);
        const char *names[] = {"left", "still", "right", "tailed", "pond"};
        int roots = 0;
        for (uint32_t n = 0; n < model->node_count; n++)
            if (model->nodes[n].parent == LMB_NONE) {
                expect(roots < 5);
                assert_string_equal(model->nodes[n].name, names[roots++]);
            }
        expect(roots == 5 && model->material_count == 2 && model->clip_count == 4 && result->simulated_count == 1);
        assert_string_equal(lmb_clip_data(model->clips[0])->name, "scene");
        assert_string_equal(lmb_clip_data(model->clips[3])->name, "tailed_bow");
        expect(model->meshes[model->nodes[2].mesh].primitives->mesh == lmb_model_data(box)->meshes->primitives->mesh);
        lmb_bake_result_destroy(result);
    }
    lmb_model_unref(box);
    lmb_model_unref(tailed);
    lmb_model_unref(sheet);
}

static lmb_transform random_transform(uint64_t *seed) {
    lmb_vec3 scale = random_vec3(seed, 0.7f, 1.3f);
    if (random_between(seed, 0, 1) < 0.3f) scale.x = -scale.x;
    return (lmb_transform){lmb_v3(0.3f, 0.2f, 0), random_rotation(seed), scale};
}

/* Three nodes that draw one mesh: "a", "b" beneath it, and "c". */
static lmb_model *three_boxes(const lmb_model *box, uint64_t *seed) {
    lmb_model_node nodes[3];
    for (int n = 0; n < 3; n++) {
        nodes[n] = lmb_model_node_default();
        nodes[n].name = (const char *[]){"a", "b", "c"}[n];
        nodes[n].mesh = 0;
        nodes[n].transform = random_transform(seed);
    }
    nodes[1].parent = 0;
    lmb_model_desc desc = *lmb_model_data(box);
    desc.nodes = nodes;
    desc.node_count = 3;
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    return model;
}

static double enclosed(const lmb_stage *stage) {
    lmb_actor_id id = lmb_stage_next_actor(stage, (lmb_actor_id){0});
    const lmb_vertices *part = lmb_actor_vertices(stage, id, 0);
    double volume = 0;
    for (uint32_t f = 0, v[3]; lmb_vertices_face(part, f, v); f++) {
        lmb_vec3 p[3];
        for (int c = 0; c < 3; c++) p[c] = lmb_mat4_point(&part->transform, part->positions[v[c]]);
        volume += lmb_v3_dot(p[0], lmb_v3_cross(p[1], p[2])) / 6;
    }
    return part->mirrored ? -volume : volume;
}

TEST(a_shared_mesh_moves_only_where_it_is_soft_however_its_nodes_are_placed) {
    lmb_model *box = box_model(NULL, 2);
    for (uint64_t round = 0, seed = 7; round < 12; round++) {
        lmb_model *model = three_boxes(box, &seed);
        lmb_transform place = random_transform(&seed);
        const char *soft[] = {"a", "b", "c"};
        lmb_actor_desc actor = {
            model, .position.y = 1.2f, .rotation = place.rotation, .scale = place.scale.y,
            .soft = {LMB_SOFT_JELLY, .parts = soft + round % 3, .part_count = 1, .cell_size = 0.3f}};
        lmb_bake_desc desc = {.colliders = &FLOOR,
                              .collider_count = 1,
                              .actors = &actor,
                              .actor_count = 1,
                              .seconds = 0.6,
                              .form = round % 2 ? LMB_BAKE_MORPHS : LMB_BAKE_BONES,
                              .scale = round % 4 < 2 ? 100 : 0};
        lmb_bake_result *result = bake_and_compare(&desc, 0.02f);
        assert_int_equal(lmb_model_data(result->model)->mesh_count, 2);
        lmb_stage *played = playing_stage(result->model, NULL);
        expect(enclosed(played) > 0);
        lmb_stage_destroy(played);
        lmb_bake_result_destroy(result);
        lmb_model_unref(model);
    }
    lmb_model_unref(box);
}

TEST(a_hidden_part_is_left_out) {
    lmb_model *box = box_model(NULL, 1), *model = three_boxes(box, &(uint64_t){1});
    lmb_actor_desc actor = {model, .soft.kind = LMB_SOFT_JELLY, .hide = (const char *[]){"a"}, .hide_count = 1};
    lmb_bake_result *result =
        bake_and_compare(&(lmb_bake_desc){.actors = &actor, .actor_count = 1, .seconds = 0.1}, 0.01f);
    const lmb_model_node *nodes = lmb_model_data(result->model)->nodes;
    expect(nodes[0].mesh == LMB_NONE && nodes[1].mesh != LMB_NONE && nodes[1].parent == 0);
    lmb_bake_result_destroy(result);
    lmb_model_unref(model);
    lmb_model_unref(box);
}

TEST(with_nothing_to_simulate_it_is_a_conversion) {
    lmb_model *model = tailed_model(NULL, 1, 4, 1);
    lmb_actor_desc actors[] = {{.model = model}, {.model = model, .name = "twin", .clip = "bow", .position.x = 2}};
    lmb_bake_desc desc = {.actors = actors, .actor_count = 1, .seconds = 2, .loop = true};
    lmb_bake_result *result = bake(&desc);
    const lmb_model_desc *before = lmb_model_data(model), *after = lmb_model_data(result->model);
    expect(result->simulated_count == 0 && result->worst_error == 0 && !result->clips[0].simulated);
    expect(after->node_count == before->node_count && after->clip_count == 3 && after->clips[2] == before->clips[2]);
    lmb_bake_result_destroy(result);
    desc.actor_count = 2;
    result = bake(&desc);
    expect_between(worst_gap(&desc, NULL, result->model, "scene", 59), 0, 1e-5);
    lmb_bake_result_destroy(result);
    lmb_model_unref(model);
}

static lmb_bounds shown_bounds(const lmb_stage *stage) {
    lmb_actor_id id = lmb_stage_next_actor(stage, (lmb_actor_id){0});
    lmb_bounds bounds = lmb_bounds_empty();
    for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, id, p);
        for (uint32_t v = 0; part->transform.m[0] != 0 && v < part->count; v++)
            bounds = lmb_bounds_with_point(bounds, lmb_mat4_point(&part->transform, part->positions[v]));
    }
    return bounds;
}

TEST(fluid_and_cloth_that_tears_become_flip_books) {
    lmb_model *box = box_model(NULL, 1), *sheet = sheet_model(NULL, 8);
    lmb_actor_desc actors[] = {{box, .position.y = 0.4f, .soft = {LMB_SOFT_FLUID, .droplet_count = 12}},
                               flag_actor(sheet)};
    actors[1].position.y = 3;
    actors[1].soft.cuts = &(lmb_cut_desc){0.1, {{{0.1f, -2, -1}, {0.1f, 2, -1}, {0.1f, 2, 1}, {0.1f, -2, 1}}}};
    actors[1].soft.cut_count = 1;
    for (int a = 0; a < 2; a++) {
        lmb_bake_desc desc = {
            .colliders = &FLOOR, .collider_count = 1, .actors = &actors[a], .actor_count = 1, .seconds = 0.4};
        lmb_bake_result *result = bake(&desc);
        expect(result->flipbook_frames > 1 && result->added_bones == 0 && result->clips[0].simulated);
        lmb_stage *live = live_stage(&desc, NULL), *played = playing_stage(result->model, NULL);
        for (int s = 0; s < 24; s++, advance(live, 1), advance(played, 1)) {
            lmb_bounds wanted = shown_bounds(live), shown = shown_bounds(played);
            expect_near_vec3(shown.min, wanted.min, result->worst_error + 1e-5);
            expect_near_vec3(shown.max, wanted.max, result->worst_error + 1e-5);
        }
        lmb_stage_destroy(live);
        lmb_stage_destroy(played);
        lmb_bake_result_destroy(result);
    }
    lmb_model_unref(box);
    lmb_model_unref(sheet);
}

TEST(a_warning_is_given_once_however_many_runs_repeat_it) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_model *sheet = sheet_model(watched.context, 2);
    lmb_actor_desc flag = flag_actor(sheet);
    flag.soft.pins = &(lmb_bounds){{5, 5, 5}, {6, 6, 6}};
    lmb_bake_result_destroy(
        bake(&(lmb_bake_desc){.stage.context = watched.context, .actors = &flag, .actor_count = 1, .seconds = 0.1}));
    assert_int_equal(watched.warning_count, 1);
    lmb_model_unref(sheet);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_becomes_one_model_with_a_root_for_each_object),
        cmocka_unit_test(a_shared_mesh_moves_only_where_it_is_soft_however_its_nodes_are_placed),
        cmocka_unit_test(a_hidden_part_is_left_out),
        cmocka_unit_test(with_nothing_to_simulate_it_is_a_conversion),
        cmocka_unit_test(fluid_and_cloth_that_tears_become_flip_books),
        cmocka_unit_test(a_warning_is_given_once_however_many_runs_repeat_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
