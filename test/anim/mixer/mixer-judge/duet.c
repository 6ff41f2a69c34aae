#include "duet.h"

#include "support/files.h"
#include "support/random.h"
#include "support/transcript.h"

#include <stdio.h>
#include <string.h>

enum { MOST_NODES = 128, MOST_WEIGHTS = 64, MOST_KEYS = 5, LIST_SIZE = 1024 };
enum { MADE_NODES = 3, MADE_WEIGHTS = 3, MADE_CLIPS = 4 };

duet both;
lmb_error error;

static lmb_mixer_desc target;
static lmb_node_id nodes[MOST_NODES];
static lmb_transform transforms[MOST_NODES];
static float made_values[MADE_NODES][MADE_WEIGHTS];
static lmb_weights made_weights[MADE_NODES];
static const lmb_clip *made_clips[MADE_CLIPS], *const *clips;
static const lmb_model_desc *loaded;

static void create_mixer(uint32_t clip_count) {
    both = (duet){.mixer = lmb_mixer_create(&target, &error), .clip_count = clip_count};
    expect_ok(both.mixer, &error);
    transcript_call("create", "%s", "");
}

void start_on_model(const char *file, const lmb_model *model, unsigned seed) {
    loaded = lmb_model_data(model);
    target =
        (lmb_mixer_desc){.node_count = loaded->node_count, .graph = lmb_graph_create(NULL, &error), .nodes = nodes};
    expect(target.graph && target.node_count <= MOST_NODES);
    expect_ok(lmb_model_instantiate(model, target.graph, (lmb_node_id){0}, NULL, nodes, &error), &error);
    clips = loaded->clips;
    transcript_start("mixer", seed);
    transcript_call("load", "\"%s\"", shared_model(file));
    create_mixer(loaded->clip_count);
}

static const char *listed(char text[LIST_SIZE], const void *floats, size_t count) {
    for (size_t i = 0, used = 0; i < count; i++)
        used += (size_t)snprintf(text + used, LIST_SIZE - used, "%s%.17g", i ? "," : "", ((const float *)floats)[i]);
    return text;
}

static lmb_track random_track(uint64_t *random, uint32_t node, lmb_channel channel, float *times, float *values) {
    lmb_track track = {.node = node, .channel = channel, .times = times, .values = values};
    track.interpolation = random_below(random, 4) ? LMB_LINEAR : LMB_STEP;
    track.key_count = 1 + random_below(random, MOST_KEYS);
    track.first_weight = random_below(random, MADE_WEIGHTS);
    track.weight_count = 1 + random_below(random, MADE_WEIGHTS - track.first_weight);
    size_t width = channel == LMB_CHANNEL_WEIGHTS ? track.weight_count : channel == LMB_CHANNEL_ROTATION ? 4 : 3;
    for (uint32_t k = 0; k < track.key_count; k++) {
        times[k] = (k ? times[k - 1] : -0.125f) + 0.125f * (float)(1 + random_below(random, 4));
        lmb_quat turn = random_rotation(random);
        memcpy(values + k * width, &turn, width * sizeof *values);
        for (size_t i = 0; width != 4 && i < width; i++) values[k * width + i] *= 3;
    }
    char text[2][LIST_SIZE];
    transcript_call("addTrack", "%u,%d,%d,%u,[%s],[%s]", node, channel, track.interpolation, track.first_weight,
                    listed(text[0], times, track.key_count), listed(text[1], values, track.key_count * width));
    return track;
}

static const lmb_clip *random_clip(uint64_t *random) {
    lmb_track tracks[4 * MADE_NODES];
    float times[4 * MADE_NODES][MOST_KEYS], values[4 * MADE_NODES][4 * MOST_KEYS];
    lmb_clip_desc desc = {.tracks = tracks};
    desc.duration = random_below(random, 2) ? 0.25 * (1 + random_below(random, 6)) : random_between(random, 0.1f, 2);
    transcript_call("addClip", "%.17g", desc.duration);
    for (uint32_t t = 0; t < 4 * MADE_NODES; t++)
        if (random_below(random, 3))
            tracks[desc.track_count++] = random_track(random, t / 4, t % 4, times[t], values[t]);
    lmb_clip *clip = lmb_clip_create(&desc, &error);
    expect_ok(clip, &error);
    return clip;
}

void start_on_random_clips(unsigned seed, uint64_t *random) {
    transcript_start("mixer", seed);
    for (uint32_t n = 0; n < MADE_NODES; n++) {
        transforms[n].position = random_vec3(random, -2, 2);
        transforms[n].rotation = random_rotation(random);
        transforms[n].scale = random_vec3(random, 0.5f, 2);
        for (uint32_t w = 0; w < MADE_WEIGHTS; w++) made_values[n][w] = random_between(random, 0, 1);
        made_weights[n] = (lmb_weights){made_values[n], MADE_WEIGHTS};
        char text[2][LIST_SIZE];
        transcript_call("addNode", "[%s],[%s]", listed(text[0], &transforms[n], 10),
                        listed(text[1], made_values[n], MADE_WEIGHTS));
    }
    for (uint32_t c = 0; c < MADE_CLIPS; c++) made_clips[c] = random_clip(random);
    clips = made_clips;
    target = (lmb_mixer_desc){.node_count = MADE_NODES, .transforms = transforms, .weights = made_weights};
    create_mixer(MADE_CLIPS);
}

