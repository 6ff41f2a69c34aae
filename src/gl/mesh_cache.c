#include "gl/mesh_cache.h"

/* An array passes through the stack in pieces of this many vertices, so sending one allocates nothing. */
enum { PIECE = 1024 };

static void release_mesh(lmb_gl_entry *entry) {
    lmb_gl_mesh *copy = (lmb_gl_mesh *)entry;
    lmb_gl_stores *stores = &copy->owner->stores;
    for (int attribute = 0; attribute < LMB_ATTRIBUTE_COUNT; attribute++)
        lmb_gl_store_clear(stores, &copy->arrays[attribute]);
    for (int form = 0; form < LMB_GL_FORM_COUNT; form++) lmb_gl_skin_clear(stores, &copy->skins[form]);
    lmb_gl_faces_clear(stores, &copy->faces);
    lmb_gl_morphs_clear(stores, &copy->morphs);
    lmb_mesh_unref(entry->asset);
}

void lmb_gl_meshes_init(lmb_gl_meshes *meshes, const lmb_context *context) {
    meshes->copies = (lmb_gl_cache){.context = context, .release = release_mesh};
    meshes->stores.context = context;
}

lmb_gl_mesh *lmb_gl_mesh_get(lmb_gl_meshes *meshes, const lmb_mesh *mesh, lmb_error *error) {
    lmb_gl_mesh *copy = lmb_gl_cache_find(&meshes->copies, mesh);
    if (copy) return copy;
    copy = lmb_gl_cache_add(&meshes->copies, mesh, sizeof *copy, error);
    if (!copy) return NULL;
    lmb_mesh_ref(mesh);
    copy->owner = meshes;
    return copy;
}

static bool is_unbuffered(const lmb_gl_mesh *copy, lmb_contents contents) {
    return lmb_mesh_residence(copy->entry.asset).unbuffered & contents;
}

static bool check_readable(const lmb_gl_mesh *copy, lmb_contents contents, lmb_error *error) {
    if (lmb_mesh_check_readable(copy->entry.asset, contents, error)) return true;
    lmb_error_prefix(error, "this renderer has no current copy");
    return false;
}

static bool name_mesh(const lmb_gl_mesh *copy, lmb_error *error) {
    lmb_error_prefix(error, "mesh \"%s\"", lmb_mesh_name(copy->entry.asset));
    return false;
}

static bool send(lmb_gl_mesh *copy, lmb_gl_store *store, lmb_contents source, lmb_error *error) {
    return lmb_gl_store_is_empty(store) ||
           lmb_gl_store_send(&copy->owner->stores, store, is_unbuffered(copy, source), error) || name_mesh(copy, error);
}

static bool send_faces(lmb_gl_mesh *copy, lmb_gl_faces *faces, lmb_error *error) {
    /* Edges are sent only when drawn, but may be left from before the indices were unbuffered. */
    return send(copy, &faces->corners, LMB_CONTENT_INDICES, error) &&
           (!faces->edges.name || send(copy, &faces->edges, LMB_CONTENT_INDICES, error));
}

uint32_t lmb_gl_components(lmb_attribute attribute) {
    return attribute >= LMB_UV0 ? 2 : attribute == LMB_TANGENT || attribute == LMB_COLOR ? 4 : 3;
}

static void upload_array(lmb_gl_mesh *copy, lmb_attribute attribute, bool unbuffered) {
    const lmb_mesh *mesh = copy->entry.asset;
    float values[4 * PIECE];
    lmb_array array = lmb_mesh_array(mesh, attribute);
    uint32_t vertices = lmb_mesh_vertex_count(mesh), components = lmb_gl_components(attribute);
    size_t size = components * sizeof *values;
    lmb_gl_store_open(&copy->owner->stores, &copy->arrays[attribute], LMB_GL_VERTEX_BUFFER, vertices * size,
                      unbuffered);
    for (uint32_t first = 0, count; first < vertices; first += count) {
        count = vertices - first < PIECE ? vertices - first : PIECE;
        lmb_array_read(&array, first, count, components, values);
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(first * size), (GLsizeiptr)(count * size), values);
    }
    copy->revisions[attribute] = lmb_mesh_revision(mesh, attribute);
}

bool lmb_gl_mesh_array(lmb_gl_mesh *copy, lmb_attribute attribute, lmb_error *error) {
    lmb_gl_store *store = &copy->arrays[attribute];
    bool unbuffered = is_unbuffered(copy, LMB_CONTENT(attribute));
    if (store->name && store->passing == unbuffered &&
        copy->revisions[attribute] == lmb_mesh_revision(copy->entry.asset, attribute))
        return true;
    if (!check_readable(copy, LMB_CONTENT(attribute), error)) return false;
    if (unbuffered && !copy->owner->stores.drawing)
        lmb_gl_store_clear(&copy->owner->stores, store);
    else
        upload_array(copy, attribute, unbuffered);
    return true;
}

