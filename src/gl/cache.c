#include "gl/cache.h"

#include <string.h>

static lmb_gl_entry **bucket_of(const lmb_gl_cache *cache, const void *asset) {
    uint64_t mixed = (uint64_t)(uintptr_t)asset * UINT64_C(0x9E3779B97F4A7C15);
    return &cache->buckets[(mixed >> 32) % cache->bucket_count];
}

static void link_entry(lmb_gl_cache *cache, lmb_gl_entry *entry) {
    lmb_gl_entry **bucket = bucket_of(cache, entry->asset);
    entry->next = *bucket;
    *bucket = entry;
}

static bool grow(lmb_gl_cache *cache, lmb_error *error) {
    lmb_gl_cache grown = *cache;
    grown.bucket_count = 2 * cache->bucket_count + 16;
    grown.buckets = lmb_allocate(cache->context, grown.bucket_count, sizeof *grown.buckets, error);
    if (!grown.buckets) return false;
    for (size_t bucket = 0; bucket < cache->bucket_count; bucket++) {
        for (lmb_gl_entry *entry = cache->buckets[bucket], *next; entry; entry = next) {
            next = entry->next;
            link_entry(&grown, entry);
        }
    }
    lmb_free(cache->context, cache->buckets);
    *cache = grown;
    return true;
}

void *lmb_gl_cache_find(lmb_gl_cache *cache, const void *asset) {
    lmb_gl_entry *entry = cache->bucket_count ? *bucket_of(cache, asset) : NULL;
    while (entry && entry->asset != asset) entry = entry->next;
    if (entry) entry->used = true;
    return entry;
}

void *lmb_gl_cache_add(lmb_gl_cache *cache, const void *asset, size_t entry_size, lmb_error *error) {
    if (cache->entry_count == cache->bucket_count && !grow(cache, error)) return NULL;
    lmb_gl_entry *entry = lmb_allocate(cache->context, 1, entry_size, error);
    if (!entry) return NULL;
    *entry = (lmb_gl_entry){.asset = asset, .used = true};
    link_entry(cache, entry);
    cache->entry_count++;
    return entry;
}

static void drop(lmb_gl_cache *cache, lmb_gl_entry **link) {
    lmb_gl_entry *entry = *link;
    *link = entry->next;
    cache->release(entry);
    lmb_free(cache->context, entry);
    cache->entry_count--;
}

void lmb_gl_cache_sweep(lmb_gl_cache *cache) {
    for (size_t bucket = 0; bucket < cache->bucket_count; bucket++) {
        for (lmb_gl_entry **link = &cache->buckets[bucket]; *link;) {
            if (!(*link)->used && !(*link)->kept) {
                drop(cache, link);
                continue;
            }
            (*link)->used = false;
            link = &(*link)->next;
        }
    }
}

void lmb_gl_cache_remove(lmb_gl_cache *cache, const void *asset) {
    if (!cache->bucket_count) return;
    lmb_gl_entry **link = bucket_of(cache, asset);
    while (*link && (*link)->asset != asset) link = &(*link)->next;
    if (*link) drop(cache, link);
}

void lmb_gl_cache_clear(lmb_gl_cache *cache) {
    for (size_t bucket = 0; bucket < cache->bucket_count; bucket++)
        while (cache->buckets[bucket]) drop(cache, &cache->buckets[bucket]);
    lmb_free(cache->context, cache->buckets);
    cache->buckets = NULL;
    cache->bucket_count = 0;
}

void *lmb_gl_scratch_reserve(lmb_gl_scratch *scratch, const lmb_context *context, size_t count, size_t size,
                             lmb_error *error) {
    if (scratch->items && count <= scratch->capacity) return scratch->items;
    size_t capacity = count + count / 2;
    void *items = lmb_allocate(context, capacity, size, error);
    if (!items) return NULL;
    lmb_free(context, scratch->items);
    *scratch = (lmb_gl_scratch){items, capacity};
    return items;
}

void *lmb_gl_pile_add(lmb_gl_pile *pile, const lmb_context *context, size_t size, lmb_error *error) {
    if (!pile->bytes || size > pile->capacity - pile->size) {
        char *bytes = lmb_allocate(context, pile->size + size, 2, error);
        if (!bytes) return NULL;
        if (pile->bytes) memcpy(bytes, pile->bytes, pile->size);
        lmb_free(context, pile->bytes);
        *pile = (lmb_gl_pile){bytes, pile->size, 2 * (pile->size + size)};
    }
    pile->size += size;
    return pile->bytes + pile->size - size;
}
