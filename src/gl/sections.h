/* A skinned mesh cut into sections for one bone budget. The sections share the mesh's vertex buffers: what differs
 * between them, the place of each of a vertex's bones among the section's own, is in a table of pairs.
 *
 * Pair v holds where vertex v's influences start and end in the table. An influence is its section × LMB_GL_MOST_BONES
 * + its bone's place, and then its weight. A vertex lists all its influences, in ascending joint order, once for each
 * section that it is in. */
#ifndef LIMBER_GL_SECTIONS_H
#define LIMBER_GL_SECTIONS_H

#include "gl/blocks.h"
#include "gl/faces.h"

typedef struct lmb_gl_section {
    const uint32_t *joints; /* Ascending. */
    uint32_t joint_count;
    uint32_t first_vertex, end_vertex; /* Its vertices lie between these. */
} lmb_gl_section;

typedef struct lmb_gl_skin {
    lmb_arena arena;
    /* Those that are drawn, and then any that only hold vertices of no face, for reading back. */
    lmb_gl_section *sections;
    uint32_t section_count;
    lmb_gl_store influences;
    lmb_gl_faces faces;   /* Empty if one section holds the whole mesh. */
    uint32_t joint_count; /* One more than the highest that moves a vertex. */
    uint32_t main_joint;  /* The first vertex's heaviest, which decides whether the mesh is mirrored. */
} lmb_gl_skin;

/* A failure leaves it empty. */
bool lmb_gl_skin_stage(lmb_gl_stores *stores, lmb_gl_skin *skin, const lmb_mesh *mesh, uint32_t bone_budget,
                       lmb_error *error);
void lmb_gl_skin_clear(lmb_gl_stores *stores, lmb_gl_skin *skin);

#endif
