/* Bytes that must not be restored, buffers that are too small, and memory that runs out. */
#include "props.h"
#include "support/random.h"
#include "support/watch.h"

#include <stdlib.h>
#include <string.h>

static props all;
static watch watched;
static lmb_stage *stage; /* At step 135. */
static snapshot earlier, now;
static uint64_t shown;

static int set_up(void **state) {
    (void)state;
    all = props_make();
    watch_start(&watched, NULL);
    stage = new_troupe(&all, watched.context);
    play_troupe(stage, 0, 100);
    earlier = save(stage);
    play_troupe(stage, 100, 135);
    now = save(stage);
    shown = hash_shown(stage);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    free(earlier.bytes);
    free(now.bytes);
    lmb_stage_destroy(stage);
    watch_finish(&watched);
    props_free(&all);
    return 0;
}

static void expect_unchanged(void) {
    snapshot again = save(stage);
    expect(again.size == now.size && memcmp(again.bytes, now.bytes, now.size) == 0);
    free(again.bytes);
}

static void expect_refused(const void *bytes, size_t size, lmb_error_code code, const char *cause) {
    expect_error(lmb_stage_restore(stage, bytes, size, &error), &error, code, cause);
    expect_unchanged();
    assert_int_equal(hash_shown(stage), shown);
}

/* Of exactly that size, so that a sanitizer sees any read past the end. */
static uint8_t *copy_of(snapshot saved, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    expect(copy);
    return memcpy(copy, saved.bytes, size);
}

TEST(saving_allocates_nothing_and_needs_no_alignment) {
    uint8_t *buffer = malloc(now.size + 9);
    size_t before = watched.allocations, size = 0;
    expect_ok(lmb_stage_save(stage, buffer + 1, now.size + 8, &size, &error), &error);
    assert_int_equal(watched.allocations, before);
    assert_int_equal(size, now.size);
    assert_memory_equal(buffer + 1, now.bytes, size);
    restore(stage, (snapshot){buffer + 1, now.size + 8});
    expect_unchanged();
    free(buffer);
}

TEST(a_buffer_that_is_too_small_is_told_the_size_and_holds_no_snapshot) {
    const size_t capacities[] = {0, 5, HEADER_SIZE, now.size / 2, now.size - 1};
    for (size_t i = 0; i < sizeof capacities / sizeof *capacities; i++) {
        uint8_t *buffer = copy_of(now, capacities[i]);
        size_t size = 0;
        expect_error(lmb_stage_save(stage, buffer, capacities[i], &size, &error), &error, LMB_ERROR_LIMIT, "takes");
        assert_int_equal(size, now.size);
        expect_refused(buffer, capacities[i], LMB_ERROR_FORMAT, "snapshot");
        free(buffer);
    }
    expect_error(lmb_stage_save(stage, NULL, 100, NULL, &error), &error, LMB_ERROR_ARGUMENT, "bytes");
}

TEST(a_snapshot_that_is_cut_short_is_refused) {
    for (size_t size = 0; size < earlier.size; size += size < 40 ? 1 : 997) {
        uint8_t *cut = copy_of(earlier, size);
        expect_refused(cut, size, LMB_ERROR_FORMAT, "cut short");
        free(cut);
    }
    expect_refused(NULL, 100, LMB_ERROR_ARGUMENT, "bytes");
}

TEST(a_flipped_bit_anywhere_is_refused) {
    uint8_t *bytes = copy_of(earlier, earlier.size);
    for (size_t at = 0; at < earlier.size; at += at < HEADER_SIZE ? 1 : 13) {
        bytes[at] ^= (uint8_t)(1 << at % 8);
        expect(!lmb_stage_restore(stage, bytes, earlier.size, &error));
        expect_that(at < HEADER_SIZE || strstr(error.message, "damaged"), "%s", error.message);
        bytes[at] = earlier.bytes[at];
    }
    expect_unchanged();
    free(bytes);
}

TEST(other_files_later_versions_and_snapshots_of_other_things_are_named) {
    expect_refused("{\"actors\": []}", 14, LMB_ERROR_FORMAT, "not a snapshot");
    uint8_t *bytes = copy_of(now, now.size);
    bytes[VERSION_AT] = 200;
    expect_refused(bytes, now.size, LMB_ERROR_UNSUPPORTED, "version 200");
    expect_ok(lmb_world_save(lmb_stage_world(stage), bytes, now.size, NULL, &error), &error);
    expect_refused(bytes, now.size, LMB_ERROR_ARGUMENT, "of a world, not of a stage");
    free(bytes);
}

static void expect_strangers(lmb_actor_desc saved, lmb_actor_desc present, const char *cause) {
    lmb_stage *one = lmb_stage_create(NULL, &error), *other = lmb_stage_create(NULL, &error);
    if (saved.model) add_actor(one, saved);
    if (present.model) add_actor(other, present);
    expect_ok(lmb_stage_update(one, 0.02, &error), &error);
    snapshot bytes = save(one);
    uint64_t before = hash_snapshot(other);
    expect(!lmb_stage_restore(other, bytes.bytes, bytes.size, &error));
    expect_that(strstr(error.message, cause), "%s", error.message);
    assert_int_equal(hash_snapshot(other), before);
    free(bytes.bytes);
    lmb_stage_destroy(one);
    lmb_stage_destroy(other);
}

