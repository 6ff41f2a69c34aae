/* Materials against the textbook. */
#include "soft/rig.h"
#include "support/watch.h"

#include <stdlib.h>
#include <string.h>

static lmb_bounds slab_x(float x) { return (lmb_bounds){{x, -9, -9}, {x, 9, 9}}; }
static lmb_bounds slab_y(float y) { return (lmb_bounds){{-9, y, -9}, {9, y, 9}}; }

static float hanging_bar_extension(float cell_size, float poisson_ratio) {
    soup bar = box_soup(lmb_v3(0.1f, 1, 0.1f), 1);
    lmb_bounds top = slab_y(0.5f);
    rig r = rig_start(&(rig_desc){
        .surface = &bar,
        .kind = LMB_SOFT_JELLY,
        .cell_size = cell_size,
        .body = {
            .material = {.density = 1000, .young_modulus = 1e6f, .poisson_ratio = poisson_ratio, .damping_ratio = 1},
            .pin_boxes = &top,
            .pin_box_count = 1}});
    rig_run(&r, 2);
    float extension = -rig_mean_shift(&r, &bar, slab_y(-0.5f)).y;
    rig_finish(&r);
    soup_free(&bar);
    return extension;
}

/* ρ g L² / 2 E */
#define BAR_EXTENSION (1000 * GRAVITY / (2 * 1e6))

TEST(a_hanging_bar_lengthens_as_theory_says_at_any_resolution) {
    expect_near(hanging_bar_extension(0, 0.3f), BAR_EXTENSION, 0.1 * BAR_EXTENSION);
    expect_near(hanging_bar_extension(0.05f, 0.3f), BAR_EXTENSION, 0.1 * BAR_EXTENSION);
    expect_near(hanging_bar_extension(0.1f, 0.3f), BAR_EXTENSION, 0.1 * BAR_EXTENSION);
    expect_near(hanging_bar_extension(0.05f, LMB_ZERO), BAR_EXTENSION, 0.1 * BAR_EXTENSION);
    expect_near(hanging_bar_extension(0.05f, 0.45f), BAR_EXTENSION, 0.1 * BAR_EXTENSION);
}

/* Of a beam 0.1 m square, after 1.5 s, by when it must have settled. */
static float beam_sag(lmb_world_desc world, float length, float young_modulus, float cell_size) {
    soup beam = box_soup(lmb_v3(length, 0.1f, 0.1f), 1);
    lmb_bounds wall = slab_x(-length / 2);
    rig r = rig_start(
        &(rig_desc){.world = world,
                    .surface = &beam,
                    .kind = LMB_SOFT_JELLY,
                    .cell_size = cell_size,
                    .body = {.name = "beam",
                             .material = {.density = 1000, .young_modulus = young_modulus, .poisson_ratio = 0.3f},
                             .pin_boxes = &wall,
                             .pin_box_count = 1}});
    rig_run(&r, 1.5);
    float sag = -rig_mean_shift(&r, &beam, slab_x(length / 2)).y;
    expect_between(r.last_move, 0, 0.02 * sag);
    rig_finish(&r);
    soup_free(&beam);
    return sag;
}

static float cantilever_sag(const lmb_context *context, uint32_t substeps, float cell_size) {
    return beam_sag((lmb_world_desc){.context = context, .substeps = substeps}, 0.5f, 5e6f, cell_size);
}

/* Timoshenko: 3 ρ g L⁴ / 2 E h² from bending and 3 ρ g L² / 5 G from shear. */
#define CANTILEVER_SAG 0.019

TEST(a_cantilever_sags_as_theory_says_with_no_warning) {
    watch watched;
    watch_start(&watched, NULL);
    expect_near(cantilever_sag(watched.context, 0, 0.025f), CANTILEVER_SAG, 0.2 * CANTILEVER_SAG);
    expect(watched.warning_count == 0);
    watch_finish(&watched);
}

TEST(a_coarse_cage_bends_as_a_fine_one_does) {
    expect_near(cantilever_sag(NULL, 0, 0.05f), CANTILEVER_SAG, 0.1 * CANTILEVER_SAG);
    expect_near(cantilever_sag(NULL, 0, 0.1f), CANTILEVER_SAG, 0.1 * CANTILEVER_SAG);
    expect_near(cantilever_sag(NULL, 0, 0.1f) / cantilever_sag(NULL, 0, 0.025f), 1, 0.1);
}

