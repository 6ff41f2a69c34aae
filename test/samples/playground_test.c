/* The samples of soft things, through a mouse, keys and the window's pixels. */
#include "samples/program.h"
#include "support/child.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/screen.h"

static const region MIDDLE = {SCREEN_WIDTH / 2 - 200, 20, 400, SCREEN_HEIGHT - 40};

static snapshot before;

#define open_sample(name) open_program(start, (const char *[]){LIMBER_SAMPLES "/limber-" name, NULL})

static void close_sample(void) { expect_exit(close_program("Escape"), 0, ""); }

TEST(the_ball_dents_under_the_pointer_and_settles_when_let_go) {
    open_sample("poke");
    take_snapshot(&before);
    act("mousemove 350 170 mousedown 1 mousemove 480 110");
    await(changed_pixels(&before, MIDDLE) > 300);
    act("mouseup 1");
    await(changed_pixels(&before, MIDDLE) == 0);
    close_sample();
}

TEST(a_key_switches_how_fluid_and_water_are_drawn) {
    open_sample("fluid");
    await(has_title("\\[raymarched]"));
    act("mousemove 320 190 click 1 key m");
    await(has_title("\\[meshed]"));
    close_sample();
    open_sample("water");
    act("click 1 key g");
    await(has_title("\\[shader]"));
    close_sample();
}

static void expect_motion(void) {
    take_snapshot(&before);
    act("mousemove 260 210 mousedown 1 mousemove 420 80");
    await(changed_pixels(&before, MIDDLE) > 1000);
    act("mouseup 1");
    close_sample();
}

TEST(the_other_samples_move) {
    open_sample("jelly");
    expect_motion();
    open_sample("rig");
    expect_motion();
    open_sample("springs");
    expect_motion();
}

TEST(the_slime_climbs_at_the_keys) {
    open_sample("slime");
    await(has_title("\\[on the floor]"));
    act("keydown Right");
    await(has_title("\\[on the stairs]"));
    act("keyup Right key r");
    await(has_title("\\[on the floor]"));
    close_sample();
}

/* It succeeds only if it ends up standing above the top step. */
TEST(the_slime_reaches_the_top_by_itself) {
    assert_int_equal(run_to_end((const char *[]){LIMBER_SAMPLES "/limber-slime", scratch_path("slime.png"), NULL}), 0);
}

int main(void) {
    require_glfw(LIMBER_WITH_WINDOW);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_ball_dents_under_the_pointer_and_settles_when_let_go, kill_program),
        cmocka_unit_test_teardown(a_key_switches_how_fluid_and_water_are_drawn, kill_program),
        cmocka_unit_test_teardown(the_other_samples_move, kill_program),
        cmocka_unit_test_teardown(the_slime_climbs_at_the_keys, kill_program),
        cmocka_unit_test(the_slime_reaches_the_top_by_itself),
    };
    return cmocka_run_group_tests(tests, start_screen, stop_screen);
}
