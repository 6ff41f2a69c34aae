/* A place in a glTF's JSON that knows its own path, so that an error can say `accessors[3].count`.
 *
 * The first failure sticks in the loader, and later ones are dropped. A getter that fails returns a harmless value, so
 * a reader fetches what it needs and asks `lmb_loader_ok` once, before it acts on any of it. */
#ifndef LIMBER_IO_GLTF_FIELD_H
#define LIMBER_IO_GLTF_FIELD_H

#include "io/loader.h"

typedef struct lmb_field {
    lmb_loader *loader;
    json_t *json;                   /* NULL if absent. */
    const struct lmb_field *parent; /* NULL at the root. It must outlive this. */
    const char *key;                /* NULL for an array's item. */
    uint32_t index;
} lmb_field;

/* A null member counts as absent, and an absent object has only absent members. */
lmb_field lmb_field_member(const lmb_field *object, const char *key);
lmb_field lmb_field_item(const lmb_field *array, uint32_t index);
/* 0 if absent, or after a failure, which ends a loop over it. */
uint32_t lmb_field_length(const lmb_field *array);

/* Fails with "<path> <text>". Returns false. */
bool lmb_field_fail(const lmb_field *field, const char *format, ...) LMB_PRINTF(2);
/* The same for a member. */
bool lmb_field_fail_at(const lmb_field *object, const char *key, const char *format, ...) LMB_PRINTF(3);
/* Puts the field's path before a failure that came from elsewhere. Returns false. */
bool lmb_field_blame(const lmb_field *field);

/* Each of these reads the member `key`, or the field itself if `key` is NULL. */

#define LMB_FIELD_REQUIRED UINT64_MAX

uint64_t lmb_field_integer(const lmb_field *object, const char *key, uint64_t low, uint64_t high, uint64_t fallback);
/* An index into the top-level list `list` of `count` entries. `LMB_NONE` if absent or wrong. */
uint32_t lmb_field_index(const lmb_field *object, const char *key, const char *list, uint32_t count);
uint32_t lmb_field_required_index(const lmb_field *object, const char *key, const char *list, uint32_t count);
float lmb_field_number(const lmb_field *object, const char *key, float fallback);
/* An array of exactly `count` numbers. Returns false, leaving `values` alone, if it is absent. */
bool lmb_field_numbers(const lmb_field *object, const char *key, float *values, uint32_t count);
bool lmb_field_flag(const lmb_field *object, const char *key);
/* "" if absent. */
const char *lmb_field_string(const lmb_field *object, const char *key);
/* Which of `names`, a list that ends in NULL, the string is. A negative fallback makes it required. */
int lmb_field_choice(const lmb_field *object, const char *key, const char *const *names, int fallback);

#endif
