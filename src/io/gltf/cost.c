/* Any number of primitives and channels may name the same few bytes, and an accessor without a buffer needs none, so a
 * small file can describe terabytes. Adding it all up first refuses such a file before anything is allocated. */
#include "io/gltf/gltf.h"

enum { ANY_COMPONENTS = 16 };

static void spend(const lmb_field *user, const lmb_gltf_accessor *accessor, uint32_t count, uint32_t size) {
    if (!lmb_loader_ok(user->loader) || lmb_loader_spend(user->loader, count, size)) return;
    lmb_error_prefix(&user->loader->error, "accessors[%u].count is %u", accessor->index, accessor->count);
    lmb_field_blame(user);
}

static void spend_on(const lmb_gltf *gltf, const lmb_field *object, const char *key) {
    const lmb_gltf_accessor *accessor = lmb_gltf_accessor_at(gltf, object, key, 1, ANY_COMPONENTS);
    if (accessor) spend(object, accessor, accessor->count, accessor->base.components * sizeof(float));
}

static void spend_on_target(const lmb_gltf *gltf, const lmb_field *target) {
    const lmb_gltf_accessor *accessors[3];
    lmb_gltf_target_accessors(gltf, target, accessors);
    bool sparse = lmb_gltf_target_is_sparse(accessors);
    /* Each sparse array adds its vertices to all three. */
    uint32_t size = sparse ? 3 * sizeof(lmb_vec3) + sizeof(uint32_t) : sizeof(lmb_vec3);
    for (int i = 0; i < 3; i++)
        if (accessors[i]) spend(target, accessors[i], sparse ? accessors[i]->sparse_count : accessors[i]->count, size);
}

static void spend_on_primitive(const lmb_gltf *gltf, const lmb_field *primitive) {
    lmb_field attributes = lmb_field_member(primitive, "attributes"), targets = lmb_field_member(primitive, "targets");
    if (lmb_loader_ok(gltf->loader) && !lmb_loader_spend(gltf->loader, 1, LMB_MESH_OVERHEAD))
        lmb_field_blame(primitive);
    for (void *at = json_object_iter(attributes.json); at; at = json_object_iter_next(attributes.json, at))
        spend_on(gltf, &attributes, json_object_iter_key(at));
    spend_on(gltf, primitive, "indices");
    for (uint32_t i = 0; i < lmb_field_length(&targets); i++) {
        lmb_field target = lmb_field_item(&targets, i);
        spend_on_target(gltf, &target);
    }
}

static void spend_on_mesh(const lmb_gltf *gltf, const lmb_field *mesh) {
    lmb_field primitives = lmb_field_member(mesh, "primitives");
    for (uint32_t i = 0; i < lmb_field_length(&primitives); i++) {
        lmb_field primitive = lmb_field_item(&primitives, i);
        spend_on_primitive(gltf, &primitive);
    }
}

static void spend_on_animation(const lmb_gltf *gltf, const lmb_field *animation) {
    lmb_field channels = lmb_field_member(animation, "channels"), samplers = lmb_field_member(animation, "samplers");
    for (uint32_t i = 0; i < lmb_field_length(&channels); i++) {
        lmb_field channel = lmb_field_item(&channels, i);
        uint32_t index = lmb_field_required_index(&channel, "sampler", "its samplers", lmb_field_length(&samplers));
        lmb_field sampler = lmb_field_item(&samplers, index);
        spend_on(gltf, &sampler, "input");
        spend_on(gltf, &sampler, "output");
    }
}

static void spend_on_skin(const lmb_gltf *gltf, const lmb_field *skin) { spend_on(gltf, skin, "inverseBindMatrices"); }

static void spend_on_each(const lmb_gltf *gltf, const char *key, void (*visit)(const lmb_gltf *, const lmb_field *)) {
    lmb_field list = lmb_field_member(&gltf->root, key);
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field item = lmb_field_item(&list, i);
        visit(gltf, &item);
    }
}

bool lmb_gltf_spend_on_arrays(lmb_gltf *gltf) {
    spend_on_each(gltf, "meshes", spend_on_mesh);
    spend_on_each(gltf, "skins", spend_on_skin);
    spend_on_each(gltf, "animations", spend_on_animation);
    return lmb_loader_ok(gltf->loader);
}
