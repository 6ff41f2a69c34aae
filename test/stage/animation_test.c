/* Actors that are animated but not simulated. */
#include "cast.h"
#include "support/random.h"
#include "support/watch.h"

static const lmb_vec3 ORIGIN = {0, 0, 0};
static const lmb_quat UPRIGHT = {0, 0, 0, 1};

static lmb_stage *stage;
static lmb_model *rig;
static lmb_mesh *limb;
static watch watched;

static int start(void **state) {
    (void)state;
    watch_start(&watched, NULL);
    stage = new_stage(watched.context);
    rig = new_rig(3);
    limb = (lmb_mesh *)lmb_model_data(rig)->meshes[0].primitives[0].mesh;
    return 0;
}

static int finish(void **state) {
    (void)state;
    lmb_model_unref(rig);
    lmb_stage_destroy(stage);
    watch_finish(&watched);
    return 0;
}

static void expect_part_posed(lmb_actor_id actor, int index, double time) {
    const lmb_vertices *part = lmb_actor_vertices(stage, actor, index);
    lmb_array positions = lmb_mesh_array(limb, LMB_POSITION);
    expect(part->visible && part->count == 96);
    for (uint32_t v = 0; v < part->count; v++) {
        float rest[3];
        lmb_array_read(&positions, v, 1, 3, rest);
        expect_near_vec3(world_vertex(part, v), rig_reference(index, lmb_v3(rest[0], rest[1], rest[2]), time), 3e-6);
    }
    expect_sound(part);
}

static void expect_posed(lmb_actor_id actor, double time) {
    for (int part = 0; part < RIG_PARTS; part++) expect_part_posed(actor, part, time);
}

TEST(two_skins_and_a_prop_under_a_turned_and_scaled_parent_follow_the_clip) {
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig});
    expect(lmb_actor_part_count(stage, actor) == RIG_PARTS);
    for (int frame = 0; frame < 11; frame++) {
        expect_posed(actor, frame * 0.19);
        run(stage, 1, 0.19);
    }
}

TEST(a_clip_wraps_at_its_duration_and_one_of_no_length_holds) {
    lmb_actor_id looping = add_actor(stage, (lmb_actor_desc){.model = rig, .clip = "0"});
    lmb_actor_id kneeling = add_actor(stage, (lmb_actor_desc){.model = rig, .clip = "kneel"});
    lmb_actor_id resting = add_actor(stage, (lmb_actor_desc){.model = rig, .clip = "none"});
    run(stage, 1, 2);
    expect_posed(looping, 0);
    run(stage, 1, 2e9 + 0.5);
    expect_posed(looping, 0.5);
    expect_part_posed(kneeling, RIG_PROP, 1);
    expect_posed(resting, 0);
    expect(!lmb_actor_clip(stage, resting) && lmb_actor_clip(stage, kneeling) == lmb_model_data(rig)->clips[1]);

    lmb_actor_id late = add_actor(stage, (lmb_actor_desc){.model = rig});
    run(stage, 1, 0.25);
    expect_posed(late, 0.25);
    expect_posed(looping, 0.75);
}

TEST(an_actor_is_scaled_turned_and_moved_once) {
    lmb_quat turn = lmb_quat_from_axis_angle(lmb_v3(1, 2, 3), 2);
    lmb_actor_id plain = add_actor(stage, (lmb_actor_desc){.model = rig});
    lmb_actor_id placed =
        add_actor(stage, (lmb_actor_desc){.model = rig, .position = {5, 6, 7}, .rotation = turn, .scale = 3});
    run(stage, 1, 1);
    lmb_bounds bounds = lmb_bounds_empty();
    for (int p = 0; p < RIG_PARTS; p++) {
        for (uint32_t v = 0; v < 96; v++) {
            lmb_vec3 turned = lmb_quat_rotate(turn, world_vertex(lmb_actor_vertices(stage, plain, p), v));
            lmb_vec3 expected = lmb_v3_add_scaled(lmb_v3(5, 6, 7), turned, 3);
            expect_near_vec3(world_vertex(lmb_actor_vertices(stage, placed, p), v), expected, 2e-5);
            bounds = lmb_bounds_with_point(bounds, expected);
        }
    }
    expect_near_vec3(lmb_actor_bounds(stage, placed).min, bounds.min, 2e-5);
    expect_near_vec3(lmb_actor_bounds(stage, placed).max, bounds.max, 2e-5);
}

