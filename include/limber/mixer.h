/* The mixer plays any number of clips at once on one set of nodes. Where it and three.js's AnimationMixer have the same
 * feature, they give the same numbers. */
#ifndef LIMBER_MIXER_H
#define LIMBER_MIXER_H

#include <limber/anim.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Holds the playback state of one instance; its clips are shared. Use each mixer from one thread at a time. */
typedef struct lmb_mixer lmb_mixer;

/** A clip as one mixer plays it. All zeros is "none"; a removed action's id goes stale. */
typedef struct lmb_action_id {
    uint32_t index, generation;
} lmb_action_id;

/** One node's morph weights, in the caller's memory. */
typedef struct lmb_weights {
    float *values;
    uint32_t count;
} lmb_weights;

/** What the mixer writes to, indexed by `lmb_track.node`: a graph's nodes, or your own arrays. None of it is copied, so
 *  it must outlive the mixer. Stale nodes are skipped, as are the scales of a rigid skeleton. Give a node its weights
 *  before adding an action that drives them. */
typedef struct lmb_mixer_desc {
    const lmb_context *context;
    uint32_t node_count;
    lmb_graph *graph;
    const lmb_node_id *nodes;
    lmb_transform *transforms; /**< Without a graph. Either may be NULL. */
    const lmb_weights *weights;
} lmb_mixer_desc;

/** It has no actions until `lmb_mixer_add`. */
LMB_API lmb_mixer *lmb_mixer_create(const lmb_mixer_desc *desc, lmb_error *error);
/** Leaves the nodes as they are. */
LMB_API void lmb_mixer_destroy(lmb_mixer *mixer);

/** Moves every playing action on by any finite time, and writes the channels that they animate. Where the weights on
 *  a channel sum to less than 1, the rest is the value that it had before any action took it. Allocates nothing. */
LMB_API bool lmb_mixer_update(lmb_mixer *mixer, double seconds, lmb_error *error);
/** The sum of all updates, each times the time scale. */
LMB_API double lmb_mixer_time(const lmb_mixer *mixer);
/** 1 at first. 0 pauses, and below 0 plays backwards. */
LMB_API bool lmb_mixer_set_time_scale(lmb_mixer *mixer, double scale, lmb_error *error);
LMB_API double lmb_mixer_time_scale(const lmb_mixer *mixer);

typedef struct lmb_action_desc {
    const lmb_clip *clip; /**< Required. The action takes a reference. */
    uint32_t first_node;  /**< Added to each track's node, so that one mixer can play several models. */
    /** Add the clip to the blend of the others. It should hold differences, as `lmb_clip_create_additive` makes. */
    bool additive;
    /** A factor from 0 to 1 on the action's weight, for each of the mixer's nodes. Copied. NULL means all 1. */
    const float *mask;
} lmb_action_desc;

/** Adds an action that is not playing yet. */
LMB_API bool lmb_mixer_add(lmb_mixer *mixer, const lmb_action_desc *desc, lmb_action_id *id, lmb_error *error);
/** Stops it first. */
LMB_API void lmb_mixer_remove(lmb_mixer *mixer, lmb_action_id id);
/** `lmb_action_stop` for each action that is playing. */
LMB_API void lmb_mixer_stop_all(lmb_mixer *mixer);

typedef enum lmb_loop { LMB_LOOP_REPEAT, LMB_LOOP_ONCE, LMB_LOOP_PING_PONG } lmb_loop;

/** Every value means itself: read it, change it and write it back. Weights and time scales lie within ±1e9. */
typedef struct lmb_action_settings {
    double time;       /**< Seconds into the clip. */
    double time_scale; /**< 1 at first. */
    double weight;     /**< 1 at first. */
    lmb_loop loop;
    uint32_t repetitions; /**< `LMB_NONE`, as at first, means without end. */
    bool paused;
    bool enabled;         /**< Turns false when it finishes or has faded out, and then it has no effect. */
    bool hold_last_frame; /**< When it finishes, pause instead. */
} lmb_action_settings;

typedef struct lmb_action_view {
    const lmb_clip *clip; /**< NULL if the id is stale, and then the rest is zero. */
    lmb_action_settings settings;
    bool playing;
    double effective_weight, effective_time_scale; /**< In the last update, with its fade and its warp. */
} lmb_action_view;

LMB_API lmb_action_view lmb_action_data(const lmb_mixer *mixer, lmb_action_id id);
/** A fade or a warp goes on, and multiplies the new weight or time scale. */
LMB_API bool lmb_action_set_settings(lmb_mixer *mixer, lmb_action_id id, const lmb_action_settings *settings,
                                     lmb_error *error);

