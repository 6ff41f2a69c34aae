/* assimp's animations as clips. The channels of a node's helpers are multiplied into one set of tracks. */
#include "io/assimp/scene.h"
#include "io/tracks.h"

#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 3, SLOTS = LMB_FBX_FACTOR_COUNT + 1 };

/* A turn about a pivot moves the node along an arc. Keys this many radians apart keep within 0.0001 radii of it. */
#define ARC_STEP 0.028f

/* The curves that move one node in one clip: for each factor and for the whole, a track per channel or none. */
typedef struct node_curves {
    uint32_t node;
    lmb_track *slots[SLOTS];
    bool has_helpers;
} node_curves;

typedef struct clip_draft {
    lmb_import_scene *scene;
    float duration;
    node_curves *curves;
    lmb_track *tracks;
    uint32_t curve_count, track_count;
    uint32_t *curves_of_node; /* Right only where `curves` agrees, so that clips can share it. */
} clip_draft;

static float seconds(const struct aiAnimation *animation, double ticks) {
    return (float)(animation->mTicksPerSecond > 0 ? ticks / animation->mTicksPerSecond : ticks);
}

static float *channel_of(lmb_transform *transform, lmb_channel channel) {
    if (channel == LMB_CHANNEL_ROTATION) return (float *)&transform->rotation;
    return (float *)(channel == LMB_CHANNEL_POSITION ? &transform->position : &transform->scale);
}

static lmb_track read_keys(lmb_import_scene *scene, const struct aiAnimation *animation,
                           const struct aiNodeAnim *source, lmb_channel channel) {
    const struct aiVectorKey *vectors = channel == LMB_CHANNEL_POSITION ? source->mPositionKeys : source->mScalingKeys;
    uint32_t counts[CHANNELS] = {source->mNumPositionKeys, source->mNumRotationKeys, source->mNumScalingKeys};
    float *times = lmb_import_scratch(scene, counts[channel], sizeof *times);
    float *values = lmb_import_scratch(scene, counts[channel], lmb_transform_channel_width(channel) * sizeof *values);
    if (!times || !values) return (lmb_track){0};
    for (size_t k = 0; k < counts[channel]; k++) {
        if (channel == LMB_CHANNEL_ROTATION) {
            struct aiQuaternion q = source->mRotationKeys[k].mValue;
            memcpy(values + k * 4, (float[]){q.x, q.y, q.z, q.w}, 4 * sizeof *values);
        } else {
            memcpy(values + k * 3, &vectors[k].mValue, 3 * sizeof *values);
        }
        times[k] =
            seconds(animation, channel == LMB_CHANNEL_ROTATION ? source->mRotationKeys[k].mTime : vectors[k].mTime);
    }
    return (lmb_track){.channel = channel, .key_count = counts[channel], .times = times, .values = values};
}

static node_curves *curves_for(const clip_draft *draft, uint32_t node) {
    uint32_t at = draft->curves_of_node[node];
    return at < draft->curve_count && draft->curves[at].node == node ? &draft->curves[at] : NULL;
}

static uint32_t target_of(const clip_draft *draft, const struct aiNodeAnim *source, lmb_fbx_factor *factor) {
    size_t length;
    *factor = lmb_fbx_factor_named(source->mNodeName.data, &length);
    return *factor <= LMB_FBX_WHOLE ? lmb_import_find_node(draft->scene, source->mNodeName.data, length) : LMB_NONE;
}

static bool add_curves(clip_draft *draft, const struct aiAnimation *animation, const struct aiNodeAnim *source) {
    lmb_fbx_factor factor;
    uint32_t node = target_of(draft, source, &factor);
    if (node == LMB_NONE || (factor != LMB_FBX_WHOLE && !draft->scene->origins[node].factors)) return true;
    if (!curves_for(draft, node)) draft->curves[draft->curves_of_node[node] = draft->curve_count++].node = node;
    node_curves *curves = &draft->curves[draft->curves_of_node[node]];
    curves->has_helpers |= factor != LMB_FBX_WHOLE;
    lmb_track *tracks = curves->slots[factor] = lmb_import_scratch(draft->scene, CHANNELS, sizeof *tracks);
    for (int c = 0; tracks && c < CHANNELS; c++) tracks[c] = read_keys(draft->scene, animation, source, (lmb_channel)c);
    return lmb_loader_ok(draft->scene->loader);
}

