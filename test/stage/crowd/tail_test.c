#include "support/expect.h"
#include "support/files.h"

#include <limber/io.h>

/* How steeply the tail's last bone points up. */
static float pitch_of(const lmb_stage *stage, lmb_actor_id fox) {
    const lmb_graph *graph = lmb_stage_graph(stage);
    lmb_mat4 world = lmb_node_world(graph, lmb_node_find(graph, lmb_actor_root(stage, fox), "b_Tail03_014"));
    return lmb_v3_unit(lmb_mat4_direction(&world, lmb_v3(1, 0, 0))).y;
}

enum { SAMPLES = 64, CYCLES = 5 };

TEST(a_running_foxs_spring_tail_lags_its_clip) {
    lmb_error error;
    lmb_model *fox = lmb_model_load(shared_model("gltf/Fox.glb"), &(lmb_load_desc){.skip_pixels = true}, &error);
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(fox && stage, &error);
    lmb_actor_id foxes[2];
    for (uint32_t f = 0; f < 2; f++) {
        lmb_actor_desc desc = {fox, .clip = "Run", .scale = 0.01f,
                               .springs = {&(lmb_bone_chain){.bone = "b_Tail01_012"}, .chain_count = f}};
        expect_ok(lmb_stage_add(stage, &desc, &foxes[f], &error), &error);
    }
    double cycle = lmb_clip_data(lmb_actor_clip(stage, foxes[0]))->duration, sines[2] = {0}, cosines[2] = {0};
    for (int i = 0; i < CYCLES * SAMPLES; i++) {
        expect_ok(lmb_stage_update(stage, cycle / SAMPLES, &error), &error);
        for (int f = 0; i >= (CYCLES - 1) * SAMPLES && f < 2; f++) {
            sines[f] += pitch_of(stage, foxes[f]) * sin(2 * LMB_PI * i / SAMPLES);
            cosines[f] += pitch_of(stage, foxes[f]) * cos(2 * LMB_PI * i / SAMPLES);
        }
    }
    /* A damped spring driven below its own frequency follows late, by under a quarter cycle, and swings wider. */
    double lag = remainder(atan2(sines[1], cosines[1]) - atan2(sines[0], cosines[0]), 2 * LMB_PI);
    expect_between(lag, 0.05, LMB_PI / 2);
    expect_between(hypot(sines[1], cosines[1]) / hypot(sines[0], cosines[0]), 1, 3);
    lmb_stage_destroy(stage);
    lmb_model_unref(fox);
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_running_foxs_spring_tail_lags_its_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
