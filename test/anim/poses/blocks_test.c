/* Whole clips, which are packed for the kernels, against their tracks taken one at a time. */
#include "support/watch.h"
#include "troupe.h"

#include <string.h>

enum { MOST_NODES = 300, ACTIONS = 4 };

static float *floats_of(lmb_transform *transform, lmb_channel channel) {
    static const int starts[] = {0, 3, 7};
    return (float *)transform + starts[channel];
}

static void expect_pose(lmb_transform *actual, lmb_transform *expected, uint32_t count, double tolerance) {
    for (uint32_t n = 0; n < count; n++)
        for (int i = 0; i < 10; i++) expect_near(((float *)&actual[n])[i], ((float *)&expected[n])[i], tolerance);
}

TEST(a_clip_gives_what_its_tracks_give_and_touches_nothing_else) {
    for (uint64_t round = 0; round < 60; round++) {
        uint64_t seed = round;
        uint32_t count = 1 + random_below(&seed, 50), fitting = count - random_below(&seed, count) / 4;
        lmb_clip *clip = random_clip(NULL, &seed, count);
        const lmb_clip_desc *data = lmb_clip_data(clip);
        lmb_transform actual[50], expected[50];
        for (uint32_t n = 0; n < count; n++) actual[n] = expected[n] = random_transform(&seed);
        for (int i = 0; i < 30; i++) {
            double time = i || !data->track_count ? random_between(&seed, -0.2f, 3) : data->tracks[0].times[0];
            lmb_clip_sample(clip, time, actual, fitting);
            for (const lmb_track *track = data->tracks; track < data->tracks + data->track_count; track++)
                if (track->node < fitting)
                    lmb_track_sample(track, time, floats_of(&expected[track->node], track->channel));
            expect_pose(actual, expected, count, 1e-6);
        }
        lmb_clip_unref(clip);
    }
}

TEST(a_joint_that_holds_still_beside_moving_ones_keeps_its_bits) {
    uint64_t seed = 1;
    const float times[] = {0, 0.7f, 2};
    lmb_quat keys[3][3];
    lmb_track tracks[3];
    for (uint32_t n = 0; n < 3; n++) {
        for (int k = 0; k < 3; k++) keys[n][k] = !n && k == 2 ? keys[0][1] : random_rotation(&seed);
        tracks[n] = (lmb_track){n, LMB_CHANNEL_ROTATION, LMB_LINEAR, 3, times, &keys[n][0].x, 0, 0};
    }
    lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){.tracks = tracks, .track_count = 3}, &error);
    expect_ok(clip, &error);
    for (int i = 0; i < 100; i++) {
        lmb_transform pose[3];
        lmb_clip_sample(clip, random_between(&seed, 0.7f, 2), pose, 3);
        assert_memory_equal(&pose[0].rotation, &keys[0][1], sizeof(lmb_quat));
    }
    lmb_clip_unref(clip);
}

enum { FULL_NODES = 40 };

/* Every node moves in each of those channels, a bit for each. */
static lmb_clip *full_clip(uint64_t *seed, uint32_t channels) {
    const float times[] = {0, 1};
    lmb_track tracks[3 * FULL_NODES];
    float keys[3 * FULL_NODES][8];
    uint32_t count = 0;
    for (uint32_t n = 0; n < FULL_NODES; n++)
        for (lmb_channel c = LMB_CHANNEL_POSITION; c <= LMB_CHANNEL_SCALE; c++) {
            if (!(channels >> c & 1)) continue;
            size_t width = c == LMB_CHANNEL_ROTATION ? 4 : 3;
            for (size_t k = 0; k < 2; k++) {
                lmb_transform key = random_transform(seed);
                memcpy(keys[count] + k * width, floats_of(&key, c), width * sizeof(float));
            }
            tracks[count] = (lmb_track){n, c, LMB_LINEAR, 2, times, keys[count], 0, 0};
            count++;
        }
    lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){.tracks = tracks, .track_count = count}, &error);
    expect_ok(clip, &error);
    return clip;
}

