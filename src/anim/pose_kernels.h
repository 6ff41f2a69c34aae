/* Sampling and blending a clip's blocks. Each does for them what blend.c does for a loose track. */
#ifndef LMB_ANIM_POSE_KERNELS_H
#define LMB_ANIM_POSE_KERNELS_H

#include "anim/clip.h"
#include "anim/mixer.h"

/* Weights that should sum to 1 may round to this much, which needs no topping up. */
#define LMB_FULL_WEIGHT (1 - 0x1p-22f)

typedef struct lmb_pose_kernels {
    /* Overwrites the channels, with `first_node` added to each block's. */
    void (*write)(const lmb_clip *clip, double time, const lmb_mixer_desc *target, uint32_t first_node);
    /* Starts a blend with an action that has no mask, when every weight so far is 0. */
    void (*begin)(lmb_mixer *mixer, const lmb_action *action);
    /* Blends the action in, or adds it on with a weight of at most 1. It leaves out the mixer's node `skipped`. */
    void (*blend)(lmb_mixer *mixer, const lmb_action *action, uint32_t skipped);
    /* Fills what the weights lack of 1 with the values at rest, in the channels that the action holds. */
    void (*top_up)(lmb_mixer *mixer, const lmb_action *action);
} lmb_pose_kernels;

LMB_DECLARE_PER_SIMD(lmb_pose_kernels, lmb_pose_kernels);

#endif
