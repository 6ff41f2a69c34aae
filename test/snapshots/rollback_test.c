/* Rolling back past things that came and went, and snapshots without a stage. */
#include "props.h"
#include "support/watch.h"

#include <stdlib.h>

static props all;
static watch watched;
static lmb_stage *stage;
static snapshot saved;

static int start(void **state) {
    (void)state;
    all = props_make();
    watch_start(&watched, NULL);
    stage = lmb_stage_create(&(lmb_stage_desc){.context = watched.context}, &error);
    expect_ok(stage && lmb_world_add_collider(lmb_stage_world(stage), &(lmb_collider_desc){0}, NULL, &error), &error);
    saved = (snapshot){0};
    return 0;
}

static int finish(void **state) {
    (void)state;
    free(saved.bytes);
    lmb_stage_destroy(stage);
    watch_finish(&watched);
    props_free(&all);
    return 0;
}

static lmb_actor_id drop(prop shape, float x) {
    return add_actor(
        stage, (lmb_actor_desc){all.models[shape], .position = {x, 1, 0}, .soft = {LMB_SOFT_JELLY, .cell_size = 0.5f}});
}

static lmb_actor_id add_puppet(void) { return add_actor(stage, (lmb_actor_desc){.model = all.models[PROP_PUPPET]}); }

static uint64_t spawn_and_run(void) {
    drop(PROP_CUBE, 0.9f);
    run(stage, 10);
    lmb_collider_desc ball = {LMB_COLLIDER_SPHERE, .radius = 0.2f};
    expect_ok(lmb_world_add_collider(lmb_stage_world(stage), &ball, NULL, &error), &error);
    drop(PROP_BALL, -2);
    run(stage, 10);
    return hash_shown(stage);
}

TEST(what_was_added_since_is_removed_and_gets_the_same_ids_in_a_rerun) {
    drop(PROP_CUBE, 0);
    lmb_stage_remove(stage, drop(PROP_BALL, 5));
    run(stage, 10);
    saved = save(stage);
    uint64_t before = hash_shown(stage), after = spawn_and_run();
    restore(stage, saved);
    assert_int_equal(hash_shown(stage), before);
    assert_int_equal(spawn_and_run(), after);
}

TEST(a_rollback_reaches_the_first_frame) {
    drop(PROP_CUBE, 0);
    saved = save(stage);
    uint64_t first = spawn_and_run();
    restore(stage, saved);
    assert_int_equal(spawn_and_run(), first);
}

TEST(a_saved_game_removes_what_was_gone_from_a_level_built_afresh) {
    lmb_stage *played = stage;
    lmb_actor_id crate = drop(PROP_CUBE, 0);
    drop(PROP_BALL, 3);
    run(stage, 5);
    lmb_stage_remove(stage, crate);
    run(stage, 5);
    saved = save(stage);

    stage = lmb_stage_create(NULL, &error);
    expect_ok(lmb_world_add_collider(lmb_stage_world(stage), &(lmb_collider_desc){0}, NULL, &error), &error);
    drop(PROP_CUBE, 0);
    drop(PROP_BALL, 3);
    run(stage, 1);
    drop(PROP_CUBE, 6); /* One too many. */
    restore(stage, saved);
    run(stage, 5);
    run(played, 5);
    assert_int_equal(hash_shown(stage), hash_shown(played));
    lmb_stage_destroy(played);
}

TEST(what_was_removed_is_asked_for_and_gets_its_old_id_in_any_order) {
    lmb_actor_id cube = drop(PROP_CUBE, 0), ball = drop(PROP_BALL, 1), puppet = add_puppet();
    lmb_world *world = lmb_stage_world(stage);
    run(stage, 10);
    saved = save(stage);
    run(stage, 30);
    uint64_t after = hash_shown(stage);
    lmb_stage_remove(stage, cube);
    lmb_stage_remove(stage, ball);
    lmb_stage_remove(stage, puppet);
    lmb_world_remove_collider(world, lmb_world_next_collider(world, (lmb_collider_id){0}));
    drop(PROP_CUBE, 7);
    expect_error(lmb_stage_restore(stage, saved.bytes, saved.size, &error), &error, LMB_ERROR_NOT_FOUND,
                 "actor 1 is not in this stage; if it was removed, add it");
    add_puppet();
    drop(PROP_BALL, 9);
    restore(stage, saved);
    assert_string_equal(lmb_actor_name(stage, cube), "cube");
    assert_int_equal(lmb_stage_actor_of(stage, lmb_actor_root(stage, puppet)).index, puppet.index);
    run(stage, 30);
    assert_int_equal(hash_shown(stage), after);
}

