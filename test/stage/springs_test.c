/* Spring bones on actors. */
#include "cast.h"
#include "support/watch.h"

#include <string.h>

static const lmb_quat UNTURNED = {0, 0, 0, 1};
static const lmb_bone_chain CHAIN = {"bone0", {.frequency = 2.5f, .damping_ratio = 0.3f}};

static lmb_model *tail;

typedef struct scene {
    lmb_stage *stage;
    lmb_actor_id actor;
    float scale;
} scene;

static scene start_scaled(const char *clip, float scale) {
    scene it = {new_stage(NULL), .scale = scale};
    it.actor = add_actor(it.stage,
                         (lmb_actor_desc){tail, .clip = clip, .scale = scale, .springs = {&CHAIN, .chain_count = 1}});
    return it;
}

static scene start(const char *clip) { return start_scaled(clip, 1); }

static void finish_both(scene a, scene b) {
    lmb_stage_destroy(a.stage);
    lmb_stage_destroy(b.stage);
}

static void set_forces(scene it, lmb_vec3 gravity, lmb_vec3 wind) {
    lmb_world_desc settings = {.gravity = gravity, .disable_gravity = gravity.y == 0, .wind = wind};
    expect_ok(lmb_world_set_settings(lmb_stage_world(it.stage), &settings, &error), &error);
}

static lmb_mat4 world_of(scene it, uint32_t node) {
    return lmb_node_world(lmb_stage_graph(it.stage), lmb_actor_node(it.stage, it.actor, node));
}

static lmb_vec3 place_of(scene it, uint32_t node) {
    lmb_mat4 world = world_of(it, node);
    return lmb_v3(world.m[12], world.m[13], world.m[14]);
}

/* How far the tip is from where the animation has it, in the base's space. */
static lmb_vec3 swing_of(scene it) {
    lmb_mat4 base = world_of(it, TAIL_BASE), to_base;
    expect(lmb_mat4_inverse(&base, &to_base));
    lmb_vec3 reach = lmb_mat4_direction(&to_base, lmb_v3_sub(place_of(it, TAIL_TIP), place_of(it, TAIL_BASE)));
    return lmb_v3_sub(reach, lmb_v3(0, 0, 0.5f));
}

static void put_root(scene it, lmb_vec3 position, lmb_quat rotation) {
    set_transform(it.stage, lmb_actor_root(it.stage, it.actor), position, rotation,
                  lmb_v3(it.scale, it.scale, it.scale));
}

/* It sets out from rest. */
static lmb_transform path_at(double time) {
    lmb_vec3 position = {(float)(0.25 * (1 - cos(8 * time))), (float)(0.1 * (1 - cos(7 * time))), 0};
    return (lmb_transform){
        position, lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), (float)(0.4 * (1 - cos(4 * time)))), {1, 1, 1}};
}

static void follow_path(scene it, double seconds) {
    lmb_transform at = path_at(lmb_stage_time(it.stage) + seconds);
    put_root(it, lmb_v3_scale(at.position, it.scale), at.rotation);
    run(it.stage, 1, seconds);
}

static void stand(scene it, double seconds) { run(it.stage, 1, seconds); }

/* Plays a sixth of a second as 10 frames at 60 Hz, 5 at 30 Hz, 24 at 144 Hz, or uneven ones. */
enum { RATES = 4 };
static void play_a_sixth(scene it, int rate, void (*frame)(scene, double)) {
    static const double uneven[] = {0.031, 0.002, 0.0001, 0.019, 0, 0.027, 0.008, 0.033, 0.0139, 1.0 / 6 - 0.134};
    static const int counts[RATES] = {10, 5, 24, sizeof uneven / sizeof *uneven};
    for (int f = 0; f < counts[rate]; f++) frame(it, rate == 3 ? uneven[f] : 1.0 / 6 / counts[rate]);
}

