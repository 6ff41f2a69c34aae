/* cmocka, and the checks that it lacks. */
#ifndef TEST_SUPPORT_EXPECT_H
#define TEST_SUPPORT_EXPECT_H

#include <limber/limber.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka 1.1 does not declare that a failure never returns, so the analyzer would follow paths past one. */
_Noreturn void fail_at(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));

#define expect(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", #condition))
/* With a printf-style explanation. */
#define expect_that(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))
/* `result` is a call that returns false or NULL when it fills `*error`. */
#define expect_ok(result, error) expect_that(result, "%s: %s", #result, (error)->message)
/* The call must fail with that code and a message that contains `text`. */
#define expect_error(result, error, code, text) check_error(!(result), error, code, text, __FILE__, __LINE__)
/* These fail on NaN, which cmocka's assert_float_equal lets through. */
#define expect_near(actual, expected, tolerance)                                                                       \
    check_between(actual, (expected) - (tolerance), (expected) + (tolerance), #actual, __FILE__, __LINE__)
#define expect_between(actual, low, high) check_between(actual, low, high, #actual, __FILE__, __LINE__)
#define expect_near_vec3(actual, expected, tolerance)                                                                  \
    check_vec3(actual, expected, tolerance, #actual, __FILE__, __LINE__)

void check_error(bool failed, const lmb_error *error, lmb_error_code code, const char *text, const char *file,
                 int line);
void check_between(double actual, double low, double high, const char *what, const char *file, int line);
void check_vec3(lmb_vec3 actual, lmb_vec3 expected, double tolerance, const char *what, const char *file, int line);

/* Declares a test, whose name is the promise it checks. */
#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
