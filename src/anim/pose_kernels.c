/* A block's channels are worked out side by side, and written to each node's transform. No lane depends on another. */
#include "anim/pose_kernels.h"

#include "anim/channels.h"
#include "anim/wide_rotation.h"
#include "base/prefetch.h"

enum { ALL_LANES = (1 << LMB_LANES) - 1, WHOLE_GROUP = (1 << LMB_GROUP) - 1, NODES_AHEAD = 48, CACHE_LINE = 64 };

/* Between keys with a smaller gap, a turn of 20°, two terms of the slerp's series in the gap are good to a float. */
static const float SMALL_GAP = 0.015f;

/* Where the time falls among a strip's keys. */
typedef struct moment {
    lmb_key_cursor cursor;
    double time;
    float fraction;
    /* The slerp is the first key times 1 + gap × (c0 + c1 × gap), and the step times the fraction + the same form. */
    float of_key[2], of_step[2];
} moment;

/* The transforms that a block's lanes are written to. */
typedef struct block_nodes {
    const lmb_mixer_desc *target;
    lmb_locals locals;
    uint32_t first; /* Among the target's nodes. */
    uint32_t found; /* A bit for each lane that has one. */
    lmb_transform *transforms[LMB_GROUP];
    lmb_transform spare; /* For the lanes that are not to be written. */
} block_nodes;

typedef enum operation { WRITE, BLEND, ADD } operation;

/* A wide float's worth of one strip's lanes. */
typedef struct slice {
    lmb_channel channel;
    float *values[LMB_LANES];
} slice;

/* sin(tθ) / sin(θ) = t (1 + (1 - t²) g / 3 + (1 - t²)(4 - t²) g² / 30 + ...), where g = 1 - cos(θ). */
static void seek(moment *now, const lmb_strip *strip) {
    lmb_key_cursor_seek(&now->cursor, &(lmb_track){.times = strip->times, .key_count = strip->key_count}, now->time);
    float t = now->fraction = (float)now->cursor.fraction, s = 1 - t, both = s * t;
    now->of_step[0] = both * (1 + t) * (1.0f / 3);
    now->of_step[1] = now->of_step[0] * (4 - t * t) * 0.1f;
    now->of_key[0] = both;
    now->of_key[1] = now->of_step[1] + (both - now->of_step[0]) * (4 - s * s) * 0.1f;
}

/* The strip's key at or before the moment. `*between` says whether the next one counts too. */
LMB_INLINE const float *find_key(moment *now, const lmb_strip *strip, lmb_channel channel, bool *between) {
    *between = false;
    if (strip->key_count == 1) return strip->rows + LMB_GROUP;
    if (strip->times != now->cursor.times || strip->key_count != now->cursor.key_count) seek(now, strip);
    *between = now->fraction != 0;
    return strip->rows + (1 + now->cursor.key * lmb_rows_per_key(channel)) * LMB_GROUP;
}

LMB_INLINE lmb_wide4 load_key(const float *key, lmb_channel channel) {
    lmb_wide3 xyz = lmb_w3_load_rows(key, 0);
    return (lmb_wide4){xyz, channel == LMB_CHANNEL_ROTATION ? lmb_w_load(key + (size_t)3 * LMB_GROUP) : xyz.z};
}

LMB_INLINE lmb_wide gap_after(const float *key) { return lmb_w_load(key + (size_t)4 * LMB_GROUP); }

LMB_INLINE lmb_wide add_series(float constant, const float terms[2], lmb_wide gap) {
    return lmb_w_add_product(lmb_w_set(constant), gap,
                             lmb_w_add_product(lmb_w_set(terms[0]), gap, lmb_w_set(terms[1])));
}

/* Built on the step from key to key, so that a lane that stands still keeps its bits. */
LMB_INLINE lmb_wide4 between_close_keys(const moment *now, const float *key, lmb_channel channel) {
    lmb_wide4 from = load_key(key, channel), to = load_key(key + lmb_rows_per_key(channel) * LMB_GROUP, channel);
    lmb_wide4 step = {lmb_w3_sub(to.xyz, from.xyz), lmb_w_sub(to.w, from.w)};
    if (channel != LMB_CHANNEL_ROTATION)
        return (lmb_wide4){lmb_w3_add_scaled(from.xyz, step.xyz, lmb_w_set(now->fraction)), from.w};
    return lmb_w4_mix(from, add_series(1, now->of_key, gap_after(key)), step,
                      add_series(now->fraction, now->of_step, gap_after(key)));
}

