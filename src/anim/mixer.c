/* A mixer's life, its list of actions, and the order of an update. */
#include "anim/channels.h"
#include "anim/pose_kernels.h"
#include "base/check.h"
#include "base/prefetch.h"

static bool check_desc(const lmb_mixer_desc *desc, lmb_error *error) {
    if (!desc) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_mixer_desc is NULL");
    if (!lmb_check_range("lmb_mixer_desc.node_count", desc->node_count, 0, 1e8, error)) return false;
    if (desc->graph ? desc->transforms || desc->weights : desc->nodes != NULL)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_mixer_desc takes a graph and nodes, or transforms and weights");
    if (desc->graph) return lmb_check_list("lmb_mixer_desc.nodes", desc->nodes, desc->node_count, error);
    for (uint32_t n = 0; desc->weights && n < desc->node_count; n++)
        if (!lmb_check_list("lmb_weights.values", desc->weights[n].values, desc->weights[n].count, error)) return false;
    return true;
}

lmb_mixer *lmb_mixer_create(const lmb_mixer_desc *desc, lmb_error *error) {
    if (!check_desc(desc, error)) return NULL;
    bool large = desc->node_count > LMB_STACKED_NODES;
    size_t size = sizeof(lmb_mixer) + desc->node_count * sizeof(lmb_node_cells);
    lmb_mixer *mixer = lmb_allocate(desc->context, 1,
                                    size + (large ? LMB_BLENDED_FLOATS(desc->node_count) * sizeof(float) : 0), error);
    if (!mixer) return NULL;
    mixer->target = *desc;
    mixer->kernels = LMB_PICK_SIMD(lmb_pose_kernels, lmb_context_simd(desc->context));
    mixer->blended = large ? (float *)((char *)mixer + size) : NULL;
    mixer->actions = &mixer->first.action;
    mixer->events = &mixer->first.event;
    mixer->playing = &mixer->first.playing;
    mixer->time_scale = 1;
    return mixer;
}

static void free_actions(lmb_mixer *mixer) {
    if (mixer->actions != &mixer->first.action) lmb_free(mixer->target.context, mixer->actions);
}

void lmb_mixer_destroy(lmb_mixer *mixer) {
    if (!mixer) return;
    const lmb_context *context = mixer->target.context;
    for (uint32_t index = 0; index < mixer->capacity; index++) {
        lmb_clip_unref(mixer->actions[index].clip);
        lmb_free(context, mixer->actions[index].mask);
    }
    free_actions(mixer);
    lmb_free(context, mixer->cells);
    lmb_free(context, mixer->root);
    lmb_free(context, mixer);
}

void lmb_mixer_use_block(lmb_mixer *mixer, lmb_action *block, uint32_t capacity) {
    free_actions(mixer);
    mixer->actions = block;
    mixer->events = (lmb_action_event *)(block + capacity);
    mixer->playing = (uint32_t *)(mixer->events + capacity);
}

static bool move_to_block(lmb_mixer *mixer, uint32_t capacity, lmb_error *error) {
    lmb_action *actions = lmb_allocate(mixer->target.context, capacity,
                                       sizeof(lmb_action) + sizeof(lmb_action_event) + sizeof(uint32_t), error);
    if (!actions) return false;
    lmb_action_event *events = (lmb_action_event *)(actions + capacity);
    memcpy(actions, mixer->actions, mixer->capacity * sizeof *actions);
    memcpy(events, mixer->events, mixer->event_count * sizeof *events);
    memcpy(events + capacity, mixer->playing, mixer->playing_count * sizeof *mixer->playing);
    lmb_mixer_use_block(mixer, actions, capacity);
    return true;
}

static bool make_room(lmb_mixer *mixer, lmb_error *error) {
    if (mixer->first_free < mixer->capacity) return true;
    if (mixer->capacity > UINT32_MAX / 4)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "more than %u actions", mixer->capacity);
    uint32_t capacity = mixer->capacity + mixer->capacity / 2 + 1;
    bool fits = capacity == 1 && mixer->actions == &mixer->first.action;
    if (!fits && !move_to_block(mixer, capacity, error)) return false;
    for (uint32_t index = mixer->capacity; index < capacity; index++) mixer->actions[index].place = index + 1;
    mixer->capacity = capacity;
    return true;
}

