#include "gl/morphs.h"

#include <string.h>

static const lmb_array *array_of(const lmb_morph_target *target, int channel) {
    return channel == LMB_POSITION ? &target->positions : channel == LMB_NORMAL ? &target->normals : &target->tangents;
}

/* What one step of a stored byte is worth. */
static float step_of(lmb_scalar type) {
    return type == LMB_I8_NORM ? 1.0f / INT8_MAX : type == LMB_U8_NORM ? 1.0f / UINT8_MAX : 1;
}

static uint32_t value_count(const lmb_mesh *mesh, const lmb_morph_target *target) {
    const lmb_morph_set *set = lmb_mesh_morphs(mesh);
    if (target->sparse_indices) return target->sparse_count;
    return set->vertex_map ? set->mapped_count : lmb_mesh_vertex_count(mesh);
}

/* Returns the table's size. The places mean nothing if that is past 32 bits. */
static uint64_t lay_out(lmb_gl_morphs *morphs, const lmb_mesh *mesh) {
    const lmb_morph_set *set = lmb_mesh_morphs(mesh);
    lmb_contents present = lmb_mesh_residence(mesh).present;
    uint64_t words = set->vertex_map ? lmb_mesh_vertex_count(mesh) : 0;
    for (uint32_t index = 0; index < set->target_count; index++) {
        const lmb_morph_target *target = &set->targets[index];
        uint32_t indices = (uint32_t)words, count = value_count(mesh, target);
        uint32_t index_count = target->sparse_indices ? count : 0;
        words += index_count;
        for (int channel = 0; channel < LMB_GL_CHANNELS; channel++) {
            const lmb_array *array = array_of(target, channel);
            if (!array->data || !count || !(present & LMB_CONTENT(channel))) continue;
            uint32_t width = lmb_scalar_size(array->type) == 1 ? 1 : 3;
            float step = step_of(array->type);
            morphs->targets[index][channel] = (lmb_gl_morph){{step, step, step}, 0,     {0, 0, 0}, target->absolute,
                                                             (uint32_t)words,    width, indices,   index_count};
            words += (uint64_t)count * width;
        }
    }
    return words;
}

/* Three signed fields of ten bits, which hold signed and unsigned bytes alike. */
static uint32_t pack_bytes(const float value[3], float step) {
    uint32_t word = 0;
    for (int axis = 0; axis < 3; axis++) word |= ((uint32_t)lroundf(value[axis] / step) & 1023) << 10 * axis;
    return word;
}

static void fill_channel(const lmb_gl_morph *morph, const lmb_array *array, uint32_t count, uint32_t *table) {
    for (uint32_t index = 0, *word = table + morph->values; index < count; index++, word += morph->words_per_value) {
        float value[3];
        lmb_array_read(array, index, 1, 3, value);
        if (morph->words_per_value == 1)
            *word = pack_bytes(value, morph->scale.x);
        else
            memcpy(word, value, sizeof value);
    }
}

bool lmb_gl_morphs_stage(lmb_gl_stores *stores, lmb_gl_morphs *morphs, const lmb_mesh *mesh, lmb_error *error) {
    const lmb_morph_set *set = lmb_mesh_morphs(mesh);
    lmb_gl_morphs_clear(stores, morphs);
    morphs->has_map = set->vertex_map != NULL;
    morphs->targets = lmb_allocate(stores->context, set->target_count, sizeof *morphs->targets, error);
    if (!morphs->targets) return false;
    uint32_t *table = lmb_gl_store_stage(stores, &morphs->table, LMB_GL_TABLE_OF_WORDS, lay_out(morphs, mesh), error);
    if (!table) return false;
    if (set->vertex_map) memcpy(table, set->vertex_map, lmb_mesh_vertex_count(mesh) * sizeof *table);
    for (uint32_t index = 0; index < set->target_count; index++) {
        const lmb_morph_target *target = &set->targets[index];
        for (int channel = 0; channel < LMB_GL_CHANNELS; channel++) {
            const lmb_gl_morph *morph = &morphs->targets[index][channel];
            if (!morph->words_per_value) continue;
            if (morph->index_count)
                memcpy(table + morph->indices, target->sparse_indices, morph->index_count * sizeof *table);
            fill_channel(morph, array_of(target, channel), value_count(mesh, target), table);
        }
    }
    return true;
}

void lmb_gl_morphs_clear(lmb_gl_stores *stores, lmb_gl_morphs *morphs) {
    lmb_gl_store_clear(stores, &morphs->table);
    lmb_free(stores->context, morphs->targets);
    morphs->targets = NULL;
}

lmb_gl_morph lmb_gl_morph_at(const lmb_gl_morphs *morphs, const lmb_mesh *mesh, uint32_t target, int channel,
                             float weight) {
    lmb_gl_morph morph = morphs->targets[target][channel];
    morph.weight = weight;
    if (channel != LMB_POSITION) return morph;
    const lmb_morph_target *source = &lmb_mesh_morphs(mesh)->targets[target];
    morph.scale = lmb_v3_scale(source->position_scale, morph.scale.x);
    morph.offset = source->position_offset;
    return morph;
}
