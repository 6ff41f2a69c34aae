/* What is carried over from a glTF source. Its lists keep their indices, so most of it stays true; but its buffers are
 * gone, and with them whatever pointed into them. */
#include "io/gltf_write/writer.h"

#include "io/json.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Ways of storing what the model now holds in the plain way. */
static const char *const decoded[] = {"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                      "KHR_meshopt_compression",    "KHR_mesh_quantization",
                                      "EXT_texture_webp",           NULL};
/* These need data that the model does not hold, by members that `reaches_buffers` would not know. */
static const char *const unheld[] = {"KHR_animation_pointer",   "KHR_texture_basisu",
                                     "EXT_texture_avif",        "MSFT_texture_dds",
                                     "EXT_structural_metadata", "EXT_mesh_features",
                                     "EXT_instance_features",   "KHR_gaussian_splatting",
                                     "EXT_lights_ies",          NULL};
static const char *const buffer_members[] = {"accessor",   "accessors", "bufferView", "bufferViews", "buffer",
                                             "attributes", "indices",   "uri",        NULL};

static bool is_among(const char *name, const char *const *list) {
    while (*list && strcmp(*list, name) != 0) list++;
    return *list != NULL;
}

/* Calls `visit` for every member at any depth, but for what extras hold. It may change the member's value. */
typedef void member_visitor(void *user, const char *key, json_t *value);

static void visit_members(json_t *json, member_visitor *visit, void *user) {
    for (size_t i = 0; i < json_array_size(json); i++) visit_members(json_array_get(json, i), visit, user);
    const char *key;
    json_t *value;
    json_object_foreach(json, key, value) {
        visit(user, key, value);
        if (strcmp(key, "extras") != 0) visit_members(value, visit, user);
    }
}

static void note_buffer_member(void *found, const char *key, json_t *value) {
    (void)value;
    *(bool *)found |= is_among(key, buffer_members);
}

static bool reaches_buffers(json_t *extension) {
    bool found = false;
    visit_members(extension, note_buffer_member, &found);
    return found;
}

static void drop_extensions(void *glb, const char *key, json_t *extensions) {
    if (strcmp(key, "extensions") != 0) return;
    const char *name;
    json_t *extension;
    void *next;
    json_object_foreach_safe(extensions, next, name, extension) {
        if (strncmp(name, "VRM", 3) == 0) continue; /* It has no buffers, and its users name some of its members. */
        if (!is_among(name, decoded)) {
            if (!is_among(name, unheld) && !reaches_buffers(extension)) continue;
            lmb_glb_warn(glb, "the extension %s is left out: limber does not keep the data that it points to", name);
        }
        json_object_del(extensions, name);
    }
}

static void note_addition(void *found, const char *key, json_t *value) {
    *(bool *)found |= strcmp(key, "extras") == 0 || (strcmp(key, "extensions") == 0 && json_object_size(value));
}

static void name_additions(lmb_glb *glb, json_t *list, const char *what) {
    bool found = false;
    visit_members(list, note_addition, &found);
    if (found) lmb_glb_warn(glb, "the extras and extensions of %s are left out", what);
}

/* Those of the parts that are made anew. */
static void name_lost_additions(lmb_glb *glb) {
    static const char *const lists[] = {"accessors", "bufferViews", "buffers"};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        name_additions(glb, json_object_get(glb->source, lists[i]), lists[i]);
    json_t *animation;
    for (size_t i = 0; (animation = lmb_glb_source(glb, "animations", i)); i++) {
        name_additions(glb, json_object_get(animation, "channels"), "animation channels");
        name_additions(glb, json_object_get(animation, "samplers"), "animation samplers");
    }
}

/* Every image becomes a PNG or a JPEG, so one that only an extension named can be the texture's own. */
static void promote_images(lmb_glb *glb) {
    json_t *texture, *extension;
    const char *name;
    for (size_t i = 0; (texture = lmb_glb_source(glb, "textures", i)); i++)
        json_object_foreach(json_object_get(texture, "extensions"), name, extension) {
            json_t *image = json_object_get(extension, "source");
            if (image && !json_object_get(texture, "source")) lmb_glb_set(glb, texture, "source", json_incref(image));
        }
}

