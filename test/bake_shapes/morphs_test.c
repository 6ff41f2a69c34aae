#include "booth.h"
#include "support/watch.h"

#include <string.h>

static const lmb_morph_set *morphs_of(const lmb_model *model) {
    return lmb_mesh_morphs(lmb_model_data(model)->meshes[0].primitives[0].mesh);
}

/* sin(a − b) = sin a cos b − cos a sin b, so a wave is two shapes. One more target lifts the weights above 0. */
TEST(a_motion_of_rank_k_takes_k_shapes_and_meets_the_tolerance) {
    lmb_model *sheet = new_sheet(12);
    for (uint64_t round = 0; round < 12; round++) {
        uint64_t seed = round;
        lmb_waves waves = random_waves(&seed, 1 + round % 4);
        lmb_actor_desc actor = {sheet, .waves = &waves};
        float tolerance = round % 3 ? 0.002f : 0.00002f;
        lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 1, .tolerance = tolerance});
        assert_int_equal(baked->added_targets, 2 * waves.wave_count + 1);
        assert_int_equal(morphs_of(baked->model)->target_count, baked->added_targets);
        expect_between(play_both(&actor, baked->model, 60).position, 0, tolerance);
        lmb_bake_result_destroy(baked);
    }
    lmb_model_unref(sheet);
}

TEST(a_shape_that_is_only_held_takes_one_target_and_two_keys) {
    lmb_model *sheet = new_sheet(8);
    lmb_waves waves = {.waves = {{.amplitude = 0.1f, .wavelength = 0.7f, .speed = LMB_ZERO}}, .wave_count = 1};
    lmb_bake_result *baked = bake_actor(&(lmb_actor_desc){sheet, .waves = &waves}, (lmb_bake_desc){.seconds = 1.5});
    const lmb_track *track = find_track(baked, 0, LMB_CHANNEL_WEIGHTS);
    assert_int_equal(baked->added_targets, 1);
    assert_int_equal(track->key_count, 2);
    expect(track->times[0] == 0 && track->times[1] == 1.5f);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(sheet);
}

TEST(weights_stay_where_blender_does_not_clamp_them) {
    lmb_model *sheet = new_sheet(10);
    for (uint64_t round = 0; round < 6; round++) {
        uint64_t seed = round;
        lmb_waves waves = random_waves(&seed, 3);
        lmb_bake_result *baked =
            bake_actor(&(lmb_actor_desc){sheet, .waves = &waves}, (lmb_bake_desc){.seconds = 1, .loop = round % 2});
        const lmb_track *track = find_track(baked, 0, LMB_CHANNEL_WEIGHTS);
        for (uint32_t i = 0; i < track->key_count * track->weight_count; i++)
            expect_between(track->values[i], -1e-3, 1.001);
        lmb_bake_result_destroy(baked);
    }
    lmb_model_unref(sheet);
}

/* The slope reaches 2π × 0.03 / 0.6, so flat shading would be 0.3 out. */
TEST(shading_follows_the_shapes) {
    lmb_model *sheet = new_sheet(16);
    lmb_waves waves = {.waves = {{.amplitude = 0.03f, .wavelength = 0.6f}}, .wave_count = 1};
    lmb_actor_desc actor = {sheet, .waves = &waves};
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 1});
    expect_between(play_both(&actor, baked->model, 60).normal, 0, 0.06);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(sheet);
}

/* Its mean error would be within the tolerance with no target at all. */
TEST(a_ripple_in_one_corner_is_followed_and_moves_nothing_else) {
    lmb_model *sheet = new_sheet(40);
    lmb_waves waves = {.ripples = {{.x = -0.5f, .z = -0.5f, .amplitude = 0.02f, .wavelength = 0.1f, .speed = 0.3f}},
                       .ripple_count = 1};
    lmb_actor_desc actor = {sheet, .waves = &waves};
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){.seconds = 1});
    expect_between(play_both(&actor, sheet, 60).position, 0.005, 1);
    expect_between(play_both(&actor, baked->model, 60).position, 0, 0.002);
    const lmb_morph_set *set = morphs_of(baked->model);
    for (uint32_t t = 0; t < set->target_count; t++)
        for (uint32_t v = 20 * 41; v < 41 * 41; v++) {
            float offset[3];
            lmb_array_read(&set->targets[t].positions, v, 1, 3, offset);
            expect(offset[0] == 0 && offset[1] == 0 && offset[2] == 0);
        }
    lmb_bake_result_destroy(baked);
    lmb_model_unref(sheet);
}

