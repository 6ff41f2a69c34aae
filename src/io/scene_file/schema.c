#include "io/scene_file/schema.h"

#include "io/scene_file/fields.h"

#include <stdio.h>
#include <string.h>

enum { VERSION = 1 };

/* A field whose key is its member's name. */
#define MEMBER(type, member) .size = sizeof((type *)0)->member, .offset = offsetof(type, member)
#define FIELD(type, member, reader, writer) .key = #member, .read = (reader), .write = (writer), MEMBER(type, member)
#define COLLIDER(member, reader, writer) FIELD(lmb_collider_desc, member, reader, writer)
#define OBJECT(member, reader, writer) FIELD(lmb_actor_desc, member, reader, writer)
#define MATERIAL(member, reader)                                                                                       \
    .key = #member, .read = (reader), .write = lmb_write_number, MEMBER(lmb_soft_desc, material.member)
#define WORLD(member, reader, writer)                                                                                  \
    .key = #member, .read = (reader), .write = (writer), MEMBER(lmb_scene_file, stage.world.member)

/* For a key that is read apart from its table. */
static bool skip(lmb_field_reader *reader, json_t *value, void *target) {
    (void)reader, (void)value, (void)target;
    return true;
}

/* A feature that limber lacks may still be turned off. */
static bool refuse_unless_off(lmb_field_reader *reader, json_t *value, void *target) {
    (void)target;
    bool empty = (json_is_array(value) || json_is_object(value)) && !json_array_size(value) && !json_object_size(value);
    return empty || json_is_false(value) || lmb_value_fail(reader, LMB_ERROR_UNSUPPORTED, "is not supported");
}

static const char *const shape_names[] = {"plane", "sphere", "capsule", "box", NULL};

static bool write_shape(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_text(reader, &shape_names[((const lmb_collider_desc *)source)->shape], value);
}

#define ANY_COLLIDER                                                                                                   \
    {.key = "shape", .read = skip, .write = write_shape}, {COLLIDER(position, lmb_read_vector, lmb_write_vector)},     \
        {COLLIDER(rotation, lmb_read_rotation, lmb_write_rotation)}, {                                                 \
        COLLIDER(friction, lmb_read_true_zero, lmb_write_number)                                                       \
    }

static const lmb_field collider_fields[][7] = {
    [LMB_COLLIDER_PLANE] = {ANY_COLLIDER, {COLLIDER(normal, lmb_read_direction, lmb_write_vector)}},
    [LMB_COLLIDER_SPHERE] = {ANY_COLLIDER, {COLLIDER(radius, lmb_read_positive, lmb_write_number), .required = true}},
    [LMB_COLLIDER_CAPSULE] = {ANY_COLLIDER,
                              {COLLIDER(radius, lmb_read_positive, lmb_write_number), .required = true},
                              {COLLIDER(half_height, lmb_read_non_negative, lmb_write_number)}},
    [LMB_COLLIDER_BOX] = {ANY_COLLIDER,
                          {COLLIDER(half_extents, lmb_read_extents, lmb_write_vector), .required = true},
                          {COLLIDER(radius, lmb_read_non_negative, lmb_write_number)}},
};

static bool read_shape(lmb_field_reader *reader, json_t *value, void *target) {
    int shape;
    if (!lmb_read_choice(reader, value, shape_names, &shape)) return false;
    *(lmb_collider_shape *)target = (lmb_collider_shape)shape;
    return true;
}

static bool read_collider(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_collider_desc *collider = target;
    return lmb_read_field(reader, value, &(lmb_field){COLLIDER(shape, read_shape, NULL)}, collider) &&
           lmb_read_fields(reader, value, collider_fields[collider->shape], collider);
}

static bool write_collider(lmb_field_reader *reader, const void *source, json_t **value) {
    lmb_collider_shape shape = ((const lmb_collider_desc *)source)->shape;
    if ((unsigned)shape > LMB_COLLIDER_BOX)
        return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "has the unknown shape %d", (int)shape);
    return lmb_write_fields(reader, collider_fields[shape], source, value);
}

