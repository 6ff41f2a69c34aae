/* The wide-float layer over whole groups, so that a test can drive each instruction set's build of it. */
#ifndef TEST_PORTS_LANES_KERNELS_H
#define TEST_PORTS_LANES_KERNELS_H

#include <limber/math.h>

#include "base/cpu.h"

/* Of a and b, unless it says otherwise. Those before `LANE_ADD` only move bits about. */
typedef enum lane_operation {
    LANE_SET_FIRST, /* Every lane is a[0]. */
    LANE_MIN,
    LANE_MAX,
    LANE_SELECT_LESS,    /* a < b ? c : a */
    LANE_SELECT_BETWEEN, /* a < b && b < c ? b : c */
    LANE_ADD,
    LANE_SUB,
    LANE_MUL,
    LANE_DIV,
    LANE_SQRT,
    LANE_NEGATE,
    LANE_ABS,
    LANE_ADD_PRODUCT,
    LANE_DIV_OR_ZERO,
    LANE_OPERATION_COUNT
} lane_operation;

typedef struct lanes_kernels {
    void (*apply)(lane_operation operation, const float *a, const float *b, const float *c, float *out);
    uint32_t (*less_bits)(const float *a, const float *b);
    /* Between records and rows of x, y, z and w. With no offsets, the records are consecutive. */
    void (*gather)(const lmb_vec4 *records, const uint32_t *offsets, float *rows);
    void (*scatter)(lmb_vec4 *records, const uint32_t *offsets, const float *rows);
    /* Rows of x, y and z. With n = unit(a × b): a · b < 0 ? a + n × |b| : (b - a) - shift × (a · b). */
    void (*vector_formula)(const float *a, const float *b, lmb_vec3 shift, float *out);
    /* Between records four floats apart: the first three floats of each, and the first two. */
    void (*copy_short)(const float *from, float *triples, float *pairs);
    /* `lmb_w_load_triples` and `lmb_w_spread` of a group's four quads. */
    void (*load_triples)(const float *quads, float *out);
    void (*spread)(const float *quads, float *rows);
} lanes_kernels;

LMB_DECLARE_PER_SIMD(lanes_kernels, lanes);

#endif