static void expect_rates_agree(scene scenes[RATES], void (*frame)(scene, double), double tolerance) {
    float widest = 0;
    for (int sixth = 0; sixth < 18; sixth++) {
        for (int rate = 0; rate < RATES; rate++) {
            play_a_sixth(scenes[rate], rate, frame);
            expect_between(lmb_v3_length(lmb_v3_sub(place_of(scenes[rate], TAIL_TIP), place_of(scenes[0], TAIL_TIP))),
                           0, tolerance);
        }
        widest = lmb_max(widest, fabsf(swing_of(scenes[0]).x));
    }
    expect(widest > 0.02); /* They did swing. */
    for (int rate = 0; rate < RATES; rate++) lmb_stage_destroy(scenes[rate].stage);
}

TEST(a_chain_led_along_one_path_swings_alike_at_any_frame_rate) {
    expect_rates_agree((scene[]){start("none"), start("none"), start("none"), start("none")}, follow_path, 0.01);
}

TEST(clips_fades_and_root_motion_are_sampled_at_each_steps_own_time) {
    scene scenes[RATES];
    for (int rate = 0; rate < RATES; rate++) {
        scene it = scenes[rate] = start("wag");
        expect_ok(lmb_actor_fade_to(it.stage, it.actor, "none", 2.5, &error), &error);
    }
    expect_rates_agree(scenes, stand, 1e-4);
    for (int rate = 0; rate < RATES; rate++) {
        scene it = scenes[rate] = start("dash");
        expect_ok(lmb_actor_set_root_motion(it.stage, it.actor, "base", LMB_ROOT_TRAVEL, &error), &error);
    }
    expect_rates_agree(scenes, stand, 1e-4);
}

TEST(a_settled_tip_holds_still_between_steps_at_constant_speed) {
    scene it = start("none");
    lmb_bounds range = lmb_bounds_empty();
    for (int frame = 1; frame <= 6 * 144; frame++) {
        put_root(it, lmb_v3(3.0f * (float)frame / 144, 0, 0), UNTURNED);
        stand(it, 1.0 / 144);
        if (frame > 5 * 144) range = lmb_bounds_with_point(range, swing_of(it));
    }
    expect_between(lmb_bounds_size(range), 0, 0.001);
    expect_between(range.max.x, -0.5, -0.005); /* It streams behind. */
    lmb_stage_destroy(it.stage);
}

static lmb_vec3 heading_of(scene it, uint32_t node) {
    lmb_mat4 world = world_of(it, node);
    return lmb_v3_unit(lmb_mat4_direction(&world, lmb_v3(0, 0, 1)));
}

TEST(a_rig_bends_by_the_same_angles_at_any_scale) {
    scene scenes[] = {start_scaled("wag", 1), start_scaled("wag", 0.2f), start_scaled("wag", 8)};
    for (int frame = 0; frame < 120; frame++)
        for (int s = 0; s < 3; s++) {
            set_forces(scenes[s], lmb_v3(0, -9.81f * scenes[s].scale, 0), lmb_v3(2 * scenes[s].scale, 0, 0));
            follow_path(scenes[s], 1.0 / 60);
            for (uint32_t bone = TAIL_BONE; bone < TAIL_TIP; bone++)
                expect_between(lmb_v3_length(lmb_v3_sub(heading_of(scenes[s], bone), heading_of(scenes[0], bone))), 0,
                               LMB_PI / 180);
        }
    expect(lmb_v3_length(swing_of(scenes[0])) > 0.02);
    for (int s = 0; s < 3; s++) lmb_stage_destroy(scenes[s].stage);
}

static float widest_swing_in_a_second(scene it) {
    float widest = 0;
    for (int frame = 0; frame < 60; frame++) {
        stand(it, 1.0 / 60);
        widest = lmb_max(widest, lmb_v3_length(swing_of(it)));
    }
    return widest;
}

