#include "app/models.h"
#include "app/program.h"
#include "support/expect.h"
#include "support/files.h"

#include <string.h>

TEST(info_gives_counts_clips_bounds_and_the_tree) {
    assert_string_equal(limber("info slider.gltf --clip=Rise").out, "slider.gltf\n"
                                                                    "  parts          1\n"
                                                                    "  vertices       3\n"
                                                                    "  triangles      1\n"
                                                                    "  meshes         1\n"
                                                                    "  bounds         0 0 0 to 1 1 0\n"
                                                                    "  size           1 x 1 x 0\n"
                                                                    "  clips          2\n"
                                                                    "    0: Slide, 0.5 s\n"
                                                                    "    1: Rise, 0.5 s (playing)\n"
                                                                    "  nodes          2\n"
                                                                    "    resource \"slider\" #0\n"
                                                                    "      node \"mast\" #1\n"
                                                                    "        mesh \"sail\" #2\n");
    int triangles, parent;
    double duration, top, ignored;
    const char *clip;
    expect(json_unpack(info("slider.gltf"), "{si s[{sssF}] s{s[FFF]} s[{si}]}", "triangles", &triangles, "clips",
                       "name", &clip, "duration", &duration, "bounds", "max", &ignored, &top, &ignored, "nodes",
                       "parent", &parent) == 0);
    expect(triangles == 1 && strcmp(clip, "Slide") == 0 && duration == 0.5 && top == 1 && parent == 1);
}

TEST(a_clip_is_posed_exactly_at_any_time_and_loops) {
    assert_string_equal(take_pose("slider.gltf --time 0.125")->text,
                        "o sail\nv 0.5 0 0\nv 1.5 0 0\nv 0.5 1 0\nf 1 2 3\n");
    expect_near_vec3(take_pose("slider.gltf --clip 1 --time=1000000.25 --scale 7")->vertices[0], lmb_v3(0, 1, 0), 0);
    expect_near_vec3(take_pose("--clip none --time 0.25 slider.gltf")->vertices[0], lmb_v3(0, 0, 0), 0);
}

/* Over the slider's buffer. One node has two primitives and is mirrored; the other's name holds a line break. */
static void write_mixed(void) {
    write_json(
        "mixed.gltf",
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [1, 0]}],"
        "'nodes': [{'name': 'mirror', 'mesh': 0, 'scale': [-1, 1, 1], 'translation': [5, 0, 0]},"
        "{'name': 'dots\\nv 9 9 9\\u001b\\\\', 'mesh': 1, 'translation': [0, 0, 0.1]}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 1}, {'attributes': {'POSITION': 0}}]},"
        "{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 0}]}],"
        "'buffers': [{'uri': 'slider.bin', 'byteLength': 92}], 'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}]}");
}

TEST(a_pose_has_each_node_with_its_used_vertices_then_its_faces) {
    write_mixed();
    assert_string_equal(take_pose("mixed.gltf")->text,
                        "o mirror\nv 5 0 0\nv 4 0 0\nv 5 0 0\nv 4 0 0\nv 5 1 0\nf 3 5 4\nl 1 2\n"
                        "o dots_v 9 9 9__\nv 0 0 0.100000001\nv 1 0 0.100000001\nv 0 1 0.100000001\np 6\np 7\np 8\n");
}

