/* How a mixer is stored, and the steps of its update. */
#ifndef LMB_ANIM_MIXER_H
#define LMB_ANIM_MIXER_H

#include <limber/support.h>

#include "anim/clip.h"
#include "anim/playback.h"
#include "anim/target.h"
#include "base/archive.h"

typedef struct lmb_action {
    lmb_playback playback;
    const lmb_clip *clip; /* NULL in a free slot. */
    float *mask;
    uint32_t generation, first_node;
    uint32_t place; /* In `playing`, or `LMB_NONE`. In a free slot, the next free one. */
    bool additive;
    bool leaving; /* It stops when it has faded out. */
} lmb_action;

/* A position, rotation, scale or single weight that some action animates takes a run of these: see channels.h. */
typedef union lmb_cell {
    uint32_t count;
    float value;
} lmb_cell;

/* A node's records lie end to end, in the order of `lmb_channel`. */
typedef struct lmb_node_cells {
    unsigned first : 28;
    unsigned channels : 4; /* A bit for each that some action animates. */
} lmb_node_cells;

enum { LMB_MOST_CELLS = (1 << 28) - 1, LMB_STACKED_NODES = 256 };

typedef struct lmb_root_tracker lmb_root_tracker;

struct lmb_mixer {
    lmb_mixer_desc target;
    const struct lmb_pose_kernels *kernels;
    double time, time_scale;
    lmb_action *actions; /* One block with the next two, each with room for `capacity`. */
    lmb_action_event *events;
    uint32_t *playing; /* In the order that they blend. */
    lmb_cell *cells;
    float *blended; /* See `lmb_blended`. NULL outside a pose, unless there are more than `LMB_STACKED_NODES`. */
    lmb_root_tracker *root; /* NULL without root motion. */
    uint32_t capacity, first_free, event_count, playing_count;
    uint32_t cell_count, cell_capacity;
    size_t overlaps; /* Holds on a channel beyond the first. With none there is nothing to blend. */
    /* Most mixers only ever have one action. Here it comes into the cache along with the rest. */
    struct {
        lmb_action action;
        lmb_action_event event;
        uint32_t playing;
    } first;
    lmb_node_cells node_cells[];
};

static inline lmb_action *lmb_mixer_playing(const lmb_mixer *mixer, uint32_t place) {
    return &mixer->actions[mixer->playing[place]];
}

/* The mixer's node that the track drives, or `LMB_NONE`. */
static inline uint32_t lmb_action_node(const lmb_mixer *mixer, const lmb_action *action, const lmb_track *track) {
    return track->node < mixer->target.node_count - action->first_node ? action->first_node + track->node : LMB_NONE;
}

/* Those that drive that node of the mixer's. */
static inline lmb_track_list lmb_action_tracks_of(const lmb_action *action, uint32_t node) {
    return node >= action->first_node ? lmb_tracks_of_node(action->clip, node - action->first_node)
                                      : (lmb_track_list){0};
}

static inline float lmb_action_weight(const lmb_action *action, uint32_t node) {
    return (float)action->playback.weight * (action->mask ? action->mask[node] : 1);
}

static inline bool lmb_action_is_layer(const lmb_action *action) { return action->additive || action->mask; }

/* mixer.c */

/* Takes an allocation with room for that many actions, events and places, and frees the last. */
void lmb_mixer_use_block(lmb_mixer *mixer, lmb_action *block, uint32_t capacity);

/* NULL, and an error, if the id is stale. */
lmb_action *lmb_mixer_action(const lmb_mixer *mixer, lmb_action_id id, lmb_error *error);
/* The first action that plays the clip and is not a layer, or "none". */
lmb_action_id lmb_mixer_find(const lmb_mixer *mixer, const lmb_clip *clip);
void lmb_mixer_start(lmb_mixer *mixer, lmb_action *action);
void lmb_mixer_stop(lmb_mixer *mixer, lmb_action *action);
/* Gives the pose and the root motion that an update of that length would, with time standing still and no events. The
 * next thing done to the mixer must be another preview or an update, which leaves no trace of this. */
void lmb_mixer_preview(lmb_mixer *mixer, double seconds);

/* blend.c */

/* Writes the pose that the actions' `pose_time` and `weight` give, and changes no playback state. */
void lmb_mixer_pose(lmb_mixer *mixer);

/* root_motion.c */

/* `LMB_NONE` for NULL. */
uint32_t lmb_root_node(const lmb_root_tracker *root);
void lmb_root_begin(lmb_root_tracker *root);
void lmb_root_follow(lmb_mixer *mixer, const lmb_action *action, const lmb_stride *stride);
/* Takes the motion out of a value that was sampled from one of the root's tracks. */
void lmb_root_pin(const lmb_root_tracker *root, const lmb_track *track, float *value);
void lmb_root_archive(lmb_mixer *mixer, lmb_archive *archive);

/* snapshot.c */

/* Tells a clip from others, without reading every key. */
uint64_t lmb_clip_fingerprint(const lmb_clip *clip);
/* A restore makes the actions that play the model's clips. Any other clip must be in the mixer already. */
void lmb_mixer_archive(lmb_mixer *mixer, const lmb_model_desc *model, lmb_archive *archive);

#endif
