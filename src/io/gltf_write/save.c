/* The order of the steps, and the two containers: GLB, and JSON with the buffer in a data URI. */
#include "io/gltf_write/writer.h"

#include "io/c_locale.h"
#include "io/file.h"
#include "io/json.h"

#include <inttypes.h>
#include <string.h>

enum {
    GLB_MAGIC = 0x46546C67,
    JSON_CHUNK = 0x4E4F534A,
    BINARY_CHUNK = 0x004E4942,
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8
};

/* Bytes on their way to the file, as they are or as base64. */
typedef struct sink {
    lmb_output output;
    uint64_t size;
    uint8_t waiting[3 * 256];
    size_t waiting_count;
} sink;

static void put(sink *to, const void *bytes, size_t size) {
    lmb_output_write(&to->output, bytes, size);
    to->size += size;
}

static void put_word(sink *to, uint64_t word) {
    put(to, (uint8_t[]){(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16), (uint8_t)(word >> 24)}, 4);
}

static void flush_base64(sink *to) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[sizeof to->waiting / 3 * 4];
    size_t length = 0;
    for (size_t at = 0; at < to->waiting_count; at += 3) {
        size_t left = to->waiting_count - at;
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) bits = bits << 8 | (i < left ? to->waiting[at + i] : 0);
        for (size_t i = 0; i < 4; i++) text[length++] = (char)(i <= left ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
    put(to, text, length);
    to->waiting_count = 0;
}

static void put_base64(sink *to, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        to->waiting[to->waiting_count++] = ((const uint8_t *)bytes)[i];
        if (to->waiting_count == sizeof to->waiting) flush_base64(to);
    }
}

static void put_buffer(const lmb_glb *glb, sink *to, void (*write)(sink *, const void *, size_t)) {
    for (const lmb_glb_view *view = glb->first_view; view; view = view->next)
        for (const lmb_glb_piece *piece = view->first; piece; piece = piece->next) {
            write(to, piece->bytes, piece->size);
            write(to, "\0\0\0", (4 - piece->size % 4) % 4);
        }
}

static bool put_json(lmb_glb *glb, sink *to, size_t flags, size_t size) {
    to->size += size;
    return (size && lmb_json_print(&to->output, glb->root, flags)) ||
           LMB_FAIL(&glb->error, LMB_ERROR_MEMORY, "out of memory");
}

static bool put_text(lmb_glb *glb, sink *to, uint64_t buffer_size, size_t flags) {
    put(to, "{", 1);
    if (!put_json(glb, to, flags | JSON_EMBED, json_dumpb(glb->root, NULL, 0, flags | JSON_EMBED))) return false;
    if (buffer_size) {
        char start[128];
        snprintf(start, sizeof start, ",\"buffers\":[{\"byteLength\":%" PRIu64 ",\"uri\":\"%s", buffer_size,
                 "data:application/octet-stream;base64,");
        put(to, start, strlen(start));
        put_buffer(glb, to, put_base64);
        flush_base64(to);
        put(to, "\"}]", 3);
    }
    put(to, "}\n", 2);
    return true;
}

static bool put_binary(lmb_glb *glb, sink *to, uint64_t buffer_size, size_t flags) {
    if (buffer_size && !lmb_glb_append(glb, "buffers", json_pack("{sI}", "byteLength", (json_int_t)buffer_size), NULL))
        return false;
    size_t text_size = json_dumpb(glb->root, NULL, 0, flags), padding = (4 - text_size % 4) % 4;
    uint64_t size =
        HEADER_SIZE + CHUNK_HEADER_SIZE + text_size + padding + (buffer_size ? CHUNK_HEADER_SIZE + buffer_size : 0);
    if (size > UINT32_MAX)
        return LMB_FAIL(&glb->error, LMB_ERROR_LIMIT, "it would be %" PRIu64 " bytes, but a GLB holds under 4 GiB",
                        size);
    const uint64_t header[] = {GLB_MAGIC, 2, size, text_size + padding, JSON_CHUNK};
    for (size_t i = 0; i < sizeof header / sizeof *header; i++) put_word(to, header[i]);
    if (!put_json(glb, to, flags, text_size)) return false;
    put(to, "   ", padding);
    if (!buffer_size) return true;
    put_word(to, buffer_size);
    put_word(to, BINARY_CHUNK);
    put_buffer(glb, to, put);
    return true;
}

static void check_avatar(lmb_glb *glb) {
    const json_t *extensions = json_object_get(glb->root, "extensions");
    if (lmb_path_has_extension(glb->path, ".vrm") && !json_object_get(extensions, "VRM") &&
        !json_object_get(extensions, "VRMC_vrm"))
        lmb_glb_warn(glb, "the model has no VRM data, so this is a plain GLB");
}

/* The file is opened last, so that an interruption seldom finds a temporary one to leave behind. */
static bool write_file(lmb_glb *glb, sink *to) {
    static void (*const steps[])(lmb_glb *) = {
        lmb_glb_read_source, lmb_glb_write_images, lmb_glb_write_materials,          lmb_glb_write_meshes,
        lmb_glb_write_nodes, lmb_glb_write_skins,  lmb_glb_write_cameras_and_lights, lmb_glb_write_clips,
        check_avatar};
    if (!glb->known) return LMB_FAIL(&glb->error, LMB_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        steps[i](glb);
        if (!lmb_glb_ok(glb)) return false;
    }
    uint64_t buffer_size = lmb_glb_place_views(glb);
    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(lmb_glb_declare(glb));
    return lmb_glb_ok(glb) && lmb_output_open(&to->output, glb->context, glb->path, &glb->error) &&
           (lmb_path_has_extension(glb->path, ".gltf") ? put_text : put_binary)(glb, to, buffer_size, flags) &&
           lmb_output_commit(&to->output, &glb->error);
}

bool lmb_model_save(const lmb_model *model, const char *path, const lmb_save_desc *desc, uint64_t *size,
                    lmb_error *error) {
    if (size) *size = 0;
    if (!model || !path) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_model_save needs a model and a path");
    if (!lmb_path_has_extension(path, ".glb") && !lmb_path_has_extension(path, ".gltf") &&
        !lmb_path_has_extension(path, ".vrm"))
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "%s: a model is written as .glb, .gltf or .vrm", path);
    lmb_glb glb = {.model = lmb_model_data(model),
                   .path = path,
                   .short_rotations = desc && desc->short_rotations,
                   .join_vertices = desc && desc->join_vertices};
    glb.context = glb.arena.context = glb.scratch.context = desc && desc->context ? desc->context : glb.model->context;
    lmb_c_locale locale;
    if (!lmb_c_locale_enter(&locale, error)) return false;
    glb.known = json_object();
    sink to = {0};
    bool written = write_file(&glb, &to);
    lmb_output_discard(&to.output);
    json_decref(glb.root);
    json_decref(glb.source);
    json_decref(glb.known);
    lmb_arena_clear(&glb.scratch);
    lmb_arena_clear(&glb.arena);
    lmb_c_locale_leave(&locale);
    if (written && size) *size = to.size;
    return written || LMB_FAIL(error, glb.error.code, "%s: %s", path, glb.error.message);
}