TEST(settings_written_every_frame_change_nothing_and_new_ones_take_hold) {
    scene left = start("wag"), written = start("wag");
    for (int frame = 0; frame < 100; frame++) {
        expect_ok(lmb_actor_set_spring(written.stage, written.actor, "bone0", &CHAIN.settings, &error), &error);
        set_forces(written, lmb_v3(0, -9.81f, 0), lmb_v3(0, 0, 0));
        follow_path(left, 0.011);
        follow_path(written, 0.011);
        expect(hash_actors(left.stage) == hash_actors(written.stage));
    }
    lmb_spring_settings stiff = {.frequency = 20, .damping_ratio = 0.3f};
    expect_ok(lmb_actor_set_spring(written.stage, written.actor, "base", &stiff, &error), &error);
    run(written.stage, 60, 1.0 / 60);
    run(left.stage, 60, 1.0 / 60);
    expect(widest_swing_in_a_second(written) < 0.2 * widest_swing_in_a_second(left));
    stiff.damping_ratio = NAN;
    expect_error(lmb_actor_set_spring(left.stage, left.actor, "bone0", &stiff, &error), &error, LMB_ERROR_ARGUMENT,
                 "damping_ratio");
    finish_both(left, written);
}

TEST(a_rising_wind_bends_the_chain_without_a_jump) {
    scene it = start("none");
    lmb_vec3 last = swing_of(it);
    for (int frame = 0; frame < 4 * 144; frame++) {
        set_forces(it, lmb_v3(0, 0, 0), lmb_v3(2.0f * (float)frame / 144, 0, 0));
        stand(it, 1.0 / 144);
        expect_near_vec3(swing_of(it), last, 0.002);
        last = swing_of(it);
    }
    expect_between(last.x, 0.02, 0.5);
    lmb_stage_destroy(it.stage);
}

TEST(a_teleport_keeps_the_swing_and_its_velocity) {
    const lmb_quat half_turn = {0, 1, 0, 0};
    const lmb_vec3 far = {100, 0, 0};
    scene stayed = start("wag"), moved = start("wag");
    float widest_since = 0;
    for (int frame = 0; frame < 200; frame++) {
        lmb_transform at = path_at(lmb_stage_time(moved.stage) + (frame == 100 ? 0 : 1.0 / 144));
        lmb_vec3 position = lmb_v3_add(far, lmb_quat_rotate(half_turn, at.position));
        lmb_quat rotation = lmb_quat_mul(half_turn, at.rotation);
        if (frame == 100) {
            expect_ok(lmb_actor_teleport(moved.stage, moved.actor, position, rotation, false, &error), &error);
            continue;
        }
        put_root(moved, frame < 100 ? at.position : position, frame < 100 ? at.rotation : rotation);
        stand(moved, 1.0 / 144);
        follow_path(stayed, 1.0 / 144);
        expect_near_vec3(swing_of(moved), swing_of(stayed), 0.0005);
        if (frame > 100) widest_since = lmb_max(widest_since, lmb_v3_length(swing_of(moved)));
    }
    expect(place_of(moved, TAIL_TIP).x > 98 && widest_since > 0.02);
    finish_both(stayed, moved);
}

TEST(a_teleport_with_a_reset_starts_at_rest) {
    scene it = start("none");
    set_forces(it, lmb_v3(0, 0, 0), lmb_v3(0, 0, 0));
    for (int frame = 0; frame < 24; frame++) follow_path(it, 1.0 / 144);
    expect(lmb_v3_length(swing_of(it)) > 0.02);
    expect_ok(lmb_actor_teleport(it.stage, it.actor, lmb_v3(100, 0, 0), (lmb_quat){0, 1, 0, 0}, true, &error), &error);
    for (int frame = 0; frame < 30; frame++) {
        stand(it, frame ? 1.0 / 144 : 0);
        expect_near_vec3(place_of(it, TAIL_TIP), lmb_v3(100, 0, -0.5f), 1e-4);
    }
    lmb_stage_destroy(it.stage);
}

