#include "support/watch.h"
#include "wearer.h"

static lmb_model *small, *large;

static uint64_t play(lmb_stage *stage, int frames) {
    uint64_t before = hash_actors(stage);
    run(stage, frames, 0.021);
    uint64_t after = hash_actors(stage);
    expect(after != before);
    lmb_stage_destroy(stage);
    return after;
}

/* Enough actors and nodes that clips, the graph and parts are all split among threads. */
static uint64_t play_crowd(const lmb_context *context) {
    const char *fin = "fin";
    lmb_stage *stage = new_stage_with_floor(context, 2);
    for (int i = 0; i < 150; i++) {
        lmb_actor_desc desc = {small, .position.x = (float)i * 3, .rotation = {0, (float)i, 0, 20}};
        if (i % 50 < 3)
            desc.soft =
                (lmb_soft_desc){.kind = LMB_SOFT_JELLY + i % 50, .parts = &fin, .part_count = 1, .cell_size = 0.3f};
        lmb_actor_id id = add_actor(stage, desc);
        if (i % 3) expect_ok(lmb_actor_fade_to(stage, id, "kneel", 0.001 * i, &error), &error);
        if (i % 2) expect_ok(lmb_actor_set_root_motion(stage, id, "knee", LMB_ROOT_TURN, &error), &error);
    }
    return play(stage, 5);
}

static uint64_t play_giant(const lmb_context *context) {
    lmb_stage *stage = new_stage(context);
    add_actor(stage, (lmb_actor_desc){large, .hide = (const char *[]){"fin", "prop"}, .hide_count = 2});
    return play(stage, 1);
}

static uint64_t play_tails_pokes_and_water(const lmb_context *context) {
    lmb_stage *stage = new_stage_with_floor(context, -0.02f);
    lmb_waves sea = lmb_waves_sea(100);
    lmb_actor_id last = {0};
    for (int i = 0; i < 40; i++) {
        lmb_actor_id id =
            add_actor(stage, (lmb_actor_desc){large, .clip = i % 2 ? "dash" : "wag", .position.x = (float)i});
        if (i % 4 == 1) expect_ok(lmb_actor_set_root_motion(stage, id, "base", LMB_ROOT_TRAVEL, &error), &error);
        if (i % 4 == 2)
            expect_ok(lmb_node_set_parent(lmb_stage_graph(stage), lmb_actor_root(stage, id),
                                          actor_node(stage, last, "tip"), &error),
                      &error);
        last = id;
    }
    for (int i = 0; i < 4; i++) {
        lmb_soft_desc poked = {.kind = LMB_SOFT_POKE, .pokes = &(lmb_poke_desc){.time = 0.02 * i}, .poke_count = 1};
        add_actor(stage, (lmb_actor_desc){small, .soft = poked});
        add_actor(stage, (lmb_actor_desc){small, .waves = &sea});
    }
    return play(stage, 12);
}

TEST(springs_pokes_and_water_are_the_same_bits_everywhere) {
    small = new_rig(2);
    large = new_tail(true);
    expect_same_bits_everywhere(play_tails_pokes_and_water);
    lmb_model_unref(small);
    lmb_model_unref(large);
}

TEST(a_crowd_is_the_same_bits_for_any_threads_and_instruction_set) {
    small = new_rig(2);
    expect_same_bits_everywhere(play_crowd);
    lmb_model_unref(small);
}

TEST(a_part_large_enough_to_be_split_is_the_same_bits_everywhere) {
    large = new_rig(74);
    expect_same_bits_everywhere(play_giant);
    lmb_model_unref(large);
}

static uint64_t splash(const lmb_context *context) {
    lmb_model *model = new_cube(1);
    lmb_stage *stage = new_stage_with_floor(context, -0.7f);
    lmb_actor_id actor =
        add_actor(stage, (lmb_actor_desc){.model = model, .soft = {.kind = LMB_SOFT_FLUID, .droplet_count = 150}});
    run(stage, 5, 0.11);
    expect(lmb_actor_bounds(stage, actor).max.x > 0.6f);
    uint64_t hash = hash_actors(stage);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    return hash;
}

TEST(a_splashing_fluid_is_the_same_bits_everywhere) { expect_same_bits_everywhere(splash); }

static uint64_t play_wearers(const lmb_context *context) {
    lmb_stage *stage = new_stage(context);
    for (int i = 0; i < 6; i++) {
        lmb_actor_desc desc = {small, .position.x = (float)i * 2, .soft = FLESH, &CAPE, 1, .travel.z = (float)i};
        desc.soft.cell_size = 0.2f;
        desc.springs = (lmb_actor_springs_desc){.chains = &(lmb_bone_chain){.bone = "clasp"}, .chain_count = i % 2};
        add_actor(stage, desc);
    }
    return play(stage, 5);
}

TEST(flesh_and_capes_are_the_same_bits_everywhere) {
    small = new_wearer();
    expect_same_bits_everywhere(play_wearers);
    lmb_model_unref(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_splashing_fluid_is_the_same_bits_everywhere),
        cmocka_unit_test(a_crowd_is_the_same_bits_for_any_threads_and_instruction_set),
        cmocka_unit_test(springs_pokes_and_water_are_the_same_bits_everywhere),
        cmocka_unit_test(a_part_large_enough_to_be_split_is_the_same_bits_everywhere),
        cmocka_unit_test(flesh_and_capes_are_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
