/* The wide layer, once per instruction set that the CPU has, against the same operations on single floats. It runs on
 * every port, so it does without cmocka. */
#include "../support/random.h"
#include "lanes_kernels.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define expect_that(condition, ...) ((condition) ? (void)0 : (fprintf(stderr, __VA_ARGS__), fail(__LINE__)))
#define expect_same_bytes(a, b, size) expect_that(same_bytes(a, b, size), "%s is not %s", #a, #b)

static const lanes_kernels *kernels;

_Noreturn static void fail(int line) {
    fprintf(stderr, " (%s:%d)\n", __FILE__, line);
    exit(1);
}

static bool same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

static const float awkward[LMB_GROUP] = {0.0f,          -0.0f,  1,       -1,      INFINITY, -INFINITY,
                                         NAN,           -NAN,   0.1f,    3,       FLT_MIN,  FLT_TRUE_MIN,
                                         -FLT_TRUE_MIN, 1e-40f, FLT_MAX, -FLT_MAX};

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float on_one_float(lane_operation operation, float a, float b, float c) {
    switch (operation) {
    case LANE_MIN: return a < b ? a : b;
    case LANE_MAX: return a > b ? a : b;
    case LANE_SELECT_LESS: return a < b ? c : a;
    case LANE_SELECT_BETWEEN: return a < b && b < c ? b : c;
    case LANE_ADD: return a + b;
    case LANE_SUB: return a - b;
    case LANE_MUL: return a * b;
    case LANE_DIV: return a / b;
    case LANE_SQRT: return sqrtf(a);
    case LANE_NEGATE: return a == 0 ? 0 : -a;
    case LANE_ABS: return fabsf(a);
    case LANE_ADD_PRODUCT: {
        volatile float rounded = b * c;
        return a + rounded;
    }
    default: return b > 0 ? a / b : 0;
    }
}

/* IEEE 754 leaves open which NaN arithmetic gives, so there any will do. */
static void expect_every_operation(const float *a, const float *b, const float *c) {
    for (lane_operation operation = 0; operation < LANE_OPERATION_COUNT; operation++) {
        float unaligned[LMB_GROUP + 1], *out = unaligned + 1;
        kernels->apply(operation, a, b, c, out);
        for (int i = 0; i < LMB_GROUP; i++) {
            float wanted = operation == LANE_SET_FIRST ? a[0] : on_one_float(operation, a[i], b[i], c[i]);
            expect_that(bits_of(out[i]) == bits_of(wanted) || (operation >= LANE_ADD && isnan(out[i]) && isnan(wanted)),
                        "operation %d of %a, %a, %a gave %a, not %a", operation, a[i], b[i], c[i], out[i], wanted);
        }
    }
    uint32_t less = 0;
    for (int i = 0; i < LMB_GROUP; i++) less |= (uint32_t)(a[i] < b[i]) << i;
    expect_that(kernels->less_bits(a, b) == less, "the mask's bits are not %x", less);
}

static void every_triple_of_zeros_infinities_nans_and_denormals_gives_the_scalar_bits(void) {
    float twice[2 * LMB_GROUP];
    for (int i = 0; i < 2 * LMB_GROUP; i++) twice[i] = awkward[i % LMB_GROUP];
    for (int b = 0; b < LMB_GROUP; b++)
        for (int c = 0; c < LMB_GROUP; c++) expect_every_operation(awkward, twice + b, twice + c);
}

static void random_floats_give_the_scalar_bits(void) {
    uint64_t seed = 1;
    for (int round = 0; round < 4000; round++) {
        float values[3][LMB_GROUP];
        for (int i = 0; i < 3 * LMB_GROUP; i++) {
            float *value = &values[i % 3][i / 3];
            uint32_t any = (uint32_t)random_bits(&seed);
            memcpy(value, &any, sizeof any);
            /* Only numbers of like size would show a fused multiply-add. */
            if (round % 2 || isnan(*value)) *value = random_between(&seed, -2, 2);
        }
        expect_every_operation(values[0], values[1], values[2]);
    }
}

