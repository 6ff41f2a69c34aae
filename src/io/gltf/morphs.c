#include "io/gltf/gltf.h"

#include <string.h>

static const char *const attribute_names[3] = {"POSITION", "NORMAL", "TANGENT"};

void lmb_gltf_target_accessors(const lmb_gltf *gltf, const lmb_field *target, const lmb_gltf_accessor *accessors[3]) {
    for (int i = 0; i < 3; i++) accessors[i] = lmb_gltf_accessor_at(gltf, target, attribute_names[i], 3, 3);
}

bool lmb_gltf_target_is_sparse(const lmb_gltf_accessor *const accessors[3]) {
    for (int i = 0; i < 3; i++)
        if (accessors[i] && accessors[i]->base.data) return false;
    return true;
}

/* Writes the union of three rising lists, and returns its length. */
static uint32_t merge(const uint32_t *const lists[3], const uint32_t counts[3], uint32_t *merged) {
    uint32_t taken[3] = {0};
    for (uint32_t count = 0;; count++) {
        uint32_t least = LMB_NONE;
        for (int i = 0; i < 3; i++)
            if (taken[i] < counts[i] && lists[i][taken[i]] < least) least = lists[i][taken[i]];
        if (least == LMB_NONE) return count;
        for (int i = 0; i < 3; i++) taken[i] += taken[i] < counts[i] && lists[i][taken[i]] == least;
        merged[count] = least;
    }
}

/* Gives the accessor's values one place for each of the target's vertices, with zeros where it has none. */
static bool spread(lmb_gltf *gltf, const lmb_gltf_accessor *accessor, const uint32_t *indices,
                   const lmb_morph_target *target, lmb_array *array) {
    size_t size = lmb_gltf_value_size(accessor);
    uint8_t *values = lmb_arena_allocate(&gltf->scratch, target->sparse_count, size, &gltf->loader->error);
    if (!values) return false;
    for (size_t i = 0, place = 0; i < accessor->sparse_count; i++) {
        while (target->sparse_indices[place] != indices[i]) place++;
        memcpy(values + place * size, accessor->sparse_values + i * size, size);
    }
    *array = (lmb_array){values, (uint32_t)size, 3, accessor->base.type};
    return true;
}

/* In glTF each array lists its own vertices, where ours share one list. */
static bool read_sparse_target(lmb_gltf *gltf, const lmb_gltf_accessor *const accessors[3], lmb_array *const arrays[3],
                               lmb_morph_target *target) {
    const uint32_t *lists[3] = {NULL};
    uint32_t counts[3] = {0};
    size_t total = 0;
    for (int i = 0; i < 3; i++) {
        if (!accessors[i] || !accessors[i]->sparse_count) continue;
        lists[i] = lmb_gltf_sparse_indices(gltf, accessors[i]);
        if (!lists[i]) return false;
        total += counts[i] = accessors[i]->sparse_count;
    }
    if (!total) return true;
    uint32_t *merged = lmb_arena_allocate(&gltf->scratch, total, sizeof *merged, &gltf->loader->error);
    if (!merged) return false;
    target->sparse_count = merge(lists, counts, merged);
    target->sparse_indices = merged;
    for (int i = 0; i < 3; i++)
        if (accessors[i] && lists[i] && !spread(gltf, accessors[i], lists[i], target, arrays[i])) return false;
    return true;
}

static bool read_target(lmb_gltf *gltf, const lmb_field *field, uint32_t vertex_count, lmb_morph_target *target) {
    const lmb_gltf_accessor *accessors[3];
    lmb_gltf_target_accessors(gltf, field, accessors);
    for (int i = 0; i < 3; i++)
        if (accessors[i] && accessors[i]->count != vertex_count)
            lmb_field_fail_at(field, attribute_names[i], "needs %u values, but accessors[%u].count is %u", vertex_count,
                              accessors[i]->index, accessors[i]->count);
    if (!lmb_loader_ok(gltf->loader)) return false;
    lmb_array *const arrays[3] = {&target->positions, &target->normals, &target->tangents};
    if (lmb_gltf_target_is_sparse(accessors)) return read_sparse_target(gltf, accessors, arrays, target);
    for (int i = 0; i < 3 && lmb_loader_ok(gltf->loader); i++)
        if (accessors[i]) *arrays[i] = lmb_gltf_values(gltf, accessors[i]);
    return lmb_loader_ok(gltf->loader);
}

/* Only a convention, in extras that may hold anything, so nothing here is an error. */
static const char *target_name(const lmb_field *owner, uint32_t index) {
    json_t *names = json_object_get(json_object_get(owner->json, "extras"), "targetNames");
    return json_string_value(json_array_get(names, index));
}

bool lmb_gltf_read_morphs(lmb_gltf *gltf, const lmb_field *mesh, const lmb_field *primitive, uint32_t vertex_count,
                          lmb_morph_set *morphs) {
    lmb_field list = lmb_field_member(primitive, "targets");
    uint32_t count = lmb_field_length(&list);
    if (!count) return lmb_loader_ok(gltf->loader);
    lmb_morph_target *targets = lmb_arena_allocate(&gltf->scratch, count, sizeof *targets, &gltf->loader->error);
    if (!targets) return false;
    for (uint32_t i = 0; i < count; i++) {
        lmb_field target = lmb_field_item(&list, i);
        const char *name = target_name(mesh, i);
        targets[i].name = name ? name : target_name(primitive, i);
        if (name && !lmb_loader_spend(gltf->loader, strlen(name), 1)) return false;
        if (!read_target(gltf, &target, vertex_count, &targets[i])) return false;
    }
    *morphs = (lmb_morph_set){.targets = targets, .target_count = count};
    return true;
}
