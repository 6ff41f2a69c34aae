/* The calls that steer an action. */
#include "anim/mixer.h"
#include "base/check.h"

static bool check_factor(const char *field, double value, lmb_error *error) {
    return lmb_check_range(field, value, -LMB_MOST_FACTOR, LMB_MOST_FACTOR, error);
}

static bool check_time(const char *field, double value, lmb_error *error) {
    return lmb_check_range(field, value, -LMB_MOST_TIME, LMB_MOST_TIME, error);
}

static bool check_length(double seconds, lmb_error *error) {
    return lmb_check_range("the length in seconds", seconds, 0, LMB_MOST_TIME, error);
}

static bool check_ramp(double from, double to, double seconds, lmb_error *error) {
    return check_factor("the value to start from", from, error) && check_factor("the value to end at", to, error) &&
           check_length(seconds, error);
}

lmb_action_view lmb_action_data(const lmb_mixer *mixer, lmb_action_id id) {
    const lmb_action *action = lmb_mixer_action(mixer, id, NULL);
    if (!action) return (lmb_action_view){0};
    const lmb_playback *playback = &action->playback;
    return (lmb_action_view){action->clip, playback->settings, action->place != LMB_NONE, playback->weight,
                             playback->time_scale};
}

bool lmb_action_set_settings(lmb_mixer *mixer, lmb_action_id id, const lmb_action_settings *settings,
                             lmb_error *error) {
    lmb_action *action = lmb_mixer_action(mixer, id, error);
    if (!action) return false;
    if (!settings) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_action_settings is NULL");
    if (!check_time("lmb_action_settings.time", settings->time, error) ||
        !check_factor("lmb_action_settings.time_scale", settings->time_scale, error) ||
        !check_factor("lmb_action_settings.weight", settings->weight, error) ||
        !lmb_check_range("lmb_action_settings.loop", settings->loop, 0, LMB_LOOP_PING_PONG, error))
        return false;
    action->playback.settings = *settings;
    return true;
}

bool lmb_action_play(lmb_mixer *mixer, lmb_action_id id, lmb_error *error) {
    lmb_action *action = lmb_mixer_action(mixer, id, error);
    if (!action) return false;
    if (action->leaving) lmb_action_stop_fading(mixer, id);
    lmb_mixer_start(mixer, action);
    return true;
}

void lmb_action_stop(lmb_mixer *mixer, lmb_action_id id) {
    lmb_action *action = lmb_mixer_action(mixer, id, NULL);
    if (action) lmb_mixer_stop(mixer, action);
}

void lmb_action_reset(lmb_mixer *mixer, lmb_action_id id) {
    lmb_action *action = lmb_mixer_action(mixer, id, NULL);
    if (!action) return;
    lmb_playback_reset(&action->playback);
    action->leaving = false;
}

bool lmb_action_start_at(lmb_mixer *mixer, lmb_action_id id, double mixer_time, lmb_error *error) {
    lmb_action *action = lmb_mixer_action(mixer, id, error);
    if (!action || !check_time("the time to start at", mixer_time, error)) return false;
    action->playback.start_time = mixer_time;
    action->playback.delayed = true;
    return true;
}

bool lmb_action_sync(lmb_mixer *mixer, lmb_action_id id, lmb_action_id with, lmb_error *error) {
    lmb_action *action = lmb_mixer_action(mixer, id, error), *leader = lmb_mixer_action(mixer, with, error);
    if (!action || !leader) return false;
    action->playback.settings.time = leader->playback.settings.time;
    action->playback.settings.time_scale = leader->playback.settings.time_scale;
    action->playback.warping = false;
    return true;
}

static void fade(const lmb_mixer *mixer, lmb_action *action, double from, double to, double seconds) {
    lmb_playback_fade(&action->playback, mixer->time, from, to, seconds);
    action->leaving = false;
}

bool lmb_action_fade(lmb_mixer *mixer, lmb_action_id id, double from, double to, double seconds, lmb_error *error) {
    lmb_action *action = lmb_mixer_action(mixer, id, error);
    if (!action || !check_ramp(from, to, seconds, error)) return false;
    fade(mixer, action, from, to, seconds);
    return true;
}

