/* Flat shapes and text over the picture. Lengths are in points from the window's top left; a point is `scale` pixels.
 */
#ifndef LIMBER_APP_VIEW_CANVAS_H
#define LIMBER_APP_VIEW_CANVAS_H

#include <limber/math.h>

typedef struct rect {
    float x, y, width, height;
} rect;

typedef uint32_t color; /* 0xRRGGBBAA */

typedef struct canvas {
    float scale;
    int width, height; /* In pixels. */
    rect clip;
    bool recording; /* Shapes are dropped unless they come between `begin_canvas` and `finish_canvas`. */
    struct canvas_vertex *vertices;
    size_t count, capacity;
    unsigned program, vertex_array, buffer;
} canvas;

static inline bool contains(rect area, float x, float y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

static inline rect inset(rect area, float x, float y) {
    return (rect){area.x + x, area.y + y, area.width - 2 * x, area.height - 2 * y};
}

rect overlap(rect a, rect b);

/* A GL context must be current. Close it whether or not this succeeds. */
bool open_canvas(canvas *c, lmb_error *error);
void close_canvas(canvas *c);
void begin_canvas(canvas *c);
void finish_canvas(canvas *c);

void fill(canvas *c, rect area, float corner_radius, color ink);
/* A line with round ends. */
void stroke(canvas *c, float x0, float y0, float x1, float y1, float thickness, color ink);
void fill_disc(canvas *c, float x, float y, float radius, color ink);

/* text.c. Text is UTF-8, but the font has only ASCII: any other character shows as '?'. */

typedef enum alignment { LEFT, CENTERED, RIGHT } alignment;

enum { LINE_HEIGHT = 20 };

float text_width(const char *text);
/* One line, in the middle of the area's height, cut short with dots if it is too wide. */
void draw_text(canvas *c, rect area, alignment align, color ink, const char *text);
/* Breaks the text into lines as wide as the area, and returns their height. `c` may be NULL, to measure. */
float draw_paragraph(canvas *c, rect area, color ink, const char *text);

#endif
