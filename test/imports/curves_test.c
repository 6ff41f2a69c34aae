/* A hand-keyed FBX, as text and as binary, against the curves that its tangents describe. */
#include "fbx_writer.h"
#include "points.h"

#include <string.h>

enum { STEP = 0x2, STEP_NEXT = 0x102, LINEAR = 0x4, USER = 0x408, SPLINE = 0x2108, AUTO = 0x6108, TCB = 0x208 };
enum { WEIGHTED = 0x3000408 };

/* Keys at 0, 1 and 2 s that share their flags and data. */
typedef struct curve {
    float values[3];
    int32_t flags;
    float slopes[2];
    int32_t weights;
    const char *property; /* NULL is the translation. */
    bool pivot;
} curve;

static void put_curve(fbx_writer *out, const curve *keys) {
    int32_t data[4] = {[2] = keys->weights};
    memcpy(data, keys->slopes, sizeof keys->slopes);
    record(out, "AnimationCurve", "LSS{", INT64_C(5), "AnimCurve::", "");
    record(out, "KeyTime", "l", 3, (int64_t[]){0, FBX_SECOND, 2 * FBX_SECOND});
    record(out, "KeyValueFloat", "f", 3, keys->values);
    if (!out->word) put_text(out, ";KeyAttrFlags: Cubic\n");
    record(out, "KeyAttrFlags", "i", 1, &keys->flags);
    record(out, "KeyAttrDataFloat", out->word ? "f" : "i", 4, data);
    record(out, "KeyAttrRefCount", "i", 1, (int32_t[]){3});
    close_record(out);
}

static void put_node(fbx_writer *out, const curve *keys) {
    record(out, "Model", "LSS{", INT64_C(1), "Model::Door", "Null");
    record(out, "Version", "I", 232);
    record(out, "Properties70", "{");
    record(out, "P", "SSSSDDD", "Lcl Translation", "Lcl Translation", "", "A", 0, 50, 0);
    if (keys->pivot) record(out, "P", "SSSSDDD", "RotationPivot", "Vector3D", "Vector", "", 0, 0, 30);
    close_record(out);
    close_record(out);
    record(out, "AnimationCurveNode", "LSS{", INT64_C(4), "AnimCurveNode::T", "");
    record(out, "Properties70", "{");
    for (int axis = 0; axis < 3; axis++)
        record(out, "P", "SSSSD", (const char *[]){"d|X", "d|Y", "d|Z"}[axis], "Number", "", "A",
               axis == 1 && !keys->property ? 50 : 0);
    close_record(out);
    close_record(out);
}

static const char *save_curve(const curve *keys, size_t word) {
    fbx_writer out = start_fbx(word == 8 ? 7500 : 7400, word != 0);
    out.deflates = word == 8;
    record(&out, "Objects", "{");
    put_node(&out, keys);
    put_curve(&out, keys);
    for (int64_t id = 2; id <= 3; id++) {
        record(&out, id == 2 ? "AnimationStack" : "AnimationLayer", "LSS{", id, "Anim::Open", "");
        record(&out, "Version", "I", 1);
        close_record(&out);
    }
    close_record(&out);
    record(&out, "Connections", "{");
    record(&out, "C", "SLL", "OO", INT64_C(1), INT64_C(0));
    record(&out, "C", "SLL", "OO", INT64_C(3), INT64_C(2));
    record(&out, "C", "SLL", "OO", INT64_C(4), INT64_C(3));
    record(&out, "C", "SLLS", "OP", INT64_C(4), INT64_C(1), keys->property ? keys->property : "Lcl Translation");
    record(&out, "C", "SLLS", "OP", INT64_C(5), INT64_C(4), "d|X");
    close_record(&out);
    return scratch_bytes("curve.fbx", out.bytes, fbx_size(&out));
}

static lmb_transform pose_at(const curve *keys, size_t word, double time) {
    loaded in;
    lmb_transform poses[2];
    load(&in, save_curve(keys, word));
    lmb_clip_sample(in.data->clips[0], time, poses, 2);
    unload(&in);
    return poses[1];
}

