/* Checks on the paths of the command line. */
#ifndef LIMBER_APP_PATHS_H
#define LIMBER_APP_PATHS_H

#include "options.h"

/* `extension` includes its dot, and matches in any letter case. */
bool has_extension(const char *path, const char *extension);
/* Finds the usual reasons why the output cannot be written, before any long work is spent on it. */
bool check_output_path(const options *given, lmb_error *error);

#endif
