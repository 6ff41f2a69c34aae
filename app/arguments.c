#include "arguments.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The tool never leaves the "C" locale, so the decimal mark is always a point. */
bool scan_numbers(const char *text, const char *separators, int count, double least, double most, double *numbers) {
    for (int i = 0; i < count; i++) {
        /* Only decimal digits go to strtod, which would take the size 0x600 for one number. */
        char digits[64], *end;
        size_t length = strcspn(text, separators);
        if (length >= sizeof digits || strspn(text, " +-.0123456789eE") < length) return false;
        snprintf(digits, sizeof digits, "%.*s", (int)length, text);
        numbers[i] = strtod(digits, &end);
        if (end == digits || *end || !(numbers[i] >= least && numbers[i] <= most)) return false;
        if ((text[length] == '\0') != (i == count - 1)) return false;
        text += length + 1;
    }
    return true;
}

bool parse_number(const char *text, double least, double most, double *number, lmb_error *error) {
    return scan_numbers(text, "", 1, least, most, number) ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected a number from %g to %g", least, most);
}

bool parse_whole_number(const char *text, double most, double *number, lmb_error *error) {
    return (scan_numbers(text, "", 1, 1, most, number) && *number == floor(*number)) ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected a whole number from 1 to %.0f", most);
}

bool parse_choice(const char *text, const char *(*name)(int), int first, int *choice, lmb_error *error) {
    char names[512] = "";
    for (*choice = first; name(*choice); ++*choice) {
        if (strcmp(text, name(*choice)) == 0) return true;
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", length ? ", " : "", name(*choice));
    }
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected one of %s", names);
}
