/* As a game would: one model, its instances in one graph, and a mixer for each. */
#include "pose.h"

#include <stdio.h>

typedef struct instance {
    lmb_mixer *mixer;
    lmb_node_id root, joints[POSE_JOINTS];
} instance;

typedef struct pose_state {
    lmb_model *model;
    lmb_graph *graph;
    uint32_t count;
    instance skeletons[];
} pose_state;

static lmb_clip *make_clip(const pose_data *data, uint32_t clip, const lmb_context *context, lmb_error *error) {
    lmb_track tracks[POSE_JOINTS][2];
    for (uint32_t j = 0; j < POSE_JOINTS; j++) {
        tracks[j][0] = tracks[j][1] = (lmb_track){.node = j, .key_count = POSE_KEYS, .times = data->times};
        tracks[j][0].values = &data->positions[clip][j]->x;
        tracks[j][1].channel = LMB_CHANNEL_ROTATION;
        tracks[j][1].values = &data->rotations[clip][j]->x;
    }
    return lmb_clip_create(&(lmb_clip_desc){context, clip ? "run" : "walk", tracks[0], 2 * POSE_JOINTS, 0}, error);
}

static lmb_model *make_model(const lmb_context *context, lmb_error *error) {
    pose_data *data = lmb_allocate(NULL, 1, sizeof *data, error);
    if (!data) return NULL;
    pose_make_data(data);
    lmb_model_node nodes[POSE_JOINTS];
    char names[POSE_JOINTS][32];
    for (uint32_t j = 0; j < POSE_JOINTS; j++) {
        snprintf(names[j], sizeof names[j], "mixamorig:Joint%u", j);
        nodes[j] = lmb_model_node_default();
        nodes[j].name = names[j];
        nodes[j].parent = data->parents[j];
        nodes[j].transform = data->rest[j];
    }
    const lmb_clip *clips[POSE_MOST_CLIPS] = {make_clip(data, 0, context, error), make_clip(data, 1, context, error)};
    lmb_model_desc desc = {
        .context = context, .nodes = nodes, .node_count = POSE_JOINTS, .clips = clips, .clip_count = POSE_MOST_CLIPS};
    lmb_model *model = clips[0] && clips[1] ? lmb_model_create(&desc, error) : NULL;
    for (int c = 0; c < POSE_MOST_CLIPS; c++) lmb_clip_unref(clips[c]);
    lmb_free(NULL, data);
    return model;
}

static bool play(lmb_mixer *mixer, const lmb_clip *clip, double time, double weight, lmb_error *error) {
    lmb_action_id action;
    if (!lmb_mixer_add(mixer, &(lmb_action_desc){.clip = clip}, &action, error)) return false;
    lmb_action_settings settings = lmb_action_data(mixer, action).settings;
    settings.time = time;
    settings.weight = weight;
    return lmb_action_set_settings(mixer, action, &settings, error) && lmb_action_play(mixer, action, error);
}

static bool add_skeleton(pose_state *crowd, uint32_t clip_count, const lmb_context *context, lmb_error *error) {
    double time = pose_start_time(crowd->count);
    instance *added = &crowd->skeletons[crowd->count++];
    if (!lmb_model_instantiate(crowd->model, crowd->graph, (lmb_node_id){0}, &added->root, added->joints, error))
        return false;
    added->mixer = lmb_mixer_create(
        &(lmb_mixer_desc){.context = context, .node_count = POSE_JOINTS, .graph = crowd->graph, .nodes = added->joints},
        error);
    bool ok = added->mixer != NULL;
    for (uint32_t c = 0; ok && c < clip_count; c++)
        ok = play(added->mixer, lmb_model_data(crowd->model)->clips[c], time, 1.0 / clip_count, error);
    return ok;
}

static void destroy(void *state) {
    pose_state *crowd = state;
    for (uint32_t s = 0; s < crowd->count; s++) lmb_mixer_destroy(crowd->skeletons[s].mixer);
    lmb_graph_destroy(crowd->graph);
    lmb_model_unref(crowd->model);
    lmb_free(NULL, crowd);
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    const pose_scene *scene = settings;
    pose_state *crowd = lmb_allocate(NULL, 1, sizeof *crowd + scene->skeleton_count * sizeof(instance), error);
    if (!crowd) return NULL;
    crowd->model = make_model(context, error);
    crowd->graph = lmb_graph_create(context, error);
    bool ok = crowd->model && crowd->graph;
    while (ok && crowd->count < scene->skeleton_count) ok = add_skeleton(crowd, scene->clip_count, context, error);
    if (ok) return crowd;
    destroy(crowd);
    return NULL;
}

static bool step(void *state, lmb_error *error) {
    pose_state *crowd = state;
    for (uint32_t s = 0; s < crowd->count; s++)
        if (!lmb_mixer_update(crowd->skeletons[s].mixer, BENCH_STEP_SECONDS, error)) return false;
    lmb_graph_update(crowd->graph);
    return true;
}

lmb_mat4 pose_limber_matrix(const void *state, uint32_t skeleton, uint32_t joint) {
    const pose_state *crowd = state;
    return lmb_node_world(crowd->graph, crowd->skeletons[skeleton].joints[joint]);
}

const bench_engine pose_limber = {.name = "limber", .create = create, .step = step, .destroy = destroy};
