#include "paths.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *obstacle_to_new_file(const char *path) {
    char *copy = strdup(path);
    const char *obstacle = copy && access(dirname(copy), W_OK | X_OK) == 0 ? NULL : strerror(errno);
    free(copy);
    return obstacle;
}

static const char *obstacle_to_output(const options *given) {
    struct stat output;
    if (stat(given->output, &output) != 0)
        return errno == ENOENT ? obstacle_to_new_file(given->output) : strerror(errno);
    if (S_ISDIR(output.st_mode)) return strerror(EISDIR);
    if (is_same_file(given->input, given->output)) return "it is the input";
    if (given->md2.skin && is_same_file(given->md2.skin, given->output)) return "it is the skin";
    for (uint32_t i = 0; i < given->clip_files.count; i++)
        if (is_same_file(given->clip_files.names[i], given->output)) return "clips are taken from it";
    return access(given->output, W_OK) == 0 ? NULL : strerror(errno);
}

bool check_output_path(const options *given, lmb_error *error) {
    const char *obstacle = obstacle_to_output(given);
    return !obstacle || LMB_FAIL(error, LMB_ERROR_FILE, "%s: cannot write: %s", given->output, obstacle);
}
