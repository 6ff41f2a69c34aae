#include "soft_thin/laundry.h"
#include "support/watch.h"

#include <limber/snapshot.h>

/* Sheets that fold, two of them crossed, under a ball. The first is big enough to be split among threads. */
static laundry wash(const lmb_context *context, int quads) {
    laundry l = laundry_start((lmb_world_desc){.context = context, .substeps = 3}, true);
    laundry_add(&l, level_square(1, quads), LMB_SOFT_CLOTH,
                (lmb_body_desc){.position.y = 0.004f, .self_collision = true});
    for (int i = 0; i < 2; i++)
        laundry_add(&l, uneven_square(0.4f, 7, 1), LMB_SOFT_CLOTH,
                    (lmb_body_desc){.position.y = 0.23f,
                                    .rotation = {0.6f, (float)i, 0.1f, 0.7f},
                                    .velocity.y = -1,
                                    .self_collision = true});
    laundry_add(&l, ball(0.08f, 5), LMB_SOFT_BALLOON, (lmb_body_desc){.position = {0.3f, 0.1f, 0.3f}});
    return l;
}

static uint64_t hash_of_wash(const lmb_context *context) {
    laundry l = wash(context, 56);
    laundry_run(&l, 6);
    uint64_t hash = lmb_world_hash(l.world);
    laundry_finish(&l);
    return hash;
}

TEST(sheets_in_contact_give_the_same_bits_everywhere) { expect_same_bits_everywhere(hash_of_wash); }

TEST(sheets_in_contact_allocate_nothing_and_rerun_from_a_snapshot) {
    watch watched;
    watch_start(&watched, NULL);
    laundry l = wash(watched.context, 9);
    laundry_run(&l, 8);
    static char saved[1 << 18];
    size_t size = 0;
    expect(lmb_world_save(l.world, saved, sizeof saved, &size, NULL));
    size_t allocations = watched.allocations;
    laundry_run(&l, 20);
    assert_int_equal(watched.allocations, allocations);
    uint64_t hash = lmb_world_hash(l.world);
    expect(lmb_world_restore(l.world, saved, size, NULL));
    expect(lmb_world_hash(l.world) != hash);
    laundry_run(&l, 20);
    expect(lmb_world_hash(l.world) == hash);
    laundry_finish(&l);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sheets_in_contact_give_the_same_bits_everywhere),
        cmocka_unit_test(sheets_in_contact_allocate_nothing_and_rerun_from_a_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
