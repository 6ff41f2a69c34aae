/* Flesh and worn cloth on actors. Most tests set one beside a plain twin, which shows what skinning alone gives. */
#include "support/watch.h"
#include "wearer.h"

static const double STEP = 1.0 / 60, RATES[] = {30, 60, 144};
static const lmb_quat UPRIGHT = {0, 0, 0, 1};
static const lmb_bone_chain CLASP = {.bone = "clasp"};

static lmb_model *wearer;
static watch watched;
static lmb_stage *stage;
static lmb_actor_id soft, plain;

static int set_up(void **state) {
    (void)state;
    watch_start(&watched, NULL);
    wearer = new_wearer();
    stage = NULL;
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    lmb_stage_destroy(stage);
    lmb_model_unref(wearer);
    watch_finish(&watched);
    return 0;
}

static void start(lmb_actor_desc desc) {
    lmb_stage_destroy(stage);
    stage = new_stage(watched.context);
    desc.model = wearer;
    soft = add_actor(stage, desc);
    desc.soft = (lmb_soft_desc){0};
    desc.more_soft_count = 0;
    plain = add_actor(stage, desc);
}

static lmb_actor_desc dressed(const char *clip) {
    return (lmb_actor_desc){wearer, .clip = clip, .soft = FLESH, .more_soft = &CAPE, .more_soft_count = 1};
}

static float offset_of(int part) { return largest_offset(stage, soft, plain, part, -9, 9); }
static float pin_offset(void) { return largest_offset(stage, soft, plain, WEARER_CAPE, -0.01f, 9); }

static float largest_in_a_second(int part, float low, float high) {
    float largest = 0;
    for (int frame = 0; frame < 60; frame++) {
        run(stage, 1, STEP);
        largest = lmb_max(largest, largest_offset(stage, soft, plain, part, low, high));
    }
    return largest;
}

static void move_both(lmb_vec3 position, lmb_quat rotation) {
    expect_ok(lmb_actor_move(stage, soft, position, rotation, &error), &error);
    expect_ok(lmb_actor_move(stage, plain, position, rotation, &error), &error);
}

TEST(flesh_jiggles_round_the_clip_and_leaves_props_rigid) {
    start((lmb_actor_desc){.soft = FLESH, .position = {3, 0, 1}, .rotation = {0, 0.6f, 0, 0.8f}});
    expect_near(offset_of(WEARER_BODY), 0, 1e-5);
    expect_between(largest_in_a_second(WEARER_BODY, -9, 9), 0.001, 0.16);
    expect(offset_of(WEARER_HAT) == 0 && !lmb_actor_body(stage, soft, WEARER_HAT).generation);
    expect_sound(lmb_actor_vertices(stage, soft, WEARER_BODY));
}

TEST(still_flesh_is_plain_skinning_with_its_morphs_and_follows_edits_while_it_sleeps) {
    start((lmb_actor_desc){.clip = "bow", .soft = FLESH, .scale = 2, .dual_quaternions = true});
    run(stage, 180, STEP);
    for (int halves = 0; halves <= 2; halves++) {
        float weight = (float)halves / 2;
        for (int i = 0; i < 2; i++) {
            lmb_node_id body = actor_node(stage, i ? soft : plain, "body");
            expect_ok(lmb_node_set_weights(lmb_stage_graph(stage), body, &weight, 1, &error), &error);
        }
        run(stage, 2, STEP);
        expect_near(offset_of(WEARER_BODY), 0, 1e-4);
        expect_sound(lmb_actor_vertices(stage, soft, WEARER_BODY));
    }
}

TEST(two_skins_and_a_morph_under_a_scaled_parent_start_where_they_are_skinned) {
    lmb_model *rig = new_rig(2);
    stage = new_stage(watched.context);
    soft = add_actor(stage, (lmb_actor_desc){rig, .soft = FLESH, .deform_in_shader = true});
    expect_ok(lmb_actor_set_clip_time(stage, soft, 1.5, &error), &error);
    run(stage, 1, 0);
    for (int p = RIG_BODY; p <= RIG_FIN; p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, soft, p);
        for (uint32_t v = 0; v < part->count; v++)
            expect_near_vec3(world_vertex(part, v), rig_reference(p, rest_vertex(part, v), 1.5), 1e-4);
    }
    lmb_model_unref(rig);
}

