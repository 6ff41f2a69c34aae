#include "puppet.h"

#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

static void fit(puppet *sheet) {
    lmb_error error;
    expect_ok(puppet_fit(sheet, NULL, &error), &error);
}

/* Fits it, and expects that error or less. */
static void expect_fit_within(puppet *sheet, float limit) {
    fit(sheet);
    float worst = puppet_worst_error(sheet);
    expect_that(worst <= limit, "seed %d misses by %g with %u bones", (int)sheet->seed, worst, sheet->fit.bone_count);
}

static lmb_vec3 in_rigid_pieces(const puppet *sheet, lmb_vec3 rest, uint32_t frame) {
    lmb_mat4 matrix = wanderer(sheet->seed, (uint32_t)(rest.x * 0.999f * (float)sheet->bender_count), (float)frame, 1);
    return lmb_mat4_point(&matrix, rest);
}

TEST(k_rigid_pieces_are_recovered_by_k_bones) {
    for (uint32_t k = 1; k <= 6; k++) {
        puppet sheet = {6 * k,
                        6,
                        24,
                        .piece_columns = 6,
                        .bone_budget = k,
                        .tolerance = 1e-4f,
                        .seed = k,
                        .bend = in_rigid_pieces,
                        .bender_count = k};
        expect_fit_within(&sheet, 1e-4f);
        expect(sheet.fit.bone_count == k);
        lmb_arena_clear(&sheet.arena);
    }
}

static lmb_vec3 blended(const puppet *sheet, lmb_vec3 rest, uint32_t frame) {
    float along = rest.x * (float)sheet->bender_count - 0.5f;
    along = lmb_clamp(along, 0, (float)sheet->bender_count - 1);
    uint32_t first = (uint32_t)along;
    float share = lmb_clamp(2 * (along - (float)first) - 0.5f, 0, 1);
    lmb_mat4 a = wanderer(sheet->seed, first, (float)frame, 0.15f),
             b = wanderer(sheet->seed, first + 1, (float)frame, 0.15f);
    return lmb_v3_add_scaled(lmb_v3_scale(lmb_mat4_point(&a, rest), 1 - share), lmb_mat4_point(&b, rest), share);
}

TEST(a_blend_of_k_bones_is_recovered_by_k_bones) {
    for (uint32_t k = 2; k <= 5; k++) {
        puppet sheet = {
            48, 6, 40, .bone_budget = k, .tolerance = 0.002f, .seed = k, .bend = blended, .bender_count = k};
        expect_fit_within(&sheet, 0.002f);
        lmb_arena_clear(&sheet.arena);
    }
}

static lmb_vec3 squashed(const puppet *sheet, lmb_vec3 rest, uint32_t frame) {
    (void)sheet;
    return lmb_v3(rest.x * (1 - 0.02f * (float)frame), rest.y * (1 + 0.01f * (float)frame), 0);
}

TEST(one_bone_plays_a_squash) {
    puppet sheet = {12, 6, 11, .bone_budget = 8, .tolerance = 0.002f, .bend = squashed};
    expect_fit_within(&sheet, 0.002f);
    expect(sheet.fit.bone_count == 1);
    expect_near_vec3(sheet.fit.keys[10].scale, lmb_v3(0.8f, 1.1f, 1), 0.01);
    lmb_arena_clear(&sheet.arena);
}

static lmb_vec3 unmoved(const puppet *sheet, lmb_vec3 rest, uint32_t frame) {
    (void)sheet, (void)frame;
    return rest;
}

TEST(what_the_joints_already_play_gets_no_bones) {
    puppet sheet = {20, 4, 10, .joint_count = 4, .overlap = 3, .bone_budget = 8, .tolerance = 1e-4f, .bend = unmoved};
    expect_fit_within(&sheet, 1e-6f);
    expect(sheet.fit.bone_count == 0);
    lmb_arena_clear(&sheet.arena);
}

TEST(bones_are_added_until_the_tolerance_is_met_and_no_further) {
    uint32_t before = 0;
    for (int i = 0; i < 3; i++) {
        float tolerance = (const float[]){0.03f, 0.008f, 0.002f}[i];
        puppet sheet = {48, 10, 32, .bone_budget = 64, .tolerance = tolerance, .bend = flutter};
        expect_fit_within(&sheet, tolerance);
        expect_between(sheet.fit.bone_count, before + 1, 48);
        before = sheet.fit.bone_count;
        lmb_arena_clear(&sheet.arena);
    }
}

/* What the point gives a joint and its bones together. */
static float weight_beneath(const puppet *sheet, const lmb_fit_weights *weights, uint32_t joint) {
    uint32_t joint_count = sheet->problem.joint_count;
    float sum = 0;
    for (int i = 0; i < LMB_FIT_INFLUENCES; i++) {
        uint32_t handle = weights->handles[i];
        expect(weights->weights[i] >= 0 && handle < joint_count + sheet->fit.bone_count);
        if ((handle < joint_count ? handle : sheet->fit.bones[handle - joint_count].joint) == joint)
            sum += weights->weights[i];
    }
    return sum;
}

