#include "io/loader.h"

#include <inttypes.h>

struct lmb_held {
    struct lmb_held *next;
    void *object;
    void (*release)(const lmb_context *context, void *object);
};

lmb_loader lmb_loader_start(const char *path, const lmb_load_desc *desc) {
    lmb_load_desc options = desc ? *desc : (lmb_load_desc){0};
    return (lmb_loader){.context = options.context,
                        .path = path,
                        .skip_pixels = options.skip_pixels,
                        .md2 = options.md2,
                        .limits = lmb_context_limits(options.context),
                        .arena.context = options.context,
                        .model.context = options.context};
}

bool lmb_loader_spend(lmb_loader *loader, uint64_t count, uint64_t size) {
    uint64_t limit = loader->limits.decoded_bytes;
    if (size && count > (limit - loader->decoded_bytes) / size)
        return LMB_FAIL(&loader->error, LMB_ERROR_LIMIT,
                        "the model decodes to more than the limit of %" PRIu64 " bytes (lmb_limits.decoded_bytes)",
                        limit);
    loader->decoded_bytes += count * size;
    return true;
}

bool lmb_loader_check_nodes(lmb_loader *loader, uint64_t count) {
    if (count <= loader->limits.nodes) return true;
    return LMB_FAIL(&loader->error, LMB_ERROR_LIMIT,
                    "the model has %" PRIu64 " nodes, past the limit of %" PRIu32 " (lmb_limits.nodes)", count,
                    loader->limits.nodes);
}

void *lmb_loader_allocate(lmb_loader *loader, uint64_t count, size_t size) {
    if (!lmb_loader_ok(loader) || !lmb_loader_spend(loader, count, size)) return NULL;
    return lmb_arena_allocate(&loader->arena, count < SIZE_MAX ? (size_t)count : SIZE_MAX, size, &loader->error);
}

char *lmb_loader_text(lmb_loader *loader, const char *text, size_t length) {
    json_t *as_utf8 = json_stringn(text, length);
    bool widen = !as_utf8;
    json_decref(as_utf8);
    char *copy = lmb_loader_allocate(loader, length + 1, widen ? 2 : 1);
    if (!copy) return NULL;
    for (size_t in = 0, out = 0; in < length; in++) {
        unsigned char c = (unsigned char)text[in];
        if (widen && c >= 0x80) {
            copy[out++] = (char)(0xC0 | c >> 6);
            c &= 0xBF;
        }
        copy[out++] = (char)c;
    }
    return copy;
}

void *lmb_loader_hold(lmb_loader *loader, void *object, void (*release)(const lmb_context *context, void *object)) {
    if (!object) return NULL;
    struct lmb_held *held = lmb_arena_allocate(&loader->arena, 1, sizeof *held, &loader->error);
    if (!held) {
        release(loader->context, object);
        return NULL;
    }
    *held = (struct lmb_held){loader->held, object, release};
    loader->held = held;
    return object;
}

static void release_mesh(const lmb_context *context, void *mesh) { (void)context, lmb_mesh_unref(mesh); }
static void release_image(const lmb_context *context, void *image) { (void)context, lmb_image_unref(image); }
static void release_clip(const lmb_context *context, void *clip) { (void)context, lmb_clip_unref(clip); }
static void release_json(const lmb_context *context, void *json) { (void)context, json_decref(json); }

const lmb_mesh *lmb_loader_mesh(lmb_loader *loader, const lmb_mesh_desc *desc) {
    return lmb_loader_hold(loader, lmb_mesh_create(desc, &loader->error), release_mesh);
}

const lmb_image *lmb_loader_image(lmb_loader *loader, const lmb_image_desc *desc) {
    return lmb_loader_hold(loader, lmb_image_create(desc, &loader->error), release_image);
}

const lmb_clip *lmb_loader_clip(lmb_loader *loader, const lmb_clip_desc *desc) {
    return lmb_loader_hold(loader, lmb_clip_create(desc, &loader->error), release_clip);
}

json_t *lmb_loader_json(lmb_loader *loader, json_t *json) {
    if (!json && lmb_loader_ok(loader)) lmb_error_set(&loader->error, LMB_ERROR_MEMORY, "out of memory");
    return lmb_loader_hold(loader, json, release_json);
}

bool lmb_loader_tolerate(lmb_loader *loader) {
    if (loader->error.code == LMB_ERROR_MEMORY) return false;
    if (!lmb_loader_ok(loader)) lmb_warn(loader->context, "%s: %s", loader->path, loader->error.message);
    loader->error.code = LMB_OK;
    return true;
}

void lmb_loader_finish(lmb_loader *loader) {
    for (struct lmb_held *held = loader->held; held; held = held->next) held->release(loader->context, held->object);
    lmb_arena_clear(&loader->arena);
}
