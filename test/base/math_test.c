#include "support/expect.h"
#include "support/random.h"

enum { ROUNDS = 5000 };

static const lmb_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static void expect_same_rotation(lmb_quat a, lmb_quat b, double tolerance) {
    for (int i = 0; i < 3; i++) expect_near_vec3(lmb_quat_rotate(a, axes[i]), lmb_quat_rotate(b, axes[i]), tolerance);
}

static void expect_same_matrix(lmb_mat4 a, lmb_mat4 b, double tolerance) {
    for (int i = 0; i < 16; i++) expect_near(a.m[i], b.m[i], tolerance);
}

/* Each axis is mirrored half the time. */
static lmb_transform random_transform(uint64_t *seed) {
    lmb_transform transform = {.position = random_vec3(seed, -5, 5)};
    transform.rotation = random_rotation(seed);
    lmb_vec3 size = random_vec3(seed, 0.3f, 3);
    uint32_t flips = random_below(seed, 8);
    transform.scale = lmb_v3(flips & 1 ? -size.x : size.x, flips & 2 ? -size.y : size.y, flips & 4 ? -size.z : size.z);
    return transform;
}

/* Two transforms make a shear. */
static lmb_mat4 random_sheared(uint64_t *seed) {
    lmb_transform first = random_transform(seed), second = random_transform(seed);
    lmb_mat4 a = lmb_mat4_from_transform(&first), b = lmb_mat4_from_transform(&second);
    return lmb_mat4_mul(&a, &b);
}

TEST(a_rotation_follows_rodrigues_formula) {
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        lmb_vec3 axis = random_vec3(&seed, -9, 9), k = lmb_v3_unit(axis), v = random_vec3(&seed, -1, 1);
        float angle = random_between(&seed, -10, 10);
        lmb_vec3 wanted = lmb_v3_add_scaled(lmb_v3_scale(v, cosf(angle)), lmb_v3_cross(k, v), sinf(angle));
        wanted = lmb_v3_add_scaled(wanted, k, lmb_v3_dot(k, v) * (1 - cosf(angle)));
        expect_near_vec3(lmb_quat_rotate(lmb_quat_from_axis_angle(axis, angle), v), wanted, 2e-6);
    }
    expect_near_vec3(lmb_v3_cross(axes[0], axes[1]), axes[2], 0);
}

TEST(what_has_no_direction_gives_zero_or_no_turn) {
    expect_near_vec3(lmb_v3_unit(lmb_v3(0, 0, 0)), lmb_v3(0, 0, 0), 0);
    expect(lmb_quat_unit((lmb_quat){0}).w == 1);
    expect(lmb_quat_from_axis_angle(lmb_v3(0, 0, 0), 1).w == 1);
    expect(lmb_quat_unit((lmb_quat){1e-30f, 0, 0, 0}).x == 1 && lmb_quat_unit((lmb_quat){0, 1e30f, 0, 0}).y == 1);
}

TEST(products_apply_the_right_hand_side_first) {
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        lmb_quat p = random_rotation(&seed), q = random_rotation(&seed);
        lmb_vec3 v = random_vec3(&seed, -1, 1);
        expect_near_vec3(lmb_quat_rotate(lmb_quat_mul(p, q), v), lmb_quat_rotate(p, lmb_quat_rotate(q, v)), 2e-6);
        lmb_mat4 a = random_sheared(&seed), b = random_sheared(&seed), both = lmb_mat4_mul(&a, &b);
        expect_near_vec3(lmb_mat4_point(&both, v), lmb_mat4_point(&a, lmb_mat4_point(&b, v)), 1e-4);
    }
}

