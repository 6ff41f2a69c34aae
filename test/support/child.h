#ifndef TEST_SUPPORT_CHILD_H
#define TEST_SUPPORT_CHILD_H

/* Runs a program found on the PATH, with the test's own output, and returns its exit status: -1 if it could not be
 * started or was killed. The list ends in NULL. */
int run_to_end(const char *const *arguments);

#endif
