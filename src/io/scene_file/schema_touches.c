/* The keys of what a scene does to a soft body: pokes, cuts, steering and paint. */
#include "io/scene_file/schema.h"

static const lmb_field poke_fields[] = {
    {FIELD(lmb_poke_desc, time, lmb_read_seconds, lmb_write_seconds)},
    {FIELD(lmb_poke_desc, period, lmb_read_seconds, lmb_write_seconds)},
    {FIELD(lmb_poke_desc, point, lmb_read_vector, lmb_write_vector), .required = true},
    {FIELD(lmb_poke_desc, direction, lmb_read_direction, lmb_write_vector)},
    {FIELD(lmb_poke_desc, strength, lmb_read_signed_true_zero, lmb_write_number)},
    {FIELD(lmb_poke_desc, radius, lmb_read_positive, lmb_write_number)},
    {0},
};

RECORD(poke, poke_fields)
SHARED_LIST(pokes, lmb_soft_desc, pokes, poke_count, read_poke, write_poke)

static bool read_blade(lmb_field_reader *reader, json_t *value, void *target) {
    if (json_array_size(value) != 3 && json_array_size(value) != 4)
        return lmb_value_expected(reader, value, "an array of three or four corners");
    uint32_t count;
    const lmb_vec3 *corners = lmb_read_list(reader, value, lmb_read_vector, sizeof *corners, &count);
    if (corners) *(lmb_blade *)target = (lmb_blade){{corners[0], corners[1], corners[2], corners[count - 1]}};
    return corners != NULL;
}

static bool write_blade(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_list(reader, source, 4, sizeof(lmb_vec3), lmb_write_vector, value);
}

static const lmb_field cut_fields[] = {
    {FIELD(lmb_cut_desc, time, lmb_read_seconds, lmb_write_seconds)},
    {FIELD(lmb_cut_desc, blade, read_blade, write_blade), .required = true},
    {0},
};

RECORD(cut, cut_fields)
SHARED_LIST(cuts, lmb_soft_desc, cuts, cut_count, read_cut, write_cut)

static const lmb_field target_fields[] = {
    {FIELD(lmb_target_velocity, velocity, lmb_read_vector, lmb_write_vector), .required = true},
    {FIELD(lmb_target_velocity, max_acceleration, lmb_read_positive, lmb_write_number)},
    {FIELD(lmb_target_velocity, free_vertical, lmb_read_flag, lmb_write_flag)},
    {0},
};

bool lmb_read_target_velocity(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_target_velocity *goal = lmb_arena_allocate(reader->arena, 1, sizeof *goal, reader->error);
    ((lmb_soft_desc *)target)->target_velocity = goal;
    return goal && lmb_read_fields(reader, value, target_fields, goal);
}

bool lmb_write_target_velocity(lmb_field_reader *reader, const void *source, json_t **value) {
    const lmb_target_velocity *goal = ((const lmb_soft_desc *)source)->target_velocity;
    return !goal || lmb_write_fields(reader, target_fields, goal, value);
}

static const char *const channel_names[] = {"red", "green", "blue", "alpha", NULL};

static bool read_channel(lmb_field_reader *reader, json_t *value, void *target) {
    int choice;
    if (!lmb_read_choice(reader, value, channel_names, &choice)) return false;
    *(lmb_paint_source *)target = (lmb_paint_source)(LMB_PAINT_RED + choice);
    return true;
}

static bool write_channel(lmb_field_reader *reader, const void *source, json_t **value) {
    lmb_paint_source channel = *(const lmb_paint_source *)source;
    return channel == LMB_PAINT_JOINT || lmb_write_choice(reader, channel_names, (int)channel - LMB_PAINT_RED, value);
}

LIST(values, lmb_soft_paint, values, value_count, lmb_read_non_negative, lmb_write_number)

static const lmb_field paint_fields[] = {
    {FIELD(lmb_soft_paint, part, lmb_read_text, lmb_write_text)},
    {.key = "color", .read = read_channel, .write = write_channel, MEMBER(lmb_soft_paint, source)},
    {FIELD(lmb_soft_paint, joint, lmb_read_text, lmb_write_text)},
    {.key = "values", .read = read_values, .write = write_values},
    {FIELD(lmb_soft_paint, inverted, lmb_read_flag, lmb_write_flag)},
    {0},
};

static bool read_paint(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_soft_paint *paint = target;
    if (!lmb_read_fields(reader, value, paint_fields, paint)) return false;
    if ((paint->source != LMB_PAINT_VALUES) + (paint->joint != NULL) + (paint->values != NULL) != 1)
        return lmb_value_fail(reader, LMB_ERROR_FORMAT, "needs exactly one of the keys color, joint and values");
    if (paint->joint) paint->source = LMB_PAINT_JOINT;
    return true;
}

static bool write_paint(lmb_field_reader *reader, const void *source, json_t **value) {
    lmb_soft_paint used = *(const lmb_soft_paint *)source;
    if (used.source != LMB_PAINT_JOINT) used.joint = NULL;
    if (used.source != LMB_PAINT_VALUES) used.value_count = 0;
    return lmb_write_fields(reader, paint_fields, &used, value);
}

SHARED_LIST(paints, lmb_soft_desc, paints, paint_count, read_paint, write_paint)
