/* Default flesh on real characters, beside a twin that has none. Each is scaled to be 1 m across. */
#include "support/expect.h"
#include "support/files.h"

#include <limber/io.h>

typedef struct twins {
    lmb_stage *stage;
    lmb_actor_id plain, fleshy;
} twins;

static float size_of(const lmb_stage *stage, lmb_actor_id id) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (int p = 0; p < lmb_actor_part_count(stage, id); p++) {
        lmb_vertices part = *lmb_actor_vertices(stage, id, p);
        bounds = lmb_bounds_union(bounds, lmb_bounds_transform(part.bounds, &part.transform));
    }
    return lmb_bounds_size(bounds);
}

static twins add_twins(const char *file, const char *clip) {
    lmb_error error;
    twins pair = {.stage = lmb_stage_create(NULL, &error)};
    lmb_model *model = lmb_model_load(shared_model(file), NULL, &error);
    expect_ok(pair.stage && model, &error);
    lmb_actor_desc desc = {.model = model, .clip = clip};
    expect_ok(lmb_stage_add(pair.stage, &desc, &pair.plain, &error), &error);
    desc.scale = 1 / size_of(pair.stage, pair.plain);
    lmb_stage_remove(pair.stage, pair.plain);
    expect_ok(lmb_stage_add(pair.stage, &desc, &pair.plain, &error), &error);
    desc.soft.kind = LMB_SOFT_FLESH;
    expect_ok(lmb_stage_add(pair.stage, &desc, &pair.fleshy, &error), &error);
    lmb_model_unref(model);
    return pair;
}

static float largest_offset(const twins *pair) {
    float largest = 0;
    for (int p = 0; p < lmb_actor_part_count(pair->stage, pair->plain); p++) {
        lmb_vertices plain = *lmb_actor_vertices(pair->stage, pair->plain, p);
        lmb_vertices fleshy = *lmb_actor_vertices(pair->stage, pair->fleshy, p);
        for (uint32_t v = 0; v < plain.count; v++) {
            float offset = lmb_v3_length(lmb_v3_sub(lmb_mat4_point(&fleshy.transform, fleshy.positions[v]),
                                                    lmb_mat4_point(&plain.transform, plain.positions[v])));
            expect(isfinite(offset));
            largest = lmb_max(largest, offset);
        }
    }
    return largest;
}

static void play(const char *file, const char *clip, double least) {
    lmb_error error;
    twins pair = add_twins(file, clip);
    float running = 0;
    for (int frame = 0; frame < 100; frame++) {
        expect_ok(lmb_stage_update(pair.stage, 1.0 / 50, &error), &error);
        running = lmb_max(running, largest_offset(&pair));
    }
    print_message("%s, %s: %.2f%%\n", file, clip ? clip : "first clip", 100 * running);
    expect_between(running, least, 0.1);
    expect_ok(lmb_actor_set_clip(pair.stage, pair.plain, "none", &error), &error);
    expect_ok(lmb_actor_set_clip(pair.stage, pair.fleshy, "none", &error), &error);
    for (int frame = 0; frame < 45; frame++) {
        expect_ok(lmb_stage_update(pair.stage, 1.0 / 30, &error), &error);
        expect_between(largest_offset(&pair), 0, 0.1);
    }
    expect_between(largest_offset(&pair), 0, 0.001);
    lmb_stage_destroy(pair.stage);
}

TEST(a_running_character_jiggles_keeps_its_shape_and_settles) {
    play("gltf/Fox.glb", "Run", 0.005);
    play("gltf/CesiumMan.glb", NULL, 0.005);
    play("gltf/Knight.glb", "Running_A", 0.005);
    play("pod/man/man.pod", NULL, 0.005);
}

TEST(other_skins_and_clips_keep_their_shape_and_settle) {
    static const char *const cases[][2] = {{"gltf/Fox.glb", "Survey"},
                                           {"gltf/Fox.glb", "Walk"},
                                           {"gltf/Knight.glb", "Jump_Full_Long"},
                                           {"gltf/Knight.glb", "2H_Melee_Attack_Spin"},
                                           {"gltf/Knight.glb", "Death_A"},
                                           {"gltf/RiggedFigure.glb"},
                                           {"gltf/RiggedSimple.glb"},
                                           {"gltf/SimpleSkin-Embedded.gltf"},
                                           {"gltf/RobotExpressive.glb", "Running"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) play(cases[i][0], cases[i][1], 1e-5);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_running_character_jiggles_keeps_its_shape_and_settles),
        cmocka_unit_test(other_skins_and_clips_keep_their_shape_and_settle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
