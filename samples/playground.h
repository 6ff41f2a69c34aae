/* What the samples of soft things share: a stage in a window, where a click pokes and a drag pulls. */
#ifndef SAMPLES_PLAYGROUND_H
#define SAMPLES_PLAYGROUND_H

#include "window.h"

#include <limber/io.h>

/* It must not move once opened. */
typedef struct playground {
    window window;
    lmb_stage *stage;
    lmb_view_desc view;
    float poke_radius;
    lmb_stage_hit touched; /* By the last press. */
    lmb_body_id held;
} playground;

/* The camera shows `subject`, from the front and a little above. The stage starts with a floor at y = 0. */
void open_playground(playground *p, const char *title, lmb_bounds subject);
void close_playground(playground *p);
/* Adds an actor whose model is that shape. */
lmb_actor_id add_shape(playground *p, lmb_shape_model_desc shape, lmb_actor_desc desc);
void place_actor(playground *p, lmb_actor_id actor, lmb_vec3 position, lmb_quat rotation);
/* The same in a jump, after which its body starts at rest. */
void put_back(playground *p, lmb_actor_id actor, lmb_vec3 position, lmb_quat rotation);
/* Under the pointer, on the plane through `point` that faces the camera. */
lmb_vec3 pointer_beside(const playground *p, lmb_vec3 point);
/* Answers the pointer, advances the stage and draws it. False once the window is closed. */
bool play_frame(playground *p);

#endif
