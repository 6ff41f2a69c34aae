#include "soft/rig.h"
#include "support/random.h"

#include <string.h>

static const lmb_vec3 SIDE = {0.5f, 0, 0};

static rig poke_body(const soup *surface, lmb_soft_material material) {
    return rig_start(&(rig_desc){.surface = surface, .kind = LMB_SOFT_POKE, .body.material = material});
}

static void poke(rig *r, lmb_vec3 point, float radius, lmb_vec3 velocity) {
    lmb_error error;
    expect_ok(lmb_body_poke(r->world, r->body, point, radius, velocity, &error), &error);
}

static uint32_t vertex_at(const soup *s, lmb_vec3 point) {
    uint32_t v = 0;
    while (v < s->vertex_count && lmb_v3_length(lmb_v3_sub(s->positions[v], point)) > 1e-5f) v++;
    expect(v < s->vertex_count);
    return v;
}

static float furthest_from_rest(const rig *r, const soup *rest, lmb_vec3 place) {
    float most = 0;
    for (uint32_t v = 0; v < r->count; v++)
        most = lmb_max(most, lmb_v3_length(lmb_v3_sub(lmb_v3_sub(r->at[v], place), rest->positions[v])));
    return most;
}

TEST(a_poke_dents_swells_the_rest_bounces_and_settles_to_the_very_bits_it_began_with) {
    soup ball = sphere_soup(0.5f, 24);
    rig r = poke_body(&ball, (lmb_soft_material){0}), untouched = poke_body(&ball, (lmb_soft_material){0});
    uint32_t tip = vertex_at(&ball, SIDE);
    poke(&r, SIDE, 0, lmb_v3(-4, 0, 0));
    rig_run(&r, 4 * STEP);
    expect_between(r.at[tip].x, 0.3, 0.37);
    for (uint32_t v = 0; v < r.count; v++)
        if (ball.positions[v].x < 0.3f) expect(lmb_v3_length(r.at[v]) > 0.502f);
    int bounces = 0;
    for (int i = 0, side = -1; i < 300; i++) {
        rig_run(&r, STEP);
        if ((r.at[tip].x - 0.5f) * (float)side < -0.01f) side = -side, bounces++;
    }
    expect_between(bounces, 3, 8);
    expect(!memcmp(r.at, untouched.at, r.count * sizeof *r.at));
    expect(!memcmp(r.normals, untouched.normals, r.count * sizeof *r.normals));
    expect(r.last_move == 0);
    rig_finish(&r);
    rig_finish(&untouched);
    soup_free(&ball);
}

TEST(any_pokes_however_hard_keep_the_volume_and_the_seams) {
    soup shapes[] = {sphere_soup(0.5f, 16), box_soup(lmb_v3(1, 0.6f, 0.4f), 8), box_soup(lmb_v3(1, 1, 1), 1)};
    uint64_t seed = 5;
    for (soup *s = shapes; s < shapes + 3; s++) {
        rig r = poke_body(s, (lmb_soft_material){0});
        float deepest = 0;
        for (int i = 0; i < 120; i++) {
            lmb_vec3 point = r.at[random_below(&seed, r.count)];
            if (i % 4 == 0) poke(&r, point, 0, lmb_v3_scale(point, i % 8 ? -10 : -1000));
            rig_run(&r, STEP);
            expect_near(enclosed_volume(s, r.local) / enclosed_volume(s, s->positions), 1, 0.002);
            deepest = lmb_max(deepest, furthest_from_rest(&r, s, lmb_v3(0, 0, 0)));
        }
        expect_between(deepest, 0.15, 0.6);
        for (uint32_t v = 0; v < r.count; v++) expect_near_vec3(r.at[v], r.at[vertex_at(s, s->positions[v])], 0);
        rig_finish(&r);
        soup_free(s);
    }
}

/* x'' = -100 x - 8 x' is 10 radians a second at a damping ratio of 0.4. A sheet has no volume to disturb it. */
TEST(each_vertex_is_an_exact_damped_oscillator_at_any_step) {
    soup sheet = sheet_soup(4, 10);
    uint32_t middle = vertex_at(&sheet, lmb_v3(0, 0, 0));
    static const float ratios[] = {0.4f, LMB_ZERO, 2}, steps[] = {0.02f, 0.1f, 0.001f};
    for (int c = 0; c < 9; c++) {
        rig r =
            poke_body(&sheet, (lmb_soft_material){.frequency = (float)(5 / LMB_PI), .damping_ratio = ratios[c / 3]});
        poke(&r, lmb_v3(0, 0, 0), 0, lmb_v3(0, -0.2f, 0));
        double ratio = ratios[c / 3], rate = 10 * sqrt(fabs(1 - ratio * ratio));
        for (int i = 1; i * (double)steps[c % 3] < 0.7; i++) {
            double t = i * (double)steps[c % 3], swing = ratio < 1 ? sin(rate * t) : sinh(rate * t);
            expect(lmb_world_step(r.world, steps[c % 3], NULL));
            rig_run(&r, 0);
            expect_near(r.at[middle].y, -0.2 * exp(-10 * ratio * t) * swing / rate, 2e-6);
        }
        rig_finish(&r);
    }
    soup_free(&sheet);
}

