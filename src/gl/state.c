#include "gl/state.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The state that is one number, with the value that the renderer wants. */
static const struct setting {
    enum { SWITCH, PIXEL_STORE, BUFFER } kind;
    GLenum name;
    uint32_t needs;
    GLint wanted;
    GLenum target;
} settings[] = {
    {SWITCH, .name = GL_CULL_FACE},
    {SWITCH, .name = GL_DEPTH_TEST},
    {SWITCH, .name = GL_DITHER},
    {SWITCH, .name = GL_POLYGON_OFFSET_FILL},
    {SWITCH, .name = GL_RASTERIZER_DISCARD},
    {SWITCH, .name = GL_SAMPLE_ALPHA_TO_COVERAGE},
    {SWITCH, .name = GL_SAMPLE_COVERAGE},
    {SWITCH, .name = GL_STENCIL_TEST},
    {SWITCH, GL_PRIMITIVE_RESTART_FIXED_INDEX, .needs = LMB_GL_HAS_FIXED_RESTART},
    {SWITCH, GL_SAMPLE_MASK, .needs = LMB_GL_HAS_SAMPLE_MASK},
    {SWITCH, GL_SAMPLE_SHADING, .needs = LMB_GL_HAS_SAMPLE_SHADING},
    {SWITCH, GL_FRAMEBUFFER_SRGB, LMB_GL_HAS_SRGB_SWITCH, .wanted = 1},
    {SWITCH, GL_MULTISAMPLE, LMB_GL_HAS_DESKTOP, .wanted = 1},
    {SWITCH, GL_PROGRAM_POINT_SIZE, LMB_GL_HAS_DESKTOP, .wanted = 1},
    {SWITCH, GL_COLOR_LOGIC_OP, .needs = LMB_GL_HAS_DESKTOP},
    {SWITCH, GL_DEPTH_CLAMP, .needs = LMB_GL_HAS_DEPTH_CLAMP},
    {SWITCH, GL_LINE_SMOOTH, .needs = LMB_GL_HAS_DESKTOP},
    {SWITCH, GL_POLYGON_OFFSET_LINE, .needs = LMB_GL_HAS_DESKTOP},
    {SWITCH, GL_POLYGON_OFFSET_POINT, .needs = LMB_GL_HAS_DESKTOP},
    {SWITCH, GL_POLYGON_SMOOTH, .needs = LMB_GL_HAS_DESKTOP},
    {SWITCH, GL_PRIMITIVE_RESTART, .needs = LMB_GL_HAS_DESKTOP},
    {SWITCH, GL_SAMPLE_ALPHA_TO_ONE, .needs = LMB_GL_HAS_DESKTOP},
    {SWITCH, GL_CLIP_DISTANCE0, .needs = LMB_GL_HAS_CLIP_DISTANCES},
    {SWITCH, GL_CLIP_DISTANCE1, .needs = LMB_GL_HAS_CLIP_DISTANCES},
    {SWITCH, GL_CLIP_DISTANCE2, .needs = LMB_GL_HAS_CLIP_DISTANCES},
    {SWITCH, GL_CLIP_DISTANCE3, .needs = LMB_GL_HAS_CLIP_DISTANCES},
    {SWITCH, GL_CLIP_DISTANCE4, .needs = LMB_GL_HAS_CLIP_DISTANCES},
    {SWITCH, GL_CLIP_DISTANCE5, .needs = LMB_GL_HAS_CLIP_DISTANCES},
    {SWITCH, GL_CLIP_DISTANCE6, .needs = LMB_GL_HAS_CLIP_DISTANCES},
    {SWITCH, GL_CLIP_DISTANCE7, .needs = LMB_GL_HAS_CLIP_DISTANCES},
    {SWITCH, GL_POINT_SPRITE, LMB_GL_HAS_FIXED_FUNCTION, .wanted = 1},
    {SWITCH, GL_ALPHA_TEST, .needs = LMB_GL_HAS_FIXED_FUNCTION},
    {SWITCH, GL_POINT_SMOOTH, .needs = LMB_GL_HAS_FIXED_FUNCTION},
    {SWITCH, GL_LINE_STIPPLE, .needs = LMB_GL_HAS_FIXED_FUNCTION},
    {SWITCH, GL_POLYGON_STIPPLE, .needs = LMB_GL_HAS_FIXED_FUNCTION},
    {PIXEL_STORE, GL_PACK_ALIGNMENT, .wanted = 4},
    {PIXEL_STORE, .name = GL_PACK_ROW_LENGTH},
    {PIXEL_STORE, .name = GL_PACK_SKIP_PIXELS},
    {PIXEL_STORE, .name = GL_PACK_SKIP_ROWS},
    {PIXEL_STORE, GL_UNPACK_ALIGNMENT, .wanted = 4},
    {PIXEL_STORE, .name = GL_UNPACK_ROW_LENGTH},
    {PIXEL_STORE, .name = GL_UNPACK_SKIP_PIXELS},
    {PIXEL_STORE, .name = GL_UNPACK_SKIP_ROWS},
    {PIXEL_STORE, .name = GL_UNPACK_SKIP_IMAGES},
    {PIXEL_STORE, .name = GL_UNPACK_IMAGE_HEIGHT},
    {PIXEL_STORE, GL_UNPACK_SWAP_BYTES, .needs = LMB_GL_HAS_DESKTOP},
    {BUFFER, GL_ARRAY_BUFFER_BINDING, .target = GL_ARRAY_BUFFER},
    {BUFFER, GL_COPY_READ_BUFFER_BINDING, .target = GL_COPY_READ_BUFFER},
    {BUFFER, GL_COPY_WRITE_BUFFER_BINDING, .target = GL_COPY_WRITE_BUFFER},
    {BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, .target = GL_PIXEL_PACK_BUFFER},
    {BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, .target = GL_PIXEL_UNPACK_BUFFER},
    {BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, .target = GL_TRANSFORM_FEEDBACK_BUFFER},
    {BUFFER, GL_UNIFORM_BUFFER_BINDING, .target = GL_UNIFORM_BUFFER},
};
_Static_assert(COUNT(settings) <= LMB_GL_MOST_SETTINGS, "lmb_gl_state has no room for every setting");

