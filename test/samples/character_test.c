/* The character sample as a player meets it: through keys, the window's title and its pixels. */
#include "samples/program.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/screen.h"

#include <stdlib.h>

#define RATAMAHATTA(name) shared_model("md2/ratamahatta/" name)

static const char PROGRAM[] = LIMBER_SAMPLES "/limber-character";
static const region MIDDLE = {SCREEN_WIDTH / 2 - 130, SCREEN_HEIGHT / 2 - 130, 260, 260};

static snapshot now, before;

typedef bool hue(int red, int green, int blue);

static bool red(int r, int g, int b) { return r > 2 * g && r > 2 * b && r > 80; }
static bool green(int r, int g, int b) { return g > r + 40 && g > b + 40; }
static bool sea(int r, int g, int b) { return g > r + 70 && b > r + 70; }
static bool pink(int r, int g, int b) { return r > g + 40 && b > g + 5 && g > 90; }
static bool amber(int r, int g, int b) { return r > g && g > b + 30; }
static bool cream(int r, int g, int b) { return r >= b && g > 150 && b > 150; }

/* In the middle of the window, where the camera keeps the character. */
static int count(hue *matches) {
    take_snapshot(&now);
    int found = 0;
    for (int i = 0; i < MIDDLE.width * MIDDLE.height; i++) {
        int pixel = (int)now.pixels[MIDDLE.y + i / MIDDLE.width][MIDDLE.x + i % MIDDLE.width];
        found += matches(pixel >> 16, pixel >> 8 & 0xFF, pixel & 0xFF);
    }
    return found;
}

/* The tiles' two shades are too close for `changed_pixels`. */
static bool has_floor_moved(void) {
    take_snapshot(&now);
    const uint32_t *row = now.pixels[SCREEN_HEIGHT - 1], *old_row = before.pixels[SCREEN_HEIGHT - 1];
    int changed = 0;
    for (int x = 0; x < SCREEN_WIDTH; x++) changed += abs((int)(row[x] >> 16) - (int)(old_row[x] >> 16)) > 6;
    return changed > SCREEN_WIDTH / 4;
}

static void hold_until(const char *key, const char *title) {
    act("keydown %s", key);
    await(has_title(title));
    act("keyup %s", key);
}

TEST(the_penguin_obeys_its_keys_and_the_camera_follows_without_turning) {
    open_program(start, (const char *[]){PROGRAM, NULL});
    await(count(red) > 800 && count(cream) > 1500 && count(sea) > 300 && count(pink) < 150);
    act("key 1");
    await(count(sea) < 50 && count(pink) > 300);
    act("key 1 key 2");
    await(count(green) > 800 && count(red) < 100 && count(pink) < 150);
    act("key 3");
    await(count(green) < 50 && count(amber) > 2000);
    act("key 3");
    await(count(green) > 800);

    hold_until("f", "\\[attack]");
    hold_until("c", "\\[crstand]");
    take_snapshot(&before);
    act("keydown Up");
    await(has_title("\\[run]") && has_floor_moved());
    /* Only a camera that does not turn with it can come to see its back. */
    act("keyup Up keydown Left");
    await(count(cream) < 500 && count(green) > 800);
    act("keyup Left");
    await(has_title("\\[stand]"));
    expect_exit(close_program("Escape"), 0, "");
}

TEST(md2_files_give_the_body_its_skins_and_weapons) {
    open_program(start, (const char *[]){PROGRAM, RATAMAHATTA("ratamahatta.md2"), RATAMAHATTA("skins/ctf_b.png"),
                                         RATAMAHATTA("skins/ctf_r.png"), RATAMAHATTA("w_bfg.md2"),
                                         RATAMAHATTA("skins/w_bfg.png"), NULL});
    int in_blue = count(red);
    act("key 2");
    await(count(red) > in_blue + 100);
    hold_until("space", "\\[jump]");
    expect_exit(close_program("Escape"), 0, "");
}

TEST(without_its_files_or_a_display_it_says_so) {
    expect_exit(start((const char *[]){PROGRAM, "gone.md2", NULL}), 1, "gone.md2");
    expect_exit(start((const char *[]){PROGRAM, "--fast", NULL}), 2, "usage");
    expect_exit(start((const char *[]){"env", "-u", "DISPLAY", PROGRAM, NULL}), 1, "no display");
}

int main(void) {
    require_glfw(LIMBER_WITH_WINDOW);
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_penguin_obeys_its_keys_and_the_camera_follows_without_turning, kill_program),
        cmocka_unit_test_teardown(md2_files_give_the_body_its_skins_and_weapons, kill_program),
        cmocka_unit_test(without_its_files_or_a_display_it_says_so),
    };
    return cmocka_run_group_tests(tests, start_screen, stop_screen);
}
