#include "samples.h"

#include "support/random.h"
#include "support/watch.h"

static lmb_error error;
static const lmb_quat UNTURNED = {0, 0, 0, 1};
static const lmb_vec3 UNSCALED = {1, 1, 1};

/* A joint in doubles: its matrix is translation × rotation × stretch, where the stretch is symmetric. */
typedef struct joint {
    double rotation[4], stretch[3][3], translation[3];
} joint;

static void multiply(const double a[4], const double b[4], double product[4]) {
    for (int i = 0, j = 1, k = 2; i < 3; i++, j = k, k = (k + 1) % 3)
        product[i] = a[3] * b[i] + a[i] * b[3] + a[j] * b[k] - a[k] * b[j];
    product[3] = a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2];
}

static void times_conjugate(const double a[4], const double q[4], double product[4]) {
    multiply(a, (double[]){-q[0], -q[1], -q[2], q[3]}, product);
}

static void rotate(const double q[4], const double v[4], double turned[4]) {
    double half[4];
    multiply(q, v, half);
    times_conjugate(half, q, turned);
}

static void add_stretched(const joint *j, const double v[4], double weight, double sum[4]) {
    for (int i = 0; i < 9; i++) sum[i / 3] += weight * j->stretch[i / 3][i % 3] * v[i % 3];
}

static void move(const joint *j, const double v[4], bool point, double moved[4]) {
    double stretched[4] = {0};
    add_stretched(j, v, 1, stretched);
    rotate(j->rotation, stretched, moved);
    for (int i = 0; point && i < 3; i++) moved[i] += j->translation[i];
}

static void draw_rotation(uint64_t *seed, double q[4]) {
    double square = 0;
    for (int i = 0; i < 4; i++) q[i] = random_between(seed, -1, 1);
    for (int i = 0; i < 4; i++) square += q[i] * q[i];
    for (int i = 0; i < 4; i++) q[i] /= sqrt(square);
}

typedef enum scaling { RIGID, SHEARED, MIRRORED, SCALINGS } scaling;

static joint draw_joint(uint64_t *seed, scaling kind, lmb_mat4 *matrix) {
    joint j = {0};
    double axes[4], sign = kind == MIRRORED && random_below(seed, 2) ? -1 : 1;
    draw_rotation(seed, j.rotation);
    draw_rotation(seed, axes);
    for (int a = 0; a < 3; a++) {
        double axis[4], scale = kind == RIGID ? 1 : sign * random_between(seed, 0.3f, 2);
        rotate(axes, (double[]){a == 0, a == 1, a == 2, 0}, axis);
        for (int i = 0; i < 9; i++) j.stretch[i / 3][i % 3] += scale * axis[i / 3] * axis[i % 3];
        j.translation[a] = random_between(seed, -1, 1);
    }
    for (int c = 0; c < 4; c++) {
        double column[4];
        move(&j, (double[]){c == 0, c == 1, c == 2, 0}, c == 3, column);
        for (int i = 0; i < 3; i++) matrix->m[4 * c + i] = (float)column[i];
    }
    return j;
}

/* The long way: blend the stretches, then the dual quaternions that carry the stretched vertex to each joint's result.
 * For rigid joints that is Kavan's algorithm 1. */
static lmb_vec3 blend_directly(const joint *joints, const double *weights, int count, lmb_vec3 given, bool point) {
    double v[4] = {given.x, given.y, given.z}, stretched[4] = {0}, real[4] = {0}, dual[4] = {0};
    for (int j = 0; j < count; j++) add_stretched(&joints[j], v, weights[j], stretched);
    for (int j = 0; j < count; j++) {
        const double *q = joints[j].rotation;
        double goal[4], turned[4], own_dual[4];
        move(&joints[j], v, point, goal);
        rotate(q, stretched, turned);
        for (int i = 0; i < 4; i++) goal[i] = (goal[i] - turned[i]) / 2;
        multiply(goal, q, own_dual);
        double side = real[0] * q[0] + real[1] * q[1] + real[2] * q[2] + real[3] * q[3] < 0 ? -1 : 1;
        for (int i = 0; i < 4; i++) {
            real[i] += side * weights[j] * q[i];
            dual[i] += side * weights[j] * own_dual[i];
        }
    }
    double square = real[0] * real[0] + real[1] * real[1] + real[2] * real[2] + real[3] * real[3], out[4],
           half_shift[4];
    rotate(real, stretched, out);
    times_conjugate(dual, real, half_shift);
    for (int i = 0; i < 3; i++) out[i] = (out[i] + 2 * half_shift[i]) / square;
    return lmb_v3((float)out[0], (float)out[1], (float)out[2]);
}

