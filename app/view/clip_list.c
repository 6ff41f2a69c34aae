/* The selected object's clips, in a list that scrolls. Its first row is the rest pose. */
#include "viewer.h"

#include <stdio.h>

enum { CLIP_HEIGHT = 22, FEWEST_ROWS = 4 };

static void run_row(viewer *v, rect row, const lmb_model_desc *model, int clip, bool playing) {
    char seconds[32] = "";
    if (clip >= 0) snprintf(seconds, sizeof seconds, "%.2f s", lmb_clip_data(model->clips[clip])->duration);
    if (playing || is_hovered(&v->ui, row)) fill(&v->ui.canvas, row, 4, playing ? CHOSEN_COLOR : CONTROL_COLOR);
    labelled(&v->ui, inset(row, 2 * GAP, 0), clip < 0 ? "(rest pose)" : lmb_clip_data(model->clips[clip])->name,
             playing ? TEXT_COLOR : QUIET_COLOR, seconds);
    if (take_event(&v->ui, PRESSED, row)) choose_clip(v, clip);
}

void run_clip_list(viewer *v, rect *column, float most_height) {
    const lmb_model_desc *model = lmb_model_data(selected_object(v)->model);
    if (!model->clip_count) return;
    char title[32];
    float top = column->y;
    snprintf(title, sizeof title, "CLIPS (%u)", model->clip_count);
    heading(&v->ui, column, title);
    int rows = (int)model->clip_count + 1, playing = playing_clip(v);
    float height = (float)rows * CLIP_HEIGHT,
          rows_that_fit = floorf((most_height - (column->y - top) - GAP) / CLIP_HEIGHT);
    rect list = take_row(column, lmb_min(height, lmb_max(rows_that_fit, FEWEST_ROWS) * CLIP_HEIGHT));
    if (v->reveal_clip) {
        float at = (float)(playing + 1) * CLIP_HEIGHT;
        v->clips_offset = lmb_clamp(v->clips_offset, at + 2 * CLIP_HEIGHT - list.height, at - CLIP_HEIGHT);
        v->reveal_clip = false;
    }
    scroll(&v->ui, list, height, &v->clips_offset);
    if (height > list.height) list.width -= MARGIN;
    rect outer_clip = v->ui.canvas.clip;
    v->ui.canvas.clip = overlap(list, outer_clip);
    for (int i = (int)(v->clips_offset / CLIP_HEIGHT); i < rows; i++) {
        rect row = {list.x, list.y + (float)i * CLIP_HEIGHT - v->clips_offset, list.width, CLIP_HEIGHT};
        if (row.y >= list.y + list.height) break;
        run_row(v, row, model, i - 1, i - 1 == playing);
    }
    v->ui.canvas.clip = outer_clip;
}
