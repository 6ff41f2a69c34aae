/* What is drawn into: square maps that shaders read back, and the picture. */
#ifndef LIMBER_GL_TARGETS_H
#define LIMBER_GL_TARGETS_H

#include <epoxy/gl.h>
#include <limber/math.h>
#include <limber/support.h>

typedef struct lmb_gl_target {
    GLuint framebuffer;
    GLsizei width, height;
} lmb_gl_target;

/* What to scale sizes in pixels by, so that a larger picture looks the same. */
static inline float lmb_gl_target_fineness(lmb_gl_target target) {
    return (float)(target.width < target.height ? target.width : target.height) / 600;
}

void lmb_gl_target_bind(lmb_gl_target target);
/* Binds it too. */
void lmb_gl_target_clear(lmb_gl_target target, lmb_vec4 color);

typedef struct lmb_gl_map {
    lmb_gl_target target;
    GLuint texture;
} lmb_gl_map;

lmb_gl_map lmb_gl_color_map(GLsizei side);
/* Read through a shadow sampler. */
lmb_gl_map lmb_gl_depth_map(GLsizei side);
void lmb_gl_map_destroy(lmb_gl_map *map);

/* Multisampled sRGB, so that blending and anti-aliasing mix light rather than its encoding. */
typedef struct lmb_gl_picture {
    lmb_gl_target samples;
    GLuint buffers[2];
    lmb_gl_map resolved;
} lmb_gl_picture;

bool lmb_gl_picture_resize(lmb_gl_picture *picture, uint32_t width, uint32_t height, lmb_error *error);
void lmb_gl_picture_resolve(const lmb_gl_picture *picture);
/* What was resolved: opaque, top row first. */
void lmb_gl_picture_read(const lmb_gl_picture *picture, uint8_t *pixels);
void lmb_gl_picture_destroy(lmb_gl_picture *picture);

#endif
