/* JSON text into jansson's tree, and back. */
#ifndef LIMBER_IO_JSON_H
#define LIMBER_IO_JSON_H

#include "io/output.h"

#include <jansson.h>

/* Parses any JSON value, after an optional byte order mark, in any locale. `flags` adds to jansson's decoding flags.
 * The error reads "line 3, column 7: cause", for the caller to prefix with the path. Free it with `json_decref`. */
json_t *lmb_json_parse(const void *text, size_t size, size_t flags, lmb_error *error);

/* "an object", "a string" and so on, for messages. NULL is "missing". */
const char *lmb_json_kind(const json_t *value);

/* Prints a value to an output, where a failed write shows. False if memory ran out. It needs the "C" locale. */
bool lmb_json_print(lmb_output *output, const json_t *value, size_t flags);

#endif
