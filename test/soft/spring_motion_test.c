/* How spring bones move, against theory and against themselves in other circumstances. */
#include "soft/spring_host.h"

#include <string.h>

static const lmb_spring_settings defaults = {0};

/* Five bones and half a metre, ending at node 5. */
static host tail_host(lmb_spring_rule rule) {
    host h = host_new();
    host_add_chain(&h, 0, lmb_v3(0, 0.1f, -0.2f), lmb_v3(0, -0.3f, -0.4f), 5, defaults);
    for (int i = 0; i < 5; i++) {
        h.joints[i].rule = rule;
        h.joints[i].vrm = (lmb_vrm_spring){2, 0.4f, {0, -0.2f, 0}, LMB_NONE};
    }
    return h;
}

static void dance_frame(host *h, double seconds, float size) {
    host_dance(h, h->time + seconds, size);
    host_frame(h, seconds);
}

/* How far the tail's tip is from its animated place. */
static double sway(const host *h) {
    host stiff = *h;
    memcpy(stiff.posed, h->animated, sizeof stiff.posed);
    return lmb_v3_length(lmb_v3_sub(host_tip(h, 5), host_tip(&stiff, 5)));
}

static void expect_rings_as_in_theory(float frequency, float ratio, float step) {
    host h = host_new();
    h.desc = (lmb_springs_desc){.disable_gravity = true, .step_seconds = step};
    host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(0, -0.3f, 0), 1,
                   (lmb_spring_settings){.frequency = frequency, .damping_ratio = ratio});
    host_start(&h);
    h.root.position.x = 0.02f;
    host_frame(&h, step);
    host_frame(&h, step);
    /* The times at which it next swings out through the middle, and the peak after each. */
    double crossings[3] = {0}, peaks[3] = {0}, tick = 1e-3 / frequency, last = host_tip(&h, 1).x;
    for (int seen = 0; seen < 3 && h.time < 10;) {
        host_frame(&h, tick);
        double x = host_tip(&h, 1).x;
        if (last < 0 && x >= 0) crossings[seen++] = h.time - tick * x / (x - last);
        if (seen) peaks[seen - 1] = fmax(peaks[seen - 1], x);
        last = x;
    }
    double period = 1 / (frequency * sqrt(1.0 - ratio * ratio)), decay = 2 * LMB_PI * frequency * ratio;
    expect_near((crossings[2] - crossings[0]) / 2, period, 0.005 * period);
    expect_near(log(peaks[0] / peaks[1]) / period, decay, 0.02 * decay);
    host_finish(&h);
}

TEST(a_single_spring_has_the_period_and_decay_of_theory) {
    const float frequencies[] = {1, 3, 8}, ratios[] = {0.05f, 0.2f, 0.4f}, steps[] = {1.0f / 30, 1.0f / 60, 1.0f / 240};
    for (int i = 0; i < 27; i++) expect_rings_as_in_theory(frequencies[i % 3], ratios[i / 3 % 3], steps[i / 9]);
}

TEST(gravity_and_wind_bend_a_bone_until_its_spring_balances_them) {
    for (int windy = 0; windy < 2; windy++) {
        host h = host_new();
        h.desc = (lmb_springs_desc){.disable_gravity = windy, .wind.y = windy ? -5 : 0};
        host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(0.2f, 0, 0), 1,
                       (lmb_spring_settings){.frequency = 2, .air_drag = 3});
        host_start(&h);
        host_wait(&h, 4);
        double angle = atan((windy ? 15 : 9.81) / (pow(4 * LMB_PI, 2) * 0.2));
        expect_near_vec3(host_tip(&h, 1), lmb_v3(0.2f * (float)cos(angle), -0.2f * (float)sin(angle), 0), 1e-4);
        host_finish(&h);
    }
}

