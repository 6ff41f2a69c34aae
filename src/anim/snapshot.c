/* A mixer in a snapshot. The check builds the whole list of actions aside, and the load swaps it in. */
#include "anim/channels.h"

uint64_t lmb_clip_fingerprint(const lmb_clip *clip) {
    const lmb_clip_desc *desc = lmb_clip_data(clip);
    uint64_t print = lmb_fingerprint(lmb_fingerprint_text(desc->track_count, desc->name), &desc->duration, 2);
    for (const lmb_track *track = desc->tracks; track < desc->tracks + desc->track_count; track++) {
        print = lmb_fingerprint(print, (uint32_t[]){track->node, track->channel, track->key_count}, 3);
        size_t width = lmb_track_width(track);
        print = lmb_fingerprint(print, track->values + track->key_count / 2 * width, width);
    }
    return print;
}

static uint32_t index_in_model(const lmb_model_desc *model, const lmb_clip *clip) {
    uint32_t index = 0;
    while (index < model->clip_count && model->clips[index] != clip) index++;
    return index;
}

static const lmb_clip *find_clip(const lmb_mixer *mixer, uint64_t print, uint32_t likely) {
    for (uint32_t n = 0; n < mixer->capacity; n++) {
        const lmb_clip *clip = mixer->actions[(likely + n) % mixer->capacity].clip;
        if (clip && lmb_clip_fingerprint(clip) == print) return clip;
    }
    return NULL;
}

static void archive_clip(const lmb_mixer *mixer, const lmb_model_desc *model, uint32_t index, lmb_action *action,
                         lmb_archive *archive) {
    bool saves = lmb_archive_saves(archive);
    uint32_t number = lmb_archive_value(archive, saves ? index_in_model(model, action->clip) : 0, model->clip_count);
    uint64_t print = 0;
    if (number == model->clip_count) {
        if (saves) print = lmb_clip_fingerprint(action->clip);
        lmb_archive_u64(archive, &print);
    }
    if (!lmb_archive_checks(archive)) return;
    action->clip = number < model->clip_count ? model->clips[number] : find_clip(mixer, print, index);
    if (!action->clip)
        lmb_archive_done(archive, LMB_FAIL(archive->error, LMB_ERROR_NOT_FOUND,
                                           "the snapshot's action %u plays a clip that neither the model nor the mixer "
                                           "has; add an action for it and restore again",
                                           index));
}

static void archive_ramp(lmb_ramp *ramp, lmb_archive *archive) {
    lmb_archive_floats(archive, &ramp->start, 1);
    lmb_archive_floats(archive, &ramp->end, 1);
    lmb_archive_floats(archive, &ramp->from, 1);
    lmb_archive_floats(archive, &ramp->to, 1);
}

static void archive_playback(lmb_playback *playback, lmb_archive *archive) {
    lmb_action_settings *settings = &playback->settings;
    lmb_archive_double(archive, &settings->time, -LMB_MOST_TIME, LMB_MOST_TIME);
    lmb_archive_double(archive, &settings->time_scale, -LMB_MOST_FACTOR, LMB_MOST_FACTOR);
    lmb_archive_double(archive, &settings->weight, -LMB_MOST_FACTOR, LMB_MOST_FACTOR);
    settings->loop = (lmb_loop)lmb_archive_value(archive, settings->loop, LMB_LOOP_PING_PONG);
    lmb_archive_u32(archive, &settings->repetitions, UINT32_MAX);
    lmb_archive_bool(archive, &settings->paused);
    lmb_archive_bool(archive, &settings->enabled);
    lmb_archive_bool(archive, &settings->hold_last_frame);
    lmb_archive_double(archive, &playback->start_time, -LMB_MOST_TIME, LMB_MOST_TIME);
    uint64_t rounds = (uint64_t)playback->round + 1;
    if (lmb_archive_require(archive, lmb_archive_u64(archive, &rounds) <= INT64_MAX / 2, "a count of loops"))
        playback->round = (int64_t)rounds - 1;
    archive_ramp(&playback->fade, archive);
    archive_ramp(&playback->warp, archive);
    lmb_archive_doubles(archive, &playback->pose_time, 1);
    lmb_archive_doubles(archive, &playback->weight, 1);
    lmb_archive_doubles(archive, &playback->time_scale, 1);
    lmb_archive_bool(archive, &playback->delayed);
    lmb_archive_bool(archive, &playback->fading);
    lmb_archive_bool(archive, &playback->warping);
    lmb_archive_bool(archive, &playback->fades_either_way);
}