/* A model that has lost its springs has their motion in its clips, and a player would swing them a second time. */
static void drop_springs(lmb_glb *glb) {
    json_t *extensions = json_object_get(glb->source, "extensions");
    json_t *groups =
        json_object_get(json_object_get(json_object_get(extensions, "VRM"), "secondaryAnimation"), "boneGroups");
    json_t *springs = json_object_get(json_object_get(extensions, "VRMC_springBone"), "springs");
    if (glb->model->springs.joint_count || (!json_array_size(groups) && !json_array_size(springs))) return;
    lmb_glb_warn(glb, "the VRM's spring bones are left out, so that a player does not swing them on top of their keys");
    json_array_clear(groups);
    json_object_del(extensions, "VRMC_springBone");
}

/* A model may add to its source's lists, but what refers to them cannot be trusted once it takes from them. */
static bool extends_source(const lmb_glb *glb) {
    const lmb_model_desc *model = glb->model;
    return !lmb_glb_source(glb, "nodes", model->node_count) && !lmb_glb_source(glb, "meshes", model->mesh_count) &&
           !lmb_glb_source(glb, "materials", model->material_count) &&
           !lmb_glb_source(glb, "images", model->image_count);
}

static void carry_list(lmb_glb *glb, const char *list) {
    json_t *entry;
    for (size_t i = 0; (entry = lmb_glb_source(glb, list, i)); i++)
        lmb_glb_append(glb, list, lmb_glb_carry(glb, entry, ""), NULL);
}

void lmb_glb_read_source(lmb_glb *glb) {
    const char *text = glb->model->source_json;
    if (text && *text && !(glb->source = lmb_json_parse(text, strlen(text), JSON_ALLOW_NUL, &glb->error))) {
        lmb_error_prefix(&glb->error, "the model's source_json");
        return;
    }
    if (!extends_source(glb)) {
        lmb_glb_warn(glb,
                     "the source's extensions, extras, cameras and scenes are left out: the model lacks parts of it");
        json_object_clear(glb->source);
    }
    promote_images(glb);
    visit_members(glb->source, drop_extensions, glb);
    drop_springs(glb);
    name_lost_additions(glb);
    glb->root =
        lmb_glb_carry(glb, glb->source,
                      "asset extensionsUsed extensionsRequired scene scenes nodes meshes skins animations cameras "
                      "materials textures samplers images accessors bufferViews buffers");
    json_t *asset = lmb_glb_carry(glb, json_object_get(glb->source, "asset"), "version minVersion generator");
    asset = lmb_glb_set(glb, glb->root, "asset", asset);
    lmb_glb_set(glb, asset, "version", json_string("2.0"));
    lmb_glb_set(glb, asset, "generator", json_string("limber"));
    carry_list(glb, "cameras");
    carry_list(glb, "samplers");
    carry_list(glb, "textures");
}

typedef struct census {
    lmb_glb *glb;
    json_t *used;
    bool needs_doubles;
} census;

static bool survives_as_float(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", FLT_DECIMAL_DIG, value);
    return strtod(text, NULL) == value;
}

static bool has_doubles(json_t *json) {
    bool found = json_is_real(json) && !survives_as_float(json_real_value(json));
    for (size_t i = 0; i < json_array_size(json); i++) found = found || has_doubles(json_array_get(json, i));
    const char *key;
    json_t *value;
    json_object_foreach(json, key, value) found = found || has_doubles(value);
    return found;
}

/* glTF's own numbers are floats, but those of extras and vendors' extensions may be anything. */
static void count_member(void *user, const char *key, json_t *value) {
    census *to = user;
    if (strcmp(key, "extras") == 0) to->needs_doubles = to->needs_doubles || has_doubles(value);
    if (strcmp(key, "extensions") != 0) return;
    const char *name;
    json_t *extension;
    json_object_foreach(value, name, extension) {
        lmb_glb_set(to->glb, to->used, name, json_true());
        bool is_standard = strncmp(name, "KHR_", 4) == 0;
        to->needs_doubles = to->needs_doubles || (!is_standard && has_doubles(extension));
    }
}

int lmb_glb_declare(lmb_glb *glb) {
    census found = {glb, lmb_glb_object(glb, glb->known, "used"), false};
    visit_members(glb->root, count_member, &found);
    const char *name;
    json_t *value, *required = json_object_get(glb->source, "extensionsRequired");
    json_object_foreach(found.used, name, value) lmb_glb_append(glb, "extensionsUsed", json_string(name), NULL);
    for (size_t i = 0; (value = json_array_get(required, i)); i++)
        if (json_is_string(value) && json_object_del(found.used, json_string_value(value)) == 0)
            lmb_glb_append(glb, "extensionsRequired", json_incref(value), NULL);
    return found.needs_doubles ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG;
}
