#include "support/expect.h"
#include "support/random.h"
#include "support/shapes.h"
#include "support/watch.h"

#include <float.h>

enum { FEW = 600, MANY = 200000 };

static lmb_vec3 points[MANY];
static uint32_t place_of[MANY];

static uint32_t weld(const lmb_vec3 *positions, uint32_t count, float tolerance) {
    lmb_error error;
    uint32_t places;
    expect_ok(lmb_weld(NULL, positions, count, tolerance, place_of, &places, &error), &error);
    return places;
}

TEST(a_box_with_hard_edges_has_eight_places) {
    soup box = {0};
    soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3(1, 2, 3), 1);
    assert_int_equal(weld(box.positions, box.vertex_count, 1e-5f), 8);
    soup_free(&box);
}

static bool is_within(lmb_vec3 a, lmb_vec3 b, double tolerance) {
    return hypot(hypot((double)a.x - b.x, (double)a.y - b.y), (double)a.z - b.z) <= tolerance;
}

TEST(welding_agrees_with_comparing_every_pair) {
    uint64_t seed = 3;
    for (int round = 0; round < 20; round++) {
        float center = round % 2 ? 1000 : 0, tolerance = round < 2 ? 0 : random_between(&seed, 0, 0.4f);
        for (uint32_t v = 0; v < FEW; v++)
            points[v] = v % 5 == 4 ? points[random_below(&seed, v)] : random_vec3(&seed, center - 1, center + 1);
        uint32_t places = weld(points, FEW, tolerance), firsts[FEW], found = 0;
        for (uint32_t v = 0; v < FEW; v++) {
            uint32_t place = 0;
            while (place < found && !is_within(points[firsts[place]], points[v], tolerance)) place++;
            if (place == found) firsts[found++] = v;
            assert_int_equal(place_of[v], place);
        }
        assert_int_equal(places, found);
    }
}

TEST(extreme_numbers_weld_by_value) {
    const lmb_vec3 extremes[] = {{0, 0, 0}, {-0.0f, 0, -0.0f}, {FLT_MAX, 0, 0}, {-FLT_MAX, 0, 0}, {FLT_MAX, 0, 0}};
    assert_int_equal(weld(extremes, 5, 0), 3);
    assert_int_equal(weld(extremes, 5, FLT_MIN), 3);
    assert_int_equal(weld(extremes, 5, FLT_MAX), 1);
    assert_int_equal(weld(NULL, 0, 1), 0);
}

/* Each of these would take minutes if a cell's vertices were compared in pairs. */
TEST(crowded_and_lopsided_input_welds) {
    uint64_t seed = 4;
    for (uint32_t v = 0; v < MANY; v++) points[v] = random_vec3(&seed, 0, 1e-4f);
    assert_int_equal(weld(points, MANY, 1e-3f), 1);
    for (uint32_t v = 0; v < MANY; v++) points[v] = lmb_v3(0, v ? (float)v : 1e30f, 0);
    assert_int_equal(weld(points, MANY, 1e-3f), MANY);
    assert_int_equal(weld(points, MANY, 0), MANY);
}

static bool weld_one(const lmb_context *context, void *point, lmb_error *error) {
    uint32_t places;
    return lmb_weld(context, point, 1, 0, place_of, &places, error);
}

TEST(bad_numbers_and_refused_memory_are_errors) {
    lmb_error error;
    uint32_t places;
    expect_error(weld_one(NULL, &(lmb_vec3){0, NAN, 0}, &error), &error, LMB_ERROR_ARGUMENT, "positions[0]");
    expect_error(lmb_weld(NULL, points, 1, -1, place_of, &places, &error), &error, LMB_ERROR_ARGUMENT, "tolerance");
    expect_survives_each_refusal(weld_one, &(lmb_vec3){0, 0, 0});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_with_hard_edges_has_eight_places),
        cmocka_unit_test(welding_agrees_with_comparing_every_pair),
        cmocka_unit_test(extreme_numbers_weld_by_value),
        cmocka_unit_test(crowded_and_lopsided_input_welds),
        cmocka_unit_test(bad_numbers_and_refused_memory_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
