/* How flesh answers its skeleton and its place. */
#include "limbs.h"
#include "support/random.h"

static const lmb_quat UPRIGHT = {0, 0, 0, 1};

static limbs *one_limb(lmb_soft_material material) {
    limbs *all = limbs_new(1, 1, 0);
    limbs_start(all, (lmb_body_desc){.material = material});
    return all;
}

static float lag_under(limbs *all, float acceleration) {
    for (int i = 0; i <= 150; i++) {
        limbs_shift(all, 0, lmb_v3(0, 0, acceleration * STEP * STEP * (float)(i * i) / 2));
        limbs_step(all, 1);
    }
    limbs_read(all, 0, 1);
    float lag = -offset_of(all->limbs, WAIST).z;
    limbs_free(all);
    return lag;
}

TEST(a_material_lags_as_a_layer_in_shear_does_at_any_cell_size) {
    const float young = 1e4f, poisson = 0.4f, density = 1100, acceleration = 1;
    double shear = young / (2 + 2 * poisson), lag = density * acceleration * RADIUS * RADIUS / (2 * shear);
    for (int cells = 8; cells <= 32; cells *= 2) {
        limbs *all = limbs_new(1, 1, 0);
        all->desc.cell_size = 1.0f / (float)cells;
        limbs_start(all, (lmb_body_desc){.material = {.young_modulus = young,
                                                      .poisson_ratio = poisson,
                                                      .density = density,
                                                      .damping_ratio = 0.3f}});
        expect_near(lag_under(all, acceleration), lag, 0.1 * lag);
    }
}

TEST(softness_multiplies_the_lag) {
    float plain = lag_under(one_limb((lmb_soft_material){0}), 0.5f);
    expect_near(lag_under(one_limb((lmb_soft_material){.softness = 2}), 0.5f) / plain, 2, 0.1);
    limbs *all = limbs_new(1, 1, 0);
    all->desc.joint_softness = (float[]){2, 2};
    limbs_start(all, (lmb_body_desc){0});
    expect_near(lag_under(all, 0.5f) / plain, 2, 0.1);
}

TEST(it_rings_at_its_frequency_and_dies_away_at_its_damping_ratio) {
    limbs *all = one_limb((lmb_soft_material){.frequency = 3, .damping_ratio = 0.05f});
    limbs_step(all, 3);
    float peaks[4] = {0};
    for (int i = 1; i <= 80; i++) {
        limbs_shift(all, 0, lmb_v3(0, 0, 0.05f * STEP * (float)i));
        limbs_step(all, 1);
        limbs_read(all, 0, 1);
        if (i % 20 == 5) peaks[i / 20] = -offset_of(all->limbs, WAIST).z;
        if (i == 70) expect_near(offset_of(all->limbs, WAIST).z, 0, 0.25 * peaks[3]);
    }
    expect_near(peaks[0], 0.05 / (2 * LMB_PI * 3) * exp(-0.05 * LMB_PI / 2), 0.05 * peaks[0]);
    expect_near(logf(peaks[0] / peaks[3]) / (3 * 2 * LMB_PI), 0.05, 0.007);
    limbs_free(all);
}

TEST(it_feels_neither_gravity_nor_its_first_pose_nor_steady_motion) {
    limbs *all = one_limb((lmb_soft_material){0});
    lmb_transform bent = {{0, 0, 0}, lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), 1), {1, 1, 1}};
    all->joints[1] = lmb_mat4_from_transform(&bent);
    for (int i = 0; i < 60; i++) {
        expect(lmb_body_move_pins(all->world, all->id, lmb_v3(0.125f * (float)i, 0, 0), UPRIGHT, NULL));
        limbs_step(all, 1);
        expect_between(limbs_read(all, 0, 1), 0, 1e-5);
    }
    limbs_free(all);
}

TEST(it_feels_its_place_stop_and_reports_that_in_its_own_space) {
    limbs *all = limbs_new(1, 1, 0);
    lmb_quat z_to_x = lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), (float)LMB_PI / 2);
    limbs_start(all, (lmb_body_desc){.rotation = z_to_x});
    for (int i = 0; i < 10; i++) {
        expect(lmb_body_move_pins(all->world, all->id, lmb_v3(0.5f * STEP * (float)i, 0, 0), z_to_x, NULL));
        limbs_step(all, 1);
    }
    limbs_step(all, 3);
    limbs_read(all, 0, 1);
    expect_near_vec3(lmb_v3_unit(offset_of(all->limbs, WAIST)), lmb_v3(0, 0, 1), 0.01);
    limbs_free(all);
}