TEST(springs_leave_playback_events_and_root_motion_as_they_are) {
    scene both[] = {start("dash"), {.stage = new_stage(NULL)}};
    both[1].actor = add_actor(both[1].stage, (lmb_actor_desc){tail, .clip = "dash"});
    uint32_t events[2] = {0};
    for (int frame = 0; frame < 150; frame++) {
        for (int s = 0; s < 2; s++) {
            scene it = both[s];
            if (frame == 0)
                expect_ok(lmb_actor_set_root_motion(it.stage, it.actor, "base", LMB_ROOT_TRAVEL, &error), &error);
            if (frame == 70) expect_ok(lmb_actor_fade_to(it.stage, it.actor, "wag", 0.4, &error), &error);
            stand(it, frame % 3 ? 0.004 : 0.05);
            events[s] += lmb_mixer_event(lmb_actor_mixer(it.stage, it.actor), 0, &(lmb_action_event){0});
        }
        lmb_mat4 a = world_of(both[0], TAIL_BASE), b = world_of(both[1], TAIL_BASE);
        for (int i = 0; i < 16; i++) expect(a.m[i] == b.m[i]);
        expect(events[0] == events[1]);
    }
    expect(events[0] >= 2 && place_of(both[0], TAIL_BASE).x > 1);
    finish_both(both[0], both[1]);
}

TEST(a_swing_is_never_taken_for_the_pose_and_edits_hold) {
    scene it = start("wag");
    set_forces(it, lmb_v3(0, 0, 0), lmb_v3(0, 0, 0));
    run(it.stage, 50, 0.013);
    lmb_quat bent = lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), (float)LMB_PI / 2);
    set_transform(it.stage, actor_node(it.stage, it.actor, "bone3"), lmb_v3(0, 0, 0.1f), bent, lmb_v3(1, 1, 1));
    run(it.stage, 50, 0.013);
    expect_ok(lmb_actor_set_clip(it.stage, it.actor, "none", &error), &error);
    run(it.stage, 600, 1.0 / 60);
    expect_near_vec3(place_of(it, TAIL_TIP), lmb_v3(0, -0.2f, 0.3f), 1e-3);
    expect(lmb_node_transform(lmb_stage_graph(it.stage), actor_node(it.stage, it.actor, "bone1")).rotation.w == 1);
    lmb_stage_destroy(it.stage);
}

static void lead_by_a_parent(scene it, double seconds) {
    lmb_transform at = path_at(lmb_stage_time(it.stage) + seconds);
    lmb_node_id parent = lmb_node_parent(lmb_stage_graph(it.stage), lmb_actor_root(it.stage, it.actor));
    set_transform(it.stage, parent, at.position, at.rotation, at.scale);
    stand(it, seconds);
}

TEST(an_actor_swings_alike_whether_its_root_or_its_parent_is_moved) {
    scene led = start("none"), hung = start("none");
    lmb_graph *graph = lmb_stage_graph(hung.stage);
    lmb_node_id cart;
    expect_ok(lmb_graph_add(graph, &(lmb_node_desc){0}, &cart, &error) &&
                  lmb_node_set_parent(graph, lmb_actor_root(hung.stage, hung.actor), cart, &error),
              &error);
    for (int frame = 0; frame < 60; frame++) {
        follow_path(led, 1.0 / 30);
        lead_by_a_parent(hung, 1.0 / 30);
        expect_near_vec3(place_of(hung, TAIL_TIP), place_of(led, TAIL_TIP), 1e-4);
    }
    finish_both(led, hung);
}

static void turn_base_by_hand(scene it, double seconds) {
    lmb_transform at = path_at(lmb_stage_time(it.stage) + seconds);
    set_transform(it.stage, lmb_actor_node(it.stage, it.actor, TAIL_BASE), at.position, at.rotation, at.scale);
    stand(it, seconds);
}

