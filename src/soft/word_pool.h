/* Lists of 32-bit words, each kept once however often it is added. A regular mesh repeats itself, once its indices
 * are counted from somewhere near. */
#ifndef LMB_SOFT_WORD_POOL_H
#define LMB_SOFT_WORD_POOL_H

#include <limber/support.h>

typedef struct lmb_word_pool {
    uint32_t *words;
    uint32_t count;
    uint32_t *starts; /* A hash table of one more than where each list starts. */
    size_t place_count;
} lmb_word_pool;

bool lmb_word_pool_start(lmb_word_pool *pool, size_t most_lists, size_t most_words, lmb_arena *scratch,
                         lmb_error *error);
/* Returns where the list starts in `words`. */
uint32_t lmb_word_pool_add(lmb_word_pool *pool, const void *list, uint32_t length);

#endif
