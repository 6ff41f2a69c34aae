#include "io/output.h"

#include "io/file.h"
#include "io/system/system.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum { TEMPORARY_NAME_TRIES = 1000 };

static void note_failure(lmb_output *output) {
    if (!output->failure) output->failure = errno ? errno : EIO;
}

static bool fail_with_errno(lmb_output *output, lmb_error *error) {
    note_failure(output);
    return lmb_output_check(output, error);
}

/* In the target's folder, because a rename cannot cross file systems. */
static bool open_temporary(lmb_output *output, lmb_error *error) {
    for (int attempt = 0; attempt < TEMPORARY_NAME_TRIES; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".limber-%lu-%d.tmp", lmb_system_process_id(), attempt);
        const char *path = lmb_path_beside(&output->arena, output->target, name, error);
        if (!path) return false;
        output->file = lmb_system_create_temporary(path, output->target);
        if (output->file) {
            output->temporary = path;
            return true;
        }
        if (errno != EEXIST) break;
    }
    return fail_with_errno(output, error);
}

/* As a plain write would, this respects a read-only file, goes through a link and keeps the permissions. */
static bool open_replacement(lmb_output *output, const char *path, lmb_error *error) {
    char real[LMB_PATH_SIZE];
    if (!lmb_system_may_write(path) || !lmb_system_real_path(path, real)) return fail_with_errno(output, error);
    output->target = lmb_arena_string(&output->arena, real, error);
    return output->target && open_temporary(output, error);
}

static bool open_any(lmb_output *output, const char *path, lmb_error *error) {
    lmb_entry_kind kind = lmb_system_kind(path);
    if (kind == LMB_ENTRY_UNKNOWN) {
        if (errno != ENOENT || !*lmb_path_name(path)) return fail_with_errno(output, error);
        output->target = lmb_arena_string(&output->arena, path, error);
        return output->target && open_temporary(output, error);
    }
    if (kind == LMB_ENTRY_FILE) return open_replacement(output, path, error);
    if (kind == LMB_ENTRY_FOLDER)
        errno = EISDIR;
    else
        output->file = lmb_system_open_device(path);
    return output->file || fail_with_errno(output, error);
}

bool lmb_output_open(lmb_output *output, const lmb_context *context, const char *path, lmb_error *error) {
    *output = (lmb_output){.arena.context = context};
    if (open_any(output, path, error)) return true;
    lmb_output_discard(output);
    return false;
}

void lmb_output_write(lmb_output *output, const void *bytes, size_t size) {
    if (!output->failure && fwrite(bytes, 1, size, output->file) != size) note_failure(output);
}

void lmb_output_print(lmb_output *output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!output->failure && vfprintf(output->file, format, arguments) < 0) note_failure(output);
    va_end(arguments);
}

bool lmb_output_check(const lmb_output *output, lmb_error *error) {
    return !output->failure || LMB_FAIL(error, LMB_ERROR_FILE, "cannot write: %s", strerror(output->failure));
}

bool lmb_output_commit(lmb_output *output, lmb_error *error) {
    if (fclose(output->file) != 0) note_failure(output);
    output->file = NULL;
    if (!output->failure && output->temporary && !lmb_system_replace(output->temporary, output->target))
        note_failure(output);
    bool written = lmb_output_check(output, error);
    if (written) output->temporary = NULL;
    lmb_output_discard(output);
    return written;
}

void lmb_output_discard(lmb_output *output) {
    if (output->file) fclose(output->file);
    if (output->temporary) lmb_system_remove(output->temporary);
    lmb_arena_clear(&output->arena);
    *output = (lmb_output){0};
}
