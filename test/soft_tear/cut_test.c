#include "support/random.h"
#include "support/watch.h"
#include "torn.h"

#include <stdlib.h>

static const lmb_bounds TOP = {{-1, 0.5f, -1}, {1, 0.5f, 1}};

static rig hang(const soup *sheet, const lmb_context *context, lmb_vec3 position) {
    return rig_start(
        &(rig_desc){.world.context = context,
                    .surface = sheet,
                    .kind = LMB_SOFT_CLOTH,
                    .body = {.position = position, .material.mass = 0.5f, .pin_boxes = &TOP, .pin_box_count = 1}});
}

TEST(a_sheet_cut_in_two_keeps_its_mass_and_faces_and_the_lower_half_falls) {
    soup sheet = upright_sheet(16);
    for (int far = 0; far <= 3000; far += 3000) {
        rig r = hang(&sheet, NULL, lmb_v3((float)far, 0, 0));
        double mass = free_mass(&r);
        expect(lmb_body_tears(r.world, r.body).revision == 0 && !lmb_body_tears(r.world, r.body).sources);
        cut(&r, stroke((float)far - 1, 0.01f, (float)far + 1, 0.01f));
        expect(lmb_body_tears(r.world, r.body).revision == 1 && r.count == sheet.vertex_count + 17);
        expect_faces_kept(&r, &sheet);
        expect_near(free_mass(&r), mass, 1e-6);
        expect(count_pieces(&r, 256) == 2);
        run_torn(&r, 20);
        lmb_tears_view tears = lmb_body_tears(r.world, r.body);
        for (size_t t = 0; t < tears.triangle_count; t++) {
            const uint32_t *c = sheet.triangles + 3 * t;
            bool upper = sheet.positions[c[0]].y + sheet.positions[c[1]].y + sheet.positions[c[2]].y > 0;
            for (size_t k = 0; k < 3; k++)
                expect_near(sheet.positions[c[k]].y - r.at[tears.triangles[3 * t + k]].y, upper ? 0 : GRAVITY / 18,
                            0.05);
        }
        rig_finish(&r);
    }
    soup_free(&sheet);
}

TEST(each_lip_is_shaded_by_its_own_faces) {
    soup sheet = upright_sheet(8);
    rig r = rig_start(&(rig_desc){.surface = &sheet, .kind = LMB_SOFT_CLOTH});
    cut(&r, stroke(-1, 0, 1, 0));
    lmb_tears_view tears = lmb_body_tears(r.world, r.body);
    const lmb_rest_shape_view *shape = lmb_rest_shape_data(lmb_body_data(r.world, r.body).shape);
    lmb_vec3 folded[90] = {{0, 0, 0}}, normals[90] = {{0, 0, 0}};
    expect(r.count == 90 && shape->particles.particle_count == 90);
    for (size_t c = 0; c < 3 * (size_t)tears.triangle_count; c++) {
        const uint32_t *face = sheet.triangles + c - c % 3;
        bool upper = sheet.positions[face[0]].y + sheet.positions[face[1]].y + sheet.positions[face[2]].y > 0;
        lmb_vec3 at = sheet.positions[sheet.triangles[c]];
        folded[shape->embedding[tears.triangles[c]].particles[0]] = upper ? at : lmb_v3(at.x, 0, at.y);
        normals[tears.triangles[c]] = upper ? lmb_v3(0, 0, 1) : lmb_v3(0, -1, 0);
    }
    expect_ok(lmb_body_set_particles(r.world, r.body, folded, NULL, &error), &error);
    run_torn(&r, 0);
    for (uint32_t v = 0; v < r.count; v++) {
        expect_near_vec3(r.normals[v], normals[v], 1e-5);
        expect_near(r.tangents[v].x, 1, 1e-5);
    }
    rig_finish(&r);
    soup_free(&sheet);
}

TEST(a_miss_changes_nothing_and_a_short_stroke_leaves_a_slit) {
    soup sheet = upright_sheet(16);
    rig r = hang(&sheet, NULL, lmb_v3(0, 0, 0));
    cut(&r, stroke(0.6f, 0, 2, 0));
    cut(&r, (lmb_blade){0});
    expect(lmb_body_tears(r.world, r.body).revision == 0);
    cut(&r, stroke(-0.25f, 0, 0.25f, 0));
    expect(r.count == sheet.vertex_count + 7 && count_pieces(&r, 1) == 1);
    rig_finish(&r);
    soup_free(&sheet);
}

