/* What the tool says on stderr, and how it is interrupted. */
#ifndef LIMBER_APP_CONSOLE_H
#define LIMBER_APP_CONSOLE_H

#include "system/system.h"

typedef enum exit_status { SUCCEEDED, FAILED, BAD_USAGE } exit_status;

/* Prints the error and returns the status. */
exit_status report(const lmb_error *error, exit_status status);
/* `file` is NULL if the message names it already. */
void print_warning(const char *file, const char *message);
/* Also hands each warning, as printed, to `listener`. NULL stops that. */
void listen_to_warnings(void (*listener)(void *user, const char *line), void *user);

/* Only on a terminal, and only once the work has proved long. */
void show_progress(const char *activity, double fraction);
void clear_progress(void);

bool check_not_interrupted(lmb_error *error);

#endif
