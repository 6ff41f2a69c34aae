/* The column beside the picture: the selected object, overlays, the frame's cost, and Save. */
#include "viewer.h"

#include <stdio.h>

enum {
    SAVE_HEIGHT = TIMELINE_HEIGHT,
    HEADING_HEIGHT = LINE_HEIGHT + 3 * GAP,
    COST_ROWS = 3,
    KINDS_A_ROW = 4,
    /* Of the overlays and the cost. */
    LOWER_HEIGHT = 2 * HEADING_HEIGHT + 2 * (ROW_HEIGHT + GAP) + COST_ROWS * LINE_HEIGHT + GAP
};

static void run_object_chooser(viewer *v, rect *column) {
    rect row = take_row(column, ROW_HEIGHT);
    const char *name = selected_object(v) ? lmb_actor_name(v->open->in.stage, selected_actor(v)) : "No objects";
    int turn = chooser(&v->ui, row, name, v->open->in.scene.object_count > 1);
    if (turn) select_next(v, turn);
}

static void run_kinds(viewer *v, rect *column) {
    const lmb_soft_desc *soft = selected_soft(v);
    char title[96] = "SOFT BODY";
    if (soft->part_count)
        snprintf(title, sizeof title, "SOFT BODY: %s%s", soft->parts[0], soft->part_count > 1 ? ", ..." : "");
    heading(&v->ui, column, title);
    /* Turning such a body off would forget its parts and pins. */
    bool needs_kind = soft->part_count || soft->pin_count || selected_object(v)->more_soft_count;
    bool has_skin = lmb_model_data(selected_object(v)->model)->skin_count > 0;
    rect row = {0};
    for (int i = 0; lmb_soft_kind_name((lmb_soft_kind)i); i++) {
        lmb_soft_kind kind = (lmb_soft_kind)i;
        bool barred = kind == LMB_SOFT_NONE ? needs_kind : needs_skin(kind) && !has_skin;
        button_look look = kind == soft->kind ? CHOSEN : barred ? DISABLED : PLAIN;
        if (i % KINDS_A_ROW == 0) row = take_row(column, ROW_HEIGHT);
        if (button(&v->ui, cell(row, i % KINDS_A_ROW, KINDS_A_ROW), look, lmb_soft_kind_name(kind)) && look != CHOSEN)
            choose_kind(v, kind, LMB_JELLY_CAGE);
    }
}

static void run_variants(viewer *v, rect *column) {
    const lmb_soft_desc *soft = selected_soft(v);
    if (soft->kind != LMB_SOFT_JELLY && soft->kind != LMB_SOFT_FLUID) return;
    rect row = take_row(column, ROW_HEIGHT);
    for (int i = 0; soft->kind == LMB_SOFT_JELLY && structure_name(i); i++)
        if (button(&v->ui, cell(row, i, 3), (int)soft->structure == i ? CHOSEN : PLAIN, structure_name(i)))
            choose_kind(v, LMB_SOFT_JELLY, (lmb_jelly_structure)i);
    for (int i = 0; soft->kind == LMB_SOFT_FLUID && i < 2; i++)
        if (button(&v->ui, cell(row, i, 2), soft->raymarch == i ? CHOSEN : PLAIN, i ? "raymarched" : "meshed"))
            choose_raymarch(v, i);
}

static void run_overlays(viewer *v, rect *column) {
    heading(&v->ui, column, "OVERLAYS");
    rect row = {0};
    for (int i = 0; overlay_name(i); i++) {
        if (i % 2 == 0) row = take_row(column, ROW_HEIGHT);
        if (button(&v->ui, cell(row, i % 2, 2), v->overlays & 1u << i ? CHOSEN : PLAIN, overlay_name(i)))
            v->overlays ^= 1u << i;
    }
}

typedef struct workload {
    double vertices, particles, substeps; /* The last is the most that any body that is awake takes. */
} workload;

