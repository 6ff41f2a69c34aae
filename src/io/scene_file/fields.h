/* Reads JSON objects into structs by table, and writes them back. Errors name the value's place, as in
 * "objects[1].soft.mass". */
#ifndef LIMBER_IO_SCENE_FILE_FIELDS_H
#define LIMBER_IO_SCENE_FILE_FIELDS_H

#include "io/json.h"

typedef struct lmb_field_reader {
    lmb_arena *arena; /* Takes the strings and lists. */
    lmb_error *error;
    char place[128];
} lmb_field_reader;

typedef bool lmb_read_value(lmb_field_reader *reader, json_t *value, void *target);
/* Sets `*value`, to be freed even if it fails. The reader is only for its place and error. */
typedef bool lmb_write_value(lmb_field_reader *reader, const void *source, json_t **value);

/* A table of these ends with one that has no key. */
typedef struct lmb_field {
    const char *key;
    lmb_read_value *read;
    lmb_write_value *write; /* NULL for a key that is never written. */
    size_t size;            /* Of the target, which is not written if it is optional and all zeros. */
    size_t offset;          /* Of the target in the struct. At 0, a reader can fill in several members. */
    bool required;
} lmb_field;

/* A field whose key is its member's name. */
#define MEMBER(type, member) .size = sizeof((type *)0)->member, .offset = offsetof(type, member)
#define FIELD(type, member, reader, writer) .key = #member, .read = (reader), .write = (writer), MEMBER(type, member)

/* Defines `read_NAME` and `write_NAME` for a struct with that table. */
#define RECORD(name, fields)                                                                                           \
    static bool read_##name(lmb_field_reader *reader, json_t *value, void *target) {                                   \
        return lmb_read_fields(reader, value, fields, target);                                                         \
    }                                                                                                                  \
    static bool write_##name(lmb_field_reader *reader, const void *source, json_t **value) {                           \
        return lmb_write_fields(reader, fields, source, value);                                                        \
    }

/* Defines a reader and a writer for the list that a `type` holds as a pointer and a count. */
#define LIST_FUNCTIONS(read_declarator, write_declarator, type, items, count, read_item, write_item)                   \
    read_declarator(lmb_field_reader *reader, json_t *value, void *target) {                                           \
        return (((type *)target)->items = lmb_read_list(reader, value, read_item, sizeof *((type *)0)->items,          \
                                                        &((type *)target)->count)) != NULL;                            \
    }                                                                                                                  \
    write_declarator(lmb_field_reader *reader, const void *source, json_t **value) {                                   \
        const type *owner = source;                                                                                    \
        return lmb_write_list(reader, owner->items, owner->count, sizeof *owner->items, write_item, value);            \
    }
#define LIST(name, ...) LIST_FUNCTIONS(static bool read_##name, static bool write_##name, __VA_ARGS__)
#define SHARED_LIST(name, ...) LIST_FUNCTIONS(bool lmb_read_##name, bool lmb_write_##name, __VA_ARGS__)

/* Each says what is wrong with the value at the reader's place, and returns false. */
bool lmb_value_fail(lmb_field_reader *reader, lmb_error_code code, const char *format, ...) LMB_PRINTF(3);
bool lmb_value_expected(lmb_field_reader *reader, const json_t *value, const char *expected);

/* Moves the reader's place one step in, and returns the length to cut it back to. */
size_t lmb_place_at_key(lmb_field_reader *reader, const char *key);
size_t lmb_place_at_item(lmb_field_reader *reader, size_t index);

/* Reads one key of an object, whatever others it has. */
bool lmb_read_field(lmb_field_reader *reader, json_t *object, const lmb_field *field, void *target);
/* Reads in the table's order. A key outside the table is an error. */
bool lmb_read_fields(lmb_field_reader *reader, json_t *object, const lmb_field *fields, void *target);
/* The items, or NULL on failure. */
void *lmb_read_list(lmb_field_reader *reader, json_t *list, lmb_read_value *read_item, size_t item_size,
                    uint32_t *count);
/* One of `names`, which ends with NULL. */
bool lmb_read_choice(lmb_field_reader *reader, json_t *value, const char *const *names, int *choice);
bool lmb_read_whole_number(lmb_field_reader *reader, json_t *value, uint32_t least, uint32_t most, uint32_t *number);

lmb_read_value lmb_read_nothing;          /* For a key that is read apart from its table. */
lmb_read_value lmb_read_count;            /* uint32_t > 0 */
lmb_read_value lmb_read_seconds;          /* double >= 0 */
lmb_read_value lmb_read_number;           /* float */
lmb_read_value lmb_read_signed_true_zero; /* float, where 0 becomes LMB_ZERO */
lmb_read_value lmb_read_share;            /* float from 0 to 1 */
lmb_read_value lmb_read_shares;           /* lmb_vec3, each from 0 to 1 */
lmb_read_value lmb_read_text;             /* const char *, not empty */
lmb_read_value lmb_read_flag;             /* bool */
lmb_read_value lmb_read_positive;         /* float > 0 */
lmb_read_value lmb_read_non_negative;     /* float >= 0 */
lmb_read_value lmb_read_true_zero;        /* float >= 0, where 0 becomes LMB_ZERO so as not to mean the default */
lmb_read_value lmb_read_vector;           /* lmb_vec3 */
lmb_read_value lmb_read_direction;        /* lmb_vec3, not zero */
lmb_read_value lmb_read_extents;          /* lmb_vec3, each > 0 */
lmb_read_value lmb_read_rotation;         /* lmb_quat, not zero */

/* In the table's order, leaving out zeros, empty lists and whatever a writer left NULL. */
bool lmb_write_fields(lmb_field_reader *reader, const lmb_field *fields, const void *source, json_t **object);
bool lmb_write_list(lmb_field_reader *reader, const void *items, uint32_t count, size_t item_size,
                    lmb_write_value *write_item, json_t **list);
/* Takes a value that jansson has just made, or fails if it could not. */
bool lmb_write_made(lmb_field_reader *reader, json_t *made, json_t **value);

/* The name at `choice` in `names`, which ends with NULL. */
bool lmb_write_choice(lmb_field_reader *reader, const char *const *names, int choice, json_t **value);

lmb_write_value lmb_write_text;         /* const char * */
lmb_write_value lmb_write_flag;         /* bool */
lmb_write_value lmb_write_whole_number; /* uint32_t */
lmb_write_value lmb_write_number;       /* float, where LMB_ZERO becomes 0. It needs the "C" locale, as do the next. */
lmb_write_value lmb_write_seconds;      /* double */
lmb_write_value lmb_write_vector;       /* lmb_vec3 */
lmb_write_value lmb_write_rotation;     /* lmb_quat */

#endif
