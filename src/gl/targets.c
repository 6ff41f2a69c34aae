#include "gl/targets.h"

#include "gl/raster_state.h"

enum { MOST_SAMPLES = 8 };

void lmb_gl_target_bind(lmb_gl_target target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glViewport(0, 0, target.width, target.height);
}

void lmb_gl_target_clear(lmb_gl_target target, lmb_vec4 color) {
    lmb_gl_target_bind(target);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[]){color.x, color.y, color.z, color.w});
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
}

static lmb_gl_target new_target(GLsizei width, GLsizei height) {
    lmb_gl_target target = {0, width, height};
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    return target;
}

static lmb_gl_map new_map(GLsizei width, GLsizei height, GLenum attachment, GLint storage, GLenum format, GLenum type) {
    lmb_gl_map map = {new_target(width, height), 0};
    glGenTextures(1, &map.texture);
    glBindTexture(GL_TEXTURE_2D, map.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, storage, width, height, 0, format, type, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, map.texture, 0);
    return map;
}

lmb_gl_map lmb_gl_color_map(GLsizei side) {
    return new_map(side, side, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
}

lmb_gl_map lmb_gl_depth_map(GLsizei side) {
    lmb_gl_map map = new_map(side, side, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
    return map;
}

void lmb_gl_map_destroy(lmb_gl_map *map) {
    glDeleteFramebuffers(1, &map->target.framebuffer);
    glDeleteTextures(1, &map->texture);
}

static void attach_buffer(GLuint buffer, GLenum attachment, GLenum format, GLint samples, lmb_gl_target target) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target.width, target.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static bool is_complete(void) { return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE; }

bool lmb_gl_picture_resize(lmb_gl_picture *picture, uint32_t width, uint32_t height, lmb_error *error) {
    if (width == (uint32_t)picture->samples.width && height == (uint32_t)picture->samples.height) return true;
    GLint limit = lmb_gl_integer(GL_MAX_RENDERBUFFER_SIZE), samples = lmb_gl_integer(GL_MAX_SAMPLES);
    if (limit > lmb_gl_integer(GL_MAX_TEXTURE_SIZE)) limit = lmb_gl_integer(GL_MAX_TEXTURE_SIZE);
    if (width > (uint32_t)limit || height > (uint32_t)limit)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the picture is %ux%u; this OpenGL driver's limit is %d pixels a side",
                        width, height, limit);
    if (samples > MOST_SAMPLES) samples = MOST_SAMPLES;

    lmb_gl_picture_destroy(picture);
    glGenRenderbuffers(2, picture->buffers);
    picture->samples = new_target((GLsizei)width, (GLsizei)height);
    attach_buffer(picture->buffers[0], GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, samples, picture->samples);
    attach_buffer(picture->buffers[1], GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples, picture->samples);
    if (is_complete()) {
        picture->resolved =
            new_map((GLsizei)width, (GLsizei)height, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE);
        if (is_complete()) return true;
    }
    lmb_gl_picture_destroy(picture);
    return LMB_FAIL(error, LMB_ERROR_LIMIT, "the picture is %ux%u; this OpenGL driver has no room for one so large",
                    width, height);
}

void lmb_gl_picture_resolve(const lmb_gl_picture *picture) {
    GLsizei width = picture->samples.width, height = picture->samples.height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->samples.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture->resolved.target.framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void lmb_gl_picture_read(const lmb_gl_picture *picture, uint8_t *pixels) {
    GLsizei width = picture->samples.width, height = picture->samples.height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->resolved.target.framebuffer);
    for (GLsizei row = 0; row < height; row++)
        glReadPixels(0, height - 1 - row, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels + (size_t)row * (size_t)width * 4);
    for (size_t pixel = 0; pixel < (size_t)width * (size_t)height; pixel++) pixels[4 * pixel + 3] = 255;
}

void lmb_gl_picture_destroy(lmb_gl_picture *picture) {
    glDeleteFramebuffers(1, &picture->samples.framebuffer);
    lmb_gl_map_destroy(&picture->resolved);
    glDeleteRenderbuffers(2, picture->buffers);
    *picture = (lmb_gl_picture){0};
}
