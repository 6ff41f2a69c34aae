#include "shots.h"

#include <epoxy/egl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static lmb_error error;

/* First, and in a process of its own, because EGL looks for its drivers only once. */
TEST(without_a_driver_the_error_names_the_packages) {
    pid_t child = fork();
    if (child == 0) {
        setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "", 1);
        bool refused = !lmb_headless_create(NULL, &error) && error.code == LMB_ERROR_UNSUPPORTED;
        _exit(refused && strstr(error.message, "libegl-mesa0") ? 0 : 1);
    }
    int status = -1;
    expect(waitpid(child, &status, 0) == child && status == 0);
}

TEST(a_renderer_needs_a_current_context) {
    lmb_headless *headless = lmb_headless_create(NULL, &error);
    expect_ok(headless, &error);
    lmb_headless_destroy(headless);
    expect_error(lmb_renderer_create(NULL, &error), &error, LMB_ERROR_ARGUMENT, "no OpenGL context is current");
}

/* Between them, its parts turn every feature of the shaders on and off. */
static lmb_stage *stage_of_everything(void) {
    lmb_stage *stage = new_stage();
    lmb_material material = matte(0.9f, 0.7f, 0.4f);
    material.alpha_mode = LMB_ALPHA_BLEND;
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++)
        material.textures[role] = texture_of(2, 1, (uint8_t[]){100, 150, 230, 255, 160, 110, 240, 160});
    put_ball(stage, lmb_v3(0, 0, 0.5f), 0.5f, material);
    lmb_mesh_desc card = card_desc();
    card.attributes[LMB_COLOR] = card.attributes[LMB_TANGENT];
    card.attributes[LMB_NORMAL].data = card.attributes[LMB_TANGENT].data = NULL;
    put_desc(stage, &card, material);
    card.topology = LMB_POINTS;
    put_desc(stage, &card, matte(1, 1, 1));
    put_collider(stage, (lmb_collider_desc){LMB_COLLIDER_SPHERE, {0.7f, -0.7f, 0.7f}, .radius = 0.3f});
    return stage;
}

TEST(opengl_es_in_a_hosts_context_draws_the_same_picture) {
    static shot desktop, embedded;
    open_renderer(NULL);
    expect(epoxy_is_desktop_gl());
    lmb_stage *stage = stage_of_everything();
    lmb_view_desc view = framed_view(front_view().subject);
    view.overlays = LMB_OVERLAY_WIREFRAME | LMB_OVERLAY_COLLIDERS;
    take(stage, view, &desktop);
    EGLDisplay display = eglGetCurrentDisplay();
    close_renderer(NULL);

    expect(eglBindAPI(EGL_OPENGL_ES_API));
    EGLContext host = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                       (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    expect(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, host) && !epoxy_is_desktop_gl());
    lmb_renderer *renderer = lmb_renderer_create(NULL, &error);
    expect_ok(renderer, &error);
    take_with(renderer, stage, view, &embedded);
    expect_between(count_differences(&desktop, &embedded, 2), 0, 60); /* The two draw points by different rules. */
    lmb_renderer_destroy(renderer);
    lmb_stage_destroy(stage);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_driver_the_error_names_the_packages),
        cmocka_unit_test(a_renderer_needs_a_current_context),
        cmocka_unit_test(opengl_es_in_a_hosts_context_draws_the_same_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
