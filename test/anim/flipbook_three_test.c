/* Clips, the player and the blender beside three.js, call by call. */
#include "support/expect.h"
#include "support/files.h"
#include "support/flipbooks.h"
#include "support/random.h"
#include "support/transcript.h"

#include <string.h>

enum { RUNS = 200, CALLS = 50, MOST_VALUES = 2048 };

/* A flip-book model in a graph, with a player or a blender on it. */
typedef struct book {
    lmb_model *model;
    const lmb_model_desc *data;
    lmb_flipbook_output output;
    lmb_flipbook_player *player;
    lmb_flipbook_blender *blender;
} book;

static book open_book(const char *names, const lmb_flipbook_desc *desc) {
    book made = {.model = flipbook_model(names, 0, desc), .output.graph = lmb_graph_create(NULL, NULL)};
    made.data = lmb_model_data(made.model);
    lmb_node_id nodes[2];
    expect(lmb_model_instantiate(made.model, made.output.graph, (lmb_node_id){0}, NULL, nodes, NULL));
    made.output.node = nodes[FLIPBOOK_NODE];
    return made;
}

static void close_book(book *open) {
    lmb_flipbook_player_destroy(open->player);
    lmb_flipbook_blender_destroy(open->blender);
    lmb_graph_destroy(open->output.graph);
    lmb_model_unref(open->model);
}

static const lmb_mesh *mesh_of(const book *open) { return open->data->meshes[0].primitives[0].mesh; }

static void compare_weights(const book *open) {
    uint32_t count;
    const float *weights = lmb_node_weights(open->output.graph, open->output.node, &count);
    transcript_expect_floats("weights", weights, count);
}

static void compare_clips(lmb_clip *const *clips, uint32_t clip_count) {
    double values[MOST_VALUES];
    size_t count = 0;
    for (uint32_t c = 0; c < clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(clips[c]);
        for (const char *letter = clip->name; *letter; letter++) values[count++] = *letter;
        values[count++] = clip->duration;
        for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
            values[count++] = track->first_weight;
            for (uint32_t k = 0; k < track->key_count; k++) values[count++] = track->times[k];
            for (uint32_t k = 0; k < track->key_count; k++) values[count++] = track->values[k];
        }
    }
    transcript_expect("clips", values, count);
}

/* The clips are made anew, because a model renames one whose name is empty. */
static book start_player(const char *names, lmb_flipbook_desc desc, unsigned seed) {
    book open = open_book(names, &desc);
    lmb_clip *clips[MOST_FRAMES];
    lmb_flipbook_player_desc player = {.output = open.output, .clips = (const lmb_clip *const *)clips};
    expect(lmb_flipbook_create_clips(&desc, mesh_of(&open), clips, &player.clip_count, NULL));
    open.player = lmb_flipbook_player_create(&player, NULL);
    expect(open.player);
    transcript_start("player", seed);
    transcript_call("create", "%s,%.17g,%d", target_names_json(mesh_of(&open)), desc.fps, desc.no_loop);
    compare_clips(clips, player.clip_count);
    for (uint32_t c = 0; c < player.clip_count; c++) lmb_clip_unref(clips[c]);
    return open;
}

static void play_clip(book *open, const char *name, double fps) {
    expect(lmb_flipbook_player_play_as_three(open->player, name, fps, NULL));
    transcript_call("call", "\"playAnimation\",\"%s\",%.17g", name, fps);
    compare_weights(open);
}

static void turn_player(book *open, bool backward) {
    lmb_flipbook_player_set_backward(open->player, backward);
    transcript_call("call", "\"setDirection%s\"", backward ? "Backward" : "Forward");
}

static void update_player(book *open, double seconds, int times) {
    while (times--) {
        expect(lmb_flipbook_player_update(open->player, seconds, NULL));
        transcript_call("call", "\"updateAnimation\",%.17g", seconds);
        compare_weights(open);
        lmb_action_settings action = lmb_flipbook_player_data(open->player).settings;
        transcript_expect("action", (double[]){action.time, action.time_scale}, 2);
    }
}

