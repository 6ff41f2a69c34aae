/* Reading whole files, and taking paths apart. */
#ifndef LIMBER_IO_FILE_H
#define LIMBER_IO_FILE_H

#include <limber/support.h>

typedef struct lmb_bytes {
    uint8_t *data;
    size_t size;
} lmb_bytes;

static inline uint16_t lmb_little_u16(const uint8_t *bytes) { return (uint16_t)(bytes[0] | bytes[1] << 8); }
static inline uint32_t lmb_little_u32(const uint8_t *bytes) {
    return lmb_little_u16(bytes) | (uint32_t)lmb_little_u16(bytes + 2) << 16;
}

/* Reads a regular file no larger than the context's limit, with a NUL after its last byte. Free `bytes->data` with
 * `lmb_free`. The error gives only the cause, for the caller to prefix with the path. */
bool lmb_file_read(const lmb_context *context, const char *path, lmb_bytes *bytes, lmb_error *error);

/* The length of the UTF-8 byte order mark that the text starts with: 3 or 0. */
size_t lmb_bom_size(const void *text, size_t size);
/* Refuses text saved as UTF-16, as some Windows programs do. */
bool lmb_check_not_utf16(const void *text, size_t size, lmb_error *error);

/* Compares as ASCII without regard to letter case, in any locale. */
bool lmb_equal_ignoring_case(const char *a, const char *b);
bool lmb_starts_ignoring_case(const char *text, const char *start);
/* `extension` includes its dot, and matches in any letter case. */
bool lmb_path_has_extension(const char *path, const char *extension);
/* The part after its last folder. */
const char *lmb_path_name(const char *path);
/* The regular file that `path` is a link to; or else `path`. NULL if memory runs out. */
const char *lmb_path_past_link(lmb_arena *arena, const char *path, lmb_error *error);
/* `name` as seen from the folder that holds the file `path`. An absolute name stays as it is. */
char *lmb_path_beside(lmb_arena *arena, const char *path, const char *name, lmb_error *error);

#endif