static float shaken(float length, lmb_vec3 position, bool with_skeleton) {
    limbs *all = limbs_new(1, length, 0);
    if (!with_skeleton) all->desc.joint_positions = NULL, all->desc.joint_parents = NULL;
    limbs_start(all, (lmb_body_desc){.position = position});
    limbs_shake(all, 0.02f * length, 13, 0);
    float offset = offset_of(all->limbs, WAIST).z / length;
    limbs_free(all);
    return offset;
}

TEST(it_looks_the_same_at_any_size_anywhere_and_without_a_skeleton) {
    float usual = shaken(1, lmb_v3(0, 0, 0), true);
    expect_between(fabsf(usual), 0.003, 0.05);
    expect_near(shaken(0.01f, lmb_v3(0, 0, 0), true), usual, 1e-4);
    expect_near(shaken(100, lmb_v3(0, 0, 0), true), usual, 1e-4);
    expect_near(shaken(1, lmb_v3(9000, -4000, 7000), true), usual, 1e-6);
    expect_near(shaken(1, lmb_v3(0, 0, 0), false), usual, 0.15 * fabsf(usual));
}

TEST(cuts_between_wild_poses_stay_within_reach_and_then_settle) {
    uint64_t seed = 6;
    const lmb_soft_material materials[] = {{.softness = 1},
                                           {.softness = 1e-3f},
                                           {.young_modulus = 1e13f, .density = 1e-4f},
                                           {.frequency = 1e3f, .damping_ratio = LMB_ZERO}};
    for (size_t m = 0; m < sizeof materials / sizeof *materials; m++) {
        limbs *all = one_limb(materials[m]);
        for (int cut = 0; cut < 30; cut++) {
            for (int j = 0; j < 2; j++) {
                lmb_transform pose = {.position = random_vec3(&seed, -5, 5)};
                pose.rotation = random_rotation(&seed);
                pose.scale = random_vec3(&seed, cut % 7 ? -2 : 0, cut % 7 ? 2 : 0);
                all->joints[j] = lmb_mat4_from_transform(&pose);
            }
            limbs_step(all, 1 + (int)random_below(&seed, 4));
            expect_between(limbs_read(all, 0, 1), 0, REACH);
        }
        limbs_step(all, 120);
        expect_between(limbs_read(all, 0, 1), 0, 1e-3);
        limbs_free(all);
    }
}

TEST(a_teleport_is_not_felt_and_a_reset_stills_it) {
    limbs *stays = one_limb((lmb_soft_material){0}), *jumps = one_limb((lmb_soft_material){0});
    limbs_shake(stays, 0.02f, 20, 0);
    limbs_shake(jumps, 0.02f, 20, 0);
    lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(1, 2, 3), 2);
    expect(lmb_body_teleport(jumps->world, jumps->id, lmb_v3(500, 20, -70), turn, false, NULL));
    limbs_step(stays, 4);
    limbs_step(jumps, 4);
    expect_between(limbs_read(stays, 0, 1), 0.002, 1);
    limbs_read(jumps, 0, 1);
    expect_near_vec3(offset_of(jumps->limbs, WAIST), offset_of(stays->limbs, WAIST), 1e-5);

    expect(lmb_body_teleport(jumps->world, jumps->id, lmb_v3(0, 3, 0), UPRIGHT, true, NULL));
    expect(limbs_read(jumps, 0, 0.5f) == 0);
    limbs_shift(jumps, 0, lmb_v3(2, 0, 0));
    limbs_step(jumps, 4);
    expect_between(limbs_read(jumps, 0, 1), 0, 1e-5);
    limbs_free(stays);
    limbs_free(jumps);
}

TEST(a_new_pose_wakes_flesh_that_has_long_been_still) {
    limbs *all = one_limb((lmb_soft_material){0});
    limbs_step(all, 200);
    expect_between(limbs_shake(all, 0.02f, 20, 0), 0.005, 0.05);
    limbs_free(all);
}