TEST(slerp_turns_the_shorter_way_at_a_constant_rate) {
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        /* From a millionth of a radian to nearly a half turn, with plenty near where the series takes over. */
        float angle = i % 2 ? 3.1f * powf(10, random_between(&seed, -6.5f, 0)) : random_between(&seed, 0, 0.3f);
        float fraction = i < 100 ? (float)(i % 3) / 2 : random_between(&seed, 0, 1);
        lmb_vec3 axis = random_vec3(&seed, -1, 1);
        lmb_quat from = random_rotation(&seed), to = lmb_quat_mul(lmb_quat_from_axis_angle(axis, angle), from);
        if (i % 3 == 0) to = (lmb_quat){-to.x, -to.y, -to.z, -to.w};
        lmb_quat q = lmb_quat_slerp(from, to, fraction);
        expect_same_rotation(q, lmb_quat_mul(lmb_quat_from_axis_angle(axis, angle * fraction), from), 2e-6);
        expect_near(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 3e-7);
    }
}

TEST(a_transform_scales_then_rotates_then_moves) {
    uint64_t seed = 4;
    for (int i = 0; i < ROUNDS; i++) {
        lmb_transform t = random_transform(&seed);
        lmb_mat4 matrix = lmb_mat4_from_transform(&t);
        lmb_vec3 v = random_vec3(&seed, -1, 1), scaled = {v.x * t.scale.x, v.y * t.scale.y, v.z * t.scale.z};
        expect_near_vec3(lmb_mat4_point(&matrix, v), lmb_v3_add(lmb_quat_rotate(t.rotation, scaled), t.position), 5e-6);
        expect(lmb_mat4_mirrors(&matrix) == (t.scale.x * t.scale.y * t.scale.z < 0));
    }
    lmb_transform identity = lmb_transform_identity();
    expect_same_matrix(lmb_mat4_from_transform(&identity), lmb_mat4_identity(), 0);
}

static lmb_vec3 keeping(lmb_vec3 v, int kept) {
    return lmb_v3(kept & 1 ? v.x : 0, kept & 2 ? v.y : 0, kept & 4 ? v.z : 0);
}

TEST(decomposing_keeps_the_matrix_with_mirrors_zero_scales_and_any_unit) {
    static const float units[] = {1, 1e-25f, 1e25f};
    uint64_t seed = 5;
    for (int i = 0; i < 4 * ROUNDS; i++) {
        lmb_transform t = random_transform(&seed);
        if (i % 5 == 0) t.rotation = lmb_quat_from_axis_angle(axes[i / 15 % 3], i % 7 * (float)LMB_PI / 2);
        t.scale = lmb_v3_scale(keeping(t.scale, i % 16 < 8 ? i : 7), units[i % 3]);
        lmb_mat4 matrix = lmb_mat4_from_transform(&t);
        lmb_transform parts = lmb_transform_from_mat4(&matrix);
        expect_same_matrix(lmb_mat4_from_transform(&parts), matrix, 5e-6 * units[i % 3]);
        expect(parts.scale.y >= 0 && parts.scale.z >= 0 && (parts.scale.x < 0) == lmb_mat4_mirrors(&matrix));
    }
}

TEST(a_plain_scale_decomposes_to_no_rotation_even_when_it_is_zero) {
    for (int kept = 0; kept < 8; kept++) {
        lmb_transform t = lmb_transform_identity();
        t.scale = keeping(lmb_v3(2, 3, 4), kept);
        lmb_mat4 matrix = lmb_mat4_from_transform(&t);
        expect_same_rotation(lmb_transform_from_mat4(&matrix).rotation, t.rotation, 0);
    }
}

TEST(an_inverse_undoes_its_matrix) {
    uint64_t seed = 6;
    for (int i = 0; i < ROUNDS; i++) {
        lmb_mat4 matrix = random_sheared(&seed), inverse = matrix;
        expect(lmb_mat4_inverse(&inverse, &inverse));
        expect_same_matrix(lmb_mat4_mul(&inverse, &matrix), lmb_mat4_identity(), 5e-5);
    }
    lmb_mat4 tiny = {{1e-20f, 0, 0, 0, 0, 1e-20f, 0, 0, 0, 0, 1e-20f, 0, 0, 0, 0, 1}}, inverse;
    expect(lmb_mat4_inverse(&tiny, &inverse));
    expect_near(inverse.m[5], 1e20, 1e14);
}

