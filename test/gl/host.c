#include "host.h"

#include "support/expect.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { INDICES = 16, BUFFER_SIZE = 1 << 14 };

static bool refused(void) { return glGetError() != GL_NO_ERROR; }

static GLuint new_buffer(GLenum target) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, BUFFER_SIZE, NULL, GL_STATIC_DRAW);
    return buffer;
}

static void upset_bindings(void) {
    static const GLenum targets[] = {GL_ARRAY_BUFFER,      GL_ELEMENT_ARRAY_BUFFER,     GL_COPY_READ_BUFFER,
                                     GL_COPY_WRITE_BUFFER, GL_PIXEL_PACK_BUFFER,        GL_PIXEL_UNPACK_BUFFER,
                                     GL_UNIFORM_BUFFER,    GL_TRANSFORM_FEEDBACK_BUFFER};
    GLuint name;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    for (GLuint index = 0; index < INDICES; index++) {
        glActiveTexture(GL_TEXTURE0 + index);
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_2D, name);
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_2D_ARRAY, name);
        glGenSamplers(1, &name);
        glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glBindSampler(index, name);
        glVertexAttrib4f(index, 1e9f, -3, 7, (float)index);
        glBindBufferRange(GL_UNIFORM_BUFFER, index, new_buffer(GL_UNIFORM_BUFFER), 256 * (GLintptr)index, 16);
        if (index < 4) glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, index, new_buffer(GL_ARRAY_BUFFER), 64, 32);
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, new_buffer(GL_UNIFORM_BUFFER));
    for (size_t index = 0; index < COUNT(targets); index++) new_buffer(targets[index]);
}

static void add_shader(GLuint program, GLenum stage, const char *body) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){epoxy_is_desktop_gl() ? "#version 330\n" : "#version 300 es\n", body},
                   NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void start_recording(void) {
    GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, "void main() { gl_Position = vec4(1); }");
    add_shader(program, GL_FRAGMENT_SHADER, "void main() {}");
    glTransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    if (!epoxy_is_desktop_gl() || epoxy_has_gl_extension("GL_ARB_transform_feedback2"))
        glBeginTransformFeedback(GL_POINTS);
}

static void upset_indexed(void) {
    if (epoxy_is_desktop_gl() || epoxy_has_gl_extension("GL_OES_draw_buffers_indexed")) {
        glDisablei(GL_BLEND, 2);
        glColorMaski(3, GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    }
    if (epoxy_has_gl_extension("GL_ARB_draw_buffers_blend") || epoxy_has_gl_extension("GL_OES_draw_buffers_indexed")) {
        glBlendFunci(1, GL_DST_ALPHA, GL_ZERO);
        glBlendEquationi(1, GL_MIN);
    }
    if (!epoxy_has_gl_extension("GL_ARB_viewport_array")) return;
    glViewportIndexedf(5, 1.5f, 2, 3, 4);
    glDepthRangeIndexed(6, 0.25, 0.5);
    glDisablei(GL_SCISSOR_TEST, 7);
}

static void upset_drawing(void) {
    glScissor(1, 2, 3, 4);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glBlendFuncSeparate(GL_ZERO, GL_DST_COLOR, GL_ONE, GL_SRC_COLOR);
    glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_MIN);
    glBlendColor(0.1f, 0.2f, 0.3f, 0.4f);
    glClearColor(1, 0, 1, 0.5f);
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_NEVER);
    glStencilFunc(GL_NEVER, 1, 1);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glPolygonOffset(50, 1e6f);
    glSampleCoverage(0.25f, GL_FALSE);
    glLineWidth(7);
    if (epoxy_has_gl_extension("GL_ARB_clip_control") || epoxy_has_gl_extension("GL_EXT_clip_control"))
        glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    if (!epoxy_is_desktop_gl()) {
        glDepthRangef(1, 0.5f);
        glClearDepthf(0);
        return;
    }
    glDepthRange(1, 0.5);
    glClearDepth(0);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glLogicOp(GL_INVERT);
    glPrimitiveRestartIndex(2);
    glSampleMaski(0, 1);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
}

