#include "support/expect.h"
#include "support/files.h"

#include <limber/io.h>

static lmb_vec3 world_vertex(const lmb_vertices *part, uint32_t v) {
    return lmb_mat4_point(&part->transform, part->positions[v]);
}

/* His skeleton hangs beneath two turned nodes, and its own up is z. He walks on the spot, bobbing a few centimetres. */
TEST(cesium_mans_bob_moves_his_root_straight_up_and_leaves_his_vertices_where_they_were) {
    lmb_error error;
    lmb_model *man = lmb_model_load(shared_model("gltf/CesiumMan.glb"), &(lmb_load_desc){.skip_pixels = true}, &error);
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(man && stage, &error);
    static const uint32_t parts[] = {0, LMB_ROOT_HEIGHT, LMB_ROOT_TRAVEL | LMB_ROOT_HEIGHT | LMB_ROOT_TURN};
    lmb_actor_id men[3];
    for (int m = 0; m < 3; m++)
        expect_ok(lmb_stage_add(stage, &(lmb_actor_desc){.model = man}, &men[m], &error) &&
                      lmb_actor_set_root_motion(stage, men[m], "Skeleton_torso_joint_1", parts[m], &error),
                  &error);
    float bob = 0;
    for (int frame = 0; frame < 19; frame++) {
        expect_ok(lmb_stage_update(stage, 0.1, &error), &error);
        lmb_vec3 root = lmb_node_transform(lmb_stage_graph(stage), lmb_actor_root(stage, men[1])).position;
        expect(root.x == 0 && root.z == 0);
        bob = lmb_max(bob, fabsf(root.y));
        const lmb_vertices *plain = lmb_actor_vertices(stage, men[0], 0);
        for (int m = 1; m < 3; m++)
            for (uint32_t v = 0; v < plain->count; v += 7)
                expect_near_vec3(world_vertex(lmb_actor_vertices(stage, men[m], 0), v), world_vertex(plain, v), 1e-5);
    }
    expect_between(bob, 0.02, 0.15);
    lmb_stage_destroy(stage);
    lmb_model_unref(man);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cesium_mans_bob_moves_his_root_straight_up_and_leaves_his_vertices_where_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
