/* The fuzzers start from inputs that are accepted, and so reach all that comes after the reading. */
#include "targets.h"

static const fuzz_target *target;
static int seed_count;

static void expect_accepted(input seed) {
    lmb_error error;
    expect_that(try_input(target, seed, &error), "%s seed %d: %s", target->name, seed_count, error.message);
    seed_count++;
}

TEST(every_seed_is_read_and_played) {
    for (target = fuzz_targets; target->name; target++) {
        seed_count = 0;
        target->seed(expect_accepted);
        expect(seed_count >= 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_seed_is_read_and_played)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