TEST(short_strokes_that_join_up_cut_right_through) {
    soup sheet = upright_sheet(20);
    for (uint64_t seed = 1; seed <= 10; seed++) {
        rig r = hang(&sheet, NULL, lmb_v3(0, 0, 0));
        uint64_t bits = seed;
        float y = 0;
        for (int i = -18; i < 18; i++) {
            float next = y + random_between(&bits, -0.03f, 0.03f);
            cut(&r, stroke((float)i * 0.03f, y, (float)(i + 1) * 0.03f, next));
            y = next;
        }
        expect(count_pieces(&r, 50) == 2);
        rig_finish(&r);
    }
    soup_free(&sheet);
}

TEST(random_cuts_keep_a_seamed_surface_as_it_was_at_rest) {
    soup ball = sphere_soup(0.5f, 10);
    soup_add_box(&ball, lmb_v3(0, 0.8f, 0), lmb_v3(0.4f, 0.4f, 0.4f), 2);
    soup_add_vertex(&ball, lmb_v3(0.6f, 0.1f, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), 0, 0);
    for (uint64_t seed = 1; seed <= 10; seed++) {
        rig r = rig_start(
            &(rig_desc){.surface = &ball, .kind = seed % 2 ? LMB_SOFT_CLOTH : LMB_SOFT_BALLOON, .floor = true});
        double mass = free_mass(&r);
        for (uint64_t i = 0, bits = seed; i < 12; i++) {
            lmb_blade blade;
            for (int c = 0; c < 3; c++) blade.corners[3] = blade.corners[c] = random_vec3(&bits, -1.5f, 1.5f);
            cut(&r, blade);
        }
        const uint32_t *sources = lmb_body_tears(r.world, r.body).sources;
        expect(sources);
        expect_faces_kept(&r, &ball);
        expect_near(free_mass(&r), mass, 1e-5 * mass);
        for (uint32_t v = 0; v < r.count; v++) {
            expect_near_vec3(r.at[v], ball.positions[sources[v]], 1e-5);
            expect_near_vec3(r.normals[v], ball.normals[sources[v]], 1e-4);
        }
        run_torn(&r, 30);
        expect_between(lmb_bounds_size(rig_bounds(&r)), 0.5, 6);
        rig_finish(&r);
    }
    soup_free(&ball);
}

TEST(the_callers_own_cloth_parts_with_its_shear_and_bending_springs) {
    enum { SIDE = 7 };
    static const int reach[][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {2, 0}, {0, 2}, {0, 4}};
    soup sheet = upright_sheet(SIDE - 1);
    uint32_t edges[SIDE * SIDE * 7][2], count = 0;
    float masses[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        masses[i] = 0.01f * (float)(1 + i % 3);
        for (int k = 0; k < 7; k++) {
            int x = i % SIDE + reach[k][0], y = i / SIDE + reach[k][1];
            if (x >= 0 && x < SIDE && y < SIDE)
                edges[count][0] = (uint32_t)i, edges[count++][1] = (uint32_t)(y * SIDE + x);
        }
    }
    rig r = rig_start(&(rig_desc){.particles = {.positions = sheet.positions,
                                                .masses = masses,
                                                .particle_count = sheet.vertex_count,
                                                .edges = *edges,
                                                .edge_count = count,
                                                .triangles = sheet.triangles,
                                                .triangle_count = sheet.triangle_count},
                                  .body = {.pin_boxes = &TOP, .pin_box_count = 1}});
    double mass = free_mass(&r);
    cut(&r, stroke(-1, 0, 1, 0));
    expect(r.count == SIDE * SIDE + SIDE && lmb_body_data(r.world, r.body).particle_count == r.count);
    expect_faces_kept(&r, &sheet);
    expect_near(free_mass(&r), mass, 1e-6);
    run_torn(&r, 20);
    expect_near(rig_bounds(&r).min.y, -0.5 - GRAVITY / 18, 0.05);
    rig_finish(&r);
    soup_free(&sheet);
}

