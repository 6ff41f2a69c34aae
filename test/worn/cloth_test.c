#include "support/random.h"
#include "support/watch.h"
#include "worn/outfit.h"

#include <limber/tearing.h>
#include <stdlib.h>
#include <string.h>

static lmb_error error;

static float trailing_degrees(const outfit *worn) {
    return atan2f(CAPE_Z - hem(worn).z, CAPE_TOP - hem(worn).y) * 180 / (float)LMB_PI;
}

/* Vertices above the first height stay on the skin, and those below the second have left it. */
static void expect_held_above(const outfit *worn, float held, float loose) {
    for (uint32_t v = 0; v < worn->cloth.vertex_count; v++) {
        float y = worn->cloth.positions[v].y;
        if (y > held) expect_between(strayed(worn, v), 0, 1e-4);
        if (y < loose) expect_that(strayed(worn, v) > 1e-3, "vertex %u, at a height of %g, is held", v, y);
    }
}

static void blow_out(outfit *worn, const lmb_context *context) {
    worn->settings.wind = lmb_v3(0, 0, -4);
    put_on(worn, context);
    run(worn, 90);
}

TEST(a_cape_that_lies_along_the_whole_back_hangs_from_its_top) {
    watch watched;
    watch_start(&watched, NULL);
    outfit worn = caped(6, 10, 0);
    blow_out(&worn, watched.context);
    expect_held_above(&worn, 1.49f, 1.35f);
    expect_that(!watched.warning_count, "%s", watched.warnings);
    size_t allocations = watched.allocations;
    run(&worn, 5);
    assert_int_equal(watched.allocations, allocations);
    take_off(&worn);
    watch_finish(&watched);
}

TEST(cloth_that_meets_nothing_hangs_by_its_top_edge_with_a_warning) {
    watch watched;
    watch_start(&watched, NULL);
    outfit worn = caped(6, 10, 0);
    for (uint32_t v = 0; v < worn.wearer[0].vertex_count; v++) worn.wearer[0].positions[v].z += 2;
    worn.body.name = "cloak";
    blow_out(&worn, watched.context);
    expect_held_above(&worn, 1.49f, 1.35f);
    expect(watched.warning_count == 1 && strstr(watched.warnings, "cloak: the top of the cloth does not meet"));
    take_off(&worn);
    watch_finish(&watched);
}

TEST(paint_or_a_box_chooses_the_pins_of_a_coarse_or_a_dense_cape) {
    static const lmb_bounds upper = {{-1, 1.09f, -1}, {1, 2, 1}};
    for (int variant = 0; variant < 4; variant++) {
        outfit worn = variant & 1 ? caped(42, 70, 0) : caped(6, 10, 0);
        float *paint = calloc(worn.cloth.vertex_count, sizeof *paint);
        for (uint32_t v = 0; v < worn.cloth.vertex_count; v++) paint[v] = worn.cloth.positions[v].y < 1.09f;
        if (variant & 2)
            worn.paint = paint;
        else
            worn.body = (lmb_body_desc){.pin_boxes = &upper, .pin_box_count = 1};
        blow_out(&worn, NULL);
        expect_held_above(&worn, 1.09f, 0.95f);
        take_off(&worn);
        free(paint);
    }
}

TEST(pins_are_on_a_bone_that_moves_at_20_metres_a_second_in_any_frame) {
    for (int dense = 0; dense < 2; dense++) {
        outfit worn = dense ? caped(42, 70, 0) : caped(6, 10, 0);
        put_on(&worn, NULL);
        for (int i = 1; i <= 20; i++) {
            worn.joints[0] = turned_about(lmb_v3(4, 0, 0), lmb_v3(0, 1, 0), 5 * STEP * (float)i);
            step(&worn);
            lmb_body_view body = lmb_body_data(worn.world, worn.id);
            for (uint32_t p = 0; p < body.particle_count; p++) {
                lmb_vec3 rest = lmb_rest_shape_data(body.shape)->particles.positions[p];
                lmb_vec3 at = lmb_v3(body.positions[p].x, body.positions[p].y, body.positions[p].z);
                if (body.positions[p].w == 0)
                    expect_near_vec3(lmb_v3_add(body.origin, at), lmb_mat4_point(&worn.joints[0], rest), 1e-4);
            }
            worn.joints[0] = turned_about(lmb_v3(4, 0, 0), lmb_v3(0, 1, 0), 5 * STEP * ((float)i - 0.6f));
            draw(&worn, 0.4f);
            expect_held_above(&worn, 1.499f, i == 20 ? 0.6f : 0);
        }
        take_off(&worn);
    }
}

