#include "paths.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

bool has_extension(const char *path, const char *extension) {
    const char *c = strrchr(path, '.');
    while (c && *c && tolower((unsigned char)*c) == *extension) c++, extension++;
    return c && !*c && !*extension;
}

/* A file system that does not number its files gives 0 for all of them. */
bool is_same_file(const char *a, const char *b) {
    file_facts first, second;
    return look_at_file(a, &first) && look_at_file(b, &second) && first.volume == second.volume &&
           first.number == second.number && (first.number || strcmp(a, b) == 0);
}

const char *obstacle_to_new_file(const char *path) {
    char folder[PATH_SIZE];
    if (snprintf(folder, sizeof folder, "%.*s.", (int)(file_name(path) - path), path) >= (int)sizeof folder)
        return strerror(ENAMETOOLONG);
    return may_add_to_folder(folder) ? NULL : strerror(errno);
}

static const char *obstacle_to_output(const options *given) {
    file_facts output;
    if (!look_at_file(given->output, &output))
        return errno == ENOENT ? obstacle_to_new_file(given->output) : strerror(errno);
    if (output.is_folder) return strerror(EISDIR);
    if (is_same_file(given->input, given->output)) return "it is the input";
    if (given->md2.skin && is_same_file(given->md2.skin, given->output)) return "it is the skin";
    for (uint32_t i = 0; i < given->clip_files.count; i++)
        if (is_same_file(given->clip_files.names[i], given->output)) return "clips are taken from it";
    return may_write_file(given->output) ? NULL : strerror(errno);
}

bool check_output_path(const options *given, lmb_error *error) {
    const char *obstacle = obstacle_to_output(given);
    return !obstacle || LMB_FAIL(error, LMB_ERROR_FILE, "%s: cannot write: %s", given->output, obstacle);
}
