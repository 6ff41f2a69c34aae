/* Sheets against themselves and each other. */
#include "soft_thin/laundry.h"
#include "support/random.h"

#include <limber/tearing.h>

#define MARGIN 0.003f /* The default, for a sheet a metre wide. */

static const lmb_world_desc WEIGHTLESS = {.disable_gravity = true};
static const lmb_bounds EVERYWHERE = {{-9, -9, -9}, {9, 9, 9}};

static lmb_quat turn(float x, float y, float z, float angle) {
    return lmb_quat_from_axis_angle(lmb_v3(x, y, z), angle);
}

static uint32_t add_square(laundry *l, float width, int quads, lmb_body_desc body) {
    return laundry_add(l, level_square(width, quads), LMB_SOFT_CLOTH, body);
}

/* One passes through the other along a line, with two edges of each through a face. */
TEST(the_count_of_crossings_agrees_with_a_count_by_hand) {
    laundry l = laundry_start(WEIGHTLESS, false);
    add_square(&l, 1, 1, (lmb_body_desc){0});
    add_square(&l, 1, 1, (lmb_body_desc){.position = {0.3f, 0.1f, 0.05f}, .rotation = turn(1, 0, 0, 1.5f)});
    assert_int_equal(laundry_crossings(&l), 4);
    expect(lmb_body_teleport(l.world, l.items[1], lmb_v3(0.3f, 0.51f, 0), turn(1, 0, 0, 1.5f), true, NULL));
    assert_int_equal(laundry_crossings(&l), 0);
    laundry_finish(&l);
}

/* The half with x > 0 is folded over the other. Returns the least height of its flat part above the floor's layer. */
static float fold_in_half(bool self_collision) {
    enum { QUADS = 16, COUNT = (QUADS + 1) * (QUADS + 1) };
    laundry l = laundry_start((lmb_world_desc){0}, true);
    add_square(&l, 1, QUADS, (lmb_body_desc){.self_collision = self_collision});
    const lmb_vec3 *rest = lmb_rest_shape_data(lmb_body_data(l.world, l.items[0]).shape)->particles.positions;
    lmb_vec3 folded[COUNT];
    for (int i = 0; i < COUNT; i++)
        folded[i] = rest[i].x > 0.01f ? lmb_v3(1.0f / QUADS - rest[i].x, MARGIN + 1.0f / QUADS, rest[i].z)
                                      : lmb_v3(rest[i].x, MARGIN, rest[i].z);
    expect(lmb_body_set_particles(l.world, l.items[0], folded, NULL, NULL));
    laundry_run(&l, 600);
    float lowest_of_top = INFINITY, highest_of_bottom = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        lmb_vec3 at = laundry_particle(&l, 0, i);
        if (rest[i].x > 0.3f && fabsf(rest[i].z) < 0.45f) lowest_of_top = lmb_min(lowest_of_top, at.y);
        if (rest[i].x < -0.2f) highest_of_bottom = lmb_max(highest_of_bottom, at.y);
        if (rest[i].x > 0.3f) expect_between(at.x, -0.5, -0.15);
    }
    if (self_collision) assert_int_equal(laundry_crossings(&l), 0);
    laundry_finish(&l);
    return lowest_of_top - highest_of_bottom;
}

TEST(a_sheet_folded_in_half_keeps_its_layers_in_order_and_a_margin_apart) {
    expect_near(fold_in_half(true), MARGIN, 0.15 * MARGIN);
    expect(fold_in_half(false) < 0.1 * MARGIN);
}

TEST(sheets_of_any_coarseness_stack_in_order_far_from_the_origin) {
    static const int quads[] = {2, 12, 1, 7};
    laundry l = laundry_start((lmb_world_desc){0}, true);
    for (int i = 0; i < 4; i++)
        add_square(
            &l, 1, quads[i],
            (lmb_body_desc){.position = {8000, 0.1f + 0.1f * (float)i, -8000}, .rotation = turn(0, 1, 0, (float)i)});
    assert_int_equal(laundry_run_watched(&l, 150), 0);
    for (uint32_t i = 0; i < 4; i++)
        expect_near(laundry_height_at(&l, i, lmb_v3(8000.1f, 0, -8000.05f)), (i + 1) * MARGIN, 0.5 * MARGIN);
    laundry_finish(&l);
}