static bool check_action(const lmb_mixer *mixer, const lmb_action_desc *desc, lmb_error *error) {
    if (!desc || !desc->clip)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_action_desc%s is NULL", desc ? ".clip" : "");
    for (uint32_t n = 0; desc->mask && n < mixer->target.node_count; n++)
        if (!lmb_check_range("lmb_action_desc.mask", desc->mask[n], 0, 1, error)) return false;
    return lmb_check_range("lmb_action_desc.first_node", desc->first_node, 0, mixer->target.node_count, error);
}

bool lmb_mixer_add(lmb_mixer *mixer, const lmb_action_desc *desc, lmb_action_id *id, lmb_error *error) {
    if (id) *id = (lmb_action_id){0};
    if (!check_action(mixer, desc, error)) return false;
    lmb_action action = {
        .clip = desc->clip, .first_node = desc->first_node, .place = LMB_NONE, .additive = desc->additive};
    action.playback = (lmb_playback){
        .settings = {.time_scale = 1, .weight = 1, .repetitions = LMB_NONE}, .weight = 1, .time_scale = 1};
    lmb_playback_reset(&action.playback);
    if (desc->mask) {
        action.mask = lmb_allocate(mixer->target.context, mixer->target.node_count, sizeof *action.mask, error);
        if (!action.mask) return false;
        memcpy(action.mask, desc->mask, mixer->target.node_count * sizeof *action.mask);
    }
    if (!lmb_channels_add(mixer, &action, error) || !make_room(mixer, error)) {
        lmb_free(mixer->target.context, action.mask);
        return false;
    }
    lmb_action *slot = &mixer->actions[mixer->first_free];
    action.generation = slot->generation + 1;
    if (id) *id = (lmb_action_id){mixer->first_free, action.generation};
    mixer->first_free = slot->place;
    *slot = action;
    lmb_clip_ref(action.clip);
    return true;
}

lmb_action *lmb_mixer_action(const lmb_mixer *mixer, lmb_action_id id, lmb_error *error) {
    lmb_action *action = id.index < mixer->capacity ? &mixer->actions[id.index] : NULL;
    if (action && action->clip && action->generation == id.generation) return action;
    lmb_error_set(error, LMB_ERROR_ARGUMENT, "the action is not in this mixer");
    return NULL;
}

lmb_action_id lmb_mixer_find(const lmb_mixer *mixer, const lmb_clip *clip) {
    for (uint32_t index = 0; index < mixer->capacity; index++) {
        const lmb_action *action = &mixer->actions[index];
        if (action->clip == clip && !action->first_node && !lmb_action_is_layer(action))
            return (lmb_action_id){index, action->generation};
    }
    return (lmb_action_id){0};
}

void lmb_mixer_remove(lmb_mixer *mixer, lmb_action_id id) {
    lmb_action *action = lmb_mixer_action(mixer, id, NULL);
    if (!action) return;
    lmb_mixer_stop(mixer, action);
    lmb_clip_unref(action->clip);
    lmb_free(mixer->target.context, action->mask);
    *action = (lmb_action){.generation = action->generation, .place = mixer->first_free};
    mixer->first_free = id.index;
}

void lmb_mixer_start(lmb_mixer *mixer, lmb_action *action) {
    if (action->place != LMB_NONE) return;
    lmb_channels_hold(mixer, action, true);
    action->place = mixer->playing_count++;
    mixer->playing[action->place] = (uint32_t)(action - mixer->actions);
}

void lmb_mixer_stop(lmb_mixer *mixer, lmb_action *action) {
    lmb_playback_reset(&action->playback);
    action->leaving = false;
    if (action->place == LMB_NONE) return;
    lmb_channels_hold(mixer, action, false);
    /* The last takes its place, as in three.js. The order shows in a blend of three rotations or more. */
    mixer->playing[action->place] = mixer->playing[--mixer->playing_count];
    lmb_mixer_playing(mixer, action->place)->place = action->place;
    action->place = LMB_NONE;
}

