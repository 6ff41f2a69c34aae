/* limber feeding a host's own GL buffers. The shader, the vertex layout and the drawing are the host's; a skinner
 * writes each arm of a sea anemone straight into the mapped buffer. Usage: limber-buffers [OUT.png] */
#include "still.h"

#include <epoxy/gl.h>
#include <stddef.h>

enum { AROUND = 24, ALONG = 48, VERTICES = AROUND * (ALONG + 1), INDICES = 6 * AROUND * ALONG, JOINTS = 13, ARMS = 21 };

typedef struct vertex {
    lmb_vec3 position;
    uint8_t color[4]; /* The host's own: limber leaves the bytes between its values alone. */
    lmb_vec3 normal;
} vertex;

static lmb_error error;
static uint16_t indices[INDICES];
static vertex rest[VERTICES];

/* A tapering tube, 1 high, whose rings are each shared between two joints. */
static lmb_skinner *make_arm(void) {
    static uint16_t bones[VERTICES][2];
    static float weights[VERTICES][2];
    for (int v = 0, count = 0; v < VERTICES; v++) {
        int ring = v / AROUND, next = ring * AROUND + (v + 1) % AROUND;
        float height = sinf((float)(LMB_PI / 2 * ring / ALONG)), angle = (float)(2 * LMB_PI * v / AROUND);
        lmb_vec3 out = lmb_v3(sinf(angle), 0, cosf(angle));
        float radius = 0.075f * sqrtf(1 - height), along = height * (JOINTS - 1);
        rest[v] = (vertex){lmb_v3_add_scaled(lmb_v3(0, height, 0), out, radius),
                           {(uint8_t)(110 + 145 * height), (uint8_t)(40 + 150 * height * height), 140, 255},
                           out};
        uint16_t below = (uint16_t)lmb_min(along, JOINTS - 2);
        bones[v][0] = below, bones[v][1] = (uint16_t)(below + 1);
        weights[v][1] = along - (float)below, weights[v][0] = 1 - weights[v][1];
        int quad[6] = {v, next, next + AROUND, v, next + AROUND, v + AROUND};
        for (int corner = 0; corner < 6 && ring < ALONG; corner++) indices[count++] = (uint16_t)quad[corner];
    }
    return lmb_skinner_create(&(lmb_skinner_desc){.vertex_count = VERTICES,
                                                  .positions = {.data = &rest->position, .stride = sizeof(vertex)},
                                                  .normals = {.data = &rest->normal, .stride = sizeof(vertex)},
                                                  .bone_indices = {.data = bones, .type = LMB_U16, .components = 2},
                                                  .bone_weights = {.data = weights, .components = 2}},
                              &error);
}

/* Each matrix is a joint's transform × its inverse bind, which here only moves it down to the origin. */
static void pose_arm(int arm, lmb_mat4 joints[JOINTS]) {
    float spread = sqrtf((float)arm / ARMS);
    lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 2.4f * (float)arm);
    lmb_vec3 place = lmb_quat_rotate(turn, lmb_v3(0, 0, 0.22f * spread));
    for (int joint = 0; joint < JOINTS; joint++) {
        float height = (float)joint / (JOINTS - 1),
              bend = 0.2f * spread + 0.3f * height * sinf(7 * height + (float)arm);
        lmb_vec3 step = lmb_quat_rotate(turn, lmb_v3(0, 0.5f / (JOINTS - 1), 0));
        turn = lmb_quat_mul(turn, lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), bend));
        if (joint > 0)
            place = lmb_v3_add(place, lmb_v3_add(step, lmb_quat_rotate(turn, lmb_v3(0, 0.5f / (JOINTS - 1), 0))));
        lmb_vec3 origin = lmb_v3_sub(place, lmb_quat_rotate(turn, lmb_v3(0, height, 0)));
        joints[joint] = lmb_mat4_from_transform(&(lmb_transform){origin, turn, {1, 1, 1}});
    }
}

