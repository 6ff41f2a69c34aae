/* Writes what is shown as a scene file. */
#include "viewer.h"

#include <stdio.h>
#include <string.h>

/* An object hidden by an option is left out of the save, so the file that has it must not be replaced. */
static bool is_whole_scene_file(const input *in) {
    for (uint32_t i = 0; i < in->scene.object_count; i++)
        if (!in->scene.objects[i].model) return false;
    return in->file != NULL;
}

/* fox.json, or else fox-2.json and so on. */
static void name_new_file(const char *like, char *path) {
    const char *dot = strrchr(file_name(like), '.');
    int stem = (int)(dot ? (size_t)(dot - like) : strlen(like));
    snprintf(path, PATH_SIZE, "%.*s.json", stem, like);
    for (int number = 2; is_name_taken(path); number++)
        if (snprintf(path, PATH_SIZE, "%.*s-%d.json", stem, like, number) >= PATH_SIZE) *path = '\0';
}

static bool would_lose_an_edit(const viewer *v) {
    return is_outdated(v->open) && (!*v->save_path || is_same_file(v->save_path, v->open->path));
}

void choose_save_path(const viewer *v, char *path) {
    const char *opened = v->open->path;
    bool spares_it = would_lose_an_edit(v);
    if (*v->save_path && !spares_it)
        memcpy(path, v->save_path, PATH_SIZE);
    else if (obstacle_to_new_file(opened))
        name_new_file(file_name(opened), path);
    else if (is_whole_scene_file(&v->open->in) && !spares_it)
        memcpy(path, opened, PATH_SIZE);
    else
        name_new_file(opened, path);
}

static bool write_scene(const document *open, const char *path, lmb_arena *arena, lmb_error *error) {
    const lmb_scene_file *shown = &open->in.scene;
    lmb_scene_file saved = *shown;
    saved.objects = lmb_arena_allocate(arena, shown->object_count, sizeof *saved.objects, error);
    saved.model_paths = lmb_arena_allocate(arena, shown->object_count, sizeof *saved.model_paths, error);
    saved.md2 = lmb_arena_allocate(arena, shown->object_count, sizeof *saved.md2, error);
    saved.shapes = lmb_arena_allocate(arena, shown->object_count, sizeof *saved.shapes, error);
    saved.clip_files = lmb_arena_allocate(arena, shown->object_count, sizeof *saved.clip_files, error);
    lmb_path_list given_clips = {open->given.clip_files.names, open->given.clip_files.count};
    if (!saved.objects || !saved.clip_files || !saved.shapes || !saved.model_paths || !saved.md2) return false;
    saved.object_count = 0;
    for (uint32_t i = 0; i < shown->object_count; i++) {
        lmb_actor_desc object = shown->objects[i];
        if (!object.model) continue;
        object.deform_in_shader = false;                             /* Where it runs is no part of a scene. */
        if (open->given.scale > 0) object.scale = open->given.scale; /* A lone model has it only when simulated. */
        saved.model_paths[saved.object_count] = open->in.file ? shown->model_paths[i] : open->path;
        saved.md2[saved.object_count] = open->in.file ? shown->md2[i] : open->given.md2;
        saved.clip_files[saved.object_count] = open->in.file ? shown->clip_files[i] : given_clips;
        if (open->in.file) saved.shapes[saved.object_count] = shown->shapes[i];
        saved.objects[saved.object_count++] = object;
    }
    return lmb_scene_file_save(&saved, path, error);
}

void save_scene(viewer *v) {
    char path[PATH_SIZE];
    lmb_error error;
    choose_save_path(v, path);
    bool diverted = would_lose_an_edit(v) && strcmp(path, v->open->path) != 0;
    lmb_arena arena = {0};
    bool written = write_scene(v->open, path, &arena, &error);
    lmb_arena_clear(&arena);
    if (!written) {
        notify_failure(v, &error);
        return;
    }
    memcpy(v->save_path, path, PATH_SIZE);
    if (is_same_file(path, v->open->path)) adopt_saved_file(v->open);
    v->open->unsaved = false;
    show_title(v);
    clear_failures(v);
    if (diverted)
        notify(v, WARNING, "%s has changed since it was loaded, so this is saved as %s", file_name(v->open->path),
               path);
    else
        notify(v, NEWS, "Saved %s", path);
}
