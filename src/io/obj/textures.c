#include "io/obj/textures.h"

#include "io/asset.h"
#include "io/image_read.h"

#include <stdlib.h>
#include <string.h>

/* JPEG leaves a grey picture's channels this far apart. */
enum { GREY_TOLERANCE = 8 };
/* A height map's white stands this fraction of the picture's width above its black. */
#define BUMP_HEIGHT (1.0f / 128)

static bool is_grey(const lmb_image_desc *image) {
    const uint8_t *end = image->pixels + (size_t)image->width * image->height * 4;
    for (const uint8_t *p = image->pixels; p < end; p += 4)
        if (abs(p[0] - p[1]) > GREY_TOLERANCE || abs(p[2] - p[1]) > GREY_TOLERANCE) return false;
    return true;
}

static float height_at(const lmb_image_desc *image, uint32_t x, uint32_t y) {
    return image->pixels[((size_t)(y % image->height) * image->width + x % image->width) * 4] / 255.0f;
}

static const lmb_image *normals_from_heights(lmb_loader *loader, const lmb_image_desc *heights) {
    uint32_t width = heights->width, height = heights->height;
    uint8_t *pixels = lmb_loader_allocate(loader, (uint64_t)width * height, 4), *out = pixels;
    if (!pixels) return NULL;
    float steepness = BUMP_HEIGHT * (float)width / 2;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            float rightward = height_at(heights, x + 1, y) - height_at(heights, x + width - 1, y);
            float upward = height_at(heights, x, y + height - 1) - height_at(heights, x, y + 1);
            lmb_vec3 normal = lmb_v3_unit(lmb_v3(-rightward * steepness, -upward * steepness, 1));
            *out++ = (uint8_t)(normal.x * 127.5f + 127.99f);
            *out++ = (uint8_t)(normal.y * 127.5f + 127.99f);
            *out++ = (uint8_t)(normal.z * 127.5f + 127.99f);
            *out++ = UINT8_MAX;
        }
    }
    lmb_image_desc desc = {
        .context = loader->context, .name = heights->name, .width = width, .height = height, .pixels = pixels};
    return lmb_loader_image(loader, &desc);
}

/* Blender and others write normal maps as bump maps, so only the pixels can tell which this is. */
static const lmb_image *read_bump(lmb_loader *loader, const char *name, const char *path) {
    bool skip_pixels = loader->skip_pixels;
    loader->skip_pixels = false;
    const lmb_image *image = lmb_image_read(loader, name, path);
    loader->skip_pixels = skip_pixels;
    return image && is_grey(lmb_image_data(image)) ? normals_from_heights(loader, lmb_image_data(image)) : image;
}

static bool make_room(lmb_mtl_images *images) {
    lmb_model_desc *model = &images->loader->model;
    if (model->image_count < images->capacity) return true;
    const lmb_image **list = lmb_loader_allocate(images->loader, 2 * (uint64_t)images->capacity + 8, sizeof *list);
    if (!list) return false;
    for (uint32_t i = 0; i < model->image_count; i++) list[i] = images->list[i];
    model->images = images->list = list;
    images->capacity = 2 * images->capacity + 8;
    return true;
}

/* A file that could not be read keeps an empty place in the list, and is reported once. */
static const lmb_image *image_named(lmb_mtl_images *images, const char *library, const char *name, bool bump) {
    lmb_loader *loader = images->loader;
    const char *path = lmb_asset_find(loader, library, name, LMB_ASSET_NEARBY);
    if (!path || !make_room(images)) return NULL;
    /* With its NUL, the path is the key of the same file as a bump map. */
    size_t key_length = strlen(path) + bump;
    json_t *known = json_object_getn(images->indices, path, key_length);
    if (known) return images->list[json_integer_value(known)];
    if (json_object_setn_new_nocheck(images->indices, path, key_length, json_integer(loader->model.image_count)) != 0) {
        lmb_error_set(&loader->error, LMB_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    const lmb_image *image = bump ? read_bump(loader, name, path) : lmb_image_read(loader, name, path);
    return images->list[loader->model.image_count++] = image;
}

/* Takes as many numbers as follow, up to `most`. */
static void scan_optional_numbers(lmb_scanner *scanner, float *values, int most) {
    for (int i = 0; i < most; i++) {
        lmb_scanner ahead = *scanner;
        float value;
        if (!lmb_word_to_number(lmb_scan_word(&ahead), &value)) return;
        values[i] = value;
        *scanner = ahead;
    }
}

static bool takes_one_word(lmb_word option) {
    static const char *const names[] = {"-blendu", "-blendv", "-boost",   "-cc",
                                        "-texres", "-type",   "-imfchan", "-colorspace"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (lmb_word_is(option, names[i])) return true;
    return false;
}

static void read_options(lmb_scanner *scanner, lmb_texture *texture, float *strength) {
    float scale[3] = {1, 1, 1}, offset[3] = {0}, unused[3];
    for (lmb_scanner ahead = *scanner;; *scanner = ahead) {
        lmb_word option = lmb_scan_word(&ahead);
        if (lmb_word_is(option, "-s"))
            scan_optional_numbers(&ahead, scale, 3);
        else if (lmb_word_is(option, "-o"))
            scan_optional_numbers(&ahead, offset, 3);
        else if (lmb_word_is(option, "-bm"))
            scan_optional_numbers(&ahead, strength, 1);
        else if (lmb_word_is(option, "-t") || lmb_word_is(option, "-mm"))
            scan_optional_numbers(&ahead, unused, lmb_word_is(option, "-t") ? 3 : 2);
        else if (lmb_word_is(option, "-clamp"))
            texture->wrap_u = lmb_word_is(lmb_scan_word(&ahead), "on") ? LMB_WRAP_CLAMP : LMB_WRAP_REPEAT;
        else if (takes_one_word(option))
            lmb_scan_word(&ahead);
        else
            break;
    }
    texture->wrap_v = texture->wrap_u;
    texture->uv_scale[0] = scale[0];
    texture->uv_scale[1] = scale[1];
    texture->uv_offset[0] = offset[0];
    texture->uv_offset[1] = 1 - scale[1] - offset[1]; /* The file's v runs upwards. */
}

bool lmb_mtl_read_texture(lmb_mtl_images *images, lmb_scanner *scanner, const char *library, bool bump,
                          lmb_texture *texture, float *strength) {
    lmb_texture read = {0};
    read_options(scanner, &read, strength);
    lmb_word word = lmb_scan_name(scanner);
    if (word.length > 2 && word.text[0] == '"' && word.text[word.length - 1] == '"')
        word = (lmb_word){word.text + 1, word.length - 2};
    if (!word.length) return lmb_scanner_fail(scanner, "the texture has no file name");
    const char *name = lmb_loader_text(images->loader, word.text, word.length);
    read.image = name ? image_named(images, library, name, bump) : NULL;
    if (read.image) *texture = read;
    if (!lmb_loader_ok(images->loader)) lmb_error_prefix(&images->loader->error, "line %zu", scanner->line);
    return read.image != NULL;
}
