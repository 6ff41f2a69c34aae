#include "support/watch.h"
#include "worm.h"

static uint64_t hash_falling_rigs(const lmb_context *context) {
    worm_skin skin;
    lmb_model *model = worm_model(7, &skin);
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = context}, &error);
    expect_ok(stage, &error);
    lmb_collider_desc colliders[] = {{0}, {.shape = LMB_COLLIDER_SPHERE, .position.x = 0.5f, .radius = 0.3f}};
    for (int c = 0; c < 2; c++)
        expect_ok(lmb_world_add_collider(lmb_stage_world(stage), &colliders[c], NULL, &error), &error);
    lmb_actor_id actors[5];
    for (int a = 0; a < 5; a++) {
        lmb_actor_desc desc = {
            .model = model, .position.y = 0.5f, .rotation = {0.1f, 0, 0.1f * (float)a, 1}, .soft.kind = LMB_SOFT_RIG};
        desc.soft.filter.group = 1; /* They start in one place. */
        expect_ok(lmb_stage_add(stage, &desc, &actors[a], &error), &error);
    }
    for (int frame = 0; frame < 40; frame++) expect_ok(lmb_stage_update(stage, 0.02, &error), &error);
    uint64_t hash = lmb_world_hash(lmb_stage_world(stage));
    for (int a = 0; a < 5; a++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, actors[a], 0);
        hash = hash_bytes(hash, part->positions, part->count * sizeof *part->positions);
        expect_between(lmb_actor_bounds(stage, actors[a]).min.y, -0.01, 0.35);
    }
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    worm_skin_free(&skin);
    return hash;
}

TEST(rigs_have_the_same_bits_on_any_threads_and_instruction_set) { expect_same_bits_everywhere(hash_falling_rigs); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rigs_have_the_same_bits_on_any_threads_and_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
