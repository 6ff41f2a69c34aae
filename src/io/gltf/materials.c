/* Materials, and the textures, samplers and images that they use. */
#include "io/gltf/gltf.h"

#include "io/asset.h"
#include "io/image_read.h"

enum { GL_NEAREST = 9728, GL_REPEAT = 10497, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };

static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};

static const lmb_image *read_named_image(lmb_loader *loader, const char *name, const char *uri) {
    lmb_bytes bytes;
    if (lmb_gltf_is_data_uri(uri))
        return lmb_gltf_decode_data_uri(loader, uri, &bytes) ? lmb_image_decode(loader, name, bytes) : NULL;
    const char *file = lmb_gltf_unescape(loader, uri);
    const char *path = file ? lmb_asset_find(loader, loader->path, file, LMB_ASSET_NEARBY) : NULL;
    return path ? lmb_image_read(loader, *name ? name : uri, path) : NULL;
}

static const lmb_image *read_image(lmb_gltf *gltf, const lmb_field *field) {
    const char *name = lmb_field_string(field, "name"), *uri = lmb_field_string(field, "uri");
    uint32_t view = lmb_field_index(field, "bufferView", "bufferViews", gltf->view_count);
    if (view == LMB_NONE && !*uri) lmb_field_fail(field, "has neither a uri nor a bufferView");
    if (!lmb_loader_ok(gltf->loader)) return NULL;
    const lmb_image *image = view != LMB_NONE ? lmb_image_decode(gltf->loader, name, gltf->views[view].bytes)
                                              : read_named_image(gltf->loader, name, uri);
    if (!image) lmb_field_blame(field);
    return image;
}

static bool read_images(lmb_gltf *gltf) {
    lmb_model_desc *model = &gltf->loader->model;
    lmb_field list = lmb_field_member(&gltf->root, "images");
    model->image_count = lmb_field_length(&list);
    const lmb_image **images = lmb_loader_allocate(gltf->loader, model->image_count, sizeof *images);
    model->images = images;
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field image = lmb_field_item(&list, i);
        images[i] = read_image(gltf, &image);
        lmb_loader_tolerate(gltf->loader);
    }
    return lmb_loader_ok(gltf->loader);
}

static lmb_wrap read_wrap(const lmb_field *sampler, const char *key) {
    uint64_t code = lmb_field_integer(sampler, key, 0, UINT16_MAX, GL_REPEAT);
    return code == GL_CLAMP_TO_EDGE ? LMB_WRAP_CLAMP : code == GL_MIRRORED_REPEAT ? LMB_WRAP_MIRROR : LMB_WRAP_REPEAT;
}

static void read_sampler(const lmb_gltf *gltf, const lmb_field *texture, lmb_texture *out) {
    lmb_field list = lmb_field_member(&gltf->root, "samplers");
    lmb_field sampler = lmb_field_item(&list, lmb_field_index(texture, "sampler", "samplers", lmb_field_length(&list)));
    out->wrap_u = read_wrap(&sampler, "wrapS");
    out->wrap_v = read_wrap(&sampler, "wrapT");
    out->nearest = lmb_field_integer(&sampler, "magFilter", 0, UINT16_MAX, 0) == GL_NEAREST;
}

static const lmb_image *read_source(const lmb_field *owner) {
    const lmb_model_desc *model = &owner->loader->model;
    uint32_t index = lmb_field_index(owner, "source", "images", model->image_count);
    return index == LMB_NONE ? NULL : model->images[index];
}

static void read_uv_mapping(const lmb_field *info, lmb_texture *out) {
    lmb_field extensions = lmb_field_member(info, "extensions");
    lmb_field transform = lmb_field_member(&extensions, "KHR_texture_transform");
    uint64_t set = lmb_field_integer(info, "texCoord", 0, UINT32_MAX, 0);
    out->uv_set = (uint32_t)lmb_field_integer(&transform, "texCoord", 0, UINT32_MAX, set);
    out->uv_scale[0] = out->uv_scale[1] = 1;
    lmb_field_numbers(&transform, "scale", out->uv_scale, 2);
    if (out->uv_scale[0] == 0 && out->uv_scale[1] == 0) out->uv_scale[0] = out->uv_scale[1] = LMB_ZERO;
    out->uv_rotation = lmb_field_number(&transform, "rotation", 0);
    lmb_field_numbers(&transform, "offset", out->uv_offset, 2);
    if (out->uv_set < LMB_UV_SETS || !lmb_loader_ok(info->loader)) return;
    lmb_field_fail(info, "uses UV set %u, but a mesh keeps only %d; it is left out", out->uv_set, LMB_UV_SETS);
    lmb_loader_tolerate(info->loader);
    *out = (lmb_texture){0};
}