bool lmb_action_warp(lmb_mixer *mixer, lmb_action_id id, double from, double to, double seconds, lmb_error *error) {
    lmb_action *action = lmb_mixer_action(mixer, id, error);
    if (!action || !check_ramp(from, to, seconds, error)) return false;
    lmb_playback_warp(&action->playback, mixer->time, from, to, seconds);
    return true;
}

bool lmb_action_cross_fade(lmb_mixer *mixer, lmb_action_id from, lmb_action_id to, double seconds, bool warp,
                           lmb_error *error) {
    lmb_action *out = lmb_mixer_action(mixer, from, error), *in = lmb_mixer_action(mixer, to, error);
    if (!out || !in || !check_length(seconds, error)) return false;
    fade(mixer, out, 1, 0, seconds);
    fade(mixer, in, 0, 1, seconds);
    double out_length = lmb_clip_data(out->clip)->duration, in_length = lmb_clip_data(in->clip)->duration;
    if (!warp || out_length == 0 || in_length == 0) return true;
    lmb_playback_warp(&out->playback, mixer->time, 1, lmb_within(out_length / in_length, LMB_MOST_FACTOR), seconds);
    lmb_playback_warp(&in->playback, mixer->time, lmb_within(in_length / out_length, LMB_MOST_FACTOR), 1, seconds);
    return true;
}

static bool gives_way(const lmb_action *action, const lmb_action *to) {
    if (action == to || lmb_action_is_layer(action)) return false;
    return !to || (!lmb_action_is_layer(to) && action->first_node == to->first_node);
}

/* So that asking for the same action every frame neither puts off the end of its fade nor leaves its held frame. */
static bool is_on_the_way(const lmb_mixer *mixer, const lmb_action *to) {
    if (to &&
        (to->place == LMB_NONE || !to->playback.settings.enabled || (to->playback.fading && to->playback.fade.to != 1)))
        return false;
    for (uint32_t place = 0; place < mixer->playing_count; place++) {
        const lmb_action *action = lmb_mixer_playing(mixer, place);
        if (gives_way(action, to) && !action->leaving) return false;
    }
    return true;
}

static void restart(const lmb_mixer *mixer, lmb_action *action) {
    lmb_action_settings *settings = &action->playback.settings;
    lmb_playback_reset(&action->playback);
    if (settings->loop == LMB_LOOP_ONCE && settings->time_scale * mixer->time_scale < 0)
        settings->time = lmb_clip_data(action->clip)->duration;
}

static void bring_in(lmb_mixer *mixer, lmb_action *action, double seconds) {
    lmb_playback *playback = &action->playback;
    double share = action->place == LMB_NONE ? 0 : lmb_playback_share(playback, mixer->time);
    if (action->place == LMB_NONE || !playback->settings.enabled || playback->settings.paused) restart(mixer, action);
    lmb_mixer_start(mixer, action);
    fade(mixer, action, share, 1, seconds);
    playback->fading = seconds > 0;
    playback->fades_either_way = true;
}

bool lmb_mixer_fade_to(lmb_mixer *mixer, lmb_action_id id, double seconds, lmb_error *error) {
    lmb_action *to = id.generation ? lmb_mixer_action(mixer, id, error) : NULL;
    if ((id.generation && !to) || !check_length(seconds, error)) return false;
    if (seconds > 0 && is_on_the_way(mixer, to)) return true;
    for (uint32_t place = mixer->playing_count; place-- > 0;) {
        lmb_action *action = lmb_mixer_playing(mixer, place);
        if (!gives_way(action, to)) continue;
        fade(mixer, action, lmb_playback_share(&action->playback, mixer->time), 0, seconds);
        action->leaving = action->playback.fades_either_way = true;
        if (seconds == 0) lmb_mixer_stop(mixer, action);
    }
    if (to) bring_in(mixer, to, seconds);
    return true;
}

void lmb_action_stop_fading(lmb_mixer *mixer, lmb_action_id id) {
    lmb_action *action = lmb_mixer_action(mixer, id, NULL);
    if (action) action->playback.fading = action->leaving = false;
}

void lmb_action_stop_warping(lmb_mixer *mixer, lmb_action_id id) {
    lmb_action *action = lmb_mixer_action(mixer, id, NULL);
    if (action) action->playback.warping = false;
}
