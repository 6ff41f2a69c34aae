/* Humanoid skeletons that each play a clip at their own time, posed to model space. */
#ifndef BENCHMARK_POSE_H
#define BENCHMARK_POSE_H

#include "bench.h"

enum { POSE_JOINTS = 64, POSE_KEYS = 61, POSE_MOST_CLIPS = 2 };
#define POSE_CLIP_SECONDS 2.0

typedef struct pose_scene {
    uint32_t skeleton_count;
    uint32_t clip_count; /* Played at once, each with a weight of 1 / `clip_count`. */
} pose_scene;

/* Every joint has a linear position track and a linear rotation track on `times`. */
typedef struct pose_data {
    uint32_t parents[POSE_JOINTS]; /* They come first. The root's is `LMB_NONE`. */
    lmb_transform rest[POSE_JOINTS];
    float times[POSE_KEYS];
    lmb_vec3 positions[POSE_MOST_CLIPS][POSE_JOINTS][POSE_KEYS];
    lmb_quat rotations[POSE_MOST_CLIPS][POSE_JOINTS][POSE_KEYS];
} pose_data;

void pose_make_data(pose_data *data);
/* The time of the skeleton's looping actions before the first step, which is `BENCH_STEP_SECONDS` long. */
double pose_start_time(uint32_t skeleton);

extern const bench_engine pose_limber;
/* A joint's matrix after the last step, given `pose_limber`'s state. Every skeleton stands at the origin. */
lmb_mat4 pose_limber_matrix(const void *state, uint32_t skeleton, uint32_t joint);

#endif