bool lmb_gl_check_driver(lmb_error *error) {
    GLenum first = glGetError();
    for (int kind = 0; first != GL_NO_ERROR && kind < 8; kind++) glGetError();
    if (first == GL_OUT_OF_MEMORY) return LMB_FAIL(error, LMB_ERROR_MEMORY, "the OpenGL driver is out of memory");
    return first == GL_NO_ERROR || LMB_FAIL(error, LMB_ERROR_SYSTEM, "the OpenGL driver reported error 0x%04X", first);
}

bool lmb_gl_check_version(int desktop, int embedded, const char *expected, lmb_error *error) {
    int version = epoxy_gl_version();
    if (version == 0)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "no OpenGL context is current; lmb_headless_create makes one");
    return version >= (epoxy_is_desktop_gl() ? desktop : embedded) ||
           LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "the current context is version %s; expected %s",
                    (const char *)glGetString(GL_VERSION), expected);
}

static uint32_t survey(void) {
    enum { NEVER = 1000 };
    static const struct {
        uint32_t flag;
        int desktop_version, embedded_version;
        const char *extension;
    } features[] = {
        {LMB_GL_HAS_FIXED_RESTART, 43, 30, "GL_ARB_ES3_compatibility"},
        {LMB_GL_HAS_SAMPLE_MASK, 32, 31, "GL_ARB_texture_multisample"},
        {LMB_GL_HAS_SAMPLE_SHADING, 40, 32, "GL_ARB_sample_shading"},
        {LMB_GL_HAS_CLIP_CONTROL, 45, NEVER, "GL_ARB_clip_control"},
        {LMB_GL_HAS_CLIP_CONTROL, 45, NEVER, "GL_EXT_clip_control"},
        {LMB_GL_HAS_MASK_PER_BUFFER, 30, 32, "GL_OES_draw_buffers_indexed"},
        {LMB_GL_HAS_BLEND_PER_BUFFER, 40, 32, "GL_OES_draw_buffers_indexed"},
        {LMB_GL_HAS_BLEND_PER_BUFFER, 40, 32, "GL_ARB_draw_buffers_blend"},
        {LMB_GL_HAS_VIEWPORT_ARRAY, 41, NEVER, "GL_ARB_viewport_array"},
        {LMB_GL_HAS_FEEDBACK_OBJECTS, 40, 30, "GL_ARB_transform_feedback2"},
        {LMB_GL_HAS_SRGB_SWITCH, 30, NEVER, "GL_EXT_sRGB_write_control"},
        {LMB_GL_HAS_CLIP_DISTANCES, 30, NEVER, "GL_EXT_clip_cull_distance"},
        {LMB_GL_HAS_DEPTH_CLAMP, 32, NEVER, "GL_EXT_depth_clamp"},
    };
    bool desktop = epoxy_is_desktop_gl();
    uint32_t has = desktop ? LMB_GL_HAS_DESKTOP : 0;
    if (desktop && lmb_gl_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT)
        has |= LMB_GL_HAS_FIXED_FUNCTION;
    for (size_t index = 0; index < COUNT(features); index++)
        if (epoxy_gl_version() >= (desktop ? features[index].desktop_version : features[index].embedded_version) ||
            epoxy_has_gl_extension(features[index].extension))
            has |= features[index].flag;
    return has;
}