static void archive_mask(const lmb_mixer *mixer, lmb_action *action, lmb_archive *archive) {
    if (!lmb_archive_value(archive, action->mask != NULL, 1)) return;
    if (!lmb_archive_saves(archive))
        action->mask = lmb_archive_allocate(archive, mixer->target.node_count, sizeof(float));
    for (uint32_t n = 0; n < mixer->target.node_count; n++)
        lmb_archive_float(archive, action->mask ? &action->mask[n] : &(float){0}, 0, 1);
}

/* `action` is a copy. */
static void archive_action(lmb_mixer *mixer, const lmb_model_desc *model, uint32_t index, lmb_action *action,
                           lmb_archive *archive) {
    lmb_archive_u32(archive, &action->generation, UINT32_MAX);
    lmb_archive_u32(archive, &action->place, UINT32_MAX);
    if (!lmb_archive_value(archive, action->clip != NULL, 1)) return;
    archive_clip(mixer, model, index, action, archive);
    lmb_archive_u32(archive, &action->first_node, mixer->target.node_count);
    lmb_archive_bool(archive, &action->additive);
    lmb_archive_bool(archive, &action->leaving);
    archive_playback(&action->playback, archive);
    archive_mask(mixer, action, archive);
    if (lmb_archive_checks(archive)) lmb_archive_done(archive, lmb_channels_add(mixer, action, archive->error));
}

typedef struct saved_actions {
    lmb_action *actions;
    uint32_t *playing; /* One more than each index, so that 0 is a place that none has taken. */
    uint32_t capacity, first_free, playing_count;
} saved_actions;

static bool lists_are_whole(const saved_actions *saved) {
    uint32_t free_count = 0, placed = 0, next = saved->first_free;
    for (uint32_t index = 0; index < saved->capacity; index++) {
        const lmb_action *action = &saved->actions[index];
        free_count += !action->clip;
        if (!action->clip || action->place == LMB_NONE) continue;
        if (action->place >= saved->playing_count || saved->playing[action->place]) return false;
        saved->playing[action->place] = index + 1;
        placed++;
    }
    for (; free_count && next < saved->capacity && !saved->actions[next].clip; free_count--)
        next = saved->actions[next].place;
    return placed == saved->playing_count && !free_count && next == saved->capacity;
}

/* `block` is NULL if the mixer's own has the right size. Letting go of a channel writes to its node. */
static void swap_in(lmb_mixer *mixer, const saved_actions *saved, lmb_action *block) {
    const lmb_context *context = mixer->target.context;
    lmb_mixer_stop_all(mixer);
    for (uint32_t index = 0; index < saved->capacity; index++)
        if (saved->actions[index].clip) lmb_clip_ref(saved->actions[index].clip);
    for (uint32_t index = 0; index < mixer->capacity; index++) {
        lmb_clip_unref(mixer->actions[index].clip);
        lmb_free(context, mixer->actions[index].mask);
    }
    if (block) lmb_mixer_use_block(mixer, block, saved->capacity);
    mixer->capacity = saved->capacity;
    mixer->first_free = saved->first_free;
    mixer->playing_count = saved->playing_count;
    for (uint32_t index = 0; index < saved->capacity; index++) mixer->actions[index] = saved->actions[index];
    for (uint32_t place = 0; place < saved->playing_count; place++) {
        mixer->playing[place] = saved->playing[place] - 1;
        lmb_channels_hold(mixer, lmb_mixer_playing(mixer, place), true);
    }
}

