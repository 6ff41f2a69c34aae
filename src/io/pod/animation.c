/* Nodes' keys. Frame 0 is the rest pose, and the channels that move make the model's one clip. */
#include "io/pod/pod.h"

#include <string.h>

enum { ANIMATED_CHANNELS = 5012 };

typedef struct channel_rule {
    const char *name;
    uint32_t flag, key_tag, index_tag, old_tag;
    uint32_t width, used; /* Reals in a key, and how many of them are read. */
} channel_rule;

/* In the order of `lmb_channel`. A scale key's last four reals are a stretch, which may hold anything. */
static const channel_rule channels[] = {
    {"position", 1, 5007, 5013, 5004, 3, 3},
    {"rotation", 2, 5008, 5014, 5005, 4, 4},
    {"scale", 4, 5009, 5015, 5006, 7, 3},
};
static const channel_rule matrix_channel = {"matrix", 8, 5011, 5016, 0, 16, 16};
enum { CHANNEL_COUNT = sizeof channels / sizeof *channels };

typedef struct key_reader {
    lmb_pod *pod;
    lmb_track *tracks;
    uint32_t track_count;
    float *times;
    bool lost_shear;
} key_reader;

/* Packed, `rule->used` reals each. */
static float *read_keys(const lmb_pod_file *file, const lmb_pod_block *keys, const lmb_pod_block *node,
                        const channel_rule *rule, uint32_t count) {
    const lmb_pod_block *starts = count > 1 ? lmb_pod_leaf(node, rule->index_tag) : NULL;
    uint64_t needed = starts ? count : (uint64_t)(count - 1) * rule->width + rule->used;
    if ((starts ? starts : keys)->size / 4 < needed)
        lmb_pod_fail(file, "its %s %s has %u bytes, too few for %u frames", rule->name,
                     starts ? "index array" : "key list", (starts ? starts : keys)->size, count);
    float *values = lmb_loader_allocate(file->loader, count, rule->used * sizeof *values);
    for (size_t f = 0; values && f < count; f++) {
        size_t start = starts ? lmb_pod_word_at(starts->data, f) : f * rule->width;
        if ((uint64_t)start + rule->used > keys->size / 4) {
            lmb_pod_fail(file, "frame %zu's %s key starts at number %zu, but there are only %u", f, rule->name, start,
                         keys->size / 4);
            return NULL;
        }
        lmb_pod_reals_at(file, keys, start, rule->used, values + f * rule->used);
    }
    return values;
}

/* Rounded down, so that a key that holds has taken over by its frame's exact time. */
static float *frame_times(const lmb_pod *pod) {
    float *times = lmb_loader_allocate(pod->file.loader, pod->frame_count, sizeof *times);
    for (uint32_t f = 0; times && f < pod->frame_count; f++) {
        double exact = (double)f / pod->frames_per_second;
        times[f] = (float)exact > exact ? nextafterf((float)exact, 0) : (float)exact;
    }
    return times;
}

static void *channel_of(lmb_transform *transform, lmb_channel channel) {
    if (channel == LMB_CHANNEL_ROTATION) return &transform->rotation;
    return channel == LMB_CHANNEL_POSITION ? &transform->position : &transform->scale;
}

static void use_keys(key_reader *r, lmb_track track) {
    memcpy(channel_of(&r->pod->model_nodes[track.node].transform, track.channel), track.values,
           channels[track.channel].used * sizeof *track.values);
    if (track.key_count == 1) return;
    if (!r->times) r->times = frame_times(r->pod);
    track.times = r->times;
    r->tracks[r->track_count++] = track;
}

static uint32_t key_count(const lmb_pod *pod, bool animated) {
    return animated && pod->frame_count ? pod->frame_count : 1;
}

static void read_channel(key_reader *r, uint32_t node, lmb_channel channel, uint32_t flags) {
    const channel_rule *rule = &channels[channel];
    const lmb_pod_block *block = r->pod->nodes.items[node], *keys = lmb_pod_leaf(block, rule->key_tag);
    uint32_t count = key_count(r->pod, keys && flags & rule->flag);
    if (!keys) keys = lmb_pod_leaf(block, rule->old_tag);
    float *values = keys ? read_keys(&r->pod->file, keys, block, rule, count) : NULL;
    if (!values) return;
    for (size_t f = 0; channel == LMB_CHANNEL_ROTATION && f < count; f++) {
        float *q = values + 4 * f; /* The file holds the conjugate. */
        lmb_quat rotation = lmb_quat_unit((lmb_quat){-q[0], -q[1], -q[2], q[3]});
        memcpy(q, &rotation, sizeof rotation);
    }
    use_keys(r, (lmb_track){.node = node, .channel = channel, .key_count = count, .values = values});
}

