/* Holds limber to three.js call by call. A test writes down each call that it makes and what it then sees, and
 * test/judges/replay.js makes the same calls in Node and compares. The program needs `require_node_judges`. */
#ifndef TEST_SUPPORT_TRANSCRIPT_H
#define TEST_SUPPORT_TRANSCRIPT_H

#include <stddef.h>

/* Starts a run on a new instance of the class that test/judges/subjects/<subject>.js exports. A failure names the run
 * by its seed. */
void transcript_start(const char *subject, unsigned seed);
/* Calls one of its methods. The format gives the arguments as JSON, with commas between; write doubles as %.17g. */
void transcript_call(const char *method, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The method must return these numbers, each within 1e-5, which is relative above 1. */
void transcript_expect(const char *method, const double *values, size_t count);
void transcript_expect_floats(const char *method, const float *values, size_t count);
/* Replays the runs written since the last verdict, and fails the test unless three.js agrees. */
void transcript_verdict(void);

#endif
