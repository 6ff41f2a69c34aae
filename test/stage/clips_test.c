#include "cast.h"

static lmb_model *rig;
static lmb_stage *stage;
static lmb_actor_id actor;

static void start(lmb_actor_desc desc) {
    desc.model = rig = new_rig(2);
    stage = new_stage(NULL);
    actor = add_actor(stage, desc);
}

static void finish(void) {
    lmb_stage_destroy(stage);
    lmb_model_unref(rig);
}

static lmb_vec3 rest_position(const lmb_vertices *part, uint32_t v) {
    lmb_array positions = lmb_mesh_array(part->mesh, LMB_POSITION);
    float p[3];
    lmb_array_read(&positions, v, 1, 3, p);
    return lmb_v3(p[0], p[1], p[2]);
}

static void expect_pose(int index, double time) {
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, index);
    for (uint32_t v = 0; v < part->count; v++)
        expect_near_vec3(world_vertex(part, v), rig_reference(index, rest_position(part, v), time), 1e-5);
}

TEST(scrubbing_poses_the_clip_at_any_time_and_plays_on_from_there) {
    start((lmb_actor_desc){0});
    static const double times[][2] = {{1.5, 1.5}, {0.25, 0.25}, {7, 1}, {-0.5, 1.5}, {2, 0}, {-1e-30, 0}};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        expect_ok(lmb_actor_set_clip_time(stage, actor, times[i][0], &error), &error);
        expect_near(lmb_actor_clip_time(stage, actor), times[i][1], 0);
        run(stage, 1, 0);
        expect_pose(RIG_BODY, times[i][1]);
        run(stage, 1, 0.25);
        expect_near(lmb_actor_clip_time(stage, actor), times[i][1] + 0.25, 0);
        expect_near(lmb_stage_time(stage), 0.25 * (double)(i + 1), 0);
    }
    finish();
}

TEST(a_new_clip_starts_at_its_beginning_with_nothing_left_of_the_old) {
    start((lmb_actor_desc){.clip = "kneel"});
    uint64_t kneeling = hash_actors(stage);
    expect_ok(lmb_actor_set_clip(stage, actor, NULL, &error), &error);
    run(stage, 1, 1.5);
    expect_pose(RIG_BODY, 1.5);
    expect_ok(lmb_actor_set_clip(stage, actor, "0", &error), &error);
    run(stage, 1, 0.75);
    expect_pose(RIG_BODY, 0.75);
    expect_ok(lmb_actor_set_clip(stage, actor, "kneel", &error), &error);
    assert_string_equal(lmb_clip_data(lmb_actor_clip(stage, actor))->name, "kneel");
    run(stage, 1, 0);
    assert_int_equal(hash_actors(stage), kneeling);
    expect_ok(lmb_actor_set_clip(stage, actor, "none", &error), &error);
    expect_ok(lmb_actor_set_clip_time(stage, actor, 1, &error), &error);
    run(stage, 1, 0.5);
    expect(!lmb_actor_clip(stage, actor) && lmb_actor_clip_time(stage, actor) == 0);
    expect_pose(RIG_BODY, 0);
    finish();
}

TEST(changing_the_clip_keeps_edits_to_channels_that_it_did_not_animate) {
    start((lmb_actor_desc){0});
    lmb_node_id knee = actor_node(stage, actor, "knee");
    set_transform(stage, knee, lmb_v3(1, 2, 3), (lmb_quat){1, 0, 0, 0}, lmb_v3(2, 2, 2));
    lmb_graph_remove(lmb_stage_graph(stage), actor_node(stage, actor, "body"));
    expect_ok(lmb_actor_set_clip(stage, actor, "none", &error), &error);
    lmb_transform now = lmb_node_transform(lmb_stage_graph(stage), knee);
    expect(now.position.z == 3 && now.scale.x == 2 && now.rotation.w == 1);
    finish();
}

TEST(scrubbing_and_changing_clips_leave_the_simulation_alone) {
    uint64_t hashes[2];
    for (int scrub = 0; scrub < 2; scrub++) {
        start((lmb_actor_desc){.soft = {LMB_SOFT_BALLOON, .parts = (const char *[]){"prop"}, .part_count = 1}});
        uint64_t at_rest = lmb_world_hash(lmb_stage_world(stage));
        for (int frame = 0; frame < 12; frame++) {
            run(stage, 1, 0.011);
            if (!scrub) continue;
            expect_ok(lmb_actor_set_clip(stage, actor, frame % 2 ? "bend" : "kneel", &error), &error);
            expect_ok(lmb_actor_set_clip_time(stage, actor, 0.3 * frame, &error), &error);
            run(stage, 1, 0);
        }
        hashes[scrub] = lmb_world_hash(lmb_stage_world(stage));
        assert_int_not_equal(hashes[scrub], at_rest);
        finish();
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_bad_clip_time_or_actor_is_refused_and_changes_nothing) {
    start((lmb_actor_desc){0});
    run(stage, 1, 0.5);
    expect_error(lmb_actor_set_clip(stage, actor, "jump", &error), &error, LMB_ERROR_NOT_FOUND, "kneel");
    expect_error(lmb_actor_set_clip_time(stage, actor, NAN, &error), &error, LMB_ERROR_ARGUMENT, "clip time");
    run(stage, 1, 0.5);
    expect_pose(RIG_BODY, 1);
    lmb_stage_remove(stage, actor);
    expect_error(lmb_actor_set_clip(stage, actor, "bend", &error), &error, LMB_ERROR_ARGUMENT, "not on this stage");
    expect_error(lmb_actor_set_clip_time(stage, actor, 1, &error), &error, LMB_ERROR_ARGUMENT, "not on this stage");
    expect(lmb_actor_clip_time(stage, actor) == 0);
    finish();
}

TEST(an_actor_with_dual_quaternions_keeps_its_thickness_at_a_twisted_knee) {
    for (int dual = 0; dual < 2; dual++) {
        start((lmb_actor_desc){.clip = "none", .dual_quaternions = dual});
        set_transform(stage, actor_node(stage, actor, "knee"), lmb_v3(0, 50, 0),
                      lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 2.8f), lmb_v3(1, 1, 1));
        run(stage, 1, 0);
        const lmb_vertices *body = lmb_actor_vertices(stage, actor, RIG_BODY);
        lmb_vec3 knee = rig_reference(RIG_BODY, lmb_v3(0, 50, 0), 0);
        int seen = 0;
        for (uint32_t v = 0; v < body->count; v++) {
            lmb_vec3 rest = rest_position(body, v);
            if (rest.y != 50) continue;
            seen++;
            double kept = lmb_v3_length(lmb_v3_sub(world_vertex(body, v), knee)) / (0.01 * hypotf(rest.x, rest.z));
            expect_near(kept, dual ? 1 : cos(1.4), 1e-4);
        }
        assert_int_equal(seen, 12);
        if (dual) expect_sound(body);
        finish();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scrubbing_poses_the_clip_at_any_time_and_plays_on_from_there),
        cmocka_unit_test(a_new_clip_starts_at_its_beginning_with_nothing_left_of_the_old),
        cmocka_unit_test(changing_the_clip_keeps_edits_to_channels_that_it_did_not_animate),
        cmocka_unit_test(scrubbing_and_changing_clips_leave_the_simulation_alone),
        cmocka_unit_test(a_bad_clip_time_or_actor_is_refused_and_changes_nothing),
        cmocka_unit_test(an_actor_with_dual_quaternions_keeps_its_thickness_at_a_twisted_knee),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
