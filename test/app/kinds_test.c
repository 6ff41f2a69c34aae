/* The options for poke, fluid, rig, spring jelly and spring bones, and the sample scenes. */
#include "app/models.h"
#include "app/program.h"
#include "support/expect.h"
#include "support/files.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PUP "scenes/pup.glb"

static int set_up(void **state) {
    return write_models(state) || symlink(LIMBER_SOURCE_DIR "/samples/scenes", scratch_path("scenes"));
}

static json_int_t particles(const char *arguments) {
    return json_integer_value(
        json_object_get(json_array_get(json_object_get(info(arguments), "bodies"), 0), "particles"));
}

static void expect_poked_in_place(const char *model) {
    const pose *rest = take_pose("%s", model);
    double size = lmb_bounds_size(rest->bounds);
    expect_between(pose_distance(take_pose("%s --soft poke --time 0.15", model), 1, rest) / size, 0, 1e-5);
    expect_between(pose_distance(take_pose("%s --soft poke --time 0.27", model), 1, rest) / size, 0.01, 0.4);
    expect_between(pose_distance(take_pose("%s --soft poke --time 6", model), 1, rest) / size, 0, 1e-3);
}

TEST(a_lone_poke_body_of_any_shape_stays_put_is_poked_and_settles) {
    write_lump("tiny.obj", 1e-4);
    expect_poked_in_place("tiny.obj");
    expect_poked_in_place("boxes.obj"); /* The camera sees nothing in its middle. */
    expect_poked_in_place("slider.gltf --clip none");
    expect_poked_in_place(PUP " --clip none");
    limber("info boxes.obj --soft poke --part low --soft poke --part high");
    expect(!json_object_get(info("lump.obj --soft poke"), "floor"));
}

TEST(a_fluid_is_written_as_the_same_mesh_however_it_is_drawn) {
    const pose *meshed = take_pose("lump.obj --soft fluid --time 0.2"), *start = take_pose("lump.obj --soft fluid");
    assert_string_equal(take_pose("lump.obj --soft fluid --raymarch --time 0.2")->text, meshed->text);
    double size = lmb_bounds_size(take_pose("lump.obj")->bounds);
    expect_near(lmb_bounds_size(start->bounds) / size, 1, 0.15);
    expect_near((start->bounds.max.y - meshed->bounds.max.y) / size, 9.81 * 0.2 * 0.2 / 2, 0.02);
    json_t *summary = info("lump.obj --soft fluid --raymarch");
    assert_int_equal(json_integer_value(json_object_get(summary, "vertices")), start->count);
    int faces = 0;
    for (const char *line = start->text; (line = strstr(line + 1, "\nf "));) faces++;
    expect(faces > 100 && json_integer_value(json_object_get(summary, "triangles")) == faces);
}

TEST(a_cube_of_springs_has_a_point_for_each_corner_and_a_core_and_lands) {
    assert_int_equal(particles("boxes.obj --hide high --soft jelly --structure pairs"), 8 + 1);
    expect_near(take_pose("boxes.obj --hide high --soft jelly --structure edges --time 2")->bounds.min.y, 0, 0.1);
}

TEST(a_rig_lands_and_bone_limits_it) {
    expect_near(take_pose(PUP " --soft rig")->bounds.min.y / lmb_bounds_size(take_pose(PUP)->bounds), 1.0 / 3, 1e-4);
    expect_near(take_pose(PUP " --soft rig --time 2")->bounds.min.y, 0, 0.02);
    assert_int_equal(particles(PUP " --soft rig --bone head --bone spine_1"), 2 * 4);
    expect_failure(run_limber("info " PUP " --soft rig --bone wing"), 1, "spine_1");
    expect_failure(run_limber("info lump.obj --soft rig"), 1, "skin");
}

/* How far the tail is from where the clip alone puts it. */
static double swing(const char *options) {
    return pose_distance(take_pose(PUP " --clip none --time 4 --spring tail_1 %s", options), 1,
                         take_pose(PUP " --clip none"));
}

