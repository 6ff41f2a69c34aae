/* Loads a scene file's models, and puts a scene on a stage. */
#include "io/file.h"
#include "io/md2/md2.h"
#include "io/scene_file/budget.h"
#include "io/scene_file/schema.h"
#include "io/scene_file/solid_model.h"

#include <stdlib.h>
#include <string.h>

/* The models are listed apart from the objects, which the caller may edit. */
typedef struct owned_scene {
    lmb_scene_file file;
    lmb_arena arena;
    const char *home; /* The file itself, if its path is a link. Models are named from there. */
    lmb_model **models;
    uint32_t model_count;
    lmb_scene_budget budget;
} owned_scene;

static const char *path_in_scene(owned_scene *scene, const char *name, lmb_error *error) {
    char *portable = lmb_arena_string(&scene->arena, name, error);
    if (!portable) return NULL;
    for (char *slash = portable; (slash = strchr(slash, '\\'));) *slash = '/';
    return lmb_path_beside(&scene->arena, scene->home, portable, error);
}

static bool copy_split(lmb_arena *arena, const lmb_md2_desc *from, lmb_md2_desc *to, lmb_error *error) {
    lmb_md2_range *ranges = lmb_arena_copy(arena, from->ranges, from->range_count, sizeof *ranges, error);
    *to = (lmb_md2_desc){to->skin, from->quake2_clips, ranges, from->range_count};
    for (uint32_t i = 0; ranges && i < from->range_count; i++)
        if (!(ranges[i].name = lmb_arena_string(arena, ranges[i].name, error))) return false;
    return ranges != NULL;
}

/* Turns what the file says of the model at `path` into what it is loaded with. */
static bool settle_md2(owned_scene *scene, const char *path, const lmb_md2_desc *given, lmb_md2_desc *own,
                       lmb_error *error) {
    if (own->skin && !(own->skin = path_in_scene(scene, own->skin, error))) return false;
    if (!lmb_path_has_extension(path, ".md2")) return true;
    if (given->skin && !(own->skin = lmb_arena_string(&scene->arena, given->skin, error))) return false;
    return !lmb_md2_is_split(given) ||
           (lmb_md2_check_desc(path, given, error) && copy_split(&scene->arena, given, own, error));
}

/* Objects share a model if they agree on its shape, or on its path and how to load it. The caller frees the key. */
static char *key_of_model(const json_t *object) {
    json_t *keys = json_pack("[O?O?O?O?O?O?]", json_object_get(object, "shape"), json_object_get(object, "model"),
                             json_object_get(object, "skin"), json_object_get(object, "quake2_clips"),
                             json_object_get(object, "ranges"), json_object_get(object, "clips_from"));
    char *key = json_dumps(keys, JSON_SORT_KEYS);
    json_decref(keys);
    return key;
}

/* `loaded` maps each key so far to its place in the scene's models. */
static lmb_model *shared_model(owned_scene *scene, uint32_t object_index, const json_t *object, json_t *loaded,
                               const lmb_load_desc *desc, lmb_error *error) {
    char *key = key_of_model(object);
    const json_t *index = key ? json_object_get(loaded, key) : NULL;
    bool is_new = key && !index && json_object_set_new(loaded, key, json_integer(scene->model_count)) == 0;
    free(key);
    const lmb_scene_file *file = &scene->file;
    const char *path = file->model_paths[object_index];
    if (is_new)
        return scene->models[scene->model_count++] = path ? lmb_model_load(path, desc, error)
                                                          : lmb_model_create_shape(&file->shapes[object_index], error);
    if (index) return scene->models[json_integer_value(index)];
    lmb_error_set(error, LMB_ERROR_MEMORY, "out of memory");
    return NULL;
}

