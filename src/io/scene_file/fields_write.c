#include "io/scene_file/fields.h"

#include <limber/math.h>

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static bool out_of_memory(lmb_field_reader *reader) {
    return LMB_FAIL(reader->error, LMB_ERROR_MEMORY, "out of memory");
}

bool lmb_write_made(lmb_field_reader *reader, json_t *made, json_t **value) {
    *value = made;
    return made || out_of_memory(reader);
}

static bool is_all_zeros(const char *bytes, size_t size) {
    for (size_t index = 0; index < size; index++)
        if (bytes[index]) return false;
    return size > 0;
}

static bool write_field(lmb_field_reader *reader, const lmb_field *field, const char *source, json_t *object) {
    if (!field->write || (!field->required && is_all_zeros(source, field->size))) return true;
    size_t length = lmb_place_at_key(reader, field->key);
    json_t *value = NULL;
    bool done = field->write(reader, source, &value);
    if (done && value && !(json_is_array(value) && json_array_size(value) == 0))
        done = json_object_set(object, field->key, value) == 0 || out_of_memory(reader);
    json_decref(value);
    reader->place[length] = '\0';
    return done;
}

bool lmb_write_fields(lmb_field_reader *reader, const lmb_field *fields, const void *source, json_t **object) {
    bool done = lmb_write_made(reader, json_object(), object);
    for (const lmb_field *field = fields; done && field->key; field++)
        done = write_field(reader, field, (const char *)source + field->offset, *object);
    return done;
}

bool lmb_write_list(lmb_field_reader *reader, const void *items, uint32_t count, size_t item_size,
                    lmb_write_value *write_item, json_t **list) {
    if (count && !items) return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "has a count of %u but is NULL", count);
    bool done = lmb_write_made(reader, json_array(), list);
    for (size_t index = 0; done && index < count; index++) {
        size_t length = lmb_place_at_item(reader, index);
        json_t *item = NULL;
        done = write_item(reader, (const char *)items + index * item_size, &item) &&
               (json_array_append(*list, item) == 0 || out_of_memory(reader));
        json_decref(item);
        reader->place[length] = '\0';
    }
    return done;
}

bool lmb_write_text(lmb_field_reader *reader, const void *source, json_t **value) {
    const char *text = *(const char *const *)source;
    if (!text) return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "is NULL");
    *value = json_string(text);
    if (*value) return true;
    return lmb_write_made(reader, json_string_nocheck(text), value) &&
           lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "is \"%s\", which is not UTF-8", text);
}

bool lmb_write_choice(lmb_field_reader *reader, const char *const *names, int choice, json_t **value) {
    for (int i = 0; names[i]; i++)
        if (i == choice) return lmb_write_text(reader, &names[i], value);
    return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "is unknown");
}

bool lmb_write_flag(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_made(reader, json_boolean(*(const bool *)source), value);
}

bool lmb_write_whole_number(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_made(reader, json_integer(*(const uint32_t *)source), value);
}

/* The decimal of fewest digits that reads back as the same float. It prints as itself at 15 digits. */
static double shortest_decimal(float number) {
    double decimal = number;
    for (int digits = 1; digits <= FLT_DECIMAL_DIG; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, number);
        decimal = strtod(text, NULL);
        if (strtof(text, NULL) == number && (fabs(decimal) > FLT_MAX || (float)decimal == number)) break;
    }
    return decimal;
}

static bool write_float(lmb_field_reader *reader, const void *source, json_t **value) {
    float number = *(const float *)source;
    if (!isfinite(number)) return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "is %g; expected a finite number", number);
    double decimal = shortest_decimal(number);
    bool whole = decimal == floor(decimal) && fabs(decimal) < 1e9 && !(decimal == 0 && signbit(decimal));
    return lmb_write_made(reader, whole ? json_integer((json_int_t)decimal) : json_real(decimal), value);
}

bool lmb_write_number(lmb_field_reader *reader, const void *source, json_t **value) {
    return write_float(reader, *(const float *)source == LMB_ZERO ? &(const float){0} : source, value);
}

bool lmb_write_seconds(lmb_field_reader *reader, const void *source, json_t **value) {
    double seconds = *(const double *)source;
    if (!isfinite(seconds)) return lmb_value_fail(reader, LMB_ERROR_ARGUMENT, "is %g; expected a finite time", seconds);
    return lmb_write_made(reader, json_real(seconds), value);
}

bool lmb_write_vector(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_list(reader, source, 3, sizeof(float), write_float, value);
}

bool lmb_write_rotation(lmb_field_reader *reader, const void *source, json_t **value) {
    return lmb_write_list(reader, source, 4, sizeof(float), write_float, value);
}
