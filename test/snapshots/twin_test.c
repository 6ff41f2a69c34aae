/* Any state that a snapshot forgets makes a twin drift from the stage that it was restored from. */
#include "random_scene.h"
#include "support/random.h"

#include <stdlib.h>

enum { FRAMES = 150 };

/* Frames of uneven length, so that saves fall between steps. */
static void play(random_scene *scene, int frame) {
    uint64_t seed = scene->seed + (uint64_t)frame;
    double share = scene->seed % 2 ? random_between(&seed, 0.2f, 1.8f) : 1;
    expect_ok(lmb_stage_update(scene->stage, share * scene->step_seconds, &error), &error);
}

static void advance(random_scene *scene, int from, int to) {
    for (int frame = from; frame < to; frame++) {
        random_scene_meddle(scene, frame);
        play(scene, frame);
    }
}

static void restore_with_guest(const random_scene *scene, snapshot saved) {
    if (lmb_stage_restore(scene->stage, saved.bytes, saved.size, &error)) return;
    lmb_actor_id guest = find_actor(scene->stage, "guest");
    expect_that(error.code == LMB_ERROR_NOT_FOUND || guest.generation, "seed %d: %s", (int)scene->seed, error.message);
    guest.generation ? lmb_stage_remove(scene->stage, guest) : random_scene_add_guest(scene);
    expect_that(lmb_stage_restore(scene->stage, saved.bytes, saved.size, &error), "seed %d: %s", (int)scene->seed,
                error.message);
}

static void expect_alike(const random_scene *scene, const random_scene *twin, bool shown, int frame, int saved_at) {
    snapshot one = save(scene->stage), other = save(twin->stage);
    size_t at = 32; /* After the header. */
    while (at < one.size && at < other.size && one.bytes[at] == other.bytes[at]) at++;
    expect_that(at == one.size && at == other.size,
                "seed %d: saved in frame %d, it differs in frame %d at byte %zu of %zu", (int)scene->seed, saved_at,
                frame, at, one.size);
    free(one.bytes);
    free(other.bytes);
    expect_that(!shown || hash_shown(scene->stage) == hash_shown(twin->stage),
                "seed %d: saved in frame %d, it looks different in frame %d", (int)scene->seed, saved_at, frame);
}

static void follow(const props *all, uint64_t seed) {
    random_scene scene = random_scene_make(all, seed, NULL), twin = random_scene_make(all, seed, NULL);
    for (int frame = 0; frame < FRAMES;) {
        /* The twin is left behind, or runs ahead on other input. */
        int gap = (int)random_below(&seed, 25), saved_at = frame + gap;
        advance(&scene, frame, saved_at);
        advance(&twin, 1000 + frame, 1000 + frame + (int)random_below(&seed, 12));
        bool pending = random_below(&seed, 2);
        if (pending) random_scene_meddle(&scene, 2000 + saved_at);
        snapshot saved = save(scene.stage);
        restore_with_guest(&twin, saved);
        free(saved.bytes);
        expect_alike(&scene, &twin, !pending, saved_at, saved_at);
        for (frame = saved_at; frame < saved_at + 14; frame++) {
            advance(&scene, frame, frame + 1);
            advance(&twin, frame, frame + 1);
            expect_alike(&scene, &twin, true, frame + 1, saved_at);
        }
    }
    lmb_stage_destroy(scene.stage);
    lmb_stage_destroy(twin.stage);
}

TEST(a_twin_restored_at_any_frame_of_a_random_scene_follows_it_to_the_bit) {
    props all = props_make();
    int first = setting("LIMBER_FIRST_SEED", 0), count = setting("LIMBER_SCENES", 24);
    for (int seed = first; seed < first + count; seed++) follow(&all, (uint64_t)seed);
    props_free(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_twin_restored_at_any_frame_of_a_random_scene_follows_it_to_the_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
