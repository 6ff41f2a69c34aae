/* Sampling a track in two halves, so that tracks with the same times search them once. */
#ifndef LMB_ANIM_TRACK_H
#define LMB_ANIM_TRACK_H

#include <limber/anim.h>

#include <string.h>

/* Where a time falls among a track's keys. Start one as `{0}`, and use it for one time only. */
typedef struct lmb_key_cursor {
    const float *times;
    uint32_t key_count;
    uint32_t key;    /* The last at or before the time, or the first. */
    double fraction; /* Of the way to the next key; 0 if there is none. */
} lmb_key_cursor;

/* Floats in one value. */
uint32_t lmb_track_width(const lmb_track *track);
void lmb_key_cursor_seek(lmb_key_cursor *cursor, const lmb_track *track, double time);
/* Writes `count` of the value's floats, from `first` on. A rotation needs all four. */
void lmb_track_read(const lmb_track *track, const lmb_key_cursor *cursor, uint32_t first, uint32_t count, float *value);

static inline lmb_quat lmb_quat_at(const float *value) { return (lmb_quat){value[0], value[1], value[2], value[3]}; }
static inline void lmb_quat_put(lmb_quat q, float *value) { memcpy(value, &q, sizeof q); }

#endif
