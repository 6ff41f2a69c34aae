/* Runs the real `limber` in the scratch folder, so that tests can name its files as a user would. */
#ifndef TEST_APP_PROGRAM_H
#define TEST_APP_PROGRAM_H

#include <limber/math.h>

#include <jansson.h>
#include <sys/types.h>

/* Valid until the next run. */
typedef struct outcome {
    int status; /* 128 plus the signal, if one ended it. */
    const char *out, *err;
} outcome;

/* The path of the program to run: the tool, unless a `setup` changes it. */
extern const char *limber_program;

/* `arguments` are split at spaces, and `~` in one stands for a space. `setup` may be NULL; it runs in the child. */
pid_t start_limber(const char *arguments, void (*setup)(void));
outcome finish_limber(pid_t child);

outcome run_limber(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Expects success, and silence on stderr. */
#define limber(...) expect_success(run_limber(__VA_ARGS__))
outcome expect_success(outcome ran);
void expect_failure(outcome ran, int status, const char *text);

/* The result of `limber info ARGUMENTS --json`, valid until the next one. */
json_t *info(const char *arguments);

typedef struct pose {
    char *text;
    lmb_vec3 *vertices;
    int count;
    lmb_bounds bounds;
} pose;

/* The result of `limber pose ARGUMENTS`. It lasts until the program ends. */
const pose *take_pose(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The furthest that a vertex of `a`, times `scale`, is from its place in `b`. */
double pose_distance(const pose *a, double scale, const pose *b);

#endif
