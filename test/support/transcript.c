#include "transcript.h"

#include "child.h"
#include "expect.h"
#include "files.h"

#include <math.h>
#include <stdio.h>

static FILE *transcript;

void transcript_start(const char *subject, unsigned seed) {
    if (!transcript) transcript = fopen(scratch_path("transcript.jsonl"), "w");
    expect(transcript);
    fprintf(transcript, "[\"start\",\"%s\",%u]\n", subject, seed);
}

void transcript_call(const char *method, const char *format, ...) {
    fprintf(transcript, "[\"call\",\"%s\",[", method);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(transcript, format, arguments);
    va_end(arguments);
    fputs("]]\n", transcript);
}

static void write_expected(const char *method, const double *doubles, const float *floats, size_t count) {
    fprintf(transcript, "[\"expect\",\"%s\",[", method);
    for (size_t i = 0; i < count; i++) {
        double value = doubles ? doubles[i] : floats[i];
        expect_that(isfinite(value), "%s[%zu] is %g", method, i, value);
        if (i) fputc(',', transcript);
        if (value == 0)
            fputc('0', transcript); /* Most morph weights, and much quicker than printing them. */
        else
            fprintf(transcript, "%.10g", value);
    }
    fputs("]]\n", transcript);
}

void transcript_expect(const char *method, const double *values, size_t count) {
    write_expected(method, values, NULL, count);
}

void transcript_expect_floats(const char *method, const float *values, size_t count) {
    write_expected(method, NULL, values, count);
}

void transcript_verdict(void) {
    expect(transcript);
    int closed = fclose(transcript);
    transcript = NULL;
    expect(closed == 0);
    const char *arguments[] = {"node", LIMBER_SOURCE_DIR "/test/judges/replay.js", scratch_path("transcript.jsonl"),
                               NULL};
    expect_that(run_to_end(arguments) == 0, "three.js disagrees; see above");
}