TEST(a_bar_of_the_callers_own_tetrahedra_lengthens_as_theory_says) {
    soup bar = box_soup(lmb_v3(0.1f, 1, 0.1f), 1);
    lmb_error error;
    lmb_rest_shape *cage = make_shape(&(rig_desc){.surface = &bar, .kind = LMB_SOFT_JELLY, .cell_size = 0.05f}, &error);
    expect_ok(cage, &error);
    lmb_bounds top = slab_y(0.5f);
    rig r =
        rig_start(&(rig_desc){.particles = lmb_rest_shape_data(cage)->particles,
                              .body = {.material = {.young_modulus = 1e6f, .poisson_ratio = 0.3f, .damping_ratio = 1},
                                       .pin_boxes = &top,
                                       .pin_box_count = 1}});
    rig_run(&r, 2);
    expect_near(-0.5 - rig_bounds(&r).min.y, BAR_EXTENSION, 0.1 * BAR_EXTENSION);
    rig_finish(&r);
    lmb_rest_shape_unref(cage);
    soup_free(&bar);
}

TEST(too_few_substeps_are_stable_and_the_warning_names_enough) {
    watch watched;
    watch_start(&watched, NULL);
    expect_between(cantilever_sag(watched.context, 10, 0.025f), 1.2 * CANTILEVER_SAG, 0.6);
    expect(watched.warning_count == 1 && strstr(watched.warnings, "beam: 10 substeps"));
    uint32_t enough = (uint32_t)strtoul(strstr(watched.warnings, "; ") + 2, NULL, 10);
    expect_near(cantilever_sag(watched.context, enough, 0.025f), CANTILEVER_SAG, 0.2 * CANTILEVER_SAG);
    expect(watched.warning_count == 1);
    watch_finish(&watched);
}

TEST(a_stiff_cantilever_warns_and_sags_as_theory_says_with_the_substeps_named) {
    watch watched;
    watch_start(&watched, NULL);
    beam_sag((lmb_world_desc){.context = watched.context}, 1, 1e8f, 0.025f);
    expect(watched.warning_count == 1 && strstr(watched.warnings, "beam: 200 substeps"));
    uint32_t enough = (uint32_t)strtoul(strstr(watched.warnings, "; ") + 2, NULL, 10);
    double theory = 3 * 1000 * GRAVITY / (2 * 1e8 * 0.01);
    expect_near(beam_sag((lmb_world_desc){.context = watched.context, .substeps = enough}, 1, 1e8f, 0.025f), theory,
                0.2 * theory);
    expect(watched.warning_count == 1);
    watch_finish(&watched);
}

TEST(hanging_cloth_stretches_as_theory_says_at_any_resolution) {
    float least = INFINITY, most = 0;
    for (int divisions = 8; divisions <= 32; divisions *= 2) {
        soup sheet = {0};
        soup_add_sheet(&sheet, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), divisions, divisions);
        lmb_bounds top = slab_y(0.5f);
        rig r = rig_start(&(rig_desc){.surface = &sheet,
                                      .kind = LMB_SOFT_CLOTH,
                                      .body = {.material = {.density = 200, .young_modulus = 1e5f, .damping_ratio = 1},
                                               .pin_boxes = &top,
                                               .pin_box_count = 1}});
        rig_run(&r, 2);
        double theory = 200 * GRAVITY / (2 * 1e5);
        float stretch = -rig_mean_shift(&r, &sheet, slab_y(-0.5f)).y;
        expect_near(stretch, theory, 0.15 * theory);
        least = lmb_min(least, stretch), most = lmb_max(most, stretch);
        rig_finish(&r);
        soup_free(&sheet);
    }
    expect_between(most / least, 1, 1.1);
}

