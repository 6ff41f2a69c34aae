/* What every kind of body must do alike. */
#include "soft/rig.h"
#include "support/watch.h"

static const rig_desc KINDS[] = {{.kind = LMB_SOFT_JELLY, .cell_size = 0.3f},
                                 {.kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_PAIRS},
                                 {.kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_EDGES},
                                 {.kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_EDGES, .planar = true},
                                 {.kind = LMB_SOFT_CLOTH},
                                 {.kind = LMB_SOFT_BALLOON},
                                 {.kind = LMB_SOFT_POKE},
                                 {.kind = LMB_SOFT_FLUID, .droplet_count = 12},
                                 {.kind = LMB_SOFT_RIG}};
enum { KIND_COUNT = sizeof KINDS / sizeof *KINDS };

static const lmb_vec3 PLACE = {1, 0.6f, 2};

static soup surface_for(const rig_desc *kind) {
    soup s = {0};
    if (kind->planar)
        soup_add_sheet(&s, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), 2, 2);
    else
        soup_add_box(&s, lmb_v3(0, 0, 0), lmb_v3(1, 0.8f, 0.6f), 2);
    return s;
}

/* Poked, so that it has a pose and a velocity of its own. */
static rig start(size_t kind, lmb_world_desc world, bool floor) {
    rig_desc desc = KINDS[kind];
    soup surface = surface_for(&desc);
    desc.surface = &surface, desc.world = world, desc.floor = floor, desc.body.position = PLACE;
    rig r = rig_start(&desc);
    expect(lmb_body_poke(r.world, r.body, lmb_v3_add(PLACE, lmb_v3(0.4f, 0.3f, 0)), 0.6f, lmb_v3(-1, -0.5f, 0), NULL));
    soup_free(&surface);
    return r;
}

TEST(writing_the_settings_every_frame_changes_no_bit) {
    for (size_t c = 0; c < (size_t)2 * KIND_COUNT; c++) {
        lmb_world_desc settings = {.wind = {2, 0, 1}};
        rig left = start(c / 2, settings, true), written = start(c / 2, settings, true);
        for (int i = 0; i < 60; i++) {
            bool read_back = c % 2;
            lmb_world_desc world = read_back ? lmb_world_settings(written.world) : settings;
            lmb_soft_material material =
                read_back ? lmb_body_data(written.world, written.body).material : (lmb_soft_material){0};
            expect(lmb_world_set_settings(written.world, &world, NULL));
            expect(lmb_body_set_material(written.world, written.body, &material, NULL));
            rig_run(&left, STEP);
            rig_run(&written, STEP);
            expect_that(lmb_world_hash(left.world) == lmb_world_hash(written.world), "case %zu, step %d", c, i);
        }
        rig_finish(&left);
        rig_finish(&written);
    }
}

TEST(a_wind_that_is_ramped_makes_nothing_jump) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        rig r = start(kind, (lmb_world_desc){.disable_gravity = true}, false);
        rig_run(&r, 2);
        for (int i = 0; i < 60; i++) {
            float before = r.last_move;
            expect(lmb_world_set_settings(r.world, &(lmb_world_desc){.disable_gravity = true, .wind.x = (float)i / 20},
                                          NULL));
            rig_run(&r, STEP);
            expect_near(r.last_move, before, 0.003);
        }
        rig_finish(&r);
    }
}

static const lmb_vec3 FAR_PLACE = {101, 0.6f, 2};
static const lmb_quat HALF_TURN = {0, 1, 0, 0};

static void expect_carried(const rig *moved, const rig *stayed, double tolerance) {
    lmb_body_view a = lmb_body_data(moved->world, moved->body), b = lmb_body_data(stayed->world, stayed->body);
    for (uint32_t v = 0; v < moved->count; v++)
        expect_near_vec3(lmb_v3_sub(moved->at[v], FAR_PLACE),
                         lmb_quat_rotate(HALF_TURN, lmb_v3_sub(stayed->at[v], PLACE)), tolerance);
    for (uint32_t i = 0; i < a.particle_count; i++)
        expect_near_vec3(lmb_v3(-a.velocities[i].x, a.velocities[i].y, -a.velocities[i].z),
                         lmb_v3(b.velocities[i].x, b.velocities[i].y, b.velocities[i].z), 60 * tolerance);
    expect_near(moved->last_move, stayed->last_move, tolerance);
}

