#include "app/program.h"

#include "support/expect.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINE_SIZE = 2048, MOST_WORDS = 64, MOST_POSES = 256 };

#define FORMAT_LINE(line, format)                                                                                      \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        vsnprintf(line, sizeof(line), format, arguments);                                                              \
        va_end(arguments);                                                                                             \
    } while (0)

static char last_arguments[LINE_SIZE];
const char *limber_program = LIMBER_TOOL;

pid_t start_limber(const char *arguments, void (*setup)(void)) {
    const char *folder = scratch_path(".");
    snprintf(last_arguments, sizeof last_arguments, "%s", arguments);
    fflush(NULL);
    pid_t child = fork();
    expect(child >= 0);
    if (child) return child;
    char *words[MOST_WORDS] = {LIMBER_TOOL};
    for (int i = 1; i < MOST_WORDS - 1 && (words[i] = strtok(i == 1 ? last_arguments : NULL, " ")); i++)
        for (char *space = words[i]; (space = strchr(space, '~'));) *space = ' ';
    if (chdir(folder) != 0 || !freopen("stdout.txt", "w", stdout) || !freopen("stderr.txt", "w", stderr)) _exit(126);
    if (setup) setup();
    execv(limber_program, words);
    _exit(127);
}

outcome finish_limber(pid_t child) {
    static char *out, *err;
    int status;
    expect(waitpid(child, &status, 0) == child);
    free(out), free(err);
    out = read_whole_file(scratch_path("stdout.txt"), NULL);
    err = read_whole_file(scratch_path("stderr.txt"), NULL);
    /* A sanitizer's report exits with 1, as bad input does. */
    expect_that(out && err && !strstr(err, "Sanitizer"), "limber %s: %s", last_arguments, err);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out, err};
}

outcome run_limber(const char *format, ...) {
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    return finish_limber(start_limber(line, NULL));
}

outcome expect_success(outcome ran) {
    expect_that(ran.status == 0 && !*ran.err, "limber %s: exit %d: %s", last_arguments, ran.status, ran.err);
    return ran;
}

void expect_failure(outcome ran, int status, const char *text) {
    expect_that(ran.status == status && strstr(ran.err, text) && !*ran.out, "limber %s: exit %d: %s\nexpected %d: %s",
                last_arguments, ran.status, ran.err, status, text);
}

json_t *info(const char *arguments) {
    static json_t *summary;
    json_decref(summary);
    summary = json_loads(limber("info %s --json", arguments).out, 0, NULL);
    expect(summary);
    return summary;
}

const pose *take_pose(const char *format, ...) {
    static pose poses[MOST_POSES];
    static int pose_count;
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    limber("pose %s -o pose.obj", line);
    expect(pose_count < MOST_POSES);
    pose *taken = &poses[pose_count++];
    size_t size = 0;
    taken->text = read_whole_file(scratch_path("pose.obj"), &size);
    taken->vertices = malloc((size / 8 + 1) * sizeof *taken->vertices);
    taken->bounds = lmb_bounds_empty();
    expect(taken->text && taken->vertices);
    for (char *c = taken->text; *c; c++) {
        if (c[0] != '\n' || c[1] != 'v') continue;
        float x = strtof(c + 2, &c), y = strtof(c, &c), z = strtof(c, &c);
        expect(isfinite(x + y + z) && *c == '\n');
        c--;
        taken->vertices[taken->count++] = lmb_v3(x, y, z);
        taken->bounds = lmb_bounds_with_point(taken->bounds, lmb_v3(x, y, z));
    }
    return taken;
}

double pose_distance(const pose *a, double scale, const pose *b) {
    expect(a->count > 0 && a->count == b->count);
    double furthest = 0;
    for (int i = 0; i < a->count; i++)
        furthest =
            fmax(furthest, lmb_v3_length(lmb_v3_sub(lmb_v3_scale(a->vertices[i], (float)scale), b->vertices[i])));
    return furthest;
}
