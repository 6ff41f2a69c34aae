#include "gl/programs.h"

#include <limber/deform.h>
#include <shader_text.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEXT(value) #value
#define DEFINE(name, value) "#define " name " " TEXT(value) "\n"

struct lmb_gl_variant {
    struct lmb_gl_variant *next;
    lmb_gl_shader shader;
    uint32_t features;
    GLuint program;
};

enum { MOST_FILES = 4 };

static const struct {
    const char *name, *vertex[MOST_FILES], *fragment[MOST_FILES];
} shaders[] = {
    [LMB_GL_SURFACE_SHADER] = {"surface",
                               {glsl_waves, glsl_deform, glsl_item_vertex},
                               {glsl_material, glsl_footprint, glsl_light, glsl_surface_fragment}},
    [LMB_GL_CASTER_SHADER] = {"caster",
                              {glsl_waves, glsl_deform, glsl_item_vertex},
                              {glsl_material, glsl_layers, glsl_caster_fragment}},
    [LMB_GL_MARCH_SHADER] = {"droplet",
                             {glsl_tile_vertex},
                             {glsl_footprint, glsl_light, glsl_march, glsl_march_fragment}},
    [LMB_GL_MARCH_CASTER_SHADER] = {"droplet caster",
                                    {glsl_tile_vertex},
                                    {glsl_layers, glsl_march, glsl_march_caster_fragment}},
    [LMB_GL_FEEDBACK_SHADER] = {"feedback", {glsl_waves, glsl_deform, glsl_feedback_vertex}, {glsl_feedback_fragment}},
    [LMB_GL_PLANE_SHADER] = {"plane", {glsl_footprint, glsl_plane_vertex}, {glsl_footprint, glsl_plane_fragment}},
    [LMB_GL_SHOW_SHADER] = {"show", {glsl_blur_vertex}, {glsl_show_fragment}},
    [LMB_GL_STROKE_SHADER] = {"stroke", {glsl_stroke_vertex}, {glsl_stroke_fragment}},
    [LMB_GL_BLUR_SHADER] = {"blur", {glsl_blur_vertex}, {glsl_blur_fragment}},
};
static const char *const feature_names[] = {"COLOR_MAP",   "NORMAL_MAP", "METAL_MAP", "OCCLUSION_MAP", "EMISSIVE_MAP",
                                            "NORMALS",     "TANGENTS",   "COLORS",    "UNLIT",         "CUTOUT",
                                            "TRIANGLES",   "POINTS",     "FOOTPRINT", "MORPHS",        "MATRIX_BONES",
                                            "RIGID_BONES", "DUAL_BONES", "WAVES",     "DROPLETS",      "PARALLEL"};
static const char *const block_names[LMB_GL_BLOCK_COUNT] = {"Frame", "Pass", "Item", "Plane", "Pose", "Water", "Fluid"};
static const char *const unit_names[LMB_GL_UNIT_COUNT] = {
    "color_map",     "normal_map",    "metal_map",  "occlusion_map", "emissive_map",  "shadow_map",
    "key_footprint", "sky_footprint", "influences", "targets",       "active_morphs", "bins"};
static const char *const fed_names[] = {"fed_position", "fed_normal", "fed_tangent", "fed_in_section"};

enum { MACROS_SIZE = (COUNT(feature_names) + 5) * 40 };

static void write_macros(const lmb_gl_programs *programs, uint32_t features, char *macros) {
    size_t length =
        (size_t)snprintf(macros, MACROS_SIZE,
                         "#define BONE_BUDGET %u\n#define RIGID_BONE_BUDGET %u\n#define MOST_BONES %du\n"
                         "#define MAX_WAVES %d\n#define MAX_RIPPLES %d\n",
                         programs->bone_budgets[LMB_GL_MATRIX_FORM], programs->bone_budgets[LMB_GL_RIGID_FORM],
                         LMB_GL_MOST_BONES, LMB_MAX_WAVES, LMB_MAX_RIPPLES);
    for (size_t bit = 0; bit < COUNT(feature_names); bit++)
        length += (size_t)snprintf(macros + length, MACROS_SIZE - length, "#define %s %u\n", feature_names[bit],
                                   features >> bit & 1);
}

bool lmb_gl_attach(GLuint program, GLenum stage, const char *const *texts, GLsizei count, lmb_error *error) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, texts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[1024] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || LMB_FAIL(error, LMB_ERROR_SYSTEM, "%s", log);
}

