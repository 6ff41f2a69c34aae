/* The pose: a running weighted mean of the actions, topped up with the rest value, and then the additive ones.
 * Kernels do each step for a clip's blocks, and this file for its loose tracks and for the root. */
#include "anim/channels.h"
#include "anim/pose_kernels.h"

static void mix(float *value, const float *other, uint32_t width, double share) {
    if (width == 4)
        lmb_quat_put(lmb_quat_slerp(lmb_quat_at(value), lmb_quat_at(other), (float)share), value);
    else
        for (uint32_t i = 0; i < width; i++) value[i] = (float)(value[i] * (1 - share) + other[i] * share);
}

static void blend_in(float *blended, float *value, const float *sample, uint32_t width, float weight) {
    float before = *blended;
    *blended = before + weight;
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

static float *blended_into(const lmb_mixer *mixer, uint32_t node, const lmb_track *track, lmb_cell *record) {
    return track->channel == LMB_CHANNEL_WEIGHTS ? &record[LMB_MORPH_CELL_BLENDED].value
                                                 : lmb_blended(mixer, node, track->channel);
}

static void blend_tracks(lmb_mixer *mixer, const lmb_action *action, lmb_track_list list, uint32_t skipped) {
    lmb_key_cursor cursor = {0};
    for (uint32_t t = 0; t < list.count; t++) {
        const lmb_track *track = lmb_listed_track(list, t);
        uint32_t node = lmb_action_node(mixer, action, track);
        float weight = node == LMB_NONE || node == skipped ? 0 : lmb_action_weight(action, node);
        if (weight == 0) continue;
        lmb_records records = lmb_track_records(mixer, node, track);
        lmb_key_cursor_seek(&cursor, track, action->playback.pose_time);
        for (uint32_t r = 0; r < records.writable; r++) {
            float sample[4] = {0}, *value = lmb_record_value(&records, r);
            lmb_track_read(track, &cursor, r, records.width, sample);
            if (action->additive) {
                add_on(value, sample, records.width, weight);
            } else {
                if (node == lmb_root_node(mixer->root)) lmb_root_pin(mixer->root, track, sample);
                blend_in(blended_into(mixer, node, track, lmb_record(&records, r)), value, sample, records.width,
                         weight);
            }
        }
    }
}

static void blend_action(lmb_mixer *mixer, const lmb_action *action, bool first) {
    const lmb_clip *clip = action->clip;
    if (action->additive && action->playback.weight > 1) { /* It turns further than the kernels' series reach. */
        blend_tracks(mixer, action, (lmb_track_list){clip->desc.tracks, clip->by_node, clip->desc.track_count},
                     LMB_NONE);
        return;
    }
    uint32_t root = action->additive ? LMB_NONE : lmb_root_node(mixer->root);
    if (first && !action->mask && root == LMB_NONE)
        mixer->kernels->begin(mixer, action);
    else
        mixer->kernels->blend(mixer, action, root);
    blend_tracks(mixer, action, lmb_loose_tracks(clip), root);
    if (root != LMB_NONE) blend_tracks(mixer, action, lmb_action_tracks_of(action, root), LMB_NONE);
}

static void blend_actions(lmb_mixer *mixer, bool additive) {
    bool first = !additive;
    for (uint32_t place = 0; place < mixer->playing_count; place++) {
        const lmb_action *action = lmb_mixer_playing(mixer, place);
        if (action->additive != additive || !((float)action->playback.weight > 0)) continue;
        blend_action(mixer, action, first);
        first = false;
    }
}

typedef void record_step(float *blended, float *value, const lmb_cell *record, uint32_t width);

static void for_loose_records(lmb_mixer *mixer, record_step *step) {
    for (uint32_t place = 0; place < mixer->playing_count; place++) {
        const lmb_action *action = lmb_mixer_playing(mixer, place);
        lmb_track_list loose = lmb_loose_tracks(action->clip);
        for (uint32_t t = 0; t < loose.count; t++) {
            const lmb_track *track = lmb_listed_track(loose, t);
            uint32_t node = lmb_action_node(mixer, action, track);
            lmb_records records = lmb_track_records(mixer, node, track);
            for (uint32_t r = 0; r < records.writable; r++) {
                lmb_cell *record = lmb_record(&records, r);
                step(blended_into(mixer, node, track, record), lmb_record_value(&records, r), record, records.width);
            }
        }
    }
}

static void clear_weight(float *blended, float *value, const lmb_cell *record, uint32_t width) {
    (void)value, (void)record, (void)width;
    *blended = 0;
}

static void top_up(float *blended, float *value, const lmb_cell *record, uint32_t width) {
    if (*blended >= LMB_FULL_WEIGHT) return;
    float rest[4] = {0};
    memcpy(rest, record + LMB_CELL_REST, width * sizeof *rest);
    blend_in(blended, value, rest, width, 1 - *blended);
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
            mixer->kernels->write(action->clip, action->playback.pose_time, &mixer->target, action->first_node);
            lmb_write_loose_tracks(action->clip, action->playback.pose_time, &mixer->target, action->first_node);
        }
        return;
    }
    float stacked[LMB_BLENDED_FLOATS(LMB_STACKED_NODES)], *own = mixer->blended;
    mixer->blended = memset(own ? own : stacked, 0, LMB_BLENDED_FLOATS(mixer->target.node_count) * sizeof *own);
    for_loose_records(mixer, clear_weight);
    blend_actions(mixer, false);
    for (uint32_t place = 0; place < mixer->playing_count; place++)
        mixer->kernels->top_up(mixer, lmb_mixer_playing(mixer, place));
    for_loose_records(mixer, top_up);
    blend_actions(mixer, true);
    mixer->blended = own;
}
