/* What the keys and the mouse do, and the card that says so. */
#include "viewer.h"

static const char *const HELP[][2] = {
    {"Drag", "orbit, pull a soft body or stir water"},
    {"Click", "select, and poke a soft body or water"},
    {"Ctrl+drag", "orbit, even over a body"},
    {"C+drag", "cut cloth"},
    {"W A S D", "steer the selected object"},
    {"Right drag", "pan; also Shift+drag"},
    {"Wheel", "zoom"},
    {"F", "frame everything"},
    {"Space", "play or pause"},
    {"Left, Right", "step a frame; Shift: ten"},
    {"R", "restart"},
    {"K, J", "keep this moment; jump back to it"},
    {"Up, Down", "previous or next clip"},
    {"Tab", "next object"},
    {"1 2 3 4", "overlays"},
    {"Ctrl+S", "save the scene"},
    {"F5", "reload"},
    {"Drop a file", "open it"},
    {"Ctrl+Q", "quit"},
    {"H", "hide this"},
};
enum { HELP_ROWS = sizeof HELP / sizeof *HELP, KEY_WIDTH = 108, HELP_WIDTH = 372 };

void draw_help(viewer *v) {
    canvas *c = &v->ui.canvas;
    if (!v->help_shown) {
        const char *hint = v->open->in.simulated ? "Click to poke, drag to pull.  H: keys" : "Drag to orbit.  H: keys";
        rect card = {MARGIN, MARGIN, text_width(hint) + 2 * MARGIN, ROW_HEIGHT};
        fill(c, card, 6, CARD_COLOR & 0xFFFFFFA0u);
        draw_text(c, card, CENTERED, TEXT_COLOR, hint);
        return;
    }
    rect card = {MARGIN, MARGIN, HELP_WIDTH, HELP_ROWS * LINE_HEIGHT + 2 * MARGIN}, row = inset(card, MARGIN, MARGIN);
    fill(c, card, 6, CARD_COLOR);
    row.height = LINE_HEIGHT;
    for (int i = 0; i < HELP_ROWS; i++) {
        draw_text(c, row, LEFT, ACCENT_COLOR, HELP[i][0]);
        draw_text(c, (rect){row.x + KEY_WIDTH, row.y, row.width - KEY_WIDTH, row.height}, LEFT, TEXT_COLOR, HELP[i][1]);
        row.y += LINE_HEIGHT;
    }
}

static viewer *woken(GLFWwindow *window) {
    viewer *v = glfwGetWindowUserPointer(window);
    v->stale = true;
    return v;
}

/* Whether the event is left for the picture. */
static bool offer_to_controls(viewer *v, pointer_event event) {
    v->ui.event = event;
    run_notices(v);
    run_timeline(v);
    run_panel(v);
    bool left = v->ui.event != NO_EVENT && contains(picture_area(v), v->ui.x, v->ui.y);
    v->ui.event = NO_EVENT;
    return left;
}

/* The position comes only from these events. Asking for it at a click would give where the pointer has gone since. */
static void on_move(GLFWwindow *window, double x, double y) {
    viewer *v = glfwGetWindowUserPointer(window);
    int width;
    glfwGetWindowSize(window, &width, NULL);
    float points = width > 0 ? window_area(v).width / (float)width : 1;
    bool was_over_picture = contains(picture_area(v), v->ui.x, v->ui.y);
    v->ui.x = (float)x * points, v->ui.y = (float)y * points;
    v->stale |= v->ui.held || v->hand.gesture || !was_over_picture || !contains(picture_area(v), v->ui.x, v->ui.y);
    if (v->ui.held) offer_to_controls(v, MOVED);
    move_hand(v);
}

static void on_button(GLFWwindow *window, int mouse_button, int action, int modifiers) {
    viewer *v = woken(window);
    if (action == GLFW_RELEASE) {
        v->ui.held = NULL;
        release_hand(v);
    } else if (!v->hand.gesture && !v->ui.held) {
        pointer_event event = mouse_button == GLFW_MOUSE_BUTTON_LEFT ? PRESSED : RIGHT_PRESSED;
        if (offer_to_controls(v, event)) press_hand(v, mouse_button, modifiers);
    }
}

