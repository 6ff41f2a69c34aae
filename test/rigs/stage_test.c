/* A rig on the stage. */
#include "support/watch.h"
#include "worm.h"

enum { BODY, HAT, SEGMENTS = 4, VERTICES = 24 * SEGMENTS };

typedef struct scene {
    worm_skin skin;
    lmb_model *model;
    lmb_stage *stage;
    lmb_actor_id actor;
} scene;

static scene open_scene(const lmb_context *context, lmb_actor_desc desc) {
    scene s = {0};
    desc.model = s.model = worm_model(SEGMENTS, &s.skin);
    desc.soft.kind = LMB_SOFT_RIG;
    expect_ok(s.stage = lmb_stage_create(&(lmb_stage_desc){.context = context}, &error), &error);
    expect_ok(lmb_world_add_collider(lmb_stage_world(s.stage), &(lmb_collider_desc){0}, NULL, &error), &error);
    expect_ok(lmb_stage_add(s.stage, &desc, &s.actor, &error), &error);
    return s;
}

static void close_scene(scene *s) {
    lmb_stage_destroy(s->stage);
    lmb_model_unref(s->model);
    worm_skin_free(&s->skin);
}

static void play(scene *s, int frames, double seconds) {
    for (int i = 0; i < frames; i++) expect_ok(lmb_stage_update(s->stage, seconds, &error), &error);
}

static void read_body(const scene *s, lmb_vec3 out[VERTICES]) {
    lmb_vertex_streams streams = {.positions = &out->x};
    expect_ok(lmb_actor_read_vertices(s->stage, s->actor, BODY, &streams, VERTICES, &error), &error);
    for (int v = 0; v < VERTICES; v++)
        out[v] = lmb_mat4_point(&lmb_actor_vertices(s->stage, s->actor, BODY)->transform, out[v]);
}

static lmb_node_id node_named(const scene *s, const char *name) {
    return lmb_node_find(lmb_stage_graph(s->stage), (lmb_node_id){0}, name);
}

static lmb_actor_desc leaning(void) {
    return (lmb_actor_desc){.position = {3, 0.2f, 0}, .rotation = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), 0.9f)};
}

TEST(it_starts_where_the_actor_is_placed) {
    lmb_actor_desc desc = leaning();
    desc.scale = 2;
    scene s = open_scene(NULL, desc);
    lmb_vec3 at[VERTICES];
    read_body(&s, at);
    for (int v = 0; v < VERTICES; v++)
        expect_near_vec3(
            at[v], lmb_v3_add_scaled(desc.position, lmb_quat_rotate(desc.rotation, s.skin.rest.positions[v]), 2), 2e-5);
    close_scene(&s);
}

TEST(joints_skin_and_props_topple_together_under_a_turned_and_shrunk_parent) {
    watch watched;
    watch_start(&watched, NULL);
    scene s = open_scene(watched.context, leaning());
    size_t allocations = watched.allocations;
    for (int frame = 0; frame < 400; frame++) {
        play(&s, 1, 0.0123);
        const lmb_vertices *body = lmb_actor_vertices(s.stage, s.actor, BODY);
        expect(body->joint_count == SEGMENTS + 2);
        for (uint32_t j = 0; j < body->joint_count; j++) expect_rigid(&body->joints[j], 1);
        lmb_vec3 hat = lmb_mat4_point(&body->joints[SEGMENTS], lmb_v3(0.875f, GIRTH / 2 + 0.05f, 0));
        expect_near_vec3(lmb_mat4_point(&lmb_actor_vertices(s.stage, s.actor, HAT)->transform, lmb_v3(0, 0, 0)),
                         lmb_mat4_point(&body->transform, hat), 1e-5);
    }
    expect(watched.allocations == allocations && !watched.warning_count);
    lmb_vec3 at[VERTICES];
    read_body(&s, at);
    expect_between(edge_change(&s.skin.rest, at), 0, 1e-3);
    expect_near(lmb_actor_bounds(s.stage, s.actor).min.y, 0, 1e-3);
    expect_near(lmb_actor_bounds(s.stage, s.actor).max.y, GIRTH + 0.1, 3e-3);
    close_scene(&s);
    watch_finish(&watched);
}

TEST(a_prop_meets_the_floor_too) {
    lmb_actor_desc desc = {.position.y = 0.21f, .rotation = {1, 0, 0, 0}};
    scene s = open_scene(NULL, desc);
    play(&s, 20, STEP);
    const lmb_vertices *hat = lmb_actor_vertices(s.stage, s.actor, HAT);
    expect_near(lmb_bounds_transform(hat->bounds, &hat->transform).min.y, 0, 0.01);
    close_scene(&s);
}

