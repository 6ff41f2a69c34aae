#include "puppet.h"
#include "support/random.h"
#include "support/watch.h"

static lmb_action_id play_layer(lmb_action_desc desc) {
    lmb_action_id id = add(desc);
    expect_ok(lmb_action_play(mixer, id, &error), &error);
    return id;
}

static void expect_xs(const double xs[NODES]) {
    for (int n = 0; n < NODES; n++) expect_near(pose[n].position.x, xs[n], 1e-6);
}

TEST(a_mask_scales_the_weight_node_by_node) {
    start();
    for (int n = 0; n < NODES; n++) pose[n].position.x = 2;
    const float mask[NODES] = {0, 0.25f, 0.5f, 1}, rest[NODES] = {1, 0.75f, 0.5f, 0};
    play_layer((lmb_action_desc){.clip = new_slide(10, 10, 1), .mask = mask});
    update(0.1);
    expect_xs((double[]){2, 4, 6, 10});
    lmb_action_id others = play_layer((lmb_action_desc){.clip = new_slide(6, 6, 1), .mask = rest});
    update(0.1);
    expect_xs((double[]){6, 7, 8, 10});
    lmb_mixer_remove(mixer, others);
    play(new_slide(0, 0, 1));
    set_weight(play_layer((lmb_action_desc){.clip = new_slide(8, 8, 1), .additive = true, .mask = rest}), 0.5);
    update(0.1);
    expect_xs((double[]){0 + 4, 2 + 3, 10 / 3.0 + 2, 5});
    lmb_mixer_stop_all(mixer);
    expect_xs((double[]){2, 2, 2, 2});
    finish();
}

TEST(a_mask_is_filled_for_a_node_and_all_beneath_it) {
    static const char *const names[] = {"hand", "hip", "arm", "leg", "finger"};
    static const uint32_t parents[] = {2, LMB_NONE, 1, 1, 0};
    lmb_model_node nodes[5];
    for (int n = 0; n < 5; n++) {
        nodes[n] = lmb_model_node_default();
        nodes[n].name = names[n];
        nodes[n].parent = parents[n];
    }
    lmb_model *model = lmb_model_create(&(lmb_model_desc){.nodes = nodes, .node_count = 5}, &error);
    expect_ok(model, &error);
    float mask[5] = {0, 0, 0, 1, 0};
    expect_ok(lmb_model_fill_mask(model, "arm", 1, mask, &error), &error);
    expect_ok(lmb_model_fill_mask(model, "node_4", 0.5f, mask, &error), &error);
    expect_error(lmb_model_fill_mask(model, "wing", 1, mask, &error), &error, LMB_ERROR_NOT_FOUND, "\"finger\"");
    expect_error(lmb_model_fill_mask(model, "hip", 2, mask, &error), &error, LMB_ERROR_ARGUMENT, "mask");
    assert_memory_equal(mask, ((float[]){1, 0, 1, 1, 0.5f}), sizeof mask);
    lmb_model_unref(model);
}

TEST(an_additive_clip_on_its_reference_pose_gives_the_clip_back_even_with_cubic_keys) {
    uint64_t random = 1;
    float values[4][24];
    lmb_track tracks[4];
    for (int c = 0; c < 4; c++) {
        for (int i = 0; i < 24; i++) values[c][i] = random_between(&random, -1, 1);
        tracks[c] = (lmb_track){0, c, LMB_CUBIC, 2, NULL, values[c], 1, 2};
    }
    const float times[] = {0, 1};
    for (int c = 0; c < 4; c++) tracks[c].times = times;
    start();
    lmb_clip *clip = new_clip(tracks, 4);
    lmb_clip_sample(clip, 0.3, pose, NODES);
    lmb_track_sample(&tracks[3], 0.3, weights + 1);
    play_layer((lmb_action_desc){.clip = lmb_clip_create_additive(clip, NULL, 0.3, &error), .additive = true});
    for (int step = 1; step < 10; step++) {
        update(0.1);
        float expected[12];
        lmb_clip_sample(clip, 0.1 * step, (lmb_transform *)expected, 1);
        lmb_track_sample(&tracks[3], 0.1 * step, expected + 10);
        for (int i = 0; i < 12; i++) expect_near(i < 10 ? ((float *)pose)[i] : weights[i - 9], expected[i], 2e-6);
    }
    lmb_clip_unref(clip);
    finish();
}

