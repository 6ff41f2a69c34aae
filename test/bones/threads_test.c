#include "puppet.h"

#include "support/expect.h"
#include "support/watch.h"

/* More points than the sample takes, and several blocks of frames. */
static uint64_t hash_fit(uint32_t thread_count) {
    puppet sheet = {140, 40, 20, .joint_count = 3, .overlap = 2, .bone_budget = 4, .tolerance = 1e-4f, .bend = flutter};
    watch watched;
    lmb_error error;
    watch_start(&watched, &(lmb_context_desc){.thread_count = thread_count});
    expect_ok(puppet_fit(&sheet, watched.context, &error), &error);
    expect(sheet.fit.bone_count == 4);
    uint64_t hash = hash_bytes(0, sheet.fit.weights, sheet.problem.point_count * sizeof *sheet.fit.weights);
    hash = hash_bytes(hash, sheet.fit.keys, sizeof *sheet.fit.keys * sheet.frame_count * sheet.fit.bone_count);
    lmb_arena_clear(&sheet.arena);
    watch_finish(&watched);
    return hash;
}

TEST(a_fit_has_the_same_bits_on_any_number_of_threads) {
    uint64_t alone = hash_fit(1);
    expect(hash_fit(2) == alone);
    expect(hash_fit(7) == alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_fit_has_the_same_bits_on_any_number_of_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
