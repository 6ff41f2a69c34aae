/* Flip-books: animation in which each morph target is one frame. Clips made from targets, a player for such clips, and
 * a blender that needs none. They give the numbers of three.js's AnimationClip, MorphAnimMesh and MorphBlendMesh. */
#ifndef LIMBER_FLIPBOOK_H
#define LIMBER_FLIPBOOK_H

#include <limber/mixer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lmb_flipbook_desc {
    const lmb_context *context;
    double fps;    /**< 0 means 10, as MD2 has. */
    uint32_t node; /**< What the tracks give as `lmb_track.node`. */
    bool no_loop;  /**< End at the last frame's peak, with no fade back into the first. */
} lmb_flipbook_desc;

/** Makes a clip with a track for each of these morph targets, in which frame i peaks at i / fps and fades linearly to
 *  its neighbours. As in three.js, a lone frame weighs 0 throughout. `desc` may be NULL. */
LMB_API lmb_clip *lmb_flipbook_create_clip(const lmb_flipbook_desc *desc, const char *name, const uint32_t *targets,
                                           uint32_t frame_count, lmb_error *error);
/** Makes a clip for each run of letters, digits, `_` and `-` that a number follows to make a target's whole name:
 *  "Walk_001" joins "Walk_", "pain101" joins "pain", and "idle" joins none. Clips and their frames keep the targets'
 *  order. `clips` needs room for one a target, and the caller holds a reference to each of the `*clip_count` made. */
LMB_API bool lmb_flipbook_create_clips(const lmb_flipbook_desc *desc, const lmb_mesh *mesh, lmb_clip **clips,
                                       uint32_t *clip_count, lmb_error *error);

/** The weights that a player or blender writes: a node's, or your own. The graph or the array must outlive it. A node
 *  without weights of its own is given one for each target of its mesh; if it is removed, nothing is written. */
typedef struct lmb_flipbook_output {
    lmb_graph *graph;
    lmb_node_id node;
    lmb_weights weights; /**< Without a graph. */
} lmb_flipbook_output;

/** Loops one clip at a time on one mesh, with a mixer of its own. Only creating it allocates. */
typedef struct lmb_flipbook_player lmb_flipbook_player;

typedef struct lmb_flipbook_player_desc {
    const lmb_context *context;
    lmb_flipbook_output output;
    const lmb_clip *const *clips; /**< The player takes references. */
    uint32_t clip_count;
    uint32_t clip_node; /**< The `lmb_track.node` that means this mesh. Other nodes' tracks are skipped. */
} lmb_flipbook_player_desc;

/** Nothing plays until `lmb_flipbook_player_play`. */
LMB_API lmb_flipbook_player *lmb_flipbook_player_create(const lmb_flipbook_player_desc *desc, lmb_error *error);
/** Leaves the weights as they are. */
LMB_API void lmb_flipbook_player_destroy(lmb_flipbook_player *player);
/** Stops the current clip and starts the first of that name, at a true `fps` frames a second. A frame is the shortest
 *  time between two of a track's keys. An unknown name is an error that lists the clips. */
LMB_API bool lmb_flipbook_player_play(lmb_flipbook_player *player, const char *name, double fps, lmb_error *error);
/** The same at three.js's time scale of tracks × fps / duration, for parity. That is `fps` frames a second only if the
 *  clip was made at 1: a 10 fps clip runs 100 times too fast. */
LMB_API bool lmb_flipbook_player_play_as_three(lmb_flipbook_player *player, const char *name, double fps,
                                               lmb_error *error);
/** Sets its mixer's time scale to -1 or 1. */
LMB_API void lmb_flipbook_player_set_backward(lmb_flipbook_player *player, bool backward);
/** Moves on by any finite time, and writes the weights. */
LMB_API bool lmb_flipbook_player_update(lmb_flipbook_player *player, double seconds, lmb_error *error);
/** The playing clip, with its time and time scale; all zeros before the first. */
LMB_API lmb_action_view lmb_flipbook_player_data(const lmb_flipbook_player *player);

/** Runs any number of named ranges of targets at once, each cross-fading its last two frames. They assign weights in
 *  the order of their making, and do not add. Only creating it and adding to it allocate. */
typedef struct lmb_flipbook_blender lmb_flipbook_blender;

typedef struct lmb_flipbook_blender_desc {
    const lmb_context *context;
    lmb_flipbook_output output; /**< At least one weight. */
} lmb_flipbook_blender_desc;

/** It starts with one animation, "__default", over every target and with their count as its fps. */
LMB_API lmb_flipbook_blender *lmb_flipbook_blender_create(const lmb_flipbook_blender_desc *desc, lmb_error *error);
/** Leaves the weights as they are. */
LMB_API void lmb_flipbook_blender_destroy(lmb_flipbook_blender *blender);

/** Adds an animation over the targets `start` to `end` inclusive: stopped, forward and at weight 1. It lasts
 *  (end - start) / fps. A name that is in use passes to the new one. */
LMB_API bool lmb_flipbook_blender_add(lmb_flipbook_blender *blender, const char *name, uint32_t start, uint32_t end,
                                      double fps, lmb_error *error);

typedef struct lmb_target_name {
    const char *name;
    uint32_t index;
} lmb_target_name;

/** Adds an animation for each word in the names, from its lowest index to its highest. A name's word is its first run
 *  of letters that a digit, or `_` and a digit, follows: "Walk_001" gives "Walk" and "fl_flyA_003" gives "flyA". NULL
 *  `names` means those of the node's mesh. An index past the weights is an error, and then none is added. */
LMB_API bool lmb_flipbook_blender_add_by_names(lmb_flipbook_blender *blender, const lmb_target_name *names,
                                               uint32_t name_count, double fps, lmb_error *error);

/** Every value means itself: read it, change it and write it back. */
typedef struct lmb_flipbook_blender_settings {
    double fps, duration; /**< Changing one recomputes the other. If both change, `fps` counts. */
    double time;          /**< Seconds. */
    double weight;
    bool mirrored; /**< At either end, turn round rather than wrap. */
} lmb_flipbook_blender_settings;

typedef struct lmb_flipbook_blender_view {
    const char *name; /**< NULL if there is no such animation; then the duration is -1 and the rest is zero. */
    uint32_t start, end;
    lmb_flipbook_blender_settings settings;
    bool playing, backward;
} lmb_flipbook_blender_view;

/** The animation of that name. The view's name lasts as long as the blender. */
LMB_API lmb_flipbook_blender_view lmb_flipbook_blender_data(const lmb_flipbook_blender *blender, const char *name);
/** In the order of their making; NULL past the last. */
LMB_API const char *lmb_flipbook_blender_name(const lmb_flipbook_blender *blender, uint32_t index);

/* These four ignore a name that is unknown. */
LMB_API bool lmb_flipbook_blender_set_settings(lmb_flipbook_blender *blender, const char *name,
                                               const lmb_flipbook_blender_settings *settings, lmb_error *error);
LMB_API void lmb_flipbook_blender_set_backward(lmb_flipbook_blender *blender, const char *name, bool backward);
/** Starts it from time 0, and returns whether there is such an animation. */
LMB_API bool lmb_flipbook_blender_play(lmb_flipbook_blender *blender, const char *name);
/** Leaves the weights as they are. */
LMB_API void lmb_flipbook_blender_stop(lmb_flipbook_blender *blender, const char *name);

/** Moves each playing animation on by any finite time, and writes the weights. */
LMB_API bool lmb_flipbook_blender_update(lmb_flipbook_blender *blender, double seconds, lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