LMB_INLINE lmb_mask is_wide(const float *key) { return lmb_w_less(lmb_w_set(SMALL_GAP), gap_after(key)); }

static lmb_wide4 between_any_rotations(const moment *now, const float *key) {
    const lmb_channel channel = LMB_CHANNEL_ROTATION;
    lmb_wide4 from = load_key(key, channel), to = load_key(key + lmb_rows_per_key(channel) * LMB_GROUP, channel);
    return lmb_w4_select(is_wide(key), lmb_w4_slerp(from, to, lmb_w_set(now->fraction)),
                         between_close_keys(now, key, channel));
}

LMB_INLINE lmb_wide4 sample(const moment *now, const float *key, lmb_channel channel) {
    if (channel == LMB_CHANNEL_ROTATION && lmb_mask_bits(is_wide(key))) return between_any_rotations(now, key);
    return between_close_keys(now, key, channel);
}

LMB_INLINE void start_nodes(block_nodes *nodes, const lmb_mixer_desc *target) {
    nodes->target = target;
    nodes->locals = target->graph ? lmb_graph_locals(target->graph) : (lmb_locals){0};
    nodes->spare = (lmb_transform){.rotation.w = 1};
    LMB_UNROLL
    for (size_t i = 0; i < LMB_GROUP; i++) nodes->transforms[i] = &nodes->spare;
}

/* The lanes of the block that are within the target. */
LMB_INLINE uint32_t lanes_within(const lmb_mixer_desc *target, const lmb_block *block, uint32_t first_node) {
    uint32_t end = target->graph || target->transforms ? target->node_count - first_node : 0;
    if (block->first_node >= end) return 0;
    return end - block->first_node < block->node_count ? end - block->first_node : block->node_count;
}

/* As `lmb_is_live` for each, in the usual case that they all are. */
LMB_INLINE bool find_live_group(block_nodes *nodes, const lmb_node_id *ids) {
    lmb_locals locals = nodes->locals;
    uint32_t used = 1;
    LMB_UNROLL
    for (size_t i = 0; i < LMB_GROUP; i++) {
        if (ids[i].index >= locals.count) return false;
        lmb_local *local = locals.slots + ids[i].index;
        if (local->generation != ids[i].generation) return false;
        used &= ids[i].generation;
        nodes->transforms[i] = &local->transform;
        lmb_prefetch(local, NODES_AHEAD * sizeof *local);
    }
    return used;
}

static void find_nodes(block_nodes *nodes, uint32_t first, uint32_t count) {
    const lmb_mixer_desc *target = nodes->target;
    nodes->first = first;
    nodes->found = (1u << count) - 1;
    if (!target->graph) {
        for (uint32_t i = 0; i < count; i++) nodes->transforms[i] = target->transforms + first + i;
        return;
    }
    const lmb_node_id *ids = target->nodes + first;
    lmb_prefetch(ids, NODES_AHEAD * sizeof *ids);
    lmb_prefetch(ids, (NODES_AHEAD + LMB_GROUP / 2) * sizeof *ids);
    if (target->node_count - first >= LMB_GROUP && find_live_group(nodes, ids)) return;
    for (uint32_t i = 0; i < count; i++) {
        if (lmb_is_live(nodes->locals.slots, nodes->locals.count, ids[i]))
            nodes->transforms[i] = &nodes->locals.slots[ids[i].index].transform;
        else
            nodes->found &= ~(1u << i);
    }
}

LMB_INLINE uint32_t writable_lanes(const block_nodes *nodes, const lmb_strip *strip, lmb_channel channel) {
    uint32_t lanes = strip->lanes & nodes->found;
    for (uint32_t i = 0; channel == LMB_CHANNEL_SCALE && nodes->locals.has_fixed_scales && lanes >> i; i++)
        if (lmb_node_has_fixed_scale(nodes->target->graph, nodes->target->nodes[nodes->first + i])) lanes &= ~(1u << i);
    return lanes;
}

LMB_INLINE float *channel_of(lmb_transform *transform, lmb_channel channel) {
    return channel == LMB_CHANNEL_POSITION   ? (float *)&transform->position
           : channel == LMB_CHANNEL_ROTATION ? (float *)&transform->rotation
                                             : (float *)&transform->scale;
}

