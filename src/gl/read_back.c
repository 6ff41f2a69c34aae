/* Reads deformed vertices back by transform feedback. OpenGL ES 3.0 records only runs of vertices, so each section
 * draws the run that its vertices lie in, and the shader says which of them are its own. */
#include "gl/renderer.h"

#include <string.h>

typedef struct fed_vertex {
    lmb_vec3 position, normal;
    lmb_vec4 tangent;
    float in_section;
} fed_vertex;

typedef struct stream {
    const char *name;
    float *data;
    size_t stride, size, offset_in_fed;
    uint32_t feature;
} stream;

static bool resolve(const lmb_vertices *part, stream streams[LMB_GL_CHANNELS], lmb_error *error) {
    for (int channel = 0; channel < LMB_GL_CHANNELS; channel++) {
        stream *out = &streams[channel];
        if (!out->data) continue;
        if (!lmb_gl_part_has(part, channel))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "out.%ss is set, but the part has none", out->name);
        if (!out->stride) out->stride = out->size;
        if (out->stride < out->size || out->stride % sizeof(float))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "out.%s_stride is %zu; expected a multiple of 4, from %zu up",
                            out->name, out->stride, out->size);
    }
    return true;
}

static bool read_section(const lmb_gl_item *item, uint32_t index, uint32_t first, uint32_t count,
                         const stream streams[LMB_GL_CHANNELS], lmb_error *error) {
    if (!count) return true;
    lmb_gl_pose_bind(&item->pose, index);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, (GLint)first, (GLsizei)count);
    glEndTransformFeedback();
    const fed_vertex *fed =
        glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)(count * sizeof *fed), GL_MAP_READ_BIT);
    if (!fed) return LMB_FAIL(error, LMB_ERROR_SYSTEM, "the OpenGL driver could not read vertices back");
    for (const stream *out = streams; out < streams + LMB_GL_CHANNELS; out++)
        for (size_t vertex = 0; out->data && vertex < count; vertex++)
            if (fed[vertex].in_section != 0)
                memcpy((char *)out->data + (first + vertex) * out->stride,
                       (const char *)&fed[vertex] + out->offset_in_fed, out->size);
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    return true;
}

static bool read_sections(const lmb_gl_item *item, uint32_t count, const stream streams[LMB_GL_CHANNELS],
                          lmb_error *error) {
    const lmb_gl_skin *skin = item->pose.skin;
    if (!skin) return read_section(item, 0, 0, count, streams, error);
    for (uint32_t index = 0; index < skin->section_count; index++) {
        const lmb_gl_section *section = &skin->sections[index];
        if (!read_section(item, index, section->first_vertex, section->end_vertex - section->first_vertex, streams,
                          error))
            return false;
    }
    return true;
}

static bool read_part(lmb_renderer *renderer, const lmb_stage *stage, const lmb_vertices *part,
                      const stream streams[LMB_GL_CHANNELS], lmb_error *error) {
    uint32_t features = 0;
    for (int channel = 0; channel < LMB_GL_CHANNELS; channel++)
        if (streams[channel].data) features |= streams[channel].feature;
    lmb_gl_item item;
    /* One variant serves whichever streams are asked for. */
    if (!lmb_gl_items_single(&renderer->items, stage, part, features, &item, error) ||
        !lmb_gl_item_use(&item, &renderer->programs, LMB_GL_FEEDBACK_SHADER, LMB_GL_NORMALS | LMB_GL_TANGENTS, error))
        return false;
    lmb_gl_blocks_zero(&renderer->programs);
    lmb_gl_item_bind(&item);
    /* Nothing is drawn into it, but every draw call needs a complete framebuffer. */
    lmb_gl_target_bind(renderer->shadows.depth.target);
    glEnable(GL_RASTERIZER_DISCARD);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(part->count * sizeof(fed_vertex)), NULL, GL_STREAM_READ);
    bool done = read_sections(&item, part->count, streams, error);
    glDeleteBuffers(1, &buffer);
    return done;
}

bool lmb_renderer_read_vertices(lmb_renderer *renderer, const lmb_stage *stage, lmb_actor_id actor, int part,
                                const lmb_vertex_streams *out, lmb_error *error) {
    if (!renderer || !stage || !out)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_renderer_read_vertices needs a renderer, a stage and streams");
    const lmb_vertices *vertices = lmb_actor_vertices(stage, actor, part);
    if (!vertices)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the stage has no such actor, or it has no part %d", part);
    stream streams[LMB_GL_CHANNELS] = {
        {"position", out->positions, out->position_stride, sizeof(lmb_vec3), offsetof(fed_vertex, position), 0},
        {"normal", out->normals, out->normal_stride, sizeof(lmb_vec3), offsetof(fed_vertex, normal), LMB_GL_NORMALS},
        {"tangent", out->tangents, out->tangent_stride, sizeof(lmb_vec4), offsetof(fed_vertex, tangent),
         LMB_GL_TANGENTS}};
    if (!vertices->count) return true;
    if (!resolve(vertices, streams, error)) return false;
    renderer->items.body = lmb_actor_body(stage, actor, part);
    lmb_gl_enter(renderer);
    return lmb_gl_leave(renderer, read_part(renderer, stage, vertices, streams, error), error);
}