bool lmb_gl_link(GLuint program, lmb_error *error) {
    glLinkProgram(program);
    GLint linked = 0;
    char log[1024] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || LMB_FAIL(error, LMB_ERROR_SYSTEM, "%s", log);
}

static bool attach(GLuint program, GLenum stage, const char *const *files, const char *macros, lmb_error *error) {
    const char *texts[4 + MOST_FILES] = {
        epoxy_is_desktop_gl() ? "#version 330 core\n" : "#version 300 es\n", macros,
        DEFINE("SHADOW_DEPTH", LMB_GL_SHADOW_DEPTH) DEFINE("PLANE_REACH", LMB_GL_PLANE_REACH), glsl_blocks};
    GLsizei count = 4;
    for (int file = 0; file < MOST_FILES && files[file]; file++) texts[count++] = files[file];

    return lmb_gl_attach(program, stage, texts, count, error);
}

static bool link_program(GLuint program, lmb_error *error) {
    if (!lmb_gl_link(program, error)) return false;
    glUseProgram(program);
    for (GLuint block = 0; block < LMB_GL_BLOCK_COUNT; block++) {
        GLuint index = glGetUniformBlockIndex(program, block_names[block]);
        if (index != GL_INVALID_INDEX) glUniformBlockBinding(program, index, block);
    }
    for (int unit = 0; unit < LMB_GL_UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, unit_names[unit]), unit);
    return true;
}

static GLuint build(const lmb_gl_programs *programs, lmb_gl_shader shader, uint32_t features, lmb_error *error) {
    char macros[MACROS_SIZE];
    write_macros(programs, features, macros);
    GLuint program = glCreateProgram();
    if (shader == LMB_GL_FEEDBACK_SHADER)
        glTransformFeedbackVaryings(program, COUNT(fed_names), fed_names, GL_INTERLEAVED_ATTRIBS);
    if (attach(program, GL_VERTEX_SHADER, shaders[shader].vertex, macros, error) &&
        attach(program, GL_FRAGMENT_SHADER, shaders[shader].fragment, macros, error) && link_program(program, error))
        return program;
    glDeleteProgram(program);
    lmb_error_prefix(error, "the OpenGL driver refused the %s shader", shaders[shader].name);
    return 0;
}

bool lmb_gl_program_use(lmb_gl_programs *programs, lmb_gl_shader shader, uint32_t features, lmb_error *error) {
    struct lmb_gl_variant *variant = programs->variants;
    while (variant && (variant->shader != shader || variant->features != features)) variant = variant->next;
    if (!variant) {
        variant = lmb_arena_allocate(&programs->arena, 1, sizeof *variant, error);
        if (!variant) return false;
        *variant = (struct lmb_gl_variant){programs->variants, shader, features, 0};
        programs->variants = variant;
    }
    if (!variant->program) variant->program = build(programs, shader, features, error);
    glUseProgram(variant->program);
    return variant->program != 0;
}

void lmb_gl_block_set(lmb_gl_programs *programs, lmb_gl_block block, const void *content, size_t size) {
    if (!programs->blocks[block]) glGenBuffers(1, &programs->blocks[block]);
    glBindBufferBase(GL_UNIFORM_BUFFER, block, programs->blocks[block]);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, content, GL_STREAM_DRAW);
}

void lmb_gl_blocks_zero(lmb_gl_programs *programs) {
    lmb_gl_block_set(programs, LMB_GL_FRAME, &(lmb_gl_frame_block){0}, sizeof(lmb_gl_frame_block));
    lmb_gl_block_set(programs, LMB_GL_PASS, &(lmb_gl_pass_block){0}, sizeof(lmb_gl_pass_block));
    lmb_gl_block_set(programs, LMB_GL_ITEM, &(lmb_gl_item_block){0}, sizeof(lmb_gl_item_block));
    lmb_gl_block_set(programs, LMB_GL_PLANE, &(lmb_gl_plane_block){0}, sizeof(lmb_gl_plane_block));
}

void lmb_gl_programs_clear(lmb_gl_programs *programs) {
    glUseProgram(0);
    for (struct lmb_gl_variant *variant = programs->variants; variant; variant = variant->next)
        glDeleteProgram(variant->program);
    glDeleteBuffers(LMB_GL_BLOCK_COUNT, programs->blocks);
    lmb_arena_clear(&programs->arena);
}
