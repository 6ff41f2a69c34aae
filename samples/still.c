#include "still.h"

#include <limber/io.h>

#include <stdio.h>
#include <stdlib.h>

void require(bool succeeded, const lmb_error *error) {
    if (succeeded) return;
    fprintf(stderr, "error: %s\n", error->message);
    exit(EXIT_FAILURE);
}

void save_still(const lmb_stage *stage, lmb_camera camera, const char *path) {
    static uint8_t pixels[STILL_WIDTH * STILL_HEIGHT * 4];
    lmb_view_desc view = {STILL_WIDTH, STILL_HEIGHT, camera, lmb_bounds_empty(), .ground = true};
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation;)
        view.subject = lmb_bounds_union(view.subject, lmb_actor_bounds(stage, id));

    lmb_error error;
    lmb_headless *headless = lmb_headless_create(NULL, &error);
    lmb_renderer *renderer = headless ? lmb_renderer_create(NULL, &error) : NULL;
    require(renderer && lmb_renderer_capture(renderer, stage, &view, pixels, &error), &error);
    lmb_renderer_destroy(renderer);
    lmb_headless_destroy(headless);
    save_pixels(pixels, path);
}

void save_pixels(const uint8_t *pixels, const char *path) {
    lmb_error error;
    lmb_picture_writer *writer = lmb_picture_writer_create(
        &(lmb_picture_writer_desc){.path = path, .width = STILL_WIDTH, .height = STILL_HEIGHT}, &error);
    require(writer, &error);
    bool added = lmb_picture_writer_add(writer, pixels, &error);
    if (!added) lmb_picture_writer_destroy(writer);
    require(added && lmb_picture_writer_finish(writer, &error), &error);
    printf("The picture is in %s\n", path);
}
