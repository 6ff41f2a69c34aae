/* The character that plays the clip it is told to. */
#include "cast.h"
#include "support/expect.h"
#include "support/flipbooks.h"

static lmb_error error;
static cast parts;
static lmb_graph *graph;
static lmb_md2_character *hero;
static lmb_md2_character_view view;

static int set_up(void **state) {
    (void)state;
    cast_start(&parts, STAND_AND_RUN " wave1 wave2");
    graph = parts.desc.graph;
    hero = lmb_md2_character_create(&parts.desc, &error);
    expect_ok(hero, &error);
    view = lmb_md2_character_data(hero);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    lmb_md2_character_destroy(hero);
    expect(!lmb_node_exists(graph, view.root));
    cast_finish(&parts);
    return 0;
}

static void update(double seconds) { expect_ok(lmb_md2_character_update(hero, seconds, &error), &error); }
static bool is_wire(lmb_node_id node) { return lmb_node_material(graph, node)->wireframe; }

TEST(the_body_and_weapons_are_nodes_under_one_root) {
    assert_int_equal(lmb_node_parent(graph, view.body).index, view.root.index);
    assert_int_equal(view.weapon_count, 2);
    for (int w = 0; w < 2; w++) assert_int_equal(lmb_node_parent(graph, view.weapons[w]).index, view.root.index);
    lmb_md2_character_desc desc = parts.desc;
    desc.parent = view.body;
    lmb_md2_character *rider = lmb_md2_character_create(&desc, NULL);
    assert_int_equal(lmb_node_parent(graph, lmb_md2_character_data(rider).root).index, view.body.index);
    lmb_md2_character_destroy(rider);
}

TEST(the_caller_passes_loaded_models_names_and_images) {
    assert_ptr_equal(lmb_node_mesh(graph, view.body), lmb_model_data(parts.desc.body)->meshes[0].primitives[0].mesh);
    for (int w = 0; w < 2; w++) {
        assert_string_equal(lmb_node_name(graph, view.weapons[w]), parts.weapons[w].name);
        assert_ptr_equal(skin_of(graph, view.weapons[w]), parts.weapons[w].skin);
    }
}

TEST(a_part_without_a_skin_keeps_its_models_own) {
    lmb_model_desc data = *lmb_model_data(parts.desc.body);
    lmb_model_material painted = {.material = lmb_material_default()};
    painted.material.textures[LMB_TEXTURE_COLOR].image = parts.skins[1];
    data.meshes = &(lmb_model_mesh){NULL, &(lmb_model_primitive){lmb_node_mesh(graph, view.body), 0}, 1};
    data.materials = &painted;
    data.material_count = 1;
    lmb_model *model = lmb_model_create(&data, &error);
    lmb_md2_character *plain =
        lmb_md2_character_create(&(lmb_md2_character_desc){.graph = graph, .body = model}, &error);
    lmb_model_unref(model);
    expect_ok(plain, &error);
    assert_ptr_equal(skin_of(graph, lmb_md2_character_data(plain).body), parts.skins[1]);
    assert_int_equal(lmb_md2_character_data(plain).weapon, LMB_NONE);
    lmb_md2_character_destroy(plain);
}

TEST(each_part_is_matt_white_or_amber_wire_and_has_a_quarter_turn) {
    for (lmb_node_id node = view.body; node.generation; node = lmb_node_next_sibling(graph, node)) {
        lmb_transform transform = lmb_node_transform(graph, node);
        expect_near_vec3(lmb_quat_rotate(transform.rotation, lmb_v3(1, 0, 0)), lmb_v3(0, 0, 1), 1e-6);
        expect_near_vec3(transform.scale, lmb_v3(1, 1, 1), 0);
        const lmb_material *matt = lmb_node_material(graph, node);
        expect(matt->metallic == 0 && matt->roughness == 1 && !matt->wireframe);
        expect_near_vec3(lmb_v3(matt->color.x, matt->color.y, matt->color.z), lmb_v3(1, 1, 1), 0);
    }
    assert_ptr_equal(skin_of(graph, view.body), parts.skins[0]);
    lmb_md2_character_set_wireframe(hero, true);
    lmb_vec4 amber = lmb_node_material(graph, view.body)->color;
    float green = (float)pow((0xaa / 255.0 + 0.055) / 1.055, 2.4);
    expect_near_vec3(lmb_v3(amber.x, amber.y, amber.z), lmb_v3(1, green, 0), 1e-6);
    assert_null(skin_of(graph, view.body));
}