/** Starts it from wherever its time is, or keeps it on if `lmb_mixer_fade_to` is fading it out. */
LMB_API bool lmb_action_play(lmb_mixer *mixer, lmb_action_id id, lmb_error *error);
/** Stops and resets it. Channels that no other action plays go back to what they were. */
LMB_API void lmb_action_stop(lmb_mixer *mixer, lmb_action_id id);
/** Time 0, enabled and not paused, with no loops counted and no delay, fade or warp. */
LMB_API void lmb_action_reset(lmb_mixer *mixer, lmb_action_id id);
/** Holds its time until the mixer's reaches this. */
LMB_API bool lmb_action_start_at(lmb_mixer *mixer, lmb_action_id id, double mixer_time, lmb_error *error);
/** Gives it the other's time and time scale, and ends its warp. */
LMB_API bool lmb_action_sync(lmb_mixer *mixer, lmb_action_id id, lmb_action_id with, lmb_error *error);

/** Multiplies its weight by a factor that runs from one value to the other: 0 to 1 fades in, and 1 to 0 out. */
LMB_API bool lmb_action_fade(lmb_mixer *mixer, lmb_action_id id, double from, double to, double seconds,
                             lmb_error *error);
/** Runs its time scale from one value to the other. Ending at 0 pauses it. */
LMB_API bool lmb_action_warp(lmb_mixer *mixer, lmb_action_id id, double from, double to, double seconds,
                             lmb_error *error);
/** Fades one out and the other in; both should be playing. `warp` keeps their cycles in step meanwhile. */
LMB_API bool lmb_action_cross_fade(lmb_mixer *mixer, lmb_action_id from, lmb_action_id to, double seconds, bool warp,
                                   lmb_error *error);
/** Plays the action and fades it in, while the others on its model fade out and stop. Each starts from the share that
 *  it has now, so it may interrupt another fade. Additive and masked actions carry on. The action starts afresh unless
 *  it is running already, or paused with no other to take over from. 0 seconds is a cut, and "none" fades to rest. */
LMB_API bool lmb_mixer_fade_to(lmb_mixer *mixer, lmb_action_id id, double seconds, lmb_error *error);
/** Its weight is its setting's again. */
LMB_API void lmb_action_stop_fading(lmb_mixer *mixer, lmb_action_id id);
/** Its time scale is its setting's again. */
LMB_API void lmb_action_stop_warping(lmb_mixer *mixer, lmb_action_id id);

typedef enum lmb_action_event_kind { LMB_ACTION_LOOPED, LMB_ACTION_FINISHED } lmb_action_event_kind;

typedef struct lmb_action_event {
    lmb_action_event_kind kind;
    lmb_action_id action;
    int32_t count; /**< The loops passed, or 1 for a finish; negative if it was playing backwards. */
} lmb_action_event;

/** What happened in the last update, at most one event per action; false past the last. You may add, play and remove
 *  actions while going through them. */
LMB_API bool lmb_mixer_event(const lmb_mixer *mixer, uint32_t index, lmb_action_event *event);

/** A clip of the differences between `clip` and the pose of `reference` at that time, for an additive action. A NULL
 *  `reference` means `clip`. A channel that `reference` lacks is measured from `clip` at that time. */
LMB_API lmb_clip *lmb_clip_create_additive(const lmb_clip *clip, const lmb_clip *reference, double time,
                                           lmb_error *error);

/** Sets `mask`, which has an entry for each of the model's nodes, to `value` for that node and all beneath it. */
LMB_API bool lmb_model_fill_mask(const lmb_model *model, const char *node, float value, float *mask, lmb_error *error);

typedef enum lmb_root_parts {
    LMB_ROOT_TRAVEL = 1, /**< Along the model's x and z. */
    LMB_ROOT_HEIGHT = 2, /**< Along its y. */
    LMB_ROOT_TURN = 4    /**< About its y. */
} lmb_root_parts;

typedef struct lmb_root_motion_desc {
    uint32_t node;  /**< Among the mixer's. */
    uint32_t parts; /**< `lmb_root_parts`, or-ed. 0 turns root motion off. */
    /** With a graph: the node above it whose space is the model's. None means the world. The nodes between are taken as
     *  they are now. */
    lmb_node_id model_root;
    const lmb_mat4 *parent; /**< Without one: from the space of the node's parent to the model's. NULL: the identity. */
} lmb_root_motion_desc;

/** In the model's space as it was before the update: move it, then turn it about its own y. */
typedef struct lmb_root_motion {
    lmb_vec3 move;
    float turn; /**< Radians. */
} lmb_root_motion;

/** Holds those parts of the node's motion at each clip's first frame, and hands them to you instead. Additive actions
 *  stay in the pose. NULL turns it off. */
LMB_API bool lmb_mixer_set_root_motion(lmb_mixer *mixer, const lmb_root_motion_desc *desc, lmb_error *error);
/** What the last update took out of the pose, weighted as the actions were. */
LMB_API lmb_root_motion lmb_mixer_root_motion(const lmb_mixer *mixer);

#ifdef __cplusplus
}
#endif
#endif
