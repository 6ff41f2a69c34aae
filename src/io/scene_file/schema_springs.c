/* The keys of an object's spring bones. */
#include "io/scene_file/schema.h"

#define SETTING(member, reader)                                                                                        \
    .key = #member, .read = (reader), .write = lmb_write_number, MEMBER(lmb_bone_chain, settings.member)
#define COLLIDER(member, reader, writer)                                                                               \
    .key = #member, .read = (reader), .write = (writer), MEMBER(lmb_bone_collider, collider.member)

static const lmb_field chain_fields[] = {
    {FIELD(lmb_bone_chain, bone, lmb_read_text, lmb_write_text), .required = true},
    {SETTING(frequency, lmb_read_true_zero)},
    {SETTING(damping_ratio, lmb_read_true_zero)},
    {SETTING(gravity_scale, lmb_read_true_zero)},
    {SETTING(air_drag, lmb_read_true_zero)},
    {SETTING(max_angle, lmb_read_true_zero)},
    {SETTING(radius, lmb_read_non_negative)},
    {SETTING(softness, lmb_read_positive)},
    {0},
};

RECORD(chain, chain_fields)
SHARED_LIST(chains, lmb_actor_desc, springs.chains, springs.chain_count, read_chain, write_chain)

static const char *const shape_names[] = {"sphere", "capsule", "plane", NULL};

static bool read_shape(lmb_field_reader *reader, json_t *value, void *target) {
    int shape;
    if (!lmb_read_choice(reader, value, shape_names, &shape)) return false;
    ((lmb_bone_collider *)target)->collider.shape = (lmb_spring_shape)shape;
    return true;
}

static bool write_shape(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_choice(reader, shape_names, (int)((const lmb_bone_collider *)source)->collider.shape, value);
}

#define ANY_COLLIDER                                                                                                   \
    {FIELD(lmb_bone_collider, bone, lmb_read_text, lmb_write_text), .required = true},                                 \
        {.key = "shape", .read = lmb_read_nothing, .write = write_shape}, {                                            \
        COLLIDER(position, lmb_read_vector, lmb_write_vector)                                                          \
    }
#define ROUND_COLLIDER                                                                                                 \
    ANY_COLLIDER, {COLLIDER(radius, lmb_read_positive, lmb_write_number), .required = true}, {                         \
        COLLIDER(inside, lmb_read_flag, lmb_write_flag)                                                                \
    }

static const lmb_field collider_fields[][7] = {
    [LMB_SPRING_SPHERE] = {ROUND_COLLIDER},
    [LMB_SPRING_CAPSULE] = {ROUND_COLLIDER, {COLLIDER(end, lmb_read_vector, lmb_write_vector), .required = true}},
    [LMB_SPRING_PLANE] = {ANY_COLLIDER, {COLLIDER(normal, lmb_read_direction, lmb_write_vector)}},
};

static bool read_collider(lmb_field_reader *reader, json_t *value, void *target) {
    const lmb_bone_collider *read = target;
    return lmb_read_field(reader, value, &(lmb_field){.key = "shape", .read = read_shape}, target) &&
           lmb_read_fields(reader, value, collider_fields[read->collider.shape], target);
}

/* An unknown shape is refused when its name is written. */
static bool write_collider(lmb_field_reader *reader, const void *source, json_t **value) {
    unsigned shape = ((const lmb_bone_collider *)source)->collider.shape;
    return lmb_write_fields(reader, collider_fields[shape <= LMB_SPRING_PLANE ? shape : 0], source, value);
}

SHARED_LIST(bone_colliders, lmb_actor_desc, springs.colliders, springs.collider_count, read_collider, write_collider)

static bool read_ends(lmb_field_reader *reader, json_t *value, void *target) {
    if (json_array_size(value) != 2) return lmb_value_expected(reader, value, "the names of two bones");
    uint32_t count;
    const char **names = lmb_read_list(reader, value, lmb_read_text, sizeof *names, &count), **ends = target;
    if (names) ends[0] = names[0], ends[1] = names[1];
    return names != NULL;
}

static bool write_ends(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_list(reader, source, 2, sizeof(const char *), lmb_write_text, value);
}

static const lmb_field link_fields[] = {
    {FIELD(lmb_bone_link, bones, read_ends, write_ends), .required = true},
    {FIELD(lmb_bone_link, stretch, lmb_read_true_zero, lmb_write_number)},
    {0},
};

RECORD(link, link_fields)
SHARED_LIST(links, lmb_actor_desc, springs.links, springs.link_count, read_link, write_link)
