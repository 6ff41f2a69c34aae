/* Images, which glTF has only as PNG or JPEG, and the textures and samplers over them. */
#include "io/gltf_write/writer.h"

#include "io/image_read.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

enum { GL_NEAREST = 9728, GL_REPEAT = 10497, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };
enum { KEY_SIZE = 64, LONGEST_SIDE = 16384 }; /* stb counts a picture's bytes in an int. */

static const int wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};

typedef struct png_sink {
    lmb_glb *glb;
    json_t *image;
} png_sink;

static void set_file(lmb_glb *glb, json_t *image, const void *bytes, size_t size, const char *mime_type) {
    lmb_glb_set_index(glb, image, "bufferView", lmb_glb_add_view(glb, bytes, size));
    lmb_glb_set(glb, image, "mimeType", json_string(mime_type));
}

/* stb hands over the whole file at once. */
static void keep_png(void *user, void *bytes, int size) {
    png_sink *sink = user;
    void *copy = lmb_glb_allocate(sink->glb, &sink->glb->arena, (size_t)size, 1);
    if (copy) set_file(sink->glb, sink->image, memcpy(copy, bytes, (size_t)size), (size_t)size, "image/png");
}

static void encode(lmb_glb *glb, json_t *image, const uint8_t *pixels, uint32_t width, uint32_t height) {
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        lmb_error_set(&glb->error, LMB_ERROR_LIMIT, "an image of %u x %u pixels is too large to encode", width, height);
    else if (!stbi_write_png_to_func(keep_png, &(png_sink){glb, image}, (int)width, (int)height, 4, pixels, 0))
        lmb_error_set(&glb->error, LMB_ERROR_MEMORY, "out of memory while encoding an image");
}

/* For one that was loaded without its pixels. False if it cannot be decoded. */
static bool transcode(lmb_glb *glb, json_t *json, const lmb_image_desc *image) {
    lmb_loader loader = lmb_loader_start(glb->path, &(lmb_load_desc){.context = glb->context});
    /* These two formats have no signature, and are known by their names. */
    const char *name = strstr(image->mime_type, "tga") ? "a.tga" : strstr(image->mime_type, "pcx") ? "a.pcx" : "";
    const lmb_image *decoded =
        lmb_image_decode(&loader, name, (lmb_bytes){(uint8_t *)image->encoded, image->encoded_size});
    const lmb_image_desc *data = decoded ? lmb_image_data(decoded) : NULL;
    if (data) encode(glb, json, data->pixels, data->width, data->height);
    if (loader.error.code == LMB_ERROR_MEMORY) glb->error = loader.error;
    lmb_loader_finish(&loader);
    return decoded != NULL;
}

static bool starts_with(const lmb_image_desc *image, const char *signature) {
    return image->encoded_size > strlen(signature) && memcmp(image->encoded, signature, strlen(signature)) == 0;
}

static bool write_file(lmb_glb *glb, json_t *json, const lmb_image_desc *image) {
    bool is_png = starts_with(image, "\x89PNG");
    if (is_png || starts_with(image, "\xFF\xD8"))
        set_file(glb, json, image->encoded, image->encoded_size, is_png ? "image/png" : "image/jpeg");
    else if (image->pixels)
        encode(glb, json, image->pixels, image->width, image->height);
    else
        return image->encoded_size && transcode(glb, json, image);
    return true;
}

static const char *key_of(char key[KEY_SIZE], const lmb_image *image) {
    snprintf(key, KEY_SIZE, "image %p", (const void *)image);
    return key;
}

static uint32_t write_image(lmb_glb *glb, const lmb_image *image, json_t *source) {
    uint32_t index;
    json_t *json = lmb_glb_append(glb, "images", lmb_glb_carry(glb, source, "uri bufferView mimeType"), &index);
    if (!lmb_glb_ok(glb)) return 0;
    if (image && !source) lmb_glb_set_name(glb, json, lmb_image_data(image)->name);
    if (!image || !write_file(glb, json, lmb_image_data(image))) {
        lmb_glb_warn(glb, "image %u could not be read, and a white pixel takes its place", index);
        encode(glb, json, (const uint8_t[]){255, 255, 255, 255}, 1, 1);
    }
    char key[KEY_SIZE];
    lmb_glb_set_index(glb, glb->known, key_of(key, image), index);
    return index;
}

void lmb_glb_write_images(lmb_glb *glb) {
    for (uint32_t i = 0; i < glb->model->image_count; i++)
        write_image(glb, glb->model->images[i], lmb_glb_source(glb, "images", i));
}

static bool wraps_as(const json_t *sampler, const char *key, lmb_wrap wrap) {
    const json_t *code = json_object_get(sampler, key);
    return (code ? json_integer_value(code) : GL_REPEAT) == wraps[wrap];
}

static bool is_same_texture(const lmb_glb *glb, const json_t *json, const lmb_texture *texture) {
    const json_t *source = json_object_get(json, "source"), *index = json_object_get(json, "sampler");
    const json_t *sampler = index ? lmb_glb_entry(glb, "samplers", (size_t)json_integer_value(index)) : NULL;
    uint64_t image = (uint64_t)json_integer_value(source);
    return source && image < glb->model->image_count && glb->model->images[image] == texture->image &&
           wraps_as(sampler, "wrapS", texture->wrap_u) && wraps_as(sampler, "wrapT", texture->wrap_v) &&
           (json_integer_value(json_object_get(sampler, "magFilter")) == GL_NEAREST) == texture->nearest;
}

static uint32_t add_texture(lmb_glb *glb, const lmb_texture *texture, uint32_t image) {
    uint32_t index, sampler_index;
    json_t *json = lmb_glb_append(glb, "textures", json_pack("{sI}", "source", (json_int_t)image), &index);
    if (texture->wrap_u == LMB_WRAP_REPEAT && texture->wrap_v == LMB_WRAP_REPEAT && !texture->nearest) return index;
    json_t *sampler = json_pack("{si si}", "wrapS", wraps[texture->wrap_u], "wrapT", wraps[texture->wrap_v]);
    sampler = lmb_glb_append(glb, "samplers", sampler, &sampler_index);
    if (texture->nearest) lmb_glb_set_index(glb, sampler, "magFilter", GL_NEAREST);
    lmb_glb_set_index(glb, json, "sampler", sampler_index);
    return index;
}

uint32_t lmb_glb_texture(lmb_glb *glb, const lmb_texture *texture, const json_t *preferred) {
    uint32_t index = (uint32_t)json_integer_value(preferred);
    if (preferred && is_same_texture(glb, lmb_glb_entry(glb, "textures", index), texture)) return index;
    char key[KEY_SIZE];
    const json_t *known = json_object_get(glb->known, key_of(key, texture->image));
    uint32_t image = known ? (uint32_t)json_integer_value(known) : write_image(glb, texture->image, NULL);
    snprintf(key, sizeof key, "texture %u %d %d %d", image, (int)texture->wrap_u, (int)texture->wrap_v,
             texture->nearest);
    known = json_object_get(glb->known, key);
    index = known ? (uint32_t)json_integer_value(known) : add_texture(glb, texture, image);
    lmb_glb_set_index(glb, glb->known, key, index);
    return index;
}
