/* GPU copies of images, and the samplers that read them. */
#ifndef LIMBER_GL_TEXTURE_CACHE_H
#define LIMBER_GL_TEXTURE_CACHE_H

#include "gl/cache.h"

#include <epoxy/gl.h>
#include <limber/scene.h>

typedef struct lmb_gl_textures {
    lmb_gl_cache images;
    GLuint samplers[3][3][2]; /* By wrap in u, wrap in v, and `nearest`. */
} lmb_gl_textures;

typedef struct lmb_gl_texture {
    GLuint image, sampler;
} lmb_gl_texture;

lmb_gl_textures lmb_gl_textures_empty(const lmb_context *context);
void lmb_gl_textures_clear(lmb_gl_textures *textures);
/* The texture must have an image with pixels. */
bool lmb_gl_texture_get(lmb_gl_textures *textures, const lmb_texture *texture, lmb_texture_role role,
                        lmb_gl_texture *found, lmb_error *error);
void lmb_gl_texture_bind(int unit, lmb_gl_texture texture);

#endif