TEST(skinned_vertices_keep_their_precision_far_from_the_origin) {
    lmb_actor_id near = add_actor(stage, (lmb_actor_desc){.model = rig});
    lmb_actor_id far = add_actor(stage, (lmb_actor_desc){.model = rig, .position = {1e6f, -2e5f, 3e4f}});
    run(stage, 1, 1);
    const lmb_vertices *there = lmb_actor_vertices(stage, far, RIG_BODY);
    expect_near_vec3(lmb_mat4_point(&there->transform, ORIGIN), lmb_v3(1e6f, -2e5f, 3e4f), 0);
    for (uint32_t v = 0; v < there->count; v++)
        expect_near_vec3(there->positions[v], lmb_actor_vertices(stage, near, RIG_BODY)->positions[v], 1e-6);
}

TEST(a_mirrored_root_mirrors_every_part_and_keeps_bitangents_right) {
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig});
    set_transform(stage, lmb_actor_root(stage, actor), ORIGIN, UPRIGHT, lmb_v3(-1, 1, 1));
    for (int frame = 0; frame < 2; frame++) {
        run(stage, 1, 0.5);
        for (int p = 0; p < RIG_PARTS; p++) {
            const lmb_vertices *part = lmb_actor_vertices(stage, actor, p);
            expect(part->mirrored && part->tangents[0].w == (p == RIG_PROP ? 1 : -1));
            expect_sound(part);
        }
    }
}

TEST(instances_share_the_vertices_that_they_do_not_deform) {
    soup ball = {0};
    soup_add_uv_sphere(&ball, ORIGIN, 1, 50);
    lmb_model *model = model_of_soup(&ball, false);
    size_t empty = watched.live_bytes;
    const lmb_vertices *first = lmb_actor_vertices(stage, add_actor(stage, (lmb_actor_desc){.model = model}), 0);
    size_t one = watched.live_bytes;
    expect(one - empty > first->count * 40 && !first->deformed);
    for (int i = 1; i <= 100; i++) {
        lmb_actor_id copy = add_actor(stage, (lmb_actor_desc){.model = model, .position.x = (float)i});
        const lmb_vertices *part = lmb_actor_vertices(stage, copy, 0);
        expect(part->positions == first->positions && part->transform.m[12] == (float)i);
    }
    expect_between((double)(watched.live_bytes - one) / 100, 0, 4000);
    lmb_model_unref(model);
}

TEST(a_part_is_deformed_only_while_it_has_a_weight) {
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig});
    const lmb_vertices *prop = lmb_actor_vertices(stage, actor, RIG_PROP);
    const float weights[] = {0, 2, 0};
    for (int i = 0; i < 3; i++) {
        expect_ok(lmb_node_set_weights(lmb_stage_graph(stage), prop->node, &weights[i], 1, &error), &error);
        run(stage, 1, 0);
        expect(prop->deformed == (weights[i] != 0));
        expect_near(prop->bounds.max.x, 10 + 5 * weights[i], 1e-5);
    }
}

TEST(an_edit_to_a_mesh_shows_in_every_actor_at_the_next_update) {
    lmb_actor_id actors[] = {add_actor(stage, (lmb_actor_desc){.model = rig}),
                             add_actor(stage, (lmb_actor_desc){.model = rig})};
    float moved[3];
    lmb_array positions = lmb_mesh_array(limb, LMB_POSITION);
    lmb_array_read(&positions, 7, 1, 3, moved);
    moved[2] += 500;
    expect_ok(lmb_mesh_write(limb, LMB_POSITION, 7, 1, moved, &error), &error);
    expect_ok(lmb_mesh_write(limb, LMB_NORMAL, 9, 1, (float[]){3, 0, 0}, &error), &error);
    run(stage, 1, 1);
    for (int i = 0; i < 2; i++) expect_posed(actors[i], 1);
}

TEST(a_skin_too_short_for_its_mesh_fails_the_update_until_it_is_mended) {
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig, .name = "Ada"});
    lmb_node_id prop = actor_node(stage, actor, "prop"), hip = actor_node(stage, actor, "hip");
    expect_ok(lmb_node_set_skin(lmb_stage_graph(stage), prop, &(lmb_skin){&hip, NULL, 1}, &error), &error);
    expect_error(lmb_stage_update(stage, 1, &error), &error, LMB_ERROR_ARGUMENT,
                 "actor \"Ada\": part \"prop\": its mesh uses joint 1");
    expect(lmb_stage_time(stage) == 0);
    expect_posed(actor, 0);
    expect_ok(lmb_node_set_skin(lmb_stage_graph(stage), prop, NULL, &error), &error);
    run(stage, 1, 1);
    expect_posed(actor, 1);
}

