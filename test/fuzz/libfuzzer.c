/* Usage: limber-fuzz --target=NAME [--seeds=FOLDER] [libFuzzer's arguments]
 * libFuzzer leaves alone the options that start with two dashes. */
#include "support/watch.h"
#include "targets.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
/* NOLINTEND(readability-identifier-naming) */

static const fuzz_target *target;
static const char *seed_folder;

static const char *option(char **arguments, const char *start) {
    while (*arguments && strncmp(*arguments, start, strlen(start)) != 0) arguments++;
    return *arguments ? *arguments + strlen(start) : NULL;
}

static void write_seed(input seed) {
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%016" PRIx64, seed_folder, hash_bytes(0, seed.bytes, seed.size));
    FILE *file = fopen(path, "wb");
    expect_that(file && fwrite(seed.bytes, 1, seed.size, file) == seed.size && fclose(file) == 0, "cannot write %s",
                path);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count;
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* Outside a test, a failed check would end the program with no report. */
    const char *name = option(*arguments, "--target=");
    for (target = fuzz_targets; target->name && (!name || strcmp(target->name, name) != 0);) target++;
    if (!target->name) {
        for (target = fuzz_targets; target->name; target++) puts(target->name);
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    seed_folder = option(*arguments, "--seeds=");
    if (seed_folder) target->seed(write_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    lmb_error failure;
    try_input(target, (input){bytes, size}, &failure);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    size_t changed = target->is_json && seed % 4 ? mutate_json(bytes, size, capacity, (input){bytes, size}, seed) : 0;
    /* A snapshot is a list of words with no markers, so a change of length seldom gets far. */
    bool keeps_length = target->read == read_snapshot && size && seed % 8;
    if (!changed) changed = LLVMFuzzerMutate(bytes, size, keeps_length ? size : capacity);
    return keeps_length ? size : changed;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t capacity, unsigned seed) {
    if (!target->is_json || size > capacity) return 0;
    return mutate_json(memcpy(out, bytes, size), size, capacity, (input){other, other_size}, seed);
}