void finish(void) {
    lmb_mixer_destroy(both.mixer);
    lmb_graph_destroy(target.graph);
    for (uint32_t c = 0; clips == made_clips && c < MADE_CLIPS; c++) lmb_clip_unref(clips[c]);
}

static void fill_place(uint32_t place, lmb_action_desc desc) {
    if (place < both.action_count) {
        lmb_mixer_remove(both.mixer, both.actions[place]);
        transcript_call("remove", "%u", place);
    } else {
        both.action_count++;
    }
    expect_ok(lmb_mixer_add(both.mixer, &desc, &both.actions[place], &error), &error);
}

void add(uint32_t place, uint32_t clip) {
    fill_place(place, (lmb_action_desc){.clip = clips[clip]});
    transcript_call("add", "%u,%u", place, clip);
}

void add_additive(uint32_t place, uint32_t clip, uint32_t reference, double time) {
    lmb_clip *differences = lmb_clip_create_additive(clips[clip], clips[reference], time, &error);
    expect_ok(differences, &error);
    fill_place(place, (lmb_action_desc){.clip = differences, .additive = true});
    lmb_clip_unref(differences);
    transcript_call("addAdditive", "%u,%u,%u,%.17g", place, clip, reference, time);
}

lmb_action_settings settings_of(uint32_t action) { return lmb_action_data(both.mixer, both.actions[action]).settings; }

void set(uint32_t action, lmb_action_settings to) {
    expect_ok(lmb_action_set_settings(both.mixer, both.actions[action], &to, &error), &error);
    transcript_call("set", "%u,%.17g,%.17g,%.17g,%d,%u,%d,%d,%d", action, to.time, to.time_scale, to.weight, to.loop,
                    to.repetitions, to.paused, to.enabled, to.hold_last_frame);
}

void play(uint32_t action) {
    expect_ok(lmb_action_play(both.mixer, both.actions[action], &error), &error);
    transcript_call("act", "%u,\"play\"", action);
}

void fade(uint32_t action, double from, double to, double seconds) {
    expect_ok(lmb_action_fade(both.mixer, both.actions[action], from, to, seconds, &error), &error);
    transcript_call("act", "%u,\"_scheduleFading\",%.17g,%.17g,%.17g", action, seconds, from, to);
}

void cross_fade(uint32_t from, uint32_t to, double seconds, bool warp) {
    expect_ok(lmb_action_cross_fade(both.mixer, both.actions[from], both.actions[to], seconds, warp, &error), &error);
    transcript_call("actWith", "%u,\"crossFadeTo\",%u,%.17g,%s", from, to, seconds, warp ? "true" : "false");
}

static void compare_nodes(void) {
    float weights[MOST_WEIGHTS];
    uint32_t count = 0;
    for (uint32_t n = 0; target.graph && n < target.node_count; n++) {
        transforms[n] = lmb_node_transform(target.graph, nodes[n]);
        uint32_t more = 0;
        const float *own = loaded->nodes[n].mesh == LMB_NONE ? NULL : lmb_node_weights(target.graph, nodes[n], &more);
        expect(count + more <= MOST_WEIGHTS);
        for (uint32_t w = 0; w < more; w++) weights[count++] = own[w];
    }
    transcript_expect_floats("transforms", (const float *)transforms, (size_t)10 * target.node_count);
    transcript_expect_floats("weights", target.graph ? weights : (const float *)made_values,
                             target.graph ? count : MADE_NODES * MADE_WEIGHTS);
}

static void compare_actions(void) {
    double states[1 + 8 * MOST_ACTIONS] = {lmb_mixer_time(both.mixer)}, *next = states + 1;
    for (uint32_t a = 0; a < both.action_count; a++, next += 8) {
        lmb_action_view view = lmb_action_data(both.mixer, both.actions[a]);
        double state[8] = {
            view.settings.time,        view.settings.time_scale, view.settings.weight,  view.effective_weight,
            view.effective_time_scale, view.settings.paused,     view.settings.enabled, view.playing};
        memcpy(next, state, sizeof state);
    }
    transcript_expect("states", states, (size_t)(next - states));
}

static void compare_events(void) {
    uint32_t count = 0;
    double values[MOST_ACTIONS][3] = {0};
    for (lmb_action_event event; lmb_mixer_event(both.mixer, count, &event); count++) {
        uint32_t a = 0;
        while (a < both.action_count && memcmp(&both.actions[a], &event.action, sizeof *both.actions) != 0) a++;
        memcpy(values[count], (double[]){event.kind, a, event.count}, sizeof *values);
    }
    transcript_expect("events", (const double *)values, (size_t)3 * count);
}

void update(double seconds) {
    expect_ok(lmb_mixer_update(both.mixer, seconds, &error), &error);
    transcript_call("update", "%.17g", seconds);
    compare_actions();
    compare_events();
    compare_nodes();
}
