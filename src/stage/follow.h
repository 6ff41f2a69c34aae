/* Bodies that follow an actor's skeleton: flesh and worn cloth. Their own space is the root's, in metres. */
#ifndef LMB_STAGE_FOLLOW_H
#define LMB_STAGE_FOLLOW_H

#include <limber/skinned.h>

#include "stage/stage.h"

/* How the bodies get to the pose that a frame's steps start from. */
typedef enum lmb_follow_start {
    LMB_FOLLOW_CARRIES_ON,
    LMB_FOLLOW_SKIPS,   /* They are teleported there. */
    LMB_FOLLOW_RESTARTS /* They start there at rest. */
} lmb_follow_start;

typedef struct lmb_follow_stop {
    lmb_placement place;
    bool jumped; /* The clip looped round to a far pose on the way there. */
} lmb_follow_stop;

/* One palette for all of an actor's followers: each skin's joints, and a joint for each part that hangs from a node. */
typedef struct lmb_follow {
    uint32_t joint_count, node_count;
    uint32_t *joint_nodes;  /* Per joint: the model's node. */
    uint32_t *first_joints; /* Per part, or `LMB_NONE` for one that takes no part in the pose. */
    uint32_t *nodes;        /* The joints' nodes and those above them, parents first. */
    lmb_skin skin;          /* The whole palette, on the graph's nodes. */
    lmb_mat4 *matrices;     /* Per node of the model, for working in. */
    float size;             /* Of the actor, in metres. */

    /* The frame's poses: where it starts, then where each of its steps ends. */
    lmb_follow_stop *stops;
    lmb_mat4 *palettes;
    uint32_t capacity;
    lmb_follow_start start;
    bool cut; /* Its clip has jumped since the last update. */

    /* Of the last pose that was kept: each joint's node, and the time in the actor's clip. */
    lmb_mat4 *last_joints;
    double last_time;
} lmb_follow;

static inline lmb_mat4 *lmb_follow_palette(const lmb_follow *follow, uint32_t pose) {
    return follow->palettes + (size_t)pose * follow->joint_count;
}

/* follow_pose.c */

/* For each of the model's nodes, whether it is or hangs from a bone or an animated node. NULL on failure. */
const bool *lmb_find_moving_nodes(const lmb_model *model, lmb_arena *scratch, lmb_error *error);
/* Once the parts are shared out among the bindings. */
bool lmb_actor_make_follow(const lmb_stage *stage, lmb_actor *actor, const bool *moving, lmb_arena *scratch,
                           lmb_error *error);
void lmb_actor_free_follow(const lmb_stage *stage, lmb_actor *actor);
/* Makes room for a frame of that many steps. */
bool lmb_follow_reserve(const lmb_stage *stage, lmb_follow *follow, uint32_t steps, lmb_error *error);
/* Fills `matrices` and a palette from a transform for each of the model's nodes; NULL is the model at rest. */
void lmb_follow_pose(const lmb_actor *actor, lmb_vec3 scale, const lmb_transform *pose, lmb_mat4 *palette);
/* Keeps a pose as the frame's `number`th. */
void lmb_follow_record(const lmb_actor *actor, uint32_t number, const lmb_transform *root, const lmb_transform *pose);
/* Whether a joint is further from one pose to the other than a body could follow at once. It uses the frame's poses. */
bool lmb_follow_jumps(const lmb_actor *actor, lmb_vec3 scale, const lmb_transform *from, const lmb_transform *to);
void lmb_follow_archive(lmb_follow *follow, lmb_archive *archive);

/* follow_paint.c */

/* A number for each of the binding's vertices, from the desc's paints and, for flesh, its pins. */
const float *lmb_follow_paint(const lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding,
                              const lmb_soft_desc *desc, lmb_arena *scratch, lmb_error *error);
/* The palette's node with that name. A failure lists the joints. */
bool lmb_follow_find_joint(const lmb_actor *actor, const char *name, uint32_t *node, lmb_error *error);

/* follow_shape.c */

/* The binding's rest shape, from the cache if another actor has it. It has `*part_count` parts: the binding's, then
 * any props. */
lmb_rest_shape **lmb_follow_shape_take(lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding,
                                       const lmb_soft_desc *desc, uint32_t *part_count, lmb_error *error);

/* follow.c */

/* Acts on `start`, on the calling thread, before the frame's steps. */
void lmb_follow_start_frame(lmb_stage *stage, const lmb_actor *actor);

#endif