TEST(bones_paint_and_pins_say_which_skin_is_flesh) {
    enum { VERTICES = 6 * 7 * 7 };
    float values[VERTICES];
    start((lmb_actor_desc){0});
    for (uint32_t v = 0; v < VERTICES; v++) values[v] = rest_vertex(lmb_actor_vertices(stage, plain, 0), v).y > 0.8f;
    const lmb_soft_bone chest = {.name = "chest"}, rigid_hips = {"hips", LMB_ZERO};
    const lmb_soft_paint paints[] = {{.values = values, .value_count = VERTICES},
                                     {"body", LMB_PAINT_JOINT, .joint = "hips", .inverted = true}};
    lmb_soft_desc ways[] = {FLESH, FLESH, FLESH, FLESH, FLESH};
    ways[0].bones = &chest, ways[0].bone_count = 1;
    ways[1].bones = &rigid_hips, ways[1].bone_count = 1, ways[1].other_bones = 1;
    ways[2].paints = &paints[0], ways[2].paint_count = 1;
    ways[3].paints = &paints[1], ways[3].paint_count = 1;
    ways[4].pins = &(lmb_bounds){{-1, 0, -1}, {1, 0.7f, 1}}, ways[4].pin_count = 1;
    for (int way = 0; way < 5; way++) {
        start((lmb_actor_desc){.soft = ways[way]});
        expect_near(largest_in_a_second(WEARER_BODY, 0, 0.55f), 0, 1e-5);
        expect_between(largest_in_a_second(WEARER_BODY, 1, 9), 0.001, 0.16);
    }
}

TEST(a_capes_pins_are_on_a_bone_that_moves_at_20_metres_a_second_in_every_frame) {
    for (int r = 0; r < 3; r++) {
        start((lmb_actor_desc){.clip = "dash", .soft = CAPE});
        for (int frame = 0; frame < RATES[r] / 2; frame++) {
            run(stage, 1, 1 / RATES[r]);
            expect_near(pin_offset(), 0, 1e-4);
        }
        expect_between(offset_of(WEARER_CAPE), 0.3, 2.1);
    }
}

TEST(a_capes_pins_are_on_a_spring_bone_and_a_moving_root) {
    lmb_actor_desc desc = dressed("bob");
    desc.springs = (lmb_actor_springs_desc){.chains = &CLASP, .chain_count = 1};
    start(desc);
    for (int frame = 1; frame <= 50; frame++) {
        move_both(lmb_v3(0, 0, 0.1f * (float)frame), lmb_quat_from_axis_angle(lmb_v3(0, 1, 0), 0.02f * (float)frame));
        run(stage, 1, 0.011);
        expect_near(pin_offset(), 0, 1e-4);
    }
    expect(offset_of(WEARER_CAPE) > 0.1f && offset_of(WEARER_BODY) > 0);
}

TEST(flesh_cape_springs_and_root_motion_end_alike_at_any_frame_rate) {
    lmb_vec3 ends[3][2];
    for (int r = 0; r < 3; r++) {
        lmb_actor_desc desc = dressed("bob");
        desc.springs = (lmb_actor_springs_desc){.chains = &CLASP, .chain_count = 1};
        start(desc);
        expect_ok(lmb_actor_set_root_motion(stage, soft, "hips", LMB_ROOT_TRAVEL, &error), &error);
        run(stage, (int)(RATES[r] * 2 / 3), 1 / RATES[r]);
        ends[r][0] = world_vertex(lmb_actor_vertices(stage, soft, WEARER_BODY), 0);
        ends[r][1] = world_vertex(lmb_actor_vertices(stage, soft, WEARER_CAPE), 0);
        for (int p = 0; p < 2; p++) expect_near_vec3(ends[r][p], ends[0][p], 2e-4);
        expect(offset_of(WEARER_CAPE) > 0.01f);
    }
}