TEST(a_bone_moved_by_hand_is_spread_over_a_slow_frames_steps) {
    scene slow = start("none"), fast = start("none");
    for (int sixth = 0; sixth < 12; sixth++) {
        play_a_sixth(fast, 0, turn_base_by_hand);
        play_a_sixth(slow, 1, turn_base_by_hand);
        expect_near_vec3(place_of(slow, TAIL_TIP), place_of(fast, TAIL_TIP), 0.003);
    }
    finish_both(slow, fast);
}

TEST(a_chain_swings_alike_kilometres_from_the_origin) {
    scene home = start("wag"), far = start("wag");
    expect_ok(lmb_actor_teleport(far.stage, far.actor, lmb_v3(3000, 0, -4000), UNTURNED, true, &error), &error);
    for (int frame = 0; frame < 200; frame++) {
        stand(home, 0.007);
        stand(far, 0.007);
        for (uint32_t bone = TAIL_BONE; bone < TAIL_TIP; bone++)
            expect_near_vec3(heading_of(far, bone), heading_of(home, bone), 1e-4);
    }
    finish_both(home, far);
}

TEST(a_clip_time_chosen_before_the_first_update_is_where_the_chain_starts_at_rest) {
    scene it = start("dash");
    set_forces(it, lmb_v3(0, 0, 0), lmb_v3(0, 0, 0));
    expect_ok(lmb_actor_set_clip_time(it.stage, it.actor, 0.5, &error), &error); /* Half a metre on, and slow. */
    stand(it, 1.0 / 60);
    expect_near_vec3(swing_of(it), lmb_v3(0, 0, 0), 0.005);
    lmb_stage_destroy(it.stage);
}

TEST(a_long_frame_far_along_the_way_does_not_fling_the_chain) {
    scene it = start("none");
    double time = 0;
    lmb_vec3 settled = {0};
    for (int frame = 0; frame < 320; frame++) {
        double seconds = frame == 300 ? 5 : 1.0 / 60;
        put_root(it, lmb_v3((float)(time += seconds), 0, 0), UNTURNED);
        stand(it, seconds);
        if (frame < 300) settled = swing_of(it);
        expect_near_vec3(swing_of(it), settled, 0.001);
    }
    lmb_stage_destroy(it.stage);
}

/* The height that a limp chain's tip comes to rest at. */
static float drooped(const lmb_collider_desc *fixed, const lmb_bone_collider *worn) {
    scene it = {.stage = new_stage(NULL)};
    lmb_world *world = lmb_stage_world(it.stage);
    for (int i = 0; i < 9; i++) {
        lmb_collider_desc far = {LMB_COLLIDER_SPHERE, {20 + (float)i, 0, 0}, .radius = 1};
        expect_ok(lmb_world_add_collider(world, &far, NULL, &error), &error);
    }
    lmb_bone_chain limp = {"bone0", {.frequency = 0.4f, .damping_ratio = 1}};
    it.actor = add_actor(it.stage,
                         (lmb_actor_desc){tail, .clip = "none",
                                          .springs = {&limp, worn, .chain_count = 1, .collider_count = worn != NULL}});
    if (fixed) expect_ok(lmb_world_add_collider(world, fixed, NULL, &error), &error);
    run(it.stage, 300, 1.0 / 60);
    float height = place_of(it, TAIL_TIP).y;
    lmb_stage_destroy(it.stage);
    return height;
}

TEST(chains_rest_on_the_worlds_colliders_and_on_those_of_bones) {
    expect_between(drooped(NULL, NULL), -0.5, -0.2);
    expect_near(drooped(&(lmb_collider_desc){.position.y = -0.05f}, NULL), -0.05, 0.015);
    expect_near(drooped(&(lmb_collider_desc){LMB_COLLIDER_SPHERE, {0, -10.05f, 0.5f}, .radius = 10}, NULL), -0.05,
                0.015);
    lmb_collider_desc log = {LMB_COLLIDER_CAPSULE,
                             {8, -10.05f, 0.5f},
                             lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), (float)LMB_PI / 2),
                             .radius = 10,
                             .half_height = 9};
    expect_near(drooped(&log, NULL), -0.05, 0.015);
    expect_near(drooped(NULL, &(lmb_bone_collider){"base", {.shape = LMB_SPRING_PLANE, .position.y = -0.1f}}), -0.1,
                0.015);
}