TEST(the_root_rises_to_put_the_body_at_rest_on_the_ground) {
    expect_near_vec3(lmb_node_transform(graph, view.root).position, lmb_v3(0, 2, 0), 0);
    lmb_md2_character_desc desc = parts.desc;
    desc.scale = 3;
    lmb_md2_character *giant = lmb_md2_character_create(&desc, NULL);
    lmb_mat4 world = lmb_node_world(graph, lmb_md2_character_data(giant).body);
    expect_near_vec3(lmb_mat4_point(&world, lmb_v3(0, -2, 0)), lmb_v3(0, 0, 0), 1e-5);
    expect_near_vec3(lmb_mat4_point(&world, lmb_v3(0, 0, 0)), lmb_v3(0, 6, 0), 1e-5);
    lmb_md2_character_destroy(giant);
}

static void expect_shown(bool sword, bool axe, uint32_t active) {
    expect(lmb_node_is_visible(graph, view.weapons[0]) == sword && lmb_node_is_visible(graph, view.weapons[1]) == axe);
    assert_int_equal(lmb_md2_character_data(hero).weapon, active);
}

TEST(weapons_start_hidden_with_the_last_active_and_show_one_at_a_time) {
    expect(lmb_md2_character_set_animation(hero, "run"));
    expect_shown(false, false, 1);
    expect(lmb_md2_character_set_weapon(hero, 1, NULL) && lmb_md2_character_set_weapon(hero, 0, NULL));
    expect_shown(true, false, 0);
    expect_error(lmb_md2_character_set_weapon(hero, 2, &error), &error, LMB_ERROR_ARGUMENT, "weapon is 2");
    expect_shown(true, false, 0);
    expect(lmb_md2_character_set_weapon(hero, LMB_NONE, NULL));
    expect_shown(false, false, 0);
}

TEST(a_weapon_can_be_set_before_any_animation) {
    expect_ok(lmb_md2_character_set_weapon(hero, 0, &error), &error);
    update(0.1);
    expect_shown(true, false, 0);
    expect_node_weights(graph, view.weapons[0], 0);
    expect(lmb_md2_character_set_animation(hero, "run"));
    update(0.1);
    expect_node_weights(graph, view.weapons[0], [5] = 1);
}

TEST(the_active_weapon_plays_in_step_and_a_new_one_joins_at_the_bodys_time) {
    size_t allocations = parts.watched.allocations;
    expect(lmb_md2_character_set_animation(hero, "run"));
    update(0.125);
    expect_node_weights(graph, view.body, [5] = 0.75, [6] = 0.25);
    expect_node_weights(graph, view.weapons[1], [5] = 0.75, [6] = 0.25);
    expect(lmb_md2_character_set_weapon(hero, 0, NULL));
    update(0.125);
    expect_node_weights(graph, view.weapons[0], [6] = 0.5, [7] = 0.5);
    assert_string_equal(lmb_md2_character_data(hero).animation, "run");
    assert_int_equal(parts.watched.allocations, allocations);
}

TEST(an_unknown_animation_stops_playback) {
    expect(lmb_md2_character_set_animation(hero, "run"));
    update(0.1);
    assert_false(lmb_md2_character_set_animation(hero, "fly"));
    update(0.1);
    expect_node_weights(graph, view.body, 0);
    expect_node_weights(graph, view.weapons[1], 0);
    assert_null(lmb_md2_character_data(hero).animation);
}

TEST(a_skin_changes_the_body_unless_it_is_in_wireframe) {
    expect(lmb_md2_character_set_skin(hero, 1, NULL));
    assert_ptr_equal(skin_of(graph, view.body), parts.skins[1]);
    lmb_md2_character_set_wireframe(hero, true);
    expect(lmb_md2_character_set_skin(hero, 0, NULL) && is_wire(view.body));
    lmb_md2_character_set_wireframe(hero, false);
    assert_ptr_equal(skin_of(graph, view.body), parts.skins[1]);
    assert_int_equal(lmb_md2_character_data(hero).skin, 1);
    expect_error(lmb_md2_character_set_skin(hero, 2, &error), &error, LMB_ERROR_ARGUMENT, "skin is 2");
}

TEST(wireframe_switches_the_body_and_the_active_weapon_only) {
    lmb_md2_character_set_wireframe(hero, true);
    expect(is_wire(view.body) && !is_wire(view.weapons[0]) && is_wire(view.weapons[1]));
    expect(lmb_md2_character_data(hero).wireframe && lmb_md2_character_set_weapon(hero, 0, NULL));
    lmb_md2_character_set_wireframe(hero, false);
    expect(!is_wire(view.body) && !is_wire(view.weapons[0]) && is_wire(view.weapons[1]));
}