static int take_events(void) {
    int count = 0;
    for (lmb_contact_event event; lmb_world_take_contact_event(lmb_stage_world(stage), &event);) count++;
    return count;
}

TEST(a_sleeping_stack_comes_back_asleep_with_its_events_and_wakes_as_it_did) {
    lmb_world *world = lmb_stage_world(stage);
    lmb_body_id cubes[2];
    for (int i = 0; i < 2; i++) {
        lmb_actor_desc desc = {all.models[PROP_CUBE], .position.y = 0.5f + 1.01f * (float)i,
                               .soft = {LMB_SOFT_JELLY, .material.damping_ratio = 1, .cell_size = 0.5f}};
        cubes[i] = lmb_actor_body(stage, add_actor(stage, desc), 0);
    }
    run(stage, 400);
    saved = save(stage);
    uint64_t after[2];
    int events[2];
    for (int round = 0; round < 2; round++) {
        run(stage, 1);
        expect(lmb_body_data(world, cubes[0]).asleep && lmb_body_data(world, cubes[1]).asleep);
        events[round] = take_events();
        expect_ok(lmb_body_add_impulse(world, cubes[0], lmb_v3(2000, 0, 0), NULL, &error), &error);
        drop(PROP_BALL, 0.9f);
        run(stage, 20);
        expect(!lmb_body_data(world, cubes[1]).asleep);
        after[round] = hash_shown(stage);
        restore(stage, saved);
    }
    expect(after[0] == after[1] && events[0] == events[1] && events[0] >= 2);
}

TEST(nodes_get_back_their_parents_places_and_visibility) {
    lmb_graph *graph = lmb_stage_graph(stage);
    lmb_actor_id puppet = add_puppet(), sword = add_actor(stage, (lmb_actor_desc){.model = all.models[PROP_CUBE]});
    lmb_node_id mount, newer, hand = lmb_actor_node(stage, puppet, 2), hilt = lmb_actor_root(stage, sword);
    expect_ok(lmb_graph_add(graph, &(lmb_node_desc){"mount", hand, .position.x = 1}, &mount, &error), &error);
    expect_ok(lmb_node_set_parent(graph, hilt, mount, &error), &error);
    run(stage, 10);
    saved = save(stage);
    run(stage, 10);
    uint64_t after = hash_shown(stage);

    expect_ok(lmb_node_set_parent(graph, hilt, lmb_actor_root(stage, add_puppet()), &error), &error);
    expect_ok(lmb_node_set_parent(graph, lmb_actor_root(stage, puppet), hilt, &error), &error);
    expect_ok(lmb_node_set_hidden(graph, hilt, true, &error), &error);
    lmb_graph_remove(graph, mount);
    expect_ok(lmb_graph_add(graph, &(lmb_node_desc){.name = "newer"}, &newer, &error), &error);
    expect_error(lmb_stage_restore(stage, saved.bytes, saved.size, &error), &error, LMB_ERROR_NOT_FOUND,
                 "node of yours");
    expect_ok(lmb_graph_add(graph, &(lmb_node_desc){.name = "mount"}, &mount, &error), &error);
    restore(stage, saved);
    expect(lmb_node_parent(graph, hilt).index == mount.index && lmb_node_exists(graph, newer));
    run(stage, 10);
    assert_int_equal(hash_shown(stage), after);
}