TEST(a_bone_with_no_spring_is_a_pendulum) {
    host h = host_new();
    host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(0.05f, -0.5f, 0), 1, (lmb_spring_settings){.frequency = LMB_ZERO});
    host_start(&h);
    while (host_tip(&h, 1).x > 0 && h.time < 2) host_frame(&h, 0.001);
    expect_near(4 * h.time, 2 * LMB_PI * sqrt(0.5025 / 9.81), 0.025);
    host_finish(&h);
}

TEST(by_default_a_chain_of_any_size_keeps_near_its_authored_pose) {
    for (int i = 0; i < 4; i++) {
        float length = 0.02f * powf(5, (float)i);
        host h = host_new();
        uint32_t last = host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(length, 0, 0), 6, defaults);
        host_start(&h);
        host_wait(&h, 3);
        expect_between(-host_tip(&h, last).y / length, 0.005, sin(6 * DEGREES));
        host_finish(&h);
    }
}

TEST(it_settles_into_the_animated_pose_and_not_the_first_one) {
    host h = tail_host(LMB_SPRING_PHYSICAL);
    h.desc.disable_gravity = true;
    host_start(&h);
    for (int i = 1; i <= 5; i++) h.animated[i].rotation = lmb_quat_from_axis_angle(lmb_v3(1, (float)i, 0), 0.3f);
    host_frame(&h, 1.0 / 60);
    expect(host_angle(&h, 5) > 5 * DEGREES);
    host_wait(&h, 6);
    for (uint32_t i = 1; i <= 5; i++) expect(host_angle(&h, i) < 1e-4);
    host_finish(&h);
}

TEST(a_chain_moves_alike_in_few_bones_and_in_many) {
    host few = host_new(), many = host_new();
    uint32_t a = host_add_chain(&few, 0, lmb_v3(0, 0, 0), lmb_v3(0, 0, -0.5f), 10, defaults);
    uint32_t b = host_add_chain(&many, 0, lmb_v3(0, 0, 0), lmb_v3(0, 0, -0.5f), 60, defaults);
    host_start(&few), host_start(&many);
    for (int frame = 0; frame < 180; frame++) {
        dance_frame(&few, 1.0 / 60, 1), dance_frame(&many, 1.0 / 60, 1);
        expect_near_vec3(host_tip(&few, a), host_tip(&many, b), 0.03);
    }
    host_finish(&few), host_finish(&many);
}

TEST(tips_agree_at_any_frame_rate) {
    /* Frames in a sixth of a second. The last are uneven. */
    const int counts[] = {10, 5, 24, 7};
    const double uneven[] = {0.031, 0.004, 0.04, 0, 0.027, 0.038, 1.0 / 6 - 0.14};
    host hosts[4];
    double swing = 0;
    for (int i = 0; i < 4; i++) hosts[i] = tail_host(LMB_SPRING_PHYSICAL), host_start(&hosts[i]);
    for (int shared = 0; shared < 18; shared++)
        for (int i = 0; i < 4; i++) {
            for (int f = 0; f < counts[i]; f++) dance_frame(&hosts[i], i == 3 ? uneven[f] : 1.0 / 6 / counts[i], 1);
            for (int j = 0; j < i; j++)
                expect_between(lmb_v3_length(lmb_v3_sub(host_tip(&hosts[i], 5), host_tip(&hosts[j], 5))), 0, 0.01);
            swing = fmax(swing, sway(&hosts[i]));
        }
    expect(swing > 0.04);
    for (int i = 0; i < 4; i++) host_finish(&hosts[i]);
}

TEST(at_a_steady_speed_the_tip_is_steady_between_steps) {
    for (lmb_spring_rule rule = LMB_SPRING_PHYSICAL; rule <= LMB_SPRING_VRM; rule++) {
        host h = tail_host(rule);
        host_start(&h);
        lmb_bounds seen = lmb_bounds_empty();
        while (h.time < 5) {
            h.root.position.x = 3 * (float)(h.time + 1.0 / 144);
            host_frame(&h, 1.0 / 144);
            if (h.time > 4) seen = lmb_bounds_with_point(seen, host_tip(&h, 5));
        }
        expect(seen.max.x < -0.005);
        expect_between(lmb_bounds_size(seen), 0, 0.001);
        host_finish(&h);
    }
}

