/* The character that controls move. */
#include "cast.h"
#include "support/expect.h"
#include "support/flipbooks.h"

static lmb_error error;
static cast parts;
static lmb_graph *graph;
static lmb_walker *walker;
static lmb_md2_character_view view;

static void remake(lmb_walker_animations animations) {
    lmb_walker_destroy(walker);
    walker = lmb_walker_create(&(lmb_walker_desc){.character = parts.desc, .animations = animations}, &error);
    expect_ok(walker, &error);
    view = lmb_walker_data(walker);
}

static int set_up(void **state) {
    (void)state;
    cast_start(&parts,
               STAND_AND_RUN " jump1 jump2 attack1 attack2 crwalk1 crwalk2 crstand1 crstand2 crattack1 crattack2");
    graph = parts.desc.graph;
    walker = NULL;
    remake((lmb_walker_animations){0});
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    lmb_walker_destroy(walker);
    cast_finish(&parts);
    return 0;
}

#define PRESS(seconds, ...)                                                                                            \
    expect_ok(lmb_walker_update(walker, &(lmb_walker_controls){__VA_ARGS__}, seconds, &error), &error)

static double speed(void) { return lmb_walker_settings(walker).speed; }
static lmb_transform root(void) { return lmb_node_transform(graph, view.root); }
static const char *animation(void) { return lmb_walker_data(walker).animation; }

static void set_speed(double value) {
    lmb_walk_settings settings = lmb_walker_settings(walker);
    settings.speed = value;
    expect(lmb_walker_set_settings(walker, &settings, NULL));
}

static void set_transition(uint32_t frames) {
    lmb_walk_settings settings = lmb_walker_settings(walker);
    settings.transition_frames = frames;
    expect(lmb_walker_set_settings(walker, &settings, NULL));
}

TEST(each_part_has_a_blender_at_6_fps_and_a_new_weapon_takes_the_bodys_time) {
    set_transition(0);
    PRESS(0, .forward = true);
    PRESS(0.1, .forward = true);
    expect_node_weights(graph, view.body, [0] = 0.28, [4] = 0.72);
    expect_node_weights(graph, view.weapons[1], [0] = 0.28, [4] = 0.72);
    expect_ok(lmb_walker_set_weapon(walker, 0, &error), &error);
    PRESS(0.1, .forward = true);
    expect_node_weights(graph, view.weapons[0], [0] = 0.56, [5] = 0.44);
    expect(lmb_node_is_visible(graph, view.weapons[0]) && !lmb_node_is_visible(graph, view.weapons[1]));
}

TEST(it_stands_and_dresses_as_a_character_does) {
    expect(root().position.y == 2 && view.weapon == 1);
    expect(lmb_walker_set_skin(walker, 1, NULL) && skin_of(graph, view.body) == parts.skins[1]);
    lmb_walker_set_wireframe(walker, true);
    expect(lmb_node_material(graph, view.body)->wireframe && !lmb_node_material(graph, view.weapons[0])->wireframe);
}

TEST(the_animation_names_may_be_spelt_otherwise_or_left_out) {
    remake((lmb_walker_animations){.move = "crwalk", .jump = ""});
    PRESS(0.1, .forward = true);
    PRESS(0.1, .forward = true, .jump = true);
    assert_string_equal(animation(), "crwalk");
    lmb_walker_desc desc = {.character = parts.desc, .animations.crouch_move = "cwalk"};
    expect_error(lmb_walker_create(&desc, &error), &error, LMB_ERROR_NOT_FOUND,
                 "crouch_move: no animation is named \"cwalk\"; there are \"__default\", \"stand\", \"run\"");
    expect_error(lmb_walker_set_animation(walker, "fly", &error), &error, LMB_ERROR_NOT_FOUND, "\"crattack\"");
    assert_string_equal(animation(), "crwalk");
}