static void script_player(bool no_loop) {
    book open = start_player(STAND_AND_RUN " two1 two2 three1 three2 three3 lone1 12 13",
                             (lmb_flipbook_desc){.fps = 10, .no_loop = no_loop}, 0);
    update_player(&open, 0.1, 1);
    play_clip(&open, "run", 6);
    update_player(&open, 0.0125, 5);
    turn_player(&open, true);
    update_player(&open, 0.0007, 30);
    expect(!lmb_flipbook_player_play_as_three(open.player, "fly", 1, NULL));
    transcript_call("refuse", "\"fly\"");
    const char *const names[] = {"stand", "two", "three", no_loop ? "two" : "lone"};
    for (int n = 0; n < 4; n++) {
        play_clip(&open, names[n], 0.1);
        update_player(&open, 0, 1);
        update_player(&open, 0.025, 20);
        turn_player(&open, n % 2);
    }
    close_book(&open);
}

/* A lone frame that does not loop has no length, and three.js divides by that. */
static void wander_player(unsigned run) {
    uint64_t seed = run;
    lmb_flipbook_desc desc = {.no_loop = run % 3 == 0, .fps = run % 2 ? 10 : random_between(&seed, 0.5f, 30)};
    char names[FRAME_NAMES_SIZE];
    random_frame_names(names, desc.no_loop ? 2 : 1, &seed);
    book open = start_player(names, desc, run);
    for (int call = 0; call < CALLS; call++) {
        uint32_t kind = call ? random_below(&seed, 10) : 0;
        const char *name = lmb_clip_data(open.data->clips[random_below(&seed, open.data->clip_count)])->name;
        if (kind == 0) play_clip(&open, name, random_between(&seed, -1, 8));
        if (kind == 1) turn_player(&open, random_below(&seed, 2));
        update_player(&open, random_time_step(&seed), 1);
    }
    close_book(&open);
}

TEST(clips_and_the_player_agree_with_three_js) {
    script_player(false);
    script_player(true);
    for (unsigned run = 1; run <= RUNS; run++) wander_player(run);
    transcript_verdict();
}

static book start_blender(const char *names, unsigned seed) {
    book open = open_book(names, NULL);
    open.blender = lmb_flipbook_blender_create(&(lmb_flipbook_blender_desc){.output = open.output}, NULL);
    expect(open.blender);
    transcript_start("blender", seed);
    transcript_call("create", "%s", target_names_json(mesh_of(&open)));
    return open;
}

static bool name_came_before(const lmb_flipbook_blender *blender, uint32_t index) {
    for (uint32_t a = 0; a < index; a++)
        if (!strcmp(lmb_flipbook_blender_name(blender, a), lmb_flipbook_blender_name(blender, index))) return true;
    return false;
}

static void update_blender(book *open, double seconds, int times) {
    while (times--) {
        expect(lmb_flipbook_blender_update(open->blender, seconds, NULL));
        transcript_call("call", "\"update\",%.17g", seconds);
        compare_weights(open);
        double values[MOST_VALUES];
        size_t count = 0;
        for (uint32_t a = 0; lmb_flipbook_blender_name(open->blender, a); a++) {
            if (name_came_before(open->blender, a)) continue;
            lmb_flipbook_blender_view view =
                lmb_flipbook_blender_data(open->blender, lmb_flipbook_blender_name(open->blender, a));
            const double seen[] = {
                view.start,           view.end,     view.settings.fps,     view.settings.duration, view.settings.time,
                view.settings.weight, view.playing, view.backward ? -1 : 1};
            memcpy(values + count, seen, sizeof seen);
            count += sizeof seen / sizeof *seen;
        }
        transcript_expect("animations", values, count);
    }
}

typedef enum blender_call {
    PLAY,
    STOP,
    FORWARD,
    BACKWARD,
    FPS,
    DURATION,
    WEIGHT,
    TIME,
    MIRROR,
    AUTO_CREATE
} blender_call;

