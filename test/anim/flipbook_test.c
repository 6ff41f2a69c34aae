/* Clips made from morph targets, and the clip player. */
#include "support/expect.h"
#include "support/flipbooks.h"
#include "support/watch.h"

static lmb_error error;
static const uint32_t run_targets[] = {4, 5, 6, 7, 8, 9};

static void sample(const lmb_clip *clip, double time, float weights[10]) {
    const lmb_clip_desc *data = lmb_clip_data(clip);
    for (uint32_t t = 0; t < data->track_count; t++)
        lmb_track_sample(&data->tracks[t], time, &weights[data->tracks[t].first_weight]);
}

TEST(targets_group_by_all_that_comes_before_their_number) {
    lmb_mesh *mesh = flipbook_mesh("Walk_001 pain101 idle Walk_002 a.b1 pain102 run2x up-1_07 Walk_000", 0);
    lmb_clip *clips[9];
    uint32_t count;
    expect_ok(lmb_flipbook_create_clips(&(lmb_flipbook_desc){.node = 3}, mesh, clips, &count, &error), &error);
    assert_int_equal(count, 3);
    const char *names[] = {"Walk_", "pain", "up-1_"};
    const uint32_t targets[][3] = {{0, 3, 8}, {1, 5}, {7}};
    for (uint32_t c = 0; c < 3; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(clips[c]);
        assert_string_equal(clip->name, names[c]);
        assert_int_equal(clip->track_count, 3 - c);
        for (uint32_t t = 0; t < 3 - c; t++) expect(clip->tracks[t].first_weight == targets[c][t]);
        assert_int_equal(clip->tracks[0].node, 3);
        lmb_clip_unref(clips[c]);
    }
    lmb_mesh_unref(mesh);
}

TEST(each_frame_peaks_in_turn_and_the_last_fades_into_the_first) {
    lmb_clip *clip = lmb_flipbook_create_clip(NULL, "run", run_targets, 6, &error);
    expect_ok(clip, &error);
    assert_int_equal(lmb_clip_data(clip)->track_count, 6);
    expect(lmb_clip_data(clip)->duration == (double)0.6f); /* 10 fps, and a 32-bit key. */
    float weights[10] = {0};
    for (int frame = 0; frame < 6; frame++) {
        sample(clip, frame / 10.0, weights);
        expect_near(weights[4 + frame], 1, 1e-6);
    }
    sample(clip, 0.125, weights);
    expect_weights(weights, 10, [5] = 0.75, [6] = 0.25);
    sample(clip, 0.575, weights);
    expect_weights(weights, 10, [9] = 0.25, [4] = 0.75);
    lmb_clip_unref(clip);
}

TEST(a_clip_that_does_not_loop_ends_on_its_last_frame) {
    lmb_clip *clip =
        lmb_flipbook_create_clip(&(lmb_flipbook_desc){.fps = 4, .no_loop = true}, "", run_targets, 6, NULL);
    expect(lmb_clip_data(clip)->duration == 1.25);
    float weights[10] = {0};
    sample(clip, 1.25, weights);
    expect_weights(weights, 10, [9] = 1);
    lmb_clip_unref(clip);
}

TEST(a_clip_needs_frames_and_a_usable_rate) {
    expect_error(lmb_flipbook_create_clip(NULL, "", run_targets, 0, &error), &error, LMB_ERROR_ARGUMENT, "frame_count");
    expect_error(lmb_flipbook_create_clip(NULL, "", NULL, 2, &error), &error, LMB_ERROR_ARGUMENT, "targets is NULL");
    const double rates[] = {-1, NAN, INFINITY};
    for (int r = 0; r < 3; r++)
        expect_error(lmb_flipbook_create_clip(&(lmb_flipbook_desc){.fps = rates[r]}, "", run_targets, 6, &error),
                     &error, LMB_ERROR_ARGUMENT, "lmb_flipbook_desc.fps");
}

/* The player is left with the only references to the clips. */
static lmb_flipbook_player *stand_and_run(lmb_flipbook_player_desc desc, lmb_flipbook_desc book) {
    lmb_model *model = flipbook_model(STAND_AND_RUN " lone1", 0, &book);
    desc.clips = lmb_model_data(model)->clips;
    desc.clip_count = lmb_model_data(model)->clip_count;
    desc.clip_node = FLIPBOOK_NODE;
    lmb_flipbook_player *player = lmb_flipbook_player_create(&desc, &error);
    lmb_model_unref(model);
    expect_ok(player, &error);
    return player;
}

