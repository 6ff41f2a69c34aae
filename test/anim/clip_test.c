#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

static lmb_error error;

static lmb_track track_of(lmb_channel channel, lmb_interpolation interpolation, uint32_t key_count, const float *times,
                          const float *values) {
    return (lmb_track){0, channel, interpolation, key_count, times, values, 0, 1};
}

static float number_at(lmb_track track, double time) {
    float value;
    lmb_track_sample(&track, time, &value);
    return value;
}

static lmb_quat rotation_at(const lmb_track *track, double time) {
    float q[4];
    lmb_track_sample(track, time, q);
    return (lmb_quat){q[0], q[1], q[2], q[3]};
}

TEST(step_and_linear_tracks_hold_their_ends) {
    const float times[] = {1, 2, 4}, values[] = {10, 20, 0};
    const double samples[][3] = {{-5, 10, 10}, {1, 10, 10}, {1.5, 10, 15}, {2 - 1e-12, 10, 20}, {2, 20, 20},
                                 {3.5, 20, 5}, {4, 0, 0},   {1e300, 0, 0}, {NAN, 10, 10}};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        expect_near(number_at(track_of(LMB_CHANNEL_WEIGHTS, LMB_STEP, 3, times, values), samples[i][0]), samples[i][1],
                    0);
        expect_near(number_at(track_of(LMB_CHANNEL_WEIGHTS, LMB_LINEAR, 3, times, values), samples[i][0]),
                    samples[i][2], 1e-6);
    }
}

TEST(one_key_holds_for_all_time) {
    for (int time = -1; time < 3; time++) {
        expect(number_at(track_of(LMB_CHANNEL_WEIGHTS, LMB_LINEAR, 1, (float[]){1}, (float[]){7}), time) == 7);
        expect(number_at(track_of(LMB_CHANNEL_WEIGHTS, LMB_CUBIC, 1, (float[]){1}, (float[]){5, 7, 9}), time) == 7);
    }
}

TEST(keys_at_one_time_make_a_jump) {
    lmb_track track = track_of(LMB_CHANNEL_WEIGHTS, LMB_LINEAR, 5, (float[]){0, 1, 1, 1, 2}, (float[]){0, 1, 99, 5, 7});
    expect_near(number_at(track, 0.999), 0.999, 1e-6);
    expect_near(number_at(track, 1), 5, 0);
    expect_near(number_at(track, 1.5), 6, 0);
}

TEST(a_cubic_track_reproduces_a_cubic_whatever_its_key_spacing) {
    /* t³ − 2t, with the slope 3t² − 2. The tangents outside the track must not be read. */
    lmb_track track = track_of(LMB_CHANNEL_WEIGHTS, LMB_CUBIC, 3, (float[]){0, 0.5f, 3},
                               (float[]){99, 0, -2, -1.25f, -0.875f, -1.25f, 25, 21, 99});
    for (int i = 0; i <= 100; i++) {
        double t = 0.03 * i;
        expect_near(number_at(track, t), t * t * t - 2 * t, 2e-6);
    }
}

TEST(a_linear_rotation_turns_the_shorter_way_at_a_constant_rate) {
    /* From none to 2 radians about y, written with the far sign and twice the length. */
    const float values[] = {0, 0, 0, 1, 0, -2 * sinf(1), 0, -2 * cosf(1)};
    lmb_track track = track_of(LMB_CHANNEL_ROTATION, LMB_LINEAR, 2, (float[]){0, 1}, values);
    for (int i = 0; i <= 100; i++)
        expect_near_vec3(lmb_quat_rotate(rotation_at(&track, i / 100.0), lmb_v3(0, 0, 1)),
                         lmb_v3((float)sin(i / 50.0), 0, (float)cos(i / 50.0)), 1e-6);
}

TEST(random_rotation_tracks_hit_their_keys_and_keep_unit_length) {
    enum { KEYS = 9 };
    uint64_t seed = 4;
    for (int round = 0; round < 90; round++) {
        float times[KEYS];
        lmb_quat values[3 * KEYS];
        for (int k = 0; k < KEYS; k++) times[k] = (float)k + random_between(&seed, 0, 0.9f);
        for (int k = 0; k < 3 * KEYS; k++) values[k] = random_rotation(&seed);
        lmb_track track = track_of(LMB_CHANNEL_ROTATION, (lmb_interpolation)(round % 3), KEYS, times, (float *)values);
        for (int k = 0; k < KEYS; k++) {
            lmb_quat hit = rotation_at(&track, times[k]);
            assert_memory_equal(&hit, &values[track.interpolation == LMB_CUBIC ? 3 * k + 1 : k], sizeof hit);
        }
        for (int i = 0; i < 100; i++) {
            lmb_quat q = rotation_at(&track, i * 0.1 - 0.5);
            expect_near(sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w), 1, 5e-7);
        }
    }
}

static const float TIMES[] = {0, 2}, VALUES[] = {0, 0, 0, 2, 4, 6};
static const lmb_track TRACKS[] = {
    {1, LMB_CHANNEL_POSITION, LMB_LINEAR, 2, TIMES, VALUES, 0, 0},
    {0, LMB_CHANNEL_SCALE, LMB_LINEAR, 1, TIMES, VALUES + 3, 0, 0},
    {1, LMB_CHANNEL_WEIGHTS, LMB_LINEAR, 2, TIMES, VALUES, 1, 3},
    {2, LMB_CHANNEL_POSITION, LMB_STEP, 2, TIMES, VALUES, 0, 0},
};