TEST(the_offset_is_blended_between_steps) {
    limbs *all = one_limb((lmb_soft_material){0});
    limbs_shake(all, 0.02f, 10, 0);
    lmb_vec3 before = offset_of(all->limbs, WAIST);
    limbs_step(all, 1);
    limbs_read(all, 0, 1);
    lmb_vec3 change = lmb_v3_sub(offset_of(all->limbs, WAIST), before);
    expect(lmb_v3_length(change) > 1e-3f);
    limbs_read(all, 0, 0.25f);
    expect_near_vec3(offset_of(all->limbs, WAIST), lmb_v3_add_scaled(before, change, 0.25f), 1e-6);
    limbs_free(all);
}

/* Softer flesh holds its neighbours' pull for longer. A collider that is near takes it through the common solver. */
static limbs *swayed(float frequency, uint32_t substeps, bool near_a_collider) {
    limbs *all = one_limb((lmb_soft_material){.frequency = frequency, .damping_ratio = 0.3f});
    expect(lmb_world_set_settings(all->world, &(lmb_world_desc){.substeps = substeps}, NULL));
    lmb_collider_desc ball = {.shape = LMB_COLLIDER_SPHERE, .position = {RADIUS, 0.5f, RADIUS}, .radius = 1e-4f};
    expect(!near_a_collider || lmb_world_add_collider(all->world, &ball, NULL, NULL));
    limbs_step(all, 3);
    for (int i = 1; i <= 30; i++) {
        all->joints[1].m[12] = 0.02f * (1 - cosf(0.4f * (float)i));
        limbs_step(all, 1);
    }
    return all;
}

static void expect_alike(limbs *a, limbs *b, float share) {
    float longest = limbs_read(a, 0, 1);
    limbs_read(b, 0, 1);
    expect(longest > 1e-4f);
    for (uint32_t v = 0; v < LIMB_VERTICES; v++)
        expect_near_vec3(offset_of(a->limbs, v), offset_of(b->limbs, v), share * longest);
    limbs_free(a);
    limbs_free(b);
}

TEST(it_moves_alike_alone_and_beside_a_collider_that_it_misses) {
    for (uint32_t substeps = 1; substeps <= 13; substeps += 6)
        for (int hertz = 2; hertz <= 18; hertz *= 3)
            expect_alike(swayed((float)hertz, substeps, false), swayed((float)hertz, substeps, true), 0.002f);
}

TEST(a_poke_dies_away_at_any_stiffness_without_damping) {
    for (int hertz = 2; hertz < 100; hertz += 1 + hertz / 2) {
        limbs *all = one_limb((lmb_soft_material){.frequency = (float)hertz, .damping_ratio = LMB_ZERO});
        limbs_step(all, 3);
        expect(lmb_body_poke(all->world, all->id, lmb_v3(RADIUS, 0.5f, 0), 0.08f, lmb_v3(-0.3f, 0, 0), NULL));
        limbs_step(all, 1);
        float first = limbs_read(all, 0, 1);
        limbs_step(all, 600);
        expect(first > 0);
        expect_between(limbs_read(all, 0, 1), 0, 0.2 * first);
        limbs_free(all);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_material_lags_as_a_layer_in_shear_does_at_any_cell_size),
        cmocka_unit_test(softness_multiplies_the_lag),
        cmocka_unit_test(it_rings_at_its_frequency_and_dies_away_at_its_damping_ratio),
        cmocka_unit_test(it_feels_neither_gravity_nor_its_first_pose_nor_steady_motion),
        cmocka_unit_test(it_feels_its_place_stop_and_reports_that_in_its_own_space),
        cmocka_unit_test(it_looks_the_same_at_any_size_anywhere_and_without_a_skeleton),
        cmocka_unit_test(cuts_between_wild_poses_stay_within_reach_and_then_settle),
        cmocka_unit_test(a_teleport_is_not_felt_and_a_reset_stills_it),
        cmocka_unit_test(a_new_pose_wakes_flesh_that_has_long_been_still),
        cmocka_unit_test(the_offset_is_blended_between_steps),
        cmocka_unit_test(it_moves_alike_alone_and_beside_a_collider_that_it_misses),
        cmocka_unit_test(a_poke_dies_away_at_any_stiffness_without_damping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