static lmb_action_id play_layer(lmb_mixer *mixer, const lmb_clip *clip) {
    const float mask[8] = {0, 0.5f, 1};
    lmb_action_id layer;
    expect_ok(lmb_mixer_add(mixer, &(lmb_action_desc){clip, .additive = true, .mask = mask}, &layer, &error), &error);
    expect_ok(lmb_action_play(mixer, layer, &error) && lmb_action_warp(mixer, layer, 1, 3, 1, &error), &error);
    return layer;
}

TEST(a_layer_of_your_own_clip_comes_back_once_the_mixer_has_that_clip) {
    lmb_mixer *mixer = lmb_actor_mixer(stage, add_puppet());
    lmb_clip *nod = lmb_clip_create_additive(lmb_model_data(all.models[PROP_PUPPET])->clips[2], NULL, 0, &error);
    lmb_action_id layer = play_layer(mixer, nod);
    run(stage, 10);
    saved = save(stage);
    run(stage, 10);
    uint64_t after = hash_shown(stage);
    lmb_mixer_remove(mixer, layer);
    expect_error(lmb_stage_restore(stage, saved.bytes, saved.size, &error), &error, LMB_ERROR_NOT_FOUND,
                 "actor \"puppet\": the snapshot's action 1 plays a clip");
    expect_ok(lmb_mixer_add(mixer, &(lmb_action_desc){.clip = nod}, NULL, &error), &error);
    lmb_clip_unref(nod);
    restore(stage, saved);
    expect(lmb_action_data(mixer, layer).playing);
    run(stage, 10);
    assert_int_equal(hash_shown(stage), after);
}

TEST(waves_and_root_motion_come_and_go_with_a_restore) {
    lmb_actor_id puppet = add_actor(stage, (lmb_actor_desc){all.models[PROP_PUPPET], .clip = "stride"});
    lmb_stage *twin = lmb_stage_create(NULL, &error);
    add_actor(twin, (lmb_actor_desc){.model = all.models[PROP_PUPPET]});
    saved = save(stage);
    lmb_waves waves = {.waves = {{.amplitude = 0.05f, .wavelength = 0.7f}}, .wave_count = 1};
    expect_ok(lmb_actor_set_waves(stage, puppet, &waves, &error), &error);
    expect_ok(lmb_actor_set_root_motion(stage, puppet, "hip", LMB_ROOT_TRAVEL, &error), &error);
    run(stage, 10);
    snapshot wet = save(stage);
    for (int round = 0; round < 2; round++) {
        restore(twin, round ? saved : wet);
        if (round) restore(stage, saved);
        assert_int_equal(hash_shown(twin), hash_shown(stage));
        run(twin, 10);
        run(stage, 10);
        assert_int_equal(hash_shown(twin), hash_shown(stage));
        assert_int_equal(lmb_actor_waves(twin, puppet) == NULL, round);
    }
    free(wet.bytes);
    lmb_stage_destroy(twin);
}

static uint64_t step_world(lmb_world *world) {
    for (int i = 0; i < 20; i++) expect_ok(lmb_world_step(world, (float)STEP, &error), &error);
    return lmb_world_hash(world);
}

TEST(a_world_alone_rolls_back_its_bodies_materials_and_settings) {
    lmb_world *world = lmb_world_create(&(lmb_world_desc){.context = watched.context}, &error);
    lmb_particles_desc rope = {.positions = (lmb_vec3[]){{0, 0, 0}, {1, 0, 0}, {2, 0, 0}},
                               .particle_count = 3,
                               .edges = (uint32_t[]){0, 1, 1, 2},
                               .edge_count = 2};
    lmb_body_desc desc = {lmb_rest_shape_from_particles(&rope, &error), .pinned_particles = (uint32_t[]){0},
                          .pinned_particle_count = 1};
    lmb_body_id body, newer;
    expect_ok(lmb_world_add_body(world, &desc, &body, &error), &error);
    uint64_t before = step_world(world);
    uint8_t bytes[2048];
    expect_ok(lmb_world_save(world, bytes, sizeof bytes, NULL, &error), &error);
    uint64_t after = step_world(world);
    expect_ok(lmb_world_add_body(world, &desc, &newer, &error), &error);
    expect_ok(lmb_body_set_material(world, body, &(lmb_soft_material){.mass = 9, .drag = 3}, &error), &error);
    expect_ok(lmb_world_set_settings(world, &(lmb_world_desc){.gravity.x = 3, .substeps = 2}, &error), &error);
    step_world(world);
    expect_ok(lmb_world_restore(world, bytes, sizeof bytes, &error), &error);
    expect(!lmb_body_data(world, newer).shape && lmb_world_hash(world) == before && before != after);
    assert_int_equal(step_world(world), after);
    lmb_rest_shape_unref(desc.shape);
    lmb_world_destroy(world);
}

