/* The viewer as a user meets it: through a mouse, keys, the window's pixels and the files that it writes. */
#include "app/models.h"
#include "app/program.h"
#include "io/md2_file.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/screen.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PICTURE_WIDTH = 320, PICTURE_HEIGHT = 352 };
enum { BLUE = 0x2F6FC4, SLIDER_BLUE = 0x35588A, AMBER = 0xFFB547, RED = 0xFF7A70 };
enum { TRACK_LEFT = 168, TRACK_WIDTH = 128, TRACK_Y = 376, SLIDER_LEFT = 332, SLIDER_WIDTH = 296, SLIDER_PITCH = 28 };
enum { VARIANTS_Y = 140 };

/* Below the hint and above any notice. */
static const region SUBJECT = {0, 40, PICTURE_WIDTH, 200};
static const region NOTICES = {0, 240, 20, PICTURE_HEIGHT - 240};
static const region SLIDERS = {SLIDER_LEFT, 70, SLIDER_WIDTH, 220};
static const region SAVE_BUTTON = {SLIDER_LEFT, PICTURE_HEIGHT, SLIDER_WIDTH, SCREEN_HEIGHT - PICTURE_HEIGHT};

#define CUBE "boxes.obj --hide high --soft jelly"

static snapshot before;

static pid_t start_viewer(const void *arguments) {
    char line[256];
    snprintf(line, sizeof line, "view %s --size %dx%d --threads 1", (const char *)arguments, SCREEN_WIDTH,
             SCREEN_HEIGHT);
    return start_limber(line, follow_parent);
}

static void open_viewer(const char *arguments) { open_program(start_viewer, arguments); }

static outcome close_viewer(void) {
    outcome ran = finish_limber(close_program("ctrl+q"));
    expect_that(ran.status == 0, "the viewer exited with %d: %s", ran.status, ran.err);
    return ran;
}

static bool shows(uint32_t color, region area) { return find_color(color, area, NULL, NULL); }

/* Whether the timeline's bar has passed that share of its length, and is not still catching up. */
static bool has_played(double share) {
    return shows(BLUE, (region){TRACK_LEFT + (int)(share * TRACK_WIDTH), TRACK_Y, 1, 1});
}

static void save_as(const char *name) {
    act("key ctrl+s");
    await(file_contains(name, "objects"));
}

static json_t *first_object(const char *name) {
    static json_t *scene;
    json_decref(scene);
    scene = json_load_file(scratch_path(name), 0, NULL);
    expect(scene);
    return json_array_get(json_object_get(scene, "objects"), 0);
}

static double saved_number(const char *name, const char *key) {
    return json_number_value(json_object_get(json_object_get(first_object(name), "soft"), key));
}

TEST(a_settled_jelly_stays_still_until_it_is_dragged_or_poked) {
    open_viewer(CUBE " --amount 3 --time 6");
    await(has_played(0.5));
    take_snapshot(&before);
    act("key space");
    await(has_played(0.6));
    expect_between(changed_pixels(&before, SUBJECT), 0, 20);

    act("mousemove 170 175 mousedown 1 mousemove 175 165 mousemove 260 70");
    await(changed_pixels(&before, SUBJECT) > 5000 && shows(AMBER, (region){260, 70, 1, 1}));
    /* A replay has no drag in it, so this also shows that it was the jelly that moved, and not the camera. */
    act("mouseup 1 key Left");
    await(changed_pixels(&before, SUBJECT) <= 20);

    act("key space mousemove 170 175 click 1");
    await(changed_pixels(&before, SUBJECT) > 300);
    expect(!*close_viewer().err);
}

TEST(going_back_in_a_simulation_gives_the_same_picture) {
    open_viewer(CUBE " --time 0.2");
    act("key shift+Right shift+Right shift+Right shift+Right shift+Right");
    await(has_played(0.13));
    take_snapshot(&before);
    act("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", TRACK_LEFT + 60, TRACK_Y, TRACK_LEFT - 5, TRACK_Y);
    await(changed_pixels(&before, SUBJECT) > 3000);
    act("key --repeat 6 shift+Right key Right Right");
    await(changed_pixels(&before, SUBJECT) == 0);
    close_viewer();
}

