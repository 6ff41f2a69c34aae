#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(lmb_error *error) {
    return LMB_FAIL(error, LMB_ERROR_FILE, "cannot read it: %s", strerror(errno));
}

static bool read_open_file(const lmb_context *context, int file, lmb_bytes *bytes, lmb_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) return fail_with_errno(error);
    if (S_ISDIR(status.st_mode)) return LMB_FAIL(error, LMB_ERROR_FILE, "it is a directory, not a file");
    if (!S_ISREG(status.st_mode)) return LMB_FAIL(error, LMB_ERROR_FILE, "it is a device or a pipe, not a file");
    uint64_t size = (uint64_t)status.st_size, limit = lmb_context_limits(context).file_bytes;
    if (size > limit || size >= SIZE_MAX)
        return LMB_FAIL(error, LMB_ERROR_LIMIT,
                        "it has %" PRIu64 " bytes, past the limit of %" PRIu64 " for one file (lmb_limits.file_bytes)",
                        size, limit);
    bytes->data = lmb_allocate(context, (size_t)size + 1, 1, error);
    if (!bytes->data) return false;
    while (bytes->size < size) {
        ssize_t count = read(file, bytes->data + bytes->size, (size_t)size - bytes->size);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return fail_with_errno(error);
        if (count > 0) bytes->size += (size_t)count;
    }
    return true;
}

bool lmb_file_read(const lmb_context *context, const char *path, lmb_bytes *bytes, lmb_error *error) {
    *bytes = (lmb_bytes){0};
    /* Without O_NONBLOCK, opening a named pipe waits for a writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (file < 0) return fail_with_errno(error);
    bool ok = read_open_file(context, file, bytes, error);
    close(file);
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

bool lmb_path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && lmb_equal_ignoring_case(path + length - tail, extension);
}

const char *lmb_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *lmb_path_past_link(lmb_arena *arena, const char *path, lmb_error *error) {
    struct stat own, target;
    bool is_link =
        lstat(path, &own) == 0 && S_ISLNK(own.st_mode) && stat(path, &target) == 0 && S_ISREG(target.st_mode);
    char *real = is_link ? realpath(path, NULL) : NULL;
    if (real) path = lmb_arena_string(arena, real, error);
    free(real);
    return path;
}

char *lmb_path_beside(lmb_arena *arena, const char *path, const char *name, lmb_error *error) {
    size_t folder_length = name[0] == '/' ? 0 : (size_t)(lmb_path_name(path) - path), name_size = strlen(name) + 1;
    char *joined = lmb_arena_allocate(arena, folder_length + name_size, 1, error);
    if (!joined) return NULL;
    memcpy(joined, path, folder_length);
    memcpy(joined + folder_length, name, name_size);
    return joined;
}
