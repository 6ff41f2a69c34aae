/* Controls that keep no state: each call draws one and answers the event in hand. The interface is run once for each
 * event, without drawing, and once for each frame, without an event, so no click is lost however slow the frames. */
#ifndef LIMBER_APP_VIEW_WIDGETS_H
#define LIMBER_APP_VIEW_WIDGETS_H

#include "canvas.h"

#define PANEL_COLOR 0x1B1F27FFu
#define CARD_COLOR 0x14171DE6u
#define CONTROL_COLOR 0x2B313DFFu
#define HOVER_COLOR 0x3A4252FFu
#define CHOSEN_COLOR 0x2F6FC4FFu
#define LEVEL_COLOR 0x35588AFFu
#define TEXT_COLOR 0xE8ECF2FFu
#define QUIET_COLOR 0x98A2B3FFu
#define DISABLED_COLOR 0x5A6373FFu
#define ACCENT_COLOR 0xFFB547FFu
#define ERROR_COLOR 0xFF7A70FFu

enum { ROW_HEIGHT = 24, GAP = 4, MARGIN = 12 };

typedef enum pointer_event { NO_EVENT, MOVED, PRESSED, RIGHT_PRESSED, SCROLLED } pointer_event;

typedef struct widgets {
    canvas canvas;
    float x, y; /* The pointer. */
    pointer_event event;
    float notches;    /* Of the wheel; upwards is positive. */
    const void *held; /* Names the control that is being dragged. */
} widgets;

typedef enum button_look { PLAIN, CHOSEN, DISABLED } button_look;

bool is_hovered(const widgets *ui, rect area);
/* Whether the event is of that kind and in that area. If so, no other control sees it. */
bool take_event(widgets *ui, pointer_event event, rect area);
/* Whether the event presses in the area or drags on from such a press. */
bool is_dragged(widgets *ui, const void *name, rect area);

/* Cuts a row off the top of `column`, and a gap after it. */
rect take_row(rect *column, float height);
/* One of `count` equal parts of a row. */
rect cell(rect row, int index, int count);

void heading(widgets *ui, rect *column, const char *text);
/* A name on the left and a value on the right. */
void labelled(widgets *ui, rect area, const char *name, color value_ink, const char *value);
bool button(widgets *ui, rect area, button_look look, const char *text);
/* A name, between arrows if there are others. Returns -1 or 1 if an arrow was pressed, or else 0. */
int chooser(widgets *ui, rect area, const char *name, bool has_others);
/* Draws a bar filled to `*fraction`, and returns whether the user moved it. */
bool slider(widgets *ui, const void *name, rect area, float *fraction);
/* Moves `*offset` with the wheel and a bar at the area's right, if the content is taller than the area. */
void scroll(widgets *ui, rect area, float content_height, float *offset);

#endif
