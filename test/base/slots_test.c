#include "base/slots.h"
#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

#include <string.h>

/* The size is odd, to test the alignment of what is stored after the items. */
enum { ITEM_SIZE = 5, STEPS = 600 };

typedef struct issued_id {
    uint32_t index, generation;
    bool live;
} issued_id;

/* Item n starts with the number n. */
static void expect_table_matches(const lmb_slots *table, const issued_id *ids, uint32_t count) {
    uint32_t live = 0;
    for (uint32_t n = 0; n < count; n++) {
        const void *item = lmb_slots_find(table, ids[n].index, ids[n].generation);
        expect(ids[n].live ? item && memcmp(item, &n, sizeof n) == 0 : !item);
        live += ids[n].live;
    }
    uint32_t index = 0, generation = 0;
    for (; live > 0; live--) {
        lmb_slots_next(table, &index, &generation);
        expect(lmb_slots_find(table, index, generation));
    }
    lmb_slots_next(table, &index, &generation);
    expect(index == 0 && generation == 0);
    expect(!lmb_slots_find(table, 0, 0) && !lmb_slots_find(table, LMB_NONE, 1));
}

static bool add_and_remove_at_random(const lmb_context *context, void *data, lmb_error *error) {
    uint64_t seed = *(uint64_t *)data;
    lmb_slots table = {.context = context, .item_size = ITEM_SIZE};
    issued_id ids[STEPS];
    uint32_t count = 0;
    for (; count < STEPS; count++) {
        expect_table_matches(&table, ids, count);
        issued_id *id = &ids[count];
        void *item = lmb_slots_add(&table, &id->index, &id->generation, error);
        if (!item) break;
        assert_memory_equal(item, (char[ITEM_SIZE]){0}, ITEM_SIZE);
        memcpy(item, &count, sizeof count);
        id->live = true;
        issued_id *victim = &ids[random_below(&seed, count + 1)];
        if (victim->live) lmb_slots_remove(&table, victim->index);
        victim->live = false;
    }
    expect_table_matches(&table, ids, count);
    lmb_slots_destroy(&table);
    return count == STEPS;
}

TEST(ids_find_their_items_until_removed_even_when_growing_fails) {
    for (uint64_t seed = 1; seed <= 3; seed++) expect_survives_each_refusal(add_and_remove_at_random, &seed);
}

TEST(a_freed_slot_is_used_again) {
    lmb_slots table = {.item_size = ITEM_SIZE};
    for (int i = 0; i < 100; i++) {
        uint32_t index, generation;
        expect(lmb_slots_add(&table, &index, &generation, NULL));
        lmb_slots_remove(&table, index);
    }
    assert_int_equal(table.count, 1);
    lmb_slots_destroy(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_find_their_items_until_removed_even_when_growing_fails),
        cmocka_unit_test(a_freed_slot_is_used_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