void lmb_mixer_stop_all(lmb_mixer *mixer) {
    while (mixer->playing_count) lmb_mixer_stop(mixer, lmb_mixer_playing(mixer, mixer->playing_count - 1));
}

static void advance(lmb_mixer *mixer, double seconds) {
    mixer->time = lmb_within(mixer->time + seconds, LMB_MOST_TIME);
    mixer->event_count = 0;
    if (mixer->root) lmb_root_begin(mixer->root);
    for (uint32_t place = 0; place < mixer->playing_count; place++) {
        lmb_action *action = lmb_mixer_playing(mixer, place);
        lmb_stride stride = lmb_playback_advance(&action->playback, action->clip->desc.duration, mixer->time, seconds);
        if (stride.event_count)
            mixer->events[mixer->event_count++] =
                (lmb_action_event){stride.event, {mixer->playing[place], action->generation}, stride.event_count};
        if (mixer->root) lmb_root_follow(mixer, action, &stride);
    }
    for (uint32_t place = mixer->playing_count; place-- > 0;) {
        lmb_action *action = lmb_mixer_playing(mixer, place);
        if (action->leaving && !action->playback.settings.enabled) lmb_mixer_stop(mixer, action);
    }
}

/* In a crowd none of this is in the cache, and each line would be asked for only when the one before had come. */
static void fetch_state(const lmb_mixer *mixer) {
    enum { LINE = 64 };
    for (size_t at = LINE; at < sizeof *mixer; at += LINE) lmb_prefetch(mixer, at);
    for (size_t at = 0; at < (size_t)3 * LINE; at += LINE) lmb_prefetch(mixer->target.nodes, at);
    if (mixer->actions == &mixer->first.action) return;
    for (size_t at = 0; at < 2 * sizeof(lmb_action) + LINE; at += LINE) lmb_prefetch(mixer->actions, at);
}

bool lmb_mixer_update(lmb_mixer *mixer, double seconds, lmb_error *error) {
    fetch_state(mixer);
    if (!isfinite(seconds))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the step is %g seconds; expected a finite number", seconds);
    advance(mixer, lmb_within(seconds * mixer->time_scale, LMB_MOST_TIME));
    lmb_mixer_pose(mixer);
    return true;
}

void lmb_mixer_preview(lmb_mixer *mixer, double seconds) {
    seconds = lmb_within(seconds * mixer->time_scale, LMB_MOST_TIME);
    double now = lmb_within(mixer->time + seconds, LMB_MOST_TIME);
    if (mixer->root) lmb_root_begin(mixer->root);
    for (uint32_t place = 0; place < mixer->playing_count; place++) {
        lmb_action *action = lmb_mixer_playing(mixer, place);
        lmb_playback ahead = action->playback;
        lmb_stride stride = lmb_playback_advance(&ahead, action->clip->desc.duration, now, seconds);
        /* Every advance works these two out afresh. */
        action->playback.pose_time = ahead.pose_time;
        action->playback.weight = ahead.weight;
        if (mixer->root) lmb_root_follow(mixer, action, &stride);
    }
    lmb_mixer_pose(mixer);
}

double lmb_mixer_time(const lmb_mixer *mixer) { return mixer->time; }

bool lmb_mixer_set_time_scale(lmb_mixer *mixer, double scale, lmb_error *error) {
    if (!lmb_check_range("the time scale", scale, -LMB_MOST_FACTOR, LMB_MOST_FACTOR, error)) return false;
    mixer->time_scale = scale;
    return true;
}

double lmb_mixer_time_scale(const lmb_mixer *mixer) { return mixer->time_scale; }

bool lmb_mixer_event(const lmb_mixer *mixer, uint32_t index, lmb_action_event *event) {
    *event = index < mixer->event_count ? mixer->events[index] : (lmb_action_event){0};
    return index < mixer->event_count;
}
