#include "soft/rig.h"
#include "support/random.h"

#include <stdlib.h>

typedef lmb_vec3 mangler(lmb_vec3 position, uint64_t *seed);

static lmb_vec3 flattened(lmb_vec3 position, uint64_t *seed) {
    (void)seed;
    return lmb_v3(position.x, 0, position.z);
}

static lmb_vec3 mirrored(lmb_vec3 position, uint64_t *seed) {
    (void)seed;
    return lmb_v3(position.x, -0.5f * position.y, position.z);
}

static lmb_vec3 scrambled(lmb_vec3 position, uint64_t *seed) {
    (void)position;
    return random_vec3(seed, -0.5f, 0.5f);
}

static lmb_vec3 crushed(lmb_vec3 position, uint64_t *seed) { return lmb_v3_scale(scrambled(position, seed), 0.01f); }

static void expect_recovery(const soup *shape, mangler *mangle, float poisson_ratio, uint64_t seed) {
    rig r = rig_start(&(rig_desc){.world.disable_gravity = true,
                                  .surface = shape,
                                  .kind = LMB_SOFT_JELLY,
                                  .body.material.poisson_ratio = poisson_ratio});
    lmb_body_view body = lmb_body_data(r.world, r.body);
    lmb_vec3 *positions = calloc(body.particle_count, sizeof *positions);
    expect(positions);
    for (uint32_t i = 0; i < body.particle_count; i++)
        positions[i] = mangle(lmb_v3(body.positions[i].x, body.positions[i].y, body.positions[i].z), &seed);
    lmb_error error;
    expect_ok(lmb_body_set_particles(r.world, r.body, positions, NULL, &error), &error);
    rig_run(&r, 0);
    expect(enclosed_volume(shape, r.local) < 0.5 * enclosed_volume(shape, shape->positions));
    rig_run(&r, 2);
    double volume = enclosed_volume(shape, r.local) / enclosed_volume(shape, shape->positions);
    expect_between(rig_distortion(&r, shape), 0, 0.02);
    expect_near(volume, 1, 0.05);
    free(positions);
    rig_finish(&r);
}

TEST(jelly_recovers_from_being_flat_inside_out_scrambled_or_crushed) {
    soup shapes[] = {box_soup(lmb_v3(1, 1, 1), 8), sphere_soup(0.5f, 12)};
    mangler *manglers[] = {flattened, mirrored, scrambled, crushed};
    for (int s = 0; s < 2; s++) {
        for (int m = 0; m < 4; m++) expect_recovery(&shapes[s], manglers[m], 0, (uint64_t)s);
        expect_recovery(&shapes[s], scrambled, 0.3f, 7);
        soup_free(&shapes[s]);
    }
}

static const lmb_vec3 CORNERS[4] = {{0.1f, 0, 0}, {1, 0.2f, 0}, {0, 0.9f, 0.1f}, {0.3f, 0.2f, 1.1f}};

TEST(jelly_too_soft_to_stand_makes_a_puddle_on_the_floor_and_not_under_it) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 4);
    for (int softness = 100; softness <= 1000; softness *= 10) {
        rig r = rig_start(
            &(rig_desc){.surface = &cube,
                        .kind = LMB_SOFT_JELLY,
                        .floor = true,
                        .body = {.position.y = 0.9f, .material.young_modulus = 20 * 9810.0f / (float)softness}});
        for (int i = 0; i < 150; i++) {
            rig_run(&r, STEP);
            expect_between(rig_bounds(&r).min.y, -0.01, 0.5);
        }
        expect(rig_mean(&r).y < 0.3f);
        rig_finish(&r);
    }
    soup_free(&cube);
}

