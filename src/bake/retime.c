/* A source's track, repeated or cut to the length of a take. */
#include "anim/track.h"
#include "bake/job.h"

typedef struct key_list {
    const lmb_track *source;
    float *times, *values;
    uint32_t count;
} key_list;

static float next_float(float value, int steps) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits += (uint32_t)steps;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* The first float that is not before the time, so that a player is on the same side of a jump as the stage. */
static float not_before(double time) { return (float)time < time ? next_float((float)time, 1) : (float)time; }

static void add_key(key_list *list, float time, double source_time) {
    if (list->count && time <= list->times[list->count - 1]) return;
    list->times[list->count] = time;
    lmb_track_sample(list->source, source_time, list->values + (size_t)list->count++ * lmb_track_width(list->source));
}

/* Part of a curve is not a curve of the same kind, so a cubic track is sampled at every step. */
static void add_cycle(key_list *list, double start, double length, float end, double step_seconds) {
    const lmb_track *track = list->source;
    bool cubic = track->interpolation == LMB_CUBIC;
    add_key(list, not_before(start), 0);
    for (uint32_t k = 0; cubic || k < track->key_count; k++) {
        double time = cubic ? (floor(start / step_seconds) + k + 1) * step_seconds - start : track->times[k];
        if (time >= length || not_before(start + time) >= end) break;
        if (time > 0) add_key(list, not_before(start + time), time);
    }
    add_key(list, end, length);
}

bool lmb_track_retime(lmb_arena *arena, lmb_track *track, double cycle, double seconds, double step_seconds,
                      lmb_error *error) {
    if (cycle == 0 || track->key_count == 1) cycle = seconds;
    double cycles = ceil(seconds / cycle - 1e-4), longest = cycle < seconds ? cycle : seconds;
    if (cycles < 1) cycles = 1;
    double most = cycles * (3 + (track->interpolation == LMB_CUBIC ? ceil(longest / step_seconds) : track->key_count));
    double bytes = most * (lmb_track_width(track) + 1.0) * sizeof(float);
    double limit = (double)lmb_context_limits(arena->context).decoded_bytes;
    if (bytes > limit || most > UINT32_MAX)
        return LMB_FAIL(error, LMB_ERROR_LIMIT,
                        "repeating a clip for %g s takes %.0f bytes; the limit (decoded_bytes) is %.0f", seconds, bytes,
                        limit);
    float *times = lmb_arena_allocate(arena, (size_t)most, (lmb_track_width(track) + 1) * sizeof *times, error);
    if (!times) return false;
    key_list list = {track, times, times + (size_t)most, 0};
    for (uint32_t c = 0; c < cycles; c++) {
        bool last = c + 1 == cycles;
        float end = last ? (float)seconds : next_float(not_before((c + 1) * cycle), -1);
        add_cycle(&list, c * cycle, last ? seconds - c * cycle : cycle, end, step_seconds);
    }
    if (track->interpolation == LMB_CUBIC) track->interpolation = LMB_LINEAR;
    track->key_count = list.count;
    track->times = list.times;
    track->values = list.values;
    return true;
}
