/* Skinning decomposition: bones and weights that play a recorded motion, after Le and Deng 2012, "Smooth Skinning
 * Decomposition with Rigid Bones". It knows nothing of models.
 *
 * Every point already follows some joints, whose motion is given. Each fitted bone is the child of one joint, and a
 * point only ever hands weight from a joint to that joint's bones, so with the bones at rest nothing has changed. */
#ifndef LMB_BAKE_BONES_FIT_H
#define LMB_BAKE_BONES_FIT_H

#include <limber/math.h>
#include <limber/support.h>

enum { LMB_FIT_INFLUENCES = 4 };

/* A weight of 0 ends the list. */
typedef struct lmb_fit_weights {
    uint32_t handles[LMB_FIT_INFLUENCES]; /* A joint, or the joint count plus a fitted bone. */
    float weights[LMB_FIT_INFLUENCES];
} lmb_fit_weights;

typedef struct lmb_fit_point {
    lmb_fit_weights source;              /* Of joints, each named once. */
    lmb_vec3 places[LMB_FIT_INFLUENCES]; /* Where it rests in the space of each. */
} lmb_fit_point;

/* Point p's neighbours are `items[starts[p]]` up to `items[starts[p + 1]]`. */
typedef struct lmb_fit_links {
    size_t *starts;
    uint32_t *items;
} lmb_fit_links;

typedef struct lmb_fit_problem {
    const lmb_context *context;
    const lmb_fit_point *points;
    lmb_fit_links links;
    uint32_t point_count, joint_count, frame_count;
    const lmb_mat4 *joints; /* To the world: all the joints of one frame, then the next frame's. */
    /* Where a point should be in the world. It is called from any thread. */
    lmb_vec3 (*target)(const void *user, uint32_t point, uint32_t frame);
    /* Told how much is done, from 0 to 1. False ends the fit, with the error set. */
    bool (*proceed)(const void *user, double fraction, lmb_error *error);
    const void *user;
    uint32_t bone_budget;
    float size, tolerance; /* In the world's units. */
    /* For points whose places change: once the weights are settled, it makes their places and targets those of one
     * frame, which is then keyed. May be NULL. */
    void (*reshape)(const void *user, uint32_t frame);
} lmb_fit_problem;

typedef struct lmb_fit_bone {
    uint32_t joint;
    lmb_vec3 pivot; /* Where it rests in the joint's space, neither turned nor scaled. */
} lmb_fit_bone;

typedef struct lmb_fit_result {
    lmb_fit_bone *bones;
    uint32_t bone_count;
    lmb_fit_weights *weights; /* For each point, the largest first. */
    lmb_transform *keys;      /* Relative to their joints: all the bones of one frame, then the next frame's. */
} lmb_fit_result;

/* The result's lists come from the arena. */
bool lmb_fit_bones(const lmb_fit_problem *problem, lmb_arena *arena, lmb_fit_result *result, lmb_error *error);

/* Lists each point's neighbours once, from `pair_count` pairs that may repeat. */
bool lmb_fit_link(lmb_arena *arena, const uint32_t *pairs, size_t pair_count, uint32_t point_count,
                  lmb_fit_links *links, lmb_error *error);

static inline uint32_t lmb_fit_weight_count(const lmb_fit_weights *weights) {
    uint32_t count = 0;
    while (count < LMB_FIT_INFLUENCES && weights->weights[count] > 0) count++;
    return count;
}

/* `LMB_NONE` if the handle has no weight. */
static inline uint32_t lmb_fit_influence_of(const lmb_fit_weights *weights, uint32_t handle) {
    for (uint32_t i = 0; i < LMB_FIT_INFLUENCES && weights->weights[i] > 0; i++)
        if (weights->handles[i] == handle) return i;
    return LMB_NONE;
}

#endif