TEST(a_lone_model_with_springs_stays_in_place_and_feels_amount_and_air) {
    expect_between(pose_distance(take_pose(PUP " --spring tail_1"), 1, take_pose(PUP)), 0, 1e-6);
    expect_between(pose_distance(take_pose(PUP " --spring tail_1 --time 0.7"), 1, take_pose(PUP " --time 0.7")), 0.005,
                   0.3);
    expect(!json_object_get(info(PUP " --spring tail_1"), "floor"));
    double blown = swing("--wind 8,0,0");
    expect(blown > swing("") + 0.005 && swing("--amount 4 --wind 8,0,0") > 1.5 * blown);
    assert_string_equal(take_pose(PUP " --spring tail_1 --travel 3 --time 0.5")->text,
                        take_pose(PUP " --spring tail_1 --wind 0,0,-3 --time 0.5")->text);
    expect_failure(run_limber("info " PUP " --spring wing"), 1, "tail_1");
}

TEST(in_a_scene_a_spring_or_rig_goes_to_the_objects_that_it_fits) {
    write_json("mixed.json", "{'version': 1, 'objects': [{'shape': {'kind': 'box'}}, {'model': '" PUP "'}]}");
    expect(pose_distance(take_pose("mixed.json --spring tail_1 --time 0.7"), 1, take_pose("mixed.json --time 0.7")) >
           0.005);
    const pose *fallen = take_pose("mixed.json --soft rig --time 1");
    expect(fallen->bounds.min.y < -2 && fallen->bounds.max.y == 0.5f);
    expect_failure(run_limber("info mixed.json --spring wing"), 1, "--spring wing fits no object");
}

static const char *const SCENES[] = {"flesh", "fluid", "jelly", "pile", "poke", "rig", "springs", "tear", "water"};

TEST(every_sample_scene_moves) {
    for (size_t i = 0; i < sizeof SCENES / sizeof *SCENES; i++) {
        const pose *a = take_pose("scenes/%s.json", SCENES[i]), *b = take_pose("scenes/%s.json --time 0.17", SCENES[i]);
        double moved = a->count == b->count ? pose_distance(a, 1, b) : a->bounds.max.y - b->bounds.max.y;
        expect_that(moved > 0.02, "%s moved %g", SCENES[i], moved);
    }
}

/* The backdrop and the ground are greyish, and every subject is vivid. */
TEST(every_sample_scene_shows_its_subject) {
    if (!LIMBER_WITH_GL) skip();
    for (size_t i = 0; i < sizeof SCENES / sizeof *SCENES; i++) {
        limber("render scenes/%s.json --time 0.2 --size 96x64 -o scene.png", SCENES[i]);
        int width, height, vivid = 0;
        uint8_t *pixels = stbi_load(scratch_path("scene.png"), &width, &height, NULL, 3);
        expect(pixels);
        for (const uint8_t *p = pixels; p < pixels + 3 * width * height; p += 3) vivid += abs(p[0] - p[1]) > 35;
        stbi_image_free(pixels);
        expect_that(vivid > width * height / 30, "%s has %d vivid pixels", SCENES[i], vivid);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_poke_body_of_any_shape_stays_put_is_poked_and_settles),
        cmocka_unit_test(a_fluid_is_written_as_the_same_mesh_however_it_is_drawn),
        cmocka_unit_test(a_cube_of_springs_has_a_point_for_each_corner_and_a_core_and_lands),
        cmocka_unit_test(a_rig_lands_and_bone_limits_it),
        cmocka_unit_test(a_lone_model_with_springs_stays_in_place_and_feels_amount_and_air),
        cmocka_unit_test(in_a_scene_a_spring_or_rig_goes_to_the_objects_that_it_fits),
        cmocka_unit_test(every_sample_scene_moves),
        cmocka_unit_test(every_sample_scene_shows_its_subject),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
