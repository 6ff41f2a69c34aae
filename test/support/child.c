#include "child.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

extern char **environ;

int run_to_end(const char *const *arguments) {
    fflush(NULL);
    pid_t child;
    int status;
    if (posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ) != 0) return -1;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
