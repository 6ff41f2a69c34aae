#include "gl/loose_faces.h"

static void refill(GLuint *buffer, size_t corner_count, const uint32_t *corners) {
    if (!*buffer) glGenBuffers(1, buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, *buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(corner_count * sizeof *corners), corners, GL_STREAM_DRAW);
}

void lmb_gl_face_stream_begin(lmb_gl_face_stream *stream, size_t corner_count) {
    refill(&stream->corners, corner_count, NULL);
    stream->filled = 0;
}

void lmb_gl_face_stream_clear(lmb_gl_face_stream *stream) {
    glDeleteBuffers(1, &stream->corners);
    glDeleteBuffers(1, &stream->edges);
    lmb_free(stream->context, stream->ends.items);
}

lmb_gl_loose_faces lmb_gl_face_stream_add(lmb_gl_face_stream *stream, const uint32_t *corners, uint32_t count) {
    lmb_gl_loose_faces faces = {stream, corners, count, stream->filled};
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, stream->corners);
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, (GLintptr)faces.offset, (GLsizeiptr)(count * sizeof *corners), corners);
    stream->filled += count * sizeof *corners;
    return faces;
}

/* A shared edge is drawn twice, which costs less than finding it would. */
static bool draw_edges(const lmb_gl_loose_faces *faces, lmb_error *error) {
    lmb_gl_face_stream *stream = faces->owner;
    uint32_t *ends = lmb_gl_scratch_reserve(&stream->ends, stream->context, faces->count, 2 * sizeof *ends, error);
    if (!ends) return false;
    for (size_t corner = 0; corner < faces->count; corner++) {
        ends[2 * corner] = faces->corners[corner];
        ends[2 * corner + 1] = faces->corners[corner - corner % 3 + (corner + 1) % 3];
    }
    refill(&stream->edges, 2 * (size_t)faces->count, ends);
    glDrawElements(GL_LINES, (GLsizei)(2 * faces->count), GL_UNSIGNED_INT, NULL);
    return true;
}

bool lmb_gl_loose_faces_draw(const lmb_gl_loose_faces *faces, bool as_edges, lmb_error *error) {
    if (as_edges) return draw_edges(faces, error);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, faces->owner->corners);
    glDrawElements(GL_TRIANGLES, (GLsizei)faces->count, GL_UNSIGNED_INT, lmb_gl_as_pointer(faces->offset));
    return true;
}