TEST(each_joint_keeps_its_weight_among_its_own_bones) {
    for (uint64_t seed = 0, bits = 7; seed < 12; seed++) {
        puppet sheet = {20 + random_below(&bits, 20), 4, 12, .tolerance = 1e-4f, .seed = seed, .bend = flutter};
        sheet.joint_count = 2 + random_below(&bits, 6);
        sheet.overlap = 2 + seed % 3;
        sheet.bone_budget = 1 + random_below(&bits, 16);
        fit(&sheet);
        expect_between(sheet.fit.bone_count, 1, sheet.bone_budget);
        for (uint32_t p = 0; p < sheet.problem.point_count; p++)
            for (uint32_t j = 0; j < sheet.joint_count; j++)
                expect_near(weight_beneath(&sheet, &sheet.fit.weights[p], j),
                            weight_beneath(&sheet, &sheet.problem.points[p].source, j), 1e-6);
        lmb_arena_clear(&sheet.arena);
    }
}

TEST(bones_beneath_moving_joints_play_what_the_joints_leave_out) {
    puppet sheet = {48, 8, 32, .joint_count = 3, .overlap = 2, .bone_budget = 32, .tolerance = 0.004f, .bend = flutter};
    expect_fit_within(&sheet, 0.004f);
    lmb_arena_clear(&sheet.arena);
}

TEST(points_that_are_held_do_not_move_at_all) {
    puppet sheet = {41, 6, 16, .bone_budget = 3, .tolerance = 1e-3f, .bend = flutter};
    fit(&sheet);
    for (uint32_t p = 0; p < sheet.problem.point_count; p++)
        if (puppet_rest(&sheet, p).x <= 0.25f) expect_near_vec3(puppet_play(&sheet, p, 7), puppet_rest(&sheet, p), 0);
    lmb_arena_clear(&sheet.arena);
}

static lmb_vec3 thrown_at(lmb_vec3 rest, float time) {
    lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(1, 2, 3), (float)(LMB_PI / 3) * time);
    return lmb_v3_add(lmb_quat_rotate(turn, lmb_v3_sub(rest, lmb_v3(0.5f, 0.125f, 0))), lmb_v3(10 * time, 0, 0));
}

static lmb_vec3 thrown(const puppet *sheet, lmb_vec3 rest, uint32_t frame) {
    (void)sheet;
    return thrown_at(rest, (float)frame);
}

/* A sixth of a turn a frame, through exact half turns. Only a bone that rests at the middle of the spin gets it right.
 */
TEST(a_sheet_that_tumbles_far_away_is_right_between_frames) {
    puppet sheet = {9, 5, 20, .bone_budget = 4, .tolerance = 1e-3f, .bend = thrown};
    expect_fit_within(&sheet, 1e-4f);
    for (uint32_t f = 0; f + 1 < sheet.frame_count; f++)
        for (uint32_t p = 0; p < sheet.problem.point_count; p++)
            expect_near_vec3(puppet_play(&sheet, p, (float)f + 0.5f),
                             thrown_at(puppet_rest(&sheet, p), (float)f + 0.5f), 1e-4);
    lmb_arena_clear(&sheet.arena);
}

static lmb_vec3 struck_once(const puppet *sheet, lmb_vec3 rest, uint32_t frame) {
    lmb_vec3 place = flutter(sheet, rest, frame);
    if (frame == 777) place.z += 0.3f * lmb_max(0.2f - rest.x, 0);
    return place;
}

TEST(one_odd_frame_among_a_thousand_is_played) {
    puppet sheet = {21, 4, 1000, .bone_budget = 32, .tolerance = 0.004f, .bend = struck_once};
    expect_fit_within(&sheet, 0.004f);
    lmb_arena_clear(&sheet.arena);
}

/* The true slope changes by under 0.1 from one edge to the next. A step in the weights would show as a crease. */
TEST(a_dense_sheet_is_played_without_creases) {
    puppet sheet = {160, 40, 16, .bone_budget = 12, .tolerance = 1e-4f, .bend = flutter};
    expect_fit_within(&sheet, 0.005f);
    float sharpest = 0;
    for (uint32_t f = 0; f < sheet.frame_count; f += 3)
        for (uint32_t p = 0; p < sheet.problem.point_count; p++) {
            if (p % sheet.columns < 2) continue;
            float time = (float)f, bend = puppet_play(&sheet, p, time).z - 2 * puppet_play(&sheet, p - 1, time).z +
                                          puppet_play(&sheet, p - 2, time).z;
            sharpest = lmb_max(sharpest, fabsf(bend) * (float)(sheet.columns - 1));
        }
    expect_between(sharpest, 0, 0.2);
    lmb_arena_clear(&sheet.arena);
}

static bool attempt(const lmb_context *context, void *data, lmb_error *error) {
    (void)data;
    puppet sheet = {8, 3, 4, .bone_budget = 2, .tolerance = 1e-4f, .bend = flutter};
    bool ok = puppet_fit(&sheet, context, error);
    lmb_arena_clear(&sheet.arena);
    return ok;
}

TEST(any_allocation_may_fail) { expect_survives_each_refusal(attempt, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(k_rigid_pieces_are_recovered_by_k_bones),
        cmocka_unit_test(a_blend_of_k_bones_is_recovered_by_k_bones),
        cmocka_unit_test(one_bone_plays_a_squash),
        cmocka_unit_test(what_the_joints_already_play_gets_no_bones),
        cmocka_unit_test(bones_are_added_until_the_tolerance_is_met_and_no_further),
        cmocka_unit_test(each_joint_keeps_its_weight_among_its_own_bones),
        cmocka_unit_test(bones_beneath_moving_joints_play_what_the_joints_leave_out),
        cmocka_unit_test(points_that_are_held_do_not_move_at_all),
        cmocka_unit_test(a_sheet_that_tumbles_far_away_is_right_between_frames),
        cmocka_unit_test(one_odd_frame_among_a_thousand_is_played),
        cmocka_unit_test(a_dense_sheet_is_played_without_creases),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