TEST(a_clamped_sheet_droops_as_its_bend_stiffness_says) {
    soup sheet = {0};
    soup_add_sheet(&sheet, lmb_v3(0, 0, 0), lmb_v3(0.4f, 0, 0), lmb_v3(0, 0, -0.4f), 8, 8);
    lmb_bounds clamp = {{-1, -1, -1}, {-0.15f, 1, 1}};
    rig r = rig_start(&(rig_desc){.world.substeps = 200,
                                  .surface = &sheet,
                                  .kind = LMB_SOFT_CLOTH,
                                  .body = {.material = {.density = 1000, .bend_stiffness = 1, .damping_ratio = 1},
                                           .pin_boxes = &clamp,
                                           .pin_box_count = 1}});
    rig_run(&r, 3);
    /* q L⁴ / 8 D. The first hinge bends as much as a whole cell would, which puts the wall half a cell back. */
    double theory = 1 * GRAVITY * pow(0.375, 4) / 8;
    expect_near(-rig_mean_shift(&r, &sheet, slab_x(0.2f)).y, theory, 0.2 * theory);
    rig_finish(&r);
    soup_free(&sheet);
}

static rig spring(float compliance, uint32_t substeps, float drag) {
    static const lmb_vec3 ends[] = {{0, 0, 0}, {0, -1, 0}};
    return rig_start(
        &(rig_desc){.world.substeps = substeps,
                    .particles = {.positions = ends,
                                  .masses = (float[]){2, 2},
                                  .particle_count = 2,
                                  .edges = (uint32_t[]){0, 1},
                                  .edge_count = 1},
                    .body = {.material = {.edge_compliance = compliance, .drag = drag, .damping_ratio = LMB_ZERO},
                             .pinned_particles = (uint32_t[]){0},
                             .pinned_particle_count = 1}});
}

TEST(an_edge_is_a_spring_of_its_compliance) {
    rig r = spring(0.01f, 0, 8);
    rig_run(&r, 5);
    expect_near(r.at[1].y, -1 - 2 * GRAVITY * 0.01, 1e-4);
    rig_finish(&r);

    r = spring(0.01f, 200, 0);
    double omega = sqrt(1 / (0.01 * 2)), reach = 2 * GRAVITY * 0.01;
    for (int step = 1; step <= 120; step++) {
        rig_run(&r, STEP);
        expect_near(r.at[1].y, -1 - reach * (1 - cos(omega * step / 60)), 0.01 * reach);
    }
    rig_finish(&r);
}

TEST(a_particle_far_up_falls_freely_at_any_substeps) {
    for (uint32_t substeps = 10; substeps <= 1000; substeps *= 10) {
        rig r = rig_start(&(rig_desc){.world.substeps = substeps,
                                      .particles = {.positions = &(lmb_vec3){0, 10, 0}, .particle_count = 1}});
        rig_run(&r, 1);
        expect_near(r.at[0].y, 10 - GRAVITY / 2 * (1 + 1 / (60.0 * substeps)), 0.005);
        rig_finish(&r);
    }
}

TEST(damping_stills_a_wobble_but_not_flight_or_spin) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 1);
    rig r = rig_start(&(rig_desc){
        .world.disable_gravity = true,
        .surface = &cube,
        .kind = LMB_SOFT_JELLY,
        .cell_size = 0.25f,
        .body = {.velocity = {3, 0, 0}, .angular_velocity = {0, (float)LMB_PI / 2, 0}, .material.damping_ratio = 1}});
    rig_run(&r, 2);
    for (uint32_t v = 0; v < r.count; v++) {
        lmb_vec3 rest = cube.positions[v];
        expect_near_vec3(r.at[v], lmb_v3(6 - rest.x, rest.y, -rest.z), 0.02);
    }
    rig_finish(&r);
    soup_free(&cube);
}

TEST(drag_decays_speed_at_its_rate) {
    rig r = rig_start(&(rig_desc){.world.disable_gravity = true,
                                  .particles = {.positions = &(lmb_vec3){0, 0, 0}, .particle_count = 1},
                                  .body = {.velocity = {1, 0, 0}, .material.drag = 0.7f}});
    rig_run(&r, 2);
    expect_near(rig_velocity(&r).x, exp(-1.4), 1e-4);
    rig_finish(&r);
}

