/* The fuzzers start from inputs that are accepted, and so reach all that comes after the reading. */
#include "support/watch.h"
#include "targets.h"

#include <string.h>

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

#ifdef LIMBER_WITH_ASSIMP
static void expect_mended(input seed) {
    expect_accepted(seed);
    bool is_fbx = !strchr("<{", seed.bytes[0]);
    expect_that(bytes_for_assimp > (is_fbx ? seed.size : 0), "seed %d", seed_count - 1);
}
#endif

TEST(each_import_seed_reaches_the_stand_in_and_each_fbx_has_been_mended) {
#ifdef LIMBER_WITH_ASSIMP
    for (target = fuzz_targets; target->seed != seed_import;) target++;
    seed_count = 0;
    seed_import(expect_mended);
#else
    skip();
#endif
}

static bool attempt_read(const lmb_context *context, void *seed, lmb_error *error) {
    return target->read(context, *(const input *)seed, error);
}

/* A tear waits for memory and does not fail, which test/soft_tear checks. */
static void sweep(input seed) {
    bool tears = target->seed == seed_scene && strstr((const char *)seed.bytes, "tear_strain");
    if (!tears) expect_survives_each_refusal(attempt_read, &seed);
}

/* That is each format loaded, posed and saved, and each kind of body made and stepped. Snapshots have a sweep of their
 * own, since their stages outlive an input. */
TEST(any_allocation_on_a_seeds_way_may_be_refused) {
    write_named_files();
    for (target = fuzz_targets; target->name; target++)
        if (target->read != read_snapshot) target->seed(sweep);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_seed_is_read_and_played),
        cmocka_unit_test(each_import_seed_reaches_the_stand_in_and_each_fbx_has_been_mended),
        cmocka_unit_test(any_allocation_on_a_seeds_way_may_be_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