static void add_shader(GLuint program, GLenum stage, const char *text) {
    const char *version = epoxy_is_desktop_gl() ? "#version 330 core\n" : "#version 300 es\nprecision highp float;\n";
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){version, text}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void use_program(void) {
    GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER,
               "layout(location = 0) in vec3 position;\n"
               "layout(location = 1) in vec3 color;\n"
               "layout(location = 2) in vec3 normal;\n"
               "out vec3 shade;\n"
               "void main() {\n"
               "    shade = color * (0.7 + 0.4 * dot(normalize(normal), vec3(-0.48, 0.64, 0.6)));\n"
               "    vec3 seen = mat3(1, 0, 0, 0, 0.94, 0.34, 0, -0.34, 0.94) * position;\n"
               "    gl_Position = vec4(seen.x * 0.9 - 0.08, seen.y * 1.2 - 0.48, seen.z * -0.5, 1);\n"
               "}\n");
    add_shader(program, GL_FRAGMENT_SHADER,
               "in vec3 shade;\nout vec4 pixel;\nvoid main() { pixel = vec4(shade, 1); }\n");
    glLinkProgram(program);
    glUseProgram(program);
}

static void bind_buffers(void) {
    GLuint array, buffers[2];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, sizeof rest, rest, GL_DYNAMIC_DRAW);
    /* NOLINTBEGIN(performance-no-int-to-ptr): as OpenGL takes offsets. */
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)offsetof(vertex, position));
    glVertexAttribPointer(1, 3, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(vertex), (void *)offsetof(vertex, color));
    glVertexAttribPointer(2, 3, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)offsetof(vertex, normal));
    /* NOLINTEND(performance-no-int-to-ptr) */
    for (GLuint slot = 0; slot < 3; slot++) glEnableVertexAttribArray(slot);
}

/* In place of a window. */
static void bind_framebuffer(void) {
    GLuint framebuffer, buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int depth = 0; depth < 2; depth++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[depth]);
        glRenderbufferStorage(GL_RENDERBUFFER, depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, STILL_WIDTH, STILL_HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  buffers[depth]);
    }
    glViewport(0, 0, STILL_WIDTH, STILL_HEIGHT);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.05f, 0.14f, 0.22f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void draw_arm(const lmb_skinner *skinner, int arm) {
    lmb_mat4 joints[JOINTS];
    pose_arm(arm, joints);
    vertex *mapped = glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof rest, GL_MAP_WRITE_BIT);
    require(mapped, &(lmb_error){.message = "the driver could not map the vertex buffer"});
    lmb_skin_job job = {.joints = joints,
                        .joint_count = JOINTS,
                        .out = {.positions = &mapped->position.x,
                                .normals = &mapped->normal.x,
                                .position_stride = sizeof(vertex),
                                .normal_stride = sizeof(vertex)}};
    require(lmb_skinner_apply(skinner, &job, &error), &error);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glDrawElements(GL_TRIANGLES, INDICES, GL_UNSIGNED_SHORT, NULL);
}

int main(int argc, char **argv) {
    static uint8_t pixels[STILL_HEIGHT][STILL_WIDTH * 4];
    lmb_skinner *skinner = make_arm();
    lmb_headless *headless = skinner ? lmb_headless_create(NULL, &error) : NULL;
    require(headless, &error);
    use_program();
    bind_buffers();
    bind_framebuffer();
    for (int arm = 0; arm < ARMS; arm++) draw_arm(skinner, arm);
    for (int row = 0; row < STILL_HEIGHT; row++)
        glReadPixels(0, row, STILL_WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels[STILL_HEIGHT - 1 - row]);
    save_pixels((const uint8_t *)pixels, argc > 1 ? argv[1] : "buffers.png");
    lmb_headless_destroy(headless); /* With every GL object. */
    lmb_skinner_destroy(skinner);
    return 0;
}
