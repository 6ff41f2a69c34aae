#include "gl/raster_state.h"

enum { FACTORS = 4 };

static const GLenum blend_names[] = {GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                                     GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

static GLuint count_of(bool indexed, GLenum limit, GLuint most) {
    GLuint count = indexed ? (GLuint)lmb_gl_integer(limit) : 1;
    return count < most ? count : most;
}

static void set_enabled_at(GLenum setting, GLuint index, bool enabled) {
    if (enabled)
        glEnablei(setting, index);
    else
        glDisablei(setting, index);
}

static void read_output(lmb_gl_output *output, GLuint index, uint32_t has) {
    if (has & LMB_GL_HAS_MASK_PER_BUFFER) {
        output->blends = glIsEnabledi(GL_BLEND, index);
        glGetIntegeri_v(GL_COLOR_WRITEMASK, index, output->mask);
    } else {
        output->blends = glIsEnabled(GL_BLEND);
        glGetIntegerv(GL_COLOR_WRITEMASK, output->mask);
    }
    for (size_t part = 0; part < sizeof blend_names / sizeof *blend_names; part++) {
        GLint value = 0;
        if (has & LMB_GL_HAS_BLEND_PER_BUFFER)
            glGetIntegeri_v(blend_names[part], index, &value);
        else
            glGetIntegerv(blend_names[part], &value);
        output->blend[part] = (GLenum)value;
    }
}

/* The advanced equations cannot be set separately for colour and alpha, even to the same one. */
static void write_output(const lmb_gl_output *output, GLuint index, uint32_t has) {
    const GLint *mask = output->mask;
    const GLenum *factors = output->blend, *equations = output->blend + FACTORS;
    if (has & LMB_GL_HAS_MASK_PER_BUFFER) {
        set_enabled_at(GL_BLEND, index, output->blends);
        glColorMaski(index, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    } else {
        lmb_gl_set_enabled(GL_BLEND, output->blends);
        glColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    }
    if (has & LMB_GL_HAS_BLEND_PER_BUFFER) {
        glBlendFuncSeparatei(index, factors[0], factors[1], factors[2], factors[3]);
        if (equations[0] == equations[1]) glBlendEquationi(index, equations[0]);
        if (equations[0] != equations[1]) glBlendEquationSeparatei(index, equations[0], equations[1]);
    } else {
        glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
        if (equations[0] == equations[1]) glBlendEquation(equations[0]);
        if (equations[0] != equations[1]) glBlendEquationSeparate(equations[0], equations[1]);
    }
}

static void read_viewport(lmb_gl_viewport *viewport, GLuint index, uint32_t has) {
    if (has & LMB_GL_HAS_VIEWPORT_ARRAY) {
        glGetFloati_v(GL_VIEWPORT, index, viewport->box);
        glGetFloati_v(GL_DEPTH_RANGE, index, viewport->depths);
        viewport->scissored = glIsEnabledi(GL_SCISSOR_TEST, index);
    } else {
        glGetFloatv(GL_VIEWPORT, viewport->box);
        glGetFloatv(GL_DEPTH_RANGE, viewport->depths);
        viewport->scissored = glIsEnabled(GL_SCISSOR_TEST);
    }
}

static void write_viewport(const lmb_gl_viewport *viewport, GLuint index, uint32_t has) {
    const GLfloat *box = viewport->box, *depths = viewport->depths;
    if (has & LMB_GL_HAS_VIEWPORT_ARRAY) {
        glViewportIndexedfv(index, box);
        glDepthRangeIndexed(index, depths[0], depths[1]);
        set_enabled_at(GL_SCISSOR_TEST, index, viewport->scissored);
        return;
    }
    glViewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
    if (has & LMB_GL_HAS_DESKTOP)
        glDepthRange(depths[0], depths[1]);
    else
        glDepthRangef(depths[0], depths[1]);
    lmb_gl_set_enabled(GL_SCISSOR_TEST, viewport->scissored);
}

void lmb_gl_raster_read(lmb_gl_raster *raster, uint32_t has) {
    raster->output_count = count_of(has & LMB_GL_HAS_MASK_PER_BUFFER, GL_MAX_DRAW_BUFFERS, LMB_GL_MOST_DRAW_BUFFERS);
    raster->viewport_count = count_of(has & LMB_GL_HAS_VIEWPORT_ARRAY, GL_MAX_VIEWPORTS, LMB_GL_MOST_VIEWPORTS);
    for (GLuint index = 0; index < raster->output_count; index++) read_output(&raster->outputs[index], index, has);
    for (GLuint index = 0; index < raster->viewport_count; index++)
        read_viewport(&raster->viewports[index], index, has);
    raster->depth_function = (GLenum)lmb_gl_integer(GL_DEPTH_FUNC);
    raster->writes_depth = lmb_gl_integer(GL_DEPTH_WRITEMASK);
    raster->cull_face = (GLenum)lmb_gl_integer(GL_CULL_FACE_MODE);
    raster->front_face = (GLenum)lmb_gl_integer(GL_FRONT_FACE);
    glGetFloatv(GL_LINE_WIDTH, &raster->line_width);
    glGetFloatv(GL_BLEND_COLOR, raster->blend_color);
    if (has & LMB_GL_HAS_DESKTOP) glGetIntegerv(GL_POLYGON_MODE, raster->polygon_modes);
    if (has & LMB_GL_HAS_DESKTOP) raster->provoking_vertex = (GLenum)lmb_gl_integer(GL_PROVOKING_VERTEX);
    if (!(has & LMB_GL_HAS_CLIP_CONTROL)) return;
    raster->clip_origin = (GLenum)lmb_gl_integer(GL_CLIP_ORIGIN);
    raster->clip_depth = (GLenum)lmb_gl_integer(GL_CLIP_DEPTH_MODE);
}

void lmb_gl_raster_write(const lmb_gl_raster *raster, uint32_t has) {
    for (GLuint index = 0; index < raster->output_count; index++) write_output(&raster->outputs[index], index, has);
    for (GLuint index = 0; index < raster->viewport_count; index++)
        write_viewport(&raster->viewports[index], index, has);
    glDepthFunc(raster->depth_function);
    glDepthMask(raster->writes_depth);
    glCullFace(raster->cull_face);
    glFrontFace(raster->front_face);
    glLineWidth(raster->line_width);
    glBlendColor(raster->blend_color[0], raster->blend_color[1], raster->blend_color[2], raster->blend_color[3]);
    if (has & LMB_GL_HAS_DESKTOP) glProvokingVertex(raster->provoking_vertex);
    if (has & LMB_GL_HAS_DESKTOP) glPolygonMode(GL_FRONT_AND_BACK, (GLenum)raster->polygon_modes[0]);
    if (has & LMB_GL_HAS_FIXED_FUNCTION) glPolygonMode(GL_BACK, (GLenum)raster->polygon_modes[1]);
    if (has & LMB_GL_HAS_CLIP_CONTROL) glClipControl(raster->clip_origin, raster->clip_depth);
}

void lmb_gl_raster_reset(uint32_t has) {
    static const lmb_gl_raster plain = {
        .output_count = 1,
        .viewport_count = 1,
        .outputs = {{.mask = {1, 1, 1, 1}, .blend = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO, GL_FUNC_ADD, GL_FUNC_ADD}}},
        .viewports = {{.box = {0, 0, 1, 1}, .depths = {0, 1}}},
        .depth_function = GL_LEQUAL,
        .writes_depth = true,
        .cull_face = GL_BACK,
        .front_face = GL_CCW,
        .provoking_vertex = GL_LAST_VERTEX_CONVENTION,
        .clip_origin = GL_LOWER_LEFT,
        .clip_depth = GL_NEGATIVE_ONE_TO_ONE,
        .polygon_modes = {GL_FILL, GL_FILL},
        .line_width = 1};
    /* So that the host's other attachments are not written with what no shader gave them. */
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDisable(GL_BLEND);
    lmb_gl_raster_write(&plain, has);
}
