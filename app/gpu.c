/* The GL context and the solver that --gpu asks for. */
#include "gl_window.h"
#include "input.h"

#ifdef LIMBER_WITH_GL

/* Pictures are drawn off the screen, so the window's size does not matter. `error` holds why EGL would not do. */
static bool open_hidden_window(input *in, lmb_error *error) {
    lmb_error second;
#ifdef LIMBER_WITH_GLFW
    in->hidden_window = open_gl_window(64, 64, &second);
#else
    lmb_error_set(&second, LMB_ERROR_UNSUPPORTED, "this build lacks GLFW (libglfw3-dev on Debian)");
#endif
    return in->hidden_window ||
           LMB_FAIL(error, error->code, "%s. A hidden window would do, but %s", error->message, second.message);
}

bool need_gl_context(input *in, lmb_error *error) {
    if (in->headless || in->hidden_window || in->given->command == VIEW) return true;
    in->headless = lmb_headless_create(in->context, error);
    return in->headless || (error->code == LMB_ERROR_UNSUPPORTED && open_hidden_window(in, error));
}

static bool make_solver(input *in, lmb_error *error) {
    if (!need_gl_context(in, error)) return false;
    in->compute = lmb_compute_create(&(lmb_compute_desc){in->context, .read_back = in->given->command == BAKE}, error);
    in->scene.stage.world.offload = lmb_compute_offload(in->compute);
    if (in->compute || error->code != LMB_ERROR_UNSUPPORTED) return in->compute != NULL;
    lmb_warn(in->context, "soft bodies stay on the CPU: %s", error->message);
    return true;
}

void close_gpu(input *in) {
    lmb_compute_destroy(in->compute);
    lmb_headless_destroy(in->headless);
#ifdef LIMBER_WITH_GLFW
    close_gl_window(in->hidden_window);
#endif
}

#else

static bool make_solver(input *in, lmb_error *error) {
    (void)in;
    return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "this limber was built without limber-gl");
}

void close_gpu(input *in) { (void)in; }

#endif

bool open_gpu(input *in, lmb_error *error) {
    bool any_soft = false, any_springs = false, draws = in->given->command & (RENDER | VIEW);
    if (!in->given->gpu) return true;
    for (uint32_t i = 0; i < in->scene.object_count; i++) {
        lmb_actor_desc *object = &in->scene.objects[i];
        object->deform_in_shader = draws;
        any_soft |= object->model && object->soft.kind != LMB_SOFT_NONE;
        any_springs |= has_springs(object);
    }
    if (any_springs) lmb_warn(in->context, "the GPU path lacks spring bones, so they are stepped on the CPU");
    if (!any_soft && !draws) lmb_warn(in->context, "nothing is soft or drawn, so --gpu has no effect");
    /* The viewer can make a part soft later. */
    if ((!any_soft && in->given->command != VIEW) || make_solver(in, error)) return true;
    lmb_error_prefix(error, "--gpu");
    return false;
}