static lmb_flipbook_player *player_on(float weights[11], lmb_flipbook_desc book) {
    return stand_and_run((lmb_flipbook_player_desc){.output.weights = {weights, 11}}, book);
}

static void play_for(lmb_flipbook_player *player, const char *name, double fps, double seconds) {
    expect_ok(lmb_flipbook_player_play(player, name, fps, &error) &&
                  lmb_flipbook_player_update(player, seconds, &error),
              &error);
}

TEST(a_player_loops_its_clip_on_a_node_already_in_the_graph) {
    lmb_graph *graph = lmb_graph_create(NULL, NULL);
    lmb_mesh *mesh = flipbook_mesh(STAND_AND_RUN, 0);
    lmb_node_id node;
    expect(lmb_graph_add(graph, &(lmb_node_desc){.mesh = mesh}, &node, NULL));
    lmb_mesh_unref(mesh);
    lmb_flipbook_player *player =
        stand_and_run((lmb_flipbook_player_desc){.output = {.graph = graph, .node = node}}, (lmb_flipbook_desc){0});
    play_for(player, "run", 10, 0.15);
    expect_node_weights(graph, node, [5] = 0.5, [6] = 0.5);
    expect(lmb_flipbook_player_update(player, 0.7, NULL));
    expect_node_weights(graph, node, [6] = 0.5, [7] = 0.5);

    lmb_graph_remove(graph, node);
    play_for(player, "stand", 10, 0.1);
    expect_error(
        lmb_flipbook_player_create(&(lmb_flipbook_player_desc){.output = {.graph = graph, .node = node}}, &error),
        &error, LMB_ERROR_ARGUMENT, "node was removed");
    lmb_flipbook_player_destroy(player);
    lmb_graph_destroy(graph);
}

TEST(a_player_has_only_the_clips_that_its_caller_supplies) {
    float weights[11] = {0}, others[11] = {0};
    const lmb_clip *clip = lmb_flipbook_create_clip(NULL, "hop", (uint32_t[]){9, 2}, 2, NULL);
    lmb_flipbook_player *hopper = lmb_flipbook_player_create(
        &(lmb_flipbook_player_desc){.output.weights = {weights, 11}, .clips = &clip, .clip_count = 1}, NULL);
    lmb_flipbook_player *runner = player_on(others, (lmb_flipbook_desc){0});
    expect_error(lmb_flipbook_player_play(hopper, "run", 1, &error), &error, LMB_ERROR_NOT_FOUND, "there are \"hop\"");
    play_for(hopper, "hop", 1, 0.25);
    play_for(runner, "run", 1, 1);
    expect_weights(weights, 11, [9] = 0.75, [2] = 0.25);
    expect_weights(others, 11, [5] = 1);
    lmb_flipbook_player_destroy(hopper);
    lmb_flipbook_player_destroy(runner);
    lmb_clip_unref(clip);
}

TEST(playing_as_three_js_does_scales_by_tracks_times_fps_over_duration) {
    float weights[11] = {0};
    lmb_flipbook_player *player = player_on(weights, (lmb_flipbook_desc){0});
    play_for(player, "stand", 10, 0.15);
    expect(lmb_flipbook_player_play_as_three(player, "run", 6, NULL) &&
           lmb_flipbook_player_update(player, 0.0125, NULL));
    expect_near(lmb_flipbook_player_data(player).settings.time_scale, 60, 1e-5);
    expect_weights(weights, 11, [5] = 0.5, [6] = 0.5);
    lmb_flipbook_player_destroy(player);
}

TEST(plain_playing_shows_the_true_frames_a_second_whatever_the_clip_was_made_at) {
    const lmb_flipbook_desc books[] = {{.fps = 1}, {.fps = 10}, {.fps = 29.97}, {.fps = 7, .no_loop = true}};
    for (int b = 0; b < 4; b++) {
        float weights[11] = {0};
        lmb_flipbook_player *player = player_on(weights, books[b]);
        play_for(player, "run", 6, 3.25 / 6);
        expect_weights(weights, 11, [7] = 0.75, [8] = 0.25);
        play_for(player, "lone", 6, 0.3);
        expect_weights(weights, 11, 0);
        lmb_flipbook_player_destroy(player);
    }
}