TEST(a_sheet_thrown_in_a_heap_never_passes_through_itself) {
    uint64_t seed = 6;
    for (int i = 0; i < 6; i++) {
        laundry l = laundry_start((lmb_world_desc){0}, true);
        lmb_quat upright = lmb_quat_mul(turn(0, 0, 1, random_between(&seed, 0, 1.5f)), turn(1, 0, 0, 1.5f));
        laundry_add(&l, i % 2 ? uneven_square(1, 12, seed) : level_square(1, 4 + 3 * i), LMB_SOFT_CLOTH,
                    (lmb_body_desc){.position.y = 0.8f,
                                    .rotation = upright,
                                    .velocity.y = -3,
                                    .angular_velocity = random_vec3(&seed, -1, 1),
                                    .self_collision = true});
        assert_int_equal(laundry_run_watched(&l, 60), 0);
        expect(laundry_center(&l, 0).y < 0.25f); /* It has crumpled to under half its height. */
        laundry_finish(&l);
    }
}

/* No corner of either comes near a face of the other. */
TEST(a_ribbon_is_caught_edge_to_edge_by_another_at_speed) {
    laundry l = laundry_start((lmb_world_desc){0}, false);
    for (int i = 0; i < 2; i++) {
        soup ribbon = {0};
        soup_add_sheet(&ribbon, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 0, -0.2f), 1, 1);
        laundry_add(&l, ribbon, LMB_SOFT_CLOTH,
                    i ? (lmb_body_desc){.position.y = 0.4f, .rotation = turn(0, 1, 0, 1.5708f), .velocity.y = -20}
                      : (lmb_body_desc){.pin_boxes = &EVERYWHERE, .pin_box_count = 1});
    }
    assert_int_equal(laundry_run_watched(&l, 4), 0);
    expect(laundry_height_at(&l, 1, lmb_v3(0, 0, 0.01f)) > 0);
    laundry_finish(&l);
}

static float slide_down(float slope, float friction, float seconds) {
    laundry l = laundry_start((lmb_world_desc){.gravity = {9.81f * sinf(slope), -9.81f * cosf(slope), 0}}, false);
    lmb_soft_material material = {.friction = friction, .air_drag = LMB_ZERO, .collision_margin = 0.005f};
    add_square(&l, 4, 9, (lmb_body_desc){.pin_boxes = &EVERYWHERE, .pin_box_count = 1, .material = material});
    add_square(&l, 0.5f, 5, (lmb_body_desc){.position = {-1, 0.005f, 0}, .material = material});
    laundry_run(&l, (int)(60 * seconds));
    float slid = laundry_center(&l, 1).x + 1;
    laundry_finish(&l);
    return slid;
}

TEST(friction_between_sheets_follows_coulombs_law) {
    expect_near(slide_down(0.4f, 0.6f, 1), 0, 0.005);
    for (int i = 0; i < 2; i++) {
        double friction = i ? 0.2 : LMB_ZERO, expected = 9.81 * (sin(0.4) - friction * cos(0.4)) / 2;
        expect_near(slide_down(0.4f, (float)friction, 1), expected, 0.05 * expected);
    }
}

TEST(sheets_that_start_in_one_place_part_gently) {
    laundry l = laundry_start(WEIGHTLESS, false);
    for (int i = 0; i < 2; i++) add_square(&l, 1, 8 + 3 * i, (lmb_body_desc){.rotation = turn(0.6f, 0, 0.8f, 0.3f)});
    for (int i = 0; i < 30; i++) {
        laundry_run(&l, 1);
        expect_between(lmb_max(laundry_top_speed(&l, 0), laundry_top_speed(&l, 1)), 0, 0.25);
    }
    assert_int_equal(laundry_crossings(&l), 0);
    expect(fabsf(laundry_height_at(&l, 0, lmb_v3(0, 0, 0)) - laundry_height_at(&l, 1, lmb_v3(0, 0, 0))) >
           0.9f * MARGIN);
    laundry_finish(&l);
}

TEST(sheets_that_start_crossed_come_apart_gently) {
    uint64_t seed = 11;
    for (int i = 0; i < 6; i++) {
        laundry l = laundry_start(WEIGHTLESS, false);
        add_square(&l, 1, 9, (lmb_body_desc){0});
        lmb_vec3 position = random_vec3(&seed, -0.1f, 0.1f);
        add_square(&l, 0.6f, 6, (lmb_body_desc){.position = position, .rotation = random_rotation(&seed)});
        expect(laundry_crossings(&l) > 0);
        for (int step = 0; step < 300; step++) {
            laundry_run(&l, 1);
            expect_between(lmb_max(laundry_top_speed(&l, 0), laundry_top_speed(&l, 1)), 0, 1);
        }
        assert_int_equal(laundry_crossings(&l), 0);
        laundry_finish(&l);
    }
}

