/* From INPUT and the options to a stage that plays it. Every command starts here. */
#ifndef LIMBER_APP_INPUT_H
#define LIMBER_APP_INPUT_H

#include "options.h"

#include <limber/gl.h>
#include <limber/io.h>

/* It must not move once opened. */
typedef struct input {
    const options *given;
    lmb_context *context;
    lmb_arena arena;
    lmb_scene_file *file; /* One of these two is set. */
    lmb_model *model;
    lmb_scene_file scene; /* The file's, or one made round the lone model, with the options applied. */
    lmb_stage *stage;
    lmb_headless *headless; /* These three may be NULL. */
    struct GLFWwindow *hidden_window;
    lmb_compute *compute;
    bool simulated;                 /* Something has bodies, springs or waves, and so cannot be posed at any time. */
    const lmb_collider_desc *floor; /* The one put under a lone model, or NULL. */
    double units_per_metre;         /* From the stage's coordinates to those that the user is shown. */
    const char *warning_file;       /* Set while warnings come from code that does not know the file. */
    bool muted;                     /* Drops warnings, for work that is done twice. */
} input;

/* Close it whether or not this succeeds. The stage is at time 0. */
bool open_input(input *in, const options *given, bool for_drawing, lmb_error *error);
void close_input(input *in);
/* Replaces the stage with one made from `in->scene`, at time 0. */
bool restart_input(input *in, lmb_error *error);
/* The same after an edit to a clip or to what is soft, which may change how a lone model is placed. */
bool restage_input(input *in, lmb_error *error);
/* Makes a headless one current, or else a hidden window's, unless the viewer's or an earlier one is. Only with
 * limber-gl. */
bool need_gl_context(input *in, lmb_error *error);
/* Whether playing up to that time is within the limit on simulated time. */
bool check_end_time(const input *in, double time, lmb_error *error);
/* Plays on to a later time. The result does not depend on the stops made on the way. If `progress_end` is not 0, the
 * progress towards that time is shown. */
bool advance_input(input *in, double time, double progress_end, lmb_error *error);

/* The object's `soft`, then its `more_soft`. An input owns both, so they may be edited. */
static inline lmb_soft_desc *soft_of(lmb_actor_desc *object, uint32_t index) {
    return index ? (lmb_soft_desc *)&object->more_soft[index - 1] : &object->soft;
}

static inline float inertia_of(const lmb_actor_desc *object) { return object->inertia > 0 ? object->inertia : 1; }

static inline bool needs_skin(lmb_soft_kind kind) { return kind == LMB_SOFT_RIG || kind == LMB_SOFT_FLESH; }

/* It owns the chains too. */
static inline lmb_bone_chain *chain_of(lmb_actor_desc *object, uint32_t index) {
    return (lmb_bone_chain *)&object->springs.chains[index];
}

static inline bool has_springs(const lmb_actor_desc *object) {
    return object->model && (object->springs.chain_count ||
                             (!object->springs.ignore_model && lmb_model_data(object->model)->springs.joint_count));
}

/* The steps of `open_input`. */

/* Edits the scene as the options ask. */
bool apply_overrides(input *in, lmb_error *error);
/* Gives the scene what --gpu asks for. */
bool open_gpu(input *in, lmb_error *error);
void close_gpu(input *in);
/* Scales a lone model that is to be simulated, puts it above a floor if it falls, and pokes it if it would not move.
 * Any other is left in its own units. */
bool place_lone_model(input *in, lmb_error *error);

#endif
