/* The context, whose callbacks JavaScript cannot supply as function pointers. */
#include "glue.h"

#include <stdlib.h>

__attribute__((import_module("limber"), import_name("warn"))) void web_warn(void *user, const char *message);

static size_t bytes_in_use;
static uint32_t allocation_count;

static void *allocate(void *user, size_t size) {
    (void)user;
    void *block = malloc(size);
    if (block) bytes_in_use += size;
    allocation_count++;
    return block;
}

static void release(void *user, void *block, size_t size) {
    (void)user;
    bytes_in_use -= size;
    free(block);
}

void *web_allocate(size_t size) { return calloc(1, size ? size : 1); }
void web_release(void *block) { free(block); }

lmb_context *web_context_create(lmb_error *error) {
    return lmb_context_create(
        &(lmb_context_desc){.allocator = {allocate, release, NULL}, .thread_count = 1, .warn = web_warn}, error);
}

size_t web_bytes_in_use(void) { return bytes_in_use; }
uint32_t web_allocation_count(void) { return allocation_count; }