TEST(the_settings_start_at_their_defaults_and_can_be_set) {
    lmb_walk_settings first = lmb_walker_settings(walker);
    expect(first.walk_speed == 275 && first.crouch_speed == 137.5 && first.angular_speed == 2.5);
    expect(first.front_acceleration == 600 && first.back_acceleration == 600 && first.front_deceleration == 600);
    expect(first.transition_frames == 15 && first.speed == 0 && first.orientation == 0);
    expect(lmb_walker_set_settings(walker, &(lmb_walk_settings){4, 2, 1, 8, 3, 0.5, 5, 1, LMB_PI / 2}, NULL));
    PRESS(1, .forward = true);
    expect_near_vec3(root().position, lmb_v3(2, 2, 0), 1e-6);
    PRESS(1, .backward = true);
    expect(speed() == -4);
    PRESS(1, .backward = true, .crouch = true, .right = true);
    expect(speed() == -1 && lmb_walker_settings(walker).orientation == LMB_PI / 2 - 0.5);
}

TEST(an_update_moves_before_it_picks_the_animation) {
    expect(lmb_walker_set_animation(walker, "run", NULL));
    set_speed(60);
    PRESS(0.1, 0);
    assert_string_equal(animation(), "stand");
    expect(lmb_walker_data(walker).time == 0.1); /* And picks it before it blends. */
}

TEST(no_controls_mean_that_nothing_is_pressed) {
    set_speed(275);
    expect_ok(lmb_walker_update(walker, NULL, 0.1, &error), &error);
    expect(speed() == 215);
    expect_ok(lmb_walker_update(walker, NULL, 1, &error), &error);
    assert_string_equal(animation(), "stand");
}

TEST(it_speeds_up_to_its_top_and_eases_to_a_stop) {
    const double rising[] = {60, 120, 180, 240, 275}, falling[] = {215, 155.2659, 96.4640, 41.7388, 2.6923, 0};
    size_t allocations = parts.watched.allocations;
    for (int step = 0; step < 5; step++) {
        PRESS(0.1, .forward = true, .jump = true);
        expect_near(speed(), rising[step], 1e-9);
    }
    expect_near_vec3(root().position, lmb_v3(0, 2, 87.5f), 1e-5);
    for (int step = 0; step < 6; step++) {
        PRESS(0.1, 0);
        expect_near(speed(), falling[step], 5e-5);
    }
    assert_int_equal(parts.watched.allocations, allocations);
}

TEST(turning_also_walks_and_the_root_faces_its_way) {
    PRESS(0.1, .left = true);
    double expected = 60 - (1 - pow(2, -10 * 60 / 275.0)) * 60;
    expect_near(speed(), expected, 1e-9);
    lmb_vec3 heading = lmb_v3(sinf(0.25f), 0, cosf(0.25f));
    expect_near_vec3(lmb_quat_rotate(root().rotation, lmb_v3(0, 0, 1)), heading, 1e-6);
    expect_near_vec3(root().position, lmb_v3_add_scaled(lmb_v3(0, 2, 0), heading, (float)expected / 10), 1e-6);
}

TEST(it_walks_on_from_where_its_root_is_put_in_steps_too_small_for_a_float) {
    lmb_transform far = root();
    far.position = lmb_v3(5, 7, 1e6f);
    expect(lmb_node_set_transform(graph, view.root, &far, NULL));
    set_speed(275);
    for (int step = 0; step < 1000; step++) PRESS(0.001 / 275, .forward = true);
    expect_near_vec3(root().position, lmb_v3(5, 7, 1000001), 0);
}

TEST(the_controls_choose_the_animation) {
    static const struct {
        lmb_walker_controls controls;
        const char *name;
    } choices[] = {{{0}, "stand"},
                   {{.left = true}, "run"},
                   {{.crouch = true}, "crstand"},
                   {{.crouch = true, .backward = true}, "crwalk"},
                   {{.crouch = true, .jump = true}, "jump"},
                   {{.jump = true, .attack = true, .right = true}, "attack"},
                   {{.jump = true, .forward = true}, "jump"},
                   {{.jump = true, .attack = true, .crouch = true}, "crattack"}};
    for (size_t c = 0; c < sizeof choices / sizeof *choices; c++) {
        expect(lmb_walker_update(walker, &choices[c].controls, 0, NULL));
        assert_string_equal(animation(), choices[c].name);
    }
}

TEST(idling_waits_until_under_a_fifth_of_the_top_speed) {
    PRESS(0, .forward = true);
    set_speed(-55);
    PRESS(0, 0);
    assert_string_equal(animation(), "run");
    set_speed(54.9);
    PRESS(0, .crouch = true);
    assert_string_equal(animation(), "run");
    PRESS(0, 0);
    assert_string_equal(animation(), "stand");
}