TEST(cloth_is_worn_if_it_has_a_wearer_pins_or_paint_and_otherwise_falls) {
    const char *const others[] = {"body", "hat"};
    lmb_soft_desc bare = {.kind = LMB_SOFT_CLOTH, .parts = CAPE.parts, .part_count = 1}, pinned = bare;
    pinned.pins = &(lmb_bounds){{-1, 1.39f, -1}, {1, 2, 1}}, pinned.pin_count = 1;
    const lmb_actor_desc ways[] = {{.soft = bare},
                                   {.soft = pinned, .hide = others, .hide_count = 2},
                                   {.soft = CAPE, .hide = others, .hide_count = 2},
                                   {.soft = bare, .hide = others, .hide_count = 2}};
    for (int way = 0; way < 4; way++) {
        start(ways[way]);
        run(stage, 45, STEP);
        float top = largest_offset(stage, soft, plain, way ? 0 : WEARER_CAPE, -0.01f, 9);
        expect_between(top, way < 3 ? 0 : 1, way == 0 ? 0.05 : way < 3 ? 1e-4 : 3);
    }
}

TEST(a_teleport_is_not_felt_and_a_reset_starts_at_rest) {
    stage = new_stage(watched.context);
    soft = add_actor(stage, dressed("bob"));
    lmb_actor_desc desc = dressed("bob");
    desc.position.z = 5;
    plain = add_actor(stage, desc);
    run(stage, 20, 0.013);
    lmb_quat turn = {0, 0.6f, 0, 0.8f};
    expect_ok(lmb_actor_teleport(stage, soft, lmb_v3(30, 0, 0), turn, false, &error), &error);
    run(stage, 10, 0.013);
    for (int p = WEARER_BODY; p <= WEARER_CAPE; p += 2)
        expect_near_vec3(lmb_actor_vertices(stage, soft, p)->positions[0],
                         lmb_actor_vertices(stage, plain, p)->positions[0], 1e-3);
    start(dressed("bob"));
    run(stage, 20, 0.013);
    expect_ok(lmb_actor_teleport(stage, soft, lmb_v3(0, 0, 0), UPRIGHT, true, &error), &error);
    run(stage, 1, 0);
    expect_near(offset_of(WEARER_BODY) + offset_of(WEARER_CAPE), 0, 1e-4);
}

TEST(a_cut_to_a_far_pose_does_not_whip_but_a_clip_that_is_scrubbed_still_jiggles) {
    start(dressed("none"));
    run(stage, 10, STEP);
    for (int i = 0; i < 2; i++) expect_ok(lmb_actor_set_clip(stage, i ? soft : plain, "bow", &error), &error);
    run(stage, 2, STEP);
    expect_near(offset_of(WEARER_BODY), 0, 1e-3);
    expect_near(offset_of(WEARER_CAPE), 0, 0.03);
    start(dressed("bob"));
    float largest = 0;
    for (int frame = 0; frame < 30; frame++) {
        for (int i = 0; i < 2; i++)
            expect_ok(lmb_actor_set_clip_time(stage, i ? soft : plain, frame * STEP / 2, &error), &error);
        run(stage, 1, STEP);
        largest = lmb_max(largest, offset_of(WEARER_CAPE));
    }
    expect(largest > 0.03f);
}

TEST(a_clip_that_loops_round_to_a_far_pose_does_not_whip) {
    for (int r = 0; r < 3; r++) {
        start(dressed("dash"));
        for (int i = 0; i < 2; i++) expect_ok(lmb_actor_set_clip_time(stage, i ? soft : plain, 9.875, &error), &error);
        run(stage, (int)(RATES[r] / 6), 1 / RATES[r]);
        /* The hem is left behind by the 20 m/s that follow, and not 200 m ahead or flung past. */
        lmb_vec3 hem = world_vertex(lmb_actor_vertices(stage, soft, WEARER_CAPE), 2);
        expect_between(hem.x - world_vertex(lmb_actor_vertices(stage, plain, WEARER_CAPE), 2).x, -0.75, -0.1);
        lmb_bulk_motion cape = lmb_body_motion(lmb_stage_world(stage), lmb_actor_body(stage, soft, WEARER_CAPE));
        expect_between(lmb_v3_length(cape.velocity), 1, 25);
    }
}

TEST(a_stall_leaves_everything_on_the_skeleton) {
    start(dressed("dash"));
    run(stage, 1, 5.004);
    expect_near(pin_offset(), 0, 1e-4);
    expect_between(offset_of(WEARER_BODY), 0, 0.16);
    expect_between(offset_of(WEARER_CAPE), 0, 2.1);
}

