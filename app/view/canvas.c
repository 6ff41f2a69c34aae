#include "canvas.h"

#include <limber/support.h>

#include <epoxy/gl.h>
#include <stdlib.h>

/* In pixels. Each corner of a shape's quad carries the whole shape, so one draw call does them all. */
typedef struct canvas_vertex {
    float x, y, radius; /* Of a box's corners or, if negative, of a stroke. */
    float box[4];       /* Two opposite corners, or a stroke's ends. */
    uint8_t ink[4];
} canvas_vertex;

static const char VERTEX_SHADER[] = "layout(location = 0) in vec3 corner;\n"
                                    "layout(location = 1) in vec4 corner_box;\n"
                                    "layout(location = 2) in vec4 corner_ink;\n"
                                    "uniform vec2 size;\n"
                                    "out vec3 at;\n"
                                    "flat out vec4 box, ink;\n"
                                    "void main() {\n"
                                    "    at = corner, box = corner_box, ink = corner_ink;\n"
                                    "    gl_Position = vec4((corner.xy / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);\n"
                                    "}\n";

static const char FRAGMENT_SHADER[] =
    "precision highp float;\n"
    "in vec3 at;\n"
    "flat in vec4 box, ink;\n"
    "out vec4 result;\n"
    "float covered() {\n"
    "    vec2 low = at.xy - box.xy, high = box.zw - at.xy, side = box.zw - box.xy;\n"
    "    if (at.z > 0.0) return at.z + 0.5 - length(max(at.z - min(low, high), 0.0));\n"
    "    float along = clamp(dot(low, side) / max(dot(side, side), 1e-6), 0.0, 1.0);\n"
    "    if (at.z < 0.0) return 0.5 - at.z - length(low - along * side);\n"
    "    vec2 share = min(low, 0.5) + min(high, 0.5);\n"
    "    return share.x * share.y;\n"
    "}\n"
    "void main() { result = vec4(ink.rgb, ink.a * clamp(covered(), 0.0, 1.0)); }\n";

static void attach(GLuint program, GLenum stage, const char *body) {
    const char *source[] = {epoxy_is_desktop_gl() ? "#version 330 core\n" : "#version 300 es\n", body};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void set_attribute(GLuint index, GLint size, GLenum type, size_t offset) {
    glEnableVertexAttribArray(index);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer. */
    glVertexAttribPointer(index, size, type, type != GL_FLOAT, sizeof(canvas_vertex), (const void *)offset);
}

bool open_canvas(canvas *c, lmb_error *error) {
    c->program = glCreateProgram();
    attach(c->program, GL_VERTEX_SHADER, VERTEX_SHADER);
    attach(c->program, GL_FRAGMENT_SHADER, FRAGMENT_SHADER);
    glLinkProgram(c->program);
    glGenVertexArrays(1, &c->vertex_array);
    glGenBuffers(1, &c->buffer);
    glBindVertexArray(c->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, c->buffer);
    set_attribute(0, 3, GL_FLOAT, offsetof(canvas_vertex, x));
    set_attribute(1, 4, GL_FLOAT, offsetof(canvas_vertex, box));
    set_attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(canvas_vertex, ink));
    GLint linked;
    char log[512] = "";
    glGetProgramiv(c->program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(c->program, sizeof log, NULL, log);
    return linked || LMB_FAIL(error, LMB_ERROR_SYSTEM, "the OpenGL driver refused the panel's shader: %s", log);
}

void close_canvas(canvas *c) {
    free(c->vertices);
    if (!c->program) return;
    glDeleteProgram(c->program);
    glDeleteVertexArrays(1, &c->vertex_array);
    glDeleteBuffers(1, &c->buffer);
}

void begin_canvas(canvas *c) {
    c->count = 0;
    c->recording = true;
}

void finish_canvas(canvas *c) {
    c->recording = false;
    glViewport(0, 0, c->width, c->height);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE);
    glUseProgram(c->program);
    glUniform2f(glGetUniformLocation(c->program, "size"), (float)c->width, (float)c->height);
    glBindVertexArray(c->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, c->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(c->count * sizeof *c->vertices), c->vertices, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)c->count);
    glDisable(GL_BLEND);
}

rect overlap(rect a, rect b) {
    float x = lmb_max(a.x, b.x), y = lmb_max(a.y, b.y);
    return (rect){x, y, lmb_min(a.x + a.width, b.x + b.width) - x, lmb_min(a.y + a.height, b.y + b.height) - y};
}

static bool make_room(canvas *c, size_t count) {
    if (c->count + count <= c->capacity) return true;
    size_t capacity = 2 * (c->count + count);
    canvas_vertex *grown = realloc(c->vertices, capacity * sizeof *grown);
    if (!grown) return false;
    c->vertices = grown;
    c->capacity = capacity;
    return true;
}

static void add_shape(canvas *c, rect extent, lmb_vec4 box, float radius, color ink) {
    static const int corners[6] = {0, 1, 2, 2, 1, 3};
    rect seen = overlap(extent, c->clip);
    if (!c->recording || !(seen.width > 0 && seen.height > 0) || !make_room(c, 6)) return;
    float s = c->scale;
    canvas_vertex vertex = {.radius = s * radius,
                            .box = {s * box.x, s * box.y, s * box.z, s * box.w},
                            .ink = {(uint8_t)(ink >> 24), (uint8_t)(ink >> 16), (uint8_t)(ink >> 8), (uint8_t)ink}};
    for (int i = 0; i < 6; i++) {
        vertex.x = corners[i] & 1 ? ceilf(s * (seen.x + seen.width)) : floorf(s * seen.x);
        vertex.y = corners[i] & 2 ? ceilf(s * (seen.y + seen.height)) : floorf(s * seen.y);
        c->vertices[c->count++] = vertex;
    }
}

void fill(canvas *c, rect area, float corner_radius, color ink) {
    add_shape(c, area, (lmb_vec4){area.x, area.y, area.x + area.width, area.y + area.height},
              lmb_min(corner_radius, lmb_min(area.width, area.height) / 2), ink);
}

void stroke(canvas *c, float x0, float y0, float x1, float y1, float thickness, color ink) {
    rect span = {lmb_min(x0, x1), lmb_min(y0, y1), fabsf(x1 - x0), fabsf(y1 - y0)};
    add_shape(c, inset(span, -thickness / 2, -thickness / 2), (lmb_vec4){x0, y0, x1, y1}, -thickness / 2, ink);
}

void fill_disc(canvas *c, float x, float y, float radius, color ink) {
    fill(c, (rect){x - radius, y - radius, 2 * radius, 2 * radius}, radius, ink);
}
