#include "io/gltf_write/keys.h"

#include "io/tracks.h"

#include <stdlib.h>
#include <string.h>

/* Lines that stand for one span of a cubic track that cannot be kept as it is. */
enum { CUBIC_PIECES = 16 };

static bool has_unit_values(const lmb_track *cubic) {
    for (size_t key = 0; key < cubic->key_count; key++) {
        const float *q = cubic->values + 12 * key + 4;
        if (fabsf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) > 1e-2f) return false;
    }
    return true;
}

static bool can_keep(const lmb_glb_channel *channel) {
    const lmb_track *track = channel->tracks[0];
    if (channel->track_count > 1 || channel->reaches_end) return false;
    if (track->times[0] < 0 || track->times[track->key_count - 1] > channel->duration) return false;
    for (uint32_t key = 1; key < track->key_count; key++)
        if (track->times[key] <= track->times[key - 1]) return false;
    if (track->interpolation != LMB_CUBIC) return true;
    return track->key_count > 1 && (track->channel != LMB_CHANNEL_ROTATION || has_unit_values(track));
}

/* A jump takes two keys, the first at the float before. Returns the new count. */
static size_t list_times(const lmb_track *track, bool is_linear, float *times, size_t count) {
    for (uint32_t key = 0; key < track->key_count; key++) {
        float time = track->times[key], before = key ? track->times[key - 1] : time;
        times[count++] = time;
        if (key && (time == before || (is_linear && track->interpolation == LMB_STEP)))
            times[count++] = nextafterf(time, -INFINITY);
        for (int piece = 1; track->interpolation == LMB_CUBIC && piece < CUBIC_PIECES; piece++)
            times[count++] = before + (time - before) * (float)piece / CUBIC_PIECES;
    }
    return count;
}

static void choose_times(lmb_glb *glb, const lmb_glb_channel *channel, lmb_track *keys) {
    size_t room = 1, count = 0;
    keys->interpolation = LMB_STEP;
    for (uint32_t t = 0; t < channel->track_count; t++) {
        const lmb_track *track = channel->tracks[t];
        room += (size_t)track->key_count * (track->interpolation == LMB_CUBIC ? CUBIC_PIECES + 1 : 2);
        if (track->interpolation != LMB_STEP) keys->interpolation = LMB_LINEAR;
    }
    float *times = lmb_glb_allocate(glb, &glb->scratch, room, sizeof *times);
    keys->times = times;
    keys->key_count = 0;
    if (!times) return;
    for (uint32_t t = 0; t < channel->track_count; t++)
        count = list_times(channel->tracks[t], keys->interpolation == LMB_LINEAR, times, count);
    if (channel->reaches_end) times[count++] = channel->duration;
    for (size_t i = 0; i < count; i++) times[i] = lmb_clamp(times[i], 0, channel->duration);
    qsort(times, count, sizeof *times, lmb_compare_times);
    for (size_t i = 0; i < count; i++)
        if (!i || times[i] > times[keys->key_count - 1]) times[keys->key_count++] = times[i];
}

static uint32_t width_of(const lmb_track *track, const lmb_glb_channel *channel) {
    return track->channel == LMB_CHANNEL_WEIGHTS ? track->weight_count : channel->width;
}

/* Weights past the mesh's targets drive nothing. */
static void place(const lmb_track *track, const lmb_glb_channel *channel, const float *value, float *row) {
    uint32_t first = track->channel == LMB_CHANNEL_WEIGHTS ? track->first_weight : 0;
    for (uint64_t i = 0; i < width_of(track, channel) && first + i < channel->width; i++) row[first + i] = value[i];
}

static void sample(lmb_glb *glb, const lmb_glb_channel *channel, const lmb_track *keys, float *values) {
    for (uint32_t t = 0; t < channel->track_count; t++) {
        const lmb_track *track = channel->tracks[t];
        float *value = lmb_glb_allocate(glb, &glb->scratch, width_of(track, channel), sizeof *value);
        for (size_t key = 0; value && key < keys->key_count; key++) {
            lmb_track_sample(track, keys->times[key], value);
            place(track, channel, value, values + key * channel->width);
        }
    }
}

/* Each on the near side of the one before, for players that do not look for the shorter way. */
static void tidy_rotations(float *values, size_t count) {
    lmb_quat before = {0};
    for (float *value = values; value < values + 4 * count; value += 4) {
        lmb_quat q = lmb_quat_unit((lmb_quat){value[0], value[1], value[2], value[3]});
        if (q.x * before.x + q.y * before.y + q.z * before.z + q.w * before.w < 0)
            q = (lmb_quat){-q.x, -q.y, -q.z, -q.w};
        memcpy(value, &q, sizeof q);
        before = q;
    }
}

lmb_track lmb_glb_make_keys(lmb_glb *glb, const lmb_glb_channel *channel) {
    const lmb_track *first = channel->tracks[0];
    lmb_track keys = *first;
    bool kept = can_keep(channel);
    if (!kept) choose_times(glb, channel, &keys);
    bool is_cubic = keys.interpolation == LMB_CUBIC;
    size_t width = channel->width, rows = (size_t)keys.key_count * (is_cubic ? 3 : 1);
    if (rows * width > UINT32_MAX)
        lmb_error_set(&glb->error, LMB_ERROR_LIMIT, "%zu keys of %zu values are more than glTF holds", rows, width);
    const float *rest = lmb_glb_rest_weights(glb, &glb->model->nodes[first->node], channel->width);
    float *values = lmb_glb_allocate(glb, &glb->scratch, rows, width * sizeof *values);
    keys.values = values;
    if (!values || !rest) return keys;
    for (size_t row = 0; row < rows; row++) {
        if (!is_cubic || row % 3 == 1) memcpy(values + row * width, rest, width * sizeof *rest);
        if (kept) place(first, channel, first->values + row * width_of(first, channel), values + row * width);
    }
    if (!kept) sample(glb, channel, &keys, values);
    if (keys.channel == LMB_CHANNEL_ROTATION && !is_cubic) tidy_rotations(values, rows);
    return keys;
}