static lmb_springs *new_whip(const lmb_transform pose[2], float length) {
    lmb_spring_joint joints[] = {{0, .tail.z = 1}, {1, .tail.z = length}};
    lmb_springs_desc desc = {.context = watched.context,
                             .skeleton = {.parents = (uint32_t[]){LMB_NONE, 0}, .transforms = pose, .node_count = 2},
                             .rig = {joints, .joint_count = 2}};
    lmb_springs *springs = lmb_springs_create(&desc, &error);
    expect_ok(springs, &error);
    return springs;
}

static uint64_t shake(lmb_springs *springs, const lmb_transform pose[2], int from) {
    lmb_transform posed[2], root = lmb_transform_identity();
    for (int frame = from; frame < from + 25; frame++) {
        root.position.x = (float)(frame % 10) / 20;
        expect_ok(lmb_springs_update(springs, 0.007, &root, pose, posed, &error), &error);
    }
    return hash_bytes(0, posed, sizeof posed);
}

TEST(spring_bones_alone_carry_on_in_a_twin_and_are_refused_by_another_rig) {
    lmb_transform pose[2] = {lmb_transform_identity(), lmb_transform_identity()};
    pose[1].position.z = 1;
    lmb_springs *whip = new_whip(pose, 1), *twin = new_whip(pose, 1), *other = new_whip(pose, 2);
    expect_ok(lmb_springs_set_joint_settings(whip, 1, &(lmb_spring_settings){.frequency = 4}, &error), &error);
    uint64_t before = shake(whip, pose, 0);
    uint8_t bytes[2048];
    expect_ok(lmb_springs_save(whip, bytes, sizeof bytes, NULL, &error), &error);
    uint64_t after = shake(whip, pose, 25);
    expect_ok(lmb_springs_restore(twin, bytes, sizeof bytes, &error), &error);
    expect(shake(twin, pose, 25) == after && after != before);
    expect_error(lmb_springs_restore(other, bytes, sizeof bytes, &error), &error, LMB_ERROR_ARGUMENT, "rig");
    lmb_springs_destroy(whip);
    lmb_springs_destroy(twin);
    lmb_springs_destroy(other);
}

#define ON_A_STAGE(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_STAGE(what_was_added_since_is_removed_and_gets_the_same_ids_in_a_rerun),
        ON_A_STAGE(a_rollback_reaches_the_first_frame),
        ON_A_STAGE(a_saved_game_removes_what_was_gone_from_a_level_built_afresh),
        ON_A_STAGE(what_was_removed_is_asked_for_and_gets_its_old_id_in_any_order),
        ON_A_STAGE(a_sleeping_stack_comes_back_asleep_with_its_events_and_wakes_as_it_did),
        ON_A_STAGE(nodes_get_back_their_parents_places_and_visibility),
        ON_A_STAGE(a_layer_of_your_own_clip_comes_back_once_the_mixer_has_that_clip),
        ON_A_STAGE(waves_and_root_motion_come_and_go_with_a_restore),
        ON_A_STAGE(a_world_alone_rolls_back_its_bodies_materials_and_settings),
        ON_A_STAGE(spring_bones_alone_carry_on_in_a_twin_and_are_refused_by_another_rig)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
