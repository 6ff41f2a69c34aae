/* The frame's list of things to draw, with their content on the GPU. Every pass draws from it. */
#ifndef LIMBER_GL_ITEMS_H
#define LIMBER_GL_ITEMS_H

#include "gl/mesh_cache.h"
#include "gl/programs.h"
#include "gl/solids.h"
#include "gl/studio.h"
#include "gl/texture_cache.h"

typedef struct lmb_gl_source {
    GLuint buffer; /* 0 for none. */
    size_t offset;
} lmb_gl_source;

typedef struct lmb_gl_item {
    lmb_gl_mesh *mesh;
    lmb_gl_source sources[LMB_GL_SLOT_COUNT];
    lmb_gl_texture textures[LMB_TEXTURE_ROLE_COUNT];
    lmb_gl_item_block block;
    uint32_t features;
    lmb_alpha_mode alpha_mode;
    bool two_sided, mirrored;
    bool as_edges;  /* Draw its triangles' edges as lines, in place of the triangles. */
    float distance; /* From the eye to its middle. */
    size_t order;
} lmb_gl_item;

typedef struct lmb_gl_items {
    const lmb_context *context;
    lmb_gl_item *list; /* Solid ones, then blended ones from far to near. */
    size_t count;
    lmb_gl_scratch storage;
    lmb_gl_cache meshes;
    lmb_gl_textures textures;
    lmb_gl_solids solids;
    GLuint stream; /* This frame's deformed vertices. */
    size_t streamed;
} lmb_gl_items;

bool lmb_gl_items_init(lmb_gl_items *items, const lmb_context *context, lmb_error *error);
void lmb_gl_items_clear(lmb_gl_items *items);
/* Lists the actors' visible parts and the solid colliders, and drops the GPU copies of everything else. */
bool lmb_gl_items_collect(lmb_gl_items *items, const lmb_stage *stage, const lmb_gl_studio *studio, lmb_error *error);
/* With whatever pass, culling, depth and blending are set. */
bool lmb_gl_item_draw(const lmb_gl_item *item, lmb_gl_programs *programs, lmb_gl_shader shader, uint32_t features,
                      float alpha_cutoff, lmb_error *error);
/* For shaders that make their own vertices. */
void lmb_gl_draw_without_arrays(GLenum mode, GLsizei count);

#endif
