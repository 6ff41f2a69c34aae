/* `limber view`: the loop that waits, advances and draws. */
#include "commands.h"
#include "viewer.h"

#include <epoxy/gl.h>
#include <stdio.h>

static const double WATCH_SECONDS = 0.25;
static const double SHORTEST_FRAME = 1.0 / 144; /* For drivers that do not wait for the display. */
static const double SMOOTHING_SECONDS = 0.4;

/* `seconds` is how long the latest value stands for. */
static void smooth(double *mean, double latest, double seconds) {
    *mean += (latest - *mean) * (*mean > 0 ? fmin(seconds / SMOOTHING_SECONDS, 1) : 1);
}

static void draw_picture(viewer *v, double seconds) {
    const canvas *c = &v->ui.canvas;
    rect area = picture_area(v);
    lmb_view_desc view = {(uint32_t)ceilf(area.width * c->scale),
                          (uint32_t)ceilf(area.height * c->scale),
                          orbit_camera(&v->orbit),
                          lit_bounds(v),
                          .ground = freest_motion(shown_stage(v), NULL) != FALLING, /* Or it falls through. */
                          .overlays = v->overlays};
    double start = glfwGetTime();
    lmb_error error;
    glViewport(0, c->height - (int)view.height, (int)view.width, (int)view.height);
    if (!lmb_renderer_draw(v->open->renderer, shown_stage(v), &view, &error)) {
        glClear(GL_COLOR_BUFFER_BIT);
        notify_failure(v, &error);
    }
    glFinish(); /* Or the time would be only that of queueing the work. */
    if (v->cost.warm) smooth(&v->cost.draw_seconds, glfwGetTime() - start, seconds);
    v->stale |= !v->cost.warm;
    v->cost.warm = true;
}

static void draw_window(viewer *v, double seconds) {
    v->stale = false;
    draw_picture(v, seconds);
    begin_canvas(&v->ui.canvas);
    draw_hand(v);
    run_notices(v);
    run_timeline(v);
    run_panel(v);
    draw_help(v);
    finish_canvas(&v->ui.canvas);
    glfwSwapBuffers(v->window);
}

static void advance(viewer *v, double seconds) {
    double start = glfwGetTime(), before = v->player.time;
    bool seeking = v->player.seeking;
    if (!seeking) steer(v, seconds);
    advance_player(v, seconds);
    v->stale = true;
    if (v->open->in.simulated && (seeking || seconds <= 0)) return; /* That was many frames' work, or none. */
    smooth(&v->cost.update_seconds, glfwGetTime() - start, seconds);
    smooth(&v->cost.speed, v->open->in.simulated ? (v->player.time - before) / seconds : 1, seconds);
}

static void wait_until(double time) {
    double left = time - glfwGetTime();
    if (left > 0)
        glfwWaitEventsTimeout(left);
    else
        glfwPollEvents();
}

static void run_loop(viewer *v) {
    double last_frame = glfwGetTime(), next_watch = 0;
    for (bool was_moving = false; !glfwWindowShouldClose(v->window) && check_not_interrupted(NULL);) {
        if (glfwGetTime() >= next_watch) {
            reload_if_changed(v);
            expire_notices(v);
            next_watch = glfwGetTime() + WATCH_SECONDS;
        }
        double now = glfwGetTime();
        bool visible = measure_window(v), moving = visible && is_moving(v);
        if (visible && now >= last_frame + SHORTEST_FRAME) {
            if (moving) advance(v, was_moving ? now - last_frame : 0);
            if (v->stale) draw_window(v, now - last_frame);
            last_frame = now;
            was_moving = moving;
        }
        wait_until(visible && (moving || v->stale) ? last_frame + SHORTEST_FRAME : next_watch);
    }
}

static void show_warning(void *user, const char *line) { notify(user, WARNING, "%s", line); }

static bool check_request(const options *given, lmb_error *error) {
    if (given->output && !has_extension(given->output, ".json"))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s: view saves a scene file; end the name in .json", given->output);
    return check_limit(fmax(given->width, given->height), "pixels a side", "size", given->limits.size, error);
}

static exit_status show_input(viewer *v, const options *given, lmb_error *error) {
    if (given->output && !is_same_file(given->input, given->output) && !check_output_path(given, error)) return FAILED;
    if (given->output) snprintf(v->save_path, sizeof v->save_path, "%s", given->output);
    if (!open_window(v, given, error) || !open_document(v, given, error)) return FAILED;
    if (!check_end_time(&v->open->in, given->time, error)) return BAD_USAGE;
    frame_subject(v);
    if (given->time > 0) seek(v, given->time);
    listen_to_window(v);
    glfwShowWindow(v->window);
    defer_interrupts();
    run_loop(v);
    return SUCCEEDED;
}

exit_status run_view(const options *given) {
    lmb_error error;
    if (!check_request(given, &error)) return report(&error, BAD_USAGE);
    viewer v = {.orbit = starting_orbit(given->orbit), .overlays = given->overlays, .player.playing = !given->has_time};
    listen_to_warnings(show_warning, &v);
    exit_status status = show_input(&v, given, &error);
    listen_to_warnings(NULL, NULL);
    forget_moment(&v);
    close_document(&v);
    close_canvas(&v.ui.canvas);
    /* GLFW itself is left running: ending it unloads Mesa, whose one-off allocations a leak checker then reports. */
    close_gl_window(v.window);
    return status == SUCCEEDED ? status : report(&error, status);
}
