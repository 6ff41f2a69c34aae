#include "base/check.h"

bool lmb_check_range(const char *field, double value, double low, double high, lmb_error *error) {
    if (value >= low && value <= high) return true;
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s is %g; expected a number from %g to %g", field, value, low, high);
}

bool lmb_check_finite(const char *field, const float *values, size_t count, lmb_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s holds %g at number %zu; expected finite numbers", field,
                            values[i], i);
    return true;
}

bool lmb_check_vec3(const char *field, lmb_vec3 value, double most, lmb_error *error) {
    if (fabsf(value.x) <= most && fabsf(value.y) <= most && fabsf(value.z) <= most) return true;
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s is (%g, %g, %g); expected numbers from %g to %g", field, value.x,
                    value.y, value.z, -most, most);
}

bool lmb_check_quat(const char *field, lmb_quat value, lmb_error *error) {
    return lmb_check_finite(field, (const float[]){value.x, value.y, value.z, value.w}, 4, error);
}

bool lmb_check_list(const char *field, const void *items, size_t count, lmb_error *error) {
    return items || !count || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s is NULL but its count is %zu", field, count);
}