TEST(names_stay_text_in_info) {
    write_mixed();
    expect(strstr(limber("info mixed.gltf").out, "      mesh \"dots?v 9 9 9?\\\\\" #4\n"));
    const json_t *node = json_array_get(json_object_get(info("mixed.gltf"), "nodes"), 1);
    assert_string_equal(json_string_value(json_object_get(node, "name")), "dots\nv 9 9 9\033\\");
    scratch_text("caf\xE9 1.OBJ", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_string_equal(json_string_value(json_object_get(info("caf\xE9~1.OBJ"), "file")), "caf? 1.OBJ");
}

TEST(a_hidden_part_is_left_out) {
    const pose *shown = take_pose("boxes.obj --hide low");
    expect(strncmp(shown->text, "o high\n", 7) == 0 && !strstr(shown->text, "o low"));
    expect_near_vec3(shown->bounds.min, lmb_v3(3, 2, 0), 0);
}

static double floor_height(const char *arguments) {
    const json_t *height = json_object_get(info(arguments), "floor");
    expect(height);
    return json_number_value(height);
}

TEST(a_soft_model_starts_unmoved_a_third_of_its_size_above_the_floor) {
    const pose *rest = take_pose("lump.obj"), *start = take_pose("lump.obj --soft jelly");
    float size = lmb_bounds_size(rest->bounds), lift = size / 3 - rest->bounds.min.y;
    assert_int_equal(start->count, rest->count);
    for (int i = 0; i < rest->count; i++)
        expect_near_vec3(start->vertices[i], lmb_v3_add(rest->vertices[i], lmb_v3(0, lift, 0)), 1e-5 * size);
    expect(floor_height("lump.obj --soft jelly") == 0);
    expect(!json_object_get(info("lump.obj"), "floor"));
}

TEST(a_lone_model_falls_as_if_one_metre_across_unless_given_a_scale) {
    const double fall = 9.81 * 0.2 * 0.2 / 2; /* The boxes are 4 units across, so they start at 4/3. */
    expect_near(take_pose("boxes.obj --soft jelly --time 0.2")->bounds.min.y, 4.0 / 3 - 4 * fall, 0.02 * 4 * fall);
    expect_near(take_pose("boxes.obj --soft jelly --time 0.2 --scale 0.5")->bounds.min.y, 4.0 / 3 - 2 * fall,
                0.02 * 2 * fall);
}

TEST(with_only_some_parts_soft_nothing_is_lifted_and_the_floor_is_at_the_lowest_point) {
    expect_near(floor_height("boxes.obj --soft jelly --part high"), 1, 1e-6);
    const pose *rest = take_pose("boxes.obj"), *later = take_pose("boxes.obj --soft jelly --part high --time 0.15");
    for (int i = 0; i < rest->count; i++) {
        float drop = rest->vertices[i].x > 2 ? 4 * 9.81f * 0.15f * 0.15f / 2 : 0;
        expect_near_vec3(later->vertices[i], lmb_v3_sub(rest->vertices[i], lmb_v3(0, drop, 0)), 0.03 * drop + 1e-6);
    }
    expect(floor_height("boxes.obj --soft jelly --part high --soft balloon --part low") == 0);
}

TEST(a_model_moves_alike_in_any_unit) {
    write_lump("tiny.obj", 0.001);
    write_lump("huge.obj", 1000);
    const double times[] = {0.25, 0.4, 0.7, 1.5};
    const pose *start = take_pose("huge.obj --soft jelly");
    double size = lmb_bounds_size(start->bounds);
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        const pose *huge = take_pose("huge.obj --soft jelly --time %g", times[i]);
        expect_between(pose_distance(take_pose("tiny.obj --soft jelly --time %g", times[i]), 1e6, huge), 0,
                       0.01 * size);
        expect(pose_distance(start, 1, huge) > 0.25 * size);
    }
}

static double height_of(const pose *taken) { return taken->bounds.max.y - taken->bounds.min.y; }

TEST(a_larger_amount_squashes_further) {
    double firm = height_of(take_pose("lump.obj --soft jelly --amount 0.3 --time 0.35"));
    const pose *soft = take_pose("lump.obj --soft jelly --amount 3 --time 0.35");
    expect(height_of(soft) < 0.95 * firm);
    assert_string_equal(take_pose("lump.obj --amount 3 --soft jelly --time 0.35")->text, soft->text);
}

TEST(travel_is_felt_as_wind_from_ahead) {
    const pose *travelling = take_pose("slider.gltf --soft cloth --travel 3 --time 0.2");
    expect(travelling->bounds.max.z < -0.001);
    assert_string_equal(take_pose("slider.gltf --soft cloth --wind 0,0,-3 --time 0.2")->text, travelling->text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_gives_counts_clips_bounds_and_the_tree),
        cmocka_unit_test(a_clip_is_posed_exactly_at_any_time_and_loops),
        cmocka_unit_test(a_pose_has_each_node_with_its_used_vertices_then_its_faces),
        cmocka_unit_test(names_stay_text_in_info),
        cmocka_unit_test(a_hidden_part_is_left_out),
        cmocka_unit_test(a_soft_model_starts_unmoved_a_third_of_its_size_above_the_floor),
        cmocka_unit_test(a_lone_model_falls_as_if_one_metre_across_unless_given_a_scale),
        cmocka_unit_test(with_only_some_parts_soft_nothing_is_lifted_and_the_floor_is_at_the_lowest_point),
        cmocka_unit_test(a_model_moves_alike_in_any_unit),
        cmocka_unit_test(a_larger_amount_squashes_further),
        cmocka_unit_test(travel_is_felt_as_wind_from_ahead),
    };
    return cmocka_run_group_tests(tests, write_models, NULL);
}
