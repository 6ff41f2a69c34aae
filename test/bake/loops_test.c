/* Spring bones as keys, lengths, pre-roll and loops. */
#include "baking.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>

static lmb_error error;

static pose pose_at(const lmb_model *model, const char *clip, double time) {
    lmb_stage *stage = playing_stage(model, clip);
    lmb_actor_id id = lmb_stage_next_actor(stage, (lmb_actor_id){0});
    lmb_action_id action;
    expect_ok(lmb_actor_ensure_action(stage, id, clip, &action, &error), &error);
    lmb_action_settings settings = lmb_action_data(lmb_actor_mixer(stage, id), action).settings;
    settings.time = time;
    settings.paused = true;
    expect_ok(lmb_action_set_settings(lmb_actor_mixer(stage, id), action, &settings, &error), &error);
    expect_ok(lmb_stage_update(stage, 0, &error), &error);
    pose now = pose_of(stage, 1);
    lmb_stage_destroy(stage);
    return now;
}

static float acceleration(pose before, pose now, pose after, float travel_before) {
    float hardest = 0;
    for (uint32_t v = 0; v < now.count; v++) {
        lmb_vec3 change = lmb_v3_add_scaled(lmb_v3_add(before.points[v], after.points[v]), now.points[v], -2);
        change.z -= travel_before;
        hardest = lmb_max(hardest, lmb_v3_length(change));
    }
    return hardest;
}

/* Of a clip that lasts a second and travels along z. */
static void expect_seamless(const lmb_model *model, const char *clip, float travel) {
    pose poses[61];
    for (int s = 0; s <= 60; s++) poses[s] = pose_at(model, clip, s / 60.0);
    float hardest = 0;
    for (int s = 1; s < 60; s++) hardest = lmb_max(hardest, acceleration(poses[s - 1], poses[s], poses[s + 1], 0));
    expect(hardest > 1e-4);
    expect_between(acceleration(poses[59], poses[0], poses[1], travel), 0, hardest);
    for (uint32_t v = 0; v < poses->count; v++)
        expect_near_vec3(lmb_v3_sub(poses[60].points[v], poses[0].points[v]), lmb_v3(0, 0, travel), 1e-5);
    for (int s = 0; s <= 60; s++) free(poses[s].points);
}

TEST(a_walk_with_springs_loops_without_a_seam_and_keeps_its_travel) {
    lmb_model *model = tailed_model(NULL, 1, 6, 1);
    lmb_actor_desc actor = tailed_actor(model);
    lmb_bake_desc desc = {.actors = &actor, .actor_count = 1, .loop = true};
    lmb_bake_result *result = bake(&desc);
    expect(result->simulated_count == 3 && result->keyed_joints == 6 && result->added_bones == 0);
    expect(result->clips[0].closed && result->clips[1].closed && !result->clips[2].closed);
    for (int c = 0; c < 3; c++) expect(lmb_clip_data(lmb_model_data(result->model)->clips[c])->duration == 1);
    expect_seamless(result->model, "sway", 0);
    expect_seamless(result->model, "walk", 1);
    expect_between(result->worst_error, 0, 0.002 * result->size);
    /* The loop is the motion that a long live run settles into, and the clip that is no cycle is left as it ran. */
    expect_between(worst_gap(&desc, "bow", result->model, "bow", 60), 0, 1e-4 * result->size);
    desc.pre_roll = 20;
    expect_between(worst_gap(&desc, "sway", result->model, "sway", 120), 0, 0.002 * result->size);
    lmb_bake_result_destroy(result);
    lmb_model_unref(model);
}

TEST(a_flag_without_a_clip_loops_in_either_form) {
    lmb_model *sheet = sheet_model(NULL, 6);
    lmb_actor_desc flag = flag_actor(sheet);
    lmb_bake_desc desc = {.stage.world.wind = {6, 0, 1}, .actors = &flag, .actor_count = 1, .seconds = 1, .loop = true};
    for (desc.form = LMB_BAKE_BONES; desc.form <= LMB_BAKE_MORPHS; desc.form++) {
        lmb_bake_result *result = bake(&desc);
        expect(result->clips[0].closed);
        expect_seamless(result->model, "simulation", 0);
        lmb_bake_result_destroy(result);
    }
    lmb_model_unref(sheet);
}

