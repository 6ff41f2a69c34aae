#include <limber/support.h>

#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

#include <string.h>

static bool all_equal(const uint8_t *bytes, size_t size, uint8_t value) {
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != value) return false;
    return true;
}

TEST(memory_is_zeroed_and_aligned_from_either_allocator) {
    watch watched;
    watch_start(&watched, NULL);
    for (size_t size = 0; size < 600; size++) {
        const lmb_context *context = size % 2 ? watched.context : NULL;
        uint8_t *block = lmb_allocate(context, size, 3, NULL);
        expect(block && (uintptr_t)block % 64 == 0 && all_equal(block, 3 * size, 0));
        memset(block, 0xFF, 3 * size);
        lmb_free(context, block);
    }
    lmb_free(watched.context, NULL);
    assert_int_equal(watched.allocations, 1 + 300);
    watch_finish(&watched);
}

TEST(a_size_that_overflows_never_reaches_the_allocator) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_arena arena = {.context = watched.context};
    static const size_t sizes[][2] = {{SIZE_MAX, 1}, {SIZE_MAX - 70, 1}, {SIZE_MAX / 4 + 2, 4}, {2, SIZE_MAX}};
    for (int i = 0; i < 4; i++) {
        lmb_error error;
        expect_error(lmb_allocate(watched.context, sizes[i][0], sizes[i][1], &error), &error, LMB_ERROR_MEMORY,
                     "items");
        expect_error(lmb_arena_allocate(&arena, sizes[i][0], sizes[i][1], &error), &error, LMB_ERROR_MEMORY, "items");
    }
    assert_int_equal(watched.allocations, 1);
    watch_finish(&watched);
}

static bool fill_arena(const lmb_context *context, void *data, lmb_error *error) {
    enum { COUNT = 250 };
    uint64_t seed = *(uint64_t *)data;
    lmb_arena arena = {.context = context};
    uint8_t *items[COUNT];
    size_t sizes[COUNT], made = 0;
    for (; made < COUNT; made++) {
        size_t size = sizes[made] = random_below(&seed, 1u << random_below(&seed, 16));
        uint8_t *item = items[made] = lmb_arena_allocate(&arena, size, 1, error);
        if (!item) break;
        expect((uintptr_t)item % (size < 64 ? 16 : 64) == 0 && all_equal(item, size, 0));
        memset(item, (int)made + 1, size);
    }
    for (size_t i = 0; i < made; i++) expect(all_equal(items[i], sizes[i], (uint8_t)(i + 1)));
    lmb_arena_clear(&arena);
    return made == COUNT;
}

TEST(arena_items_are_zeroed_aligned_and_apart_even_when_memory_runs_out) {
    for (uint64_t seed = 1; seed <= 4; seed++) expect_survives_each_refusal(fill_arena, &seed);
}

TEST(small_items_share_blocks) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_arena arena = {.context = watched.context};
    for (int i = 0; i < 100000; i++) expect(lmb_arena_allocate(&arena, 1, 16, NULL));
    expect(watched.allocations < 100 && watched.live_bytes < 100000 * 16 * 1.1);
    lmb_arena_clear(&arena);
    watch_finish(&watched);
}

TEST(an_arena_copies_and_may_live_in_its_own_memory) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_arena first = {.context = watched.context}, *inside = lmb_arena_allocate(&first, 1, sizeof first, NULL);
    expect(inside);
    *inside = first;
    assert_string_equal(lmb_arena_string(inside, "tail", NULL), "tail");
    assert_string_equal(lmb_arena_string(inside, NULL, NULL), "");
    expect(lmb_arena_copy(inside, NULL, 0, 4, NULL) && lmb_arena_allocate(inside, 5000, 1, NULL));
    lmb_arena copy = *inside;
    lmb_arena_clear(&copy);
    assert_string_equal(lmb_arena_string(&copy, "again", NULL), "again");
    lmb_arena_clear(&copy);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_zeroed_and_aligned_from_either_allocator),
        cmocka_unit_test(a_size_that_overflows_never_reaches_the_allocator),
        cmocka_unit_test(arena_items_are_zeroed_aligned_and_apart_even_when_memory_runs_out),
        cmocka_unit_test(small_items_share_blocks),
        cmocka_unit_test(an_arena_copies_and_may_live_in_its_own_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
