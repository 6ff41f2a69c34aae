/* An MD2 is a model like any other to the tool. */
#include "app/program.h"
#include "io/md2_file.h"
#include "io/movie.h"
#include "support/expect.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

/* One pixel of three planes. */
static void write_skin(const char *name, uint8_t red, uint8_t green) {
    uint8_t unused[4];
    file_bytes file = pcx_random((pcx_layout){1, 1, 8, 3, 0}, 1, unused);
    memcpy(file.data + 128, (uint8_t[]){0xC1, red, 0xC1, green, 0}, 5);
    file.size = 128 + 5;
    save_bytes(&file, name);
}

static void write_files(void) {
    file_bytes file = md2_tetrahedron("pain101 pain102 pain201 pain202 \x1B[2J\n\xFF\"1", "players/x/red.pcx");
    save_bytes(&file, "tris.md2");
    file = md2_unnamed_frames(198);
    save_bytes(&file, "bare/tris.md2");
    write_skin("red.pcx", 255, 0);
    write_skin("green.pcx", 0, 255);
}

static size_t count_clips(const char *arguments) { return json_array_size(json_object_get(info(arguments), "clips")); }

TEST(frames_are_split_by_their_names_by_ranges_or_by_the_quake_2_table) {
    assert_int_equal(count_clips("tris.md2"), 1);
    assert_int_equal(count_clips("tris.md2 --split one=0-1 --split=a=b=2-3"), 2);
    expect_near(take_pose("tris.md2 --split one=0-1 --split=a=b=2-3 --clip a=b --time 0.05")->bounds.min.x, 2.5, 1e-5);
    assert_int_equal(count_clips("bare/tris.md2 --skin red.pcx --split quake2"), 20);
    expect_near(take_pose("bare/tris.md2 --skin red.pcx --split quake2 --clip run --time 0.1")->bounds.min.x, 41, 1e-4);
    const char *wrong[] = {"quake", "a=1", "=1-2", "a=2-1", "a=0.5-2", "a=-1-2"};
    for (int i = 0; i < 6; i++) expect_failure(run_limber("info tris.md2 --split %s", wrong[i]), 2, "NAME=FIRST-LAST");
    expect_failure(run_limber("info tris.md2 --split a=0-5"), 1, "frames are 0 to 4");
}

TEST(no_skin_is_a_warning_and_a_given_one_that_cannot_be_read_is_an_error) {
    outcome ran = run_limber("info bare/tris.md2");
    expect(ran.status == 0 && strstr(ran.err, "warning: bare/tris.md2: it has no skin"));
    expect_failure(run_limber("info tris.md2 --skin absent.png"), 1, "skin \"absent.png\": cannot read it");
    scratch_text("cut.pcx", "\x0A\x05\x01");
    expect_failure(run_limber("pose tris.md2 --skin cut.pcx -o a.obj"), 1, "cut short");
    expect_failure(run_limber("info a.obj --skin red.pcx"), 1, "only an MD2");
}

TEST(a_frames_name_cannot_drive_the_terminal) {
    expect(!strchr(limber("info tris.md2").out, '\x1B'));
    expect(!strchr(run_limber("info tris.md2 --clip absent").err, '\x1B'));
}

TEST(as_a_jelly_it_falls_to_the_floor_in_one_piece) {
    const pose *start = take_pose("tris.md2 --soft jelly"), *end = take_pose("tris.md2 --soft jelly --time 1");
    expect_near(start->bounds.min.y, 1, 1e-4);
    expect_near(end->bounds.min.y, 0, 0.1);
    expect_near_vec3(end->vertices[0], end->vertices[3], 1e-5);
}

static int count_pixels(const movie *picture, int channel) {
    int count = 0;
    for (const uint8_t *p = picture->pixels; p < picture->pixels + 4 * 64 * 64; p += 4)
        count += p[channel] > p[!channel] + 60;
    return count;
}

static movie render(const char *arguments) {
    limber("render tris.md2 --time 0.15 --size 64x64 %s -o a.png", arguments);
    return read_movie(scratch_path("a.png"));
}

TEST(it_is_drawn_with_the_skin_found_or_given_and_alike_on_the_gpu) {
    if (!LIMBER_WITH_GL) skip();
    movie found = render(""), given = render("--skin green.pcx"), gpu = render("--gpu");
    expect(count_pixels(&found, 0) > 200 && count_pixels(&found, 1) == 0);
    expect(count_pixels(&given, 1) > 200 && count_pixels(&given, 0) == 0);
    expect_between(mean_difference(found.pixels, gpu.pixels, 64 * 64), 0, 0.2);
    free(found.pixels), free(given.pixels), free(gpu.pixels);
    expect_failure(run_limber("render tris.md2 --skin a.png -o a.png"), 1, "it is the skin");
}

int main(void) {
    write_files();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_split_by_their_names_by_ranges_or_by_the_quake_2_table),
        cmocka_unit_test(no_skin_is_a_warning_and_a_given_one_that_cannot_be_read_is_an_error),
        cmocka_unit_test(a_frames_name_cannot_drive_the_terminal),
        cmocka_unit_test(as_a_jelly_it_falls_to_the_floor_in_one_piece),
        cmocka_unit_test(it_is_drawn_with_the_skin_found_or_given_and_alike_on_the_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
