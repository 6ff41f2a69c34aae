#include "io/movie.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/folder.h"
#include "support/random.h"
#include "support/watch.h"

#include <limber/io.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WIDTH = 160, HEIGHT = 96, PIXELS = WIDTH * HEIGHT, BALL_ROW = 70, BALL_RADIUS = 18 };

static const char *const FORMATS[] = {"png/a.png", "gif/a.gif", "webp/a.webp"};
static uint8_t pixels[4 * PIXELS];

/* A soft gradient of thousands of colours, with a shaded ball that rolls along its lower half. */
static void paint_rolling_ball(int frame) {
    for (int i = 0; i < PIXELS; i++) {
        int x = i % WIDTH, y = i / WIDTH, dx = x - 20 - frame * 4 % 120, dy = y - BALL_ROW;
        uint8_t sky[4] = {90 + x / 2, 120 + y, 230 - (x + y) / 3, 255}, ball[4] = {200 + 2 * dx, 90 - 3 * dy, 60, 255};
        memcpy(pixels + 4 * i, dx * dx + dy * dy < BALL_RADIUS * BALL_RADIUS ? ball : sky, 4);
    }
}

static void paint_still(int frame) { paint_rolling_ball(frame * 0); }
static void paint_slow_fade(int frame) { memset(pixels, 100 + frame, sizeof pixels); }

static bool write_movie(lmb_picture_writer_desc desc, void (*paint)(int), int frame_count, lmb_error *error) {
    desc.width = WIDTH, desc.height = HEIGHT;
    lmb_picture_writer *writer = lmb_picture_writer_create(&desc, error);
    for (int frame = 0; writer && frame < frame_count; frame++) {
        paint(frame);
        if (lmb_picture_writer_add(writer, pixels, error)) continue;
        expect(!lmb_picture_writer_finish(writer, NULL));
        return false;
    }
    return writer && lmb_picture_writer_finish(writer, error);
}

static movie round_trip(const char *name, double rate, void (*paint)(int), int frame_count) {
    lmb_error error;
    const char *path = scratch_path(name);
    expect_ok(
        write_movie((lmb_picture_writer_desc){.path = path, .frames_per_second = rate}, paint, frame_count, &error),
        &error);
    movie read = read_movie(path);
    expect(read.width == WIDTH && read.height == HEIGHT);
    return read;
}

TEST(a_png_holds_the_exact_pixels) {
    movie read = round_trip("Still Å.PNG", 0, paint_rolling_ball, 1);
    assert_memory_equal(read.pixels, pixels, sizeof pixels);
    free(read.pixels);
}

TEST(animations_come_back_with_every_frame_close) {
    const char *names[] = {"a.gif", "a.webp"};
    for (int i = 0; i < 2; i++) {
        movie read = round_trip(names[i], 0, paint_rolling_ball, 15);
        assert_int_equal(read.frame_count, 15);
        assert_int_equal(read.milliseconds, 500);
        for (int frame = 0; frame < 15; frame++) {
            paint_rolling_ball(frame);
            expect_between(mean_difference(movie_frame(&read, frame), pixels, PIXELS), 0, i ? 0 : 2.5);
        }
        free(read.pixels);
    }
}

TEST(gif_delays_add_up_at_any_rate_and_none_is_too_short_for_browsers) {
    const double rates[] = {0.5, 7, 24, 29.97, 50, 60, 144, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        movie read = round_trip("rate.gif", rates[i], paint_slow_fade, 37);
        expect_near(read.milliseconds, 37000 / rates[i], rates[i] > 50 ? 10 : 5);
        expect(read.shortest_frame >= 20 && (rates[i] > 50 || read.frame_count == 37));
        free(read.pixels);
    }
}

TEST(what_is_still_in_a_gif_never_changes_and_takes_no_room) {
    movie moving = round_trip("moving.gif", 0, paint_rolling_ball, 10);
    for (int frame = 1; frame < 10; frame++)
        assert_memory_equal(movie_frame(&moving, frame), moving.pixels, 4 * WIDTH * (BALL_ROW - BALL_RADIUS));
    movie one = round_trip("one.gif", 0, paint_still, 1), many = round_trip("many.gif", 0, paint_still, 21);
    assert_int_equal(many.frame_count, 21);
    assert_memory_equal(movie_frame(&many, 20), one.pixels, sizeof pixels);
    expect(many.file_size <= one.file_size + 20 * 40);
    free(moving.pixels), free(one.pixels), free(many.pixels);
}

