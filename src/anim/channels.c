#include "anim/channels.h"

static uint32_t record_width(lmb_channel channel) {
    return channel == LMB_CHANNEL_WEIGHTS ? 1 : channel == LMB_CHANNEL_ROTATION ? 4 : 3;
}

lmb_records lmb_channel_records(const lmb_mixer *mixer, uint32_t node, lmb_channel channel) {
    uint32_t first = mixer->first_cells[node][channel];
    if (!first) return (lmb_records){0};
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
    return 1 + (uint64_t)lmb_target_channel(&mixer->target, node, channel).count * LMB_MORPH_CELLS;
}

static bool reserve(lmb_mixer *mixer, uint64_t count, lmb_error *error) {
    if (count <= mixer->cell_capacity || count == mixer->cell_count) return true;
    if (count > UINT32_MAX / 2) return LMB_FAIL(error, LMB_ERROR_LIMIT, "the mixer's clips animate too many channels");
    uint32_t capacity = (uint32_t)count + mixer->cell_capacity / 2;
    lmb_cell *cells = lmb_allocate(mixer->target.context, capacity, sizeof *cells, error);
    if (!cells) return false;
    if (mixer->cells) memcpy(cells, mixer->cells, mixer->cell_count * sizeof *cells);
    lmb_free(mixer->target.context, mixer->cells);
    mixer->cells = cells;
    mixer->cell_capacity = capacity;
    return true;
}

bool lmb_channels_add(lmb_mixer *mixer, const lmb_action *action, lmb_error *error) {
    const lmb_clip_desc *clip = lmb_clip_data(action->clip);
    /* New channels are marked as they are counted, since many tracks may drive one node's weights. */
    uint64_t needed = mixer->cell_count;
    for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        uint32_t node = lmb_action_node(mixer, action, track);
        if (node == LMB_NONE || mixer->first_cells[node][track->channel]) continue;
        mixer->first_cells[node][track->channel] = LMB_NONE;
        needed += cells_for(mixer, node, track->channel);
    }
    bool reserved = reserve(mixer, needed, error);
    for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        uint32_t node = lmb_action_node(mixer, action, track);
        if (node == LMB_NONE || mixer->first_cells[node][track->channel] != LMB_NONE) continue;
        uint32_t size = reserved ? (uint32_t)cells_for(mixer, node, track->channel) : 0;
        mixer->first_cells[node][track->channel] = size ? mixer->cell_count : 0;
        if (size && track->channel == LMB_CHANNEL_WEIGHTS)
            mixer->cells[mixer->cell_count].count = (size - 1) / LMB_MORPH_CELLS;
        mixer->cell_count += size;
    }
    return reserved;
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
