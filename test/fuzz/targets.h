/* What is fuzzed. docs/fuzzing.md says how to run it. */
#ifndef TEST_FUZZ_TARGETS_H
#define TEST_FUZZ_TARGETS_H

#include "io/gltf_file.h"
#include "support/expect.h"

/* Where a format takes two files, an input is the first, a NUL, and the second. */
typedef struct input {
    const uint8_t *bytes;
    size_t size;
} input;

typedef void seed_taker(input seed);

typedef struct fuzz_target {
    const char *name;
    /* Makes good inputs, which between them use every feature. */
    void (*seed)(seed_taker *take);
    /* Reads the input through the public API and uses the result. False, with the reason, if it was refused. */
    bool (*read)(const lmb_context *context, input given, lmb_error *failure);
    bool is_json;
} fuzz_target;

/* Ends with one that has no name. */
extern const fuzz_target fuzz_targets[];

/* Runs the target under small limits, and returns whether the input was accepted. It fails the test on a leak, on a
 * refusal that gives no reason, and on more memory than those limits can explain. */
bool try_input(const fuzz_target *target, input given, lmb_error *failure);
/* What comes before the first NUL. `rest` takes what follows it. */
input split_input(input whole, input *rest);

void take_file(seed_taker *take, const char *path);
/* Frees the file. */
void take_gltf(seed_taker *take, gltf_file file);
void seed_gltf(seed_taker *take);
void seed_obj(seed_taker *take);
void seed_md2(seed_taker *take);
void seed_pcx(seed_taker *take);
void seed_pod(seed_taker *take);
void seed_import(seed_taker *take);
void seed_scene(seed_taker *take);
void seed_snapshot(seed_taker *take);
/* Writes the models and pictures that seeds name into the scratch folder, once. */
void write_named_files(void);

/* How many bytes assimp has been handed, which in these programs is a stand-in that refuses every file. */
extern size_t bytes_for_assimp;

bool read_snapshot(const lmb_context *context, input given, lmb_error *failure);

/* Changes one value in the tree of JSON that starts `bytes`, perhaps to one from the donor's, and keeps the rest.
 * Returns the new size, or 0, having changed nothing, if that is not JSON or the result would not fit. */
size_t mutate_json(uint8_t *bytes, size_t size, size_t capacity, input donor, uint64_t seed);

#endif