TEST(a_models_own_springs_are_on_unless_they_are_ignored) {
    lmb_model *sprung = new_tail(true);
    lmb_stage *stage = new_stage(NULL);
    scene on = {stage, add_actor(stage, (lmb_actor_desc){.model = sprung}), 1};
    scene off = {stage, add_actor(stage, (lmb_actor_desc){sprung, .springs.ignore_model = true}), 1};
    expect_near_vec3(swing_of(on), lmb_v3(0, 0, 0), 1e-6);
    run(stage, 5, 1.0 / 60);
    expect(swing_of(on).x < -0.01); /* The base has set off towards +x. */
    expect_near_vec3(swing_of(off), lmb_v3(0, 0, 0), 1e-6);
    expect(lmb_actor_springs(stage, on.actor) && !lmb_actor_springs(stage, off.actor));
    expect_error(lmb_actor_set_spring(stage, off.actor, "bone0", &CHAIN.settings, &error), &error, LMB_ERROR_ARGUMENT,
                 "nothing swings");
    lmb_stage_destroy(stage);
    lmb_model_unref(sprung);
}

/* Two chains of three bones hang side by side, and the second blows away. Returns the gap between their lowest joints.
 */
static float gap_in_wind(uint32_t link_count) {
    static const char *const names[] = {"a0", "a1", "a2", "b0", "b1", "b2"};
    lmb_model_node nodes[6];
    for (uint32_t n = 0; n < 6; n++) {
        nodes[n] = lmb_model_node_default();
        nodes[n].name = names[n];
        nodes[n].parent = n % 3 ? n - 1 : LMB_NONE;
        nodes[n].transform.position = n % 3 ? lmb_v3(0, -0.2f, 0) : lmb_v3(n ? 0.1f : 0, 0, 0);
    }
    lmb_model *skirt = lmb_model_create(&(lmb_model_desc){.nodes = nodes, .node_count = 6}, &error);
    expect_ok(skirt, &error);
    lmb_bone_chain chains[] = {{"a0", {.frequency = 1, .air_drag = LMB_ZERO}}, {"b0", {.frequency = 1}}};
    lmb_bone_link link = {{"a0", "b0"}, 0.2f};
    scene it = {.stage = new_stage(NULL)};
    it.actor = add_actor(it.stage, (lmb_actor_desc){skirt, .springs = {chains, NULL, &link, 2, 0, link_count, false}});
    set_forces(it, lmb_v3(0, -9.81f, 0), lmb_v3(10, 0, 0));
    run(it.stage, 300, 1.0 / 60);
    float gap = lmb_v3_length(lmb_v3_sub(place_of(it, 2), place_of(it, 5)));
    lmb_stage_destroy(it.stage);
    lmb_model_unref(skirt);
    return gap;
}

TEST(a_link_ties_two_chains_all_the_way_down) {
    expect_between(gap_in_wind(0), 0.17, 1);
    expect_between(gap_in_wind(1), 0.09, 0.125);
}

static int make_tail(void **state) {
    (void)state;
    tail = new_tail(false);
    return 0;
}

static int free_tail(void **state) {
    (void)state;
    lmb_model_unref(tail);
    return 0;
}

