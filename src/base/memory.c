#include <limber/support.h>

#include "base/context.h"

#include <stdlib.h>
#include <string.h>

/* To the address sanitizer, padding and an arena's spare room would look like memory that may be used. */
#ifdef LMB_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { CACHE_LINE = 64, SMALL_ALIGNMENT = 16, FIRST_BLOCK_SIZE = 512, LARGEST_SHARED_BLOCK_SIZE = 64 * 1024 };

/* Sits just before the aligned bytes that the caller sees. */
typedef struct block_header {
    void *start;
    size_t size;
} block_header;

static bool byte_count(size_t count, size_t size, size_t *bytes, lmb_error *error) {
    if (size && count > (SIZE_MAX / 2) / size)
        return LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory: %zu items of %zu bytes", count, size);
    *bytes = count * size;
    return true;
}

static size_t round_up(size_t value, size_t multiple) { return (value + multiple - 1) / multiple * multiple; }

void *lmb_allocate(const lmb_context *context, size_t count, size_t size, lmb_error *error) {
    size_t bytes;
    if (!byte_count(count, size, &bytes, error)) return NULL;
    size_t padded = bytes + sizeof(block_header) + CACHE_LINE - 1;
    const lmb_allocator *own = context && context->desc.allocator.allocate ? &context->desc.allocator : NULL;
    char *start = own ? own->allocate(own->user, padded) : calloc(1, padded);
    if (!start) {
        lmb_error_set(error, LMB_ERROR_MEMORY, "out of memory: %zu bytes", bytes);
        return NULL;
    }
    char *block = start + (round_up((uintptr_t)start + sizeof(block_header), CACHE_LINE) - (uintptr_t)start);
    ((block_header *)block)[-1] = (block_header){start, padded};
    if (own) memset(block, 0, bytes);
    ASAN_POISON_MEMORY_REGION(block + bytes, (size_t)(start + padded - block) - bytes);
    return block;
}

void lmb_free(const lmb_context *context, void *block) {
    if (!block) return;
    block_header header = ((block_header *)block)[-1];
    ASAN_UNPOISON_MEMORY_REGION(header.start, header.size);
    if (context && context->desc.allocator.release)
        context->desc.allocator.release(context->desc.allocator.user, header.start, header.size);
    else
        free(header.start);
}

/* The header takes a block's first cache line. The arena's first block is the one being filled. */
struct lmb_arena_block {
    struct lmb_arena_block *next;
    size_t used, size;
    bool alone; /* It holds one large item, whose size says nothing of those to come. */
};

static struct lmb_arena_block *add_block(lmb_arena *arena, size_t bytes, lmb_error *error) {
    struct lmb_arena_block *current = arena->blocks;
    size_t shared_size = current && !current->alone ? 2 * current->size : FIRST_BLOCK_SIZE;
    if (shared_size > LARGEST_SHARED_BLOCK_SIZE) shared_size = LARGEST_SHARED_BLOCK_SIZE;
    bool alone = bytes > shared_size / 4;
    size_t size = CACHE_LINE + (alone ? bytes : shared_size);
    struct lmb_arena_block *block = lmb_allocate(arena->context, size, 1, error);
    if (!block) return NULL;
    struct lmb_arena_block **link = alone && current ? &current->next : &arena->blocks;
    *block = (struct lmb_arena_block){*link, CACHE_LINE, size, alone};
    *link = block;
    ASAN_POISON_MEMORY_REGION((char *)block + CACHE_LINE, size - CACHE_LINE);
    return block;
}

void *lmb_arena_allocate(lmb_arena *arena, size_t count, size_t size, lmb_error *error) {
    size_t bytes;
    if (!byte_count(count, size, &bytes, error)) return NULL;
    size_t alignment = bytes < CACHE_LINE ? SMALL_ALIGNMENT : CACHE_LINE;
    struct lmb_arena_block *block = arena->blocks;
    if (!block || round_up(block->used, alignment) + bytes > block->size) block = add_block(arena, bytes, error);
    if (!block) return NULL;
    size_t start = round_up(block->used, alignment);
    block->used = start + bytes;
    ASAN_UNPOISON_MEMORY_REGION((char *)block + start, bytes);
    return (char *)block + start;
}

void *lmb_arena_copy(lmb_arena *arena, const void *items, size_t count, size_t size, lmb_error *error) {
    void *copy = lmb_arena_allocate(arena, count, size, error);
    if (copy && count && size) memcpy(copy, items, count * size);
    return copy;
}

char *lmb_arena_string(lmb_arena *arena, const char *text, lmb_error *error) {
    if (!text) text = "";
    return lmb_arena_copy(arena, text, strlen(text) + 1, 1, error);
}

void lmb_arena_clear(lmb_arena *arena) {
    while (arena->blocks) {
        struct lmb_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        lmb_free(arena->context, block);
    }
}
