/* Shader programs, each compiled for a set of features when it is first needed, and the blocks that feed them. */
#ifndef LIMBER_GL_PROGRAMS_H
#define LIMBER_GL_PROGRAMS_H

#include "gl/blocks.h"

#include <epoxy/gl.h>
#include <limber/support.h>

typedef enum lmb_gl_shader {
    LMB_GL_SURFACE_SHADER,
    LMB_GL_CASTER_SHADER,
    LMB_GL_MARCH_SHADER,
    LMB_GL_MARCH_CASTER_SHADER,
    LMB_GL_FEEDBACK_SHADER,
    LMB_GL_PLANE_SHADER,
    LMB_GL_SHOW_SHADER,
    LMB_GL_STROKE_SHADER,
    LMB_GL_BLUR_SHADER
} lmb_gl_shader;

/* Each is a macro in the shaders, 0 or 1. The bits below these are `1 << role` for each texture. */
enum {
    LMB_GL_NORMALS = 1 << LMB_TEXTURE_ROLE_COUNT,
    LMB_GL_TANGENTS = LMB_GL_NORMALS << 1,
    LMB_GL_COLORS = LMB_GL_NORMALS << 2,
    LMB_GL_UNLIT = LMB_GL_NORMALS << 3,
    LMB_GL_CUTOUT = LMB_GL_NORMALS << 4,
    LMB_GL_TRIANGLES = LMB_GL_NORMALS << 5,
    LMB_GL_POINTS = LMB_GL_NORMALS << 6,
    LMB_GL_FOOTPRINT = LMB_GL_NORMALS << 7,
    LMB_GL_MORPHS = LMB_GL_NORMALS << 8,
    LMB_GL_MATRIX_BONES = LMB_GL_NORMALS << 9,
    LMB_GL_RIGID_BONES = LMB_GL_NORMALS << 10,
    LMB_GL_DUAL_BONES = LMB_GL_NORMALS << 11,
    LMB_GL_WAVES = LMB_GL_NORMALS << 12,
    LMB_GL_DROPLETS = LMB_GL_NORMALS << 13,
    LMB_GL_PARALLEL = LMB_GL_NORMALS << 14
};

typedef struct lmb_gl_programs {
    lmb_arena arena;
    struct lmb_gl_variant *variants;
    uint32_t bone_budgets[LMB_GL_FORM_COUNT]; /* The sizes of the shaders' arrays. */
    GLuint blocks[LMB_GL_BLOCK_COUNT];
} lmb_gl_programs;

/* Their errors are the driver's logs. */
bool lmb_gl_attach(GLuint program, GLenum stage, const char *const *texts, GLsizei count, lmb_error *error);
bool lmb_gl_link(GLuint program, lmb_error *error);

bool lmb_gl_program_use(lmb_gl_programs *programs, lmb_gl_shader shader, uint32_t features, lmb_error *error);
void lmb_gl_block_set(lmb_gl_programs *programs, lmb_gl_block block, const void *content, size_t size);
/* A driver wants a buffer behind every block that a shader declares, even one that it does not read. */
void lmb_gl_blocks_zero(lmb_gl_programs *programs);
void lmb_gl_programs_clear(lmb_gl_programs *programs);

#endif
