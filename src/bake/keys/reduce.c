#include "anim/track.h"
#include "bake/keys/keys.h"

typedef struct reduction {
    const lmb_track *track;
    size_t width;
    double allowance;
    const float *weight_reaches;
} reduction;

/* At least the chord that the turn from one to the other sweeps at radius 1. Unlike a cosine, it is precise for the
 * smallest turns. */
static double turn_between(lmb_quat a, lmb_quat b) {
    double side = (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w < 0 ? -1 : 1;
    double x = a.x - side * b.x, y = a.y - side * b.y, z = a.z - side * b.z, w = a.w - side * b.w;
    return 2 * sqrt(x * x + y * y + z * z + w * w);
}

/* How far `key` is from the line between the keys `first` and `last`. */
static double stray(const reduction *r, uint32_t first, uint32_t last, uint32_t key) {
    const lmb_track *track = r->track;
    const float *from = track->values + first * r->width, *to = track->values + last * r->width;
    const float *value = track->values + key * r->width;
    double span = (double)track->times[last] - track->times[first];
    double fraction = span > 0 ? ((double)track->times[key] - track->times[first]) / span : 0;
    if (track->channel == LMB_CHANNEL_ROTATION)
        return turn_between(lmb_quat_slerp(lmb_quat_at(from), lmb_quat_at(to), (float)fraction), lmb_quat_at(value));
    bool weights = track->channel == LMB_CHANNEL_WEIGHTS;
    double sum = 0;
    for (size_t i = 0; i < r->width; i++) {
        double miss = from[i] + fraction * ((double)to[i] - from[i]) - value[i];
        sum += weights ? fabs(miss) * (r->weight_reaches ? r->weight_reaches[i] : 1) : miss * miss;
    }
    return weights ? sum : sqrt(sum);
}

static bool spans(const reduction *r, uint32_t first, uint32_t last) {
    const lmb_track *track = r->track;
    /* Near half a turn, players disagree on which way is the shorter. */
    if (track->channel == LMB_CHANNEL_ROTATION &&
        turn_between(lmb_quat_at(track->values + first * r->width), lmb_quat_at(track->values + last * r->width)) > 2)
        return false;
    for (uint32_t key = first + 1; key < last; key++)
        if (!(stray(r, first, last, key) <= r->allowance)) return false;
    return true;
}

/* Doubles the span until it fails and then bisects, so that a long one costs n log n. */
static uint32_t next_linear_key(const reduction *r, uint32_t first) {
    uint32_t last = r->track->key_count - 1, good = first + 1, bad = 0;
    while (!bad && good < last) {
        uint32_t tried = good - first < last - good ? good + (good - first) : last;
        *(spans(r, first, tried) ? &good : &bad) = tried;
    }
    while (bad > good + 1) {
        uint32_t tried = good + (bad - good) / 2;
        *(spans(r, first, tried) ? &good : &bad) = tried;
    }
    return good;
}

static uint32_t next_step_key(const reduction *r, uint32_t first) {
    const float *values = r->track->values;
    uint32_t key = first + 1;
    while (key + 1 < r->track->key_count &&
           !memcmp((const void *)(values + first * r->width), values + key * r->width, r->width * sizeof *values))
        key++;
    return key;
}

static bool keep_keys(lmb_arena *arena, lmb_track *track, const uint32_t *kept, uint32_t count, lmb_error *error) {
    size_t width = lmb_track_width(track);
    float *times = lmb_arena_allocate(arena, count, (1 + width) * sizeof *times, error);
    if (!times) return false;
    float *values = times + count;
    for (uint32_t i = 0; i < count; i++) {
        times[i] = track->times[kept[i]];
        memcpy(values + i * width, track->values + kept[i] * width, width * sizeof *values);
    }
    track->times = times;
    track->values = values;
    track->key_count = count;
    return true;
}

bool lmb_keys_reduce(lmb_arena *arena, lmb_track *track, double allowance, const float *weight_reaches,
                     lmb_error *error) {
    if (track->key_count < 3 || track->interpolation == LMB_CUBIC) return true;
    uint32_t *kept = lmb_allocate(arena->context, track->key_count, sizeof *kept, error);
    if (!kept) return false;
    reduction r = {track, lmb_track_width(track), allowance, weight_reaches};
    uint32_t count = 1;
    for (uint32_t key = 0; key + 1 < track->key_count; kept[count++] = key)
        key = track->interpolation == LMB_STEP ? next_step_key(&r, key) : next_linear_key(&r, key);
    bool ok = count == track->key_count || keep_keys(arena, track, kept, count, error);
    lmb_free(arena->context, kept);
    return ok;
}
