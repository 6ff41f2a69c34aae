/* Turns frames of any length into fixed steps. */
#ifndef LMB_STAGE_CLOCK_H
#define LMB_STAGE_CLOCK_H

#include <limber/base.h>

typedef struct lmb_clock {
    double step_seconds;
    uint32_t max_steps;
    double time;
    double position, steps_done; /* The time and the simulation's time, in steps. */
    float blend;                 /* Where the time lies in the last step: 1 at its end. */
    uint32_t steps;              /* To take in this frame. */
    double skipped;              /* Before them, for want of `max_steps`. */
} lmb_clock;

void lmb_clock_advance(lmb_clock *clock, double seconds);

#endif
