/* A rank: bodies of one shape and material that meet no other, and take their substeps abreast, one in each lane.
 *
 * A constraint then finds a particle of every body in one load, with nothing to gather. Each lane does the very sums
 * that its body would do alone, in the same order, so it makes no difference to a body whether it is in a rank. */
#ifndef LMB_SOFT_ABREAST_RANK_H
#define LMB_SOFT_ABREAST_RANK_H

#include "soft/body.h"

typedef struct lmb_rank {
    lmb_body *bodies[LMB_GROUP]; /* Idle lanes repeat the first, whose gains and masses serve for all. */
    uint32_t count;

    /* In a thread's workspace. A particle is a row of x, one of y and one of z, each with a float for every lane. */
    float *positions, *shifts, *predicted, *velocities, *accelerations;
    float *places, *gradients; /* For gas. */
    float *moves, *pushed;     /* The `lmb_push_row`s of each body's first collider. `pushed` has one row a particle. */
    float *spans, *modes;      /* Per edge, and per block. */
    float *contacts;           /* `LMB_RANK_CONTACT_ROWS` each, with room for one a probe. */
    uint32_t contact_count;
    bool accelerates_evenly; /* The first particle's acceleration stands for all. */
} lmb_rank;

enum { LMB_RANK_MODE_ROWS = 21, LMB_RANK_CONTACT_ROWS = 16 };

/* The arrays that are both a body's and a rank's. */
enum {
    LMB_RANK_POSITIONS = 1,
    LMB_RANK_SHIFTS = 2,
    LMB_RANK_PREDICTED = 4,
    LMB_RANK_VELOCITIES = 8,
    LMB_RANK_ACCELERATIONS = 16
};

typedef struct lmb_rank_kernels {
    uint32_t lanes;
    /* These copy some of those arrays from the bodies, and back. */
    void (*fetch)(lmb_rank *rank, unsigned arrays);
    void (*deliver)(const lmb_rank *rank, unsigned arrays);
    void (*span)(const lmb_rank *rank);
    void (*advance)(const lmb_rank *rank, uint32_t substep);
    void (*solve_gas)(const lmb_rank *rank);
    void (*solve_edges)(const lmb_rank *rank);
    void (*solve_blocks)(const lmb_rank *rank);
} lmb_rank_kernels;

/* Still planes are met in the lanes. For any other collider, the bodies get their particles back for a moment. */
typedef struct lmb_rank_plane_kernels {
    /* False if the bodies must meet their colliders themselves in this step. */
    bool (*start)(lmb_rank *rank);
    void (*solve)(const lmb_rank *rank);
    void (*finish)(const lmb_rank *rank);
} lmb_rank_plane_kernels;

LMB_DECLARE_PER_SIMD(lmb_rank_kernels, lmb_rank_kernels);
LMB_DECLARE_PER_SIMD(lmb_rank_plane_kernels, lmb_rank_plane_kernels);

/* Whether a body of that shape can ever be in a rank, and whether this one can be in this step. */
bool lmb_rank_suits(const lmb_rest_shape *shape);
bool lmb_rank_admits(const lmb_body *body);
/* Whether `body` can join the rank that `first` leads. */
bool lmb_rank_matches(const lmb_body *first, const lmb_body *body);
/* The workspace that a rank needs, in floats for each lane. */
size_t lmb_rank_rows(const lmb_rest_shape *shape);
/* Takes a whole step of its `count` bodies. */
void lmb_rank_step(const lmb_world *world, lmb_rank rank, float *workspace);

#endif