static vertex skin_directly(const rig *sample, const joint *joints, size_t v, vertex source) {
    size_t count = sample->desc.bone_weights.components;
    double weights[SAMPLE_JOINTS] = {0}, total = 0;
    for (size_t i = v * count; i < (v + 1) * count; i++) total += sample->weights[i];
    for (size_t i = v * count; i < (v + 1) * count; i++)
        weights[sample->indices[i]] += total > 0 ? sample->weights[i] / total : i == v * count;
    lmb_vec4 t = source.tangent;
    lmb_vec3 tangent = blend_directly(joints, weights, SAMPLE_JOINTS, lmb_v3(t.x, t.y, t.z), false);
    return (vertex){blend_directly(joints, weights, SAMPLE_JOINTS, source.position, true),
                    blend_directly(joints, weights, SAMPLE_JOINTS, source.normal, false),
                    {tangent.x, tangent.y, tangent.z, t.w}};
}

TEST(dual_quaternions_agree_with_doubles_for_any_influences_and_scale) {
    static const uint32_t influences[] = {1, 2, 3, 4, 7, 16, 30};
    uint64_t seed = 5;
    for (size_t i = 0; i < 2 * sizeof influences / sizeof *influences * SCALINGS; i++) {
        rig sample;
        rig_start(&sample, i, 1 + random_below(&seed, 300), influences[i / 2 / SCALINGS], i % 2 ? 2 : 90);
        joint joints[SAMPLE_JOINTS];
        for (int j = 0; j < SAMPLE_JOINTS; j++) joints[j] = draw_joint(&seed, i / 2 % SCALINGS, &sample.joints[j]);
        lmb_vertex_streams out = streams_of(sample.out, 3);
        rig_skin(&sample, (lmb_skin_job){.out = out, .dual_quaternions = true});
        for (uint32_t v = 0; v < sample.desc.vertex_count; v++) {
            expect_near_vertex(sample.out[v], skin_directly(&sample, joints, v, sample.rest[v]), 5e-6);
            sample.rest[v] = sample.out[v];
        }
        rig_skin(&sample, (lmb_skin_job){.source = out, .out = out, .dual_quaternions = true});
        for (uint32_t v = 0; v < sample.desc.vertex_count; v++)
            expect_near_vertex(sample.out[v], skin_directly(&sample, joints, v, sample.rest[v]), 2e-5);
        lmb_arena_clear(&sample.arena);
    }
}

TEST(single_influences_give_linear_skinning) {
    for (uint32_t influences = 1; influences <= 2; influences++) {
        rig sample, linear;
        rig_start(&sample, 3, 999, influences, 12);
        rig_start(&linear, 3, 999, influences, 12);
        rig_skin(&sample, (lmb_skin_job){.out = streams_of(sample.out, 3), .dual_quaternions = true});
        rig_skin(&linear, (lmb_skin_job){.out = streams_of(linear.out, 3)});
        /* Beside vertices that blend, they go through the same sums and are rounded differently. */
        for (size_t v = 0; v < 999; v++)
            if (influences == 1 || sample.weights[2 * v] == 0)
                expect_near_vertex(sample.out[v], linear.out[v], influences == 1 ? 0 : 2e-6);
        lmb_arena_clear(&sample.arena);
        lmb_arena_clear(&linear.arena);
    }
}

enum { RINGS = 9, SIDES = 12, TUBE_VERTICES = RINGS * SIDES, MIDDLE = RINGS / 2 * SIDES };

