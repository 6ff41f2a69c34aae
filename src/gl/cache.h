/* Finds the GPU copy of an asset by the asset's address, and drops the copies that a frame did not use. */
#ifndef LIMBER_GL_CACHE_H
#define LIMBER_GL_CACHE_H

#include <limber/support.h>

/* The first member of every entry. An entry holds a reference to its asset, so that the address is not reused. */
typedef struct lmb_gl_entry {
    struct lmb_gl_entry *next;
    const void *asset;
    bool used;
    bool kept; /* Spared by sweeps. */
} lmb_gl_entry;

typedef struct lmb_gl_cache {
    const lmb_context *context;
    void (*release)(lmb_gl_entry *entry);
    lmb_gl_entry **buckets;
    size_t bucket_count, entry_count;
} lmb_gl_cache;

/* These two mark the entry as used. A new one is zeroed. */
void *lmb_gl_cache_find(lmb_gl_cache *cache, const void *asset);
void *lmb_gl_cache_add(lmb_gl_cache *cache, const void *asset, size_t entry_size, lmb_error *error);
/* Drops what has not been used since the last sweep. */
void lmb_gl_cache_sweep(lmb_gl_cache *cache);
void lmb_gl_cache_remove(lmb_gl_cache *cache, const void *asset);
void lmb_gl_cache_clear(lmb_gl_cache *cache);

/* Memory that is kept from frame to frame. */
typedef struct lmb_gl_scratch {
    void *items;
    size_t capacity;
} lmb_gl_scratch;

/* Room for `count` items, always of the one size. Growing loses the content. */
void *lmb_gl_scratch_reserve(lmb_gl_scratch *scratch, const lmb_context *context, size_t count, size_t size,
                             lmb_error *error);

/* Bytes that pile up through a frame, in memory that is kept for the next. */
typedef struct lmb_gl_pile {
    char *bytes;
    size_t size, capacity;
} lmb_gl_pile;

/* Room for `size` more bytes, which lasts until the next call. */
void *lmb_gl_pile_add(lmb_gl_pile *pile, const lmb_context *context, size_t size, lmb_error *error);

#endif
