/* Where tracks are written: a graph's nodes or plain arrays, as an `lmb_mixer_desc` names them. */
#ifndef LMB_ANIM_TARGET_H
#define LMB_ANIM_TARGET_H

#include <limber/mixer.h>

#include "anim/track.h"
#include "scene/graph.h"

/* The floats of one of a node's channels; none if it lacks them or they may not be written. */
static inline lmb_weights lmb_target_channel(const lmb_mixer_desc *target, uint32_t node, lmb_channel channel) {
    lmb_weights found = {0};
    if (channel == LMB_CHANNEL_WEIGHTS) {
        if (target->graph)
            found.values = lmb_node_edit_weights(target->graph, target->nodes[node], &found.count);
        else if (target->weights)
            found = target->weights[node];
        return found;
    }
    lmb_transform *transform = target->graph        ? lmb_node_edit_transform(target->graph, target->nodes[node])
                               : target->transforms ? &target->transforms[node]
                                                    : NULL;
    if (!transform) return found;
    if (channel == LMB_CHANNEL_ROTATION) return (lmb_weights){(float *)&transform->rotation, 4};
    if (channel == LMB_CHANNEL_POSITION) return (lmb_weights){(float *)&transform->position, 3};
    if (target->graph && lmb_node_has_fixed_scale(target->graph, target->nodes[node])) return found;
    return (lmb_weights){(float *)&transform->scale, 3};
}

/* How many of a node's `count` weights the track drives. */
static inline uint32_t lmb_track_weights_within(const lmb_track *track, uint32_t count) {
    uint32_t room = track->first_weight < count ? count - track->first_weight : 0;
    return room < track->weight_count ? room : track->weight_count;
}

/* The part of a channel that the track drives. */
static inline lmb_weights lmb_track_part(const lmb_track *track, lmb_weights channel) {
    if (track->channel != LMB_CHANNEL_WEIGHTS) return channel;
    uint32_t count = lmb_track_weights_within(track, channel.count);
    return (lmb_weights){count ? channel.values + track->first_weight : NULL, count};
}

/* Overwrites the channels that the clip animates outside its blocks, with `first_node` added to each track's node. */
void lmb_write_loose_tracks(const lmb_clip *clip, double time, const lmb_mixer_desc *target, uint32_t first_node);

#endif