/* `lanes` has a bit for each of the slice's own. */
LMB_INLINE slice slice_of(block_nodes *nodes, lmb_channel channel, size_t lane, uint32_t lanes) {
    slice part = {.channel = channel};
    lmb_transform *some[LMB_LANES], **transforms = nodes->transforms + lane;
    if (lanes != ALL_LANES) {
        for (size_t i = 0; i < LMB_LANES; i++) some[i] = lanes >> i & 1 ? transforms[i] : &nodes->spare;
        transforms = some;
    }
    LMB_UNROLL
    for (size_t i = 0; i < LMB_LANES; i++) part.values[i] = channel_of(transforms[i], channel);
    return part;
}

LMB_INLINE lmb_wide4 load_values(const float *const *values, lmb_channel channel) {
    return channel == LMB_CHANNEL_ROTATION ? lmb_w4_load_each(values)
                                           : (lmb_wide4){lmb_w3_load_each(values), lmb_w_zero()};
}

/* A rotation follows the position, so that too can be read as four floats. */
LMB_INLINE lmb_wide4 load_slice(const slice *part) {
    return load_values((const float *const *)part->values,
                       part->channel == LMB_CHANNEL_POSITION ? LMB_CHANNEL_ROTATION : part->channel);
}

LMB_INLINE void store_values(const slice *part, lmb_wide4 value) {
    if (part->channel == LMB_CHANNEL_ROTATION)
        lmb_w4_store_each(part->values, value);
    else
        lmb_w3_store_each(part->values, value.xyz);
}

/* The mean of `value` and what the nodes hold, whose weight so far is `blended`. */
LMB_INLINE lmb_wide4 blend_in(const slice *part, lmb_wide4 value, lmb_wide weight, float *blended) {
    lmb_wide before = lmb_w_load(blended), after = lmb_w_add(before, weight);
    lmb_w_store(blended, after);
    lmb_mask has_some = lmb_w_less(lmb_w_zero(), before);
    if (!lmb_mask_bits(has_some)) return value;
    lmb_wide4 mean = load_slice(part);
    lmb_wide share = lmb_w_div_or_zero(weight, after);
    if (part->channel == LMB_CHANNEL_ROTATION)
        mean = lmb_w4_slerp(mean, value, share);
    else
        mean.xyz = lmb_w3_add_scaled(mean.xyz, lmb_w3_sub(value.xyz, mean.xyz), share);
    return lmb_mask_bits(has_some) == ALL_LANES ? mean : lmb_w4_select(has_some, mean, value);
}

LMB_INLINE lmb_wide4 add_on(const slice *part, lmb_wide4 value, lmb_wide weight) {
    lmb_wide4 base = load_slice(part);
    if (part->channel != LMB_CHANNEL_ROTATION)
        return (lmb_wide4){lmb_w3_add_scaled(base.xyz, value.xyz, weight), base.w};
    lmb_wide4 unturned = {lmb_w3_set(lmb_v3(0, 0, 0)), lmb_w_set(1)};
    return lmb_w4_unit(lmb_w4_turn(base, lmb_w4_slerp(unturned, value, weight)));
}

/* `mixer` and `weights` are not for `WRITE`. */
LMB_INLINE void play_strip(operation what, const lmb_block *block, lmb_channel channel, moment *now, block_nodes *nodes,
                           lmb_mixer *mixer, const float *weights) {
    const lmb_strip *strip = &block->strips[channel];
    uint32_t lanes = writable_lanes(nodes, strip, channel);
    if (!lanes) return;
    /* Four floats are quicker to store than three, and the fourth lands on a rotation that is written next. */
    bool spills =
        what == WRITE && channel == LMB_CHANNEL_POSITION && !(lanes & ~block->strips[LMB_CHANNEL_ROTATION].lanes);
    bool between;
    const float *key = find_key(now, strip, channel, &between);
    for (size_t lane = 0; lanes; lane += LMB_LANES, lanes >>= LMB_LANES) {
        if (!(lanes & ALL_LANES)) continue;
        lmb_wide4 value = between ? sample(now, key + lane, channel) : load_key(key + lane, channel);
        slice part = slice_of(nodes, channel, lane, lanes & ALL_LANES);
        if (what != WRITE) {
            lmb_wide weight = lmb_w_mul(lmb_w_load(weights + lane), lmb_w_load(strip->rows + lane));
            value = what == ADD ? add_on(&part, value, weight)
                                : blend_in(&part, value, weight, lmb_blended(mixer, nodes->first, channel) + lane);
        }
        if (spills)
            lmb_w4_store_each(part.values, value);
        else
            store_values(&part, value);
    }
}

