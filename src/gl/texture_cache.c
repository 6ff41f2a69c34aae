#include "gl/texture_cache.h"

typedef struct image_copy {
    lmb_gl_entry entry;
    GLuint linear, srgb; /* One image may serve as both data and colour. */
} image_copy;

static void release_image(lmb_gl_entry *entry) {
    image_copy *copy = (image_copy *)entry;
    glDeleteTextures(1, &copy->linear);
    glDeleteTextures(1, &copy->srgb);
    lmb_image_unref(entry->asset);
}

lmb_gl_textures lmb_gl_textures_empty(const lmb_context *context) {
    return (lmb_gl_textures){.images = {.context = context, .release = release_image}};
}

void lmb_gl_textures_clear(lmb_gl_textures *textures) {
    lmb_gl_cache_clear(&textures->images);
    glDeleteSamplers(sizeof textures->samplers / sizeof(GLuint), (const GLuint *)textures->samplers);
}

static bool upload(const lmb_image_desc *image, GLint format, GLuint *name, lmb_error *error) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (image->width > (uint32_t)limit || image->height > (uint32_t)limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "image \"%s\" is %ux%u; this OpenGL driver's limit is %d pixels a side",
                        image->name, image->width, image->height, limit);
    glGenTextures(1, name);
    glBindTexture(GL_TEXTURE_2D, *name);
    glTexImage2D(GL_TEXTURE_2D, 0, format, (GLsizei)image->width, (GLsizei)image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    return true;
}

static GLuint sampler_for(lmb_gl_textures *textures, const lmb_texture *texture) {
    static const GLint wraps[] = {
        [LMB_WRAP_REPEAT] = GL_REPEAT, [LMB_WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [LMB_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    GLuint *sampler = &textures->samplers[texture->wrap_u][texture->wrap_v][texture->nearest];
    if (*sampler) return *sampler;
    glGenSamplers(1, sampler);
    glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[texture->wrap_u]);
    glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[texture->wrap_v]);
    glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, texture->nearest ? GL_NEAREST : GL_LINEAR);
    return *sampler;
}

bool lmb_gl_texture_get(lmb_gl_textures *textures, const lmb_texture *texture, lmb_texture_role role,
                        lmb_gl_texture *found, lmb_error *error) {
    image_copy *copy = lmb_gl_cache_find(&textures->images, texture->image);
    if (!copy) {
        copy = lmb_gl_cache_add(&textures->images, texture->image, sizeof *copy, error);
        if (!copy) return false;
        lmb_image_ref(texture->image);
    }
    bool srgb = role == LMB_TEXTURE_COLOR || role == LMB_TEXTURE_EMISSIVE;
    GLuint *name = srgb ? &copy->srgb : &copy->linear;
    if (!*name && !upload(lmb_image_data(texture->image), srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, name, error)) return false;
    *found = (lmb_gl_texture){*name, sampler_for(textures, texture)};
    return true;
}

void lmb_gl_texture_bind(int unit, lmb_gl_texture texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture.image);
    glBindSampler((GLuint)unit, texture.sampler);
}
