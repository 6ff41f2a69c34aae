/* A slider for each field of the selected body's material that its kind has a use for. */
#include "dial.h"
#include "viewer.h"

enum {
    CAGE = 1 << LMB_SOFT_JELLY,
    SPRING_JELLY = 1 << LMB_SOFT_NONE,
    BALLOON = 1 << LMB_SOFT_BALLOON,
    POKE = 1 << LMB_SOFT_POKE,
    RIG = 1 << LMB_SOFT_RIG,
    FLESH = 1 << LMB_SOFT_FLESH,
    SHEETS = 1 << LMB_SOFT_CLOTH | BALLOON,
    ON_SPRINGS = SPRING_JELLY | POKE | 1 << LMB_SOFT_FLUID | RIG,
    EVERY_KIND = CAGE | FLESH | SHEETS | ON_SPRINGS
};

#define FIELD(name) offsetof(lmb_soft_material, name)
static const struct {
    unsigned kinds;
    dial dial;
} DIALS[] = {
    {EVERY_KIND, {"Softness", "", FIELD(softness), 0.02f, 50, true}},
    {CAGE | FLESH, {"Young's modulus", "Pa", FIELD(young_modulus), 1e2f, 1e8f, false}},
    {SHEETS, {"Young's modulus", "Pa", FIELD(young_modulus), 1e3f, 1e9f, false}},
    {ON_SPRINGS | FLESH, {"Frequency", "Hz", FIELD(frequency), 0.1f, 30, true}},
    {CAGE, {"Poisson's ratio", "", FIELD(poisson_ratio), 0, 0.49f, true}},
    {SHEETS, {"Bend stiffness", "Nm", FIELD(bend_stiffness), 1e-8f, 10, false}},
    {BALLOON, {"Pressure", "Pa", FIELD(pressure), 1, 1e5f, false}},
    {CAGE | SHEETS, {"Density", "kg/m3", FIELD(density), 10, 2e4f, true}},
    {SHEETS, {"Thickness", "m", FIELD(thickness), 1e-4f, 0.05f, false}},
    {EVERY_KIND, {"Damping ratio", "", FIELD(damping_ratio), 0, 1, true}},
    {EVERY_KIND & ~POKE, {"Friction", "", FIELD(friction), 0, 2, true}},
    {POKE, {"Impact", "", FIELD(impact), 0, 2, true}},
    {SHEETS, {"Air drag", "", FIELD(air_drag), 0, 4, true}},
    {EVERY_KIND, {"Drag", "/s", FIELD(drag), 0, 10, true}},
    {SHEETS, {"Tear strain", "", FIELD(tear_strain), 0.02f, 5, true}},
    {CAGE, {"Yield strain", "", FIELD(yield_strain), 0.005f, 1, true}},
    {RIG, {"Angular drag", "/s", FIELD(angular_drag), 0, 30, true}},
};

static const dial INERTIA = {"Inertia", "", 0, 0, 1, true};

void run_material_sliders(viewer *v, rect *column) {
    const lmb_soft_desc *soft = selected_soft(v);
    if (!soft->kind) return;
    unsigned kind = soft->kind == LMB_SOFT_JELLY && soft->structure != LMB_JELLY_CAGE ? SPRING_JELLY : 1u << soft->kind;
    lmb_body_view body = lmb_body_data(lmb_stage_world(v->open->in.stage), selected_body(v));
    for (size_t i = 0; i < sizeof DIALS / sizeof *DIALS; i++) {
        const dial *d = &DIALS[i].dial;
        lmb_soft_material material = soft->material;
        if (!(DIALS[i].kinds & kind) ||
            !run_dial(&v->ui, column, d, &material, lmb_max(*field_of(&body.material, d), LMB_ZERO)))
            continue;
        if (d->offset == FIELD(density)) material.mass = 0;            /* It would override the density. */
        if (d->offset == FIELD(frequency)) material.young_modulus = 0; /* Likewise, in flesh. */
        choose_material(v, material);
    }
    float inertia = selected_object(v)->inertia;
    if ((body.joint_count || soft->pin_count) &&
        run_dial(&v->ui, column, &INERTIA, &inertia, inertia_of(selected_object(v))))
        choose_inertia(v, inertia);
    if (kind & (CAGE | SHEETS) &&
        button(&v->ui, take_row(column, ROW_HEIGHT), soft->self_collision ? CHOSEN : PLAIN, "collides with itself"))
        switch_self_collision(v);
    draw_text(&v->ui.canvas, take_row(column, LINE_HEIGHT), LEFT, QUIET_COLOR, "Right-click one for its default");
}
