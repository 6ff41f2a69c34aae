#include "support/expect.h"

#include <stdlib.h>
#include <string.h>

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_error(bool failed, const lmb_error *error, lmb_error_code code, const char *text, const char *file,
                 int line) {
    if (!failed) fail_at(file, line, "succeeded; expected an error about \"%s\"", text);
    if (error->code != code || !strstr(error->message, text))
        fail_at(file, line, "error %d \"%s\"; expected %d about \"%s\"", error->code, error->message, code, text);
}

void check_between(double actual, double low, double high, const char *what, const char *file, int line) {
    if (!(actual >= low && actual <= high))
        fail_at(file, line, "%s is %.9g; expected %.9g to %.9g", what, actual, low, high);
}

void check_vec3(lmb_vec3 actual, lmb_vec3 expected, double tolerance, const char *what, const char *file, int line) {
    if (!(lmb_v3_length(lmb_v3_sub(actual, expected)) <= tolerance))
        fail_at(file, line, "%s is (%.9g, %.9g, %.9g); expected (%.9g, %.9g, %.9g) within %g", what, actual.x, actual.y,
                actual.z, expected.x, expected.y, expected.z, tolerance);
}
