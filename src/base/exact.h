/* Functions that libm rounds differently from one platform to the next, built here from exactly rounded operations.
 * Each is good to about 1e-14. */
#ifndef LMB_BASE_EXACT_H
#define LMB_BASE_EXACT_H

double lmb_sin(double angle);
double lmb_cos(double angle);
double lmb_atan2(double y, double x);
/* e to the power of minus `x`, for x >= 0. */
double lmb_decay(double x);
/* For x >= 0. */
double lmb_cube_root(double x);

#endif
