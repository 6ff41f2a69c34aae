#include "anim/playback.h"

#include <float.h>

/* Past any count of repetitions, where only a round's parity matters. */
#define MANY_ROUNDS (INT64_C(1) << 33)

static float ramp_at(const lmb_ramp *ramp, double time) {
    if (time >= ramp->end) return ramp->to;
    if (time < ramp->start) return ramp->from;
    double along = (time - ramp->start) / ((double)ramp->end - ramp->start);
    return (float)(ramp->from * (1 - along) + ramp->to * along);
}

static double ramp_mean(const lmb_ramp *ramp, double now, double seconds) {
    double low = seconds > 0 ? now - seconds : now, high = seconds > 0 ? now : now - seconds;
    if (!(low < high) || high <= ramp->start || low >= ramp->end) return ramp_at(ramp, low);
    double start = low > ramp->start ? low : ramp->start, end = high < ramp->end ? high : ramp->end;
    return ((start - low) * ramp->from + (end - start) * ramp_at(ramp, (start + end) / 2) + (high - end) * ramp->to) /
           (high - low);
}

static lmb_ramp ramp_from(double now, double from, double to, double seconds) {
    return (lmb_ramp){(float)lmb_within(now, FLT_MAX), (float)lmb_within(now + seconds, FLT_MAX), (float)from,
                      (float)to};
}

void lmb_playback_reset(lmb_playback *playback) {
    playback->settings.time = 0;
    playback->settings.enabled = true;
    playback->settings.paused = playback->delayed = playback->fading = playback->warping = false;
    playback->round = -1;
}

void lmb_playback_fade(lmb_playback *playback, double now, double from, double to, double seconds) {
    playback->fade = ramp_from(now, from, to, seconds);
    playback->fading = true;
    playback->fades_either_way = false;
}

void lmb_playback_warp(lmb_playback *playback, double now, double from, double to, double seconds) {
    /* A warp is a factor on the time scale, and no factor moves 0. */
    if (fabs(playback->settings.time_scale) < 1e-20) playback->settings.time_scale = 1;
    double scale = playback->settings.time_scale;
    playback->warp = ramp_from(now, from / scale, to / scale, seconds);
    playback->warping = true;
}

double lmb_playback_share(const lmb_playback *playback, double now) {
    return !playback->settings.enabled ? 0 : playback->fading ? ramp_at(&playback->fade, now) : 1;
}

static double advance_weight(lmb_playback *playback, double now) {
    if (!playback->settings.enabled) return 0;
    double share = lmb_playback_share(playback, now);
    if (playback->fading && now > playback->fade.end) {
        playback->fading = false;
        playback->settings.enabled = share != 0;
    }
    return playback->settings.weight * share;
}

static double advance_time_scale(lmb_playback *playback, double now) {
    lmb_action_settings *settings = &playback->settings;
    if (settings->paused) return 0;
    if (!playback->warping) return settings->time_scale;
    double scale = lmb_within(settings->time_scale * ramp_at(&playback->warp, now), LMB_MOST_FACTOR);
    if (now > playback->warp.end) {
        playback->warping = false;
        if (scale == 0)
            settings->paused = true;
        else
            settings->time_scale = scale;
    }
    return scale;
}

/* The part of the step that comes after its delay. */
static double pass_delay(lmb_playback *playback, double now, double seconds) {
    if (!playback->delayed) return seconds;
    double since = now - playback->start_time;
    if (seconds == 0 || (seconds > 0 ? since < 0 : since > 0)) return 0;
    playback->delayed = false;
    return lmb_within(since, LMB_MOST_TIME);
}

static void finish(lmb_playback *playback, double time, double step, lmb_stride *stride) {
    playback->settings.time = time;
    if (playback->settings.hold_last_frame)
        playback->settings.paused = true;
    else
        playback->settings.enabled = false;
    stride->event = LMB_ACTION_FINISHED;
    stride->event_count = step < 0 ? -1 : 1;
}