void lmb_gl_state_init(lmb_gl_state *state) {
    state->has = survey();
    glGenVertexArrays(1, &state->vertex_array);
    if (state->has & LMB_GL_HAS_FEEDBACK_OBJECTS) glGenTransformFeedbacks(1, &state->feedback);
}

void lmb_gl_state_clear(lmb_gl_state *state) {
    glDeleteVertexArrays(1, &state->vertex_array);
    if (state->feedback) glDeleteTransformFeedbacks(1, &state->feedback);
}

static bool exists(const lmb_gl_state *state, const struct setting *setting) { return !(setting->needs & ~state->has); }

static void apply(const struct setting *setting, GLint value) {
    if (setting->kind == SWITCH) lmb_gl_set_enabled(setting->name, value);
    if (setting->kind == PIXEL_STORE) glPixelStorei(setting->name, value);
    if (setting->kind == BUFFER) glBindBuffer(setting->target, (GLuint)value);
}

static void borrow_settings(lmb_gl_state *state) {
    for (size_t index = 0; index < COUNT(settings); index++) {
        const struct setting *setting = &settings[index];
        if (!exists(state, setting)) continue;
        state->settings[index] = setting->kind == SWITCH ? glIsEnabled(setting->name) : lmb_gl_integer(setting->name);
        apply(setting, setting->wanted);
    }
}

lmb_gl_range lmb_gl_range_at(GLuint index, GLenum binding, GLenum start, GLenum size) {
    lmb_gl_range range = {0};
    glGetIntegeri_v(binding, index, &range.buffer);
    glGetInteger64i_v(start, index, &range.start);
    glGetInteger64i_v(size, index, &range.size);
    return range;
}

void lmb_gl_bind_range(GLenum target, GLuint index, lmb_gl_range range) {
    if (range.buffer && range.size > 0)
        glBindBufferRange(target, index, (GLuint)range.buffer, (GLintptr)range.start, (GLsizeiptr)range.size);
    else
        glBindBufferBase(target, index, (GLuint)range.buffer);
}

bool lmb_gl_pause_recording(void) {
    bool recording = lmb_gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) && !lmb_gl_integer(GL_TRANSFORM_FEEDBACK_PAUSED);
    if (recording) glPauseTransformFeedback();
    return recording;
}

