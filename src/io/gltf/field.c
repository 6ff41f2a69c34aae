#include "io/gltf/field.h"

#include "io/json.h"

#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_SIZE = 512 };

static void write_path(const lmb_field *field, char path[TEXT_SIZE]) {
    path[0] = '\0';
    if (!field->parent) return;
    write_path(field->parent, path);
    size_t length = strlen(path);
    if (field->key)
        snprintf(path + length, TEXT_SIZE - length, "%s%s", length ? "." : "", field->key);
    else
        snprintf(path + length, TEXT_SIZE - length, "[%" PRIu32 "]", field->index);
}

static void fail_with(const lmb_field *field, const char *format, va_list arguments) {
    if (!lmb_loader_ok(field->loader)) return;
    char path[TEXT_SIZE], text[TEXT_SIZE];
    write_path(field, path);
    vsnprintf(text, sizeof text, format, arguments);
    lmb_error_set(&field->loader->error, LMB_ERROR_FORMAT, "%s %s", *path ? path : "the JSON", text);
}

bool lmb_field_fail(const lmb_field *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_with(field, format, arguments);
    va_end(arguments);
    return false;
}

bool lmb_field_fail_at(const lmb_field *object, const char *key, const char *format, ...) {
    lmb_field member = lmb_field_member(object, key);
    va_list arguments;
    va_start(arguments, format);
    fail_with(&member, format, arguments);
    va_end(arguments);
    return false;
}

bool lmb_field_blame(const lmb_field *field) {
    char path[TEXT_SIZE];
    write_path(field, path);
    lmb_error_prefix(&field->loader->error, "%s", path);
    return false;
}

static void fail_expecting(const lmb_field *field, const char *expected) {
    if (json_is_number(field->json))
        lmb_field_fail(field, "is %.15g; expected %s", json_number_value(field->json), expected);
    else if (json_is_string(field->json) && json_string_length(field->json) < 100)
        lmb_field_fail(field, "is \"%s\"; expected %s", json_string_value(field->json), expected);
    else
        lmb_field_fail(field, "is %s; expected %s", lmb_json_kind(field->json), expected);
}

lmb_field lmb_field_member(const lmb_field *object, const char *key) {
    if (!key) return *object;
    if (object->json && !json_is_object(object->json)) fail_expecting(object, "an object");
    json_t *json = json_object_get(object->json, key);
    return (lmb_field){object->loader, json_is_null(json) ? NULL : json, object, key, 0};
}

lmb_field lmb_field_item(const lmb_field *array, uint32_t index) {
    return (lmb_field){array->loader, json_array_get(array->json, index), array, NULL, index};
}

uint32_t lmb_field_length(const lmb_field *array) {
    if (array->json && (!json_is_array(array->json) || json_array_size(array->json) >= LMB_NONE))
        fail_expecting(array, "an array");
    return lmb_loader_ok(array->loader) ? (uint32_t)json_array_size(array->json) : 0;
}

/* glTF lets an integer be written as 3.0 or 1e2. */
static bool is_integer_in(const json_t *json, double low, double high) {
    double value = json_number_value(json);
    return json_is_number(json) && value >= low && value <= high && value == floor(value);
}

uint64_t lmb_field_integer(const lmb_field *object, const char *key, uint64_t low, uint64_t high, uint64_t fallback) {
    lmb_field field = lmb_field_member(object, key);
    if (!field.json && fallback != LMB_FIELD_REQUIRED) return fallback;
    if (is_integer_in(field.json, (double)low, (double)high)) return (uint64_t)json_number_value(field.json);
    char expected[TEXT_SIZE];
    snprintf(expected, sizeof expected, "a whole number from %" PRIu64 " to %" PRIu64, low, high);
    fail_expecting(&field, expected);
    return low;
}

uint32_t lmb_field_required_index(const lmb_field *object, const char *key, const char *list, uint32_t count) {
    lmb_field field = lmb_field_member(object, key);
    if (is_integer_in(field.json, 0, (double)count - 1)) return (uint32_t)json_number_value(field.json);
    char expected[TEXT_SIZE];
    snprintf(expected, sizeof expected, "an index into %s, of which there are %" PRIu32, list, count);
    fail_expecting(&field, expected);
    return LMB_NONE;
}

uint32_t lmb_field_index(const lmb_field *object, const char *key, const char *list, uint32_t count) {
    return lmb_field_member(object, key).json ? lmb_field_required_index(object, key, list, count) : LMB_NONE;
}

float lmb_field_number(const lmb_field *object, const char *key, float fallback) {
    lmb_field field = lmb_field_member(object, key);
    if (!field.json) return fallback;
    double value = json_number_value(field.json);
    if (json_is_number(field.json) && fabs(value) <= FLT_MAX) return (float)value;
    fail_expecting(&field, "a number that fits a 32-bit float");
    return fallback;
}

bool lmb_field_numbers(const lmb_field *object, const char *key, float *values, uint32_t count) {
    lmb_field field = lmb_field_member(object, key);
    if (!field.json) return false;
    uint32_t length = lmb_field_length(&field);
    if (length != count) return lmb_field_fail(&field, "has %" PRIu32 " numbers; expected %" PRIu32, length, count);
    for (uint32_t i = 0; i < count; i++) {
        lmb_field item = lmb_field_item(&field, i);
        values[i] = lmb_field_number(&item, NULL, 0);
    }
    return true;
}

bool lmb_field_flag(const lmb_field *object, const char *key) {
    lmb_field field = lmb_field_member(object, key);
    if (field.json && !json_is_boolean(field.json)) fail_expecting(&field, "true or false");
    return json_is_true(field.json);
}

const char *lmb_field_string(const lmb_field *object, const char *key) {
    lmb_field field = lmb_field_member(object, key);
    if (json_is_string(field.json)) return json_string_value(field.json);
    if (field.json) fail_expecting(&field, "a string");
    return "";
}

int lmb_field_choice(const lmb_field *object, const char *key, const char *const *names, int fallback) {
    lmb_field field = lmb_field_member(object, key);
    if (!field.json && fallback >= 0) return fallback;
    for (int i = 0; names[i] && json_is_string(field.json); i++)
        if (strcmp(json_string_value(field.json), names[i]) == 0) return i;
    char expected[TEXT_SIZE] = "one of";
    for (int i = 0; names[i]; i++) {
        size_t length = strlen(expected);
        snprintf(expected + length, sizeof expected - length, "%s %s", i ? "," : "", names[i]);
    }
    fail_expecting(&field, expected);
    return 0;
}
