#include "stage/prepared.h"

#include "anim/model.h"

lmb_prepared_mesh *lmb_prepared_take(lmb_cache *cache, const lmb_mesh *mesh, lmb_error *error) {
    lmb_prepared_mesh *prepared = lmb_cache_take(cache, &mesh, sizeof mesh, sizeof *prepared, error);
    if (!prepared || prepared->mesh) return prepared;
    *prepared = (lmb_prepared_mesh){.context = cache->context,
                                    .mesh = mesh,
                                    .vertex_count = lmb_mesh_vertex_count(mesh),
                                    .target_count = lmb_mesh_morphs(mesh)->target_count,
                                    .has_bones = lmb_mesh_has_bones(mesh)};
    if (lmb_vertex_arrays_allocate(cache->context, prepared->vertex_count, lmb_mesh_array(mesh, LMB_NORMAL).data,
                                   lmb_mesh_array(mesh, LMB_TANGENT).data, &prepared->rest, error))
        return prepared;
    lmb_prepared_drop(cache, prepared);
    return NULL;
}

static void clear(void *item) {
    lmb_prepared_mesh *prepared = item;
    lmb_morpher_destroy(prepared->morpher);
    lmb_skinner_destroy(prepared->skinner);
    lmb_vertex_arrays_free(prepared->context, &prepared->rest);
}

void lmb_prepared_drop(lmb_cache *cache, lmb_prepared_mesh *prepared) { lmb_cache_drop(cache, prepared, clear); }

/* Revisions only rise, so their sum changes when any does. */
static uint64_t revision_of(const lmb_mesh *mesh) {
    return lmb_mesh_revision(mesh, LMB_POSITION) + lmb_mesh_revision(mesh, LMB_NORMAL) +
           lmb_mesh_revision(mesh, LMB_TANGENT) + lmb_mesh_revision(mesh, LMB_BONE_WEIGHTS) +
           lmb_mesh_revision(mesh, LMB_BONE_INDICES);
}

static void decode(const lmb_mesh *mesh, lmb_attribute attribute, uint32_t components, void *out) {
    if (!out) return;
    lmb_array array = lmb_mesh_array(mesh, attribute);
    uint32_t count = lmb_mesh_vertex_count(mesh);
    lmb_array_read(&array, 0, count, components, out);
    /* Quantized directions are only roughly unit. Those that are unit already keep their bits. */
    for (size_t v = 0; attribute != LMB_POSITION && v < count; v++) {
        float *d = (float *)out + v * components;
        double square = (double)d[0] * d[0] + (double)d[1] * d[1] + (double)d[2] * d[2];
        if (square == 0 || fabs(square - 1) < 5e-7) continue;
        double scale = 1 / sqrt(square);
        for (int i = 0; i < 3; i++) d[i] = (float)(d[i] * scale);
    }
}

static bool rebuild(lmb_prepared_mesh *prepared, lmb_error *error) {
    const lmb_vertex_arrays *rest = &prepared->rest;
    decode(prepared->mesh, LMB_POSITION, 3, rest->positions);
    decode(prepared->mesh, LMB_NORMAL, 3, rest->normals);
    decode(prepared->mesh, LMB_TANGENT, 4, rest->tangents);
    prepared->bounds = lmb_bounds_of_points(rest->positions, prepared->vertex_count);
    lmb_skinner_destroy(prepared->skinner);
    prepared->skinner = NULL;
    if (!prepared->target_count) return true;
    lmb_morpher_destroy(prepared->morpher);
    prepared->morpher = lmb_morpher_create(&(lmb_morpher_desc){.context = prepared->context,
                                                               .vertex_count = prepared->vertex_count,
                                                               .positions.data = rest->positions,
                                                               .normals.data = rest->normals,
                                                               .tangents.data = rest->tangents,
                                                               .morphs = *lmb_mesh_morphs(prepared->mesh)},
                                           error);
    return prepared->morpher != NULL;
}

static bool make_skinner(lmb_prepared_mesh *prepared, lmb_error *error) {
    lmb_skinner_desc desc = {.context = prepared->context,
                             .vertex_count = prepared->vertex_count,
                             .positions.data = prepared->rest.positions,
                             .normals.data = prepared->rest.normals,
                             .tangents.data = prepared->rest.tangents,
                             .bone_indices = lmb_mesh_array(prepared->mesh, LMB_BONE_INDICES),
                             .bone_weights = lmb_mesh_array(prepared->mesh, LMB_BONE_WEIGHTS)};
    float weight;
    if (prepared->vertex_count && !lmb_reduce_influences(&desc.bone_indices, &desc.bone_weights, 1, 1,
                                                         &prepared->main_joint, &weight, NULL, error))
        return false;
    prepared->skinner = lmb_skinner_create(&desc, error);
    return prepared->skinner != NULL;
}

bool lmb_prepared_refresh(lmb_prepared_mesh *prepared, bool skinned, lmb_error *error) {
    uint64_t revision = revision_of(prepared->mesh);
    if (revision != prepared->revision && !rebuild(prepared, error)) return false;
    prepared->revision = revision;
    return !skinned || prepared->skinner || make_skinner(prepared, error);
}