LMB_INLINE void play_block(operation what, const lmb_block *block, moment *now, block_nodes *nodes, lmb_mixer *mixer,
                           const float *weights) {
    play_strip(what, block, LMB_CHANNEL_POSITION, now, nodes, mixer, weights);
    play_strip(what, block, LMB_CHANNEL_ROTATION, now, nodes, mixer, weights);
    play_strip(what, block, LMB_CHANNEL_SCALE, now, nodes, mixer, weights);
}

/* The slots of a group of the target's nodes, if they are live and consecutive, as an instance's mostly are. */
LMB_INLINE lmb_local *find_run(const block_nodes *nodes, uint32_t first) {
    if (!nodes->target->graph || nodes->target->node_count - first < LMB_GROUP) return NULL;
    const lmb_node_id *ids = nodes->target->nodes + first;
    uint32_t start = ids->index, used = 1;
    if ((uint64_t)start + LMB_GROUP > nodes->locals.count) return NULL;
    lmb_local *run = nodes->locals.slots + start;
    lmb_prefetch(ids, NODES_AHEAD * sizeof *ids);
    lmb_prefetch(ids, (NODES_AHEAD + LMB_GROUP / 2) * sizeof *ids);
    LMB_UNROLL
    for (size_t at = 0; at < LMB_GROUP * sizeof *run; at += CACHE_LINE)
        lmb_prefetch(run, NODES_AHEAD * sizeof *run + at);
    LMB_UNROLL
    for (uint32_t i = 0; i < LMB_GROUP; i++) {
        if (ids[i].index != start + i || ids[i].generation != run[i].generation) return NULL;
        used &= ids[i].generation;
    }
    return used ? run : NULL;
}

/* Every lane's value. A position spills onto the rotation. */
LMB_INLINE void write_run(const lmb_block *block, lmb_channel channel, moment *now, lmb_local *run) {
    bool between;
    const float *key = find_key(now, &block->strips[channel], channel, &between);
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        lmb_wide4 value = between ? sample(now, key + lane, channel) : load_key(key + lane, channel);
        float *values[LMB_LANES];
        LMB_UNROLL
        for (size_t i = 0; i < LMB_LANES; i++) values[i] = channel_of(&run[lane + i].transform, channel);
        if (channel == LMB_CHANNEL_SCALE)
            lmb_w3_store_each(values, value.xyz);
        else
            lmb_w4_store_each(values, value);
    }
}

/* A block that turns all its nodes, and moves and scales all or none, needs no list of where they are. */
LMB_INLINE bool write_whole_block(const lmb_block *block, moment *now, const block_nodes *nodes, uint32_t first) {
    uint32_t moved = block->strips[LMB_CHANNEL_POSITION].lanes, scaled = block->strips[LMB_CHANNEL_SCALE].lanes;
    if (block->strips[LMB_CHANNEL_ROTATION].lanes != WHOLE_GROUP || (moved && moved != WHOLE_GROUP) ||
        (scaled && (scaled != WHOLE_GROUP || nodes->locals.has_fixed_scales)))
        return false;
    lmb_local *run = find_run(nodes, first);
    if (!run) return false;
    if (moved) write_run(block, LMB_CHANNEL_POSITION, now, run);
    write_run(block, LMB_CHANNEL_ROTATION, now, run);
    if (scaled) write_run(block, LMB_CHANNEL_SCALE, now, run);
    return true;
}

static void write_blocks(const lmb_clip *clip, double time, const lmb_mixer_desc *target, uint32_t first_node) {
    moment now = {.time = time};
    block_nodes nodes;
    start_nodes(&nodes, target);
    for (uint32_t b = 0, count; b < clip->block_count && (count = lanes_within(target, &clip->blocks[b], first_node));
         b++) {
        uint32_t first = first_node + clip->blocks[b].first_node;
        if (write_whole_block(&clip->blocks[b], &now, &nodes, first)) continue;
        find_nodes(&nodes, first, count);
        play_block(WRITE, &clip->blocks[b], &now, &nodes, NULL, NULL);
    }
}

/* Lanes that have no weight are left out. */
LMB_INLINE void weigh(const lmb_action *action, uint32_t skipped, uint32_t count, block_nodes *nodes, float *weights) {
    float weight = (float)action->playback.weight;
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) lmb_w_store(weights + lane, lmb_w_set(weight));
    if (!action->mask && skipped - nodes->first >= count) return;
    for (uint32_t i = 0, node = nodes->first; i < count; i++, node++) {
        weights[i] = node == skipped ? 0 : lmb_action_weight(action, node);
        if (weights[i] == 0) nodes->found &= ~(1u << i);
    }
}

