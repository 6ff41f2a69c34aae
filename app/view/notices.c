/* Errors, warnings and news, stacked in the picture's lower corner. */
#include "console.h"
#include "viewer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double SECONDS_SHOWN[] = {[NEWS] = 4, [WARNING] = 15, [FAILURE] = INFINITY};
static const color STRIPES[] = {[NEWS] = CHOSEN_COLOR, [WARNING] = ACCENT_COLOR, [FAILURE] = ERROR_COLOR};
enum { WIDEST = 720 };

static void remove_notice(viewer *v, int index) {
    v->notice_count--;
    memmove(&v->notices[index], &v->notices[index + 1], (size_t)(v->notice_count - index) * sizeof *v->notices);
    v->stale = true;
}

static int find_notice(const viewer *v, const char *text) {
    for (int i = 0; i < v->notice_count; i++)
        if (strncmp(v->notices[i].text, text, sizeof v->notices->text - 1) == 0) return i;
    return -1;
}

void notify(viewer *v, notice_kind kind, const char *format, ...) {
    notice added = {kind, .expiry = glfwGetTime() + SECONDS_SHOWN[kind]};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added.text, sizeof added.text, format, arguments);
    va_end(arguments);
    int repeated = find_notice(v, added.text);
    if (repeated >= 0) remove_notice(v, repeated);
    if (v->notice_count == MOST_NOTICES) remove_notice(v, 0);
    v->notices[v->notice_count++] = added;
    v->stale = true;
}

/* One that is showing already is dropped, or a failure to draw would ask for another frame for ever. */
void notify_failure(viewer *v, const lmb_error *error) {
    if (find_notice(v, error->message) >= 0) return;
    report(error, FAILED);
    clear_failures(v);
    notify(v, FAILURE, "%s", error->message);
}

void clear_failures(viewer *v) {
    for (int i = v->notice_count - 1; i >= 0; i--)
        if (v->notices[i].kind == FAILURE) remove_notice(v, i);
}

void expire_notices(viewer *v) {
    for (int i = v->notice_count - 1; i >= 0; i--)
        if (v->notices[i].expiry < glfwGetTime()) remove_notice(v, i);
}

void run_notices(viewer *v) {
    rect room = inset(picture_area(v), MARGIN, MARGIN);
    float bottom = room.y + room.height;
    for (int i = v->notice_count - 1; i >= 0; i--) {
        const notice *shown = &v->notices[i];
        rect card = {room.x, .width = lmb_min(lmb_min(room.width, WIDEST), text_width(shown->text) + 2 * MARGIN + 1)};
        card.height = draw_paragraph(NULL, inset(card, MARGIN, 0), 0, shown->text) + 2 * GAP;
        card.y = bottom - card.height;
        bottom = card.y - GAP;
        fill(&v->ui.canvas, card, 4, CARD_COLOR);
        fill(&v->ui.canvas, (rect){card.x, card.y, 4, card.height}, 2, STRIPES[shown->kind]);
        draw_paragraph(&v->ui.canvas, inset(card, MARGIN, GAP), TEXT_COLOR, shown->text);
        if (take_event(&v->ui, PRESSED, card)) remove_notice(v, i);
    }
}
