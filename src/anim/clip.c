/* Checking and storing clips. */
#include "anim/pose_kernels.h"
#include "base/check.h"

#include <float.h>
#include <string.h>

typedef struct key_array {
    const float *source;
    size_t count;
    bool are_times;
    uint64_t place; /* Among the clip's floats. */
} key_array;

/* Gives each of the caller's arrays one place, however many tracks point at it. */
typedef struct key_layout {
    const lmb_context *context;
    key_array *table; /* Open addressing, never more than half full. */
    size_t capacity;
    uint64_t float_count;
} key_layout;

static bool check_times(const float *times, size_t count, lmb_error *error) {
    for (size_t k = 1; k < count; k++)
        if (times[k] < times[k - 1])
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "times go back from %g to %g at key %zu", times[k - 1], times[k],
                            k);
    return true;
}

static key_array *slot_of(const key_layout *layout, const float *source, size_t count, bool are_times) {
    uint64_t hash = ((uint64_t)(uintptr_t)source + ((uint64_t)count << 24)) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    for (size_t slot = (size_t)(hash % layout->capacity);; slot = (slot + 1) % layout->capacity) {
        key_array *seen = &layout->table[slot];
        if (!seen->source || (seen->source == source && seen->count == count && seen->are_times == are_times))
            return seen;
    }
}

static bool place_keys(key_layout *layout, const float *source, size_t count, bool are_times, lmb_error *error) {
    key_array *slot = slot_of(layout, source, count, are_times);
    if (slot->source) return true;
    const char *field = are_times ? "times" : "values";
    if (!lmb_check_list(field, source, count, error) || !lmb_check_finite(field, source, count, error) ||
        (are_times && !check_times(source, count, error)))
        return false;
    *slot = (key_array){source, count, are_times, layout->float_count};
    layout->float_count += count;
    return true;
}

static double value_floats(const lmb_track *track) {
    return (double)track->key_count * lmb_track_width(track) * (track->interpolation == LMB_CUBIC ? 3 : 1);
}

static bool place_track(key_layout *layout, const lmb_track *track, lmb_error *error) {
    if (!lmb_check_range("channel", track->channel, 0, LMB_CHANNEL_WEIGHTS, error) ||
        !lmb_check_range("interpolation", track->interpolation, 0, LMB_CUBIC, error))
        return false;
    if (!track->key_count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "key_count is 0; expected at least one key");
    if (!lmb_track_width(track))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "weight_count is 0; expected the number of morph targets it drives");
    double floats = value_floats(track);
    uint64_t most = lmb_context_limits(layout->context).decoded_bytes;
    if (floats * sizeof(float) > (double)(most < SIZE_MAX ? most : SIZE_MAX))
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "its values take %.0f bytes; the limit (decoded_bytes) is %.0f",
                        floats * sizeof(float), (double)most);
    return place_keys(layout, track->times, track->key_count, true, error) &&
           place_keys(layout, track->values, (size_t)floats, false, error);
}

static bool place_tracks(key_layout *layout, const lmb_clip_desc *desc, lmb_error *error) {
    if (!lmb_check_range("lmb_clip_desc.duration", desc->duration, 0, FLT_MAX, error) ||
        !lmb_check_list("lmb_clip_desc.tracks", desc->tracks, desc->track_count, error))
        return false;
    layout->capacity = (size_t)desc->track_count * 4 + 1;
    layout->table = lmb_allocate(desc->context, layout->capacity, sizeof *layout->table, error);
    for (uint32_t t = 0; layout->table && t < desc->track_count; t++) {
        if (place_track(layout, &desc->tracks[t], error)) continue;
        lmb_error_prefix(error, "track %u", t);
        return false;
    }
    return layout->table != NULL;
}

static double last_key_time(const lmb_clip_desc *desc) {
    float last = 0;
    for (uint32_t t = 0; t < desc->track_count; t++)
        last = lmb_max(desc->tracks[t].times[desc->tracks[t].key_count - 1], last);
    return last;
}

static lmb_clip *copy_clip(const key_layout *layout, const lmb_clip_desc *desc, lmb_error *error) {
    const char *name = desc->name ? desc->name : "";
    size_t name_size = strlen(name) + 1;
    uint64_t size = sizeof(lmb_clip) + (uint64_t)desc->track_count * (sizeof(lmb_track) + 2 * sizeof(uint32_t)) +
                    layout->float_count * sizeof(float) + name_size;
    lmb_clip *clip = lmb_allocate(desc->context, size < SIZE_MAX ? (size_t)size : SIZE_MAX, 1, error);
    if (!clip) return NULL;
    lmb_track *tracks = (lmb_track *)(clip + 1);
    clip->by_node = (uint32_t *)(tracks + desc->track_count);
    clip->loose = clip->by_node + desc->track_count;
    float *floats = (float *)(clip->loose + desc->track_count);
    for (const key_array *keys = layout->table; keys < layout->table + layout->capacity; keys++)
        if (keys->source) memcpy(floats + keys->place, keys->source, keys->count * sizeof *floats);
    for (uint32_t t = 0; t < desc->track_count; t++) {
        lmb_track track = desc->tracks[t];
        track.times = floats + slot_of(layout, track.times, track.key_count, true)->place;
        track.values = floats + slot_of(layout, track.values, (size_t)value_floats(&track), false)->place;
        tracks[t] = track;
    }
    clip->desc = *desc;
    clip->desc.tracks = tracks;
    clip->desc.name = memcpy(floats + layout->float_count, name, name_size);
    if (desc->duration == 0) clip->desc.duration = last_key_time(desc);
    clip->kernels = LMB_PICK_SIMD(lmb_pose_kernels, lmb_context_simd(desc->context));
    clip->arena.context = desc->context;
    if (lmb_clip_pack(clip, layout->float_count, error)) return clip;
    lmb_clip_unref(clip);
    return NULL;
}

lmb_clip *lmb_clip_create(const lmb_clip_desc *desc, lmb_error *error) {
    if (!desc) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_clip_desc is NULL");
        return NULL;
    }
    key_layout layout = {.context = desc->context};
    lmb_clip *clip = place_tracks(&layout, desc, error) ? copy_clip(&layout, desc, error) : NULL;
    lmb_free(desc->context, layout.table);
    if (!clip && desc->name && *desc->name) lmb_error_prefix(error, "clip \"%s\"", desc->name);
    return clip;
}

lmb_clip *lmb_clip_ref(const lmb_clip *clip) {
    if (clip) lmb_count_reference(&clip->references);
    return (lmb_clip *)clip;
}

void lmb_clip_unref(const lmb_clip *clip) {
    if (!clip || !lmb_drop_reference(&clip->references)) return;
    lmb_arena_clear(&((lmb_clip *)clip)->arena);
    lmb_free(clip->desc.context, (lmb_clip *)clip);
}

const lmb_clip_desc *lmb_clip_data(const lmb_clip *clip) { return &clip->desc; }
