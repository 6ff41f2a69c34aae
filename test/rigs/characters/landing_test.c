/* Real characters, 1 m across and dropped from a third of that with the default material. */
#include "support/expect.h"
#include "support/files.h"

#include <limber/io.h>

static lmb_error error;

static void expect_lands_on_its_feet(const char *path, double least_squash) {
    lmb_actor_desc desc = {.model = lmb_model_load(shared_model(path), NULL, &error)};
    expect_ok(desc.model, &error);
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    lmb_actor_id actor;
    expect_ok(lmb_stage_add(stage, &desc, &actor, &error), &error);
    lmb_bounds now = lmb_actor_bounds(stage, actor);
    lmb_stage_remove(stage, actor);
    desc.scale = 1 / lmb_bounds_size(now);
    desc.position.y = 1.0f / 3 - now.min.y * desc.scale;
    desc.soft.kind = LMB_SOFT_RIG;
    float height = (now.max.y - now.min.y) * desc.scale, shortest = height;
    expect_ok(lmb_stage_add(stage, &desc, &actor, &error), &error);
    expect_ok(lmb_world_add_collider(lmb_stage_world(stage), &(lmb_collider_desc){0}, NULL, &error), &error);
    for (int frame = 0; frame < 300; frame++) {
        expect_ok(lmb_stage_update(stage, 1.0 / 60, &error), &error);
        now = lmb_actor_bounds(stage, actor);
        expect_between(now.min.y, -0.015, 0.34);
        shortest = fminf(shortest, now.max.y);
    }
    expect_between(shortest / height, 0.7, 1 - least_squash);
    expect_between(now.max.y / height, 0.92, 1);
    expect_near(now.min.y, 0, 0.004);
    lmb_stage_destroy(stage);
    lmb_model_unref(desc.model);
}

TEST(the_fox_squashes_and_stands_up_again) { expect_lands_on_its_feet("gltf/Fox.glb", 0.15); }

TEST(so_do_people_with_props_and_turned_armatures) {
    expect_lands_on_its_feet("gltf/Knight.glb", 0.04);
    expect_lands_on_its_feet("gltf/CesiumMan.glb", 0.1);
    expect_lands_on_its_feet("pod/man/man.pod", 0.1);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fox_squashes_and_stands_up_again),
        cmocka_unit_test(so_do_people_with_props_and_turned_armatures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
