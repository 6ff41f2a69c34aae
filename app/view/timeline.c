/* The bar under the picture: transport buttons, a track to scrub on, and the time. */
#include "viewer.h"

#include <stdio.h>

enum { BUTTON_WIDTH = 32, CLOCK_WIDTH = 116, ICON_HEIGHT = 12 };

typedef enum icon { RESTART, STEP_BACK, PLAY, PAUSE, STEP_ON } icon;

/* Pointing right if `length` is positive, and left if not. It is made of one-pixel columns. */
static void draw_arrow(canvas *c, float x, float y, float length, color ink) {
    int columns = (int)(fabsf(length) * c->scale);
    for (int i = 0; i < columns; i++) {
        float height = ICON_HEIGHT * (1 - ((float)i + 0.5f) / (float)columns);
        float left = x + (float)(length > 0 ? i : -i - 1) / c->scale;
        fill(c, (rect){left, y - height / 2, 1 / c->scale, height}, 0, ink);
    }
}

static void draw_bar(canvas *c, float x, float y, float width, color ink) {
    fill(c, (rect){x, y - ICON_HEIGHT / 2.0f, width, ICON_HEIGHT}, 0, ink);
}

static void draw_icon(canvas *c, icon shape, float x, float y, color ink) {
    switch (shape) {
    case RESTART:
        draw_bar(c, x - 8, y, 2, ink), draw_arrow(c, x + 1, y, -7, ink), draw_arrow(c, x + 8, y, -7, ink);
        break;
    case STEP_BACK: draw_arrow(c, x + 1, y, -7, ink), draw_bar(c, x + 3, y, 2, ink); break;
    case PLAY: draw_arrow(c, x - 4, y, 11, ink); break;
    case PAUSE: draw_bar(c, x - 5, y, 4, ink), draw_bar(c, x + 1, y, 4, ink); break;
    case STEP_ON: draw_bar(c, x - 5, y, 2, ink), draw_arrow(c, x - 1, y, 7, ink); break;
    }
}

static bool icon_button(viewer *v, rect *row, icon shape) {
    rect area = {row->x, row->y, BUTTON_WIDTH, row->height};
    row->x += BUTTON_WIDTH + GAP;
    row->width -= BUTTON_WIDTH + GAP;
    bool enabled = v->player.span > 0, pressed = button(&v->ui, area, enabled ? PLAIN : DISABLED, "");
    draw_icon(&v->ui.canvas, shape, area.x + area.width / 2, area.y + area.height / 2,
              enabled ? TEXT_COLOR : DISABLED_COLOR);
    return pressed;
}

/* The bar is where the stage has got to, and the knob where it is going. They part during a replay. */
static void run_track(viewer *v, rect area) {
    const player *p = &v->player;
    canvas *c = &v->ui.canvas;
    rect track = inset(area, MARGIN, area.height / 2 - 3), played = track;
    fill(c, track, 3, CONTROL_COLOR);
    if (p->span <= 0 || track.width <= 0) return;
    /* A clip's very end is its start again. */
    if (is_dragged(&v->ui, p, area)) seek(v, p->span * lmb_clamp((v->ui.x - track.x) / track.width, 0, 0.9999f));
    played.width *= (float)(p->time / p->span);
    fill(c, played, 3, p->seeking ? ACCENT_COLOR : CHOSEN_COLOR);
    fill_disc(c, track.x + track.width * (float)(p->goal / p->span), area.y + area.height / 2, 7, TEXT_COLOR);
}

void run_timeline(viewer *v) {
    rect picture = picture_area(v), bar = {0, picture.height, picture.width, TIMELINE_HEIGHT + 1};
    fill(&v->ui.canvas, bar, 0, PANEL_COLOR);
    rect row = {MARGIN, bar.y + 10, bar.width - 2 * MARGIN, TIMELINE_HEIGHT - 20};
    if (icon_button(v, &row, RESTART)) seek(v, 0);
    if (icon_button(v, &row, STEP_BACK)) step_frames(v, -1);
    if (icon_button(v, &row, v->player.playing ? PAUSE : PLAY)) v->player.playing = !v->player.playing;
    if (icon_button(v, &row, STEP_ON)) step_frames(v, 1);
    char clock[64];
    if (v->open->in.simulated)
        snprintf(clock, sizeof clock, "%.2f / %.0f s", v->player.goal, v->player.span);
    else
        snprintf(clock, sizeof clock, "%.2f / %.2f s", v->player.goal, v->player.span);
    if (row.width > 2 * CLOCK_WIDTH) {
        draw_text(&v->ui.canvas, row, RIGHT, QUIET_COLOR, clock);
        row.width -= CLOCK_WIDTH;
    }
    run_track(v, row);
}
