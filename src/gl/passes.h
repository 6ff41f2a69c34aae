/* The order in which a frame is drawn. */
#ifndef LIMBER_GL_PASSES_H
#define LIMBER_GL_PASSES_H

#include "gl/shadows.h"

/* Shadows, the backdrop, planes, solid items, then blended ones. The target needs depth and sRGB colour. */
bool lmb_gl_draw_frame(const lmb_gl_frame *frame, const lmb_world *world, lmb_gl_target target);
/* Over a drawn frame, which leaves its target bound, blending on and depth read but not written. */
bool lmb_gl_draw_wireframes(const lmb_gl_frame *frame, lmb_gl_target target);

#endif
