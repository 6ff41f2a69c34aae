/* A rigged dinosaur, about a metre tall, that faces +z. */
#ifndef DEMO_DINO_H
#define DEMO_DINO_H

#include <limber/limber.h>

/* Also the model's first nodes. A right-hand bone follows its left-hand twin. */
typedef enum bone {
    HIPS,
    CHEST,
    HEAD,
    EYES,
    TAIL_BASE,
    TAIL_MIDDLE,
    TAIL_TIP,
    LEFT_ARM,
    RIGHT_ARM,
    LEFT_FOOT,
    RIGHT_FOOT,
    BONE_COUNT
} bone;

/* The dance loops: a march on the spot, then a leap that lands at `STOMP_SECONDS`. */
#define DANCE_SECONDS 2.52f
#define STOMP_SECONDS 0.72f

lmb_model *dino_model(const lmb_context *context, lmb_error *error);
/* `nodes` holds the bones at rest. */
lmb_clip *dance_clip(const lmb_context *context, const lmb_model_node *nodes, lmb_error *error);

#endif
