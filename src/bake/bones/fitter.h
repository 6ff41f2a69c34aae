/* The state of a fit. It works on a few frames that differ most, and on a sample of the points. */
#ifndef LMB_BAKE_BONES_FITTER_H
#define LMB_BAKE_BONES_FITTER_H

#include "bake/bones/align.h"
#include "bake/bones/fit.h"

/* Frames are stored side by side in blocks, so that a compiler works on a block at once with no change to the bits. */
enum { LMB_FIT_LANES = 8, LMB_FIT_MOST_BLOCKS = 12 };

typedef struct lmb_fit_vectors {
    float v[3][LMB_FIT_LANES];
} lmb_fit_vectors;

typedef struct lmb_fit_matrices {
    float m[3][4][LMB_FIT_LANES];
} lmb_fit_matrices;

/* All the points, or the sample. */
typedef struct lmb_fit_level {
    uint32_t count;
    uint32_t *points; /* The problem's point for each. */
    lmb_fit_links links;
    bool *still;              /* Its joints alone already put it in place, so it keeps them. */
    lmb_fit_vectors *targets; /* All the blocks of one point, then the next point's. */
    lmb_fit_weights *weights, *next_weights;
    float *emphasis;       /* How much it counts. */
    float *worst, *square; /* Its largest error, and its mean squared error. */
} lmb_fit_level;

typedef struct lmb_fitter {
    const lmb_fit_problem *problem;
    lmb_arena arena;
    bool *still;       /* For each of the problem's points. */
    uint32_t *cell_of; /* For each of the problem's points: the one in the sample that stands for it. */
    lmb_fit_level sample;
    uint32_t frames[LMB_FIT_MOST_BLOCKS * LMB_FIT_LANES]; /* The last block is filled up with repeats. */
    uint32_t block_count;
    /* Besides the blend, each bone alone is held to its points by this share. That keeps it turning as the surface
     * does, which is what makes normals, in-between frames and cross-fades come out right. */
    double locality;
    double done; /* The share of the work. */
    lmb_fit_bone *bones;
    uint32_t bone_count, bone_room;
    lmb_alignment *alignments;  /* In their joints' spaces: `bone_room` for each of the frames. */
    lmb_fit_matrices *matrices; /* From a joint's space to the world: all the blocks of one handle, then the next. */
} lmb_fitter;

static inline uint32_t lmb_fit_joint_of(const lmb_fitter *fitter, uint32_t handle) {
    uint32_t joint_count = fitter->problem->joint_count;
    return handle < joint_count ? handle : fitter->bones[handle - joint_count].joint;
}

/* Which of the point's source influences the handle draws on; `LMB_NONE` if none. */
static inline uint32_t lmb_fit_slot_of(const lmb_fitter *fitter, const lmb_fit_point *point, uint32_t handle) {
    return lmb_fit_influence_of(&point->source, lmb_fit_joint_of(fitter, handle));
}

/* Where one of the problem's points rests in the space of the handle's joint, which it must follow. */
static inline lmb_vec3 lmb_fit_place(const lmb_fitter *fitter, uint32_t point, uint32_t handle) {
    const lmb_fit_point *source = &fitter->problem->points[point];
    return source->places[lmb_fit_slot_of(fitter, source, handle)];
}

/* sample.c */
bool lmb_fit_choose_sample(lmb_fitter *fitter, lmb_error *error);
/* The level of all the points, each with its source's weights. */
bool lmb_fit_whole_level(lmb_fitter *fitter, lmb_fit_level *level, lmb_error *error);

/* poses.c */
void lmb_fit_set_matrix(lmb_fitter *fitter, uint32_t handle, uint32_t frame, const lmb_affine *matrix);
/* Moves the bones to suit the level's weights, in the chosen frames. */
bool lmb_fit_poses(lmb_fitter *fitter, const lmb_fit_level *level, uint32_t sweeps, lmb_error *error);
/* The same for every frame of the problem. */
bool lmb_fit_keys(lmb_fitter *fitter, const lmb_fit_level *level, lmb_transform *keys, lmb_error *error);

/* weights.c */
/* Gives each point the weights that suit the bones, and measures its errors. */
void lmb_fit_weigh(const lmb_fitter *fitter, lmb_fit_level *level, float smoothing);
/* Only measures. */
void lmb_fit_measure(const lmb_fitter *fitter, lmb_fit_level *level);

/* grow.c */
/* Adds up to `count` bones where the sample's errors are largest. */
bool lmb_fit_grow(lmb_fitter *fitter, uint32_t count, lmb_error *error);

/* merge.c */
/* Gives the weight of the bone that is least missed to its joint, or to another of that joint's bones. */
bool lmb_fit_merge(lmb_fitter *fitter, lmb_error *error);

#endif