static bool shears(const lmb_mat4 *matrix) {
    lmb_vec3 x = lmb_v3_unit(lmb_mat4_direction(matrix, lmb_v3(1, 0, 0)));
    lmb_vec3 y = lmb_v3_unit(lmb_mat4_direction(matrix, lmb_v3(0, 1, 0)));
    lmb_vec3 z = lmb_v3_unit(lmb_mat4_direction(matrix, lmb_v3(0, 0, 1)));
    return fabsf(lmb_v3_dot(x, y)) + fabsf(lmb_v3_dot(y, z)) + fabsf(lmb_v3_dot(z, x)) > 0.01f;
}

static void read_matrices(key_reader *r, uint32_t node, const lmb_pod_block *keys, uint32_t flags) {
    const lmb_pod_file *file = &r->pod->file;
    uint32_t count = key_count(r->pod, flags & matrix_channel.flag);
    const float *matrices = read_keys(file, keys, r->pod->nodes.items[node], &matrix_channel, count);
    for (lmb_channel channel = 0; matrices && channel <= LMB_CHANNEL_SCALE; channel++) {
        size_t used = channels[channel].used;
        float *values = lmb_loader_allocate(file->loader, count, used * sizeof *values);
        if (!values) return;
        for (size_t f = 0; f < count; f++) {
            lmb_mat4 matrix;
            memcpy(matrix.m, matrices + 16 * f, sizeof matrix.m);
            lmb_transform transform = lmb_transform_from_mat4(&matrix);
            memcpy(values + f * used, channel_of(&transform, channel), used * sizeof *values);
            r->lost_shear |= shears(&matrix);
        }
        use_keys(
            r, (lmb_track){
                   .node = node, .channel = channel, .interpolation = LMB_STEP, .key_count = count, .values = values});
    }
}

static void read_node_keys(key_reader *r, uint32_t node) {
    const lmb_pod_block *block = r->pod->nodes.items[node], *matrices = lmb_pod_leaf(block, matrix_channel.key_tag);
    uint32_t flags = lmb_pod_number(&r->pod->file, block, ANIMATED_CHANNELS, 0);
    if (matrices) {
        read_matrices(r, node, matrices, flags);
        return;
    }
    /* An old-style node keeps what is static elsewhere, so whatever keys it has are animated. */
    for (int c = 0; c < CHANNEL_COUNT; c++)
        if (lmb_pod_child(block, channels[c].old_tag)) flags = UINT32_MAX;
    for (int c = 0; c < CHANNEL_COUNT; c++) read_channel(r, node, (lmb_channel)c, flags);
}

bool lmb_pod_read_animation(lmb_pod *pod) {
    lmb_loader *loader = pod->file.loader;
    key_reader r = {.pod = pod};
    r.tracks = lmb_loader_allocate(loader, pod->nodes.count, CHANNEL_COUNT * sizeof *r.tracks);
    const lmb_clip **clips = lmb_loader_allocate(loader, 1, sizeof *clips);
    if (!r.tracks || !clips) return false;
    for (uint32_t node = 0; node < pod->nodes.count; node++) {
        read_node_keys(&r, node);
        if (!lmb_pod_within(&pod->file, "node", node)) return false;
    }
    if (r.lost_shear) lmb_warn(loader->context, "%s: its matrix keys hold shear, which is left out", loader->path);
    if (!r.track_count) return true;
    *clips = lmb_loader_clip(loader, &(lmb_clip_desc){.context = loader->context,
                                                      .tracks = r.tracks,
                                                      .track_count = r.track_count,
                                                      .duration = (pod->frame_count - 1.0) / pod->frames_per_second});
    loader->model.clips = clips;
    loader->model.clip_count = 1;
    return *clips != NULL;
}