/* A context refuses those that it lacks. */
static void upset_switches(void) {
    static const GLenum switches[] = {GL_BLEND,
                                      GL_CULL_FACE,
                                      GL_DEPTH_TEST,
                                      GL_POLYGON_OFFSET_FILL,
                                      GL_POLYGON_OFFSET_LINE,
                                      GL_RASTERIZER_DISCARD,
                                      GL_SAMPLE_ALPHA_TO_COVERAGE,
                                      GL_SAMPLE_ALPHA_TO_ONE,
                                      GL_SAMPLE_COVERAGE,
                                      GL_SAMPLE_MASK,
                                      GL_SAMPLE_SHADING,
                                      GL_SCISSOR_TEST,
                                      GL_STENCIL_TEST,
                                      GL_PRIMITIVE_RESTART,
                                      GL_COLOR_LOGIC_OP,
                                      GL_DEPTH_CLAMP,
                                      GL_LINE_SMOOTH,
                                      GL_POLYGON_SMOOTH,
                                      GL_CLIP_DISTANCE0,
                                      GL_CLIP_DISTANCE7,
                                      GL_ALPHA_TEST,
                                      GL_POINT_SMOOTH,
                                      GL_LINE_STIPPLE};
    static const GLenum stores[] = {GL_PACK_ALIGNMENT,    GL_PACK_ROW_LENGTH,     GL_PACK_SKIP_ROWS,
                                    GL_PACK_SKIP_PIXELS,  GL_PACK_SWAP_BYTES,     GL_UNPACK_ALIGNMENT,
                                    GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,    GL_UNPACK_SKIP_PIXELS,
                                    GL_UNPACK_SWAP_BYTES, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};
    for (size_t index = 0; index < COUNT(switches); index++) glEnable(switches[index]);
    for (size_t index = 0; index < COUNT(stores); index++) glPixelStorei(stores[index], 8);
    glDisable(GL_MULTISAMPLE);
    glDisable(GL_FRAMEBUFFER_SRGB);
    while (refused()) continue;
}

void upset_state(void) {
    upset_switches();
    upset_drawing();
    upset_indexed();
    upset_bindings();
    start_recording();
    expect(!refused());
}

static void note(state_record *record, GLenum name, int index, const GLfloat *values) {
    expect(record->count < (int)COUNT(record->entries));
    record->entries[record->count] = (struct state_entry){.name = name, .index = index};
    memcpy(record->entries[record->count++].values, values, sizeof record->entries->values);
}

static void record_indexed(state_record *record, GLenum name) {
    for (int index = 0; index < INDICES; index++) {
        GLint found[16] = {0};
        glGetIntegeri_v(name, (GLuint)index, found);
        if (refused()) return;
        note(record, name, index, (GLfloat[]){(float)found[0], (float)found[1], (float)found[2], (float)found[3]});
    }
}

static void record_units(state_record *record) {
    static const GLenum names[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY, GL_TEXTURE_BINDING_3D,
                                   GL_SAMPLER_BINDING};
    GLint active;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (int unit = 0; unit < INDICES; unit++) {
        GLfloat values[4];
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        for (int kind = 0; kind < 4; kind++) glGetFloatv(names[kind], &values[kind]);
        note(record, GL_TEXTURE0, unit, values);
        if (unit == 0) continue; /* A compatibility profile keeps no value for attribute 0. */
        glGetVertexAttribfv((GLuint)unit, GL_CURRENT_VERTEX_ATTRIB, values);
        note(record, GL_CURRENT_VERTEX_ATTRIB, unit, values);
    }
    glActiveTexture((GLenum)active);
}

static bool changes_by_itself(GLenum name) {
    return name == GL_TIMESTAMP || name == GL_DEBUG_LOGGED_MESSAGES || name == GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH ||
           (name >= GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX && name <= GL_GPU_MEMORY_INFO_EVICTED_MEMORY_NVX) ||
           (name >= GL_VBO_FREE_MEMORY_ATI && name <= GL_RENDERBUFFER_FREE_MEMORY_ATI);
}

void record_state(state_record *record) {
    expect(!refused());
    record->count = 0;
    for (GLenum name = 0x0B00; name < 0x9400; name = name == 0x0DFF ? 0x2A00 : name == 0x30FF ? 0x8000 : name + 1) {
        static GLfloat values[1024]; /* A few names are of long lists. */
        if (changes_by_itself(name)) continue;
        memset(values, 0, sizeof record->entries->values);
        glGetFloatv(name, values);
        if (!refused()) note(record, name, -1, values);
        record_indexed(record, name);
    }
    record_units(record);
    expect(record->count > 200);
}

void expect_state(const state_record *record) {
    static state_record now;
    record_state(&now);
    assert_int_equal(now.count, record->count);
    for (int at = 0; at < now.count; at++) {
        const struct state_entry *was = &record->entries[at], *is = &now.entries[at];
        for (int part = 0; part < 4; part++)
            expect_that(was->values[part] == is->values[part], "state 0x%04X[%d] went from %g to %g", was->name,
                        was->index, was->values[part], is->values[part]);
    }
}
