#include "stage/clock.h"

#include <math.h>

/* Beyond this a double would start to swallow short frames. */
#define MOST_STEPS_COUNTED 1e9

/* How far from a whole number of steps still counts as that number. A frame time that was once a float is off by up to
 * 6e-8 of itself, and that adds up; the cap keeps the allowance from ever showing as a jerk. */
static double allowance(double position) {
    double steps = 1e-6 + 1e-7 * position;
    return steps < 0.01 ? steps : 0.01;
}

void lmb_clock_advance(lmb_clock *clock, double seconds) {
    clock->time += seconds;
    clock->position += seconds / clock->step_seconds;
    double slack = allowance(clock->position), due = ceil(clock->position - slack);
    double steps = due - clock->steps_done, ahead = isfinite(due) ? due - clock->position : 0;
    clock->steps_done = due;
    clock->blend = ahead <= slack ? 1 : (float)(1 - ahead);
    if (due > MOST_STEPS_COUNTED) {
        clock->position = ahead <= slack ? 0 : -ahead;
        clock->steps_done = 0;
    }
    clock->steps = steps < clock->max_steps ? (uint32_t)steps : clock->max_steps;
    clock->skipped = steps - clock->steps;
}
