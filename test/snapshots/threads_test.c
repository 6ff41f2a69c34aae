#include "props.h"
#include "support/watch.h"

#include <stdlib.h>

static props all;
static snapshot at_step_100;

static lmb_tears_view tears(const lmb_stage *stage) {
    return lmb_body_tears(lmb_stage_world(stage), lmb_actor_body(stage, find_actor(stage, "flag"), 0));
}

/* The most that a distance from the jelly's first particle differs from that at rest, once it is left to settle. */
static float lasting_dent(lmb_stage *stage) {
    lmb_world *world = lmb_stage_world(stage);
    lmb_body_id id = lmb_actor_body(stage, find_actor(stage, "jelly"), 0);
    lmb_stage_remove(stage, find_actor(stage, "dancer"));
    lmb_stage_remove(stage, find_actor(stage, "balloon"));
    expect_ok(lmb_world_set_settings(world, &(lmb_world_desc){.disable_gravity = true}, &error), &error);
    run(stage, 120);
    lmb_body_view body = lmb_body_data(world, id);
    const lmb_vec3 *rest = lmb_rest_shape_data(body.shape)->particles.positions;
    float most = 0;
    for (uint32_t i = 1; i < body.particle_count; i++) {
        lmb_vec4 a = body.positions[0], b = body.positions[i];
        float now = lmb_v3_length(lmb_v3(a.x - b.x, a.y - b.y, a.z - b.z));
        most = lmb_max(most, fabsf(now - lmb_v3_length(lmb_v3_sub(rest[i], rest[0]))));
    }
    return most;
}

static uint64_t roll_back_with(uint32_t threads) {
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.thread_count = threads});
    lmb_stage *stage = new_troupe(&all, watched.context);
    uint32_t whole = tears(stage).vertex_count;
    play_troupe(stage, 0, 100);
    snapshot saved = save(stage);
    uint64_t shown_at_100 = hash_shown(stage);
    uint32_t torn = tears(stage).vertex_count;
    play_troupe(stage, 100, 200);
    uint64_t shown_at_200 = hash_shown(stage), bytes_at_200 = hash_snapshot(stage);
    expect_that(whole < torn && torn < tears(stage).vertex_count, "the flag went from %u vertices to %u and %u", whole,
                torn, tears(stage).vertex_count);

    restore(stage, saved);
    assert_int_equal(hash_shown(stage), shown_at_100);
    assert_int_equal(tears(stage).vertex_count, torn);
    play_troupe(stage, 100, 200);
    assert_int_equal(hash_shown(stage), shown_at_200);
    assert_int_equal(hash_snapshot(stage), bytes_at_200);

    restore(stage, saved);
    expect_between(lasting_dent(stage), 0.01, 0.5);
    free(saved.bytes);
    lmb_stage_destroy(stage);
    watch_finish(&watched);
    return bytes_at_200;
}

TEST(a_rerun_from_a_snapshot_gives_the_same_bytes_with_dents_and_tears_on_1_and_8_threads) {
    assert_int_equal(roll_back_with(1), roll_back_with(8));
}

static uint64_t carry_on(const lmb_context *context) {
    lmb_stage *stage = new_troupe(&all, context);
    restore(stage, at_step_100);
    play_troupe(stage, 100, 125);
    uint64_t hash = hash_shown(stage) ^ hash_snapshot(stage);
    lmb_stage_destroy(stage);
    return hash;
}

TEST(a_new_stage_carries_on_from_a_snapshot_with_any_threads_and_instruction_set) {
    lmb_stage *stage = new_troupe(&all, NULL);
    play_troupe(stage, 0, 100);
    at_step_100 = save(stage);
    play_troupe(stage, 100, 125);
    assert_int_equal(carry_on(NULL), hash_shown(stage) ^ hash_snapshot(stage));
    expect_same_bits_everywhere(carry_on);
    free(at_step_100.bytes);
    lmb_stage_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rerun_from_a_snapshot_gives_the_same_bytes_with_dents_and_tears_on_1_and_8_threads),
        cmocka_unit_test(a_new_stage_carries_on_from_a_snapshot_with_any_threads_and_instruction_set)};
    all = props_make();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    props_free(&all);
    return failed;
}
