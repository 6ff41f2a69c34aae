/* Bad descs, limits, cancelling, and memory that runs out. */
#include "baking.h"
#include "support/watch.h"

static lmb_error error;

TEST(a_bad_field_is_refused_by_name) {
    lmb_model *model = tailed_model(NULL, 1, 2, 1);
    lmb_actor_desc actors[] = {tailed_actor(model), tailed_actor(model)};
    const char *clips[] = {"gallop"};
    const struct {
        lmb_bake_desc desc;
        const char *text;
    } cases[] = {{{.seconds = -1}, "seconds"},         {{.fps = NAN}, "fps"},
                 {{.pre_roll = INFINITY}, "pre_roll"}, {{.form = (lmb_bake_form)2}, "form"},
                 {{.tolerance = -1}, "tolerance"},     {{.scale = -1}, "scale"},
                 {{.collider_count = 1}, "colliders"}, {{.clips = clips, .clip_count = 1}, "single actor"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        lmb_bake_desc desc = cases[i].desc;
        desc.actors = actors;
        desc.actor_count = 2;
        expect_error(lmb_bake(&desc, &error), &error, LMB_ERROR_ARGUMENT, cases[i].text);
    }
    lmb_bake_desc unknown = {.actors = actors, .actor_count = 1, .clips = clips, .clip_count = 1};
    expect_error(lmb_bake(&unknown, &error), &error, LMB_ERROR_NOT_FOUND, "walk");
    expect_error(lmb_bake(&(lmb_bake_desc){0}, &error), &error, LMB_ERROR_ARGUMENT, "nothing to bake");
    expect_error(lmb_bake(NULL, &error), &error, LMB_ERROR_ARGUMENT, "NULL");
    lmb_model_unref(model);
}

TEST(a_bake_past_a_limit_is_refused_before_it_takes_the_memory) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_model *sheet = sheet_model(watched.context, 40);
    lmb_actor_desc flag = flag_actor(sheet);
    const struct {
        lmb_bake_desc desc;
        const char *text;
    } cases[] = {{{.seconds = 1e9}, "(baked_frames)"},
                 {{.pre_roll = 1e6}, "(baked_frames)"},
                 {{.seconds = 1e5, .fps = 1}, "(baked_frames)"},
                 {{.limits.baked_frames = 100}, "(baked_frames) is 100"},
                 {{.bone_count = 257}, "(bones) is 256"},
                 {{.seconds = 3000}, "(baked_bytes)"},
                 {{.limits.baked_bytes = 1000}, "(baked_bytes) is 1000"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        lmb_bake_desc desc = cases[i].desc;
        desc.stage.context = watched.context;
        desc.actors = &flag;
        desc.actor_count = 1;
        expect_error(lmb_bake(&desc, &error), &error, LMB_ERROR_LIMIT, cases[i].text);
    }
    expect(watched.peak_bytes < 16 << 20);
    lmb_model_unref(sheet);
    watch_finish(&watched);
}

typedef struct small_scene {
    lmb_actor_desc actors[3];
    lmb_bake_desc desc;
    int calls, cancel_at;
} small_scene;

static bool count_down(void *user, const char *activity, double fraction) {
    small_scene *scene = user;
    expect(*activity && fraction >= 0 && fraction <= 1);
    return ++scene->calls != scene->cancel_at;
}

static void start_scene(small_scene *scene, lmb_bake_form form) {
    *scene =
        (small_scene){.actors = {flag_actor(sheet_model(NULL, 2)),
                                 tailed_actor(tailed_model(NULL, 1, 2, 1)),
                                 {box_model(NULL, 1), .position.x = 3, .soft = {LMB_SOFT_JELLY, .cell_size = 0.5f}}}};
    scene->desc = (lmb_bake_desc){.stage.world = {.wind.z = 9, .substeps = 2},
                                  .actors = scene->actors,
                                  .actor_count = 3,
                                  .seconds = 0.05,
                                  .form = form,
                                  .bone_count = 3,
                                  .progress = count_down,
                                  .progress_user = scene};
}

static void end_scene(small_scene *scene) {
    for (int a = 0; a < 3; a++) lmb_model_unref(scene->actors[a].model);
}

static bool attempt(const lmb_context *context, void *data, lmb_error *why) {
    small_scene *scene = data;
    scene->desc.stage.context = context;
    scene->calls = 0;
    lmb_bake_result *result = lmb_bake(&scene->desc, why);
    bool baked = result != NULL;
    lmb_bake_result_destroy(result);
    return baked;
}

TEST(cancelling_at_any_point_fails_and_leaks_nothing) {
    for (lmb_bake_form form = LMB_BAKE_BONES; form <= LMB_BAKE_MORPHS; form++) {
        small_scene scene;
        start_scene(&scene, form);
        watch watched;
        watch_start(&watched, NULL);
        expect_ok(attempt(watched.context, &scene, &error), &error);
        expect(scene.calls >= 6);
        for (scene.cancel_at = scene.calls; scene.cancel_at > 0; scene.cancel_at--) {
            expect_error(attempt(watched.context, &scene, &error), &error, LMB_ERROR_SYSTEM, "cancelled");
            assert_int_equal(scene.calls, scene.cancel_at);
        }
        watch_finish(&watched);
        end_scene(&scene);
    }
}

TEST(each_refused_allocation_fails_cleanly) {
    for (lmb_bake_form form = LMB_BAKE_BONES; form <= LMB_BAKE_MORPHS; form++) {
        small_scene scene;
        start_scene(&scene, form);
        expect_survives_each_refusal(attempt, &scene);
        end_scene(&scene);
    }
}

TEST(a_cut_that_is_refused_memory_fails_the_bake) {
    small_scene scene;
    start_scene(&scene, LMB_BAKE_BONES);
    scene.desc.actor_count = 1;
    scene.actors->soft.cuts = &(lmb_cut_desc){0.02, {{{0.1f, -2, -1}, {0.1f, 2, -1}, {0.1f, 2, 1}, {0.1f, -2, 1}}}};
    scene.actors->soft.cut_count = 1;
    expect_survives_each_refusal(attempt, &scene);
    end_scene(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_field_is_refused_by_name),
        cmocka_unit_test(a_bake_past_a_limit_is_refused_before_it_takes_the_memory),
        cmocka_unit_test(cancelling_at_any_point_fails_and_leaks_nothing),
        cmocka_unit_test(each_refused_allocation_fails_cleanly),
        cmocka_unit_test(a_cut_that_is_refused_memory_fails_the_bake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