TEST(a_shader_gets_the_same_pose_and_neither_clips_nor_the_root_disturb_it) {
    lmb_actor_desc desc = leaning();
    scene plain = open_scene(NULL, desc);
    desc.deform_in_shader = true;
    scene other = open_scene(NULL, desc);
    expect_ok(lmb_actor_set_clip_time(other.stage, other.actor, 0.4, &error), &error);
    lmb_transform elsewhere = {{-2, 1, 4}, {0.6f, 0, 0.8f, 0}, {1, 1, 1}};
    expect_ok(lmb_node_set_transform(lmb_stage_graph(other.stage), lmb_actor_root(other.stage, other.actor), &elsewhere,
                                     &error),
              &error);
    play(&plain, 30, STEP);
    play(&other, 30, STEP);
    expect(!lmb_actor_vertices(other.stage, other.actor, BODY)->positions);
    lmb_vec3 wanted[VERTICES], at[VERTICES];
    read_body(&plain, wanted);
    read_body(&other, at);
    for (int v = 0; v < VERTICES; v++) expect_near_vec3(at[v], wanted[v], 2e-5);
    close_scene(&plain);
    close_scene(&other);
}

TEST(every_part_gives_the_body_to_poke) {
    scene s = open_scene(NULL, (lmb_actor_desc){.position.y = GIRTH / 2});
    lmb_body_id body = lmb_actor_body(s.stage, s.actor, BODY);
    expect(body.generation && lmb_actor_body(s.stage, s.actor, HAT).index == body.index);
    expect_ok(lmb_body_poke(lmb_stage_world(s.stage), body, lmb_v3(1, GIRTH, 0), 0, lmb_v3(0, 10, 0), &error), &error);
    play(&s, 4, STEP);
    expect_between(lmb_node_world(lmb_stage_graph(s.stage), node_named(&s, "tip")).m[13], GIRTH / 2 + 0.05, 1);
    close_scene(&s);
}

TEST(named_bones_are_the_only_ones_simulated_and_pins_follow_the_root) {
    lmb_soft_desc soft = {.bones = (lmb_soft_bone[]){{"bone1", 0}, {"bone3", 20}},
                          .bone_count = 2,
                          .pins = &(lmb_bounds){{-1, -1, -1}, {0.01f, 1, 1}},
                          .pin_count = 1};
    scene s = open_scene(NULL, (lmb_actor_desc){.position.y = 2, .soft = soft});
    lmb_graph *graph = lmb_stage_graph(s.stage);
    expect(lmb_body_data(lmb_stage_world(s.stage), lmb_actor_body(s.stage, s.actor, BODY)).particle_count == 2 * 4);
    lmb_transform root = lmb_transform_identity();
    for (int frame = 0; frame < 20; frame++) {
        root.position = lmb_v3(0.01f * (float)frame, 2, 0);
        expect_ok(lmb_node_set_transform(graph, lmb_actor_root(s.stage, s.actor), &root, &error), &error);
        play(&s, 1, 0.011);
        lmb_mat4 held = lmb_node_world(graph, node_named(&s, "bone2"));
        expect_near_vec3(lmb_mat4_point(&held, lmb_v3(0, 0, 0)), lmb_v3_add(root.position, lmb_v3(0.25f, 0, 0)), 1e-4);
    }
    expect_between(lmb_node_world(graph, node_named(&s, "tip")).m[13], 1.5, 1.9);
    close_scene(&s);
}

TEST(what_cannot_be_a_rig_is_told_why) {
    scene s = open_scene(NULL, leaning());
    lmb_actor_desc desc = {.model = s.model,
                           .soft = {.kind = LMB_SOFT_RIG, .parts = (const char *[]){"hat"}, .part_count = 1}};
    expect_error(lmb_stage_add(s.stage, &desc, NULL, &error), &error, LMB_ERROR_ARGUMENT,
                 "it has no skin, and a rig needs one for its bones; jelly works");
    const char *names[] = {"leg", "armature"};
    for (int i = 0; i < 2; i++) {
        desc.soft = (lmb_soft_desc){.kind = LMB_SOFT_RIG, .bones = &(lmb_soft_bone){names[i], 0}, .bone_count = 1};
        expect_error(lmb_stage_add(s.stage, &desc, NULL, &error), &error, LMB_ERROR_NOT_FOUND, "bone4");
    }
    close_scene(&s);
}

static bool add_rigged(const lmb_context *context, void *model, lmb_error *failure) {
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = context}, failure);
    bool added =
        stage && lmb_stage_add(stage, &(lmb_actor_desc){.model = model, .soft.kind = LMB_SOFT_RIG}, NULL, failure);
    lmb_stage_destroy(stage);
    return added;
}

TEST(running_out_of_memory_leaks_nothing) {
    scene s = open_scene(NULL, leaning());
    expect_survives_each_refusal(add_rigged, s.model);
    close_scene(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_starts_where_the_actor_is_placed),
        cmocka_unit_test(joints_skin_and_props_topple_together_under_a_turned_and_shrunk_parent),
        cmocka_unit_test(a_prop_meets_the_floor_too),
        cmocka_unit_test(a_shader_gets_the_same_pose_and_neither_clips_nor_the_root_disturb_it),
        cmocka_unit_test(every_part_gives_the_body_to_poke),
        cmocka_unit_test(named_bones_are_the_only_ones_simulated_and_pins_follow_the_root),
        cmocka_unit_test(what_cannot_be_a_rig_is_told_why),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
