/* Both kinds of character beside three.js, call by call. */
#include "support/expect.h"
#include "support/files.h"
#include "support/flipbooks.h"
#include "support/random.h"
#include "support/transcript.h"
#include "support/twin.h"

enum { RUNS = 200, CALLS = 30, WORDS = 8 };

static const char *const words[WORDS + 1] = {"run",     "stand",    "jump", "attack", "crwalk",
                                             "crstand", "crattack", "wave", NULL};
static const lmb_walker_animations usual = {"run", "stand", "jump", "attack", "crwalk", "crstand", "crattack"};

static twin start_scripted(const lmb_walker_animations *animations) {
    return twin_start(
        &(twin_desc){.models = {flipbook_model(ALL_MOVES " wave1 wave2 wave3", -2, NULL),
                                flipbook_model(STAND_AND_RUN, 0, NULL), flipbook_model(ALL_MOVES, 0, NULL)},
                     .scale = 3,
                     .animations = animations});
}

/* The body has every word, since three.js throws for a clip that only the weapon has. A walker's have two frames or
 * more, since one gives NaN there. */
static twin start_random(const lmb_walker_animations *animations, unsigned run, uint64_t *seed) {
    twin_desc desc = {.scale = random_between(seed, 0.1f, 4), .animations = animations, .seed = run};
    for (unsigned p = 0; p <= run % 4; p++) {
        char names[FRAME_NAMES_SIZE] = "";
        for (uint32_t w = 0, first = random_below(seed, WORDS); w < WORDS; w++)
            if (!p || !w || random_below(seed, 4))
                add_random_frames(names, words[(first + w) % WORDS], animations ? 2 : 1, seed);
        desc.models[p] = flipbook_model(names, random_between(seed, -30, 5), NULL);
    }
    return twin_start(&desc);
}

/* Makes one of the calls that both kinds have, or none. */
static void random_switch(twin *pair, uint32_t weapon_count, uint64_t *seed) {
    uint32_t kind = random_below(seed, 12);
    if (kind < 2) twin_set_weapon(pair, random_below(seed, weapon_count + 1) - 1);
    if (kind == 2) twin_set_skin(pair, random_below(seed, TWIN_SKINS));
    if (kind == 3) twin_set_wireframe(pair, random_below(seed, 2));
    if (kind == 4) twin_set_animation(pair, words[random_below(seed, WORDS)]);
}

/* It starts with an animation, since three.js throws for a weapon that is set before one. */
static void wander_character(unsigned run) {
    uint64_t seed = run;
    twin pair = start_random(NULL, run, &seed);
    twin_set_animation(&pair, words[run % WORDS]);
    for (int call = 0; call < CALLS; call++) {
        random_switch(&pair, run % 4, &seed);
        uint32_t kind = random_below(&seed, 40);
        if (kind == 0) twin_set_animation(&pair, "unknown");
        if (kind == 1) twin_set_playback_rate(&pair, 0);
        if (kind > 35) twin_set_playback_rate(&pair, random_between(&seed, -1, 3));
        twin_update(&pair, (lmb_walker_controls){0}, random_time_step(&seed), 1);
    }
    twin_finish(&pair);
}

TEST(the_character_agrees_with_three_js) {
    twin pair = start_scripted(NULL);
    twin_update(&pair, (lmb_walker_controls){0}, 0.1, 1);
    twin_show_off(&pair, words);
    twin_finish(&pair);
    for (unsigned run = 1; run <= RUNS; run++) wander_character(run);
    transcript_verdict();
}

static void random_setting(twin *pair, uint64_t *seed) {
    lmb_walk_settings settings = lmb_walker_settings(pair->walker);
    double *amounts[] = {&settings.walk_speed, &settings.crouch_speed, &settings.front_acceleration,
                         &settings.back_acceleration, &settings.front_deceleration};
    uint32_t kind = random_below(seed, 36);
    if (kind < 5) *amounts[kind] = random_between(seed, 1, 900);
    if (kind == 5) settings.angular_speed = random_between(seed, -2, 9);
    if (kind == 6) settings.transition_frames = 1 + random_below(seed, 8);
    if (kind == 7) settings.speed = random_between(seed, -400, 400);
    if (kind == 8) settings.orientation = random_between(seed, -20, 20);
    if (kind == 9) twin_place(pair, random_vec3(seed, -100, 100));
    twin_set(pair, &settings);
}

static void wander_walker(unsigned run) {
    uint64_t seed = run;
    lmb_walker_animations animations = usual;
    if (run % 5 == 0) animations.crouch_attack = "";
    if (run % 7 == 0) animations.jump = "wave";
    twin pair = start_random(&animations, run, &seed);
    lmb_walker_controls controls = {0};
    bool *keys[] = {&controls.forward, &controls.backward, &controls.left,  &controls.right,
                    &controls.crouch,  &controls.jump,     &controls.attack};
    for (int call = 0; call < CALLS; call++) {
        random_switch(&pair, run % 4, &seed);
        random_setting(&pair, &seed);
        for (int k = 0; k < 7; k++)
            if (!random_below(&seed, *keys[k] ? 4 : 14)) *keys[k] = !*keys[k];
        twin_update(&pair, controls, random_time_step(&seed), 1);
    }
    twin_finish(&pair);
}

TEST(the_walker_agrees_with_three_js) {
    twin pair = start_scripted(&usual);
    twin_set_weapon(&pair, 0);
    twin_walk_about(&pair);
    twin_show_off(&pair, words);
    twin_finish(&pair);
    for (unsigned run = 1; run <= RUNS; run++) wander_walker(run);
    transcript_verdict();
}

/* If the header declared such a call, this name would clash with it. */
enum { lmb_walker_set_playback_rate = 4 };

TEST(a_walker_has_no_playback_rate_since_that_of_three_js_does_nothing) {
    twin pair = start_scripted(&usual);
    transcript_call("call", "\"setPlaybackRate\",%d", lmb_walker_set_playback_rate);
    twin_update(&pair, (lmb_walker_controls){.forward = true}, 0.03, 20);
    twin_finish(&pair);
    transcript_verdict();
}

int main(void) {
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_character_agrees_with_three_js),
        cmocka_unit_test(the_walker_agrees_with_three_js),
        cmocka_unit_test(a_walker_has_no_playback_rate_since_that_of_three_js_does_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
