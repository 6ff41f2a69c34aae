#include "cast.h"

/* A point at x = 1 on one bone, whose scale is 3 at rest and 2 in the clip. */
static lmb_model *new_swollen_point(void) {
    static const float time = 0, doubled[] = {2, 2, 2}, x_axis[] = {1, 0, 0, 0}, zeros[4];
    lmb_mesh_desc point = {.vertex_count = 1, .topology = LMB_POINTS};
    point.attributes[LMB_POSITION].data = point.attributes[LMB_BONE_WEIGHTS].data = x_axis;
    point.attributes[LMB_BONE_INDICES].data = zeros;
    lmb_mesh *mesh = lmb_mesh_create(&point, &error);
    lmb_track track = {.channel = LMB_CHANNEL_SCALE, .key_count = 1, .times = &time, .values = doubled};
    const lmb_clip *clip = lmb_clip_create(&(lmb_clip_desc){.tracks = &track, .track_count = 1}, &error);
    expect_ok(mesh && clip, &error);
    lmb_model_node nodes[] = {lmb_model_node_default(), lmb_model_node_default()};
    nodes[0].transform.scale = lmb_v3(3, 3, 3);
    nodes[1].mesh = nodes[1].skin = 0;
    lmb_model_mesh drawn = {.primitives = &(lmb_model_primitive){mesh, LMB_NONE}, .primitive_count = 1};
    lmb_model_skin skin = {.joints = (const uint32_t[]){0}, .joint_count = 1};
    lmb_model_desc desc = {.nodes = nodes, .node_count = 2, .meshes = &drawn, .skins = &skin, .clips = &clip};
    desc.mesh_count = desc.skin_count = desc.clip_count = 1;
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    lmb_mesh_unref(mesh);
    lmb_clip_unref(clip);
    return model;
}

static float point_x(lmb_stage *stage, lmb_actor_id actor) {
    run(stage, 1, 0);
    return world_vertex(lmb_actor_vertices(stage, actor, 0), 0).x;
}

TEST(a_rigid_actor_stays_rigid_through_a_change_of_clip) {
    lmb_model *model = new_swollen_point();
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id rigid = add_actor(stage, (lmb_actor_desc){.model = model, .scale = 10});
    lmb_actor_id plain = add_actor(stage, (lmb_actor_desc){.model = model, .scale = 10});
    expect_ok(lmb_node_ensure_rigid_skeleton(lmb_stage_graph(stage), lmb_actor_root(stage, rigid), &error), &error);
    expect_near(point_x(stage, rigid), 10, 0);
    expect_near(point_x(stage, plain), 20, 0);
    expect_ok(lmb_actor_set_clip(stage, rigid, "none", &error), &error);
    expect_ok(lmb_actor_set_clip(stage, plain, "none", &error), &error);
    expect_near(point_x(stage, rigid), 10, 0);
    expect_near(point_x(stage, plain), 30, 0);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

TEST(the_skin_of_a_removed_bone_goes_with_the_first_that_is_left) {
    lmb_model *rig = new_rig(2);
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig, .position.x = 30});
    const lmb_vertices *body = lmb_actor_vertices(stage, actor, RIG_BODY);
    lmb_graph *graph = lmb_stage_graph(stage);
    lmb_skin skin = lmb_node_skin(graph, body->node);
    expect(skin.joint_count == 2);
    lmb_graph_remove(graph, skin.joints[1]);
    run(stage, 1, 0.5);
    expect(body->visible);
    assert_memory_equal(&body->joints[1], &body->joints[0], sizeof(lmb_mat4));
    lmb_stage_destroy(stage);
    lmb_model_unref(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rigid_actor_stays_rigid_through_a_change_of_clip),
        cmocka_unit_test(the_skin_of_a_removed_bone_goes_with_the_first_that_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
