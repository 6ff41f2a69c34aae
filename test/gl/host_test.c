#include "host.h"
#include "rigs.h"
#include "support/watch.h"

#include <epoxy/egl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEFT = 9, BOTTOM = 5, SIDE = SHOT_SIDE + 16 };

typedef struct host {
    EGLContext context;
    EGLSurface window;
    lmb_stage *stage;
    lmb_view_desc view;
} host;

typedef enum profile { CORE, COMPATIBILITY, EMBEDDED } profile;

static lmb_error error;
static EGLDisplay display;
static shot wanted, seen;
static state_record before;

/* Faces that hide each other, a texture, a cutout and points. It is unlit, since each context compiles it afresh. */
static lmb_stage *small_stage(void) {
    lmb_stage *stage = new_stage();
    lmb_material material = unlit(1, 0.8f, 0.6f);
    put_ball(stage, lmb_v3(0, 0, 0.2f), 0.5f, material);
    lmb_mesh_desc card = card_desc();
    card.topology = LMB_POINTS;
    put_desc(stage, &card, material);
    material.alpha_mode = LMB_ALPHA_MASK;
    material.textures[LMB_TEXTURE_COLOR] =
        texture_of(1, 3, (uint8_t[]){9, 150, 230, 255, 160, 2, 40, 20, 0, 255, 0, 255});
    put_card(stage, 0, material);
    put_collider(stage, (lmb_collider_desc){.position.y = -1});
    return stage;
}

static host open_host(profile kind, EGLint color_space) {
    open_renderer(NULL);
    display = eglGetCurrentDisplay();
    host opened = {.stage = small_stage(), .view = framed_view(front_view().subject)};
    close_renderer(NULL);

    EGLConfig config;
    EGLint found = 0,
           mask = kind == CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    const EGLint needs[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT | EGL_OPENGL_ES3_BIT, EGL_ALPHA_SIZE, 8,
        EGL_NONE};
    const EGLint desktop[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK, mask, EGL_NONE};
    const EGLint embedded[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    expect(eglBindAPI(kind == EMBEDDED ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    expect(eglChooseConfig(display, needs, &config, 1, &found) && found);
    opened.context = eglCreateContext(display, config, EGL_NO_CONTEXT, kind == EMBEDDED ? embedded : desktop);
    opened.window = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_GL_COLORSPACE, color_space, EGL_NONE});
    expect(opened.context && opened.window && eglMakeCurrent(display, opened.window, opened.window, opened.context));
    glViewport(LEFT, BOTTOM, 3, 3);
    return opened;
}

static void close_host(const host *opened) {
    lmb_stage_destroy(opened->stage);
    glEndTransformFeedback(); /* Mesa leaks the program of one that is still under way. */
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroySurface(display, opened->window);
    eglDestroyContext(display, opened->context);
}

static GLuint new_framebuffer(GLenum format, GLsizei samples) {
    GLuint framebuffer, buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIDE, SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffer);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
    return framebuffer;
}

/* The picture must be at the viewport's corner, with nothing round it. */
static void expect_shown(GLuint framebuffer) {
    static uint8_t all[SIDE][SIDE][4];
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, all);
    int opaque = 0;
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) opaque += all[pixel / SIDE][pixel % SIDE][3] == 255;
    assert_int_equal(opaque, SHOT_SIDE * SHOT_SIDE);
    for (int row = 0; row < SHOT_SIDE; row++)
        memcpy(seen.pixels[SHOT_SIDE - 1 - row], all[BOTTOM + row][LEFT], sizeof *seen.pixels);
    assert_int_equal(count_differences(&wanted, &seen, 1), 0);
}