TEST(a_cut_balloon_collapses_and_a_restore_fills_it_again) {
    soup ball = sphere_soup(0.5f, 12);
    rig r = rig_start(&(rig_desc){.surface = &ball,
                                  .kind = LMB_SOFT_BALLOON,
                                  .floor = true,
                                  .body = {.position.y = 0.5f, .material.bend_stiffness = LMB_ZERO}});
    size_t size;
    void *whole = save_world(r.world, &size);
    run_torn(&r, 60);
    uint64_t uncut = lmb_world_hash(r.world);
    expect(rig_bounds(&r).max.y > 0.9f);
    cut(&r, stroke(0, 0.3f, 0, 2));
    run_torn(&r, 120);
    expect(lmb_body_data(r.world, r.body).material.pressure == LMB_ZERO && rig_bounds(&r).max.y < 0.5f);
    expect_ok(lmb_world_restore(r.world, whole, size, &error), &error);
    run_torn(&r, 60);
    expect(lmb_world_hash(r.world) == uncut && r.count == ball.vertex_count);
    free(whole);
    rig_finish(&r);
    soup_free(&ball);
}

TEST(bad_cuts_are_refused_by_name) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 1);
    rig r = rig_start(&(rig_desc){.surface = &cube, .kind = LMB_SOFT_JELLY, .cell_size = 0.5f});
    lmb_blade blade = stroke(-1, 0, 1, 0);
    expect_error(lmb_body_cut(r.world, r.body, &blade, &error), &error, LMB_ERROR_ARGUMENT, "jelly cannot be cut");
    expect_error(lmb_body_cut(r.world, r.body, NULL, &error), &error, LMB_ERROR_ARGUMENT, "blade");
    expect_error(lmb_body_cut(r.world, (lmb_body_id){0}, &blade, &error), &error, LMB_ERROR_ARGUMENT, "stale");
    blade.corners[2].x = NAN;
    expect_error(lmb_body_cut(r.world, r.body, &blade, &error), &error, LMB_ERROR_ARGUMENT, "corner");
    expect(lmb_body_tears(r.world, (lmb_body_id){0}).vertex_count == 0);
    rig_finish(&r);
    soup_free(&cube);
}

TEST(a_cut_past_the_limit_or_without_memory_changes_nothing) {
    soup sheet = upright_sheet(6);
    lmb_blade blade = stroke(-1, 0, 1, 0);
    watch watched;
    watch_start(&watched, &(lmb_context_desc){.limits.particles = 58});
    rig r = hang(&sheet, watched.context, lmb_v3(0, 0, 0));
    uint64_t hash = lmb_world_hash(r.world);
    for (size_t n = 1; watched.refuse_at = watched.allocations + n, !lmb_body_cut(r.world, r.body, &blade, &error); n++)
        expect(error.code == LMB_ERROR_MEMORY && lmb_world_hash(r.world) == hash);
    watched.refuse_at = 0;
    blade = stroke(0, -1, 0, 1);
    expect_error(lmb_body_cut(r.world, r.body, &blade, &error), &error, LMB_ERROR_LIMIT, "limit of 58");
    run_torn(&r, 1);
    expect(r.count == 56 && count_pieces(&r, 1) == 2);
    rig_finish(&r);
    watch_finish(&watched);
    soup_free(&sheet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_cut_in_two_keeps_its_mass_and_faces_and_the_lower_half_falls),
        cmocka_unit_test(each_lip_is_shaded_by_its_own_faces),
        cmocka_unit_test(a_miss_changes_nothing_and_a_short_stroke_leaves_a_slit),
        cmocka_unit_test(short_strokes_that_join_up_cut_right_through),
        cmocka_unit_test(random_cuts_keep_a_seamed_surface_as_it_was_at_rest),
        cmocka_unit_test(the_callers_own_cloth_parts_with_its_shear_and_bending_springs),
        cmocka_unit_test(a_cut_balloon_collapses_and_a_restore_fills_it_again),
        cmocka_unit_test(bad_cuts_are_refused_by_name),
        cmocka_unit_test(a_cut_past_the_limit_or_without_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