TEST(a_cape_whose_wearer_falls_ten_metres_and_stops_dead_keeps_its_length) {
    for (int soft = 0; soft < 2; soft++) {
        outfit worn = caped(12, 20, 0);
        worn.body.material = (lmb_soft_material){.softness = soft ? 100 : 1, .air_drag = soft ? LMB_ZERO : 0};
        put_on(&worn, NULL);
        for (int i = 1; i < 150; i++) {
            float time = STEP * (float)i, drop = fminf(9.81f / 2 * time * time, 10);
            worn.joints[0] = moved_by(lmb_v3(0, -drop, 0));
            step(&worn);
            for (uint32_t v = 0; v < worn.cloth.vertex_count; v++) {
                lmb_vec3 pin = {lmb_clamp(worn.drawn[v].x, -0.3f, 0.3f), CAPE_TOP - drop, CAPE_Z};
                expect_between(lmb_v3_length(lmb_v3_sub(worn.drawn[v], pin)), 0,
                               1.05 * (CAPE_TOP - worn.cloth.positions[v].y) + 1e-4);
            }
        }
        take_off(&worn);
    }
}

/* A strip that hangs by its end stretches by density × g × length² ÷ 2E. */
TEST(one_material_sags_alike_on_a_coarse_mesh_a_fine_one_and_a_proxy) {
    static const lmb_bounds top = {{-1, 1.499f, -1}, {1, 2, 1}};
    float sags[3];
    for (int i = 0; i < 3; i++) {
        static const int rows[3] = {10, 25, 70};
        outfit worn = caped(rows[i] * 3 / 5, rows[i], 0);
        worn.body = (lmb_body_desc){.material = {.density = 400, .young_modulus = 2e5f, .damping_ratio = 1},
                                    .pin_boxes = &top,
                                    .pin_box_count = 1};
        put_on(&worn, NULL);
        run(&worn, 120);
        sags[i] = CAPE_HEM - hem(&worn).y;
        take_off(&worn);
    }
    expect_near(sags[1], 400 * 9.81 / (2 * 2e5), 0.002);
    expect_near(sags[0], sags[1], 0.1 * sags[1]);
    expect_near(sags[2], sags[1], 0.1 * sags[1]);
}

/* The air pushes a plate along its normal, which lifts it as well as drags it: ½ρCv² cos θ = weight × sin θ. */
TEST(wind_lifts_a_cape_to_the_angle_at_which_it_bears_the_weight) {
    for (int speed = 2; speed <= 4; speed += 2) {
        outfit worn = caped(6, 10, 0);
        worn.settings.wind = lmb_v3(0, 0, (float)-speed);
        put_on(&worn, NULL);
        run(&worn, 300);
        expect_near(trailing_degrees(&worn), atan(0.5 * 1.2 * 1.2 * speed * speed / (0.4 * 9.81)) * 180 / LMB_PI, 6);
        lmb_vec3 along = lmb_v3_unit(lmb_v3_sub(worn.drawn[3], worn.drawn[10]));
        expect_near(lmb_v3_dot(worn.normals[3], along), 0, 0.1);
        expect(worn.normals[3].y > 0.3f);
        take_off(&worn);
    }
}

TEST(no_vertex_passes_its_maximum_distance_or_its_backstop) {
    outfit worn = caped(6, 10, 0);
    float paint[77];
    for (uint32_t v = 0; v < 77; v++) paint[v] = CAPE_TOP - worn.cloth.positions[v].y;
    worn.paint = paint;
    worn.skin.max_distance = 0.2f;
    blow_out(&worn, NULL);
    for (uint32_t v = 0; v < 77; v++) expect_between(strayed(&worn, v), 0, 0.2 * paint[v] + 1e-4);
    expect_near(strayed(&worn, 3), 0.2, 0.001);
    take_off(&worn);

    for (int stopped = 0; stopped < 2; stopped++) {
        worn = caped(6, 10, 0);
        worn.skin.backstop = stopped ? 0.03f : 0;
        worn.settings.wind = lmb_v3(0, 0, 4);
        put_on(&worn, NULL);
        run(&worn, 90);
        expect_between(hem(&worn).z - CAPE_Z, stopped ? 0.02 : 0.1, stopped ? 0.035 : 1);
        take_off(&worn);
    }
}

