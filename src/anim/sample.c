/* A whole clip at one time, written to plain transforms or to a graph's nodes. */
#include "anim/track.h"
#include "scene/graph.h"

static void sample_transform(const lmb_track *track, lmb_key_cursor *cursor, double time, lmb_transform *transform) {
    float value[4] = {0};
    lmb_key_cursor_seek(cursor, track, time);
    lmb_track_read(track, cursor, lmb_track_width(track), value);
    if (track->channel == LMB_CHANNEL_ROTATION)
        transform->rotation = (lmb_quat){value[0], value[1], value[2], value[3]};
    else
        *(track->channel == LMB_CHANNEL_SCALE ? &transform->scale : &transform->position) =
            lmb_v3(value[0], value[1], value[2]);
}

void lmb_clip_sample(const lmb_clip *clip, double time, lmb_transform *transforms, uint32_t count) {
    const lmb_clip_desc *data = lmb_clip_data(clip);
    lmb_key_cursor cursor = {0};
    for (uint32_t t = 0; t < data->track_count; t++) {
        const lmb_track *track = &data->tracks[t];
        if (track->node < count && track->channel != LMB_CHANNEL_WEIGHTS)
            sample_transform(track, &cursor, time, &transforms[track->node]);
    }
}

static void apply_track(const lmb_track *track, lmb_key_cursor *cursor, double time, lmb_graph *graph,
                        lmb_node_id node) {
    if (track->channel == LMB_CHANNEL_SCALE && lmb_node_has_fixed_scale(graph, node)) return;
    if (track->channel != LMB_CHANNEL_WEIGHTS) {
        lmb_transform *transform = lmb_node_edit_transform(graph, node);
        if (transform) sample_transform(track, cursor, time, transform);
        return;
    }
    uint32_t count;
    float *weights = lmb_node_edit_weights(graph, node, &count);
    if (track->first_weight >= count) return;
    uint32_t room = count - track->first_weight;
    lmb_key_cursor_seek(cursor, track, time);
    lmb_track_read(track, cursor, room < track->weight_count ? room : track->weight_count,
                   weights + track->first_weight);
}

void lmb_clip_apply(const lmb_clip *clip, double time, lmb_graph *graph, const lmb_node_id *nodes, uint32_t count) {
    const lmb_clip_desc *data = lmb_clip_data(clip);
    lmb_key_cursor cursor = {0};
    for (uint32_t t = 0; t < data->track_count; t++)
        if (data->tracks[t].node < count)
            apply_track(&data->tracks[t], &cursor, time, graph, nodes[data->tracks[t].node]);
}
