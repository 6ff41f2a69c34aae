/* A whole clip at one time, written to plain transforms or to a graph's nodes. */
#include "anim/pose_kernels.h"

void lmb_write_loose_tracks(const lmb_clip *clip, double time, const lmb_mixer_desc *target, uint32_t first_node) {
    lmb_track_list loose = lmb_loose_tracks(clip);
    lmb_key_cursor cursor = {0};
    for (uint32_t t = 0; t < loose.count; t++) {
        const lmb_track *track = lmb_listed_track(loose, t);
        if (track->node >= target->node_count - first_node) continue;
        lmb_weights out = lmb_track_part(track, lmb_target_channel(target, first_node + track->node, track->channel));
        if (!out.count) continue;
        lmb_key_cursor_seek(&cursor, track, time);
        lmb_track_read(track, &cursor, 0, out.count, out.values);
    }
}

static void write_clip(const lmb_clip *clip, double time, const lmb_mixer_desc *target) {
    clip->kernels->write(clip, time, target, 0);
    lmb_write_loose_tracks(clip, time, target, 0);
}

void lmb_clip_sample(const lmb_clip *clip, double time, lmb_transform *transforms, uint32_t count) {
    write_clip(clip, time, &(lmb_mixer_desc){.node_count = count, .transforms = transforms});
}

void lmb_clip_apply(const lmb_clip *clip, double time, lmb_graph *graph, const lmb_node_id *nodes, uint32_t count) {
    write_clip(clip, time, &(lmb_mixer_desc){.node_count = count, .graph = graph, .nodes = nodes});
}
