/* Writes a scene file for a person to read. */
#include "io/c_locale.h"
#include "io/file.h"
#include "io/json.h"
#include "io/scene_file/fields.h"
#include "io/scene_file/schema.h"
#include "io/system/system.h"

#include <errno.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 100, INDENT = 2, FLAT = JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG) };

/* The real path of the folder that holds a file, ending in a slash. The file need not exist. */
static char *real_folder(lmb_arena *arena, const char *path, lmb_error *error) {
    const char *folder = lmb_path_beside(arena, path, ".", error);
    char real[LMB_PATH_SIZE + 1];
    if (!folder) return NULL;
    if (!lmb_system_real_path(folder, real)) {
        lmb_error_set(error, LMB_ERROR_FILE, "cannot find the folder of %s: %s", path, strerror(errno));
        return NULL;
    }
    size_t length = strlen(real);
    if (real[length - 1] != '/') memcpy(real + length, "/", 2);
    return lmb_arena_string(arena, real, error);
}

static const char *with_forward_slashes(lmb_arena *arena, const char *path, lmb_error *error) {
    char *copy = lmb_arena_string(arena, path, error);
    for (char *c = copy; c && *c; c++)
        if (lmb_system_is_separator(*c)) *c = '/';
    return copy;
}

/* The name that finds `model` from the folder of `scene`. A way up must be worked out on real paths, since ".." leaves
 * the folder that a link points to. A way straight down is kept as it is spelled, links and all. There is no way from
 * one drive to another. */
static const char *relative_path(lmb_arena *arena, const char *scene, const char *model, lmb_error *error) {
    scene = with_forward_slashes(arena, scene, error);
    model = scene ? with_forward_slashes(arena, model, error) : NULL;
    if (!model) return NULL;
    size_t shared = (size_t)(lmb_path_name(scene) - scene);
    if (strncmp(scene, model, shared) == 0 && !lmb_system_root_length(model + shared) && !strstr(model + shared, "../"))
        return model + shared;
    const char *from = real_folder(arena, scene, error), *to = from ? real_folder(arena, model, error) : NULL;
    if (!to) return NULL;
    bool has_way = strncmp(from, to, lmb_system_root_length(from)) == 0;
    shared = 0;
    for (size_t at = 0; has_way && from[at] && from[at] == to[at]; at++)
        if (from[at] == '/') shared = at + 1;
    size_t size = 3 * strlen(from) + strlen(to) + strlen(model) + 1, length = 0;
    char *text = lmb_arena_allocate(arena, size, 1, error);
    if (!text) return NULL;
    for (const char *rest = from + shared; has_way && *rest; rest++)
        if (*rest == '/') length += (size_t)snprintf(text + length, size - length, "../");
    snprintf(text + length, size - length, "%s%s", to + shared, lmb_path_name(model));
    return text;
}

static bool write_path(lmb_field_reader *reader, const char *scene, const char *path, json_t **value) {
    const char *name = relative_path(reader->arena, scene, path, reader->error);
    if (name && strchr(name, '\\'))
        return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "is \"%s\", whose backslash would be read as a slash", name);
    return name && lmb_write_text(reader, &name, value);
}

static bool name_file(lmb_field_reader *reader, const char *scene, const char *path, json_t *object, const char *key) {
    json_t *value = NULL;
    bool named = write_path(reader, scene, path, &value) && json_object_set(object, key, value) == 0;
    json_decref(value);
    return named;
}

static bool name_clip_files(lmb_field_reader *reader, const char *scene, lmb_path_list files, json_t *object) {
    if (!files.count) return json_object_del(object, "clips_from") == 0;
    json_t *list = NULL;
    bool named = lmb_write_made(reader, json_array(), &list) && json_object_set_new(object, "clips_from", list) == 0;
    for (uint32_t i = 0; named && i < files.count; i++) {
        json_t *value = NULL;
        named = write_path(reader, scene, files.paths[i], &value) && json_array_append(list, value) == 0;
        json_decref(value);
    }
    return named;
}

static bool describe_shape(lmb_field_reader *reader, const lmb_shape_model_desc *shape, json_t *object) {
    json_t *value = NULL;
    bool written = lmb_write_shape(reader, shape, &value) && json_object_set(object, "shape", value) == 0;
    json_decref(value);
    return written;
}

