/* What the interactive samples share: a window, its keys and pointer, and drawing a stage in it. */
#ifndef SAMPLES_WINDOW_H
#define SAMPLES_WINDOW_H

#include "still.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

typedef struct window {
    GLFWwindow *glfw;
    lmb_renderer *renderer;
    double time, seconds;            /* When this frame began, and how far to advance for it. */
    bool pressed[GLFW_KEY_LAST + 1]; /* The keys that went down since the last frame. */
    float x, y;                      /* The pointer, from 0 to 1 rightwards and downwards. */
    float click_x, click_y;          /* Where it was at the last click. */
    bool clicked, button_down;       /* The left button went down since the last frame, and it is down now. */
    char title[256];
} window;

/* Exits with a message if there is no display. */
void open_window(window *w, const char *title);
void close_window(window *w);
/* Reads the keys, the pointer and the clock. False once the window is closed or Escape is pressed. */
bool next_frame(window *w);
/* A tap that began and ended between two frames counts for one frame. */
bool is_held(const window *w, int key);
/* In the frame of a click, it goes through the click, wherever the pointer has gone since. */
lmb_ray pointer_ray(const window *w, const lmb_camera *camera);
void set_title(window *w, const char *title);
/* Shows a frame. The view's size is the window's. */
void draw_stage(window *w, const lmb_stage *stage, lmb_view_desc view);

#endif
