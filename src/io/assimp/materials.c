/* Textures, and Phong materials as metal-roughness ones. */
#include "io/assimp/scene.h"

#include "io/asset.h"
#include "io/image_read.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

typedef struct image_list {
    lmb_import_scene *scene;
    const lmb_image **images;
    json_t *indices; /* By the name in the file. */
} image_list;

static const char *last_component(const char *path) {
    const char *slash = strrchr(lmb_path_name(path), '\\');
    return slash ? slash + 1 : lmb_path_name(path);
}

/* assimp calls a texture "*N" where it has linked it to an embedded picture, which it does not always manage. */
static const struct aiTexture *find_embedded(const struct aiScene *source, const char *name) {
    unsigned long index = name[0] == '*' ? strtoul(name + 1, NULL, 10) : source->mNumTextures;
    if (index < source->mNumTextures) return source->mTextures[index];
    for (uint32_t i = 0; i < source->mNumTextures; i++)
        if (strcmp(last_component(source->mTextures[i]->mFilename.data), last_component(name)) == 0)
            return source->mTextures[i];
    return NULL;
}

static const lmb_image *read_image(const lmb_import_scene *scene, const struct aiString *reference) {
    lmb_loader *loader = scene->loader;
    const struct aiTexture *embedded = find_embedded(scene->source, reference->data);
    const char *name = lmb_import_text(loader, embedded ? &embedded->mFilename : reference);
    if (!name) return NULL;
    if (!embedded) {
        const char *path = lmb_asset_find(loader, loader->path, name, LMB_ASSET_NEARBY);
        return path ? lmb_image_read(loader, last_component(name), path) : NULL;
    }
    /* These importers keep a picture encoded, with its size in bytes as its width. */
    lmb_bytes encoded = {(uint8_t *)embedded->pcData, embedded->mWidth};
    const lmb_image *image = lmb_image_decode(loader, last_component(name), encoded);
    if (!image) lmb_error_prefix(&loader->error, "the embedded \"%s\"", last_component(name));
    return image;
}