TEST(a_snapshot_of_other_actors_models_or_shapes_is_refused) {
    const lmb_actor_desc jelly = {all.models[PROP_CUBE], "blob", .soft = {LMB_SOFT_JELLY, .cell_size = 0.5f}};
    lmb_actor_desc others[] = {jelly, jelly, jelly, jelly, jelly};
    others[0].model = all.models[PROP_BALL];
    others[1].soft.cell_size = 0.25f;
    others[2].soft.kind = LMB_SOFT_BALLOON;
    others[3].scale = 2;
    others[4].soft.pins = &(lmb_bounds){{-1, 0, -1}, {1, 1, 1}}, others[4].soft.pin_count = 1;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        expect_strangers(jelly, others[i], "another stage: actor 0 \"blob\"");
    lmb_actor_desc self_colliding = jelly;
    self_colliding.soft.self_collision = true;
    expect_strangers(self_colliding, jelly, "self_collision");
    expect_strangers(jelly, (lmb_actor_desc){0}, "actor 0 is not in this stage");
    expect_strangers((lmb_actor_desc){0}, jelly, "without actor 0 \"blob\"");

    lmb_stage *faster = lmb_stage_create(&(lmb_stage_desc){.step_seconds = 0.01}, &error);
    expect_error(lmb_stage_restore(faster, now.bytes, now.size, &error), &error, LMB_ERROR_ARGUMENT, "step_seconds");
    lmb_stage_destroy(faster);
}

TEST(a_restore_that_runs_out_of_memory_changes_nothing) {
    for (size_t nth = 1;; nth++) {
        watched.refuse_at = watched.allocations + nth;
        bool restored = lmb_stage_restore(stage, earlier.bytes, earlier.size, &error);
        watched.refuse_at = 0;
        expect(nth > 1 || !restored);
        if (restored) break;
        expect_that(error.code == LMB_ERROR_MEMORY, "%s", error.message);
        expect_unchanged();
        assert_int_equal(hash_shown(stage), shown);
    }
    assert_int_equal(hash_snapshot(stage), hash_bytes(0, earlier.bytes, earlier.size));
    restore(stage, now);
}

/* Most of a snapshot is coordinates. Small whole numbers are the counts, indices and flags. */
static size_t pick_word(uint64_t *seed, uint32_t *word) {
    for (bool any = random_below(seed, 3) == 0;;) {
        size_t at = HEADER_SIZE + 4 * (size_t)random_below(seed, (uint32_t)(earlier.size - HEADER_SIZE) / 4);
        memcpy(word, earlier.bytes + at, sizeof *word);
        if (any || (*word && *word + 1 < 4096) || (!*word && random_below(seed, 8) == 0)) return at;
    }
}

/* Damage to an id may have parted an actor from its body, which no snapshot mends. */
static void go_back_to_now(void) {
    if (lmb_stage_restore(stage, now.bytes, now.size, &error)) return;
    lmb_stage_destroy(stage);
    stage = new_troupe(&all, watched.context);
    restore(stage, now);
}

TEST(damage_behind_a_right_checksum_is_refused_or_harmless) {
    static const uint32_t WILD[] = {0,          1,          3,          1000,       UINT32_MAX,
                                    0x7FC00000, 0x7F800000, 0x7E000000, 0xFE000000, 0x4E000000};
    uint8_t *bytes = copy_of(earlier, earlier.size);
    mend_checksum(bytes, earlier.size);
    assert_memory_equal(bytes, earlier.bytes, HEADER_SIZE);
    int refused = 0, trials = setting("LIMBER_TRIALS", 400);
    for (uint64_t trial = 0; trial < (uint64_t)trials; trial++) {
        uint64_t seed = trial;
        uint32_t word;
        size_t at = pick_word(&seed, &word), size = trial % 10 ? earlier.size : at;
        word = random_below(&seed, 3) ? WILD[random_below(&seed, sizeof WILD / sizeof *WILD)]
                                      : word + (trial % 2 ? 1 : -1u);
        memcpy(bytes + at, &word, sizeof word);
        mend_checksum(bytes, size);
        if (lmb_stage_restore(stage, bytes, size, &error)) {
            expect(size == earlier.size);
            run(stage, 2);
            go_back_to_now();
        } else {
            refused++;
        }
        expect_unchanged();
        memcpy(bytes + at, earlier.bytes + at, sizeof word);
    }
    expect_between(refused, trials / 10.0, trials - 1);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saving_allocates_nothing_and_needs_no_alignment),
        cmocka_unit_test(a_buffer_that_is_too_small_is_told_the_size_and_holds_no_snapshot),
        cmocka_unit_test(a_snapshot_that_is_cut_short_is_refused),
        cmocka_unit_test(a_flipped_bit_anywhere_is_refused),
        cmocka_unit_test(other_files_later_versions_and_snapshots_of_other_things_are_named),
        cmocka_unit_test(a_snapshot_of_other_actors_models_or_shapes_is_refused),
        cmocka_unit_test(a_restore_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(damage_behind_a_right_checksum_is_refused_or_harmless)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
