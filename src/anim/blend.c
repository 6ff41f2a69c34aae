/* The pose: a running weighted mean of the actions, topped up with the rest value, and then the additive ones. */
#include "anim/channels.h"

static void mix(float *value, const float *other, uint32_t width, double share) {
    if (width == 4)
        lmb_quat_put(lmb_quat_slerp(lmb_quat_at(value), lmb_quat_at(other), (float)share), value);
    else
        for (uint32_t i = 0; i < width; i++) value[i] = (float)(value[i] * (1 - share) + other[i] * share);
}

static void blend_in(lmb_cell *record, float *value, const float *sample, uint32_t width, float weight) {
    float before = record[LMB_CELL_BLENDED].value;
    record[LMB_CELL_BLENDED].value = before + weight;
    if (before == 0)
        memcpy(value, sample, width * sizeof *value);
    else
        mix(value, sample, width, weight / ((double)before + weight));
}

/* Turning by each layer in order equals turning by their product, so layers need no sum of their own. */
static void add_on(float *value, const float *sample, uint32_t width, float weight) {
    if (width == 4) {
        lmb_quat turn = lmb_quat_slerp((lmb_quat){0, 0, 0, 1}, lmb_quat_at(sample), weight);
        lmb_quat_put(lmb_quat_keep_unit(lmb_quat_mul(lmb_quat_at(value), turn)), value);
    } else {
        for (uint32_t i = 0; i < width; i++) value[i] = (float)(value[i] + (double)sample[i] * weight);
    }
}

static void blend_action(lmb_mixer *mixer, const lmb_action *action) {
    const lmb_clip_desc *clip = lmb_clip_data(action->clip);
    lmb_key_cursor cursor = {0};
    for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        uint32_t node = lmb_action_node(mixer, action, track);
        if (node == LMB_NONE) continue;
        float weight = (float)action->playback.weight * (action->mask ? action->mask[node] : 1);
        if (weight == 0) continue;
        lmb_records records = lmb_track_records(mixer, node, track);
        lmb_key_cursor_seek(&cursor, track, action->playback.pose_time);
        for (uint32_t r = 0; r < records.writable; r++) {
            float sample[4] = {0}, *value = lmb_record_value(&records, r);
            lmb_track_read(track, &cursor, r, records.width, sample);
            if (action->additive) {
                add_on(value, sample, records.width, weight);
            } else {
                if (mixer->root) lmb_root_pin(mixer->root, node, track, sample);
                blend_in(lmb_record(&records, r), value, sample, records.width, weight);
            }
        }
    }
}

static void blend_actions(lmb_mixer *mixer, bool additive) {
    for (uint32_t place = 0; place < mixer->playing_count; place++) {
        const lmb_action *action = lmb_mixer_playing(mixer, place);
        if (action->additive == additive && action->playback.weight > 0) blend_action(mixer, action);
    }
}

/* Also clears the weights for the next pose. */
static void top_up(const lmb_records *records) {
    for (uint32_t r = 0; r < records->writable; r++) {
        lmb_cell *record = lmb_record(records, r);
        float blended = record[LMB_CELL_BLENDED].value, rest[4] = {0}, *value = lmb_record_value(records, r);
        record[LMB_CELL_BLENDED].value = 0;
        if (!record[LMB_CELL_HOLDERS].count || blended >= 1) continue;
        memcpy(blended == 0 ? value : rest, record + LMB_CELL_REST, records->width * sizeof *rest);
        if (blended != 0) mix(value, rest, records->width, 1.0 - blended);
    }
}

static bool needs_blending(const lmb_mixer *mixer) {
    if (mixer->overlaps || mixer->root) return true;
    for (uint32_t place = 0; place < mixer->playing_count; place++) {
        const lmb_action *action = lmb_mixer_playing(mixer, place);
        if (action->playback.weight < 1 || lmb_action_is_layer(action)) return true;
    }
    return false;
}

void lmb_mixer_pose(lmb_mixer *mixer) {
    if (!needs_blending(mixer)) {
        for (uint32_t place = 0; place < mixer->playing_count; place++) {
            const lmb_action *action = lmb_mixer_playing(mixer, place);
            lmb_clip_write(action->clip, action->playback.pose_time, &mixer->target, action->first_node);
        }
        return;
    }
    blend_actions(mixer, false);
    for (uint32_t node = 0; node < mixer->target.node_count; node++)
        for (int channel = 0; channel <= LMB_CHANNEL_WEIGHTS; channel++) {
            if (!mixer->first_cells[node][channel]) continue;
            lmb_records records = lmb_channel_records(mixer, node, (lmb_channel)channel);
            top_up(&records);
        }
    blend_actions(mixer, true);
}