static bool load_model(owned_scene *scene, uint32_t index, const json_t *object, json_t *loaded, lmb_load_desc desc,
                       lmb_error *error) {
    lmb_scene_file *file = &scene->file;
    if (json_object_get(object, "shape")) {
        file->shapes[index].shape.context = desc.context;
        file->objects[index].model = shared_model(scene, index, object, loaded, &desc, error);
        return file->objects[index].model != NULL;
    }
    const char *path = path_in_scene(scene, json_string_value(json_object_get(object, "model")), error);
    if (!path || !settle_md2(scene, path, &desc.md2, &file->md2[index], error)) return false;
    desc.md2 = file->md2[index];
    file->model_paths[index] = path;
    lmb_path_list clip_files = desc.clip_files = file->clip_files[index];
    for (uint32_t i = 0; i < clip_files.count; i++)
        if (!(clip_files.paths[i] = path_in_scene(scene, clip_files.paths[i], error))) return false;
    file->objects[index].model = shared_model(scene, index, object, loaded, &desc, error);
    return file->objects[index].model != NULL;
}

static bool check_md2_is_used(const lmb_scene_file *file, const lmb_md2_desc *given, lmb_error *error) {
    for (uint32_t i = 0; i < file->object_count; i++)
        if (file->model_paths[i] && lmb_path_has_extension(file->model_paths[i], ".md2")) return true;
    return lmb_md2_check_desc("", given, error);
}

static bool check_clip(const lmb_actor_desc *object, lmb_error *error) {
    uint32_t index;
    return !object->clip || strcmp(object->clip, "none") == 0 ||
           lmb_model_find_clip(object->model, object->clip, &index, error);
}

static bool load_models(owned_scene *scene, const json_t *objects, const lmb_load_desc *desc, lmb_error *error) {
    scene->models = lmb_arena_allocate(&scene->arena, scene->file.object_count, sizeof *scene->models, error);
    const char **paths = lmb_arena_allocate(&scene->arena, scene->file.object_count, sizeof *paths, error);
    scene->file.model_paths = paths;
    json_t *loaded = json_object();
    bool complete = scene->models && paths;
    for (uint32_t i = 0; complete && i < scene->file.object_count; i++) {
        lmb_actor_desc *object = &scene->file.objects[i];
        const json_t *keys = json_array_get(objects, i);
        const char *source = json_object_get(keys, "shape") ? "shape" : "model";
        uint32_t earlier_models = scene->model_count;
        complete = load_model(scene, i, keys, loaded, *desc, error) &&
                   lmb_budget_object(&scene->budget, object, scene->model_count > earlier_models, error);
        if (!complete) lmb_error_prefix(error, "objects[%u].%s", i, source);
        if (complete && !(complete = check_clip(object, error))) lmb_error_prefix(error, "objects[%u].clip", i);
    }
    json_decref(loaded);
    return complete && check_md2_is_used(&scene->file, &desc->md2, error);
}

/* Colliders of one model share its triangles. `first_users` maps each path so far to a collider that has them. */
static bool load_collider(owned_scene *scene, uint32_t index, const char *name, json_t *first_users,
                          const lmb_load_desc *desc, lmb_error *error) {
    lmb_collider_desc *collider = &scene->file.colliders[index];
    const char *path = scene->file.collider_paths[index] = path_in_scene(scene, name, error);
    if (!path) return false;
    const json_t *first = json_object_get(first_users, name);
    if (first) {
        const lmb_collider_desc *twin = &scene->file.colliders[json_integer_value(first)];
        collider->vertices = twin->vertices, collider->vertex_count = twin->vertex_count;
        collider->triangles = twin->triangles, collider->triangle_count = twin->triangle_count;
        return true;
    }
    if (json_object_set_new(first_users, name, json_integer(index)) != 0)
        return LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory");
    return lmb_load_solid_model(path, desc, &scene->arena, collider, error);
}

