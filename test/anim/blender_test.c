/* The flip-book blender. */
#include "support/expect.h"
#include "support/flipbooks.h"
#include "support/watch.h"

#include <string.h>

static lmb_error error;
static watch watched;
static float weights[10];
static lmb_flipbook_blender *blender;

/* Each test gets a blender on `weights`, with "run" over targets 4 to 9 at 6 fps. */
static int set_up(void **state) {
    (void)state;
    watch_start(&watched, NULL);
    memset(weights, 0, sizeof weights);
    blender = lmb_flipbook_blender_create(
        &(lmb_flipbook_blender_desc){watched.context, .output.weights = {weights, 10}}, &error);
    expect_ok(blender && lmb_flipbook_blender_add(blender, "run", 4, 9, 6, &error), &error);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    lmb_flipbook_blender_destroy(blender);
    watch_finish(&watched);
    return 0;
}

static void update(double seconds) { expect_ok(lmb_flipbook_blender_update(blender, seconds, &error), &error); }
static lmb_flipbook_blender_settings get(const char *name) { return lmb_flipbook_blender_data(blender, name).settings; }

#define SET(name, field, value)                                                                                        \
    do {                                                                                                               \
        lmb_flipbook_blender_settings changed = get(name);                                                             \
        changed.field = value;                                                                                         \
        expect_ok(lmb_flipbook_blender_set_settings(blender, name, &changed, &error), &error);                         \
    } while (0)

static void expect_range(const lmb_flipbook_blender *owner, const char *name, uint32_t start, uint32_t end) {
    lmb_flipbook_blender_view view = lmb_flipbook_blender_data(owner, name);
    expect_that(view.name && view.start == start && view.end == end, "%s is %u to %u", name, view.start, view.end);
}

TEST(a_new_animation_is_stopped_forward_and_one_frame_short_in_duration) {
    lmb_flipbook_blender_view run = lmb_flipbook_blender_data(blender, "run");
    expect_range(blender, "run", 4, 9);
    expect(!run.playing && !run.backward && !run.settings.mirrored);
    expect(run.settings.weight == 1 && run.settings.fps == 6 && run.settings.duration == 5.0 / 6);
    update(0.1);
    expect_weights(weights, 10, 0);
}

TEST(several_animations_run_at_once_and_the_later_assigns_last) {
    expect(lmb_flipbook_blender_add(blender, "stand", 0, 3, 3, NULL));
    expect(lmb_flipbook_blender_play(blender, "stand") && lmb_flipbook_blender_play(blender, "run"));
    SET("stand", weight, 0.5);
    update(0.1);
    expect_weights(weights, 10, [0] = 0.5, [4] = 0.72);
    update(0.1);
    expect_weights(weights, 10, [0] = 0.5, [4] = 0.56, [5] = 0.44);
}

TEST(the_default_animation_covers_every_target_at_their_count_a_second) {
    assert_string_equal(lmb_flipbook_blender_name(blender, 0), "__default");
    expect_range(blender, "__default", 0, 9);
    expect(get("__default").fps == 10 && get("__default").duration == 0.9);
}

TEST(the_words_in_a_meshs_target_names_become_animations) {
    lmb_graph *graph = lmb_graph_create(NULL, NULL);
    lmb_mesh *mesh = flipbook_mesh("Walk_001 Walk_002 run1 idle fl_flyA_003 fl_flyA_004 run2 a__1 7", 0);
    lmb_flipbook_blender_desc desc = {.output.graph = graph};
    expect(lmb_graph_add(graph, &(lmb_node_desc){.mesh = mesh}, &desc.output.node, NULL));
    lmb_flipbook_blender *named = lmb_flipbook_blender_create(&desc, &error);
    expect_ok(named && lmb_flipbook_blender_add_by_names(named, NULL, 0, 1, &error), &error);
    expect_range(named, "Walk", 0, 1);
    expect_range(named, "run", 2, 6);
    expect_range(named, "flyA", 4, 5);
    assert_null(lmb_flipbook_blender_name(named, 4));

    expect(lmb_flipbook_blender_play(named, "flyA") && lmb_flipbook_blender_update(named, 0.125, NULL));
    expect_node_weights(graph, desc.output.node, [0] = 0.75, [4] = 0.25);
    expect(lmb_node_set_weights(graph, desc.output.node, weights, 2, NULL) &&
           lmb_flipbook_blender_update(named, 0.5, NULL));
    lmb_graph_remove(graph, desc.output.node);
    expect(lmb_flipbook_blender_update(named, 0.1, NULL));
    expect_error(lmb_flipbook_blender_add_by_names(named, NULL, 0, 1, &error), &error, LMB_ERROR_ARGUMENT, "no mesh");
    lmb_flipbook_blender_destroy(named);
    lmb_mesh_unref(mesh);
    lmb_graph_destroy(graph);
}