TEST(shapes_act_before_skinning_and_beside_the_meshes_own) {
    lmb_model *ribbon = new_ribbon(1.5f);
    lmb_waves waves = random_waves(&(uint64_t){5}, 2);
    lmb_actor_desc actor = {ribbon, .clip = "twist", .waves = &waves};
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){0});
    const lmb_morph_set *set = morphs_of(baked->model);
    assert_int_equal(set->target_count, 2 + baked->added_targets);
    assert_string_equal(set->targets[1].name, "notch");
    gaps worst = play_both(&actor, baked->model, 60);
    expect_between(worst.position, 0, 0.002 * baked->size);
    expect_between(worst.normal, 0, 0.1);
    expect_between(play_both(&(lmb_actor_desc){ribbon, .clip = "nod"}, baked->model, 60).position, 0, 1e-6);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(ribbon);
}

TEST(one_set_of_shapes_serves_every_clip) {
    lmb_model *ribbon = new_ribbon(1);
    lmb_waves waves = random_waves(&(uint64_t){6}, 1);
    lmb_actor_desc actor = {ribbon, .waves = &waves};
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){0});
    assert_int_equal(baked->simulated_count, 2);
    for (uint32_t clip = 0; clip < 2; clip++) {
        actor.clip = clip ? "nod" : "twist";
        expect_between(play_both(&actor, baked->model, 60).position, 0, 0.002 * baked->size);
    }
    assert_int_equal(morphs_of(baked->model)->target_count, 2 + baked->added_targets);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(ribbon);
}

/* Half a turn pinches the middle of the ribbon to a line, which no target can lift a vertex from. */
TEST(skinning_that_collapses_costs_no_more_than_the_motion_itself) {
    lmb_model *ribbon = new_ribbon((float)LMB_PI);
    lmb_waves waves = random_waves(&(uint64_t){7}, 1);
    lmb_actor_desc actor = {ribbon, .clip = "twist", .waves = &waves};
    lmb_bake_result *baked = bake_actor(&actor, (lmb_bake_desc){0});
    expect_between(play_both(&actor, baked->model, 20).position, 0, 0.002 * baked->size);
    expect_between(play_both(&actor, baked->model, 60).position, 0, play_both(&actor, ribbon, 60).position * 1.1);
    lmb_bake_result_destroy(baked);
    lmb_model_unref(ribbon);
}

TEST(a_tolerance_out_of_reach_stops_at_the_cap_with_a_warning) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_model *sheet = new_sheet(14);
    lmb_actor_desc flag = {
        sheet, .soft = {LMB_SOFT_CLOTH, .pins = &(lmb_bounds){{-1, -1, -1}, {-0.49f, 1, 1}}, .pin_count = 1}};
    lmb_bake_desc desc = {.stage = {watched.context, .world.wind = {12, 0, 3}}, .seconds = 5, .tolerance = 1e-5f};
    lmb_bake_result *baked = bake_actor(&flag, desc);
    assert_int_equal(baked->added_targets, 193);
    assert_int_equal(watched.warning_count, 1);
    expect(strstr(watched.warnings, "\"sheet\"") && strstr(watched.warnings, "193 morph targets"));
    lmb_bake_result_destroy(baked);
    lmb_model_unref(sheet);
    watch_finish(&watched);
}

static bool bake_ribbon(const lmb_context *context, void *ribbon, lmb_error *failure) {
    lmb_waves waves = random_waves(&(uint64_t){9}, 1);
    lmb_actor_desc actor = {ribbon, .clip = "twist", .waves = &waves};
    lmb_bake_desc desc = {
        .stage.context = context, .actors = &actor, .actor_count = 1, .seconds = 0.1, .form = LMB_BAKE_MORPHS};
    lmb_bake_result *baked = lmb_bake(&desc, failure);
    lmb_bake_result_destroy(baked);
    return baked;
}

TEST(any_allocation_may_fail) {
    lmb_model *ribbon = new_ribbon(1);
    expect_survives_each_refusal(bake_ribbon, ribbon);
    lmb_model_unref(ribbon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_motion_of_rank_k_takes_k_shapes_and_meets_the_tolerance),
        cmocka_unit_test(a_shape_that_is_only_held_takes_one_target_and_two_keys),
        cmocka_unit_test(weights_stay_where_blender_does_not_clamp_them),
        cmocka_unit_test(shading_follows_the_shapes),
        cmocka_unit_test(a_ripple_in_one_corner_is_followed_and_moves_nothing_else),
        cmocka_unit_test(shapes_act_before_skinning_and_beside_the_meshes_own),
        cmocka_unit_test(one_set_of_shapes_serves_every_clip),
        cmocka_unit_test(skinning_that_collapses_costs_no_more_than_the_motion_itself),
        cmocka_unit_test(a_tolerance_out_of_reach_stops_at_the_cap_with_a_warning),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
