/* Spheres, capsules and boxes, all drawn as one mesh: a box grown by a radius. A mesh collider brings its own. */
#ifndef LIMBER_GL_SOLIDS_H
#define LIMBER_GL_SOLIDS_H

#include <limber/stage.h>

/* A sphere cut into octants that can be pulled apart, with a hub at each pole to close the top and bottom. */
enum {
    LMB_GL_ARC_STEPS = 16,
    LMB_GL_SOLID_COLUMNS = 4 * (LMB_GL_ARC_STEPS + 1),
    LMB_GL_SOLID_ROWS = 2 * (LMB_GL_ARC_STEPS + 2),
    LMB_GL_SOLID_VERTICES = LMB_GL_SOLID_COLUMNS * LMB_GL_SOLID_ROWS
};

typedef struct lmb_gl_solids {
    lmb_mesh *mesh;
    lmb_material material;
    lmb_vec3 normals[LMB_GL_SOLID_VERTICES], octants[LMB_GL_SOLID_VERTICES], positions[LMB_GL_SOLID_VERTICES];
    uint16_t indices[6 * LMB_GL_SOLID_VERTICES];
} lmb_gl_solids;

bool lmb_gl_solids_init(lmb_gl_solids *solids, const lmb_context *context, lmb_error *error);
/* The collider's surface, sunk by up to `inset`. The positions last until the next call. */
lmb_vertices lmb_gl_solid_vertices(lmb_gl_solids *solids, const lmb_collider_desc *collider, float inset);
/* Half the box that the radius grows. */
lmb_vec3 lmb_gl_solid_core(const lmb_collider_desc *collider);
/* In the world. */
lmb_bounds lmb_gl_solid_bounds(const lmb_collider_desc *collider);

#endif
