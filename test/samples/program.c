#include "samples/program.h"

#include "support/expect.h"
#include "support/files.h"
#include "support/screen.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t start(const void *arguments) {
    const char *errors = scratch_path("stderr.txt");
    fflush(NULL);
    pid_t child = fork();
    expect(child >= 0);
    if (child) return child;
    follow_parent();
    if (freopen(errors, "w", stderr)) execvp(*(char *const *)arguments, (char *const *)arguments);
    _exit(127);
}

void expect_exit(pid_t child, int expected, const char *text) {
    int status;
    expect(waitpid(child, &status, 0) == child);
    expect_that(WIFEXITED(status) && WEXITSTATUS(status) == expected && file_contains("stderr.txt", text),
                "wait status %d: %s", status, read_whole_file(scratch_path("stderr.txt"), NULL));
}
