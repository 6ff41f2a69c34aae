/* A context that counts memory, collects warnings, and can refuse an allocation. */
#ifndef TEST_SUPPORT_WATCH_H
#define TEST_SUPPORT_WATCH_H

#include <limber/base.h>

typedef struct watch {
    lmb_context *context;
    size_t allocations, live_bytes, peak_bytes;
    size_t refuse_at; /* The allocation that brings `allocations` to this number fails. */
    int warning_count;
    char warnings[8192]; /* One a line. */
} watch;

/* `desc` gives the other settings; NULL, like a thread count of 0, means one thread. */
void watch_start(watch *watched, const lmb_context_desc *desc);
/* Destroys the context, and fails the test if anything leaked. */
void watch_finish(watch *watched);

/* Runs `attempt` with each of its allocations refused in turn, until one run has none refused. It must free what it
 * made and return whether it succeeded; a refusal must end in `LMB_ERROR_MEMORY` and leak nothing. */
void expect_survives_each_refusal(bool (*attempt)(const lmb_context *context, void *data, lmb_error *error),
                                  void *data);

/* Calls `run` on a context for each instruction set that this CPU has, with 1, 2 and 8 threads, and expects one hash.
 */
void expect_same_bits_everywhere(uint64_t (*run)(const lmb_context *context));
/* FNV-1a. Pass 0 or an earlier result. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
