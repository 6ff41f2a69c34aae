/* Runs a sample, with its stderr in the scratch file "stderr.txt". */
#ifndef TEST_SAMPLES_PROGRAM_H
#define TEST_SAMPLES_PROGRAM_H

#include <sys/types.h>

/* `arguments` is an array of strings that ends with NULL. */
pid_t start(const void *arguments);
/* Waits for it to exit with that status, having printed the text. */
void expect_exit(pid_t child, int expected, const char *text);

#endif
