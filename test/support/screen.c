#include "screen.h"

#include "child.h"
#include "expect.h"
#include "files.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { POLL_NANOSECONDS = 10000000, MOST_POLLS = 12000, PLAIN_DIFFERENCE = 24 };
/* An XWD file is a header of big-endian words, a colour map, and the pixels. */
enum { XWD_HEADER_SIZE = 0, XWD_BYTES_PER_LINE = 12, XWD_COLOR_COUNT = 19, XWD_COLOR_SIZE = 12 };

static pid_t server, program;
static const uint8_t *screen_bytes;

void require_glfw(bool built_with_it) {
    if (built_with_it) return;
    const char *ci = getenv("CI");
    fputs("This needs a build with GLFW.\n", stderr);
    exit(ci && strcmp(ci, "true") == 0 ? 1 : 77);
}

void follow_parent(void) { prctl(PR_SET_PDEATHSIG, SIGTERM); }

static void map_screen(void) {
    int file = open(scratch_path("Xvfb_screen0"), O_RDONLY);
    expect(file >= 0);
    const uint32_t *header = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_SHARED, file, 0);
    close(file);
    expect(header != MAP_FAILED && ntohl(header[XWD_BYTES_PER_LINE]) == 4 * SCREEN_WIDTH);
    screen_bytes =
        (const uint8_t *)header + ntohl(header[XWD_HEADER_SIZE]) + ntohl(header[XWD_COLOR_COUNT]) * XWD_COLOR_SIZE;
}

int start_screen(void **state) {
    (void)state;
    const char *folder = scratch_path(".");
    char size[32], display[16] = ":";
    int ends[2];
    snprintf(size, sizeof size, "%dx%dx24", SCREEN_WIDTH, SCREEN_HEIGHT);
    expect(pipe(ends) == 0 && (server = fork()) >= 0);
    if (!server) {
        follow_parent();
        dup2(ends[1], STDOUT_FILENO);
        execlp("Xvfb", "Xvfb", "-displayfd", "1", "-screen", "0", size, "-fbdir", folder, "-nolisten", "tcp",
               "-noreset", "-nocursor", (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    expect_that(answer && fgets(display + 1, sizeof display - 1, answer),
                "Xvfb did not start; `make test` installs it");
    fclose(answer);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
    unsetenv("WAYLAND_DISPLAY");
    map_screen();
    return 0;
}

static void end_process(pid_t *process, int signal_number) {
    if (*process > 0 && kill(*process, signal_number) == 0) waitpid(*process, NULL, 0);
    *process = 0;
}

int stop_screen(void **state) {
    (void)state;
    end_process(&server, SIGTERM);
    return 0;
}

int kill_program(void **state) {
    (void)state;
    end_process(&program, SIGKILL);
    return 0;
}

static uint32_t pixel_at(int x, int y) {
    uint32_t pixel;
    memcpy(&pixel, screen_bytes + 4 * (y * SCREEN_WIDTH + x), sizeof pixel);
    return pixel & 0xFFFFFF;
}

static bool is_screen_lit(void) { return pixel_at(SCREEN_WIDTH - 1, SCREEN_HEIGHT - 1) != 0; }

void open_program(pid_t (*start)(const void *arguments), const void *arguments) {
    act("mousemove 1 1");
    await(!is_screen_lit());
    program = start(arguments);
    await(is_screen_lit());
}

static bool has_program_ended(void) {
    siginfo_t status = {0};
    return program && waitid(P_PID, (id_t)program, &status, WEXITED | WNOHANG | WNOWAIT) == 0 && status.si_pid;
}

static void sleep_briefly(void) { nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL); }

pid_t close_program(const char *key) {
    act("key %s", key);
    for (int polls = 0; polls < MOST_POLLS && !has_program_ended(); polls++) sleep_briefly();
    expect(has_program_ended());
    pid_t ended = program;
    program = 0;
    return ended;
}

void pause_polling(int polls, const char *condition, const char *file, int line) {
    if (has_program_ended())
        fail_at(file, line, "the program ended before %s: %s", condition,
                read_whole_file(scratch_path("stderr.txt"), NULL));
    if (polls == MOST_POLLS) fail_at(file, line, "gave up waiting for %s", condition);
    sleep_briefly();
}

void act(const char *format, ...) {
    char line[256], *words[32] = {"xdotool"};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (int i = 1; i < 31 && (words[i] = strtok(i == 1 ? line : NULL, " "));) i++;
    expect_that(run_to_end((const char *const *)words) == 0, "xdotool %s failed", format);
}

bool has_title(const char *pattern) {
    return run_to_end((const char *[]){"xdotool", "search", "--name", pattern, "sleep", "0", NULL}) == 0;
}

void take_snapshot(snapshot *shot) {
    for (int y = 0; y < SCREEN_HEIGHT; y++)
        for (int x = 0; x < SCREEN_WIDTH; x++) shot->pixels[y][x] = pixel_at(x, y);
}

int changed_pixels(const snapshot *shot, region area) {
    int count = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            int green_now = (int)(pixel_at(x, y) >> 8 & 0xFF), green_then = (int)(shot->pixels[y][x] >> 8 & 0xFF);
            count += abs(green_now - green_then) > PLAIN_DIFFERENCE;
        }
    }
    return count;
}

bool find_color(uint32_t color, region area, int *x, int *y) {
    for (int i = 0; i < area.width * area.height; i++) {
        int column = area.x + i % area.width, row = area.y + i / area.width;
        if (pixel_at(column, row) != color) continue;
        if (x) *x = column;
        if (y) *y = row;
        return true;
    }
    return false;
}

bool file_contains(const char *name, const char *text) {
    char *content = read_whole_file(scratch_path(name), NULL);
    bool found = content && strstr(content, text);
    free(content);
    return found;
}
