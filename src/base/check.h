/* Checks on a caller's numbers. Each names the field in its message and returns whether the value is acceptable. */
#ifndef LMB_BASE_CHECK_H
#define LMB_BASE_CHECK_H

#include <limber/math.h>
#include <limber/support.h>

#include <assert.h>

/* For our own mistakes, never for bad input. */
#define LMB_ASSERT(condition) assert(condition)

bool lmb_check_range(const char *field, double value, double low, double high, lmb_error *error);
bool lmb_check_finite(const char *field, const float *values, size_t count, lmb_error *error);
/* Each component within ±`most`. */
bool lmb_check_vec3(const char *field, lmb_vec3 value, double most, lmb_error *error);
bool lmb_check_quat(const char *field, lmb_quat value, lmb_error *error);
/* A list may be NULL only when it is empty. */
bool lmb_check_list(const char *field, const void *items, size_t count, lmb_error *error);

static inline bool lmb_v3_is_zero(lmb_vec3 v) { return v.x == 0 && v.y == 0 && v.z == 0; }

/* Resolves a desc's field: 0 takes the default and `LMB_ZERO` means zero. */
static inline float lmb_or_default(float value, float fallback) {
    return value == 0 ? fallback : value == LMB_ZERO ? 0 : value;
}

#endif
