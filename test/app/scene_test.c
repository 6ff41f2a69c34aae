#include "app/models.h"
#include "app/program.h"
#include "support/expect.h"
#include "support/files.h"

#include <string.h>

static int write_scenes(void **state) {
    write_json("scenes/pair.json",
               "{'version': 1, 'gravity': [0, -2, 0], 'objects': ["
               "{'name': 'boat', 'model': '../slider.gltf', 'clip': 1, 'position': [10, 0, 0], 'scale': 3,"
               " 'rotation': [0, 1, 0, 0]},"
               "{'name': 'crates', 'model': '../boxes.obj', 'soft': {'kind': 'jelly', 'parts': ['high']}}]}");
    return write_models(state);
}

TEST(each_object_is_placed_and_written_under_its_name) {
    const char *text = take_pose("scenes/pair.json --time 0.25")->text;
    const char boat[] = "o boat\nv 10 3 0\nv 7 3 0\nv 10 6 0\nf 1 2 3\no crates\n";
    expect_that(strncmp(text, boat, strlen(boat)) == 0 && !strstr(text + strlen(boat), "o "), "%s", text);
    json_t *summary = info("scenes/pair.json");
    expect(json_integer_value(json_object_get(summary, "triangles")) == 25);
    expect(json_array_size(json_object_get(summary, "objects")) == 2 && !json_object_get(summary, "floor"));
}

TEST(numbers_are_physical_and_no_floor_is_implied) {
    const pose *fallen = take_pose("scenes/pair.json --time 2 --hide boat");
    expect(!strstr(fallen->text, "boat"));
    expect_near(fallen->bounds.min.y, 2 - 2.0 * 2 * 2 / 2, 0.02);
    expect_near(fallen->bounds.max.y, 2, 0); /* The low box is not soft. */
}

TEST(without_gravity_a_body_stays_put) {
    write_json("space.json",
               "{'version': 1, 'gravity': [0, 0, 0], 'objects': [{'model': 'lump.obj', 'soft': {'kind': 'jelly'}}]}");
    expect_between(pose_distance(take_pose("space.json --time 0.5"), 1, take_pose("lump.obj")), 0, 1e-4);
}

TEST(a_body_lands_on_a_listed_collider_which_is_not_written) {
    write_json("shelf.json", "{'version': 1, 'colliders': [{'shape': 'box', 'half_extents': [5, 0.9, 5]}],"
                             "'objects': [{'model': 'boxes.obj', 'hide': ['high'], 'soft': {'kind': 'jelly'}}]}");
    const pose *landed = take_pose("shelf.json --time 1.5");
    expect_near(landed->bounds.min.y, 0.9, 0.01);
    assert_int_equal(landed->count, take_pose("boxes.obj --hide high")->count);
}

TEST(options_go_to_the_objects_that_have_the_name) {
    expect_near_vec3(take_pose("scenes/pair.json --clip Slide --time 0.25")->vertices[0], lmb_v3(7, 0, 0), 0);
    expect_near_vec3(take_pose("scenes/pair.json --scale 1")->vertices[1], lmb_v3(9, 0, 0), 0);
    expect_near(take_pose("scenes/pair.json --hide boat --hide low")->bounds.min.x, 3, 1e-5);
    const pose *both = take_pose("scenes/pair.json --soft jelly --part crates --time 1");
    expect_near_vec3(both->vertices[0], lmb_v3(10, 0, 0), 0);
    expect_near(both->bounds.min.y, 0, 0.01);
    expect_near(both->vertices[3].y, take_pose("boxes.obj")->vertices[0].y - 1, 0.01);
    expect_failure(run_limber("info scenes/pair.json --clip Walk"), 1, "Slide");
    expect_failure(run_limber("info scenes/pair.json --hide hull"), 1, "\"boat\", \"sail\", \"crates\", \"low\"");
}

#define STATED_STIFFNESS(modulus)                                                                                      \
    "{'version': 1, 'colliders': [{'position': [0, 1, 0]}], 'objects': [{'model': 'boxes.obj', 'hide': ['high'],"      \
    "'soft': {'kind': 'jelly', 'cell_size': 0.25, 'young_modulus': " modulus "}}]}"

TEST(amount_divides_a_stiffness_that_the_scene_states) {
    write_json("firm.json", STATED_STIFFNESS("2e5"));
    write_json("soft.json", STATED_STIFFNESS("1e5"));
    const pose *soft = take_pose("soft.json --time 0.2");
    expect(pose_distance(take_pose("firm.json --time 0.2"), 1, soft) > 1e-3);
    expect_between(pose_distance(take_pose("firm.json --amount 2 --time 0.2"), 1, soft), 0, 1e-6);
}

TEST(a_scene_without_objects_is_empty) {
    write_json("void.JSON", "{'version': 1}");
    assert_string_equal(take_pose("void.JSON --time 1")->text, "");
    expect(json_is_null(json_object_get(info("void.JSON"), "bounds")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_object_is_placed_and_written_under_its_name),
        cmocka_unit_test(numbers_are_physical_and_no_floor_is_implied),
        cmocka_unit_test(without_gravity_a_body_stays_put),
        cmocka_unit_test(a_body_lands_on_a_listed_collider_which_is_not_written),
        cmocka_unit_test(options_go_to_the_objects_that_have_the_name),
        cmocka_unit_test(amount_divides_a_stiffness_that_the_scene_states),
        cmocka_unit_test(a_scene_without_objects_is_empty),
    };
    return cmocka_run_group_tests(tests, write_scenes, NULL);
}
