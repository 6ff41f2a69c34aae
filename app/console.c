#include "console.h"

static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

static double next_redraw;
static int progress_width;
static void (*warning_listener)(void *user, const char *line);
static void *warning_user;

exit_status report(const lmb_error *error, exit_status status) {
    clear_progress();
    if (!is_interrupted()) print_utf8(stderr, "error: %s\n", error->message);
    return status;
}

void print_warning(const char *file, const char *message) {
    lmb_error line; /* For the way it cleans a path of control characters. */
    lmb_error_set(&line, LMB_OK, "%s", message);
    if (file) lmb_error_prefix(&line, "%s", file);
    clear_progress();
    print_utf8(stderr, "warning: %s\n", line.message);
    if (warning_listener) warning_listener(warning_user, line.message);
}

void listen_to_warnings(void (*listener)(void *user, const char *line), void *user) {
    warning_listener = listener;
    warning_user = user;
}

void show_progress(const char *activity, double fraction) {
    double now = steady_seconds();
    if (next_redraw == 0) next_redraw = now + QUIET_SECONDS;
    if (now < next_redraw) return;
    next_redraw = now + REDRAW_SECONDS;
    if (!is_terminal(stderr)) return;
    int width =
        print_utf8(stderr, "\r%3.0f%% %-*s", 100 * fraction, progress_width > 6 ? progress_width - 6 : 0, activity);
    if (width > progress_width) progress_width = width;
}

void clear_progress(void) {
    if (progress_width > 0) print_utf8(stderr, "\r%*s\r", progress_width, "");
    progress_width = 0;
}

bool check_not_interrupted(lmb_error *error) {
    return !is_interrupted() || LMB_FAIL(error, LMB_ERROR_SYSTEM, "interrupted");
}