TEST(a_tetrahedron_rests_in_each_of_its_corner_orders) {
    int orders = 0;
    for (uint32_t n = 0; n < 256; n++) {
        uint32_t order[4] = {n & 3, n >> 2 & 3, n >> 4 & 3, n >> 6};
        if ((1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3]) != 15) continue;
        rig r = rig_start(&(rig_desc){
            .world.disable_gravity = true,
            .particles = {.positions = CORNERS, .particle_count = 4, .tetrahedra = order, .tetrahedron_count = 1}});
        rig_run(&r, 5);
        for (int c = 0; c < 4; c++) expect_near_vec3(r.at[c], CORNERS[c], 1e-5);
        rig_finish(&r);
        orders++;
    }
    expect(orders == 24);
}

TEST(a_flat_tetrahedron_is_refused_by_name) {
    const lmb_vec3 positions[] = {CORNERS[0], CORNERS[1], CORNERS[2], CORNERS[3],
                                  lmb_v3_scale(lmb_v3_add(CORNERS[1], CORNERS[2]), 0.5f)};
    lmb_error error;
    expect_error(lmb_rest_shape_from_particles(&(lmb_particles_desc){.positions = positions,
                                                                     .particle_count = 5,
                                                                     .tetrahedra = (uint32_t[]){0, 1, 2, 3, 0, 1, 2, 4},
                                                                     .tetrahedron_count = 2},
                                               &error),
                 &error, LMB_ERROR_ARGUMENT, "tetrahedra[1] is flat");
}

static void expect_stillness(rig *r) {
    rig_run(r, 3);
    for (int frame = 0; frame < 30; frame++) {
        rig_run(r, STEP);
        expect_between(r->last_move, 0, 1e-5);
    }
    rig_finish(r);
}

TEST(jelly_on_a_collider_comes_to_rest) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 1), ball = sphere_soup(0.25f, 12);
    rig r = rig_start(&(rig_desc){.surface = &cube, .kind = LMB_SOFT_JELLY, .floor = true, .body.position.y = 0.5f});
    expect_stillness(&r);
    r = rig_start(&(rig_desc){.surface = &cube, .kind = LMB_SOFT_JELLY, .floor = true, .body.position.y = 1});
    expect_stillness(&r);
    r = rig_start(&(rig_desc){.surface = &ball, .kind = LMB_SOFT_JELLY, .floor = true, .body.position.y = 0.25f});
    expect_stillness(&r);
    r = rig_start(&(rig_desc){.surface = &cube, .kind = LMB_SOFT_JELLY, .body.position.y = 0.5f});
    rig_add_collider(
        &r, (lmb_collider_desc){.shape = LMB_COLLIDER_BOX, .position.y = -0.5f, .half_extents = {0.4f, 0.5f, 0.4f}});
    expect_stillness(&r);
    r = rig_start(&(rig_desc){.surface = &cube, .kind = LMB_SOFT_JELLY, .body.position.y = 0.5f});
    rig_add_collider(&r, (lmb_collider_desc){.shape = LMB_COLLIDER_SPHERE, .position.y = -2, .radius = 2});
    expect_stillness(&r);
    soup_free(&cube);
    soup_free(&ball);
}

TEST(a_chain_or_a_sheet_on_a_collider_comes_to_rest) {
    enum { LINKS = 20 };
    lmb_vec3 positions[LINKS + 1];
    uint32_t edges[LINKS][2];
    for (uint32_t i = 0; i <= LINKS; i++) positions[i] = lmb_v3(0.05f * (float)i - 0.5f, 0.21f, 0);
    for (uint32_t i = 0; i < LINKS; i++) edges[i][0] = i, edges[i][1] = i + 1;
    rig r = rig_start(&(rig_desc){
        .particles = {.positions = positions, .particle_count = LINKS + 1, .edges = *edges, .edge_count = LINKS},
        .floor = true});
    rig_add_collider(&r, (lmb_collider_desc){.shape = LMB_COLLIDER_SPHERE, .radius = 0.2f});
    expect_stillness(&r);

    soup sheet = sheet_soup(1, 20);
    r = rig_start(&(rig_desc){.surface = &sheet, .kind = LMB_SOFT_CLOTH, .floor = true, .body.position.y = 0.2f});
    expect_stillness(&r);
    soup_free(&sheet);
}