TEST(a_player_runs_backward_and_forward) {
    float weights[11] = {0};
    lmb_flipbook_player *player = player_on(weights, (lmb_flipbook_desc){0});
    lmb_flipbook_player_set_backward(player, true);
    play_for(player, "run", 1, 1.25);
    expect_weights(weights, 11, [8] = 0.25, [9] = 0.75);
    lmb_flipbook_player_set_backward(player, false);
    expect(lmb_flipbook_player_update(player, 2.25, NULL));
    expect_weights(weights, 11, [5] = 1);
    lmb_flipbook_player_destroy(player);
}

TEST(an_unknown_clip_or_a_bad_number_is_an_error_that_changes_nothing) {
    float weights[11] = {0};
    lmb_flipbook_player *player = player_on(weights, (lmb_flipbook_desc){0});
    play_for(player, "run", 1, 1);
    expect_error(lmb_flipbook_player_play_as_three(player, "fly", 6, &error), &error, LMB_ERROR_NOT_FOUND,
                 "no clip is named \"fly\"; there are \"stand\", \"run\", \"lone\"");
    expect_error(lmb_flipbook_player_play(player, NULL, 6, &error), &error, LMB_ERROR_ARGUMENT, "name is NULL");
    expect_error(lmb_flipbook_player_play(player, "stand", NAN, &error), &error, LMB_ERROR_ARGUMENT, "fps");
    expect_error(lmb_flipbook_player_play_as_three(player, "stand", 1e9, &error), &error, LMB_ERROR_ARGUMENT,
                 "time scale");
    expect_error(lmb_flipbook_player_update(player, INFINITY, &error), &error, LMB_ERROR_ARGUMENT, "seconds");
    expect(lmb_flipbook_player_update(player, 1, NULL));
    expect_weights(weights, 11, [6] = 1);
    lmb_flipbook_player_destroy(player);
    expect_error(lmb_flipbook_player_create(&(lmb_flipbook_player_desc){0}, &error), &error, LMB_ERROR_ARGUMENT,
                 "neither");
}

TEST(only_creating_a_player_allocates) {
    watch watched;
    watch_start(&watched, NULL);
    float weights[11] = {0};
    lmb_flipbook_player *player =
        stand_and_run((lmb_flipbook_player_desc){.context = watched.context, .output.weights = {weights, 11}},
                      (lmb_flipbook_desc){0});
    size_t before = watched.allocations;
    for (int frame = 0; frame < 20; frame++) play_for(player, frame % 3 ? "run" : "stand", 6, 0.4);
    assert_int_equal(watched.allocations, before);
    lmb_flipbook_player_destroy(player);
    watch_finish(&watched);
}

static bool make_clips_and_player(const lmb_context *context, void *mesh, lmb_error *failure) {
    lmb_clip *clips[10];
    float weights[10] = {0};
    lmb_flipbook_player_desc desc = {context, .output.weights = {weights, 10}, .clips = (const lmb_clip *const *)clips};
    if (!lmb_flipbook_create_clips(&(lmb_flipbook_desc){.context = context}, mesh, clips, &desc.clip_count, failure))
        return false;
    lmb_flipbook_player *player = lmb_flipbook_player_create(&desc, failure);
    for (uint32_t c = 0; c < desc.clip_count; c++) lmb_clip_unref(clips[c]);
    lmb_flipbook_player_destroy(player);
    return player != NULL;
}

TEST(any_allocation_may_be_refused) {
    lmb_mesh *mesh = flipbook_mesh(STAND_AND_RUN, 0);
    expect_survives_each_refusal(make_clips_and_player, mesh);
    lmb_mesh_unref(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(targets_group_by_all_that_comes_before_their_number),
        cmocka_unit_test(each_frame_peaks_in_turn_and_the_last_fades_into_the_first),
        cmocka_unit_test(a_clip_that_does_not_loop_ends_on_its_last_frame),
        cmocka_unit_test(a_clip_needs_frames_and_a_usable_rate),
        cmocka_unit_test(a_player_loops_its_clip_on_a_node_already_in_the_graph),
        cmocka_unit_test(a_player_has_only_the_clips_that_its_caller_supplies),
        cmocka_unit_test(playing_as_three_js_does_scales_by_tracks_times_fps_over_duration),
        cmocka_unit_test(plain_playing_shows_the_true_frames_a_second_whatever_the_clip_was_made_at),
        cmocka_unit_test(a_player_runs_backward_and_forward),
        cmocka_unit_test(an_unknown_clip_or_a_bad_number_is_an_error_that_changes_nothing),
        cmocka_unit_test(only_creating_a_player_allocates),
        cmocka_unit_test(any_allocation_may_be_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
