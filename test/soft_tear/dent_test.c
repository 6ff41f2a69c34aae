#include "support/random.h"
#include "torn.h"

#include <stdlib.h>

#define YOUNG 1e5f

static const lmb_bounds ROOT = {{-0.2f, -1, -1}, {-0.2f, 1, 1}};

/* 0.4 m long, and held by its left end. With `own`, it is made of a cage's tetrahedra. */
static rig start_bar(const soup *bar, bool own, float yield_strain, float poisson_ratio) {
    rig_desc desc = {
        .world.disable_gravity = true,
        .surface = bar,
        .kind = LMB_SOFT_JELLY,
        .cell_size = 0.05f,
        .body.material = {
            .young_modulus = YOUNG, .poisson_ratio = poisson_ratio, .damping_ratio = 1, .yield_strain = yield_strain}};
    lmb_rest_shape *cage = own ? make_shape(&desc, &error) : NULL;
    if (own) desc.surface = NULL, desc.particles = lmb_rest_shape_data(cage)->particles;
    rig r = rig_start(&desc);
    lmb_rest_shape_unref(cage);
    return r;
}

static soup bar_soup(void) { return box_soup(lmb_v3(0.4f, 0.1f, 0.1f), 4); }

/* Draws it out evenly, keeping its volume, and holds it there. Steps too short to move in give it time to yield. */
static void hold_stretched(rig *r, float stretch) {
    const lmb_particles_desc *rest = &lmb_rest_shape_data(lmb_body_data(r->world, r->body).shape)->particles;
    lmb_vec3 *positions = calloc(rest->particle_count, 2 * sizeof *positions);
    expect(positions);
    for (uint32_t i = 0; i < rest->particle_count; i++) {
        lmb_vec3 p = rest->positions[i];
        positions[i] = lmb_v3(p.x * stretch, p.y / sqrtf(stretch), p.z / sqrtf(stretch));
    }
    for (int i = 0; i < 40; i++) {
        expect_ok(lmb_body_set_particles(r->world, r->body, positions, positions + rest->particle_count, &error),
                  &error);
        expect_ok(lmb_world_step(r->world, 1e-5f, &error), &error);
    }
    free(positions);
}

static lmb_vec3 size_of(const rig *r) { return lmb_v3_sub(rig_bounds(r).max, rig_bounds(r).min); }

/* Between the middles of its ends, since it may have turned. */
static float length_of(const rig *r) {
    const lmb_rest_shape_view *shape = lmb_rest_shape_data(lmb_body_data(r->world, r->body).shape);
    lmb_vec3 sum = {0, 0, 0};
    float count = 0;
    for (uint32_t i = 0; i < shape->particles.particle_count; i++) {
        lmb_vec4 at = lmb_body_data(r->world, r->body).positions[i];
        float end = truncf(shape->particles.positions[i].x / 0.199f);
        sum = lmb_v3_add_scaled(sum, lmb_v3(at.x, at.y, at.z), end);
        count += fabsf(end) / 2;
    }
    return lmb_v3_length(sum) / count;
}

TEST(a_bar_keeps_its_strain_less_the_yield_and_its_volume) {
    soup bar = bar_soup();
    static const float stretches[] = {1.15f, 0.8f, 1.5f};
    for (int i = 0; i < 6; i++) {
        float stretch = stretches[i / 2], yield = stretch > 1 ? 0.05f : -0.05f;
        rig r = start_bar(&bar, i % 2, fabsf(yield), 0.48f);
        hold_stretched(&r, stretch);
        rig_run(&r, 2.5);
        lmb_vec3 size = size_of(&r);
        expect_near(log(size.x / 0.4), logf(stretch) - yield, 0.01);
        expect_near(size.x * size.y * size.z, 0.004, 0.00008);
        rig_finish(&r);
    }
    soup_free(&bar);
}

/* Hangs it from its root by a weight that rises slowly to give that strain there, then takes the weight off. */
static float extension_left_by(float strain, float yield_strain) {
    soup bar = bar_soup();
    rig r = rig_start(&(rig_desc){.surface = &bar,
                                  .kind = LMB_SOFT_JELLY,
                                  .cell_size = 0.05f,
                                  .body = {.material = {.young_modulus = YOUNG,
                                                        .poisson_ratio = LMB_ZERO,
                                                        .damping_ratio = 1,
                                                        .yield_strain = yield_strain},
                                           .pin_boxes = &ROOT,
                                           .pin_box_count = 1}});
    for (int step = 1; step <= 240; step++) {
        float share = step > 180 ? 0 : fminf((float)step / 60, 1);
        lmb_world_desc settings = {.gravity.x = share * strain * YOUNG / 400, .disable_gravity = share == 0};
        expect_ok(lmb_world_set_settings(r.world, &settings, &error), &error);
        rig_run(&r, STEP);
    }
    float extension = size_of(&r).x - 0.4f;
    rig_finish(&r);
    soup_free(&bar);
    return extension;
}

TEST(nothing_creeps_below_the_yield_stress_and_it_gives_above) {
    expect_near(extension_left_by(0.018f, 0.02f), 0, 1e-5);
    expect_between(extension_left_by(0.028f, 0.02f), 0.004, 0.4);
    expect_near(extension_left_by(0.028f, 0), 0, 1e-5);
}

