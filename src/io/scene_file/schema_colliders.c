/* The keys of a collider, and those that say what collides with what. */
#include "io/scene_file/schema.h"

enum { LAYER_COUNT = 32 };

static bool read_layer(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_whole_number(reader, value, 0, LAYER_COUNT - 1, target);
}

bool lmb_read_layers(lmb_field_reader *reader, json_t *value, void *target) {
    uint32_t count;
    const uint32_t *layers = lmb_read_list(reader, value, read_layer, sizeof *layers, &count);
    for (uint32_t i = 0; layers && i < count; i++) *(uint32_t *)target |= UINT32_C(1) << layers[i];
    return layers != NULL;
}

bool lmb_read_some_layers(lmb_field_reader *reader, json_t *value, void *target) {
    if (!json_array_size(value)) return lmb_value_expected(reader, value, "an array of one or more layers");
    return lmb_read_layers(reader, value, target);
}

bool lmb_write_layers(lmb_field_reader *reader, const void *source, json_t **value) {
    uint32_t layers[LAYER_COUNT], count = 0;
    for (uint32_t layer = 0; layer < LAYER_COUNT; layer++)
        if (*(const uint32_t *)source >> layer & 1) layers[count++] = layer;
    return lmb_write_list(reader, layers, count, sizeof *layers, lmb_write_whole_number, value);
}

bool lmb_read_group(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_whole_number(reader, value, 1, INT32_MAX, target);
}

static const char *const shape_names[] = {"plane", "sphere", "capsule", "box", "mesh", NULL};

static bool read_shape(lmb_field_reader *reader, json_t *value, void *target) {
    int shape;
    if (!lmb_read_choice(reader, value, shape_names, &shape)) return false;
    *(lmb_collider_shape *)target = (lmb_collider_shape)shape;
    return true;
}

static bool write_shape(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_text(reader, &shape_names[((const lmb_collider_desc *)source)->shape], value);
}

static bool read_scale(lmb_field_reader *reader, json_t *value, void *target) {
    if (json_is_array(value)) return lmb_read_extents(reader, value, target);
    lmb_vec3 *scale = target;
    if (!lmb_read_positive(reader, value, &scale->x)) return false;
    scale->y = scale->z = scale->x;
    return true;
}

#define COLLIDER(member, reader, writer) FIELD(lmb_collider_desc, member, reader, writer)
#define ANY_COLLIDER                                                                                                   \
    {.key = "shape", .read = lmb_read_nothing, .write = write_shape},                                                  \
        {COLLIDER(position, lmb_read_vector, lmb_write_vector)},                                                       \
        {COLLIDER(rotation, lmb_read_rotation, lmb_write_rotation)},                                                   \
        {COLLIDER(friction, lmb_read_true_zero, lmb_write_number)},                                                    \
        {COLLIDER(velocity, lmb_read_vector, lmb_write_vector)},                                                       \
        {COLLIDER(angular_velocity, lmb_read_vector, lmb_write_vector)}, FILTER_FIELDS(lmb_collider_desc)
#define BOUNDED_COLLIDER                                                                                               \
    ANY_COLLIDER, {COLLIDER(mass, lmb_read_positive, lmb_write_number)}, {                                             \
        COLLIDER(inertia, lmb_read_extents, lmb_write_vector)                                                          \
    }

static const lmb_field collider_fields[][14] = {
    [LMB_COLLIDER_PLANE] = {ANY_COLLIDER, {COLLIDER(normal, lmb_read_direction, lmb_write_vector)}},
    [LMB_COLLIDER_SPHERE] = {BOUNDED_COLLIDER,
                             {COLLIDER(radius, lmb_read_positive, lmb_write_number), .required = true}},
    [LMB_COLLIDER_CAPSULE] = {BOUNDED_COLLIDER,
                              {COLLIDER(radius, lmb_read_positive, lmb_write_number), .required = true},
                              {COLLIDER(half_height, lmb_read_non_negative, lmb_write_number)}},
    [LMB_COLLIDER_BOX] = {BOUNDED_COLLIDER,
                          {COLLIDER(half_extents, lmb_read_extents, lmb_write_vector), .required = true},
                          {COLLIDER(radius, lmb_read_non_negative, lmb_write_number)}},
    [LMB_COLLIDER_MESH] = {BOUNDED_COLLIDER,
                           {.key = "model", .read = lmb_check_model_path, .write = lmb_reserve_key, .required = true},
                           {COLLIDER(scale, read_scale, lmb_write_vector)}},
};

static bool read_collider(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_collider_desc *collider = target;
    if (json_object_get(value, "model")) collider->shape = LMB_COLLIDER_MESH;
    return lmb_read_field(reader, value, &(lmb_field){COLLIDER(shape, read_shape, NULL)}, collider) &&
           lmb_read_fields(reader, value, collider_fields[collider->shape], collider);
}

static bool write_collider(lmb_field_reader *reader, const void *source, json_t **value) {
    lmb_collider_shape shape = ((const lmb_collider_desc *)source)->shape;
    if ((unsigned)shape > LMB_COLLIDER_MESH)
        return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "has the unknown shape %d", (int)shape);
    return lmb_write_fields(reader, collider_fields[shape], source, value);
}

SHARED_LIST(colliders, lmb_scene_file, colliders, collider_count, read_collider, write_collider)
