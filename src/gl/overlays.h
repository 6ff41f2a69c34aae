/* What is drawn over the picture to show how it is made. */
#ifndef LIMBER_GL_OVERLAYS_H
#define LIMBER_GL_OVERLAYS_H

#include "gl/cache.h"
#include "gl/strokes.h"

typedef struct lmb_gl_overlays {
    const lmb_context *context;
    lmb_gl_strokes strokes;
    lmb_gl_cache cages;    /* The edges of each rest shape. */
    lmb_gl_scratch joints; /* A note on each node of the graph. */
} lmb_gl_overlays;

void lmb_gl_overlays_init(lmb_gl_overlays *overlays, const lmb_context *context);
void lmb_gl_overlays_clear(lmb_gl_overlays *overlays);
/* Straight after the frame. `wanted` is any of `lmb_overlay`. */
bool lmb_gl_overlays_draw(lmb_gl_overlays *overlays, const lmb_gl_frame *frame, const lmb_stage *stage, uint32_t wanted,
                          lmb_gl_target target);

/* Its parts, each in a file of its own. */
void lmb_gl_stroke_colliders(lmb_gl_strokes *strokes, const lmb_world *world);
lmb_gl_cache lmb_gl_cage_cache(const lmb_context *context);
bool lmb_gl_stroke_cages(lmb_gl_overlays *overlays, const lmb_stage *stage);
bool lmb_gl_stroke_skeletons(lmb_gl_overlays *overlays, const lmb_stage *stage);

#endif
