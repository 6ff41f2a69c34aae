#include "duet.h"
#include "support/files.h"
#include "support/random.h"
#include "support/transcript.h"

#include <limber/io.h>

/* Three clips of each model: two gaits, and one to lay over them. The robot's last also moves its face. */
static struct {
    const char *file, *clips[3];
    lmb_model *model;
} cast[] = {{"gltf/Fox.glb", {"Walk", "Run", "Survey"}, NULL},
            {"gltf/RobotExpressive.glb", {"Walking", "Running", "Dance"}, NULL}};

enum { CAST = sizeof cast / sizeof *cast, WALK = 0, RUN, OTHER };

static uint32_t clip_of(size_t who, int role) {
    uint32_t index;
    expect_ok(lmb_model_find_clip(cast[who].model, cast[who].clips[role], &index, &error), &error);
    return index;
}

static void start_with_three_clips(size_t who, unsigned run) {
    start_on_model(cast[who].file, cast[who].model, run);
    for (int role = WALK; role <= OTHER; role++) add((uint32_t)role, clip_of(who, role));
}

static void updates(int count, double seconds) {
    for (int i = 0; i < count; i++) update(seconds);
}

TEST(cross_fades_agree_with_and_without_warping) {
    for (unsigned run = 0; run < 2 * CAST; run++) {
        start_with_three_clips(run / 2, run);
        play(WALK);
        updates(10, 1.0 / 30);
        play(RUN);
        cross_fade(WALK, RUN, 0.5, run % 2);
        updates(20, 1.0 / 30);
        expect(!settings_of(WALK).enabled);
        play(OTHER);
        cross_fade(RUN, OTHER, 0.4, run % 2);
        updates(5, 1.0 / 30);
        cross_fade(OTHER, RUN, 0.3, run % 2);
        updates(12, 1.0 / 30);
        finish();
    }
    transcript_verdict();
}

TEST(additive_layers_agree_over_a_blend_and_over_the_rest_pose) {
    for (unsigned who = 0; who < CAST; who++) {
        start_with_three_clips(who, who);
        add_additive(3, clip_of(who, OTHER), clip_of(who, OTHER), 0);
        add_additive(4, clip_of(who, RUN), clip_of(who, WALK), 0.3);
        play(3);
        updates(10, 0.07);
        play(WALK);
        play(4);
        fade(4, 0, 0.6, 0.5);
        updates(10, 0.07);
        play(RUN);
        cross_fade(WALK, RUN, 0.6, true);
        fade(3, 1, 0, 0.9);
        updates(20, 0.07);
        finish();
    }
    transcript_verdict();
}

TEST(each_loop_mode_agrees_in_both_directions_held_or_not) {
    for (unsigned run = 0; run < 12 * CAST; run++) {
        start_with_three_clips(run / 12, run);
        lmb_action_settings settings = settings_of(RUN);
        settings.loop = run % 3;
        settings.hold_last_frame = run / 3 % 2;
        settings.time_scale = run / 6 % 2 ? -1 : 1;
        settings.time = run / 6 % 2 ? 0.6 : 0;
        settings.repetitions = 3;
        set(RUN, settings);
        play(RUN);
        updates(28, 0.17);
        expect(settings.hold_last_frame ? settings_of(RUN).paused : !settings_of(RUN).enabled);
        finish();
    }
    transcript_verdict();
}

/* Half are eighths, which land exactly on keys and on the ends of clips and fades. */
static double random_number(uint64_t *random, float low, float high) {
    double value = random_between(random, low, high);
    return random_below(random, 2) ? round(8 * value) / 8 : value * 0.999;
}

static void add_at_random(uint64_t *random, uint32_t place) {
    uint32_t clip = random_below(random, both.clip_count), reference = random_below(random, both.clip_count);
    if (random_below(random, 4))
        add(place, clip);
    else
        add_additive(place, clip, reference, random_number(random, 0, 1));
    if (random_below(random, 3)) play(place);
}

static void set_at_random(uint64_t *random, uint32_t action) {
    lmb_action_settings settings = settings_of(action);
    if (!random_below(random, 4)) settings.time = random_number(random, -0.5f, 2);
    if (!random_below(random, 3)) settings.time_scale = random_number(random, -2, 3);
    if (!random_below(random, 2)) settings.weight = random_number(random, -0.1f, 1.5f);
    if (!random_below(random, 2)) settings.loop = random_below(random, 3);
    if (!random_below(random, 3)) settings.repetitions = random_below(random, 5) - 1;
    settings.paused = !random_below(random, 8);
    settings.enabled = random_below(random, 8);
    settings.hold_last_frame = random_below(random, 2);
    set(action, settings);
}

