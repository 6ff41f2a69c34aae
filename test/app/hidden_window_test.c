/* Without EGL, the tool draws through a window that it never shows. */
#include "app/models.h"
#include "app/program.h"
#include "io/movie.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/screen.h"

#include <stdlib.h>

/* Larger than the hidden window. */
#define RENDER "render lump.obj --soft jelly --time 0.5 --size 160x120 -o "
enum { PIXELS = 160 * 120 };

static void lose_display(void) { unsetenv("DISPLAY"); }
static void lose_egl_drivers(void) { setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "", 1); }
static void leave_egl_out(void) { limber_program = LIMBER_TOOL_WITHOUT_EGL; }
static void lose_drivers_and_display(void) { lose_egl_drivers(), lose_display(); }
static void leave_egl_out_and_lose_display(void) { leave_egl_out(), lose_display(); }

static movie render(void (*setup)(void)) {
    expect_success(finish_limber(start_limber(RENDER "a.png", setup)));
    return read_movie(scratch_path("a.png"));
}

TEST(a_hidden_window_gives_the_picture_that_egl_does) {
    movie by_egl = render(lose_display), without_drivers = render(lose_egl_drivers), left_out = render(leave_egl_out);
    const uint8_t *middle_row = by_egl.pixels + 4 * 160 * 60;
    expect(mean_difference(middle_row, middle_row + 4 * 80, 1) > 5);
    /* The display's driver need not be the one that EGL picks. */
    expect_between(mean_difference(by_egl.pixels, without_drivers.pixels, PIXELS), 0, 1);
    expect_between(mean_difference(without_drivers.pixels, left_out.pixels, PIXELS), 0, 0);
    free(by_egl.pixels), free(without_drivers.pixels), free(left_out.pixels);
}

TEST(with_no_display_either_the_error_gives_both_causes) {
    outcome ran = finish_limber(start_limber(RENDER "b.png", lose_drivers_and_display));
    expect_failure(ran, 1, "libegl-mesa0");
    expect_failure(ran, 1, "no display");
    ran = finish_limber(start_limber(RENDER "b.png", leave_egl_out_and_lose_display));
    expect_failure(ran, 1, "libegl-dev");
    expect_failure(ran, 1, "no display");
}

static int set_up(void **state) { return write_models(state) || start_screen(state); }

int main(void) {
    require_glfw(LIMBER_WITH_VIEWER);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hidden_window_gives_the_picture_that_egl_does),
        cmocka_unit_test(with_no_display_either_the_error_gives_both_causes),
    };
    return cmocka_run_group_tests(tests, set_up, stop_screen);
}
