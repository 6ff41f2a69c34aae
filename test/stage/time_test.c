/* Frames of any length over fixed steps. */
#include "cast.h"
#include "support/random.h"

typedef struct drop {
    lmb_stage *stage;
    lmb_actor_id cube;
} drop;

static lmb_actor_id add_cube(lmb_stage *stage, float height) {
    lmb_model *model = new_cube(0.5f);
    lmb_actor_id id = add_actor(
        stage,
        (lmb_actor_desc){.model = model, .position.y = height, .soft = {.kind = LMB_SOFT_JELLY, .cell_size = 0.5f}});
    lmb_model_unref(model);
    return id;
}

static drop start_drop(void) {
    lmb_stage *stage = new_stage(NULL);
    return (drop){stage, add_cube(stage, 0)};
}

static float height(drop falling) { return lmb_bounds_center(lmb_actor_bounds(falling.stage, falling.cube)).y; }

static uint64_t finish_drop(drop falling) {
    uint64_t hash = hash_actors(falling.stage) ^ lmb_world_hash(lmb_stage_world(falling.stage));
    lmb_stage_destroy(falling.stage);
    return hash;
}

static uint64_t hash_after(int frames, double seconds) {
    drop falling = start_drop();
    run(falling.stage, frames, seconds);
    return finish_drop(falling);
}

TEST(nothing_has_moved_at_time_zero) {
    drop falling = start_drop();
    run(falling.stage, 3, 0);
    expect_near(height(falling), 0, 1e-6);
    expect(finish_drop(falling) == hash_after(0, 0));
    expect(hash_after(1, 1.0 / 60) != hash_after(0, 0));
}

TEST(the_stage_takes_one_step_for_each_sixtieth_of_a_second) {
    drop by_hand = start_drop(), staged = start_drop();
    for (int i = 0; i < 3000; i++) {
        expect_ok(lmb_world_step(lmb_stage_world(by_hand.stage), 1.0f / 60, &error), &error);
        run(staged.stage, 1, 1.0f / 60);
        expect(lmb_world_hash(lmb_stage_world(staged.stage)) == lmb_world_hash(lmb_stage_world(by_hand.stage)));
    }
    run(by_hand.stage, 1, 0);
    expect(finish_drop(staged) == finish_drop(by_hand));
}

TEST(any_frames_that_add_up_to_whole_steps_give_the_same_bits) {
    uint64_t expected = hash_after(60, 1.0 / 60);
    const int rates[] = {10, 24, 30, 50, 60, 144, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        expect_that(hash_after(rates[i], 1.0 / rates[i]) == expected, "%d frames a second", rates[i]);
        expect_that(hash_after(rates[i], 1.0f / (float)rates[i]) == expected, "%d frames a second, as floats",
                    rates[i]);
    }
    for (uint64_t round = 0; round < 20; round++) {
        uint64_t seed = round;
        drop falling = start_drop();
        while (lmb_stage_time(falling.stage) < 0.9) run(falling.stage, 1, random_between(&seed, 0, 0.05f));
        run(falling.stage, 1, (float)(1 - lmb_stage_time(falling.stage)));
        expect(finish_drop(falling) == expected);
    }
}

TEST(between_steps_a_body_is_drawn_where_it_is_at_the_frames_time) {
    drop falling = start_drop();
    for (int frame = 1; frame <= 72; frame++) {
        run(falling.stage, 1, 1.0 / 144);
        double time = frame / 144.0;
        /* A lag of one step would be 8 cm by the end. */
        expect_near(height(falling), -9.81 / 2 * time * time, 0.001 + 0.02 * time);
    }
    finish_drop(falling);
}

TEST(a_long_frame_takes_a_bounded_number_of_steps_and_time_goes_on) {
    uint64_t eight = hash_after(8, 1.0 / 60), nine = hash_after(9, 1.0 / 60);
    const double lengths[] = {5, 1e9, 1e30, 1.7e308};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        expect(hash_after(1, lengths[i]) == eight);
        drop falling = start_drop();
        run(falling.stage, 1, lengths[i]);
        expect(lmb_stage_time(falling.stage) == lengths[i]);
        run(falling.stage, 2, 1.0 / 120);
        expect(finish_drop(falling) == nine);
    }
}

TEST(a_frame_that_is_negative_or_not_finite_is_an_error_that_changes_nothing) {
    drop falling = start_drop();
    const double lengths[] = {-1e-9, NAN, INFINITY};
    for (int i = 0; i < 3; i++)
        expect_error(lmb_stage_update(falling.stage, lengths[i], &error), &error, LMB_ERROR_ARGUMENT, "seconds");
    run(falling.stage, 1, 0.1);
    expect(finish_drop(falling) == hash_after(1, 0.1));
}

TEST(an_actor_added_between_steps_starts_at_rest) {
    drop early = start_drop();
    run(early.stage, 1, 0.105);
    drop late = {early.stage, add_cube(early.stage, 5)};
    expect_near(height(late), 5, 1e-6);
    run(late.stage, 1, 0.005);
    expect_near(height(late), 5, 1e-6);
    run(late.stage, 1, 0.1);
    expect_between(height(late), 4.95, 4.97);
    finish_drop(late);
}

TEST(the_step_and_the_most_steps_can_be_chosen) {
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.step_seconds = 0.1, .max_steps = 3}, &error);
    expect_ok(stage, &error);
    drop falling = {stage, add_cube(stage, 0)};
    run(stage, 1, 10);
    expect_near(height(falling), -9.81 / 2 * 0.09, 0.04);
    finish_drop(falling);
    expect_error(lmb_stage_create(&(lmb_stage_desc){.step_seconds = 0.2}, &error), &error, LMB_ERROR_ARGUMENT,
                 "step_seconds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_has_moved_at_time_zero),
        cmocka_unit_test(the_stage_takes_one_step_for_each_sixtieth_of_a_second),
        cmocka_unit_test(any_frames_that_add_up_to_whole_steps_give_the_same_bits),
        cmocka_unit_test(between_steps_a_body_is_drawn_where_it_is_at_the_frames_time),
        cmocka_unit_test(a_long_frame_takes_a_bounded_number_of_steps_and_time_goes_on),
        cmocka_unit_test(a_frame_that_is_negative_or_not_finite_is_an_error_that_changes_nothing),
        cmocka_unit_test(an_actor_added_between_steps_starts_at_rest),
        cmocka_unit_test(the_step_and_the_most_steps_can_be_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
