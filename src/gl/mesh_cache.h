/* GPU copies of meshes. Each piece of one is sent when it is first asked for, and again after an edit. */
#ifndef LIMBER_GL_MESH_CACHE_H
#define LIMBER_GL_MESH_CACHE_H

#include "gl/blocks.h"
#include "gl/cache.h"
#include "gl/morphs.h"
#include "gl/sections.h"

#define LMB_GL_BONE_CONTENTS (LMB_CONTENT(LMB_BONE_WEIGHTS) | LMB_CONTENT(LMB_BONE_INDICES))

typedef struct lmb_gl_meshes {
    lmb_gl_cache copies;
    lmb_gl_stores stores;
    uint32_t bone_budgets[LMB_GL_FORM_COUNT];
} lmb_gl_meshes;

typedef struct lmb_gl_mesh {
    lmb_gl_entry entry;
    lmb_gl_meshes *owner;
    lmb_gl_store arrays[LMB_ATTRIBUTE_COUNT];
    uint64_t revisions[LMB_ATTRIBUTE_COUNT];
    lmb_gl_faces faces;
    lmb_gl_skin skins[LMB_GL_FORM_COUNT];
    uint64_t skin_revisions[LMB_GL_FORM_COUNT];
    lmb_gl_morphs morphs;
} lmb_gl_mesh;

void lmb_gl_meshes_init(lmb_gl_meshes *meshes, const lmb_context *context);
lmb_gl_mesh *lmb_gl_mesh_get(lmb_gl_meshes *meshes, const lmb_mesh *mesh, lmb_error *error);

/* How many floats a vertex has in the attribute's buffer. */
uint32_t lmb_gl_components(lmb_attribute attribute);

/* Each brings one piece up to date on the GPU. The mesh must have been made with it. */
bool lmb_gl_mesh_array(lmb_gl_mesh *copy, lmb_attribute attribute, lmb_error *error);
bool lmb_gl_mesh_faces(lmb_gl_mesh *copy, lmb_error *error);
bool lmb_gl_mesh_morphs(lmb_gl_mesh *copy, lmb_error *error);
lmb_gl_skin *lmb_gl_mesh_skin(lmb_gl_mesh *copy, lmb_gl_bone_form form, lmb_error *error);
/* Every piece that any material or pose could ask for. */
bool lmb_gl_mesh_complete(lmb_gl_mesh *copy, lmb_error *error);
/* Only the pieces that are on the GPU already. */
bool lmb_gl_mesh_refresh(lmb_gl_mesh *copy, lmb_error *error);

#endif