TEST(a_level_sheet_falls_at_its_terminal_speed_and_rides_an_updraft) {
    soup sheet = sheet_soup(1, 6);
    double terminal = sqrt(2 * 0.5 * GRAVITY / (1.2 * 1.2)); /* √(2 m g / ρ C A) */
    for (int blowing = 0; blowing < 2; blowing++) {
        rig r = rig_start(&(rig_desc){.world.wind.y = blowing * (float)terminal,
                                      .surface = &sheet,
                                      .kind = LMB_SOFT_CLOTH,
                                      .body.material.mass = 0.5f});
        rig_run(&r, 1.5);
        expect_near(rig_velocity(&r).y, blowing ? 0 : -terminal, 0.05 * terminal);
        rig_finish(&r);
    }
    soup_free(&sheet);
}

TEST(a_flat_sheet_buckles_when_dropped_on_its_edge_and_streams_in_a_wind_along_it) {
    soup sheet = {0};
    soup_add_sheet(&sheet, lmb_v3(0, 0.7f, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), 16, 16);
    rig r = rig_start(&(rig_desc){.surface = &sheet, .kind = LMB_SOFT_CLOTH, .floor = true});
    rig_run(&r, 2);
    expect_between(rig_bounds(&r).max.y, 0, 0.3);
    rig_finish(&r);

    lmb_bounds pole = slab_x(-0.5f);
    r = rig_start(&(rig_desc){.world.wind.x = 12,
                              .surface = &sheet,
                              .kind = LMB_SOFT_CLOTH,
                              .body = {.pin_boxes = &pole, .pin_box_count = 1}});
    rig_run(&r, 3);
    expect_between(rig_mean_shift(&r, &sheet, slab_x(0.5f)).x, -0.25, 0.05);
    rig_finish(&r);
    soup_free(&sheet);
}

TEST(a_balloon_rests_on_the_area_that_its_pressure_needs) {
    soup ball = sphere_soup(0.5f, 24);
    rig r = rig_start(&(rig_desc){
        .surface = &ball,
        .kind = LMB_SOFT_BALLOON,
        .floor = true,
        .body = {.position.y = 0.5f,
                 .material = {.mass = 2, .pressure = 100, .young_modulus = 5e6f, .bend_stiffness = LMB_ZERO}}});
    rig_run(&r, 2);
    double volume = enclosed_volume(&ball, r.local) / enclosed_volume(&ball, ball.positions), footprint = 0;
    for (uint32_t v = 0; v < r.count; v++)
        if (r.at[v].y < 1e-4f)
            footprint = fmax(footprint, hypotf(r.at[v].x - rig_mean(&r).x, r.at[v].z - rig_mean(&r).z));
    expect_between(volume, 0.98, 1.02);
    /* Weight = pressure × area, to within one ring of vertices. */
    expect_near(footprint, sqrt(2 * GRAVITY / (100 * (1 + 10 * (1 - volume))) / LMB_PI), 0.066);
    rig_finish(&r);
    soup_free(&ball);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hanging_bar_lengthens_as_theory_says_at_any_resolution),
        cmocka_unit_test(a_cantilever_sags_as_theory_says_with_no_warning),
        cmocka_unit_test(a_coarse_cage_bends_as_a_fine_one_does),
        cmocka_unit_test(a_bar_of_the_callers_own_tetrahedra_lengthens_as_theory_says),
        cmocka_unit_test(too_few_substeps_are_stable_and_the_warning_names_enough),
        cmocka_unit_test(a_stiff_cantilever_warns_and_sags_as_theory_says_with_the_substeps_named),
        cmocka_unit_test(hanging_cloth_stretches_as_theory_says_at_any_resolution),
        cmocka_unit_test(a_clamped_sheet_droops_as_its_bend_stiffness_says),
        cmocka_unit_test(an_edge_is_a_spring_of_its_compliance),
        cmocka_unit_test(a_particle_far_up_falls_freely_at_any_substeps),
        cmocka_unit_test(damping_stills_a_wobble_but_not_flight_or_spin),
        cmocka_unit_test(drag_decays_speed_at_its_rate),
        cmocka_unit_test(a_level_sheet_falls_at_its_terminal_speed_and_rides_an_updraft),
        cmocka_unit_test(a_flat_sheet_buckles_when_dropped_on_its_edge_and_streams_in_a_wind_along_it),
        cmocka_unit_test(a_balloon_rests_on_the_area_that_its_pressure_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