/* Returns the capacity. */
static uint32_t archive_actions(lmb_mixer *mixer, const lmb_model_desc *model, lmb_archive *archive) {
    saved_actions saved = {.capacity = lmb_archive_count(archive, mixer->capacity, 3)};
    saved.first_free = lmb_archive_value(archive, mixer->first_free, saved.capacity);
    saved.playing_count = lmb_archive_value(archive, mixer->playing_count, saved.capacity);
    saved.actions = lmb_archive_scratch(archive, saved.capacity, sizeof *saved.actions);
    saved.playing = lmb_archive_scratch(archive, saved.capacity, sizeof *saved.playing);
    lmb_action *block = NULL;
    if (saved.capacity != mixer->capacity)
        block = lmb_archive_allocate(archive, saved.capacity,
                                     sizeof(lmb_action) + sizeof(lmb_action_event) + sizeof(uint32_t));
    archive->on_copy = true;
    for (uint32_t index = 0; index < saved.capacity && !archive->failed; index++) {
        lmb_action action = saved.actions ? saved.actions[index] : mixer->actions[index];
        archive_action(mixer, model, index, &action, archive);
        if (saved.actions) saved.actions[index] = action;
    }
    archive->on_copy = false;
    if (lmb_archive_checks(archive) && saved.actions)
        lmb_archive_require(archive, lists_are_whole(&saved), "a list of actions");
    if (lmb_archive_loads(archive) && saved.actions) swap_in(mixer, &saved, block);
    return saved.capacity;
}

static void archive_events(lmb_mixer *mixer, uint32_t capacity, lmb_archive *archive) {
    uint32_t count = lmb_archive_u32(archive, &mixer->event_count, capacity);
    for (uint32_t e = 0; e < count; e++) {
        lmb_action_event event = lmb_archive_saves(archive) ? mixer->events[e] : (lmb_action_event){0};
        event.kind = (lmb_action_event_kind)lmb_archive_value(archive, event.kind, LMB_ACTION_FINISHED);
        lmb_archive_words(archive, &event.action, 2);
        lmb_archive_words(archive, &event.count, 1);
        if (lmb_archive_loads(archive)) mixer->events[e] = event;
    }
}

static bool is_held(const lmb_records *records) {
    for (uint32_t r = 0; r < records->count; r++)
        if (lmb_record(records, r)[LMB_CELL_HOLDERS].count) return true;
    return false;
}

/* What each animated channel goes back to. */
static void archive_rest(lmb_mixer *mixer, uint32_t node, lmb_archive *archive) {
    lmb_records channels[LMB_CHANNEL_WEIGHTS + 1];
    uint32_t held = 0;
    for (int c = 0; c <= LMB_CHANNEL_WEIGHTS; c++) {
        channels[c] = lmb_channel_records(mixer, node, (lmb_channel)c);
        held |= (uint32_t)is_held(&channels[c]) << c;
    }
    held = lmb_archive_value(archive, held, (2u << LMB_CHANNEL_WEIGHTS) - 1);
    for (int c = 0; c <= LMB_CHANNEL_WEIGHTS; c++)
        for (uint32_t r = 0; held >> c & 1 && r < channels[c].count; r++) {
            lmb_cell *record = lmb_record(&channels[c], r), stale[4] = {0};
            lmb_cell *rest = record[LMB_CELL_HOLDERS].count ? record + LMB_CELL_REST : stale;
            lmb_archive_floats(archive, &rest->value, channels[c].width);
        }
}

void lmb_mixer_archive(lmb_mixer *mixer, const lmb_model_desc *model, lmb_archive *archive) {
    lmb_archive_double(archive, &mixer->time, -LMB_MOST_TIME, LMB_MOST_TIME);
    lmb_archive_double(archive, &mixer->time_scale, -LMB_MOST_FACTOR, LMB_MOST_FACTOR);
    archive_events(mixer, archive_actions(mixer, model, archive), archive);
    for (uint32_t node = 0; node < mixer->target.node_count; node++) archive_rest(mixer, node, archive);
    lmb_root_archive(mixer, archive);
}