TEST(a_kept_moment_comes_back_after_the_body_was_steered_away) {
    open_viewer(CUBE " --time 3");
    await(has_played(0.5));
    act("key k");
    take_snapshot(&before);
    act("key space keydown d");
    await(changed_pixels(&before, SUBJECT) > 5000);
    act("keyup d key space key j");
    await(changed_pixels(&before, SUBJECT) <= 20);
    close_viewer();
}

TEST(a_stroke_with_the_knife_cuts_cloth) {
    write_json("banner.json", "{'version': 1, 'objects': [{'shape': {'kind': 'grid', 'columns': 8, 'rows': 8,"
                              "'rotation': [0.7071, 0, 0, 0.7071], 'color': [1, 0, 0]}, 'soft': {'kind': 'cloth',"
                              "'pin': [{'min': [-1, 0.49, -1], 'max': [1, 1, 1]}]}}]}");
    open_viewer("banner.json --time 1");
    await(has_played(0.1));
    take_snapshot(&before);
    act("keydown c mousemove 5 130 mousedown 1 mousemove 100 130 mousemove 315 130 mouseup 1 keyup c");
    await(changed_pixels(&before, SUBJECT) > 5000);
    /* What hung above the stroke is still there, so it was not the camera that moved. */
    expect_between(changed_pixels(&before, (region){0, 40, PICTURE_WIDTH, 40}), 0, 1000);
    close_viewer();
}

TEST(a_saved_scene_opens_with_the_same_settings) {
    scratch_text("boxes.json", "someone else's");
    open_viewer(CUBE " --amount 2 --wind 1,0,0 --time 0.001");
    save_as("boxes-2.json");
    int y;
    expect(find_color(SLIDER_BLUE, SLIDERS, NULL, &y));
    y += SLIDER_PITCH + 2; /* Young's modulus, which runs from 10^2 to 10^8. */
    const pose *untuned = take_pose("boxes-2.json --time 0.5");
    expect_near(pose_distance(untuned, 1, take_pose(CUBE " --amount 2 --wind 1,0,0 --time 0.5")), 0, 1e-6);

    act("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1 mousemove 1 1", SLIDER_LEFT + 20, y,
        SLIDER_LEFT + SLIDER_WIDTH * 3 / 4, y);
    await(shows(SLIDER_BLUE, (region){SLIDER_LEFT + SLIDER_WIDTH * 7 / 10, y, 1, 1}) && shows(BLUE, SAVE_BUTTON));
    act("mousemove %d %d click 1 mousemove 1 1", SLIDER_LEFT + 10, TRACK_Y);
    await(file_contains("boxes-2.json", "young_modulus") && !shows(BLUE, SAVE_BUTTON));
    take_snapshot(&before);
    close_viewer();
    expect(file_contains("boxes.json", "someone else's") && file_contains("boxes-2.json", "wind"));
    expect_near(saved_number("boxes-2.json", "young_modulus"), pow(10, 6.5), 5e3);
    expect_near(saved_number("boxes-2.json", "softness"), 2, 0);
    expect(pose_distance(untuned, 1, take_pose("boxes-2.json --time 0.5")) > 0.001);

    open_viewer("boxes-2.json --time 0.001");
    await(changed_pixels(&before, SLIDERS) == 0 && changed_pixels(&before, SUBJECT) <= 20);
    close_viewer();
}

TEST(saving_over_the_open_scene_neither_reloads_it_nor_applies_an_option_twice) {
    write_json("own.json",
               "{'version': 1, 'colliders': [{}], 'objects': [{'model': 'boxes.obj', 'hide': ['high'],"
               "'soft': {'kind': 'jelly', 'young_modulus': 1e5, 'pin': [{'min': [7, 7, 7], 'max': [8, 8, 8]}]}}]}");
    open_viewer("own.json --amount 2 --gpu --time 0.01");
    act("key ctrl+s space");
    await(has_played(0.2));
    expect_near(saved_number("own.json", "young_modulus"), 5e4, 0);
    act("key F5 ctrl+s");
    const char *warnings = close_viewer().err;
    expect_near(saved_number("own.json", "young_modulus"), 5e4, 0);
    int loads = 0; /* Each warns of the pin. */
    while ((warnings = strstr(warnings, "holds nothing"))) loads++, warnings++;
    assert_int_equal(loads, 2);
}

