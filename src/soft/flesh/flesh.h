/* Flesh: a cage whose particles are skinned, and swing about where the skinning puts them.
 *
 * What is solved is each particle's offset from that target. A spring ties it to the bone, as stiff as a layer of that
 * depth is in shear, and its neighbours' offsets pull on it as they would in a solid. Both forces are linear in the
 * offsets and the same in every direction, so they need no rotation and no rest lengths, and they are zero in any pose
 * that is held.
 *
 * The neighbours' pull costs the most and changes slowly, so it is worked out once for a stretch of substeps, from
 * where the particles will be half way through it. The stiffer the flesh, the shorter a stretch is. */
#ifndef LMB_SOFT_FLESH_FLESH_H
#define LMB_SOFT_FLESH_FLESH_H

#include "deform/streams.h"
#include "soft/rules.h"

enum { LMB_BONES_PER_PARTICLE = 4 };

/* How far softness may lengthen a particle's reach. */
#define LMB_MOST_REACH_SCALE 1.5f

/* One bone's part in 16 particles' targets. */
typedef struct lmb_flesh_influence {
    float bind[3 * LMB_GROUP]; /* Where the joint's matrix takes the particle from, times the weight. */
    float weight[LMB_GROUP];
} lmb_flesh_influence;

/* One neighbour of each of 16 particles. A lane that has run out names the spare particle, and has no weights. */
typedef struct lmb_flesh_tie {
    uint32_t other[LMB_GROUP];
    float pull[LMB_GROUP];  /* Stiffness ÷ mass, against that of a uniform solid. */
    float slope[LMB_GROUP]; /* Its share in the derivative along its axis. */
} lmb_flesh_tie;

/* Up to 16 vertices of one part that flesh moves. Lanes past the last repeat it. */
typedef struct lmb_flesh_riders {
    uint32_t vertices[LMB_GROUP]; /* Within the part. */
    uint32_t corners[LMB_GROUP][4];
    float weights[LMB_GROUP][4]; /* They sum to less than 1 where the vertex is firmer than its cell. */
} lmb_flesh_riders;

typedef struct lmb_flesh_shape {
    /* Particles are skinned in an order of their own, in which a group has few joints. */
    uint32_t *skin_order; /* As bytes into the particles. The padding names the spare one. */
    lmb_flesh_influence *influences;
    uint32_t *joints;          /* Of each influence. */
    uint32_t *first_influence; /* Per group in that order, and one more. */
    lmb_flesh_tie *ties;
    uint32_t *first_tie;      /* Per group of particles, and one more. */
    float *depths, *softness; /* Per particle. */
    float *reaches;           /* Per particle, padded: the longest offset at a softness of 1. */
    float most_pull;          /* Of the sums of each particle's ties. */
    float mean_depth;         /* Of what is soft, by mass. */
    lmb_flesh_riders *riders;
    uint32_t *first_riders; /* Per part, and one more. */
} lmb_flesh_shape;

/* For one substep. */
typedef struct lmb_flesh_gains {
    float spring[LMB_GROUP], damper[LMB_GROUP];
    float reach[LMB_GROUP]; /* The longest offset. 0 is rigid. */
    float per_reach_squared[LMB_GROUP];
    float hardest[LMB_GROUP]; /* The most change in its target's velocity that it feels in a step. */
} lmb_flesh_gains;

/* 16 particles during a step, along the world's axes. */
typedef struct lmb_flesh_rows {
    float gap[3 * LMB_GROUP];  /* The offsets as the step began, or, if it is left alone, now. */
    float move[3 * LMB_GROUP]; /* In a substep: the targets', or, if it is left alone, the offsets'. */
    float pull[3 * LMB_GROUP]; /* Of the neighbours, as a change of offset in each substep of this stretch. */
} lmb_flesh_rows;

typedef struct lmb_flesh_body {
    const struct lmb_flesh_kernels *kernels;
    lmb_flesh_gains *gains; /* These two are per group of particles. */
    lmb_flesh_rows *rows;
    float coupling;
    uint32_t stretch;       /* In substeps. */
    lmb_bounds pose_bounds; /* Round `pose`, with room for any offset. */

    /* Per particle, padded, with a w of 0. The first five carry over from step to step. */
    lmb_vec4 *pose;                   /* The targets as the next step ends, in the body's own space. */
    lmb_vec4 *targets, *paces;        /* As the last step ended: relative to the origin, and their velocities. */
    lmb_vec4 *offsets, *last_offsets; /* After and before the last step, in the body's own space. */
    lmb_vec4 *field;                  /* The offsets in the middle of a stretch, or for output. */
    lmb_vec4 *slopes[3];              /* For output: how the offsets change along each axis. */

    bool posed;          /* The caller has given a pose since the body began or was reset. */
    uint32_t calm_steps; /* Still to come, in which it takes on its skeleton's speed without feeling it. */
} lmb_flesh_body;

typedef struct lmb_flesh_substep {
    lmb_body *body;
    uint32_t number;  /* From 0. */
    uint32_t stretch; /* How many substeps the stretch has that starts with this one, or 0 if none does. */
} lmb_flesh_substep;

typedef struct lmb_flesh_output {
    const lmb_flesh_body *flesh;
    const lmb_flesh_riders *riders;
    lmb_stream streams[LMB_CHANNELS];
} lmb_flesh_output;

typedef struct lmb_flesh_kernels {
    /* Skins the particles into `pose`, and returns whether that has changed. */
    bool (*skin)(const lmb_rest_shape *shape, const lmb_mat4 *joints, lmb_vec4 *pose);
    lmb_bounds (*bound)(const lmb_rest_shape *shape, const lmb_vec4 *pose);
    /* `place` takes the body's own space to that of its particles. The first returns the fastest speed. */
    float (*start)(lmb_body *body, const lmb_mat4 *place);
    void (*finish)(lmb_body *body, const lmb_mat4 *place);
    /* Over groups of particles, with an `lmb_flesh_substep`. `foresee` fills `field`, before a stretch. */
    lmb_range_task *foresee, *relax;
    /* The same for a body that is left alone, where `relax` takes a whole stretch without leaving the rows. */
    lmb_range_task *foresee_alone, *relax_alone;
} lmb_flesh_kernels;

typedef struct lmb_flesh_output_kernels {
    /* Fills `field`, and `slopes` if asked. */
    void (*blend)(lmb_body *body, float blend, bool with_slopes);
    lmb_range_task *add_offsets; /* Over the riders of an `lmb_flesh_output`. */
} lmb_flesh_output_kernels;

LMB_DECLARE_PER_SIMD(lmb_flesh_kernels, lmb_flesh_kernels);
LMB_DECLARE_PER_SIMD(lmb_flesh_output_kernels, lmb_flesh_output_kernels);

extern const lmb_soft_rules lmb_flesh_rules;

bool lmb_build_flesh(lmb_rest_shape *shape, const struct lmb_soft_skin *skin, lmb_embedding *embedding,
                     lmb_arena *scratch, lmb_error *error);

#endif
