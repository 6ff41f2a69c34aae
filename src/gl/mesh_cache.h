/* GPU copies of meshes: a buffer for each array that has been drawn, and the faces as a plain list. */
#ifndef LIMBER_GL_MESH_CACHE_H
#define LIMBER_GL_MESH_CACHE_H

#include "gl/cache.h"
#include "gl/faces.h"

#include <epoxy/gl.h>
#include <limber/mesh.h>

typedef struct lmb_gl_mesh {
    lmb_gl_entry entry;
    GLuint arrays[LMB_ATTRIBUTE_COUNT];
    uint64_t revisions[LMB_ATTRIBUTE_COUNT];
    GLenum mode; /* GL_TRIANGLES, GL_LINES or GL_POINTS. */
    lmb_gl_stores stores;
    lmb_gl_faces faces;
} lmb_gl_mesh;

lmb_gl_cache lmb_gl_mesh_cache(const lmb_context *context);
/* The mesh must have a face. */
lmb_gl_mesh *lmb_gl_mesh_get(lmb_gl_cache *cache, const lmb_mesh *mesh, lmb_error *error);
/* A buffer of the attribute as packed floats, uploaded if the mesh was edited since. The mesh must have it. */
GLuint lmb_gl_mesh_array(lmb_gl_mesh *copy, lmb_attribute attribute, uint32_t components);

#endif
