/* Materials: the model's values, over whatever else the source said of each. */
#include "io/gltf_write/writer.h"

#include <string.h>

static const char *const slots[LMB_TEXTURE_ROLE_COUNT] = {[LMB_TEXTURE_COLOR] = "baseColorTexture",
                                                          [LMB_TEXTURE_NORMAL] = "normalTexture",
                                                          [LMB_TEXTURE_METALLIC_ROUGHNESS] = "metallicRoughnessTexture",
                                                          [LMB_TEXTURE_OCCLUSION] = "occlusionTexture",
                                                          [LMB_TEXTURE_EMISSIVE] = "emissiveTexture"};

static float fraction(float value) { return lmb_clamp(value, 0, 1); }

static void drop_extension(json_t *owner, const char *name) {
    json_t *extensions = json_object_get(owner, "extensions");
    json_object_del(extensions, name);
    if (!json_object_size(extensions)) json_object_del(owner, "extensions");
}

static void write_uv_mapping(lmb_glb *glb, json_t *info, const lmb_texture *texture) {
    static const float zeros[2] = {0, 0}, ones[2] = {1, 1};
    const float *scale = texture->uv_scale[0] == 0 && texture->uv_scale[1] == 0 ? ones : texture->uv_scale;
    if (texture->uv_set) lmb_glb_set_index(glb, info, "texCoord", texture->uv_set);
    json_t *transform = lmb_glb_extension(glb, info, "KHR_texture_transform");
    const char *const rewritten[] = {"offset", "rotation", "scale", "texCoord"};
    for (size_t i = 0; i < sizeof rewritten / sizeof *rewritten; i++) json_object_del(transform, rewritten[i]);
    lmb_glb_set_floats(glb, transform, "offset", texture->uv_offset, zeros, 2);
    lmb_glb_set_float(glb, transform, "rotation", texture->uv_rotation, 0);
    lmb_glb_set_floats(glb, transform, "scale", scale, ones, 2);
    if (!json_object_size(transform)) drop_extension(info, "KHR_texture_transform");
}

/* `owner` still has the source's entry, if there was one. */
static void write_slot(lmb_glb *glb, json_t *owner, const lmb_material *material, lmb_texture_role role) {
    const lmb_texture *texture = &material->textures[role];
    if (!texture->image) {
        json_object_del(owner, slots[role]);
        return;
    }
    json_t *source = json_object_get(owner, slots[role]);
    uint32_t index = lmb_glb_texture(glb, texture, json_object_get(source, "index"));
    json_t *info = lmb_glb_set(glb, owner, slots[role], lmb_glb_carry(glb, source, "index texCoord scale strength"));
    lmb_glb_set_index(glb, info, "index", index);
    write_uv_mapping(glb, info, texture);
    if (role == LMB_TEXTURE_NORMAL) lmb_glb_set_float(glb, info, "scale", material->normal_scale, 1);
    if (role == LMB_TEXTURE_OCCLUSION)
        lmb_glb_set_float(glb, info, "strength", fraction(material->occlusion_strength), 1);
}

static void write_surface(lmb_glb *glb, json_t *json, const lmb_material *material) {
    json_t *pbr = lmb_glb_carry(glb, json_object_get(json, "pbrMetallicRoughness"),
                                "baseColorFactor metallicFactor roughnessFactor");
    pbr = lmb_glb_set(glb, json, "pbrMetallicRoughness", pbr);
    lmb_vec4 c = material->color;
    const float color[] = {fraction(c.x), fraction(c.y), fraction(c.z), fraction(c.w)};
    lmb_glb_set_floats(glb, pbr, "baseColorFactor", color, (float[]){1, 1, 1, 1}, 4);
    lmb_glb_set_float(glb, pbr, "metallicFactor", fraction(material->metallic), 1);
    lmb_glb_set_float(glb, pbr, "roughnessFactor", fraction(material->roughness), 1);
    for (lmb_texture_role role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++)
        write_slot(glb, role == LMB_TEXTURE_COLOR || role == LMB_TEXTURE_METALLIC_ROUGHNESS ? pbr : json, material,
                   role);
}

static void write_emission(lmb_glb *glb, json_t *json, lmb_vec3 emissive) {
    static const char extension[] = "KHR_materials_emissive_strength";
    float strength = lmb_max(1, lmb_max(emissive.x, lmb_max(emissive.y, emissive.z)));
    const float factor[] = {fraction(emissive.x / strength), fraction(emissive.y / strength),
                            fraction(emissive.z / strength)};
    lmb_glb_set_floats(glb, json, "emissiveFactor", factor, (float[]){0, 0, 0}, 3);
    if (strength > 1)
        lmb_glb_set_float(glb, lmb_glb_extension(glb, json, extension), "emissiveStrength", strength, 1);
    else
        drop_extension(json, extension);
}

/* Of every texture beneath `json`, those of extensions too. */
static uint32_t count_uv_sets(json_t *json, bool is_texture) {
    uint64_t count = is_texture ? (uint64_t)json_integer_value(json_object_get(json, "texCoord")) + 1 : 0;
    const char *key;
    json_t *value;
    json_object_foreach(json, key, value) {
        if (!json_is_object(value) || strcmp(key, "extras") == 0) continue;
        uint32_t needed =
            count_uv_sets(value, is_texture || (strstr(key, "Texture") && json_object_get(value, "index")));
        if (needed > count) count = needed;
    }
    return count < LMB_UV_SETS ? (uint32_t)count : LMB_UV_SETS;
}

static void write_material(lmb_glb *glb, uint32_t index) {
    const lmb_material *material = &glb->model->materials[index].material;
    const char *rewritten = "name emissiveFactor alphaMode alphaCutoff doubleSided";
    json_t *json =
        lmb_glb_append(glb, "materials", lmb_glb_carry(glb, lmb_glb_source(glb, "materials", index), rewritten), NULL);
    lmb_glb_set_name(glb, json, glb->model->materials[index].name);
    write_surface(glb, json, material);
    write_emission(glb, json, material->emissive);
    if (material->alpha_mode != LMB_ALPHA_OPAQUE)
        lmb_glb_set(glb, json, "alphaMode", json_string(material->alpha_mode == LMB_ALPHA_MASK ? "MASK" : "BLEND"));
    if (material->alpha_mode == LMB_ALPHA_MASK)
        lmb_glb_set_float(glb, json, "alphaCutoff", lmb_max(material->alpha_cutoff, 0), 0.5f);
    if (material->double_sided) lmb_glb_set(glb, json, "doubleSided", json_true());
    if (material->unlit)
        lmb_glb_extension(glb, json, "KHR_materials_unlit");
    else
        drop_extension(json, "KHR_materials_unlit");
    if (material->wireframe) lmb_glb_warn(glb, "glTF has no wireframes, so material %u is solid", index);
    glb->uv_sets[index] = count_uv_sets(json, false);
}

void lmb_glb_write_materials(lmb_glb *glb) {
    glb->uv_sets = lmb_glb_allocate(glb, &glb->arena, glb->model->material_count, sizeof *glb->uv_sets);
    for (uint32_t i = 0; glb->uv_sets && i < glb->model->material_count; i++) write_material(glb, i);
}
