/* Sums over rows whose length is a multiple of `LMB_ROW_LANES`. The lanes fix the order of the sums, so a compiler may
 * vectorize them without changing a bit. */
#ifndef LMB_BAKE_SHAPES_ROWS_H
#define LMB_BAKE_SHAPES_ROWS_H

#include <limber/math.h>

enum { LMB_ROW_LANES = 8 };

static inline size_t lmb_row_length(size_t count) {
    return (count + LMB_ROW_LANES - 1) / LMB_ROW_LANES * LMB_ROW_LANES;
}

float lmb_row_dot(const float *a, const float *b, size_t length);
/* row += other × scale */
void lmb_row_add(float *__restrict row, const float *__restrict other, float scale, size_t length);
/* The greatest magnitude. */
float lmb_row_peak(const float *row, size_t length);
/* The same of the vectors in three rows that lie end to end. */
float lmb_rows_peak(const float *rows, size_t length);

#endif
