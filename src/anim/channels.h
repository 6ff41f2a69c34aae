/* What a mixer keeps for the channels that its actions animate. Blends build up in the nodes themselves, so that is
 * only the value to go back to, and nothing is kept per action.
 *
 * A record is the number of playing tracks that hold the channel, and the value at rest. A node's morph weights have a
 * record each, after a cell with their count, and those records end with the weight blended so far. */
#ifndef LMB_ANIM_CHANNELS_H
#define LMB_ANIM_CHANNELS_H

#include "anim/mixer.h"

enum { LMB_CELL_HOLDERS, LMB_CELL_REST, LMB_MORPH_CELL_BLENDED, LMB_MORPH_CELLS };

/* The weight blended so far into a position, rotation or scale, followed by those of the next nodes. A whole group's
 * may be read and written from any node. */
static inline float *lmb_blended(const lmb_mixer *mixer, uint32_t node, lmb_channel channel) {
    return mixer->blended + (size_t)channel * (mixer->target.node_count + LMB_GROUP) + node;
}

#define LMB_BLENDED_FLOATS(node_count) ((size_t)LMB_TRANSFORM_CHANNELS * ((node_count) + LMB_GROUP))

/* Where the channel's records start, or would if the node had them. */
static inline uint32_t lmb_first_cell(lmb_node_cells node, lmb_channel channel) {
    uint32_t before = node.channels & ((1u << channel) - 1);
    return node.first + (before >> LMB_CHANNEL_POSITION & 1) * (LMB_CELL_REST + 3) +
           (before >> LMB_CHANNEL_ROTATION & 1) * (LMB_CELL_REST + 4) +
           (before >> LMB_CHANNEL_SCALE & 1) * (LMB_CELL_REST + 3);
}

/* Of a position, rotation or scale that an action holds. */
static inline const float *lmb_rest_value(const lmb_mixer *mixer, size_t node, lmb_channel channel) {
    return &mixer->cells[lmb_first_cell(mixer->node_cells[node], channel) + LMB_CELL_REST].value;
}

/* Records, end to end, and the floats that they stand for. Only morph weights have more than one. */
typedef struct lmb_records {
    lmb_cell *cells;
    float *values;
    uint32_t count, width;
    uint32_t writable; /* How many of them have values now. */
} lmb_records;

static inline lmb_cell *lmb_record(const lmb_records *records, uint32_t index) {
    return records->cells + (size_t)index * LMB_MORPH_CELLS;
}

static inline float *lmb_record_value(const lmb_records *records, uint32_t index) {
    return records->values + (size_t)index * records->width;
}

lmb_records lmb_channel_records(const lmb_mixer *mixer, uint32_t node, lmb_channel channel);
/* `node` may be `LMB_NONE`. */
lmb_records lmb_track_records(const lmb_mixer *mixer, uint32_t node, const lmb_track *track);

/* Makes the records that the action needs. */
bool lmb_channels_add(lmb_mixer *mixer, const lmb_action *action, lmb_error *error);
/* The first to hold a channel saves its value, and the last to let go puts that back. */
void lmb_channels_hold(lmb_mixer *mixer, const lmb_action *action, bool hold);

#endif
