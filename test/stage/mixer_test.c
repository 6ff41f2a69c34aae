#include "cast.h"
#include "support/watch.h"

static lmb_model *rig;

/* The rig's hip hangs beneath a node that is turned 1.2 radians about x and scaled by 0.01. This takes it 2 along the
 * model's z in a second, and turns it a quarter about the model's y. */
static lmb_action_id add_corner(lmb_stage *stage, lmb_actor_id actor) {
    lmb_vec3 up = {0, cosf(1.2f), -sinf(1.2f)}, path[] = {{0, 100, 0}, {0, 100 + 200 * sinf(1.2f), 200 * cosf(1.2f)}};
    lmb_quat turns[] = {{0, 0, 0, 1}, lmb_quat_from_axis_angle(up, (float)LMB_PI / 2)};
    uint32_t hip;
    expect_ok(lmb_model_find_node(rig, "hip", &hip, &error), &error);
    const float times[] = {0, 1};
    lmb_track tracks[] = {{hip, LMB_CHANNEL_POSITION, LMB_LINEAR, 2, times, (float *)path, 0, 0},
                          {hip, LMB_CHANNEL_ROTATION, LMB_LINEAR, 2, times, (float *)turns, 0, 0}};
    lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){.tracks = tracks, .track_count = 2}, &error);
    lmb_mixer *mixer = lmb_actor_mixer(stage, actor);
    lmb_action_id action;
    expect_ok(lmb_mixer_add(mixer, &(lmb_action_desc){.clip = clip}, &action, &error) &&
                  lmb_action_play(mixer, action, &error),
              &error);
    lmb_clip_unref(clip);
    return action;
}

static double knee_angle(const lmb_stage *stage, lmb_actor_id actor) {
    lmb_quat turn = lmb_node_transform(lmb_stage_graph(stage), actor_node(stage, actor, "knee")).rotation;
    return 2 * atan2((double)turn.z, turn.w);
}

TEST(an_actor_fades_to_a_clip_and_back_without_a_jump) {
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){rig, .clip = "kneel"});
    expect_ok(lmb_actor_fade_to(stage, actor, "bend", 1, &error), &error);
    run(stage, 5, 0.1);
    expect_near(knee_angle(stage, actor), (0.75 + 0.375) / 2, 1e-6);
    expect(lmb_actor_clip(stage, actor) == lmb_model_data(rig)->clips[0]);
    expect_near(lmb_actor_clip_time(stage, actor), 0.5, 1e-12);
    expect_error(lmb_actor_fade_to(stage, actor, "jump", 1, &error), &error, LMB_ERROR_NOT_FOUND, "kneel");
    expect_error(lmb_actor_fade_to(stage, actor, "kneel", NAN, &error), &error, LMB_ERROR_ARGUMENT, "seconds");
    expect_ok(lmb_actor_fade_to(stage, actor, "kneel", 0.5, &error), &error);
    run(stage, 1, 0);
    expect_near(knee_angle(stage, actor), (0.75 + 0.375) / 2, 1e-6);
    run(stage, 1, 0.25);
    expect_near(knee_angle(stage, actor), 0.75 * 0.75 + 0.25 * 0.5625, 1e-6);
    expect_ok(lmb_actor_fade_to(stage, actor, "none", 0.5, &error), &error);
    run(stage, 1, 1);
    expect(knee_angle(stage, actor) == 0 && !lmb_actor_clip(stage, actor));
    lmb_stage_destroy(stage);
}

TEST(an_actors_clip_is_an_action_that_can_be_steered_and_raises_events) {
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig});
    lmb_mixer *mixer = lmb_actor_mixer(stage, actor);
    lmb_action_id bend, kneel;
    expect_ok(lmb_actor_ensure_action(stage, actor, "kneel", &kneel, &error) &&
                  lmb_actor_ensure_action(stage, actor, "bend", &bend, &error),
              &error);
    lmb_action_view view = lmb_action_data(mixer, bend);
    expect(view.playing && !lmb_action_data(mixer, kneel).playing);
    view.settings.loop = LMB_LOOP_ONCE;
    view.settings.hold_last_frame = true;
    expect_ok(lmb_action_set_settings(mixer, bend, &view.settings, &error), &error);
    run(stage, 1, 3);
    lmb_action_event event;
    expect(!lmb_mixer_event(mixer, 1, &event) && lmb_mixer_event(mixer, 0, &event));
    expect(event.kind == LMB_ACTION_FINISHED && event.action.index == bend.index);
    expect_near(knee_angle(stage, actor), 1.5, 1e-6);
    expect_near(lmb_actor_clip_time(stage, actor), 2, 0);

    lmb_mixer_remove(mixer, bend);
    expect(!lmb_actor_clip(stage, actor) && knee_angle(stage, actor) == 0);
    expect_ok(lmb_actor_set_clip(stage, actor, "bend", &error), &error);
    run(stage, 1, 3);
    expect_near(knee_angle(stage, actor), 0.75, 1e-6);
    expect(!lmb_actor_node(stage, actor, lmb_model_data(rig)->node_count).generation);
    lmb_stage_remove(stage, actor);
    expect(!lmb_actor_mixer(stage, actor) && !lmb_actor_node(stage, actor, 0).generation);
    expect_error(lmb_actor_ensure_action(stage, actor, "bend", &bend, &error), &error, LMB_ERROR_ARGUMENT,
                 "not on this stage");
    lmb_stage_destroy(stage);
}