static void expect_to_trail_in_one_piece(outfit *worn) {
    blow_out(worn, NULL);
    expect_between(lmb_body_data(worn->world, worn->id).particle_count, 20, 600);
    expect_between(trailing_degrees(worn), 50, 90);
    expect_held_above(worn, 1.499f, 1.3f);
    /* Whatever was close together at rest still is, below the crease: the sides of a shell, and the pieces. */
    for (uint32_t a = 0; a < worn->cloth.vertex_count; a += 7)
        for (uint32_t b = 0; b < worn->cloth.vertex_count; b++) {
            float apart = lmb_v3_length(lmb_v3_sub(worn->cloth.positions[a], worn->cloth.positions[b]));
            if (apart < 0.045f && worn->cloth.positions[a].y < 1.3f)
                expect_near(lmb_v3_length(lmb_v3_sub(worn->drawn[a], worn->drawn[b])), apart, 0.015);
        }
    take_off(worn);
}

TEST(a_dense_cape_rides_on_a_coarse_proxy) {
    outfit worn = caped(60, 100, 0);
    expect_to_trail_in_one_piece(&worn);
}

TEST(a_closed_shell_moves_as_one_sheet_and_keeps_its_thickness) {
    for (int rows = 6; rows <= 24; rows *= 4) {
        outfit worn = caped(0, rows, 0.03f);
        expect_to_trail_in_one_piece(&worn);
    }
}

TEST(a_lining_a_loose_trim_and_a_button_go_with_the_cape) {
    outfit worn = caped(6, 10, 0);
    soup_add_sheet(&worn.cloth, lmb_v3(0, 1, CAPE_Z - 0.004f), lmb_v3(0.6f, 0, 0), lmb_v3(0, 1, 0), 6, 10);
    soup_add_sheet(&worn.cloth, lmb_v3(0, 0.448f, CAPE_Z), lmb_v3(-0.6f, 0, 0), lmb_v3(0, 0.1f, 0), 6, 1);
    soup_add_box(&worn.cloth, lmb_v3(0.05f, 0.75f, CAPE_Z - 0.015f), lmb_v3(0.02f, 0.02f, 0.02f), 1);
    expect_to_trail_in_one_piece(&worn);
}

TEST(cloth_that_starts_inside_its_wearer_eases_out) {
    outfit worn = caped(12, 20, 0);
    soup_add_uv_sphere(&worn.wearer[1], lmb_v3(0, 0.8f, -0.05f), 0.2f, 10);
    put_on(&worn, NULL);
    step(&worn);
    expect_between(deepest(&worn), 0.06, 0.08);
    for (int i = 0; i < 60; i++) {
        step(&worn);
        lmb_body_view body = lmb_body_data(worn.world, worn.id);
        for (const lmb_vec4 *v = body.velocities; v < body.velocities + body.particle_count; v++)
            expect_between(lmb_v3_length(lmb_v3(v->x, v->y, v->z)), 0, 2);
    }
    expect_between(deepest(&worn), 0, 0.001);
    take_off(&worn);
}

TEST(a_wearer_that_is_flipped_wears_the_mirror_image) {
    for (int c = 0; c < 2; c++) {
        outfit pair[2];
        for (int i = 0; i < 2; i++) {
            pair[i] = c ? caped(6, 10, 0.02f) : skirted();
            pair[i].settings.gravity = lmb_v3(0, -9, -4);
            pair[i].body.material.air_drag = LMB_ZERO;
            put_on(&pair[i], NULL);
            if (i) run(&pair[i], 5); /* It starts again when it is flipped. */
            for (int j = 0; j < WEARER_PARTS; j++) pair[i].joints[j].m[0] = i ? -1 : 1;
            run(&pair[i], 30);
        }
        for (uint32_t v = 0; v < pair[0].cloth.vertex_count; v++)
            expect_near_vec3(pair[1].drawn[v], lmb_v3(-pair[0].drawn[v].x, pair[0].drawn[v].y, pair[0].drawn[v].z),
                             0.003);
        for (int i = 0; i < 2; i++) take_off(&pair[i]);
    }
}