TEST(ranges_come_from_the_indices_and_not_from_the_order_of_the_names) {
    const lmb_target_name names[] = {{"b1", 2}, {"b2", 3}, {"a1", 0}, {"a2", 1}};
    expect_ok(lmb_flipbook_blender_add_by_names(blender, names, 4, 6, &error), &error);
    expect_range(blender, "a", 0, 1);
    expect_range(blender, "b", 2, 3);
}

TEST(an_index_past_the_weights_is_refused_before_any_animation_is_added) {
    const lmb_target_name names[] = {{"a1", 0}, {"a2", 1}, {"b1", 9}, {"b2", 10}};
    expect_error(lmb_flipbook_blender_add_by_names(blender, names, 4, 6, &error), &error, LMB_ERROR_ARGUMENT,
                 "\"b2\" names target 10, but there are 10 weights");
    expect_error(lmb_flipbook_blender_add(blender, "c", 8, 10, 6, &error), &error, LMB_ERROR_ARGUMENT, "target 10");
    expect_error(lmb_flipbook_blender_add(blender, "c", 3, 2, 6, &error), &error, LMB_ERROR_ARGUMENT, "start is 3");
    assert_null(lmb_flipbook_blender_name(blender, 2));
}

TEST(an_update_cross_fades_the_last_two_frames_starting_from_target_0) {
    expect(lmb_flipbook_blender_play(blender, "run"));
    size_t allocations = watched.allocations;
    update(0.1);
    expect_weights(weights, 10, [0] = 0.28, [4] = 0.72);
    update(0.1);
    expect_weights(weights, 10, [4] = 0.56, [5] = 0.44);
    update(0.1);
    expect_weights(weights, 10, [5] = 0.84, [6] = 0.16);
    assert_int_equal(watched.allocations, allocations);
}

TEST(a_range_of_one_frame_stays_finite_and_shows_that_frame) {
    expect(lmb_flipbook_blender_add(blender, "pose", 3, 3, 6, NULL) && lmb_flipbook_blender_play(blender, "pose"));
    for (int step = 1; step <= 4; step++) {
        SET("pose", weight, step / 4.0);
        SET("pose", mirrored, step > 2);
        update(0.1);
        expect_weights(weights, 10, [3] = step / 4.0);
        expect(get("pose").time == 0);
    }
}

TEST(stop_leaves_the_weights_and_play_resets_only_the_time) {
    expect(lmb_flipbook_blender_play(blender, "run"));
    update(0.1);
    update(0.1);
    lmb_flipbook_blender_stop(blender, "run");
    update(0.1);
    expect_weights(weights, 10, [4] = 0.56, [5] = 0.44);
    expect(lmb_flipbook_blender_play(blender, "run") && get("run").time == 0);
    update(0.1);
    expect_weights(weights, 10, [5] = 0.28, [4] = 0.72);
}

TEST(direction_rate_duration_weight_and_time_can_be_set) {
    SET("run", fps, 10);
    expect(get("run").duration == 0.5);
    SET("run", duration, 6);
    expect(get("run").fps == 5.0 / 6);
    expect(lmb_flipbook_blender_play(blender, "run"));
    lmb_flipbook_blender_set_backward(blender, "run", true);
    SET("run", weight, 0.5);
    SET("run", time, 3);
    update(0.25);
    expect(get("run").time == 2.75);
    expect_weights(weights, 10, [0] = 0.375, [6] = 0.125);
}

