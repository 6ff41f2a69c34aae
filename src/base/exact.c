#include "base/exact.h"

#include <limber/math.h>

static double sine_of_turns(double turns) {
    turns -= floor(turns + 0.5);
    if (turns > 0.25) turns = 0.5 - turns;
    if (turns < -0.25) turns = -0.5 - turns;
    static const double inverse_factorials[] = {1.0 / 121645100408832000.0,
                                                1.0 / 355687428096000.0,
                                                1.0 / 1307674368000.0,
                                                1.0 / 6227020800.0,
                                                1.0 / 39916800,
                                                1.0 / 362880,
                                                1.0 / 5040,
                                                1.0 / 120,
                                                1.0 / 6,
                                                1.0};
    double x = turns * (2 * LMB_PI), sum = 0;
    for (size_t i = 0; i < sizeof inverse_factorials / sizeof(double); i++) sum = inverse_factorials[i] - x * x * sum;
    return x * sum;
}

double lmb_sin(double angle) { return sine_of_turns(angle * (0.5 / LMB_PI)); }

double lmb_cos(double angle) { return sine_of_turns(0.25 - angle * (0.5 / LMB_PI)); }

/* For a slope from 0 to 1. Halving the angle twice brings it to where the series is short. */
static double arctangent(double slope) {
    for (int i = 0; i < 2; i++) slope /= 1 + sqrt(1 + slope * slope);
    static const double inverse_odds[] = {1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11,
                                          1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1.0};
    double sum = 0;
    for (size_t i = 0; i < sizeof inverse_odds / sizeof(double); i++) sum = inverse_odds[i] - slope * slope * sum;
    return 4 * slope * sum;
}

double lmb_atan2(double y, double x) {
    double rise = fabs(y), run = fabs(x);
    if (rise == 0 && run == 0) return 0;
    double angle = rise <= run ? arctangent(rise / run) : LMB_PI / 2 - arctangent(run / rise);
    if (x < 0) angle = LMB_PI - angle;
    return y < 0 ? -angle : angle;
}

double lmb_decay(double x) {
    if (x > 700) return 0;
    int halvings = 0;
    for (; x > 0.25; halvings++) x /= 2;
    double result = 1;
    for (int term = 11; term > 0; term--) result = 1 - x * result / term;
    while (halvings--) result *= result;
    return result;
}

double lmb_cube_root(double x) {
    if (x == 0) return 0;
    /* The fixed point of y = (x y)^(1/4); each turn gains two bits, from any start. */
    double root = 1;
    for (int i = 0; i < 32; i++) root = sqrt(sqrt(x) * sqrt(root));
    return root;
}