TEST(legs_that_kick_stay_under_a_skirt) {
    outfit worn = skirted();
    put_on(&worn, NULL);
    float farthest = 0;
    for (int i = 0; i < 120; i++) {
        /* A right angle in a fifth of a second, each leg in turn. */
        float swing = sinf((float)(LMB_PI / 24) * (float)i), angle = (float)(LMB_PI / 2) * swing * swing;
        worn.joints[1 + i / 24 % 2] = turned_about(lmb_v3(0, 0.9f, 0), lmb_v3(1, 0, 0), i / 48 % 2 ? angle : -angle);
        step(&worn);
        expect_between(deepest(&worn), 0, 0.005);
        for (uint32_t v = 0; v < worn.cloth.vertex_count; v++) farthest = fmaxf(farthest, strayed(&worn, v));
    }
    expect(farthest > 0.3f);
    /* No leg has come through: the hem still goes round both. */
    run(&worn, 60);
    for (int leg = -1; leg <= 1; leg += 2) {
        float turn = 0;
        for (uint32_t v = 0; v < 32; v++) {
            lmb_vec3 a = worn.drawn[v], b = worn.drawn[v + 1];
            a.x -= 0.1f * (float)leg, b.x -= 0.1f * (float)leg;
            turn += atan2f(a.z * b.x - a.x * b.z, a.x * b.x + a.z * b.z);
        }
        expect_near(turn, 2 * LMB_PI, 0.01);
    }
    take_off(&worn);
}

TEST(fitted_guards_hold_all_of_the_wearer_and_little_else) {
    outfit worn = skirted();
    soup_add_box(&worn.wearer[0], lmb_v3(0, 1.5f, 0), lmb_v3(0.5f, 0.5f, 0.3f), 1);
    put_on(&worn, NULL);
    uint32_t count;
    const lmb_guard *guards = lmb_body_guards(worn.world, worn.id, &count);
    expect_between(count, 3, 12);
    for (uint32_t j = 0; j < WEARER_PARTS; j++)
        for (uint32_t v = 0; v < worn.wearer[j].vertex_count; v++) {
            float distance = INFINITY;
            for (const lmb_guard *g = guards; g < guards + count; g++) {
                lmb_quat back = {-g->rotation.x, -g->rotation.y, -g->rotation.z, g->rotation.w};
                lmb_vec3 at = lmb_quat_rotate(back, lmb_v3_sub(worn.wearer[j].positions[v], g->position));
                at = lmb_v3_sub(lmb_v3(fabsf(at.x), fabsf(at.y), fabsf(at.z)), g->half_extents);
                if (g->joint == j)
                    distance = fminf(distance, lmb_v3_length(lmb_v3_max(at, lmb_v3(0, 0, 0))) - g->radius);
            }
            expect_between(distance, -0.07, 1e-5);
        }
    take_off(&worn);
}

TEST(the_callers_guards_replace_the_fitted_ones) {
    outfit worn = caped(12, 20, 0);
    put_on(&worn, NULL);
    lmb_guard ball = {.joint = 3, .position = {0, 0.8f, 0}, .radius = 0.3f};
    expect_error(lmb_body_set_guards(worn.world, worn.id, &ball, 1, &error), &error, LMB_ERROR_ARGUMENT,
                 "guards[0]: it follows joint 3 of 3");
    ball.joint = 1;
    expect_ok(lmb_body_set_guards(worn.world, worn.id, &ball, 1, &error), &error);
    run(&worn, 60);
    float nearest = INFINITY;
    for (uint32_t v = 0; v < worn.cloth.vertex_count; v++)
        nearest = fminf(nearest, lmb_v3_length(lmb_v3_sub(worn.drawn[v], ball.position)));
    expect_near(nearest, 0.3 + lmb_body_data(worn.world, worn.id).material.collision_margin, 0.001);
    take_off(&worn);
}

