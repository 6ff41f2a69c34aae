#include "anim/steering.h"

#include "anim/flipbook.h"
#include "base/check.h"
#include "base/exact.h"

#include <float.h>

lmb_walk_settings lmb_steering_default(void) {
    return (lmb_walk_settings){.walk_speed = 275,
                               .crouch_speed = 137.5,
                               .front_acceleration = 600,
                               .back_acceleration = 600,
                               .front_deceleration = 600,
                               .angular_speed = 2.5,
                               .transition_frames = 15};
}

bool lmb_steering_check(const lmb_walk_settings *settings, lmb_error *error) {
    if (!settings) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_walk_settings is NULL");
    return lmb_check_range("lmb_walk_settings.walk_speed", settings->walk_speed, 0, FLT_MAX, error) &&
           lmb_check_range("lmb_walk_settings.crouch_speed", settings->crouch_speed, 0, FLT_MAX, error) &&
           lmb_check_number("lmb_walk_settings.front_acceleration", settings->front_acceleration, error) &&
           lmb_check_number("lmb_walk_settings.back_acceleration", settings->back_acceleration, error) &&
           lmb_check_number("lmb_walk_settings.front_deceleration", settings->front_deceleration, error) &&
           lmb_check_number("lmb_walk_settings.angular_speed", settings->angular_speed, error) &&
           lmb_check_number("lmb_walk_settings.speed", settings->speed, error) &&
           lmb_check_number("lmb_walk_settings.orientation", settings->orientation, error);
}

static double clamp(double value, double low, double high) { return value < low ? low : value > high ? high : value; }

/* Braking eases off by 1 - 2^(-10 k) as the share k of the top speed falls. */
static double coast(const lmb_walk_settings *settings, double top, double seconds) {
    static const double ln_2 = 0.6931471805599453;
    if (top == 0) return 0;
    double speed = settings->speed, share = fabs(speed) / top;
    double braking = (share == 1 ? 1 : 1 - lmb_decay(10 * ln_2 * share)) * seconds;
    return speed > 0 ? clamp(speed - braking * settings->front_deceleration, 0, top)
                     : clamp(speed + braking * settings->back_acceleration, -top, 0);
}

void lmb_steer(lmb_walk_settings *settings, const lmb_walker_controls *controls, double seconds) {
    double top = lmb_top_speed(settings, controls), push = seconds * settings->front_acceleration;
    if (controls->forward) settings->speed = clamp(settings->speed + push, -top, top);
    if (controls->backward) settings->speed = clamp(settings->speed - seconds * settings->back_acceleration, -top, top);
    if (controls->left) {
        settings->orientation += seconds * settings->angular_speed;
        settings->speed = clamp(settings->speed + push, -top, top);
    }
    if (controls->right) {
        settings->orientation -= seconds * settings->angular_speed;
        settings->speed = clamp(settings->speed + push, -top, top);
    }
    if (!controls->forward && !controls->backward) settings->speed = coast(settings, top, seconds);
}
