/* Morph targets of every form, as glTF's differences from the rest shape. */
#include "io/gltf_write/writer.h"

#include <stdlib.h>
#include <string.h>

static const char *const keys[] = {[LMB_POSITION] = "POSITION", [LMB_NORMAL] = "NORMAL", [LMB_TANGENT] = "TANGENT"};

static const lmb_array *array_of(const lmb_morph_target *target, lmb_attribute attribute) {
    return attribute == LMB_POSITION ? &target->positions
           : attribute == LMB_NORMAL ? &target->normals
                                     : &target->tangents;
}

static lmb_vec3 difference(const lmb_mesh *mesh, const lmb_morph_target *target, lmb_attribute attribute,
                           uint32_t stored, uint32_t vertex) {
    float value[3], rest[3] = {0};
    lmb_array_read(array_of(target, attribute), stored, 1, 3, value);
    lmb_vec3 v = lmb_v3(value[0], value[1], value[2]), scale = target->position_scale;
    if (attribute == LMB_POSITION) {
        if (scale.x != 0 || scale.y != 0 || scale.z != 0) v = lmb_v3(v.x * scale.x, v.y * scale.y, v.z * scale.z);
        v = lmb_v3_add(v, target->position_offset);
    }
    lmb_array base = lmb_mesh_array(mesh, attribute);
    if (target->absolute) lmb_array_read(&base, vertex, 1, 3, rest);
    return lmb_v3_sub(v, lmb_v3(rest[0], rest[1], rest[2]));
}

static int compare_indices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Where a target stores its value number `wanted`, or `LMB_NONE`. */
static uint32_t find_stored(const lmb_morph_target *target, uint32_t wanted) {
    const uint32_t *list = target->sparse_indices;
    if (!list) return wanted;
    const uint32_t *found = bsearch(&wanted, list, target->sparse_count, sizeof wanted, compare_indices);
    return found ? (uint32_t)(found - list) : LMB_NONE;
}

/* A target that is NULL or lacks the attribute gives zeros. */
static uint32_t add_differences(lmb_glb *glb, const lmb_mesh *mesh, const lmb_morph_target *target,
                                lmb_attribute attribute) {
    static const uint32_t nowhere[1];
    const uint32_t *map = lmb_mesh_morphs(mesh)->vertex_map;
    lmb_glb_array array = {.use = LMB_GLB_VERTICES,
                           .count = lmb_mesh_vertex_count(mesh),
                           .components = 3,
                           .bounded = attribute == LMB_POSITION,
                           .may_be_sparse = true};
    if (!target || !array_of(target, attribute)->data)
        array.places = nowhere;
    else if (target->sparse_indices && !map)
        array.places = target->sparse_indices, array.place_count = target->sparse_count;
    uint32_t count = array.places ? array.place_count : array.count;
    lmb_vec3 *values = lmb_glb_allocate(glb, &glb->scratch, count, sizeof *values);
    for (uint32_t i = 0; target && values && i < count; i++) {
        uint32_t stored = array.places ? i : find_stored(target, map ? map[i] : i);
        if (stored != LMB_NONE)
            values[i] = difference(mesh, target, attribute, stored, array.places ? array.places[i] : i);
    }
    array.values = (const float *)values;
    uint32_t index = lmb_glb_add_array(glb, &array);
    lmb_arena_clear(&glb->scratch);
    return index;
}

static bool is_morphed(const lmb_morph_set *morphs, lmb_attribute attribute) {
    for (uint32_t t = 0; t < morphs->target_count; t++)
        if (array_of(&morphs->targets[t], attribute)->data) return true;
    return attribute == LMB_POSITION;
}

/* Every target gets the same attributes, because three.js takes the rest values for the difference that one lacks. */
void lmb_glb_write_targets(lmb_glb *glb, const lmb_mesh *mesh, uint32_t count, json_t *primitive) {
    const lmb_morph_set *morphs = lmb_mesh_morphs(mesh);
    json_t *list = lmb_glb_list(glb, primitive, "targets");
    for (uint32_t t = 0; t < count; t++) lmb_glb_push(glb, list, json_object());
    for (lmb_attribute attribute = LMB_POSITION; attribute <= LMB_TANGENT; attribute++) {
        if (!json_object_get(json_object_get(primitive, "attributes"), keys[attribute]) ||
            !is_morphed(morphs, attribute))
            continue;
        for (uint32_t t = 0; t < count; t++) {
            const lmb_morph_target *target = t < morphs->target_count ? &morphs->targets[t] : NULL;
            lmb_glb_set_index(glb, json_array_get(list, t), keys[attribute],
                              add_differences(glb, mesh, target, attribute));
        }
    }
}

float *lmb_glb_rest_weights(lmb_glb *glb, const lmb_model_node *node, uint32_t count) {
    float *weights = lmb_glb_allocate(glb, &glb->scratch, count, sizeof *weights);
    if (weights && node && node->weight_count)
        memcpy(weights, node->weights, (node->weight_count < count ? node->weight_count : count) * sizeof *weights);
    return weights;
}
