/* Morphing, a tile of vertices at a time. Targets stay in their stored form and are decoded into the tile as they are
 * used, so sparse and 8-bit ones cost no more memory than they came with. */
#include "deform/morpher.h"

#include "base/check.h"
#include "base/parallel.h"
#include "mesh/array.h"
#include "mesh/morph_set.h"

#include <string.h>

enum { TILE = 256, VERTICES_PER_TASK = 8 * TILE };

struct lmb_morpher {
    lmb_arena arena;
    const lmb_morph_kernels *kernels;
    const lmb_mesh *mesh; /* Held for its targets; NULL if they are in the arena. */
    lmb_morph_set morphs;
    uint32_t vertex_count;
    float *rest[LMB_CHANNELS]; /* Packed, and one float more. */
};

static bool copy_rest(lmb_morpher *morpher, const lmb_rest_arrays *shape, lmb_error *error) {
    for (int c = 0; c < LMB_CHANNELS; c++) {
        if (!shape->channels[c].data) continue;
        size_t floats = (size_t)shape->vertex_count * lmb_channel_width(c);
        morpher->rest[c] = lmb_arena_allocate(&morpher->arena, floats + 1, sizeof(float), error);
        if (!morpher->rest[c]) return false;
        lmb_array_read(&shape->channels[c], 0, shape->vertex_count, lmb_channel_width(c), morpher->rest[c]);
    }
    return true;
}

static bool check_targets(const lmb_mesh *mesh, lmb_error *error) {
    return !mesh || lmb_mesh_check_readable(mesh, LMB_CONTENT_MORPHS, error);
}

lmb_morpher *lmb_morpher_create(const lmb_morpher_desc *desc, lmb_error *error) {
    static const lmb_morpher_desc empty = {0};
    if (!desc) desc = &empty;
    lmb_rest_arrays shape = {desc->vertex_count, {desc->positions, desc->normals, desc->tangents}};
    if (!lmb_rest_arrays_resolve(&shape, desc->mesh, error) || !check_targets(desc->mesh, error)) return NULL;
    lmb_morpher *morpher = lmb_allocate(desc->context, 1, sizeof *morpher, error);
    if (!morpher) return NULL;
    morpher->arena.context = desc->context;
    morpher->kernels = LMB_PICK_SIMD(lmb_morph_kernels, lmb_context_simd(desc->context));
    morpher->vertex_count = shape.vertex_count;
    morpher->mesh = lmb_mesh_ref(desc->mesh);
    if (desc->mesh) morpher->morphs = *lmb_mesh_morphs(desc->mesh);
    if ((desc->mesh || lmb_morph_set_copy(&morpher->arena, &morpher->arena, &desc->morphs, shape.vertex_count,
                                          &morpher->morphs, error)) &&
        copy_rest(morpher, &shape, error))
        return morpher;
    lmb_morpher_destroy(morpher);
    return NULL;
}

void lmb_morpher_destroy(lmb_morpher *morpher) {
    if (!morpher) return;
    lmb_mesh_unref(morpher->mesh);
    lmb_arena_clear(&morpher->arena);
    lmb_free(morpher->arena.context, morpher);
}

/* One channel of a run of vertices. */
typedef struct morph_tile {
    const lmb_morpher *morpher;
    int channel;
    uint32_t first, count;
    const float *rest;
    float sums[3 * TILE + 1];
    /* The current target's values, and for a sparse one, the vertex in the tile and the stored entry of each. */
    float values[3 * TILE];
    uint32_t touched[TILE], entries[TILE];
} morph_tile;

