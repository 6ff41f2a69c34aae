#include "support/watch.h"
#include "torn.h"

#include <stdlib.h>
#include <string.h>

#define PULL 0.002f

static bool tears_when_scaled(const soup *sheet, float scale) {
    rig r = start_rack(sheet, NULL, 0.1f);
    lmb_vec3 *positions = calloc(sheet->vertex_count, sizeof *positions);
    expect(positions);
    for (uint32_t v = 0; v < sheet->vertex_count; v++) positions[v] = lmb_v3_scale(sheet->positions[v], scale);
    expect_ok(lmb_body_set_particles(r.world, r.body, positions, NULL, &error), &error);
    expect_ok(lmb_world_step(r.world, 1e-5f, &error), &error);
    bool torn = lmb_body_tears(r.world, r.body).revision;
    free(positions);
    rig_finish(&r);
    return torn;
}

TEST(evenly_stretched_cloth_tears_at_its_limit) {
    for (int divisions = 4; divisions <= 64; divisions *= 4) {
        soup sheet = upright_sheet(divisions);
        expect(!tears_when_scaled(&sheet, 1.098f) && tears_when_scaled(&sheet, 1.102f));
        soup_free(&sheet);
    }
}

/* The clamps' corners are stretched more than the middle, so it goes early. */
TEST(pulled_cloth_tears_in_two_at_the_same_pull_at_any_resolution) {
    double coarsest = 0;
    for (int divisions = 8; divisions <= 32; divisions *= 2) {
        soup sheet = upright_sheet(divisions);
        rig r = start_rack(&sheet, NULL, 0.1f);
        double mass = free_mass(&r), strain = 0;
        for (; r.count == sheet.vertex_count && strain < 1; strain += PULL / 2) pull_rack(&r, PULL / 2);
        if (divisions == 8) coarsest = strain;
        expect_between(strain, 0.03, 0.1);
        expect_near(strain, coarsest, 0.2 * coarsest);
        for (int i = 0; i < 60; i++) pull_rack(&r, PULL);
        expect_that(count_pieces(&r, 1) == 2, "%u pieces", count_pieces(&r, 1));
        expect_between(r.count - sheet.vertex_count, divisions, 3 * divisions);
        expect_faces_kept(&r, &sheet);
        expect_near(free_mass(&r), mass, 1e-5 * mass);
        rig_finish(&r);
        soup_free(&sheet);
    }
}

TEST(a_nick_runs_on_across_the_pull) {
    soup sheet = upright_sheet(24);
    rig r = start_rack(&sheet, NULL, 0.1f);
    cut(&r, stroke(0, 1, 0, 0.25f));
    for (int i = 0; i < 60; i++) pull_rack(&r, PULL);
    expect(count_pieces(&r, sheet.triangle_count / 3) == 2);
    lmb_tears_view tears = lmb_body_tears(r.world, r.body);
    for (uint32_t v = sheet.vertex_count; v < r.count; v++) expect_near(sheet.positions[tears.sources[v]].x, 0, 0.15);
    rig_finish(&r);
    soup_free(&sheet);
}

TEST(cloth_within_its_limit_moves_as_any_other_and_allocates_nothing) {
    soup sheet = upright_sheet(12);
    watch watched;
    watch_start(&watched, NULL);
    rig r = start_rack(&sheet, watched.context, 0.2f), plain = start_rack(&sheet, NULL, 0);
    size_t allocations = 0;
    for (int i = 0; i < 40; i++) {
        pull_rack(&r, PULL);
        pull_rack(&plain, PULL);
        if (!i) allocations = watched.allocations;
    }
    expect(watched.allocations == allocations && lmb_world_hash(r.world) == lmb_world_hash(plain.world));
    for (int i = 0; i < 150; i++) pull_rack(&r, PULL);
    allocations = watched.allocations;
    run_torn(&r, 30);
    expect(r.count > sheet.vertex_count && watched.allocations == allocations);
    rig_finish(&r);
    rig_finish(&plain);
    watch_finish(&watched);
    soup_free(&sheet);
}