bool lmb_gl_mesh_faces(lmb_gl_mesh *copy, lmb_error *error) {
    if (lmb_gl_store_is_empty(&copy->faces.corners)) {
        if (!check_readable(copy, LMB_CONTENT_INDICES, error)) return false;
        if (!lmb_gl_faces_stage(&copy->owner->stores, &copy->faces, copy->entry.asset, NULL, error))
            return name_mesh(copy, error);
    }
    return send_faces(copy, &copy->faces, error);
}

bool lmb_gl_mesh_morphs(lmb_gl_mesh *copy, lmb_error *error) {
    if (lmb_gl_store_is_empty(&copy->morphs.table)) {
        if (!check_readable(copy, LMB_CONTENT_MORPHS, error)) return false;
        if (!lmb_gl_morphs_stage(&copy->owner->stores, &copy->morphs, copy->entry.asset, error))
            return name_mesh(copy, error);
    }
    return send(copy, &copy->morphs.table, LMB_CONTENT_MORPHS, error);
}

/* Revisions only rise, so their sum changes when either does. */
static uint64_t bone_revision(const lmb_gl_mesh *copy) {
    return lmb_mesh_revision(copy->entry.asset, LMB_BONE_WEIGHTS) +
           lmb_mesh_revision(copy->entry.asset, LMB_BONE_INDICES);
}

static bool skin_is_current(const lmb_gl_mesh *copy, lmb_gl_bone_form form) {
    const lmb_gl_skin *skin = &copy->skins[form];
    return copy->skin_revisions[form] == bone_revision(copy) && !lmb_gl_store_is_empty(&skin->influences) &&
           !(skin->faces.runs && lmb_gl_store_is_empty(&skin->faces.corners));
}

/* The other form's skin serves if it is whole and fits this form's budget too. */
static lmb_gl_bone_form form_that_serves(const lmb_gl_mesh *copy, lmb_gl_bone_form form) {
    lmb_gl_bone_form other = form == LMB_GL_RIGID_FORM ? LMB_GL_MATRIX_FORM : LMB_GL_RIGID_FORM;
    const lmb_gl_skin *skin = &copy->skins[other];
    bool fits = !skin->faces.runs && skin->joint_count <= copy->owner->bone_budgets[form];
    return fits && skin_is_current(copy, other) ? other : form;
}

lmb_gl_skin *lmb_gl_mesh_skin(lmb_gl_mesh *copy, lmb_gl_bone_form form, lmb_error *error) {
    form = form_that_serves(copy, form);
    lmb_gl_skin *skin = &copy->skins[form];
    if (!skin_is_current(copy, form)) {
        if (!check_readable(copy, LMB_GL_BONE_CONTENTS, error)) return NULL;
        if (!lmb_gl_skin_stage(&copy->owner->stores, skin, copy->entry.asset, copy->owner->bone_budgets[form], error)) {
            name_mesh(copy, error);
            return NULL;
        }
        copy->skin_revisions[form] = bone_revision(copy);
    }
    bool sent = send(copy, &skin->influences, LMB_GL_BONE_CONTENTS, error) && send_faces(copy, &skin->faces, error);
    return sent ? skin : NULL;
}

/* Bitangents are left out because the shaders work them out. */
static bool send_pieces(lmb_gl_mesh *copy, bool all, lmb_error *error) {
    const lmb_mesh *mesh = copy->entry.asset;
    lmb_contents present = lmb_mesh_vertex_count(mesh) ? lmb_mesh_residence(mesh).present : 0;
    lmb_contents arrays = present & ~(LMB_GL_BONE_CONTENTS | LMB_CONTENT(LMB_BITANGENT));
    for (int attribute = 0; attribute < LMB_ATTRIBUTE_COUNT; attribute++)
        if (arrays & LMB_CONTENT(attribute) && (all || copy->arrays[attribute].name) &&
            !lmb_gl_mesh_array(copy, attribute, error))
            return false;
    for (int form = 0; (present & LMB_GL_BONE_CONTENTS) == LMB_GL_BONE_CONTENTS && form < LMB_GL_FORM_COUNT; form++)
        if ((all || copy->skins[form].influences.name) && !lmb_gl_mesh_skin(copy, form, error)) return false;
    if (present & LMB_CONTENT_MORPHS && (all || copy->morphs.table.name) && !lmb_gl_mesh_morphs(copy, error))
        return false;
    return !(all || copy->faces.corners.name) || lmb_gl_mesh_faces(copy, error);
}

bool lmb_gl_mesh_complete(lmb_gl_mesh *copy, lmb_error *error) { return send_pieces(copy, true, error); }
bool lmb_gl_mesh_refresh(lmb_gl_mesh *copy, lmb_error *error) { return send_pieces(copy, false, error); }
