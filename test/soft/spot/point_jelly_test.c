#include "support/expect.h"
#include "support/files.h"

#include <limber/io.h>

static lmb_bounds drawn_bounds(const lmb_vertices *part) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t v = 0; v < part->count; v++)
        bounds = lmb_bounds_with_point(bounds, lmb_mat4_point(&part->transform, part->positions[v]));
    return bounds;
}

/* She is 1.69 m tall, and her feet are 0.74 m below her origin. On her nose she would be 1.27 m tall. */
TEST(spot_is_too_fine_for_all_pairs_and_lands_on_her_feet_with_edges) {
    lmb_error error;
    lmb_model *spot = lmb_model_load(shared_model("obj/spot/spot_triangulated.obj"), NULL, &error);
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(spot && stage, &error);
    expect(lmb_world_add_collider(lmb_stage_world(stage), &(lmb_collider_desc){0}, NULL, NULL));
    lmb_actor_desc desc = {
        .model = spot, .position.y = 1.3f, .soft = {.kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_PAIRS}};
    lmb_actor_id cow;
    expect_error(lmb_stage_add(stage, &desc, &cow, &error), &error, LMB_ERROR_LIMIT, "2930 distinct positions");
    desc.soft.structure = LMB_JELLY_EDGES;
    expect_ok(lmb_stage_add(stage, &desc, &cow, &error), &error);
    float lowest_top = INFINITY;
    lmb_bounds now;
    for (int frame = 0; frame < 40; frame++) {
        expect_ok(lmb_stage_update(stage, 0.05, &error), &error);
        now = drawn_bounds(lmb_actor_vertices(stage, cow, 0));
        lowest_top = lmb_min(lowest_top, now.max.y);
    }
    expect_near(now.min.y, 0, 1e-3);
    expect_between(now.max.y, 1.6, 1.69);
    expect_between(lowest_top, 1.4, now.max.y - 0.02);
    lmb_stage_destroy(stage);
    lmb_model_unref(spot);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spot_is_too_fine_for_all_pairs_and_lands_on_her_feet_with_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