/* Fills in the object's model or its shape. */
static bool describe_source(lmb_field_reader *reader, const lmb_scene_file *file, uint32_t index, const char *path,
                            json_t *object) {
    const char *model = file->model_paths ? file->model_paths[index] : NULL;
    const char *skin = file->md2 ? file->md2[index].skin : NULL;
    bool is_shape = !model && file->shapes;
    snprintf(reader->place, sizeof reader->place, "objects[%u].clips_from", index);
    if (!name_clip_files(reader, path, file->clip_files ? file->clip_files[index] : (lmb_path_list){0}, object))
        return false;
    json_object_del(object, is_shape ? "model" : "shape");
    snprintf(reader->place, sizeof reader->place, "objects[%u].%s", index, is_shape ? "shape" : "model");
    if (is_shape) return describe_shape(reader, &file->shapes[index], object);
    if (!model || !*model)
        return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "has no path in lmb_scene_file.model_paths");
    if (!name_file(reader, path, model, object, "model")) return false;
    snprintf(reader->place, sizeof reader->place, "objects[%u].skin", index);
    return !skin || !*skin || name_file(reader, path, skin, object, "skin");
}

static bool name_collider(lmb_field_reader *reader, const lmb_scene_file *file, uint32_t index, const char *path,
                          json_t *collider) {
    if (file->colliders[index].shape != LMB_COLLIDER_MESH) return true;
    const char *model = file->collider_paths ? file->collider_paths[index] : NULL;
    snprintf(reader->place, sizeof reader->place, "colliders[%u].model", index);
    if (!model || !*model)
        return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "has no path in lmb_scene_file.collider_paths");
    return name_file(reader, path, model, collider, "model");
}

static bool describe(const lmb_scene_file *file, const char *path, lmb_arena *arena, json_t **root, lmb_error *error) {
    if (!lmb_scene_to_json(file, arena, root, error)) return false;
    lmb_field_reader reader = {.arena = arena, .error = error};
    for (uint32_t index = 0; index < file->object_count; index++)
        if (!describe_source(&reader, file, index, path, json_array_get(json_object_get(*root, "objects"), index)))
            return false;
    for (uint32_t index = 0; index < file->collider_count; index++)
        if (!name_collider(&reader, file, index, path, json_array_get(json_object_get(*root, "colliders"), index)))
            return false;
    /* The reader knows each value's range. */
    if (lmb_scene_from_json(*root, arena, &(lmb_scene_file){0}, error)) return true;
    if (error && error->code == LMB_ERROR_FORMAT) error->code = LMB_ERROR_ARGUMENT;
    return false;
}

/* A bone's name is a key, and may need escaping. */
static bool print_key(lmb_output *output, const char *key) {
    json_t *text = json_string(key);
    bool printed = text && lmb_json_print(output, text, FLAT);
    json_decref(text);
    lmb_output_print(output, ": ");
    return printed;
}

/* jansson's own indenting would give every number of a vector a line. Here what fits on one line stays on it, but for
 * the scene and its lists. */
static bool print_value(lmb_output *output, json_t *value, int depth, size_t column) {
    bool is_object = json_is_object(value);
    size_t count = is_object ? json_object_size(value) : json_array_size(value);
    bool is_outline = depth == 0 || (depth == 1 && json_is_object(json_array_get(value, 0)));
    if (count == 0 || (!is_outline && column + json_dumpb(value, NULL, 0, FLAT) < COLUMNS))
        return lmb_json_print(output, value, FLAT);
    void *entry = json_object_iter(value);
    for (size_t index = 0; index < count; index++, entry = json_object_iter_next(value, entry)) {
        int indent = INDENT * (depth + 1);
        const char *key = is_object ? json_object_iter_key(entry) : NULL;
        json_t *item = key ? json_object_iter_value(entry) : json_array_get(value, index);
        lmb_output_print(output, "%c\n%*s", index ? ',' : is_object ? '{' : '[', indent, "");
        if (key && !print_key(output, key)) return false;
        if (!print_value(output, item, depth + 1, (size_t)indent + (key ? strlen(key) + 4 : 0))) return false;
    }
    lmb_output_print(output, "\n%*s%c", INDENT * depth, "", is_object ? '}' : ']');
    return true;
}

static bool write_file(const lmb_context *context, json_t *root, const char *path, lmb_error *error) {
    lmb_output output;
    if (!lmb_output_open(&output, context, path, error)) return false;
    if (!print_value(&output, root, 0, 0)) {
        lmb_output_discard(&output);
        return LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory");
    }
    lmb_output_print(&output, "\n");
    return lmb_output_commit(&output, error);
}

bool lmb_scene_file_save(const lmb_scene_file *file, const char *path, lmb_error *error) {
    if (!file || !path) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_scene_file_save needs a scene and a path");
    lmb_c_locale locale;
    if (!lmb_c_locale_enter(&locale, error)) return false;
    lmb_arena arena = {.context = file->stage.context};
    json_t *root = NULL;
    const char *home = lmb_path_past_link(&arena, path, error);
    bool saved = home && describe(file, home, &arena, &root, error) && write_file(arena.context, root, path, error);
    json_decref(root);
    lmb_arena_clear(&arena);
    lmb_c_locale_leave(&locale);
    if (!saved) lmb_error_prefix(error, "%s", path);
    return saved;
}
