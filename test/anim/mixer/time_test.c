#include "puppet.h"

#include <float.h>

static void expect_event(lmb_action_event_kind kind, int32_t count) {
    lmb_action_event event;
    expect(!lmb_mixer_event(mixer, 1, &event) && lmb_mixer_event(mixer, 0, &event) == (count != 0));
    expect(!count || (event.kind == kind && event.count == count));
}

static void fade_to(lmb_action_id action, double seconds) {
    expect_ok(lmb_mixer_fade_to(mixer, action, seconds, &error), &error);
}

TEST(actions_can_be_added_while_going_through_events) {
    start();
    for (int i = 0; i < 3; i++) set_loop(play(new_slide(0, 1, 1)), LMB_LOOP_ONCE, 1, false);
    update(2);
    uint32_t seen = 0;
    for (lmb_action_event event; lmb_mixer_event(mixer, seen, &event); seen++) {
        fade_to(add((lmb_action_desc){.clip = new_slide(0, 1, 1)}), 0.2);
        expect(event.kind == LMB_ACTION_FINISHED && event.action.index == seen);
    }
    assert_int_equal(seen, 3);
    finish();
}

TEST(fading_to_a_held_one_shot_every_frame_plays_it_once_in_either_direction) {
    for (int direction = -1; direction <= 1; direction += 2) {
        start();
        lmb_action_id fall = add((lmb_action_desc){.clip = new_slide(1, 9, 1)});
        set_loop(fall, LMB_LOOP_ONCE, 1, true);
        expect_ok(lmb_mixer_set_time_scale(mixer, direction, &error), &error);
        for (int frame = 1; frame <= 12; frame++) {
            fade_to(fall, 0.25);
            update(0.3);
            expect_event(LMB_ACTION_FINISHED, frame == 4 ? direction : 0);
        }
        expect_near(pose[0].position.x, 5 + 4 * direction, 0);
        finish();
    }
}

TEST(a_change_of_clip_goes_on_while_the_mixer_runs_backwards) {
    start();
    lmb_action_id old = play(new_slide(2, 2, 1));
    fade_to(add((lmb_action_desc){.clip = new_slide(10, 10, 1)}), 1);
    update(0.25);
    update(-0.5);
    expect_near(pose[0].position.x, 2 + 0.75 * 8, 1e-6);
    update(-0.5);
    expect(pose[0].position.x == 10 && !lmb_action_data(mixer, old).playing);
    finish();
}

TEST(fading_to_a_layer_or_playing_a_leaving_action_keeps_the_base_on) {
    start();
    lmb_action_id base = play(new_slide(2, 2, 1));
    fade_to(add((lmb_action_desc){.clip = new_slide(1, 1, 1), .additive = true}), 0.5);
    update(1);
    expect_near(pose[0].position.x, 3, 1e-6);
    fade_to((lmb_action_id){0}, 0.5);
    expect_ok(lmb_action_play(mixer, base, &error), &error);
    update(1);
    expect_near(pose[0].position.x, 3, 1e-6);
    finish();
}

TEST(a_held_ping_pong_stays_where_its_last_round_ended_whatever_the_step) {
    for (uint32_t rounds = 1; rounds < 5; rounds++)
        for (int long_step = 0; long_step < 2; long_step++) {
            start();
            lmb_action_id swing = play(new_slide(1, 9, 1));
            set_loop(swing, LMB_LOOP_PING_PONG, rounds, true);
            while (!lmb_action_data(mixer, swing).settings.paused) update(long_step ? 7.3 : 0.3);
            expect_event(LMB_ACTION_FINISHED, 1);
            for (int i = 0; i < 2; i++, update(0.3)) expect_near(pose[0].position.x, rounds % 2 ? 9 : 1, 0);
            finish();
        }
}

TEST(a_clip_of_no_length_holds_its_pose_and_finishes_at_once_if_it_can) {
    for (lmb_loop loop = 0; loop <= LMB_LOOP_PING_PONG; loop++) {
        start();
        lmb_action_id still = play(new_slide(3, 3, 0)), other = add((lmb_action_desc){.clip = new_slide(0, 1, 1)});
        set_loop(still, loop, LMB_NONE, true);
        expect_ok(lmb_action_cross_fade(mixer, other, still, 0.25, true, &error), &error);
        update(0.5);
        expect_event(LMB_ACTION_FINISHED, loop == LMB_LOOP_ONCE);
        lmb_action_view view = lmb_action_data(mixer, still);
        expect(pose[0].position.x == 3 && view.settings.time == 0 && view.settings.time_scale == 1);
        set_loop(still, loop, 5, true);
        update(-0.1);
        expect_event(LMB_ACTION_FINISHED, loop == LMB_LOOP_ONCE ? 0 : -1);
        finish();
    }
}

TEST(a_warp_gets_an_action_going_from_time_scale_0) {
    start();
    lmb_action_id slide = play(new_slide(0, 8, 8));
    lmb_action_settings settings = lmb_action_data(mixer, slide).settings;
    settings.time_scale = 0;
    expect_ok(lmb_action_set_settings(mixer, slide, &settings, &error) &&
                  lmb_action_warp(mixer, slide, 0, 2, 1, &error),
              &error);
    update(0.5);
    expect_near(pose[0].position.x, 0.5, 0);
    update(1);
    expect(pose[0].position.x == 2.5 && lmb_action_data(mixer, slide).settings.time_scale == 2);
    finish();
}