TEST(a_fixed_step_shown_in_full_is_a_frame_of_that_length) {
    host framed = tail_host(LMB_SPRING_PHYSICAL), stepped = framed, halfway;
    host_start(&framed), host_start(&stepped);
    for (int i = 1; i <= 20; i++) {
        host before = framed;
        dance_frame(&framed, 1.0 / 60, 1);
        expect(lmb_springs_step(stepped.springs, 1.0f / 60, &framed.root, stepped.animated, NULL));
        memcpy(stepped.posed, stepped.animated, sizeof stepped.posed);
        halfway = stepped;
        lmb_springs_apply(stepped.springs, 1, stepped.posed);
        lmb_springs_apply(stepped.springs, 0.5f, halfway.posed);
        assert_memory_equal(stepped.posed, framed.posed, framed.count * sizeof *framed.posed);
        expect_near(host_difference(&halfway, &before), host_difference(&framed, &before) / 2, 1e-5);
    }
    host_finish(&framed), host_finish(&stepped);
}

static host windy_tail(lmb_spring_rule rule, float size) {
    host h = tail_host(rule);
    h.desc.gravity = lmb_v3(0, -9.81f * size, 0);
    h.desc.wind = lmb_v3(2 * size, 0, size);
    host_add_collider(&h, (lmb_spring_collider){.position = {0.08f, -0.15f, -0.5f}, .radius = 0.05f});
    return h;
}

/* The other host's path is `size` times as large, and starts at `start`. */
static void expect_dances_alike(host other, float size, lmb_vec3 start, double tolerance) {
    host plain = windy_tail(other.joints[0].rule, 1);
    other.root.position = start;
    host_start(&plain), host_start(&other);
    double swing = 0;
    for (int frame = 1; frame <= 120; frame++) {
        dance_frame(&plain, 1.0 / 60, 1);
        host_dance(&other, plain.time, size);
        other.root.position = lmb_v3_add(other.root.position, start);
        host_frame(&other, 1.0 / 60);
        expect_between(host_difference(&plain, &other), 0, tolerance);
        swing = fmax(swing, sway(&plain));
    }
    expect(swing > 0.04);
    host_finish(&plain), host_finish(&other);
}

TEST(angles_do_not_depend_on_size) {
    for (int i = 0; i < 6; i++) {
        float size = i % 2 ? 8 : 0.2f;
        host h = windy_tail(i < 4 ? LMB_SPRING_PHYSICAL : LMB_SPRING_VRM, size);
        *(i / 2 == 1 ? &h.animated[0].scale : &h.root.scale) = lmb_v3(size, size, size);
        expect_dances_alike(h, size, lmb_v3(0, 0, 0), 0.1 * DEGREES);
    }
}

TEST(it_moves_the_same_a_kilometre_away) {
    expect_dances_alike(windy_tail(LMB_SPRING_PHYSICAL, 1), 1, lmb_v3(1000, 200, -1000), 0.5 * DEGREES);
}

TEST(tips_move_the_same_under_a_turned_shrunk_or_mirrored_parent) {
    const lmb_vec3 scales[] = {{0.01f, 0.01f, 0.01f}, {-1, 1, 1}, {-3, -3, -3}};
    for (int i = 0; i < 6; i++) {
        host plain = tail_host(i < 3 ? LMB_SPRING_PHYSICAL : LMB_SPRING_VRM), odd = plain;
        odd.animated[0] = (lmb_transform){{0, 0, 0}, lmb_quat_from_axis_angle(lmb_v3(1, 2, 3), 2), scales[i % 3]};
        lmb_mat4 parent = lmb_mat4_from_transform(&odd.animated[0]), back;
        expect(lmb_mat4_inverse(&parent, &back));
        for (int j = 0; j < 5; j++) {
            odd.animated[j + 1].position = lmb_mat4_point(&back, plain.animated[j + 1].position);
            odd.joints[j].tail = lmb_mat4_point(&back, plain.joints[j].tail);
        }
        host_start(&plain), host_start(&odd);
        for (int frame = 0; frame < 90; frame++) {
            dance_frame(&plain, 1.0 / 60, 1), dance_frame(&odd, 1.0 / 60, 1);
            expect_near_vec3(host_tip(&odd, 5), host_tip(&plain, 5), 1e-4);
        }
        host_finish(&plain), host_finish(&odd);
    }
}