TEST(a_poke_gives_each_vertex_a_velocity_that_falls_with_its_distance) {
    soup sheet = sheet_soup(4, 16);
    rig r = poke_body(&sheet, (lmb_soft_material){0});
    poke(&r, lmb_v3(0, 0, 0), 1.6f, lmb_v3(0, -0.2f, 0));
    lmb_body_view body = lmb_body_data(r.world, r.body);
    for (uint32_t i = 0; i < body.particle_count; i++) {
        double distance = lmb_v3_length(r.at[i]), x = fmin(distance / 1.6, 1);
        expect_near(body.velocities[i].y, -0.2 * pow(1 - x, 4) * (1 + 4 * x), 1e-6);
        if (distance == 0.5) expect_near(body.velocities[i].y, -0.1, 0.002);
    }
    rig_finish(&r);
    soup_free(&sheet);
}

TEST(normals_and_tangents_are_the_authored_ones_at_rest_and_follow_a_dent) {
    soup sheet = sheet_soup(1, 40);
    rig r = poke_body(&sheet, (lmb_soft_material){0});
    for (uint32_t v = 0; v < r.count; v++) {
        expect_near_vec3(r.normals[v], sheet.normals[v], 1e-6);
        expect_near(r.tangents[v].x, sheet.tangents[v].x, 1e-6);
    }
    poke(&r, lmb_v3(0, 0, 0), 0.4f, lmb_v3(0, -2, 0));
    rig_run(&r, 4 * STEP);
    uint32_t wall = vertex_at(&sheet, lmb_v3(0.1f, 0, 0));
    double depth = -r.at[vertex_at(&sheet, lmb_v3(0, 0, 0))].y, slope = depth * 20 * 0.25 * pow(0.75, 3) / 0.4;
    expect(slope > 0.3);
    expect_near(-r.normals[wall].x / r.normals[wall].y, slope, 0.03 * slope);
    expect_near(r.tangents[wall].y / r.tangents[wall].x, slope, 0.1 * slope);
    rig_finish(&r);
    soup_free(&sheet);
}

TEST(a_bowl_dents_and_swells_as_if_it_had_a_lid) {
    soup bowl = sphere_soup(0.5f, 16);
    bowl.triangle_count = bowl.triangle_count * 3 / 4;
    rig r = poke_body(&bowl, (lmb_soft_material){0});
    poke(&r, SIDE, 0, lmb_v3(-4, 0, 0));
    rig_run(&r, 4 * STEP);
    expect(r.at[vertex_at(&bowl, SIDE)].x < 0.4f);
    expect_between(r.at[vertex_at(&bowl, lmb_v3(-0.5f, 0, 0))].x, -0.52, -0.502);
    rig_run(&r, 5);
    expect(furthest_from_rest(&r, &bowl, lmb_v3(0, 0, 0)) < 1e-6f);
    rig_finish(&r);
    soup_free(&bowl);
}

TEST(it_feels_no_gravity_and_goes_where_its_place_is_moved_with_its_dent_and_precision) {
    soup ball = sphere_soup(0.5f, 12);
    rig still = poke_body(&ball, (lmb_soft_material){0}), moved = poke_body(&ball, (lmb_soft_material){0});
    rig_run(&still, 1);
    expect(furthest_from_rest(&still, &ball, lmb_v3(0, 0, 0)) < 1e-6f);
    poke(&still, SIDE, 0, lmb_v3(-3, 0, 0));
    poke(&moved, SIDE, 0, lmb_v3(-3, 0, 0));
    lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 1);
    expect(lmb_body_move_pins(moved.world, moved.body, lmb_v3(8000, 0, 0), turn, NULL));
    rig_run(&still, 4 * STEP);
    rig_run(&moved, 4 * STEP);
    lmb_vec3 origin = lmb_v3_sub(lmb_body_data(moved.world, moved.body).origin, lmb_v3(8000, 0, 0));
    for (uint32_t v = 0; v < still.count; v++)
        expect_near_vec3(lmb_v3_add(moved.local[v], origin), lmb_quat_rotate(turn, still.at[v]), 1e-6);
    rig_finish(&still);
    rig_finish(&moved);
    soup_free(&ball);
}

