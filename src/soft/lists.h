/* Two small structures over indices that the builders share. */
#ifndef LMB_SOFT_LISTS_H
#define LMB_SOFT_LISTS_H

#include <limber/support.h>

/* Items sorted by key, keeping their order: those of key k are `items[first[k]]` up to `items[first[k + 1]]`. */
typedef struct lmb_buckets {
    uint32_t *first, *items;
} lmb_buckets;

/* Items whose key is `LMB_NONE` are left out. */
bool lmb_buckets_build(lmb_buckets *buckets, const uint32_t *keys, size_t item_count, uint32_t key_count,
                       lmb_arena *arena, lmb_error *error);

/* Disjoint sets, as each member's parent. A set's root is its lowest member. */
uint32_t *lmb_sets_new(lmb_arena *arena, size_t count, lmb_error *error);

static inline uint32_t lmb_sets_root(uint32_t *sets, uint32_t member) {
    for (; sets[member] != member; member = sets[member]) sets[member] = sets[sets[member]];
    return member;
}

/* False if they were in one set already. */
static inline bool lmb_sets_join(uint32_t *sets, uint32_t a, uint32_t b) {
    a = lmb_sets_root(sets, a);
    b = lmb_sets_root(sets, b);
    sets[a < b ? b : a] = a < b ? a : b;
    return a != b;
}

#endif