TEST(a_slack_bone_hangs_straight_down_under_an_uneven_scale) {
    host h = host_new();
    host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(0.1f, 0.02f, 0.05f), 1,
                   (lmb_spring_settings){.frequency = 0.01f, .damping_ratio = 60});
    h.animated[0] = (lmb_transform){{0, 0, 0}, lmb_quat_from_axis_angle(lmb_v3(1, 0, 1), 0.7f), {2, -0.5f, 1}};
    h.animated[1].scale = lmb_v3(1, 3, -1);
    host_start(&h);
    host_wait(&h, 5);
    expect_near_vec3(lmb_v3_unit(host_tip(&h, 1)), lmb_v3(0, -1, 0), 1e-3);
    host_finish(&h);
}

TEST(bones_of_no_length_change_nothing) {
    host plain = tail_host(LMB_SPRING_PHYSICAL), padded = host_new();
    uint32_t last = 0;
    for (uint32_t i = 1; i <= 5; i++) {
        last = host_add_chain(&padded, last, plain.animated[i].position, lmb_v3(0, 0, 0), 1, defaults);
        last = host_add_chain(&padded, last, lmb_v3(0, 0, 0), plain.joints[0].tail, 1, defaults);
    }
    host_start(&plain), host_start(&padded);
    for (int frame = 0; frame < 60; frame++) {
        dance_frame(&plain, 1.0 / 60, 1), dance_frame(&padded, 1.0 / 60, 1);
        expect_near_vec3(host_tip(&padded, last), host_tip(&plain, 5), 1e-5);
    }
    host_finish(&plain), host_finish(&padded);
}

TEST(writing_settings_every_frame_changes_no_bit) {
    host left = windy_tail(LMB_SPRING_PHYSICAL, 1);
    left.joints[2].settings = (lmb_spring_settings){3, 0.2f, 0.5f, 1, 0.1f, 0.01f, 2};
    host written = left;
    host_start(&left), host_start(&written);
    for (int frame = 0; frame < 100; frame++) {
        for (uint32_t j = 0; j < 5; j++)
            expect(lmb_springs_set_joint_settings(written.springs, j, &left.joints[j].settings, NULL));
        expect(lmb_springs_set_forces(written.springs, left.desc.gravity, left.desc.wind, NULL));
        expect(lmb_springs_set_collider(written.springs, 0, &left.colliders[0], NULL));
        dance_frame(&left, 0.011, 1), dance_frame(&written, 0.011, 1);
        assert_memory_equal(left.posed, written.posed, left.count * sizeof *left.posed);
    }
    host_finish(&left), host_finish(&written);
}

TEST(a_rising_wind_bends_it_without_a_jump) {
    host h = tail_host(LMB_SPRING_PHYSICAL);
    host_start(&h);
    host_wait(&h, 2);
    for (int frame = 1; frame <= 180; frame++) {
        lmb_vec3 before = host_tip(&h, 5);
        expect(lmb_springs_set_forces(h.springs, lmb_v3(0, -9.81f, 0), lmb_v3((float)frame / 10, 0, 0), NULL));
        host_frame(&h, 1.0 / 60);
        expect_near_vec3(host_tip(&h, 5), before, 0.002);
    }
    expect(host_tip(&h, 5).x > 0.05);
    host_finish(&h);
}

