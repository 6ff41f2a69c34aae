#include "mesh/morph_set.h"

#include "base/check.h"
#include "mesh/array.h"

#include <float.h>
#include <string.h>

/* A flip-book has hundreds of small 8-bit targets, and padding would add a good share to each. So the names lie end to
 * end in one block, and the arrays of bytes in another. */
typedef struct target_store {
    lmb_arena *values;
    char *next_name, *next_bytes;
} target_store;

static bool check_sparse_indices(const lmb_morph_target *target, uint32_t value_count, lmb_error *error) {
    if (!lmb_check_list("sparse_indices", target->sparse_indices, target->sparse_count, error)) return false;
    for (uint32_t i = 0; i < target->sparse_count; i++) {
        uint32_t index = target->sparse_indices[i];
        if (index >= value_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "sparse_indices[%u] is %u; expected a number below %u", i, index,
                            value_count);
        if (i && index <= target->sparse_indices[i - 1])
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "sparse_indices[%u] is %u; expected ascending order", i, index);
    }
    return true;
}

static bool pack(target_store *store, const char *field, lmb_array *array, uint32_t count, lmb_error *error) {
    if (!lmb_array_resolve(field, array, lmb_attribute_shape(LMB_POSITION), error) ||
        !lmb_array_check_finite(field, array, count, error))
        return false;
    if (!array->data) return true;
    uint32_t size = lmb_array_value_size(array);
    bool is_bytes = count && lmb_scalar_size(array->type) == 1;
    void *packed = is_bytes ? store->next_bytes : lmb_arena_allocate(store->values, count, size, error);
    if (!packed) return false;
    if (is_bytes) store->next_bytes += (size_t)count * size;
    lmb_array_copy(array, count, packed, size);
    array->data = packed;
    array->stride = size;
    return true;
}

/* Replaces what the target points to with copies. */
static bool adopt_target(target_store *store, lmb_morph_target *target, uint32_t value_count, lmb_error *error) {
    if (!lmb_array_check_readable("positions", &target->positions, error) ||
        !lmb_array_check_readable("normals", &target->normals, error) ||
        !lmb_array_check_readable("tangents", &target->tangents, error) ||
        !check_sparse_indices(target, value_count, error) ||
        !lmb_check_vec3("position_scale", target->position_scale, FLT_MAX, error) ||
        !lmb_check_vec3("position_offset", target->position_offset, FLT_MAX, error))
        return false;
    if (lmb_v3_is_zero(target->position_scale)) target->position_scale = lmb_v3(1, 1, 1);
    if (target->sparse_indices) {
        value_count = target->sparse_count;
        target->sparse_indices =
            lmb_arena_copy(store->values, target->sparse_indices, value_count, sizeof(uint32_t), error);
        if (!target->sparse_indices) return false;
    }
    size_t length = target->name ? strlen(target->name) : 0;
    target->name = memcpy(store->next_name, length ? target->name : "", length + 1);
    store->next_name += length + 1;
    return pack(store, "positions", &target->positions, value_count, error) &&
           pack(store, "normals", &target->normals, value_count, error) &&
           pack(store, "tangents", &target->tangents, value_count, error);
}

static bool check_map(const lmb_morph_set *set, uint32_t vertex_count, lmb_error *error) {
    for (uint32_t v = 0; v < vertex_count; v++)
        if (set->vertex_map[v] >= set->mapped_count)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "morphs.vertex_map[%u] is %u; expected a number below %u", v,
                            set->vertex_map[v], set->mapped_count);
    return true;
}

/* Targets may all point at one array, so a small input can ask for a huge copy. */
static bool open_store(lmb_arena *arena, const lmb_morph_set *set, uint32_t value_count, target_store *store,
                       lmb_error *error) {
    uint64_t limit = lmb_context_limits(arena->context).decoded_bytes;
    double all = 0, bytes = 0;
    size_t names = set->target_count;
    for (uint32_t t = 0; t < set->target_count; t++) {
        const lmb_morph_target *target = &set->targets[t];
        const lmb_array *arrays[] = {&target->positions, &target->normals, &target->tangents};
        double count = target->sparse_indices ? target->sparse_count : value_count;
        for (int a = 0; a < 3; a++) {
            uint32_t size = arrays[a]->data ? lmb_scalar_size(arrays[a]->type) : 0;
            all += 3 * count * size;
            if (size == 1) bytes += 3 * count;
        }
        names += target->name ? strlen(target->name) : 0;
    }
    if (all > (double)(limit < SIZE_MAX / 2 ? limit : SIZE_MAX / 2))
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the morph targets take %.0f bytes; lmb_limits.decoded_bytes is %.0f",
                        all, (double)limit);
    store->next_name = lmb_arena_allocate(arena, names, 1, error);
    if (!store->next_name || bytes == 0) return store->next_name != NULL;
    store->next_bytes = lmb_arena_allocate(store->values, (size_t)bytes, 1, error);
    return store->next_bytes != NULL;
}

bool lmb_morph_set_copy(lmb_arena *arena, lmb_arena *values, const lmb_morph_set *set, uint32_t vertex_count,
                        lmb_morph_set *copy, lmb_error *error) {
    *copy = (lmb_morph_set){0};
    if (!set->target_count) return true;
    uint32_t value_count = set->vertex_map ? set->mapped_count : vertex_count;
    target_store store = {.values = values};
    if (!lmb_check_list("morphs.targets", set->targets, set->target_count, error) ||
        !open_store(arena, set, value_count, &store, error))
        return false;
    if (set->vertex_map) {
        if (!check_map(set, vertex_count, error)) return false;
        copy->vertex_map = lmb_arena_copy(values, set->vertex_map, vertex_count, sizeof(uint32_t), error);
        copy->mapped_count = value_count;
        if (!copy->vertex_map) return false;
    }
    lmb_morph_target *targets = lmb_arena_copy(arena, set->targets, set->target_count, sizeof *targets, error);
    if (!targets) return false;
    for (uint32_t t = 0; t < set->target_count; t++)
        if (!adopt_target(&store, &targets[t], value_count, error)) {
            lmb_error_prefix(error, "morph target %u", t);
            return false;
        }
    copy->targets = targets;
    copy->target_count = set->target_count;
    return true;
}

void lmb_morph_set_release(lmb_arena *values, lmb_morph_set *copy) {
    lmb_morph_target *targets = (lmb_morph_target *)copy->targets;
    for (uint32_t t = 0; t < copy->target_count; t++) {
        lmb_array_mark_released(&targets[t].positions);
        lmb_array_mark_released(&targets[t].normals);
        lmb_array_mark_released(&targets[t].tangents);
        targets[t].sparse_indices = NULL;
    }
    copy->vertex_map = NULL;
    lmb_arena_clear(values);
}
