/* `limber bake`: its options, its report, and what it leaves behind when it is stopped. */
#include "app/models.h"
#include "app/program.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/folder.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PUP "scenes/pup.glb"
#define CUBE "boxes.obj --hide high --soft jelly"

static int set_up(void **state) {
    return write_models(state) || symlink(LIMBER_SOURCE_DIR "/samples/scenes", scratch_path("scenes"));
}

static double reported(outcome ran, const char *label) {
    const char *at = strstr(ran.out, label);
    expect_that(at, "the report lacks \"%s\": %s", label, ran.out);
    return strtod(at + strlen(label), NULL);
}

static outcome bake(const char *arguments) {
    outcome ran = run_limber("bake %s -o baked.glb", arguments);
    expect_that(ran.status == 0, "%s: %s", arguments, ran.err);
    return ran;
}

static json_t *clip_field(int clip, const char *key) {
    return json_object_get(json_array_get(json_object_get(info("baked.glb"), "clips"), (size_t)clip), key);
}

/* The report has three figures, and a pose nine. */
static void expect_plays_as_live(const char *live, const char *options, const char *clip) {
    char arguments[256];
    snprintf(arguments, sizeof arguments, "%s %s", live, options);
    double allowed = 1.005 * reported(bake(arguments), "worst error: ") + 1e-5;
    for (int step = 7; step < 30; step += 11)
        expect_between(pose_distance(take_pose("baked.glb %s --time %.12f", clip, step / 60.0), 1,
                                     take_pose("%s %s --time %.12f", live, clip, step / 60.0)),
                       0, allowed);
}

TEST(a_bake_plays_as_the_live_run_does_within_the_error_that_it_prints) {
    expect_plays_as_live(CUBE, "--seconds 0.6", "");
    expect_plays_as_live(CUBE, "--seconds 0.6 --as morphs --fps 20", "");
    expect_plays_as_live(PUP " --spring tail_1", "", "");
    expect_plays_as_live(PUP " --soft flesh", "--bones 4", "");
    expect_plays_as_live("slider.gltf --soft poke", "--clip Rise --clip Slide", "--clip Slide");
    expect_plays_as_live("scenes/jelly.json", "--seconds 0.6", "");
}

TEST(the_report_gives_the_files_size_and_the_options_reach_the_bake) {
    outcome ran = bake("lump.obj --soft cloth --seconds 0.75 --bones 3");
    struct stat status;
    expect(stat(scratch_path("baked.glb"), &status) == 0);
    expect_near(reported(ran, "size: "), (double)status.st_size, 0);
    expect_near(reported(ran, "added "), 3, 0);
    expect_between(reported(ran, "mean error: "), 1e-6, reported(ran, "worst error: "));
    expect_near(json_number_value(clip_field(0, "duration")), 0.75, 1e-6);

    double loose = reported(bake("lump.obj --soft cloth --seconds 0.75 --as morphs --tolerance 5%"), "added ");
    expect_near(reported(bake("lump.obj --soft cloth --seconds 0.75 --as morphs --tolerance 0.05"), "added "), loose,
                0);
    expect(reported(bake("lump.obj --soft cloth --seconds 0.75 --as morphs"), "added ") > loose);

    bake(CUBE " --seconds 0.1 --pre-roll 0.2");
    expect_between(pose_distance(take_pose("baked.glb"), 1, take_pose(CUBE " --time 0.2")), 0, 0.004);
}

/* A triangle that ends twice as wide as it starts. */
static void write_grower(void) {
    const float data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, /* times */ 0, 0.5f, /* scales */ 1, 1, 1, 2, 1, 1};
    scratch_bytes("grower.bin", data, sizeof data);
    write_json("grower.gltf",
               "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}],"
               "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
               "'buffers': [{'uri': 'grower.bin', 'byteLength': 68}], 'bufferViews': [{'buffer': 0, 'byteLength': 68}],"
               "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
               "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
               "{'bufferView': 0, 'byteOffset': 44, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
               "'animations': [{'name': 'Grow', 'samplers': [{'input': 1, 'output': 2}],"
               "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}}]}]}");
}

TEST(clip_picks_what_is_simulated_and_loop_lists_those_that_stay_open) {
    expect(strstr(bake("slider.gltf --soft poke --clip Rise").out, "1 simulated, 1 kept"));
    write_grower();
    expect(strstr(bake("grower.gltf --soft poke --loop").out, "not looped, as its own ends differ: Grow"));
    expect(!strstr(bake("slider.gltf --soft poke --loop").out, "not looped")); /* Its clips only travel. */
    outcome hop = bake(PUP " --spring tail_1 --loop"); /* It repeats by itself, and lands at the join. */
    expect(!strstr(hop.out, "not looped") && !strstr(hop.out, "over the tolerance"));
    expect(strstr(bake(PUP " --spring tail_1 --loop --seconds 0.17").out, "as --seconds does not fit its cycle"));
    expect(strstr(bake("lump.obj --soft fluid --loop --seconds 0.05").out, "as a flip-book cannot be closed"));
}