/* A program that the host deleted while using it is gone once another has been used. */
void lmb_gl_return_program(GLint program) { glUseProgram(glIsProgram((GLuint)program) ? (GLuint)program : 0); }

static void borrow_feedback(lmb_gl_state *state) {
    if (!state->feedback) {
        for (GLuint index = 0; index < LMB_GL_FEEDBACK_BINDINGS; index++)
            state->feedback_ranges[index] =
                lmb_gl_range_at(index, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_START,
                                GL_TRANSFORM_FEEDBACK_BUFFER_SIZE);
        return;
    }
    state->host_feedback = lmb_gl_integer(GL_TRANSFORM_FEEDBACK_BINDING);
    state->was_recording = lmb_gl_pause_recording();
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, state->feedback);
}

/* Recording resumes only under the program that began it. */
static void return_feedback(const lmb_gl_state *state) {
    if (state->feedback) glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, (GLuint)state->host_feedback);
    if (state->was_recording) glResumeTransformFeedback();
    for (GLuint index = 0; !state->feedback && index < LMB_GL_FEEDBACK_BINDINGS; index++)
        lmb_gl_bind_range(GL_TRANSFORM_FEEDBACK_BUFFER, index, state->feedback_ranges[index]);
}

static void borrow_bindings(lmb_gl_state *state) {
    state->program = lmb_gl_integer(GL_CURRENT_PROGRAM);
    state->host_vertex_array = lmb_gl_integer(GL_VERTEX_ARRAY_BINDING);
    state->draw_framebuffer = lmb_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    state->read_framebuffer = lmb_gl_integer(GL_READ_FRAMEBUFFER_BINDING);
    state->renderbuffer = lmb_gl_integer(GL_RENDERBUFFER_BINDING);
    state->active_texture = lmb_gl_integer(GL_ACTIVE_TEXTURE);
    for (GLuint unit = LMB_GL_UNIT_COUNT; unit-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + unit);
        state->textures[unit] = lmb_gl_integer(GL_TEXTURE_BINDING_2D);
        state->samplers[unit] = lmb_gl_integer(GL_SAMPLER_BINDING);
        glBindTexture(GL_TEXTURE_2D, 0);
        glBindSampler(unit, 0);
    }
    for (GLuint block = 0; block < LMB_GL_BLOCK_COUNT; block++)
        state->blocks[block] =
            lmb_gl_range_at(block, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE);
    glBindVertexArray(state->vertex_array);
}

static void return_bindings(const lmb_gl_state *state) {
    lmb_gl_return_program(state->program);
    glBindVertexArray((GLuint)state->host_vertex_array);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, (GLuint)state->renderbuffer);
    for (GLuint unit = 0; unit < LMB_GL_UNIT_COUNT; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, (GLuint)state->textures[unit]);
        glBindSampler(unit, (GLuint)state->samplers[unit]);
    }
    glActiveTexture((GLenum)state->active_texture);
    for (GLuint block = 0; block < LMB_GL_BLOCK_COUNT; block++)
        lmb_gl_bind_range(GL_UNIFORM_BUFFER, block, state->blocks[block]);
}

void lmb_gl_state_borrow(lmb_gl_state *state) {
    borrow_settings(state);
    borrow_feedback(state);
    borrow_bindings(state);
    lmb_gl_raster_read(&state->raster, state->has);
    lmb_gl_raster_reset(state->has);
}

/* The settings come last, since binding a range also binds its buffer to the plain target. */
void lmb_gl_state_return(const lmb_gl_state *state) {
    lmb_gl_raster_write(&state->raster, state->has);
    return_bindings(state);
    return_feedback(state);
    for (size_t index = 0; index < COUNT(settings); index++)
        if (exists(state, &settings[index])) apply(&settings[index], state->settings[index]);
}
