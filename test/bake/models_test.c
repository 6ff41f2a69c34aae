/* Real models, baked, saved, validated, and played by three.js beside the live run. */
#include "baking.h"
#include "support/child.h"
#include "support/files.h"
#include "support/gltf_judges.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 20, SAMPLES = 6 };

static lmb_error error;
static const lmb_collider_desc FLOOR = {0};
static const lmb_soft_desc CAPE = {.kind = LMB_SOFT_CLOTH, .parts = (const char *[]){"Knight_Cape"}, .part_count = 1};

/* Node is slow to start, so the first tests leave their files for the last to judge. */
static struct {
    const char *paths[MOST_FILES];
    played_pose played[MOST_FILES * SAMPLES];
    pose live[MOST_FILES * SAMPLES];
    float allowed[MOST_FILES];
    size_t count;
} queue;

/* The error reported must be under `most` of the size, and three.js must stay within it. */
static lmb_bake_result *bake_and_submit(const char *name, const lmb_bake_desc *desc, const char *clip, float most) {
    lmb_bake_result *result = bake(desc);
    expect_that(result->worst_error <= most * result->size, "%s: %g of its size", name,
                result->worst_error / result->size);
    expect(result->simulated_count && result->mean_error <= result->worst_error);
    uint32_t index = 0;
    if (clip) expect_ok(lmb_model_find_clip(result->model, clip, &index, &error), &error);
    expect(result->clips[index].simulated);
    size_t file = queue.count++;
    queue.paths[file] = scratch_path(name);
    queue.allowed[file] = result->clips[index].worst_error + 1e-5f * result->size;
    expect_ok(lmb_model_save(result->model, queue.paths[file], NULL, NULL, &error), &error);
    int stride = (int)(lmb_clip_data(lmb_model_data(result->model)->clips[index])->duration * 60 - 1) / SAMPLES;
    lmb_stage *live = live_stage(desc, clip);
    for (size_t s = file * SAMPLES; s < queue.count * SAMPLES; s++) {
        advance(live, stride);
        queue.played[s] = (played_pose){.path = queue.paths[file], .clip = (int)index, .time = lmb_stage_time(live)};
        queue.live[s] = pose_of(live, desc->scale ? desc->scale : 1);
    }
    lmb_stage_destroy(live);
    return result;
}

static void submit(const char *name, const lmb_bake_desc *desc, const char *clip, float most) {
    lmb_bake_result_destroy(bake_and_submit(name, desc, clip, most));
}

static void submit_both_forms(const char *name, lmb_bake_desc desc, const char *clip, float most_for_bones) {
    char file[64];
    snprintf(file, sizeof file, "%s-bones.glb", name);
    submit(file, &desc, clip, most_for_bones);
    snprintf(file, sizeof file, "%s-morphs.glb", name);
    desc.form = LMB_BAKE_MORPHS;
    submit(file, &desc, clip, 0.002f);
}

/* As the tool simulates a lone model: a metre across, and scaled back. */
static lmb_bake_desc lone(lmb_actor_desc *actor) {
    lmb_stage *stage = playing_stage(actor->model, actor->clip);
    float size = lmb_bounds_size(lmb_actor_bounds(stage, lmb_stage_next_actor(stage, (lmb_actor_id){0})));
    lmb_stage_destroy(stage);
    actor->scale = 1 / size;
    return (lmb_bake_desc){.actors = actor, .actor_count = 1, .scale = 1.0 / actor->scale};
}

TEST(a_flag_and_a_dropped_jelly_bake_closely) {
    lmb_model *sheet = sheet_model(NULL, 12), *spot = load(shared_model("obj/spot/spot_control_mesh.obj"));
    lmb_actor_desc flag = flag_actor(sheet), jelly = {.model = spot, .position.y = 0.8f, .soft.kind = LMB_SOFT_JELLY};
    submit_both_forms("flag",
                      (lmb_bake_desc){.stage.world.wind = {5, 0, 1}, .actors = &flag, .actor_count = 1, .seconds = 1},
                      NULL, 0.05f);
    lmb_bake_desc drop = lone(&jelly);
    drop.colliders = &FLOOR;
    drop.collider_count = 1;
    drop.seconds = 1;
    submit_both_forms("jelly", drop, NULL, 0.01f);
    drop.fps = 15; /* The error between keys is in the report too. */
    submit("sparse.glb", &drop, NULL, 0.2f);
    lmb_model_unref(sheet);
    lmb_model_unref(spot);
}

