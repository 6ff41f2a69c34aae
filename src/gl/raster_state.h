/* The GL state that turns primitives into pixels, where it is more than a switch. */
#ifndef LIMBER_GL_RASTER_STATE_H
#define LIMBER_GL_RASTER_STATE_H

#include <epoxy/gl.h>
#include <stdbool.h>

enum { LMB_GL_MOST_DRAW_BUFFERS = 8, LMB_GL_MOST_VIEWPORTS = 16 };

/* What some contexts have and others lack. */
enum {
    LMB_GL_HAS_DESKTOP = 1,
    LMB_GL_HAS_FIXED_FUNCTION = 2,
    LMB_GL_HAS_FIXED_RESTART = 4,
    LMB_GL_HAS_SAMPLE_MASK = 8,
    LMB_GL_HAS_SAMPLE_SHADING = 16,
    LMB_GL_HAS_CLIP_CONTROL = 32,
    LMB_GL_HAS_MASK_PER_BUFFER = 64,
    LMB_GL_HAS_BLEND_PER_BUFFER = 128,
    LMB_GL_HAS_VIEWPORT_ARRAY = 256,
    LMB_GL_HAS_FEEDBACK_OBJECTS = 512,
    LMB_GL_HAS_SRGB_SWITCH = 1024,
    LMB_GL_HAS_CLIP_DISTANCES = 2048,
    LMB_GL_HAS_DEPTH_CLAMP = 4096
};

typedef struct lmb_gl_output {
    bool blends;
    GLint mask[4];
    GLenum blend[6]; /* The four factors, then the two equations. */
} lmb_gl_output;

typedef struct lmb_gl_viewport {
    GLfloat box[4], depths[2];
    bool scissored;
} lmb_gl_viewport;

typedef struct lmb_gl_raster {
    GLuint output_count, viewport_count;
    lmb_gl_output outputs[LMB_GL_MOST_DRAW_BUFFERS];
    lmb_gl_viewport viewports[LMB_GL_MOST_VIEWPORTS];
    GLenum depth_function, cull_face, front_face, provoking_vertex, clip_origin, clip_depth;
    bool writes_depth;
    GLint polygon_modes[2];
    GLfloat line_width, blend_color[4];
} lmb_gl_raster;

void lmb_gl_raster_read(lmb_gl_raster *raster, uint32_t has);
void lmb_gl_raster_write(const lmb_gl_raster *raster, uint32_t has);
/* Filled faces, written whole and unblended to the first draw buffer, passing at an equal depth. */
void lmb_gl_raster_reset(uint32_t has);

static inline GLint lmb_gl_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static inline void lmb_gl_set_enabled(GLenum setting, bool enabled) {
    if (enabled)
        glEnable(setting);
    else
        glDisable(setting);
}

#endif