static void expect_round_trip(const uint32_t *offsets) {
    enum { RECORDS = 37 };
    lmb_vec4 records[RECORDS], copies[RECORDS] = {0}, wanted[RECORDS] = {0};
    for (int i = 0; i < RECORDS; i++) records[i] = (lmb_vec4){i, 100 + i, 200 + i, awkward[i % LMB_GROUP]};
    float rows[4 * LMB_GROUP];
    kernels->gather(records, offsets, rows);
    for (size_t lane = 0; lane < LMB_GROUP; lane++) {
        size_t i = offsets ? offsets[lane] / sizeof *records : lane;
        const float *x = rows + lane;
        lmb_vec4 gathered = {x[0], x[LMB_GROUP], x[2 * LMB_GROUP], x[3 * LMB_GROUP]};
        expect_same_bytes(&gathered, &records[i], sizeof gathered);
        wanted[i] = records[i];
    }
    kernels->scatter(copies, offsets, rows);
    expect_same_bytes(copies, wanted, sizeof wanted);
}

static void lane_i_is_record_i_and_other_records_are_untouched(void) {
    expect_round_trip(NULL);
    uint32_t offsets[LMB_GROUP];
    for (uint32_t i = 0; i < LMB_GROUP; i++) offsets[i] = (5 + 11 * i) % 37 * sizeof(lmb_vec4);
    expect_round_trip(offsets);
}

static lmb_vec3 lane_of(const float *rows, int lane) {
    return lmb_v3(rows[lane], rows[LMB_GROUP + lane], rows[2 * LMB_GROUP + lane]);
}

static void wide_vectors_give_the_bits_of_single_ones(void) {
    uint64_t seed = 2;
    for (int round = 0; round < 500; round++) {
        float a_rows[3 * LMB_GROUP], b_rows[3 * LMB_GROUP], out[3 * LMB_GROUP];
        for (int i = 0; i < 3 * LMB_GROUP; i++) {
            a_rows[i] = random_between(&seed, -3, 3);
            b_rows[i] = i % LMB_GROUP ? random_between(&seed, -3, 3) : -a_rows[i]; /* Lane 0 has no normal. */
        }
        lmb_vec3 shift = random_vec3(&seed, -1, 1);
        kernels->vector_formula(a_rows, b_rows, shift, out);
        for (int i = 0; i < LMB_GROUP; i++) {
            lmb_vec3 a = lane_of(a_rows, i), b = lane_of(b_rows, i), got = lane_of(out, i);
            float dot = lmb_v3_dot(a, b);
            lmb_vec3 wanted = dot < 0 ? lmb_v3_add_scaled(a, lmb_v3_unit(lmb_v3_cross(a, b)), lmb_v3_length(b))
                                      : lmb_v3_add_scaled(lmb_v3_sub(b, a), shift, -dot);
            expect_same_bytes(&got, &wanted, sizeof got);
        }
    }
}

static void short_records_move_whole_and_spare_their_neighbours(void) {
    float from[LMB_GROUP][4], triples[LMB_GROUP][4] = {0}, pairs[LMB_GROUP][4] = {0}, spread[3][LMB_GROUP];
    float quads[LMB_GROUP];
    for (int i = 0; i < 4 * LMB_GROUP; i++) from[i / 4][i % 4] = (float)(i + 1);
    kernels->copy_short(from[0], triples[0], pairs[0]);
    kernels->spread(from[0], spread[0]);
    kernels->load_triples(from[0], quads);
    for (int i = 0; i < LMB_GROUP; i++) {
        for (int c = 0; c < 4; c++) {
            expect_that(triples[i][c] == (c < 3 ? from[i][c] : 0), "triple %d is wrong at %d", i, c);
            expect_that(pairs[i][c] == (c < 2 ? from[i][c] : 0), "pair %d is wrong at %d", i, c);
        }
        for (int row = 0; row < 3; row++)
            expect_that(spread[row][i] == from[i / 4][row], "lane %d of spread row %d is wrong", i, row);
        expect_that(quads[i] == (i % 4 < 3 ? from[i / 4][i % 4] : 0), "lane %d of the triples is wrong", i);
    }
}

int main(void) {
    for (lmb_simd simd = LMB_SIMD_SCALAR; lmb_simd_name(simd); simd++) {
        if (!lmb_simd_available(simd)) continue;
        kernels = LMB_PICK_SIMD(lanes, simd);
        puts(lmb_simd_name(simd));
        every_triple_of_zeros_infinities_nans_and_denormals_gives_the_scalar_bits();
        random_floats_give_the_scalar_bits();
        lane_i_is_record_i_and_other_records_are_untouched();
        short_records_move_whole_and_spare_their_neighbours();
        wide_vectors_give_the_bits_of_single_ones();
    }
    return !kernels;
}
