#include "widgets.h"

enum { CORNER = 4, SCROLL_BAR_WIDTH = 10, SHORTEST_THUMB = 24 };

bool is_hovered(const widgets *ui, rect area) {
    return !ui->held && contains(overlap(area, ui->canvas.clip), ui->x, ui->y);
}

bool take_event(widgets *ui, pointer_event event, rect area) {
    if (ui->event != event || !is_hovered(ui, area)) return false;
    ui->event = NO_EVENT;
    return true;
}

bool is_dragged(widgets *ui, const void *name, rect area) {
    if (!take_event(ui, PRESSED, area)) return ui->held == name && ui->event == MOVED;
    ui->held = name;
    return true;
}

rect take_row(rect *column, float height) {
    rect row = {column->x, column->y, column->width, height};
    column->y += height + GAP;
    column->height -= height + GAP;
    return row;
}

rect cell(rect row, int index, int count) {
    float pitch = (row.width + GAP) / (float)count;
    return (rect){row.x + roundf(pitch * (float)index), row.y, roundf(pitch) - GAP, row.height};
}

void heading(widgets *ui, rect *column, const char *text) {
    take_row(column, GAP);
    rect row = take_row(column, LINE_HEIGHT);
    float taken = text_width(text) + 2 * GAP;
    draw_text(&ui->canvas, row, LEFT, QUIET_COLOR, text);
    fill(&ui->canvas, (rect){row.x + taken, row.y + row.height / 2, row.width - taken, 1}, 0, CONTROL_COLOR);
}

void labelled(widgets *ui, rect area, const char *name, color value_ink, const char *value) {
    draw_text(&ui->canvas, area, RIGHT, value_ink, value);
    area.width -= text_width(value) + GAP;
    draw_text(&ui->canvas, area, LEFT, TEXT_COLOR, name);
}

bool button(widgets *ui, rect area, button_look look, const char *text) {
    bool lit = look == PLAIN && is_hovered(ui, area);
    fill(&ui->canvas, area, CORNER, look == CHOSEN ? CHOSEN_COLOR : lit ? HOVER_COLOR : CONTROL_COLOR);
    draw_text(&ui->canvas, inset(area, 2, 0), CENTERED, look == DISABLED ? DISABLED_COLOR : TEXT_COLOR, text);
    return look != DISABLED && take_event(ui, PRESSED, area);
}

int chooser(widgets *ui, rect area, const char *name, bool has_others) {
    if (!has_others) {
        draw_text(&ui->canvas, area, LEFT, ACCENT_COLOR, name);
        return 0;
    }
    bool back = button(ui, cell(area, 0, 9), PLAIN, "<"), on = button(ui, cell(area, 8, 9), PLAIN, ">");
    draw_text(&ui->canvas, inset(area, cell(area, 0, 9).width + GAP, 0), CENTERED, ACCENT_COLOR, name);
    return on - back;
}

bool slider(widgets *ui, const void *name, rect area, float *fraction) {
    bool moved = is_dragged(ui, name, area), lit = ui->held == name || is_hovered(ui, area);
    *fraction = lmb_clamp(moved ? (ui->x - area.x) / area.width : *fraction, 0, 1);
    fill(&ui->canvas, area, CORNER, lit ? HOVER_COLOR : CONTROL_COLOR);
    area.width *= *fraction;
    fill(&ui->canvas, area, CORNER, lit ? CHOSEN_COLOR : LEVEL_COLOR);
    return moved;
}

void scroll(widgets *ui, rect area, float content_height, float *offset) {
    float hidden = content_height - area.height;
    if (hidden <= 0) {
        *offset = 0;
        return;
    }
    rect bar = {area.x + area.width - SCROLL_BAR_WIDTH, area.y, SCROLL_BAR_WIDTH, area.height};
    float thumb = lmb_max(area.height * area.height / content_height, SHORTEST_THUMB);
    float travel = lmb_max(area.height - thumb, 1);
    if (take_event(ui, SCROLLED, area)) *offset -= ui->notches * 3 * LINE_HEIGHT;
    if (is_dragged(ui, offset, bar)) *offset = hidden * (ui->y - area.y - thumb / 2) / travel;
    *offset = lmb_clamp(roundf(*offset), 0, hidden);
    bool lit = ui->held == offset || is_hovered(ui, bar);
    fill(&ui->canvas, inset((rect){bar.x, bar.y + travel * *offset / hidden, bar.width, thumb}, 2, 2), CORNER,
         lit ? QUIET_COLOR : DISABLED_COLOR);
}
