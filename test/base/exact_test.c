#include "base/exact.h"
#include "support/expect.h"
#include "support/random.h"

enum { ROUNDS = 50000 };

static double random_double(uint64_t *seed, double low, double high) {
    return low + (high - low) * ldexp((double)(random_bits(seed) >> 11), -53);
}

TEST(sine_and_cosine_agree_with_libm) {
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        double angle = i <= 32 ? (i - 16) * LMB_PI / 4 : random_double(&seed, -20, 20);
        expect_near(lmb_sin(angle), sin(angle), 1e-14);
        expect_near(lmb_cos(angle), cos(angle), 1e-14);
        /* The angle itself is known no better than this. */
        expect_near(lmb_sin(angle * 1e6), sin(angle * 1e6), 1e-8);
    }
    expect(lmb_sin(0) == 0);
    expect_near(lmb_sin(1e-200) / 1e-200, 1, 1e-14);
    expect_between(lmb_cos(1e300), -1 - 1e-14, 1 + 1e-14);
}

TEST(atan2_agrees_with_libm_in_every_quadrant_and_at_any_scale) {
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) expect_near(lmb_atan2(y, x), atan2(y, x), 1e-14);
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        double scale = pow(10, random_double(&seed, -290, 290));
        double y = scale * random_double(&seed, -1, 1), x = scale * random_double(&seed, -1, 1) * (i % 5 ? 1 : 1e9);
        expect_near(lmb_atan2(y, x), atan2(y, x), 1e-14);
    }
}

TEST(decay_agrees_with_libm) {
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        double x = pow(10, random_double(&seed, -12, 2.8));
        expect_near(lmb_decay(x), exp(-x), 1e-14);
        expect_near(lmb_decay(x) / exp(-x), 1, 1e-11);
    }
    expect(lmb_decay(0) == 1 && lmb_decay(INFINITY) == 0);
}

TEST(cube_root_agrees_with_libm) {
    uint64_t seed = 4;
    for (int i = 0; i < ROUNDS; i++) {
        double x = pow(10, random_double(&seed, -300, 300));
        expect_near(lmb_cube_root(x) / cbrt(x), 1, 1e-14);
    }
    expect(lmb_cube_root(0) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_agree_with_libm),
        cmocka_unit_test(atan2_agrees_with_libm_in_every_quadrant_and_at_any_scale),
        cmocka_unit_test(decay_agrees_with_libm),
        cmocka_unit_test(cube_root_agrees_with_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