TEST(flesh_is_hit_poked_and_grabbed_where_it_is_shown) {
    stage = new_stage(watched.context);
    soft = add_actor(stage, (lmb_actor_desc){wearer, .clip = "bow", .soft = FLESH, .position.x = 4});
    lmb_stage_hit hit;
    expect_ok(lmb_stage_ray_cast(stage, &(lmb_ray){.origin = {5, 0.5f, 2}, .direction.z = -1}, &hit, &error), &error);
    expect_near_vec3(hit.body_point, lmb_v3(5, 0.5f, 0.15f), 1e-4);
    plain = add_actor(stage, (lmb_actor_desc){wearer, .clip = "bow", .position.x = 4});
    expect_ok(lmb_stage_poke(stage, &hit, 0.3f, lmb_v3(0, 0, -3), &error), &error);
    expect(largest_in_a_second(WEARER_BODY, -9, 9) > 0.005f);
    run(stage, 180, STEP);
    expect_near(offset_of(WEARER_BODY), 0, 0.0016);
    lmb_body_id body = lmb_actor_body(stage, soft, WEARER_BODY);
    expect_ok(lmb_body_grab(lmb_stage_world(stage), body, hit.body_point, 0.3f, &error), &error);
    expect_ok(lmb_body_drag(lmb_stage_world(stage), body, lmb_v3(5, 0.5f, 0.4f), &error), &error);
    run(stage, 30, STEP);
    expect(offset_of(WEARER_BODY) > 0.005f);
}

/* In the root's space, three steps after it has set off along z. */
static float hem_after(float inertia, float move) {
    start((lmb_actor_desc){.clip = "none", .soft = CAPE, .inertia = inertia});
    for (int frame = 1; frame <= 3; frame++) {
        move_both(lmb_v3(0, 0, move * (float)frame), UPRIGHT);
        run(stage, 1, STEP);
    }
    return lmb_actor_vertices(stage, soft, WEARER_CAPE)->positions[2].z;
}

TEST(inertia_is_the_share_of_a_move_that_is_felt) {
    float still = hem_after(0, 0);
    expect_near(hem_after(LMB_ZERO, 0.02f), still, 1e-5);
    expect_near(hem_after(0.5f, 0.02f), hem_after(1, 0.01f), 1e-5);
    /* So soon, the hem has not yet been pulled along. */
    expect_near(hem_after(0, 0.02f), still - 0.06, 0.012);
}

TEST(travel_blows_a_cape_back_along_the_roots_own_axis_and_moves_nothing) {
    start((lmb_actor_desc){.clip = "none", .soft = CAPE, .rotation = {0, sqrtf(0.5f), 0, sqrtf(0.5f)}});
    expect_ok(lmb_actor_set_felt_motion(stage, soft, 1, lmb_v3(0, 0, 4), &error), &error);
    run(stage, 120, STEP);
    expect_near(pin_offset(), 0, 1e-4);
    expect_between(world_vertex(lmb_actor_vertices(stage, soft, WEARER_CAPE), 2).x, -1.25, -0.5);
}

static float swing_of_tip(lmb_actor_desc desc, float move) {
    desc.model = new_tail(true);
    desc.clip = "none";
    lmb_stage *own = new_stage(NULL);
    lmb_actor_id id = add_actor(own, desc);
    for (int frame = 1; frame <= 4; frame++) {
        expect_ok(lmb_actor_move(own, id, lmb_v3(move * (float)frame, 0, 0), UPRIGHT, &error), &error);
        run(own, 1, STEP);
    }
    float swing = lmb_node_world(lmb_stage_graph(own), actor_node(own, id, "tip")).m[12] - 4 * move;
    lmb_stage_destroy(own);
    lmb_model_unref(desc.model);
    return swing;
}

TEST(spring_bones_feel_the_same_share_of_a_move_and_the_travel) {
    float half = swing_of_tip((lmb_actor_desc){0}, 0.005f);
    expect(half < -0.002f);
    expect_near(swing_of_tip((lmb_actor_desc){.inertia = 0.5f}, 0.01f), half, 1e-5);
    expect_near(swing_of_tip((lmb_actor_desc){.inertia = LMB_ZERO}, 0.01f), 0, 1e-5);
    expect(swing_of_tip((lmb_actor_desc){.travel.x = 4}, 0) < -1e-4f);
}

