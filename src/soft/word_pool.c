#include "soft/word_pool.h"

#include <string.h>

/* A list that finds no place is only kept again, so no input can make the search slow. */
enum { MOST_PLACES_TRIED = 8 };

bool lmb_word_pool_start(lmb_word_pool *pool, size_t most_lists, size_t most_words, lmb_arena *scratch,
                         lmb_error *error) {
    if (most_words >= UINT32_MAX)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "a list of %zu items is too long", most_words);
    *pool = (lmb_word_pool){.place_count = 2 * most_lists + MOST_PLACES_TRIED};
    pool->words = lmb_arena_allocate(scratch, most_words, sizeof *pool->words, error);
    pool->starts = pool->words ? lmb_arena_allocate(scratch, pool->place_count, sizeof *pool->starts, error) : NULL;
    return pool->starts != NULL;
}

uint32_t lmb_word_pool_add(lmb_word_pool *pool, const void *list, uint32_t length) {
    uint32_t start = pool->count, *words = pool->words + start;
    size_t size = length * sizeof *words;
    memcpy(words, list, size);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < length; i++) hash = ((hash ^ hash >> 32) + words[i] + 1) * UINT64_C(0x9E3779B97F4A7C15);
    uint32_t *place = pool->starts + (hash >> 32) % (pool->place_count - MOST_PLACES_TRIED + 1);
    for (int tried = 0; tried < MOST_PLACES_TRIED; tried++, place++) {
        if (!*place) {
            *place = start + 1;
            break;
        }
        if (length <= start - (*place - 1) && !memcmp(pool->words + *place - 1, words, size)) return *place - 1;
    }
    pool->count += length;
    return start;
}
