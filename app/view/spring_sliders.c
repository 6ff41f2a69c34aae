/* The selected object's spring bones: a slider for each setting of one chain, and a switch for the model's own. */
#include "dial.h"
#include "viewer.h"

#define FIELD(name) offsetof(lmb_spring_settings, name)
static const dial DIALS[] = {
    {"Softness", "", FIELD(softness), 0.02f, 50, true},      {"Frequency", "Hz", FIELD(frequency), 0.2f, 20, true},
    {"Damping ratio", "", FIELD(damping_ratio), 0, 1, true}, {"Gravity scale", "", FIELD(gravity_scale), 0, 2, true},
    {"Air drag", "", FIELD(air_drag), 0, 10, true},          {"Max angle", "rad", FIELD(max_angle), 0, 3.14f, true},
};

static void run_chain(viewer *v, rect *column) {
    const lmb_actor_springs_desc *springs = &selected_object(v)->springs;
    uint32_t count = springs->chain_count;
    v->chain %= count;
    int turn = chooser(&v->ui, take_row(column, ROW_HEIGHT), springs->chains[v->chain].bone, count > 1);
    if (turn) v->chain = (v->chain + (turn < 0 ? count - 1 : 1)) % count;
    for (const dial *d = DIALS; d < DIALS + sizeof DIALS / sizeof *DIALS; d++) {
        lmb_spring_settings settings = springs->chains[v->chain].settings;
        float shown = d->offset == FIELD(softness) && settings.softness == 0 ? 1 : *field_of(&settings, d);
        if (run_dial(&v->ui, column, d, &settings, shown)) choose_spring(v, settings);
    }
}

void run_spring_sliders(viewer *v, rect *column) {
    const lmb_actor_desc *object = selected_object(v);
    bool has_own = lmb_model_data(object->model)->springs.joint_count > 0;
    if (!has_own && !object->springs.chain_count) return;
    heading(&v->ui, column, "SPRINGS");
    if (has_own &&
        button(&v->ui, take_row(column, ROW_HEIGHT), object->springs.ignore_model ? PLAIN : CHOSEN, "the model's own"))
        switch_model_springs(v);
    if (object->springs.chain_count) run_chain(v, column);
}
