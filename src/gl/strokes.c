#include "gl/strokes.h"

#include "gl/raster_state.h"

enum { ATTRIBUTES = sizeof(lmb_gl_stroke) / sizeof(lmb_vec4) };

/* Any thinner, and a line would break up in a small picture. */
#define LEAST_FINENESS 0.7f

static void make_arrays(lmb_gl_strokes *strokes) {
    glGenVertexArrays(1, &strokes->vertex_array);
    glGenBuffers(1, &strokes->buffer);
    glBindVertexArray(strokes->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, strokes->buffer);
    for (GLuint slot = 0; slot < ATTRIBUTES; slot++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): as OpenGL takes it. */
        const void *offset = (const void *)(slot * sizeof(lmb_vec4));
        glVertexAttribPointer(slot, 4, GL_FLOAT, GL_FALSE, sizeof(lmb_gl_stroke), offset);
        glVertexAttribDivisor(slot, 1);
        glEnableVertexAttribArray(slot);
    }
}

void lmb_gl_strokes_clear(lmb_gl_strokes *strokes) {
    glDeleteVertexArrays(1, &strokes->vertex_array);
    glDeleteBuffers(1, &strokes->buffer);
}

bool lmb_gl_strokes_begin(lmb_gl_strokes *strokes, const lmb_gl_frame *frame, lmb_gl_target target) {
    strokes->frame = frame;
    strokes->target = target;
    strokes->fineness = lmb_max(lmb_gl_target_fineness(target), LEAST_FINENESS);
    glDisable(GL_CULL_FACE);
    return lmb_gl_program_use(frame->programs, LMB_GL_STROKE_SHADER, 0, frame->error);
}

void lmb_gl_strokes_end(lmb_gl_strokes *strokes) {
    if (strokes->count == 0) return;
    GLuint shared_array = (GLuint)lmb_gl_integer(GL_VERTEX_ARRAY_BINDING);
    if (!strokes->vertex_array) make_arrays(strokes);
    glBindVertexArray(strokes->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, strokes->buffer);
    glBufferData(GL_ARRAY_BUFFER, strokes->count * (GLsizeiptr)sizeof *strokes->batch, strokes->batch, GL_STREAM_DRAW);
    lmb_gl_pass_block pass = {.pixel_size = {2 / (float)strokes->target.width, 2 / (float)strokes->target.height}};
    for (int hidden = 1; hidden >= 0; hidden--) {
        pass.hidden = (float)hidden;
        lmb_gl_block_set(strokes->frame->programs, LMB_GL_PASS, &pass, sizeof pass);
        glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, strokes->count);
    }
    glBindVertexArray(shared_array);
    strokes->count = 0;
}

static float distance_ahead(const lmb_mat4 *to_clip, lmb_vec3 point) {
    const float *m = to_clip->m;
    return m[3] * point.x + m[7] * point.y + m[11] * point.z + m[15];
}

static float past_near_plane(const lmb_mat4 *to_clip, lmb_vec3 point) {
    return lmb_mat4_point(to_clip, point).z + distance_ahead(to_clip, point);
}

static lmb_vec4 in_picture(const lmb_gl_strokes *strokes, lmb_vec3 point, float radius) {
    const lmb_mat4 *to_clip = &strokes->frame->studio->to_overlay_clip;
    lmb_vec3 seen = lmb_v3_scale(lmb_mat4_point(to_clip, point), 1 / distance_ahead(to_clip, point));
    return (lmb_vec4){seen.x * (float)strokes->target.width / 2, seen.y * (float)strokes->target.height / 2,
                      lmb_max(seen.z, -1), radius * strokes->fineness};
}

void lmb_gl_stroke_taper(lmb_gl_strokes *strokes, const lmb_gl_pen *pen, lmb_vec3 from, lmb_vec3 to, float from_radius,
                         float to_radius) {
    const lmb_mat4 *to_clip = &strokes->frame->studio->to_overlay_clip;
    float start = past_near_plane(to_clip, from), end = past_near_plane(to_clip, to);
    if ((start <= 0 && end <= 0) || !isfinite(start + end)) return;
    if (start < 0 || end < 0)
        *(start < 0 ? &from : &to) = lmb_v3_add_scaled(from, lmb_v3_sub(to, from), start / (start - end));
    lmb_gl_stroke *stroke = &strokes->batch[strokes->count++];
    *stroke = (lmb_gl_stroke){in_picture(strokes, from, from_radius), in_picture(strokes, to, to_radius), *pen};
    stroke->pen.rim *= strokes->fineness;
    if (strokes->count == LMB_GL_STROKE_BATCH) lmb_gl_strokes_end(strokes);
}

float lmb_gl_stroke_size(const lmb_gl_strokes *strokes, lmb_vec3 place, float length) {
    const lmb_mat4 *to_clip = &strokes->frame->studio->to_clip;
    float zoom = lmb_v3_length(lmb_v3(to_clip->m[1], to_clip->m[5], to_clip->m[9]));
    float pixels = length * zoom * (float)strokes->target.height / (2 * lmb_max(distance_ahead(to_clip, place), 1e-6f));
    return pixels / strokes->fineness;
}