TEST(a_mirrored_loop_stops_at_each_end_and_turns_round) {
    SET("run", duration, 1);
    SET("run", mirrored, true);
    expect(lmb_flipbook_blender_play(blender, "run"));
    const double times[] = {0.75, 1, 0.25, 0, 0.75};
    for (int step = 0; step < 5; step++) {
        update(0.75);
        expect(get("run").time == times[step]);
        expect(lmb_flipbook_blender_data(blender, "run").backward == (step == 1 || step == 2));
    }
}

TEST(unknown_names_are_ignored) {
    SET("fly", weight, 0.5);
    lmb_flipbook_blender_set_backward(blender, "fly", true);
    lmb_flipbook_blender_stop(blender, NULL);
    expect(get("fly").time == 0 && get("fly").duration == -1 && !lmb_flipbook_blender_data(blender, "fly").name);
    expect(get("run").weight == 1 && !lmb_flipbook_blender_data(blender, "run").backward);
}

TEST(playing_an_unknown_name_returns_false_and_warns_of_nothing) {
    assert_false(lmb_flipbook_blender_play(blender, "fly"));
    assert_int_equal(watched.warning_count, 0);
}

TEST(times_keep_64_bits) {
    SET("run", duration, 1e6);
    expect(lmb_flipbook_blender_play(blender, "run"));
    update(1e5);
    update(1e-9);
    expect(get("run").time == 1e5 + 1e-9 && get("run").time > 1e5);
}

TEST(a_bad_number_is_refused_by_name) {
    lmb_flipbook_blender_settings settings;
    double *fields[] = {&settings.fps, &settings.duration, &settings.time, &settings.weight};
    const char *names[] = {"settings.fps", "settings.duration", "settings.time", "settings.weight"};
    for (int f = 0; f < 4; f++) {
        settings = get("run");
        *fields[f] = f % 2 ? NAN : INFINITY;
        expect_error(lmb_flipbook_blender_set_settings(blender, "run", &settings, &error), &error, LMB_ERROR_ARGUMENT,
                     names[f]);
    }
    expect(get("run").fps == 6);
    expect_error(lmb_flipbook_blender_update(blender, NAN, &error), &error, LMB_ERROR_ARGUMENT, "seconds");
    expect_error(lmb_flipbook_blender_add(blender, "still", 0, 1, 0, &error), &error, LMB_ERROR_ARGUMENT, "fps");
}

static bool make_blender(const lmb_context *context, void *data, lmb_error *failure) {
    (void)data;
    char long_name[3000] = "";
    memset(long_name, 'b', sizeof long_name - 2);
    long_name[sizeof long_name - 2] = '1';
    lmb_flipbook_blender *made =
        lmb_flipbook_blender_create(&(lmb_flipbook_blender_desc){context, .output.weights = {weights, 10}}, failure);
    bool added =
        made && lmb_flipbook_blender_add_by_names(made, (lmb_target_name[]){{"a1", 0}, {long_name, 1}}, 2, 6, failure);
    expect(!made || added == (lmb_flipbook_blender_name(made, 1) != NULL));
    lmb_flipbook_blender_destroy(made);
    return added;
}

TEST(any_allocation_may_be_refused) { expect_survives_each_refusal(make_blender, NULL); }

#define FRESH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH(a_new_animation_is_stopped_forward_and_one_frame_short_in_duration),
        FRESH(several_animations_run_at_once_and_the_later_assigns_last),
        FRESH(the_default_animation_covers_every_target_at_their_count_a_second),
        FRESH(the_words_in_a_meshs_target_names_become_animations),
        FRESH(ranges_come_from_the_indices_and_not_from_the_order_of_the_names),
        FRESH(an_index_past_the_weights_is_refused_before_any_animation_is_added),
        FRESH(an_update_cross_fades_the_last_two_frames_starting_from_target_0),
        FRESH(a_range_of_one_frame_stays_finite_and_shows_that_frame),
        FRESH(stop_leaves_the_weights_and_play_resets_only_the_time),
        FRESH(direction_rate_duration_weight_and_time_can_be_set),
        FRESH(a_mirrored_loop_stops_at_each_end_and_turns_round),
        FRESH(unknown_names_are_ignored),
        FRESH(playing_an_unknown_name_returns_false_and_warns_of_nothing),
        FRESH(times_keep_64_bits),
        FRESH(a_bad_number_is_refused_by_name),
        FRESH(any_allocation_may_be_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
