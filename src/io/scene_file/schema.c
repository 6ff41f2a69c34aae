#include "io/scene_file/schema.h"

#include <stdio.h>
#include <string.h>

enum { VERSION = 1 };

#define OBJECT(member, reader, writer) FIELD(lmb_actor_desc, member, reader, writer)
#define WORLD(member, reader, writer)                                                                                  \
    .key = #member, .read = (reader), .write = (writer), MEMBER(lmb_scene_file, stage.world.member)

LIST(hide, lmb_actor_desc, hide, hide_count, lmb_read_text, lmb_write_text)

static bool read_clip(lmb_field_reader *reader, json_t *value, void *target) {
    if (!json_is_number(value)) return lmb_read_text(reader, value, target);
    enum { DIGITS = 16 };
    uint32_t index;
    char *text = lmb_arena_allocate(reader->arena, DIGITS, 1, reader->error);
    if (!text || !lmb_read_whole_number(reader, value, 0, UINT32_MAX, &index)) return false;
    snprintf(text, DIGITS, "%u", index);
    *(const char **)target = text;
    return true;
}

bool lmb_check_model_path(lmb_field_reader *reader, json_t *value, void *target) {
    (void)target;
    return json_string_length(value) || lmb_value_expected(reader, value, "the path of a model");
}

bool lmb_reserve_key(lmb_field_reader *reader, const void *source, json_t **value) {
    (void)source;
    return lmb_write_made(reader, json_null(), value);
}

static bool read_inertia(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_share(reader, value, target) && lmb_read_true_zero(reader, value, target);
}

static bool read_frame(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_whole_number(reader, value, 0, UINT32_MAX, target);
}

static const lmb_field range_fields[] = {
    {FIELD(lmb_md2_range, name, lmb_read_text, lmb_write_text), .required = true},
    {FIELD(lmb_md2_range, first, read_frame, lmb_write_whole_number), .required = true},
    {FIELD(lmb_md2_range, last, read_frame, lmb_write_whole_number), .required = true},
    {0},
};

static bool read_range(lmb_field_reader *reader, json_t *value, void *target) {
    const lmb_md2_range *range = target;
    return lmb_read_fields(reader, value, range_fields, target) &&
           (range->first <= range->last || lmb_value_fail(reader, LMB_ERROR_FORMAT, "ends before its first frame"));
}

static bool write_range(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_fields(reader, range_fields, source, value);
}

LIST(ranges, lmb_md2_desc, ranges, range_count, read_range, write_range)

/* The keys of an object that say how to load its model. */
static const lmb_field md2_fields[] = {
    {FIELD(lmb_md2_desc, skin, lmb_read_text, lmb_write_text)},
    {FIELD(lmb_md2_desc, quake2_clips, lmb_read_flag, lmb_write_flag)},
    {.key = "ranges", .read = read_ranges, .write = write_ranges},
    {0},
};

static bool read_md2(lmb_field_reader *reader, json_t *value, void *target) {
    for (const lmb_field *field = md2_fields; field->key; field++)
        if (!lmb_read_field(reader, value, field, target)) return false;
    return true;
}

static bool write_md2(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_fields(reader, md2_fields, source, value);
}

static const lmb_field object_fields[] = {
    {OBJECT(name, lmb_read_text, lmb_write_text)},
    {.key = "model", .read = lmb_check_model_path, .write = lmb_reserve_key},
    {.key = "shape", .read = lmb_read_nothing, .write = lmb_reserve_key},
    {.key = "clips_from", .read = lmb_read_nothing, .write = lmb_reserve_key},
    {.key = "skin", .read = lmb_read_nothing},
    {.key = "quake2_clips", .read = lmb_read_nothing},
    {.key = "ranges", .read = lmb_read_nothing},
    {OBJECT(clip, read_clip, lmb_write_text)},
    {OBJECT(position, lmb_read_vector, lmb_write_vector)},
    {OBJECT(rotation, lmb_read_rotation, lmb_write_rotation)},
    {OBJECT(scale, lmb_read_positive, lmb_write_number)},
    {OBJECT(dual_quaternions, lmb_read_flag, lmb_write_flag)},
    {OBJECT(inertia, read_inertia, lmb_write_number)},
    {OBJECT(travel, lmb_read_vector, lmb_write_vector)},
    {.key = "hide", .read = read_hide, .write = write_hide},
    {.key = "soft", .read = lmb_read_softs, .write = lmb_write_softs},
    {.key = "springs", .read = lmb_read_chains, .write = lmb_write_chains},
    {.key = "spring_colliders", .read = lmb_read_bone_colliders, .write = lmb_write_bone_colliders},
    {.key = "spring_links", .read = lmb_read_links, .write = lmb_write_links},
    {.key = "ignore_model_springs",
     .read = lmb_read_flag,
     .write = lmb_write_flag,
     MEMBER(lmb_actor_desc, springs.ignore_model)},
    {.key = "water", .read = lmb_read_water, .write = lmb_write_water},
    {0},
};

static bool read_object(lmb_field_reader *reader, json_t *value, void *target) {
    if (!lmb_read_fields(reader, value, object_fields, target)) return false;
    if (!json_object_get(value, "shape"))
        return lmb_read_field(reader, value,
                              &(lmb_field){.key = "model", .read = lmb_check_model_path, .required = true}, target);
    const char *key = json_object_get(value, "model")        ? "model"
                      : json_object_get(value, "clips_from") ? "clips_from"
                                                             : NULL;
    for (const lmb_field *field = md2_fields; !key && field->key; field++)
        if (json_object_get(value, field->key)) key = field->key;
    return !key || lmb_value_fail(reader, LMB_ERROR_FORMAT,
                                  "has both a shape and the key \"%s\", which is for a model file", key);
}

