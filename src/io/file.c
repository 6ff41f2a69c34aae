#include "io/file.h"

#include "io/system/system.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool fail_with_errno(lmb_error *error) {
    return LMB_FAIL(error, LMB_ERROR_FILE, "cannot read it: %s", strerror(errno));
}

static bool read_open_file(const lmb_context *context, FILE *file, uint64_t size, lmb_bytes *bytes, lmb_error *error) {
    uint64_t limit = lmb_context_limits(context).file_bytes;
    if (size > limit || size >= SIZE_MAX)
        return LMB_FAIL(error, LMB_ERROR_LIMIT,
                        "it has %" PRIu64 " bytes, past the limit of %" PRIu64 " for one file (lmb_limits.file_bytes)",
                        size, limit);
    bytes->data = lmb_allocate(context, (size_t)size + 1, 1, error);
    if (!bytes->data) return false;
    bytes->size = fread(bytes->data, 1, (size_t)size, file);
    return !ferror(file) || fail_with_errno(error);
}

bool lmb_file_read(const lmb_context *context, const char *path, lmb_bytes *bytes, lmb_error *error) {
    FILE *file;
    uint64_t size;
    *bytes = (lmb_bytes){0};
    lmb_entry_kind kind = lmb_system_open_to_read(path, &file, &size);
    if (kind == LMB_ENTRY_FOLDER) return LMB_FAIL(error, LMB_ERROR_FILE, "it is a directory, not a file");
    if (kind == LMB_ENTRY_DEVICE) return LMB_FAIL(error, LMB_ERROR_FILE, "it is a device or a pipe, not a file");
    if (kind != LMB_ENTRY_FILE) return fail_with_errno(error);
    bool ok = read_open_file(context, file, size, bytes, error);
    fclose(file);
    if (ok) return true;
    lmb_free(context, bytes->data);
    *bytes = (lmb_bytes){0};
    return false;
}

size_t lmb_bom_size(const void *text, size_t size) { return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; }

bool lmb_check_not_utf16(const void *text, size_t size, lmb_error *error) {
    if (size < 2 || (memcmp(text, "\xFF\xFE", 2) != 0 && memcmp(text, "\xFE\xFF", 2) != 0)) return true;
    return LMB_FAIL(error, LMB_ERROR_FORMAT, "the text is UTF-16; save it as UTF-8");
}

static int lower_case(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

bool lmb_equal_ignoring_case(const char *a, const char *b) {
    while (*a && lower_case(*a) == lower_case(*b)) a++, b++;
    return !*a && !*b;
}

bool lmb_starts_ignoring_case(const char *text, const char *start) {
    while (*start && lower_case(*text) == lower_case(*start)) text++, start++;
    return !*start;
}

bool lmb_path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && lmb_equal_ignoring_case(path + length - tail, extension);
}

const char *lmb_path_name(const char *path) {
    const char *name = path + lmb_system_root_length(path);
    for (const char *c = name; *c; c++)
        if (lmb_system_is_separator(*c)) name = c + 1;
    return name;
}

const char *lmb_path_past_link(lmb_arena *arena, const char *path, lmb_error *error) {
    char real[LMB_PATH_SIZE];
    bool is_link = lmb_system_is_link(path) && lmb_system_kind(path) == LMB_ENTRY_FILE;
    return is_link && lmb_system_real_path(path, real) ? lmb_arena_string(arena, real, error) : path;
}

char *lmb_path_beside(lmb_arena *arena, const char *path, const char *name, lmb_error *error) {
    size_t folder_length = lmb_system_root_length(name) ? 0 : (size_t)(lmb_path_name(path) - path),
           name_size = strlen(name) + 1;
    char *joined = lmb_arena_allocate(arena, folder_length + name_size, 1, error);
    if (!joined) return NULL;
    memcpy(joined, path, folder_length);
    memcpy(joined + folder_length, name, name_size);
    return joined;
}