static lmb_vec3 hip_position(const lmb_stage *stage, lmb_actor_id actor) {
    lmb_mat4 world = lmb_node_world(lmb_stage_graph(stage), lmb_actor_node(stage, actor, 1));
    return lmb_mat4_point(&world, lmb_v3(0, 0, 0));
}

TEST(root_motion_shows_the_clip_as_it_was_made_and_then_walks_on) {
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_desc desc = {rig, .clip = "none", .position = {5, 1, 0}, .rotation = {0, 1, 0, 1}, .scale = 3};
    lmb_actor_id walker = add_actor(stage, desc), plain = add_actor(stage, desc);
    lmb_vec3 origin = hip_position(stage, walker);
    add_corner(stage, walker);
    add_corner(stage, plain);
    expect_error(lmb_actor_set_root_motion(stage, walker, "pelvis", 1, &error), &error, LMB_ERROR_NOT_FOUND, "hip");
    expect_ok(lmb_actor_set_root_motion(stage, walker, "hip", LMB_ROOT_TRAVEL | LMB_ROOT_TURN, &error), &error);
    run(stage, 9, 0.1);
    const lmb_vertices *moved = lmb_actor_vertices(stage, walker, RIG_BODY),
                       *made = lmb_actor_vertices(stage, plain, RIG_BODY);
    for (uint32_t v = 0; v < made->count; v++) expect_near_vec3(world_vertex(moved, v), world_vertex(made, v), 1e-4);
    run(stage, 6, 0.1);
    expect_near_vec3(lmb_v3_sub(hip_position(stage, walker), origin), lmb_v3(6, 0, -3), 1e-4);
    expect_ok(lmb_actor_set_root_motion(stage, walker, NULL, 0, &error), &error);
    lmb_transform before = lmb_node_transform(lmb_stage_graph(stage), lmb_actor_root(stage, walker));
    run(stage, 3, 0.1);
    expect_near_vec3(lmb_node_transform(lmb_stage_graph(stage), lmb_actor_root(stage, walker)).position,
                     before.position, 0);
    lmb_stage_destroy(stage);
}

TEST(fading_and_travelling_allocate_nothing_and_a_refused_update_moves_nothing) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_stage *stage = new_stage(watched.context);
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig});
    expect_ok(lmb_actor_ensure_action(stage, actor, "kneel", NULL, &error) &&
                  lmb_actor_set_root_motion(stage, actor, "hip", LMB_ROOT_TRAVEL, &error),
              &error);
    add_corner(stage, actor);
    size_t allocations = watched.allocations;
    for (int i = 0; i < 6; i++) {
        expect_ok(lmb_actor_fade_to(stage, actor, i % 2 ? "bend" : "kneel", 0.5, &error), &error);
        run(stage, i, 0.15);
    }
    assert_int_equal(watched.allocations, allocations);
    lmb_node_id joint = actor_node(stage, actor, "hip");
    expect_ok(lmb_node_set_skin(lmb_stage_graph(stage), actor_node(stage, actor, "fin"), &(lmb_skin){&joint, NULL, 1},
                                &error),
              &error);
    double time = lmb_actor_clip_time(stage, actor), angle = knee_angle(stage, actor);
    expect(!lmb_stage_update(stage, 0.1, &error));
    expect(lmb_actor_clip_time(stage, actor) == time && knee_angle(stage, actor) == angle);
    lmb_stage_destroy(stage);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_actor_fades_to_a_clip_and_back_without_a_jump),
        cmocka_unit_test(an_actors_clip_is_an_action_that_can_be_steered_and_raises_events),
        cmocka_unit_test(root_motion_shows_the_clip_as_it_was_made_and_then_walks_on),
        cmocka_unit_test(fading_and_travelling_allocate_nothing_and_a_refused_update_moves_nothing),
    };
    rig = new_rig(2);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    lmb_model_unref(rig);
    return failed;
}
