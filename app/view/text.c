/* Text from stb_easy_font, whose letters are cells of a grid. Lines through the cells read better than the cells do. */
#include "canvas.h"

#include <stb_easy_font.h>
#include <string.h>

static const float GRID = 5.0f / 3; /* Points to a cell. At this pitch, letters stay symmetric on whole pixels. */
static const float THICKNESS = 1.3f, TIGHTENING = 1.2f;
enum { CAPITAL_ROWS = 7, GLYPH_SIDE = 16 };

typedef struct glyph {
    char text[2]; /* Empty for the later bytes of a character. */
} glyph;

static glyph glyph_for(char byte) {
    if ((byte & 0xC0) == 0x80) return (glyph){""};
    return (glyph){{byte >= ' ' && byte <= '~' ? byte : '?'}};
}

static float advance(char byte) {
    glyph letter = glyph_for(byte);
    if (byte == ' ') return 4 * GRID;
    return *letter.text ? roundf(GRID * (float)stb_easy_font_width(letter.text) - TIGHTENING) : 0;
}

static float span_width(const char *text, size_t length) {
    float width = 0;
    for (size_t i = 0; i < length; i++) width += advance(text[i]);
    return width;
}

float text_width(const char *text) { return span_width(text, strlen(text)); }

static size_t length_that_fits(const char *text, float width) {
    size_t length = 0;
    while (text[length] && (width -= advance(text[length])) >= 0) length++;
    return length;
}

static float snap(const canvas *c, float points) { return roundf(points * c->scale) / c->scale; }

/* A bit for each cell, with an empty border. */
static void find_cells(glyph letter, uint32_t rows[GLYPH_SIDE]) {
    struct {
        float x, y, z, unused;
    } quads[32][4];
    int count = stb_easy_font_print(1, 1, letter.text, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++)
        for (int y = (int)quads[i][0].y; y < (int)quads[i][2].y && y < GLYPH_SIDE - 1; y++)
            rows[y] |= (1u << (int)quads[i][2].x) - (1u << (int)quads[i][0].x);
}

static bool has_cell(const uint32_t *rows, int x, int y) { return rows[y] >> x & 1; }

/* A diagonal joins two cells only where no corner does. */
static bool joins(const uint32_t *rows, int x, int y, int dx, int dy) {
    return has_cell(rows, x, y) && has_cell(rows, x + dx, y + dy) &&
           !(dx && dy && (has_cell(rows, x + dx, y) || has_cell(rows, x, y + dy)));
}

static void draw_lines_from(canvas *c, float left, float top, color ink, const uint32_t *rows, int x, int y) {
    static const int directions[4][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
    float from_x = left + snap(c, GRID * (float)(x - 1)), from_y = top + snap(c, GRID * (float)(y - 1));
    bool alone = true;
    for (int i = 0; i < 4; i++) {
        int dx = directions[i][0], dy = directions[i][1], to_x = x, to_y = y;
        bool continues = joins(rows, x, y, -dx, -dy);
        while (!continues && joins(rows, to_x, to_y, dx, dy)) to_x += dx, to_y += dy;
        if (to_x != x || to_y != y)
            stroke(c, from_x, from_y, left + snap(c, GRID * (float)(to_x - 1)), top + snap(c, GRID * (float)(to_y - 1)),
                   THICKNESS, ink);
        alone &= !continues && to_x == x && to_y == y;
    }
    if (alone) fill_disc(c, from_x, from_y, 0.8f * THICKNESS, ink);
}

/* Lines run along the middles of pixels, which keeps them sharp. */
static void draw_glyph(canvas *c, float left, float top, color ink, glyph letter) {
    uint32_t rows[GLYPH_SIDE] = {0};
    float half_pixel = 0.5f / c->scale;
    find_cells(letter, rows);
    for (int y = 1; y < GLYPH_SIDE - 1; y++)
        for (int x = 1; rows[y] >> x; x++)
            if (has_cell(rows, x, y))
                draw_lines_from(c, snap(c, left) + half_pixel, snap(c, top) + half_pixel, ink, rows, x, y);
}

static void draw_span(canvas *c, float x, float middle, color ink, const char *text, size_t length) {
    for (size_t i = 0; c->recording && i < length; i++) {
        draw_glyph(c, x, middle - GRID * CAPITAL_ROWS / 2, ink, glyph_for(text[i]));
        x += advance(text[i]);
    }
}

void draw_text(canvas *c, rect area, alignment align, color ink, const char *text) {
    const char *dots = text[length_that_fits(text, area.width)] ? "..." : "";
    size_t length = length_that_fits(text, area.width - text_width(dots));
    float width = span_width(text, length), spare = area.width - width - text_width(dots);
    float x = area.x + (align == LEFT ? 0 : align == RIGHT ? spare : spare / 2), middle = area.y + area.height / 2;
    draw_span(c, x, middle, ink, text, length);
    draw_span(c, x + width, middle, ink, dots, strlen(dots));
}

/* Up to the last space that fits, or else in the middle of a word. */
static size_t line_length(const char *text, float width) {
    size_t fitting = length_that_fits(text, width), length = fitting;
    if (!text[fitting]) return fitting;
    while (length > 0 && text[length] != ' ') length--;
    return length ? length + 1 : fitting ? fitting : 1;
}

float draw_paragraph(canvas *c, rect area, color ink, const char *text) {
    float height = 0;
    while (*text) {
        size_t length = line_length(text, area.width);
        if (c) draw_span(c, area.x, area.y + height + LINE_HEIGHT / 2.0f, ink, text, length);
        text += length;
        height += LINE_HEIGHT;
    }
    return height;
}
