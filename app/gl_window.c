#include "gl_window.h"

#include <GLFW/glfw3.h>

static GLFWwindow *refuse(const char *cause, lmb_error *error) {
    const char *detail;
    glfwGetError(&detail);
    lmb_error_set(error, LMB_ERROR_SYSTEM, "%s (%s)", cause, detail ? detail : "no reason given");
    return NULL;
}

static GLFWwindow *create_window(int width, int height, int api, int minor_version) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, api);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor_version);
    if (api == GLFW_OPENGL_API) {
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    }
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    return glfwCreateWindow(width, height, "limber", NULL, NULL);
}

GLFWwindow *open_gl_window(int width, int height, lmb_error *error) {
    if (!glfwInit()) return refuse("there is no display to open a window on", error);
    GLFWwindow *window = create_window(width, height, GLFW_OPENGL_API, 3);
    if (!window) window = create_window(width, height, GLFW_OPENGL_ES_API, 0);
    if (!window) return refuse("the display has neither OpenGL 3.3 nor OpenGL ES 3.0", error);
    glfwMakeContextCurrent(window);
    return window;
}

void close_gl_window(GLFWwindow *window) {
    if (window) glfwDestroyWindow(window);
}