static void play_once(lmb_playback *playback, double duration, double step, lmb_stride *stride) {
    double time = playback->settings.time += step;
    if (playback->round < 0) playback->round = 0;
    if (time >= duration || time < 0) finish(playback, time < 0 ? 0 : duration, step, stride);
    playback->pose_time = playback->settings.time;
}

/* fmod is exact, so every platform agrees on it. The subtraction rounds as three.js does, but loses a long time. */
static double wrap(double time, double duration, double loops) {
    if (fabs(loops) < 1024) return time - duration * loops;
    time = fmod(time, duration);
    return time < 0 ? time + duration : time;
}

static int64_t add_rounds(int64_t round, double loops) {
    double sum = (double)round + fabs(loops);
    return sum < (double)MANY_ROUNDS ? (int64_t)sum : MANY_ROUNDS + (int64_t)fmod(sum, 2);
}

/* Returns the round that it ends in. */
static int64_t pass_ends(lmb_playback *playback, int64_t round, double duration, double step, lmb_stride *stride) {
    lmb_action_settings *settings = &playback->settings;
    double loops = duration > 0 ? floor(lmb_within(settings->time / duration, LMB_MOST_TIME)) : LMB_MOST_TIME;
    int64_t reached = add_rounds(round, loops);
    if (settings->repetitions != LMB_NONE && reached >= settings->repetitions) {
        int64_t last = round < settings->repetitions ? (int64_t)settings->repetitions - 1 : round;
        finish(playback, step > 0 ? duration : 0, step, stride);
        stride->wraps = (double)(step > 0 ? last - round : round - last);
        /* three.js shows the wrong end of a ping-pong for this update, and after a long step for good. */
        if (settings->loop == LMB_LOOP_PING_PONG) playback->round = last;
        return last;
    }
    if (duration == 0) {
        settings->time = 0;
        return round;
    }
    settings->time = wrap(settings->time, duration, loops);
    stride->wraps = loops;
    stride->event = LMB_ACTION_LOOPED;
    stride->event_count = (int32_t)lmb_within(loops, INT32_MAX);
    return playback->round = reached;
}

static double pose_time(const lmb_playback *playback, int64_t round, double duration) {
    const lmb_action_settings *settings = &playback->settings;
    return settings->loop == LMB_LOOP_PING_PONG && round % 2 ? duration - settings->time : settings->time;
}

static void play_looping(lmb_playback *playback, double duration, double step, lmb_stride *stride) {
    int64_t round = playback->round < 0 && step > 0 ? 0 : playback->round;
    stride->from = pose_time(playback, round, duration);
    double time = playback->settings.time += step;
    if (time >= duration || time < 0) round = pass_ends(playback, round, duration, step, stride);
    if (playback->settings.loop == LMB_LOOP_PING_PONG) stride->wraps = 0;
    playback->pose_time = pose_time(playback, round, duration);
}

/* Returns the step as the fade sees it. Moving its ends back by twice a backward step turns that into a forward one. */
static double step_fade(lmb_playback *playback, double seconds) {
    if (!playback->fading || !playback->fades_either_way || seconds >= 0) return seconds;
    playback->fade.start = (float)lmb_within(playback->fade.start + 2 * seconds, FLT_MAX);
    playback->fade.end = (float)lmb_within(playback->fade.end + 2 * seconds, FLT_MAX);
    return -seconds;
}

lmb_stride lmb_playback_advance(lmb_playback *playback, double duration, double now, double seconds) {
    const lmb_action_settings *settings = &playback->settings;
    lmb_stride stride = {.from = settings->time};
    if (settings->enabled) {
        double faded = step_fade(playback, seconds);
        stride.mean_weight = settings->weight * (playback->fading ? ramp_mean(&playback->fade, now, faded) : 1);
        double step = pass_delay(playback, now, seconds);
        step *= playback->time_scale = advance_time_scale(playback, now);
        if (step == 0)
            stride.from = playback->pose_time =
                pose_time(playback, playback->round < 0 ? 0 : playback->round, duration);
        else if (settings->loop == LMB_LOOP_ONCE)
            play_once(playback, duration, step, &stride);
        else
            play_looping(playback, duration, step, &stride);
    }
    playback->weight = advance_weight(playback, now);
    return stride;
}
