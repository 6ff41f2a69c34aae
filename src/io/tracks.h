/* What the readers and writers of clips share. */
#ifndef LIMBER_IO_TRACKS_H
#define LIMBER_IO_TRACKS_H

#include <limber/anim.h>

/* The floats in a position, rotation or scale. */
static inline uint32_t lmb_transform_channel_width(lmb_channel channel) {
    return channel == LMB_CHANNEL_ROTATION ? 4 : 3;
}

/* Of two floats, for `qsort`. */
static inline int lmb_compare_times(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

#endif
