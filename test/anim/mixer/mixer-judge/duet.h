/* A mixer whose every call is also written down for three.js. Actions are named by their place in `actions`. */
#ifndef TEST_ANIM_DUET_H
#define TEST_ANIM_DUET_H

#include "support/expect.h"

enum { MOST_ACTIONS = 6 };

typedef struct duet {
    lmb_mixer *mixer;
    lmb_action_id actions[MOST_ACTIONS];
    uint32_t action_count, clip_count;
} duet;

extern duet both;
extern lmb_error error;

/* On a graph's nodes. The file is beneath the shared models. */
void start_on_model(const char *file, const lmb_model *model, unsigned seed);
/* On plain arrays, with clips that animate random channels. */
void start_on_random_clips(unsigned seed, uint64_t *random);
void finish(void);

/* These fill a place, which may be the next new one, removing the action that was there. */
void add(uint32_t place, uint32_t clip);
void add_additive(uint32_t place, uint32_t clip, uint32_t reference, double time);

lmb_action_settings settings_of(uint32_t action);
void set(uint32_t action, lmb_action_settings to);
void play(uint32_t action);
void fade(uint32_t action, double from, double to, double seconds);
void cross_fade(uint32_t from, uint32_t to, double seconds, bool warp);
/* Compares every node and every action afterwards, and the events. */
void update(double seconds);

#endif
