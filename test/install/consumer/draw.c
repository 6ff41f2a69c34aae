/* Uses limber-io and limber-gl as an outside program would. Usage: draw MODEL
 * Fails unless the model covers a fair share of the picture. */
#include <limber/gl.h>
#include <limber/io.h>

#include <stdio.h>
#include <string.h>

enum { SIDE = 64, PIXELS = SIDE * SIDE };

static bool draw(lmb_stage *stage, lmb_renderer *renderer, lmb_model *model, lmb_error *error) {
    static uint8_t empty[PIXELS][4], drawn[PIXELS][4];
    lmb_stage *nothing = lmb_stage_create(NULL, error);
    lmb_actor_id id;
    bool ok = nothing && lmb_stage_add(stage, &(lmb_actor_desc){.model = model}, &id, error);
    if (ok) {
        lmb_bounds bounds = lmb_actor_bounds(stage, id);
        lmb_view_desc view = {
            .width = SIDE, .height = SIDE, .camera = lmb_camera_framing(bounds, 1), .subject = bounds};
        ok = lmb_renderer_capture(renderer, nothing, &view, empty[0], error) &&
             lmb_renderer_capture(renderer, stage, &view, drawn[0], error);
    }
    lmb_stage_destroy(nothing);
    int covered = 0;
    for (int i = 0; i < PIXELS; i++) covered += memcmp(empty[i], drawn[i], 4) != 0;
    if (ok && covered < PIXELS / 20) snprintf(error->message, sizeof error->message, "only %d pixels changed", covered);
    return ok && covered >= PIXELS / 20;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    lmb_error error;
    lmb_model *model = lmb_model_load(argv[1], NULL, &error);
    lmb_stage *stage = model ? lmb_stage_create(NULL, &error) : NULL;
    lmb_headless *headless = stage ? lmb_headless_create(NULL, &error) : NULL;
    lmb_renderer *renderer = headless ? lmb_renderer_create(NULL, &error) : NULL;
    bool ok = renderer && draw(stage, renderer, model, &error);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    lmb_renderer_destroy(renderer);
    lmb_headless_destroy(headless);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    return ok ? 0 : 1;
}
