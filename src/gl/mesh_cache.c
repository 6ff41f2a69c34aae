#include "gl/mesh_cache.h"

/* Content passes through the stack in pieces of this many vertices or faces, so an upload allocates nothing. */
enum { PIECE = 1024 };

static void release_mesh(lmb_gl_entry *entry) {
    lmb_gl_mesh *copy = (lmb_gl_mesh *)entry;
    glDeleteBuffers(LMB_ATTRIBUTE_COUNT, copy->arrays);
    glDeleteBuffers(1, &copy->indices);
    lmb_mesh_unref(entry->asset);
}

lmb_gl_cache lmb_gl_mesh_cache(const lmb_context *context) {
    return (lmb_gl_cache){.context = context, .release = release_mesh};
}

static uint32_t piece_from(uint32_t first, uint32_t count) { return count - first < PIECE ? count - first : PIECE; }

/* Always 32 bits, because OpenGL ES takes the 16-bit index 65535 to mean "restart". */
static void upload_faces(lmb_gl_mesh *copy, const lmb_mesh *mesh) {
    uint32_t indices[3 * PIECE], faces = lmb_mesh_face_count(mesh);
    uint32_t corners = lmb_mesh_face_vertices(mesh, 0, indices);
    GLsizeiptr face_size = corners * (GLsizeiptr)sizeof *indices;
    copy->mode = corners == 3 ? GL_TRIANGLES : corners == 2 ? GL_LINES : GL_POINTS;
    copy->index_count = (GLsizei)(faces * corners);
    glGenBuffers(1, &copy->indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, faces * face_size, NULL, GL_STATIC_DRAW);
    for (uint32_t first = 0; first < faces; first += PIECE) {
        uint32_t count = piece_from(first, faces);
        for (uint32_t face = 0; face < count; face++)
            lmb_mesh_face_vertices(mesh, first + face, indices + face * corners);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, first * face_size, count * face_size, indices);
    }
}

lmb_gl_mesh *lmb_gl_mesh_get(lmb_gl_cache *cache, const lmb_mesh *mesh, lmb_error *error) {
    lmb_gl_mesh *copy = lmb_gl_cache_find(cache, mesh);
    if (copy) return copy;
    if (lmb_mesh_face_count(mesh) > INT32_MAX / 3) {
        lmb_error_set(error, LMB_ERROR_LIMIT, "mesh \"%s\" has more faces than OpenGL can draw", lmb_mesh_name(mesh));
        return NULL;
    }
    copy = lmb_gl_cache_add(cache, mesh, sizeof *copy, error);
    if (copy) upload_faces(copy, lmb_mesh_ref(mesh));
    return copy;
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