TEST(stiff_cloth_with_few_substeps_is_stretchy_but_never_explodes) {
    soup sheet = sheet_soup(2, 40);
    lmb_bounds corners[] = {{{-1, 0, -1}, {-1, 0, -1}}, {{1, 0, -1}, {1, 0, -1}}};
    for (uint32_t substeps = 1; substeps <= 5; substeps += 4) {
        for (int stiff_bends = 0; stiff_bends < 2; stiff_bends++) {
            rig r = rig_start(&(rig_desc){.world.substeps = substeps,
                                          .surface = &sheet,
                                          .kind = LMB_SOFT_CLOTH,
                                          .body = {.material = {.young_modulus = 1e12f,
                                                                .bend_stiffness = stiff_bends ? 1e6f : 0,
                                                                .air_drag = LMB_ZERO},
                                                   .pin_boxes = corners,
                                                   .pin_box_count = 2}});
            for (int second = 0; second < 10; second++) {
                rig_run(&r, 1);
                expect_between(lmb_bounds_size(rig_bounds(&r)), 1, substeps == 1 ? 12 : 3.5);
            }
            expect_between(r.last_move, 0, 0.15);
            rig_finish(&r);
        }
    }
    soup_free(&sheet);
}

static float random_magnitude(uint64_t *seed, float low, float high) {
    return powf(10, random_between(seed, low, high));
}

TEST(random_materials_stay_bounded) {
    soup shapes[] = {box_soup(lmb_v3(1, 0.5f, 0.7f), 4), sphere_soup(0.5f, 8)};
    for (uint64_t n = 0; n < 60; n++) {
        uint64_t seed = n;
        rig_desc desc = {.surface = &shapes[n % 2], .kind = LMB_SOFT_JELLY + n % 3, .cell_size = 0.2f, .floor = true};
        desc.world.substeps = 2 + random_below(&seed, 20);
        desc.body.position.y = random_between(&seed, 0, 3);
        desc.body.rotation = random_rotation(&seed);
        desc.body.velocity = random_vec3(&seed, -10, 10);
        desc.body.angular_velocity = random_vec3(&seed, -10, 10);
        desc.body.material.density = random_magnitude(&seed, 1, 4);
        desc.body.material.young_modulus = random_magnitude(&seed, 4.5f, 11);
        desc.body.material.poisson_ratio = random_between(&seed, 0, 0.499f);
        desc.body.material.bend_stiffness = random_magnitude(&seed, -8, 3);
        desc.body.material.damping_ratio = random_magnitude(&seed, -3, 1);
        desc.body.material.friction = random_magnitude(&seed, -2, 1);
        rig r = rig_start(&desc);
        rig_run(&r, 4);
        expect_that(lmb_bounds_size(rig_bounds(&r)) < 3 && r.last_move < 0.5f && rig_bounds(&r).min.y > -0.02f,
                    "seed %d: %g m across, moving %g m a step, down to %g", (int)n, lmb_bounds_size(rig_bounds(&r)),
                    r.last_move, rig_bounds(&r).min.y);
        rig_finish(&r);
    }
    soup_free(&shapes[0]);
    soup_free(&shapes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jelly_recovers_from_being_flat_inside_out_scrambled_or_crushed),
        cmocka_unit_test(jelly_too_soft_to_stand_makes_a_puddle_on_the_floor_and_not_under_it),
        cmocka_unit_test(a_tetrahedron_rests_in_each_of_its_corner_orders),
        cmocka_unit_test(a_flat_tetrahedron_is_refused_by_name),
        cmocka_unit_test(jelly_on_a_collider_comes_to_rest),
        cmocka_unit_test(a_chain_or_a_sheet_on_a_collider_comes_to_rest),
        cmocka_unit_test(stiff_cloth_with_few_substeps_is_stretchy_but_never_explodes),
        cmocka_unit_test(random_materials_stay_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
