#include "peer.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct peer {
    const node_scene *scene;
    pid_t process;
    FILE *requests, *answers;
    double seconds, measure;
} peer;

json_t *json_floats(const float *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, json_real(values[i]));
    return list;
}

bool expect_values(size_t count, size_t wanted, lmb_error *error) {
    return count == wanted || LMB_FAIL(error, LMB_ERROR_SYSTEM, "it gave %zu numbers; expected %zu", count, wanted);
}

static bool launch(peer *p, lmb_error *error) {
    char script[4096];
    snprintf(script, sizeof script, "%s/%s.js", BENCH_NODE_DIR, p->scene->script);
    if (access(script, R_OK) != 0) return LMB_FAIL(error, LMB_ERROR_FILE, "%s is missing; run `make peers`", script);
    int down[2], up[2];
    if (pipe(down) != 0 || pipe(up) != 0 || (p->process = fork()) < 0)
        return LMB_FAIL(error, LMB_ERROR_SYSTEM, "cannot start a process");
    if (p->process == 0) {
        dup2(down[0], STDIN_FILENO);
        dup2(up[1], STDOUT_FILENO);
        close(down[1]);
        execlp("node", "node", script, (char *)NULL);
        perror("limber-bench: node");
        _exit(1);
    }
    close(down[0]);
    close(up[1]);
    signal(SIGPIPE, SIG_IGN); /* A peer that has died then shows as a missing answer. */
    p->requests = fdopen(down[1], "w");
    p->answers = fdopen(up[0], "r");
    return (p->requests && p->answers) || LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory");
}

/* Ends the line being sent with `request`. The answer is a list of numbers. */
static json_t *ask(peer *p, const char *request, lmb_error *error) {
    fprintf(p->requests, "%s\n", request);
    fflush(p->requests);
    json_t *answer = json_loadf(p->answers, JSON_DISABLE_EOF_CHECK, NULL);
    if (!answer) (void)LMB_FAIL(error, LMB_ERROR_SYSTEM, "Node gave no answer");
    return answer;
}

static void destroy(void *state) {
    peer *p = state;
    if (p->requests) fclose(p->requests);
    if (p->answers) fclose(p->answers);
    if (p->process > 0) waitpid(p->process, NULL, 0);
    lmb_free(NULL, p);
}

static void *create(const void *scene, const lmb_context *context, lmb_error *error) {
    (void)context;
    peer *p = lmb_allocate(NULL, 1, sizeof *p, error);
    if (!p) return NULL;
    p->scene = scene;
    json_t *described = p->scene->describe(p->scene->settings, error), *answer = NULL;
    if (described && launch(p, error)) {
        json_dumpf(described, p->requests, JSON_COMPACT);
        answer = ask(p, "", error);
    }
    json_decref(described);
    json_decref(answer);
    if (answer) return p;
    destroy(p);
    return NULL;
}

static bool step(void *state, lmb_error *error) {
    peer *p = state;
    json_t *answer = ask(p, "step", error);
    p->seconds = json_number_value(json_array_get(answer, 0));
    json_decref(answer);
    return answer != NULL;
}

double node_step_seconds(void *state) { return ((peer *)state)->seconds; }

static bool judge_last(void *state, int number, lmb_error *error) {
    peer *p = state;
    if (number < BENCH_STEPS - 1) return true;
    json_t *answer = ask(p, "read", error);
    size_t count = json_array_size(answer);
    float *values = answer ? lmb_allocate(NULL, count + 1, sizeof *values, error) : NULL;
    bool ok = values != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const json_t *value = json_array_get(answer, i);
        values[i] = (float)json_number_value(value);
        ok = json_is_number(value) || LMB_FAIL(error, LMB_ERROR_SYSTEM, "its result is not finite");
    }
    ok = ok && p->scene->judge(p->scene->settings, values, count, &p->measure, error);
    lmb_free(NULL, values);
    json_decref(answer);
    return ok;
}

static double measure(void *state) { return ((peer *)state)->measure; }

const bench_engine rapier_engine = {"rapier", "wasm", false, create, step, judge_last, measure, destroy};
const bench_engine three_engine = {"three.js", "js", false, create, step, judge_last, measure, destroy};
const bench_engine three_vrm_engine = {"three-vrm", "js", false, create, step, judge_last, measure, destroy};
