/* Checks on the paths of the command line. */
#ifndef LIMBER_APP_PATHS_H
#define LIMBER_APP_PATHS_H

#include "options.h"
#include "system/system.h"

/* `extension` is in lower case and includes its dot. It matches in any letter case. */
bool has_extension(const char *path, const char *extension);
bool is_same_file(const char *a, const char *b);
/* Why a file cannot be made at that path, or NULL. */
const char *obstacle_to_new_file(const char *path);
/* Finds the usual reasons why the output cannot be written, before any long work is spent on it. */
bool check_output_path(const options *given, lmb_error *error);

#endif
