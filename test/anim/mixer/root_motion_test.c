#include "puppet.h"
#include "support/random.h"

enum { ALL = LMB_ROOT_TRAVEL | LMB_ROOT_HEIGHT | LMB_ROOT_TURN };

static const lmb_vec3 UP = {0, 1, 0};
static lmb_transform carried; /* The sum of the motion so far. */

static void start_taking(uint32_t parts, const lmb_mat4 *parent) {
    start();
    carried = lmb_transform_identity();
    expect_ok(lmb_mixer_set_root_motion(mixer, &(lmb_root_motion_desc){.parts = parts, .parent = parent}, &error),
              &error);
}

static void travel(int steps, double seconds) {
    for (int i = 0; i < steps; i++) {
        update(seconds / steps);
        lmb_root_motion motion = lmb_mixer_root_motion(mixer);
        carried.position = lmb_v3_add(carried.position, lmb_quat_rotate(carried.rotation, motion.move));
        carried.rotation = lmb_quat_unit(lmb_quat_mul(carried.rotation, lmb_quat_from_axis_angle(UP, motion.turn)));
    }
}

static lmb_clip *new_path(const lmb_vec3 positions[2], const lmb_quat rotations[2]) {
    const float times[] = {0, 1};
    lmb_track tracks[] = {{0, LMB_CHANNEL_POSITION, LMB_LINEAR, 2, times, (const float *)positions, 0, 0},
                          {0, LMB_CHANNEL_ROTATION, LMB_LINEAR, 2, times, (const float *)rotations, 0, 0}};
    return new_clip(tracks, 2);
}

/* A second takes it 2 along z and 1 up, and turns it a quarter, to face x. */
static lmb_clip *new_corner(void) {
    return new_path((lmb_vec3[]){{0, 1, 0}, {0, 2, 2}},
                    (lmb_quat[]){{0, 0, 0, 1}, lmb_quat_from_axis_angle(UP, (float)LMB_PI / 2)});
}

static void expect_carried(lmb_vec3 position, double quarter_turns) {
    expect_near_vec3(carried.position, position, 2e-4);
    lmb_vec3 facing = {(float)sin(quarter_turns * LMB_PI / 2), 0, (float)cos(quarter_turns * LMB_PI / 2)};
    expect_near_vec3(lmb_quat_rotate(carried.rotation, lmb_v3(0, 0, 1)), facing, 1e-4);
}

TEST(loops_of_a_corner_climb_a_square_stair_in_any_steps_and_either_direction) {
    static const struct {
        double seconds;
        lmb_vec3 position;
    } stops[] = {{0.5, {0, 0.5f, 1}},   {1, {0, 1, 2}},        {2.5, {2, 2.5f, 1}}, {4, {0, 4, 0}},
                 {41.5, {1, 41.5f, 2}}, {-0.5, {1, -0.5f, 0}}, {-2, {2, -2, 2}}};
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
        for (int steps = 1; steps < 100; steps *= 7) {
            start_taking(ALL, NULL);
            play(new_corner());
            travel(steps, stops[i].seconds);
            expect_carried(stops[i].position, stops[i].seconds);
            expect_near_vec3(pose[0].position, UP, 1e-6);
            expect_near(pose[0].rotation.y, 0, 1e-6);
            finish();
        }
}

TEST(a_ping_pong_comes_back_and_a_clip_that_finishes_goes_its_whole_way) {
    static const struct {
        lmb_loop loop;
        uint32_t repetitions;
        lmb_vec3 position;
    } runs[] = {{LMB_LOOP_PING_PONG, LMB_NONE, {0, 0.25f, 0.5f}},
                {LMB_LOOP_PING_PONG, 2, {0, 0, 0}},
                {LMB_LOOP_PING_PONG, 3, {0, 1, 2}},
                {LMB_LOOP_ONCE, 1, {0, 1, 2}},
                {LMB_LOOP_REPEAT, 3, {2, 3, 0}}};
    for (size_t i = 0; i < 2 * sizeof runs / sizeof *runs; i++)
        for (int steps = 1; steps < 100; steps *= 7) {
            start_taking(ALL, NULL);
            set_loop(play(new_corner()), runs[i / 2].loop, runs[i / 2].repetitions, i % 2);
            travel(steps, 5.75);
            expect_carried(runs[i / 2].position, runs[i / 2].position.y);
            finish();
        }
}

