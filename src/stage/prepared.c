#include "stage/prepared.h"

lmb_prepared_mesh *lmb_prepared_take(lmb_cache *cache, const lmb_mesh *mesh, lmb_error *error) {
    lmb_prepared_mesh *prepared = lmb_cache_take(cache, &mesh, sizeof mesh, sizeof *prepared, error);
    if (prepared && !prepared->mesh) *prepared = (lmb_prepared_mesh){.context = cache->context, .mesh = mesh};
    return prepared;
}

static void clear(void *item) { lmb_envelope_destroy(((lmb_prepared_mesh *)item)->envelope); }

void lmb_prepared_drop(lmb_cache *cache, lmb_prepared_mesh *prepared) { lmb_cache_drop(cache, prepared, clear); }

void lmb_prepared_let_go(lmb_prepared_mesh *prepared) {
    if (--prepared->holders) return;
    lmb_decoded_free(prepared->context, &prepared->decoded);
    prepared->revision = 0;
}

/* Revisions only rise, so their sum changes when any does. */
static uint64_t revision_of(const lmb_mesh *mesh) {
    return lmb_mesh_revision(mesh, LMB_POSITION) + lmb_mesh_revision(mesh, LMB_NORMAL) +
           lmb_mesh_revision(mesh, LMB_TANGENT) + lmb_mesh_revision(mesh, LMB_BONE_WEIGHTS) +
           lmb_mesh_revision(mesh, LMB_BONE_INDICES);
}

bool lmb_prepared_refresh_decoded(lmb_prepared_mesh *prepared, bool skinned, lmb_error *error) {
    const lmb_mesh *mesh = prepared->mesh;
    lmb_decoded_mesh *decoded = &prepared->decoded;
    uint64_t revision = revision_of(mesh);
    if (revision != prepared->revision &&
        !lmb_decoded_read(prepared->context, mesh, LMB_CONTENT_SHAPE | LMB_CONTENT_MORPHS, decoded, error))
        return false;
    prepared->revision = revision;
    return !skinned || decoded->skinner || lmb_decoded_make_skinner(prepared->context, mesh, decoded, error);
}

bool lmb_prepared_refresh_envelope(lmb_prepared_mesh *prepared, bool skinned, lmb_error *error) {
    lmb_envelope *old = prepared->envelope;
    if (old && lmb_envelope_is_current(old, prepared->mesh) && (!skinned || old->joint_count)) return true;
    lmb_envelope *fresh = lmb_envelope_create(prepared->context, prepared->mesh, skinned, error);
    if (!fresh) return false;
    lmb_envelope_destroy(old);
    prepared->envelope = fresh;
    return true;
}