static bool read_objects_shape(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_field(reader, value, &(lmb_field){.key = "shape", .read = lmb_read_shape}, target);
}

static bool read_paths(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_path_list *list = target;
    return (list->paths = lmb_read_list(reader, value, lmb_read_text, sizeof *list->paths, &list->count)) != NULL;
}

static bool read_clip_files(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_field(reader, value, &(lmb_field){.key = "clips_from", .read = read_paths}, target);
}

static bool write_object(lmb_field_reader *reader, const void *source, json_t **value) {
    if (((const lmb_actor_desc *)source)->deform_in_shader)
        return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "sets deform_in_shader, for which a scene file has no key");
    return lmb_write_fields(reader, object_fields, source, value);
}

static bool read_objects(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_scene_file *file = target;
    file->objects = lmb_read_list(reader, value, read_object, sizeof *file->objects, &file->object_count);
    if (file->objects) file->md2 = lmb_read_list(reader, value, read_md2, sizeof *file->md2, &file->object_count);
    if (file->md2)
        file->shapes = lmb_read_list(reader, value, read_objects_shape, sizeof *file->shapes, &file->object_count);
    if (file->shapes)
        file->clip_files = lmb_read_list(reader, value, read_clip_files, sizeof *file->clip_files, &file->object_count);
    return file->clip_files != NULL;
}

static bool write_objects(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_scene_file *file = source;
    json_t *more = NULL;
    bool done =
        lmb_write_list(reader, file->objects, file->object_count, sizeof *file->objects, write_object, value) &&
        (!file->md2 || lmb_write_list(reader, file->md2, file->object_count, sizeof *file->md2, write_md2, &more));
    for (size_t i = 0; done && i < json_array_size(more); i++)
        done = json_object_update(json_array_get(*value, i), json_array_get(more, i)) == 0 ||
               LMB_FAIL(reader->error, LMB_ERROR_MEMORY, "out of memory");
    json_decref(more);
    return done;
}

static bool is_zero(lmb_vec3 v) { return v.x == 0 && v.y == 0 && v.z == 0; }

static bool read_gravity(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_world_desc *world = &((lmb_scene_file *)target)->stage.world;
    if (!lmb_read_vector(reader, value, &world->gravity)) return false;
    world->disable_gravity = is_zero(world->gravity);
    return true;
}

static bool write_gravity(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_world_desc *world = &((const lmb_scene_file *)source)->stage.world;
    if (world->disable_gravity) return lmb_write_vector(reader, &(lmb_vec3){0}, value);
    return is_zero(world->gravity) || lmb_write_vector(reader, &world->gravity, value);
}

static bool read_substeps(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_whole_number(reader, value, 1, lmb_context_limits(reader->arena->context).substeps, target);
}

static bool write_version(lmb_field_reader *reader, const void *source, json_t **value) {
    (void)source;
    return lmb_write_whole_number(reader, &(uint32_t){VERSION}, value);
}

static const lmb_field scene_fields[] = {
    {.key = "version", .read = lmb_read_nothing, .write = write_version},
    {.key = "gravity", .read = read_gravity, .write = write_gravity},
    {WORLD(wind, lmb_read_vector, lmb_write_vector)},
    {WORLD(substeps, read_substeps, lmb_write_whole_number)},
    {WORLD(substep_budget, read_substeps, lmb_write_whole_number)},
    {WORLD(disable_sleep, lmb_read_flag, lmb_write_flag)},
    {.key = "colliders", .read = lmb_read_colliders, .write = lmb_write_colliders},
    {.key = "objects", .read = read_objects, .write = write_objects},
    {0},
};

static bool check_version(lmb_field_reader *reader, json_t *value, void *target) {
    (void)target;
    double version = json_number_value(value);
    if (version > VERSION)
        return lmb_value_fail(reader, LMB_ERROR_UNSUPPORTED, "is %g, which needs a newer limber; this one reads %d",
                              version, VERSION);
    return version == VERSION || lmb_value_expected(reader, value, "the number 1");
}

bool lmb_scene_from_json(json_t *root, lmb_arena *arena, lmb_scene_file *file, lmb_error *error) {
    lmb_field_reader reader = {.arena = arena, .error = error};
    if (json_object_get(root, "asset") && !json_object_get(root, "version"))
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "it looks like a glTF model, not a scene; end its name in .gltf");
    /* First, so that a newer file is not blamed for its newer keys. */
    const lmb_field version = {.key = "version", .read = check_version, .required = true};
    return lmb_read_field(&reader, root, &version, file) && lmb_read_fields(&reader, root, scene_fields, file);
}

bool lmb_scene_to_json(const lmb_scene_file *file, lmb_arena *arena, json_t **root, lmb_error *error) {
    lmb_field_reader reader = {.arena = arena, .error = error};
    if (file->stage.step_seconds != 0 || file->stage.max_steps != 0)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the stage sets %s, for which a scene file has no key",
                        file->stage.max_steps ? "max_steps" : "step_seconds");
    return lmb_write_fields(&reader, scene_fields, file, root);
}
