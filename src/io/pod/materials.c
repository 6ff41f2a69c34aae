/* Textures, and Blinn-Phong materials as metal-roughness ones. */
#include "io/pod/pod.h"

#include "io/asset.h"
#include "io/image_read.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME = 3000,
    DIFFUSE_MAP = 3001,
    OPACITY = 3002,
    DIFFUSE = 3004,
    SHININESS = 3006,
    BUMP_MAP = 3012,
    EMISSIVE_MAP = 3013,
    OPACITY_MAP = 3015,
    FLAGS = 3026,
    FILE_NAME = 4000
};
enum { BLEND_FLAG = 1, SHININESS_SCALE = 128 };

static const char *as_png(lmb_loader *loader, const char *name) {
    const char *dot = strrchr(name, '.');
    size_t stem = dot && !strpbrk(dot, "/\\") ? (size_t)(dot - name) : strlen(name), size = stem + sizeof ".png";
    char *png = lmb_loader_allocate(loader, size, 1);
    if (png) snprintf(png, size, "%.*s.png", (int)stem, name);
    return png;
}

/* Exporters name the compressed texture that a device would load, and its source is often beside it. */
static const char *find_texture(lmb_loader *loader, const char **name) {
    if (lmb_path_has_extension(*name, ".pvr")) {
        lmb_error_set(&loader->error, LMB_ERROR_UNSUPPORTED,
                      "\"%s\" is a PVR texture, which limber does not read; save it as a .png of the same name", *name);
    } else {
        const char *path = lmb_asset_find(loader, loader->path, *name, LMB_ASSET_NEARBY);
        if (path || loader->error.code == LMB_ERROR_MEMORY) return path;
    }
    lmb_error cause = loader->error;
    loader->error.code = LMB_OK;
    *name = as_png(loader, *name);
    const char *path = *name ? lmb_asset_find(loader, loader->path, *name, LMB_ASSET_NEARBY) : NULL;
    if (loader->error.code == LMB_ERROR_FILE) loader->error = cause;
    return path;
}

/* `seen` gives the first texture with each path. */
static const lmb_image *read_texture(const lmb_pod *pod, uint32_t index, json_t *seen) {
    lmb_loader *loader = pod->file.loader;
    const char *name = lmb_pod_text(&pod->file, pod->textures.items[index], FILE_NAME);
    if (!name || !*name) {
        lmb_pod_fail(&pod->file, "it has no file name");
        return NULL;
    }
    const char *path = find_texture(loader, &name);
    if (!path) return NULL;
    const json_t *first = json_object_get(seen, path);
    if (first) return loader->model.images[json_integer_value(first)];
    if (json_object_set_new_nocheck(seen, path, json_integer(index)) == 0) return lmb_image_read(loader, name, path);
    lmb_error_set(&loader->error, LMB_ERROR_MEMORY, "out of memory");
    return NULL;
}

static bool read_textures(const lmb_pod *pod) {
    lmb_loader *loader = pod->file.loader;
    const lmb_image **images = lmb_loader_allocate(loader, pod->textures.count, sizeof *images);
    json_t *seen = images ? lmb_loader_json(loader, json_object()) : NULL;
    if (!seen) return false;
    loader->model.images = images;
    loader->model.image_count = pod->textures.count;
    for (uint32_t i = 0; i < pod->textures.count; i++) {
        images[i] = read_texture(pod, i, seen);
        if (!lmb_pod_within(&pod->file, "texture", i) && !lmb_loader_tolerate(loader)) return false;
    }
    return true;
}

static const lmb_image *map_of(const lmb_pod *pod, const lmb_pod_block *block, uint32_t tag) {
    uint32_t index = lmb_pod_index(&pod->file, block, tag, pod->textures.count, "texture");
    return index == LMB_NONE ? NULL : pod->file.loader->model.images[index];
}

static lmb_material read_material(const lmb_pod *pod, const lmb_pod_block *block) {
    const lmb_pod_file *file = &pod->file;
    lmb_material material = lmb_material_default();
    const lmb_image *picture = material.textures[LMB_TEXTURE_COLOR].image = map_of(pod, block, DIFFUSE_MAP);
    material.textures[LMB_TEXTURE_NORMAL].image = map_of(pod, block, BUMP_MAP);
    material.textures[LMB_TEXTURE_EMISSIVE].image = map_of(pod, block, EMISSIVE_MAP);
    if (material.textures[LMB_TEXTURE_EMISSIVE].image) material.emissive = lmb_v3(1, 1, 1);

    float color[4] = {material.color.x, material.color.y, material.color.z, lmb_pod_real(file, block, OPACITY, 1)};
    lmb_pod_reals(file, block, DIFFUSE, 3, color);
    /* A map takes the place of its colour, which exporters leave at anything. */
    for (int i = 0; i < 4; i++) color[i] = picture && i < 3 ? 1 : lmb_clamp(color[i], 0, 1);
    material.color = (lmb_vec4){color[0], color[1], color[2], color[3]};
    if (map_of(pod, block, OPACITY_MAP) && picture) material.alpha_mode = LMB_ALPHA_MASK;
    if (lmb_pod_number(file, block, FLAGS, 0) & BLEND_FLAG || color[3] < 1) material.alpha_mode = LMB_ALPHA_BLEND;

    /* An exponent n gives the highlight of a slope deviation of sqrt(2 / (n + 2)), which is roughness squared. */
    float shininess = lmb_pod_real(file, block, SHININESS, -1);
    if (shininess >= 0) material.roughness = sqrtf(sqrtf(2 / (lmb_min(shininess, 1) * SHININESS_SCALE + 2)));
    return material;
}

bool lmb_pod_read_materials(lmb_pod *pod) {
    lmb_loader *loader = pod->file.loader;
    lmb_model_material *materials = lmb_loader_allocate(loader, pod->materials.count, sizeof *materials);
    if (!materials || !read_textures(pod)) return false;
    loader->model.materials = materials;
    loader->model.material_count = pod->materials.count;
    for (uint32_t i = 0; i < pod->materials.count; i++) {
        materials[i].name = lmb_pod_text(&pod->file, pod->materials.items[i], NAME);
        materials[i].material = read_material(pod, pod->materials.items[i]);
        if (!lmb_pod_within(&pod->file, "material", i)) return false;
    }
    return true;
}