static lmb_transform sample(const lmb_track *tracks, lmb_transform rest, float time) {
    for (int c = 0; tracks && c < CHANNELS; c++)
        if (tracks[c].key_count) lmb_track_sample(&tracks[c], time, channel_of(&rest, (lmb_channel)c));
    return rest;
}

/* In the file's units. */
static lmb_transform pose(const lmb_import_scene *scene, const node_curves *curves, float time) {
    const lmb_transform *rest = scene->origins[curves->node].factors;
    if (curves->has_helpers) {
        lmb_transform factors[LMB_FBX_FACTOR_COUNT];
        for (int i = 0; i < LMB_FBX_FACTOR_COUNT; i++) factors[i] = sample(curves->slots[i], rest[i], time);
        return lmb_fbx_multiply(factors);
    }
    /* For a node without pivots, assimp's channel already holds all that its helpers do, but with the post-rotation
     * where its inverse belongs. The helper has the inverse. */
    lmb_transform whole = sample(curves->slots[LMB_FBX_WHOLE], lmb_transform_identity(), time);
    for (int i = 0; rest && i < 2; i++)
        whole.rotation = lmb_quat_mul(whole.rotation, rest[LMB_FBX_POST_ROTATION].rotation);
    return whole;
}

/* Every time within the clip at which a curve has a key, once. */
static float *merge_times(const clip_draft *draft, const node_curves *curves, uint32_t *count) {
    uint64_t total = 0;
    for (int i = 0; i < SLOTS; i++)
        for (int c = 0; curves->slots[i] && c < CHANNELS; c++) total += curves->slots[i][c].key_count;
    float *times = lmb_import_scratch(draft->scene, total + 1, sizeof *times), *end = times;
    if (!times) return NULL;
    for (int i = 0; i < SLOTS; i++)
        for (int c = 0; curves->slots[i] && c < CHANNELS; c++)
            for (uint32_t k = 0; k < curves->slots[i][c].key_count; k++)
                *end++ = lmb_clamp(curves->slots[i][c].times[k], 0, draft->duration);
    qsort(times, (size_t)total, sizeof *times, lmb_compare_times);
    *count = 1;
    for (size_t i = 1; i < total; i++)
        if (times[i] > times[*count - 1]) times[(*count)++] = times[i];
    return times;
}

