/* Actors' mixers: choosing clips, moving them on, and carrying roots along. */
#include "anim/mixer.h"
#include "base/parallel.h"
#include "stage/follow.h"
#include "stage/swing.h"

enum { ACTORS_PER_TASK = 4 };

/* The action for a name as `lmb_actor_desc` gives it, added if need be. The rest pose is "none". */
static bool choose_action(lmb_actor *actor, const char *name, lmb_action_id *action, lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(actor->model);
    *action = (lmb_action_id){0};
    if (name ? strcmp(name, "none") == 0 : !model->clip_count) return true;
    uint32_t index = 0;
    if (name && !lmb_model_find_clip(actor->model, name, &index, error)) return false;
    *action = lmb_mixer_find(actor->mixer, model->clips[index]);
    return action->generation ||
           lmb_mixer_add(actor->mixer, &(lmb_action_desc){.clip = model->clips[index]}, action, error);
}

static bool fade_to(lmb_actor *actor, const char *clip, double seconds, lmb_error *error) {
    lmb_action_id action;
    if (!choose_action(actor, clip, &action, error) || !lmb_mixer_fade_to(actor->mixer, action, seconds, error))
        return false;
    actor->action = action;
    if (actor->follow && seconds == 0) actor->follow->cut = true;
    return true;
}

bool lmb_actor_make_mixer(lmb_stage *stage, lmb_actor *actor, const char *clip, lmb_error *error) {
    lmb_mixer_desc desc = {.context = stage->context,
                           .node_count = lmb_model_data(actor->model)->node_count,
                           .graph = stage->graph,
                           .nodes = actor->nodes};
    actor->mixer = lmb_mixer_create(&desc, error);
    return actor->mixer && fade_to(actor, clip, 0, error) && lmb_mixer_update(actor->mixer, 0, error);
}

void lmb_carry_root(const lmb_mixer *mixer, lmb_transform *root) {
    lmb_root_motion motion = lmb_mixer_root_motion(mixer);
    lmb_mat4 to_parent = lmb_mat4_from_transform(root);
    lmb_vec3 moved = lmb_mat4_point(&to_parent, motion.move);
    if (isfinite(moved.x + moved.y + moved.z)) root->position = moved;
    if (motion.turn == 0) return;
    /* A mirror in the ground's plane reverses a turn. */
    float turn = (root->scale.x < 0) == (root->scale.z < 0) ? motion.turn : -motion.turn;
    root->rotation = lmb_quat_unit(lmb_quat_mul(root->rotation, lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), turn)));
}

typedef struct frame {
    lmb_stage *stage;
    double seconds;
    bool hanging;
} frame;

/* Such an actor's springs need to know where its parent has gone, so it is played after the others. */
static bool swings_from_a_parent(const lmb_stage *stage, const lmb_actor *actor) {
    return actor && actor->swing && lmb_node_parent(stage->graph, actor->root).generation;
}

static void play_actor(lmb_stage *stage, const lmb_actor *actor, double seconds) {
    lmb_swing_frame now = actor->swing ? lmb_swing_step(stage, actor, seconds) : (lmb_swing_frame){0};
    lmb_mixer_update(actor->mixer, seconds, NULL); /* It refuses only what the stage has. */
    lmb_transform *root = actor->carried ? lmb_node_edit_transform(stage->graph, actor->root) : NULL;
    if (root) lmb_carry_root(actor->mixer, root);
    if (actor->swing) lmb_swing_show(stage, &now);
}

static void play_actors(void *data, uint32_t first, uint32_t end) {
    const frame *now = data;
    for (uint32_t index = first; index < end; index++) {
        lmb_actor *actor = lmb_slots_at(&now->stage->actors, index);
        if (actor && swings_from_a_parent(now->stage, actor) == now->hanging)
            play_actor(now->stage, actor, now->seconds);
    }
}

void lmb_stage_play(lmb_stage *stage, double seconds) {
    uint32_t count = stage->actors.count;
    lmb_parallel_for(stage->context, count, ACTORS_PER_TASK, play_actors, &(frame){stage, seconds, false});
    for (uint32_t index = 0; stage->swing_count && index < count; index++) {
        if (!swings_from_a_parent(stage, lmb_slots_at(&stage->actors, index))) continue;
        lmb_graph_update(stage->graph);
        lmb_parallel_for(stage->context, count, ACTORS_PER_TASK, play_actors, &(frame){stage, seconds, true});
        break;
    }
}

bool lmb_actor_ensure_action(lmb_stage *stage, lmb_actor_id id, const char *clip, lmb_action_id *action,
                             lmb_error *error) {
    lmb_action_id chosen = {0};
    lmb_actor *actor = lmb_stage_actor(stage, id, error);
    bool found = actor && (choose_action(actor, clip, &chosen, error) || lmb_blame_actor(error, actor->name));
    if (action) *action = chosen;
    return found;
}

bool lmb_actor_fade_to(lmb_stage *stage, lmb_actor_id id, const char *clip, double seconds, lmb_error *error) {
    lmb_actor *actor = lmb_stage_actor(stage, id, error);
    return actor && (fade_to(actor, clip, seconds, error) || lmb_blame_actor(error, actor->name));
}

bool lmb_actor_set_clip(lmb_stage *stage, lmb_actor_id id, const char *clip, lmb_error *error) {
    if (!lmb_actor_fade_to(stage, id, clip, 0, error)) return false;
    lmb_actor *actor = lmb_stage_actor(stage, id, error);
    lmb_action_reset(actor->mixer, actor->action);
    return true;
}

/* fmod is exact, so every platform agrees on it. */
double lmb_time_in_clip(const lmb_action_view *action, double time) {
    double duration = action->clip ? lmb_clip_data(action->clip)->duration : 0;
    if (duration <= 0) return 0;
    if (action->settings.loop != LMB_LOOP_REPEAT || action->settings.repetitions != LMB_NONE) {
        if (time == duration) return time;
        if (action->settings.loop == LMB_LOOP_ONCE) return time < 0 ? 0 : time < duration ? time : duration;
    }
    time = fmod(time, duration);
    if (time < 0) time += duration;
    return time < duration ? time : 0;
}

bool lmb_actor_set_clip_time(lmb_stage *stage, lmb_actor_id id, double seconds, lmb_error *error) {
    lmb_actor *actor = lmb_stage_actor(stage, id, error);
    if (!actor) return false;
    if (!isfinite(seconds)) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "the clip time is %g seconds; expected a finite number", seconds);
        return lmb_blame_actor(error, actor->name);
    }
    if (actor->follow) actor->follow->cut = true;
    lmb_action_view action = lmb_action_data(actor->mixer, actor->action);
    action.settings.time = lmb_time_in_clip(&action, seconds);
    return !action.clip || lmb_action_set_settings(actor->mixer, actor->action, &action.settings, error);
}

bool lmb_actor_set_root_motion(lmb_stage *stage, lmb_actor_id id, const char *node, uint32_t parts, lmb_error *error) {
    lmb_actor *actor = lmb_stage_actor(stage, id, error);
    if (!actor) return false;
    lmb_root_motion_desc desc = {.parts = parts, .model_root = actor->root};
    if ((parts && !lmb_model_find_node(actor->model, node, &desc.node, error)) ||
        !lmb_mixer_set_root_motion(actor->mixer, &desc, error))
        return lmb_blame_actor(error, actor->name);
    actor->carried = parts != 0;
    return true;
}