TEST(a_scene_with_a_hidden_object_is_saved_beside_the_file_that_has_it) {
    write_json("pair.json",
               "{'version': 1, 'objects': [{'name': 'cut', 'model': 'lump.obj'}, {'model': 'boxes.obj'}]}");
    open_viewer("pair.json --hide cut");
    save_as("pair-2.json");
    close_viewer();
    expect(file_contains("pair.json", "lump.obj") && !file_contains("pair-2.json", "lump.obj"));
    assert_string_equal(json_string_value(json_object_get(first_object("pair-2.json"), "model")), "boxes.obj");
}

TEST(the_chosen_clip_and_kind_outlast_a_reload_of_the_model_and_are_saved) {
    open_viewer("slider.gltf -o n\xC3\xA4med.json");
    act("key Down mousemove %d 84 click 1", SLIDER_LEFT + SLIDER_WIDTH * 5 / 8);
    await(shows(SLIDER_BLUE, SLIDERS));
    write_models(NULL);
    await(shows(BLUE, NOTICES));
    save_as("n\xC3\xA4med.json");
    close_viewer();
    json_t *object = first_object("n\xC3\xA4med.json");
    assert_string_equal(json_string_value(json_object_get(object, "clip")), "Rise");
    assert_string_equal(json_string_value(json_object_get(json_object_get(object, "soft"), "kind")), "cloth");
}

TEST(an_md2s_skin_is_watched_and_is_saved_with_its_split) {
    uint8_t unused[4];
    file_bytes model = md2_unnamed_frames(4), skin = pcx_random((pcx_layout){1, 1, 8, 3, 0}, 1, unused);
    save_bytes(&model, "tris.md2");
    save_bytes(&skin, "paint/job.pcx");
    open_viewer("tris.md2 --skin paint/job.pcx --split hop=1-3 --time 0.1");
    take_snapshot(&before);
    skin = pcx_random((pcx_layout){1, 1, 8, 1, 0}, 2, unused);
    save_bytes(&skin, "paint/job.pcx");
    await(changed_pixels(&before, SUBJECT) > 1000);
    save_as("tris.json");
    close_viewer();
    assert_string_equal(json_string_value(json_object_get(first_object("tris.json"), "skin")), "paint/job.pcx");
    expect_near(take_pose("tris.json --clip hop --time 0.1")->bounds.min.x, 2, 1e-5);
}

TEST(a_changed_file_is_reloaded_under_the_same_camera_and_a_broken_one_is_not) {
    const char *scene = "{'version': 1, 'objects': [{'name': '\xE7\x89\x9B', 'model': 'changing.obj'}]}";
    write_lump("changing.obj", 1);
    write_json("live.json", scene);
    open_viewer("live.json");
    take_snapshot(&before);
    act("mousemove 20 60 mousedown 1 mousemove 90 90 mouseup 1 click --repeat 3 --delay 1 4");
    write_json("live.json", "{'version': 1, 'objects': [{'mod");
    await(shows(RED, NOTICES));
    expect(changed_pixels(&before, SUBJECT) > 3000);
    take_snapshot(&before);

    write_json("live.json", scene);
    await(!shows(RED, NOTICES) && shows(BLUE, NOTICES));
    assert_int_equal(changed_pixels(&before, SUBJECT), 0);

    write_lump("changing.obj", 0.9);
    await(changed_pixels(&before, SUBJECT) > 3000);
    expect(strstr(close_viewer().err, "error: live.json: "));
}

TEST(a_save_spares_a_scene_file_that_was_edited_since_it_loaded) {
    write_json("edited.json", "{'version': 1, 'objects': [{'model': 'lump.obj'}]}");
    open_viewer("edited.json");
    write_json("edited.json", "{'version': 1, 'typo");
    await(shows(RED, NOTICES));
    save_as("edited-2.json");
    close_viewer();
    expect(file_contains("edited.json", "typo"));
}

