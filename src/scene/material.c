#include "scene/material.h"

#include "base/check.h"

lmb_material lmb_material_default(void) {
    return (lmb_material){.color = {0.8f, 0.8f, 0.8f, 1},
                          .roughness = 0.5f,
                          .normal_scale = 1,
                          .occlusion_strength = 1,
                          .alpha_cutoff = 0.5f};
}

static bool check_texture(const lmb_texture *texture, lmb_error *error) {
    return lmb_check_range("lmb_texture.uv_set", texture->uv_set, 0, LMB_UV_SETS - 1, error) &&
           lmb_check_range("lmb_texture.wrap_u", texture->wrap_u, 0, LMB_WRAP_MIRROR, error) &&
           lmb_check_range("lmb_texture.wrap_v", texture->wrap_v, 0, LMB_WRAP_MIRROR, error) &&
           lmb_check_finite("lmb_texture.uv_scale", texture->uv_scale, 2, error) &&
           lmb_check_finite("lmb_texture.uv_rotation", &texture->uv_rotation, 1, error) &&
           lmb_check_finite("lmb_texture.uv_offset", texture->uv_offset, 2, error);
}

bool lmb_material_check(const lmb_material *material, lmb_error *error) {
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++)
        if (!check_texture(&material->textures[role], error)) return false;
    const float color[] = {material->color.x, material->color.y, material->color.z, material->color.w};
    const float emissive[] = {material->emissive.x, material->emissive.y, material->emissive.z};
    return lmb_check_finite("lmb_material.color", color, 4, error) &&
           lmb_check_finite("lmb_material.emissive", emissive, 3, error) &&
           lmb_check_finite("lmb_material.metallic", &material->metallic, 1, error) &&
           lmb_check_finite("lmb_material.roughness", &material->roughness, 1, error) &&
           lmb_check_finite("lmb_material.normal_scale", &material->normal_scale, 1, error) &&
           lmb_check_finite("lmb_material.occlusion_strength", &material->occlusion_strength, 1, error) &&
           lmb_check_finite("lmb_material.alpha_cutoff", &material->alpha_cutoff, 1, error) &&
           lmb_check_range("lmb_material.alpha_mode", material->alpha_mode, 0, LMB_ALPHA_BLEND, error);
}

void lmb_material_ref_images(const lmb_material *material) {
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++) lmb_image_ref(material->textures[role].image);
}

void lmb_material_unref_images(const lmb_material *material) {
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++) lmb_image_unref(material->textures[role].image);
}