/* The first to be blended in meets nothing, so it is written as it is. */
static void begin(lmb_mixer *mixer, const lmb_action *action) {
    const lmb_clip *clip = action->clip;
    write_blocks(clip, action->playback.pose_time, &mixer->target, action->first_node);
    lmb_wide weight = lmb_w_set((float)action->playback.weight);
    for (uint32_t b = 0; b < clip->block_count && lanes_within(&mixer->target, &clip->blocks[b], action->first_node);
         b++)
        for (int c = 0; c < LMB_TRANSFORM_CHANNELS; c++) {
            const lmb_block *block = &clip->blocks[b];
            float *blended = lmb_blended(mixer, action->first_node + block->first_node, (lmb_channel)c);
            for (size_t lane = 0; block->strips[c].lanes && lane < LMB_GROUP; lane += LMB_LANES)
                lmb_w_store(blended + lane, lmb_w_mul(weight, lmb_w_load(block->strips[c].rows + lane)));
        }
}

static void blend(lmb_mixer *mixer, const lmb_action *action, uint32_t skipped) {
    const lmb_clip *clip = action->clip;
    moment now = {.time = action->playback.pose_time};
    block_nodes nodes;
    start_nodes(&nodes, &mixer->target);
    for (uint32_t b = 0, count;
         b < clip->block_count && (count = lanes_within(nodes.target, &clip->blocks[b], action->first_node)); b++) {
        float weights[LMB_GROUP];
        find_nodes(&nodes, action->first_node + clip->blocks[b].first_node, count);
        weigh(action, skipped, count, &nodes, weights);
        if (action->additive)
            play_block(ADD, &clip->blocks[b], &now, &nodes, mixer, weights);
        else
            play_block(BLEND, &clip->blocks[b], &now, &nodes, mixer, weights);
    }
}

/* A bit for each of a block's lanes whose weight is not full. */
LMB_INLINE uint32_t lacking_lanes(const float *blended) {
    uint32_t lanes = 0;
    LMB_UNROLL
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES)
        lanes |= lmb_mask_bits(lmb_w_less(lmb_w_load(blended + lane), lmb_w_set(LMB_FULL_WEIGHT))) << lane;
    return lanes;
}

LMB_INLINE void top_up_strip(lmb_mixer *mixer, const lmb_block *block, lmb_channel channel, block_nodes *nodes) {
    float *blended = lmb_blended(mixer, nodes->first, channel);
    uint32_t lanes = writable_lanes(nodes, &block->strips[channel], channel) & lacking_lanes(blended);
    for (size_t lane = 0; lanes; lane += LMB_LANES, lanes >>= LMB_LANES) {
        if (!(lanes & ALL_LANES)) continue;
        slice part = slice_of(nodes, channel, lane, lanes & ALL_LANES);
        const float *rest[LMB_LANES];
        float weights[LMB_LANES];
        for (size_t i = 0; i < LMB_LANES; i++) {
            rest[i] = lanes >> i & 1 ? lmb_rest_value(mixer, nodes->first + lane + i, channel) : part.values[i];
            weights[i] = lanes >> i & 1 ? 1 - blended[lane + i] : 0;
        }
        store_values(&part, blend_in(&part, load_values(rest, channel), lmb_w_load(weights), blended + lane));
    }
}

static void top_up(lmb_mixer *mixer, const lmb_action *action) {
    const lmb_clip *clip = action->clip;
    block_nodes nodes;
    start_nodes(&nodes, &mixer->target);
    for (uint32_t b = 0, count;
         b < clip->block_count && (count = lanes_within(nodes.target, &clip->blocks[b], action->first_node)); b++) {
        const lmb_block *block = &clip->blocks[b];
        uint32_t first = action->first_node + block->first_node, lacking = 0;
        for (int c = 0; c < LMB_TRANSFORM_CHANNELS; c++)
            if (block->strips[c].lanes)
                lacking |= block->strips[c].lanes & lacking_lanes(lmb_blended(mixer, first, (lmb_channel)c));
        if (!lacking) continue;
        find_nodes(&nodes, first, count);
        top_up_strip(mixer, block, LMB_CHANNEL_POSITION, &nodes);
        top_up_strip(mixer, block, LMB_CHANNEL_ROTATION, &nodes);
        top_up_strip(mixer, block, LMB_CHANNEL_SCALE, &nodes);
    }
}

const lmb_pose_kernels LMB_PER_SIMD(lmb_pose_kernels) = {write_blocks, begin, blend, top_up};