TEST(a_matrix_with_no_finite_inverse_writes_nothing) {
    static const float scales[] = {0, 1e-44f, NAN};
    for (int i = 0; i < 3; i++) {
        lmb_mat4 flat = lmb_mat4_identity(), inverse = flat;
        flat.m[5] = scales[i];
        expect(!lmb_mat4_inverse(&flat, &inverse));
        expect_same_matrix(inverse, lmb_mat4_identity(), 0);
    }
}

TEST(a_normal_stays_square_to_its_surface_and_on_its_side) {
    uint64_t seed = 7;
    for (int i = 0; i < ROUNDS; i++) {
        lmb_mat4 matrix = random_sheared(&seed);
        lmb_quat frame = random_rotation(&seed);
        lmb_vec3 normal = lmb_mat4_normal(&matrix, lmb_quat_rotate(frame, axes[2]));
        expect_near(lmb_v3_length(normal), 1, 1e-6);
        for (int axis = 0; axis < 3; axis++) {
            float height = lmb_v3_dot(normal, lmb_mat4_direction(&matrix, lmb_quat_rotate(frame, axes[axis])));
            expect(axis == 2 ? height > 0 : fabsf(height) < 1e-5);
        }
    }
}

TEST(transformed_bounds_reach_as_far_as_the_box_does) {
    uint64_t seed = 8;
    for (int i = 0; i < ROUNDS; i++) {
        lmb_mat4 matrix = random_sheared(&seed);
        lmb_vec3 center = random_vec3(&seed, -1, 1), half = random_vec3(&seed, 0, 1);
        lmb_bounds box =
            lmb_bounds_transform((lmb_bounds){lmb_v3_sub(center, half), lmb_v3_add(center, half)}, &matrix);
        lmb_mat4 magnitudes;
        for (int j = 0; j < 16; j++) magnitudes.m[j] = fabsf(matrix.m[j]);
        expect_near_vec3(lmb_bounds_center(box), lmb_mat4_point(&matrix, center), 2e-5);
        expect_near_vec3(lmb_v3_sub(box.max, lmb_bounds_center(box)), lmb_mat4_direction(&magnitudes, half), 2e-5);
    }
}

TEST(empty_bounds_stay_empty_and_add_nothing) {
    lmb_mat4 identity = lmb_mat4_identity();
    lmb_bounds empty = lmb_bounds_empty(), point = lmb_bounds_with_point(empty, lmb_v3(1, 2, 3));
    expect(lmb_bounds_is_empty(lmb_bounds_transform(empty, &identity)) && lmb_bounds_size(empty) == 0);
    expect(lmb_bounds_is_empty((lmb_bounds){{0, 1, 0}, {1, 0, 1}}) && !lmb_bounds_is_empty(point));
    expect(lmb_bounds_size(lmb_bounds_with_point(lmb_bounds_union(point, empty), lmb_v3(0, 7, 0))) == 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rotation_follows_rodrigues_formula),
        cmocka_unit_test(what_has_no_direction_gives_zero_or_no_turn),
        cmocka_unit_test(products_apply_the_right_hand_side_first),
        cmocka_unit_test(slerp_turns_the_shorter_way_at_a_constant_rate),
        cmocka_unit_test(a_transform_scales_then_rotates_then_moves),
        cmocka_unit_test(decomposing_keeps_the_matrix_with_mirrors_zero_scales_and_any_unit),
        cmocka_unit_test(a_plain_scale_decomposes_to_no_rotation_even_when_it_is_zero),
        cmocka_unit_test(an_inverse_undoes_its_matrix),
        cmocka_unit_test(a_matrix_with_no_finite_inverse_writes_nothing),
        cmocka_unit_test(a_normal_stays_square_to_its_surface_and_on_its_side),
        cmocka_unit_test(transformed_bounds_reach_as_far_as_the_box_does),
        cmocka_unit_test(empty_bounds_stay_empty_and_add_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
