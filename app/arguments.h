/* One word of the command line into a value. Errors say what was expected, for the caller to prefix with the option. */
#ifndef LIMBER_APP_ARGUMENTS_H
#define LIMBER_APP_ARGUMENTS_H

#include <limber/support.h>

/* `count` numbers from `least` to `most`, with any one of `separators` between them. */
bool scan_numbers(const char *text, const char *separators, int count, double least, double most, double *numbers);
bool parse_number(const char *text, double least, double most, double *number, lmb_error *error);
bool parse_whole_number(const char *text, double most, double *number, lmb_error *error);
/* Finds the text among `name(first)`, `name(first + 1)` and so on up to NULL. */
bool parse_choice(const char *text, const char *(*name)(int), int first, int *choice, lmb_error *error);

#endif