static float dot(lmb_quat a, lmb_quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

static uint32_t arc_steps(const lmb_import_scene *scene, const node_curves *curves, const float times[2]) {
    float cosine = fabsf(dot(pose(scene, curves, times[0]).rotation, pose(scene, curves, times[1]).rotation));
    return cosine < 1 ? 1 + (uint32_t)(2 * acosf(cosine) / ARC_STEP) : 1;
}

static float *follow_arcs(lmb_import_scene *scene, const node_curves *curves, const float *times, uint32_t *count) {
    uint64_t total = 1;
    for (uint32_t k = 0; k + 1 < *count; k++) total += arc_steps(scene, curves, times + k);
    float *finer = lmb_import_scratch(scene, total, sizeof *finer);
    if (!finer) return NULL;
    uint32_t used = 1;
    finer[0] = times[0];
    for (uint32_t k = 0; k + 1 < *count; k++) {
        for (uint32_t steps = arc_steps(scene, curves, times + k), left = steps; left--;) {
            float time = times[k + 1] - (times[k + 1] - times[k]) * (float)left / (float)steps;
            if (time > finer[used - 1]) finer[used++] = time;
        }
    }
    *count = used;
    return finer;
}

/* A track that holds still keeps one key. */
static void add_track(clip_draft *draft, lmb_track track, size_t width) {
    bool moves = false;
    for (size_t i = width; i < track.key_count * width; i++) moves |= track.values[i] != track.values[i - width];
    if (!moves) {
        static const float start = 0;
        track.key_count = 1;
        track.times = &start;
    }
    draft->tracks[draft->track_count++] = track;
}

static bool add_node_tracks(clip_draft *draft, const node_curves *curves) {
    lmb_import_scene *scene = draft->scene;
    uint32_t count;
    const float *times = merge_times(draft, curves, &count);
    if (times && curves->has_helpers) times = follow_arcs(scene, curves, times, &count);
    if (!times) return false;
    lmb_vec3 *positions = lmb_import_scratch(scene, count, sizeof *positions);
    lmb_quat *rotations = lmb_import_scratch(scene, count, sizeof *rotations);
    lmb_vec3 *scales = lmb_import_scratch(scene, count, sizeof *scales);
    if (!positions || !rotations || !scales) return false;
    for (uint32_t k = 0; k < count; k++) {
        lmb_transform now = pose(scene, curves, times[k]);
        lmb_quat q = now.rotation;
        positions[k] = lmb_v3_scale(now.position, scene->metres);
        rotations[k] = k && dot(q, rotations[k - 1]) < 0 ? (lmb_quat){-q.x, -q.y, -q.z, -q.w} : q;
        scales[k] = now.scale;
    }
    const void *values[CHANNELS] = {positions, rotations, scales};
    for (int c = 0; c < CHANNELS; c++) {
        lmb_track track = {curves->node, (lmb_channel)c, LMB_LINEAR, count, times, values[c], 0, 0};
        add_track(draft, track, lmb_transform_channel_width(track.channel));
    }
    return true;
}

/* A key names only the targets that have one at its time. Each of the others lies on the line between its own keys. */
static void spread_weights(const struct aiMeshMorphAnim *source, const lmb_track *track, float *values,
                           uint32_t *next) {
    size_t width = track->weight_count;
    for (uint32_t k = 0; k < track->key_count; k++) {
        const struct aiMeshMorphKey *key = &source->mKeys[k];
        for (uint32_t i = 0; i < key->mNumValuesAndWeights; i++) {
            uint32_t target = key->mValues[i];
            if (target >= width) continue;
            float weight = (float)key->mWeights[i];
            uint32_t last = next[target] ? next[target] - 1 : k;
            float span = track->times[k] - track->times[last], before = values[last * width + target];
            for (uint32_t at = next[target]; at <= k; at++) {
                float left = span > 0 ? (track->times[k] - track->times[at]) / span : 0;
                values[at * width + target] = weight + (before - weight) * left;
            }
            next[target] = k + 1;
        }
    }
    for (size_t target = 0; target < width; target++)
        for (size_t at = next[target]; at && at < track->key_count; at++)
            values[at * width + target] = values[(at - 1) * width + target];
}

/* Keys outside a take, which assimp keeps for weights, give way to the values at its ends. */
static bool add_within_clip(clip_draft *draft, lmb_track track) {
    size_t width = track.weight_count, count = 0;
    float *times = lmb_import_scratch(draft->scene, track.key_count, sizeof *times);
    float *values = lmb_import_scratch(draft->scene, track.key_count, width * sizeof *values);
    if (!times || !values) return false;
    for (uint32_t k = 0; k < track.key_count; k++) {
        times[count] = lmb_clamp(track.times[k], 0, draft->duration);
        if (count && times[count] <= times[count - 1]) continue;
        lmb_track_sample(&track, times[count], values + count * width);
        count++;
    }
    track.key_count = (uint32_t)count;
    track.times = times;
    track.values = values;
    add_track(draft, track, width);
    return true;
}

static bool add_weight_track(clip_draft *draft, const struct aiAnimation *animation,
                             const struct aiMeshMorphAnim *source) {
    lmb_import_scene *scene = draft->scene;
    /* assimp adds a star and the mesh's number to the node's name. */
    const char *name = source->mName.data, *star = strrchr(name, '*');
    uint32_t node = lmb_import_find_node(scene, name, star ? (size_t)(star - name) : strlen(name));
    if (node == LMB_NONE || scene->nodes[node].mesh == LMB_NONE || !source->mNumKeys) return true;
    const lmb_mesh *mesh = scene->loader->model.meshes[scene->nodes[node].mesh].primitives[0].mesh;
    uint32_t width = lmb_mesh_morphs(mesh)->target_count, count = source->mNumKeys;
    if (!width) return true;
    float *times = lmb_import_scratch(scene, count, sizeof *times);
    float *values = lmb_import_scratch(scene, count, width * sizeof *values);
    uint32_t *next = lmb_import_scratch(scene, width, sizeof *next); /* Each target's first key not yet filled in. */
    if (!times || !values || !next) return false;
    for (uint32_t k = 0; k < count; k++) times[k] = seconds(animation, source->mKeys[k].mTime);
    lmb_track track = {node, LMB_CHANNEL_WEIGHTS, LMB_LINEAR, count, times, values, 0, width};
    spread_weights(source, &track, values, next);
    return add_within_clip(draft, track);
}

static bool overlaps(const clip_draft *draft, const struct aiAnimation *animation) {
    for (uint32_t c = 0; c < animation->mNumChannels; c++) {
        lmb_fbx_factor factor;
        uint32_t node = target_of(draft, animation->mChannels[c], &factor);
        if (node != LMB_NONE && curves_for(draft, node)) return true;
    }
    return false;
}

/* Mixamo calls every take "mixamo.com", and assimp makes up names for Collada. The file's name says more. */
static const char *clip_name(lmb_loader *loader, const struct aiAnimation *animation, bool is_joined) {
    const char *name = animation->mName.data;
    bool is_unnamed = !*name || strcmp(name, "animation") == 0;
    if (!is_joined && !is_unnamed && !strstr(name, "mixamo.com") && !strstr(name, "combinedAnim_"))
        return lmb_import_text(loader, &animation->mName);
    for (uint32_t i = 0; i < loader->model.clip_count; i++)
        if (strcmp(lmb_clip_data(loader->model.clips[i])->name, loader->model.name) == 0) return "";
    return loader->model.name;
}

/* Makes a clip of one or more of `count` animations, and returns how many. 0 is a failure. */
static uint32_t make_clip(clip_draft draft, struct aiAnimation *const *animations, uint32_t count,
                          const lmb_clip **clip) {
    lmb_loader *loader = draft.scene->loader;
    uint64_t channels = 0, morphs = 0;
    for (uint32_t i = 0; i < count; i++) {
        channels += animations[i]->mNumChannels;
        morphs += animations[i]->mNumMorphMeshChannels;
    }
    draft.curves = lmb_import_scratch(draft.scene, channels, sizeof *draft.curves);
    draft.tracks = lmb_import_scratch(draft.scene, channels * CHANNELS + morphs + draft.scene->unscaler_count,
                                      sizeof *draft.tracks);
    if (!draft.curves || !draft.tracks) return 0;
    uint32_t taken = 0;
    for (; taken < count && !overlaps(&draft, animations[taken]); taken++) {
        const struct aiAnimation *animation = animations[taken];
        draft.duration = lmb_max(seconds(animation, animation->mDuration), draft.duration);
        for (uint32_t c = 0; c < animation->mNumChannels; c++)
            if (!add_curves(&draft, animation, animation->mChannels[c])) return 0;
    }
    for (uint32_t i = 0; i < draft.curve_count; i++)
        if (!add_node_tracks(&draft, &draft.curves[i])) return 0;
    if (!lmb_import_unscale_tracks(draft.scene, draft.tracks, &draft.track_count)) return 0;
    for (uint32_t i = 0; i < taken; i++)
        for (uint32_t c = 0; c < animations[i]->mNumMorphMeshChannels; c++)
            if (!add_weight_track(&draft, animations[i], animations[i]->mMorphMeshChannels[c])) return 0;
    const char *name = clip_name(loader, animations[0], taken > 1);
    lmb_clip_desc desc = {loader->context, name, draft.tracks, draft.track_count, draft.duration};
    *clip = name ? lmb_loader_clip(loader, &desc) : NULL;
    return *clip ? taken : 0;
}

bool lmb_import_clips(lmb_import_scene *scene, bool join) {
    lmb_loader *loader = scene->loader;
    struct aiAnimation *const *animations = scene->source->mAnimations;
    uint32_t count = scene->source->mNumAnimations;
    const lmb_clip **clips = lmb_loader_allocate(loader, count, sizeof *clips);
    clip_draft draft = {.scene = scene};
    draft.curves_of_node = lmb_loader_allocate(loader, loader->model.node_count, sizeof *draft.curves_of_node);
    if (!clips || !draft.curves_of_node) return false;
    loader->model.clips = clips;
    for (uint32_t i = 0, taken; i < count; i += taken) {
        taken = make_clip(draft, animations + i, join ? count - i : 1, &clips[loader->model.clip_count]);
        lmb_arena_clear(&scene->scratch);
        if (!taken) {
            lmb_error_prefix(&loader->error, "animation \"%s\"", animations[i]->mName.data);
            return false;
        }
        loader->model.clip_count++;
    }
    return true;
}
