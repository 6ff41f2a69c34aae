/* Packing a clip's tracks into blocks. A linear track takes more keys without changing its curve, so tracks with
 * different times can share a strip. Those that step, curve, jump or drive weights stay loose. */
#include "anim/clip.h"
#include "base/sort.h"

/* Tracks that share their keys, or have no times in common, could otherwise be packed to any size. */
enum { MOST_GROWTH = LMB_GROUP, FLOATS_PER_TRACK = 256 };

/* The difference of two such values is a float. */
static const float LARGEST_VALUE = 1e30f;

typedef enum track_kind { LOOSE, STILL, MOVING } track_kind;

typedef struct packer {
    lmb_clip *clip;
    uint8_t *kinds;         /* A `track_kind` for each track. */
    uint64_t reading, room; /* The floats that may yet be looked at, and written. */
    const lmb_strip *last;  /* The last that moves. */
    lmb_error *error;
} packer;

/* What goes into one strip. */
typedef struct lanes {
    const lmb_track *tracks[LMB_GROUP];
    uint32_t used, moving; /* A bit each. */
} lanes;

static bool take(uint64_t *left, uint64_t amount) {
    if (amount > *left) return false;
    *left -= amount;
    return true;
}

static track_kind kind_of(packer *job, const lmb_track *track) {
    size_t width = lmb_track_width(track), count = width * track->key_count;
    if (track->channel == LMB_CHANNEL_WEIGHTS || track->interpolation == LMB_CUBIC || !take(&job->reading, count))
        return LOOSE;
    bool still = true, linear = track->interpolation == LMB_LINEAR;
    for (size_t i = 0; i < count; i++) {
        if (fabsf(track->values[i]) > LARGEST_VALUE) return LOOSE;
        still &= i < width || track->values[i] == track->values[i - width];
    }
    for (uint32_t k = 1; k < track->key_count; k++) linear &= track->times[k - 1] < track->times[k];
    return still ? STILL : linear ? MOVING : LOOSE;
}

static const lmb_track *sorted_track(const lmb_clip *clip, uint32_t place) {
    return &clip->desc.tracks[clip->by_node[place]];
}

/* Of several tracks for one channel, the first alone may be packed, so that they still take effect in order. */
static void sort_out(packer *job) {
    const lmb_clip *clip = job->clip;
    for (uint32_t place = 0, taken = 0; place < clip->desc.track_count; place++) {
        const lmb_track *track = sorted_track(clip, place);
        if (place && track->node != sorted_track(clip, place - 1)->node) taken = 0;
        job->kinds[clip->by_node[place]] = (uint8_t)(taken >> track->channel & 1 ? LOOSE : kind_of(job, track));
        taken |= 1u << track->channel;
    }
}

/* Counts the times of the moving lanes, each once, and writes them unless `times` is NULL. */
static uint64_t merge_times(const lanes *from, float *times) {
    uint32_t next[LMB_GROUP] = {0};
    uint64_t count = 0;
    for (uint32_t left = from->moving; left; count++) {
        float least = INFINITY;
        for (int i = 0; i < LMB_GROUP; i++)
            if (left >> i & 1) least = lmb_min(from->tracks[i]->times[next[i]], least);
        for (int i = 0; i < LMB_GROUP; i++)
            if (left >> i & 1 && from->tracks[i]->times[next[i]] == least && ++next[i] == from->tracks[i]->key_count)
                left &= ~(1u << i);
        if (times) times[count] = least;
    }
    return count;
}

/* Strips in a row with equal times point at one copy, which is then searched once. */
static bool give_times(packer *job, const lanes *from, lmb_strip *strip) {
    for (int i = 0; i < LMB_GROUP; i++)
        if (from->moving >> i & 1 && from->tracks[i]->key_count == strip->key_count)
            strip->times = from->tracks[i]->times;
    if (!strip->times) {
        float *times = lmb_arena_allocate(&job->clip->arena, strip->key_count, sizeof *times, job->error);
        if (!times) return false;
        merge_times(from, times);
        strip->times = times;
    }
    bool same = job->last && job->last->key_count == strip->key_count;
    for (uint32_t k = 0; same && k < strip->key_count; k++) same = job->last->times[k] == strip->times[k];
    if (same) strip->times = job->last->times;
    job->last = strip;
    return true;
}

/* For unit rotations, half the square of their distance is 1 minus their dot product, and exactly 0 if they are equal.
 */
static void measure_gaps(float *key, const float *next) {
    for (size_t i = 0; i < LMB_GROUP; i++) {
        float square = 0;
        for (size_t at = i; at < (size_t)4 * LMB_GROUP; at += LMB_GROUP)
            square += (next[at] - key[at]) * (next[at] - key[at]);
        key[(size_t)4 * LMB_GROUP + i] = square / 2;
    }
}

static void fill_rows(const lanes *from, const lmb_strip *strip, lmb_channel channel, float *rows) {
    size_t step = lmb_rows_per_key(channel) * LMB_GROUP;
    uint32_t width = channel == LMB_CHANNEL_ROTATION ? 4 : 3;
    for (int i = 0; i < LMB_GROUP; i++) rows[i] = (float)(from->used >> i & 1);
    float *key = rows + LMB_GROUP;
    for (uint32_t k = 0; k < strip->key_count; k++, key += step) {
        lmb_key_cursor cursor = {0};
        for (size_t i = 0; i < LMB_GROUP; i++) {
            float value[4] = {0, 0, 0, 1};
            if (from->moving >> i & 1) lmb_key_cursor_seek(&cursor, from->tracks[i], strip->times[k]);
            if (from->used >> i & 1)
                lmb_track_read(from->tracks[i], from->moving >> i & 1 ? &cursor : &(lmb_key_cursor){0}, 0, width,
                               value);
            for (size_t row = 0; row < width; row++) key[row * LMB_GROUP + i] = value[row];
        }
        if (k && channel == LMB_CHANNEL_ROTATION) measure_gaps(key - step, key);
    }
}

