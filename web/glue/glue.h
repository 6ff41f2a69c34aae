/* What the module exports beside the core's own functions. */
#ifndef LIMBER_WEB_GLUE_H
#define LIMBER_WEB_GLUE_H

#include <limber/limber.h>

/** Zeroed memory for arguments, or NULL. */
void *web_allocate(size_t size);
void web_release(void *block);

/** One thread, with warnings going to the imported `limber.warn`. */
lmb_context *web_context_create(lmb_error *error);
/** What that context holds now, and how many blocks it has ever asked for. */
size_t web_bytes_in_use(void);
uint32_t web_allocation_count(void);

/** A row of the table that tells JavaScript what the compiler decided. All three are words of 32 bits. */
typedef struct web_layout_row {
    const char *name; /**< "struct" for a size, "struct.field" for an offset, or an enumerator. NULL ends the table. */
    const char *type; /**< A field's: "float", "bool", "vec3", "quat", or "word" for any other. */
    uint32_t value;
} web_layout_row;

const web_layout_row *web_layout(void);

#endif