TEST(a_bar_one_cell_thick_stays_bent) {
    soup bar = box_soup(lmb_v3(0.4f, 0.05f, 0.05f), 8);
    rig r = start_bar(&bar, false, 0.01f, 0.3f);
    const lmb_particles_desc *rest = &lmb_rest_shape_data(lmb_body_data(r.world, r.body).shape)->particles;
    lmb_vec3 bent[64], radius = {0, 0.4f, 0};
    expect(rest->particle_count <= 64);
    for (uint32_t i = 0; i < rest->particle_count; i++) {
        lmb_vec3 p = rest->positions[i];
        bent[i] =
            lmb_v3((radius.y + p.y) * sinf(p.x / radius.y), (radius.y + p.y) * cosf(p.x / radius.y) - radius.y, p.z);
    }
    expect_ok(lmb_body_set_particles(r.world, r.body, bent, NULL, &error), &error);
    rig_run(&r, 3);
    /* A bent beam springs back by 1.5 × the yield strain ÷ half its depth, in curvature. */
    double curvature = 1 / 0.4 - 1.5 * 0.01 / 0.025, rise = (1 - cos(0.2 * curvature)) / curvature;
    expect_near(size_of(&r).y - 0.05, rise, 0.15 * rise);
    rig_finish(&r);
    soup_free(&bar);
}

TEST(a_dent_is_bounded_outlasts_the_untangler_and_goes_with_a_reset) {
    soup bar = bar_soup();
    for (int i = 0; i < 4; i++) {
        rig r = start_bar(&bar, i % 2, 0.01f, i < 2 ? 0.45f : LMB_ZERO);
        hold_stretched(&r, 0.35f);
        lmb_soft_material elastic = lmb_body_data(r.world, r.body).material;
        elastic.yield_strain = 0;
        expect_ok(lmb_body_set_material(r.world, r.body, &elastic, &error), &error);
        rig_run(&r, 2);
        float length = length_of(&r);
        expect_between(length / 0.4, 0.5, 0.6);
        for (int step = 0; step < 90; step++) {
            rig_run(&r, STEP);
            expect_near(length_of(&r), length, 1e-3);
        }
        expect_ok(lmb_body_teleport(r.world, r.body, lmb_v3(0, 0, 0), (lmb_quat){.w = 1}, true, &error), &error);
        rig_run(&r, 0.5);
        expect_near_vec3(size_of(&r), lmb_v3(0.4f, 0.1f, 0.1f), 1e-4);
        rig_finish(&r);
    }
    soup_free(&bar);
}

TEST(thrown_clay_comes_to_rest_dented_with_its_volume) {
    soup ball = sphere_soup(0.5f, 12);
    for (uint64_t seed = 1; seed <= 8; seed++) {
        uint64_t bits = seed;
        lmb_soft_material clay = {.yield_strain = random_between(&bits, 0.06f, 0.12f)};
        clay.poisson_ratio = random_between(&bits, 0.3f, 0.49f);
        lmb_body_desc body = {.position.y = 0.6f, .velocity.y = -2.0f * (float)(seed + 1), .material = clay};
        body.rotation = random_rotation(&bits);
        rig r = rig_start(
            &(rig_desc){.surface = &ball, .kind = LMB_SOFT_JELLY, .cell_size = 0.17f, .floor = true, .body = body});
        rig_run(&r, 4);
        expect_between(size_of(&r).y, 0.4, 0.93);
        expect_near(enclosed_volume(&ball, r.local) / enclosed_volume(&ball, ball.positions), 1, 0.06);
        expect_between(r.last_move, 0, 0.003);
        rig_finish(&r);
    }
    soup_free(&ball);
}

TEST(a_snapshot_holds_the_dents) {
    soup bar = bar_soup();
    for (int own = 0; own < 2; own++) {
        rig r = start_bar(&bar, own, 0.02f, 0.4f), twin = start_bar(&bar, own, 0, 0.4f);
        size_t size, plain_size;
        void *plain = save_world(twin.world, &plain_size);
        hold_stretched(&r, 1.3f);
        void *dented = save_world(r.world, &size);
        expect_ok(lmb_world_restore(twin.world, dented, size, &error), &error);
        rig_run(&r, 0.5);
        rig_run(&twin, 0.5);
        expect(lmb_world_hash(r.world) == lmb_world_hash(twin.world) && size_of(&twin).x > 0.45f);
        expect_ok(lmb_world_restore(r.world, plain, plain_size, &error), &error);
        rig_run(&r, 0.5);
        expect_near(size_of(&r).x, 0.4, 1e-4);
        free(plain);
        free(dented);
        rig_finish(&r);
        rig_finish(&twin);
    }
    soup_free(&bar);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bar_keeps_its_strain_less_the_yield_and_its_volume),
        cmocka_unit_test(nothing_creeps_below_the_yield_stress_and_it_gives_above),
        cmocka_unit_test(a_bar_one_cell_thick_stays_bent),
        cmocka_unit_test(a_dent_is_bounded_outlasts_the_untangler_and_goes_with_a_reset),
        cmocka_unit_test(thrown_clay_comes_to_rest_dented_with_its_volume),
        cmocka_unit_test(a_snapshot_holds_the_dents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