TEST(a_teleport_takes_along_the_springs_of_an_actor_that_rides_on_it) {
    lmb_model *model = new_tail(true);
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id mount =
        add_actor(stage, (lmb_actor_desc){.model = model, .clip = "none", .springs.ignore_model = true});
    lmb_actor_id rider = add_actor(stage, (lmb_actor_desc){.model = model, .clip = "none", .position.y = 1});
    expect_ok(lmb_node_attach(lmb_stage_graph(stage), lmb_actor_root(stage, rider), actor_node(stage, mount, "bone2"),
                              &error),
              &error);
    run(stage, 600, 1.0 / 60);
    lmb_vec3 before = world_vertex(lmb_actor_vertices(stage, rider, 0), 0);
    expect_ok(lmb_actor_teleport(stage, mount, lmb_v3(50, 0, 0), (lmb_quat){0, 1, 0, 0}, false, &error), &error);
    run(stage, 3, 1.0 / 60);
    expect_near_vec3(world_vertex(lmb_actor_vertices(stage, rider, 0), 0), lmb_v3(50 - before.x, before.y, -before.z),
                     1e-3);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

TEST(springs_and_waves_that_a_body_overrides_are_warned_of) {
    static const lmb_soft_kind kinds[] = {LMB_SOFT_NONE, LMB_SOFT_POKE, LMB_SOFT_JELLY};
    lmb_model *model = new_tail(false);
    lmb_waves sea = lmb_waves_sea(1);
    for (int k = 0; k < 3; k++) {
        watch watched;
        watch_start(&watched, NULL);
        lmb_stage *stage = new_stage(watched.context);
        add_actor(stage, (lmb_actor_desc){.model = model,
                                          .soft.kind = kinds[k],
                                          .springs = {.chains = &(lmb_bone_chain){.bone = "bone0"}, .chain_count = 1},
                                          .waves = &sea});
        expect(!strstr(watched.warnings, "spring bones have no effect") == (kinds[k] != LMB_SOFT_JELLY));
        expect(!strstr(watched.warnings, "waves have no effect") == (kinds[k] == LMB_SOFT_NONE));
        lmb_stage_destroy(stage);
        watch_finish(&watched);
    }
    lmb_model_unref(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_led_along_one_path_swings_alike_at_any_frame_rate),
        cmocka_unit_test(clips_fades_and_root_motion_are_sampled_at_each_steps_own_time),
        cmocka_unit_test(a_settled_tip_holds_still_between_steps_at_constant_speed),
        cmocka_unit_test(a_rig_bends_by_the_same_angles_at_any_scale),
        cmocka_unit_test(settings_written_every_frame_change_nothing_and_new_ones_take_hold),
        cmocka_unit_test(a_rising_wind_bends_the_chain_without_a_jump),
        cmocka_unit_test(a_teleport_keeps_the_swing_and_its_velocity),
        cmocka_unit_test(a_teleport_with_a_reset_starts_at_rest),
        cmocka_unit_test(springs_leave_playback_events_and_root_motion_as_they_are),
        cmocka_unit_test(a_swing_is_never_taken_for_the_pose_and_edits_hold),
        cmocka_unit_test(an_actor_swings_alike_whether_its_root_or_its_parent_is_moved),
        cmocka_unit_test(a_bone_moved_by_hand_is_spread_over_a_slow_frames_steps),
        cmocka_unit_test(a_chain_swings_alike_kilometres_from_the_origin),
        cmocka_unit_test(a_clip_time_chosen_before_the_first_update_is_where_the_chain_starts_at_rest),
        cmocka_unit_test(a_long_frame_far_along_the_way_does_not_fling_the_chain),
        cmocka_unit_test(chains_rest_on_the_worlds_colliders_and_on_those_of_bones),
        cmocka_unit_test(a_models_own_springs_are_on_unless_they_are_ignored),
        cmocka_unit_test(a_link_ties_two_chains_all_the_way_down),
        cmocka_unit_test(a_teleport_takes_along_the_springs_of_an_actor_that_rides_on_it),
        cmocka_unit_test(springs_and_waves_that_a_body_overrides_are_warned_of),
    };
    return cmocka_run_group_tests(tests, make_tail, free_tail);
}