TEST(a_cape_lies_on_the_worlds_floor) {
    outfit worn = caped(6, 10, 0);
    worn.settings.wind = lmb_v3(0, 0, -1);
    put_on(&worn, NULL);
    expect_ok(lmb_world_add_collider(worn.world, &(lmb_collider_desc){0}, NULL, &error), &error);
    for (int i = 0; i < 120; i++) {
        worn.joints[0] = moved_by(lmb_v3(0, fmaxf(-0.01f * (float)i, -0.75f), 0));
        step(&worn);
        for (uint32_t v = 0; v < worn.cloth.vertex_count; v++) expect(worn.drawn[v].y > 0);
    }
    expect_between(hem(&worn).y, 0, 0.05);
    take_off(&worn);
}

TEST(a_collider_that_pushes_past_the_maximum_distance_does_not_make_it_chatter) {
    outfit worn = caped(6, 10, 0);
    worn.skin.max_distance = 0.02f;
    put_on(&worn, NULL);
    lmb_collider_desc ball = {.shape = LMB_COLLIDER_SPHERE, .position = {0, 0.6f, 0.1f}, .radius = 0.4f};
    expect_ok(lmb_world_add_collider(worn.world, &ball, NULL, &error), &error);
    run(&worn, 60);
    for (int i = 0; i < 30; i++) {
        lmb_vec3 before = hem(&worn);
        step(&worn);
        expect_near_vec3(hem(&worn), before, 0.005);
    }
    take_off(&worn);
}

/* Draws torn cloth that has stayed in its rest pose, and returns the bounds of what was well below the cut. */
static lmb_bounds draw_scrap(const outfit *worn) {
    lmb_tears_view tears = lmb_body_tears(worn->world, worn->id);
    expect(tears.sources && tears.vertex_count > worn->cloth.vertex_count);
    lmb_vec3 *drawn = calloc(tears.vertex_count, sizeof *drawn);
    for (uint32_t v = 0; v < tears.vertex_count; v++) drawn[v] = worn->cloth.positions[tears.sources[v]];
    expect_ok(lmb_body_add_offsets(worn->world, worn->id, 1, &(lmb_vertex_streams){.positions = &drawn->x}, 1, &error),
              &error);
    lmb_bounds scrap = lmb_bounds_empty();
    for (size_t i = 0; i < 3 * (size_t)tears.triangle_count; i++) {
        uint32_t v = tears.triangles[i], next = tears.triangles[i - i % 3 + (i + 1) % 3];
        lmb_vec3 rest = worn->cloth.positions[tears.sources[v]];
        expect_near(lmb_v3_length(lmb_v3_sub(drawn[v], drawn[next])),
                    lmb_v3_length(lmb_v3_sub(rest, worn->cloth.positions[tears.sources[next]])), 0.05);
        if (rest.y < 0.9f) scrap = lmb_bounds_with_point(scrap, drawn[v]);
        if (rest.y > 1.1f) expect_near_vec3(drawn[v], rest, 0.03);
    }
    free(drawn);
    return scrap;
}

TEST(a_piece_that_is_cut_off_falls_and_the_rest_stays_on) {
    static const lmb_blade across = {{{-1, 1.01f, -1}, {1, 1.01f, -1}, {1, 1.01f, 1}, {-1, 1.01f, 1}}};
    for (int dense = 0; dense < 2; dense++) {
        outfit worn = dense ? caped(42, 70, 0) : caped(6, 10, 0);
        worn.skin = (lmb_soft_skin_desc){.max_distance = 0.1f, .backstop = 0.01f};
        put_on(&worn, NULL);
        expect_ok(lmb_body_cut(worn.world, worn.id, &across, &error), &error);
        for (int i = 0; i < 60; i++) expect_ok(lmb_world_step(worn.world, STEP, &error), &error);
        expect_between(draw_scrap(&worn).max.y, -4.2, -1);
        take_off(&worn);
    }
}

TEST(a_cape_moves_alike_kilometres_away_and_through_a_teleport) {
    outfit near = caped(6, 10, 0), far = caped(6, 10, 0);
    far.body.position = lmb_v3(5000, 0, -3000);
    put_on(&near, NULL);
    put_on(&far, NULL);
    for (int i = 0; i < 30; i++) {
        lmb_quat half_turn = {0, 1, 0, 0};
        if (i == 15)
            expect_ok(lmb_body_teleport(far.world, far.id, lmb_v3(-7000, 9, 0), half_turn, false, &error), &error);
        near.joints[0] = far.joints[0] = moved_by(lmb_v3(0, 0, 0.0005f * (float)(i * i)));
        step(&near);
        step(&far);
    }
    expect(strayed(&near, 0) > 0.05f);
    expect_near_vec3(hem(&far), hem(&near), 0.002);
    expect_ok(lmb_body_teleport(far.world, far.id, lmb_v3(1, 2, 3), (lmb_quat){0}, true, &error), &error);
    draw(&far, 0.5f);
    expect_held_above(&far, 0, 0);
    take_off(&near);
    take_off(&far);
}