TEST(the_fox_bakes_closely_with_flesh_a_spring_tail_or_a_rig) {
    lmb_model *fox = load(shared_model("gltf/Fox.glb"));
    lmb_actor_desc actor = {.model = fox, .clip = "Run", .soft.kind = LMB_SOFT_FLESH};
    lmb_bake_desc desc = lone(&actor);
    submit_both_forms("flesh", desc, "Run", 0.02f);
    actor.springs = (lmb_actor_springs_desc){.chains = &(lmb_bone_chain){.bone = "b_Tail01_012"}, .chain_count = 1};
    submit("flesh-and-tail.glb", &desc, "Run", 0.02f);
    actor.soft.kind = LMB_SOFT_NONE;
    submit("tail.glb", &desc, "Run", 1e-4f);
    desc.seconds = 2.5;
    submit("tail-repeated.glb", &desc, "Run", 1e-4f);
    actor = (lmb_actor_desc){fox, .clip = "Walk", .position.y = 0.3f, .scale = actor.scale, .soft.kind = LMB_SOFT_RIG};
    desc.colliders = &FLOOR;
    desc.collider_count = 1;
    desc.seconds = 1;
    submit("rig.glb", &desc, "Walk", 1e-4f);
    lmb_model_unref(fox);
}

TEST(an_md2_and_a_pod_bake_closely) {
    lmb_model *ogre = load(shared_model("md2/ogro/ogro.md2")), *man = load(shared_model("pod/man/man.pod"));
    lmb_soft_desc poked = {.kind = LMB_SOFT_POKE, .pokes = &(lmb_poke_desc){.time = 0.1}, .poke_count = 1};
    lmb_actor_desc actor = {.model = ogre, .clip = "run", .soft = poked};
    submit_both_forms("md2", lone(&actor), "run", 0.05f);
    actor = (lmb_actor_desc){.model = man, .soft.kind = LMB_SOFT_FLESH};
    lmb_bake_desc desc = lone(&actor);
    desc.seconds = 0.8;
    submit_both_forms("pod", desc, NULL, 0.02f);
    lmb_model_unref(ogre);
    lmb_model_unref(man);
}

static lmb_actor_id first_actor(const lmb_stage *stage) { return lmb_stage_next_actor(stage, (lmb_actor_id){0}); }

static void expect_rig_kept(const lmb_model *source, const lmb_bake_result *result, const char *simulated) {
    const lmb_model_desc *before = lmb_model_data(source), *after = lmb_model_data(result->model);
    assert_int_equal(after->clip_count, before->clip_count);
    assert_string_equal(after->source_json, before->source_json);
    for (uint32_t n = 0; n < before->node_count; n++) assert_string_equal(after->nodes[n].name, before->nodes[n].name);
    for (uint32_t c = 0; c < before->clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(before->clips[c]);
        assert_int_equal(result->clips[c].simulated, strcmp(clip->name, simulated) == 0);
        assert_string_equal(lmb_clip_data(after->clips[c])->name, clip->name);
        expect(lmb_clip_data(after->clips[c])->duration == clip->duration);
        expect(result->clips[c].simulated || after->clips[c] == before->clips[c]);
    }
}

/* The farthest that any vertex moves in one step of a fade from the middle of a clip to "Idle". */
static float fade_to_idle(lmb_stage *stage) {
    float farthest = 0;
    advance(stage, 20);
    expect_ok(lmb_actor_fade_to(stage, first_actor(stage), "Idle", 0.4, &error), &error);
    for (int s = 0; s < 30; s++) {
        pose before = pose_of(stage, 1);
        advance(stage, 1);
        pose after = pose_of(stage, 1);
        farthest = lmb_max(farthest, farthest_apart(before, after));
        free(before.points);
        free(after.points);
    }
    return farthest;
}

