#include "system.h"

#ifndef _WIN32
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t caught_signal;

char **start_program(int *argc, char **argv) { return (void)argc, argv; }
bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }

int print_utf8(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}

double steady_seconds(void) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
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

bool is_interrupted(void) { return caught_signal; }

void end_if_interrupted(void) {
    if (!caught_signal) return;
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool look_at_file(const char *path, file_facts *facts) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
#ifdef __APPLE__
    uint64_t nanoseconds = (uint64_t)status.st_mtimensec;
#else
    uint64_t nanoseconds = (uint64_t)status.st_mtim.tv_nsec;
#endif
    *facts = (file_facts){(uint64_t)status.st_dev, status.st_ino, (uint64_t)status.st_size,
                          (uint64_t)status.st_mtime * 1000000000 + nanoseconds, S_ISDIR(status.st_mode)};
    return true;
}

bool is_name_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool may_write_file(const char *path) { return access(path, W_OK) == 0; }
bool may_add_to_folder(const char *path) { return access(path, W_OK | X_OK) == 0; }
#endif