static void call_blender(book *open, blender_call call, const char *name, double value) {
    static const char *const methods[] = {
        "playAnimation",   "stopAnimation",        "setAnimationDirectionForward", "setAnimationDirectionBackward",
        "setAnimationFPS", "setAnimationDuration", "setAnimationWeight",           "setAnimationTime"};
    lmb_flipbook_blender_settings settings = lmb_flipbook_blender_data(open->blender, name).settings;
    if (call == FPS) settings.fps = value;
    if (call == DURATION) settings.duration = value;
    if (call == WEIGHT) settings.weight = value;
    if (call == TIME) settings.time = value;
    if (call == MIRROR) settings.mirrored = value > 0;
    expect(lmb_flipbook_blender_set_settings(open->blender, name, &settings, NULL));
    if (call == PLAY) lmb_flipbook_blender_play(open->blender, name);
    if (call == STOP) lmb_flipbook_blender_stop(open->blender, name);
    if (call == FORWARD || call == BACKWARD) lmb_flipbook_blender_set_backward(open->blender, name, call == BACKWARD);
    if (call == AUTO_CREATE) {
        expect(lmb_flipbook_blender_add_by_names(open->blender, NULL, 0, value, NULL));
        transcript_call("call", "\"autoCreateAnimations\",%.17g", value);
    } else if (call == MIRROR) {
        transcript_call("mirror", "\"%s\",%d", name, settings.mirrored);
    } else {
        transcript_call("call", "\"%s\",\"%s\",%.17g", methods[call], name, value);
    }
}

static void add_range(book *open, const char *name, uint32_t start, uint32_t end, double fps) {
    expect(lmb_flipbook_blender_add(open->blender, name, start, end, fps, NULL));
    transcript_call("call", "\"createAnimation\",\"%s\",%u,%u,%.17g", name, start, end, fps);
}

static void script_blender(void) {
    static const struct {
        blender_call call;
        const char *name;
        double value;
    } script[] = {{AUTO_CREATE, "", 6}, {PLAY, "run", 0},     {PLAY, "stand", 0},     {WEIGHT, "run", 0.3},
                  {BACKWARD, "run", 0}, {MIRROR, "stand", 1}, {FPS, "run", 20},       {DURATION, "stand", 0.4},
                  {TIME, "stand", 9},   {STOP, "run", 0},     {PLAY, "__default", 0}, {PLAY, "fly", 0}};
    book open = start_blender(STAND_AND_RUN, 0);
    for (size_t step = 0; step < sizeof script / sizeof *script; step++) {
        call_blender(&open, script[step].call, script[step].name, script[step].value);
        update_blender(&open, 0.1, 12);
    }
    close_book(&open);
}

/* Every range has at least two frames, since one gives NaN in three.js. */
static void wander_blender(unsigned run) {
    uint64_t seed = run;
    char names[FRAME_NAMES_SIZE];
    random_frame_names(names, 2, &seed);
    book open = start_blender(names, run);
    uint32_t target_count = lmb_mesh_morphs(mesh_of(&open))->target_count;
    if (run % 4) call_blender(&open, AUTO_CREATE, "", random_between(&seed, 1, 20));
    for (int step = 0; step < CALLS; step++) {
        uint32_t count = 0;
        while (lmb_flipbook_blender_name(open.blender, count)) count++;
        const char *name = lmb_flipbook_blender_name(open.blender, random_below(&seed, count + 1));
        blender_call call = step < 3 ? PLAY : (blender_call)random_below(&seed, AUTO_CREATE);
        double value = random_between(&seed, call == FPS || call == DURATION ? 0.1f : -1, call == FPS ? 30 : 2);
        call_blender(&open, call, name ? name : "unknown", value);
        if (!random_below(&seed, 16)) {
            uint32_t end = 1 + random_below(&seed, target_count - 1), start = random_below(&seed, end);
            add_range(&open, step % 2 ? "range" : "stand", start, end, random_between(&seed, 1, 20));
        }
        update_blender(&open, random_time_step(&seed), 1);
    }
    close_book(&open);
}

TEST(the_blender_agrees_with_three_js) {
    script_blender();
    for (unsigned run = 1; run <= RUNS; run++) wander_blender(run);
    transcript_verdict();
}

int main(void) {
    require_node_judges();
    const struct CMUnitTest tests[] = {cmocka_unit_test(clips_and_the_player_agree_with_three_js),
                                       cmocka_unit_test(the_blender_agrees_with_three_js)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