TEST(nodes_take_the_pose_that_an_array_does_whether_in_order_swapped_or_replaced) {
    for (uint64_t round = 0; round < 84; round++) {
        uint64_t seed = round;
        lmb_clip *clip = full_clip(&seed, 1 + round % 7);
        lmb_graph *graph = lmb_graph_create(NULL, &error);
        lmb_node_id nodes[FULL_NODES], stranger = {0};
        lmb_transform expected[FULL_NODES], rest = {.rotation.w = 1, .scale = {1, 1, 1}};
        for (uint32_t n = 0; n < FULL_NODES; n++) {
            expect_ok(lmb_graph_add(graph, &(lmb_node_desc){0}, &nodes[n], &error), &error);
            expected[n] = rest;
        }
        uint32_t odd = random_below(&seed, FULL_NODES - 1);
        lmb_node_id moved = nodes[odd];
        if (round % 3 == 1) {
            nodes[odd] = nodes[odd + 1];
            nodes[odd + 1] = moved;
        } else if (round % 3 == 2) {
            lmb_graph_remove(graph, moved);
            expect_ok(lmb_graph_add(graph, &(lmb_node_desc){0}, &stranger, &error), &error);
        }
        lmb_mixer *mixer =
            lmb_mixer_create(&(lmb_mixer_desc){.node_count = FULL_NODES, .graph = graph, .nodes = nodes}, &error);
        play(mixer, (lmb_action_desc){.clip = clip}, 0, 1);
        expect_ok(lmb_mixer_update(mixer, 0.25, &error), &error);
        lmb_clip_sample(clip, 0.25, expected, FULL_NODES);
        for (uint32_t n = 0; n < FULL_NODES; n++) {
            bool replaced = !lmb_node_exists(graph, nodes[n]);
            lmb_transform actual = lmb_node_transform(graph, replaced ? stranger : nodes[n]);
            expect_pose(&actual, replaced ? &rest : &expected[n], 1, 0);
        }
        lmb_mixer_destroy(mixer);
        lmb_graph_destroy(graph);
        lmb_clip_unref(clip);
    }
}

TEST(the_rest_pose_comes_back_in_whatever_order_channels_were_taken) {
    for (uint64_t round = 0; round < 20; round++) {
        uint64_t seed = round;
        lmb_transform rest[FULL_NODES], actual[FULL_NODES];
        for (uint32_t n = 0; n < FULL_NODES; n++) rest[n] = actual[n] = random_transform(&seed);
        lmb_mixer *mixer = lmb_mixer_create(&(lmb_mixer_desc){.node_count = FULL_NODES, .transforms = actual}, &error);
        for (int a = 0; a < ACTIONS; a++) {
            lmb_clip *clip = full_clip(&seed, 1 + random_below(&seed, 7));
            play(mixer, (lmb_action_desc){.clip = clip, .first_node = random_below(&seed, 9)}, 0, 1);
            lmb_clip_unref(clip);
            expect_ok(lmb_mixer_update(mixer, 0.125, &error), &error);
        }
        lmb_mixer_stop_all(mixer);
        expect_pose(actual, rest, FULL_NODES, 0);
        lmb_mixer_destroy(mixer);
    }
}

typedef struct played {
    lmb_action_desc desc;
    double time, weight;
} played;

static void move_towards(float *value, const float *to, lmb_channel channel, double share, bool adds) {
    if (channel != LMB_CHANNEL_ROTATION) {
        for (int i = 0; i < 3; i++) value[i] += (float)(share * (adds ? to[i] : to[i] - value[i]));
        return;
    }
    lmb_quat own = {value[0], value[1], value[2], value[3]}, other = {to[0], to[1], to[2], to[3]};
    own = adds ? lmb_quat_mul(own, lmb_quat_slerp((lmb_quat){0, 0, 0, 1}, other, (float)share))
               : lmb_quat_slerp(own, other, (float)share);
    memcpy(value, &own, sizeof own);
}

static void take_in(const played *action, lmb_transform *pose, double sums[][3], uint32_t count) {
    const lmb_clip_desc *clip = lmb_clip_data(action->desc.clip);
    for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        uint32_t node = track->node + action->desc.first_node;
        double weight = node >= count ? 0 : action->weight * (action->desc.mask ? action->desc.mask[node] : 1);
        if (weight == 0) continue;
        float sample[4], *value = floats_of(&pose[node], track->channel);
        lmb_track_sample(track, action->time, sample);
        double before = sums[node][track->channel];
        sums[node][track->channel] += weight;
        if (action->desc.additive)
            move_towards(value, sample, track->channel, weight, true);
        else if (before > 0)
            move_towards(value, sample, track->channel, weight / (before + weight), false);
        else
            memcpy(value, sample, (track->channel == LMB_CHANNEL_ROTATION ? 4 : 3) * sizeof *value);
    }
}

