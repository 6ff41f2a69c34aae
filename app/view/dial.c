#include "dial.h"

#include <limber/limber.h>

#include <stdio.h>
#include <stdlib.h>

static float fraction_of(const dial *d, float value) {
    return d->least > 0 ? logf(value / d->least) / logf(d->most / d->least) : value / d->most;
}

/* To three figures, so that the saved number is the one shown. */
static float value_at(const dial *d, float fraction) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.3g",
             d->least > 0 ? d->least * powf(d->most / d->least, fraction) : d->most * fraction);
    return lmb_max(strtof(digits, NULL), LMB_ZERO);
}

static void format_value(const dial *d, float value, char *text, size_t size) {
    static const char *const prefixes[] = {"u", "m", "", "k", "M", "G"};
    int power = 0;
    if (value <= LMB_ZERO) value = 0;
    if (d->least > 0 && *d->unit && !d->plain && value > 0)
        power = (int)lmb_clamp(floorf(log10f(value * 1.0005f) / 3), -2, 3);
    double shown = value / pow(1000, power);
    snprintf(text, size, "%.*g%s%s%s", shown < 999 ? 3 : 5, shown, *d->unit ? " " : "", prefixes[power + 2], d->unit);
}

bool run_dial(widgets *ui, rect *column, const dial *d, void *fields, float in_force) {
    rect row = take_row(column, ROW_HEIGHT);
    float *field = field_of(fields, d), fraction = in_force > 0 ? fraction_of(d, in_force) : 0;
    bool moved = slider(ui, d, row, &fraction), reset = take_event(ui, RIGHT_PRESSED, row);
    if (moved || reset) *field = moved ? value_at(d, fraction) : 0;
    char text[48] = "default";
    if (in_force > 0) format_value(d, in_force, text, sizeof text);
    labelled(ui, inset(row, 2 * GAP, 0), d->label, *field > 0 ? ACCENT_COLOR : TEXT_COLOR, text);
    return moved || reset;
}