/* Of radius 1 along y, from 1 below `center` to 1 above, passing from one joint to the other. */
static void skin_tube(lmb_vec3 center, const lmb_mat4 joints[2], bool dual, lmb_vec3 out[TUBE_VERTICES]) {
    lmb_vec3 rest[TUBE_VERTICES];
    float indices[TUBE_VERTICES][2], weights[TUBE_VERTICES][2];
    for (int v = 0; v < TUBE_VERTICES; v++) {
        int ring = v / SIDES;
        float share = (float)ring / (RINGS - 1), angle = 2 * (float)LMB_PI * (float)(v % SIDES) / SIDES;
        rest[v] = lmb_v3_add(center, lmb_v3(cosf(angle), 2 * share - 1, -sinf(angle)));
        for (int j = 0; j < 2; j++) {
            indices[v][j] = (float)j;
            weights[v][j] = j ? share : 1 - share;
        }
    }
    lmb_skinner *skinner = lmb_skinner_create(&(lmb_skinner_desc){.vertex_count = TUBE_VERTICES,
                                                                  .positions.data = rest,
                                                                  .bone_indices = {indices, 0, 2, LMB_F32},
                                                                  .bone_weights = {weights, 0, 2, LMB_F32}},
                                              &error);
    expect_ok(skinner, &error);
    lmb_skin_job job = {.joints = joints, .joint_count = 2, .out.positions = (float *)out, .dual_quaternions = dual};
    expect_ok(lmb_skinner_apply(skinner, &job, &error), &error);
    lmb_skinner_destroy(skinner);
}

static lmb_quat twist(double degrees) {
    return lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), (float)(degrees * LMB_PI / 180));
}

static lmb_mat4 about(lmb_vec3 pivot, lmb_quat rotation, lmb_vec3 scale) {
    lmb_mat4 pose = lmb_mat4_from_transform(&(lmb_transform){pivot, rotation, scale});
    lmb_mat4 unbind = lmb_mat4_from_transform(&(lmb_transform){lmb_v3_scale(pivot, -1), UNTURNED, UNSCALED});
    return lmb_mat4_mul(&pose, &unbind);
}

static void twist_tube(double lower, double upper, const lmb_vec3 scales[2], bool dual, lmb_vec3 *out) {
    lmb_vec3 origin = {0};
    skin_tube(origin, (lmb_mat4[]){about(origin, twist(lower), scales[0]), about(origin, twist(upper), scales[1])},
              dual, out);
}

static float radius_of(lmb_vec3 point) { return hypotf(point.x, point.z); }

TEST(a_tube_twisted_160_degrees_keeps_its_radius_at_any_scale) {
    static const lmb_vec3 scales[] = {{1, 1, 1}, {0.01f, 0.01f, 0.01f}, {2, 0.5f, 2}, {-1, 1, 1}, {3, -1, 3}};
    lmb_vec3 out[TUBE_VERTICES];
    for (size_t s = 0; s < sizeof scales / sizeof *scales; s++) {
        float radius = scales[s].z;
        twist_tube(0, 160, (lmb_vec3[]){scales[s], scales[s]}, false, out);
        expect_near(radius_of(out[MIDDLE]) / radius, cos(80 * LMB_PI / 180), 1e-5);
        twist_tube(0, 160, (lmb_vec3[]){scales[s], scales[s]}, true, out);
        for (int v = 0; v < TUBE_VERTICES; v++) expect_near(radius_of(out[v]) / radius, 1, 1e-5);
        expect_near(out[TUBE_VERTICES - 1].y, scales[s].y, 1e-5);
    }
}

TEST(a_twisted_tube_swells_towards_a_scaled_bone) {
    lmb_vec3 out[TUBE_VERTICES];
    twist_tube(0, 160, (lmb_vec3[]){UNSCALED, {2, 3, 2}}, true, out);
    expect_near(radius_of(out[0]), 1, 1e-5);
    for (int v = SIDES; v < TUBE_VERTICES; v++) expect(radius_of(out[v]) > radius_of(out[v - SIDES]));
    expect_near(radius_of(out[MIDDLE]) / 1.5, 1, 0.05);
    expect_near(radius_of(out[TUBE_VERTICES - 1]), 2, 1e-5);
    expect_near(out[TUBE_VERTICES - 1].y, 3, 1e-5);
}

TEST(joints_blend_the_short_way_round_wherever_they_point) {
    lmb_vec3 out[TUBE_VERTICES];
    for (int middle = 0; middle < 360; middle += 15) {
        twist_tube(middle - 40, middle + 40, (lmb_vec3[]){UNSCALED, UNSCALED}, true, out);
        expect_near_vec3(out[MIDDLE], lmb_quat_rotate(twist(middle), lmb_v3(1, 0, 0)), 1e-5);
    }
}

