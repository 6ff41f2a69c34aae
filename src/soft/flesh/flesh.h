/* Flesh: a cage whose particles are skinned, and swing about where the skinning puts them.
 *
 * What is solved is each particle's offset from that target. A spring ties it to the bone, as stiff as a layer of that
 * depth is in shear, and its neighbours' offsets pull on it as they would in a solid. Both forces are linear in the
 * offsets and the same in every direction, so they need no rotation and no rest lengths, and they are zero in any pose
 * that is held. */
#ifndef LMB_SOFT_FLESH_FLESH_H
#define LMB_SOFT_FLESH_FLESH_H

#include "deform/streams.h"
#include "soft/rules.h"

enum { LMB_BONES_PER_PARTICLE = 4 };

/* One bone's part in 16 particles' targets. */
typedef struct lmb_flesh_influence {
    uint32_t joint[LMB_GROUP]; /* Bytes into the palette. */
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
    uint32_t corners[4][LMB_GROUP];
    float weights[4][LMB_GROUP]; /* They sum to less than 1 where the vertex is firmer than its cell. */
} lmb_flesh_riders;

typedef struct lmb_flesh_shape {
    lmb_flesh_influence (*influences)[LMB_BONES_PER_PARTICLE]; /* Per group of particles. */
    lmb_flesh_tie *ties;
    uint32_t *first_tie;      /* Per group of particles, and one more. */
    float *depths, *softness; /* Per particle. */
    float mean_depth;         /* Of what is soft, by mass. */
    float size;               /* Of the skin. */
    lmb_flesh_riders *riders;
    uint32_t *first_riders; /* Per part, and one more. */
} lmb_flesh_shape;

/* For one substep. */
typedef struct lmb_flesh_gains {
    float spring[LMB_GROUP], damper[LMB_GROUP];
    float reach[LMB_GROUP];   /* The longest offset. 0 is rigid. */
    float hardest[LMB_GROUP]; /* The most change in its target's velocity that it feels in a step. */
} lmb_flesh_gains;

typedef struct lmb_flesh_body {
    const struct lmb_flesh_kernels *kernels;
    lmb_flesh_gains *gains; /* Per group of particles. */
    float coupling;

    /* Per particle, padded, with a w of 0. The first five carry over from step to step. */
    lmb_vec4 *pose;                   /* The targets as the next step ends, in the body's own space. */
    lmb_vec4 *targets, *paces;        /* As the last step ended: relative to the origin, and their velocities. */
    lmb_vec4 *offsets, *last_offsets; /* After and before the last step, in the body's own space. */
    lmb_vec4 *gaps;                   /* The offsets as this step began, along the world's axes. */
    lmb_vec4 *field;                  /* The offsets now, in a substep or for output. */
    lmb_vec4 *slopes[3];              /* For output: how the offsets change along each axis. */

    bool posed;          /* The caller has given a pose since the body began or was reset. */
    uint32_t calm_steps; /* Still to come, in which it takes on its skeleton's speed without feeling it. */
} lmb_flesh_body;

typedef struct lmb_flesh_substep {
    lmb_body *body;
    float seconds; /* From the start of the step to the end of this substep. */
} lmb_flesh_substep;

typedef struct lmb_flesh_output {
    const lmb_flesh_body *flesh;
    const lmb_flesh_riders *riders;
    lmb_stream streams[LMB_CHANNELS];
} lmb_flesh_output;

typedef struct lmb_flesh_kernels {
    /* Skins the particles into `out`. */
    void (*skin)(const lmb_rest_shape *shape, const lmb_mat4 *joints, lmb_vec4 *out);
    /* `place` takes the body's own space to that of its particles. The first returns the fastest speed. */
    float (*start)(lmb_body *body, const lmb_mat4 *place);
    void (*finish)(lmb_body *body, const lmb_mat4 *place);
    lmb_range_task *measure, *relax; /* Over groups of particles, with an `lmb_flesh_substep`. */
    /* Fills `field`, and `slopes` if asked. */
    void (*blend)(lmb_body *body, float blend, bool with_slopes);
    lmb_range_task *add_offsets; /* Over the riders of an `lmb_flesh_output`. */
} lmb_flesh_kernels;

LMB_DECLARE_PER_SIMD(lmb_flesh_kernels, lmb_flesh_kernels);

extern const lmb_soft_rules lmb_flesh_rules;

bool lmb_build_flesh(lmb_rest_shape *shape, const struct lmb_soft_skin *skin, lmb_embedding *embedding,
                     lmb_arena *scratch, lmb_error *error);

#endif
