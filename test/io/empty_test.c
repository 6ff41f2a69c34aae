/* Models with nothing in a list. Most of what could go wrong shows only under a sanitizer. */
#include "gltf_file.h"
#include "pod_file.h"

static void expect_plays_and_saves(gltf_file file) {
    loaded in;
    load_with(&in, gltf_save(&file, "empty.glb"), (lmb_load_desc){0}, (lmb_limits){0});
    lmb_actor_id actor;
    lmb_stage *stage = stage_at(in.model, 0.1, &actor);
    assert_int_equal(lmb_actor_part_count(stage, actor), 0);
    uint8_t bytes[8192];
    lmb_error error;
    expect_ok(lmb_stage_save(stage, bytes, sizeof bytes, NULL, &error), &error);
    expect_ok(lmb_stage_restore(stage, bytes, sizeof bytes, &error), &error);
    expect_ok(lmb_model_save(in.model, scratch_path("saved.glb"), NULL, NULL, &error), &error);
    lmb_stage_destroy(stage);
    unload(&in);
    gltf_free(&file);
}

TEST(a_model_with_no_nodes_plays) { expect_plays_and_saves(gltf_start()); }

TEST(a_clip_with_no_channels_plays) {
    gltf_file file = gltf_start();
    gltf_add(&file, "animations", "{}");
    expect_plays_and_saves(file);
}

TEST(spring_colliders_with_no_springs_play) {
    gltf_file file = gltf_start();
    gltf_add(&file, "nodes", "{}");
    gltf_set(&file, "extensions.VRMC_springBone.colliders", "[{'node': 0, 'shape': {'sphere': {'radius': 1}}}]");
    expect_plays_and_saves(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_model_with_no_nodes_plays),
                                       cmocka_unit_test(a_clip_with_no_channels_plays),
                                       cmocka_unit_test(spring_colliders_with_no_springs_play)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