TEST(a_missed_tolerance_is_said_with_what_to_try) {
    expect(strstr(bake("lump.obj --soft cloth --seconds 0.75 --bones 2").out, "0.2%; the bones ran out"));
    expect(strstr(bake(CUBE " --seconds 0.6 --as morphs --fps 5 --tolerance 1%").out, "1%; at --fps 5,"));
    expect(!strstr(bake(CUBE " --seconds 0.6 --as morphs").out, "tolerance"));
}

TEST(with_nothing_to_simulate_it_converts) {
    expect(strstr(bake("lump.obj").out, "0 simulated"));
    expect_near(pose_distance(take_pose("baked.glb"), 1, take_pose("lump.obj")), 0, 0);
    expect(!strstr(bake("lump.obj").err, "ignoring"));
    expect(strstr(bake("lump.obj --as bones --loop").err, "converted as it is, ignoring --loop --as\n"));
}

TEST(clips_from_another_file_play_and_are_baked) {
    const pose *own = take_pose(PUP " --time 0.3");
    write_json("borrower.json",
               "{'version': 1, 'objects': [{'model': '" PUP "', 'clips_from': ['" PUP "'], 'clip': 1}]}");
    expect_near(pose_distance(take_pose("borrower.json --time 0.3"), 1, own), 0, 1e-6);
    bake(PUP " --clips-from " PUP " --clips-from " PUP);
    expect_near(pose_distance(take_pose("baked.glb --clip 2 --time 0.3"), 1, own), 0, 1e-6);
    expect_failure(run_limber("info " PUP " --clips-from slider.gltf"), 1, "slider.gltf");
    expect_failure(run_limber("info borrower.json --clips-from " PUP), 1, "clips_from");
}

TEST(a_request_that_is_wrong_or_past_a_limit_is_refused) {
    expect_failure(run_limber("bake lump.obj -o a.obj"), 2, "must end in .glb");
    expect_failure(run_limber("bake lump.obj --as frames -o a.glb"), 2, "bones, morphs");
    expect_failure(run_limber("bake lump.obj --as morphs --bones 4 -o a.glb"), 2, "does not apply");
    expect_failure(run_limber("bake lump.obj --bones 257 -o a.glb"), 2, "--limit bones=N");
    expect_failure(run_limber("bake lump.obj --tolerance 0 -o a.glb"), 2, "0.2%");
    expect_failure(run_limber("bake " CUBE " --seconds 400 --pre-roll 400 -o a.glb"), 2, "limit of 600");
    expect_failure(run_limber("bake slider.gltf --soft poke --clip Rise --clip Fall -o a.glb"), 1, "Slide");
    write_json("of_slider.json", "{'version': 1, 'objects': [{'model': 'slider.gltf'}]}");
    expect_failure(run_limber("bake of_slider.json -o slider.gltf"), 1, "a model of the scene");
    expect(access(scratch_path("a.glb"), F_OK) != 0);
}

static void allow_small_files(void) { setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000}); }

TEST(running_out_of_room_keeps_the_old_output) {
    const char *output = scratch_text("full/out.glb", "old");
    expect_failure(finish_limber(start_limber("bake " PUP " -o full/out.glb", allow_small_files)), 1, "cannot write");
    expect_untouched(output, "old");
}

static void accept_interrupts(void) { signal(SIGINT, SIG_DFL); }

TEST(an_interrupted_bake_keeps_the_old_output) {
    const char *output = scratch_text("stopped/out.glb", "old");
    pid_t child =
        start_limber("bake scenes/water.json --seconds 120 --threads 1 -o stopped/out.glb", accept_interrupts);
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    kill(child, SIGINT);
    assert_int_equal(finish_limber(child).status, 128 + SIGINT);
    expect_untouched(output, "old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bake_plays_as_the_live_run_does_within_the_error_that_it_prints),
        cmocka_unit_test(the_report_gives_the_files_size_and_the_options_reach_the_bake),
        cmocka_unit_test(clip_picks_what_is_simulated_and_loop_lists_those_that_stay_open),
        cmocka_unit_test(a_missed_tolerance_is_said_with_what_to_try),
        cmocka_unit_test(with_nothing_to_simulate_it_converts),
        cmocka_unit_test(clips_from_another_file_play_and_are_baked),
        cmocka_unit_test(a_request_that_is_wrong_or_past_a_limit_is_refused),
        cmocka_unit_test(running_out_of_room_keeps_the_old_output),
        cmocka_unit_test(an_interrupted_bake_keeps_the_old_output),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
