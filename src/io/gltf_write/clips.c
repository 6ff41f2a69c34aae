/* Clips as glTF's animations, which allow one channel for each property of a node. */
#include "io/gltf_write/keys.h"
#include "io/tracks.h"

#include <stdlib.h>

static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
static const char *const paths[] = {"translation", "rotation", "scale", "weights"};

/* 0 for weights that drive nothing in the file. */
static uint32_t width_of(const lmb_glb *glb, const lmb_track *track) {
    if (track->channel != LMB_CHANNEL_WEIGHTS) return lmb_transform_channel_width(track->channel);
    return glb->nodes[track->node].draws ? glb->meshes[glb->model->nodes[track->node].mesh].target_count : 0;
}

static uint32_t add_values(lmb_glb *glb, const lmb_track *keys, uint32_t width) {
    bool is_cubic = keys->interpolation == LMB_CUBIC;
    lmb_glb_array array = {.values = keys->values, .count = keys->key_count * (is_cubic ? 3 : 1), .components = width};
    if (keys->channel == LMB_CHANNEL_ROTATION && glb->short_rotations && !is_cubic) array.type = LMB_I16_NORM;
    if (keys->channel == LMB_CHANNEL_WEIGHTS) {
        array.count *= width;
        array.components = 1;
        array.type = lmb_glb_narrowest(array.values, array.count, true);
        array.may_be_sparse = true;
    }
    return lmb_glb_add_array(glb, &array);
}

static void add_target(lmb_glb *glb, json_t *animation, size_t sampler, uint32_t node, lmb_channel channel) {
    lmb_glb_push(glb, lmb_glb_list(glb, animation, "channels"),
                 json_pack("{sI s{sI ss}}", "sampler", (json_int_t)sampler, "target", "node", (json_int_t)node, "path",
                           paths[channel]));
}

static void write_channel(lmb_glb *glb, json_t *animation, const lmb_glb_channel *channel) {
    lmb_track keys = lmb_glb_make_keys(glb, channel);
    lmb_glb_array times = {.values = keys.times, .count = keys.key_count, .components = 1, .bounded = true};
    json_t *samplers = lmb_glb_list(glb, animation, "samplers");
    size_t index = json_array_size(samplers);
    json_t *sampler = lmb_glb_push(glb, samplers, json_object());
    lmb_glb_set_index(glb, sampler, "input", lmb_glb_add_array(glb, &times));
    lmb_glb_set_index(glb, sampler, "output", add_values(glb, &keys, channel->width));
    if (keys.interpolation != LMB_LINEAR)
        lmb_glb_set(glb, sampler, "interpolation", json_string(interpolations[keys.interpolation]));
    add_target(glb, animation, index, keys.node, keys.channel);
    uint32_t child = glb->nodes[keys.node].rigid_child;
    if (keys.channel == LMB_CHANNEL_WEIGHTS && child != LMB_NONE)
        add_target(glb, animation, index, child, keys.channel);
    lmb_arena_clear(&glb->scratch);
}

static bool is_same_channel(const lmb_track *a, const lmb_track *b) {
    return a->node == b->node && a->channel == b->channel;
}

static int compare_tracks(const void *left, const void *right) {
    const lmb_track *a = *(const lmb_track *const *)left, *b = *(const lmb_track *const *)right;
    if (a->node != b->node) return a->node < b->node ? -1 : 1;
    if (a->channel != b->channel) return a->channel < b->channel ? -1 : 1;
    return (a > b) - (a < b);
}

/* Returns how many channels the sorted tracks make. */
static uint32_t group_tracks(const lmb_glb *glb, const lmb_clip_desc *clip, const lmb_track **tracks,
                             lmb_glb_channel *channels) {
    uint32_t count = 0;
    for (uint32_t first = 0, end = 0; first < clip->track_count; first = end) {
        while (end < clip->track_count && is_same_channel(tracks[first], tracks[end])) end++;
        if (tracks[first]->channel != LMB_CHANNEL_WEIGHTS) first = end - 1;
        channels[count] =
            (lmb_glb_channel){tracks + first, end - first, width_of(glb, tracks[first]), (float)clip->duration, false};
        count += channels[count].width > 0;
    }
    return count;
}

/* A cubic channel is the last choice, as it would lose its curves. */
static void keep_duration(lmb_glb_channel *channels, uint32_t count) {
    lmb_glb_channel *chosen = channels;
    for (lmb_glb_channel *channel = channels; channel < channels + count; channel++) {
        for (uint32_t t = 0; t < channel->track_count; t++)
            if (channel->tracks[t]->times[channel->tracks[t]->key_count - 1] >= channel->duration) return;
        if (chosen->tracks[0]->interpolation == LMB_CUBIC) chosen = channel;
    }
    chosen->reaches_end = true;
}

/* glTF has no empty animation, so one that moves nothing holds the first node where it rests. */
static void write_stillness(lmb_glb *glb, json_t *animation, float duration) {
    lmb_vec3 p = glb->model->nodes[0].transform.position;
    const lmb_track *still = &(lmb_track){.key_count = 1, .times = (float[]){0}, .values = (float[]){p.x, p.y, p.z}};
    write_channel(glb, animation, &(lmb_glb_channel){&still, 1, 3, duration, true});
}

static void write_clip(lmb_glb *glb, uint32_t index) {
    const lmb_clip_desc *clip = lmb_clip_data(glb->model->clips[index]);
    json_t *source = lmb_glb_source(glb, "animations", index);
    json_t *animation = lmb_glb_append(glb, "animations", lmb_glb_carry(glb, source, "name channels samplers"), NULL);
    lmb_glb_set_name(glb, animation, clip->name);
    const lmb_track **tracks = lmb_glb_allocate(glb, &glb->arena, clip->track_count, sizeof *tracks);
    lmb_glb_channel *channels = lmb_glb_allocate(glb, &glb->arena, clip->track_count, sizeof *channels);
    if (!tracks || !channels) return;
    for (uint32_t t = 0; t < clip->track_count; t++) tracks[t] = &clip->tracks[t];
    qsort(tracks, clip->track_count, sizeof *tracks, compare_tracks);
    uint32_t count = group_tracks(glb, clip, tracks, channels);
    if (count)
        keep_duration(channels, count);
    else
        write_stillness(glb, animation, (float)clip->duration);
    for (uint32_t c = 0; c < count && lmb_glb_ok(glb); c++) write_channel(glb, animation, &channels[c]);
}

void lmb_glb_write_clips(lmb_glb *glb) {
    const lmb_model_desc *model = glb->model;
    if (model->clip_count && !model->node_count)
        lmb_glb_warn(glb, "the clips are left out, as there is no node to move");
    for (uint32_t i = 0; i < model->clip_count && model->node_count && lmb_glb_ok(glb); i++) write_clip(glb, i);
}