TEST(two_hundred_spring_bones_reload_within_a_ten_thousandth_for_a_thousand_frames) {
    lmb_model *model = tailed_model(NULL, 10, 20, 2);
    lmb_bone_chain chains[10] = {0};
    for (int c = 0; c < 10; c++) chains[c].bone = lmb_model_data(model)->nodes[2 + 20 * c].name;
    lmb_actor_desc actor = {.model = model, .clip = "sway", .springs = {.chains = chains, .chain_count = 10}};
    lmb_bake_desc desc = {.actors = &actor, .actor_count = 1, .seconds = 1000.0 / 60};
    lmb_bake_result *result = bake(&desc);
    assert_int_equal(result->keyed_joints, 200);
    expect_ok(lmb_model_save(result->model, scratch_path("springs.glb"), NULL, NULL, &error), &error);
    lmb_model *reloaded = load(scratch_path("springs.glb"));
    expect_between(worst_gap(&desc, NULL, reloaded, "sway", 1000), 0, 1e-4 * result->size);
    expect(worst_gap(&desc, NULL, model, "sway", 60) > 0.05 * result->size);
    lmb_model_unref(reloaded);
    lmb_bake_result_destroy(result);
    lmb_model_unref(model);
}

TEST(a_clip_is_cut_or_repeated_to_fill_the_seconds) {
    lmb_model *model = tailed_model(NULL, 1, 4, 0.7083333f);
    lmb_actor_desc actor = tailed_actor(model);
    const double lengths[] = {0.3, 1.7, 4.5};
    for (int i = 0; i < 3; i++) {
        lmb_bake_desc desc = {.actors = &actor, .actor_count = 1, .seconds = lengths[i], .loop = true};
        lmb_bake_result *result = bake(&desc);
        for (int c = 0; c < 3; c++) {
            const lmb_clip_desc *clip = lmb_clip_data(lmb_model_data(result->model)->clips[c]);
            expect(clip->duration == lengths[i] && !result->clips[c].closed);
            expect_between(worst_gap(&desc, clip->name, result->model, clip->name, (int)(lengths[i] * 60)), 0, 1e-4);
        }
        lmb_bake_result_destroy(result);
    }
    lmb_model_unref(model);
}

TEST(a_clip_that_is_no_cycle_ends_on_its_last_pose) {
    lmb_model *model = tailed_model(NULL, 1, 4, 1);
    lmb_actor_desc actor = tailed_actor(model);
    actor.clip = "bow";
    for (int pre_roll = 0; pre_roll < 2; pre_roll++) {
        lmb_bake_result *result =
            bake(&(lmb_bake_desc){.actors = &actor, .actor_count = 1, .pre_roll = 0.4 * pre_roll});
        pose before = pose_at(result->model, "bow", 59 / 60.0), last = pose_at(result->model, "bow", 1);
        expect_between(farthest_apart(before, last), 0, 0.05);
        expect_between(result->worst_error, 0, 1e-4);
        free(before.points);
        free(last.points);
        lmb_bake_result_destroy(result);
    }
    lmb_model_unref(model);
}

TEST(pre_roll_starts_the_bake_later_in_the_run) {
    lmb_model *sheet = sheet_model(NULL, 6), *tailed = tailed_model(NULL, 1, 4, 1);
    lmb_actor_desc actors[] = {flag_actor(sheet), tailed_actor(tailed)};
    for (int a = 0; a < 2; a++) {
        lmb_bake_desc desc = {.stage.world.wind = {4, 0, 1},
                              .actors = &actors[a],
                              .actor_count = 1,
                              .seconds = 0.5,
                              .pre_roll = a ? 2 : 0.75,
                              .form = LMB_BAKE_MORPHS};
        lmb_bake_result *result = bake(&desc);
        expect_between(worst_gap(&desc, NULL, result->model, NULL, 30), 0, 0.002 * result->size);
        desc.pre_roll = 0;
        expect(worst_gap(&desc, NULL, result->model, NULL, 1) > 0.02);
        lmb_bake_result_destroy(result);
    }
    lmb_model_unref(sheet);
    lmb_model_unref(tailed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_with_springs_loops_without_a_seam_and_keeps_its_travel),
        cmocka_unit_test(a_flag_without_a_clip_loops_in_either_form),
        cmocka_unit_test(two_hundred_spring_bones_reload_within_a_ten_thousandth_for_a_thousand_frames),
        cmocka_unit_test(a_clip_is_cut_or_repeated_to_fill_the_seconds),
        cmocka_unit_test(a_clip_that_is_no_cycle_ends_on_its_last_pose),
        cmocka_unit_test(pre_roll_starts_the_bake_later_in_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
