/* From a value at every frame to few keys, and from a cycle's samples to a loop without a seam. */
#ifndef LMB_BAKE_KEYS_H
#define LMB_BAKE_KEYS_H

#include <limber/anim.h>
#include <limber/support.h>

/* Drops the keys that a `LMB_LINEAR` track can do without, straying by at most `allowance` at any key: a distance, an
 * angle in radians, a difference in scale, or the sum of the weights' differences, each times its `weight_reaches`
 * (NULL: 1). A `LMB_STEP` track loses its repeats. The first and last keys stay, so a constant track has two. The
 * track's lists are replaced by ones from the arena, unless every key is needed. */
bool lmb_keys_reduce(lmb_arena *arena, lmb_track *track, double allowance, const float *weight_reaches,
                     lmb_error *error);

/* One clip's tracks, and the nodes that they move. */
typedef struct lmb_keys_clip {
    const lmb_model_node *nodes;
    uint32_t node_count;
    /* For each node, how far from its origin, in its own space, is the farthest vertex that it carries itself. */
    const float *reaches;
    lmb_track *tracks;
    uint32_t track_count;
    const bool *sampled; /* Which tracks to reduce. NULL: all. Weights are left alone. */
} lmb_keys_clip;

/* Fills `reaches` from the model's meshes and skins. A node that carries nothing gets 0. */
bool lmb_keys_measure_reaches(const lmb_model_desc *model, float *reaches, lmb_error *error);
/* Reduces the tracks so that, all together, they move no vertex and no node by more than `distance`, in the space of
 * the roots. The tracks along a chain share the distance, and a turn counts by all that hangs from it. */
bool lmb_keys_reduce_clip(lmb_arena *arena, const lmb_keys_clip *clip, double distance, lmb_error *error);

/* `samples` are `frame_count` evenly spaced rows of `width` floats, of which the last is one period after the first.
 * Makes those two equal, and the acceleration there the mean of that on either side. The gap in value is spread over
 * the cycle and the gap in speed over the frames near the join. Every column is changed by the same linear rule, so
 * vertices that move together still do. */
void lmb_loop_close(float *samples, uint32_t frame_count, size_t width);
/* The same for unit rotations, which may go right round. */
void lmb_loop_close_rotations(lmb_quat *samples, uint32_t frame_count);

#endif