TEST(a_bent_and_scaled_joint_has_one_shape_wherever_it_lies_in_the_mesh) {
    lmb_vec3 places[2] = {{0, 0, 0}, {3, 20, -5}}, out[2][TUBE_VERTICES];
    lmb_quat bend = lmb_quat_from_axis_angle(lmb_v3(1, 0, 1), 1.5f);
    for (int p = 0; p < 2; p++)
        skin_tube(places[p], (lmb_mat4[]){lmb_mat4_identity(), about(places[p], bend, lmb_v3(2, 1.5f, 0.5f))}, true,
                  out[p]);
    for (int v = 0; v < TUBE_VERTICES; v++) expect_near_vec3(lmb_v3_sub(out[1][v], places[1]), out[0][v], 3e-5);
}

TEST(a_joint_scaled_to_nothing_takes_its_vertices_with_it) {
    static const lmb_vec3 scales[] = {{0, 0, 0}, {0, 1, 0}, {1, 0, 1}};
    lmb_vec3 out[TUBE_VERTICES];
    for (int s = 0; s < 3; s++) {
        twist_tube(30, 100, (lmb_vec3[]){UNSCALED, scales[s]}, true, out);
        for (int v = 0; v < TUBE_VERTICES; v++) expect_between(lmb_v3_length(out[v]), 0, 1.5);
        expect_near(radius_of(out[TUBE_VERTICES - 1]), scales[s].x, 1e-5);
        expect_near(out[TUBE_VERTICES - 1].y, scales[s].y, 1e-5);
    }
}

TEST(a_joints_rotation_is_found_under_any_scale) {
    uint64_t seed = 9;
    for (int i = 0; i < 2000; i++) {
        lmb_quat q = random_rotation(&seed);
        lmb_vec3 scale = lmb_v3_scale(random_vec3(&seed, 0.01f, 1), powf(10, random_between(&seed, -15, 15)));
        if (i % 3 == 1) scale = lmb_v3_scale(scale, -1);
        if (i % 3 == 2) scale.y = 0;
        lmb_mat4 matrix = about(lmb_v3(1, 2, 3), q, scale);
        lmb_vec3 v = random_vec3(&seed, -1, 1);
        expect_near_vec3(lmb_quat_rotate(lmb_joint_rotation(&matrix), v), lmb_quat_rotate(q, v), 1e-5);
    }
}

TEST(thousands_of_joints_skin_as_a_few_do_and_allocate_nothing) {
    enum { COUNT = 700, SPREAD = 50, JOINTS = SAMPLE_JOINTS * SPREAD };
    static lmb_mat4 joints[JOINTS];
    static vertex out[COUNT];
    watch watched;
    watch_start(&watched, NULL);
    rig sample;
    rig_start(&sample, 4, COUNT, 3, 20);
    rig_skin(&sample, (lmb_skin_job){.out = streams_of(sample.out, 3), .dual_quaternions = true});
    for (int i = 0; i < 3 * COUNT; i++) sample.indices[i] *= SPREAD;
    for (int j = 0; j < JOINTS; j++) joints[j] = sample.joints[j / SPREAD];
    sample.desc.context = watched.context;
    lmb_skinner *skinner = lmb_skinner_create(&sample.desc, &error);
    expect_ok(skinner, &error);
    size_t allocations = watched.allocations;
    lmb_skin_job job = {.joints = joints, .joint_count = JOINTS, .out = streams_of(out, 3), .dual_quaternions = true};
    expect_ok(lmb_skinner_apply(skinner, &job, &error), &error);
    assert_int_equal(watched.allocations, allocations);
    assert_memory_equal(out, sample.out, sizeof out);
    lmb_skinner_destroy(skinner);
    lmb_arena_clear(&sample.arena);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dual_quaternions_agree_with_doubles_for_any_influences_and_scale),
        cmocka_unit_test(single_influences_give_linear_skinning),
        cmocka_unit_test(a_tube_twisted_160_degrees_keeps_its_radius_at_any_scale),
        cmocka_unit_test(a_twisted_tube_swells_towards_a_scaled_bone),
        cmocka_unit_test(joints_blend_the_short_way_round_wherever_they_point),
        cmocka_unit_test(a_bent_and_scaled_joint_has_one_shape_wherever_it_lies_in_the_mesh),
        cmocka_unit_test(a_joint_scaled_to_nothing_takes_its_vertices_with_it),
        cmocka_unit_test(a_joints_rotation_is_found_under_any_scale),
        cmocka_unit_test(thousands_of_joints_skin_as_a_few_do_and_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
