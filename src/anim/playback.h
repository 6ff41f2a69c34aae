/* An action's clock. It holds no pointers and touches no nodes, so a copy can be run ahead or kept. */
#ifndef LMB_ANIM_PLAYBACK_H
#define LMB_ANIM_PLAYBACK_H

#include <limber/mixer.h>

#define LMB_MOST_FACTOR 1e9 /* Of a weight or a time scale. */
#define LMB_MOST_TIME 1e290 /* Times stop growing here, which leaves room to scale them. */

/* A factor that runs between two of the mixer's times. These are floats in three.js, which decides the update that a
 * fade ends in. */
typedef struct lmb_ramp {
    float start, end, from, to;
} lmb_ramp;

typedef struct lmb_playback {
    lmb_action_settings settings;
    double start_time;
    int64_t
        round; /* Loops passed. It is -1 until the first, so that passing 0 backwards at the start counts as none. */
    lmb_ramp fade, warp;
    double pose_time, weight,
        time_scale; /* As of the last update. `pose_time` is mirrored on a ping-pong's way back. */
    bool delayed, fading, warping;
    bool fades_either_way; /* Its fade goes on while the mixer runs backwards, where three.js's would rewind. */
} lmb_playback;

/* What one update did. */
typedef struct lmb_stride {
    double from;  /* The pose time that it set out from. */
    double wraps; /* Jumps from the clip's end to its start on the way; negative for the other way. */
    double mean_weight;
    lmb_action_event_kind event;
    int32_t event_count; /* 0 for no event. */
} lmb_stride;

static inline double lmb_within(double value, double most) {
    return value > most ? most : value < -most ? -most : value;
}

void lmb_playback_reset(lmb_playback *playback);
void lmb_playback_fade(lmb_playback *playback, double now, double from, double to, double seconds);
void lmb_playback_warp(lmb_playback *playback, double now, double from, double to, double seconds);
/* The fade's factor at that time, or 0 if it is disabled. */
double lmb_playback_share(const lmb_playback *playback, double now);
/* `now` is the mixer's time after a step of `seconds`. */
lmb_stride lmb_playback_advance(lmb_playback *playback, double duration, double now, double seconds);

#endif
