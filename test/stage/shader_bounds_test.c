/* The bounds of a shader actor, against the vertices of an ordinary one in the same pose. */
#include "cast.h"
#include "support/random.h"

enum { VERTICES = 12, JOINTS = 5, INFLUENCES = 4, TARGETS = 2, MAPPED = 7 };

static lmb_mesh *random_mesh(uint64_t *seed) {
    lmb_vec3 positions[VERTICES], values[TARGETS][VERTICES], center = random_vec3(seed, -3, 3);
    float weights[VERTICES][INFLUENCES], joints[VERTICES][INFLUENCES];
    uint32_t map[VERTICES], used = 1 + random_below(seed, JOINTS);
    /* In a mesh that is nearly a point, the boxes have no slack to hide a fault in. */
    float size = random_below(seed, 2) ? 1 : 0.001f;
    for (uint32_t v = 0; v < VERTICES; v++) {
        positions[v] = lmb_v3_add(center, random_vec3(seed, -size, size));
        map[v] = random_below(seed, MAPPED);
        for (int t = 0; t < TARGETS; t++) values[t][v] = random_vec3(seed, -size, size);
        for (int i = 0; i < INFLUENCES; i++) {
            weights[v][i] = lmb_max(random_between(seed, -1, 2), 0);
            joints[v][i] = (float)random_below(seed, used);
        }
    }
    lmb_morph_target targets[TARGETS] = {0};
    for (int t = 0; t < TARGETS; t++) {
        targets[t].positions.data = values[t];
        targets[t].absolute = random_below(seed, 2);
        targets[t].position_scale = random_vec3(seed, -2, 2);
        targets[t].position_offset = random_vec3(seed, -1, 1);
        static const uint32_t some[] = {1, 4, 6};
        if (random_below(seed, 2)) targets[t].sparse_indices = some, targets[t].sparse_count = 3;
    }
    lmb_mesh_desc desc = {
        .vertex_count = VERTICES,
        .attributes =
            {[LMB_POSITION].data = positions, [LMB_BONE_WEIGHTS].data = weights, [LMB_BONE_INDICES].data = joints},
        .separate = true,
        .morphs = {targets, TARGETS, random_below(seed, 2) ? map : NULL, MAPPED}};
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

static void pose_at_random(lmb_stage *stage, lmb_actor_id actor, uint64_t seed) {
    lmb_graph *graph = lmb_stage_graph(stage);
    lmb_node_id node = lmb_actor_vertices(stage, actor, 0)->node, joints[JOINTS];
    bool rigid = random_below(&seed, 2);
    for (int j = 0; j < JOINTS; j++) {
        lmb_node_desc joint = {.position = random_vec3(&seed, -1, 1)};
        joint.rotation = random_rotation(&seed);
        if (!rigid) joint.scale = random_vec3(&seed, -1, 2);
        expect_ok(lmb_graph_add(graph, &joint, &joints[j], &error), &error);
    }
    lmb_skin skin = {joints, NULL, random_below(&seed, 4) ? JOINTS : 0};
    float weights[TARGETS];
    for (int t = 0; t < TARGETS; t++) weights[t] = random_below(&seed, 2) ? random_between(&seed, -1.5f, 1.5f) : 0;
    expect_ok(lmb_node_set_skin(graph, node, &skin, &error), &error);
    expect_ok(lmb_node_set_weights(graph, node, weights, TARGETS, &error), &error);
    run(stage, 1, 0);
}

static lmb_vertices posed(const lmb_mesh *mesh, bool dual_quaternions, bool in_shader, uint64_t seed) {
    lmb_model *model = model_of_meshes((lmb_mesh *const *)&mesh, NULL, 1);
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_desc desc = {.model = model, .dual_quaternions = dual_quaternions, .deform_in_shader = in_shader};
    lmb_actor_id actor = add_actor(stage, desc);
    pose_at_random(stage, actor, seed);
    lmb_vertices part = *lmb_actor_vertices(stage, actor, 0);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    return part;
}

static void expect_holds(lmb_bounds outer, lmb_bounds inner) {
    lmb_bounds both = lmb_bounds_union(outer, inner);
    expect_near_vec3(both.min, outer.min, 0);
    expect_near_vec3(both.max, outer.max, 0);
}

TEST(bounds_hold_every_vertex_whatever_the_pose_and_whatever_was_released_or_edited) {
    for (uint64_t trial = 0; trial < 3000; trial++) {
        uint64_t seed = trial, twin_seed = trial;
        lmb_mesh *whole = random_mesh(&twin_seed), *mesh = random_mesh(&seed);
        for (int round = 0; round < 2; round++) {
            if (random_below(&seed, 2)) expect_ok(lmb_mesh_release(mesh, (uint32_t)random_bits(&seed), &error), &error);
            lmb_vec3 moved = random_vec3(&seed, -6, 6);
            if (!random_below(&seed, 3) && lmb_mesh_write(mesh, LMB_POSITION, 1, 1, &moved.x, NULL))
                expect_ok(lmb_mesh_write(whole, LMB_POSITION, 1, 1, &moved.x, &error), &error);
            if (!random_below(&seed, 4) && lmb_mesh_move_origin(mesh, moved, NULL))
                expect_ok(lmb_mesh_move_origin(whole, moved, &error), &error);
        }
        lmb_vertices exact = posed(whole, trial % 2, false, seed), left = posed(mesh, trial % 2, true, seed);
        expect(left.visible && left.mirrored == exact.mirrored);
        expect_holds(left.bounds, exact.bounds);
        lmb_mesh_unref(whole);
        lmb_mesh_unref(mesh);
    }
}

TEST(bounds_follow_an_edit_and_hide_a_pose_that_overflows) {
    lmb_model *rig = new_rig(2);
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id actor = add_actor(stage, (lmb_actor_desc){.model = rig, .deform_in_shader = true});
    const lmb_vertices *body = lmb_actor_vertices(stage, actor, RIG_BODY);
    expect_between(lmb_bounds_size(body->bounds), 0.5, 2);
    expect_ok(lmb_node_write(lmb_stage_graph(stage), body->node, LMB_POSITION, 0, 1, (float[]){0, 0, 900}, &error),
              &error);
    run(stage, 1, 0);
    expect_between(lmb_bounds_size(body->bounds), 5, 12);
    const char *const chain[] = {"hip", "knee"};
    for (int i = 0; i < 2; i++)
        set_transform(stage, actor_node(stage, actor, chain[i]), lmb_v3(0, 0, 0), (lmb_quat){0, 0, 0, 1},
                      lmb_v3(1e30f, 1e30f, 1e30f));
    run(stage, 1, 0);
    expect(!body->visible);
    lmb_stage_destroy(stage);
    lmb_model_unref(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_hold_every_vertex_whatever_the_pose_and_whatever_was_released_or_edited),
        cmocka_unit_test(bounds_follow_an_edit_and_hide_a_pose_that_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
