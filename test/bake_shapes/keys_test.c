#include "booth.h"
#include "support/random.h"

/* A chord across a time t of a fall misses it by g t² / 8, so a budget d needs a key every √(8 d / g). */
TEST(a_fall_takes_about_as_many_keys_as_its_curve_needs) {
    lmb_model *sheet = new_sheet(2);
    lmb_actor_desc actor = {sheet, .soft.kind = LMB_SOFT_JELLY};
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 1, .tolerance = 0.05f});
    const lmb_track *track = find_track(baked, 0, LMB_CHANNEL_POSITION);
    expect_between(track->key_count, 1 / sqrt(8 * 0.05 / 9.81), 1 / sqrt(8 * 0.05 / 30 / 9.81) + 4);
    expect(track->times[0] == 0 && track->times[track->key_count - 1] == 1);
    assert_int_equal(baked->added_targets, 0);
    expect_between(play_both(&actor, baked->model, 60).position, 0, 0.05);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(sheet);
}

TEST(slow_motion_takes_few_keys_and_stays_within_the_tolerance) {
    lmb_model *sheet = new_sheet(6);
    for (uint64_t round = 0; round < 8; round++) {
        uint64_t seed = round;
        lmb_waves waves = random_waves(&seed, 1);
        waves.waves[0].speed = random_between(&seed, 0.03f, 0.08f);
        lmb_actor_desc actor = {sheet, .waves = &waves};
        lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 4});
        expect_between(find_track(baked, 0, LMB_CHANNEL_WEIGHTS)->key_count, 3, 240 / 5.0);
        expect_between(play_both(&actor, baked->model, 240).position, 0, 0.002);
        lmb_bake_result_destroy(baked);
    }
    lmb_model_unref(sheet);
}

enum { PERIOD = 60, CELLS = 6, VERTICES = (CELLS + 1) * (CELLS + 1) };

static float hardest_acceleration(lmb_vec3 (*frames)[VERTICES], int frame) {
    float hardest = 0;
    for (int v = 0; v < VERTICES; v++) {
        lmb_vec3 around = lmb_v3_add(frames[(frame + PERIOD - 1) % PERIOD][v], frames[frame + 1][v]);
        hardest = lmb_max(hardest, lmb_v3_length(lmb_v3_add_scaled(around, frames[frame][v], -2)));
    }
    return hardest;
}

/* No wave's period divides the second, so the live run's ends are far apart. */
TEST(a_loops_ends_match_and_its_join_accelerates_no_harder_than_the_rest) {
    lmb_model *sheet = new_sheet(CELLS);
    for (uint64_t round = 0; round < 8; round++) {
        uint64_t seed = round;
        lmb_waves waves = random_waves(&seed, 1 + round % 3);
        lmb_actor_desc actor = {sheet, .waves = &waves};
        lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 1, .loop = true});
        expect(baked->clips[0].closed);
        const lmb_track *track = find_track(baked, 0, LMB_CHANNEL_WEIGHTS);
        assert_memory_equal(track->values, track->values + (size_t)(track->key_count - 1) * track->weight_count,
                            track->weight_count * sizeof(float));
        static lmb_vec3 frames[PERIOD + 1][VERTICES];
        booth b = open_booth(NULL, &actor, baked->model);
        for (int f = 0; f <= PERIOD; f++, step_booth(&b))
            for (uint32_t v = 0; v < VERTICES; v++)
                frames[f][v] = world_position(lmb_actor_vertices(b.stage, b.baked, 0), v);
        float elsewhere = 0, in_theory = 0;
        for (int f = 1; f < PERIOD; f++) elsewhere = lmb_max(elsewhere, hardest_acceleration(frames, f));
        for (uint32_t w = 0; w < waves.wave_count; w++) {
            float turn = 2 * (float)LMB_PI * waves.waves[w].speed / waves.waves[w].wavelength / PERIOD;
            in_theory += waves.waves[w].amplitude * turn * turn;
        }
        expect_between(hardest_acceleration(frames, 0), 0, elsewhere);
        expect_between(elsewhere, 0.3 * in_theory, 1.5 * in_theory);
        lmb_stage_destroy(b.stage);
        lmb_bake_result_destroy(baked);
    }
    lmb_model_unref(sheet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fall_takes_about_as_many_keys_as_its_curve_needs),
        cmocka_unit_test(slow_motion_takes_few_keys_and_stays_within_the_tolerance),
        cmocka_unit_test(a_loops_ends_match_and_its_join_accelerates_no_harder_than_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
