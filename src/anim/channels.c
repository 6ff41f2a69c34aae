#include "anim/channels.h"

static uint32_t record_width(lmb_channel channel) {
    return channel == LMB_CHANNEL_WEIGHTS ? 1 : channel == LMB_CHANNEL_ROTATION ? 4 : 3;
}

lmb_records lmb_channel_records(const lmb_mixer *mixer, uint32_t node, lmb_channel channel) {
    if (!(mixer->node_cells[node].channels >> channel & 1)) return (lmb_records){0};
    uint32_t first = lmb_first_cell(mixer->node_cells[node], channel);
    lmb_weights found = lmb_target_channel(&mixer->target, node, channel);
    lmb_records records = {mixer->cells + first, found.values, 1, record_width(channel), found.count != 0};
    if (channel != LMB_CHANNEL_WEIGHTS) return records;
    records.count = records.cells++->count;
    records.writable = found.count < records.count ? found.count : records.count;
    return records;
}

lmb_records lmb_track_records(const lmb_mixer *mixer, uint32_t node, const lmb_track *track) {
    if (node == LMB_NONE) return (lmb_records){0};
    lmb_records records = lmb_channel_records(mixer, node, track->channel);
    if (track->channel != LMB_CHANNEL_WEIGHTS) return records;
    records.count = lmb_track_weights_within(track, records.count);
    records.writable = lmb_track_weights_within(track, records.writable);
    if (records.count) records.cells = lmb_record(&records, track->first_weight);
    if (records.writable) records.values += track->first_weight;
    return records;
}

/* A channel's records never change in number, or an action could let go of one that it did not hold. */
static uint64_t cells_for(const lmb_mixer *mixer, uint32_t node, lmb_channel channel) {
    if (channel != LMB_CHANNEL_WEIGHTS) return LMB_CELL_REST + record_width(channel);
    lmb_node_cells own = mixer->node_cells[node];
    uint32_t count = own.channels >> channel & 1 ? mixer->cells[lmb_first_cell(own, channel)].count
                                                 : lmb_target_channel(&mixer->target, node, channel).count;
    return 1 + (uint64_t)count * LMB_MORPH_CELLS;
}

static bool reserve(lmb_mixer *mixer, uint64_t count, lmb_error *error) {
    if (count <= mixer->cell_capacity) return true;
    if (count > LMB_MOST_CELLS) return LMB_FAIL(error, LMB_ERROR_LIMIT, "the mixer's clips animate too many channels");
    uint32_t capacity = (uint32_t)count + mixer->cell_capacity / 2;
    lmb_cell *cells = lmb_allocate(mixer->target.context, capacity, sizeof *cells, error);
    if (!cells) return false;
    if (mixer->cells) memcpy(cells, mixer->cells, mixer->cell_count * sizeof *cells);
    lmb_free(mixer->target.context, mixer->cells);
    mixer->cells = cells;
    mixer->cell_capacity = capacity;
    return true;
}

/* A node that gains channels has its records moved to the end. That leaves a gap, but at most three times. */
typedef struct widening {
    uint32_t node, channels; /* No channels if it gains none. */
} widening;

/* For the node of the clip's track at `*next` in the order of nodes. Moves `*next` past that node's tracks. */
static widening next_widening(const lmb_mixer *mixer, const lmb_action *action, uint32_t *next) {
    const lmb_clip *clip = action->clip;
    const lmb_track *tracks = clip->desc.tracks, *first = &tracks[clip->by_node[*next]];
    uint32_t node = lmb_action_node(mixer, action, first), channels = 0;
    for (; *next < clip->desc.track_count && tracks[clip->by_node[*next]].node == first->node; ++*next)
        channels |= 1u << tracks[clip->by_node[*next]].channel;
    uint32_t had = node == LMB_NONE ? channels : mixer->node_cells[node].channels;
    return (widening){node, channels & ~had ? channels | had : 0};
}

static void widen(lmb_mixer *mixer, widening to) {
    lmb_node_cells old = mixer->node_cells[to.node], moved = {mixer->cell_count, to.channels};
    for (int c = 0; c <= LMB_CHANNEL_WEIGHTS; c++) {
        if (!(to.channels >> c & 1)) continue;
        uint32_t size = (uint32_t)cells_for(mixer, to.node, (lmb_channel)c);
        lmb_cell *cells = mixer->cells + mixer->cell_count;
        if (old.channels >> c & 1)
            memcpy(cells, mixer->cells + lmb_first_cell(old, (lmb_channel)c), size * sizeof *cells);
        else if (c == LMB_CHANNEL_WEIGHTS)
            cells->count = (size - 1) / LMB_MORPH_CELLS;
        mixer->cell_count += size;
    }
    mixer->node_cells[to.node] = moved;
}

bool lmb_channels_add(lmb_mixer *mixer, const lmb_action *action, lmb_error *error) {
    uint32_t track_count = action->clip->desc.track_count;
    uint64_t needed = mixer->cell_count;
    for (uint32_t next = 0; next < track_count;) {
        widening to = next_widening(mixer, action, &next);
        for (int c = 0; c <= LMB_CHANNEL_WEIGHTS; c++)
            if (to.channels >> c & 1) needed += cells_for(mixer, to.node, (lmb_channel)c);
    }
    if (!reserve(mixer, needed, error)) return false;
    for (uint32_t next = 0; next < track_count;) {
        widening to = next_widening(mixer, action, &next);
        if (to.channels) widen(mixer, to);
    }
    return true;
}

static void hold_record(lmb_mixer *mixer, const lmb_records *records, uint32_t index, bool hold) {
    lmb_cell *record = lmb_record(records, index);
    uint32_t others = hold ? record[LMB_CELL_HOLDERS].count++ : --record[LMB_CELL_HOLDERS].count;
    if (others) mixer->overlaps = hold ? mixer->overlaps + 1 : mixer->overlaps - 1;
    if (others || index >= records->writable) return;
    if (hold)
        memcpy(record + LMB_CELL_REST, lmb_record_value(records, index), records->width * sizeof(float));
    else
        memcpy(lmb_record_value(records, index), record + LMB_CELL_REST, records->width * sizeof(float));
}

void lmb_channels_hold(lmb_mixer *mixer, const lmb_action *action, bool hold) {
    const lmb_clip_desc *clip = lmb_clip_data(action->clip);
    for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        lmb_records records = lmb_track_records(mixer, lmb_action_node(mixer, action, track), track);
        for (uint32_t r = 0; r < records.count; r++) hold_record(mixer, &records, r, hold);
    }
}
