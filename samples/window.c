#include "window.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 960, HEIGHT = 600 };

/* After a stall, carry on from where things were. */
#define LONGEST_FRAME_SECONDS 0.1

static void give_up(const char *cause) {
    const char *detail;
    glfwGetError(&detail);
    fprintf(stderr, "error: %s (%s)\n", cause, detail ? detail : "no reason given");
    exit(EXIT_FAILURE);
}

static void on_key(GLFWwindow *glfw, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    window *w = glfwGetWindowUserPointer(glfw);
    if (action == GLFW_PRESS && key != GLFW_KEY_UNKNOWN) w->pressed[key] = true;
}

static void on_move(GLFWwindow *glfw, double x, double y) {
    window *w = glfwGetWindowUserPointer(glfw);
    int width, height;
    glfwGetWindowSize(glfw, &width, &height);
    if (width > 0 && height > 0) w->x = (float)(x / width), w->y = (float)(y / height);
}

static void on_button(GLFWwindow *glfw, int button, int action, int modifiers) {
    (void)modifiers;
    window *w = glfwGetWindowUserPointer(glfw);
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;
    w->button_down = action == GLFW_PRESS;
    if (w->button_down) w->clicked = true, w->click_x = w->x, w->click_y = w->y;
}

void open_window(window *w, const char *title) {
    if (!glfwInit()) give_up("there is no display to open a window on");
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *screen = monitor ? glfwGetVideoMode(monitor) : NULL;
    bool is_small = screen && (screen->width < WIDTH || screen->height < HEIGHT);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    *w = (window){.x = 0.5f, .y = 0.5f};
    w->glfw = glfwCreateWindow(is_small ? screen->width : WIDTH, is_small ? screen->height : HEIGHT, title, NULL, NULL);
    if (!w->glfw) give_up("the display has no OpenGL 3.3");
    glfwSetWindowUserPointer(w->glfw, w);
    glfwSetKeyCallback(w->glfw, on_key);
    glfwSetCursorPosCallback(w->glfw, on_move);
    glfwSetMouseButtonCallback(w->glfw, on_button);
    glfwMakeContextCurrent(w->glfw);
    glfwSwapInterval(1);

    lmb_error error;
    w->renderer = lmb_renderer_create(NULL, &error);
    require(w->renderer, &error);
    w->time = glfwGetTime();
}

void close_window(window *w) {
    lmb_renderer_destroy(w->renderer);
    /* Not `glfwTerminate`: it unloads Mesa, whose one-off allocations a leak checker then reports. */
    glfwDestroyWindow(w->glfw);
}

bool next_frame(window *w) {
    memset(w->pressed, 0, sizeof w->pressed);
    w->clicked = false;
    glfwPollEvents();
    while (glfwGetWindowAttrib(w->glfw, GLFW_ICONIFIED) && !glfwWindowShouldClose(w->glfw)) glfwWaitEvents();
    double now = glfwGetTime();
    w->seconds = fmin(now - w->time, LONGEST_FRAME_SECONDS);
    w->time = now;
    return !glfwWindowShouldClose(w->glfw) && !w->pressed[GLFW_KEY_ESCAPE];
}

bool is_held(const window *w, int key) { return w->pressed[key] || glfwGetKey(w->glfw, key) == GLFW_PRESS; }

lmb_ray pointer_ray(const window *w, const lmb_camera *camera) {
    int width, height;
    glfwGetWindowSize(w->glfw, &width, &height);
    return lmb_camera_ray(camera, height > 0 ? (float)width / (float)height : 1, w->clicked ? w->click_x : w->x,
                          w->clicked ? w->click_y : w->y);
}

void set_title(window *w, const char *title) {
    if (strcmp(title, w->title) == 0) return;
    snprintf(w->title, sizeof w->title, "%s", title);
    glfwSetWindowTitle(w->glfw, title);
}

void draw_stage(window *w, const lmb_stage *stage, lmb_view_desc view) {
    int width, height;
    glfwGetFramebufferSize(w->glfw, &width, &height);
    if (width <= 0 || height <= 0) return;
    view.width = (uint32_t)width, view.height = (uint32_t)height;
    glViewport(0, 0, width, height);
    lmb_error error;
    require(lmb_renderer_draw(w->renderer, stage, &view, &error), &error);
    glfwSwapBuffers(w->glfw);
}
