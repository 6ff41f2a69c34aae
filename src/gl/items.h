/* The frame's list of things to draw, with their content on the GPU. Every pass draws from it. */
#ifndef LIMBER_GL_ITEMS_H
#define LIMBER_GL_ITEMS_H

#include "gl/droplet_bins.h"
#include "gl/loose_faces.h"
#include "gl/poses.h"
#include "gl/solids.h"
#include "gl/studio.h"
#include "gl/texture_cache.h"

typedef struct lmb_gl_source {
    GLuint buffer; /* 0 for none. */
    GLint components;
    size_t offset;
} lmb_gl_source;

typedef struct lmb_gl_item {
    lmb_gl_mesh *mesh; /* NULL, with the next, for a remeshed part. */
    lmb_gl_faces *faces;
    lmb_gl_loose_faces loose_faces;
    lmb_gl_droplets droplets; /* With `LMB_GL_DROPLETS`, drawn in place of any vertices. */
    lmb_gl_pose pose;
    const lmb_wave_pose *waves; /* If they are left to the shader. */
    lmb_gl_source sources[LMB_GL_SLOT_COUNT];
    lmb_gl_texture textures[LMB_TEXTURE_ROLE_COUNT];
    lmb_gl_item_block block;
    uint32_t features;
    lmb_alpha_mode alpha_mode;
    bool two_sided, mirrored, is_collider;
    bool as_edges;  /* Draw its triangles' edges as lines, in place of the triangles. */
    float distance; /* From the eye to its middle. */
    size_t order;
} lmb_gl_item;

typedef struct lmb_gl_items {
    const lmb_context *context;
    const lmb_stage *stage;
    lmb_body_id body;  /* Of the part that is being readied. */
    lmb_gl_item *list; /* Solid ones, then blended ones from far to near. */
    size_t count;
    lmb_gl_scratch storage, joints;
    lmb_gl_meshes meshes;
    lmb_gl_poses poses;
    lmb_gl_textures textures;
    lmb_gl_solids solids;
    GLuint stream; /* This frame's deformed vertices. */
    size_t streamed;
    lmb_gl_face_stream face_stream;
    uint32_t matrix_sections, rigid_sections, dual_quaternion_sections; /* In this frame. */
} lmb_gl_items;

bool lmb_gl_items_init(lmb_gl_items *items, const lmb_renderer_desc *desc, lmb_gl_programs *programs, lmb_error *error);
void lmb_gl_items_clear(lmb_gl_items *items);
/* Lists the actors' visible parts, the graph's other visible mesh nodes and the solid colliders, and drops the GPU
 * copies that nothing uses or keeps. */
bool lmb_gl_items_collect(lmb_gl_items *items, const lmb_stage *stage, const lmb_gl_studio *studio, lmb_error *error);
/* Readies one part's positions, and its normals and tangents if `features` has them, in place of the frame's list. */
bool lmb_gl_items_single(lmb_gl_items *items, const lmb_stage *stage, const lmb_vertices *part, uint32_t features,
                         lmb_gl_item *item, lmb_error *error);
/* Whether the part has that attribute, wherever it now lives. */
bool lmb_gl_part_has(const lmb_vertices *part, lmb_attribute attribute);

/* Binds its vertex arrays. */
void lmb_gl_item_bind(const lmb_gl_item *item);
/* Uses the shader's variant for those features and the item's own way of moving, and gives it the item's waves. */
bool lmb_gl_item_use(const lmb_gl_item *item, lmb_gl_programs *programs, lmb_gl_shader shader, uint32_t features,
                     lmb_error *error);
/* With whatever pass, culling, depth and blending are set. */
bool lmb_gl_item_draw(const lmb_gl_item *item, lmb_gl_programs *programs, lmb_gl_shader shader, uint32_t features,
                      float alpha_cutoff, lmb_error *error);
/* The same for an item of droplets, as `to_clip` sees it in the bound target. */
bool lmb_gl_item_march(const lmb_gl_item *item, lmb_gl_programs *programs, lmb_gl_bins *bins, const lmb_mat4 *to_clip,
                       lmb_gl_target target, uint32_t features, lmb_error *error);
/* For shaders that make their own vertices. */
void lmb_gl_draw_without_arrays(GLenum mode, GLsizei count);

#endif
