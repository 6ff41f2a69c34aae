#include <limber/scene.h>

#include "base/atomic.h"
#include "base/check.h"

struct lmb_image {
    lmb_image_desc desc;
    lmb_arena arena;
    lmb_atomic references;
};

static bool check_image(const lmb_image_desc *desc, lmb_error *error) {
    if (!desc) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_image_desc is NULL");
    uint32_t most = lmb_context_limits(desc->context).image_side;
    if (desc->width > most || desc->height > most)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the image is %u by %u pixels; the limit (image_side) is %u",
                        desc->width, desc->height, most);
    if (desc->pixels && (!desc->width || !desc->height))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_image_desc has pixels but is %u by %u", desc->width,
                        desc->height);
    return lmb_check_list("lmb_image_desc.encoded", desc->encoded, desc->encoded_size, error);
}

static bool copy_content(lmb_image_desc *desc, lmb_arena *arena, lmb_error *error) {
    desc->name = lmb_arena_string(arena, desc->name, error);
    desc->mime_type = lmb_arena_string(arena, desc->mime_type, error);
    if (!desc->name || !desc->mime_type) return false;
    if (desc->pixels) {
        desc->pixels = lmb_arena_copy(arena, desc->pixels, desc->height, (size_t)desc->width * 4, error);
        if (!desc->pixels) return false;
    }
    desc->encoded = desc->encoded_size ? lmb_arena_copy(arena, desc->encoded, desc->encoded_size, 1, error) : NULL;
    return desc->encoded || !desc->encoded_size;
}

lmb_image *lmb_image_create(const lmb_image_desc *desc, lmb_error *error) {
    if (!check_image(desc, error)) return NULL;
    lmb_image *image = lmb_allocate(desc->context, 1, sizeof *image, error);
    if (!image) return NULL;
    image->desc = *desc;
    image->arena.context = desc->context;
    if (copy_content(&image->desc, &image->arena, error)) return image;
    lmb_image_unref(image);
    return NULL;
}

lmb_image *lmb_image_ref(const lmb_image *image) {
    if (image) lmb_count_reference(&image->references);
    return (lmb_image *)image;
}

void lmb_image_unref(const lmb_image *image) {
    if (!image || !lmb_drop_reference(&image->references)) return;
    lmb_image *last = (lmb_image *)image;
    lmb_arena_clear(&last->arena);
    lmb_free(last->desc.context, last);
}

const lmb_image_desc *lmb_image_data(const lmb_image *image) { return &image->desc; }