TEST(the_knights_cape_is_baked_for_one_clip_and_fades_into_the_other_75) {
    lmb_model *knight = load(shared_model("gltf/Knight.glb"));
    assert_int_equal(lmb_model_data(knight)->clip_count, 76);
    lmb_actor_desc actor = {.model = knight, .soft = CAPE, .travel.z = 2};
    lmb_bake_desc desc = lone(&actor);
    desc.clips = (const char *[]){"Running_A"};
    desc.clip_count = 1;
    for (desc.form = LMB_BAKE_BONES; desc.form <= LMB_BAKE_MORPHS; desc.form++) {
        bool bones = desc.form == LMB_BAKE_BONES;
        lmb_bake_result *result = bake_and_submit(bones ? "knight-bones.glb" : "knight-morphs.glb", &desc, "Running_A",
                                                  bones ? 0.01f : 0.002f);
        expect_rig_kept(knight, result, "Running_A");
        expect(result->added_bones <= 32 && result->added_bones + result->added_targets > 1);
        lmb_stage *plain = playing_stage(knight, "Running_A"), *baked = playing_stage(result->model, "Running_A");
        float usual = fade_to_idle(plain);
        expect_between(fade_to_idle(baked), 0, 1.5 * usual);
        expect_between(gap_between(plain, 1, baked), 0, 1e-5 * result->size);
        lmb_stage_destroy(plain);
        lmb_stage_destroy(baked);
        lmb_bake_result_destroy(result);
    }
    lmb_model_unref(knight);
}

TEST(the_cape_fades_into_idle_without_a_pop_in_three_js_too) {
    const char *judge = LIMBER_SOURCE_DIR "/test/judges/fade.js";
    assert_int_equal(
        run_to_end((const char *[]){"node", judge, "Running_A", "Idle", shared_model("gltf/Knight.glb"),
                                    scratch_path("knight-bones.glb"), scratch_path("knight-morphs.glb"), NULL}),
        0);
}

TEST(each_of_those_is_valid_and_plays_in_three_js_within_the_error_reported) {
    size_t count = queue.count;
    assert_int_equal(count, 17);
    expect_valid_gltfs(queue.paths, count);
    play_in_three_js(queue.played, count * SAMPLES);
    for (size_t s = 0; s < count * SAMPLES; s++) {
        const played_pose *played = &queue.played[s];
        float gap = farthest_apart(queue.live[s], (pose){played->vertices, played->vertex_count});
        expect_that(gap <= queue.allowed[s / SAMPLES], "%s at %g s: %g off, and %g was reported", played->path,
                    played->time, gap, queue.allowed[s / SAMPLES]);
        free(played->vertices);
        free(queue.live[s].points);
    }
}

TEST(clips_that_are_not_simulated_pose_as_they_did) {
    lmb_model *fox = load(shared_model("gltf/Fox.glb"));
    const lmb_soft_kind kinds[] = {LMB_SOFT_FLESH, LMB_SOFT_JELLY};
    for (int i = 0; i < 4; i++) {
        lmb_actor_desc actor = {.model = fox, .clip = "Walk", .soft.kind = kinds[i / 2]};
        lmb_bake_desc desc = lone(&actor), source = {.actors = &(lmb_actor_desc){.model = fox}, .actor_count = 1};
        desc.form = i % 2 ? LMB_BAKE_MORPHS : LMB_BAKE_BONES;
        desc.stage.world.disable_gravity = true;
        lmb_bake_result *result = bake(&desc);
        expect_rig_kept(fox, result, "Walk");
        expect_between(worst_gap(&source, "Run", result->model, "Run", 20), 0, 1e-5 * result->size);
        lmb_bake_result_destroy(result);
    }
    lmb_model_unref(fox);
}

TEST(a_vrms_own_springs_become_keys_and_do_not_swing_again) {
    lmb_model *vrm = load(shared_model("vrm/springbone-1.0/smoke_spring.vrm"));
    lmb_bake_desc desc = {.actors = &(lmb_actor_desc){.model = vrm}, .actor_count = 1, .seconds = 0.5};
    lmb_bake_result *result = bake(&desc);
    expect(result->keyed_joints > 0 && lmb_model_data(result->model)->springs.joint_count == 0);
    expect_between(worst_gap(&desc, NULL, result->model, NULL, 30), 0, 1e-4 * result->size);
    lmb_bake_result_destroy(result);
    lmb_model_unref(vrm);
}

int main(void) {
    require_shared_models();
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flag_and_a_dropped_jelly_bake_closely),
        cmocka_unit_test(the_fox_bakes_closely_with_flesh_a_spring_tail_or_a_rig),
        cmocka_unit_test(an_md2_and_a_pod_bake_closely),
        cmocka_unit_test(the_knights_cape_is_baked_for_one_clip_and_fades_into_the_other_75),
        cmocka_unit_test(the_cape_fades_into_idle_without_a_pop_in_three_js_too),
        cmocka_unit_test(each_of_those_is_valid_and_plays_in_three_js_within_the_error_reported),
        cmocka_unit_test(clips_that_are_not_simulated_pose_as_they_did),
        cmocka_unit_test(a_vrms_own_springs_become_keys_and_do_not_swing_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