TEST(a_scripted_cut_parts_a_cape_in_the_step_that_its_time_falls_in) {
    lmb_actor_desc desc = {.clip = "none", .soft = CAPE, .position.x = 9, .scale = 2};
    desc.soft.cuts = &(lmb_cut_desc){0.1, {{{-1, 0.93f, -1}, {1, 0.93f, -1}, {1, 0.93f, 1}, {-1, 0.93f, 1}}}};
    desc.soft.cut_count = 1;
    start(desc);
    lmb_body_id cape = lmb_actor_body(stage, soft, WEARER_CAPE);
    run(stage, 6, STEP);
    expect(!lmb_body_tears(lmb_stage_world(stage), cape).revision);
    run(stage, 1, STEP);
    expect(lmb_body_tears(lmb_stage_world(stage), cape).revision);
    run(stage, 60, STEP);
    expect(lmb_actor_bounds(stage, soft).min.y < -1);
    expect_near(pin_offset(), 0, 1e-4);
}

TEST(a_restored_actor_reruns_to_the_same_bits_with_its_felt_motion_and_a_pending_cut) {
    lmb_actor_desc desc = dressed("bob");
    desc.inertia = 0.5f, desc.travel.z = 2;
    start(desc);
    run(stage, 10, 0.013);
    expect_ok(lmb_actor_set_clip(stage, soft, "bow", &error), &error);
    size_t size = 1 << 20;
    void *bytes = test_malloc(size);
    expect_ok(lmb_stage_save(stage, bytes, size, &size, &error), &error);
    uint64_t hashes[2];
    for (int pass = 0; pass < 2; pass++) {
        move_both(lmb_v3(0.1f, 0, 0), UPRIGHT);
        run(stage, 10, 0.013);
        hashes[pass] = hash_actors(stage);
        expect_ok(lmb_actor_set_felt_motion(stage, soft, 1, lmb_v3(0, 0, 0), &error), &error);
        expect_ok(lmb_stage_restore(stage, bytes, size, &error), &error);
    }
    assert_int_equal(hashes[0], hashes[1]);
    test_free(bytes);
}

static const lmb_rest_shape *shape_of(lmb_actor_desc desc, int part) {
    return lmb_body_data(lmb_stage_world(stage), lmb_actor_body(stage, add_actor(stage, desc), part)).shape;
}

TEST(actors_share_a_shape_whatever_they_play_but_not_across_settings) {
    stage = new_stage(watched.context);
    lmb_actor_desc limited = dressed("bob"), scaled = limited, bare_headed = limited, leashed = {wearer, .soft = CAPE};
    const lmb_rest_shape *flesh = shape_of(limited, WEARER_BODY), *cape = shape_of(leashed, WEARER_CAPE);
    expect(shape_of(dressed("bow"), WEARER_BODY) == flesh && shape_of(dressed("dash"), WEARER_CAPE) == cape);
    limited.soft.bones = &(lmb_soft_bone){.name = "chest"}, limited.soft.bone_count = 1;
    scaled.scale = 2;
    bare_headed.hide = (const char *[]){"hat"}, bare_headed.hide_count = 1;
    leashed.soft.max_distance = 0.1f;
    expect(shape_of(limited, WEARER_BODY) != flesh && shape_of(scaled, WEARER_BODY) != flesh);
    expect(shape_of(bare_headed, WEARER_BODY) != flesh && shape_of(leashed, WEARER_CAPE) != cape);
}

TEST(a_steady_frame_allocates_nothing) {
    start(dressed("bob"));
    size_t allocations = watched.allocations;
    for (int frame = 0; frame < 20; frame++) run(stage, 1, 0.007 * frame);
    assert_int_equal(watched.allocations, allocations);
}

static void expect_refused(lmb_actor_desc desc, lmb_error_code code, const char *text) {
    if (!desc.model) desc.model = wearer;
    expect_error(lmb_stage_add(stage, &desc, NULL, &error), &error, code, text);
}

static void expect_paint_refused(lmb_soft_paint paint, lmb_error_code code, const char *text) {
    expect_refused((lmb_actor_desc){.soft = {.kind = LMB_SOFT_FLESH, .paints = &paint, .paint_count = 1}}, code, text);
}