TEST(a_larger_playback_rate_is_slower_and_0_pauses) {
    expect(lmb_md2_character_set_animation(hero, "run") && lmb_md2_character_set_playback_rate(hero, 4, NULL));
    update(1);
    expect(lmb_md2_character_set_playback_rate(hero, 0, NULL));
    update(1);
    expect(lmb_md2_character_data(hero).time == 0.25);
    expect_node_weights(graph, view.weapons[1], [6] = 0.5, [7] = 0.5);
}

TEST(removed_nodes_are_skipped) {
    expect(lmb_md2_character_set_animation(hero, "run"));
    lmb_graph_remove(graph, view.weapons[1]);
    update(0.1);
    expect_node_weights(graph, view.body, [5] = 1);
    lmb_graph_remove(graph, view.root);
    lmb_md2_character_set_wireframe(hero, false);
    expect(lmb_md2_character_set_weapon(hero, 0, NULL) && lmb_md2_character_set_skin(hero, 1, NULL));
    expect(lmb_md2_character_set_animation(hero, "wave"));
    update(0.1);
}

static void expect_refused(lmb_md2_character_desc desc, const char *text) {
    expect_error(lmb_md2_character_create(&desc, &error), &error, LMB_ERROR_ARGUMENT, text);
    expect(!lmb_node_next_sibling(graph, view.root).generation);
}

TEST(bad_input_is_refused_by_name_and_adds_no_node) {
    const lmb_model *body = parts.desc.body;
    lmb_model *stiff = flipbook_model("", 0, NULL);
    expect_refused((lmb_md2_character_desc){.body = body}, "graph is NULL");
    expect_refused((lmb_md2_character_desc){.graph = graph}, "body: the model is NULL");
    expect_refused((lmb_md2_character_desc){.graph = graph, .body = body, .scale = NAN}, "scale");
    expect_refused(
        (lmb_md2_character_desc){
            .graph = graph, .body = body, .weapons = &(lmb_md2_weapon_desc){.model = stiff}, .weapon_count = 1},
        "weapons[0]: model \"book\" has no mesh with morph targets");
    lmb_model_unref(stiff);
    expect_error(lmb_md2_character_update(hero, NAN, &error), &error, LMB_ERROR_ARGUMENT, "seconds");
    expect_error(lmb_md2_character_set_playback_rate(hero, INFINITY, &error), &error, LMB_ERROR_ARGUMENT, "rate");
}

static bool make_both_kinds(const lmb_context *context, void *data, lmb_error *failure) {
    lmb_md2_character_desc desc = *(lmb_md2_character_desc *)data;
    desc.context = context;
    desc.graph = lmb_graph_create(context, failure);
    if (!desc.graph) return false;
    lmb_md2_character *character = lmb_md2_character_create(&desc, failure);
    lmb_walker *walker = character ? lmb_walker_create(&(lmb_walker_desc){.character = desc}, failure) : NULL;
    lmb_md2_character_destroy(character);
    lmb_walker_destroy(walker);
    expect(!lmb_node_first_child(desc.graph, (lmb_node_id){0}).generation);
    lmb_graph_destroy(desc.graph);
    return walker != NULL;
}

TEST(any_allocation_may_be_refused) { expect_survives_each_refusal(make_both_kinds, &parts.desc); }

#define FRESH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH(the_body_and_weapons_are_nodes_under_one_root),
        FRESH(the_caller_passes_loaded_models_names_and_images),
        FRESH(a_part_without_a_skin_keeps_its_models_own),
        FRESH(each_part_is_matt_white_or_amber_wire_and_has_a_quarter_turn),
        FRESH(the_root_rises_to_put_the_body_at_rest_on_the_ground),
        FRESH(weapons_start_hidden_with_the_last_active_and_show_one_at_a_time),
        FRESH(a_weapon_can_be_set_before_any_animation),
        FRESH(the_active_weapon_plays_in_step_and_a_new_one_joins_at_the_bodys_time),
        FRESH(an_unknown_animation_stops_playback),
        FRESH(a_skin_changes_the_body_unless_it_is_in_wireframe),
        FRESH(wireframe_switches_the_body_and_the_active_weapon_only),
        FRESH(a_larger_playback_rate_is_slower_and_0_pauses),
        FRESH(removed_nodes_are_skipped),
        FRESH(bad_input_is_refused_by_name_and_adds_no_node),
        FRESH(any_allocation_may_be_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