TEST(a_huge_step_lands_on_the_right_frame_with_one_event) {
    start();
    lmb_action_id swing = play(new_slide(0, 3, 3));
    set_loop(swing, LMB_LOOP_PING_PONG, LMB_NONE, false);
    update(3e12 + 4);
    expect_event(LMB_ACTION_LOOPED, INT32_MAX);
    expect_near(pose[0].position.x, 2, 0);
    update(3);
    expect_near(pose[0].position.x, 1, 0);
    expect_ok(
        lmb_mixer_set_time_scale(mixer, 1e9, &error) &&
            lmb_mixer_set_root_motion(mixer, &(lmb_root_motion_desc){.node = 1, .parts = LMB_ROOT_TRAVEL}, &error),
        &error);
    for (int i = 0; i < 8; i++) {
        set_loop(swing, i / 4 ? LMB_LOOP_REPEAT : LMB_LOOP_PING_PONG, LMB_NONE, false);
        expect_ok(lmb_action_fade(mixer, swing, 0.5, 1, 1, &error), &error);
        update(i % 4 < 2 ? DBL_MAX : -DBL_MAX);
        expect_between(pose[0].position.x, 0, 3);
        expect(isfinite(lmb_mixer_time(mixer)) && isfinite(lmb_mixer_root_motion(mixer).move.x));
    }
    finish();
}

TEST(bad_numbers_and_stale_ids_are_refused_and_change_nothing) {
    start();
    lmb_action_id gone = play(new_slide(0, 1, 1));
    lmb_mixer_remove(mixer, gone);
    lmb_action_id slide = play(new_slide(0, 4, 1));
    lmb_action_view view = lmb_action_data(mixer, slide);
    view.settings.weight = NAN;
    const lmb_error_code code = LMB_ERROR_ARGUMENT;
    expect_error(lmb_action_set_settings(mixer, slide, &view.settings, &error), &error, code, "weight");
    expect_error(lmb_mixer_update(mixer, INFINITY, &error), &error, code, "finite");
    expect_error(lmb_mixer_set_time_scale(mixer, NAN, &error), &error, code, "time scale");
    expect_error(lmb_action_fade(mixer, slide, 1, 0, -1, &error), &error, code, "seconds");
    expect_error(lmb_action_warp(mixer, slide, NAN, 0, 1, &error), &error, code, "start");
    expect_error(lmb_action_start_at(mixer, slide, NAN, &error), &error, code, "start");
    expect_error(lmb_action_cross_fade(mixer, slide, gone, 1, true, &error), &error, code, "not in this mixer");
    expect_error(lmb_mixer_fade_to(mixer, gone, 0, &error), &error, code, "not in this mixer");
    expect_error(lmb_mixer_add(mixer, &(lmb_action_desc){0}, NULL, &error), &error, code, "clip");
    expect_error(lmb_mixer_add(mixer, &(lmb_action_desc){view.clip, .mask = (float[NODES]){2}}, NULL, &error), &error,
                 code, "mask");
    expect_error(lmb_mixer_add(mixer, &(lmb_action_desc){view.clip, .first_node = 9}, NULL, &error), &error, code,
                 "first_node");
    expect_error(lmb_mixer_create(&(lmb_mixer_desc){.nodes = &(lmb_node_id){0}}, &error), &error, code, "graph");
    expect_error(lmb_clip_create_additive(view.clip, NULL, NAN, &error), &error, code, "time");
    expect_error(lmb_mixer_set_root_motion(mixer, &(lmb_root_motion_desc){.node = NODES, .parts = 1}, &error), &error,
                 code, "node");
    expect_error(
        lmb_mixer_set_root_motion(mixer, &(lmb_root_motion_desc){.parts = 1, .parent = &(lmb_mat4){{0}}}, &error),
        &error, code, "scale of 0");
    lmb_action_stop(mixer, gone);
    lmb_mixer_remove(mixer, gone);
    update(0.25);
    expect(!lmb_action_data(mixer, gone).clip && pose[0].position.x == 1);
    finish();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(actions_can_be_added_while_going_through_events),
        cmocka_unit_test(fading_to_a_held_one_shot_every_frame_plays_it_once_in_either_direction),
        cmocka_unit_test(a_change_of_clip_goes_on_while_the_mixer_runs_backwards),
        cmocka_unit_test(fading_to_a_layer_or_playing_a_leaving_action_keeps_the_base_on),
        cmocka_unit_test(a_held_ping_pong_stays_where_its_last_round_ended_whatever_the_step),
        cmocka_unit_test(a_clip_of_no_length_holds_its_pose_and_finishes_at_once_if_it_can),
        cmocka_unit_test(a_warp_gets_an_action_going_from_time_scale_0),
        cmocka_unit_test(a_huge_step_lands_on_the_right_frame_with_one_event),
        cmocka_unit_test(bad_numbers_and_stale_ids_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
