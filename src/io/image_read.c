#include "io/image_read.h"

#include "io/asset.h"
#include "io/lacking.h"
#include "io/pcx.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

#ifdef LIMBER_WITH_WEBP
#include <webp/decode.h>
#endif

enum { RGBA = 4 };

static const char png[] = "image/png", webp[] = "image/webp", pcx[] = "image/x-pcx";
static const char bmp[] = "image/bmp", tga[] = "image/x-tga";

static bool has_at(lmb_bytes bytes, size_t offset, const char *signature) {
    size_t length = strlen(signature);
    return bytes.size >= offset + length && memcmp(bytes.data + offset, signature, length) == 0;
}

/* stb knows more formats, but models do not use them and their decoders are the least tested. */
static const char *mime_type(const char *name, lmb_bytes bytes) {
    if (has_at(bytes, 0, "\x89PNG")) return png;
    if (has_at(bytes, 0, "\xFF\xD8")) return "image/jpeg";
    if (has_at(bytes, 0, "RIFF") && has_at(bytes, 8, "WEBP")) return webp;
    if (has_at(bytes, 0, "BM")) return bmp;
    if (lmb_path_has_extension(name, ".tga") && bytes.size > 1 && bytes.data[1] <= 1) return tga;
    if (has_at(bytes, 0, "\x0A\x05\x01") || lmb_path_has_extension(name, ".pcx")) return pcx;
    return NULL;
}

static bool fail_as_damaged(lmb_loader *loader, const lmb_image_desc *image) {
    return LMB_FAIL(&loader->error, LMB_ERROR_FORMAT, "its %s data is damaged", image->mime_type);
}

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool check_size(lmb_loader *loader, const lmb_image_desc *image) {
    if (image->width <= loader->limits.image_side && image->height <= loader->limits.image_side) return true;
    return LMB_FAIL(&loader->error, LMB_ERROR_LIMIT,
                    "it is %u x %u pixels, past the limit of %u a side (lmb_limits.image_side)", image->width,
                    image->height, loader->limits.image_side);
}

/* stb makes up the pixels that a file lacks, which takes seconds when a few bytes claim millions. At best, deflate
 * gives 1,032 bytes of 1-bit pixels for one, a JPEG a block for a bit, and a TGA a run of 128 for two bytes. */
static bool check_room(lmb_loader *loader, lmb_bytes bytes, const lmb_image_desc *image) {
    const char *type = image->mime_type;
    uint64_t most_per_byte = type == png ? 8 * 1032 : type == bmp ? 8 : type == tga ? 64 : 8 * 64;
    if ((uint64_t)image->width * image->height <= most_per_byte * bytes.size) return true;
    return LMB_FAIL(&loader->error, LMB_ERROR_FORMAT, "its %s data is cut short: %zu bytes cannot hold %u x %u pixels",
                    type, bytes.size, image->width, image->height);
}

static bool read_size(lmb_loader *loader, lmb_bytes bytes, lmb_image_desc *image) {
    int width = 0, height = 0;
    if (image->mime_type == png && bytes.size >= 24 && has_at(bytes, 12, "IHDR")) {
        /* stb calls a huge PNG damaged, where the user should hear of the limit. */
        image->width = big_endian(bytes.data + 16);
        image->height = big_endian(bytes.data + 20);
    } else if (stbi_info_from_memory(bytes.data, (int)bytes.size, &width, &height, NULL)) {
        image->width = (uint32_t)width;
        image->height = height < 0 ? 0u - (uint32_t)height : (uint32_t)height; /* A top-down BMP's is negative. */
    }
    if (!image->width || !image->height) return fail_as_damaged(loader, image);
    return check_size(loader, image) && check_room(loader, bytes, image);
}

typedef struct stb_source {
    lmb_bytes left;
    const char *read_ahead; /* stb's own buffer, which it asks to fill first and need not get in full. */
    bool ran_out;
} stb_source;

static void skip_bytes(void *user, int count) {
    lmb_bytes *left = &((stb_source *)user)->left;
    size_t step = (size_t)count < left->size ? (size_t)count : left->size;
    *left = (lmb_bytes){left->data + step, left->size - step};
}

static int read_bytes(void *user, char *out, int wanted) {
    stb_source *source = user;
    if (!source->read_ahead) source->read_ahead = out;
    int count = (size_t)wanted < source->left.size ? wanted : (int)source->left.size;
    source->ran_out |= count < (out == source->read_ahead ? 1 : wanted);
    memcpy(out, source->left.data, (size_t)count);
    skip_bytes(user, count);
    return count;
}

static int is_at_end(void *user) { return !((stb_source *)user)->left.size; }

/* stb makes up the pixels that a BMP or a TGA lacks, and does not say so. */
static uint8_t *decode_watching_end(lmb_bytes bytes, int *width, int *height, bool *is_whole) {
    stb_source source = {.left = bytes};
    uint8_t *pixels = stbi_load_from_callbacks(&(stbi_io_callbacks){read_bytes, skip_bytes, is_at_end}, &source, width,
                                               height, NULL, RGBA);
    *is_whole = !source.ran_out;
    return pixels;
}

