#include "console.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

static volatile sig_atomic_t caught_signal;
static double next_redraw;
static int progress_width;
static void (*warning_listener)(void *user, const char *line);
static void *warning_user;

exit_status report(const lmb_error *error, exit_status status) {
    clear_progress();
    if (!caught_signal) fprintf(stderr, "error: %s\n", error->message);
    return status;
}

void print_warning(const char *file, const char *message) {
    lmb_error line; /* For the way it cleans a path of control characters. */
    lmb_error_set(&line, LMB_OK, "%s", message);
    if (file) lmb_error_prefix(&line, "%s", file);
    clear_progress();
    fprintf(stderr, "warning: %s\n", line.message);
    if (warning_listener) warning_listener(warning_user, line.message);
}

void listen_to_warnings(void (*listener)(void *user, const char *line), void *user) {
    warning_listener = listener;
    warning_user = user;
}

void show_progress(const char *activity, double fraction) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (next_redraw == 0) next_redraw = now + QUIET_SECONDS;
    if (now < next_redraw) return;
    next_redraw = now + REDRAW_SECONDS;
    if (!isatty(STDERR_FILENO)) return;
    int width =
        fprintf(stderr, "\r%3.0f%% %-*s", 100 * fraction, progress_width > 6 ? progress_width - 6 : 0, activity);
    if (width > progress_width) progress_width = width;
}

void clear_progress(void) {
    if (progress_width > 0) fprintf(stderr, "\r%*s\r", progress_width, "");
    progress_width = 0;
}

static void note_signal(int number) { caught_signal = number; }

void defer_interrupts(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = note_signal}, before;
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* Passing the file size limit becomes a failed write. */
}

bool check_not_interrupted(lmb_error *error) {
    return !caught_signal || LMB_FAIL(error, LMB_ERROR_SYSTEM, "interrupted");
}

void end_if_interrupted(void) {
    if (!caught_signal) return;
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}
