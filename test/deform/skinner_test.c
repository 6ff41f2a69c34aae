#include "samples.h"

#include "support/random.h"
#include "support/watch.h"

#include <stdlib.h>
#include <string.h>

static void expect_direct_sum(const rig *sample, const vertex *source, bool unit_normals, double tolerance) {
    for (uint32_t v = 0; v < sample->desc.vertex_count; v++)
        expect_near_vertex(sample->out[v], rig_skin_directly(sample, v, source[v], unit_normals), tolerance);
}

TEST(skinning_gives_the_direct_sum_for_any_number_of_influences) {
    static const uint32_t influences[] = {1, 2, 3, 4, 5, 8, 16, 17, 50}, runs[] = {1, 12, 900};
    uint64_t seed = 1;
    for (size_t i = 0; i < 3 * sizeof influences / sizeof *influences; i++) {
        rig sample;
        rig_start(&sample, i, 1 + random_below(&seed, 1500), influences[i / 3], runs[i % 3]);
        rig_skin(&sample, (lmb_skin_job){.out = streams_of(sample.out, 3)});
        expect_direct_sum(&sample, sample.rest, false, 3e-6);
        rig_skin(&sample, (lmb_skin_job){.out = streams_of(sample.out, 3), .unit_normals = true});
        expect_direct_sum(&sample, sample.rest, true, 1e-4);
        lmb_arena_clear(&sample.arena);
    }
}

TEST(a_source_replaces_the_bind_pose_and_may_be_the_output) {
    for (uint32_t count = 1; count < 60000; count = count * 3 + 2) {
        rig sample, other;
        rig_start(&sample, count, count, 1 + count % 4, 40);
        rig_start(&other, count + 1, count, 1, 1);
        rig_skin(&sample, (lmb_skin_job){.source = streams_of(other.rest, 3), .out = streams_of(sample.out, 3)});
        expect_direct_sum(&sample, other.rest, false, 3e-6);
        rig_skin(&sample, (lmb_skin_job){.source = streams_of(other.rest, 3), .out = streams_of(other.rest, 3)});
        assert_memory_equal(other.rest, sample.out, count * sizeof(vertex));
        lmb_arena_clear(&sample.arena);
        lmb_arena_clear(&other.arena);
    }
}

/* Offsets and the stride are in floats. The block ends with the last value, so that a sanitizer sees any overrun. */
static void expect_layout_matches(const rig *sample, size_t normal_offset, size_t stride) {
    size_t count = sample->desc.vertex_count, size = ((count - 1) * stride + normal_offset + 3) * sizeof(float);
    float *actual = malloc(size), *expected = malloc(size);
    expect(actual && expected);
    memset(actual, 0x55, size);
    memset(expected, 0x55, size);
    for (size_t v = 0; v < count; v++) {
        memcpy(expected + v * stride, &sample->out[v].position, sizeof(lmb_vec3));
        if (normal_offset) memcpy(expected + v * stride + normal_offset, &sample->out[v].normal, sizeof(lmb_vec3));
    }
    uint32_t bytes = (uint32_t)(stride * sizeof(float));
    rig_skin(sample,
             (lmb_skin_job){.out = {actual, normal_offset ? actual + normal_offset : NULL, NULL, bytes, bytes, 0}});
    assert_memory_equal(actual, expected, size);
    free(actual);
    free(expected);
}

TEST(every_layout_gets_the_same_bits_and_nothing_between_them) {
    enum { COUNT = 333 };
    for (uint32_t influences = 1; influences <= 5; influences++) {
        rig sample;
        rig_start(&sample, 7, COUNT, influences, 30);
        rig_skin(&sample, (lmb_skin_job){.out = streams_of(sample.out, 3)});
        expect_layout_matches(&sample, 0, 3);
        expect_layout_matches(&sample, 3, 6);
        expect_layout_matches(&sample, 3, 9);
        expect_layout_matches(&sample, 4, 8);
        expect_layout_matches(&sample, (size_t)3 * COUNT, 3);
        lmb_arena_clear(&sample.arena);
    }
}

