/* A hash table of things that actors share, each kept while it has a user. */
#ifndef LMB_STAGE_CACHE_H
#define LMB_STAGE_CACHE_H

#include <limber/base.h>

/* Start one as `{.context = context}`. */
typedef struct lmb_cache {
    const lmb_context *context;
    struct lmb_cache_entry **buckets;
    size_t bucket_count; /* A power of two. */
    size_t entry_count;
} lmb_cache;

/* Adds a user to the item under that key and returns it. A new item is zeroed. Items never move. */
void *lmb_cache_take(lmb_cache *cache, const void *key, size_t key_size, size_t item_size, lmb_error *error);
/* Removes a user. After the last, calls `clear` on the item and frees it. The item may be NULL. */
void lmb_cache_drop(lmb_cache *cache, void *item, void (*clear)(void *item));
/* The cache must be empty. */
void lmb_cache_destroy(lmb_cache *cache);

#endif