static void check_framebuffers(profile kind) {
    host opened = open_host(kind, EGL_GL_COLORSPACE_SRGB);
    lmb_renderer *renderer = new_renderer(0, 0);
    take_with(renderer, opened.stage, opened.view, &wanted);
    glClear(GL_COLOR_BUFFER_BIT);
    expect_ok(lmb_renderer_draw(renderer, opened.stage, &opened.view, &error), &error);
    expect_shown(0);
    for (int variant = 0; variant < 4; variant++) {
        GLenum format = variant & 1 ? GL_SRGB8_ALPHA8 : GL_RGBA8;
        GLuint resolved = new_framebuffer(format, 0);
        new_framebuffer(format, variant & 2 ? 4 : 0);
        expect_ok(lmb_renderer_draw(renderer, opened.stage, &opened.view, &error), &error);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
        glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        expect_shown(resolved);
    }
    lmb_renderer_destroy(renderer);
    close_host(&opened);
}

TEST(drawing_gives_the_captured_colours_in_any_framebuffer) {
    check_framebuffers(CORE);
    check_framebuffers(EMBEDDED);
}

static void check_upset_state(profile kind) {
    host opened = open_host(kind, EGL_GL_COLORSPACE_LINEAR);
    opened.view.overlays = LMB_OVERLAY_WIREFRAME | LMB_OVERLAY_COLLIDERS;
    lmb_renderer *renderer = new_renderer(0, 0);
    take_with(renderer, opened.stage, opened.view, &wanted);
    lmb_renderer_destroy(renderer);
    new_framebuffer(GL_RGBA8, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    upset_state();
    record_state(&before);

    renderer = new_renderer(0, 0);
    glEnable(0); /* The host's own mistake. */
    take_with(renderer, opened.stage, opened.view, &seen);
    assert_int_equal(count_differences(&wanted, &seen, 0), 0);
    expect_ok(lmb_renderer_draw(renderer, opened.stage, &opened.view, &error), &error);
    expect_state(&before);
    opened.view.width = opened.view.height = 1 << 30;
    expect_error(lmb_renderer_draw(renderer, opened.stage, &opened.view, &error), &error, LMB_ERROR_LIMIT, "limit");
    lmb_renderer_destroy(renderer);
    expect_state(&before);
    expect_shown(0);
    close_host(&opened);
}

TEST(whatever_state_the_host_left_the_picture_and_the_state_are_the_same) {
    for (profile kind = CORE; kind <= EMBEDDED; kind++) check_upset_state(kind);
}

static void check_buffer_calls(profile kind) {
    host opened = open_host(kind, EGL_GL_COLORSPACE_LINEAR);
    rig tube = new_rig((rig_desc){.rings = 6, .joints = 6, .morphs = swelling()});
    pose_at_random(&tube, &(uint64_t){1}, 0.2f);
    set_weight(&tube, 0.7f);
    opened.view.overlays = LMB_OVERLAY_WIREFRAME | LMB_OVERLAY_SKELETON;
    opened.view.ground = false;
    lmb_renderer *renderer = new_renderer(3, 3);
    take_with(renderer, tube.stage, opened.view, &wanted);
    lmb_renderer_destroy(renderer);
    upset_state();
    record_state(&before);

    const lmb_node_id all = {0};
    renderer = new_renderer(3, 3);
    expect_ok(lmb_renderer_create_buffers(renderer, tube.graph, all, &error), &error);
    expect_ok(lmb_renderer_update_buffers(renderer, tube.graph, all, &error), &error);
    expect_ok(lmb_renderer_update_mesh(renderer, tube.mesh, &error), &error);
    expect_gpu_matches_cpu(renderer, tube.stage, tube.actor);
    expect_ok(lmb_renderer_release_redundant(renderer, tube.graph, all, &error), &error);
    take_with(renderer, tube.stage, opened.view, &seen);
    assert_int_equal(count_differences(&wanted, &seen, 0), 0);
    lmb_renderer_delete_buffers(renderer, tube.graph, all);
    expect_state(&before);
    lmb_renderer_destroy(renderer);
    lmb_stage_destroy(tube.stage);
    close_host(&opened);
}

TEST(buffers_and_shader_skinning_leave_the_hosts_state_alone_too) { check_buffer_calls(EMBEDDED); }

static void check_liquids(profile kind) {
    host opened = open_host(kind, EGL_GL_COLORSPACE_LINEAR);
    lmb_stage *stage = new_stage();
    lmb_vec4 balls[] = {{-0.4f, 0.4f, 0, 0.3f}, {0.4f, 0.4f, 0, 0.3f}};
    lmb_waves sea = lmb_waves_sea(2);
    put_droplets(stage, (lmb_droplets_desc){.balls = balls, .count = 2}, unlit(1, 1, 1), true);
    put_droplets(stage, (lmb_droplets_desc){.balls = &(lmb_vec4){0, -0.5f, 0, 0.2f}, .count = 1}, unlit(1, 1, 1),
                 false);
    put_shape(stage, (lmb_shape_desc){.columns = 8, .rows = 8}, unlit(0, 0, 1),
              (lmb_actor_desc){.waves = &sea, .deform_in_shader = true});
    opened.view.ground = false;
    lmb_renderer *renderer = new_renderer(0, 0);
    take_with(renderer, stage, opened.view, &wanted);
    expect_near_vec3(color_at(&wanted, lmb_v3(0.4f, 0.4f, 0)), lmb_v3(255, 255, 255), 0);
    upset_state();
    record_state(&before);
    take_with(renderer, stage, opened.view, &seen);
    assert_int_equal(count_differences(&wanted, &seen, 0), 0);
    expect_state(&before);
    lmb_renderer_destroy(renderer);
    lmb_stage_destroy(stage);
    close_host(&opened);
}

TEST(droplets_and_waves_leave_the_hosts_state_alone_too) { check_liquids(CORE); }

/* First, and in a process of its own, because Mesa reads these only once. Other drivers ignore them. */
TEST(the_same_holds_in_the_oldest_contexts) {
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
        setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1);
        setenv("MESA_EXTENSION_OVERRIDE",
               "-GL_ARB_transform_feedback2 -GL_ARB_viewport_array -GL_ARB_draw_buffers_blend -GL_ARB_clip_control "
               "-GL_ARB_sample_shading",
               1);
        check_upset_state(CORE);
        check_upset_state(EMBEDDED);
        check_buffer_calls(CORE);
        check_liquids(EMBEDDED);
        _exit(0);
    }
    int status = -1;
    expect(waitpid(child, &status, 0) == child && status == 0);
}

