/* How a clip is stored: its tracks as they were given, and the same motion packed for many nodes at a time. */
#ifndef LMB_ANIM_CLIP_H
#define LMB_ANIM_CLIP_H

#include <limber/support.h>

#include "anim/track.h"
#include "base/atomic.h"
#include "base/cpu.h"

/* Position, rotation and scale. */
enum { LMB_TRANSFORM_CHANNELS = LMB_CHANNEL_WEIGHTS };

/* One channel of a block's nodes, a lane each, keyed at every time that any of their tracks is. */
typedef struct lmb_strip {
    const float *times;
    /* Rows of `LMB_GROUP` floats: one that is 1 in the `lanes` and 0 elsewhere, then each key's. A key has a row for
     * each float of a value and, for a rotation, one for 1 minus its dot product with the next key. */
    const float *rows;
    uint32_t key_count;
    uint32_t lanes; /* A bit for each node that it animates. */
} lmb_strip;

static inline size_t lmb_rows_per_key(lmb_channel channel) { return channel == LMB_CHANNEL_ROTATION ? 5 : 3; }

/* Up to `LMB_GROUP` consecutive nodes. */
typedef struct lmb_block {
    uint32_t first_node, node_count;
    lmb_strip strips[LMB_TRANSFORM_CHANNELS];
} lmb_block;

/* One allocation holds this, the tracks, their two lists, the keys and the name. Only blocks are in the arena, which
 * would outweigh a small clip. */
struct lmb_clip {
    lmb_clip_desc desc;
    const struct lmb_pose_kernels *kernels; /* For playing it without a mixer. */
    lmb_block *blocks;                      /* In the order of their nodes. */
    uint32_t *loose; /* The tracks that are in no block. One comes after a block's track for the same channel. */
    uint32_t block_count, loose_count;
    uint32_t *by_node; /* Every track. Those of one node keep their order. */
    lmb_arena arena;
    lmb_atomic references;
};

/* Fills in the blocks and both lists. The keys take `float_count` floats, which bounds the time and memory it uses. */
bool lmb_clip_pack(lmb_clip *clip, uint64_t float_count, lmb_error *error);

/* Some of a clip's tracks. */
typedef struct lmb_track_list {
    const lmb_track *tracks;
    const uint32_t *indices;
    uint32_t count;
} lmb_track_list;

static inline const lmb_track *lmb_listed_track(lmb_track_list list, uint32_t index) {
    return &list.tracks[list.indices[index]];
}

static inline lmb_track_list lmb_loose_tracks(const lmb_clip *clip) {
    return (lmb_track_list){clip->desc.tracks, clip->loose, clip->loose_count};
}

lmb_track_list lmb_tracks_of_node(const lmb_clip *clip, uint32_t node);

#endif
