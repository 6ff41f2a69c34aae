/* Clips of differences, for additive actions. */
#include <limber/mixer.h>

#include "anim/track.h"
#include "base/check.h"
#include "base/placement.h"
#include "base/sort.h"

typedef struct reference_pose {
    const lmb_clip_desc *clip;
    uint32_t *order; /* Its tracks, sorted by what they drive. */
    double time;
} reference_pose;

static bool drives_earlier(const lmb_track *a, const lmb_track *b) {
    if (a->node != b->node) return a->node < b->node;
    if (a->channel != b->channel) return a->channel < b->channel;
    return a->channel == LMB_CHANNEL_WEIGHTS && a->first_weight < b->first_weight;
}

static bool track_precedes(const void *tracks, uint32_t a, uint32_t b) {
    return drives_earlier((const lmb_track *)tracks + a, (const lmb_track *)tracks + b);
}

/* The reference's track for that channel or, of weights, for the first one; NULL if it has none. */
static const lmb_track *find_track(const reference_pose *pose, const lmb_track *like) {
    uint32_t low = 0, high = pose->clip->track_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (drives_earlier(like, &pose->clip->tracks[pose->order[middle]]))
            high = middle;
        else
            low = middle + 1;
    }
    const lmb_track *found = low ? &pose->clip->tracks[pose->order[low - 1]] : NULL;
    if (!found || found->node != like->node || found->channel != like->channel) return NULL;
    return like->channel != LMB_CHANNEL_WEIGHTS || like->first_weight - found->first_weight < found->weight_count
               ? found
               : NULL;
}

/* Reads what `count` of the track's floats are measured from. */
static void read_reference(const reference_pose *pose, const lmb_track *track, uint32_t first, uint32_t count,
                           float *value) {
    lmb_track like = *track;
    like.first_weight += first;
    const lmb_track *found = find_track(pose, &like);
    if (found && found->channel == LMB_CHANNEL_WEIGHTS) first = like.first_weight - found->first_weight;
    if (!found) found = track;
    lmb_key_cursor cursor = {0};
    lmb_key_cursor_seek(&cursor, found, pose->time);
    lmb_track_read(found, &cursor, first, count, value);
}

static bool subtract(lmb_arena *scratch, const reference_pose *pose, lmb_track *track, lmb_error *error) {
    size_t width = lmb_track_width(track), per_key = track->interpolation == LMB_CUBIC ? 3 : 1;
    size_t count = track->key_count * per_key;
    float *values = lmb_arena_copy(scratch, track->values, count * width, sizeof *values, error), from[4] = {0};
    if (!values) return false;
    if (track->channel == LMB_CHANNEL_ROTATION) {
        read_reference(pose, track, 0, 4, from);
        /* Tangents turn with the values, or the curve between keys would change. */
        for (float *value = values; value < values + 4 * count; value += 4)
            lmb_quat_put(lmb_quat_mul(lmb_quat_conjugate(lmb_quat_at(from)), lmb_quat_at(value)), value);
    } else {
        for (uint32_t i = 0; i < width; i++) {
            read_reference(pose, track, i, 1, from);
            for (size_t at = per_key / 2; at < count; at += per_key) values[at * width + i] -= from[0];
        }
    }
    track->values = values;
    return true;
}

lmb_clip *lmb_clip_create_additive(const lmb_clip *clip, const lmb_clip *reference, double time, lmb_error *error) {
    if (!clip || !isfinite(time)) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "%s", clip ? "the reference time is not finite" : "the clip is NULL");
        return NULL;
    }
    lmb_clip_desc desc = *lmb_clip_data(clip);
    lmb_arena scratch = {.context = desc.context};
    reference_pose pose = {.clip = lmb_clip_data(reference ? reference : clip), .time = time};
    uint32_t count = pose.clip->track_count;
    lmb_track *tracks = lmb_arena_copy(&scratch, desc.tracks, desc.track_count, sizeof *tracks, error);
    pose.order = tracks ? lmb_arena_allocate(&scratch, count, 2 * sizeof *pose.order, error) : NULL;
    bool made = pose.order != NULL;
    for (uint32_t t = 0; made && t < count; t++) pose.order[t] = t;
    if (made) lmb_sort_stable(pose.order, pose.order + count, count, track_precedes, pose.clip->tracks);
    for (uint32_t t = 0; made && t < desc.track_count; t++) made = subtract(&scratch, &pose, &tracks[t], error);
    desc.tracks = tracks;
    lmb_clip *additive = made ? lmb_clip_create(&desc, error) : NULL;
    lmb_arena_clear(&scratch);
    return additive;
}
