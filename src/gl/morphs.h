/* A mesh's morph targets in one table of words: the vertex map, if there is one, and then each target's sparse indices
 * and values. Sparse targets stay sparse, and a value of three bytes takes one word. */
#ifndef LIMBER_GL_MORPHS_H
#define LIMBER_GL_MORPHS_H

#include "gl/stores.h"

#include <limber/mesh.h>

enum { LMB_GL_CHANNELS = 3 }; /* Positions, normals and tangents, numbered as attributes are. */

/* One channel of one target, as shaders/deform.glsl reads it: its difference from the rest shape is the stored value ×
 * scale + offset - rest × absolute. */
typedef struct lmb_gl_morph {
    lmb_vec3 scale;
    float weight;
    lmb_vec3 offset;
    float absolute;
    uint32_t values, words_per_value; /* 0 words if the target lacks the channel. */
    uint32_t indices, index_count;    /* 0 indices if it is dense. */
} lmb_gl_morph;

typedef struct lmb_gl_morphs {
    lmb_gl_store table;
    lmb_gl_morph (*targets)[LMB_GL_CHANNELS];
    bool has_map;
} lmb_gl_morphs;

bool lmb_gl_morphs_stage(lmb_gl_stores *stores, lmb_gl_morphs *morphs, const lmb_mesh *mesh, lmb_error *error);
void lmb_gl_morphs_clear(lmb_gl_stores *stores, lmb_gl_morphs *morphs);
/* With the scale and offset that the mesh's target has now, since moving the origin changes them. */
lmb_gl_morph lmb_gl_morph_at(const lmb_gl_morphs *morphs, const lmb_mesh *mesh, uint32_t target, int channel,
                             float weight);

#endif
