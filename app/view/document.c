/* Opens the input, and opens it again when its files change. */
#include "viewer.h"

#include <stdio.h>

static uint64_t stamp_file(uint64_t hash, const char *path) {
    file_facts file;
    if (!look_at_file(path, &file)) file = (file_facts){0};
    const uint64_t facts[] = {file.number, file.size, file.changed};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) hash = (hash ^ facts[i]) * 0x100000001B3u + 1;
    return hash;
}

static uint64_t stamp_model(uint64_t hash, const char *path, const lmb_md2_desc *md2) {
    return stamp_file(md2->skin ? stamp_file(hash, md2->skin) : hash, path);
}

static file_stamps stamp_files(const document *open) {
    const lmb_scene_file *file = open->in.file;
    if (!file) return (file_stamps){.models = stamp_model(0, open->path, &open->given.md2)};
    file_stamps stamps = {.scene = stamp_file(0, open->path)};
    for (uint32_t i = 0; i < file->object_count; i++)
        if (file->model_paths[i]) stamps.models = stamp_model(stamps.models, file->model_paths[i], &file->md2[i]);
    for (uint32_t i = 0; i < file->collider_count; i++)
        if (file->collider_paths[i]) stamps.models = stamp_file(stamps.models, file->collider_paths[i]);
    return stamps;
}

static bool same_stamps(file_stamps a, file_stamps b) { return a.scene == b.scene && a.models == b.models; }

bool is_outdated(const document *open) { return open->in.file && stamp_file(0, open->path) != open->loaded_scene; }

/* The renderer goes first, as it holds meshes that the input's context made. */
static void destroy(document *open) {
    if (!open) return;
    lmb_renderer_destroy(open->renderer);
    close_input(&open->in);
    lmb_free(NULL, open);
}

static document *load(const options *given, lmb_error *error) {
    document *fresh = lmb_allocate(NULL, 1, sizeof *fresh, error);
    if (!fresh) return NULL;
    snprintf(fresh->path, sizeof fresh->path, "%s", given->input);
    fresh->given = *given;
    fresh->given.input = fresh->path;
    /* A change during the load must still be noticed. */
    file_stamps before = {.scene = stamp_file(0, fresh->path), .models = stamp_model(0, fresh->path, &given->md2)};
    if (open_input(&fresh->in, &fresh->given, true, error))
        fresh->renderer = lmb_renderer_create(&(lmb_renderer_desc){.context = fresh->in.context}, error);
    if (!fresh->renderer) {
        destroy(fresh);
        return NULL;
    }
    fresh->tried = stamp_files(fresh);
    if (fresh->in.file)
        fresh->tried.scene = before.scene;
    else
        fresh->tried.models = before.models;
    fresh->loaded_scene = fresh->tried.scene;
    return fresh;
}

void close_document(viewer *v) {
    lmb_stage_destroy(v->player.frozen);
    v->player.frozen = NULL;
    destroy(v->open);
    v->open = NULL;
}

static void show(viewer *v, document *fresh) {
    cancel_hand(v);
    close_document(v);
    v->open = fresh;
    v->cost = (frame_cost){0};
    clear_failures(v);
    reset_player(v);
    select_next(v, 0);
    show_title(v);
    if (lmb_bounds_is_empty(v->player.home)) lmb_warn(fresh->in.context, "there is nothing to draw");
}

bool open_document(viewer *v, const options *given, lmb_error *error) {
    document *fresh = load(given, error);
    if (fresh) show(v, fresh);
    return fresh != NULL;
}

/* Leaves the options that say where and within what limits it runs. */
static options without_scene_options(const options *given) {
    return (options){.command = VIEW,
                     .input = given->input,
                     .softs = given->softs, /* These two have a count of 0. */
                     .springs = given->springs,
                     .asset_root = given->asset_root,
                     .gpu = given->gpu,
                     .threads = given->threads,
                     .simd = given->simd,
                     .limits = given->limits};
}

void open_dropped_file(viewer *v, const char *path) {
    options given = without_scene_options(&v->open->given);
    given.input = path;
    lmb_error error;
    if (!open_document(v, &given, &error)) {
        notify_failure(v, &error);
        return;
    }
    *v->save_path = '\0';
    v->player.playing = true;
    frame_subject(v);
}

/* A scene file that changed is taken at its word. If only a model did, the user's tuning stands. */
static document *load_again(document *open, lmb_error *error) {
    open->tried = stamp_files(open);
    document *fresh = load(&open->given, error);
    if (!fresh || fresh->loaded_scene != open->loaded_scene) return fresh;
    fresh->tried = open->tried;
    fresh->tuned = open->tuned;
    fresh->unsaved = open->unsaved;
    if (!open->tuned || carry_edits(&fresh->in, &open->in, error)) return fresh;
    destroy(fresh);
    return NULL;
}

void reload_document(viewer *v) {
    lmb_error error;
    double time = v->player.goal;
    document *fresh = load_again(v->open, &error);
    if (!fresh) {
        notify_failure(v, &error);
        return;
    }
    show(v, fresh);
    if (!v->player.playing) seek(v, time);
    notify(v, NEWS, "Reloaded %s", file_name(fresh->path));
}

/* It waits for two looks that agree, as the writer may not have finished at the first. */
void reload_if_changed(viewer *v) {
    document *open = v->open;
    file_stamps now = stamp_files(open);
    bool settled = same_stamps(now, open->last_seen);
    open->last_seen = now;
    if (settled && !same_stamps(now, open->tried)) reload_document(v);
}

/* The file now holds what the options did, and --amount or --travel would count twice at the next load. */
void adopt_saved_file(document *open) {
    open->given = without_scene_options(&open->given);
    open->tried.scene = open->loaded_scene = stamp_files(open).scene;
    open->tuned = false;
}
