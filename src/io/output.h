/* A file being written, which replaces the one at its path only once it is complete. */
#ifndef LIMBER_IO_OUTPUT_H
#define LIMBER_IO_OUTPUT_H

#include <limber/support.h>

#include <stdio.h>

typedef struct lmb_output {
    lmb_arena arena;
    FILE *file;
    const char *target;    /* The path, with links followed. */
    const char *temporary; /* NULL for a device or pipe, which is written in place. */
    int failure;           /* The errno of the first write that failed. */
} lmb_output;

/* Errors give only the cause, for the caller to prefix with the path. */
bool lmb_output_open(lmb_output *output, const lmb_context *context, const char *path, lmb_error *error);
/* A failed write is remembered, and those after it do nothing. */
void lmb_output_write(lmb_output *output, const void *bytes, size_t size);
void lmb_output_print(lmb_output *output, const char *format, ...) LMB_PRINTF(2);
/* Whether every write so far succeeded. */
bool lmb_output_check(const lmb_output *output, lmb_error *error);
/* Puts the file in place, or discards it on failure. Either way the output is closed. */
bool lmb_output_commit(lmb_output *output, lmb_error *error);
/* Does nothing to an output that is zeroed or already closed. */
void lmb_output_discard(lmb_output *output);

#endif