TEST(tracks_are_offset_by_the_first_node_and_skipped_past_the_last_node_or_weight) {
    start();
    play_layer((lmb_action_desc){.clip = new_slide(4, 4, 1), .first_node = 2});
    lmb_track track = {0, LMB_CHANNEL_WEIGHTS, LMB_STEP, 1, (float[]){0}, (float[]){1, 2, 3}, 1, 3};
    lmb_action_id face = play(new_clip(&track, 1));
    for (int halved = 0; halved < 2; halved++) {
        set_weight(face, halved ? 0.5 : 1);
        update(0.1);
        expect_xs((double[]){0, 0, 4, 4});
        expect(weights[0] == 0 && weights[1] == (halved ? 0.5 : 1) && weights[2] == 2 * weights[1]);
    }
    finish();
}

TEST(an_interrupted_fade_goes_on_from_where_it_was_and_stops_what_it_left) {
    start();
    lmb_action_id a = play(new_slide(10, 10, 1)), b = add((lmb_action_desc){.clip = new_slide(20, 20, 1)});
    lmb_action_id c = add((lmb_action_desc){.clip = new_slide(40, 40, 1)});
    lmb_action_id layer = play_layer((lmb_action_desc){.clip = new_slide(1, 1, 1), .additive = true});
    const struct {
        lmb_action_id to;
        double seconds, x;
    } steps[] = {{b, 0.25, 12.5}, {b, 0.25, 15}, {c, 0, 15}, {c, 0.5, 27.5}, {a, 0.5, 18.75}, {a, 0.75, 10}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        expect_ok(lmb_mixer_fade_to(mixer, steps[i].to, 1, &error), &error);
        update(steps[i].seconds);
        expect_near(pose[0].position.x, steps[i].x + 1, 1e-5);
    }
    expect_near(lmb_action_data(mixer, a).settings.time, 0.25, 0);
    expect(!lmb_action_data(mixer, b).playing && !lmb_action_data(mixer, c).playing &&
           lmb_action_data(mixer, layer).playing);
    expect_ok(lmb_mixer_fade_to(mixer, (lmb_action_id){0}, 1, &error), &error);
    update(0.5);
    expect_near(pose[0].position.x, 6, 1e-5);
    expect_ok(lmb_mixer_fade_to(mixer, c, 0, &error), &error);
    update(0);
    expect_near(pose[0].position.x, 41, 0);
    finish();
}

TEST(a_finished_action_plays_again_when_faded_to_or_if_held_when_cut_to) {
    for (int hold = 0; hold < 2; hold++) {
        start();
        lmb_action_id jump = play(new_slide(0, 8, 1));
        set_loop(jump, LMB_LOOP_ONCE, 1, hold);
        update(2);
        expect_ok(lmb_mixer_fade_to(mixer, jump, hold ? 0 : 0.25, &error), &error);
        update(0.5);
        expect_near(pose[0].position.x, 4, 0);
        finish();
    }
}

