/* Checking and storing clips. */
#include "anim/track.h"
#include "base/atomic.h"
#include "base/check.h"

#include <float.h>

struct lmb_clip {
    lmb_clip_desc desc;
    lmb_arena arena;
    lmb_atomic references;
};

typedef struct copied_keys {
    const float *source, *copy;
    size_t count;
    bool are_times;
} copied_keys;

/* Copies each of the caller's arrays once, however many tracks point at it. */
typedef struct key_copier {
    lmb_arena *arena;
    copied_keys *table; /* Open addressing, never more than half full. */
    size_t capacity;
} key_copier;

static bool check_times(const float *times, size_t count, lmb_error *error) {
    for (size_t k = 1; k < count; k++)
        if (times[k] < times[k - 1])
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "times go back from %g to %g at key %zu", times[k - 1], times[k],
                            k);
    return true;
}

static const float *copy_keys(key_copier *copier, const float *source, size_t count, bool are_times, lmb_error *error) {
    uint64_t hash = ((uint64_t)(uintptr_t)source + ((uint64_t)count << 24)) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    size_t slot = (size_t)(hash % copier->capacity);
    for (; copier->table[slot].copy; slot = (slot + 1) % copier->capacity) {
        const copied_keys *seen = &copier->table[slot];
        if (seen->source == source && seen->count == count && seen->are_times == are_times) return seen->copy;
    }
    const char *field = are_times ? "times" : "values";
    if (!lmb_check_list(field, source, count, error) || !lmb_check_finite(field, source, count, error) ||
        (are_times && !check_times(source, count, error)))
        return NULL;
    const float *copy = lmb_arena_copy(copier->arena, source, count, sizeof *source, error);
    copier->table[slot] = (copied_keys){source, copy, count, are_times};
    return copy;
}

static bool copy_track(key_copier *copier, lmb_track *track, lmb_error *error) {
    if (!lmb_check_range("channel", track->channel, 0, LMB_CHANNEL_WEIGHTS, error) ||
        !lmb_check_range("interpolation", track->interpolation, 0, LMB_CUBIC, error))
        return false;
    if (!track->key_count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "key_count is 0; expected at least one key");
    if (!lmb_track_width(track))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "weight_count is 0; expected the number of morph targets it drives");
    double floats = (double)track->key_count * lmb_track_width(track) * (track->interpolation == LMB_CUBIC ? 3 : 1);
    uint64_t most = lmb_context_limits(copier->arena->context).decoded_bytes;
    if (floats * sizeof(float) > (double)(most < SIZE_MAX ? most : SIZE_MAX))
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "its values take %.0f bytes; the limit (decoded_bytes) is %.0f",
                        floats * sizeof(float), (double)most);
    track->times = copy_keys(copier, track->times, track->key_count, true, error);
    if (!track->times) return false;
    track->values = copy_keys(copier, track->values, (size_t)floats, false, error);
    return track->values != NULL;
}

static bool copy_tracks(lmb_clip *clip, lmb_error *error) {
    lmb_clip_desc *desc = &clip->desc;
    lmb_track *tracks = lmb_arena_copy(&clip->arena, desc->tracks, desc->track_count, sizeof *tracks, error);
    if (!tracks) return false;
    desc->tracks = tracks;
    key_copier copier = {&clip->arena, NULL, (size_t)desc->track_count * 4 + 1};
    copier.table = lmb_allocate(desc->context, copier.capacity, sizeof *copier.table, error);
    bool copied = copier.table != NULL;
    for (uint32_t t = 0; copied && t < desc->track_count; t++) {
        copied = copy_track(&copier, &tracks[t], error);
        if (!copied) lmb_error_prefix(error, "track %u", t);
    }
    lmb_free(desc->context, copier.table);
    return copied;
}

static double last_key_time(const lmb_clip_desc *desc) {
    float last = 0;
    for (uint32_t t = 0; t < desc->track_count; t++)
        last = lmb_max(desc->tracks[t].times[desc->tracks[t].key_count - 1], last);
    return last;
}

static bool fill_clip(lmb_clip *clip, lmb_error *error) {
    lmb_clip_desc *desc = &clip->desc;
    if (!lmb_check_range("lmb_clip_desc.duration", desc->duration, 0, FLT_MAX, error) ||
        !lmb_check_list("lmb_clip_desc.tracks", desc->tracks, desc->track_count, error))
        return false;
    desc->name = lmb_arena_string(&clip->arena, desc->name, error);
    if (!desc->name || !copy_tracks(clip, error)) return false;
    if (desc->duration == 0) desc->duration = last_key_time(desc);
    return true;
}

lmb_clip *lmb_clip_create(const lmb_clip_desc *desc, lmb_error *error) {
    if (!desc) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_clip_desc is NULL");
        return NULL;
    }
    lmb_clip *clip = lmb_allocate(desc->context, 1, sizeof *clip, error);
    if (!clip) return NULL;
    *clip = (lmb_clip){.desc = *desc, .arena.context = desc->context};
    if (fill_clip(clip, error)) return clip;
    if (desc->name && *desc->name) lmb_error_prefix(error, "clip \"%s\"", desc->name);
    lmb_clip_unref(clip);
    return NULL;
}

lmb_clip *lmb_clip_ref(const lmb_clip *clip) {
    if (clip) lmb_count_reference(&clip->references);
    return (lmb_clip *)clip;
}

void lmb_clip_unref(const lmb_clip *clip) {
    if (!clip || !lmb_drop_reference(&clip->references)) return;
    lmb_arena arena = clip->arena;
    lmb_arena_clear(&arena);
    lmb_free(arena.context, (lmb_clip *)clip);
}

const lmb_clip_desc *lmb_clip_data(const lmb_clip *clip) { return &clip->desc; }