static void move_far_and_turn_round(host *h) {
    lmb_quat half_turn = {0, 1, 0, 0};
    h->root.position = lmb_v3_add(lmb_quat_rotate(half_turn, h->root.position), lmb_v3(100, 0, 0));
    h->root.rotation = lmb_quat_mul(half_turn, h->root.rotation);
}

TEST(a_teleport_keeps_the_pose_and_its_velocity) {
    for (int i = 0; i < 3; i++) {
        host stays = tail_host(i ? LMB_SPRING_VRM : LMB_SPRING_PHYSICAL);
        for (int j = 0; i == 2 && j < 5; j++) stays.joints[j].vrm.center = 0;
        host goes = stays;
        host_start(&stays), host_start(&goes);
        for (int frame = 0; frame < 57; frame++) dance_frame(&stays, 0.01, 1), dance_frame(&goes, 0.01, 1);
        expect(sway(&goes) > 0.02);
        move_far_and_turn_round(&goes);
        expect(lmb_springs_teleport(goes.springs, &goes.root, NULL));
        for (int frame = 0; frame < 50; frame++) {
            dance_frame(&stays, 0.01, 1);
            goes.root = stays.root;
            move_far_and_turn_round(&goes);
            host_frame(&goes, 0.01);
            expect_between(host_difference(&stays, &goes), 0, 0.05 * DEGREES);
        }
        host_finish(&stays), host_finish(&goes);
    }
}

TEST(a_reset_starts_at_rest) {
    for (lmb_spring_rule rule = LMB_SPRING_PHYSICAL; rule <= LMB_SPRING_VRM; rule++) {
        host used = tail_host(rule), fresh = used;
        host_start(&used);
        for (int frame = 0; frame < 57; frame++) dance_frame(&used, 0.01, 1);
        move_far_and_turn_round(&used);
        expect(lmb_springs_reset(used.springs, &used.root, used.animated, NULL));
        host_frame(&used, 0);
        for (uint32_t n = 1; n <= 5; n++) expect(host_angle(&used, n) == 0);
        fresh.root = used.root;
        host_start(&fresh);
        host_wait(&used, 0.2), host_wait(&fresh, 0.2);
        assert_memory_equal(used.posed, fresh.posed, used.count * sizeof *used.posed);
        host_finish(&used), host_finish(&fresh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_single_spring_has_the_period_and_decay_of_theory),
        cmocka_unit_test(gravity_and_wind_bend_a_bone_until_its_spring_balances_them),
        cmocka_unit_test(a_bone_with_no_spring_is_a_pendulum),
        cmocka_unit_test(by_default_a_chain_of_any_size_keeps_near_its_authored_pose),
        cmocka_unit_test(it_settles_into_the_animated_pose_and_not_the_first_one),
        cmocka_unit_test(a_chain_moves_alike_in_few_bones_and_in_many),
        cmocka_unit_test(tips_agree_at_any_frame_rate),
        cmocka_unit_test(at_a_steady_speed_the_tip_is_steady_between_steps),
        cmocka_unit_test(a_fixed_step_shown_in_full_is_a_frame_of_that_length),
        cmocka_unit_test(angles_do_not_depend_on_size),
        cmocka_unit_test(it_moves_the_same_a_kilometre_away),
        cmocka_unit_test(tips_move_the_same_under_a_turned_shrunk_or_mirrored_parent),
        cmocka_unit_test(a_slack_bone_hangs_straight_down_under_an_uneven_scale),
        cmocka_unit_test(bones_of_no_length_change_nothing),
        cmocka_unit_test(writing_settings_every_frame_changes_no_bit),
        cmocka_unit_test(a_rising_wind_bends_it_without_a_jump),
        cmocka_unit_test(a_teleport_keeps_the_pose_and_its_velocity),
        cmocka_unit_test(a_reset_starts_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