TEST(a_gif_follows_a_fade_of_one_level_a_frame) {
    movie read = round_trip("fade.gif", 0, paint_slow_fade, 20);
    for (int frame = 0; frame < 20; frame++) expect_near(movie_frame(&read, frame)[0], 100 + frame, 1);
    free(read.pixels);
}

/* Banding is error that survives blurring, so this compares the means of 4 × 4 blocks. */
static double blurred_error(const uint8_t *shown, int rows) {
    double sum = 0;
    for (int block = 0; block < WIDTH / 4 * (rows / 4); block++) {
        int first = block / (WIDTH / 4) * 4 * WIDTH + block % (WIDTH / 4) * 4;
        for (int c = 0; c < 3; c++) {
            int error = 0;
            for (int i = 0; i < 16; i++) {
                int at = 4 * (first + i / 4 * WIDTH + i % 4) + c;
                error += shown[at] - pixels[at];
            }
            sum += abs(error) / 16.0;
        }
    }
    return sum / (3.0 * WIDTH * rows / 16);
}

TEST(a_gradient_of_more_colours_than_a_gif_has_shows_no_bands) {
    movie read = round_trip("gradient.gif", 0, paint_rolling_ball, 1);
    expect_between(blurred_error(read.pixels, BALL_ROW - BALL_RADIUS), 0, 0.5); /* What rounding to bytes costs. */
    free(read.pixels);
}

TEST(a_gif_keeps_few_colours_exactly_and_survives_noise) {
    uint64_t seed = 7;
    for (int trial = 0; trial < 12; trial++) {
        bool noise = trial == 0;
        uint32_t width = noise ? 301 : 1 + random_below(&seed, 40), height = noise ? 201 : 1 + random_below(&seed, 40);
        uint32_t color_count = noise ? UINT32_MAX : trial == 1 ? 255 : 1 + random_below(&seed, 255);
        uint32_t *painted = malloc((size_t)4 * width * height);
        expect(painted);
        for (uint32_t i = 0; i < width * height; i++)
            painted[i] = (uint32_t)random_bits(&(uint64_t){random_below(&seed, color_count)});
        lmb_error error;
        lmb_picture_writer_desc desc = {.path = scratch_path("random.gif"), .width = width, .height = height};
        lmb_picture_writer *writer = lmb_picture_writer_create(&desc, &error);
        expect_ok(writer && lmb_picture_writer_add(writer, (uint8_t *)painted, &error) &&
                      lmb_picture_writer_finish(writer, &error),
                  &error);
        movie read = read_movie(desc.path);
        /* An even grid of 255 colours has cells 40 levels wide, for a mean error of 10; dither adds half again. */
        expect_between(mean_difference(read.pixels, (uint8_t *)painted, (int)(width * height)), 0, noise ? 15 : 0);
        free(painted), free(read.pixels);
    }
}

TEST(a_longer_gif_needs_no_more_memory) {
    size_t peaks[2];
    for (int i = 0; i < 2; i++) {
        watch watched;
        watch_start(&watched, NULL);
        expect(write_movie((lmb_picture_writer_desc){watched.context, .path = scratch_path("long.gif")},
                           paint_rolling_ball, i ? 30 : 1, NULL));
        peaks[i] = watched.peak_bytes;
        watch_finish(&watched);
    }
    assert_int_equal(peaks[0], peaks[1]);
}

TEST(an_abandoned_or_empty_picture_leaves_the_old_file) {
    for (int i = 0; i < 3; i++) {
        lmb_error error;
        lmb_picture_writer_desc desc = {.path = scratch_text(FORMATS[i], "old"), .width = WIDTH, .height = HEIGHT};
        lmb_picture_writer *writer = lmb_picture_writer_create(&desc, &error);
        expect_ok(writer && lmb_picture_writer_add(writer, pixels, &error), &error);
        lmb_picture_writer_destroy(writer);
        expect_error(write_movie(desc, paint_still, 0, &error), &error, LMB_ERROR_ARGUMENT, "no frame");
        expect_untouched(desc.path, "old");
    }
}