static lmb_texture read_texture(const lmb_gltf *gltf, const lmb_field *owner, const char *key) {
    lmb_texture out = {0};
    lmb_field info = lmb_field_member(owner, key), list = lmb_field_member(&gltf->root, "textures");
    if (!info.json) return out;
    uint32_t index = lmb_field_required_index(&info, "index", "textures", lmb_field_length(&list));
    lmb_field texture = lmb_field_item(&list, index);
    lmb_field extensions = lmb_field_member(&texture, "extensions");
    lmb_field webp = lmb_field_member(&extensions, "EXT_texture_webp");
    out.image = read_source(&texture);
    if (!out.image) out.image = read_source(&webp);
    read_sampler(gltf, &texture, &out);
    read_uv_mapping(&info, &out);
    return out;
}

static float read_fraction(const lmb_field *owner, const char *key) {
    return lmb_clamp(lmb_field_number(owner, key, 1), 0, 1);
}

static lmb_vec4 read_color(const lmb_field *owner, const char *key) {
    float rgba[4] = {1, 1, 1, 1};
    lmb_field_numbers(owner, key, rgba, 4);
    return (lmb_vec4){rgba[0], rgba[1], rgba[2], rgba[3]};
}

static void read_surface(const lmb_gltf *gltf, const lmb_field *material, const lmb_field *extensions,
                         lmb_material *out) {
    lmb_field pbr = lmb_field_member(material, "pbrMetallicRoughness");
    lmb_field glossy = lmb_field_member(extensions, "KHR_materials_pbrSpecularGlossiness");
    if (glossy.json && !pbr.json) {
        out->color = read_color(&glossy, "diffuseFactor");
        out->metallic = 0;
        /* With a texture, the factor alone says little about the surface. */
        if (!lmb_field_member(&glossy, "specularGlossinessTexture").json)
            out->roughness = 1 - read_fraction(&glossy, "glossinessFactor");
        out->textures[LMB_TEXTURE_COLOR] = read_texture(gltf, &glossy, "diffuseTexture");
        return;
    }
    out->color = read_color(&pbr, "baseColorFactor");
    out->metallic = read_fraction(&pbr, "metallicFactor");
    out->roughness = read_fraction(&pbr, "roughnessFactor");
    out->textures[LMB_TEXTURE_COLOR] = read_texture(gltf, &pbr, "baseColorTexture");
    out->textures[LMB_TEXTURE_METALLIC_ROUGHNESS] = read_texture(gltf, &pbr, "metallicRoughnessTexture");
}

static void read_emission(const lmb_gltf *gltf, const lmb_field *material, const lmb_field *extensions,
                          lmb_material *out) {
    lmb_field strength = lmb_field_member(extensions, "KHR_materials_emissive_strength");
    float rgb[3] = {0};
    lmb_field_numbers(material, "emissiveFactor", rgb, 3);
    out->emissive = lmb_v3_scale(lmb_v3(rgb[0], rgb[1], rgb[2]), lmb_field_number(&strength, "emissiveStrength", 1));
    out->textures[LMB_TEXTURE_EMISSIVE] = read_texture(gltf, material, "emissiveTexture");
    /* The factor is usually white, so without its texture the whole surface would glow. */
    if (lmb_field_member(material, "emissiveTexture").json && !out->textures[LMB_TEXTURE_EMISSIVE].image)
        out->emissive = lmb_v3(0, 0, 0);
}

static lmb_material read_material(const lmb_gltf *gltf, const lmb_field *material) {
    lmb_material out = lmb_material_default();
    lmb_field extensions = lmb_field_member(material, "extensions");
    lmb_field normal = lmb_field_member(material, "normalTexture");
    lmb_field occlusion = lmb_field_member(material, "occlusionTexture");
    read_surface(gltf, material, &extensions, &out);
    read_emission(gltf, material, &extensions, &out);
    out.textures[LMB_TEXTURE_NORMAL] = read_texture(gltf, &normal, NULL);
    out.normal_scale = lmb_field_number(&normal, "scale", 1);
    out.textures[LMB_TEXTURE_OCCLUSION] = read_texture(gltf, &occlusion, NULL);
    out.occlusion_strength = read_fraction(&occlusion, "strength");
    out.alpha_mode = (lmb_alpha_mode)lmb_field_choice(material, "alphaMode", alpha_modes, LMB_ALPHA_OPAQUE);
    out.alpha_cutoff = lmb_field_number(material, "alphaCutoff", 0.5f);
    out.double_sided = lmb_field_flag(material, "doubleSided");
    out.unlit = lmb_field_member(&extensions, "KHR_materials_unlit").json != NULL;
    return out;
}

bool lmb_gltf_read_materials(lmb_gltf *gltf, lmb_model_material *materials) {
    if (!read_images(gltf)) return false;
    lmb_field list = lmb_field_member(&gltf->root, "materials");
    gltf->loader->model.materials = materials;
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field material = lmb_field_item(&list, i);
        materials[i].name = lmb_field_string(&material, "name");
        materials[i].material = read_material(gltf, &material);
    }
    return lmb_loader_ok(gltf->loader);
}
