#include "app/models.h"
#include "app/program.h"
#include "io/movie.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/folder.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 96, HEIGHT = 72, PIXELS = WIDTH * HEIGHT };

static movie render(const char *arguments, const char *output) {
    limber("render %s --size 96x72 -o %s", arguments, output);
    movie read = read_movie(scratch_path(output));
    expect(read.width == WIDTH && read.height == HEIGHT);
    return read;
}

TEST(a_still_is_800_by_600_and_shows_the_model) {
    limber("render lump.obj -o still.png");
    movie read = read_movie(scratch_path("still.png"));
    expect(read.width == 800 && read.height == 600);
    const uint8_t *middle_row = read.pixels + 4 * 800 * 300;
    expect(mean_difference(middle_row, middle_row + 4 * 400, 1) > 5);
    free(read.pixels);
}

TEST(an_animation_lasts_as_long_as_its_clip_and_both_formats_agree) {
    movie gif = render("slider.gltf", "clip.gif"), webp = render("slider.gltf", "clip.WEBP");
    expect(gif.frame_count == 15 && gif.milliseconds == 500 && webp.frame_count == 15 && webp.milliseconds == 500);
    for (int frame = 0; frame < 15; frame++) {
        expect_between(mean_difference(movie_frame(&gif, frame), movie_frame(&webp, frame), PIXELS), 0, 2);
        if (frame) expect(mean_difference(movie_frame(&gif, frame), movie_frame(&gif, frame - 1), PIXELS) > 0.05);
    }
    free(gif.pixels), free(webp.pixels);
}

TEST(orbiting_shows_the_other_side) {
    write_json("turned.json", "{'version': 1, 'objects': [{'model': 'boxes.obj', 'rotation': [0, 1, 0, 0]}]}");
    movie front = render("boxes.obj", "a.png"), back = render("boxes.obj --orbit 180", "a.png");
    movie turned = render("turned.json", "a.png");
    expect(mean_difference(back.pixels, turned.pixels, PIXELS) <
           0.5 * mean_difference(front.pixels, turned.pixels, PIXELS));
    free(front.pixels), free(back.pixels), free(turned.pixels);
}

TEST(a_simulation_lasts_three_seconds_and_a_statue_one_frame) {
    movie falling = render("boxes.obj --soft jelly --fps 2", "fall.gif"), statue = render("boxes.obj", "statue.gif");
    expect(falling.frame_count == 6 && falling.milliseconds == 3000 && statue.frame_count == 1);
    expect(mean_difference(movie_frame(&falling, 0), movie_frame(&falling, 5), PIXELS) > 1);
    free(falling.pixels), free(statue.pixels);
}

/* Two spheres at the corners of the motion fix the camera, so that pictures of different spans compare. */
TEST(a_frame_does_not_depend_on_the_frames_before_it) {
    write_json("fixed.json", "{'version': 1, 'colliders': [{'position': [0, -5.8, 0]},"
                             "{'shape': 'sphere', 'radius': 0.1, 'position': [1, -6, -1.5]},"
                             "{'shape': 'sphere', 'radius': 0.1, 'position': [5, -4, 1.5]}],"
                             "'objects': [{'model': 'lump.obj', 'soft': {'kind': 'jelly'}}]}");
    movie whole = render("fixed.json --fps 7 --seconds 0.45", "whole.gif");
    movie late = render("fixed.json --time 0.2857142857142857", "late.png");
    double same = mean_difference(movie_frame(&whole, 2), late.pixels, PIXELS);
    expect(same < 1 && same < 0.5 * mean_difference(movie_frame(&whole, 0), late.pixels, PIXELS));
    free(whole.pixels), free(late.pixels);
}

TEST(overlays_add_to_the_picture_and_to_each_other) {
    movie plain = render("boxes.obj --soft jelly", "a.png"),
          cage = render("boxes.obj --soft jelly --overlay cage", "a.png");
    movie wires = render("boxes.obj --soft jelly --overlay wireframe", "a.png");
    movie both = render("boxes.obj --soft jelly --overlay cage --overlay wireframe", "a.png");
    expect(mean_difference(plain.pixels, cage.pixels, PIXELS) > 0.1 &&
           mean_difference(plain.pixels, wires.pixels, PIXELS) > 0.1);
    expect(mean_difference(both.pixels, cage.pixels, PIXELS) > 0 &&
           mean_difference(both.pixels, wires.pixels, PIXELS) > 0);
    free(plain.pixels), free(cage.pixels), free(wires.pixels), free(both.pixels);
}

TEST(the_gpu_draws_the_same_picture) {
    write_json(
        "swelling.gltf",
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
        "'meshes': [{'weights': [1], 'primitives': [{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 1}]}]}],"
        "'buffers': [{'uri': 'slider.bin', 'byteLength': 92}], 'bufferViews': [{'buffer': 0, 'byteLength': 92}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 44, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}]}");
    movie cpu = render("swelling.gltf", "a.png"), gpu = render("swelling.gltf --gpu", "a.png");
    expect_between(mean_difference(cpu.pixels, gpu.pixels, PIXELS), 0, 0.05);
    free(cpu.pixels), free(gpu.pixels);
}

TEST(a_request_that_is_wrong_or_past_a_limit_is_refused) {
    const char *cases[][2] = {
        {"-o a.jpg", ".png, .gif or .webp"},
        {"-o a.png --seconds 1", "is a still"},
        {"-o a.png --size 800", "--size 800: expected"},
        {"-o a.png --size 0x600", "--size 0x600: expected"},
        {"-o a.png --size 5000x10", "limit of 4096; --limit size=N"},
        {"-o a.gif --fps 0", "--fps 0: expected"},
        {"-o a.gif --seconds 121", "3630 frames is past the limit of 3600"},
        {"-o a.gif --soft jelly --time 599", "limit of 600"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_failure(run_limber("render lump.obj %s", cases[i][0]), 2, cases[i][1]);
    expect_failure(run_limber("render gone.obj -o nowhere/a.gif"), 1, "nowhere/a.gif: cannot write");
}

static void accept_interrupts(void) { signal(SIGINT, SIG_DFL); }

TEST(an_interrupted_render_keeps_the_old_file_and_leaves_no_other) {
    const char *output = scratch_text("stopped/out.gif", "old");
    pid_t child = start_limber("render slider.gltf --seconds 120 -o stopped/out.gif", accept_interrupts);
    for (int waits = 0; count_files_beside(output) == 1 && waits < 6000; waits++)
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    int files_while_drawing = count_files_beside(output);
    kill(child, SIGINT);
    assert_int_equal(finish_limber(child).status, 128 + SIGINT);
    assert_int_equal(files_while_drawing, 2);
    expect_untouched(output, "old");
}

int main(void) {
    if (!LIMBER_WITH_GL) return 77;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_is_800_by_600_and_shows_the_model),
        cmocka_unit_test(an_animation_lasts_as_long_as_its_clip_and_both_formats_agree),
        cmocka_unit_test(orbiting_shows_the_other_side),
        cmocka_unit_test(a_simulation_lasts_three_seconds_and_a_statue_one_frame),
        cmocka_unit_test(a_frame_does_not_depend_on_the_frames_before_it),
        cmocka_unit_test(overlays_add_to_the_picture_and_to_each_other),
        cmocka_unit_test(the_gpu_draws_the_same_picture),
        cmocka_unit_test(a_request_that_is_wrong_or_past_a_limit_is_refused),
        cmocka_unit_test(an_interrupted_render_keeps_the_old_file_and_leaves_no_other),
    };
    return cmocka_run_group_tests(tests, write_models, NULL);
}
