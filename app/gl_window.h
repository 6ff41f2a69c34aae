/* A window for its GL context. Only in a build with GLFW. */
#ifndef LIMBER_APP_GL_WINDOW_H
#define LIMBER_APP_GL_WINDOW_H

#include <limber/support.h>

struct GLFWwindow;

/* Opens one that is not shown yet, and makes its context current: OpenGL 3.3 or later, or else OpenGL ES 3.0. */
struct GLFWwindow *open_gl_window(int width, int height, lmb_error *error);
/* Accepts NULL. */
void close_gl_window(struct GLFWwindow *window);

#endif
