/* Loading models in tests, and looking into them. */
#ifndef TEST_IO_LOADING_H
#define TEST_IO_LOADING_H

#include "support/expect.h"
#include "support/files.h"
#include "support/watch.h"

#include <limber/io.h>

/* A model under a watch. It must not move between `load` and `unload`. */
typedef struct loaded {
    watch watched;
    lmb_model *model;
    const lmb_model_desc *data;
} loaded;

/* These fail the test if the model does not load. The first also fails on a warning. */
void load(loaded *out, const char *path);
void load_with(loaded *out, const char *path, lmb_load_desc desc, lmb_limits limits);
/* Expects exactly one warning, which names the file and contains `text`. */
void load_with_warning(loaded *out, const char *path, const char *text);
void unload(loaded *in);

/* The load must fail with a message that starts with the path and contains `text`, and leak nothing. Returns the most
 * memory that it held. */
size_t expect_refused_under(lmb_limits limits, const char *path, lmb_error_code code, const char *text);
void expect_refused(const char *path, lmb_error_code code, const char *text);
/* It either fails with a message that names the file, or gives a model that plays. Returns which. */
bool loads_or_explains(const char *path);
/* For `expect_survives_each_refusal`. */
bool attempt_load(const lmb_context *context, void *path, lmb_error *error);

/* Of the model's first mesh. */
const lmb_mesh *primitive_of(const loaded *in, uint32_t primitive);
lmb_vec3 value_at(const lmb_mesh *mesh, lmb_attribute attribute, uint32_t vertex);
const lmb_texture *texture_of(const loaded *in, uint32_t material, lmb_texture_role role);

/* A 2 x 2 picture whose top left pixel is red, in the format that the name ends in. */
const char *scratch_picture(const char *name);

#endif
