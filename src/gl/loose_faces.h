/* The triangles of remeshed parts, which are sent again for every frame. */
#ifndef LIMBER_GL_LOOSE_FACES_H
#define LIMBER_GL_LOOSE_FACES_H

#include "gl/cache.h"

#include <epoxy/gl.h>

typedef struct lmb_gl_face_stream {
    const lmb_context *context;
    GLuint corners, edges;
    size_t filled; /* Bytes of `corners`. */
    lmb_gl_scratch ends;
} lmb_gl_face_stream;

typedef struct lmb_gl_loose_faces {
    lmb_gl_face_stream *owner; /* NULL if the faces are a mesh's. */
    const uint32_t *corners;
    uint32_t count;
    size_t offset;
} lmb_gl_loose_faces;

void lmb_gl_face_stream_begin(lmb_gl_face_stream *stream, size_t corner_count);
void lmb_gl_face_stream_clear(lmb_gl_face_stream *stream);
/* The corners must last the frame. */
lmb_gl_loose_faces lmb_gl_face_stream_add(lmb_gl_face_stream *stream, const uint32_t *corners, uint32_t count);
bool lmb_gl_loose_faces_draw(const lmb_gl_loose_faces *faces, bool as_edges, lmb_error *error);

static inline const void *lmb_gl_as_pointer(size_t offset) {
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr): as OpenGL takes it. */
}

#endif
