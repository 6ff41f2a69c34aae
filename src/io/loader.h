/* What every model format's reader works with: the model it fills in, the memory and objects that last until that model
 * is made, and the budget of decoded bytes. */
#ifndef LIMBER_IO_LOADER_H
#define LIMBER_IO_LOADER_H

#include "io/file.h"

#include <limber/io.h>

#include <jansson.h>

/* The bytes that a mesh takes beyond its arrays, roughly. */
enum { LMB_MESH_OVERHEAD = 1024 };

/* After a bone's name, that of the node which an FBX gains above it to undo its parent's scale. */
#define LMB_UNSCALER_SUFFIX "_unscale"

typedef struct lmb_loader {
    const lmb_context *context;
    const char *path;
    const char *folder, *asset_root; /* Real paths of where named files may be. The root may be NULL. */
    bool skip_pixels;
    lmb_md2_desc md2;
    lmb_limits limits;
    uint64_t decoded_bytes;
    lmb_arena arena;
    struct lmb_held *held;
    lmb_model_desc model;
    lmb_error error; /* Without the path, which `lmb_model_load` puts before it. */
} lmb_loader;

/* A format's reader fills in `loader->model` from the file's bytes, which have a NUL after them and outlive the model's
 * making. It runs in the "C" locale. */
bool lmb_gltf_read(lmb_loader *loader, lmb_bytes file);
bool lmb_md2_read(lmb_loader *loader, lmb_bytes file);
bool lmb_obj_read(lmb_loader *loader, lmb_bytes file);
bool lmb_pod_read(lmb_loader *loader, lmb_bytes file);

/* `desc` may be NULL. End with `lmb_loader_finish`. */
lmb_loader lmb_loader_start(const char *path, const lmb_load_desc *desc);

static inline bool lmb_loader_ok(const lmb_loader *loader) { return loader->error.code == LMB_OK; }

/* Counts `count` items against the decoded limit. Past it, fails and counts nothing. */
bool lmb_loader_spend(lmb_loader *loader, uint64_t count, uint64_t size);
/* Fails if a model would have more nodes than the limit. */
bool lmb_loader_check_nodes(lmb_loader *loader, uint64_t count);
/* Zeroed memory that is counted against the decoded limit and lasts as long as the loader. */
void *lmb_loader_allocate(lmb_loader *loader, uint64_t count, size_t size);
/* A lasting copy of a name in a format that states no encoding, as UTF-8: what is not UTF-8 is read as Latin-1. */
char *lmb_loader_text(lmb_loader *loader, const char *text, size_t length);

/* Has the loader call `release(context, object)` when it finishes. If that cannot be arranged, calls it now and returns
 * NULL. A NULL object gives NULL. */
void *lmb_loader_hold(lmb_loader *loader, void *object, void (*release)(const lmb_context *context, void *object));
/* These create the object and hold it. */
const lmb_mesh *lmb_loader_mesh(lmb_loader *loader, const lmb_mesh_desc *desc);
const lmb_image *lmb_loader_image(lmb_loader *loader, const lmb_image_desc *desc);
const lmb_clip *lmb_loader_clip(lmb_loader *loader, const lmb_clip_desc *desc);
/* Holds a value that jansson has just made. */
json_t *lmb_loader_json(lmb_loader *loader, json_t *json);

/* Turns a failure that the model can do without into a warning, and returns true. Running out of memory stays a
 * failure. */
bool lmb_loader_tolerate(lmb_loader *loader);

void lmb_loader_finish(lmb_loader *loader);

/* Orders `uint64_t`s for `qsort`. With an item's index in the low half, no two tie. */
static inline int lmb_compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

#endif
