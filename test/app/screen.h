/* A display of the test's own, with the viewer on it: Xvfb for its pixels, and xdotool for a mouse and keys. */
#ifndef TEST_APP_SCREEN_H
#define TEST_APP_SCREEN_H

#include "app/program.h"

/* The window fills the screen. These are the parts of it. */
enum { SCREEN_WIDTH = 640, SCREEN_HEIGHT = 400, PICTURE_WIDTH = 320, PICTURE_HEIGHT = 352 };

typedef struct region {
    int x, y, width, height;
} region;

typedef struct snapshot {
    uint32_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH]; /* 0xRRGGBB */
} snapshot;

/* A group's setup and teardown for cmocka. */
int start_screen(void **state);
int stop_screen(void **state);

/* Returns once it has drawn a frame. */
void open_viewer(const char *arguments);
/* Quits it from the keyboard, and expects success. */
outcome close_viewer(void);
/* A test's teardown, for one that failed with the viewer open. */
int kill_viewer(void **state);

/* Runs xdotool with these words. */
void act(const char *format, ...) __attribute__((format(printf, 1, 2)));

void take_snapshot(snapshot *shot);
/* How many pixels of the region now differ plainly from the snapshot's. */
int changed_pixels(const snapshot *shot, region area);
/* Finds the first pixel of that colour, row by row. `x` and `y` may be NULL. */
bool find_color(uint32_t color, region area, int *x, int *y);
bool file_contains(const char *name, const char *text);

/* Polls the condition. It fails if the viewer ends, or after a time that only a hang would take. */
#define await(condition)                                                                                               \
    for (int polls = 0; !(condition); polls++) pause_polling(polls, #condition, __FILE__, __LINE__)
void pause_polling(int polls, const char *condition, const char *file, int line);

#endif