TEST(a_hand_holds_a_dent_open_but_cannot_tear_it_away_and_pins_stay_put) {
    soup ball = sphere_soup(0.5f, 24);
    const lmb_bounds back = {{-1, -1, -1}, {-0.4f, 1, 1}};
    rig r = rig_start(
        &(rig_desc){.surface = &ball, .kind = LMB_SOFT_POKE, .body = {.pin_boxes = &back, .pin_box_count = 1}});
    expect(lmb_body_grab(r.world, r.body, SIDE, 0, NULL) &&
           lmb_body_drag(r.world, r.body, lmb_v3(0.3f, 0.05f, 0), NULL));
    rig_run(&r, 3);
    expect_near_vec3(r.at[vertex_at(&ball, SIDE)], lmb_v3(0.3f, 0.05f, 0), 0.01);
    expect_near(r.at[vertex_at(&ball, lmb_v3(-0.5f, 0, 0))].x, -0.5, 1e-7);
    expect(lmb_body_drag(r.world, r.body, lmb_v3(50, 0, 0), NULL));
    rig_run(&r, 3);
    expect_near(r.at[vertex_at(&ball, SIDE)].x, 0.85, 0.02);
    lmb_body_let_go(r.world, r.body);
    rig_run(&r, 5);
    expect(furthest_from_rest(&r, &ball, lmb_v3(0, 0, 0)) < 1e-6f);
    rig_finish(&r);
    soup_free(&ball);
}

/* It runs 2 cm into a ball at 3 m/s, and stops. */
static float dent_from_a_collision(float impact) {
    soup ball = sphere_soup(0.5f, 24);
    rig r = poke_body(&ball, (lmb_soft_material){.damping_ratio = 0.15f, .frequency = 3, .impact = impact});
    rig_add_collider(&r, (lmb_collider_desc){.shape = LMB_COLLIDER_SPHERE, .position.x = 0.63f, .radius = 0.1f});
    expect(lmb_body_move_pins(r.world, r.body, lmb_v3(0.05f, 0, 0), (lmb_quat){0, 0, 0, 1}, NULL));
    float deepest = 0;
    for (int i = 0; i < 20; i++) {
        rig_run(&r, STEP);
        deepest = lmb_max(deepest, furthest_from_rest(&r, &ball, lmb_v3(0.05f, 0, 0)));
    }
    rig_finish(&r);
    soup_free(&ball);
    return deepest;
}

TEST(a_collider_dents_it_by_its_share_of_their_speed) {
    expect(dent_from_a_collision(LMB_ZERO) < 1e-6f);
    /* The first swing of an oscillator at 3 Hz and a damping ratio of 0.15 is 0.0428 s × its speed. */
    expect_near(dent_from_a_collision(0.5f), 0.02 + 0.0428 * 1.5, 0.02);
    expect_near(dent_from_a_collision(1), 0.02 + 0.0428 * 3, 0.02);
}

TEST(a_collider_put_into_it_presses_a_dent_but_a_floor_under_it_lets_it_rest) {
    soup box = box_soup(lmb_v3(1, 1, 1), 10);
    rig r = poke_body(&box, (lmb_soft_material){0});
    rig_add_collider(&r, (lmb_collider_desc){.position.y = -0.5f});
    rig_run(&r, 1);
    lmb_collider_id finger;
    lmb_collider_desc tip = {.shape = LMB_COLLIDER_SPHERE, .position.x = 0.6f, .radius = 0.25f};
    expect(lmb_world_add_collider(r.world, &tip, &finger, NULL));
    rig_run(&r, 1);
    for (uint32_t v = 0; v < r.count; v++) expect(lmb_v3_length(lmb_v3_sub(r.at[v], tip.position)) > 0.249f);
    lmb_world_remove_collider(r.world, finger);
    rig_run(&r, 5);
    expect(furthest_from_rest(&r, &box, lmb_v3(0, 0, 0)) < 1e-6f && r.last_move == 0);
    rig_finish(&r);
    soup_free(&box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_poke_dents_swells_the_rest_bounces_and_settles_to_the_very_bits_it_began_with),
        cmocka_unit_test(any_pokes_however_hard_keep_the_volume_and_the_seams),
        cmocka_unit_test(each_vertex_is_an_exact_damped_oscillator_at_any_step),
        cmocka_unit_test(a_poke_gives_each_vertex_a_velocity_that_falls_with_its_distance),
        cmocka_unit_test(normals_and_tangents_are_the_authored_ones_at_rest_and_follow_a_dent),
        cmocka_unit_test(a_bowl_dents_and_swells_as_if_it_had_a_lid),
        cmocka_unit_test(it_feels_no_gravity_and_goes_where_its_place_is_moved_with_its_dent_and_precision),
        cmocka_unit_test(a_hand_holds_a_dent_open_but_cannot_tear_it_away_and_pins_stay_put),
        cmocka_unit_test(a_collider_dents_it_by_its_share_of_their_speed),
        cmocka_unit_test(a_collider_put_into_it_presses_a_dent_but_a_floor_under_it_lets_it_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