static bool is_first_part_of_body(const lmb_stage *stage, lmb_actor_id actor, int part) {
    lmb_body_id body = lmb_actor_body(stage, actor, part);
    if (!body.generation) return false;
    while (--part >= 0) {
        lmb_body_id earlier = lmb_actor_body(stage, actor, part);
        if (earlier.generation && earlier.index == body.index) return false;
    }
    return true;
}

static workload count_work(const lmb_stage *stage) {
    workload work = {0};
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);) {
        for (int part = 0; part < lmb_actor_part_count(stage, actor); part++) {
            const lmb_vertices *vertices = lmb_actor_vertices(stage, actor, part);
            if (vertices->visible) work.vertices += vertices->count;
            if (!is_first_part_of_body(stage, actor, part)) continue;
            lmb_body_view body = lmb_body_data(lmb_stage_world(stage), lmb_actor_body(stage, actor, part));
            work.particles += body.particle_count;
            if (!body.asleep) work.substeps = fmax(work.substeps, body.substeps);
        }
    }
    return work;
}

static void draw_cost(viewer *v, rect *column) {
    heading(&v->ui, column, "FRAME");
    rect table = take_row(column, COST_ROWS * LINE_HEIGHT);
    workload work = count_work(shown_stage(v));
    double update = 1000 * v->cost.update_seconds, draw = 1000 * v->cost.draw_seconds;
    const struct {
        const char *name, *unit;
        int decimals;
        double value;
    } figures[2 * COST_ROWS] = {
        {"Update", " ms", update < 10 ? 2 : 0, update},
        {"Vertices", "", 0, work.vertices},
        {"Draw", " ms", draw < 10 ? 2 : 0, draw},
        {"Particles", "", 0, work.particles},
        {"Speed", "%", 0, is_moving(v) ? 100 * v->cost.speed : 0},
        {"Substeps", "", 0, work.substeps},
    };
    for (int i = 0; i < 2 * COST_ROWS; i++) {
        char text[48];
        int line = i / 2;
        rect area = cell((rect){table.x, table.y + (float)line * LINE_HEIGHT, table.width, LINE_HEIGHT}, i % 2, 2);
        if (i % 2 == 0) area.width -= MARGIN;
        snprintf(text, sizeof text, "%.*f%s", figures[i].decimals, figures[i].value, figures[i].unit);
        labelled(&v->ui, area, figures[i].name, QUIET_COLOR, figures[i].value > 0 ? text : "-");
    }
}

static void run_save(viewer *v, rect area) {
    char path[PATH_SIZE], label[PATH_SIZE + 8];
    choose_save_path(v, path);
    snprintf(label, sizeof label, "Save %s", file_name(path));
    if (button(&v->ui, inset(area, MARGIN, 10), v->open->unsaved ? CHOSEN : PLAIN, label)) save_scene(v);
}

void run_panel(viewer *v) {
    rect all = window_area(v), panel = {picture_area(v).width, 0, PANEL_WIDTH + 1, all.height};
    fill(&v->ui.canvas, panel, 0, PANEL_COLOR);
    rect body = {panel.x, 0, PANEL_WIDTH, picture_area(v).height}, column = inset(body, MARGIN, 0);
    take_row(&column, MARGIN - GAP);
    column.y -= v->panel_offset;
    v->ui.canvas.clip = body;
    run_object_chooser(v, &column);
    if (selected_object(v)) {
        run_kinds(v, &column);
        run_variants(v, &column);
        run_material_sliders(v, &column);
        run_spring_sliders(v, &column);
        run_clip_list(v, &column, column.height - LOWER_HEIGHT);
    }
    if (column.height > LOWER_HEIGHT) take_row(&column, column.height - LOWER_HEIGHT - GAP);
    run_overlays(v, &column);
    draw_cost(v, &column);
    float offset = v->panel_offset;
    scroll(&v->ui, body, body.height - column.height, &v->panel_offset);
    v->stale |= offset != v->panel_offset;
    v->ui.canvas.clip = all;
    run_save(v, (rect){panel.x, body.height, PANEL_WIDTH, SAVE_HEIGHT});
}