TEST(each_primitive_is_a_part_and_one_without_bones_ignores_the_skin) {
    lmb_model *cube = new_cube(2);
    lmb_model_primitive primitives[] = {lmb_model_data(cube)->meshes[0].primitives[0], {limb, LMB_NONE}};
    lmb_model_desc desc = *lmb_model_data(rig);
    desc.meshes = &(lmb_model_mesh){NULL, primitives, 2};
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = model});
    run(stage, 1, 1);
    const lmb_vertices *rigid = lmb_actor_vertices(stage, actor, 0), *skinned = lmb_actor_vertices(stage, actor, 1);
    expect(lmb_actor_part_count(stage, actor) == 6 && rigid->model_node == skinned->model_node);
    lmb_mat4 world = lmb_node_world(lmb_stage_graph(stage), actor_node(stage, actor, "body"));
    assert_memory_equal(&rigid->transform, &world, sizeof world);
    expect(!rigid->deformed && rigid->mirrored && skinned->deformed && !skinned->mirrored);
    expect_near_vec3(world_vertex(skinned, 0), rig_reference(RIG_BODY, lmb_v3(10, 0, -10), 1), 3e-6);
    lmb_model_unref(model);
    lmb_model_unref(cube);
}

TEST(hidden_parts_are_left_out_and_hidden_nodes_are_not_visible) {
    lmb_actor_id actor =
        add_actor(stage, (lmb_actor_desc){.model = rig, .hide = (const char *[]){"fin"}, .hide_count = 1});
    expect(lmb_actor_part_count(stage, actor) == 2 && lmb_actor_vertices(stage, actor, 1)->model_node == 6);
    expect_ok(lmb_node_set_hidden(lmb_stage_graph(stage), actor_node(stage, actor, "armature"), true, &error), &error);
    run(stage, 1, 0);
    expect(!lmb_actor_vertices(stage, actor, 1)->visible && lmb_bounds_is_empty(lmb_actor_bounds(stage, actor)));
}

TEST(a_pose_too_large_for_floats_is_hidden_with_one_warning_a_part) {
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig});
    lmb_node_id root = lmb_actor_root(stage, actor);
    set_transform(stage, root, ORIGIN, UPRIGHT, lmb_v3(3e38f, 3e38f, 3e38f));
    run(stage, 4, 0.25);
    expect(lmb_bounds_is_empty(lmb_actor_bounds(stage, actor)) && watched.warning_count == RIG_PARTS);
    set_transform(stage, root, ORIGIN, UPRIGHT, lmb_v3(1, 1, 1));
    run(stage, 1, 0);
    expect_posed(actor, 1);
}

TEST(a_removed_actor_leaves_nothing_and_its_id_reads_as_nothing) {
    lmb_actor_id gone = add_actor(stage, (lmb_actor_desc){.model = rig});
    lmb_graph *graph = lmb_stage_graph(stage);
    expect_ok(lmb_node_set_parent(graph, actor_node(stage, gone, "knee"), (lmb_node_id){0}, &error), &error);
    expect(!lmb_actor_vertices(stage, gone, -1) && !lmb_actor_vertices(stage, gone, RIG_PARTS));
    lmb_stage_remove(stage, gone);
    expect(!lmb_node_first_child(graph, (lmb_node_id){0}).generation);
    lmb_actor_id next = add_actor(stage, (lmb_actor_desc){.model = rig});
    lmb_stage_remove(stage, gone);
    expect(!lmb_actor_part_count(stage, gone) && !*lmb_actor_name(stage, gone) && !lmb_actor_model(stage, gone));
    expect(lmb_stage_next_actor(stage, (lmb_actor_id){0}).generation == next.generation);
    expect(!lmb_stage_next_actor(stage, next).generation);
    assert_string_equal(lmb_actor_name(stage, next), "rig");
}