static bool draw_in_context(const lmb_context *context, void *data, lmb_error *failure) {
    const host *opened = data;
    lmb_renderer *renderer = lmb_renderer_create(&(lmb_renderer_desc){.context = context}, failure);
    bool drawn = renderer && lmb_renderer_draw(renderer, opened->stage, &opened->view, failure);
    lmb_renderer_destroy(renderer);
    expect_state(&before);
    return drawn;
}

TEST(a_failure_part_way_through_a_frame_gives_the_state_back) {
    host opened = open_host(CORE, EGL_GL_COLORSPACE_LINEAR);
    upset_state();
    record_state(&before);
    expect_survives_each_refusal(draw_in_context, &opened);
    close_host(&opened);
}

TEST(drawing_needs_somewhere_to_draw) {
    host opened = open_host(CORE, EGL_GL_COLORSPACE_LINEAR);
    lmb_renderer *renderer = new_renderer(0, 0);
    expect(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, opened.context));
    expect_error(lmb_renderer_draw(renderer, opened.stage, &opened.view, &error), &error, LMB_ERROR_ARGUMENT,
                 "no window");
    new_framebuffer(GL_DEPTH_COMPONENT16, 0);
    expect_error(lmb_renderer_draw(renderer, opened.stage, &opened.view, &error), &error, LMB_ERROR_ARGUMENT,
                 "incomplete");
    lmb_renderer_destroy(renderer);
    close_host(&opened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_holds_in_the_oldest_contexts),
        cmocka_unit_test(drawing_gives_the_captured_colours_in_any_framebuffer),
        cmocka_unit_test(whatever_state_the_host_left_the_picture_and_the_state_are_the_same),
        cmocka_unit_test(buffers_and_shader_skinning_leave_the_hosts_state_alone_too),
        cmocka_unit_test(droplets_and_waves_leave_the_hosts_state_alone_too),
        cmocka_unit_test(a_failure_part_way_through_a_frame_gives_the_state_back),
        cmocka_unit_test(drawing_needs_somewhere_to_draw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