TEST(on_a_graph_it_skips_stale_nodes_and_the_scales_of_a_rigid_skeleton) {
    lmb_graph *graph = lmb_graph_create(NULL, &error);
    lmb_node_id root, nodes[3];
    lmb_track tracks[3];
    const float time = 0, scale[] = {3, 3, 3};
    expect_ok(graph && lmb_graph_add(graph, &(lmb_node_desc){0}, &root, &error), &error);
    for (uint32_t n = 0; n < 3; n++) {
        expect_ok(lmb_graph_add(graph, &(lmb_node_desc){.parent = root, .scale = {2, 2, 2}}, &nodes[n], &error),
                  &error);
        tracks[n] = (lmb_track){n, LMB_CHANNEL_SCALE, LMB_STEP, 1, &time, scale, 0, 0};
    }
    expect_ok(mixer = lmb_mixer_create(&(lmb_mixer_desc){.node_count = 3, .graph = graph, .nodes = nodes}, &error),
              &error);
    lmb_action_id grow = play(new_clip(tracks, 3));
    expect_ok(lmb_node_set_skin(graph, root, &(lmb_skin){nodes, NULL, 1}, &error) &&
                  lmb_node_ensure_rigid_skeleton(graph, root, &error),
              &error);
    lmb_graph_remove(graph, nodes[1]);
    expect_ok(lmb_graph_add(graph, &(lmb_node_desc){0}, &root, &error) && root.index == nodes[1].index, &error);
    for (int halves = 2; halves >= 0; halves--) {
        set_weight(grow, halves / 2.0);
        update(0.1);
        if (!halves) lmb_action_stop(mixer, grow);
        expect(lmb_node_transform(graph, nodes[0]).scale.x == 1 && lmb_node_transform(graph, root).scale.x == 1);
        expect_near(lmb_node_transform(graph, nodes[2]).scale.x, 2 + halves / 2.0, 0);
    }
    finish();
    lmb_graph_destroy(graph);
}

static bool build_and_play(const lmb_context *context, void *slide, lmb_error *failure) {
    lmb_clip_desc desc = *lmb_clip_data(slide);
    desc.context = context;
    lmb_clip *clip = lmb_clip_create(&desc, failure),
             *layer = clip ? lmb_clip_create_additive(clip, NULL, 0, failure) : NULL;
    pose[3] = lmb_transform_identity();
    mixer = layer ? lmb_mixer_create(&(lmb_mixer_desc){context, NODES, .transforms = pose}, failure) : NULL;
    bool built = mixer && lmb_mixer_set_root_motion(mixer, &(lmb_root_motion_desc){.parts = LMB_ROOT_TRAVEL}, failure);
    for (uint32_t i = 0; built && i < 4; i++) {
        lmb_action_id id;
        lmb_action_desc action = {i ? layer : clip, 3 - i, i > 0, (float[NODES]){1, 1, 1, 1}};
        built = lmb_mixer_add(mixer, &action, &id, failure) && lmb_action_play(mixer, id, failure);
        update(0);
        expect_near(pose[3].position.x, built || i ? 5 : 0, 0);
    }
    finish();
    lmb_clip_unref(clip);
    lmb_clip_unref(layer);
    return built;
}

TEST(any_allocation_may_be_refused_and_what_was_playing_plays_on) {
    lmb_clip *slide = new_slide(5, 6, 1);
    expect_survives_each_refusal(build_and_play, slide);
    lmb_clip_unref(slide);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mask_scales_the_weight_node_by_node),
        cmocka_unit_test(a_mask_is_filled_for_a_node_and_all_beneath_it),
        cmocka_unit_test(an_additive_clip_on_its_reference_pose_gives_the_clip_back_even_with_cubic_keys),
        cmocka_unit_test(tracks_are_offset_by_the_first_node_and_skipped_past_the_last_node_or_weight),
        cmocka_unit_test(an_interrupted_fade_goes_on_from_where_it_was_and_stops_what_it_left),
        cmocka_unit_test(a_finished_action_plays_again_when_faded_to_or_if_held_when_cut_to),
        cmocka_unit_test(on_a_graph_it_skips_stale_nodes_and_the_scales_of_a_rigid_skeleton),
        cmocka_unit_test(any_allocation_may_be_refused_and_what_was_playing_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