static void on_scroll(GLFWwindow *window, double x, double y) {
    (void)x;
    viewer *v = woken(window);
    v->ui.notches = (float)y;
    if (offer_to_controls(v, SCROLLED)) zoom_orbit(&v->orbit, (float)y);
}

/* GLFW names keys by their place on a US keyboard, but a letter should be the one printed on the key. */
static int as_labelled(int key, int scancode) {
    const char *name = glfwGetKeyName(key, scancode);
    return name && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + name[0] - 'a' : key;
}

static void on_repeating_key(viewer *v, int key, bool shifted) {
    switch (key) {
    case GLFW_KEY_LEFT: step_frames(v, shifted ? -10 : -1); break;
    case GLFW_KEY_RIGHT: step_frames(v, shifted ? 10 : 1); break;
    case GLFW_KEY_UP: choose_next_clip(v, -1); break;
    case GLFW_KEY_DOWN: choose_next_clip(v, 1); break;
    case GLFW_KEY_TAB: select_next(v, shifted ? -1 : 1); break;
    default: break;
    }
}

static void on_single_key(viewer *v, int key) {
    switch (key) {
    case GLFW_KEY_SPACE: v->player.playing = !v->player.playing; break;
    case GLFW_KEY_R:
    case GLFW_KEY_HOME: seek(v, 0); break;
    case GLFW_KEY_F: frame_subject(v); break;
    case GLFW_KEY_K: keep_moment(v); break;
    case GLFW_KEY_J: return_to_moment(v); break;
    case GLFW_KEY_H:
    case GLFW_KEY_F1: v->help_shown = !v->help_shown; break;
    case GLFW_KEY_ESCAPE: v->help_shown = false; break;
    case GLFW_KEY_F5: reload_document(v); break;
    default:
        if (key >= GLFW_KEY_1 && key <= GLFW_KEY_4) v->overlays ^= 1u << (key - GLFW_KEY_1);
    }
}

static void on_held_key(viewer *v, int key, bool down) {
    static const int steering_keys[] = {GLFW_KEY_W, GLFW_KEY_A, GLFW_KEY_S,
                                        GLFW_KEY_D}; /* In the order of their bits. */
    if (key == GLFW_KEY_C) v->knife = down;
    for (unsigned i = 0; i < 4; i++)
        if (key == steering_keys[i])
            v->steering.keys = down ? v->steering.keys | 1u << i : v->steering.keys & ~(1u << i);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    viewer *v = woken(window);
    bool is_command = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER);
    key = as_labelled(key, scancode);
    on_held_key(v, key, action != GLFW_RELEASE && !is_command);
    if (action == GLFW_RELEASE) return;
    if (is_command) {
        if (action == GLFW_PRESS && key == GLFW_KEY_S) save_scene(v);
        if (key == GLFW_KEY_Q) glfwSetWindowShouldClose(window, GLFW_TRUE);
        return;
    }
    on_repeating_key(v, key, modifiers & GLFW_MOD_SHIFT);
    if (action == GLFW_PRESS) on_single_key(v, key);
}

static void on_drop(GLFWwindow *window, int count, const char **paths) {
    viewer *v = woken(window);
    if (count > 0) open_dropped_file(v, paths[0]);
    if (count > 1) notify(v, WARNING, "Only the first of the %d files is opened; a scene file holds several.", count);
}

static void on_refresh(GLFWwindow *window) { woken(window); }

void listen_to_window(viewer *v) {
    glfwSetWindowUserPointer(v->window, v);
    glfwSetCursorPosCallback(v->window, on_move);
    glfwSetMouseButtonCallback(v->window, on_button);
    glfwSetScrollCallback(v->window, on_scroll);
    glfwSetKeyCallback(v->window, on_key);
    glfwSetDropCallback(v->window, on_drop);
    glfwSetWindowRefreshCallback(v->window, on_refresh);
}
