/* The window, its GL context and its measurements. */
#include "viewer.h"

enum { LEAST_WIDTH = 640, LEAST_HEIGHT = 400 };

static bool refuse(const char *cause, lmb_error *error) {
    const char *detail;
    glfwGetError(&detail);
    return LMB_FAIL(error, LMB_ERROR_SYSTEM, "%s (%s); `limber render` draws to a file and needs no display", cause,
                    detail ? detail : "no reason given");
}

static GLFWwindow *create_window(const options *given, int api, int minor_version) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, api);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor_version);
    if (api == GLFW_OPENGL_API) {
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    }
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE); /* Until the input has loaded. */
    return glfwCreateWindow((int)fmax(given->width, LEAST_WIDTH), (int)fmax(given->height, LEAST_HEIGHT), "limber",
                            NULL, NULL);
}

bool open_window(viewer *v, const options *given, lmb_error *error) {
    if (!glfwInit()) return refuse("there is no display to open a window on", error);
    v->window = create_window(given, GLFW_OPENGL_API, 3);
    if (!v->window) v->window = create_window(given, GLFW_OPENGL_ES_API, 0);
    if (!v->window) return refuse("the display has neither OpenGL 3.3 nor OpenGL ES 3.0", error);
    glfwSetWindowSizeLimits(v->window, LEAST_WIDTH, LEAST_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(v->window);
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