/* The kernels read a small skin's joints from a copy, and a large one's where they are. */
TEST(a_thousand_joints_give_the_same_bits_as_a_few) {
    enum { COUNT = 777, APART = 25, MANY = SAMPLE_JOINTS * APART };
    static lmb_mat4 joints[MANY];
    static vertex out[COUNT];
    for (uint32_t influences = 1; influences <= 6; influences++) {
        rig sample;
        rig_start(&sample, 10, COUNT, influences, 3);
        rig_skin(&sample, (lmb_skin_job){.out = streams_of(sample.out, 2)});
        for (uint32_t i = 0; i < COUNT * influences; i++) sample.indices[i] *= APART;
        for (size_t j = 0; j < SAMPLE_JOINTS; j++) joints[j * APART] = sample.joints[j];
        lmb_skinner *skinner = lmb_skinner_create(&sample.desc, NULL);
        expect(skinner && lmb_skinner_joint_count(skinner) > 900);
        lmb_skin_job job = {.joints = joints, .joint_count = MANY, .out = streams_of(out, 2)};
        expect(lmb_skinner_apply(skinner, &job, NULL));
        assert_memory_equal(out, sample.out, sizeof out);
        lmb_skinner_destroy(skinner);
        lmb_arena_clear(&sample.arena);
    }
}

static bool skin_a_mesh(const lmb_context *context, void *data, lmb_error *error) {
    rig *sample = data;
    const lmb_skinner_desc *arrays = &sample->desc;
    lmb_mesh *mesh = lmb_mesh_create(&(lmb_mesh_desc){.vertex_count = arrays->vertex_count,
                                                      .attributes = {[LMB_POSITION] = arrays->positions,
                                                                     [LMB_NORMAL] = arrays->normals,
                                                                     [LMB_TANGENT] = arrays->tangents,
                                                                     [LMB_BONE_INDICES] = arrays->bone_indices,
                                                                     [LMB_BONE_WEIGHTS] = arrays->bone_weights}},
                                     error);
    lmb_skinner *skinner = lmb_skinner_create(&(lmb_skinner_desc){.context = context, .mesh = mesh}, error);
    lmb_mesh_unref(mesh);
    if (!skinner) return false;
    lmb_skin_job job = {.joints = sample->joints, .joint_count = SAMPLE_JOINTS, .out = streams_of(sample->out, 3)};
    expect_ok(lmb_skinner_apply(skinner, &job, error), error);
    expect_direct_sum(sample, sample->rest, false, 3e-6);
    lmb_skinner_destroy(skinner);
    return true;
}

TEST(a_skinner_outlives_its_mesh_and_survives_each_refused_allocation) {
    rig sample;
    rig_start(&sample, 8, 200, 6, 20);
    expect_survives_each_refusal(skin_a_mesh, &sample);
    lmb_arena_clear(&sample.arena);
}

TEST(a_vertex_is_untouched_by_joints_that_are_not_its_own) {
    rig sample;
    rig_start(&sample, 9, 64, 2, 1);
    for (size_t v = 0; v < 64; v++) {
        memcpy(sample.indices + 2 * v, (uint16_t[]){v % 2 ? 0 : 2, 1}, 2 * sizeof(uint16_t));
        memcpy(sample.weights + 2 * v, (float[]){v % 4 ? 1 : 0, 1}, 2 * sizeof(float));
    }
    sample.joints[0].m[12] = sample.joints[2].m[12] = 1e20f;
    for (int j = 0; j < 3; j++) sample.joints[j].m[3] = sample.joints[j].m[15] = NAN;
    rig_skin(&sample, (lmb_skin_job){.out = streams_of(sample.out, 3)});
    for (uint32_t v = 0; v < 64; v += 4)
        expect_near_vertex(sample.out[v], rig_skin_directly(&sample, v, sample.rest[v], false), 1e-6);
    lmb_arena_clear(&sample.arena);
}

enum { SIXTEEN = 16 };

/* Joint j lifts the vertex by j and weighs j + 1, out of 136. */
static lmb_skinner_desc sixteen_influences(void) {
    static const float origin[3];
    static const uint8_t joints[SIXTEEN] = {3, 15, 0, 8, 12, 1, 7, 14, 2, 9, 13, 4, 10, 5, 11, 6};
    static uint8_t weights[SIXTEEN];
    for (int i = 0; i < SIXTEEN; i++) weights[i] = joints[i] + 1;
    return (lmb_skinner_desc){.vertex_count = 1,
                              .positions.data = origin,
                              .bone_indices = {joints, 0, SIXTEEN, LMB_U8},
                              .bone_weights = {weights, 0, SIXTEEN, LMB_U8_NORM}};
}

TEST(all_sixteen_influences_of_a_vertex_count) {
    rig sample = {.desc = sixteen_influences()};
    for (int j = 0; j < SIXTEEN; j++) {
        sample.joints[j] = lmb_mat4_identity();
        sample.joints[j].m[13] = (float)j;
    }
    lmb_vec3 out;
    rig_skin(&sample, (lmb_skin_job){.out.positions = &out.x});
    expect_near_vec3(out, lmb_v3(0, 1360.0f / 136, 0), 2e-6);
}