TEST(at_time_0_it_opens_paused_and_a_fluid_can_be_raymarched_pulled_and_saved) {
    write_json("drop.json", "{'version': 1, 'gravity': [0, 0, 0], 'objects': [{'shape': {'kind': 'sphere', "
                            "'color': [1, 0, 0]}, 'soft': {'kind': 'fluid', 'droplet_count': 30}}]}");
    open_viewer("drop.json --time 0");
    act("key ctrl+s");
    await(shows(BLUE, NOTICES));
    expect(!has_played(0.02));
    take_snapshot(&before);
    act("mousemove 160 175 mousedown 1 mousemove 165 170 mousemove 260 90");
    await(changed_pixels(&before, SUBJECT) > 3000 && shows(AMBER, (region){260, 90, 1, 1}));
    act("mouseup 1 mousemove %d %d click 1 key ctrl+s", SLIDER_LEFT + SLIDER_WIDTH * 3 / 4, VARIANTS_Y);
    await(file_contains("drop.json", "\"raymarch\": true") && file_contains("drop.json", "sphere"));
    expect(!*close_viewer().err);
}

TEST(a_springs_slider_is_saved) {
    open_viewer("slider.gltf --spring sail --time 0 -o sprung.json");
    int y;
    expect(find_color(SLIDER_BLUE, SLIDERS, NULL, &y));
    act("mousemove %d %d click 1", SLIDER_LEFT + SLIDER_WIDTH / 2, y + SLIDER_PITCH + 2); /* From 0.2 to 20 Hz. */
    save_as("sprung.json");
    close_viewer();
    json_t *chain = json_array_get(json_object_get(first_object("sprung.json"), "springs"), 0);
    assert_string_equal(json_string_value(json_object_get(chain, "bone")), "sail");
    expect_near(json_number_value(json_object_get(chain, "frequency")), 2, 0.05);
}

static void forget_display(void) { unsetenv("DISPLAY"); }

TEST(without_a_display_it_says_so_and_points_to_render) {
    outcome ran = finish_limber(start_limber("view lump.obj", forget_display));
    expect_failure(ran, 1, "no display");
    expect_failure(ran, 1, "limber render");
}

TEST(a_bad_request_ends_it_at_once) {
    expect_failure(run_limber("view gone.obj"), 1, "gone.obj");
    expect_failure(run_limber("view lump.obj --soft jelly --time 601"), 2, "limit of 600");
    expect_failure(run_limber("view lump.obj -o a.png"), 2, "end the name in .json");
    expect_failure(run_limber("view lump.obj -o nowhere/a.json"), 1, "nowhere/a.json: cannot write");
}

static int set_up(void **state) { return write_models(state) || start_screen(state); }

int main(void) {
    require_glfw(LIMBER_WITH_VIEWER);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_settled_jelly_stays_still_until_it_is_dragged_or_poked, kill_program),
        cmocka_unit_test_teardown(going_back_in_a_simulation_gives_the_same_picture, kill_program),
        cmocka_unit_test_teardown(a_kept_moment_comes_back_after_the_body_was_steered_away, kill_program),
        cmocka_unit_test_teardown(a_stroke_with_the_knife_cuts_cloth, kill_program),
        cmocka_unit_test_teardown(a_saved_scene_opens_with_the_same_settings, kill_program),
        cmocka_unit_test_teardown(saving_over_the_open_scene_neither_reloads_it_nor_applies_an_option_twice,
                                  kill_program),
        cmocka_unit_test_teardown(a_scene_with_a_hidden_object_is_saved_beside_the_file_that_has_it, kill_program),
        cmocka_unit_test_teardown(the_chosen_clip_and_kind_outlast_a_reload_of_the_model_and_are_saved, kill_program),
        cmocka_unit_test_teardown(an_md2s_skin_is_watched_and_is_saved_with_its_split, kill_program),
        cmocka_unit_test_teardown(a_changed_file_is_reloaded_under_the_same_camera_and_a_broken_one_is_not,
                                  kill_program),
        cmocka_unit_test_teardown(a_save_spares_a_scene_file_that_was_edited_since_it_loaded, kill_program),
        cmocka_unit_test_teardown(at_time_0_it_opens_paused_and_a_fluid_can_be_raymarched_pulled_and_saved,
                                  kill_program),
        cmocka_unit_test_teardown(a_springs_slider_is_saved, kill_program),
        cmocka_unit_test(without_a_display_it_says_so_and_points_to_render),
        cmocka_unit_test(a_bad_request_ends_it_at_once),
    };
    return cmocka_run_group_tests(tests, set_up, stop_screen);
}
