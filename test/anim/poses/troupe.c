#include "troupe.h"

#include <limber/support.h>

#include <stdio.h>
#include <string.h>

enum { MOST_KEYS = 12 };

lmb_error error;

static void *take(lmb_arena *arena, size_t count, size_t size) {
    void *items = lmb_arena_allocate(arena, count, size, &error);
    expect_ok(items, &error);
    return items;
}

lmb_transform random_transform(uint64_t *seed) {
    lmb_vec3 position = random_vec3(seed, -1, 1), scale = random_vec3(seed, 0.9f, 1.1f);
    return (lmb_transform){position, random_rotation(seed), scale};
}

static const float *random_times(lmb_arena *arena, uint64_t *seed, bool jumps) {
    float *times = take(arena, MOST_KEYS, sizeof *times);
    for (int k = 0; k < MOST_KEYS; k++) times[k] = (k ? times[k - 1] : 0) + random_between(seed, 0.02f, 0.35f);
    if (jumps) times[3] = times[2];
    return times;
}

static const float *random_values(lmb_arena *arena, uint64_t *seed, lmb_channel channel) {
    static const float reaches[] = {0, 0.1f, 0.1f, 0.35f, 3};
    float reach = reaches[random_below(seed, 5)], *values = take(arena, 3 * (size_t)MOST_KEYS, sizeof(lmb_quat));
    lmb_transform at = random_transform(seed);
    for (size_t k = 0; k < 3 * (size_t)MOST_KEYS; k++) {
        lmb_vec3 way = random_vec3(seed, -reach, reach);
        if (channel == LMB_CHANNEL_ROTATION) {
            if (reach > 0) at.rotation = lmb_quat_mul(at.rotation, lmb_quat_from_axis_angle(way, reach));
            memcpy(values + 4 * k, &at.rotation, sizeof(lmb_quat));
            if (reach > 0 && !random_below(seed, 10))
                for (size_t i = 0; i < 4; i++) values[4 * k + i] *= -1;
        } else {
            lmb_vec3 value = lmb_v3_add_scaled(channel == LMB_CHANNEL_SCALE ? at.scale : at.position, way, 0.1f);
            memcpy(values + 3 * k, &value, sizeof value);
        }
    }
    return values;
}

static lmb_track random_track(lmb_arena *arena, uint64_t *seed, const float *usual_times, lmb_channel channel) {
    lmb_track track = {.channel = channel, .key_count = MOST_KEYS, .times = usual_times};
    uint32_t kind = random_below(seed, 16);
    if (kind < 4) track.times = random_times(arena, seed, kind == 0);
    if (kind == 4) track.key_count = 1 + random_below(seed, 3);
    track.interpolation = kind == 5 ? LMB_STEP : kind == 6 ? LMB_CUBIC : LMB_LINEAR;
    track.values = random_values(arena, seed, channel);
    return track;
}

lmb_clip *random_clip(const lmb_context *context, uint64_t *seed, uint32_t node_count) {
    lmb_arena arena = {0};
    lmb_track *tracks = take(&arena, node_count, 6 * sizeof *tracks);
    const float *times = random_times(&arena, seed, false);
    uint32_t count = 0, left_out = random_below(seed, 3) * 8; /* Of 20. */
    for (uint32_t n = node_count; n-- > 0;)
        for (lmb_channel channel = LMB_CHANNEL_POSITION; channel <= LMB_CHANNEL_SCALE; channel++) {
            uint32_t draw = random_below(seed, 20), copies = draw < left_out ? 0 : draw < 19 ? 1 : 2;
            for (; copies > 0; copies--) {
                tracks[count] = random_track(&arena, seed, times, channel);
                tracks[count++].node = n;
            }
        }
    lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){context, "random", tracks, count, 2.5}, &error);
    expect_ok(clip, &error);
    lmb_arena_clear(&arena);
    return clip;
}

lmb_model *random_skeleton(const lmb_context *context, uint64_t *seed, uint32_t node_count) {
    lmb_arena arena = {0};
    lmb_model_node *nodes = take(&arena, node_count, sizeof *nodes);
    uint32_t *joints = take(&arena, node_count, sizeof *joints), joint_count = node_count - 1;
    lmb_mat4 *binds = take(&arena, node_count, sizeof *binds);
    for (uint32_t n = 0; n < node_count; n++) {
        char name[40];
        snprintf(name, sizeof name, "mixamorig:LeftHandIndex%u", n);
        nodes[n] = lmb_model_node_default();
        nodes[n].name = lmb_arena_string(&arena, name, &error);
        nodes[n].transform = random_transform(seed);
        if (n && n < joint_count) nodes[n].parent = random_below(seed, 3) ? n - 1 : random_below(seed, n);
        joints[n] = n;
        binds[n] = lmb_mat4_from_transform(&nodes[n].transform);
    }
    nodes[joint_count].mesh = nodes[joint_count].skin = 0;
    lmb_model_primitive drawn = {lmb_mesh_create_shape(&(lmb_shape_desc){.context = context}, &error), LMB_NONE};
    const lmb_clip *clips[2] = {random_clip(context, seed, joint_count)};
    clips[1] = random_clip(context, seed, joint_count);
    lmb_model *model = lmb_model_create(&(lmb_model_desc){.context = context,
                                                          .nodes = nodes,
                                                          .meshes = &(lmb_model_mesh){"body", &drawn, 1},
                                                          .skins = &(lmb_model_skin){"", joints, binds, joint_count},
                                                          .clips = clips,
                                                          .node_count = node_count,
                                                          .mesh_count = 1,
                                                          .skin_count = 1,
                                                          .clip_count = 2},
                                        &error);
    expect_ok(model, &error);
    for (int c = 0; c < 2; c++) lmb_clip_unref(clips[c]);
    lmb_mesh_unref(drawn.mesh);
    lmb_arena_clear(&arena);
    return model;
}

void play(lmb_mixer *mixer, lmb_action_desc desc, double time, double weight) {
    lmb_action_id action;
    expect_ok(mixer && lmb_mixer_add(mixer, &desc, &action, &error), &error);
    lmb_action_settings settings = lmb_action_data(mixer, action).settings;
    settings.time = time;
    settings.weight = weight;
    expect_ok(lmb_action_set_settings(mixer, action, &settings, &error) && lmb_action_play(mixer, action, &error),
              &error);
}
