/* For writing loaders and renderers that report and allocate as the core does. limber-io and limber-gl are built on
 * it; a program that only uses the library has no need of it. */
#ifndef LIMBER_SUPPORT_H
#define LIMBER_SUPPORT_H

#include <limber/base.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define LMB_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define LMB_PRINTF(format_index)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Fills `error`, which may be NULL. Control characters and bytes that are not UTF-8 become '?', so a name from a file
 *  cannot break the line or drive a terminal. The arguments may point into `error->message`. */
LMB_API void lmb_error_set(lmb_error *error, lmb_error_code code, const char *format, ...) LMB_PRINTF(3);
/** Puts "<text>: " before the message of an error that is already set. */
LMB_API void lmb_error_prefix(lmb_error *error, const char *format, ...) LMB_PRINTF(2);
/** `lmb_error_set` as an expression that is false, for `return LMB_FAIL(error, code, ...);`. */
#define LMB_FAIL(...) (lmb_error_set(__VA_ARGS__), false)

/** Sends one line to the context's warning callback, cleaned as an error's message is. */
LMB_API void lmb_warn(const lmb_context *context, const char *format, ...) LMB_PRINTF(2);

/** Zeroed memory for `count` items, aligned to 64 bytes. NULL only on failure, which overflow is too. */
LMB_API void *lmb_allocate(const lmb_context *context, size_t count, size_t size, lmb_error *error);
/** Only for a block from `lmb_allocate` with the same context, or NULL. */
LMB_API void lmb_free(const lmb_context *context, void *block);

/** Allocations that are freed together, by `lmb_arena_clear`. Start one as `{.context = context}`. */
typedef struct lmb_arena {
    const lmb_context *context;
    struct lmb_arena_block *blocks;
} lmb_arena;

/** As `lmb_allocate`, but items under 64 bytes in all are aligned to 16. */
LMB_API void *lmb_arena_allocate(lmb_arena *arena, size_t count, size_t size, lmb_error *error);
/** A copy of the items, in the arena. */
LMB_API void *lmb_arena_copy(lmb_arena *arena, const void *items, size_t count, size_t size, lmb_error *error);
/** Copies a string; NULL copies as "". */
LMB_API char *lmb_arena_string(lmb_arena *arena, const char *text, lmb_error *error);
/** Frees everything and leaves the arena ready for use. The arena may live in memory that it handed out, if a copy of
 *  it is passed here. */
LMB_API void lmb_arena_clear(lmb_arena *arena);

#ifdef __cplusplus
}
#endif
#endif