/* A picture that could not be read keeps an empty place in the list, and is reported once. */
static const lmb_image *image_named(const image_list *list, const struct aiString *name) {
    lmb_loader *loader = list->scene->loader;
    const json_t *known = json_object_get(list->indices, name->data);
    if (known) return list->images[json_integer_value(known)];
    if (json_object_set_new_nocheck(list->indices, name->data, json_integer(loader->model.image_count)) != 0) {
        lmb_error_set(&loader->error, LMB_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    return list->images[loader->model.image_count++] = read_image(list->scene, name);
}

static lmb_wrap wrap_of(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Clamp    ? LMB_WRAP_CLAMP
           : mode == aiTextureMapMode_Mirror ? LMB_WRAP_MIRROR
                                             : LMB_WRAP_REPEAT;
}

/* Leaves a texture that has a picture already. */
static void read_texture(const image_list *list, const struct aiMaterial *source, enum aiTextureType type,
                         const char *material_name, lmb_texture *texture) {
    lmb_loader *loader = list->scene->loader;
    struct aiString name;
    unsigned set = 0, count = sizeof(struct aiUVTransform) / sizeof(float);
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (texture->image || !lmb_loader_ok(loader) ||
        aiGetMaterialTexture(source, type, 0, &name, NULL, &set, NULL, NULL, modes, NULL) != aiReturn_SUCCESS ||
        !name.data[0])
        return;
    const lmb_image *image = image_named(list, &name);
    if (!lmb_loader_ok(loader)) lmb_error_prefix(&loader->error, "material \"%s\"", material_name);
    if (!lmb_loader_tolerate(loader) || !image) return;
    float place[5] = {0, 0, 1, 1, 0}; /* As aiUVTransform: offset, scale and rotation, with v running upwards. */
    aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM(type, 0), place, &count);
    *texture = (lmb_texture){.image = image,
                             .uv_set = set < LMB_UV_SETS ? set : 0,
                             .wrap_u = wrap_of(modes[0]),
                             .wrap_v = wrap_of(modes[1]),
                             .uv_scale = {place[2], place[3]},
                             .uv_offset = {place[0], 1 - place[3] - place[1]}};
}

static float number(const struct aiMaterial *source, const char *key, unsigned type, unsigned index, float fallback) {
    float value;
    return aiGetMaterialFloatArray(source, key, type, index, &value, NULL) == aiReturn_SUCCESS ? value : fallback;
}

static lmb_vec3 color(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                      lmb_vec3 fallback) {
    struct aiColor4D value;
    if (aiGetMaterialColor(source, key, type, index, &value) != aiReturn_SUCCESS) return fallback;
    return lmb_v3(lmb_clamp(value.r, 0, 1), lmb_clamp(value.g, 0, 1), lmb_clamp(value.b, 0, 1));
}

static void read_numbers(const struct aiMaterial *source, lmb_material *material) {
    bool has_picture = material->textures[LMB_TEXTURE_COLOR].image != NULL;
    lmb_vec3 white = lmb_v3(1, 1, 1), plain = lmb_v3(material->color.x, material->color.y, material->color.z);
    /* A map takes the place of its colour, which exporters leave at anything. */
    lmb_vec3 diffuse =
        has_picture ? white : color(source, AI_MATKEY_BASE_COLOR, color(source, AI_MATKEY_COLOR_DIFFUSE, plain));
    bool glows = material->textures[LMB_TEXTURE_EMISSIVE].image != NULL;
    material->emissive = glows ? white : color(source, AI_MATKEY_COLOR_EMISSIVE, material->emissive);
    /* Exporters disagree on which way transparency runs, and none of them means to hide the whole mesh. */
    float opacity = number(source, AI_MATKEY_OPACITY, 1);
    material->color = (lmb_vec4){diffuse.x, diffuse.y, diffuse.z, opacity > 0 && opacity < 1 ? opacity : 1};
    if (has_picture && aiGetMaterialTextureCount(source, aiTextureType_OPACITY)) material->alpha_mode = LMB_ALPHA_MASK;
    if (material->color.w < 1) material->alpha_mode = LMB_ALPHA_BLEND;
    material->metallic = lmb_clamp(number(source, AI_MATKEY_METALLIC_FACTOR, 0), 0, 1);
    float exponent = number(source, AI_MATKEY_SHININESS, -1);
    if (exponent >= 0) material->roughness = sqrtf(sqrtf(2 / (exponent + 2)));
    material->double_sided = number(source, AI_MATKEY_TWOSIDED, 0) != 0;
}

bool lmb_import_materials(lmb_import_scene *scene) {
    static const struct {
        enum aiTextureType type;
        lmb_texture_role role;
    } maps[] = {{aiTextureType_BASE_COLOR, LMB_TEXTURE_COLOR},           {aiTextureType_DIFFUSE, LMB_TEXTURE_COLOR},
                {aiTextureType_NORMAL_CAMERA, LMB_TEXTURE_NORMAL},       {aiTextureType_NORMALS, LMB_TEXTURE_NORMAL},
                {aiTextureType_EMISSION_COLOR, LMB_TEXTURE_EMISSIVE},    {aiTextureType_EMISSIVE, LMB_TEXTURE_EMISSIVE},
                {aiTextureType_AMBIENT_OCCLUSION, LMB_TEXTURE_OCCLUSION}};
    enum { MAP_COUNT = sizeof maps / sizeof *maps };
    lmb_loader *loader = scene->loader;
    uint32_t count = scene->source->mNumMaterials;
    lmb_model_material *materials = lmb_loader_allocate(loader, count, sizeof *materials);
    image_list list = {scene, lmb_loader_allocate(loader, count, MAP_COUNT * sizeof *list.images), NULL};
    list.indices = materials && list.images ? lmb_loader_json(loader, json_object()) : NULL;
    if (!list.indices) return false;
    for (uint32_t i = 0; i < count; i++) {
        const struct aiMaterial *source = scene->source->mMaterials[i];
        struct aiString name = {0};
        aiGetMaterialString(source, AI_MATKEY_NAME, &name);
        materials[i] = (lmb_model_material){lmb_import_text(loader, &name), lmb_material_default()};
        for (int m = 0; m < MAP_COUNT; m++)
            read_texture(&list, source, maps[m].type, name.data, &materials[i].material.textures[maps[m].role]);
        read_numbers(source, &materials[i].material);
    }
    loader->model.materials = materials;
    loader->model.material_count = count;
    loader->model.images = list.images;
    return lmb_loader_ok(loader);
}
