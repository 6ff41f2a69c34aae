#include "bake/shapes/rows.h"

float lmb_row_dot(const float *a, const float *b, size_t length) {
    float sums[LMB_ROW_LANES] = {0};
    for (size_t i = 0; i < length; i += LMB_ROW_LANES)
        for (size_t lane = 0; lane < LMB_ROW_LANES; lane++) sums[lane] += a[i + lane] * b[i + lane];
    float sum = 0;
    for (size_t lane = 0; lane < LMB_ROW_LANES; lane++) sum += sums[lane];
    return sum;
}

void lmb_row_add(float *__restrict row, const float *__restrict other, float scale, size_t length) {
    for (size_t i = 0; i < length; i += LMB_ROW_LANES)
        for (size_t lane = 0; lane < LMB_ROW_LANES; lane++) row[i + lane] += other[i + lane] * scale;
}

static float greatest(const float *lanes) {
    float most = 0;
    for (size_t lane = 0; lane < LMB_ROW_LANES; lane++) most = lmb_max(most, lanes[lane]);
    return most;
}

float lmb_row_peak(const float *row, size_t length) {
    float peaks[LMB_ROW_LANES] = {0};
    for (size_t i = 0; i < length; i += LMB_ROW_LANES)
        for (size_t lane = 0; lane < LMB_ROW_LANES; lane++) peaks[lane] = lmb_max(peaks[lane], fabsf(row[i + lane]));
    return greatest(peaks);
}

float lmb_rows_peak(const float *rows, size_t length) {
    const float *x = rows, *y = x + length, *z = y + length;
    float peaks[LMB_ROW_LANES] = {0};
    for (size_t i = 0; i < length; i += LMB_ROW_LANES)
        for (size_t lane = 0; lane < LMB_ROW_LANES; lane++) {
            size_t at = i + lane;
            peaks[lane] = lmb_max(peaks[lane], x[at] * x[at] + y[at] * y[at] + z[at] * z[at]);
        }
    return sqrtf(greatest(peaks));
}
