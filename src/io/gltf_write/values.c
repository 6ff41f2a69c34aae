/* Building JSON without a check after every call. */
#include "io/gltf_write/writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static json_t *run_out(lmb_glb *glb) {
    if (lmb_glb_ok(glb)) lmb_error_set(&glb->error, LMB_ERROR_MEMORY, "out of memory");
    return NULL;
}

void *lmb_glb_allocate(lmb_glb *glb, lmb_arena *arena, size_t count, size_t size) {
    return lmb_glb_ok(glb) ? lmb_arena_allocate(arena, count, size, &glb->error) : NULL;
}

json_t *lmb_glb_set(lmb_glb *glb, json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0 ? value : run_out(glb);
}

json_t *lmb_glb_push(lmb_glb *glb, json_t *list, json_t *value) {
    return json_array_append_new(list, value) == 0 ? value : run_out(glb);
}

void lmb_glb_set_index(lmb_glb *glb, json_t *object, const char *key, uint64_t index) {
    lmb_glb_set(glb, object, key, json_integer((json_int_t)index));
}

/* What is not UTF-8 is taken for Latin-1, as the loaders take it, so that different names stay different. */
json_t *lmb_glb_text(lmb_glb *glb, const char *text) {
    json_t *string = json_string(text);
    if (string) return string;
    char *wide = lmb_glb_allocate(glb, &glb->arena, strlen(text) + 1, 2);
    if (!wide) return NULL;
    size_t length = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c >= 0x80) wide[length++] = (char)(0xC0 | *c >> 6);
        wide[length++] = (char)(*c >= 0x80 ? *c & 0xBF : *c);
    }
    lmb_glb_warn(glb, "a name that is not UTF-8 is written as \"%s\"", wide);
    return json_string(wide);
}

void lmb_glb_set_name(lmb_glb *glb, json_t *object, const char *name) {
    if (name && *name) lmb_glb_set(glb, object, "name", lmb_glb_text(glb, name));
}

static json_t *number(lmb_glb *glb, float value) {
    if (!isfinite(value) && lmb_glb_ok(glb))
        lmb_error_set(&glb->error, LMB_ERROR_ARGUMENT, "the model has a number that is not finite");
    return fabsf(value) < 1e9f && value == floorf(value) ? json_integer((json_int_t)value) : json_real(value);
}

void lmb_glb_set_floats(lmb_glb *glb, json_t *object, const char *key, const float *values, const float *usual,
                        uint32_t count) {
    if (!values) return;
    uint32_t same = 0;
    while (usual && same < count && values[same] == usual[same]) same++;
    if (same == count) return;
    json_t *list = lmb_glb_set(glb, object, key, json_array());
    for (uint32_t i = 0; i < count; i++) lmb_glb_push(glb, list, number(glb, values[i]));
}

void lmb_glb_set_float(lmb_glb *glb, json_t *object, const char *key, float value, float usual) {
    if (value != usual) lmb_glb_set(glb, object, key, number(glb, value));
}

json_t *lmb_glb_object(lmb_glb *glb, json_t *owner, const char *key) {
    json_t *member = json_object_get(owner, key);
    return json_is_object(member) ? member : lmb_glb_set(glb, owner, key, json_object());
}

json_t *lmb_glb_list(lmb_glb *glb, json_t *owner, const char *key) {
    json_t *member = json_object_get(owner, key);
    return json_is_array(member) ? member : lmb_glb_set(glb, owner, key, json_array());
}

json_t *lmb_glb_extension(lmb_glb *glb, json_t *owner, const char *name) {
    return lmb_glb_object(glb, lmb_glb_object(glb, owner, "extensions"), name);
}

json_t *lmb_glb_append(lmb_glb *glb, const char *list, json_t *value, uint32_t *index) {
    json_t *entries = lmb_glb_list(glb, glb->root, list);
    if (index) *index = (uint32_t)json_array_size(entries);
    return lmb_glb_push(glb, entries, value);
}

json_t *lmb_glb_entry(const lmb_glb *glb, const char *list, size_t index) {
    return json_array_get(json_object_get(glb->root, list), index);
}

json_t *lmb_glb_source(const lmb_glb *glb, const char *list, size_t index) {
    return json_array_get(json_object_get(glb->source, list), index);
}

static bool has_word(const char *words, const char *word) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (strncmp(words, word, length) == 0 && !word[length]) return true;
    }
    return false;
}

json_t *lmb_glb_carry(lmb_glb *glb, json_t *source, const char *rewritten) {
    json_t *object = json_object(), *value;
    const char *key;
    json_object_foreach(source, key, value) {
        bool is_void = json_is_null(value) || (has_word("extensions", key) && !json_object_size(value));
        if (!is_void && !has_word(rewritten, key)) lmb_glb_set(glb, object, key, json_incref(value));
    }
    return object;
}

/* Each different warning is given once. */
void lmb_glb_warn(lmb_glb *glb, const char *format, ...) {
    char text[sizeof glb->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!lmb_glb_ok(glb) || json_object_get(glb->known, text)) return;
    if (json_object_set_new_nocheck(glb->known, text, json_null()) != 0) run_out(glb);
    lmb_warn(glb->context, "%s: %s", glb->path, text);
}