TEST(a_tear_waits_for_memory) {
    soup sheet = upright_sheet(8);
    watch watched;
    watch_start(&watched, NULL);
    rig r = start_rack(&sheet, watched.context, 0.05f);
    pull_rack(&r, 0);
    for (int i = 0; i < 50; i++) {
        watched.refuse_at = watched.allocations + 1 + (size_t)i % 4;
        pull_rack(&r, PULL);
    }
    expect(r.count == sheet.vertex_count);
    watched.refuse_at = 0;
    run_torn(&r, 10);
    expect(count_pieces(&r, 1) == 2);
    rig_finish(&r);
    watch_finish(&watched);
    soup_free(&sheet);
}

TEST(a_hand_rips_a_piece_off_and_keeps_hold_of_it) {
    soup sheet = upright_sheet(16);
    lmb_bounds top = {{-1, 0.5f, -1}, {1, 0.5f, 1}};
    rig r = rig_start(&(rig_desc){
        .surface = &sheet,
        .kind = LMB_SOFT_CLOTH,
        .body = {.material = {.softness = 4, .tear_strain = 0.08f}, .pin_boxes = &top, .pin_box_count = 1}});
    expect_ok(lmb_body_grab(r.world, r.body, lmb_v3(-0.5f, -0.5f, 0), 0.1f, &error), &error);
    expect_ok(lmb_body_drag(r.world, r.body, lmb_v3(-2, -2, 0), &error), &error);
    run_torn(&r, 180);
    expect_between(count_pieces(&r, 1), 2, 5);
    expect_near_vec3(r.at[0], lmb_v3(-2, -2, 0), 0.3);
    rig_finish(&r);
    soup_free(&sheet);
}

static void expect_state(const rig *r, const void *bytes, size_t size) {
    size_t own_size;
    void *own = save_world(r->world, &own_size);
    expect(own_size == size && !memcmp(own, bytes, size));
    free(own);
}

TEST(snapshots_restore_to_fewer_tears_and_to_more) {
    enum { STAGES = 4 };
    soup sheet = upright_sheet(12);
    watch watched;
    watch_start(&watched, NULL);
    rig r = start_rack(&sheet, NULL, 0.1f), twin = start_rack(&sheet, watched.context, 0.1f);
    void *saved[STAGES];
    size_t sizes[STAGES];
    uint64_t shown[STAGES];
    for (int s = 0; s < STAGES; s++) {
        if (s == 1) cut(&r, stroke(0, 1, 0, 0.3f));
        saved[s] = save_world(r.world, &sizes[s]);
        for (int i = 0; i < 25; i++) pull_rack(&r, PULL);
        shown[s] = hash_bytes(lmb_world_hash(r.world), r.local, 3 * sizeof(lmb_vec3) * r.count);
    }
    expect(count_pieces(&r, 1) == 2);
    for (const char *order = "31203"; *order; order++) {
        int s = *order - '0';
        size_t size;
        void *before = save_world(twin.world, &size);
        for (size_t n = 1;
             watched.refuse_at = watched.allocations + n, !lmb_world_restore(twin.world, saved[s], sizes[s], &error);
             n++) {
            expect(error.code == LMB_ERROR_MEMORY);
            expect_state(&twin, before, size);
        }
        watched.refuse_at = 0;
        free(before);
        expect_state(&twin, saved[s], sizes[s]);
        for (int i = 0; i < 25; i++) pull_rack(&twin, PULL);
        expect(hash_bytes(lmb_world_hash(twin.world), twin.local, 3 * sizeof(lmb_vec3) * twin.count) == shown[s]);
    }
    for (int s = 0; s < STAGES; s++) free(saved[s]);
    rig_finish(&r);
    rig_finish(&twin);
    watch_finish(&watched);
    soup_free(&sheet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evenly_stretched_cloth_tears_at_its_limit),
        cmocka_unit_test(pulled_cloth_tears_in_two_at_the_same_pull_at_any_resolution),
        cmocka_unit_test(a_nick_runs_on_across_the_pull),
        cmocka_unit_test(cloth_within_its_limit_moves_as_any_other_and_allocates_nothing),
        cmocka_unit_test(a_tear_waits_for_memory),
        cmocka_unit_test(a_hand_rips_a_piece_off_and_keeps_hold_of_it),
        cmocka_unit_test(snapshots_restore_to_fewer_tears_and_to_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
