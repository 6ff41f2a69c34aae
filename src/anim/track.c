/* The interpolation of the glTF 2.0 specification, appendix C. */
#include "anim/track.h"

#include "scene/graph.h"

uint32_t lmb_track_width(const lmb_track *track) {
    return track->channel == LMB_CHANNEL_WEIGHTS ? track->weight_count : track->channel == LMB_CHANNEL_ROTATION ? 4 : 3;
}

/* Of keys that share a time this finds the last, so a jump is complete at that time and no span is empty. */
static uint32_t find_key(const float *times, uint32_t count, double time) {
    if (time >= times[count - 1]) return count - 1;
    if (!(time >= times[0])) return 0;
    /* Most keys are evenly spaced. */
    uint32_t key = (uint32_t)((time - times[0]) / ((double)times[count - 1] - times[0]) * (count - 1));
    if (key + 1 < count && times[key] <= time && time < times[key + 1]) return key;
    key = 0;
    for (uint32_t left = count; left > 1; left -= left / 2) key += times[key + left / 2] <= time ? left / 2 : 0;
    return key;
}

void lmb_key_cursor_seek(lmb_key_cursor *cursor, const lmb_track *track, double time) {
    const float *times = track->times;
    if (cursor->key_count == track->key_count && cursor->times == times) return;
    uint32_t key = find_key(times, track->key_count, time);
    bool between = key + 1 < track->key_count && time > times[key];
    double fraction = between ? (time - times[key]) / ((double)times[key + 1] - times[key]) : 0;
    *cursor = (lmb_key_cursor){times, track->key_count, key, fraction};
}

static const float *key_value(const lmb_track *track, size_t key) {
    return track->values + (track->interpolation == LMB_CUBIC ? 3 * key + 1 : key) * lmb_track_width(track);
}

static lmb_quat rotation_at(const float *value) { return lmb_quat_keep_unit(lmb_quat_at(value)); }

static void read_cubic(const lmb_track *track, const lmb_key_cursor *cursor, uint32_t first, uint32_t count,
                       float *value) {
    const float *from = key_value(track, cursor->key) + first, *to = key_value(track, cursor->key + 1) + first;
    const float *leaving = from + lmb_track_width(track), *arriving = to - lmb_track_width(track);
    double span = (double)track->times[cursor->key + 1] - track->times[cursor->key];
    double t = cursor->fraction, rest = 1 - t, blend = t * t * (3 - 2 * t);
    for (uint32_t i = 0; i < count; i++)
        value[i] = (float)(from[i] + blend * ((double)to[i] - from[i]) +
                           span * t * rest * (rest * leaving[i] - t * arriving[i]));
}

void lmb_track_read(const lmb_track *track, const lmb_key_cursor *cursor, uint32_t first, uint32_t count,
                    float *value) {
    const float *from = key_value(track, cursor->key) + first, *to = from + lmb_track_width(track);
    bool rotation = track->channel == LMB_CHANNEL_ROTATION;
    if (cursor->fraction == 0 || track->interpolation == LMB_STEP) {
        for (uint32_t i = 0; i < count; i++) value[i] = from[i];
    } else if (track->interpolation == LMB_CUBIC) {
        read_cubic(track, cursor, first, count, value);
    } else if (rotation) {
        lmb_quat_put(lmb_quat_slerp(rotation_at(from), rotation_at(to), (float)cursor->fraction), value);
        return;
    } else {
        for (uint32_t i = 0; i < count; i++) value[i] = (float)(from[i] + cursor->fraction * ((double)to[i] - from[i]));
    }
    if (rotation) lmb_quat_put(rotation_at(value), value);
}

void lmb_track_sample(const lmb_track *track, double time, float *value) {
    if (!track->key_count) return;
    lmb_key_cursor cursor = {0};
    lmb_key_cursor_seek(&cursor, track, time);
    lmb_track_read(track, &cursor, 0, lmb_track_width(track), value);
}
