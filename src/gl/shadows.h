/* The passes that find where light is stopped. Each leaves its maps bound for the shaders that read them. */
#ifndef LIMBER_GL_SHADOWS_H
#define LIMBER_GL_SHADOWS_H

#include "gl/items.h"
#include "gl/targets.h"

enum { LMB_GL_PYRAMID_LEVELS = 7 };

typedef struct lmb_gl_shadows {
    lmb_gl_map depth;
    lmb_gl_map key[LMB_GL_PYRAMID_LEVELS], sky[LMB_GL_PYRAMID_LEVELS];
} lmb_gl_shadows;

/* What every pass of one frame works from. */
typedef struct lmb_gl_frame {
    const lmb_gl_studio *studio;
    const lmb_gl_items *items;
    lmb_gl_programs *programs;
    const lmb_gl_shadows *shadows;
    lmb_gl_bins *bins;
    lmb_error *error;
} lmb_gl_frame;

void lmb_gl_shadows_init(lmb_gl_shadows *shadows);
void lmb_gl_shadows_clear(lmb_gl_shadows *shadows);
/* The key light's depth map, for shadows on items. */
bool lmb_gl_shadow_items(const lmb_gl_frame *frame);
/* The footprints on one plane, and the plane's block. */
bool lmb_gl_shadow_plane(const lmb_gl_frame *frame, lmb_vec4 plane);

#endif
