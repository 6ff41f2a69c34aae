/* A whole clip at one time, written to plain transforms or to a graph's nodes. */
#include "anim/target.h"

void lmb_clip_write(const lmb_clip *clip, double time, const lmb_mixer_desc *target, uint32_t first_node) {
    const lmb_clip_desc *data = lmb_clip_data(clip);
    lmb_key_cursor cursor = {0};
    for (uint32_t t = 0; t < data->track_count; t++) {
        const lmb_track *track = &data->tracks[t];
        if (track->node >= target->node_count - first_node) continue;
        lmb_weights out = lmb_track_part(track, lmb_target_channel(target, first_node + track->node, track->channel));
        if (!out.count) continue;
        lmb_key_cursor_seek(&cursor, track, time);
        lmb_track_read(track, &cursor, 0, out.count, out.values);
    }
}

void lmb_clip_sample(const lmb_clip *clip, double time, lmb_transform *transforms, uint32_t count) {
    lmb_clip_write(clip, time, &(lmb_mixer_desc){.node_count = count, .transforms = transforms}, 0);
}

void lmb_clip_apply(const lmb_clip *clip, double time, lmb_graph *graph, const lmb_node_id *nodes, uint32_t count) {
    lmb_clip_write(clip, time, &(lmb_mixer_desc){.node_count = count, .graph = graph, .nodes = nodes}, 0);
}
