#include "loading.h"

#include <stb_image_write.h>
#include <string.h>
#include <webp/encode.h>

static void expect_names_file(const char *message, const char *path) {
    expect_that(strncmp(message, path, strlen(path)) == 0, "\"%s\" does not start with %s", message, path);
}

void load_with(loaded *out, const char *path, lmb_load_desc desc, lmb_limits limits) {
    watch_start(&out->watched, &(lmb_context_desc){.limits = limits});
    desc.context = out->watched.context;
    lmb_error error;
    out->model = lmb_model_load(path, &desc, &error);
    expect_ok(out->model, &error);
    out->data = lmb_model_data(out->model);
}

void load(loaded *out, const char *path) {
    load_with(out, path, (lmb_load_desc){0}, (lmb_limits){0});
    expect_that(out->watched.warning_count == 0, "%s", out->watched.warnings);
}

void load_with_warning(loaded *out, const char *path, const char *text) {
    load_with(out, path, (lmb_load_desc){0}, (lmb_limits){0});
    const char *warnings = out->watched.warnings;
    expect_that(out->watched.warning_count == 1 && strstr(warnings, text), "expected \"%s\" in: %s", text, warnings);
    expect_names_file(warnings, path);
}

void unload(loaded *in) {
    lmb_model_unref(in->model);
    watch_finish(&in->watched);
}

size_t expect_refused_under(lmb_limits limits, const char *path, lmb_error_code code, const char *text) {
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.limits = limits});
    lmb_error error = {0};
    lmb_model *model = lmb_model_load(path, &(lmb_load_desc){.context = watched.context}, &error);
    expect_error(model, &error, code, text);
    expect_names_file(error.message, path);
    watch_finish(&watched);
    return watched.peak_bytes;
}

void expect_refused(const char *path, lmb_error_code code, const char *text) {
    expect_refused_under((lmb_limits){0}, path, code, text);
}

bool loads_or_explains(const char *path) {
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.limits.decoded_bytes = 1 << 24});
    lmb_error error = {0};
    lmb_model *model = lmb_model_load(path, &(lmb_load_desc){.context = watched.context}, &error);
    bool loaded_it = model != NULL;
    if (model) {
        lmb_actor_id actor;
        lmb_stage *stage = lmb_stage_create(NULL, NULL);
        if (lmb_stage_add(stage, &(lmb_actor_desc){.model = model}, &actor, NULL)) lmb_stage_update(stage, 0.4, NULL);
        lmb_stage_destroy(stage);
    } else {
        expect_that(strstr(error.message, path) && strlen(error.message) > strlen(path) + 8, "%s", error.message);
        expect_that(error.code != LMB_OK && error.code != LMB_ERROR_MEMORY, "%s", error.message);
    }
    lmb_model_unref(model);
    watch_finish(&watched);
    return loaded_it;
}

bool attempt_load(const lmb_context *context, void *path, lmb_error *error) {
    lmb_model *model = lmb_model_load(path, &(lmb_load_desc){.context = context}, error);
    bool loaded_it = model != NULL;
    lmb_model_unref(model);
    return loaded_it;
}

const lmb_mesh *primitive_of(const loaded *in, uint32_t primitive) {
    expect(in->data->mesh_count > 0 && primitive < in->data->meshes[0].primitive_count);
    return in->data->meshes[0].primitives[primitive].mesh;
}

lmb_vec3 value_at(const lmb_mesh *mesh, lmb_attribute attribute, uint32_t vertex) {
    lmb_array array = lmb_mesh_array(mesh, attribute);
    expect(array.data && vertex < lmb_mesh_vertex_count(mesh));
    float v[3];
    lmb_array_read(&array, vertex, 1, 3, v);
    return lmb_v3(v[0], v[1], v[2]);
}

const lmb_texture *texture_of(const loaded *in, uint32_t material, lmb_texture_role role) {
    expect(material < in->data->material_count);
    return &in->data->materials[material].material.textures[role];
}

const char *scratch_picture(const char *name) {
    static const uint8_t rgb[] = {255, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 255};
    const char *path = scratch_text(name, "");
    if (strstr(name, ".webp")) {
        uint8_t *encoded;
        size_t size = WebPEncodeLosslessRGB(rgb, 2, 2, 6, &encoded);
        scratch_bytes(name, encoded, size);
        WebPFree(encoded);
        return path;
    }
    expect(strstr(name, ".jpg")   ? stbi_write_jpg(path, 2, 2, 3, rgb, 100)
           : strstr(name, ".tga") ? stbi_write_tga(path, 2, 2, 3, rgb)
           : strstr(name, ".bmp") ? stbi_write_bmp(path, 2, 2, 3, rgb)
                                  : stbi_write_png(path, 2, 2, 3, rgb, 6));
    return path;
}
