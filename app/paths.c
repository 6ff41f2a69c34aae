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

/* NULL if there is none. */
static const char *obstacle_to_new_file(const char *path) {
    char *copy = strdup(path);
    const char *obstacle = copy && access(dirname(copy), W_OK | X_OK) == 0 ? NULL : strerror(errno);
    free(copy);
    return obstacle;
}

static const char *obstacle_to_output(const options *given) {
    struct stat output, input;
    if (stat(given->output, &output) != 0)
        return errno == ENOENT ? obstacle_to_new_file(given->output) : strerror(errno);
    if (S_ISDIR(output.st_mode)) return strerror(EISDIR);
    if (stat(given->input, &input) == 0 && input.st_dev == output.st_dev && input.st_ino == output.st_ino)
        return "it is the input";
    return access(given->output, W_OK) == 0 ? NULL : strerror(errno);
}

bool check_output_path(const options *given, lmb_error *error) {
    const char *obstacle = obstacle_to_output(given);
    return !obstacle || LMB_FAIL(error, LMB_ERROR_FILE, "%s: cannot write: %s", given->output, obstacle);
}