static const lmb_image *create_with_pixels(lmb_loader *loader, lmb_bytes bytes, lmb_image_desc desc) {
    if (!lmb_loader_spend(loader, (uint64_t)desc.width * desc.height, RGBA)) return NULL;
    int width = 0, height = 0;
    bool is_whole = true;
    uint8_t *pixels = desc.mime_type == bmp || desc.mime_type == tga
                          ? decode_watching_end(bytes, &width, &height, &is_whole)
                          : stbi_load_from_memory(bytes.data, (int)bytes.size, &width, &height, NULL, RGBA);
    const lmb_image *image = NULL;
    desc.pixels = pixels;
    if (!is_whole)
        lmb_error_set(&loader->error, LMB_ERROR_FORMAT, "its %s data is cut short", desc.mime_type);
    else if (pixels && (uint32_t)width == desc.width && (uint32_t)height == desc.height)
        image = lmb_loader_image(loader, &desc);
    else
        fail_as_damaged(loader, &desc);
    stbi_image_free(pixels);
    return image;
}

static const lmb_image *create_from_pcx(lmb_loader *loader, lmb_bytes bytes, lmb_image_desc desc) {
    lmb_pcx parsed;
    if (!lmb_pcx_parse(bytes, &parsed, &loader->error)) return NULL;
    desc.width = parsed.width;
    desc.height = parsed.height;
    if (!check_size(loader, &desc) || !lmb_loader_spend(loader, bytes.size, 1)) return NULL;
    if (loader->skip_pixels) return lmb_loader_image(loader, &desc);
    if (!lmb_loader_spend(loader, (uint64_t)desc.width * desc.height, RGBA)) return NULL;
    uint8_t *pixels = lmb_pcx_decode(loader->context, &parsed, &loader->error);
    desc.pixels = pixels;
    const lmb_image *image = pixels ? lmb_loader_image(loader, &desc) : NULL;
    lmb_free(loader->context, pixels);
    return image;
}

static const lmb_image *create_from_webp(lmb_loader *loader, lmb_bytes bytes, lmb_image_desc desc) {
#ifdef LIMBER_WITH_WEBP
    int width = 0, height = 0;
    if (!WebPGetInfo(bytes.data, bytes.size, &width, &height) || !width || !height) {
        fail_as_damaged(loader, &desc);
        return NULL;
    }
    desc.width = (uint32_t)width;
    desc.height = (uint32_t)height;
    if (!check_size(loader, &desc) || !lmb_loader_spend(loader, bytes.size, 1)) return NULL;
    if (loader->skip_pixels) return lmb_loader_image(loader, &desc);
    if (!lmb_loader_spend(loader, (uint64_t)desc.width * desc.height, RGBA)) return NULL;
    uint8_t *pixels = WebPDecodeRGBA(bytes.data, bytes.size, &width, &height);
    bool is_sound = pixels && (uint32_t)width == desc.width && (uint32_t)height == desc.height;
    desc.pixels = pixels;
    const lmb_image *image = is_sound || fail_as_damaged(loader, &desc) ? lmb_loader_image(loader, &desc) : NULL;
    WebPFree(pixels);
    return image;
#else
    (void)bytes, (void)desc;
    lmb_error_set(&loader->error, LMB_ERROR_UNSUPPORTED, "reading WebP needs " LMB_LACKING("libwebp", "libwebp-dev"));
    return NULL;
#endif
}

const lmb_image *lmb_image_decode(lmb_loader *loader, const char *name, lmb_bytes encoded) {
    lmb_image_desc desc = {.context = loader->context,
                           .name = name,
                           .encoded = encoded.data,
                           .encoded_size = encoded.size,
                           .mime_type = mime_type(name, encoded)};
    if (!desc.mime_type || encoded.size > INT_MAX) {
        lmb_error_set(&loader->error, LMB_ERROR_UNSUPPORTED, "it is not a PNG, JPEG, WebP, BMP, TGA or PCX image");
        return NULL;
    }
    if (desc.mime_type == pcx) return create_from_pcx(loader, encoded, desc);
    if (desc.mime_type == webp) return create_from_webp(loader, encoded, desc);
    if (!read_size(loader, encoded, &desc) || !lmb_loader_spend(loader, encoded.size, 1)) return NULL;
    return loader->skip_pixels ? lmb_loader_image(loader, &desc) : create_with_pixels(loader, encoded, desc);
}

const lmb_image *lmb_image_read(lmb_loader *loader, const char *name, const char *path) {
    lmb_bytes file;
    if (!lmb_asset_read(loader, path, &file)) return NULL;
    const lmb_image *image = lmb_image_decode(loader, name, file);
    lmb_free(loader->context, file.data);
    if (!image) lmb_error_prefix(&loader->error, "\"%s\"", lmb_path_name(path));
    return image;
}

const lmb_image *lmb_image_read_any(lmb_loader *loader, const char *path) {
    lmb_bytes file;
    const char *name = lmb_loader_text(loader, lmb_path_name(path), strlen(lmb_path_name(path)));
    if (!name || !lmb_file_read(loader->context, path, &file, &loader->error)) return NULL;
    const lmb_image *image = lmb_image_decode(loader, name, file);
    lmb_free(loader->context, file.data);
    return image;
}

lmb_image *lmb_image_load(const char *path, const lmb_load_desc *desc, lmb_error *error) {
    if (!path || !*path) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "the image's path is empty");
        return NULL;
    }
    lmb_loader loader = lmb_loader_start(path, desc);
    lmb_image *image = lmb_image_ref(lmb_image_read_any(&loader, path));
    lmb_loader_finish(&loader);
    if (!image) lmb_error_set(error, loader.error.code, "%s: %s", path, loader.error.message);
    return image;
}
