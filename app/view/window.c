/* The window, its GL context and its measurements. */
#include "viewer.h"

enum { LEAST_WIDTH = 640, LEAST_HEIGHT = 400 };

/* It stays hidden until the input has loaded. */
bool open_window(viewer *v, const options *given, lmb_error *error) {
    v->window = open_gl_window((int)fmax(given->width, LEAST_WIDTH), (int)fmax(given->height, LEAST_HEIGHT), error);
    if (!v->window)
        return LMB_FAIL(error, error->code, "%s; `limber render` draws to a file and needs no display", error->message);
    glfwSetWindowSizeLimits(v->window, LEAST_WIDTH, LEAST_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSwapInterval(1);
    v->ui = (widgets){.canvas.scale = 1, .x = -1, .y = -1};
    measure_window(v);
    return open_canvas(&v->ui.canvas, error);
}

bool measure_window(viewer *v) {
    canvas *c = &v->ui.canvas;
    int width, height;
    float scale;
    glfwGetFramebufferSize(v->window, &width, &height);
    if (width <= 0 || height <= 0 || glfwGetWindowAttrib(v->window, GLFW_ICONIFIED)) return false;
    glfwGetWindowContentScale(v->window, &scale, NULL);
    scale = lmb_max(roundf(4 * scale) / 4, 1); /* Text is sharpest at simple fractions. */
    v->stale |= width != c->width || height != c->height || scale != c->scale;
    c->width = width, c->height = height, c->scale = scale;
    c->clip = window_area(v);
    return true;
}

void show_title(const viewer *v) {
    lmb_error title; /* For the way it makes any name valid UTF-8. */
    lmb_error_set(&title, LMB_OK, "%s%s - limber", file_name(v->open->path), v->open->unsaved ? " *" : "");
    glfwSetWindowTitle(v->window, title.message);
}

rect window_area(const viewer *v) {
    const canvas *c = &v->ui.canvas;
    return (rect){0, 0, (float)c->width / c->scale, (float)c->height / c->scale};
}

rect picture_area(const viewer *v) {
    rect all = window_area(v);
    return (rect){0, 0, lmb_max(floorf(all.width) - PANEL_WIDTH, 1), lmb_max(floorf(all.height) - TIMELINE_HEIGHT, 1)};
}

float picture_aspect(const viewer *v) { return picture_area(v).width / picture_area(v).height; }
