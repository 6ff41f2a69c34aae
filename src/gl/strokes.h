/* Smooth lines and dots over a drawn frame, with widths in pixels. They are rectangles, since drivers need not draw
 * wide lines, and go to the GPU in batches, so that any number of them takes no memory. */
#ifndef LIMBER_GL_STROKES_H
#define LIMBER_GL_STROKES_H

#include "gl/shadows.h"

enum { LMB_GL_STROKE_BATCH = 512 };

typedef struct lmb_gl_pen {
    lmb_vec4 color;
    float rim;          /* The width of a dark edge. */
    float hidden_alpha; /* Multiplies its alpha where a surface is in front. */
    float padding[2];
} lmb_gl_pen;

typedef struct lmb_gl_stroke {
    lmb_vec4 from, to; /* Pixels from the picture's centre, depth, and radius. */
    lmb_gl_pen pen;
} lmb_gl_stroke;

typedef struct lmb_gl_strokes {
    GLuint vertex_array, buffer;
    const lmb_gl_frame *frame;
    lmb_gl_target target;
    float fineness;
    GLsizei count;
    lmb_gl_stroke batch[LMB_GL_STROKE_BATCH];
} lmb_gl_strokes;

/* Nothing else may be drawn between these two. The target must be bound, with blending on. */
bool lmb_gl_strokes_begin(lmb_gl_strokes *strokes, const lmb_gl_frame *frame, lmb_gl_target target);
void lmb_gl_strokes_end(lmb_gl_strokes *strokes);
void lmb_gl_strokes_clear(lmb_gl_strokes *strokes);

/* Points are in studio space, and sizes in the pixels of a picture 600 high. */
void lmb_gl_stroke_taper(lmb_gl_strokes *strokes, const lmb_gl_pen *pen, lmb_vec3 from, lmb_vec3 to, float from_radius,
                         float to_radius);
/* How long something would look if it stood there, side on. */
float lmb_gl_stroke_size(const lmb_gl_strokes *strokes, lmb_vec3 place, float length);

static inline void lmb_gl_stroke_line(lmb_gl_strokes *strokes, const lmb_gl_pen *pen, lmb_vec3 from, lmb_vec3 to,
                                      float radius) {
    lmb_gl_stroke_taper(strokes, pen, from, to, radius, radius);
}

#endif
