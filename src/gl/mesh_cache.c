#include "gl/mesh_cache.h"

/* Content passes through the stack in pieces of this many vertices or faces, so an upload allocates nothing. */
enum { PIECE = 1024 };

static void release_mesh(lmb_gl_entry *entry) {
    lmb_gl_mesh *copy = (lmb_gl_mesh *)entry;
    glDeleteBuffers(LMB_ATTRIBUTE_COUNT, copy->arrays);
    lmb_gl_faces_clear(&copy->stores, &copy->faces);
    lmb_mesh_unref(entry->asset);
}

lmb_gl_cache lmb_gl_mesh_cache(const lmb_context *context) {
    return (lmb_gl_cache){.context = context, .release = release_mesh};
}

static uint32_t piece_from(uint32_t first, uint32_t count) { return count - first < PIECE ? count - first : PIECE; }

lmb_gl_mesh *lmb_gl_mesh_get(lmb_gl_cache *cache, const lmb_mesh *mesh, lmb_error *error) {
    lmb_gl_mesh *copy = lmb_gl_cache_find(cache, mesh);
    if (!copy) {
        copy = lmb_gl_cache_add(cache, mesh, sizeof *copy, error);
        if (!copy) return NULL;
        copy->stores.context = cache->context;
        copy->mode = lmb_gl_mode_of(lmb_mesh_ref(mesh));
    }
    if (lmb_gl_store_is_empty(&copy->faces.corners) &&
        !lmb_gl_faces_stage(&copy->stores, &copy->faces, mesh, NULL, error))
        return NULL;
    return lmb_gl_store_send(&copy->stores, &copy->faces.corners, false, error) ? copy : NULL;
}

GLuint lmb_gl_mesh_array(lmb_gl_mesh *copy, lmb_attribute attribute, uint32_t components) {
    const lmb_mesh *mesh = copy->entry.asset;
    GLuint *buffer = &copy->arrays[attribute];
    if (*buffer && copy->revisions[attribute] == lmb_mesh_revision(mesh, attribute)) return *buffer;
    copy->revisions[attribute] = lmb_mesh_revision(mesh, attribute);

    float values[4 * PIECE];
    lmb_array array = lmb_mesh_array(mesh, attribute);
    uint32_t vertices = lmb_mesh_vertex_count(mesh);
    GLsizeiptr vertex_size = components * (GLsizeiptr)sizeof *values;
    if (!*buffer) glGenBuffers(1, buffer);
    glBindBuffer(GL_ARRAY_BUFFER, *buffer);
    glBufferData(GL_ARRAY_BUFFER, vertices * vertex_size, NULL, GL_STATIC_DRAW);
    for (uint32_t first = 0; first < vertices; first += PIECE) {
        uint32_t count = piece_from(first, vertices);
        lmb_array_read(&array, first, count, components, values);
        glBufferSubData(GL_ARRAY_BUFFER, first * vertex_size, count * vertex_size, values);
    }
    return *buffer;
}