TEST(running_out_of_room_leaves_the_old_file) {
    struct rlimit usual;
    expect(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    signal(SIGXFSZ, SIG_IGN);
    for (int i = 0; i < 3; i++) {
        lmb_error error;
        lmb_picture_writer_desc desc = {.path = scratch_text(FORMATS[i], "old")};
        expect(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, usual.rlim_max}) == 0);
        bool written = write_movie(desc, paint_rolling_ball, i ? 5 : 1, &error);
        expect(setrlimit(RLIMIT_FSIZE, &usual) == 0);
        expect_error(written, &error, LMB_ERROR_FILE, FORMATS[i]);
        expect_untouched(desc.path, "old");
    }
}

static bool write_one_frame(const lmb_context *context, void *path, lmb_error *error) {
    bool written = write_movie((lmb_picture_writer_desc){context, .path = path}, paint_slow_fade, 1, error);
    if (!written) expect_untouched(path, "old");
    return written;
}

TEST(running_out_of_memory_leaves_the_old_file) {
    for (int i = 0; i < 3; i++) expect_survives_each_refusal(write_one_frame, (void *)scratch_text(FORMATS[i], "old"));
}

TEST(replacing_a_file_keeps_its_link_and_permissions) {
    const char *target = scratch_text("real/target.png", "old"), *link = scratch_path("link.png");
    expect(chmod(target, 0640) == 0 && symlink(target, link) == 0);
    free(round_trip("link.png", 0, paint_still, 1).pixels);
    struct stat status;
    expect(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    expect(stat(target, &status) == 0 && (status.st_mode & 0777) == 0640 && status.st_size > 3);
}

TEST(a_bad_request_names_the_file_and_the_cause) {
    lmb_error error;
    expect(mkdir(scratch_path("folder.gif"), 0777) == 0);
    const struct {
        const char *name, *cause;
        lmb_error_code code;
        uint32_t width;
        double rate;
    } cases[] = {
        {"a.jpg", "a.jpg: a picture's name must end in .png", LMB_ERROR_UNSUPPORTED, 8, 0},
        {"missing/a.gif", "missing/a.gif: cannot write", LMB_ERROR_FILE, 8, 0},
        {"folder.gif", "folder.gif: cannot write", LMB_ERROR_FILE, 8, 0},
        {"a.gif", "width", LMB_ERROR_ARGUMENT, 0, 0},
        {"a.webp", "limit of 16383", LMB_ERROR_LIMIT, 16384, 0},
        {"a.gif", "frames_per_second", LMB_ERROR_ARGUMENT, 8, NAN},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        lmb_picture_writer_desc desc = {NULL, scratch_path(cases[i].name), cases[i].width, 8, cases[i].rate};
        expect_error(lmb_picture_writer_create(&desc, &error), &error, cases[i].code, cases[i].cause);
    }
    lmb_picture_writer_desc still = {.path = scratch_path("two.png")};
    expect_error(write_movie(still, paint_still, 2, &error), &error, LMB_ERROR_ARGUMENT, "one frame");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_holds_the_exact_pixels),
        cmocka_unit_test(animations_come_back_with_every_frame_close),
        cmocka_unit_test(gif_delays_add_up_at_any_rate_and_none_is_too_short_for_browsers),
        cmocka_unit_test(what_is_still_in_a_gif_never_changes_and_takes_no_room),
        cmocka_unit_test(a_gif_follows_a_fade_of_one_level_a_frame),
        cmocka_unit_test(a_gradient_of_more_colours_than_a_gif_has_shows_no_bands),
        cmocka_unit_test(a_gif_keeps_few_colours_exactly_and_survives_noise),
        cmocka_unit_test(a_longer_gif_needs_no_more_memory),
        cmocka_unit_test(an_abandoned_or_empty_picture_leaves_the_old_file),
        cmocka_unit_test(running_out_of_room_leaves_the_old_file),
        cmocka_unit_test(running_out_of_memory_leaves_the_old_file),
        cmocka_unit_test(replacing_a_file_keeps_its_link_and_permissions),
        cmocka_unit_test(a_bad_request_names_the_file_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
