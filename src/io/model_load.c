#include <limber/io.h>

#include "io/asset.h"
#include "io/assimp/assimp.h"
#include "io/c_locale.h"
#include "io/md2/md2.h"

#include <stdio.h>
#include <string.h>

typedef struct model_format {
    const char *extension;
    bool (*read)(lmb_loader *loader, lmb_bytes file);
} model_format;

static const model_format formats[] = {
    {".gltf", lmb_gltf_read},   {".glb", lmb_gltf_read}, {".vrm", lmb_gltf_read}, {".fbx", lmb_fbx_read},
    {".dae", lmb_collada_read}, {".md2", lmb_md2_read},  {".obj", lmb_obj_read},  {".pod", lmb_pod_read},
};

enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

static const model_format *find_format(lmb_loader *loader) {
    char known[FORMAT_COUNT * 16];
    size_t length = 0;
    for (int i = 0; i < FORMAT_COUNT; i++) {
        if (lmb_path_has_extension(loader->path, formats[i].extension)) return &formats[i];
        const char *separator = i == 0 ? "" : i < FORMAT_COUNT - 1 ? ", " : " or ";
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%s", separator, formats[i].extension);
    }
    lmb_error_set(&loader->error, LMB_ERROR_UNSUPPORTED, "unknown model format; the name must end in %s", known);
    return NULL;
}

static bool name_after_file(lmb_loader *loader) {
    const char *name = lmb_path_name(loader->path);
    loader->model.name = lmb_loader_text(loader, name, (size_t)(strrchr(name, '.') - name));
    return loader->model.name != NULL;
}

static lmb_model *load(lmb_loader *loader, const char *asset_root) {
    const model_format *format = find_format(loader);
    lmb_bytes file;
    if (!format || !lmb_file_read(loader->context, loader->path, &file, &loader->error) ||
        !lmb_loader_hold(loader, file.data, lmb_free))
        return NULL;
    if (file.size == 0) {
        lmb_error_set(&loader->error, LMB_ERROR_FORMAT, "it is empty");
        return NULL;
    }
    if (!name_after_file(loader) || !lmb_asset_set_folders(loader, asset_root) || !format->read(loader, file))
        return NULL;
    return lmb_model_create(&loader->model, &loader->error);
}

/* Takes over the reference. */
static lmb_model *add_clips(lmb_model *model, const lmb_load_desc *desc, lmb_error *error) {
    for (uint32_t i = 0; model && i < desc->clip_files.count; i++) {
        lmb_model *fewer = model;
        model =
            lmb_model_with_clips_from(fewer, desc->clip_files.paths ? desc->clip_files.paths[i] : NULL, desc, error);
        lmb_model_unref(fewer);
    }
    return model;
}

lmb_model *lmb_model_load(const char *path, const lmb_load_desc *desc, lmb_error *error) {
    if (!path || !*path) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "the model's path is empty");
        return NULL;
    }
    if (desc && !lmb_md2_check_desc(path, &desc->md2, error)) {
        lmb_error_prefix(error, "%s", path);
        return NULL;
    }
    lmb_loader loader = lmb_loader_start(path, desc);
    lmb_model *model = NULL;
    lmb_c_locale locale;
    if (lmb_c_locale_enter(&locale, &loader.error)) {
        model = load(&loader, desc ? desc->asset_root : NULL);
        lmb_c_locale_leave(&locale);
    }
    lmb_loader_finish(&loader);
    if (model) return desc ? add_clips(model, desc, error) : model;
    /* The core refused what was made from the file, so the fault is the file's and not the caller's. */
    if (loader.error.code == LMB_ERROR_ARGUMENT) loader.error.code = LMB_ERROR_FORMAT;
    lmb_error_set(error, loader.error.code, "%s: %s", path, loader.error.message);
    return NULL;
}
