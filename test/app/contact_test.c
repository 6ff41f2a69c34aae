/* Flesh, contact, tears and dents, from the command line and scene files. */
#include "app/models.h"
#include "app/program.h"
#include "support/expect.h"
#include "support/files.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PUP "scenes/pup.glb"
#define CUBE "'shape': {'kind': 'box', 'size': [0.4, 0.4, 0.4]}"
#define FIRM "'kind': 'jelly', 'cell_size': 0.1, 'young_modulus': 3e5"

static int set_up(void **state) {
    return write_models(state) || symlink(LIMBER_SOURCE_DIR "/samples/scenes", scratch_path("scenes"));
}

static const pose *play(const char *keys, double seconds) {
    char text[1024];
    snprintf(text, sizeof text, "{'version': 1, %s}", keys);
    write_json("played.json", text);
    return take_pose("played.json --time %g", seconds);
}

TEST(lone_flesh_stays_on_its_skeleton_with_no_floor_and_bone_limits_it) {
    const pose *plain = take_pose(PUP " --time 0.7"), *fleshy = take_pose(PUP " --soft flesh --time 0.7");
    double size = lmb_bounds_size(plain->bounds);
    expect_between(pose_distance(take_pose(PUP " --soft flesh"), 1, take_pose(PUP)) / size, 0, 1e-5);
    expect_between(pose_distance(fleshy, 1, plain) / size, 0.002, 0.1);
    expect(!json_object_get(info(PUP " --soft flesh"), "floor"));
    const pose *tail = take_pose(PUP " --soft flesh --bone tail_3 --bone tail_4 --time 0.7");
    expect(pose_distance(tail, 1, plain) > 1e-4);
    for (int v = 0; v < plain->count; v++)
        if (plain->vertices[v].z > 0)
            expect_near(lmb_v3_length(lmb_v3_sub(tail->vertices[v], plain->vertices[v])), 0, 1e-5);
    expect_failure(run_limber("info lump.obj --soft flesh"), 1, "skin");
}

TEST(bodies_in_a_scene_stack_unless_a_filter_parts_them) {
#define STACK(filter)                                                                                                  \
    "'colliders': [{}], 'objects': [{" CUBE ", 'position': [0, 0.2, 0], 'soft': {" FIRM ", 'layers': [4]}},"           \
    "{" CUBE ", 'position': [0, 0.65, 0], 'soft': {" FIRM filter "}}]"
    expect_near(play(STACK(""), 1.5)->bounds.max.y, 0.8, 0.03);
    expect_near(play(STACK(", 'ignores': [4]"), 1.5)->bounds.max.y, 0.4, 0.02);
}

TEST(a_rising_mesh_collider_lifts_what_lies_on_it) {
    scratch_text("deck.obj", "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 4 3 2 1\n");
    const pose *lifted = play("'colliders': [{'model': 'deck.obj', 'velocity': [0, 0.5, 0]}], 'objects': [{" CUBE
                              ", 'position': [0, 0.21, 0], 'soft': {" FIRM "}}]",
                              2);
    expect_near(lifted->bounds.min.y, 1, 0.01);
}

TEST(a_bodys_velocity_and_force_move_it_as_newton_says) {
    const pose *moved = play("'gravity': [0, 0, 0], 'objects': [{" CUBE ", 'soft': {" FIRM
                             ", 'mass': 2, 'velocity': [1, 0, 0], 'force': [0, 0, 4]}}]",
                             1);
    expect_near(lmb_bounds_center(moved->bounds).x, 1, 1e-3);
    expect_near(lmb_bounds_center(moved->bounds).z, 1, 0.02);
}

TEST(a_scripted_cut_drops_what_hangs_below_it) {
    const char *banner =
        "'objects': [{'shape': {'kind': 'grid', 'columns': 8, 'rows': 8, 'rotation': [0.70710678, 0, 0, 0.70710678]},"
        "'soft': {'kind': 'cloth', 'air_drag': 0, 'pin': [{'min': [-1, 0.49, -1], 'max': [1, 1, 1]}],"
        "'cuts': [{'time': 0.5, 'blade': [[-2, 0.01, -1], [2, 0.01, -1], [2, 0.01, 1], [-2, 0.01, 1]]}]}}]";
    assert_int_equal(play(banner, 0.4)->count, 81);
    const pose *cut = play(banner, 1);
    assert_int_equal(cut->count, 81 + 9);
    expect_near(cut->bounds.min.y, -0.5 - 9.81 * 0.5 * 0.5 / 2, 0.1);
}

TEST(yield_leaves_a_dropped_jelly_flatter) {
    const pose *elastic = take_pose("boxes.obj --hide high --soft jelly --amount 2 --time 3");
    const pose *dented = take_pose("boxes.obj --hide high --soft jelly --amount 2 --yield 0.02 --time 3");
    expect(dented->bounds.max.y < elastic->bounds.max.y - 0.02);
}

TEST(an_option_for_one_kind_must_follow_that_kind) {
    expect_failure(run_limber("info lump.obj --self-collision"), 2, "after a --soft");
    expect_failure(run_limber("info lump.obj --soft jelly --tear 1"), 2, "after --soft cloth or balloon");
    expect_failure(run_limber("info lump.obj --soft cloth --yield 1"), 2, "after --soft jelly");
    expect_failure(run_limber("info lump.obj --soft cloth --paint pink"), 2, "alpha");
    expect_failure(run_limber("info lump.obj --soft cloth --paint red"), 1, "colours");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lone_flesh_stays_on_its_skeleton_with_no_floor_and_bone_limits_it),
        cmocka_unit_test(bodies_in_a_scene_stack_unless_a_filter_parts_them),
        cmocka_unit_test(a_rising_mesh_collider_lifts_what_lies_on_it),
        cmocka_unit_test(a_bodys_velocity_and_force_move_it_as_newton_says),
        cmocka_unit_test(a_scripted_cut_drops_what_hangs_below_it),
        cmocka_unit_test(yield_leaves_a_dropped_jelly_flatter),
        cmocka_unit_test(an_option_for_one_kind_must_follow_that_kind),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
