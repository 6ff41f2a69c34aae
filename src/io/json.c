#include "io/json.h"

#include "io/c_locale.h"
#include "io/file.h"

json_t *lmb_json_parse(const void *text, size_t size, size_t flags, lmb_error *error) {
    lmb_c_locale locale;
    if (!lmb_check_not_utf16(text, size, error) || !lmb_c_locale_enter(&locale, error)) return NULL;
    size_t start = lmb_bom_size(text, size);
    json_error_t failure;
    json_t *value = json_loadb((const char *)text + start, size - start, flags | JSON_DECODE_ANY, &failure);
    lmb_c_locale_leave(&locale);
    if (value) return value;
    if (size == start)
        lmb_error_set(error, LMB_ERROR_FORMAT, "it is empty");
    else
        lmb_error_set(error, LMB_ERROR_FORMAT, "line %d, column %d: bad JSON: %s", failure.line, failure.column,
                      failure.text);
    return NULL;
}

static int write_piece(const char *text, size_t size, void *output) {
    lmb_output_write(output, text, size);
    return 0;
}

bool lmb_json_print(lmb_output *output, const json_t *value, size_t flags) {
    return json_dump_callback(value, write_piece, output, flags) == 0;
}

const char *lmb_json_kind(const json_t *value) {
    if (!value) return "missing";
    if (json_is_object(value)) return "an object";
    if (json_is_array(value)) return "an array";
    if (json_is_string(value)) return "a string";
    if (json_is_number(value)) return "a number";
    return json_is_null(value) ? "null" : json_is_true(value) ? "true" : "false";
}