static void call_without_arguments(uint64_t *random, uint32_t action) {
    static const struct {
        const char *name;
        void (*call)(lmb_mixer *, lmb_action_id);
    } calls[] = {{"stop", lmb_action_stop},
                 {"reset", lmb_action_reset},
                 {"stopFading", lmb_action_stop_fading},
                 {"stopWarping", lmb_action_stop_warping}};
    uint32_t which = random_below(random, 4);
    calls[which].call(both.mixer, both.actions[action]);
    transcript_call("act", "%u,\"%s\"", action, calls[which].name);
}

/* three.js has no answer for a warp at time scale 0. */
static bool can_warp(uint32_t action) { return fabs(settings_of(action).time_scale) > 1e-3; }

static void call_at_random(uint64_t *random) {
    uint32_t a = random_below(random, both.action_count), b = random_below(random, both.action_count);
    double seconds = random_number(random, 0, 1), from = random_number(random, 0, 1), to = random_number(random, -1, 2);
    uint32_t kind = random_below(random, 48);
    if (kind < 10) {
        play(a);
    } else if (kind < 20) {
        set_at_random(random, a);
    } else if (kind < 27) {
        call_without_arguments(random, a);
    } else if (kind < 31) {
        fade(a, from, to < 0 ? 0 : to, seconds);
    } else if (kind < 36) {
        cross_fade(a, b, seconds, kind % 2 && can_warp(a) && can_warp(b));
    } else if (kind < 39 && can_warp(a)) {
        expect_ok(lmb_action_warp(both.mixer, both.actions[a], from, to, seconds, &error), &error);
        transcript_call("act", "%u,\"warp\",%.17g,%.17g,%.17g", a, from, to, seconds);
    } else if (kind < 41) {
        expect_ok(lmb_action_start_at(both.mixer, both.actions[a], lmb_mixer_time(both.mixer) + to, &error), &error);
        transcript_call("act", "%u,\"startAt\",%.17g", a, lmb_mixer_time(both.mixer) + to);
    } else if (kind < 43) {
        expect_ok(lmb_action_sync(both.mixer, both.actions[a], both.actions[b], &error), &error);
        transcript_call("actWith", "%u,\"syncWith\",%u", a, b);
    } else if (kind < 45) {
        expect_ok(lmb_mixer_set_time_scale(both.mixer, to, &error), &error);
        transcript_call("setTimeScale", "%.17g", to);
    } else if (kind < 47) {
        add_at_random(random, a);
    } else if (a == b) {
        lmb_mixer_stop_all(both.mixer);
        transcript_call("stopAll", "%s", "");
    }
}

static void play_at_random(uint64_t *random, int update_count) {
    for (uint32_t place = 0, count = 2 + random_below(random, MOST_ACTIONS - 1); place < count; place++)
        add_at_random(random, place);
    for (int i = 0; i < update_count; i++) {
        for (uint32_t calls = random_below(random, 4); calls > 0; calls--) call_at_random(random);
        update(random_below(random, 8) ? random_number(random, 0, 0.3f) : random_number(random, -2, 6));
    }
    finish();
}

TEST(random_calls_and_steps_agree_on_random_clips) {
    for (unsigned seed = 0; seed < 250; seed++) {
        uint64_t random = seed;
        start_on_random_clips(seed, &random);
        play_at_random(&random, 40);
    }
    transcript_verdict();
}

TEST(random_calls_and_steps_agree_on_the_fox_and_the_robot) {
    for (unsigned seed = 0; seed < 100 * CAST; seed++) {
        uint64_t random = seed;
        start_on_model(cast[seed % CAST].file, cast[seed % CAST].model, seed);
        play_at_random(&random, 16);
    }
    transcript_verdict();
}

int main(void) {
    require_shared_models();
    require_node_judges();
    for (size_t who = 0; who < CAST; who++) {
        cast[who].model = lmb_model_load(shared_model(cast[who].file), &(lmb_load_desc){.skip_pixels = true}, &error);
        expect_ok(cast[who].model, &error);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cross_fades_agree_with_and_without_warping),
        cmocka_unit_test(additive_layers_agree_over_a_blend_and_over_the_rest_pose),
        cmocka_unit_test(each_loop_mode_agrees_in_both_directions_held_or_not),
        cmocka_unit_test(random_calls_and_steps_agree_on_random_clips),
        cmocka_unit_test(random_calls_and_steps_agree_on_the_fox_and_the_robot),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    for (size_t who = 0; who < CAST; who++) lmb_model_unref(cast[who].model);
    return failed;
}
