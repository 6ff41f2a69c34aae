/* A slider for each field of the selected body's material that its kind has a use for. */
#include "viewer.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    JELLY = 1 << LMB_SOFT_JELLY,
    BALLOON = 1 << LMB_SOFT_BALLOON,
    SHEETS = 1 << LMB_SOFT_CLOTH | BALLOON,
    EVERY_KIND = JELLY | SHEETS
};

typedef struct dial {
    const char *label, *unit;
    size_t offset;
    unsigned kinds;
    float least, most; /* The scale is logarithmic unless it starts at 0. */
} dial;

#define FIELD(name) offsetof(lmb_soft_material, name)
static const dial DIALS[] = {
    {"Softness", "", FIELD(softness), EVERY_KIND, 0.02f, 50},
    {"Young's modulus", "Pa", FIELD(young_modulus), JELLY, 1e2f, 1e8f},
    {"Young's modulus", "Pa", FIELD(young_modulus), SHEETS, 1e3f, 1e9f},
    {"Poisson's ratio", "", FIELD(poisson_ratio), JELLY, 0, 0.49f},
    {"Bend stiffness", "Nm", FIELD(bend_stiffness), SHEETS, 1e-8f, 10},
    {"Pressure", "Pa", FIELD(pressure), BALLOON, 1, 1e5f},
    {"Density", "kg/m3", FIELD(density), EVERY_KIND, 10, 2e4f},
    {"Thickness", "m", FIELD(thickness), SHEETS, 1e-4f, 0.05f},
    {"Damping ratio", "", FIELD(damping_ratio), EVERY_KIND, 0, 1},
    {"Friction", "", FIELD(friction), EVERY_KIND, 0, 2},
    {"Air drag", "", FIELD(air_drag), SHEETS, 0, 4},
    {"Drag", "/s", FIELD(drag), EVERY_KIND, 0, 10},
};

static float *field_of(lmb_soft_material *material, const dial *d) { return (float *)((char *)material + d->offset); }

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
    if (d->least > 0 && *d->unit && d->offset != FIELD(density) && value > 0)
        power = (int)lmb_clamp(floorf(log10f(value * 1.0005f) / 3), -2, 3);
    double shown = value / pow(1000, power);
    snprintf(text, size, "%.*g%s%s%s", shown < 999 ? 3 : 5, shown, *d->unit ? " " : "", prefixes[power + 2], d->unit);
}

static void set_field(viewer *v, const dial *d, float value) {
    lmb_soft_material material = selected_soft(v)->material;
    *field_of(&material, d) = value;
    if (d->offset == FIELD(density)) material.mass = 0; /* It would override the density. */
    choose_material(v, material);
}

void run_material_sliders(viewer *v, rect *column) {
    lmb_soft_desc *soft = selected_soft(v);
    lmb_soft_material in_force = lmb_body_data(lmb_stage_world(v->open->in.stage), selected_body(v)).material;
    for (const dial *d = DIALS; d < DIALS + sizeof DIALS / sizeof *DIALS; d++) {
        if (!(d->kinds & 1u << soft->kind)) continue;
        rect row = take_row(column, ROW_HEIGHT);
        float value = *field_of(&in_force, d), fraction = fraction_of(d, value);
        if (slider(&v->ui, d, row, &fraction)) set_field(v, d, value_at(d, fraction));
        if (take_event(&v->ui, RIGHT_PRESSED, row)) set_field(v, d, 0);
        char text[48];
        format_value(d, value, text, sizeof text);
        labelled(&v->ui, inset(row, 2 * GAP, 0), d->label, *field_of(&soft->material, d) ? ACCENT_COLOR : TEXT_COLOR,
                 text);
    }
    if (soft->kind)
        draw_text(&v->ui.canvas, take_row(column, LINE_HEIGHT), LEFT, QUIET_COLOR, "Right-click one for its default");
}
