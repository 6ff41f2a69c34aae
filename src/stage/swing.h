/* An actor's pose at each step's own time, and the spring bones that swing on it. */
#ifndef LMB_STAGE_SWING_H
#define LMB_STAGE_SWING_H

#include "stage/stage.h"

/* The rig's last colliders, which stand for the nearest of the world's. */
enum { LMB_WORLD_COLLIDER_SLOTS = 4 };

/* Where the root has been in the world. Root motion carries these along, so they differ only by what the user did. */
typedef struct lmb_root_trail {
    lmb_transform last;          /* At the last update. */
    lmb_transform recent, older; /* Far enough apart in time to give a velocity. */
    double recent_age, older_age;
} lmb_root_trail;

typedef struct lmb_swing {
    lmb_springs *springs; /* NULL if only its followers need the poses. */
    uint32_t *joint_of;   /* For each of the model's nodes, or `LMB_NONE`. */
    uint32_t *parents;
    /* For each of the model's nodes: as the last update left it, as this one found it, and room to work in. */
    lmb_transform *animated, *edited, *pose;
    bool *marks;
    uint32_t node_count, first_slot;
    lmb_root_trail trail;
    lmb_transform stepped; /* The root at the end of the last step. */
    bool restarts;         /* At the next update, at rest. */
} lmb_swing;

/* Fills a slot that no collider of the world's takes. */
static inline lmb_spring_collider lmb_vacant_collider(void) {
    return (lmb_spring_collider){.node = LMB_NONE, .shape = LMB_SPRING_PLANE, .position.y = -1e9f};
}

/* swing_bind.c */

/* The actor must be posed and in its place. It gets no swing if nothing swings or follows it. */
bool lmb_actor_make_swing(lmb_stage *stage, lmb_actor *actor, const lmb_actor_springs_desc *desc, lmb_error *error);
void lmb_actor_free_swing(lmb_stage *stage, lmb_actor *actor);

/* swing.c: the first two go either side of the mixer's update, and may run beside other actors'. */

typedef struct lmb_swing_frame {
    const lmb_stage *stage;
    const lmb_actor *actor;
    lmb_transform root; /* At its end, but for root motion. */
    double seconds;
} lmb_swing_frame;

/* A step that ends with the frame is left to the next call, which has its pose already. */
lmb_swing_frame lmb_swing_step(lmb_stage *stage, const lmb_actor *actor, double seconds);
/* Swings the nodes' own transforms. */
void lmb_swing_show(lmb_stage *stage, const lmb_swing_frame *now);
/* Puts the animated transforms back and leaves the world matrices, so that no swing is taken for animation later. */
void lmb_stage_take_back_swings(lmb_stage *stage);
void lmb_swing_read_pose(const lmb_graph *graph, const lmb_actor *actor, uint32_t count, lmb_transform *pose);

static inline lmb_root_trail lmb_root_trail_at_rest(lmb_transform root, double step_seconds) {
    return (lmb_root_trail){.last = root, .recent = root, .older = root, .older_age = step_seconds};
}

/* swing_world.c */

/* Gives the springs the world's gravity, wind and colliders. */
void lmb_swing_feel_world(const lmb_world *world, const lmb_swing *swing, lmb_vec3 root);

#endif
