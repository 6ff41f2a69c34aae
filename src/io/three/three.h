/* Writing three.js's object JSON, format 4.7. A function that gives a `json_t *` gives NULL on failure. */
#ifndef LIMBER_IO_THREE_THREE_H
#define LIMBER_IO_THREE_THREE_H

#include <limber/scene.h>

#include "io/json.h"

typedef struct lmb_three_writer {
    const lmb_context *context;
    const lmb_graph *graph;
    json_t *geometries, *materials; /* The file's lists. */
    json_t *uuids;                  /* Of what is in them, by a mesh's address or a material's text. */
    uint64_t tree_hash, uuid_count;
    /* Starts as "out of memory", the one way that jansson can fail. Any other failure overwrites it. */
    lmb_error error;
} lmb_three_writer;

json_t *lmb_three_uuid(lmb_three_writer *writer);
json_t *lmb_three_name(const lmb_three_writer *writer, const char *name);
json_t *lmb_three_floats(const float *values, size_t count);

/* Gives a mesh node's object its type, geometry and material, listing the last two if they are new. */
bool lmb_three_add_mesh(lmb_three_writer *writer, lmb_node_id node, json_t *object);

/* Takes `value`, which may be NULL, whether or not it succeeds. */
static inline bool lmb_three_set(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0;
}

/* The value if it is complete; otherwise it is freed. */
static inline json_t *lmb_three_finish(json_t *value, bool complete) {
    if (!complete) json_decref(value);
    return complete ? value : NULL;
}

#endif
