#include "baking.h"
#include "support/watch.h"

#include <stdlib.h>

static uint64_t hash_bakes(const lmb_context *context) {
    lmb_model *sheet = sheet_model(context, 6), *tailed = tailed_model(context, 1, 4, 1), *box = box_model(context, 2);
    lmb_actor_desc actors[] = {
        flag_actor(sheet), tailed_actor(tailed), {box, .position.x = 3, .soft = {LMB_SOFT_JELLY, .cell_size = 0.3f}}};
    lmb_bake_desc desc = {
        .stage = {context, .world.wind.z = 9}, .actors = actors, .actor_count = 3, .seconds = 0.2, .bone_count = 6};
    uint64_t hash = 0;
    for (desc.form = LMB_BAKE_BONES; desc.form <= LMB_BAKE_MORPHS; desc.form++) {
        lmb_bake_result *result = bake(&desc);
        expect(result->added_bones + result->added_targets > 2);
        lmb_stage *stage = playing_stage(result->model, NULL);
        advance(stage, 9);
        pose played = pose_of(stage, 1);
        hash = hash_bytes(hash, played.points, played.count * sizeof *played.points);
        hash = hash_bytes(hash, &result->mean_error, sizeof result->mean_error);
        free(played.points);
        lmb_stage_destroy(stage);
        lmb_bake_result_destroy(result);
    }
    for (int a = 0; a < 3; a++) lmb_model_unref(actors[a].model);
    return hash;
}

TEST(a_bake_gives_the_same_bits_on_any_threads_and_instruction_set) { expect_same_bits_everywhere(hash_bakes); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_bake_gives_the_same_bits_on_any_threads_and_instruction_set)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