static void expect_x(curve keys, double time, double centimetres) {
    for (size_t word = 0; word <= 8; word += 4)
        expect_near_vec3(pose_at(&keys, word, time).position, lmb_v3((float)centimetres / 100, 0.5f, 0), 1e-5);
}

/* Over a span of a second. */
static double hermite(double from, double out, double to, double in, double t) {
    return (1 - t) * (1 - t) * ((1 + 2 * t) * from + t * out) + t * t * ((3 - 2 * t) * to - (1 - t) * in);
}

TEST(slopes_that_were_set_by_hand_are_followed) {
    expect_x((curve){.values = {0, 10, 40}, USER, {30, -20}}, 0.25, hermite(0, 30, 10, -20, 0.25));
    expect_x((curve){.values = {0, 10, 40}, USER, {30, -20}}, 1.7, hermite(10, 30, 40, -20, 0.7));
    expect_x((curve){.values = {0, 10, 40}, LINEAR, {30, -20}}, 1.7, 31);
}

TEST(automatic_slopes_come_from_the_neighbours_and_do_not_overshoot) {
    expect_x((curve){.values = {0, 10, 40}, SPLINE}, 0.4, hermite(0, 10, 10, 20, 0.4));
    expect_x((curve){.values = {0, 10, 40}, AUTO}, 0.4, hermite(0, 0, 10, 20, 0.4));
    expect_x((curve){.values = {0, 10, 5}, AUTO}, 1.4, hermite(10, 0, 5, 0, 0.4));
    expect_x((curve){.values = {0, 1, 40}, AUTO}, 0.4, hermite(0, 0, 1, 3, 0.4));
    expect_x((curve){.values = {0, 10, 40}, TCB, {0.5f, 0}}, 1.4, hermite(10, 10, 40, 15, 0.4)); /* Half tension. */
}

/* The Bézier curve with flat handles at 0.7 and 0.9 of the span passes through (0.725, 0.5). */
TEST(weighted_handles_bend_time) {
    for (size_t word = 0; word <= 8; word += 4)
        expect_near(pose_at(&(curve){.values = {0, 10, 10}, WEIGHTED, {0}, 7000 | 1000 << 16}, word, 0.725).position.x,
                    0.05, 2e-4);
}

TEST(steps_hold) {
    expect_x((curve){.values = {0, 10, 40}, STEP}, 1.99, 10);
    expect_x((curve){.values = {0, 10, 40}, STEP_NEXT}, 1.01, 40);
}

TEST(a_whole_turn_between_two_keys_is_made) {
    lmb_quat turned = pose_at(&(curve){.values = {0, 360, 720}, LINEAR, .property = "Lcl Rotation"}, 4, 1.25).rotation;
    expect_near_vec3(lmb_quat_rotate(turned, lmb_v3(0, 1, 0)), lmb_v3(0, 0, 1), 1e-4);
}

TEST(the_added_keys_count_against_the_limit_and_survive_each_refused_allocation) {
    for (size_t word = 0; word <= 8; word += 8) {
        const char *path = save_curve(&(curve){.values = {0, 10, 40}, AUTO, .pivot = true}, word);
        expect_refused_under((lmb_limits){.decoded_bytes = 10000}, path, LMB_ERROR_LIMIT, "decoded_bytes");
        expect_survives_each_refusal(attempt_load, (void *)path);
    }
}

int main(void) {
    require_assimp_for(scratch_text("any.fbx", "FBX"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slopes_that_were_set_by_hand_are_followed),
        cmocka_unit_test(automatic_slopes_come_from_the_neighbours_and_do_not_overshoot),
        cmocka_unit_test(weighted_handles_bend_time),
        cmocka_unit_test(steps_hold),
        cmocka_unit_test(a_whole_turn_between_two_keys_is_made),
        cmocka_unit_test(the_added_keys_count_against_the_limit_and_survive_each_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