static void loosen_moving(packer *job, lanes *from) {
    for (int i = 0; i < LMB_GROUP; i++)
        if (from->moving >> i & 1) job->kinds[from->tracks[i] - job->clip->desc.tracks] = LOOSE;
    from->used &= ~from->moving;
    from->moving = 0;
}

static bool make_strip(packer *job, lanes *from, lmb_channel channel, lmb_strip *strip) {
    uint64_t key_count = merge_times(from, NULL), step = lmb_rows_per_key(channel) * LMB_GROUP;
    bool alone = !(from->moving & (from->moving - 1)); /* It is as quick loose, and a sixteenth of the size. */
    if (alone || key_count > UINT32_MAX || !take(&job->room, key_count * step)) loosen_moving(job, from);
    if (!from->used) return true;
    *strip = (lmb_strip){.key_count = from->moving ? (uint32_t)key_count : 1, .lanes = from->used};
    float *rows = lmb_arena_allocate(&job->clip->arena, 1 + strip->key_count * lmb_rows_per_key(channel),
                                     LMB_GROUP * sizeof *rows, job->error);
    if (!rows || (from->moving && !give_times(job, from, strip))) return false;
    fill_rows(from, strip, channel, rows);
    strip->rows = rows;
    return true;
}

/* Gathers the block that starts at or after `*place` in `by_node`, and moves past it. False if there is none. */
static bool gather(const packer *job, uint32_t *place, lmb_block *block, lanes found[LMB_TRANSFORM_CHANNELS]) {
    const lmb_clip *clip = job->clip;
    *block = (lmb_block){0};
    memset(found, 0, LMB_TRANSFORM_CHANNELS * sizeof *found);
    for (; *place < clip->desc.track_count; ++*place) {
        const lmb_track *track = sorted_track(clip, *place);
        track_kind kind = job->kinds[clip->by_node[*place]];
        if (kind == LOOSE) continue;
        if (!block->node_count) block->first_node = track->node;
        uint32_t lane = track->node - block->first_node;
        if (lane >= LMB_GROUP) break;
        block->node_count = lane + 1;
        found[track->channel].tracks[lane] = track;
        found[track->channel].used |= 1u << lane;
        found[track->channel].moving |= (uint32_t)(kind == MOVING) << lane;
    }
    return block->node_count != 0;
}

static bool make_blocks(packer *job) {
    lmb_clip *clip = job->clip;
    lanes found[LMB_TRANSFORM_CHANNELS];
    uint32_t most = 0;
    for (uint32_t place = 0; gather(job, &place, &(lmb_block){0}, found);) most++;
    if (most) clip->blocks = lmb_arena_allocate(&clip->arena, most, sizeof *clip->blocks, job->error);
    if (most && !clip->blocks) return false;
    for (uint32_t place = 0; most > 0; most--) {
        lmb_block *block = &clip->blocks[clip->block_count];
        gather(job, &place, block, found);
        for (int c = 0; c < LMB_TRANSFORM_CHANNELS; c++)
            if (!make_strip(job, &found[c], (lmb_channel)c, &block->strips[c])) return false;
        clip->block_count += found[0].used || found[1].used || found[2].used;
    }
    return true;
}

static bool has_earlier_node(const void *tracks, uint32_t a, uint32_t b) {
    return ((const lmb_track *)tracks)[a].node < ((const lmb_track *)tracks)[b].node;
}

bool lmb_clip_pack(lmb_clip *clip, uint64_t float_count, lmb_error *error) {
    uint32_t count = clip->desc.track_count;
    uint64_t budget = MOST_GROWTH * float_count + (uint64_t)FLOATS_PER_TRACK * count;
    uint64_t limit = lmb_context_limits(clip->desc.context).decoded_bytes / sizeof(float);
    packer job = {.clip = clip, .reading = budget, .room = budget < limit ? budget : limit, .error = error};
    job.kinds = lmb_allocate(clip->desc.context, count, sizeof *job.kinds, error);
    if (!job.kinds) return false;
    for (uint32_t t = 0; t < count; t++) clip->by_node[t] = t;
    lmb_sort_stable(clip->by_node, clip->loose, count, has_earlier_node, clip->desc.tracks);
    sort_out(&job);
    bool packed = make_blocks(&job);
    for (uint32_t t = 0; t < count; t++)
        if (job.kinds[t] == LOOSE) clip->loose[clip->loose_count++] = t;
    lmb_free(clip->desc.context, job.kinds);
    return packed;
}

lmb_track_list lmb_tracks_of_node(const lmb_clip *clip, uint32_t node) {
    uint32_t first = 0, end = clip->desc.track_count;
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        if (sorted_track(clip, middle)->node < node)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < clip->desc.track_count && sorted_track(clip, end)->node == node) end++;
    return (lmb_track_list){clip->desc.tracks, clip->by_node + first, end - first};
}