TEST(backward_plays_the_animation_backward_even_with_forward) {
    PRESS(0.25, .forward = true);
    PRESS(0.125, .forward = true, .backward = true);
    expect(lmb_walker_data(walker).time == 0.125);
}

/* With no time passing an animation puts all its weight on the target that it fades from, which at first is 0. */
TEST(a_blend_is_counted_in_updates_and_shows_one_late) {
    set_transition(4);
    const double shown[] = {0, 0, 0.25, 0.5, 0.75, 1, 1};
    for (int step = 0; step < 7; step++) {
        expect(lmb_walker_set_animation(walker, "stand", NULL));
        PRESS(0, 0);
        expect_node_weights(graph, view.body, [0] = shown[step]);
    }
}

TEST(an_interrupted_blend_leaves_the_oldest_animation_at_its_partial_weight) {
    set_transition(4);
    for (int step = 0; step < 6; step++) PRESS(0.01, .attack = true);
    for (int step = 0; step < 2; step++) PRESS(0.01, .jump = true);
    for (int step = 0; step < 12; step++) PRESS(0.01, .crouch = true);
    const float *weights = lmb_node_weights(graph, view.body, NULL);
    expect_near(weights[12] + weights[13], 0.75, 1e-6);
    expect_near(weights[10] + weights[11], 0, 1e-6);
}

TEST(a_top_speed_of_0_stays_finite) {
    expect(lmb_walker_set_settings(walker, &(lmb_walk_settings){.speed = 9}, NULL));
    PRESS(0.1, 0);
    expect(speed() == 0);
    assert_string_equal(animation(), "stand");
}

TEST(a_bad_number_is_refused_by_name_and_changes_nothing) {
    expect_error(lmb_walker_set_settings(walker, &(lmb_walk_settings){.orientation = NAN}, &error), &error,
                 LMB_ERROR_ARGUMENT, "lmb_walk_settings.orientation");
    expect_error(lmb_walker_set_settings(walker, &(lmb_walk_settings){.walk_speed = -1}, &error), &error,
                 LMB_ERROR_ARGUMENT, "walk_speed");
    lmb_walker_controls forward = {.forward = true};
    expect_error(lmb_walker_update(walker, &forward, INFINITY, &error), &error, LMB_ERROR_ARGUMENT, "seconds");
    expect_error(lmb_walker_update(walker, &forward, 1e38, &error), &error, LMB_ERROR_ARGUMENT, "position");
    expect(speed() == 0 && root().position.z == 0 && !animation());
    expect_error(lmb_walker_create(&(lmb_walker_desc){.character = parts.desc, .fps = NAN}, &error), &error,
                 LMB_ERROR_ARGUMENT, "fps");
}

TEST(it_goes_on_without_its_nodes) {
    lmb_graph_remove(graph, view.root);
    expect(lmb_walker_set_weapon(walker, 0, NULL));
    PRESS(0.1, .forward = true);
    expect(speed() == 60);
}

#define FRESH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH(each_part_has_a_blender_at_6_fps_and_a_new_weapon_takes_the_bodys_time),
        FRESH(it_stands_and_dresses_as_a_character_does),
        FRESH(the_animation_names_may_be_spelt_otherwise_or_left_out),
        FRESH(the_settings_start_at_their_defaults_and_can_be_set),
        FRESH(an_update_moves_before_it_picks_the_animation),
        FRESH(no_controls_mean_that_nothing_is_pressed),
        FRESH(it_speeds_up_to_its_top_and_eases_to_a_stop),
        FRESH(turning_also_walks_and_the_root_faces_its_way),
        FRESH(it_walks_on_from_where_its_root_is_put_in_steps_too_small_for_a_float),
        FRESH(the_controls_choose_the_animation),
        FRESH(idling_waits_until_under_a_fifth_of_the_top_speed),
        FRESH(backward_plays_the_animation_backward_even_with_forward),
        FRESH(a_blend_is_counted_in_updates_and_shows_one_late),
        FRESH(an_interrupted_blend_leaves_the_oldest_animation_at_its_partial_weight),
        FRESH(a_top_speed_of_0_stays_finite),
        FRESH(a_bad_number_is_refused_by_name_and_changes_nothing),
        FRESH(it_goes_on_without_its_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
