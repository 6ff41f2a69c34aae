#include "gl/passes.h"

struct lmb_renderer {
    const lmb_context *context;
    GLuint vertex_array;
    lmb_gl_programs programs;
    lmb_gl_items items;
    lmb_gl_shadows shadows;
    lmb_gl_picture picture;
};

/* Also clears the driver's flags, of which it may hold one of each kind. */
static bool check_driver(lmb_error *error) {
    GLenum first = glGetError();
    for (int kind = 0; first != GL_NO_ERROR && kind < 8; kind++) glGetError();
    if (first == GL_OUT_OF_MEMORY) return LMB_FAIL(error, LMB_ERROR_MEMORY, "the OpenGL driver is out of memory");
    return first == GL_NO_ERROR || LMB_FAIL(error, LMB_ERROR_SYSTEM, "the OpenGL driver reported error 0x%04X", first);
}

static bool check_context(lmb_error *error) {
    int version = epoxy_gl_version();
    if (version == 0)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "no OpenGL context is current; lmb_headless_create makes one");
    return version >= (epoxy_is_desktop_gl() ? 33 : 30) ||
           LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "the current context is version %s; expected OpenGL 3.3 or ES 3.0",
                    (const char *)glGetString(GL_VERSION));
}

lmb_renderer *lmb_renderer_create(const lmb_renderer_desc *desc, lmb_error *error) {
    const lmb_context *context = desc ? desc->context : NULL;
    lmb_renderer *renderer = check_context(error) ? lmb_allocate(context, 1, sizeof *renderer, error) : NULL;
    if (!renderer) return NULL;
    check_driver(NULL); /* Whatever the host left is not ours. */
    renderer->context = renderer->programs.arena.context = context;
    glGenVertexArrays(1, &renderer->vertex_array);
    lmb_gl_shadows_init(&renderer->shadows);
    if (lmb_gl_items_init(&renderer->items, context, error) && check_driver(error)) return renderer;
    lmb_renderer_destroy(renderer);
    return NULL;
}

void lmb_renderer_destroy(lmb_renderer *renderer) {
    if (!renderer) return;
    lmb_gl_picture_destroy(&renderer->picture);
    lmb_gl_shadows_clear(&renderer->shadows);
    lmb_gl_items_clear(&renderer->items);
    lmb_gl_programs_clear(&renderer->programs);
    glDeleteVertexArrays(1, &renderer->vertex_array);
    lmb_free(renderer->context, renderer);
}

static bool is_finite(lmb_vec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }

static bool check_view(const lmb_view_desc *view, lmb_error *error) {
    lmb_vec3 sight = lmb_v3_sub(view->camera.target, view->camera.position);
    if (view->width == 0 || view->height == 0)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_view_desc.width and height are %ux%u; expected at least 1x1",
                        view->width, view->height);
    if (!lmb_bounds_is_empty(view->subject) && !is_finite(lmb_v3_sub(view->subject.max, view->subject.min)))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_view_desc.subject is not finite");
    if (!is_finite(sight) || (sight.x == 0 && sight.y == 0 && sight.z == 0))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_camera.position and target must be finite and apart");
    if (!(view->camera.field_of_view > 0 && view->camera.field_of_view < LMB_PI))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_camera.field_of_view is %g; expected radians between 0 and pi",
                        view->camera.field_of_view);
    return true;
}

bool lmb_renderer_capture(lmb_renderer *renderer, const lmb_stage *stage, const lmb_view_desc *view, uint8_t *pixels,
                          lmb_error *error) {
    if (!renderer || !stage || !view || !pixels)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_renderer_capture needs a renderer, a stage, a view and pixels");
    check_driver(NULL);
    if (!check_view(view, error) || !lmb_gl_picture_resize(&renderer->picture, view->width, view->height, error))
        return false;
    glBindVertexArray(renderer->vertex_array);
    const lmb_world *world = lmb_stage_world(stage);
    lmb_gl_studio studio = lmb_gl_studio_for(view, world);
    lmb_gl_frame frame = {&studio, &renderer->items, &renderer->programs, &renderer->shadows, error};
    if (!lmb_gl_items_collect(&renderer->items, stage, &studio, error) ||
        !lmb_gl_draw_frame(&frame, world, renderer->picture.samples) || !check_driver(error))
        return false;
    lmb_gl_picture_read(&renderer->picture, pixels);
    return check_driver(error);
}
