#include "soft/lists.h"

bool lmb_buckets_build(lmb_buckets *buckets, const uint32_t *keys, size_t item_count, uint32_t key_count,
                       lmb_arena *arena, lmb_error *error) {
    if (item_count > UINT32_MAX) return LMB_FAIL(error, LMB_ERROR_LIMIT, "a list of %zu items is too long", item_count);
    uint32_t *first = lmb_arena_allocate(arena, (size_t)key_count + 2, sizeof *first, error);
    uint32_t *items = first ? lmb_arena_allocate(arena, item_count, sizeof *items, error) : NULL;
    if (!items) return false;
    /* Counted two places up and filled one place up, which leaves each start in its own place. */
    for (size_t i = 0; i < item_count; i++)
        if (keys[i] != LMB_NONE) first[keys[i] + 2]++;
    for (uint32_t key = 0; key < key_count; key++) first[key + 2] += first[key + 1];
    for (size_t i = 0; i < item_count; i++)
        if (keys[i] != LMB_NONE) items[first[keys[i] + 1]++] = (uint32_t)i;
    *buckets = (lmb_buckets){first, items};
    return true;
}

uint32_t *lmb_sets_new(lmb_arena *arena, size_t count, lmb_error *error) {
    uint32_t *sets = lmb_arena_allocate(arena, count, sizeof *sets, error);
    for (size_t i = 0; sets && i < count; i++) sets[i] = (uint32_t)i;
    return sets;
}