/* The rule of docs/mixer.md. Only the last action is additive. */
static void blend_by_hand(const played *actions, lmb_transform *rest, lmb_transform *pose, uint32_t count) {
    double sums[MOST_NODES][3] = {{0}};
    memcpy(pose, rest, count * sizeof *pose);
    for (int a = 0; a < ACTIONS - 1; a++) take_in(&actions[a], pose, sums, count);
    for (uint32_t n = 0; n < count; n++)
        for (lmb_channel c = LMB_CHANNEL_POSITION; c <= LMB_CHANNEL_SCALE; c++)
            if (sums[n][c] > 0 && sums[n][c] < 1)
                move_towards(floats_of(&pose[n], c), floats_of(&rest[n], c), c, 1 - sums[n][c], false);
    take_in(&actions[ACTIONS - 1], pose, sums, count);
}

TEST(a_blend_follows_the_rule_with_any_weights_masks_and_offsets) {
    for (uint64_t round = 0; round < 80; round++) {
        uint64_t seed = round;
        uint32_t count = round % 20 ? 1 + random_below(&seed, 50) : MOST_NODES;
        static lmb_transform rest[MOST_NODES], actual[MOST_NODES], expected[MOST_NODES];
        float mask[MOST_NODES];
        for (uint32_t n = 0; n < count; n++) {
            rest[n] = actual[n] = random_transform(&seed);
            mask[n] = lmb_clamp(random_between(&seed, -1, 2), 0, 1);
        }
        lmb_mixer *mixer = lmb_mixer_create(&(lmb_mixer_desc){.node_count = count, .transforms = actual}, &error);
        played actions[ACTIONS];
        for (int a = 0; a < ACTIONS; a++) {
            played *action = &actions[a];
            action->desc = (lmb_action_desc){.clip = random_clip(NULL, &seed, count), .additive = a == ACTIONS - 1};
            action->desc.first_node = random_below(&seed, 3) ? 0 : random_below(&seed, count);
            action->desc.mask = random_below(&seed, 3) ? NULL : mask;
            action->time = random_between(&seed, 0, 2);
            action->weight = lmb_max(random_between(&seed, -0.2f, action->desc.additive ? 1.3f : 0.8f), 0);
            play(mixer, action->desc, action->time, action->weight);
            lmb_clip_unref(action->desc.clip);
        }
        for (int step = 0; step < 2; step++) {
            expect_ok(lmb_mixer_update(mixer, 0.125, &error), &error);
            for (int a = 0; a < ACTIONS; a++) actions[a].time += 0.125;
            blend_by_hand(actions, rest, expected, count);
            expect_pose(actual, expected, count, 2e-6);
        }
        lmb_mixer_destroy(mixer);
    }
}

/* The bytes of a clip whose tracks all point at the same keys. */
static size_t bytes_of_clip(uint32_t track_count, uint32_t key_count, lmb_interpolation interpolation) {
    static float times[2000], values[2000][3];
    static lmb_track tracks[2000];
    for (uint32_t k = 0; k < key_count; k++) times[k] = values[k][0] = (float)(k * k);
    for (uint32_t n = 0; n < track_count; n++)
        tracks[n] = (lmb_track){n, LMB_CHANNEL_POSITION, interpolation, key_count, times, values[0], 0, 0};
    watch watched;
    watch_start(&watched, NULL);
    lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){watched.context, NULL, tracks, track_count, 0}, &error);
    expect_ok(clip, &error);
    static lmb_transform pose[2000];
    lmb_clip_sample(clip, 4, pose, track_count);
    for (uint32_t n = 0; n < track_count; n++) expect_near(pose[n].position.x, 4, 0);
    size_t bytes = watched.live_bytes;
    lmb_clip_unref(clip);
    watch_finish(&watched);
    return bytes;
}

TEST(uneven_keys_are_packed_but_shared_ones_cannot_grow_without_bound) {
    size_t packed = bytes_of_clip(64, 50, LMB_LINEAR) - bytes_of_clip(64, 50, LMB_STEP);
    expect_between(packed, 64 * 50 * 12, 1.2 * 64 * 50 * 12);
    expect_between(bytes_of_clip(2000, 2000, LMB_LINEAR), 0, 3e6); /* In full it would take 48 MB. */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_gives_what_its_tracks_give_and_touches_nothing_else),
        cmocka_unit_test(a_joint_that_holds_still_beside_moving_ones_keeps_its_bits),
        cmocka_unit_test(nodes_take_the_pose_that_an_array_does_whether_in_order_swapped_or_replaced),
        cmocka_unit_test(the_rest_pose_comes_back_in_whatever_order_channels_were_taken),
        cmocka_unit_test(a_blend_follows_the_rule_with_any_weights_masks_and_offsets),
        cmocka_unit_test(uneven_keys_are_packed_but_shared_ones_cannot_grow_without_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