static void edit_at_random(uint64_t *seed, lmb_node_id node, lmb_node_id other) {
    lmb_graph *graph = lmb_stage_graph(stage);
    lmb_transform transform = {random_vec3(seed, -9, 9), UPRIGHT, {-1, 0, 2}};
    switch (random_below(seed, 7)) {
    case 0: lmb_graph_remove(graph, node); break;
    case 1: lmb_node_set_parent(graph, node, other, NULL); break;
    case 2: lmb_node_set_transform(graph, node, &transform, NULL); break;
    case 3: lmb_node_set_weights(graph, node, (float[]){1, 2, 3}, random_below(seed, 4), NULL); break;
    case 4: lmb_node_set_skin(graph, node, &(lmb_skin){(lmb_node_id[]){node, other, node}, NULL, 3}, NULL); break;
    case 5: lmb_node_set_skin(graph, node, NULL, NULL); break;
    default: lmb_node_set_material(graph, node, NULL, NULL);
    }
}

static void expect_readable(lmb_actor_id actor) {
    for (int p = 0; p < lmb_actor_part_count(stage, actor); p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, actor, p);
        expect(part->material->color.w == 1 && isfinite(lmb_v3_length(world_vertex(part, part->count - 1))));
    }
}

TEST(no_edit_to_an_actors_nodes_spoils_its_parts) {
    const char *names[] = {"rig", "armature", "hip", "knee", "tail", "body", "fin", "prop"};
    lmb_soft_desc cloth = {.kind = LMB_SOFT_CLOTH,
                           .parts = names + 6,
                           .part_count = 1,
                           .pins = &(lmb_bounds){{-9, -9, -9}, {9, 9, 9}},
                           .pin_count = 1};
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round;
        lmb_actor_id actors[] = {add_actor(stage, (lmb_actor_desc){.model = rig}),
                                 add_actor(stage, (lmb_actor_desc){.model = rig, .soft = cloth})};
        lmb_node_id nodes[16];
        for (int n = 0; n < 16; n++) nodes[n] = actor_node(stage, actors[n / 8], names[n % 8]);
        for (int edit = 0; edit < 30; edit++) {
            lmb_node_id node = nodes[random_below(&seed, 16)], other = nodes[random_below(&seed, 16)];
            edit_at_random(&seed, node, other);
            if (edit == 20) lmb_stage_remove(stage, actors[round % 2]);
            for (int a = 0; a < 2; a++) expect_readable(actors[a]);
            run(stage, 1, 0.01);
            const lmb_vertices *prop = lmb_actor_vertices(stage, actors[1 - round % 2], RIG_PROP);
            expect(prop->visible == lmb_node_exists(lmb_stage_graph(stage), prop->node));
        }
        lmb_stage_remove(stage, actors[1 - round % 2]);
        expect(!lmb_node_first_child(lmb_stage_graph(stage), (lmb_node_id){0}).generation);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(two_skins_and_a_prop_under_a_turned_and_scaled_parent_follow_the_clip, start,
                                        finish),
        cmocka_unit_test_setup_teardown(a_clip_wraps_at_its_duration_and_one_of_no_length_holds, start, finish),
        cmocka_unit_test_setup_teardown(an_actor_is_scaled_turned_and_moved_once, start, finish),
        cmocka_unit_test_setup_teardown(skinned_vertices_keep_their_precision_far_from_the_origin, start, finish),
        cmocka_unit_test_setup_teardown(a_mirrored_root_mirrors_every_part_and_keeps_bitangents_right, start, finish),
        cmocka_unit_test_setup_teardown(instances_share_the_vertices_that_they_do_not_deform, start, finish),
        cmocka_unit_test_setup_teardown(a_part_is_deformed_only_while_it_has_a_weight, start, finish),
        cmocka_unit_test_setup_teardown(an_edit_to_a_mesh_shows_in_every_actor_at_the_next_update, start, finish),
        cmocka_unit_test_setup_teardown(a_skin_too_short_for_its_mesh_fails_the_update_until_it_is_mended, start,
                                        finish),
        cmocka_unit_test_setup_teardown(each_primitive_is_a_part_and_one_without_bones_ignores_the_skin, start, finish),
        cmocka_unit_test_setup_teardown(hidden_parts_are_left_out_and_hidden_nodes_are_not_visible, start, finish),
        cmocka_unit_test_setup_teardown(a_pose_too_large_for_floats_is_hidden_with_one_warning_a_part, start, finish),
        cmocka_unit_test_setup_teardown(a_removed_actor_leaves_nothing_and_its_id_reads_as_nothing, start, finish),
        cmocka_unit_test_setup_teardown(no_edit_to_an_actors_nodes_spoils_its_parts, start, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
