/* A mesh's faces on the GPU, as a plain list of 32-bit corners in one run for each draw call, and their edges. They are
 * always 32 bits, because OpenGL ES takes the 16-bit index 65535 to mean "restart". */
#ifndef LIMBER_GL_FACES_H
#define LIMBER_GL_FACES_H

#include "gl/stores.h"

#include <limber/mesh.h>

/* Places in an index buffer. */
typedef struct lmb_gl_span {
    uint32_t first, count;
} lmb_gl_span;

typedef struct lmb_gl_run {
    lmb_gl_span corners, edges;
} lmb_gl_run;

typedef struct lmb_gl_faces {
    lmb_gl_store corners, edges;
    lmb_gl_run *runs;
    uint32_t run_count;
} lmb_gl_faces;

/* An edge is its lower vertex above its higher. */
static inline uint64_t lmb_gl_edge(uint64_t a, uint64_t b) { return a < b ? a << 32 | b : b << 32 | a; }
/* Sorts them, and returns how many differ. */
uint32_t lmb_gl_edges_keep_distinct(uint64_t *edges, uint32_t count);

/* GL_TRIANGLES, GL_LINES or GL_POINTS. */
GLenum lmb_gl_mode_of(const lmb_mesh *mesh);

/* Stages a run for each section or, given NULL, one run of every face. */
bool lmb_gl_faces_stage(lmb_gl_stores *stores, lmb_gl_faces *faces, const lmb_mesh *mesh, const lmb_sections *sections,
                        lmb_error *error);
/* Lists each run's edges once. It reads the triangles from the GPU, so that it works after a release. */
bool lmb_gl_faces_send_edges(lmb_gl_stores *stores, lmb_gl_faces *faces, lmb_error *error);
void lmb_gl_faces_clear(lmb_gl_stores *stores, lmb_gl_faces *faces);

#endif
