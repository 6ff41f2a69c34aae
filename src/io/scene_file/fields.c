#include "io/scene_file/fields.h"

#include <limber/math.h>

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_SIZE = 512 };

bool lmb_value_fail(lmb_field_reader *reader, lmb_error_code code, const char *format, ...) {
    char cause[sizeof reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return LMB_FAIL(reader->error, code, "%s %s", *reader->place ? reader->place : "the scene", cause);
}

bool lmb_value_expected(lmb_field_reader *reader, const json_t *value, const char *expected) {
    if (json_is_number(value))
        return lmb_value_fail(reader, LMB_ERROR_FORMAT, "is %.10g; expected %s", json_number_value(value), expected);
    if (json_is_string(value))
        return lmb_value_fail(reader, LMB_ERROR_FORMAT, "is \"%s\"; expected %s", json_string_value(value), expected);
    if (json_is_array(value))
        return lmb_value_fail(reader, LMB_ERROR_FORMAT, "is an array of %zu; expected %s", json_array_size(value),
                              expected);
    return lmb_value_fail(reader, LMB_ERROR_FORMAT, "is %s; expected %s", lmb_json_kind(value), expected);
}

static void append(char *text, size_t size, const char *separator, const char *word) {
    size_t length = strlen(text);
    snprintf(text + length, size - length, "%s%s", length ? separator : "", word);
}

size_t lmb_place_at_key(lmb_field_reader *reader, const char *key) {
    size_t length = strlen(reader->place);
    append(reader->place, sizeof reader->place, ".", key);
    return length;
}

size_t lmb_place_at_item(lmb_field_reader *reader, size_t index) {
    size_t length = strlen(reader->place);
    snprintf(reader->place + length, sizeof reader->place - length, "[%zu]", index);
    return length;
}

/* Reads a value one step further in, then cuts the place back. */
static bool read_at(lmb_field_reader *reader, size_t length, lmb_read_value *read, json_t *value, void *target) {
    bool done = value ? read(reader, value, target) : lmb_value_fail(reader, LMB_ERROR_FORMAT, "is missing");
    reader->place[length] = '\0';
    return done;
}

static bool read_item_at(lmb_field_reader *reader, json_t *list, size_t index, lmb_read_value *read, void *target) {
    return read_at(reader, lmb_place_at_item(reader, index), read, json_array_get(list, index), target);
}

static bool check_key(lmb_field_reader *reader, const char *key, const lmb_field *fields) {
    for (const lmb_field *field = fields; field->key; field++)
        if (strcmp(field->key, key) == 0) return true;
    char known[TEXT_SIZE] = "";
    for (const lmb_field *field = fields; field->key; field++) append(known, sizeof known, ", ", field->key);
    return lmb_value_fail(reader, LMB_ERROR_FORMAT, "has the unknown key \"%s\"; its keys are %s", key, known);
}

bool lmb_read_field(lmb_field_reader *reader, json_t *object, const lmb_field *field, void *target) {
    if (!json_is_object(object)) return lmb_value_expected(reader, object, "an object");
    json_t *value = json_object_get(object, field->key);
    if (!value && !field->required) return true;
    return read_at(reader, lmb_place_at_key(reader, field->key), field->read, value, (char *)target + field->offset);
}

bool lmb_read_fields(lmb_field_reader *reader, json_t *object, const lmb_field *fields, void *target) {
    for (void *entry = json_object_iter(object); entry; entry = json_object_iter_next(object, entry))
        if (!check_key(reader, json_object_iter_key(entry), fields)) return false;
    for (const lmb_field *field = fields; field->key; field++)
        if (!lmb_read_field(reader, object, field, target)) return false;
    return true;
}

void *lmb_read_list(lmb_field_reader *reader, json_t *list, lmb_read_value *read_item, size_t item_size,
                    uint32_t *count) {
    if (!json_is_array(list)) {
        lmb_value_expected(reader, list, "an array");
        return NULL;
    }
    *count = (uint32_t)json_array_size(list);
    char *items = lmb_arena_allocate(reader->arena, *count, item_size, reader->error);
    for (size_t i = 0; items && i < *count; i++)
        if (!read_item_at(reader, list, i, read_item, items + i * item_size)) return NULL;
    return items;
}

bool lmb_read_choice(lmb_field_reader *reader, json_t *value, const char *const *names, int *choice) {
    char expected[TEXT_SIZE] = "";
    for (*choice = 0; names[*choice]; ++*choice) {
        if (json_is_string(value) && strcmp(json_string_value(value), names[*choice]) == 0) return true;
        append(expected, sizeof expected, names[*choice + 1] ? ", " : " or ", names[*choice]);
    }
    return lmb_value_expected(reader, value, expected);
}

bool lmb_read_whole_number(lmb_field_reader *reader, json_t *value, uint32_t least, uint32_t most, uint32_t *number) {
    double given = json_number_value(value);
    if (json_is_number(value) && given == floor(given) && given >= least && given <= most) {
        *number = (uint32_t)given;
        return true;
    }
    char expected[64];
    snprintf(expected, sizeof expected, "a whole number from %u to %u", least, most);
    return lmb_value_expected(reader, value, expected);
}

bool lmb_read_nothing(lmb_field_reader *reader, json_t *value, void *target) {
    (void)reader, (void)value, (void)target;
    return true;
}

bool lmb_read_count(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_whole_number(reader, value, 1, UINT32_MAX, target);
}

bool lmb_read_seconds(lmb_field_reader *reader, json_t *value, void *target) {
    *(double *)target = json_number_value(value);
    return (json_is_number(value) && *(double *)target >= 0) || lmb_value_expected(reader, value, "0 seconds or more");
}

bool lmb_read_text(lmb_field_reader *reader, json_t *value, void *target) {
    if (!json_string_length(value)) return lmb_value_expected(reader, value, "a string that is not empty");
    const char **text = target;
    *text = lmb_arena_string(reader->arena, json_string_value(value), reader->error);
    return *text != NULL;
}

bool lmb_read_number(lmb_field_reader *reader, json_t *value, void *target) {
    if (!json_is_number(value)) return lmb_value_expected(reader, value, "a number");
    double number = json_number_value(value);
    /* The largest float is written a little above itself. */
    if (fabs(number) > 3.4028235e38) return lmb_value_expected(reader, value, "a number within 3.4e38");
    *(float *)target = (float)fmax(-FLT_MAX, fmin(number, FLT_MAX));
    return true;
}

bool lmb_read_flag(lmb_field_reader *reader, json_t *value, void *target) {
    *(bool *)target = json_is_true(value);
    return json_is_boolean(value) || lmb_value_expected(reader, value, "true or false");
}

bool lmb_read_positive(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_number(reader, value, target) &&
           (*(float *)target > LMB_ZERO || lmb_value_expected(reader, value, "a number above 0"));
}

bool lmb_read_non_negative(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_number(reader, value, target) &&
           (*(float *)target >= 0 || lmb_value_expected(reader, value, "0 or more"));
}

bool lmb_read_true_zero(lmb_field_reader *reader, json_t *value, void *target) {
    if (!lmb_read_non_negative(reader, value, target)) return false;
    *(float *)target = lmb_max(*(float *)target, LMB_ZERO);
    return true;
}

bool lmb_read_signed_true_zero(lmb_field_reader *reader, json_t *value, void *target) {
    if (!lmb_read_number(reader, value, target)) return false;
    if (*(float *)target == 0) *(float *)target = LMB_ZERO;
    return true;
}

bool lmb_read_share(lmb_field_reader *reader, json_t *value, void *target) {
    return lmb_read_number(reader, value, target) && ((*(float *)target >= 0 && *(float *)target <= 1) ||
                                                      lmb_value_expected(reader, value, "a number from 0 to 1"));
}

static bool read_floats(lmb_field_reader *reader, json_t *list, size_t count, lmb_read_value *read, void *target) {
    if (json_array_size(list) != count)
        return lmb_value_expected(reader, list, count == 3 ? "[x, y, z]" : "[x, y, z, w]");
    float numbers[4];
    for (size_t i = 0; i < count; i++)
        if (!read_item_at(reader, list, i, read, &numbers[i])) return false;
    memcpy(target, numbers, count * sizeof *numbers);
    return true;
}

static bool check_has_length(lmb_field_reader *reader, float squared) {
    return (squared >= FLT_MIN && squared <= FLT_MAX) ||
           lmb_value_fail(reader, LMB_ERROR_FORMAT, "has length %g; expected about 1", sqrtf(squared));
}

bool lmb_read_vector(lmb_field_reader *reader, json_t *value, void *target) {
    return read_floats(reader, value, 3, lmb_read_number, target);
}

bool lmb_read_direction(lmb_field_reader *reader, json_t *value, void *target) {
    const lmb_vec3 *direction = target;
    return lmb_read_vector(reader, value, target) && check_has_length(reader, lmb_v3_dot(*direction, *direction));
}

bool lmb_read_extents(lmb_field_reader *reader, json_t *value, void *target) {
    return read_floats(reader, value, 3, lmb_read_positive, target);
}

bool lmb_read_shares(lmb_field_reader *reader, json_t *value, void *target) {
    return read_floats(reader, value, 3, lmb_read_share, target);
}

bool lmb_read_rotation(lmb_field_reader *reader, json_t *value, void *target) {
    lmb_quat *q = target;
    if (!read_floats(reader, value, 4, lmb_read_number, q)) return false;
    float squared = q->x * q->x + q->y * q->y + q->z * q->z + q->w * q->w;
    if (!check_has_length(reader, squared)) return false;
    if (fabsf(squared - 1) > 1e-6f) *q = lmb_quat_unit(*q); /* A saved one keeps its bits. */
    return true;
}
