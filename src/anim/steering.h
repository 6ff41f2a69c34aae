/* How controls change a walker's speed and heading. */
#ifndef LMB_ANIM_STEERING_H
#define LMB_ANIM_STEERING_H

#include <limber/md2_character.h>

lmb_walk_settings lmb_steering_default(void);
bool lmb_steering_check(const lmb_walk_settings *settings, lmb_error *error);
/* Changes only `speed` and `orientation`. */
void lmb_steer(lmb_walk_settings *settings, const lmb_walker_controls *controls, double seconds);

static inline double lmb_top_speed(const lmb_walk_settings *settings, const lmb_walker_controls *controls) {
    return controls->crouch ? settings->crouch_speed : settings->walk_speed;
}

#endif
