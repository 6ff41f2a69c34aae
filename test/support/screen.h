/* A display of the test's own, with one program on it: Xvfb for its pixels, and xdotool for a mouse and keys. */
#ifndef TEST_SUPPORT_SCREEN_H
#define TEST_SUPPORT_SCREEN_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The window fills the screen. */
enum { SCREEN_WIDTH = 640, SCREEN_HEIGHT = 400 };

typedef struct region {
    int x, y, width, height;
} region;

typedef struct snapshot {
    uint32_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH]; /* 0xRRGGBB */
} snapshot;

/* A group's setup and teardown for cmocka. */
int start_screen(void **state);
int stop_screen(void **state);

/* For `main`, as `require_node_judges` is. */
void require_glfw(bool built_with_it);

/* For a child to call, so that it does not outlive the test even if that crashes. */
void follow_parent(void);
/* Returns once the program that `start` starts has drawn a frame. Its stderr goes to the scratch file "stderr.txt". */
void open_program(pid_t (*start)(const void *arguments), const void *arguments);
/* Presses the key and waits for the program to end. The caller collects it. */
pid_t close_program(const char *key);
/* A test's teardown, for one that failed with the program open. */
int kill_program(void **state);

/* Runs xdotool with these words. */
void act(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Whether some window's title matches the regular expression. */
bool has_title(const char *pattern);

void take_snapshot(snapshot *shot);
/* How many pixels of the region now differ plainly from the snapshot's. */
int changed_pixels(const snapshot *shot, region area);
/* Finds the first pixel of that colour, row by row. `x` and `y` may be NULL. */
bool find_color(uint32_t color, region area, int *x, int *y);
bool file_contains(const char *name, const char *text);

/* Polls the condition. It fails if the program ends, or after a time that only a hang would take. */
#define await(condition)                                                                                               \
    for (int polls = 0; !(condition); polls++) pause_polling(polls, #condition, __FILE__, __LINE__)
void pause_polling(int polls, const char *condition, const char *file, int line);

#endif
