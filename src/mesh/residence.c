/* Which of a mesh's contents stay in CPU memory, and freeing the rest. */
#include "mesh/array.h"
#include "mesh/envelope.h"
#include "mesh/mesh.h"
#include "mesh/morph_set.h"

enum { ATTRIBUTES = LMB_CONTENT(LMB_ATTRIBUTE_COUNT) - 1 };

lmb_residence lmb_mesh_residence(const lmb_mesh *mesh) { return mesh->residence; }

/* Drops what the mesh lacks, and takes in the rest of an interleaved block. */
static lmb_contents whole_blocks(const lmb_mesh *mesh, lmb_contents contents) {
    contents &= mesh->residence.present;
    return mesh->interleaved && contents & ATTRIBUTES ? contents | (mesh->residence.present & ATTRIBUTES) : contents;
}

static const char *first_name_in(lmb_contents contents) {
    for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++)
        if (contents & LMB_CONTENT(a)) return lmb_attribute_name(a);
    return contents & LMB_CONTENT_INDICES ? "indices" : "morph targets";
}

bool lmb_mesh_check_readable(const lmb_mesh *mesh, lmb_contents contents, lmb_error *error) {
    lmb_contents gone = contents & mesh->residence.released;
    return !gone || LMB_FAIL(error, LMB_ERROR_RELEASED,
                             "the %s of mesh \"%s\" were released from CPU memory; retain them before the release",
                             first_name_in(gone), mesh->name);
}

bool lmb_mesh_set_retained(lmb_mesh *mesh, lmb_contents contents, lmb_error *error) {
    if (!lmb_mesh_check_readable(mesh, contents, error)) return false;
    mesh->residence.retained = whole_blocks(mesh, contents);
    return true;
}

bool lmb_mesh_set_unbuffered(lmb_mesh *mesh, lmb_contents contents, lmb_error *error) {
    if (!lmb_mesh_check_readable(mesh, contents, error)) return false;
    mesh->residence.unbuffered = whole_blocks(mesh, contents);
    return true;
}

/* Bones that cannot be measured fail the first skin that wants them, and not the release. */
static bool keep_envelope(lmb_mesh *mesh, lmb_error *error) {
    const lmb_context *context = mesh->arena.context;
    bool has_bones = mesh->residence.present & LMB_CONTENT_BONES;
    if (!has_bones && !mesh->morphs.target_count) return true;
    lmb_error cause;
    lmb_envelope *envelope = lmb_envelope_create(context, mesh, has_bones, &cause);
    if (!envelope && cause.code != LMB_ERROR_MEMORY) envelope = lmb_envelope_create(context, mesh, false, &cause);
    if (!envelope) return LMB_FAIL(error, cause.code, "%s", cause.message);
    lmb_envelope_destroy(mesh->envelope);
    mesh->envelope = envelope;
    return true;
}

void lmb_mesh_free_contents(lmb_mesh *mesh, lmb_contents contents) {
    for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++) {
        lmb_mesh_attribute *attribute = &mesh->attributes[a];
        if (!(contents & LMB_CONTENT(a))) continue;
        lmb_free(mesh->arena.context, attribute->block);
        attribute->block = NULL;
        lmb_array_mark_released(&attribute->array);
    }
    if (contents & LMB_CONTENT_INDICES) {
        lmb_free(mesh->arena.context, (void *)mesh->indices.data);
        lmb_array_mark_released(&mesh->indices);
    }
    if (contents & LMB_CONTENT_MORPHS) lmb_morph_set_release(&mesh->morph_values, &mesh->morphs);
}

bool lmb_mesh_release(lmb_mesh *mesh, lmb_contents contents, lmb_error *error) {
    lmb_residence *now = &mesh->residence;
    lmb_contents going = whole_blocks(mesh, contents) & ~(now->retained | now->unbuffered | now->released);
    if (going & (LMB_CONTENT(LMB_POSITION) | LMB_CONTENT_BONES | LMB_CONTENT_MORPHS) && !keep_envelope(mesh, error))
        return false;
    lmb_mesh_free_contents(mesh, going);
    now->released |= going;
    return true;
}