TEST(reducing_keeps_the_largest_influences_and_reports_the_loss) {
    lmb_skinner_desc desc = sixteen_influences();
    uint32_t joints[20];
    float weights[20], dropped;
    expect(lmb_reduce_influences(&desc.bone_indices, &desc.bone_weights, 1, 4, joints, weights, &dropped, NULL));
    for (int i = 0; i < 4; i++) {
        assert_int_equal(joints[i], 15 - i);
        expect_near(weights[i], (16 - i) / 58.0, 1e-7);
    }
    expect_near(dropped, 78 / 136.0, 1e-7);
    expect(lmb_reduce_influences(&desc.bone_indices, &desc.bone_weights, 1, 20, joints, weights, &dropped, NULL));
    expect(dropped == 0 && weights[15] > 0 && weights[16] == 0 && joints[16] == 0);
    lmb_error error;
    expect_error(lmb_reduce_influences(&desc.bone_indices, &desc.bone_weights, 1, 0, joints, weights, NULL, &error),
                 &error, LMB_ERROR_ARGUMENT, "keep");
}

static lmb_skinner *skin_one_vertex(const float joints[4], const float weights[4], lmb_error *error) {
    return lmb_skinner_create(&(lmb_skinner_desc){.vertex_count = 1,
                                                  .positions.data = (float[]){0, 0, 0},
                                                  .bone_indices.data = joints,
                                                  .bone_weights.data = weights},
                              error);
}

TEST(bad_influences_are_refused_by_name) {
    lmb_error error;
    const float none[4] = {0}, one[4] = {1};
    expect_error(skin_one_vertex(NULL, one, &error), &error, LMB_ERROR_ARGUMENT, "bone_indices");
    expect_error(skin_one_vertex((float[4]){1.5f}, one, &error), &error, LMB_ERROR_ARGUMENT, "bone_indices holds 1.5");
    expect_error(skin_one_vertex((float[4]){-1}, none, &error), &error, LMB_ERROR_ARGUMENT, "bone_indices holds -1");
    expect_error(skin_one_vertex(none, (float[4]){1, -0.5f}, &error), &error, LMB_ERROR_ARGUMENT, "holds -0.5");
    expect_error(skin_one_vertex(none, (float[4]){NAN}, &error), &error, LMB_ERROR_ARGUMENT, "bone_weights");
    expect_error(lmb_skinner_create(NULL, &error), &error, LMB_ERROR_ARGUMENT, "positions");
}

TEST(a_bad_job_is_refused_and_writes_nothing) {
    lmb_error error;
    lmb_skinner *skinner = skin_one_vertex((float[4]){1, -1, 99}, (float[4]){1, 0, -1e-7f}, &error);
    expect_ok(skinner, &error);
    assert_int_equal(lmb_skinner_joint_count(skinner), 2);
    lmb_mat4 joints[2] = {lmb_mat4_identity(), lmb_mat4_identity()};
    float out[6] = {7};
    lmb_skin_job job = {.joints = joints, .joint_count = 1, .out = {.positions = out, .normals = out + 3}};
    expect_error(lmb_skinner_apply(skinner, &job, &error), &error, LMB_ERROR_ARGUMENT, "use 2 joints");
    job.joint_count = 2;
    expect_error(lmb_skinner_apply(skinner, &job, &error), &error, LMB_ERROR_ARGUMENT, "out.normals");
    job.out.position_stride = 14;
    expect_error(lmb_skinner_apply(skinner, &job, &error), &error, LMB_ERROR_ARGUMENT, "stride of out.positions");
    joints[1].m[14] = INFINITY;
    expect_error(lmb_skinner_apply(skinner, &job, &error), &error, LMB_ERROR_ARGUMENT, "joints[1]");
    expect(out[0] == 7);
    lmb_skinner_destroy(skinner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skinning_gives_the_direct_sum_for_any_number_of_influences),
        cmocka_unit_test(a_source_replaces_the_bind_pose_and_may_be_the_output),
        cmocka_unit_test(every_layout_gets_the_same_bits_and_nothing_between_them),
        cmocka_unit_test(a_thousand_joints_give_the_same_bits_as_a_few),
        cmocka_unit_test(a_skinner_outlives_its_mesh_and_survives_each_refused_allocation),
        cmocka_unit_test(a_vertex_is_untouched_by_joints_that_are_not_its_own),
        cmocka_unit_test(all_sixteen_influences_of_a_vertex_count),
        cmocka_unit_test(reducing_keeps_the_largest_influences_and_reports_the_loss),
        cmocka_unit_test(bad_influences_are_refused_by_name),
        cmocka_unit_test(a_bad_job_is_refused_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