static bool load_colliders(owned_scene *scene, const json_t *colliders, const lmb_load_desc *desc, lmb_error *error) {
    lmb_scene_file *file = &scene->file;
    file->collider_paths = lmb_arena_allocate(&scene->arena, file->collider_count, sizeof(char *), error);
    json_t *first_users = json_object();
    bool complete = file->collider_paths != NULL;
    for (uint32_t i = 0; complete && i < file->collider_count; i++) {
        const char *name = json_string_value(json_object_get(json_array_get(colliders, i), "model"));
        complete = !name || (load_collider(scene, i, name, first_users, desc, error) &&
                             lmb_budget_collider(&scene->budget, &file->colliders[i], error));
        if (!complete) lmb_error_prefix(error, "colliders[%u].model", i);
    }
    json_decref(first_users);
    return complete;
}

static bool read_scene(owned_scene *scene, const char *path, const lmb_load_desc *desc, lmb_error *error) {
    scene->file.stage.context = scene->arena.context = desc->context;
    scene->file.path = lmb_arena_string(&scene->arena, path, error);
    if (scene->file.path) scene->home = lmb_path_past_link(&scene->arena, scene->file.path, error);
    lmb_bytes text;
    if (!scene->home || !lmb_file_read(desc->context, path, &text, error)) return false;
    scene->budget.limits = lmb_context_limits(desc->context);
    json_t *root = lmb_budget_text(&scene->budget, text, error)
                       ? lmb_json_parse(text.data, text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, error)
                       : NULL;
    lmb_free(desc->context, text.data);
    bool read = root && lmb_scene_from_json(root, &scene->arena, &scene->file, error) &&
                lmb_budget_plans(&scene->budget, &scene->file, json_object_get(root, "objects"), error) &&
                load_colliders(scene, json_object_get(root, "colliders"), desc, error) &&
                load_models(scene, json_object_get(root, "objects"), desc, error);
    json_decref(root);
    return read;
}

lmb_scene_file *lmb_scene_file_load(const char *path, const lmb_load_desc *desc, lmb_error *error) {
    if (!path) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_scene_file_load needs a path");
        return NULL;
    }
    lmb_load_desc settings = desc ? *desc : (lmb_load_desc){0};
    if (settings.clip_files.count) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT,
                      "%s: clips from other files are for a model; in a scene, give its object the key clips_from",
                      path);
        return NULL;
    }
    owned_scene *scene = lmb_allocate(settings.context, 1, sizeof *scene, error);
    if (scene && read_scene(scene, path, &settings, error)) return &scene->file;
    lmb_error_prefix(error, "%s", path);
    lmb_scene_file_destroy((lmb_scene_file *)scene);
    return NULL;
}

void lmb_scene_file_destroy(lmb_scene_file *file) {
    if (!file) return;
    owned_scene *scene = (owned_scene *)file;
    const lmb_context *context = scene->arena.context;
    for (uint32_t i = 0; i < scene->model_count; i++) lmb_model_unref(scene->models[i]);
    lmb_arena_clear(&scene->arena);
    lmb_free(context, scene);
}

static bool fill_stage(const lmb_scene_file *file, lmb_stage *stage, lmb_error *error) {
    for (uint32_t i = 0; i < file->collider_count; i++) {
        if (lmb_world_add_collider(lmb_stage_world(stage), &file->colliders[i], NULL, error)) continue;
        if (file->path) lmb_error_prefix(error, "colliders[%u]", i);
        return false;
    }
    for (uint32_t i = 0; i < file->object_count; i++) {
        if (!file->objects[i].model || lmb_stage_add(stage, &file->objects[i], NULL, error)) continue;
        if (file->path) lmb_error_prefix(error, "objects[%u]", i);
        return false;
    }
    return true;
}

lmb_stage *lmb_stage_from_scene_file(const lmb_scene_file *file, lmb_error *error) {
    if (!file) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_stage_from_scene_file needs a scene");
        return NULL;
    }
    lmb_stage *stage = lmb_stage_create(&file->stage, error);
    if (stage && fill_stage(file, stage, error)) return stage;
    if (file->path) lmb_error_prefix(error, "%s", file->path);
    lmb_stage_destroy(stage);
    return NULL;
}