TEST(any_shape_in_any_poses_stays_finite_and_within_reach) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        uint64_t random = seed;
        outfit worn = caped(1 + (int)seed % 5, 1 + (int)seed * 7 % 13, seed % 3 ? 0 : 0.02f);
        for (uint32_t v = 0; v < worn.cloth.vertex_count && seed % 2; v++)
            worn.cloth.positions[v].z += random_between(&random, -0.1f, 0.1f);
        put_on(&worn, NULL);
        for (int i = 0; i < 30; i++) {
            lmb_vec3 pivot = random_vec3(&random, -0.7f, 0.7f);
            worn.joints[0] = turned_about(pivot, lmb_v3(pivot.y, 1, pivot.x), random_between(&random, -3, 3));
            if (i == 9) worn.joints[0] = (lmb_mat4){{0}};
            step(&worn);
            for (uint32_t v = 0; v < worn.cloth.vertex_count; v++) expect_between(strayed(&worn, v), 0, 4);
        }
        take_off(&worn);
    }
}

static bool wear_a_shell(const lmb_context *context, void *data, lmb_error *failure) {
    (void)data;
    outfit worn = caped(0, 3, 0.02f);
    bool ok = try_on(&worn, context, failure);
    take_off(&worn);
    return ok;
}

TEST(running_out_of_memory_or_a_bad_distance_is_an_error) {
    expect_survives_each_refusal(wear_a_shell, NULL);
    outfit worn = caped(2, 2, 0);
    worn.skin.max_distance = -1;
    expect_error(try_on(&worn, NULL, &error), &error, LMB_ERROR_ARGUMENT, "max_distance");
    take_off(&worn);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cape_that_lies_along_the_whole_back_hangs_from_its_top),
        cmocka_unit_test(cloth_that_meets_nothing_hangs_by_its_top_edge_with_a_warning),
        cmocka_unit_test(paint_or_a_box_chooses_the_pins_of_a_coarse_or_a_dense_cape),
        cmocka_unit_test(pins_are_on_a_bone_that_moves_at_20_metres_a_second_in_any_frame),
        cmocka_unit_test(a_cape_whose_wearer_falls_ten_metres_and_stops_dead_keeps_its_length),
        cmocka_unit_test(one_material_sags_alike_on_a_coarse_mesh_a_fine_one_and_a_proxy),
        cmocka_unit_test(wind_lifts_a_cape_to_the_angle_at_which_it_bears_the_weight),
        cmocka_unit_test(no_vertex_passes_its_maximum_distance_or_its_backstop),
        cmocka_unit_test(a_dense_cape_rides_on_a_coarse_proxy),
        cmocka_unit_test(a_closed_shell_moves_as_one_sheet_and_keeps_its_thickness),
        cmocka_unit_test(a_lining_a_loose_trim_and_a_button_go_with_the_cape),
        cmocka_unit_test(cloth_that_starts_inside_its_wearer_eases_out),
        cmocka_unit_test(a_wearer_that_is_flipped_wears_the_mirror_image),
        cmocka_unit_test(legs_that_kick_stay_under_a_skirt),
        cmocka_unit_test(fitted_guards_hold_all_of_the_wearer_and_little_else),
        cmocka_unit_test(the_callers_guards_replace_the_fitted_ones),
        cmocka_unit_test(a_cape_lies_on_the_worlds_floor),
        cmocka_unit_test(a_collider_that_pushes_past_the_maximum_distance_does_not_make_it_chatter),
        cmocka_unit_test(a_piece_that_is_cut_off_falls_and_the_rest_stays_on),
        cmocka_unit_test(a_cape_moves_alike_kilometres_away_and_through_a_teleport),
        cmocka_unit_test(any_shape_in_any_poses_stays_finite_and_within_reach),
        cmocka_unit_test(running_out_of_memory_or_a_bad_distance_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
