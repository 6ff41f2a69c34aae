#include "stage/cache.h"

#include "base/check.h"

#include <string.h>

/* One block holds this, then the item, then the key. */
typedef struct lmb_cache_entry {
    _Alignas(16) struct lmb_cache_entry *next;
    const void *key;
    size_t key_size, hash, users;
} entry;

/* FNV-1a, folded because its low bits mix poorly. */
static size_t hash_key(const uint8_t *key, size_t size) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < size; i++) hash = (hash ^ key[i]) * UINT64_C(0x100000001B3);
    return (size_t)(hash ^ hash >> 32);
}

static entry **bucket_of(const lmb_cache *cache, size_t hash) {
    return &cache->buckets[hash & (cache->bucket_count - 1)];
}

static void insert(lmb_cache *cache, entry *added) {
    entry **bucket = bucket_of(cache, added->hash);
    added->next = *bucket;
    *bucket = added;
}

static bool grow(lmb_cache *cache, lmb_error *error) {
    lmb_cache grown = {cache->context, NULL, cache->bucket_count ? 2 * cache->bucket_count : 16, cache->entry_count};
    grown.buckets = lmb_allocate(cache->context, grown.bucket_count, sizeof *grown.buckets, error);
    if (!grown.buckets) return false;
    for (size_t b = 0; b < cache->bucket_count; b++) {
        for (entry *moved = cache->buckets[b], *next; moved; moved = next) {
            next = moved->next;
            insert(&grown, moved);
        }
    }
    lmb_free(cache->context, cache->buckets);
    *cache = grown;
    return true;
}

static entry *find(const lmb_cache *cache, const void *key, size_t key_size, size_t hash) {
    entry *found = cache->entry_count ? *bucket_of(cache, hash) : NULL;
    while (found && (found->hash != hash || found->key_size != key_size || memcmp(found->key, key, key_size) != 0))
        found = found->next;
    return found;
}

void *lmb_cache_take(lmb_cache *cache, const void *key, size_t key_size, size_t item_size, lmb_error *error) {
    size_t hash = hash_key(key, key_size);
    entry *found = find(cache, key, key_size, hash);
    if (!found) {
        if (cache->entry_count >= cache->bucket_count && !grow(cache, error)) return NULL;
        found = lmb_allocate(cache->context, 1, sizeof *found + item_size + key_size, error);
        if (!found) return NULL;
        *found = (entry){NULL, memcpy((char *)(found + 1) + item_size, key, key_size), key_size, hash, 0};
        insert(cache, found);
        cache->entry_count++;
    }
    found->users++;
    return found + 1;
}

void lmb_cache_drop(lmb_cache *cache, void *item, void (*clear)(void *item)) {
    if (!item) return;
    entry *dropped = (entry *)item - 1;
    if (--dropped->users) return;
    entry **link = bucket_of(cache, dropped->hash);
    while (*link != dropped) link = &(*link)->next;
    *link = dropped->next;
    cache->entry_count--;
    clear(item);
    lmb_free(cache->context, dropped);
}

void lmb_cache_destroy(lmb_cache *cache) {
    LMB_ASSERT(!cache->entry_count);
    lmb_free(cache->context, cache->buckets);
}