static bool read_kind(lmb_field_reader *reader, json_t *value, void *target) {
    static const char *const unsupported[] = {"poke", "fluid", "rig", "flesh", NULL};
    for (const char *const *name = unsupported; *name && json_is_string(value); name++)
        if (strcmp(*name, json_string_value(value)) == 0)
            return lmb_value_fail(reader, LMB_ERROR_UNSUPPORTED, "is \"%s\", which is not supported", *name);
    const char *names[16] = {0};
    for (int i = 0; i < 15 && lmb_soft_kind_name((lmb_soft_kind)(i + 1)); i++)
        names[i] = lmb_soft_kind_name((lmb_soft_kind)(i + 1));
    int choice;
    if (!lmb_read_choice(reader, value, names, &choice)) return false;
    *(lmb_soft_kind *)target = (lmb_soft_kind)(choice + 1);
    return true;
}

static bool write_kind(lmb_field_reader *reader, const void *source, json_t **value) {
    const char *name = lmb_soft_kind_name(*(const lmb_soft_kind *)source);
    return name ? lmb_write_text(reader, &name, value) : lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "is unknown");
}

static bool read_parts(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_soft_desc *soft = target;
    if (!json_array_size(value)) return lmb_value_expected(reader, value, "an array of one or more names");
    soft->parts = lmb_read_list(reader, value, lmb_read_text, sizeof *soft->parts, &soft->part_count);
    return soft->parts != NULL;
}

static bool write_parts(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_soft_desc *soft = source;
    return lmb_write_list(reader, soft->parts, soft->part_count, sizeof *soft->parts, lmb_write_text, value);
}

static bool read_poisson_ratio(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_true_zero(reader, value, target) &&
           (*(float *)target < 0.5f || lmb_value_expected(reader, value, "a number below 0.5"));
}

static const lmb_field pin_fields[] = {
    {FIELD(lmb_bounds, min, lmb_read_vector, lmb_write_vector), .required = true},
    {FIELD(lmb_bounds, max, lmb_read_vector, lmb_write_vector), .required = true},
    {0},
};

static bool read_pin(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_fields(reader, value, pin_fields, target);
}

static bool write_pin(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_fields(reader, pin_fields, source, value);
}

static bool read_pins(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_soft_desc *soft = target;
    soft->pins = lmb_read_list(reader, value, read_pin, sizeof *soft->pins, &soft->pin_count);
    return soft->pins != NULL;
}

static bool write_pins(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_soft_desc *soft = source;
    return lmb_write_list(reader, soft->pins, soft->pin_count, sizeof *soft->pins, write_pin, value);
}

static const lmb_field soft_fields[] = {
    {FIELD(lmb_soft_desc, kind, read_kind, write_kind), .required = true},
    {.key = "parts", .read = read_parts, .write = write_parts},
    {.key = "pin", .read = read_pins, .write = write_pins},
    {FIELD(lmb_soft_desc, cell_size, lmb_read_positive, lmb_write_number)},
    {MATERIAL(mass, lmb_read_positive)},
    {MATERIAL(density, lmb_read_positive)},
    {MATERIAL(young_modulus, lmb_read_positive)},
    {MATERIAL(poisson_ratio, read_poisson_ratio)},
    {MATERIAL(thickness, lmb_read_positive)},
    {MATERIAL(bend_stiffness, lmb_read_true_zero)},
    {MATERIAL(edge_compliance, lmb_read_non_negative)},
    {MATERIAL(pressure, lmb_read_true_zero)},
    {MATERIAL(damping_ratio, lmb_read_true_zero)},
    {MATERIAL(drag, lmb_read_true_zero)},
    {MATERIAL(air_drag, lmb_read_true_zero)},
    {MATERIAL(friction, lmb_read_true_zero)},
    {MATERIAL(collision_margin, lmb_read_true_zero)},
    {MATERIAL(softness, lmb_read_positive)},
    {.key = "self_collision", .read = refuse_unless_off},
    {.key = "bones", .read = refuse_unless_off},
    {0},
};

static bool read_soft(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_fields(reader, value, soft_fields, target);
}