static lmb_clip *new_clip(const lmb_context *context, lmb_error *failure) {
    return lmb_clip_create(&(lmb_clip_desc){.context = context, .name = "wave", .tracks = TRACKS, .track_count = 4},
                           failure);
}

TEST(tracks_that_share_their_keys_share_the_copy) {
    lmb_clip *clip = new_clip(NULL, &error);
    expect_ok(clip, &error);
    const lmb_track *tracks = lmb_clip_data(clip)->tracks;
    expect(tracks[0].times != TIMES && tracks[0].times == tracks[2].times && tracks[0].times == tracks[3].times);
    expect(tracks[0].values != VALUES && tracks[0].values == tracks[3].values);
    expect(lmb_clip_data(clip)->duration == 2);
    lmb_clip_unref(clip);
}

TEST(a_clip_writes_only_the_channels_and_nodes_that_it_reaches) {
    lmb_clip *clip = new_clip(NULL, &error);
    lmb_transform pose[2] = {lmb_transform_identity(), lmb_transform_identity()};
    lmb_clip_sample(clip, 1, pose, 2);
    expect_near_vec3(pose[0].scale, lmb_v3(2, 4, 6), 0);
    expect_near_vec3(pose[0].position, lmb_v3(0, 0, 0), 0);
    expect_near_vec3(pose[1].position, lmb_v3(1, 2, 3), 0);
    expect_near_vec3(pose[1].scale, lmb_v3(1, 1, 1), 0);

    lmb_graph *graph = lmb_graph_create(NULL, &error);
    lmb_node_id nodes[2] = {{0}};
    expect_ok(lmb_graph_add(graph, &(lmb_node_desc){0}, &nodes[1], &error), &error);
    expect_ok(lmb_node_set_weights(graph, nodes[1], (float[]){9, 9, 9}, 3, &error), &error);
    lmb_clip_apply(clip, 1, graph, nodes, 2);
    expect_near_vec3(lmb_node_transform(graph, nodes[1]).position, lmb_v3(1, 2, 3), 0);
    assert_memory_equal(lmb_node_weights(graph, nodes[1], NULL), ((float[]){9, 1, 2}), 3 * sizeof(float));
    lmb_graph_destroy(graph);
    lmb_clip_unref(clip);
}

static void expect_refused(lmb_track bad, lmb_error_code code, const char *text) {
    lmb_clip_desc desc = {.name = "wave", .tracks = (lmb_track[]){TRACKS[0], bad}, .track_count = 2};
    expect_error(lmb_clip_create(&desc, &error), &error, code, text);
}

TEST(a_bad_track_is_refused_by_its_clip_and_number) {
    const lmb_channel weights = LMB_CHANNEL_WEIGHTS;
    expect_refused(track_of(weights, LMB_STEP, 2, (float[]){1, 0}, VALUES), LMB_ERROR_ARGUMENT,
                   "clip \"wave\": track 1: times go back");
    expect_refused(track_of(weights, LMB_STEP, 2, (float[]){0, NAN}, VALUES), LMB_ERROR_ARGUMENT, "times holds");
    expect_refused(track_of(weights, LMB_STEP, 2, TIMES, (float[]){0, INFINITY}), LMB_ERROR_ARGUMENT, "values holds");
    expect_refused(track_of(weights, LMB_STEP, 2, TIMES, NULL), LMB_ERROR_ARGUMENT, "values is NULL");
    expect_refused(track_of(weights, LMB_STEP, 0, TIMES, VALUES), LMB_ERROR_ARGUMENT, "key_count");
    expect_refused(track_of(weights, (lmb_interpolation)7, 2, TIMES, VALUES), LMB_ERROR_ARGUMENT, "interpolation");
    expect_refused(track_of(weights, LMB_CUBIC, UINT32_MAX, TIMES, VALUES), LMB_ERROR_LIMIT, "decoded_bytes");
    expect_error(lmb_clip_create(&(lmb_clip_desc){.duration = -1}, &error), &error, LMB_ERROR_ARGUMENT, "duration");
}

static bool make_clip(const lmb_context *context, void *unused, lmb_error *failure) {
    (void)unused;
    lmb_clip *clip = new_clip(context, failure);
    bool made = clip != NULL;
    lmb_clip_unref(clip);
    return made;
}

TEST(any_allocation_may_be_refused) { expect_survives_each_refusal(make_clip, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_and_linear_tracks_hold_their_ends),
        cmocka_unit_test(one_key_holds_for_all_time),
        cmocka_unit_test(keys_at_one_time_make_a_jump),
        cmocka_unit_test(a_cubic_track_reproduces_a_cubic_whatever_its_key_spacing),
        cmocka_unit_test(a_linear_rotation_turns_the_shorter_way_at_a_constant_rate),
        cmocka_unit_test(random_rotation_tracks_hit_their_keys_and_keep_unit_length),
        cmocka_unit_test(tracks_that_share_their_keys_share_the_copy),
        cmocka_unit_test(a_clip_writes_only_the_channels_and_nodes_that_it_reaches),
        cmocka_unit_test(a_bad_track_is_refused_by_its_clip_and_number),
        cmocka_unit_test(any_allocation_may_be_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