TEST(a_teleport_keeps_the_local_pose_and_velocity) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        rig stayed = start(kind, (lmb_world_desc){0}, false), moved = start(kind, (lmb_world_desc){0}, false);
        rig_run(&stayed, 5 * STEP);
        rig_run(&moved, 5 * STEP);
        expect(moved.last_move > 0);
        expect(lmb_body_teleport(moved.world, moved.body, FAR_PLACE, HALF_TURN, false, NULL));
        rig_run(&moved, 0);
        expect_carried(&moved, &stayed, 2e-5);
        rig_run(&stayed, 10 * STEP);
        rig_run(&moved, 10 * STEP);
        expect_carried(&moved, &stayed, 1e-3);
        rig_finish(&stayed);
        rig_finish(&moved);
    }
}

TEST(a_teleport_that_resets_is_as_good_as_a_new_body) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        rig r = start(kind, (lmb_world_desc){0}, true);
        rig_run(&r, 0.5);
        expect(lmb_body_grab(r.world, r.body, r.at[0], 1, NULL));
        expect(lmb_body_teleport(r.world, r.body, FAR_PLACE, HALF_TURN, true, NULL));
        rig_desc desc = KINDS[kind];
        soup surface = surface_for(&desc);
        desc.surface = &surface, desc.floor = true, desc.body.position = FAR_PLACE, desc.body.rotation = HALF_TURN;
        rig fresh = rig_start(&desc);
        for (int steps = 0; steps <= 20; steps += 20) {
            rig_run(&r, steps * STEP);
            rig_run(&fresh, steps * STEP);
            for (uint32_t v = 0; v < r.count; v++) expect_near_vec3(r.at[v], fresh.at[v], 2e-5);
            expect_near(r.last_move, fresh.last_move, 1e-6);
        }
        rig_finish(&r);
        rig_finish(&fresh);
        soup_free(&surface);
    }
}

TEST(no_step_or_teleport_allocates) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        watch watched;
        watch_start(&watched, NULL);
        rig r = start(kind, (lmb_world_desc){.context = watched.context}, true);
        size_t before = watched.allocations;
        expect(lmb_body_teleport(r.world, r.body, lmb_v3(0, 0.38f, 0), HALF_TURN, false, NULL));
        rig_run(&r, 0.3);
        expect(watched.allocations == before);
        rig_finish(&r);
        watch_finish(&watched);
    }
}

static bool make_body(const lmb_context *context, void *data, lmb_error *error) {
    rig_desc desc = *(const rig_desc *)data;
    soup surface = surface_for(&desc);
    desc.surface = &surface, desc.world.context = context;
    lmb_rest_shape *shape = make_shape(&desc, error);
    lmb_world *world = shape ? lmb_world_create(&desc.world, error) : NULL;
    bool made = world && lmb_world_add_body(world, &(lmb_body_desc){.shape = shape}, NULL, error);
    lmb_world_destroy(world);
    lmb_rest_shape_unref(shape);
    soup_free(&surface);
    return made;
}

TEST(running_out_of_memory_is_an_error_and_leaks_nothing) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++) expect_survives_each_refusal(make_body, (void *)&KINDS[kind]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_the_settings_every_frame_changes_no_bit),
        cmocka_unit_test(a_wind_that_is_ramped_makes_nothing_jump),
        cmocka_unit_test(a_teleport_keeps_the_local_pose_and_velocity),
        cmocka_unit_test(a_teleport_that_resets_is_as_good_as_a_new_body),
        cmocka_unit_test(no_step_or_teleport_allocates),
        cmocka_unit_test(running_out_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