TEST(mistakes_are_refused_by_their_cause) {
    stage = new_stage(watched.context);
    lmb_model *cube = new_cube(1);
    expect_refused((lmb_actor_desc){cube, .soft = FLESH}, LMB_ERROR_ARGUMENT, "no skin");
    lmb_model_unref(cube);
    expect_refused((lmb_actor_desc){.soft = {.kind = LMB_SOFT_FLESH, .parts = CAPE.parts, .part_count = 1}},
                   LMB_ERROR_ARGUMENT, "\"cape\"");
    expect_refused(
        (lmb_actor_desc){.soft = {.kind = LMB_SOFT_FLESH, .bones = &(lmb_soft_bone){.name = "tail"}, .bone_count = 1}},
        LMB_ERROR_NOT_FOUND, "chest");
    expect_refused((lmb_actor_desc){.inertia = 2}, LMB_ERROR_ARGUMENT, "inertia");
    expect_refused((lmb_actor_desc){.travel.y = NAN}, LMB_ERROR_ARGUMENT, "travel");
    expect_paint_refused((lmb_soft_paint){.source = LMB_PAINT_GREEN}, LMB_ERROR_ARGUMENT, "no vertex colours");
    expect_paint_refused((lmb_soft_paint){.values = (float[]){1}, .value_count = 1}, LMB_ERROR_ARGUMENT,
                         "294 vertices");
    expect_paint_refused((lmb_soft_paint){"hat", .source = LMB_PAINT_RED}, LMB_ERROR_ARGUMENT, "not in this body");
    expect_paint_refused((lmb_soft_paint){.source = LMB_PAINT_JOINT, .joint = "tail"}, LMB_ERROR_NOT_FOUND, "paint 0");
}

static bool dress(const lmb_context *context, void *data, lmb_error *failure) {
    lmb_stage *own = lmb_stage_create(&(lmb_stage_desc){.context = context, .max_steps = 10}, failure);
    bool done = own && lmb_stage_add(own, data, NULL, failure) && lmb_stage_update(own, 10 * STEP, failure);
    lmb_stage_destroy(own);
    return done;
}

TEST(running_out_of_memory_leaks_nothing) {
    lmb_actor_desc desc = dressed("bob");
    desc.soft.cell_size = 0.3f;
    expect_survives_each_refusal(dress, &desc);
}

#define WITH_WEARER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_WEARER(flesh_jiggles_round_the_clip_and_leaves_props_rigid),
        WITH_WEARER(still_flesh_is_plain_skinning_with_its_morphs_and_follows_edits_while_it_sleeps),
        WITH_WEARER(two_skins_and_a_morph_under_a_scaled_parent_start_where_they_are_skinned),
        WITH_WEARER(bones_paint_and_pins_say_which_skin_is_flesh),
        WITH_WEARER(a_capes_pins_are_on_a_bone_that_moves_at_20_metres_a_second_in_every_frame),
        WITH_WEARER(a_capes_pins_are_on_a_spring_bone_and_a_moving_root),
        WITH_WEARER(flesh_cape_springs_and_root_motion_end_alike_at_any_frame_rate),
        WITH_WEARER(cloth_is_worn_if_it_has_a_wearer_pins_or_paint_and_otherwise_falls),
        WITH_WEARER(a_teleport_is_not_felt_and_a_reset_starts_at_rest),
        WITH_WEARER(a_cut_to_a_far_pose_does_not_whip_but_a_clip_that_is_scrubbed_still_jiggles),
        WITH_WEARER(a_clip_that_loops_round_to_a_far_pose_does_not_whip),
        WITH_WEARER(a_stall_leaves_everything_on_the_skeleton),
        WITH_WEARER(flesh_is_hit_poked_and_grabbed_where_it_is_shown),
        WITH_WEARER(inertia_is_the_share_of_a_move_that_is_felt),
        WITH_WEARER(travel_blows_a_cape_back_along_the_roots_own_axis_and_moves_nothing),
        WITH_WEARER(actors_share_a_shape_whatever_they_play_but_not_across_settings),
        WITH_WEARER(spring_bones_feel_the_same_share_of_a_move_and_the_travel),
        WITH_WEARER(a_scripted_cut_parts_a_cape_in_the_step_that_its_time_falls_in),
        WITH_WEARER(a_restored_actor_reruns_to_the_same_bits_with_its_felt_motion_and_a_pending_cut),
        WITH_WEARER(a_steady_frame_allocates_nothing),
        WITH_WEARER(mistakes_are_refused_by_their_cause),
        WITH_WEARER(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