TEST(blends_and_fades_travel_at_the_weighted_speed_at_any_frame_rate) {
    for (int steps = 1; steps < 100; steps *= 7) {
        start_taking(LMB_ROOT_TRAVEL, NULL);
        lmb_action_id walk = play(new_slide(0, 1, 1)), run = play(new_slide(5, 6.5f, 0.5f));
        travel(steps, 2);
        expect_carried(lmb_v3(4, 0, 0), 0);
        lmb_action_stop(mixer, run);
        set_weight(walk, 0.25);
        travel(steps, 2);
        expect_carried(lmb_v3(4.5f, 0, 0), 0);
        set_weight(walk, 1);
        expect_ok(lmb_mixer_fade_to(mixer, run, 1, &error), &error);
        travel(steps, 3);
        expect_carried(lmb_v3(4.5f + 2 + 6, 0, 0), 0);
        expect_near(pose[0].position.x, 5, 1e-6);
        finish();
    }
}

TEST(setting_the_time_masking_the_root_and_additive_layers_carry_nothing) {
    start_taking(ALL, NULL);
    lmb_action_id walk = play(new_slide(0, 1, 1));
    lmb_action_id arms = add((lmb_action_desc){.clip = new_slide(0, 9, 1), .mask = (float[NODES]){0, 1, 1, 1}});
    lmb_action_id sway = add((lmb_action_desc){.clip = new_slide(0, 4, 1), .additive = true});
    lmb_action_settings settings = lmb_action_data(mixer, walk).settings;
    settings.time = 7.5;
    expect_ok(lmb_action_set_settings(mixer, walk, &settings, &error) && lmb_action_play(mixer, arms, &error) &&
                  lmb_action_play(mixer, sway, &error),
              &error);
    travel(1, 0.75);
    expect_carried(lmb_v3(0.75f, 0, 0), 0);
    expect_near(pose[0].position.x, 3, 1e-6);
    finish();
}

static lmb_mat4 in_model_space(const lmb_mat4 *parent, const lmb_transform *node) {
    lmb_mat4 local = lmb_mat4_from_transform(node);
    return lmb_mat4_mul(parent, &local);
}

/* The pose keeps the parts that were not taken, and with the motion is the clip as it was made. */
static void expect_split(uint32_t parts, const lmb_mat4 *parent, const lmb_clip *clip, double time) {
    lmb_transform first = lmb_transform_identity(), now = first;
    lmb_clip_sample(clip, 0, &first, 1);
    lmb_clip_sample(clip, time, &now, 1);
    lmb_mat4 at_first = in_model_space(parent, &first), as_made = in_model_space(parent, &now);
    lmb_mat4 kept = in_model_space(parent, pose), carry = lmb_mat4_from_transform(&carried),
             whole = lmb_mat4_mul(&carry, &kept);
    for (int i = 0; i < 16; i++) expect_near(whole.m[i], as_made.m[i], 5e-5);
    for (int i = 12; i < 15; i++)
        expect_near(kept.m[i], (parts & (i == 13 ? LMB_ROOT_HEIGHT : LMB_ROOT_TRAVEL) ? at_first : as_made).m[i], 1e-5);
    lmb_mat4 undo;
    expect(lmb_mat4_inverse(&at_first, &undo));
    lmb_mat4 way = lmb_mat4_mul(&kept, &undo);
    expect_near(parts & LMB_ROOT_TURN ? lmb_transform_from_mat4(&way).rotation.y : carried.rotation.y, 0, 1e-5);
}

TEST(up_is_the_models_beneath_any_turned_scaled_or_mirrored_parent) {
    for (uint32_t run = 0; run < 40 * ALL; run++) {
        uint64_t random = run;
        float scale = random_between(&random, 0.01f, 2);
        lmb_transform above = {.scale = {run % 2 ? -scale : scale, scale, scale}};
        above.position = random_vec3(&random, -1, 1);
        above.rotation = random_rotation(&random);
        lmb_mat4 parent = lmb_mat4_from_transform(&above);
        lmb_vec3 positions[2];
        lmb_quat rotations[2];
        for (int k = 0; k < 2; k++) {
            positions[k] = random_vec3(&random, -1 / scale, 1 / scale);
            rotations[k] = random_rotation(&random);
        }
        start_taking(1 + run % ALL, &parent);
        const lmb_clip *clip = lmb_action_data(mixer, play(new_path(positions, rotations))).clip;
        for (int step = 1; step < 5; step++) {
            travel(1, 0.2);
            expect_split(1 + run % ALL, &parent, clip, 0.2 * step);
        }
        finish();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_of_a_corner_climb_a_square_stair_in_any_steps_and_either_direction),
        cmocka_unit_test(a_ping_pong_comes_back_and_a_clip_that_finishes_goes_its_whole_way),
        cmocka_unit_test(blends_and_fades_travel_at_the_weighted_speed_at_any_frame_rate),
        cmocka_unit_test(setting_the_time_masking_the_root_and_additive_layers_carry_nothing),
        cmocka_unit_test(up_is_the_models_beneath_any_turned_scaled_or_mirrored_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