static uint32_t first_entry_from(const lmb_morph_target *target, uint32_t index) {
    uint32_t low = 0, high = target->sparse_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (target->sparse_indices[middle] < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Fills `touched` and `entries`, and returns how many there are. */
static uint32_t find_sparse_entries(morph_tile *tile, const lmb_morph_target *target) {
    const uint32_t *map = tile->morpher->morphs.vertex_map;
    uint32_t found = 0;
    if (!map) {
        uint32_t end = first_entry_from(target, tile->first + tile->count);
        for (uint32_t entry = first_entry_from(target, tile->first); entry < end; entry++) {
            tile->touched[found] = target->sparse_indices[entry] - tile->first;
            tile->entries[found++] = entry;
        }
        return found;
    }
    for (uint32_t v = 0; v < tile->count; v++) {
        uint32_t index = map[tile->first + v], entry = first_entry_from(target, index);
        if (entry == target->sparse_count || target->sparse_indices[entry] != index) continue;
        tile->touched[found] = v;
        tile->entries[found++] = entry;
    }
    return found;
}

static bool is_scaled(const lmb_morph_target *target, int channel) {
    lmb_vec3 excess = lmb_v3_sub(target->position_scale, lmb_v3(1, 1, 1));
    return channel == LMB_POSITION && !(lmb_v3_is_zero(excess) && lmb_v3_is_zero(target->position_offset));
}

/* Turns the tile's stored values into differences from the rest shape. */
static void make_relative(morph_tile *tile, const lmb_morph_target *target, size_t count) {
    if (is_scaled(target, tile->channel)) {
        lmb_vec3 scale = target->position_scale, offset = target->position_offset;
        for (float *value = tile->values; value < tile->values + 3 * count; value += 3) {
            value[0] = value[0] * scale.x + offset.x;
            value[1] = value[1] * scale.y + offset.y;
            value[2] = value[2] * scale.z + offset.z;
        }
    }
    size_t width = lmb_channel_width(tile->channel);
    for (size_t i = 0; target->absolute && i < count; i++) {
        const float *rest = tile->rest + width * (target->sparse_indices ? tile->touched[i] : i);
        for (size_t axis = 0; axis < 3; axis++) tile->values[3 * i + axis] -= rest[axis];
    }
}

static void add_sparse(morph_tile *tile, const lmb_morph_target *target, const lmb_array *array, float weight) {
    uint32_t count = find_sparse_entries(tile, target);
    lmb_array_gather(array, tile->entries, count, 3, tile->values);
    make_relative(tile, target, count);
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            tile->sums[3 * tile->touched[i] + axis] += weight * tile->values[3 * i + axis];
}

static void add_dense(morph_tile *tile, const lmb_morph_target *target, const lmb_array *array, float weight) {
    const uint32_t *map = tile->morpher->morphs.vertex_map;
    const float *differences = tile->values;
    if (!map && array->type == LMB_F32 && !target->absolute && !is_scaled(target, tile->channel)) {
        differences = (const float *)array->data + (size_t)3 * tile->first;
    } else {
        if (map)
            lmb_array_gather(array, map + tile->first, tile->count, 3, tile->values);
        else
            lmb_array_read(array, tile->first, tile->count, 3, tile->values);
        make_relative(tile, target, tile->count);
    }
    tile->morpher->kernels->accumulate(tile->sums, differences, weight, (size_t)3 * tile->count);
}

typedef struct morph_job {
    const lmb_morpher *morpher;
    const float *weights;
    lmb_stream out[LMB_CHANNELS];
} morph_job;

static void morph_channel(morph_tile *tile, const morph_job *job) {
    const lmb_morpher *morpher = job->morpher;
    tile->rest = morpher->rest[tile->channel] + (size_t)tile->first * lmb_channel_width(tile->channel);
    memset(tile->sums, 0, (3 * tile->count + 1) * sizeof(float));
    for (uint32_t t = 0; t < morpher->morphs.target_count; t++) {
        if (job->weights[t] == 0) continue;
        const lmb_morph_target *target = &morpher->morphs.targets[t];
        const lmb_array *arrays[LMB_CHANNELS] = {&target->positions, &target->normals, &target->tangents};
        if (arrays[tile->channel]->data)
            (target->sparse_indices ? add_sparse : add_dense)(tile, target, arrays[tile->channel], job->weights[t]);
    }
    lmb_stream out = job->out[tile->channel];
    out.data += tile->first * out.stride;
    morpher->kernels->finish(tile->channel, tile->rest, tile->sums, tile->count, out);
}

static void morph_range(void *data, uint32_t first, uint32_t end) {
    const morph_job *job = data;
    morph_tile tile;
    tile.morpher = job->morpher;
    for (tile.first = first; tile.first < end; tile.first += tile.count) {
        tile.count = end - tile.first < TILE ? end - tile.first : TILE;
        for (tile.channel = 0; tile.channel < LMB_CHANNELS; tile.channel++)
            if (job->out[tile.channel].data) morph_channel(&tile, job);
    }
}

bool lmb_morpher_apply(const lmb_morpher *morpher, const float *weights, uint32_t weight_count,
                       const lmb_vertex_streams *out, lmb_error *error) {
    morph_job job = {.morpher = morpher, .weights = weights};
    if (weight_count != morpher->morphs.target_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "weight_count is %u, but there are %u morph targets", weight_count,
                        morpher->morphs.target_count);
    if (!check_targets(morpher->mesh, error) || !lmb_check_list("weights", weights, weight_count, error) ||
        !lmb_check_finite("weights", weights, weight_count, error) || !lmb_streams_resolve("out", out, job.out, error))
        return false;
    for (int c = 0; c < LMB_CHANNELS; c++)
        if (job.out[c].data && !morpher->rest[c]) return lmb_refuse_missing_channel(c, error);
    lmb_parallel_for(morpher->arena.context, morpher->vertex_count, VERTICES_PER_TASK, morph_range, &job);
    return true;
}