static bool write_soft(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_fields(reader, soft_fields, source, value);
}

static bool read_softs(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_actor_desc *object = target;
    if (!json_is_array(value)) return read_soft(reader, value, &object->soft);
    uint32_t count;
    const lmb_soft_desc *softs = lmb_read_list(reader, value, read_soft, sizeof *softs, &count);
    if (softs && count) {
        object->soft = softs[0];
        object->more_soft = softs + 1;
        object->more_soft_count = count - 1;
    }
    return softs != NULL;
}

static bool write_softs(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_actor_desc *object = source;
    uint32_t first = object->soft.kind != LMB_SOFT_NONE, count = object->more_soft_count;
    if (count == 0) return !first || write_soft(reader, &object->soft, value);
    if (!object->more_soft) return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "has a count but no more_soft");
    lmb_soft_desc *all = lmb_arena_allocate(reader->arena, (size_t)first + count, sizeof *all, reader->error);
    if (!all) return false;
    all[0] = object->soft;
    memcpy(all + first, object->more_soft, count * sizeof *all);
    return lmb_write_list(reader, all, first + count, sizeof *all, write_soft, value);
}

static bool read_hide(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_actor_desc *object = target;
    object->hide = lmb_read_list(reader, value, lmb_read_text, sizeof *object->hide, &object->hide_count);
    return object->hide != NULL;
}

static bool write_hide(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_actor_desc *object = source;
    return lmb_write_list(reader, object->hide, object->hide_count, sizeof *object->hide, lmb_write_text, value);
}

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

/* Models are loaded once the whole file has proved right. */
static bool check_model(lmb_field_reader *reader, json_t *value, void *target) {
    (void)target;
    return json_string_length(value) || lmb_value_expected(reader, value, "the path of a model");
}

static bool reserve_model(lmb_field_reader *reader, const void *source, json_t **value) {
    (void)source;
    return lmb_write_made(reader, json_null(), value);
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

static bool read_ranges(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_md2_desc *md2 = target;
    md2->ranges = lmb_read_list(reader, value, read_range, sizeof *md2->ranges, &md2->range_count);
    return md2->ranges != NULL;
}

static bool write_ranges(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_md2_desc *md2 = source;
    return lmb_write_list(reader, md2->ranges, md2->range_count, sizeof *md2->ranges, write_range, value);
}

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
    {.key = "model", .read = check_model, .write = reserve_model, .required = true},
    {.key = "skin", .read = skip},
    {.key = "quake2_clips", .read = skip},
    {.key = "ranges", .read = skip},
    {OBJECT(clip, read_clip, lmb_write_text)},
    {OBJECT(position, lmb_read_vector, lmb_write_vector)},
    {OBJECT(rotation, lmb_read_rotation, lmb_write_rotation)},
    {OBJECT(scale, lmb_read_positive, lmb_write_number)},
    {OBJECT(dual_quaternions, lmb_read_flag, lmb_write_flag)},
    {.key = "hide", .read = read_hide, .write = write_hide},
    {.key = "soft", .read = read_softs, .write = write_softs},
    {.key = "springs", .read = refuse_unless_off},
    {0},
};

static bool read_object(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_fields(reader, value, object_fields, target);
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
    return file->objects && file->md2;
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

static bool read_colliders(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_scene_file *file = target;
    file->colliders = lmb_read_list(reader, value, read_collider, sizeof *file->colliders, &file->collider_count);
    return file->colliders != NULL;
}

static bool write_colliders(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_scene_file *file = source;
    return lmb_write_list(reader, file->colliders, file->collider_count, sizeof *file->colliders, write_collider,
                          value);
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
    {.key = "version", .read = skip, .write = write_version},
    {.key = "gravity", .read = read_gravity, .write = write_gravity},
    {WORLD(wind, lmb_read_vector, lmb_write_vector)},
    {WORLD(substeps, read_substeps, lmb_write_whole_number)},
    {WORLD(substep_budget, read_substeps, lmb_write_whole_number)},
    {.key = "colliders", .read = read_colliders, .write = write_colliders},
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