TEST(a_bulge_that_starts_through_another_layer_of_its_sheet_goes_back) {
    soup layers = level_square(1, 12);
    for (lmb_vec3 *p = layers.positions; p < layers.positions + layers.vertex_count; p++)
        p->y = 0.08f * lmb_max(1 - 12 * lmb_v3_dot(*p, *p), 0);
    soup_add_sheet(&layers, lmb_v3(0.01f, 0.05f, 0.02f), lmb_v3(1, 0, 0), lmb_v3(0, 0, -1), 11, 11);
    laundry l = laundry_start(WEIGHTLESS, false);
    laundry_add(&l, layers, LMB_SOFT_CLOTH, (lmb_body_desc){.self_collision = true});
    expect(laundry_crossings(&l) > 0);
    laundry_run(&l, 90);
    assert_int_equal(laundry_crossings(&l), 0);
    laundry_finish(&l);
}

TEST(a_sheet_at_rest_feels_nothing_of_itself_even_when_it_is_cut) {
    laundry l = laundry_start(WEIGHTLESS, false);
    laundry_add(&l, uneven_square(1, 14, 3), LMB_SOFT_CLOTH,
                (lmb_body_desc){.self_collision = true, .material.collision_margin = 0.1f});
    lmb_blade blade = {{{-1, -1, 0.02f}, {1, -1, 0.1f}, {1, 1, 0.1f}, {-1, 1, 0.02f}}};
    for (int cuts = 0; cuts < 2; cuts++) {
        expect(!cuts ||
               (lmb_body_cut(l.world, l.items[0], &blade, NULL) && lmb_body_tears(l.world, l.items[0]).revision));
        laundry_run(&l, 10);
        expect_between(laundry_top_speed(&l, 0), 0, 1e-3);
    }
    laundry_finish(&l);
}

TEST(sheets_that_ignore_each_other_pass_through) {
    laundry l = laundry_start((lmb_world_desc){0}, false);
    laundry_add_net(&l, 1, 4, (lmb_body_desc){.filter.layers = 2});
    add_square(&l, 0.5f, 3, (lmb_body_desc){.position.y = 0.1f, .filter.ignores = 2});
    add_square(&l, 0.5f, 3, (lmb_body_desc){.position.y = 0.2f});
    laundry_run(&l, 90);
    expect(laundry_center(&l, 1).y < -0.5f);
    expect(laundry_center(&l, 2).y > -0.1f);
    laundry_finish(&l);
}

/* Far more pairs are near than there is room for. */
TEST(a_sheet_crushed_into_a_speck_stays_calm) {
    enum { COUNT = 15 * 15 };
    laundry l = laundry_start(WEIGHTLESS, false);
    add_square(&l, 1, 14, (lmb_body_desc){.self_collision = true});
    uint64_t seed = 2;
    lmb_vec3 speck[COUNT];
    for (int i = 0; i < COUNT; i++) speck[i] = random_vec3(&seed, -0.01f, 0.01f);
    expect(lmb_body_set_particles(l.world, l.items[0], speck, NULL, NULL));
    laundry_run(&l, 30);
    expect_between(lmb_bounds_size(lmb_body_data(l.world, l.items[0]).bounds), 0.1, 1.5);
    expect_between(laundry_top_speed(&l, 0), 0, 10);
    laundry_finish(&l);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_count_of_crossings_agrees_with_a_count_by_hand),
        cmocka_unit_test(a_sheet_folded_in_half_keeps_its_layers_in_order_and_a_margin_apart),
        cmocka_unit_test(sheets_of_any_coarseness_stack_in_order_far_from_the_origin),
        cmocka_unit_test(a_sheet_thrown_in_a_heap_never_passes_through_itself),
        cmocka_unit_test(a_ribbon_is_caught_edge_to_edge_by_another_at_speed),
        cmocka_unit_test(friction_between_sheets_follows_coulombs_law),
        cmocka_unit_test(sheets_that_start_in_one_place_part_gently),
        cmocka_unit_test(sheets_that_start_crossed_come_apart_gently),
        cmocka_unit_test(a_bulge_that_starts_through_another_layer_of_its_sheet_goes_back),
        cmocka_unit_test(a_sheet_at_rest_feels_nothing_of_itself_even_when_it_is_cut),
        cmocka_unit_test(sheets_that_ignore_each_other_pass_through),
        cmocka_unit_test(a_sheet_crushed_into_a_speck_stays_calm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
