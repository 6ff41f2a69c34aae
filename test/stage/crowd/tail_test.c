#include "support/expect.h"
#include "support/files.h"

#include <limber/io.h>

/* Of the tail's last joint. */
static float height_of(const lmb_stage *stage, lmb_actor_id fox) {
    const lmb_graph *graph = lmb_stage_graph(stage);
    lmb_mat4 world = lmb_node_world(graph, lmb_node_find(graph, lmb_actor_root(stage, fox), "b_Tail03_014"));
    return world.m[13];
}

enum { SAMPLES = 64, CYCLES = 5, FOXES = 3 };

TEST(a_running_foxs_spring_tail_lags_its_clip) {
    lmb_error error;
    lmb_model *fox = lmb_model_load(shared_model("gltf/Fox.glb"), &(lmb_load_desc){.skip_pixels = true}, &error);
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(fox && stage, &error);
    lmb_actor_id foxes[FOXES];
    for (uint32_t f = 0; f < FOXES; f++) {
        lmb_bone_chain tail = {"b_Tail01_012", {.frequency = f == 2 ? 1 : 0}};
        lmb_actor_desc desc = {fox, .clip = "Run", .scale = 0.01f, .springs = {&tail, .chain_count = f > 0}};
        expect_ok(lmb_stage_add(stage, &desc, &foxes[f], &error), &error);
    }
    double cycle = lmb_clip_data(lmb_actor_clip(stage, foxes[0]))->duration, sines[FOXES] = {0}, cosines[FOXES] = {0};
    for (int i = 0; i < CYCLES * SAMPLES; i++) {
        expect_ok(lmb_stage_update(stage, cycle / SAMPLES, &error), &error);
        for (int f = 0; i >= (CYCLES - 1) * SAMPLES && f < FOXES; f++) {
            sines[f] += height_of(stage, foxes[f]) * sin(2 * LMB_PI * i / SAMPLES);
            cosines[f] += height_of(stage, foxes[f]) * cos(2 * LMB_PI * i / SAMPLES);
        }
    }
    /* A damped spring driven below its own frequency swings wider and follows late, by under a quarter cycle. At this
     * clip's 0.86 Hz, a lone one is 0.45 radians late if it has the default 1.4 Hz, and 1.0 if it has 1 Hz. */
    for (int f = 1; f < FOXES; f++) {
        double lag = remainder(atan2(sines[f], cosines[f]) - atan2(sines[0], cosines[0]), 2 * LMB_PI);
        expect_between(lag, f == 1 ? 0.1 : 0.2, LMB_PI / 2);
        expect_between(hypot(sines[f], cosines[f]) / hypot(sines[0], cosines[0]), 1, 3);
    }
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
