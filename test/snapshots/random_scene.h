/* Seeded scenes of a few small actors with wild settings, and a player who will not leave them alone. */
#ifndef TEST_SNAPSHOTS_RANDOM_SCENE_H
#define TEST_SNAPSHOTS_RANDOM_SCENE_H

#include "props.h"

typedef struct random_scene {
    lmb_stage *stage;
    const props *props;
    uint64_t seed;
    double step_seconds;
    lmb_vec3 center;
    float size;     /* Metres: of a typical actor. */
    float speed;    /* The most that any one launch, poke, root, hand or collider has, in m/s. */
    float tug;      /* The most speed that a stretch was worth, as a fluid was picked up or a sheet was cut. */
    uint32_t kicks; /* Pokes, impulses, grabs and teleports so far. */
} random_scene;

random_scene random_scene_make(const props *all, uint64_t seed, const lmb_context *context);
/* The actor "guest", whom the player brings in and sends away. */
void random_scene_add_guest(const random_scene *scene);
/* The player's input for that frame, which depends only on the seed, the frame and what the stage shows. */
void random_scene_meddle(random_scene *scene, int frame);

#endif
