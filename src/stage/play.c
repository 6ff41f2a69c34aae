/* Chooses actors' clips, moves them on and poses their nodes. */
#include "base/parallel.h"
#include "stage/stage.h"

#include <string.h>

enum { ACTORS_PER_TASK = 4 };

bool lmb_choose_clip(const lmb_model *model, const char *name, const lmb_clip **clip, lmb_error *error) {
    const lmb_model_desc *data = lmb_model_data(model);
    *clip = NULL;
    if (name ? strcmp(name, "none") == 0 : !data->clip_count) return true;
    uint32_t index = 0;
    if (name && !lmb_model_find_clip(model, name, &index, error)) return false;
    *clip = data->clips[index];
    return true;
}

/* fmod is exact, so every platform agrees on it. */
static double wrap(const lmb_clip *clip, double time) {
    double duration = clip ? lmb_clip_data(clip)->duration : 0;
    if (duration <= 0) return 0;
    time = fmod(time, duration);
    if (time < 0) time += duration;
    return time < duration ? time : 0;
}

void lmb_actor_play(lmb_stage *stage, lmb_actor *actor, double seconds) {
    if (!actor->clip) return;
    actor->clip_time = wrap(actor->clip, actor->clip_time + seconds);
    lmb_clip_apply(actor->clip, actor->clip_time, stage->graph, actor->nodes, lmb_model_data(actor->model)->node_count);
}

typedef struct frame {
    lmb_stage *stage;
    double seconds;
} frame;

static void play_actors(void *data, uint32_t first, uint32_t end) {
    const frame *now = data;
    for (uint32_t index = first; index < end; index++) {
        lmb_actor *actor = lmb_slots_at(&now->stage->actors, index);
        if (actor) lmb_actor_play(now->stage, actor, now->seconds);
    }
}

void lmb_stage_play(lmb_stage *stage, double seconds) {
    lmb_parallel_for(stage->context, stage->actors.count, ACTORS_PER_TASK, play_actors, &(frame){stage, seconds});
}

static void rest_track(lmb_graph *graph, lmb_node_id node, const lmb_model_node *rest, const lmb_track *track) {
    lmb_transform *transform = lmb_node_edit_transform(graph, node);
    if (!transform) return;
    if (track->channel == LMB_CHANNEL_POSITION) transform->position = rest->transform.position;
    if (track->channel == LMB_CHANNEL_ROTATION) transform->rotation = lmb_quat_keep_unit(rest->transform.rotation);
    if (track->channel == LMB_CHANNEL_SCALE && !lmb_node_has_fixed_scale(graph, node))
        transform->scale = rest->transform.scale;
    if (track->channel != LMB_CHANNEL_WEIGHTS) return;
    uint32_t count;
    float *weights = lmb_node_edit_weights(graph, node, &count);
    for (uint32_t w = track->first_weight; weights && w < count && w - track->first_weight < track->weight_count; w++)
        weights[w] = w < rest->weight_count ? rest->weights[w] : 0;
}

/* Only the channels that the clip animates, so that the user's edits to the others hold. */
static void undo_clip(lmb_graph *graph, const lmb_actor *actor) {
    if (!actor->clip) return;
    const lmb_model_desc *model = lmb_model_data(actor->model);
    const lmb_clip_desc *clip = lmb_clip_data(actor->clip);
    for (uint32_t t = 0; t < clip->track_count; t++) {
        uint32_t node = clip->tracks[t].node;
        if (node < model->node_count) rest_track(graph, actor->nodes[node], &model->nodes[node], &clip->tracks[t]);
    }
}

static lmb_actor *find_actor(lmb_stage *stage, lmb_actor_id id, lmb_error *error) {
    lmb_actor *actor = lmb_slots_find(&stage->actors, id.index, id.generation);
    if (!actor) lmb_error_set(error, LMB_ERROR_ARGUMENT, "the actor is not on this stage");
    return actor;
}

bool lmb_actor_set_clip(lmb_stage *stage, lmb_actor_id id, const char *clip, lmb_error *error) {
    lmb_actor *actor = find_actor(stage, id, error);
    if (!actor) return false;
    const lmb_clip *chosen;
    if (!lmb_choose_clip(actor->model, clip, &chosen, error)) return lmb_blame_actor(error, actor->name);
    undo_clip(stage->graph, actor);
    actor->clip = chosen;
    actor->clip_time = 0;
    return true;
}

bool lmb_actor_set_clip_time(lmb_stage *stage, lmb_actor_id id, double seconds, lmb_error *error) {
    lmb_actor *actor = find_actor(stage, id, error);
    if (!actor) return false;
    if (!isfinite(seconds)) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "the clip time is %g seconds; expected a finite number", seconds);
        return lmb_blame_actor(error, actor->name);
    }
    actor->clip_time = wrap(actor->clip, seconds);
    return true;
}
