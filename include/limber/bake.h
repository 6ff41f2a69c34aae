/* Baking: a stage's simulated motion, as a model that plays with no simulation. */
#ifndef LIMBER_BAKE_H
#define LIMBER_BAKE_H

#include <limber/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The defaults of `lmb_bake_desc`. */
#define LMB_BAKE_BONE_COUNT 32
#define LMB_BAKE_TOLERANCE 0.002f

/** What moving vertices become. Spring bones and rigs are keys on their own joints in either form, and a part whose
 *  faces change is a flip-book. */
typedef enum lmb_bake_form {
    LMB_BAKE_BONES, /**< Fitted bones, added to the skeleton, with at most 4 influences on a vertex. */
    LMB_BAKE_MORPHS /**< A few principal shapes, added as morph targets. */
} lmb_bake_form;

/** A bake past a limit is refused before it is allocated for. 0 takes the default shown. */
typedef struct lmb_bake_limits {
    uint32_t baked_frames; /**< In all simulated clips and their pre-roll, at `fps` or a frame a step: 200,000. */
    uint32_t bones;        /**< The most that `bone_count` may be: 256. */
    uint64_t baked_bytes;  /**< Of recorded motion: 2 GiB. */
} lmb_bake_limits;

typedef struct lmb_bake_desc {
    lmb_stage_desc stage; /**< Its context serves the whole bake, and the result. */
    const lmb_collider_desc *colliders;
    /** One actor gives its own model, added to. Several give one model with a root for each, whose first clip is the
     *  whole scene, with each actor playing its `clip`. */
    const lmb_actor_desc *actors;
    /** For one actor: the clips to simulate, named as in `lmb_actor_desc`; the rest are kept as they are. None means
     *  the actor's `clip` if it names one, and otherwise all. For "none", or a model without clips, one is added. */
    const char *const *clips;
    uint32_t collider_count, actor_count, clip_count;
    double seconds;  /**< Of each simulated clip, which repeats to fill them. 0 means its own length, or else 3. */
    double fps;      /**< Keys a second before reduction, from 1 to 1,000. 0 means one at every step. */
    double pre_roll; /**< Seconds simulated before the first key. */
    /** Makes seamless each clip whose own ends match, root travel aside: it is run until its motion repeats, and what
     *  gap remains is closed. */
    bool loop;
    lmb_bake_form form;
    uint32_t bone_count; /**< The most bones to add to each actor. 0 means 32. */
    float tolerance;     /**< The error to aim for, as a share of an actor's size. 0 means 0.002. */
    double scale;        /**< The result's units per metre of the stage. 0 means 1. */
    /** Called often, on the calling thread, with what is being done and how much of that, from 0 to 1. Returning false
     *  makes the bake fail with `LMB_ERROR_SYSTEM`. May be NULL. */
    bool (*progress)(void *user, const char *activity, double fraction);
    void *progress_user;
    lmb_bake_limits limits;
} lmb_bake_desc;

typedef struct lmb_baked_clip {
    bool simulated;
    bool closed;                   /**< `loop` made it seamless. */
    float mean_error, worst_error; /**< As the whole bake's. */
    bool ends_match;               /**< If so and `loop` left it open, that was for `seconds` or a flip-book. */
} lmb_baked_clip;

typedef struct lmb_bake_result {
    const lmb_model *model;      /**< Take a reference to keep it past the result. */
    const lmb_baked_clip *clips; /**< One for each of the model's. */
    /** Distances in the model's units between its vertices, as it plays, and the live run's, at every step of every
     *  simulated clip. The mean is over vertices that the simulation moves. A flip-book counts towards the worst,
     *  at its own frames only. */
    float mean_error, worst_error;
    float size;               /**< The longest side of the largest actor's bounds at the start, in the same units. */
    uint32_t simulated_count; /**< Of clips. 0 means that there was nothing to simulate. */
    uint32_t keyed_joints;    /**< The source's own nodes that were given keys. */
    uint32_t added_bones, added_targets, flipbook_frames;
} lmb_bake_result;

/** Runs each clip on a fresh stage, and fits the motion. The source's nodes, skins, materials and clips keep their
 *  indices, and what is added follows them. The same desc gives the same bits on any number of threads. It returns when
 *  it is done, which may take minutes; `progress` can cancel it. */
LMB_API lmb_bake_result *lmb_bake(const lmb_bake_desc *desc, lmb_error *error);
/** Drops its reference to the model too. */
LMB_API void lmb_bake_result_destroy(lmb_bake_result *result);

#ifdef __cplusplus
}
#endif
#endif
